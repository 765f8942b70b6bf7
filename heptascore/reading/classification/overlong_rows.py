"""Rows that have more cells than the header."""

import re
from collections.abc import Collection

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.reading.dictionary_column import match_any_column
from heptascore.reading.labels import starts_with_digit
from heptascore.reading.raw_table import RawTable
from heptascore.rules.mark_parser import parse_status

_WHOLE_PART = re.compile(r"(?:\d:)?\d\d?")
_FRACTIONAL_PART = re.compile(r"\d\d?")

OVERLONG_ROW = DiagnosticType(
    "overlong_row",
    Severity.ERROR,
    "has more cells than the header or the other rows.",
    hint="Put quotation marks around a name or number that contains the separator, or delete the extra separator.",
    published="has more cells than the header.",
)


def find_overlong_rows(body: RawTable, mark_columns: Collection[int]) -> BoolArray:
    """Return a mask of the rows with more cells than the header, whose cells may be shifted.

    Extra words after a last column of numbers are remarks, and do not count.
    """
    is_overlong = _find_split_decimals(body, mark_columns)
    width = body.header_width or len(body.columns)
    if width == len(body.columns):
        return is_overlong
    has_remark = np.zeros(len(body), bool)
    is_last_column_numeric = arrays.match_regex(body.get_text_column(width - 1), r"^\d").mean() > 0.5
    for column in range(width, len(body.columns)):
        cells = body.encode_column(column)
        is_remark = cells.match(lambda text: text[:1].isalpha() and parse_status(text) is None) & is_last_column_numeric
        is_overlong |= ~cells.is_blank & ~is_remark
        has_remark |= is_remark
    if body.widths is not None:
        is_overlong |= _find_shifted_rows(body, mark_columns, (body.widths > width) & ~has_remark)
    return is_overlong


def _find_shifted_rows(body: RawTable, mark_columns: Collection[int], is_wider: BoolArray) -> BoolArray:
    """Return those rows of `is_wider` with an empty mark, unless the file ends most of its rows with a separator."""
    marks = list(map(body.encode_column, mark_columns))
    has_marks = match_any_column(marks, starts_with_digit, len(body))
    is_wider = is_wider & has_marks
    is_usual = is_wider.sum() > has_marks.sum() / 2
    return is_wider & match_any_column(marks, lambda text: not text, len(body)) & (not is_usual)


def _find_split_decimals(body: RawTable, mark_columns: Collection[int]) -> BoolArray:
    """Return a mask of the rows in which a decimal comma has made two cells of one mark, as in `13,91`.

    Such a row is wider than the header or most rows, or it has the only number in a column of text.
    """
    is_split = np.zeros(len(body), bool)
    if body.widths is None:
        return is_split
    for column in mark_columns:
        is_whole = body.encode_column(column).match(_WHOLE_PART.fullmatch)
        if column + 1 == len(body.columns) or not is_whole.any():
            continue
        next_cells = body.encode_column(column + 1)
        is_pair = is_whole & next_cells.match(_FRACTIONAL_PART.fullmatch)
        is_other = ~is_pair & ~body.encode_column(column).is_blank
        usual_width = np.median(body.widths[is_other]) if is_other.any() else body.header_width or len(body.columns)
        is_text_column = (
            is_other.any()
            and column + 1 not in mark_columns
            and not next_cells.match(starts_with_digit)[is_other].any()
        )
        is_split |= is_pair & ((body.widths > usual_width) | is_text_column)
    return is_split
