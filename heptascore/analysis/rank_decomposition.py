"""Each event's contribution to the difference between the two rankings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from heptascore.analysis.event_variance import get_points
from heptascore.analysis.rankings import Rankings
from heptascore.arrays import FloatArray, IntArray
from heptascore.pca.engine import replace_zero_divisors


class EventGaps(NamedTuple):
    """An athlete's lead over the mean of some others, by event. A lead is negative where she is behind."""

    marks: FloatArray  # in hundredths, positive for a better mark
    totals: FloatArray  # in standard deviations of the field's totals
    scores: FloatArray  # in standard deviations of the field's scores

    @property
    def terms(self) -> FloatArray:
        """How much more each lead counts in the score than in the total."""
        return self.scores - self.totals


@dataclass(frozen=True)
class FieldScale:
    """The field's means and standard deviations, which standardize gaps. Totals and scores must both vary."""

    rankings: Rankings

    @cached_property
    def _points(self) -> IntArray:
        return get_points(self.rankings.stack)

    @cached_property
    def _field_means(self) -> tuple[FloatArray, FloatArray]:
        return self.rankings.marks.mean(axis=0), self._points.mean(axis=0)

    @cached_property
    def _deviations(self) -> tuple[float, float]:
        return self.rankings.totals.values.std(ddof=1), self.rankings.chosen.ranks.values.std(ddof=1)

    @cached_property
    def mark_deviations(self) -> FloatArray:
        return replace_zero_divisors(self.rankings.marks.std(axis=0, ddof=1))

    def compute_gaps(self, ranked_index: int, rivals: IntArray | None = None) -> EventGaps:
        """Return the gaps to the athletes with the ranked indices `rivals`, or by default to the whole field."""
        rankings = self.rankings
        if rivals is None:
            mean_marks, mean_points = self._field_means
        else:
            mean_marks = rankings.marks[rivals].mean(axis=0)
            mean_points = self._points[rivals].mean(axis=0)
        total_deviation, score_deviation = self._deviations
        mark_gaps = rankings.marks[ranked_index] - mean_marks
        return EventGaps(
            marks=mark_gaps * rankings.standings.directions,
            totals=(self._points[ranked_index] - mean_points) / total_deviation,
            scores=mark_gaps / 100 * rankings.chosen.weighting.score_per_unit / score_deviation,
        )


@dataclass(frozen=True)
class RankDecomposition:
    """One athlete's total and PCA score, split by event."""

    scale: FieldScale
    ranked_index: int

    @property
    def rankings(self) -> Rankings:
        return self.scale.rankings

    @cached_property
    def field_gaps(self) -> EventGaps:
        return self.scale.compute_gaps(self.ranked_index)

    @property
    def standardized_marks(self) -> FloatArray:
        """In standard deviations of the field, and positive for a better mark than the mean."""
        return self.field_gaps.marks / self.scale.mark_deviations

    @property
    def official_rank(self) -> int:
        return int(self.rankings.official_rank[self.ranked_index])

    @property
    def pca_rank(self) -> int:
        return int(self.rankings.chosen.ranks.min_rank[self.ranked_index])

    @property
    def direction(self) -> int:
        """+1 if the athlete ranks higher on the PCA score than on points, -1 if lower, and otherwise 0."""
        return int(np.sign(self.official_rank - self.pca_rank))

    @cached_property
    def rivals(self) -> IntArray:
        """The ranked indices of those whose order with the athlete changes in `direction`, a tie included."""
        official_gaps = np.sign(self.rankings.official_rank - self.official_rank)
        pca_gaps = np.sign(self.rankings.chosen.ranks.min_rank - self.pca_rank)
        overtaken = self.find_overtaken(self.direction)
        return overtaken if len(overtaken) else np.flatnonzero(self.direction * (pca_gaps - official_gaps) > 0)

    @cached_property
    def rival_gaps(self) -> EventGaps | None:
        """The gaps to `rivals`, or None if the rank does not change."""
        return self.scale.compute_gaps(self.ranked_index, self.rivals) if self.direction else None

    @property
    def main_event_index(self) -> int:
        """The event that does most against `rivals`; or if the rank does not change, that with the largest term."""
        if self.rival_gaps is None:
            return int(np.abs(self.field_gaps.terms).argmax())
        return int((self.rival_gaps.terms * self.direction).argmax())

    def find_overtaken(self, direction: int) -> IntArray:
        """Return the ranked indices of the rivals whom the athlete passes (`direction` +1) or falls behind (-1)."""
        official_ranks = self.rankings.official_rank
        official_gaps = direction * (official_ranks - self.official_rank)
        pca_gaps = direction * (self.rankings.chosen.ranks.min_rank - self.pca_rank)
        rivals = np.flatnonzero((official_gaps <= 0) & (pca_gaps > 0))
        return rivals[np.argsort(official_ranks[rivals], kind="stable")]


def decompose_ranks(rankings: Rankings, ranked_indices: Iterable[int]) -> list[RankDecomposition]:
    """Return the decomposition of each athlete in `ranked_indices`. Neither totals nor scores may be constant."""
    scale = FieldScale(rankings)
    return [RankDecomposition(scale, int(ranked_index)) for ranked_index in ranked_indices]
