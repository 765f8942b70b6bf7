"""Parse the columns of a general table as numbers, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import BoolArray, FloatArray, StringArray
from heptascore.errors import HeptascoreError
from heptascore.reading.raw_table import RawTable
from heptascore.text import quote_text
from heptascore.threads import map_in_parallel

MISSING_VALUE = re.compile(r"(?i)|na|n/a|nan|null|none|[-–—.?]")
NUMBER_LIKE = re.compile(r"[+−-]?[\d.,:]*\d(?:[eE][+-]?\d+)?")
_CLOCK_TIME = re.compile(r"(?:[0-9]{1,4}:){1,2}[0-5][0-9](?:\.[0-9]+)?")
_SAMPLE_CELL_COUNT = 30
_OTHER_SEPARATOR = {".": ",", ",": "."}
# For each decimal separator, the numbers in which it cannot be a thousands separator, as it can in 1,234.
_UNAMBIGUOUS_NUMBER_PATTERNS = {
    decimal: rf"^\s*[+−-]?(0|\d{{4,}}|[\d{thousands} '’]*[{thousands} '’]\d{{3}})?[{decimal}]\d+\s*$"
    rf"|^[^{decimal}A-Za-z]*([{decimal}](\d{{1,2}}|\d{{4,}}|\d+[eE][+-]?\d+)|\d([{thousands}]\d{{3}}){{2}})\s*$"
    for decimal, thousands in _OTHER_SEPARATOR.items()
}


class ParsedColumn(NamedTuple):
    values: FloatArray  # NaN for a missing or invalid cell
    is_invalid: BoolArray  # the cell is neither a finite number nor a missing value

    def is_mostly_numeric(self) -> bool:
        return bool(np.isfinite(self.values).sum() > self.is_invalid.sum())


def parse_numeric_columns(table: RawTable, column_indices: Sequence[int]) -> dict[int, ParsedColumn]:
    """Return the parsed columns of `table` by column index."""
    text_columns = {
        index: _get_text_column(table, index)
        for index in column_indices
        if not _is_numeric_type(table.columns[index].type)
    }
    sampled_separators = _detect_decimal_separators([texts[:_SAMPLE_CELL_COUNT] for texts in text_columns.values()])
    separators = {
        index: sampled_separator or _detect_decimal_separators([text_columns[index]])[0]
        for index, sampled_separator in zip(text_columns, sampled_separators, strict=True)
    }
    # A column without an unambiguous number uses the separator of the other columns, if they agree.
    distinct_separators = set(separators.values()) - {None}
    table_separator = distinct_separators.pop() if len(distinct_separators) == 1 else None

    def parse_column(index: int) -> ParsedColumn:
        if index in text_columns:
            label = f"{table.label}, {table.get_heading(index)}"
            return _parse_text_column(label, text_columns[index], separators[index] or table_separator)
        values = arrays.to_numpy(table.columns[index].cast(pa.float64(), safe=False), np.nan)
        is_infinite = np.isinf(values)
        return ParsedColumn(np.where(is_infinite, np.nan, values), is_infinite)

    return dict(zip(column_indices, map_in_parallel(parse_column, column_indices, len(table)), strict=True))


def _is_numeric_type(data_type: pa.DataType) -> bool:
    return bool(pa.types.is_floating(data_type) or pa.types.is_integer(data_type))


def _get_text_column(table: RawTable, column_index: int) -> StringArray:
    column = table.columns[column_index]
    return column if isinstance(column, StringArray) and not column.null_count else table.get_text_column(column_index)


def _detect_decimal_separators(columns: list[StringArray]) -> list[str | None]:
    """Return, for each of the equally long `columns`, the separator of most of its unambiguous numbers, or None."""
    # The columns are matched in one call, because Arrow compiles the pattern at each call.
    cells = pa.concat_arrays([arrays.to_string_array([]), *columns])
    shape = (len(columns), len(cells) // max(len(columns), 1))
    point_counts = arrays.match_regex(cells, _UNAMBIGUOUS_NUMBER_PATTERNS["."]).reshape(shape).sum(axis=1)
    comma_counts = arrays.match_regex(cells, _UNAMBIGUOUS_NUMBER_PATTERNS[","]).reshape(shape).sum(axis=1)
    separators: list[str | None] = []
    for point_count, comma_count in zip(point_counts, comma_counts, strict=True):
        if comma_count > point_count:
            separators.append(",")
        else:
            separators.append("." if point_count else None)
    return separators


def _parse_text_column(label: str, texts: StringArray, decimal_separator: str | None) -> ParsedColumn:
    """Return the parsed `texts`. Raise `HeptascoreError` if a numeric column has a number with two readings."""
    column = _parse_with_separator(texts, decimal_separator or ".")
    if decimal_separator is None:
        is_ambiguous = ~column.is_invalid & arrays.match_regex(texts, ",")
    else:
        other_separator = _OTHER_SEPARATOR[decimal_separator]
        has_both_separators = (
            column.is_invalid.any() and arrays.match_regex(texts, _UNAMBIGUOUS_NUMBER_PATTERNS[other_separator]).any()
        )
        if not has_both_separators:
            return column
        # Each cell must then be unambiguous by itself.
        alternative = _parse_with_separator(texts, other_separator)
        has_two_readings = np.isfinite(column.values) & np.isfinite(alternative.values)
        is_ambiguous = has_two_readings & (column.values != alternative.values)
        column = ParsedColumn(
            np.where(column.is_invalid, alternative.values, column.values), column.is_invalid & alternative.is_invalid
        )
    if is_ambiguous.any() and column.is_mostly_numeric():
        text = str(texts[int(is_ambiguous.argmax())])
        separator_name = "comma" if "," in text else "point"
        raise HeptascoreError(
            f"{label}: the {separator_name} in {quote_text(text)} may mark decimals or thousands. "
            "Save the numbers with a decimal point and no thousands separator."
        )
    return column


def _parse_with_separator(texts: StringArray, decimal_separator: str) -> ParsedColumn:
    if decimal_separator == ".":
        # Arrow casts a column of plain numbers several times faster than it matches the column against a pattern.
        with suppress(pa.ArrowInvalid):
            values = arrays.to_numpy(texts.cast(pa.float64()))
            if np.isfinite(values).all():
                return ParsedColumn(values, np.zeros(len(values), bool))
    number_pattern = rf"^[+-]?(\d+[{decimal_separator}]?\d*|[{decimal_separator}]\d+)([eE][+-]?\d+)?$"
    is_number = arrays.match_regex(texts, number_pattern).copy()
    is_missing = np.zeros(len(texts), bool)
    if not is_number.all():
        # Normalization cannot turn a text with five letters into a number or a missing value.
        needs_normalization = ~is_number & ~arrays.match_regex(texts, r"([A-Za-z].*){5}")
        codes, distinct_texts = arrays.dictionary_encode(arrays.take(texts, np.flatnonzero(needs_normalization)))
        normalized = [_normalize_number(text, decimal_separator) for text in arrays.to_string_list(distinct_texts)]
        normalized_array = arrays.to_string_array(normalized)
        is_missing_text = np.array([bool(MISSING_VALUE.fullmatch(text)) for text in normalized], bool)
        is_missing[needs_normalization] = is_missing_text[codes]
        is_number[needs_normalization] = arrays.match_regex(normalized_array, number_pattern)[codes]
        texts = arrays.replace_with_mask(texts, needs_normalization, arrays.take(normalized_array, codes))
        texts = arrays.take(texts, np.flatnonzero(is_number))
    if decimal_separator != ".":
        texts = pc.replace_substring(texts, decimal_separator, ".")
    values = np.full(len(is_number), np.nan)
    values[is_number] = arrays.to_numpy(texts.cast(pa.float64()))
    is_invalid = ~np.isfinite(values) & ~is_missing
    values[is_invalid] = np.nan
    return ParsedColumn(values, is_invalid)


def _normalize_number(text: str, decimal_separator: str) -> str:
    """Return `text` without padding or thousands separators. A time such as 2:08.51 is converted to seconds."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if ":" in text and _CLOCK_TIME.fullmatch(clock_time := text.replace(decimal_separator, ".")):
        seconds = sum(float(part) * 60**exponent for exponent, part in enumerate(reversed(clock_time.split(":"))))
        return repr(round(seconds, 9)).replace(".", decimal_separator)
    thousands_separator = f"[{_OTHER_SEPARATOR[decimal_separator]} '’]"
    grouped_number_pattern = rf"[+-]?[1-9]\d{{0,2}}({thousands_separator}\d{{3}})+([{decimal_separator}]\d*)?"
    return re.sub(thousands_separator, "", text) if re.fullmatch(grouped_number_pattern, text) else text
