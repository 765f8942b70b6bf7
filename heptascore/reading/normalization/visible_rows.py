"""Leave out the athletes whose rows are struck out or hidden, and report them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from heptascore import arrays
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.athlete_names import find_name_columns, read_names
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.headers import find_mark_columns, find_role_columns
from heptascore.reading.labels import is_note, is_section_label, starts_with_digit
from heptascore.reading.normalization.normalized_table import NormalizedTable
from heptascore.reading.raw_table import RawTable

DELETED_ROWS = DiagnosticType(
    "deleted_rows",
    Severity.WARNING,
    "Left out as struck out or hidden in {source}: {athletes}.",
    published="Left out as struck out or hidden: {athletes}.",
)
DELETED_NAME = DiagnosticType(
    "deleted_name",
    Severity.FATAL,
    "The name {athlete:quoted} in row {row} of {source} is struck out or hidden, but marks that belong to it are not.",
    hint="Delete the marks too, restore the name, or write DQ beside it.",
    published="The name {athlete:quoted} in row {row} is struck out or hidden, but marks that belong to it are not.",
)


class RowSummary(NamedTuple):
    name: str
    has_marks: bool


_ABSENT_ROW = RowSummary("", has_marks=False)


def summarize_rows(table: NormalizedTable) -> dict[int, RowSummary]:
    """Return the name in each row of `table` and whether the row has a numeric mark, by row number."""
    body = table.body
    names = arrays.to_string_list(read_names(body, find_name_columns(body, table.column_specs)))
    columns = list(find_mark_columns(table.column_specs)) or find_role_columns(table.column_specs, "mark")
    has_marks = match_any_column(map(body.encode_column, columns), starts_with_digit, len(body))
    summaries = map(RowSummary, names, has_marks.tolist(), strict=True)
    return dict(zip(body.row_numbers.tolist(), summaries, strict=True))


def detect_visible_table(
    sheet: RawTable, detect: Callable[[RawTable], NormalizedTable | None]
) -> NormalizedTable | None:
    """Return the table that `detect` finds in `sheet`, without the rows that are struck out or hidden."""
    original = detect(sheet.with_deleted_cells or sheet)
    if original is None:
        return detect(sheet) if sheet.with_deleted_cells else None
    table: NormalizedTable | None = original
    if sheet.with_deleted_cells or sheet.hidden_rows:
        table = _remove_deleted_rows(sheet, original, detect)
    if table and sheet.rejection:
        table.collector.add(sheet.rejection)
    return table and replace(table, body=replace(table.body, context=sheet.context))


def _remove_deleted_rows(
    sheet: RawTable, original: NormalizedTable, detect: Callable[[RawTable], NormalizedTable | None]
) -> NormalizedTable | None:
    """Return the visible table of `sheet`. `original` is its table with every row and cell."""
    original_rows = summarize_rows(original)
    hidden_rows = _select_hidden_rows(original, _reindex_by_name_row(sheet, original_rows))
    table = detect(sheet.take(np.flatnonzero(~np.isin(sheet.row_numbers, list(hidden_rows)))))
    if table is None:
        return None
    rows = summarize_rows(table)
    deleted_rows = {}
    for number, original_row in original_rows.items():
        row = rows.get(number, _ABSENT_ROW)
        is_name_deleted = row.name != original_row.name
        if not is_name_deleted and not (number in hidden_rows and original_row.has_marks):
            continue
        # A name may stand only in the first of an athlete's rows.
        is_continued = number + 1 in rows and original_rows.get(number + 1) == RowSummary("", has_marks=True)
        if row.has_marks or (is_name_deleted and is_continued and rows[number + 1].has_marks):
            table.collector.add(DELETED_NAME.create(row=number, athlete=original_row.name, source=sheet.label))
        else:
            deleted_rows[number] = original_row
    remark_rows = _find_single_cell_rows(original.body, hidden_rows)
    athletes = [
        _describe_row(number, row)
        for number, row in deleted_rows.items()
        if row.has_marks or (number not in remark_rows and _can_be_name(row.name))
    ]
    if athletes:
        table.collector.add(DELETED_ROWS.create(source=sheet.label, athletes=athletes))
    return replace(table, body=table.body.take(np.flatnonzero(~np.isin(table.body.row_numbers, list(deleted_rows)))))


def _reindex_by_name_row(sheet: RawTable, rows: dict[int, RowSummary]) -> dict[int, RowSummary]:
    """Return `rows`, in which a hidden row of marks that has its name from the row above has that row's number."""
    merged_numbers = [number - 1 for number in sheet.hidden_rows if number in rows and number - 1 not in rows]
    upper_rows = sheet.take(np.flatnonzero(np.isin(sheet.row_numbers, merged_numbers)))
    renumbered_rows = dict(rows)
    for number, cells in zip(upper_rows.row_numbers.tolist(), upper_rows.to_rows(), strict=True):
        name_words = set(rows[number + 1].name.split())
        if name_words and name_words.issubset(" ".join(cells).split()):
            renumbered_rows[number] = renumbered_rows.pop(number + 1)
    return renumbered_rows


def _select_hidden_rows(table: NormalizedTable, rows: dict[int, RowSummary]) -> set[int]:
    """Return the numbers of the hidden rows to leave out: all but titles, headers, labels and collapsed details."""
    body = table.body
    is_long = bool(find_role_columns(table.column_specs, "event"))
    visible_names = {row.name for number, row in rows.items() if number not in body.hidden_rows}
    has_names = any(visible_names)
    first_row_number = min(rows, default=0)
    selected_rows: set[int] = set()
    for number in sorted(body.hidden_rows):
        row = rows.get(number, _ABSENT_ROW)
        is_label = not row.has_marks and is_section_label(row.name)
        if number < first_row_number or number in table.repeated_headers or is_label:
            continue
        # A page may collapse the points or the events of an athlete below her visible row.
        is_detail = (is_long and row.name in visible_names) if row.name else number - 1 not in selected_rows
        if not (body.is_from_web_page and has_names and is_detail):
            selected_rows.add(number)
    return selected_rows


def _find_single_cell_rows(body: RawTable, row_numbers: set[int]) -> set[int]:
    """Return those of `row_numbers` that have one filled cell. Hidden text of that kind must not be published."""
    selection = body.take(np.flatnonzero(np.isin(body.row_numbers, list(row_numbers))))
    rows = zip(selection.row_numbers.tolist(), selection.to_rows(), strict=True)
    return {number for number, cells in rows if sum(map(bool, cells)) == 1}


def _can_be_name(text: str) -> bool:
    """Return False for a note or a label, which a notice must not quote."""
    return not (is_note(text) or is_section_label(text) or any(map(str.isdigit, text)))


def _describe_row(number: int, row: RowSummary) -> Phrase:
    return Phrase("{name} (row {row})" if row.name else "row {row}", name=row.name, row=number)
