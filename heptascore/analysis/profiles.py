"""One athlete's marks, from one performance or the best of several, compared with those typical of her total."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from heptascore.analysis.athlete_history import Performance
from heptascore.analysis.performance_model import PerformanceModel, build_performance_model, round_to_total
from heptascore.competition.model import Competition
from heptascore.competition.standings import Standings
from heptascore.rules.contests import Contest
from heptascore.rules.events import Event
from heptascore.rules.marks import NO_ENTRY, OPEN_AGE_FACTOR, Mark, Status

# The "even step" is an improvement that is equally difficult in every event. Its size is in spreads.
EVEN_STEP_SIZE = 0.25


@dataclass(frozen=True)
class Profile:
    """An athlete's marks, and the performance model for her total."""

    contest: Contest
    marks: Sequence[Mark]  # one for each event

    @property
    def valid_event_indices(self) -> list[int]:
        """The events with a valid mark. A failed event is no evidence of her level."""
        return [event_index for event_index, mark in enumerate(self.marks) if mark.status is Status.VALID]

    @property
    def total(self) -> int:
        return sum(mark.points for mark in self.marks)

    @cached_property
    def model(self) -> PerformanceModel | None:
        """None without a reference population or a valid mark, or if her total is far outside the population."""
        return build_performance_model(self.contest, self.valid_event_indices, self.total)

    @cached_property
    def typical_points(self) -> dict[int, int]:
        """The points typical of her total, by event index; empty without a `model`."""
        if self.model is None:
            return {}
        points = round_to_total(self.model.typical_points[self.valid_event_indices], self.total)
        return dict(zip(self.valid_event_indices, points.tolist(), strict=True))

    @property
    def points_above_typical(self) -> dict[int, int]:
        """Her points minus `typical_points`, by event index."""
        return {index: self.marks[index].points - points for index, points in self.typical_points.items()}

    def compute_even_step(self, competition: Competition, athlete: int, event_index: int) -> int | None:
        """Return the even step in hundredths of a mark before age grading, or None without a `model`.

        The step starts from her mark in `competition`, or from the typical mark if she has no valid one.
        """
        if self.model is None:
            return None
        event = self.contest.events[event_index]
        mark = competition.event_results[event_index][athlete]
        if mark.status is Status.VALID:
            start_hundredths: float = mark.scored_hundredths
        else:
            start_hundredths = _compute_unrounded_hundredths(event, self.model.typical_points[event_index])
        end_points = event.compute_unrounded_points(start_hundredths) + EVEN_STEP_SIZE * self.model.spreads[event_index]
        scored_step = abs(_compute_unrounded_hundredths(event, end_points) - start_hundredths)
        return max(round(scored_step * OPEN_AGE_FACTOR / competition.get_age_factor(athlete, event)), 1)


def _compute_unrounded_hundredths(event: Event, points: float) -> float:
    """Return the mark that scores exactly `points`: the inverse of `Event.compute_unrounded_points`."""
    margin = math.pow(points / event.a, 1 / event.c)
    return event.baseline + event.direction * margin * event.hundredths_per_unit


class MarkSource(NamedTuple):
    performance: Performance
    event_index: int  # in the contest of `performance`

    @property
    def mark(self) -> Mark:
        return self.performance.get_mark(self.event_index)


class BestMarks(NamedTuple):
    """An athlete's best mark in each event, over several performances."""

    profile: Profile
    sources: list[MarkSource | None]  # for each event, the first performance with that mark; None without a mark


def build_profile(standings: Standings, athlete: int) -> Profile:
    """Return the profile of the athlete's marks in the events that `standings` counts."""
    marks = [
        results[athlete] if event_index in standings.counted_event_indices else NO_ENTRY
        for event_index, results in enumerate(standings.competition.event_results)
    ]
    return Profile(standings.competition.contest, marks)


def find_best_marks(performances: Sequence[Performance], contest: Contest) -> BestMarks:
    """Return the best valid mark in each event of `contest`. `performances` may be of other contests too."""
    sources = [_find_best_source(performances, event) for event in contest.events]
    marks = [NO_ENTRY if source is None else source.mark for source in sources]
    return BestMarks(Profile(contest, marks), sources)


def _find_best_source(performances: Sequence[Performance], event: Event) -> MarkSource | None:
    sources = [
        MarkSource(performance, event_index)
        for performance in performances
        if (event_index := performance.find_event_index(event)) is not None
    ]
    valid_sources = [source for source in sources if source.mark.status is Status.VALID]
    return max(valid_sources, key=lambda source: event.direction * source.mark.scored_hundredths, default=None)
