"""Score a mark, format it in the sport's notation, and find the mark that a score requires."""

from bisect import bisect_left
from enum import IntEnum
from typing import NamedTuple

from heptascore.rules.events import Event, LookupTableEvent

# The age factor 1.0. Factors are integers in ten-thousandths, so that adjusting a mark is exact.
OPEN_AGE_FACTOR = 10_000
# An upper bound on every mark: ten kilometres, or nearly three hours.
HUNDREDTHS_CEILING = 1_000_000


class Status(IntEnum):
    """The outcome of one athlete in one event."""

    EMPTY = 0
    VALID = 1
    NM = 2  # no mark
    NH = 3  # no height
    DNF = 4  # did not finish
    DQ = 5  # disqualified from the event
    DNS = 6  # did not start
    UNREADABLE = 7  # the cell could not be parsed
    CANCELLED = 8  # the event was not held; no athlete has this as a result


class Mark(NamedTuple):
    """A parsed and scored result of one athlete in one event."""

    status: Status
    hundredths: int = 0  # as recorded
    scored_hundredths: int = 0  # after the hand-time correction and the age factor
    points: int = 0
    is_hand_timed: bool = False
    wind: float | None = None  # in metres per second
    is_imperial: bool = False  # converted from feet and inches
    flag: str = ""  # an unknown abbreviation after the mark, which a printed figure must confirm to be harmless


NO_ENTRY = Mark(Status.EMPTY)


def round_against_athlete(event: Event, numerator: int, denominator: int) -> int:
    """Return `numerator / denominator`, rounded up for a time and down for a distance."""
    if event.is_race:
        return -(-numerator // denominator)
    return numerator // denominator


def score_mark(
    event: Event,
    hundredths: int,
    *,
    hand_timed: bool = False,
    age_factor: int = OPEN_AGE_FACTOR,
    wind: float | None = None,
) -> Mark:
    """Return the valid mark of `hundredths`, with its points.

    With `hand_timed`, the time is rounded up to a tenth and gets the hand-time correction. `age_factor` is in
    ten-thousandths.
    """
    corrected_hundredths = hundredths
    if hand_timed:
        hundredths = 10 * round_against_athlete(event, hundredths, 10)
        corrected_hundredths = hundredths + event.hand_correction
    scored_hundredths = round_against_athlete(event, corrected_hundredths * age_factor, OPEN_AGE_FACTOR)
    return Mark(Status.VALID, hundredths, scored_hundredths, event.compute_points(scored_hundredths), hand_timed, wind)


def is_possible_mark(event: Event, mark: Mark) -> bool:
    """Return whether `mark` scores at most `event.max_points` and, in a race, is at most twice the baseline."""
    points: float = mark.points
    if isinstance(event, LookupTableEvent):
        # The table is constant beyond its last threshold, so its linear approximation is tested instead.
        points = Event.compute_unrounded_points(event, mark.scored_hundredths)
    is_too_slow = event.is_race and mark.scored_hundredths > 2 * event.baseline
    return points <= event.max_points and not is_too_slow


def find_weakest_mark(
    event: Event, points: int, *, hand_timed: bool = False, age_factor: int = OPEN_AGE_FACTOR
) -> Mark | None:
    """Return the worst mark that scores at least `points` (1 or more), or None if no possible mark does.

    `hand_timed` and `age_factor` are as for `score_mark`. Unlike an algebraic inverse, a binary search over the
    formula always agrees with the formula.
    """
    step = 10 if hand_timed else 1
    worst_to_best = range(step, HUNDREDTHS_CEILING, step)[:: event.direction]

    def score_candidate(hundredths: int) -> Mark:
        return score_mark(event, hundredths, hand_timed=hand_timed, age_factor=age_factor)

    index = bisect_left(worst_to_best, points, key=lambda hundredths: score_candidate(hundredths).points)
    if index == len(worst_to_best):
        return None
    mark = score_candidate(worst_to_best[index])
    return mark if is_possible_mark(event, mark) else None


def format_hundredths(event: Event, hundredths: int) -> str:
    """Return `1.80` or `13.60`, or `2:08.51` for a time of a minute or more."""
    integer_part, fraction = divmod(hundredths, 100)
    if event.is_race and integer_part >= 60:
        minutes, seconds = divmod(integer_part, 60)
        return f"{minutes}:{seconds:02d}.{fraction:02d}"
    return f"{integer_part}.{fraction:02d}"


def format_mark(event: Event, mark: Mark) -> str:
    """Return `mark` in the sport's notation: `2:08.51`, `1.80`, `13.6h`, `NM`, or "" if it is empty or unreadable."""
    if mark.status is Status.VALID:
        text = format_hundredths(event, mark.hundredths)
        return text[:-1] + "h" if mark.is_hand_timed else text
    if mark.status in (Status.EMPTY, Status.UNREADABLE):
        return ""
    return "cancelled" if mark.status is Status.CANCELLED else mark.status.name
