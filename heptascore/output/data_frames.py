"""Tables as pandas DataFrames. Only the Python API imports this module."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from heptascore import arrays
from heptascore.arrays import ArrowArray, IntArray
from heptascore.output.table import Column, Table
from heptascore.rules.marks import Mark, Status

# With the nullable type, an integer column that has missing values is not converted to floats.
_PANDAS_TYPES: dict[pa.DataType, pd.Int64Dtype] = {pa.int64(): pd.Int64Dtype()}
_MIN_THREADED_ROW_COUNT = 50_000


def to_frame(table: Table, index: pd.Index[Any] | None = None, *, marks_as_text: bool = False) -> pd.DataFrame:
    """Return `table` as a DataFrame. If its rows are rows of a source DataFrame, they keep that `index`."""
    columns: dict[str, ArrowArray] = {}
    for column in table.apply_order().columns:
        if column.marks is not None and not marks_as_text:
            columns.update(_convert_marks(column))
        elif column.is_text:
            columns[column.key] = arrays.cast_to_string(column.values)
        elif pa.types.is_integer(column.values.type):
            columns[column.key] = column.values.cast(pa.int64())
        else:
            columns[column.key] = column.values
    use_threads = len(table) >= _MIN_THREADED_ROW_COUNT
    frame: pd.DataFrame = pa.table(columns).to_pandas(types_mapper=_PANDAS_TYPES.get, use_threads=use_threads)
    if index is None or table.source_rows is None:
        return frame
    return _apply_source_index(frame, index, table.source_rows[table.row_indices] - 1)


def _apply_source_index(frame: pd.DataFrame, source_index: pd.Index[Any], source_indices: IntArray) -> pd.DataFrame:
    """Return `frame` with the labels of `source_index` at the zero-based `source_indices`."""
    frame.index = source_index[source_indices]
    # pandas will not sort, group or reset by a name that is both a level and a column.
    frame.index.names = [None if name in frame.columns else name for name in source_index.names]
    if not source_index.is_unique and frame.index.equals(source_index) and (np.diff(source_indices) != 1).any():
        # pandas aligns equal indexes by position, so repeated labels would assign values to the wrong athletes.
        return frame.set_index(pd.Index(source_indices), append=True)
    return frame


def _convert_marks(column: Column) -> dict[str, ArrowArray]:
    """Return the marks in seconds or metres, and a status column if any mark has a status or is hand-timed."""
    assert isinstance(column.values, pa.DictionaryArray)
    assert column.marks is not None
    marks = [column.marks.get(text) for text in arrays.to_string_list(column.values.dictionary)]
    numbers = arrays.to_arrow(np.array(list(map(_get_numeric_value, marks)), float))
    statuses = pa.array(list(map(_get_status_label, marks)), pa.string()).take(column.values.indices)
    columns: dict[str, ArrowArray] = {column.key: numbers.take(column.values.indices)}
    if statuses.null_count < len(statuses):
        columns[f"{column.key}_status"] = statuses
    return columns


def _get_numeric_value(mark: Mark | None) -> float:
    if mark is None or mark.status is not Status.VALID:
        return np.nan
    return mark.hundredths / 100


def _get_status_label(mark: Mark | None) -> str | None:
    if mark is None:
        return None
    if mark.is_hand_timed:
        return "hand"
    return None if mark.status is Status.VALID else mark.status.name
