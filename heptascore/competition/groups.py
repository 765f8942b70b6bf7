"""Reductions over the members of each group, so that one array operation serves any number of groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore import arrays
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.ranks import rank_within_groups


@dataclass(frozen=True)
class GroupIndex:
    """The group of each item. A method takes arrays over the items, and returns an array over the groups.

    The branches for one group only avoid `bincount`, which is several times slower than a plain reduction.
    """

    ids: IntArray
    group_count: int

    def broadcast(self, group_values: NDArray[Any]) -> NDArray[Any]:
        """Return each item's value from an array over the groups."""
        if self.group_count == 1:
            return group_values[:1].repeat(len(self.ids))
        item_values: NDArray[Any] = group_values.take(self.ids)
        return item_values

    def count(self, flags: BoolArray) -> IntArray:
        if self.group_count == 1:
            return np.array([np.count_nonzero(flags)])
        return np.bincount(self.ids[flags], minlength=self.group_count)

    def has_any(self, flags: BoolArray) -> BoolArray:
        if self.group_count > 1 and flags.all():
            return self.sizes > 0
        return self.count(flags) > 0

    def has_majority(self, flags: BoolArray, among: BoolArray) -> BoolArray:
        """Return whether `flags` holds for more than half of the items that `among` selects."""
        return 2 * self.count(flags & among) > self.count(among)

    def count_distinct(self, codes: IntArray, among: BoolArray) -> IntArray:
        """Return the number of distinct non-negative codes among the items that `among` selects."""
        code_count = int(codes.max(initial=0)) + 1
        keys = self.ids[among].astype(np.int64) * code_count + codes[among]
        distinct_keys = arrays.to_numpy(arrays.to_arrow(keys).unique())
        return np.bincount(distinct_keys // code_count, minlength=self.group_count)

    def find_first(self, flags: BoolArray) -> IntArray:
        """Return the index of the first flagged item, or -1."""
        if self.group_count == 1:
            return np.array([flags.argmax() if flags.any() else -1])
        indices = np.flatnonzero(flags)
        first = arrays.find_first_indices(self.ids[indices], self.group_count)
        return np.asarray(np.concatenate([indices, [-1]])[first])

    def compute_minimum(self, values: FloatArray) -> FloatArray:
        """Return the minimum of the values that are not NaN, or NaN."""
        minimum = np.full(self.group_count, np.nan)
        np.fmin.at(minimum, self.ids, values)
        return minimum

    def compute_maximum(self, values: IntArray) -> FloatArray:
        """Return the maximum of the values, or NaN."""
        return -self.compute_minimum(-values.astype(float))

    def compute_median(self, values: FloatArray, among: BoolArray) -> FloatArray:
        """Return the median of the values that `among` selects, or NaN."""
        counts = self.count(among)
        starts = counts.cumsum() - counts
        ordered = values[among][np.lexsort((values[among], self.ids[among]))]
        medians = np.full(self.group_count, np.nan)
        lower_indices = (starts + (counts - 1) // 2)[counts > 0]
        upper_indices = (starts + counts // 2)[counts > 0]
        medians[counts > 0] = (ordered[lower_indices] + ordered[upper_indices]) / 2
        return medians

    def take(self, indices: IntArray) -> GroupIndex:
        return GroupIndex(self.ids[indices], self.group_count)

    def find_leading_items(self, max_count: int) -> IntArray:
        """Return the ascending indices of the first `max_count` items of each group."""
        if self.group_count == 1:
            return np.arange(min(len(self.ids), max_count))
        indices = np.arange(len(self.ids))
        if self.sizes.max() <= max_count:
            return indices
        return indices[rank_within_groups(self.ids, -indices) <= max_count]

    def find_members(self, group_ids: IntArray) -> IntArray:
        """Return the ascending indices of the items in any of these groups."""
        if len(group_ids) == self.group_count:
            return np.arange(len(self.ids))
        if len(group_ids) == 1:
            end = self._ends[group_ids[0]]
            return self._order[end - self.sizes[group_ids[0]] : end]
        return np.flatnonzero(np.isin(self.ids, group_ids))

    def split_flagged(self, flags: BoolArray) -> dict[int, IntArray]:
        """Return the ascending indices of the flagged items, by the id of each group that has some."""
        indices = np.flatnonzero(flags)
        indices = indices[np.argsort(self.ids[indices], kind="stable")]
        group_ids, starts = np.unique(self.ids[indices], return_index=True)
        return dict(zip(group_ids.tolist(), np.split(indices, starts)[1:], strict=True))

    @cached_property
    def sizes(self) -> IntArray:
        return self.count(np.ones(len(self.ids), bool))

    @cached_property
    def _order(self) -> IntArray:
        return np.argsort(self.ids, kind="stable")

    @cached_property
    def _ends(self) -> IntArray:
        return self.sizes.cumsum()


def partition_by_keys(group_ids: IntArray, keys: Sequence[NDArray[Any]]) -> list[IntArray]:
    """Split `group_ids` into the sets that agree in every key, in order of first id. Each key is indexed by id."""
    key_matrix = np.array(keys, np.int64)[:, group_ids]
    varying_keys = key_matrix[(key_matrix != key_matrix[:, :1]).any(axis=1)]
    if not len(varying_keys):
        return [group_ids] if len(group_ids) else []
    set_ids = np.unique(varying_keys, axis=1, return_inverse=True)[1].ravel()
    sets = np.split(group_ids[np.argsort(set_ids, kind="stable")], np.bincount(set_ids).cumsum()[:-1])
    return sorted(sets, key=lambda ids: ids[0])
