"""Convert a table of Python's built-in containers, a dict of columns or a list of records, to a DataFrame."""

from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any, TypeGuard

lazy import pandas as pd

from heptascore.errors import HeptascoreError
from heptascore.text import format_count, quote_text

type ColumnMapping = Mapping[str, Collection[Any]]
type Records = Sequence[Mapping[str, Any]]


def is_builtin_table(source: object) -> TypeGuard[ColumnMapping | Records]:
    """Return whether `source` is meant as a dict of columns or a list of records. It may still be malformed.

    A list whose dicts all hold only columns is a list of tables, and not of records.
    """
    if isinstance(source, list | tuple):
        return not source or any(map(_is_record, source))
    return isinstance(source, Mapping)


def convert_builtin_table(table: ColumnMapping | Records) -> pd.DataFrame:
    """Return `table` as `pandas.DataFrame` converts it. A key that a record lacks is a missing value."""
    if not table:
        raise HeptascoreError(
            f"The {type(table).__name__} is empty. Give a dict of columns, or a list with a dict for each row."
        )
    if isinstance(table, Mapping):
        return _convert_columns(table)
    return _convert_records(table)


def _is_column(value: object) -> bool:
    is_ordered_collection = isinstance(value, Collection) and not isinstance(value, str | bytes | Set)
    # An Arrow array has a length and items, but no `__contains__`. A NumPy scalar has `ndim` 0.
    is_array = hasattr(value, "__array__") and hasattr(value, "__len__")
    return (is_ordered_collection or is_array) and getattr(value, "ndim", 1) == 1


def _is_record(value: object) -> bool:
    return isinstance(value, Mapping) and not all(map(_is_column, value.values()))


def _convert_columns(columns: ColumnMapping) -> pd.DataFrame:
    for name, values in columns.items():
        if not _is_column(values):
            raise HeptascoreError(
                f"Column {quote_text(str(name))} must be a list of values, not {type(values).__name__}. "
                "For a single row, give a list that holds the dict."
            )
    first_name = next(iter(columns))
    row_count = len(columns[first_name])
    for name, values in columns.items():
        if len(values) != row_count:
            raise HeptascoreError(
                f"Column {quote_text(str(name))} has {format_count(len(values), 'value')}, and column "
                f"{quote_text(str(first_name))} has {row_count:,}. Give each column a value for every row, with None "
                "for a missing one."
            )
    try:
        return pd.DataFrame(dict(columns))
    except ValueError as error:
        raise HeptascoreError(f"The columns do not form a table: {error}") from None


def _convert_records(records: Records) -> pd.DataFrame:
    for index, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise HeptascoreError(
                f"Each record must be a dict, and the item at index {index} is of type {type(record).__name__}."
            )
    return pd.DataFrame([dict(record) for record in records])
