"""The final standings if every athlete equals her personal bests in the remaining events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from heptascore.analysis.personal_best_matching import match_personal_bests
from heptascore.analysis.total_forecast import FORECAST_COLUMN_COUNT, forecast_totals, has_forecast
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.model import Competition, EventResults
from heptascore.competition.standings import Standings
from heptascore.rules.marks import Status


@dataclass(frozen=True)
class PersonalBestProjection:
    current: Standings
    projected: Standings
    is_from_bests: BoolArray  # (events, athletes): whether the projected mark is a personal best
    unmatched_athletes: IntArray  # those who need a personal best and are not in the table of bests
    best_points: FloatArray  # (events, athletes), NaN without a personal best
    performance_counts: IntArray  # the earlier performances behind each athlete's bests, or `UNKNOWN_COUNT`

    @cached_property
    def expected_totals(self) -> FloatArray:
        """(athletes, 3): the expected total and the bounds of its interval, or NaN without a forecast."""
        contest = self.current.competition.contest
        totals = np.full((len(self.projected.competition), FORECAST_COLUMN_COUNT), np.nan)
        if has_forecast(contest):
            points = _stack_valid_points(self.projected.counted_results)
            is_complete = self.projected.has_every_entry
            totals[is_complete] = forecast_totals(
                contest,
                points.T[is_complete],
                self.is_from_bests.T[is_complete],
                self.best_points.T[is_complete],
                self.performance_counts[is_complete],
            )
        return totals


def project_personal_bests(standings: Standings, bests: Competition) -> PersonalBestProjection:
    """Return the projection that fills each empty cell of the remaining events with the athlete's mark in `bests`."""
    competition = standings.competition
    personal_bests = match_personal_bests(competition, bests)
    is_competing = ~(standings.has_abandoned | competition.is_disqualified)
    needs_best = np.array([(results.status == Status.EMPTY) & is_competing for results in competition.event_results])
    needs_best[list(standings.counted_event_indices)] = False
    is_from_bests = needs_best & [results.is_valid for results in personal_bests.event_results]

    event_results = tuple(
        map(_merge_results, competition.event_results, personal_bests.event_results, is_from_bests, strict=True)
    )
    projected = replace(
        standings,
        competition=replace(competition, event_results=event_results, recorded_total=None, recorded_place=None),
        counted_event_indices=tuple(range(len(event_results))),
        in_progress_event_index=None,
    )
    return PersonalBestProjection(
        current=standings,
        projected=projected,
        is_from_bests=is_from_bests,
        unmatched_athletes=np.flatnonzero(needs_best.any(axis=0) & ~personal_bests.is_matched),
        best_points=_stack_valid_points(personal_bests.event_results),
        performance_counts=personal_bests.performance_counts,
    )


def _merge_results(actual: EventResults, bests: EventResults, is_from_bests: BoolArray) -> EventResults:
    """Return `actual`, with the mark from `bests` for each athlete flagged in `is_from_bests`."""
    codes = np.where(is_from_bests, len(actual.marks) + bests.codes, actual.codes)
    return replace(actual, codes=codes, marks=[*actual.marks, *bests.marks])


def _stack_valid_points(event_results: Sequence[EventResults]) -> FloatArray:
    """Return (events, athletes) points, with NaN where there is no valid mark."""
    return np.array([np.where(results.is_valid, results.points, np.nan) for results in event_results])
