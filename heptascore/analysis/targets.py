"""The mark that an athlete needs in the last event, and the points that a small improvement gains."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from heptascore.competition.model import EventResults
from heptascore.competition.standings import AthleteState, Standings, compute_tie_break_keys
from heptascore.rules.events import Event, EventKind
from heptascore.rules.marks import Mark, Status, find_weakest_mark, score_mark
from heptascore.rules.world_records import is_beyond_world_record

type Outcome = Literal["certain", "open", "beyond the world record", "out of reach"]

# A practical improvement, in hundredths: 0.1 s, 3 cm, 1 m.
STEP_SIZES = {EventKind.TRACK: 10, EventKind.JUMP: 3, EventKind.THROW: 100}

# Hypothetical marks of the rival's: this many on each side of a central mark.
_RIVAL_MARKS_PER_SIDE = 4
# The approximate difference in points between consecutive marks.
_RIVAL_POINTS_INTERVAL = 40
_MIN_CENTRAL_POINTS = 200
# The intervals between consecutive marks that give round numbers, in hundredths.
_ROUND_INTERVALS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 300, 500, 1000)
_HAND_TIME_RESOLUTION = 10


@dataclass(frozen=True)
class Target:
    """The points that an athlete needs in the last event, and the weakest mark that scores them."""

    points: int
    mark: Mark | None  # None if no points are needed, or no possible mark scores them
    is_beyond_record: bool = False

    @property
    def outcome(self) -> Outcome:
        if self.points <= 0:
            return "certain"
        if self.mark is None:
            return "out of reach"
        return "beyond the world record" if self.is_beyond_record else "open"


@dataclass(frozen=True)
class HeadToHeadTarget:
    """The targets to win and to tie, given one mark of the rival's."""

    rival_mark: Mark
    rival_total: int
    win: Target  # equal to `tie` if the tie-break applies and favours the athlete
    tie: Target  # has no mark if none scores exactly its points
    tie_break_sign: int  # the winner under the older tie-break rule: +1 the athlete, -1 the rival, 0 neither

    def compute_margin(self, event: Event) -> float:
        """Return how much better than `rival_mark` the winning mark is, in seconds or metres; NaN without both."""
        if self.win.mark is None or self.rival_mark.status is not Status.VALID:
            return np.nan
        return event.direction * (self.win.mark.hundredths - self.rival_mark.hundredths) / 100


@dataclass(frozen=True)
class LastEventScenario:
    """An athlete's goal with one event remaining: either to reach `total` or to beat `rival`.

    `athlete` and `rival` are indices into `standings`.
    """

    standings: Standings
    athlete: int
    total: int | None = None
    rival: int | None = None

    @property
    def last_results(self) -> EventResults:
        return self.standings.remaining_results[0]

    @property
    def entered_mark(self) -> Mark | None:
        """The athlete's mark in the last event, if she already has one."""
        return self.last_results[self.athlete] if self.last_results.has_entry[self.athlete] else None

    @cached_property
    def target(self) -> Target | None:
        """The target for the goal; None while it depends on the rival's mark."""
        if self.total is not None:
            return self._compute_target(self.total)
        assert self.rival is not None
        if self.standings.state[self.rival] == AthleteState.ABANDONED:
            return Target(0, None)
        if self.head_to_head is not None:
            return self.head_to_head.win
        rival_total = int(self.standings.total[self.rival])
        easiest_target = self._compute_target(rival_total + 1)
        if easiest_target.outcome == "out of reach":
            return easiest_target
        hardest_target = self._compute_target(rival_total + self.last_results.event.max_points + 1)
        return hardest_target if hardest_target.outcome == "certain" else None

    @cached_property
    def head_to_head(self) -> HeadToHeadTarget | None:
        """The targets against the rival's actual mark; None if she has none, or has abandoned."""
        rival = self.rival
        if rival is None or not self.last_results.has_entry[rival] or self.standings.has_abandoned[rival]:
            return None
        return self.compute_head_to_head(rival, self.last_results[rival])

    @cached_property
    def conditional_targets(self) -> list[HeadToHeadTarget]:
        """The targets against a range of marks that the rival may achieve, best first; empty if `target` is known."""
        if self.rival is None or self.target is not None:
            return []
        return [self.compute_head_to_head(self.rival, mark) for mark in self._generate_rival_marks(self.rival)]

    def find_weakest_mark(self, points: int, athlete: int) -> Mark | None:
        """Return the weakest mark in the last event with which `athlete` scores `points`, if any does."""
        results = self.last_results
        age_factor = self.standings.competition.get_age_factor(athlete, results.event)
        return find_weakest_mark(results.event, points, hand_timed=results.is_hand_timed, age_factor=age_factor)

    def _compute_target(self, final_total: int) -> Target:
        points = final_total - int(self.standings.total[self.athlete])
        if points <= 0:
            return Target(0, None)
        mark = self.find_weakest_mark(points, self.athlete)
        return Target(points, mark, mark is not None and is_beyond_world_record(self.last_results.event, mark))

    def compute_head_to_head(self, rival: int, rival_mark: Mark) -> HeadToHeadTarget:
        """Return the athlete's targets if `rival` achieves `rival_mark` in the last event."""
        rival_total = int(self.standings.total[rival]) + rival_mark.points
        win = self._compute_target(rival_total + 1)
        tie = self._compute_target(rival_total)
        if tie.mark is not None and tie.mark.points != tie.points:
            tie = Target(tie.points, None)
        points_by_event = [
            [results[self.athlete].points, results[rival].points] for results in self.standings.counted_results
        ]
        points_by_event.append([tie.points, rival_mark.points])
        athlete_key, rival_key = compute_tie_break_keys(np.array(points_by_event))
        tie_break_sign = int(np.sign(athlete_key - rival_key))
        if self.standings.tie_break and tie_break_sign > 0 and tie.outcome != "out of reach":
            win = tie
        return HeadToHeadTarget(rival_mark, rival_total, win, tie, tie_break_sign)

    def _generate_rival_marks(self, rival: int) -> list[Mark]:
        """Return evenly spaced round marks near the rival's mean points in the other events, best first."""
        event = self.last_results.event
        is_hand_timed = self.last_results.is_hand_timed
        mean_points = int(self.standings.total[rival]) // len(self.standings.counted_results)
        # The last event is usually a long race, in which athletes score less than in the others.
        central_points = max(mean_points - 2 * _RIVAL_POINTS_INTERVAL, _MIN_CENTRAL_POINTS)
        central_points = min(central_points, event.max_points // 4 * 3)
        central_mark = self.find_weakest_mark(central_points, rival)
        next_mark = self.find_weakest_mark(central_points + _RIVAL_POINTS_INTERVAL, rival)
        if central_mark is None or next_mark is None:
            return []

        exact_interval = abs(next_mark.hundredths - central_mark.hundredths)
        interval = min(_ROUND_INTERVALS, key=lambda candidate: abs(candidate - exact_interval))
        if is_hand_timed:
            interval = max(interval, _HAND_TIME_RESOLUTION)
        central_hundredths = round(central_mark.hundredths / interval) * interval
        age_factor = self.standings.competition.get_age_factor(rival, event)
        marks = []
        for offset in range(_RIVAL_MARKS_PER_SIDE, -_RIVAL_MARKS_PER_SIDE - 1, -1):
            hundredths = central_hundredths + event.direction * offset * interval
            if hundredths > 0:
                marks.append(score_mark(event, hundredths, hand_timed=is_hand_timed, age_factor=age_factor))
        return marks


def compute_step_gain(standings: Standings, athlete: int, results: EventResults, step_size: int | None) -> int | None:
    """Return the points gained by a mark `step_size` hundredths better, or None without a mark, a step or a table."""
    event = results.event
    mark = results[athlete]
    if mark.status is not Status.VALID or step_size is None or not event.has_table:
        return None
    improved_hundredths = mark.hundredths + event.direction * step_size
    if mark.is_hand_timed:
        # Scored as the equivalent electronic time, because rounding to a tenth would cancel a small step.
        improved_hundredths += event.hand_correction
    age_factor = standings.competition.get_age_factor(athlete, event)
    return score_mark(event, improved_hundredths, age_factor=age_factor).points - mark.points
