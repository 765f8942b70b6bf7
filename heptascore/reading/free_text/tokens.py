"""Split text into marks, statuses, wind readings, integers and words."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from heptascore.rules.mark_parser import parse_status
from heptascore.rules.marks import Status


class Kind(Enum):
    MARK = auto()
    IMPERIAL = auto()  # a mark in feet and inches
    STATUS = auto()
    WIND = auto()
    INTEGER = auto()
    WORD = auto()
    OTHER = auto()  # such as a date


# The lookahead skips the alternatives at whitespace, which starts no token.
_TOKEN = re.compile(
    r"""(?=\S)(?:
    (?P<OTHER>\[\w{1,2}\] | \d{1,4}(?P<separator>[./-])\d\d?(?P=separator)\d{4} | \d{4}-\d\d-\d\d | \d+/\d+/\d+)
    | (?P<WIND>(?:(?<![\w.])[+−–-]|±|\bw:?\ ?[+−–-]?)\d[.,]\d(?!\d)(?:\ ?m/s)? | (?<=\d)[+−-]\d[.,]\d(?!\d)
        | (?<=\()\d[.,]\d(?=\)) | (?<=[\dw]/)\d[.,]\d(?![\d/]) | \b0[.,]0\b)
    | (?P<INTEGER>\d[.,’'\u202f]\d{3}(?![\d.,:]?\d)(?:pts|[pw])? | \d\ \d{3}(?=\ (?:pts|points)\b))
    | (?P<MARK>(?:\d[:.'’]\d\d[.,:"”]\d\d? | \d\d?(?:[.,"”]\d\d?|m\d\d) | \d:\d\d(?![\d:]))
        (?!\d|[.:]\d)(?:\ ?h\b|m(?![Hh])|[wac]\b)?)
    | (?P<IMPERIAL>\d{1,3}(?:-(?:1[01]|0?\d)(?:\.\d\d?|[¼½¾])?(?![\d-])
        | ['’]\ ?\d\d?(?:\.\d+)?(?:\ [1-3]/[24]|[¼½¾])?["”]?))
    | (?P<NUMBER>\d+(?:\.(?!\d)|st|nd|rd|th|pts|[pw])?(?![\w:]|\.\d)|[🥇🥈🥉])
    | (?P<WORD>[^\W\d_](?:[\w'’&-]|[\u0300-\u036f]|[./](?!\d))*)
    | \w+(?:[.:]\d+)*)""",
    re.VERBOSE,
)
_KINDS_BY_GROUP = {kind.name: kind for kind in Kind} | {"NUMBER": Kind.INTEGER}
_PLACES_BY_MEDAL = {"🥇": 1, "🥈": 2, "🥉": 3}
_MAX_DIGIT_COUNT = 9


class Token(NamedTuple):
    kind: Kind
    text: str
    line_index: int
    start: int  # offsets in the line
    end: int

    @property
    def value(self) -> int:
        """The number of an `INTEGER`."""
        return _parse_digits(self.text)


@lru_cache(maxsize=1 << 16)
def _parse_digits(text: str) -> int:
    return _PLACES_BY_MEDAL.get(text) or int(re.sub(r"\D", "", text)[:_MAX_DIGIT_COUNT])


def tokenize_lines(lines: list[str]) -> list[Token]:
    tokens = []
    for line_index, line in enumerate(lines):
        for match in _TOKEN.finditer(line):
            text = match[0]
            kind = _KINDS_BY_GROUP.get(match.lastgroup or "", Kind.OTHER)
            if kind is Kind.WORD and _is_status(text):
                kind = Kind.STATUS
            tokens.append(Token(kind, text, line_index, match.start(), match.end()))
    return tokens


@lru_cache(maxsize=4096)
def _is_status(word: str) -> bool:
    """Return whether `word` is written like DNF or o.g.V., and so is not part of a name."""
    is_abbreviation = (
        word.isupper()
        or bool(re.fullmatch(r"(?:\w{1,4}\.)+", word))
        or word.lower() in ("dnf", "dns", "dq", "nm", "nh", "foul")
    )
    return len(word) > 1 and is_abbreviation and parse_status(word) not in (None, Status.EMPTY)


def reclassify_tokens(tokens: list[Token], old_kind: Kind, new_kind: Kind, pattern: str = ".*") -> list[Token]:
    """Return `tokens` with `new_kind` for each one of `old_kind` that matches `pattern`."""
    matches = re.compile(pattern).fullmatch
    return [
        token._replace(kind=new_kind) if token.kind is old_kind and matches(token.text) else token for token in tokens
    ]
