"""Pivot the rows of a long table into one cell for each athlete and event."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.diagnostics.cell_errors import CellErrors
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import AttemptColumn, EventColumns
from heptascore.reading.extraction.row_statuses import find_attempt_columns
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.row_groups import RowGroups
from heptascore.rules.event_aliases import is_race
from heptascore.rules.series import VERTICAL_JUMPS

# A value that this many events share may name a competition, unless it is a small number such as a lane or a wind.
_MIN_COMPETITION_EVENT_COUNT = 3
_SMALL_NUMBER = re.compile(r"[+-]?\d{0,3}(?:[.,]\d+)?")

CONFLICTING_MARKS = DiagnosticType(
    "conflicting_marks",
    Severity.ERROR,
    "{event}: two marks for one athlete and event, {mark:quoted} here and {first_mark:quoted} in row {first_row}.",
    hint="Delete one, or {alternative}.",
    published="{event}: two marks for one athlete and event, here and in row {first_row}.",
)


@dataclass(frozen=True)
class LongTablePivot:
    """A `source_rows` array has a row index for each athlete, or -1. Other arrays have an item for each row."""

    grouped: GroupedTable
    labels: DictionaryColumn
    marks: DictionaryColumn
    is_attempt: BoolArray
    is_invalid: BoolArray
    athlete_ids: IntArray  # -1 for a row that is not used
    athlete_rows: IntArray  # the first row of each athlete

    def find_source_rows(self, rows: IntArray) -> IntArray:
        """Return each athlete's first row among `rows`. A row with a mark has priority."""
        rows = rows[np.argsort(self.marks.is_blank[rows], kind="stable")]
        first_indices = arrays.find_first_indices(self.athlete_ids[rows], len(self.athlete_rows))
        return np.asarray(np.append(rows, -1)[first_indices])

    def gather(self, cells: DictionaryColumn, source_rows: IntArray) -> DictionaryColumn:
        """Return each athlete's cell. Without a source row it is blank, and has the number of the first row."""
        is_missing = source_rows < 0
        codes = np.where(is_missing, len(cells.texts), cells.codes[source_rows])
        row_numbers = cells.row_numbers[np.where(is_missing, self.athlete_rows, source_rows)]
        return DictionaryColumn(cells.heading, codes, [*cells.texts, ""], row_numbers).drop_unused_texts()

    def gather_role(self, role: str, source_rows: IntArray) -> DictionaryColumn | None:
        table = self.grouped.table
        column = table.schema.roles.get(role)
        return None if column is None else self.gather(table.body.encode_column(column), source_rows)

    def build_event(self, code: str, rows: IntArray) -> EventColumns:
        """Return the cells of event `code` from its `rows`, with an error for each second, different result."""
        body = self.grouped.table.body
        marks = replace(self.marks, heading=code)
        result_rows = rows[~self.is_attempt[rows]]
        source_rows = self.find_source_rows(result_rows)
        attempts = [AttemptColumn(self.gather(marks, source_rows), self.gather_role("wind", source_rows))]
        if not is_race(code) and code not in VERTICAL_JUMPS:
            for column in find_attempt_columns(self.grouped):
                attempts.append(AttemptColumn(self.gather(body.encode_column(column), source_rows), is_attempt=True))
        remaining_rows = rows[self.is_attempt[rows]]
        while len(remaining_rows):
            attempt_rows = self.find_source_rows(remaining_rows)
            wind = self.gather_role("wind", attempt_rows)
            attempts.append(AttemptColumn(self.gather(marks, attempt_rows), wind, is_attempt=True))
            remaining_rows = remaining_rows[attempt_rows[self.athlete_ids[remaining_rows]] != remaining_rows]

        first_rows = source_rows[self.athlete_ids[result_rows]]
        is_conflict = marks.codes[first_rows] != marks.codes[result_rows]
        is_conflict &= ~self.marks.is_blank[result_rows] & ~self.is_invalid[result_rows]
        conflict_rows = result_rows[is_conflict]
        return EventColumns(
            heading=self.labels.get_text(rows[0]) if len(rows) else code,
            attempts=attempts,
            points=self.gather_role("points", source_rows),
            is_listed=self._flag_athletes(rows),
            is_invalid=self._flag_athletes(conflict_rows) | self._flag_athletes(rows[self.is_invalid[rows]]),
            conflicts=self._build_conflict_errors(first_rows[is_conflict], conflict_rows),
        )

    def _flag_athletes(self, rows: IntArray) -> BoolArray:
        """Return a mask of the athletes who have any of `rows`."""
        return np.bincount(self.athlete_ids[rows], minlength=len(self.athlete_rows)) > 0

    def _build_conflict_errors(self, first_rows: IntArray, conflict_rows: IntArray) -> CellErrors:
        table = self.grouped.table
        alternatives: dict[int, Phrase] = {}
        diagnostics = []
        for first_row, row in zip(first_rows.tolist(), conflict_rows.tolist(), strict=True):
            group = int(self.grouped.groups.ids[row])
            if group not in alternatives:
                alternatives[group] = self._suggest_alternative(first_row, row)
            diagnostics.append(
                CONFLICTING_MARKS.create(
                    event=self.labels.get_text(row),
                    mark=self.marks.get_text(row),
                    first_mark=self.marks.get_text(first_row),
                    first_row=int(table.body.row_numbers[first_row]),
                    alternative=alternatives[group],
                )
            )
        names = arrays.take(table.names, conflict_rows)
        row_numbers = table.body.row_numbers[conflict_rows]
        group_ids = self.grouped.groups.ids[conflict_rows]
        return CellErrors(row_numbers, names, np.arange(len(conflict_rows)), diagnostics, group_ids)

    def _suggest_alternative(self, first_row: int, row: int) -> Phrase:
        """Return a filter if a column puts the two rows in different competitions."""
        for column, is_shared_by_events in self._competition_columns.items():
            cells = self.grouped.table.body.encode_column(column)
            value = cells.get_text(first_row)
            if value != cells.get_text(row) and is_shared_by_events[first_row] and not _SMALL_NUMBER.fullmatch(value):
                template = "select one competition, as with {option.where:{heading}={value}}"
                return Phrase(template, heading=cells.heading, value=value)
        return Phrase("rename one athlete if two have the same name")

    @cached_property
    def _competition_columns(self) -> dict[int, BoolArray]:
        """For each column that could name competitions, the rows whose value enough events of their group share."""
        table = self.grouped.table
        masks = {}
        for column, spec in enumerate(table.schema.column_specs):
            if spec.role in (None, "meet", "date"):
                values = RowGroups.from_codes(self.grouped.groups.ids, table.body.encode_column(column).codes)
                event_counts = values.count_distinct(self.labels.codes, np.ones(len(table), bool))
                masks[column] = event_counts[values.ids] >= _MIN_COMPETITION_EVENT_COUNT
        return masks
