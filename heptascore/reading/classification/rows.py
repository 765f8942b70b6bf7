"""Classify the rows of a wide table by their own content: summary labels, notes and other rows without marks."""

import re
from functools import cache

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, StringArray
from heptascore.reading.classification.row_kinds import RowKind
from heptascore.reading.headers import load_keywords
from heptascore.reading.keyword_patterns import KeywordPatterns, build_alternation, index_keyword_patterns
from heptascore.reading.labels import (
    SUMMARY_SYMBOLS,
    is_note,
    is_reference_label,
    is_result_label,
    is_section_label,
    is_summary_label,
    is_unplaced_label,
)
from heptascore.rules.cancellation import split_at_cancellation

_MAX_NAME_WORD_COUNT = 6
# Matches a mark, but not a wind reading or a date.
_MARK_IN_TEXT = re.compile(r"(?<![\d.:+-])\d{1,3}(?::\d\d)?[.,]\d\d(?![\d]|\.\d)")
_MIN_UNSPLIT_MARK_COUNT = 3
_CONTENT_CHARACTER = re.compile(r"[^\s`|:=_-]")


@cache
def _load_summary_patterns() -> KeywordPatterns:
    keywords = load_keywords("summary_words") | load_keywords("summary_names") | load_keywords("summary_hints")
    return index_keyword_patterns({keyword: keyword for keyword in sorted(keywords)})


def find_summary_names(names: StringArray, is_candidate: BoolArray) -> tuple[BoolArray, BoolArray]:
    """Return masks of the candidate rows whose name is a summary label, and of those whose name may be one."""
    keywords = build_alternation(_load_summary_patterns(), names)
    pattern = rf"(?i)\b{keywords}\b|^[{SUMMARY_SYMBOLS}]|^m.diane|^$|%$|^start"
    has_keyword = arrays.match_rare_regex(names, pattern) & is_candidate
    if not has_keyword.any():
        return has_keyword, has_keyword
    rows = np.flatnonzero(has_keyword)
    codes, distinct_names = arrays.dictionary_encode(arrays.take(names, rows))
    is_label = np.zeros(len(names), bool)
    is_label[rows] = np.array([is_summary_label(name) for name in arrays.to_string_list(distinct_names)], bool)[codes]
    return is_label, has_keyword & ~is_label


def classify_row_without_marks(cells: list[str], name: str, *, place: str | None, is_above_marks: bool) -> RowKind:
    """Return the kind of a non-empty row that has nothing in the columns of marks.

    `place` is its place cell if the source can be truncated. With `is_above_marks`, its section has a later athlete.
    """
    filled_cells = [cell for cell in cells if _CONTENT_CHARACTER.search(cell)]
    if not filled_cells:
        return RowKind.SEPARATOR
    text = " ".join(filled_cells)
    has_unsplit_marks = len(filled_cells) < _MIN_UNSPLIT_MARK_COUNT <= len(_MARK_IN_TEXT.findall(text))
    if has_unsplit_marks and not is_summary_label(text):
        return RowKind.UNSPLIT_MARKS
    if text.isdigit() and text == place:
        return RowKind.TRUNCATED
    first_cell = filled_cells[0]
    is_label = is_section_label(first_cell) or is_reference_label(first_cell) or is_result_label(first_cell)
    if len(set(filled_cells)) == 1 and is_label and (is_above_marks or is_unplaced_label(first_cell)):
        return RowKind.SUBSECTION_LABEL
    if not name or is_summary_label(name) or is_note(name) or name.endswith(":"):
        return RowKind.NOTE
    if len(filled_cells) > 1:
        return RowKind.ATHLETE
    is_sentence = len(name.split()) > _MAX_NAME_WORD_COUNT or split_at_cancellation(name)
    return RowKind.NOTE if is_sentence else RowKind.NAME_ONLY


def get_label_text(cells: list[str]) -> str:
    """Return the text of a row whose kind is `SUBSECTION_LABEL`."""
    return next(cell for cell in cells if _CONTENT_CHARACTER.search(cell))
