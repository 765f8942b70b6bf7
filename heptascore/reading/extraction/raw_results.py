"""The output of extraction: one row for each athlete of a table, in all of its groups, with the cells still as text.

Every array and column here has an item for each athlete, in file order, unless its comment says otherwise.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.competition.groups import GroupIndex
from heptascore.diagnostics.cell_errors import CellErrors
from heptascore.diagnostics.collector import DiagnosticCollector
from heptascore.reading.annotation.columns import AnnotatedColumn
from heptascore.reading.classification.sex_evidence import SexEvidenceColumn
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.groups import GroupContext
from heptascore.reading.headers import ColumnSpec
from heptascore.reading.raw_table import RawTable
from heptascore.reading.text_sample import TextSample, sample_texts


class AttemptColumn(NamedTuple):
    """One column of an event's marks: an attempt, or the result as the file states it."""

    marks: DictionaryColumn
    wind: DictionaryColumn | None = None
    is_attempt: bool = False

    def take(self, athletes: IntArray) -> AttemptColumn:
        wind = None if self.wind is None else self.wind.take(athletes)
        return AttemptColumn(self.marks.take(athletes), wind, self.is_attempt)


@dataclass(frozen=True)
class EventColumns:
    """The cells of one event. Columns of statuses and of timing have been applied to the marks."""

    heading: str  # as the file names the event
    attempts: list[AttemptColumn]  # a stated result comes first
    points: DictionaryColumn | None
    is_listed: BoolArray  # the table has a cell, perhaps empty, for this athlete in this event
    is_invalid: BoolArray  # the marks are unusable, for a reason among the cell errors or in `conflicts`
    # Second, different results, for the whole table. They are errors only in a group whose contest has the event.
    conflicts: CellErrors | None = None
    hurdles_codes: DictionaryColumn | None = None  # with masters scoring, the race of each mark, such as 80mH

    @cached_property
    def is_filled(self) -> BoolArray:
        return np.asarray(~np.logical_and.reduce([attempt.marks.is_blank for attempt in self.attempts]))

    def take(self, athletes: IntArray) -> EventColumns:
        return EventColumns(
            self.heading,
            [attempt.take(athletes) for attempt in self.attempts],
            None if self.points is None else self.points.take(athletes),
            self.is_listed[athletes],
            self.is_invalid[athletes],
            self.conflicts,
            self.hurdles_codes and self.hurdles_codes.take(athletes),
        )


class ContestFilter(NamedTuple):
    """A column that separates whole contests, and the values that each select one."""

    heading: str
    values: Sequence[str]


@dataclass(frozen=True)
class RawResults:
    """No contest is chosen yet, so `events` has the codes that the file's own names spell, in the file's order."""

    table: RawTable  # each athlete's row, or first row
    column_specs: Sequence[ColumnSpec]  # one for each column of `table`
    roles: dict[str, int]  # the column index of each role, such as "club"
    names: StringArray
    events: dict[str, EventColumns]
    recorded_total: DictionaryColumn | None
    recorded_place: DictionaryColumn | None
    unmapped_columns: list[DictionaryColumn]  # columns of numbers with an unknown heading, which could be marks
    unmapped_events: list[DictionaryColumn]  # marks under an unknown event name, which is the column's heading
    annotations: list[AnnotatedColumn]
    sex_evidence: list[SexEvidenceColumn]
    is_guest: BoolArray
    is_disqualified: BoolArray  # by a column of flags; `finish_status` reads the annotations
    group_ids: IntArray  # indices into `groups`; a group may have no athletes
    groups: Sequence[GroupContext]
    title: str  # the meet's title, the only text above the header that may be published
    title_lines: Sequence[str]  # the lines above the header, outermost first
    notes: Sequence[str]  # the first lines of text among and around the results
    layout_description: str  # for a message, such as "one row per athlete"
    has_event_headings: bool  # the header declares the events, so one that it lacks is missing and not merely empty
    source_row_numbers: IntArray  # ascending: every row below the header, an athlete's or not
    source_row_group_ids: IntArray  # one for each of those rows
    find_contest_filter: Callable[[int], ContestFilter | None]  # takes a group id; called only to word an error
    collector: DiagnosticCollector
    # By the code of each event that a note cancels and that is not in `events`: a flag for each group.
    unlisted_cancellations: Mapping[str, BoolArray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def group_index(self) -> GroupIndex:
        return GroupIndex(self.group_ids, len(self.groups))

    @cached_property
    def has_marks(self) -> BoolArray:
        has_marks = np.zeros(len(self), bool)
        for columns in self.events.values():
            has_marks |= columns.is_filled
        return has_marks

    @cached_property
    def event_samples(self) -> dict[str, TextSample]:
        """By event code, a sample of each group's marks."""
        return {
            code: sample_texts([attempt.marks for attempt in columns.attempts], self.group_index)
            for code, columns in self.events.items()
        }

    def get_column(self, role: str) -> DictionaryColumn | None:
        return self.table.encode_column(self.roles[role]) if role in self.roles else None

    def take(self, athletes: IntArray) -> RawResults:
        """Return the results of the athletes at these ascending indices. Group ids do not change."""
        if len(athletes) == len(self):
            return self

        def take_optional(column: DictionaryColumn | None) -> DictionaryColumn | None:
            return None if column is None else column.take(athletes)

        return replace(
            self,
            table=self.table.take(athletes),
            names=arrays.take(self.names, athletes),
            events={code: event.take(athletes) for code, event in self.events.items()},
            recorded_total=take_optional(self.recorded_total),
            recorded_place=take_optional(self.recorded_place),
            unmapped_columns=[column.take(athletes) for column in self.unmapped_columns],
            unmapped_events=[column.take(athletes) for column in self.unmapped_events],
            annotations=[column.take(athletes) for column in self.annotations],
            sex_evidence=[evidence.take(athletes) for evidence in self.sex_evidence],
            is_guest=self.is_guest[athletes],
            is_disqualified=self.is_disqualified[athletes],
            group_ids=self.group_ids[athletes],
        )
