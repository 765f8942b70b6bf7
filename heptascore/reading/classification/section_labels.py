"""Find the rows that begin a competition within a table, such as `Senior Women`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.competition.model import MAX_FIELD_SIZE
from heptascore.reading.athlete_names import read_names
from heptascore.reading.classification.schema import TableSchema
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import DECIMAL, find_mark_columns, find_role_columns
from heptascore.reading.labels import (
    is_mark_or_status,
    is_note,
    is_personal_name,
    is_reference_label,
    is_section_label,
    is_unplaced_label,
)
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.rules.event_aliases import parse_event_name

_DIGIT = re.compile(r"\d")


class SectionLabels(NamedTuple):
    label_rows: list[int]
    labels_by_start_row: dict[int, list[str]]  # in file order, for each section after the one that the title begins


def find_section_labels(table: NormalizedTable, schema: TableSchema, is_empty: BoolArray) -> SectionLabels:
    """Return the section labels: those in rows of their own, and those in the first cell of a repeated header."""
    labels_by_start_row = {
        int(np.searchsorted(table.body.row_numbers, row_number)): [label]
        for row_number, label in table.repeated_headers.items()
        if label
    }
    finder = _LabelFinder(table, schema, is_empty, _find_single_cell_rows(table, schema, is_empty))
    label_rows = []
    for run in finder.iter_runs():
        if rows := finder.select_labels(run):
            label_rows += rows
            labels_by_start_row[rows[0]] = [finder.texts[row] for row in rows]
    return SectionLabels(label_rows, dict(sorted(labels_by_start_row.items())))


def _find_single_cell_rows(table: NormalizedTable, schema: TableSchema, is_empty: BoolArray) -> dict[int, str]:
    """Return the text of each row that has one distinct text and is above the last athlete, by row index."""
    body = table.body
    columns = list(find_mark_columns(schema.column_specs)) or find_role_columns(schema.column_specs, "mark")
    has_marks = match_any_column(map(body.encode_column, columns), is_mark_or_status, len(body))
    rows = np.flatnonzero((~has_marks & ~is_empty)[: _find_last_athlete_row(table, schema, has_marks)])
    texts = {}
    for row, cells in zip(rows.tolist(), body.read_rows(rows), strict=True):
        distinct_texts = set(filter(None, cells))
        if len(distinct_texts) == 1:
            texts[row] = " ".join(distinct_texts.pop().split())
    return texts


def _find_last_athlete_row(table: NormalizedTable, schema: TableSchema, has_marks: BoolArray) -> int:
    """Return the last row with marks, or else the first entrant under the last label of a class that has none yet."""
    body = table.body
    last_row = int(np.flatnonzero(has_marks).max(initial=0))
    tail = body.take(slice(last_row + 1, last_row + 1 + MAX_FIELD_SIZE))
    if not len(tail):
        return last_row
    names = arrays.to_string_list(read_names(tail, schema.name_columns))
    label = ""
    for index, cells in enumerate(tail.to_rows()):
        follows_header = int(tail.row_numbers[index]) - 1 in table.repeated_headers
        if names[index] and (follows_header or (is_section_label(label) and is_personal_name(names[index]))):
            last_row = int(np.searchsorted(body.row_numbers, tail.row_numbers[index]))
        if texts := set(filter(None, cells)):
            label = texts.pop() if len(texts) == 1 else ""
    return last_row


@dataclass(frozen=True)
class _LabelFinder:
    table: NormalizedTable
    schema: TableSchema
    is_empty: BoolArray
    texts: dict[int, str]  # of the single-cell rows, by row index

    def iter_runs(self) -> Iterator[list[int]]:
        """Yield each run of consecutive single-cell rows, without the labels of guests or bests within a section."""
        run: list[int] = []
        for row, text in self.texts.items():
            if is_unplaced_label(text) or is_reference_label(text):
                continue
            if run and run[-1] != row - 1:
                yield run
                run = []
            run.append(row)
        if run:
            yield run

    def select_labels(self, run: list[int]) -> list[int]:
        """Return the rows of `run` that are section labels."""
        is_above_header = int(self.table.body.row_numbers[run[-1]]) + 1 in self.table.repeated_headers
        labels: list[int] = []
        for row in run:
            text = self.texts[row]
            if is_note(text):
                continue
            if labels:
                is_label = is_above_header or is_section_label(text)
            else:
                is_label = is_section_label(text) or self._is_free_text_label(row, run[-1] + 1, is_above_header)
            if is_label:
                labels.append(row)
        return labels

    def _is_free_text_label(self, row: int, next_row: int, is_above_header: bool) -> bool:
        """Return whether `row` labels the block that starts at `next_row`, and is not an athlete without marks."""
        text = self.texts[row]
        if DECIMAL.search(text) or parse_event_name(text):
            return False
        body = self.table.body
        if is_above_header:
            follows_gap = body.row_numbers[row - 1] < body.row_numbers[row] - 1 or self.is_empty[row - 1]
            return bool(follows_gap or _DIGIT.search(text))
        # Without a repeated header, the first block must have a label too.
        if 0 not in self.texts or len(self.texts) < 2:
            return False
        if self._has_details_in_other_rows:
            return True
        if not _DIGIT.search(text):
            return False
        cells, next_cells = body.read_rows(np.array([row, next_row]))
        return not any(_DIGIT.search(below) for cell, below in zip(cells, next_cells, strict=True) if cell)

    @cached_property
    def _has_details_in_other_rows(self) -> bool:
        """Whether all other rows have a bib, a club or a country, as an athlete without marks would too."""
        is_other_row = ~self.is_empty
        is_other_row[list(self.texts)] = False
        columns = self.schema.get_role_columns("bib", "club", "country")
        return any(not self.table.body.encode_column(column).is_blank[is_other_row].any() for column in columns)
