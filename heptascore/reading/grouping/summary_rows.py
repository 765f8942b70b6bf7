"""Find the rows whose marks are a statistic, such as the mean, of other rows of their group."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.reading.classification.classifier import ClassifiedTable
from heptascore.reading.classification.row_details import find_label_names
from heptascore.reading.classification.row_kinds import RowKind
from heptascore.reading.classification.value_heuristics import parse_leading_number
from heptascore.reading.dictionary_column import DictionaryColumn, match_any_column
from heptascore.reading.row_groups import RowGroups, find_fill_indices
from heptascore.rules.event_aliases import is_race
from heptascore.rules.mark_parser import parse_status

# A group's first row, this many of its last rows and each row above a gap are tested, whatever their names.
_TAIL_ROW_COUNT = 8
_MAX_HINTED_ROW_COUNT = 200
# A larger group is not a hand-made sheet, so only its rows with a hint as a one-word name are tested.
_MAX_SHEET_ROW_COUNT = 20_000
_MIN_SAMPLE_SIZE = 2
# A row without a hint in its name must match in this many events, and summarize this many marks in all.
_MIN_MATCHING_EVENT_COUNT = 3
_MIN_SUMMARIZED_MARK_COUNT = 10
# A statistic may have been rounded to a tenth or to a hundredth.
_TENTHS_TOLERANCE = 0.051
_HUNDREDTHS_TOLERANCE = 0.0101
# `_compute_statistics` returns this many, of which the first two are the mean and the median.
_STATISTIC_COUNT = 9
_MAX_MATRIX_SIZE = 2_000_000
# Samples of up to 2 to this power rows share a batch, because padding them costs less than another batch.
_MIN_BATCH_EXPONENT = 5
# The number of each group's candidates that are tested at once. Those after a summary are tested again.
_WINDOW_SIZE = _TAIL_ROW_COUNT + 2


@dataclass(frozen=True)
class _EventValues:
    cells: DictionaryColumn
    is_race: bool

    @cached_property
    def _text_values(self) -> FloatArray:
        return np.array([parse_leading_number(text) or np.nan for text in self.cells.texts], float)

    def get_values(self, rows: IntArray) -> FloatArray:
        """Return the number in each of `rows`, which may have any shape; NaN for none, and for the index -1."""
        return np.where(rows < 0, np.nan, self._text_values[self.cells.codes[rows]])


@dataclass(frozen=True)
class _RemainingRows:
    """The rows that are still athletes. A `position` is an index into `rows`."""

    rows: IntArray  # sorted by group, and then in file order
    groups: RowGroups  # of the whole table
    row_numbers: IntArray  # of the whole table

    @cached_property
    def positions(self) -> IntArray:
        """The position of each row of the table."""
        positions = np.zeros(len(self.groups.ids), np.int64)
        positions[self.rows] = np.arange(len(self.rows))
        return positions

    @cached_property
    def group_bounds(self) -> IntArray:
        """The first position of each group, and then the number of rows."""
        return np.append(0, self.groups.take(self.rows).sizes.cumsum())

    @cached_property
    def block_starts(self) -> IntArray:
        """For each position, the one at which its block of consecutive row numbers starts."""
        return find_fill_indices(np.diff(self.row_numbers[self.rows], prepend=-2) == 1)

    def iter_samples(self, candidates: IntArray) -> Iterator[tuple[IntArray, IntArray]]:
        """Yield some of `candidates`, and a matrix with the rows that each may summarize, padded with -1.

        These are the rows above it, the last block of those, or for a row at the top, the rows below it.
        """
        positions = self.positions[candidates]
        group_starts = self.group_bounds[self.groups.ids[candidates]]
        group_stops = self.group_bounds[self.groups.ids[candidates] + 1]
        block_starts = self.block_starts[positions - 1]
        is_at_top = positions - group_starts < _MIN_SAMPLE_SIZE
        ranges = (
            (~is_at_top, group_starts, positions),
            (~is_at_top & (block_starts > group_starts), block_starts, positions),
            (is_at_top, positions + 1, group_stops),
        )
        is_applicable, starts, stops = map(np.concatenate, zip(*ranges, strict=True))
        sizes = stops - starts
        for batch in _iter_batches(np.flatnonzero(is_applicable & (sizes >= _MIN_SAMPLE_SIZE)), sizes):
            offsets = np.arange(sizes[batch].max())
            sample_rows = self.rows.take(starts[batch, None] + offsets, mode="clip")
            yield candidates[batch % len(candidates)], np.where(offsets < sizes[batch, None], sample_rows, -1)


def find_summary_rows(table: ClassifiedTable, groups: RowGroups, is_athlete: BoolArray) -> BoolArray:
    """Return a mask of the rows of a wide table that summarize others. `is_athlete` flags the athletes with marks."""
    is_summary = np.zeros(len(table), bool)
    events = [
        _EventValues(table.body.encode_column(column), is_race(event.code))
        for column, event in table.schema.result_columns.items()
    ]
    candidates = _find_candidates(table, groups, is_athlete)
    remaining = _RemainingRows(groups.order[is_athlete[groups.order]], groups, table.body.row_numbers)
    while len(candidates):
        is_tested = groups.rank(candidates) < _WINDOW_SIZE
        is_match = np.zeros(len(table), bool)
        for rows, sample_rows in remaining.iter_samples(candidates[is_tested]):
            is_match[_select_summaries(events, rows, sample_rows, table.has_summary_hint[rows])] = True
        # A summary is not in the sample of a later one, so only the first match of each group is certain.
        first_matches = groups.find_first(is_match)[groups.ids[candidates]]
        if is_match.any():
            is_summary[first_matches[first_matches >= 0]] = True
            remaining = _RemainingRows(remaining.rows[~is_summary[remaining.rows]], groups, table.body.row_numbers)
        candidates = candidates[np.where(first_matches >= 0, candidates > first_matches, ~is_tested)]
    return is_summary


def _find_candidates(table: ClassifiedTable, groups: RowGroups, is_athlete: BoolArray) -> IntArray:
    """Return the indices of the rows to test."""
    athlete_counts = groups.count(is_athlete)
    is_in_sheet = (athlete_counts <= _MAX_SHEET_ROW_COUNT)[groups.ids]
    is_candidate = np.zeros(len(table), bool)

    hinted_rows = np.flatnonzero(is_athlete & table.has_summary_hint)
    later_hint_counts = groups.take(hinted_rows).sizes[groups.ids[hinted_rows]] - groups.rank(hinted_rows) - 1
    hinted_rows = hinted_rows[later_hint_counts < _MAX_HINTED_ROW_COUNT]
    is_single_word = ~arrays.match_regex(arrays.take(table.names, hinted_rows), " ")
    is_candidate[hinted_rows] = is_in_sheet[hinted_rows] | is_single_word

    rows = np.flatnonzero(is_athlete & is_in_sheet)
    ranks = groups.rank(rows)
    is_candidate[rows] |= (ranks == 0) | (ranks >= athlete_counts[groups.ids[rows]] - _TAIL_ROW_COUNT)
    is_candidate[:-1] |= (is_athlete & is_in_sheet)[:-1] & (table.row_kinds[1:] == RowKind.EMPTY)
    return np.flatnonzero(is_candidate | find_label_names(table, groups, is_athlete))


def _iter_batches(indices: IntArray, sizes: IntArray) -> Iterator[IntArray]:
    """Yield batches of `indices` whose `sizes` are small or within a factor of 2, so that padding costs little."""
    exponents = np.ceil(np.log2(sizes[indices])).astype(int).clip(min=_MIN_BATCH_EXPONENT)
    for exponent in set(exponents.tolist()):
        similar_indices = indices[exponents == exponent]
        batch_size = max(_MAX_MATRIX_SIZE >> exponent, 1)
        for start in range(0, len(similar_indices), batch_size):
            yield similar_indices[start : start + batch_size]


def _select_summaries(
    events: list[_EventValues], rows: IntArray, sample_rows: IntArray, has_hint: BoolArray
) -> IntArray:
    """Return those of `rows` for which one statistic of the row's `sample_rows` gives its value in every event."""
    is_matching = np.ones((len(rows), _STATISTIC_COUNT), bool)
    # A leader may be the best in every event, above a row of bests. Without a hint, only a mean or a median counts.
    is_matching[~has_hint & (sample_rows[:, 0] > rows), 2:] = False
    event_counts = np.zeros(len(rows), int)
    is_duplicate = sample_rows >= 0
    indices = np.arange(len(rows))
    for event in events:
        values = event.get_values(rows[indices])
        samples = event.get_values(sample_rows[indices])
        is_duplicate[indices] &= (samples == values[:, None]) | np.isnan(values)[:, None]
        tolerances = np.where(values.round(1) == values, _TENTHS_TOLERANCE, _HUNDREDTHS_TOLERANCE)
        errors = np.abs(_compute_statistics(samples, is_race=event.is_race) - values[:, None])
        is_matching[indices] &= (errors < tolerances[:, None]) | np.isnan(values)[:, None]
        event_counts[indices] += ~np.isnan(values)
        indices = indices[is_matching[indices].any(axis=1)]
        if not len(indices):
            return rows[indices]
    mark_counts = event_counts * (sample_rows >= 0).sum(axis=1)
    is_significant = (event_counts >= _MIN_MATCHING_EVENT_COUNT) & (mark_counts >= _MIN_SUMMARIZED_MARK_COUNT)
    is_significant = np.where(has_hint, event_counts > 1, is_significant & ~is_duplicate.any(axis=1))
    summary_rows: IntArray = rows[indices[is_significant[indices]]]
    # A row with a status is an athlete, however few marks it has.
    has_status = match_any_column((event.cells.take(summary_rows) for event in events), parse_status, len(summary_rows))
    return summary_rows[~has_status]


def _compute_statistics(samples: FloatArray, *, is_race: bool) -> FloatArray:
    """Return `_STATISTIC_COUNT` statistics for each row of `samples`, ignoring NaN; NaN if it has too few values."""
    sorted_samples = np.sort(samples, axis=1)
    sizes = (~np.isnan(samples)).sum(axis=1)
    is_too_small = sizes < _MIN_SAMPLE_SIZE
    sizes[is_too_small] = _MIN_SAMPLE_SIZE
    indices = np.arange(len(samples))
    sums = np.nansum(samples, axis=1)
    means = sums / sizes
    medians = (sorted_samples[indices, sizes // 2] + sorted_samples[indices, (sizes - 1) // 2]) / 2
    squared_deviations = np.nansum((samples - means[:, None]) ** 2, axis=1)
    standard_deviations = [np.sqrt(squared_deviations / divisors) for divisors in (sizes - 1, sizes)]
    extremes = [sorted_samples[:, 0], sorted_samples[indices, sizes - 1]]
    worst_and_best = extremes[::-1] if is_race else extremes
    statistics = np.column_stack([means, medians, sums, *standard_deviations, *extremes, *worst_and_best])
    statistics[is_too_small] = np.nan
    return statistics
