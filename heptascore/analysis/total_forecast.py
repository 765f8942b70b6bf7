"""The expected final total, from a regression for each stage of a contest.

Few athletes equal their personal bests, so the regression predicts the *gap*: an athlete's points in the remaining
events minus her personal bests in them. Her *shortfall* is her personal bests minus her points in the completed events.
A *stage* is a number of completed events. Bests from few performances are beaten more often, so each stage has
regressions by *performance count*: the number of earlier performances that the bests come from.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from heptascore.analysis.performance_counts import UNKNOWN_COUNT
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.rules.contests import Contest, load_contest
from heptascore.rules.events import Event

FORECAST_DIRECTORY = Path(__file__).parent / "forecasts"
INTERVAL_QUANTILES = (0.1, 0.9)
# A forecast is an estimate, a lower bound and an upper bound.
FORECAST_COLUMN_COUNT = 3
# The regressions for this performance count also serve any larger count, and an unknown one.
MAX_PERFORMANCE_COUNT = 3
# The two parts of a regression's key in a forecast file: by whether it uses the shortfall, and by performance count.
REGRESSION_KEYS = {True: "all_bests", False: "bests_to_come"}
PERFORMANCE_COUNT_KEYS = {1: "one", 2: "two", MAX_PERFORMANCE_COUNT: "three_or_more"}
# The contests that have a forecast, with the minimum and maximum total at bests that get one. The regressions were
# fitted to a narrower range of athletes than the reference populations have, and do not extrapolate to novices.
_TOTAL_RANGES = {"heptathlon": (4100, 7500), "decathlon": (5300, 9600)}
# A mark more than this many points below the personal best indicates an accident, such as a fall.
_MAX_ORDINARY_SHORTFALL = 300


class Regression(NamedTuple):
    """A linear model of the gap. The field names are keys in the forecast files."""

    coefficients: FloatArray  # one for each column of `build_predictors`
    errors: FloatArray  # the residuals at the `INTERVAL_QUANTILES`
    shortfalls: FloatArray  # the minimum and maximum shortfall in the training data


def build_predictors(completed_points: FloatArray, best_points: FloatArray, *, has_all_bests: bool) -> FloatArray:
    """Return (athletes, 4) predictors: 1, the sum of the remaining bests, the points so far, and the shortfall.

    `completed_points` is (athletes, stage), with NaN for a failed event, and `best_points` is (athletes, events).
    Without `has_all_bests`, the shortfall is 0. A failure or an accident is no evidence of an athlete's form, so the
    mean of her other events is imputed for it.
    """
    athlete_count, stage = completed_points.shape
    completed_bests = best_points[:, :stage]
    is_accident = (completed_bests - completed_points > _MAX_ORDINARY_SHORTFALL) & has_all_bests
    usable_points = np.where(is_accident, np.nan, completed_points)
    is_usable = np.isfinite(usable_points)
    scale = stage / is_usable.sum(axis=1).clip(min=1)
    shortfall = np.nansum(completed_bests - usable_points, axis=1) * scale * has_all_bests
    points_so_far = np.where(
        is_usable.any(axis=1), np.nansum(usable_points, axis=1) * scale, np.nansum(completed_bests, axis=1)
    )
    remaining_bests = best_points[:, stage:].sum(axis=1)
    return np.column_stack([np.ones(athlete_count), remaining_bests, points_so_far, shortfall])


def predict_gaps(regression: Regression, predictors: FloatArray) -> FloatArray:
    """Return (athletes, 3): the gap and the bounds of its interval. The shortfall is clipped to the training range."""
    shortfall = predictors[:, -1].clip(*regression.shortfalls)
    gaps = np.column_stack([predictors[:, :-1], shortfall]) @ regression.coefficients
    return np.asarray(gaps[:, None] + [0, *regression.errors])


def has_forecast(contest: Contest) -> bool:
    return _find_forecast_key(contest.events) is not None


def forecast_totals(
    contest: Contest, points: FloatArray, is_open: BoolArray, best_points: FloatArray, performance_counts: IntArray
) -> FloatArray:
    """Return (athletes, 3): the expected total and its 80% interval; NaN outside `_TOTAL_RANGES`.

    The first three arrays are (athletes, events). `points` has the personal best where an event `is_open`, and NaN for
    a failed event. `best_points` has NaN where there is no personal best.
    """
    event_count = len(contest.events)
    contest_key = _find_forecast_key(contest.events)
    assert contest_key is not None
    min_total, max_total = _TOTAL_RANGES[contest_key]
    totals = np.nansum(points, axis=1)
    # These count each failed event as the mean of the athlete's others.
    imputed_totals = totals * event_count / np.isfinite(points).sum(axis=1).clip(min=1)
    imputed_points = np.where(np.isnan(points), imputed_totals[:, None] / event_count, points)

    is_finished = np.asarray(~is_open.any(axis=1))
    forecasts = np.full((len(points), FORECAST_COLUMN_COUNT), np.nan)
    forecasts[is_finished] = totals[is_finished, None]
    is_predictable = ~is_finished & (min_total <= imputed_totals) & (imputed_totals <= max_total)
    has_few_performances = (performance_counts != UNKNOWN_COUNT) & (performance_counts < MAX_PERFORMANCE_COUNT)
    fitted_counts = np.where(has_few_performances, performance_counts, MAX_PERFORMANCE_COUNT)
    stages = is_open.argmax(axis=1)
    for stage in np.unique(stages[is_predictable]).tolist():
        rows = is_predictable & (stages == stage)
        gaps = _predict_stage_gaps(
            contest, stage, points[rows], imputed_points[rows], best_points[rows], fitted_counts[rows]
        )
        # A later event may already be complete, as when two pools take events in opposite orders.
        open_fraction = is_open[rows].sum(axis=1, keepdims=True) / (event_count - stage)
        expected_gaps = gaps[:, :1]
        interval_offsets = (gaps - expected_gaps) * np.sqrt(open_fraction)
        forecasts[rows] = totals[rows, None] + expected_gaps * open_fraction + interval_offsets
    return np.asarray(forecasts.round())


def _predict_stage_gaps(
    contest: Contest,
    stage: int,
    points: FloatArray,
    imputed_points: FloatArray,
    best_points: FloatArray,
    performance_counts: IntArray,
) -> FloatArray:
    """Return (athletes, 3) gaps for athletes whose first open event has the index `stage`."""
    completed_points = points[:, :stage]
    is_failed = np.isnan(completed_points)
    athlete_has_all_bests = (np.isfinite(best_points[:, :stage]) | is_failed).all(axis=1)
    # If every completed event failed, the imputed points are the only evidence of her form.
    completed_points = np.where(is_failed.all(axis=1, keepdims=True), imputed_points[:, :stage], completed_points)
    reference_points = np.hstack([best_points[:, :stage], imputed_points[:, stage:]])
    gaps = np.empty((len(points), FORECAST_COLUMN_COUNT))
    for (has_all_bests, performance_count), regression in _load_regressions(contest.events)[stage].items():
        rows = (athlete_has_all_bests == has_all_bests) & (performance_counts == performance_count)
        predictors = build_predictors(completed_points[rows], reference_points[rows], has_all_bests=has_all_bests)
        gaps[rows] = predict_gaps(regression, predictors)
    return gaps


def _find_forecast_key(events: tuple[Event, ...]) -> str | None:
    table_events = tuple(event.table_event for event in events)
    return next((key for key in _TOTAL_RANGES if load_contest(key).events == table_events), None)


@cache
def _load_regressions(events: tuple[Event, ...]) -> list[dict[tuple[bool, int], Regression]]:
    """Return the regressions of the contest with `events`, by stage and then by `has_all_bests` and count."""
    path = FORECAST_DIRECTORY / f"{_find_forecast_key(events)}.toml"
    stage_tables = tomllib.loads(path.read_text("utf-8"))["stage"]
    return [
        {
            (has_all_bests, performance_count): _parse_regression(table[bests_key][count_key])
            for has_all_bests, bests_key in REGRESSION_KEYS.items()
            for performance_count, count_key in PERFORMANCE_COUNT_KEYS.items()
        }
        for table in stage_tables
    ]


def _parse_regression(table: dict[str, list[float]]) -> Regression:
    return Regression(*(np.array(table[field_name]) for field_name in Regression._fields))
