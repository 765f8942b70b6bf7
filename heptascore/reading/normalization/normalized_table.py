"""The output of normalization."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.reading.headers import ColumnSpec
from heptascore.reading.raw_table import RawTable

# The name of the group in exports and in the `where` option.
GROUP = "group"


class TitleLine(NamedTuple):
    """A line above the header."""

    text: str  # all of its cells, as evidence of a sex, age or contest
    title: str = ""  # the part that may be published as the meet's title, if any


@dataclass(frozen=True, eq=False)
class NormalizedTable:
    """The rows below one header, with one value in each cell.

    The diagnostics of normalization belong to group 0, so that they are reported once.
    """

    body: RawTable
    column_specs: Sequence[ColumnSpec]
    title_lines: Sequence[TitleLine]
    collector: DiagnosticCollector
    # The row number of each repeated header that was removed, and the section label in its first cell, if any.
    repeated_headers: Mapping[int, str] = field(default_factory=dict)
    # If the repeated headers differ: the events that its own header names, by the number of each row.
    event_codes_by_row: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def is_list(self) -> bool:
        """Whether it is a whole sheet of lists, whose headers name no event. Only a join can use it."""
        return self.body.header is None

    @property
    def is_export(self) -> bool:
        """Whether heptascore wrote the table, with a first column that names the groups.

        Any other column called Group is more likely to hold the pools of one competition.
        """
        headings = list((self.body.header or ())[:3])
        if self.body.meet_title:
            headings = [heading.lower() for heading in headings]
        return headings == [GROUP, "place", "athlete"]


@dataclass
class JoinOutcome:
    """The tables of one source, once those of single events or days are joined."""

    tables: list[NormalizedTable]
    open_event_names: list[str] = field(default_factory=list)
    used_labels: set[str] = field(default_factory=set)  # of the tables that were joined
