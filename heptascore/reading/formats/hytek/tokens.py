"""The tokens of a line in a Hy-Tek printout, and the patterns that classify them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from heptascore.errors import HeptascoreError
from heptascore.text import quote_text

_STATUS = "NHC?|NM|ND|NJ|NT|FOUL|FAIL|DNF|DNS|DQ|FS|SCR"
# J denotes a judge's decision, and x an exhibition.
_PREFIX = r"(?P<prefix>[JxX]{0,2})"
# A symbol or a capital letter after the number refers to a record.
_RECORD_FLAGS = r"(?:[#*!@$%&^+]+|[A-Zq])?"
_NUMERIC_MARK = r"\d[\d:]*\.\d+[mh]?|\d{1,3}-\d\d(?:\.\d+)?"
MARK = re.compile(rf"{_PREFIX}(?P<mark>{_NUMERIC_MARK}|{_STATUS})w?{_RECORD_FLAGS}(?:\((?P<wind>[^()]*)\))?")
TOTAL = re.compile(rf"{_PREFIX}(?P<mark>\d[\d,]{{0,5}}|{_STATUS})w?{_RECORD_FLAGS}")
IMPERIAL_MARK = re.compile(r"[JxX]?\d+-\d[\d.]*\S?")
_WORD = re.compile(r"(?<!\S)\S+")
PLACE = re.compile(r" *(\d{1,4}|--) +(?=(?:\d{1,5} +)?[^\W\d]|#)")


class Token(NamedTuple):
    """A word with its offsets in the line."""

    text: str
    start: int
    end: int


def tokenize_line(line: str, min_offset: int = 0) -> list[Token]:
    """Return the words of `line` that start at or after `min_offset`."""
    return [Token(match[0], *match.span()) for match in _WORD.finditer(line, min_offset)]


def find_nearest_token(token: Token, candidates: Sequence[Token]) -> Token:
    """Return the candidate whose end is nearest to the end of `token`, because columns are right-aligned."""
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda candidate: abs(candidate.end - token.end))


def has_exhibition_prefix(match: re.Match[str] | None) -> bool:
    """Return whether a match of `MARK` or `TOTAL` is an exhibition result."""
    return match is not None and "x" in match["prefix"].lower()


def format_guest_cell(is_exhibition: bool) -> str:
    return "G" if is_exhibition else ""


def build_line_error(label: str, row_number: int, line: str, cause: str) -> HeptascoreError:
    quoted_line = quote_text(" ".join(line.split()))
    return HeptascoreError(
        f"{label} is a Hy-Tek printout, but row {row_number} ({quoted_line}) {cause}. "
        "Correct the row, or save the printout again with its original spacing."
    )
