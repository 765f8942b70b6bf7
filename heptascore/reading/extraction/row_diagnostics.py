"""Report the rows that are left out, and those that are invalid as a whole."""

from collections.abc import Mapping

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.overlong_rows import OVERLONG_ROW, find_overlong_rows
from heptascore.reading.classification.row_kinds import RowKind, find_athlete_rows
from heptascore.reading.extraction.ambiguous_rows import report_ambiguous_rows
from heptascore.reading.grouping.groups import GroupedTable
from heptascore.reading.skipped_rows import define_skipped_rows_type, record_skipped_rows


def define_row_error_type(code: str, message: str, hint: str) -> DiagnosticType:
    """Return the type of an error whose `message` follows a row's number and name, and quotes no cell."""
    return DiagnosticType(code, Severity.ERROR, message, hint, published=SAME_AS_MESSAGE)


UNSPLIT_MARKS = define_row_error_type(
    "unsplit_marks",
    "holds marks, but not in the events' columns.",
    "Separate them with the file's separator, or delete the row.",
)
TRUNCATED_ROW = define_row_error_type(
    "truncated_row",
    "has a place, but the row ends before its total.",
    "Save the page again, or copy its table into a spreadsheet.",
)
MISSING_NAME = define_row_error_type("missing_name", "has marks but no name.", "Type the name, or delete the row.")
QUERIED_ROW = DiagnosticType(
    "queried_row",
    Severity.ERROR,
    "is not scored until you confirm the row as it now stands, or remove it. In the imported file: {query}",
    published="is not confirmed.",
)

REFERENCE_ROWS = define_skipped_rows_type("reference_rows", Severity.WARNING, "records, bests or targets, not results")
NOTE_ROWS = define_skipped_rows_type("note_rows", Severity.WARNING, "notes, not athletes")
SUMMARY_ROWS = define_skipped_rows_type("summary_rows", Severity.WARNING, "summaries of other rows")
OTHER_TABLE_ROWS = define_skipped_rows_type("other_table_rows", Severity.WARNING, "another table")
SUBSECTION_LABEL_ROWS = define_skipped_rows_type("subsection_label_rows", Severity.WARNING, "section labels")
_SKIPPED_KINDS = (
    (REFERENCE_ROWS, [RowKind.REFERENCE, RowKind.PERSONAL_BEST]),
    (NOTE_ROWS, [RowKind.NOTE]),
    (SUMMARY_ROWS, [RowKind.SUMMARY]),
    (OTHER_TABLE_ROWS, [RowKind.OTHER_TABLE]),
    (SUBSECTION_LABEL_ROWS, [RowKind.SUBSECTION_LABEL]),
    (REFERENCE_ROWS, [RowKind.BELOW_REFERENCE_LABEL]),
)


def add_row_errors(table: ClassifiedTable, is_invalid: BoolArray, diagnostic_type: DiagnosticType) -> None:
    table.collector.add_cell_errors(table.body.build_row_errors(table.names, is_invalid, diagnostic_type.create()))


def report_row_kinds(grouped: GroupedTable) -> None:
    """Add a diagnostic for each row that is not an athlete, unless it is empty."""
    table = grouped.table
    kinds = table.row_kinds
    is_unsplit = kinds == RowKind.UNSPLIT_MARKS
    if is_unsplit.any():
        # The name of such a row is its whole text.
        blank_names = arrays.create_blank_array(len(table))
        table.collector.add_cell_errors(table.body.build_row_errors(blank_names, is_unsplit, UNSPLIT_MARKS.create()))
    add_row_errors(table, kinds == RowKind.TRUNCATED, TRUNCATED_ROW)
    other_rows = np.flatnonzero(~find_athlete_rows(kinds))
    if not len(other_rows):
        return
    for diagnostic_type, skipped_kinds in _SKIPPED_KINDS:
        rows = other_rows[np.isin(kinds[other_rows], skipped_kinds)]
        record_skipped_rows(table.collector, diagnostic_type, table.body, rows, grouped.groups)


def report_invalid_rows(grouped: GroupedTable, is_used: BoolArray, has_marks: BoolArray) -> BoolArray:
    """Add an error for each row that is invalid as a whole, and return a mask of those rows, which are not scored."""
    table = grouped.table
    masks_by_type = {
        OVERLONG_ROW: find_overlong_rows(table.body, [*table.schema.result_columns, *table.schema.mark_columns])
        & is_used,
        MISSING_NAME: arrays.is_blank(table.names) & has_marks & is_used,
    }
    sheet = table.body.meet_sheet
    is_invalid = _report_queried_rows(table, sheet.queries) if sheet else report_ambiguous_rows(grouped)
    for diagnostic_type, mask in masks_by_type.items():
        add_row_errors(table, mask, diagnostic_type)
        is_invalid |= mask
    return is_invalid


def _report_queried_rows(table: ClassifiedTable, queries: Mapping[int, str]) -> BoolArray:
    """Add an error for each row of a stored meet that has one of `queries`, and return a mask of those rows."""
    body = table.body
    for row_number, query in queries.items():
        diagnostic = QUERIED_ROW.create(query=query)
        table.collector.add_cell_errors(body.build_row_errors(table.names, body.row_numbers == row_number, diagnostic))
    return np.isin(body.row_numbers, list(queries))
