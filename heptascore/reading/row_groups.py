"""Array operations that depend on the order of rows within their groups. The rows of a group need not be adjacent."""

from dataclasses import dataclass
from functools import cached_property
from typing import override

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.groups import GroupIndex

_MAX_KEY = np.iinfo(np.int64).max


def _renumber_keys(keys: IntArray) -> IntArray:
    """Return `keys` numbered from 0, in order of first occurrence."""
    return arrays.dictionary_encode(arrays.to_arrow(keys))[0]


def find_fill_indices(is_missing: BoolArray) -> IntArray:
    """Return the indices for a forward fill: for each row, the last row up to it that is not missing, or 0."""
    return np.maximum.accumulate(np.where(is_missing, 0, np.arange(len(is_missing))))


@dataclass(frozen=True)
class RowGroups(GroupIndex):
    """The group of each row of a table. A `mask` has a flag for each row."""

    @classmethod
    def from_codes(cls, first_codes: IntArray, *other_codes: IntArray) -> RowGroups:
        """Return a group for each distinct combination of non-negative codes, in order of first occurrence."""
        keys = first_codes.astype(np.int64)
        for codes in other_codes:
            code_count = int(codes.max(initial=0)) + 1
            if (int(keys.max(initial=0)) + 1) * code_count > _MAX_KEY:
                keys = _renumber_keys(keys).astype(np.int64)
            keys = keys * code_count + codes
        ids = _renumber_keys(keys)
        return cls(ids, int(ids.max(initial=-1)) + 1)

    @cached_property
    def first_rows(self) -> IntArray:
        """The index of each group's first row, or -1."""
        return arrays.find_first_indices(self.ids, self.group_count)

    @property
    def order(self) -> IntArray:
        """The row indices, sorted by group and then by index."""
        return self._order

    @cached_property
    def previous_rows(self) -> IntArray:
        """For each row, the index of the previous row of its group, or -1."""
        previous_rows = np.full(len(self.ids), -1)
        if self.sizes.max(initial=0) <= 1:
            return previous_rows
        previous_rows[self.order[1:]] = self.order[:-1]
        previous_rows[self.first_rows[self.sizes > 0]] = -1
        return previous_rows

    @override
    def take(self, indices: IntArray) -> RowGroups:
        return RowGroups(self.ids[indices], self.group_count)

    def broadcast_any(self, mask: BoolArray) -> BoolArray:
        """Return, for each row, whether its group has a flagged row."""
        return self.broadcast(self.has_any(mask))

    def shift_down(self, mask: BoolArray) -> BoolArray:
        """Return, for each row, whether the previous row of its group is flagged."""
        return np.asarray(mask[self.previous_rows] & (self.previous_rows >= 0))

    def accumulate_any(self, mask: BoolArray) -> BoolArray:
        """Return, for each row, whether it or an earlier row of its group is flagged."""
        first_rows = self.broadcast(self.find_first(mask))
        return np.asarray((first_rows >= 0) & (np.arange(len(mask)) >= first_rows))

    def find_last(self, mask: BoolArray) -> IntArray:
        """Return the index of the last flagged row of each group, or -1."""
        last_rows = np.full(self.group_count, -1)
        np.maximum.at(last_rows, self.ids[mask], np.flatnonzero(mask))
        return last_rows

    def find_fill_indices(self, is_missing: BoolArray) -> IntArray:
        """Return the indices for a forward fill within each group. The first row of a group refers to itself."""
        is_filled_from_above = is_missing & (self.previous_rows >= 0)
        indices = np.empty(len(self.ids), np.int64)
        indices[self.order] = self.order[find_fill_indices(is_filled_from_above[self.order])]
        return indices

    def rank(self, rows: IntArray) -> IntArray:
        """Return, for each of the ascending indices `rows`, the number of earlier ones in the same group."""
        subset = self.take(rows)
        group_starts = subset.sizes.cumsum() - subset.sizes
        ranks = np.empty(len(rows), np.int64)
        ranks[subset.order] = np.arange(len(rows)) - group_starts.repeat(subset.sizes)
        return ranks
