"""Find the words that say that an event was cancelled."""

import re
from functools import cache

from heptascore.rules.resources import load_rule_data
from heptascore.text import casefold_and_strip_accents

# The event is still to come.
_POSTPONEMENT_PATTERN = re.compile(r"postpon|resched|re-?run|\byet\b|\buntil\b|verschoben|\breporte|aplaza")
_CELL_SUBJECT_PATTERN = re.compile(r"\W*(?:(?:event|race) (?:was |is )?)?")


def split_at_cancellation(text: str) -> tuple[str, str] | None:
    """Return the lower-case text before and after a word such as `cancelled`, or None if `text` has none."""
    text = casefold_and_strip_accents(text)
    match = _compile_cancellation_pattern().search(text)
    if match is None or _POSTPONEMENT_PATTERN.search(text):
        return None
    return text[: match.start()], text[match.end() :]


def is_cancellation(text: str) -> bool:
    """Return whether a cell says that its event was cancelled, as `Event cancelled` and `Canceled - rain` do."""
    parts = None if text[:1].isdigit() else split_at_cancellation(text)
    return bool(parts and _CELL_SUBJECT_PATTERN.fullmatch(parts[0]))


def build_prefilter_pattern() -> str:
    """Return an RE2 pattern that matches every text for which `split_at_cancellation` may return parts."""
    return "(?i)" + _join_aliases().replace("a", "[aä]").replace("e", "[eé]")


@cache
def _compile_cancellation_pattern() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_join_aliases()})\b")


def _join_aliases() -> str:
    return "|".join(load_rule_data("spellings")["statuses"]["CANCELLED"])
