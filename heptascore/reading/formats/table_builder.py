"""Collect the results that meet software exports into a table with one row for each athlete."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from heptascore import arrays, limits
from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.reading.raw_table import RawTable
from heptascore.text import quote_text

_LEADING_HEADINGS = ("place", "athlete", "club", "country", "bib", "sex", "guest")

type CellsByHeading = dict[str, str]


class AthleteRow(NamedTuple):
    row_number: int
    cells: CellsByHeading


@dataclass
class TableBuilder:
    """The rows of one competition."""

    source_label: str
    title: str
    rows: list[AthleteRow] = field(default_factory=list)
    events: dict[str, None] = field(default_factory=dict)  # an ordered set

    def add_athlete(self, row_number: int, **cells: str) -> CellsByHeading:
        """Add a row, and return its mutable cells."""
        self.rows.append(AthleteRow(row_number, cells))
        return cells

    def add_result(self, cells: CellsByHeading, event: str, *, mark: str, points: str, wind: str) -> None:
        """Store one result in `cells`, which `add_athlete` returned."""
        self.events[event] = None
        cells[event] = mark
        cells[f"{event} points"] = points
        cells[f"{event} wind"] = wind

    def build_table(self, meet_title: str, diagnostics: tuple[Diagnostic, ...] = ()) -> RawTable:
        """Return the rows in file order, with a mark column for each event and every other non-empty column."""
        rows = sorted(self.rows, key=lambda row: row.row_number)
        used_headings = {heading for row in rows for heading, text in row.cells.items() if text} | set(self.events)
        event_headings = [event + suffix for event in self.events for suffix in ("", " points", " wind")]
        header = [
            heading for heading in (*_LEADING_HEADINGS, *event_headings, "total", "remarks") if heading in used_headings
        ]
        limits.enforce_shape(self.source_label, len(rows), len(header))
        return RawTable(
            f"{self.source_label}, {quote_text(self.title)}",
            [arrays.to_string_array(row.cells.get(heading, "") for row in rows) for heading in header],
            np.array([row.row_number for row in rows], np.int32),
            tuple(header),
            name=self.title,
            meet_title=meet_title,
            diagnostics=diagnostics,
            has_checksum=True,
        )
