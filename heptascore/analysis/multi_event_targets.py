"""Marks that reach a total over several events.

With a performance model, every event gains the same multiple of its spread on the points of its starting mark. That
multiple is called the *effort*. Without a model, every event gains the same number of points.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from heptascore.analysis.performance_model import round_to_total
from heptascore.analysis.starting_marks import Baseline, StartingMark
from heptascore.analysis.targets import Outcome
from heptascore.arrays import FloatArray, IntArray
from heptascore.competition.model import Competition
from heptascore.rules.marks import Mark, find_weakest_mark, score_mark

# By event index. None means that the event need not score.
type TargetMarks = dict[int, Mark | None]


@dataclass(frozen=True)
class TargetPlan:
    """A target mark for each open event of `baseline`."""

    baseline: Baseline
    points_needed: int  # from the open events together
    starting_marks: dict[int, StartingMark]  # by event index; empty if the points are divided equally
    marks: TargetMarks  # empty if the total is certain or out of reach
    effort: float | None  # None without a performance model, or without `marks`

    @property
    def outcome(self) -> Outcome:
        if self.points_needed <= 0:
            return "certain"
        return "open" if self.marks else "out of reach"


class _MarkFinder:
    """The inverse of the scoring formula for one athlete, with her age factor and each event's timing, memoized."""

    def __init__(self, competition: Competition, athlete: int) -> None:
        self._events = competition.contest.events
        self._event_results = competition.event_results
        self._age_factors = [competition.get_age_factor(athlete, event) for event in self._events]
        self._marks: dict[tuple[int, int], Mark | None] = {}
        self._max_points: dict[int, int] = {}

    def find_mark(self, event_index: int, points: int) -> Mark | None:
        """Return the weakest mark that scores `points`, or None if `points` is not positive or not attainable."""
        if points <= 0:
            return None
        if (event_index, points) not in self._marks:
            self._marks[event_index, points] = find_weakest_mark(
                self._events[event_index],
                points,
                hand_timed=self._event_results[event_index].is_hand_timed,
                age_factor=self._age_factors[event_index],
            )
        return self._marks[event_index, points]

    def find_max_points(self, event_index: int) -> int:
        """Return the most points for which `find_mark` returns a mark."""
        if event_index not in self._max_points:
            points = self._events[event_index].max_points
            while points > 0 and self.find_mark(event_index, points) is None:
                points -= 1
            self._max_points[event_index] = points
        return self._max_points[event_index]

    def rescore_mark(self, event_index: int, mark: Mark) -> Mark:
        """Return `mark`, which may be from another competition, scored with her current age factor."""
        age_factor = self._age_factors[event_index]
        return score_mark(
            self._events[event_index], mark.hundredths, hand_timed=mark.is_hand_timed, age_factor=age_factor
        )


def plan_targets(competition: Competition, athlete: int, total: int, baseline: Baseline) -> TargetPlan:
    """Return the marks with which the athlete reaches `total`, for the least improvement on `baseline`."""
    finder = _MarkFinder(competition, athlete)
    points_needed = total - baseline.total_so_far
    starting_marks = _select_starting_marks(baseline, finder)
    open_indices = baseline.open_event_indices
    max_points = np.array([finder.find_max_points(index) for index in open_indices])
    if not 0 < points_needed <= max_points.sum():
        return TargetPlan(baseline, points_needed, starting_marks, {}, None)

    model = baseline.profile.model
    spreads = np.ones(len(open_indices)) if model is None else model.spreads[open_indices]
    starting_points = np.array(
        [starting_marks[index].mark.points if index in starting_marks else 0 for index in open_indices]
    )
    effort = _solve_effort(starting_points, spreads, max_points, points_needed)
    target_points = round_to_total((starting_points + effort * spreads).clip(0, max_points), points_needed)
    marks = {
        index: finder.find_mark(index, points)
        for index, points in zip(open_indices, target_points.tolist(), strict=True)
    }
    marks = _remove_surplus(marks, points_needed, starting_marks, finder)
    marks = _restore_starting_marks(marks, starting_marks, finder)
    return TargetPlan(baseline, points_needed, starting_marks, marks, None if model is None else effort)


def sum_points(marks: TargetMarks) -> int:
    return sum(mark.points for mark in marks.values() if mark is not None)


def _select_starting_marks(baseline: Baseline, finder: _MarkFinder) -> dict[int, StartingMark]:
    """Return the starting mark of each open event, which is the typical mark if `baseline` has none.

    Without a performance model, the result is empty if any open event lacks a starting mark.
    """
    model = baseline.profile.model
    starting_marks = {}
    for index in baseline.open_event_indices:
        if index in baseline.starting_marks:
            starting_marks[index] = baseline.starting_marks[index]
        elif model is None:
            return {}
        elif typical_mark := finder.find_mark(index, round(model.typical_points[index])):
            starting_marks[index] = StartingMark("typical", typical_mark)
    return starting_marks


def _solve_effort(starting_points: IntArray, spreads: FloatArray, max_points: IntArray, points_needed: int) -> float:
    """Return the effort at which the events sum to `points_needed`, with each clipped to [0, `max_points`].

    The sum is linear between the efforts at which an event reaches a limit, so interpolation is exact.
    """
    breakpoints = np.sort(np.concatenate([-starting_points / spreads, (max_points - starting_points) / spreads]))
    sums = (starting_points + np.outer(breakpoints, spreads)).clip(0, max_points).sum(axis=1)
    return float(np.interp(points_needed, sums, breakpoints))


def _remove_surplus(
    marks: TargetMarks, points_needed: int, starting_marks: Mapping[int, StartingMark], finder: _MarkFinder
) -> TargetMarks:
    """Return `marks`, weakened one step at a time in each event in turn, while they still score `points_needed`.

    There is a surplus because marks are discrete: one centimetre in the high jump is worth about 12 points. No event
    falls below its starting mark, unless the starting marks together exceed `points_needed`.
    """
    min_points = {index: start.mark.points for index, start in starting_marks.items()}
    if sum(min_points.values()) > points_needed:
        min_points = {}
    marks = dict(marks)
    previous_marks = None
    while marks != previous_marks:
        previous_marks = dict(marks)
        for index, mark in previous_marks.items():
            if mark is not None:
                surplus = sum_points(marks) - points_needed
                marks[index] = _find_next_weaker_mark(
                    finder, index, mark, max(mark.points - surplus, min_points.get(index, 0))
                )
    return marks


def _find_next_weaker_mark(finder: _MarkFinder, event_index: int, mark: Mark, min_points: int) -> Mark:
    """Return the mark for the next score below that of `mark`, or `mark` itself if that is under `min_points`."""
    for points in reversed(range(min_points, mark.points)):
        candidate = finder.find_mark(event_index, points)
        if candidate is not None and candidate != mark:
            return candidate
    return mark


def _restore_starting_marks(
    marks: TargetMarks, starting_marks: Mapping[int, StartingMark], finder: _MarkFinder
) -> TargetMarks:
    """Return `marks`, with the starting mark in place of any target that scores the same.

    Several marks can have one score, and a target weaker than the starting mark would read as a decline.
    """
    marks = dict(marks)
    for index, start in starting_marks.items():
        target_mark = marks[index]
        starting_mark = finder.rescore_mark(index, start.mark)
        if target_mark is not None and target_mark.points == starting_mark.points:
            marks[index] = starting_mark
    return marks
