"""Parse a cell that may hold a series: all the attempts in a field event, such as `12.50 x 13.12`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from heptascore.rules.events import Event, EventKind
from heptascore.rules.mark_parser import MarkError, parse_mark, parse_status
from heptascore.rules.marks import NO_ENTRY, OPEN_AGE_FACTOR, Mark, Status

# In these events an x may be a failure at the adjacent height, so a series does not determine the height cleared.
VERTICAL_JUMPS = ("HJ", "PV")
MAX_ATTEMPTS = 6

_PASS_SYMBOLS = ("-", "–", "—", "p", "pass", "r")
_ATTEMPT_PATTERN = re.compile(
    r"""(?: \d+(?:-\d\d?)?(?:[.,]\d\d?)?m?  # a mark
        (?:\ ?\(w?[+-]?\d[.,]\d\) | [\ /][+-]\d[.,]\d(?!\d))?  # its wind
        | x | foul | f | pass | [-–—pr] )
        (?=$|[\s/;,|])""",
    re.VERBOSE | re.IGNORECASE,
)
# A hyphen between two attempts, as in `12.82-x-13.12`, and not a pass, the sign of a wind or part of `31-04.50`.
_SEPARATING_HYPHEN_PATTERN = r"(?i)(?<=[\dx])-(?=x)|(?:(?<=[.,]\d)|(?<=[.,]\d\d)|(?<=x))-(?=\d+[.,]\d\d)"
_FLAGGED_MARK_PATTERN = re.compile(
    r"(?P<mark>\d.{0,40}?[\dmhw)A-Z]),? [(\[]?=?(?P<flag>[A-Z][A-Z\d]{1,5})[)\]]?(?P<suffix>| \(.{0,20}\)| h)"
)
_BEST_AND_SERIES_PATTERN = re.compile(r"(?P<best>\d[\d.,]*m?) ?\((?!w?[+-]?\d[.,]\d\))(?P<series>.*[ /;|].*)\)")
# In ascending order. A DQ annuls the earlier attempts, and an unreadable attempt could have been the best.
_STATUS_PRECEDENCE = (
    Status.EMPTY,
    Status.DNS,
    Status.DNF,
    Status.NH,
    Status.NM,
    Status.VALID,
    Status.DQ,
    Status.UNREADABLE,
)


def get_attempt_sort_key(mark: Mark) -> tuple[int, int]:
    """Return a key whose maximum over a series is the attempt that is scored."""
    return _STATUS_PRECEDENCE.index(mark.status), mark.hundredths


@lru_cache(maxsize=1 << 15)
def parse_result(text: str, event: Event, *, hand_timed: bool = False, age_factor: int = OPEN_AGE_FACTOR) -> Mark:
    """Return the mark in `text`, or the best attempt if it is a series. The parameters are as for `parse_mark`."""
    try:
        return _parse_flagged_mark(text, event, hand_timed=hand_timed, age_factor=age_factor)
    except MarkError:
        if event.is_race:
            raise
        text = re.sub(_SEPARATING_HYPHEN_PATTERN, " ", text)
        best_and_series = _BEST_AND_SERIES_PATTERN.fullmatch(text)
        attempts = _split_attempts(best_and_series["series"] if best_and_series else text, event)
        if not attempts:
            raise
    best_attempt = max((_parse_attempt(attempt, event, age_factor) for attempt in attempts), key=get_attempt_sort_key)
    if best_and_series:
        recorded_best = parse_mark(best_and_series["best"], event, age_factor=age_factor)
        if get_attempt_sort_key(recorded_best) != get_attempt_sort_key(best_attempt):
            raise MarkError("gives a best that is not the best of its attempts. Correct one or the other")
    return best_attempt


def _parse_flagged_mark(text: str, event: Event, *, hand_timed: bool, age_factor: int) -> Mark:
    """Return the mark in `text`, with any unknown flag that follows it. A status is not a flag."""
    try:
        return parse_mark(text, event, hand_timed=hand_timed, age_factor=age_factor)
    except MarkError:
        match = _FLAGGED_MARK_PATTERN.fullmatch(text)
        if match is None or parse_status(match["flag"]) is not None:
            raise
    mark = _parse_flagged_mark(match["mark"] + match["suffix"], event, hand_timed=hand_timed, age_factor=age_factor)
    return mark._replace(flag=match["flag"])


def _parse_attempt(text: str, event: Event, age_factor: int) -> Mark:
    if text.lower() in _PASS_SYMBOLS:
        return NO_ENTRY
    return parse_mark(text, event, age_factor=age_factor)


def _split_attempts(text: str, event: Event) -> list[str]:
    """Return the attempts in `text`, or an empty list unless all of `text` is an unambiguous series."""
    attempts: list[str] = _ATTEMPT_PATTERN.findall(text)
    unmatched_text = _ATTEMPT_PATTERN.sub("", text).strip(" /;,|\t\n")
    if unmatched_text or len(attempts) > MAX_ATTEMPTS or _is_ambiguous_series(attempts, event):
        return []
    return attempts


def _is_ambiguous_series(attempts: Sequence[str], event: Event) -> bool:
    numeric_attempts = [attempt for attempt in attempts if attempt[0].isdigit()]
    if numeric_attempts and event.code in VERTICAL_JUMPS:
        return True
    integer_count = sum(attempt.isdigit() for attempt in numeric_attempts)
    if not integer_count:
        return False
    # An integer may be the points of the adjacent mark, or the decimals of `41 66`.
    is_number_pair = len(numeric_attempts) == len(attempts) == 2
    is_mixed_notation = event.kind is EventKind.JUMP and integer_count < len(numeric_attempts)
    return is_number_pair or is_mixed_notation
