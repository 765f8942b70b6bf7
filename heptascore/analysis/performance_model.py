"""A linear model of an athlete's points, given her total, in a reference population.

An event's *typical points* lie on the regression line of its points on the total. Its *spread* is the standard
deviation of the residuals about that line, which depends little on the range of totals in the population.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heptascore.analysis.reference_populations import find_population
from heptascore.arrays import FloatArray, IntArray
from heptascore.rules.contests import Contest

# A total is supported if every event's typical points are within these limits. For a whole contest, the lower limit
# is reached a little below the population's lowest total, and the upper one above the world record.
_MIN_TYPICAL_POINTS = 100
_MAX_TYPICAL_POINTS = 1300


class PerformanceModel(NamedTuple):
    """The model at one total. Each array has an item for every event of the contest, in points."""

    typical_points: FloatArray  # those of the events that contribute to the total sum to it
    spreads: FloatArray


def build_performance_model(
    contest: Contest, scored_event_indices: Sequence[int], total: int
) -> PerformanceModel | None:
    """Return the model for an athlete whose points in `scored_event_indices` sum to `total`.

    Return None if `contest` has no reference population, `scored_event_indices` is empty or `total` is unsupported.
    """
    population = find_population(contest)
    if population is None or not scored_event_indices:
        return None
    event_indices = population.get_event_indices(contest.events)
    summed_indices = [event_indices[index] for index in scored_event_indices]
    slopes = _compute_slopes(population.points_covariances, summed_indices)
    mean_total = population.mean_points[summed_indices].sum()
    typical_points = (population.mean_points + slopes * (total - mean_total))[event_indices]
    if typical_points.min() < _MIN_TYPICAL_POINTS or typical_points.max() > _MAX_TYPICAL_POINTS:
        return None
    return PerformanceModel(typical_points, _compute_spreads(population.points_covariances)[event_indices])


def _compute_slopes(covariances: FloatArray, summed_indices: Sequence[int]) -> FloatArray:
    """Return the slope of each event's points, regressed on the sum of the points in `summed_indices`."""
    covariances_with_sum = covariances[:, summed_indices].sum(axis=1)
    return np.asarray(covariances_with_sum / covariances_with_sum[summed_indices].sum())


def _compute_spreads(covariances: FloatArray) -> FloatArray:
    """Return each event's residual standard deviation, regressed on the total of all the population's events.

    A partial total is not used, because an event's spread would then change with the stage, and be 0 after one event.
    """
    explained_variances = covariances.sum(axis=1) ** 2 / covariances.sum()
    return np.asarray(np.sqrt(covariances.diagonal() - explained_variances))


def round_to_total(points: FloatArray, total: int) -> IntArray:
    """Return the non-negative `points`, which sum to `total`, as integers with that sum, by largest remainder."""
    rounded_points = points.astype(int)
    by_descending_remainder = np.argsort(rounded_points - points, kind="stable")
    rounded_points[by_descending_remainder[: total - int(rounded_points.sum())]] += 1
    return rounded_points
