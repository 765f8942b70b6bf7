"""The agreement of two rankings: Pearson, Spearman and Kendall's tau-b, each correct under ties."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.ranks import Ranks, find_run_starts, to_flat_indices

COEFFICIENTS = ("pearson", "spearman", "kendall")
# The values of a block fit in a 64-bit mask.
_BLOCK_BIT_COUNT = 6
_BLOCK_SIZE = 1 << _BLOCK_BIT_COUNT


@dataclass(frozen=True)
class Agreement:
    """The agreement of (..., athletes) scores with the totals. A coefficient is NaN if either side is constant."""

    totals: Ranks
    scores: Ranks

    @cached_property
    def pearson(self) -> FloatArray:
        return _compute_correlation(self.scores.values, self.totals.values)

    @cached_property
    def spearman(self) -> FloatArray:
        return _compute_correlation(self.scores.average, self.totals.average)

    @property
    def pair_count(self) -> int:
        return math.comb(self.totals.values.shape[-1], 2)

    @cached_property
    def _totals_in_score_order(self) -> IntArray:
        """The dense ranks of the totals by descending score, sorted within each tie so that it has no inversion."""
        dense_ranks = self.totals.dense
        return self.scores.sort_within_ties(dense_ranks.take(to_flat_indices(self.scores.order, dense_ranks.shape)))

    @cached_property
    def discordant_pair_count(self) -> IntArray:
        return _count_inversions(self._totals_in_score_order)

    @cached_property
    def kendall(self) -> FloatArray:
        totals = self._totals_in_score_order
        starts_joint_tie = self.scores.is_run_start.copy()
        starts_joint_tie[..., 1:] |= totals[..., 1:] != totals[..., :-1]
        total_tie_count = _count_tied_pairs(self.totals.is_run_start)
        score_tie_count = _count_tied_pairs(self.scores.is_run_start)
        joint_tie_count = _count_tied_pairs(starts_joint_tie)
        untied_count = self.pair_count - total_tie_count - score_tie_count + joint_tie_count
        denominator = np.sqrt((self.pair_count - total_tie_count).astype(float) * (self.pair_count - score_tie_count))
        return _normalize_coefficient(untied_count - 2 * self.discordant_pair_count, denominator)

    def stack_coefficients(self) -> FloatArray:
        """Return all the coefficients, with `COEFFICIENTS` as the last axis."""
        return np.stack([self.pearson, self.spearman, self.kendall], axis=-1)


def _normalize_coefficient(numerator: NDArray[Any], denominator: FloatArray) -> FloatArray:
    """Return the quotient clipped to [-1, 1], or NaN where `denominator` is 0."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan)).clip(-1, 1)


def _subtract_mean(values: NDArray[Any]) -> FloatArray:
    # Subtracting the first value first makes a constant sequence exactly 0.
    shifted: FloatArray = np.subtract(values, values[..., :1], dtype=float)
    shifted -= shifted.mean(axis=-1, keepdims=True)
    return shifted


def _compute_correlation(left: NDArray[Any], right: NDArray[Any]) -> FloatArray:
    left = _subtract_mean(left)
    right = _subtract_mean(right)
    cross_product = np.einsum("...i,...i", left, right)
    left_square_sum = np.einsum("...i,...i", left, left)
    right_square_sum = np.einsum("...i,...i", right, right)
    return _normalize_coefficient(cross_product, np.sqrt(left_square_sum * right_square_sum))


def _count_tied_pairs(is_run_start: BoolArray) -> IntArray:
    """Return the number of pairs within the runs that `is_run_start` delimits."""
    if is_run_start.all():
        return np.zeros(is_run_start.shape[:-1], np.int64)
    # The value at position i, from 1, is tied with the i - run_start values before it.
    position_sum = math.comb(is_run_start.shape[-1] + 1, 2)
    return np.asarray(position_sum - find_run_starts(is_run_start).sum(axis=-1, dtype=np.int64))


def _count_inversions(sequences: IntArray) -> IntArray:
    """Return the number of pairs with the larger value first, in each of (..., n) `sequences` of integers from 0.

    It takes O(n log n). The values are divided into blocks of `_BLOCK_SIZE`, and the pairs from different blocks and
    those within a block are counted separately.
    """
    length = sequences.shape[-1]
    rows = sequences.reshape(math.prod(sequences.shape[:-1]), length)
    padded_length = _BLOCK_SIZE * math.ceil(length / _BLOCK_SIZE)
    # A stable sort's permutation has the inversions of its input and no ties. The ascending padding adds none.
    permutations = np.empty((len(rows), padded_length), np.min_scalar_type(padded_length))
    permutations[:, :length] = _compute_stable_order(rows)
    permutations[:, length:] = np.arange(length, padded_length)
    partitioned, index_sums = _partition_into_blocks(permutations)
    inversion_counts = index_sums - _compute_sorted_index_sum(padded_length) + _count_block_inversions(partitioned)
    return inversion_counts.reshape(sequences.shape[:-1])


def _compute_stable_order(rows: IntArray) -> IntArray:
    """Return the stable `argsort` of (rows, n) integers from 0.

    Each value is sorted with its index in the low bits, because NumPy's `sort` uses SIMD and its stable sorts do not.
    """
    index_bit_count = rows.shape[-1].bit_length()
    key_bit_count = int(rows.max(initial=0)).bit_length() + index_bit_count
    keys: NDArray[Any] = rows.astype(np.uint32 if key_bit_count <= 32 else np.uint64)
    keys <<= index_bit_count
    keys |= np.arange(rows.shape[-1], dtype=keys.dtype)
    keys.sort()
    keys &= (1 << index_bit_count) - 1
    return keys


def _partition_into_blocks(permutations: IntArray) -> tuple[IntArray, IntArray]:
    """Return each of the (rows, n) `permutations` with the values of each block adjacent, and its index sum.

    Two values of different blocks first differ at some bit. From the top bit down, a stable partition keeps values
    with the same higher bits in one run. An index sum adds up the indices of the 0s at each bit. It exceeds that of
    the sorted permutation by the number of 1s before 0s within runs, which are the inversions between blocks.
    """
    row_count, length = permutations.shape
    row_offsets = length * np.arange(row_count)
    index_sums = np.zeros(row_count, np.int64)
    for bit in reversed(range(_BLOCK_BIT_COUNT, (length - 1).bit_length())):
        is_bit_set = (permutations & (1 << bit)) != 0
        zero_indices = np.flatnonzero(~is_bit_set).reshape(row_count, -1)
        one_indices = np.flatnonzero(is_bit_set).reshape(row_count, -1)
        index_sums += zero_indices.sum(axis=1) - row_offsets * zero_indices.shape[1]
        permutations = np.hstack([permutations.take(zero_indices), permutations.take(one_indices)])
    return permutations, index_sums


@lru_cache
def _compute_sorted_index_sum(length: int) -> int:
    _, index_sums = _partition_into_blocks(np.arange(length, dtype=np.min_scalar_type(length))[None])
    return int(index_sums[0])


def _count_block_inversions(partitioned: IntArray) -> IntArray:
    """Return the number of inversions within the blocks of each row of the result of `_partition_into_blocks`."""
    row_count, length = partitioned.shape
    offsets = (partitioned & (_BLOCK_SIZE - 1)).astype(np.uint64).reshape(row_count, length // _BLOCK_SIZE, _BLOCK_SIZE)
    # Each mask has a bit for every value of the block so far, including the current one.
    seen_masks = np.cumsum(np.uint64(1) << offsets, axis=-1)
    return np.asarray(np.bitwise_count(seen_masks >> offsets).sum(axis=(1, 2), dtype=np.int64) - length)
