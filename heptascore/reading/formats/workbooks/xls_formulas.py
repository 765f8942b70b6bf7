"""Convert the parsed formula of an xls conditional format to text. xlrd's decompiler is only for cells and names."""

import io
import struct
from typing import Any

from heptascore.reading.formats.workbooks.addresses import format_column_letters

UNKNOWN_FORMULA = "(not decoded)"

_OPERATORS = {
    0x03: "+",
    0x04: "-",
    0x05: "*",
    0x06: "/",
    0x09: "<",
    0x0A: "<=",
    0x0B: "=",
    0x0C: ">=",
    0x0D: ">",
    0x0E: "<>",
}
_PARENTHESES_TOKEN = 0x15
_STRING_TOKEN = 0x17
_ATTRIBUTE_TOKEN = 0x19  # such as whitespace
_BOOLEAN_TOKEN = 0x1D
_INTEGER_TOKEN = 0x1E
_FLOAT_TOKEN = 0x1F
# Each of these has a code for a reference, a value and an array.
_FIXED_CALL_TOKENS = (0x21, 0x41, 0x61)
_VARIADIC_CALL_TOKENS = (0x22, 0x42, 0x62)
_ADDRESS_TOKENS = (0x24, 0x44, 0x64)
_OFFSET_TOKENS = (0x2C, 0x4C, 0x6C)
# The name and the argument count, by function id.
_FIXED_FUNCTIONS = {3: ("ISERROR", 1), 34: ("TRUE", 0), 38: ("NOT", 1), 128: ("ISNUMBER", 1)}
_VARIADIC_FUNCTIONS = {36: "AND", 37: "OR", 82: "SEARCH", 124: "FIND"}
_IS_COLUMN_RELATIVE = 0x4000
_IS_ROW_RELATIVE = 0x8000
_ROW_COUNT = 1 << 16
_COLUMN_COUNT = 1 << 8


def decompile_formula(tokens: bytes, base_address: tuple[int, int]) -> str:
    """Return the formula for the cell at `base_address`, or `UNKNOWN_FORMULA` if it has an unsupported token."""
    stream = io.BytesIO(tokens)
    operands: list[str] = []
    try:
        while token := stream.read(1):
            if token[0] == _ATTRIBUTE_TOKEN:
                _unpack(stream, "3x")
            else:
                operands.append(_read_expression(token[0], stream, operands, base_address))
        [formula] = operands
    except LookupError, ValueError, struct.error:
        return UNKNOWN_FORMULA
    return formula


def _read_expression(token: int, stream: io.BytesIO, operands: list[str], base_address: tuple[int, int]) -> str:
    """Return the text for `token`. Its fields are read from `stream`, and its arguments popped from `operands`."""
    if token in _OPERATORS:
        return _OPERATORS[token].join(_pop_arguments(operands, 2))
    if token == _PARENTHESES_TOKEN:
        return f"({operands.pop()})"
    if token in _FIXED_CALL_TOKENS:
        name, argument_count = _FIXED_FUNCTIONS[_unpack(stream, "H")[0]]
        return f"{name}({','.join(_pop_arguments(operands, argument_count))})"
    if token in _VARIADIC_CALL_TOKENS:
        argument_count, function_id = _unpack(stream, "BH")
        return f"{_VARIADIC_FUNCTIONS[function_id]}({','.join(_pop_arguments(operands, argument_count))})"
    if token in _ADDRESS_TOKENS or token in _OFFSET_TOKENS:
        return _read_reference(stream, base_address if token in _OFFSET_TOKENS else (1, 1))
    return _read_constant(token, stream)


def _read_constant(token: int, stream: io.BytesIO) -> str:
    if token == _STRING_TOKEN:
        length, is_utf16 = _unpack(stream, "B?")
        text = stream.read(2 * length).decode("utf-16-le") if is_utf16 else stream.read(length).decode("latin-1")
        return '"' + text.replace('"', '""') + '"'
    field_format = {_BOOLEAN_TOKEN: "?", _INTEGER_TOKEN: "H", _FLOAT_TOKEN: "d"}[token]
    return str(_unpack(stream, field_format)[0]).upper()


def _read_reference(stream: io.BytesIO, origin: tuple[int, int]) -> str:
    """Return an address such as `$I2`. Its relative parts are stored as offsets from `origin`."""
    row_index, column_field = _unpack(stream, "HH")
    column_index = column_field % _COLUMN_COUNT
    row = f"${row_index + 1}"
    if column_field & _IS_ROW_RELATIVE:
        row = str((origin[0] - 1 + row_index) % _ROW_COUNT + 1)
    column = f"${format_column_letters(column_index + 1)}"
    if column_field & _IS_COLUMN_RELATIVE:
        column = format_column_letters((origin[1] - 1 + column_index) % _COLUMN_COUNT + 1)
    return column + row


def _pop_arguments(operands: list[str], count: int) -> list[str]:
    return [operands.pop() for _ in range(count)][::-1]


def _unpack(stream: io.BytesIO, field_formats: str) -> tuple[Any, ...]:
    fields = struct.Struct(f"<{field_formats}")
    return fields.unpack(stream.read(fields.size))
