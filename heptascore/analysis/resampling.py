"""The sensitivity of the PC1 ranking to the sample of athletes: bootstrap and leave-one-out refits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from heptascore.analysis.agreement import COEFFICIENTS, Agreement
from heptascore.analysis.rankings import Rankings
from heptascore.analysis.weightings import SCORE_DECIMALS, FirstComponents
from heptascore.arrays import FloatArray, IntArray
from heptascore.competition.ranks import Ranks
from heptascore.pca.engine import Model
from heptascore.pca.moments import iter_bootstrap_covariances, iter_leave_one_out_covariances
from heptascore.threads import THREAD_COUNT, map_with_prefetch

DEFAULT_RESAMPLES = 2000
MIN_RESAMPLES = 20
INTERVAL_QUANTILES = (0.025, 0.975)
# Beyond this angle, a refit is nearer to some orthogonal direction than to the fitted one.
AXIS_CHANGE_DEGREES = 45
# Beyond this angle, a refit ranks the field in the opposite direction.
_REVERSAL_DEGREES = 90
# PC1 is unstable if at least this share of the refits change axis.
MIN_UNSTABLE_SHARE = 0.1
# A batch of refits has about this many ranks, so that its temporary arrays fit in the CPU cache.
_BATCH_RANK_COUNT = 100_000
# Rank quantiles are computed for this many athletes at a time, which fit in the CPU cache.
_QUANTILE_BLOCK_SIZE = 256
# Computing this many ranks takes about as long as reading one row, the unit of work of `map_with_prefetch`.
_RANKS_PER_ROW = 10


@dataclass(frozen=True)
class ResamplingResult:
    """The results of the refits. An interval has its low and high ends on the first axis."""

    rankings: Rankings  # has a PC1, though another method may be in use
    model: Model
    resample_count: int
    seed: int
    weight_intervals: FloatArray  # (2, events)
    rank_intervals: IntArray  # (2, ranked athletes)
    agreement_intervals: dict[str, FloatArray]
    axis_change_share: float
    reversal_share: float
    leave_one_out_weights: FloatArray  # (ranked athletes, events)

    @property
    def is_stable(self) -> bool:
        return self.axis_change_share < MIN_UNSTABLE_SHARE

    @property
    def leading_eigenvalues(self) -> tuple[float, float]:
        """The first two eigenvalues. The second is 0 if the model has one component."""
        eigenvalues = np.append(self.model.eigenvalues, 0)
        return float(eigenvalues[0]), float(eigenvalues[1])

    @property
    def influence(self) -> FloatArray:
        """The angle, in degrees, by which PC1 rotates when each athlete is left out."""
        return _compute_angles(self.leave_one_out_weights, self.rankings.pc1.weighting.weights)


class _Refits(NamedTuple):
    weights: FloatArray  # (refits, events)
    score_per_hundredth: FloatArray  # (refits, events)


class _RankedRefits(NamedTuple):
    weights: FloatArray  # (refits, events)
    ranks: IntArray  # (refits, ranked athletes)
    coefficients: FloatArray  # (refits, `COEFFICIENTS`)


def resample_rankings(
    rankings: Rankings, resample_count: int, seed: int, report_progress: Callable[[float], None]
) -> ResamplingResult:
    """Return the refits of `rankings`, which must have a PC1. `report_progress` receives the share that is done."""
    assert rankings.model is not None
    # In the order of the fitted scores, those of a refit are nearly sorted, and so take less time to rank.
    order = rankings.pc1.ranks.stable_order
    refits = _run_bootstrap(rankings, order, resample_count, seed, report_progress)
    angles = _compute_angles(refits.weights, rankings.pc1.weighting.weights)
    return ResamplingResult(
        rankings,
        rankings.model,
        resample_count,
        seed,
        weight_intervals=np.quantile(refits.weights, INTERVAL_QUANTILES, axis=0),
        rank_intervals=_compute_rank_intervals(refits.ranks)[:, np.argsort(order)],
        agreement_intervals=dict(zip(COEFFICIENTS, map(_compute_interval, refits.coefficients.T), strict=True)),
        axis_change_share=float(np.mean(angles > AXIS_CHANGE_DEGREES)),
        reversal_share=float(np.mean(angles > _REVERSAL_DEGREES)),
        leave_one_out_weights=_compute_leave_one_out_weights(rankings),
    )


def _run_bootstrap(
    rankings: Rankings, order: IntArray, resample_count: int, seed: int, report_progress: Callable[[float], None]
) -> _RankedRefits:
    """Return the refit of each resample, with the ranks of the athletes at the ranked indices `order`."""
    marks = rankings.marks[order]
    totals = Ranks(rankings.totals.values[order])
    # Each distinct row is scored once, so that identical marks stay tied.
    distinct_marks, distinct_indices = np.unique(marks, axis=0, return_inverse=True)
    centered_marks = (distinct_marks - marks.mean(axis=0)).T

    def rank_batch(refits: _Refits) -> _RankedRefits:
        distinct_scores = (refits.score_per_hundredth @ centered_marks).round(SCORE_DECIMALS)
        ranks = Ranks(distinct_scores.take(distinct_indices.ravel(), axis=1))
        return _RankedRefits(refits.weights, ranks.min_rank, Agreement(totals, ranks).stack_coefficients())

    result = _RankedRefits(
        weights=np.empty((resample_count, len(rankings.events))),
        ranks=np.empty((resample_count, len(marks)), np.min_scalar_type(len(marks))),
        coefficients=np.empty((resample_count, len(COEFFICIENTS))),
    )
    refit_batches = _iter_bootstrap_refits(rankings, resample_count, seed)
    completed_count = 0
    for batch in map_with_prefetch(rank_batch, refit_batches, result.ranks.size // _RANKS_PER_ROW, THREAD_COUNT):
        batch_slice = slice(completed_count, completed_count + len(batch.ranks))
        result.weights[batch_slice] = batch.weights
        result.ranks[batch_slice] = batch.ranks
        result.coefficients[batch_slice] = batch.coefficients
        completed_count = batch_slice.stop
        report_progress(completed_count / resample_count)
    return result


def _iter_bootstrap_refits(rankings: Rankings, resample_count: int, seed: int) -> Iterator[_Refits]:
    """Yield the refits of the resamples, in batches that give about `_BATCH_RANK_COUNT` ranks."""
    batch_size = max(_BATCH_RANK_COUNT // len(rankings.marks), 1)
    for covariances in iter_bootstrap_covariances(rankings.stack.fitted_marks, resample_count, seed):
        weights, score_per_hundredth = _refit_pc1(rankings, covariances)
        for start in range(0, len(weights), batch_size):
            yield _Refits(weights[start : start + batch_size], score_per_hundredth[start : start + batch_size])


def _compute_leave_one_out_weights(rankings: Rankings) -> FloatArray:
    # Leaving out an athlete who is not fitted gives the fitted weights.
    weights = np.tile(rankings.pc1.weighting.weights, (len(rankings.marks), 1))
    _, ranked_indices, fitted_indices = np.intersect1d(
        rankings.ranked_athletes, rankings.stack.fitted_athletes, return_indices=True
    )
    covariance_batches = iter_leave_one_out_covariances(rankings.stack.fitted_marks)
    refitted_weights = np.concatenate([_refit_pc1(rankings, covariances).weights for covariances in covariance_batches])
    weights[ranked_indices] = refitted_weights[fitted_indices]
    return weights


def _refit_pc1(rankings: Rankings, covariances: FloatArray) -> _Refits:
    """Return the PC1 of each of the (refits, events, events) `covariances` of hundredths."""
    directions = rankings.standings.directions
    is_scaled = rankings.stack.settings.is_scaled
    components = FirstComponents.from_covariances(covariances, directions, is_scaled=is_scaled)
    # An unscaled score is in seconds and metres.
    divisors = components.divisors if is_scaled else 100
    return _Refits(components.loadings * directions + 0.0, components.loadings / divisors)


def _compute_angles(weights: FloatArray, fitted_weights: FloatArray) -> FloatArray:
    """Return the angle in degrees between each row of `weights` and `fitted_weights`, all unit vectors."""
    return np.asarray(np.degrees(np.arccos((weights @ fitted_weights).clip(-1, 1))))


def _compute_rank_intervals(ranks: IntArray) -> IntArray:
    """Return the (2, athletes) intervals of (resamples, athletes) `ranks`. No end is interpolated."""
    quantile_indices = np.quantile(np.arange(len(ranks)), INTERVAL_QUANTILES, method="inverted_cdf").astype(int)
    intervals = []
    for start in range(0, ranks.shape[1], _QUANTILE_BLOCK_SIZE):
        # The first copy makes the block contiguous, so that the transposition stays within the cache.
        block = ranks[:, start : start + _QUANTILE_BLOCK_SIZE].copy().T.astype(np.int32, order="C")
        # NumPy sorts 32-bit integers with SIMD, which is faster than the selection in `np.quantile`.
        block.sort()
        intervals.append(block[:, quantile_indices].T)
    return np.hstack(intervals).astype(int)


def _compute_interval(values: FloatArray) -> FloatArray:
    """Return the interval of the `values` that are not NaN, or NaN if there are none."""
    defined_values = values[~np.isnan(values)]
    return np.quantile(defined_values, INTERVAL_QUANTILES) if len(defined_values) else np.full(2, np.nan)
