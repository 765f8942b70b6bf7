"""Find the columns whose headings do not say what they hold."""

from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, StringArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.classification.value_heuristics import parse_leading_numbers
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.headers import DECIMAL, find_role_columns, load_keywords, split_heading_words

# A number within this fraction of the mark in its row could be a mark of the same event.
_MAX_RELATIVE_DIFFERENCE = 0.2

TEXT_COLUMNS = DiagnosticType("text_columns", Severity.DETAIL, "Left out as columns of text: {headings:quoted}.")
SECOND_MARK_COLUMN = DiagnosticType(
    "second_mark_column",
    Severity.FATAL,
    "{source} has a column that is not recognised: {column:quoted} holds {cell:quoted} in row {row}, which could be a "
    "mark.",
    hint="If it is the result, use {option.map:{column}=mark}. If not, use {option.map:{column}=ignore}.",
)


def find_unmapped_columns(grouped: GroupedTable) -> list[DictionaryColumn]:
    """Return the unknown columns that have numbers, and add a diagnostic that lists those that have only words."""
    body = grouped.table.body
    schema = grouped.table.schema
    header = body.header or ()
    numeric_columns = []
    text_headings = []
    for column in find_role_columns(schema.column_specs[: body.header_width], None, "row_name", "attempt", "best"):
        if column in schema.name_columns:
            continue
        values = body.columns[column]
        if not isinstance(values, StringArray) or arrays.match_regex(arrays.fill_null(values, ""), r"^\W*\d").any():
            cells = body.encode_column(column)
            is_heading_repeated = header.count(cells.heading) > 1
            numeric_columns.append(replace(cells, heading=f"column {column + 1}") if is_heading_repeated else cells)
        elif header[column] and not schema.column_specs[column].role:
            text_headings.append(header[column])
    if text_headings:
        grouped.table.collector.add(TEXT_COLUMNS.create(headings=text_headings))
    return numeric_columns


def reject_second_marks(
    grouped: GroupedTable, cells: DictionaryColumn, marks: DictionaryColumn, is_event_row: BoolArray
) -> None:
    """Reject each group of a long table in which the unmapped column `cells` holds other marks than `marks`."""
    if split_heading_words(cells.heading) & load_keywords("not_marks"):
        return
    groups = grouped.groups
    values = parse_leading_numbers(cells)
    mark_values = parse_leading_numbers(marks)
    is_compared = is_event_row & ~cells.is_blank
    is_similar = is_compared & (np.abs(values - mark_values) < _MAX_RELATIVE_DIFFERENCE * mark_values)
    is_different_mark = is_similar & (values != mark_values) & cells.match(DECIMAL.search)
    is_rejected = groups.has_any(is_different_mark) & (groups.count(is_similar) > groups.count(is_compared) / 2)
    first_rows = groups.find_first(is_different_mark)
    for group in np.flatnonzero(is_rejected).tolist():
        row = int(first_rows[group])
        grouped.table.collector.add(
            SECOND_MARK_COLUMN.create(
                group=group,
                row=int(cells.row_numbers[row]),
                column=cells.heading,
                cell=cells.get_text(row),
                source=grouped.table.body.label,
            )
        )
