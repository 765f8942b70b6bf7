"""The cells of a worksheet: the type, the number format and the escaping of each value."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from heptascore.output.table import Column
from heptascore.rules.marks import Mark, Status
from heptascore.text import replace_control_characters

# Returns the workbook's format for the given properties.
type FormatFactory = Callable[..., Format]
# The function that writes the value's type, the value, and its format.
type _Cell = tuple[Callable[..., object], str | float, Format]

_SECONDS_PER_DAY = 86_400
_MAX_CELL_UTF16_LENGTH = 32_767
# A spreadsheet decodes `_x0041_` as the letter A. XlsxWriter escapes that, but not the second of two that overlap.
_OVERLAPPING_ESCAPES = re.compile("(?:_x[0-9A-Fa-f]{4}){2}_")
_HYPOTHETICAL_PROPERTIES = {"italic": True, "bg_color": "#ffe9a8"}


def build_cells(sheet: Worksheet, column: Column, get_format: FormatFactory) -> list[_Cell | None]:
    """Return a cell for each value in `column`, or None for a missing value."""
    # `to_pylist` is slow for a dictionary array.
    values: list[Any] = (column.values.cast(pa.string()) if column.is_text else column.values).to_pylist()
    build_cell = _create_cell_builder(sheet, column, get_format, {})
    cells = [None if value is None else build_cell(value) for value in values]
    # In a workbook, the only subcolumn is the label of a hypothetical mark.
    for subcolumn in column.subcolumns:
        build_cell = _create_cell_builder(sheet, column, get_format, _HYPOTHETICAL_PROPERTIES)
        for row_index in np.flatnonzero(~subcolumn.is_missing & ~column.is_missing):
            cells[row_index] = build_cell(values[row_index])
    return cells


def _create_cell_builder(
    sheet: Worksheet, column: Column, get_format: FormatFactory, properties: Mapping[str, object]
) -> Callable[[Any], _Cell]:
    """Return a function that converts a value of `column` to a cell whose format includes `properties`."""
    write_string = partial(write_text, sheet)
    text_format = get_format(num_format="@", text_wrap=column.wraps_text, **get_alignment(column), **properties)
    number_format = get_format(num_format=_convert_format_spec(column.format_spec), **properties)
    if column.marks is not None:
        marks = column.marks
        decimal_format = get_format(num_format="0.00", **properties)
        time_format = get_format(num_format="m:ss.00", **properties)

        @cache
        def build_mark_cell(text: str) -> _Cell:
            value = _get_numeric_value(marks.get(text))
            if value is None:
                return write_string, text, text_format
            if ":" in text:
                return sheet.write_number, value / _SECONDS_PER_DAY, time_format
            return sheet.write_number, value, decimal_format

        return build_mark_cell
    if column.is_text:
        return lambda text: (write_string, text, text_format)
    write_value = sheet.write_boolean if pa.types.is_boolean(column.values.type) else sheet.write_number
    return lambda value: (write_value, value, number_format)


def write_text(sheet: Worksheet, row_index: int, column_index: int, text: str, cell_format: Format) -> None:
    """Write `text` literally, never as a formula, URL or number, and truncate it to 32,767 UTF-16 code units."""
    text = replace_control_characters(text)
    if len(text) > _MAX_CELL_UTF16_LENGTH // 2:
        # "ignore" drops the first half of a surrogate pair that the slice splits.
        text = text.encode("utf-16-le")[: 2 * _MAX_CELL_UTF16_LENGTH].decode("utf-16-le", "ignore")
    if not _OVERLAPPING_ESCAPES.search(text):
        sheet.write_string(row_index, column_index, text, cell_format)
        return
    # Runs are decoded separately, so a run boundary after each underscore leaves no escape sequence.
    runs = []
    for fragment in re.split("(?<=_)(?=x)", text):
        runs += [cell_format, fragment]
    sheet.write_rich_string(row_index, column_index, *runs, cell_format)


def _get_numeric_value(mark: Mark | None) -> float | None:
    """Return `mark` in metres or seconds, or None for a status or a hand time, which only text can represent."""
    if mark is None or mark.status is not Status.VALID or mark.is_hand_timed:
        return None
    return mark.hundredths / 100


def get_alignment(column: Column) -> dict[str, object]:
    return {"align": "right"} if column.is_right_aligned else {"align": "left", "indent": 1}


def _convert_format_spec(format_spec: str) -> str:
    """Return the spreadsheet number format for the Python `format_spec`, such as `+.3f`."""
    if not format_spec.endswith(("f", "%", "d")):
        return "General"
    decimal_count = 0 if format_spec.endswith("d") else int(format_spec[-2])
    pattern = ("0." + "0" * decimal_count).rstrip(".")
    if format_spec.endswith("%"):
        pattern += "%"
    return f"+{pattern};-{pattern};{pattern}" if format_spec.startswith("+") else pattern
