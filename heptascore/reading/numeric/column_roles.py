"""Decide which columns of a general table are the variables, the row labels and the groups."""

import re
from dataclasses import dataclass

import numpy as np

from heptascore.arrays import FloatArray
from heptascore.errors import HeptascoreError
from heptascore.reading.headers import HeaderResolver, find_column, load_header_data
from heptascore.reading.numeric.dataset import ColumnChoice
from heptascore.reading.numeric.number_parsing import NUMBER_LIKE, ParsedColumn, parse_numeric_columns
from heptascore.reading.raw_table import RawTable

_SERIAL_NUMBER_WORDS = load_header_data()["serial_numbers"]
_HEADING_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|#")
_SAMPLE_ROW_COUNT = 1000


@dataclass(frozen=True)
class ColumnRoles:
    """Each column is identified by its index."""

    variables: dict[int, ParsedColumn]
    id_column: int | None
    group_column: int | None
    unused_serial_columns: list[int]
    unused_text_columns: list[int]  # empty if the caller names the variables


def assign_column_roles(table: RawTable, choice: ColumnChoice, resolver: HeaderResolver) -> ColumnRoles:
    """Return the roles that `choice` requests, and infer the others."""
    group_column = None if choice.group is None else find_column(table, choice.group)
    requested_columns = find_requested_columns(table, choice)
    parsed_columns = parse_numeric_columns(table, requested_columns or range(len(table.columns)))
    numeric_columns = []
    serial_columns = []
    for index, column in parsed_columns.items():
        if not column.is_mostly_numeric():
            continue
        if not requested_columns and _is_serial_number_column(table.get_heading(index), column.values):
            serial_columns.append(index)
        else:
            numeric_columns.append(index)

    if choice.id is None:
        id_column = _infer_id_column(table, resolver, {*requested_columns, group_column}, numeric_columns)
    else:
        id_column = find_column(table, choice.id)
    if id_column is None:
        id_column = next((index for index in serial_columns if index != group_column), None)
    label_columns = {id_column, group_column}
    variables = {
        index: parsed_columns[index]
        for index in requested_columns or numeric_columns
        if choice.from_model or index not in label_columns
    }
    unused_text_columns = []
    if not requested_columns:
        classified_columns = {*variables, *label_columns, *serial_columns}
        unused_text_columns = [
            index for index, heading in enumerate(table.header or ()) if heading and index not in classified_columns
        ]
    unused_serial_columns = [index for index in serial_columns if index not in label_columns]
    return ColumnRoles(variables, id_column, group_column, unused_serial_columns, unused_text_columns)


def find_requested_columns(table: RawTable, choice: ColumnChoice) -> list[int]:
    """Return the index of each of `choice.columns`."""
    try:
        return [find_column(table, name) for name in choice.columns]
    except HeptascoreError as error:
        if choice.from_model:
            raise HeptascoreError(f"A variable of the saved model cannot be matched to a column: {error}") from None
        raise


def _is_serial_number_column(heading: str, values: FloatArray) -> bool:
    """Return whether `values` are integers under a heading like `sample_id`, or consecutive under one like `No`."""
    words = _HEADING_WORD.findall(heading)
    last_word = words[-1].lower() if words else ""
    if last_word not in ("id", *_SERIAL_NUMBER_WORDS):
        return False
    present_values = values[~np.isnan(values)]
    if (present_values % 1).any():
        return False
    return last_word == "id" or bool((np.diff(np.sort(present_values)) == 1).all())


def _infer_id_column(
    table: RawTable, resolver: HeaderResolver, reserved_columns: set[int | None], numeric_columns: list[int]
) -> int | None:
    """Return the first column whose heading denotes a name, or else the first column of distinct words."""
    header = table.header or ()
    candidates = [index for index in range(len(header)) if index not in reserved_columns]
    for index in candidates:
        role = resolver.resolve_heading(header[index]).role
        may_be_row_names = role == "row_name" or not header[index]
        if role == "athlete" or (may_be_row_names and _has_row_labels(table, index)):
            return index
    return next((index for index in candidates if index not in numeric_columns and _has_row_labels(table, index)), None)


def _has_row_labels(table: RawTable, column_index: int) -> bool:
    """Return whether the cells are mostly distinct and are not measurements, such as a variable named `x`."""
    sample = table.take(slice(_SAMPLE_ROW_COUNT))
    distinct_texts = list(filter(None, sample.encode_column(column_index).texts))
    numbers = [text for text in distinct_texts if NUMBER_LIKE.fullmatch(text)]
    is_mostly_distinct = 2 * len(distinct_texts) > len(sample)
    is_mostly_text = 2 * len(numbers) <= len(distinct_texts)
    may_be_row_numbers = all(map(str.isdecimal, numbers)) and table.get_heading(column_index) != "x"
    return is_mostly_distinct and (is_mostly_text or may_be_row_numbers)
