"""Read the conditional formats of an xls sheet that strike out text. The records are those of [MS-XLS]."""

import struct
from collections.abc import Iterable, Iterator

from heptascore.reading.formats.workbooks.addresses import format_column_letters, parse_range
from heptascore.reading.formats.workbooks.worksheet_metadata import CellRange, StrikeRule
from heptascore.reading.formats.workbooks.xls_formulas import UNKNOWN_FORMULA, decompile_formula
from heptascore.reading.formats.workbooks.xls_records import Record

_RANGES_RECORD = 0x1B0  # CondFmt, which precedes its rules
_RULE_RECORD = 0x1B1  # CF
_EXTENDED_RULE_RECORD = 0x87A  # CF12, for a rule that Excel 2003 cannot hold
_RANGES_OFFSET = 14
_RANGE_FIELDS = struct.Struct("<4H")  # first and last row index, first and last column index
_RULE_FIELDS = struct.Struct("<BBHH")  # type, comparison, sizes of the two formulas
_EXTENDED_RULE_FIELDS = struct.Struct("<18xI")  # size of the style
_STYLE_FIELDS = struct.Struct("<IH")  # flags, more flags
_FONT_FIELDS = struct.Struct("<68xI16xI")  # attributes, and those of them that the style leaves unchanged
_HAS_NUMBER_FORMAT = 1 << 25
_HAS_FONT = 1 << 26
_HAS_CUSTOM_NUMBER_FORMAT = 1
_STRIKE_ATTRIBUTE = 0x80
_COMPARISON_RULE_TYPE = 1
_COMPARISONS = {1: " between ", 2: " notBetween ", 3: "=", 4: "<>", 5: ">", 6: "<", 7: ">=", 8: "<="}
_WHOLE_SHEET = "A1:IV65536"


def iter_strike_rules(records: Iterable[Record]) -> Iterator[StrikeRule]:
    """Yield a rule for each range. An extended rule is not decoded, and is assumed to apply to the whole sheet."""
    ranges: list[CellRange] = []
    for record_type, content in records:
        if record_type == _RANGES_RECORD:
            ranges = [
                CellRange(range(first_row + 1, last_row + 2), range(first_column + 1, last_column + 2))
                for first_row, last_row, first_column, last_column in _RANGE_FIELDS.iter_unpack(
                    content[_RANGES_OFFSET:]
                )
            ]
        elif record_type == _RULE_RECORD and _has_struck_font(content[_RULE_FIELDS.size :]):
            yield from (_create_rule(content, cell_range) for cell_range in ranges)
        elif record_type == _EXTENDED_RULE_RECORD:
            [style_size] = _EXTENDED_RULE_FIELDS.unpack_from(content)
            if style_size and _has_struck_font(content[_EXTENDED_RULE_FIELDS.size :]):
                yield StrikeRule(parse_range(_WHOLE_SHEET), UNKNOWN_FORMULA, (1, 1))


def _has_struck_font(style: bytes) -> bool:
    """Return whether the DXFN structure at the start of `style` sets strike-through."""
    flags, more_flags = _STYLE_FIELDS.unpack_from(style)
    if not flags & _HAS_FONT:
        return False
    offset = _STYLE_FIELDS.size
    if flags & _HAS_NUMBER_FORMAT:
        offset += struct.unpack_from("<H", style, offset)[0] if more_flags & _HAS_CUSTOM_NUMBER_FORMAT else 2
    attributes, unchanged_attributes = _FONT_FIELDS.unpack_from(style, offset)
    return bool(attributes & ~unchanged_attributes & _STRIKE_ATTRIBUTE)


def _create_rule(content: bytes, cell_range: CellRange) -> StrikeRule:
    rule_type, comparison, first_size, second_size = _RULE_FIELDS.unpack_from(content)
    row_number = cell_range.row_numbers.start
    column_number = cell_range.column_numbers.start
    tokens = content[len(content) - first_size - second_size : len(content) - second_size]
    formula = decompile_formula(tokens, (row_number, column_number))
    if rule_type == _COMPARISON_RULE_TYPE:
        formula = f"{format_column_letters(column_number)}{row_number}{_COMPARISONS[comparison]}{formula}"
    return StrikeRule(cell_range, formula, (row_number, column_number))
