"""Rows that duplicate most of another row's marks, found by hashing instead of pairwise comparison."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.model import EventResults
from heptascore.competition.standings import Standings

type HashArray = NDArray[np.uint64]

# The approximate probability that two athletes have the same mark: higher in the high jump, far lower in the throws.
_SAME_MARK_PROBABILITY = 0.01
_MAX_EXPECTED_FALSE_POSITIVES = 0.001
_MIN_SHARED_MARK_COUNT = 4
# From this many events, sharing all marks but one is not a coincidence in a file of any size.
_LONG_CONTEST_EVENT_COUNT = 7
# Each subset of the events costs one sort of the whole field.
_MAX_SUBSET_COUNT = 250
# A minimum or maximum mark that occurs more often than this is a clipped value or a placeholder.
_MAX_EXTREME_MARK_COUNT = 30


def find_duplicate_rows(standings: Standings) -> IntArray:
    """Return (copy, original) pairs of athlete indices. Both athletes of a pair are in the same group.

    The later row is the copy, unless only the earlier row has a recorded total that differs from its marks.
    """
    athletes = np.arange(len(standings.competition))
    originals = athletes.copy()
    for row_hashes in _iter_row_hashes(standings.counted_results, standings.competition.group_index):
        sorted_hashes = np.sort(row_hashes)
        repeated_hashes = sorted_hashes[1:][sorted_hashes[1:] == sorted_hashes[:-1]]
        if len(repeated_hashes):
            rows = np.flatnonzero(np.isin(row_hashes, repeated_hashes, kind="sort"))
            _, first_indices, hash_codes = np.unique(row_hashes[rows], return_index=True, return_inverse=True)
            originals[rows] = np.minimum(originals[rows], rows[first_indices][hash_codes])
    copies = np.flatnonzero(originals != athletes)
    pairs = np.column_stack([copies, originals[copies]])
    should_swap = standings.has_total_mismatch[originals[copies]] & ~standings.has_total_mismatch[copies]
    pairs[should_swap] = pairs[should_swap, ::-1]
    return pairs


def _compute_shared_mark_threshold(athlete_count: int, event_count: int) -> int:
    """Return the smallest majority of the marks that no two of `athlete_count` athletes should share by chance."""
    max_threshold = event_count - 1 if event_count >= _LONG_CONTEST_EVENT_COUNT else event_count
    min_threshold = max(event_count // 2 + 1, _MIN_SHARED_MARK_COUNT)
    for threshold in range(min_threshold, max_threshold):
        subset_count = comb(event_count, threshold)
        expected_false_positives = comb(athlete_count, 2) * subset_count * _SAME_MARK_PROBABILITY**threshold
        if expected_false_positives < _MAX_EXPECTED_FALSE_POSITIVES and subset_count <= _MAX_SUBSET_COUNT:
            return threshold
    return max(max_threshold, _MIN_SHARED_MARK_COUNT)


def _iter_row_hashes(event_results: Sequence[EventResults], groups: GroupIndex) -> Iterator[HashArray]:
    """Yield a hash of each row's marks: first over all events, then over each subset of its group's threshold size.

    Each group and each distinct mark has a random 64-bit hash, and a row's hash is their sum. A cell or a row that
    must not match any other has a unique hash.
    """
    event_count = len(event_results)
    if event_count < _MIN_SHARED_MARK_COUNT:
        return
    generator = np.random.default_rng(0)
    row_hashes = _generate_hashes(generator, groups.group_count)[groups.ids]
    exact_row_hashes = row_hashes.copy()
    hashes_by_event = []
    for results in event_results:
        marks = results.scored_hundredths
        cell_hashes = _generate_hashes(generator, int(marks.max()) + 1)[marks]
        cell_hashes[~results.is_valid] = _generate_hashes(generator, np.count_nonzero(~results.is_valid))
        # Placeholders count here, because an identical whole row is a duplicate however often it occurs.
        exact_row_hashes += cell_hashes
        is_placeholder = _flag_placeholder_marks(marks, groups)
        cell_hashes[is_placeholder] = _generate_hashes(generator, np.count_nonzero(is_placeholder))
        row_hashes += cell_hashes
        hashes_by_event.append(cell_hashes)
    yield exact_row_hashes

    thresholds = np.array([_compute_shared_mark_threshold(size, event_count) for size in groups.sizes.tolist()])
    for threshold in set(thresholds.tolist()):
        has_other_threshold = groups.broadcast(thresholds != threshold)
        comparable_hashes = row_hashes.copy()
        comparable_hashes[has_other_threshold] = _generate_hashes(generator, np.count_nonzero(has_other_threshold))
        for omitted_hashes in combinations(hashes_by_event, event_count - threshold):
            yield comparable_hashes - sum(omitted_hashes, np.uint64(0))


def _generate_hashes(generator: np.random.Generator, count: int | np.intp) -> HashArray:
    return generator.integers(2**64, size=count, dtype=np.uint64)


def _flag_placeholder_marks(marks: IntArray, groups: GroupIndex) -> BoolArray:
    """Return where a mark is its group's minimum or maximum, and so frequent that it is no evidence of copying."""
    is_placeholder = np.zeros(len(marks), bool)
    for extreme_marks in (groups.compute_minimum(marks.astype(float)), groups.compute_maximum(marks)):
        is_extreme = marks == groups.broadcast(extreme_marks)
        is_placeholder |= is_extreme & groups.broadcast(groups.count(is_extreme) > _MAX_EXTREME_MARK_COUNT)
    return is_placeholder
