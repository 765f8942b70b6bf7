"""Each event's share of the variance of the totals, with its uncertainty.

A share is the slope of an event's points on the total. Its standard error is the HC3 estimate, which does not assume
that the spread is the same at every level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from heptascore.analysis.rankings import SMALL_FIELD_SIZE
from heptascore.analysis.stack_rankings import StackRankings
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.rules.events import Event

# Standard errors on each side of a 95% interval.
_INTERVAL_HALF_WIDTH = 1.96


@dataclass(frozen=True)
class EventSpread:
    """The points and marks of the ranked athletes. Results are (..., events), as in `StackRankings`."""

    events: Sequence[Event]
    points: IntArray  # (..., athletes, events)
    marks: IntArray  # (..., athletes, events) in hundredths
    # (..., athletes, events) differences from the means of the athlete's own group
    centered_points: FloatArray
    centered_marks: FloatArray
    group_sizes: IntArray  # (athletes,) the size of each athlete's group

    @property
    def athlete_count(self) -> int:
        return len(self.group_sizes)

    @property
    def _degrees_of_freedom(self) -> int:
        group_count = round(float(np.sum(1 / self.group_sizes)))
        return max(self.athlete_count - group_count, 1)

    @property
    def mean_points(self) -> FloatArray:
        return np.asarray(self.points.mean(axis=-2))

    @property
    def points_standard_deviation(self) -> FloatArray:
        return np.asarray(np.sqrt((self.centered_points**2).sum(axis=-2) / self._degrees_of_freedom))

    @cached_property
    def _totals(self) -> FloatArray:
        """The (..., athletes) centered totals, rounded so that equal totals give exactly 0."""
        return np.asarray(self.centered_points.sum(axis=-1).round(9))

    @cached_property
    def _total_square_sum(self) -> FloatArray:
        square_sum = (self._totals**2).sum(axis=-1, keepdims=True)
        return np.where(square_sum > 0, square_sum, np.nan)

    @cached_property
    def variance_share(self) -> FloatArray:
        """cov(event's points, total) / var(total). They sum to 1, or are NaN for equal totals."""
        return np.asarray(np.einsum("...i,...ij", self._totals, self.centered_points) / self._total_square_sum)

    @cached_property
    def _share_covariances(self) -> FloatArray:
        """The (..., events, events) covariances of the shares; NaN for a small field."""
        residuals = self.centered_points - self._totals[..., None] * self.variance_share[..., None, :]
        leverages = 1 / self.group_sizes + self._totals**2 / self._total_square_sum
        divisors = np.where(leverages < 1, 1 - leverages, np.inf) * self._total_square_sum
        influences = residuals * (self._totals / divisors)[..., None]
        covariances = influences.swapaxes(-1, -2) @ influences
        return np.where(self._degrees_of_freedom >= SMALL_FIELD_SIZE - 1, covariances, np.nan)

    @property
    def share_intervals(self) -> tuple[FloatArray, FloatArray]:
        """The low and high ends of the 95% intervals."""
        margins = _INTERVAL_HALF_WIDTH * np.sqrt(np.diagonal(self._share_covariances, axis1=-2, axis2=-1))
        return self.variance_share - margins, self.variance_share + margins

    def find_clear_extreme(self, sign: int) -> int | None:
        """Return the event with the largest (`sign` +1) or smallest (-1) share, in one group or a pool of groups.

        Return None unless the 95% interval of its gap to every other event excludes 0.
        """
        shares = sign * self.variance_share
        index = int(shares.argmax())
        covariances = self._share_covariances
        gap_variances = covariances[index, index] + covariances.diagonal() - 2 * covariances[index]
        is_clear: BoolArray = shares[index] - shares > _INTERVAL_HALF_WIDTH * np.sqrt(gap_variances.clip(min=0))
        return index if np.delete(is_clear, index).all() else None

    @property
    def points_per_standard_deviation(self) -> FloatArray:
        """The gain from the mean mark to a mark one standard deviation better; NaN without a table."""
        mean_marks = self.marks.mean(axis=-2)
        deviations = np.sqrt((self.centered_marks**2).sum(axis=-2) / self._degrees_of_freedom)
        gains = np.full(mean_marks.shape, np.nan)
        for index in np.ndindex(gains.shape):
            event = self.events[index[-1]]
            if not event.has_table:
                continue
            mean_mark = float(mean_marks[index])
            better_mark = mean_mark + event.direction * float(deviations[index])
            gains[index] = event.compute_unrounded_points(better_mark) - event.compute_unrounded_points(mean_mark)
        return gains


def get_points(stack: StackRankings) -> IntArray:
    """Return the (..., athletes, events) points."""
    points_by_event = np.array([results.points[stack.athletes] for results in stack.standings.counted_results])
    return np.moveaxis(points_by_event, 0, -1)


def measure_event_spread(stack: StackRankings) -> EventSpread:
    points = get_points(stack)
    athlete_count = points.shape[-2]
    return EventSpread(
        stack.standings.events,
        points,
        stack.marks,
        centered_points=points - points.mean(axis=-2, keepdims=True),
        centered_marks=stack.marks - stack.marks.mean(axis=-2, keepdims=True),
        group_sizes=np.full(athlete_count, athlete_count),
    )


def merge_event_spreads(spreads: Sequence[EventSpread]) -> EventSpread:
    """Return the spread within the groups of `spreads`, which have the same events, as that of one field."""
    events = spreads[0].events

    def concatenate_rows(blocks: list[Any]) -> Any:
        return np.concatenate([block.reshape(-1, len(events)) for block in blocks])

    return EventSpread(
        events,
        concatenate_rows([spread.points for spread in spreads]),
        concatenate_rows([spread.marks for spread in spreads]),
        concatenate_rows([spread.centered_points for spread in spreads]),
        concatenate_rows([spread.centered_marks for spread in spreads]),
        np.concatenate([np.broadcast_to(spread.group_sizes, spread.points.shape[:-1]).ravel() for spread in spreads]),
    )
