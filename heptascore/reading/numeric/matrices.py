"""Read a square table as the correlation or covariance matrix of a PCA."""

from collections.abc import Sequence

import numpy as np

from heptascore import arrays
from heptascore.arrays import FloatArray
from heptascore.context import format_option
from heptascore.errors import HeptascoreError
from heptascore.options import TableOptions
from heptascore.pca.engine import MATRIX_TOLERANCE
from heptascore.reading.headers import SEARCH_ROWS
from heptascore.reading.numeric.column_roles import find_requested_columns
from heptascore.reading.numeric.dataset import MIN_VARIABLE_COUNT, ColumnChoice, Dataset
from heptascore.reading.numeric.header_detection import find_numeric_table
from heptascore.reading.numeric.number_parsing import parse_numeric_columns
from heptascore.reading.raw_table import RawTable
from heptascore.text import format_list, normalize_key


def read_matrix(tables: Sequence[RawTable], options: TableOptions, choice: ColumnChoice) -> Dataset | None:
    """Return the correlation or covariance matrix in `tables`, or None if they are anything else.

    A matrix is a single square table that is symmetric, or has only one triangle.
    """
    if len(tables) != 1 or options.get("where") or len(tables[0]) > len(tables[0].columns) + SEARCH_ROWS:
        return None
    try:
        table = find_numeric_table(tables, options)
        table = table.take(np.flatnonzero(~table.find_empty_rows()))
        matrix_columns = _find_matrix_columns(table)
        if not matrix_columns:
            return None
        cells = np.array([column.values for column in parse_numeric_columns(table, matrix_columns).values()])
    except HeptascoreError:
        return None
    matrix = np.where(np.isnan(cells), cells.T, cells)
    if not _is_covariance_matrix(matrix, has_row_labels=_has_headings_as_row_labels(table, matrix_columns)):
        return None
    if choice.from_model:
        raise HeptascoreError(
            f"{table.label} is a correlation or covariance matrix, and has no rows for a model to score."
        )
    requested_columns = dict.fromkeys(find_requested_columns(table, choice) or matrix_columns)
    selected_columns = [index for index in requested_columns if index in matrix_columns]
    if len(selected_columns) < MIN_VARIABLE_COUNT:
        raise HeptascoreError(
            f"A PCA needs at least 2 variables, and {format_option('columns')} names {len(selected_columns)} of the "
            f"matrix in {table.label}."
        )
    matrix_indices = [matrix_columns.index(column_index) for column_index in selected_columns]
    variables = list(map(table.get_heading, selected_columns))
    return Dataset(
        label=table.label,
        variables=variables,
        data=matrix[np.ix_(matrix_indices, matrix_indices)],
        ids=arrays.to_string_array(variables),
        id_heading="variable",
        row_numbers=table.row_numbers[matrix_indices],
        columns_used=f"The table is read as the correlation or covariance matrix of {format_list(variables)}.",
        is_matrix=True,
    )


def _find_matrix_columns(table: RawTable) -> list[int]:
    """Return the last named columns, one for each row, or none if `table` is not square apart from one label column."""
    matrix_columns = [index for index, heading in enumerate(table.header or ()) if heading][-len(table) :]
    if len(matrix_columns) != len(table) or len(matrix_columns) < 2:
        return []
    other_columns = [index for index in range(len(table.columns)) if index not in matrix_columns]
    non_empty_count = sum(not table.encode_column(index).is_blank.all() for index in other_columns)
    return matrix_columns if non_empty_count <= 1 else []


def _has_headings_as_row_labels(table: RawTable, matrix_columns: list[int]) -> bool:
    heading_keys = [normalize_key(table.get_heading(index)) for index in matrix_columns]
    return any(
        list(map(normalize_key, arrays.to_string_list(table.get_text_column(index)))) == heading_keys
        for index in range(len(table.columns))
        if index not in matrix_columns
    )


def _is_covariance_matrix(matrix: FloatArray, *, has_row_labels: bool) -> bool:
    """Return whether the square `matrix` is meant as a covariance matrix, of which a correlation matrix is a case."""
    # A labelled correlation matrix with a typo is accepted here, so that the fit reports the asymmetry.
    if has_row_labels and (matrix.diagonal() == 1).all():
        return True
    # Two rows can be symmetric by chance.
    if not has_row_labels and len(matrix) <= 2:
        return False
    tolerance = MATRIX_TOLERANCE * np.abs(np.nan_to_num(matrix)).max()
    return bool(np.allclose(matrix, matrix.T, rtol=0, atol=tolerance) and (matrix.diagonal() > 0).all())
