"""A table of results, independent of any output format."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from heptascore import arrays
from heptascore.arrays import ArrowArray, BoolArray, IntArray, StringArray
from heptascore.context import format_option
from heptascore.errors import UsageError
from heptascore.rules.marks import Mark

_LOWER_IS_BETTER_SUFFIXES = ("place", "rank", "rank_low", "rank_high", "row")


@dataclass(frozen=True)
class Column:
    key: str  # its name in CSV, JSON and DataFrames
    heading: str  # its name in documents and workbooks
    values: ArrowArray
    format_spec: str = ""  # how documents show a number, such as `.3f`
    is_right_aligned: bool = False
    # For a column of marks: the mark of each text, for the formats that hold numbers.
    marks: Mapping[str, Mark] | None = None
    is_lower_better: bool = False
    subcolumns: Sequence[Column] = ()  # smaller values that documents show in the same cell
    template: str = "{}"  # the text around each value of a subcolumn
    is_highlighted: bool = False
    wraps_text: bool = False  # a workbook wraps its cells
    # What published output shows instead of `values`, if those may quote a cell, a path or an option.
    published_values: ArrowArray | None = None
    is_private: bool = False  # published output omits it
    # The numbers by which a page sorts the rows, if not by their text. A row with a null is always last.
    sort_keys: ArrowArray | None = None

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.values.type) or pa.types.is_dictionary(self.values.type))

    @property
    def is_missing(self) -> BoolArray:
        return ~arrays.to_numpy(self.values.is_valid())

    @property
    def has_published_values(self) -> bool:
        return self.published_values is not None or any(column.has_published_values for column in self.subcolumns)

    def format_values(self) -> StringArray:
        """Return the values as display text. A missing value is null, or empty if there is a `format_spec`."""
        if self.format_spec:
            numbers: list[Any] = self.values.to_pylist()
            return arrays.to_string_array(format_number(number, self.format_spec) for number in numbers)
        return arrays.cast_to_string(self.values)

    def take(self, indices: ArrowArray) -> Column:
        return replace(
            self,
            values=self.values.take(indices),
            subcolumns=[subcolumn.take(indices) for subcolumn in self.subcolumns],
            published_values=None if self.published_values is None else self.published_values.take(indices),
            sort_keys=None if self.sort_keys is None else self.sort_keys.take(indices),
        )

    def with_subcolumns(self, *columns: Column) -> Column:
        """Return the column with `columns` before its subcolumns, omitting any that has no values."""
        subcolumns = [
            column for column in (*columns, *self.subcolumns) if column.values.null_count < len(column.values)
        ]
        return replace(self, subcolumns=subcolumns)

    def to_published(self) -> Column:
        values = self.values if self.published_values is None else self.published_values
        subcolumns = [subcolumn.to_published() for subcolumn in self.subcolumns]
        return replace(self, values=values, subcolumns=subcolumns, published_values=None)

    def to_cell_lines(self) -> list[list[str]]:
        """Return the text of each line of a cell, indexed by line and then by row.

        Each subcolumn of a right-aligned column has a line. The subcolumns of any other column share one.
        """
        subcolumn_lines = [
            [text and subcolumn.template.replace("{}", text, 1) for text in subcolumn.to_strings()]
            for subcolumn in self.subcolumns
        ]
        if subcolumn_lines and not self.is_right_aligned:
            subcolumn_lines = [[", ".join(filter(None, texts)) for texts in zip(*subcolumn_lines, strict=True)]]
        return [self.to_strings(), *subcolumn_lines]

    def to_strings(self) -> list[str]:
        """Return the display text of each row, which is empty for a missing value."""
        if isinstance(self.values, pa.DictionaryArray) and len(self.values.dictionary) < len(self.values):
            texts = [*arrays.to_string_list(self.values.dictionary), ""]
            codes = arrays.to_numpy(self.values.indices.cast(pa.int32()), -1)
            return [texts[code] for code in codes.tolist()]
        return arrays.to_string_list(self.format_values() if self.format_spec else self.values)


def format_number(value: float | None, format_spec: str) -> str:
    """Return `value` as text, which is empty for None or NaN. Zero has no sign."""
    if value is None or math.isnan(value):
        return ""
    text = format(value, format_spec)
    is_zero = not text.strip("+-0.%")
    return text.lstrip("+-") if is_zero else text


def build_text_column(
    key: str, heading: str, values: ArrowArray | Iterable[str], *, is_right_aligned: bool = False
) -> Column:
    """Return a column in which an empty string is a missing value."""
    texts = values if isinstance(values, pa.Array) else arrays.to_string_array(values)
    if isinstance(texts, StringArray) and (is_blank := arrays.is_blank(texts)).any():
        texts = arrays.take(texts, np.arange(len(texts)), is_blank)
    return Column(key, heading, texts, is_right_aligned=is_right_aligned)


def build_prose_column(
    key: str, heading: str, sentences: ArrowArray | Iterable[str], published_sentences: ArrowArray | None = None
) -> Column:
    """Return a column of sentences. Without `published_sentences`, they are published as they are."""
    return replace(build_text_column(key, heading, sentences), wraps_text=True, published_values=published_sentences)


def build_number_column(
    key: str, heading: str, values: ArrayLike, format_spec: str = "", missing: BoolArray | None = None
) -> Column:
    """Return a column in which NaN, infinity and the rows flagged in `missing` are missing values."""
    numbers = np.asarray(values)
    if numbers.dtype.kind == "f":
        is_not_finite = ~np.isfinite(numbers)
        missing = is_not_finite if missing is None else missing | is_not_finite
    return Column(
        key,
        heading,
        arrays.to_arrow(numbers, missing),
        format_spec,
        is_right_aligned=True,
        is_lower_better=key.endswith(_LOWER_IS_BETTER_SUFFIXES),
    )


def build_integer_column(key: str, heading: str, values: ArrayLike, format_spec: str = "") -> Column:
    """Return an integer column from floats, among which NaN or None is a missing value."""
    numbers = np.asarray(values, float)
    return build_number_column(key, heading, np.nan_to_num(numbers).astype(np.int32), format_spec, np.isnan(numbers))


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    # The indices of the rows to show, so that a million rows can be cut to fifty before any is copied.
    order: IntArray | None = None
    source_rows: IntArray | None = None  # each row's number in the source
    group: str = ""  # the name of its group, if it is one of several
    published_title: str | None = None  # what published output shows instead of a `title` that names a path

    def __len__(self) -> int:
        return len(self.columns[0].values if self.order is None else self.order)

    def __getitem__(self, key: str) -> Column:
        return next(column for column in self.columns if column.key == key)

    def __contains__(self, key: str) -> bool:
        return any(column.key == key for column in self.columns)

    @property
    def row_indices(self) -> IntArray:
        return np.arange(len(self)) if self.order is None else self.order

    def slice_rows(self, start: int, stop: int | None) -> Table:
        return replace(self, order=self.row_indices[start:stop])

    def split_rows(self, row_counts: IntArray) -> list[Table]:
        """Return consecutive slices with `row_counts` rows. They share the object `columns`, which a writer may use."""
        return [replace(self, order=order) for order in np.split(self.row_indices, row_counts.cumsum()[:-1])]

    def take_first(self, top: int | None) -> Table:
        """Return the first `top` rows, or all of them if `top` is 0 or None."""
        if top is not None and top < 0:
            raise UsageError(f"{format_option('top')} takes a number of rows, or 0 for all.")
        return self.slice_rows(0, top) if top else self

    def apply_order(self) -> Table:
        """Return a table whose columns hold just the rows of `order`, in that order."""
        if self.order is None:
            return self
        indices = arrays.to_arrow(self.order)
        columns = [column.take(indices) for column in self.columns]
        source_rows = None if self.source_rows is None else self.source_rows[self.order]
        return replace(self, columns=columns, order=None, source_rows=source_rows)

    def drop_columns(self, *keys: str) -> Table:
        return replace(self, columns=[column for column in self.columns if column.key not in keys])

    def to_published(self) -> Table:
        """Return the table with the title and the values that others may read."""
        columns = self.columns
        # Tables that share one list of columns are rendered together, so it is replaced only if it changes.
        if any(column.is_private or column.has_published_values for column in columns):
            columns = [column.to_published() for column in columns if not column.is_private]
        return replace(self, title=self.published_title or self.title, columns=columns, published_title=None)

    def to_records(self) -> list[dict[str, Any]]:
        columns = self.apply_order().columns
        keys = [column.key for column in columns]
        rows = zip(*(column.values.to_pylist() for column in columns), strict=True)
        return [dict(zip(keys, row, strict=True)) for row in rows]


type Block = str | Table  # a paragraph or a table


def concatenate_tables(tables: Sequence[Table], group_ids: Sequence[IntArray], group_names: Sequence[str]) -> Table:
    """Return the rows of `tables` as one table, sorted by group, that starts with a `group` column.

    `group_ids` has an array for each table, with an index into `group_names` for each of its stored rows.
    """
    row_counts = [len(table.columns[0].values) for table in tables]
    offsets = np.cumsum([0, *row_counts[:-1]])
    order = np.concatenate([table.row_indices + offset for table, offset in zip(tables, offsets, strict=True)])
    row_group_ids = np.concatenate(group_ids)
    columns = [build_text_column("group", "Group", arrays.create_dictionary_array(row_group_ids, group_names))]
    for key in _merge_column_keys(tables):
        columns.append(_concatenate_columns([_find_column(table.columns, key) for table in tables], row_counts))
    source_rows = [table.source_rows for table in tables if table.source_rows is not None]
    return Table(
        f"{len(group_names):,} groups",
        columns,
        order[np.argsort(row_group_ids[order], kind="stable")],
        np.concatenate(source_rows) if len(source_rows) == len(tables) else None,
    )


def _merge_column_keys(tables: Sequence[Table]) -> list[str]:
    """Return every key once. A key that earlier tables lack follows all those that precede it in its table."""
    keys: list[str] = []
    for table in tables:
        insertion_index = 0
        for column in table.columns:
            if column.key not in keys:
                keys.insert(insertion_index, column.key)
            insertion_index = max(insertion_index, keys.index(column.key) + 1)
    return keys


def _find_column(columns: Sequence[Column], key: str) -> Column | None:
    return next((column for column in columns if column.key == key), None)


def _concatenate_columns(columns: Sequence[Column | None], row_counts: Sequence[int]) -> Column:
    """Return `columns` end to end. None stands for as many missing values as its item of `row_counts`."""
    present_columns = [column for column in columns if column]
    first_column = present_columns[0]
    if len(columns) == 1:
        return first_column

    subcolumns = []
    for key in dict.fromkeys(subcolumn.key for column in present_columns for subcolumn in column.subcolumns):
        parts = [column and _find_column(column.subcolumns, key) for column in columns]
        subcolumns.append(_concatenate_columns(parts, row_counts))

    value_type = _get_common_type(first_column)
    values = pa.concat_arrays(
        [
            column.values.cast(value_type) if column else pa.nulls(row_count).cast(value_type)
            for column, row_count in zip(columns, row_counts, strict=True)
        ]
    )
    merged = replace(first_column, values=values, subcolumns=subcolumns)
    if any(column.published_values is not None for column in present_columns):
        published_parts = [column and column.to_published() for column in columns]
        merged = replace(merged, published_values=_concatenate_columns(published_parts, row_counts).values)
    if first_column.sort_keys is not None:
        key_parts = [
            Column("", "", column.sort_keys) if column and column.sort_keys is not None else None for column in columns
        ]
        merged = replace(merged, sort_keys=_concatenate_columns(key_parts, row_counts).values)
    if first_column.marks is not None:
        marks = {text: mark for column in present_columns for text, mark in (column.marks or {}).items()}
        merged = replace(merged, values=values.dictionary_encode(), marks=marks)
    return merged


def _get_common_type(column: Column) -> pa.DataType:
    """Return the Arrow type to which every column with the key of `column` can be cast."""
    if column.is_text:
        return pa.string()
    return pa.int64() if pa.types.is_integer(column.values.type) else pa.float64()
