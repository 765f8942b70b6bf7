"""In-memory tables with named columns: pandas, Arrow and polars."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
lazy import pandas as pd

from heptascore import arrays, limits
from heptascore.arrays import ArrowArray
from heptascore.cell_values import format_cell_value
from heptascore.reading.raw_table import RawTable

_NATIVE_TYPE_PREDICATES = (pa.types.is_string, pa.types.is_integer, pa.types.is_float32, pa.types.is_float64)


def read_data_frame(source: object) -> tuple[RawTable, pd.Index[Any] | None]:
    """Return the cells of `source`, and its index if it is a pandas DataFrame."""
    if isinstance(source, pd.DataFrame):
        return convert_pandas_frame("the DataFrame", source), source.index
    if (reader := _open_arrow_stream(source)) is not None:
        return convert_arrow_table("the table", reader.read_all()), None
    raise TypeError(
        f"Expected a path, an open file, a DataFrame, an Arrow table, a dict of columns or a list of records, "
        f"not {type(source).__name__}."
    )


def _open_arrow_stream(source: object) -> pa.RecordBatchReader | None:
    """Return None unless `source` is a table with the Arrow PyCapsule interface. A single column may have it too."""
    if hasattr(source, "__arrow_c_stream__") and not isinstance(source, pd.Series):
        with suppress(pa.ArrowInvalid):
            return pa.RecordBatchReader.from_stream(source)
    return None


def convert_arrow_table(label: str, table: pa.Table) -> RawTable:
    limits.enforce_shape(label, *table.shape)
    header = ["" if name.startswith("__index_level_") else name for name in table.column_names]
    return build_table_from_columns(label, header, [_normalize_column_type(column) for column in table.columns])


def build_table_from_columns(label: str, header: Sequence[str], columns: Sequence[ArrowArray]) -> RawTable:
    """Return a table whose data rows are numbered from 1."""
    row_count = len(columns[0]) if columns else 0
    row_numbers = np.arange(1, row_count + 1, dtype=np.int32)
    return RawTable(label, columns, row_numbers, tuple(heading.strip() for heading in header))


def convert_series(series: pd.Series[Any]) -> ArrowArray:
    """Return `series` as an array of numbers or strings. Values without a simple Arrow type are formatted as text."""
    if series.dtype != object and not isinstance(series.dtype, pd.PeriodDtype | pd.IntervalDtype | pd.SparseDtype):
        with suppress(pa.ArrowException, TypeError):
            return _normalize_column_type(pa.array(series))
    values = np.where(series.isna(), "", series.astype(object))
    return arrays.to_string_array(map(format_cell_value, values))


def convert_pandas_frame(label: str, frame: pd.DataFrame) -> RawTable:
    """Return the columns of `frame`, preceded by each index level that is named or is not of integers."""
    limits.enforce_shape(label, *frame.shape)
    header = [_format_column_name(name) for name in frame.columns]
    columns = [series for _, series in frame.items()]
    for level, level_name in reversed(list(enumerate(frame.index.names))):
        level_values = frame.index.get_level_values(level)
        heading = format_cell_value(level_name)
        is_default_index = level_name is None and pd.api.types.is_integer_dtype(level_values)
        if not is_default_index and heading not in header:
            header.insert(0, heading)
            columns.insert(0, level_values.to_series())
    return build_table_from_columns(label, header, [convert_series(series) for series in columns])


def _format_column_name(name: object) -> str:
    levels = name if isinstance(name, tuple) else [name]
    return " ".join(map(format_cell_value, levels))


def _normalize_column_type(column: ArrowArray | pa.ChunkedArray[Any]) -> ArrowArray:
    """Return a column of numbers or strings unchanged, and any other as strings from `format_cell_value`."""
    values = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if isinstance(values, pa.DictionaryArray):
        return _normalize_column_type(values.dictionary).take(values.indices)
    if any(is_native_type(values.type) for is_native_type in _NATIVE_TYPE_PREDICATES):
        return values
    if pa.types.is_large_string(values.type) or pa.types.is_string_view(values.type):
        return arrays.cast_to_string(values)
    if pa.types.is_float16(values.type):
        return arrays.to_string_array(map(str, values.to_numpy(zero_copy_only=False)))
    if pa.types.is_temporal(values.type):
        codes, distinct_values = arrays.dictionary_encode(values)
        with suppress(OverflowError):  # Python has no date after the year 9999
            texts = arrays.to_string_array(map(format_cell_value, distinct_values.to_pylist()))
            return arrays.take(texts, codes)
        return arrays.cast_to_string(values)
    return arrays.to_string_array(map(format_cell_value, values.to_pylist()))
