"""Read a general table of numbers as the rows and variables of a PCA."""

from collections import Counter
from dataclasses import replace

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.diagnostics.cell_errors import count_cell_errors, summarize_cell_errors
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.diagnostics.phrases import Phrase
from heptascore.errors import HeptascoreError
from heptascore.options import ScoringOptions
from heptascore.reading.classification.overlong_rows import OVERLONG_ROW, find_overlong_rows
from heptascore.reading.formats.dataframes import convert_series
from heptascore.reading.grouping.filters import filter_rows
from heptascore.reading.headers import SEARCH_ROWS, HeaderResolver
from heptascore.reading.labels import is_summary_label
from heptascore.reading.numeric.column_roles import ColumnRoles, assign_column_roles
from heptascore.reading.numeric.dataset import (
    INCOMPLETE_ROWS,
    MIN_VARIABLE_COUNT,
    ColumnChoice,
    Dataset,
    report_omitted_rows,
)
from heptascore.reading.numeric.header_detection import find_numeric_table
from heptascore.reading.raw_table import RawTable
from heptascore.reading.sources import SourceDocument
from heptascore.text import format_count, format_list, join_sentences, normalize_key, quote_text

NON_NUMERIC_COLUMNS = DiagnosticType(
    "non_numeric_columns",
    Severity.WARNING,
    "Left out the columns that are not numeric: {headings}.",
    published=SAME_AS_MESSAGE,
)
SERIAL_NUMBER_COLUMNS = DiagnosticType(
    "serial_number_columns",
    Severity.WARNING,
    "Left out the columns that only number the rows: {headings}.",
    published=SAME_AS_MESSAGE,
)
SUMMARY_ROWS = DiagnosticType(
    "pca_summary_rows",
    Severity.WARNING,
    "Left out {row_count:count row} of totals or means: {rows}.",
    published="Left out {row_count:count row} of totals or means: row {row_numbers}.",
)
DELETED_ROWS = DiagnosticType(
    "pca_deleted_rows",
    Severity.WARNING,
    "Left out {row_count:count row} as struck out or hidden: {rows}.",
    published="Left out {row_count:count row} as struck out or hidden: row {row_numbers}.",
)
FILTERED_ROWS = DiagnosticType(
    "pca_filtered_rows",
    Severity.WARNING,
    "The fit includes {row_count:count row} that a filter hides: {rows}.",
    hint="To select rows, use {option.where}.",
    published="The fit includes {row_count:count row} that a filter hides: row {row_numbers}.",
)
_INVALID_CELLS_REMEDY = Phrase(
    "Correct them, choose other columns with {option.columns}, or add {option.skip_invalid:True} to drop those rows."
)

# Rows of totals or means are searched for upwards from the last row, until this many other rows have been passed.
_MAX_FOOTER_ROW_COUNT = 3
_ADDITIONAL_SUMMARY_LABELS = ("sum", "media")


def read_numeric_rows(document: SourceDocument, options: ScoringOptions, choice: ColumnChoice) -> Dataset:
    """Return the complete rows of the numeric table in `document`."""
    resolver = HeaderResolver(options)
    unfiltered_table = find_numeric_table(document.tables, options)
    if unfiltered_table.rejection:
        raise DiagnosticError(unfiltered_table.rejection)
    table = filter_rows(unfiltered_table, options)
    if not len(table):
        raise HeptascoreError(f"{table.label} has a header but no rows below it.")
    header = tuple(map(resolver.apply_mapping, table.header or ()))
    table = replace(table, header=header)
    roles = assign_column_roles(table, choice, resolver)
    variables = _get_variable_names(table, roles, choice)
    if roles.id_column is None:
        id_heading = "row"
        ids = _compute_observation_numbers(document, unfiltered_table, table.row_numbers)
        names = arrays.join_strings("no. ", ids)
    else:
        id_heading = header[roles.id_column] or "id"
        ids = table.get_text_column(roles.id_column)
        names = ids

    data = np.array([column.values for column in roles.variables.values()]).T
    is_finite = np.isfinite(data)
    has_number = is_finite.any(axis=1)
    has_invalid_cell = np.logical_or.reduce([column.is_invalid for column in roles.variables.values()])
    is_filled = has_number | has_invalid_cell
    is_deleted = _find_deleted_rows(table, list(roles.variables), is_filled)
    is_data_row = _exclude_summary_rows(table, is_filled & ~is_deleted)
    is_overlong = find_overlong_rows(table, mark_columns=())
    if not options.get("skip_invalid"):
        _reject_invalid_cells(table, roles, names, is_data_row, is_overlong)
    is_complete = is_finite.all(axis=1) & is_data_row & ~is_overlong
    complete_indices = np.flatnonzero(is_complete)
    diagnostics = _report_unused_columns(table, roles)
    for diagnostic_type, is_listed in (
        (INCOMPLETE_ROWS, is_data_row & ~is_complete),
        (SUMMARY_ROWS, has_number & ~is_data_row & ~is_deleted),
        (DELETED_ROWS, is_deleted),
        (FILTERED_ROWS, is_complete & np.isin(table.row_numbers, list(table.filtered_rows))),
    ):
        diagnostics += report_omitted_rows(diagnostic_type, table.row_numbers, names, np.flatnonzero(is_listed))

    groups = None
    if roles.group_column is not None:
        groups = arrays.take(table.get_text_column(roles.group_column), complete_indices)
    return Dataset(
        label=table.label,
        variables=variables,
        data=data if is_complete.all() else data[complete_indices],
        ids=arrays.take(ids, complete_indices),
        id_heading=id_heading,
        row_numbers=table.row_numbers[complete_indices],
        groups=groups,
        group_heading=choice.group or "",
        columns_used=_describe_used_columns(table, roles, variables),
        diagnostics=diagnostics,
        is_numbered=roles.id_column is None,
    )


def _get_variable_names(table: RawTable, roles: ColumnRoles, choice: ColumnChoice) -> list[str]:
    """Return the names of the variables. Raise `HeptascoreError` for fewer than two, or for a duplicate."""
    if len(roles.variables) < MIN_VARIABLE_COUNT:
        raise HeptascoreError(
            f"A PCA needs at least 2 numeric columns, and {table.label} gives {len(roles.variables)}."
        )
    names = list(choice.columns if choice.from_model else map(table.get_heading, roles.variables))
    for name, count in Counter(names).items():
        if count > 1:
            raise HeptascoreError(f"{table.label} has several columns called {quote_text(name)}. Rename all but one.")
    return names


def _compute_observation_numbers(
    document: SourceDocument, unfiltered_table: RawTable, row_numbers: IntArray
) -> StringArray:
    """Return an id for each of `row_numbers`: the index label of a DataFrame, or else the number that R assigns.

    R counts from 1 below the header and skips empty lines. Rows that are excluded later still count.
    """
    if document.index is not None:
        return arrays.cast_to_string(convert_series(document.index[row_numbers - 1].to_flat_index().to_series()))
    observation_numbers = (~unfiltered_table.find_empty_rows()).cumsum()
    if len(row_numbers) != len(unfiltered_table):
        observation_numbers = observation_numbers[np.searchsorted(unfiltered_table.row_numbers, row_numbers)]
    return arrays.cast_to_string(arrays.to_arrow(observation_numbers))


def _find_deleted_rows(table: RawTable, variable_columns: list[int], is_filled: BoolArray) -> BoolArray:
    """Return a mask of the rows whose values are hidden, or are all struck out. `is_filled` marks those with values."""
    is_deleted: BoolArray = is_filled & np.isin(table.row_numbers, list(table.hidden_rows))
    if original := table.with_deleted_cells:
        variables = replace(original, columns=[original.columns[index] for index in variable_columns])
        is_deleted |= ~is_filled & np.isin(table.row_numbers, original.row_numbers[~variables.find_empty_rows()])
    return is_deleted


def _exclude_summary_rows(table: RawTable, is_non_empty: BoolArray) -> BoolArray:
    """Return `is_non_empty` without the rows of totals or means at the end of `table`."""
    is_data_row = is_non_empty.copy()
    footer_indices = np.flatnonzero(is_non_empty)[-SEARCH_ROWS:]
    other_row_count = 0
    for row_index, row in reversed(list(zip(footer_indices, table.read_rows(footer_indices), strict=True))):
        row_label = next(filter(None, row), "")
        if is_summary_label(row_label) or normalize_key(row_label) in _ADDITIONAL_SUMMARY_LABELS:
            is_data_row[row_index] = False
        else:
            other_row_count += 1
        if other_row_count == _MAX_FOOTER_ROW_COUNT:
            break
    return is_data_row


def _reject_invalid_cells(
    table: RawTable, roles: ColumnRoles, names: StringArray, is_data_row: BoolArray, is_overlong: BoolArray
) -> None:
    """Raise one `DiagnosticError` for all overlong rows and all cells of the variables that are not numbers."""
    errors = [table.build_row_errors(names, is_overlong, OVERLONG_ROW.create())]
    for column_index, column in roles.variables.items():
        is_invalid = column.is_invalid & is_data_row
        if is_invalid.any():
            errors.append(table.encode_column(column_index).build_errors(names, is_invalid, "is not a number"))
    if count_cell_errors(errors):
        raise DiagnosticError(summarize_cell_errors(table.label, errors, _INVALID_CELLS_REMEDY))


def _describe_used_columns(table: RawTable, roles: ColumnRoles, variables: list[str]) -> str:
    sentences = [f"Using {format_count(len(roles.variables), 'numeric column')}: {format_list(variables)}."]
    if roles.id_column is not None:
        sentences.append(f"{table.get_heading(roles.id_column)} gives the labels.")
    if roles.group_column is not None:
        sentences.append(f"{table.get_heading(roles.group_column)} gives the groups.")
    return join_sentences(*sentences)


def _report_unused_columns(table: RawTable, roles: ColumnRoles) -> list[Diagnostic]:
    diagnostics = []
    if roles.unused_text_columns:
        headings = list(map(table.get_heading, roles.unused_text_columns))
        diagnostics.append(NON_NUMERIC_COLUMNS.create(headings=headings))
    if roles.unused_serial_columns:
        headings = list(map(table.get_heading, roles.unused_serial_columns))
        diagnostics.append(SERIAL_NUMBER_COLUMNS.create(headings=headings))
    return diagnostics
