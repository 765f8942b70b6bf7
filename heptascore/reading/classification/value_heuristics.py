"""Estimate what a cell holds, before it is known to be a mark."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from heptascore.arrays import FloatArray
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.rules.events import Event
from heptascore.rules.mark_parser import MarkError
from heptascore.rules.marks import Status
from heptascore.rules.series import parse_result

LIKELY_POINTS = range(100, 1400)
_LEADING_NUMBER = re.compile(
    r"(?:0+:(?=\d+:))?(?:(?P<minutes>\d+)[:.](?=\d\d[.,]|(?<=:)))?(?P<number>\d+(?:[.,]\d+)?)(?![\d:])"
)


@lru_cache(maxsize=4096)
def parse_leading_number(text: str) -> float | None:
    """Return the number that `text` starts with, in seconds if it has minutes. It need not be a possible mark."""
    match = _LEADING_NUMBER.match(text)
    if match is None:
        return None
    return int(match["minutes"] or 0) * 60 + float(match["number"].replace(",", "."))


def parse_leading_numbers(cells: DictionaryColumn) -> FloatArray:
    """Return the number that each row starts with, or NaN for none or zero."""
    return cells.broadcast_to_rows([parse_leading_number(text) or np.nan for text in cells.texts], float)


def try_score_text(text: str, event: Event) -> int | None:
    """Return the points for `text`, or None if it is not a valid mark of `event`. Without a table, an estimate."""
    try:
        mark = parse_result(text, event.parsing_event)
    except MarkError:
        return None
    return mark.points if mark.status is Status.VALID else None


def are_plausible_marks(texts: Sequence[str], event: Event) -> bool:
    """Return whether most of the `texts` that have a digit score within `LIKELY_POINTS` in `event`."""
    numeric_texts = [text for text in texts if any(map(str.isdigit, text))]
    plausible_count = sum((try_score_text(text, event) or 0) in LIKELY_POINTS for text in numeric_texts)
    return plausible_count > len(numeric_texts) / 2
