"""An event and its scoring formula. Marks are integer hundredths of a second or of a metre."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, override

from heptascore.errors import HeptascoreError

# The printed tables end at 1,520 points, so a mark that scores more than this is a typing error.
MAX_POINTS = 1600
# Round coefficients in a custom contest can give an exact integer, which floating point may compute slightly too low.
_TRUNCATION_TOLERANCE = 1e-9
# For a race without a table, in seconds per metre: the fastest possible pace, and half the slowest.
_FASTEST_PACE = 0.08
_BASELINE_PACE = 0.3


class EventKind(StrEnum):
    """The `kind` setting of an event in a contest file. It selects the form and the unit of the formula."""

    TRACK = "track"
    JUMP = "jump"
    THROW = "throw"


@dataclass(frozen=True)
class Event:
    """An event with the coefficients `a`, `b` and `c` of the official formula.

    Races score a(b - T)^c in seconds, jumps a(M - b)^c in centimetres, and throws a(D - b)^c in metres.
    """

    code: str
    name: str
    kind: EventKind
    a: float
    b: float
    c: float
    metres: float = 0  # the distance of a race
    aliases: tuple[str, ...] = ()
    max_points: int = MAX_POINTS  # a mark that scores more is invalid
    scored_as: Event | None = None  # for masters hurdles, the event of the open distance

    @property
    def table_event(self) -> Event:
        """Return the event whose table, age factors and reference figures apply."""
        return self.scored_as or self

    @property
    def has_table(self) -> bool:
        """Return whether points can be computed from a mark."""
        return True

    @property
    def parsing_event(self) -> Event:
        """Return the event against which a cell is parsed, and tested for a possible mark."""
        return self

    @cached_property
    def is_race(self) -> bool:
        return self.kind is EventKind.TRACK

    @cached_property
    def direction(self) -> int:
        """Return +1 if a larger mark is better, and -1 for a race."""
        return -1 if self.is_race else 1

    @property
    def unit(self) -> str:
        return "s" if self.is_race else "m"

    @cached_property
    def hundredths_per_unit(self) -> int:
        """Return the number of hundredths in the formula's unit: a second, a centimetre or a metre."""
        return 1 if self.kind is EventKind.JUMP else 100

    @cached_property
    def baseline(self) -> float:
        """Return `b` in hundredths. A mark equal to it or worse scores 0."""
        return round(self.b * self.hundredths_per_unit, 6)

    @property
    def hand_correction(self) -> int:
        """Return the hundredths that are added to a hand time before it is scored."""
        if self.metres < 400:
            return 24
        if self.metres == 400:
            return 14
        return 0

    def compute_margin(self, hundredths: float) -> float:
        """Return how much better than `b` the mark is, in the formula's unit, or 0 if it is worse."""
        return max(self.direction * (hundredths - self.baseline), 0) / self.hundredths_per_unit

    def compute_unrounded_points(self, hundredths: float) -> float:
        return self.a * math.pow(self.compute_margin(hundredths), self.c)

    def compute_points(self, hundredths: int) -> int:
        """Return the official points, which are truncated to an integer."""
        return int(self.compute_unrounded_points(hundredths) + _TRUNCATION_TOLERANCE)


class Threshold(NamedTuple):
    """A row of a lookup table: a mark of `hundredths` or better scores at least `points`."""

    hundredths: int
    points: int


@dataclass(frozen=True)
class LookupTableEvent(Event):
    """An event scored from a lookup table. `a`, `b` and `c` give a linear approximation of the table."""

    thresholds: tuple[Threshold, ...] = field(default=(), hash=False)  # from the worst mark to the best

    def find_threshold(self, hundredths: float) -> Threshold | None:
        """Return the best threshold that the mark reaches, or None if it reaches none."""
        reached_count = bisect_right(
            self.thresholds, self.direction * hundredths, key=lambda threshold: self.direction * threshold.hundredths
        )
        return self.thresholds[reached_count - 1] if reached_count else None

    @override
    def compute_unrounded_points(self, hundredths: float) -> float:
        threshold = self.find_threshold(hundredths)
        return threshold.points if threshold else 0


class RecordedPointsEvent(Event):
    """A race without a table, whose points a file gives. `a`, `b` and `c` only limit the possible times."""

    @property
    @override
    def has_table(self) -> bool:
        return False

    @cached_property
    @override
    def parsing_event(self) -> Event:
        return Event(self.code, self.name, self.kind, self.a, self.b, self.c, self.metres)

    @override
    def compute_unrounded_points(self, hundredths: float) -> float:
        raise self.build_missing_table_error()

    def build_missing_table_error(self) -> HeptascoreError:
        return HeptascoreError(
            f"This needs a table for the {self.name}, and there is none: the {self.code} points are taken from the "
            "file. A contest file can give the table (docs/scoring.md shows how)."
        )


def create_recorded_points_race(code: str, metres: int) -> RecordedPointsEvent:
    return RecordedPointsEvent(
        code=code,
        name=f"{metres} metres hurdles" if code.endswith("mH") else f"{metres} metres",
        kind=EventKind.TRACK,
        a=MAX_POINTS / ((_BASELINE_PACE - _FASTEST_PACE) * metres) ** 2,
        b=_BASELINE_PACE * metres,
        c=2,
        metres=metres,
    )
