"""Rank values in descending order. Equal values share a rank, as in 1, 2, 2, 4."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore.arrays import BoolArray, FloatArray, IntArray


def argsort_descending(values: NDArray[Any]) -> IntArray:
    """Return the indices that sort the last axis of `values` in descending order. It is stable for integers only."""
    if values.dtype.kind == "f" or not values.size:
        return np.argsort(-values, axis=-1)
    sort_keys = values.max() - values
    # NumPy uses a linear-time radix sort for keys of up to 16 bits.
    return np.argsort(sort_keys.astype(np.min_scalar_type(sort_keys.max())), axis=-1, kind="stable")


def to_flat_indices(indices: IntArray, shape: tuple[int, ...]) -> IntArray:
    """Return `indices` along the last axis of an array of `shape` as indices into the flattened array.

    A flat `take` is several times faster than `take_along_axis`. An array of one row serves every row of `indices`.
    """
    *row_shape, row_length = shape
    if not row_shape:
        return indices
    row_starts = row_length * np.arange(math.prod(row_shape)).reshape(*row_shape, 1)
    return np.asarray(indices + row_starts)


def find_run_starts(is_run_start: BoolArray) -> IntArray:
    """Return, for each element along the last axis, the 1-based index at which its run starts."""
    one_based_indices = np.arange(1, is_run_start.shape[-1] + 1, dtype=np.int32)
    return np.maximum.accumulate(is_run_start * one_based_indices, axis=-1)


@dataclass(frozen=True)
class Ranks:
    """The ranks along the last axis of `values`. Each array has the shape of `values`."""

    values: NDArray[Any]

    @cached_property
    def order(self) -> IntArray:
        """Return the indices that sort `values` in descending order."""
        return argsort_descending(self.values)

    @cached_property
    def is_run_start(self) -> BoolArray:
        """Return, in rank order, whether each value is the first of a run of equal values."""
        sorted_values = self.values.take(self._flat_order)
        is_run_start = np.ones(self.values.shape, bool)
        is_run_start[..., 1:] = sorted_values[..., 1:] != sorted_values[..., :-1]
        return is_run_start

    @property
    def stable_order(self) -> IntArray:
        """Return `order` with equal values in input order. Sorting only the ties is faster than a stable sort."""
        return self.sort_within_ties(self.order)

    def sort_within_ties(self, keys_in_rank_order: IntArray) -> IntArray:
        """Return a copy of `keys_in_rank_order` that is sorted in ascending order within each tie of `values`."""
        keys = keys_in_rank_order.flatten()
        is_run_start = self.is_run_start.ravel()
        is_run_end = np.roll(is_run_start, -1)
        tied_indices = np.flatnonzero(~(is_run_start & is_run_end))
        tied_keys = keys[tied_indices]
        run_ids = is_run_start[tied_indices].cumsum()
        keys[tied_indices] = tied_keys[np.lexsort((tied_keys, run_ids))]
        return keys.reshape(keys_in_rank_order.shape)

    @cached_property
    def min_rank(self) -> IntArray:
        """Return the minimum rank of each value's tie: 1, 2, 2, 4."""
        return self._to_input_order(find_run_starts(self.is_run_start))

    @cached_property
    def max_rank(self) -> IntArray:
        """Return the maximum rank of each value's tie: 1, 3, 3, 4."""
        is_run_end = np.roll(self.is_run_start, -1, axis=-1)
        ascending_ranks = find_run_starts(is_run_end[..., ::-1])[..., ::-1]
        return self._to_input_order(self.values.shape[-1] + 1 - ascending_ranks)

    @cached_property
    def average(self) -> FloatArray:
        """Return the mean rank of each value's tie: 1, 2.5, 2.5, 4."""
        if self.is_run_start.all():
            return self.min_rank.astype(float)
        return ((self.min_rank + self.max_rank) / 2).astype(float, copy=False)

    @cached_property
    def dense(self) -> IntArray:
        """Return 0-based ranks without gaps: 0, 1, 1, 2."""
        return self._to_input_order(self.is_run_start.cumsum(axis=-1, dtype=np.int32) - 1)

    def _to_input_order(self, in_rank_order: IntArray) -> IntArray:
        in_input_order = np.empty(in_rank_order.size, in_rank_order.dtype)
        in_input_order[self._flat_order] = in_rank_order
        return in_input_order.reshape(in_rank_order.shape)

    @cached_property
    def _flat_order(self) -> IntArray:
        return to_flat_indices(self.order, self.values.shape)


def rank_within_groups(group_ids: IntArray | None, values: IntArray) -> IntArray:
    """Return the minimum rank of each of the integer `values` within its group. None means a single group."""
    if group_ids is None or not len(values):
        return Ranks(values).min_rank
    # Each group is shifted below the previous one, so that a single sort ranks them all.
    value_range = int(np.ptp(values)) + 1
    overall_ranks = Ranks(values - group_ids.astype(np.int64) * value_range).min_rank
    group_sizes = np.bincount(group_ids)
    group_offsets = group_sizes.cumsum() - group_sizes
    return np.asarray(overall_ranks - group_offsets[group_ids], np.int32)


def sort_by_group(group_ids: IntArray | None, indices: IntArray) -> IntArray:
    """Return `indices` stably sorted by `group_ids[indices]`. None means a single group."""
    if group_ids is None:
        return indices
    return indices[np.argsort(group_ids[indices], kind="stable")]
