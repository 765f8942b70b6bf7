"""Find a performance that is entered twice in one meet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
lazy from difflib import SequenceMatcher

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.competition.model import MAX_FIELD_SIZE, OCCASION_DETAILS, Competition
from heptascore.competition.names import normalize_name_order
from heptascore.reading.cell_scoring import UNREADABLE_MARK
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.extraction.row_diagnostics import define_row_error_type
from heptascore.reading.row_groups import RowGroups

# Two rows that differ in one mark are one performance, corrected, if they share this many others.
_MIN_SHARED_MARK_COUNT = 3
_MIN_NAME_SIMILARITY = 0.85

DUPLICATE_ROW = define_row_error_type(
    "duplicate_row", "repeats an earlier row of this athlete.", "Delete one, or give each its own meet, date or bib."
)


def reject_duplicate_rows(results: RawResults, competition: Competition) -> Competition:
    """Return the competition with every mark unreadable in each row that repeats an earlier one."""
    groups = competition.group_index
    rows = np.flatnonzero(groups.broadcast(groups.sizes <= MAX_FIELD_SIZE))
    if not len(rows):
        return competition
    is_duplicate = _find_repeated_names(competition, rows) | _find_repeated_marks(competition, rows)
    if not is_duplicate.any():
        return competition
    results.collector.add_cell_errors(
        results.table.build_row_errors(results.names, is_duplicate, DUPLICATE_ROW.create())
    )
    event_results = tuple(each.with_mark(is_duplicate, UNREADABLE_MARK) for each in competition.event_results)
    return replace(competition, event_results=event_results)


def _find_repeated_names(competition: Competition, rows: IntArray) -> BoolArray:
    """Return a mask of the athletes among `rows` who repeat an earlier one's name, bib and nearly all marks."""
    is_duplicate = np.zeros(len(competition), bool)
    name_codes = [_encode_texts(competition.names, rows)]
    for earlier, later in _iter_pairs(rows, _group_rows(competition, rows, name_codes, (*OCCASION_DETAILS, "bib"))):
        is_duplicate[later] |= _compare_marks(competition, earlier, later)
    return is_duplicate


def _find_repeated_marks(competition: Competition, rows: IntArray) -> BoolArray:
    """Return a mask of the athletes among `rows` who repeat all marks of an earlier one, under a similar name."""
    is_duplicate = np.zeros(len(competition), bool)
    mark_codes = [each.scored_hundredths[rows] for each in competition.event_results]
    previous_indices = _group_rows(competition, rows, mark_codes, OCCASION_DETAILS).previous_rows
    for index in np.flatnonzero(previous_indices >= 0).tolist():
        row = int(rows[index])
        if sum(each.is_valid[row] for each in competition.event_results) > _MIN_SHARED_MARK_COUNT:
            names = (str(competition.folded_names[each]) for each in (row, int(rows[previous_indices[index]])))
            is_duplicate[row] = _are_names_similar(*names)
    return is_duplicate


def _group_rows(
    competition: Competition, rows: IntArray, codes: Sequence[IntArray], detail_keys: Sequence[str]
) -> RowGroups:
    """Return the sets of `rows` that agree in their group, in each of `codes` and in each of these details."""
    sets = RowGroups.from_codes(competition.group_ids[rows], *codes)
    details = [competition.details[key] for key in detail_keys if key in competition.details]
    if sets.group_count == len(rows):
        return sets
    return RowGroups.from_codes(sets.ids, *(_encode_texts(values, rows) for values in details))


def _encode_texts(texts: StringArray, rows: IntArray) -> IntArray:
    return arrays.dictionary_encode(arrays.normalize_names(arrays.take(texts, rows)))[0]


def _iter_pairs(rows: IntArray, sets: RowGroups) -> Iterator[tuple[IntArray, IntArray]]:
    """Yield every pair of `rows` within one of `sets`, as arrays of the earlier and the later rows."""
    later = np.flatnonzero(sets.previous_rows >= 0)
    earlier = sets.previous_rows[later]
    while len(later):
        yield rows[earlier], rows[later]
        has_previous = sets.previous_rows[earlier] >= 0
        later = later[has_previous]
        earlier = sets.previous_rows[earlier[has_previous]]


def _are_names_similar(first_name: str, second_name: str) -> bool:
    """Return whether two names differ only in word order or by a typing error. Numbered names are distinct."""
    if any(map(str.isdigit, first_name)):
        return False
    return (
        SequenceMatcher(None, normalize_name_order(first_name), normalize_name_order(second_name)).ratio()
        > _MIN_NAME_SIMILARITY
    )


def _compare_marks(competition: Competition, first_rows: IntArray, second_rows: IntArray) -> BoolArray:
    """Return whether each pair of rows is one performance, judged by the events in which both have a mark."""
    shared_counts = np.zeros(len(first_rows), int)
    different_counts = np.zeros(len(first_rows), int)
    for results in competition.event_results:
        is_compared = results.is_valid[first_rows] & results.is_valid[second_rows]
        is_equal = results.scored_hundredths[first_rows] == results.scored_hundredths[second_rows]
        shared_counts += is_compared & is_equal
        different_counts += is_compared & ~is_equal
    is_corrected = (different_counts == 1) & (shared_counts >= _MIN_SHARED_MARK_COUNT)
    return np.asarray(((different_counts == 0) & (shared_counts > 0)) | is_corrected)
