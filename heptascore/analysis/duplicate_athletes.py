"""Rows that may be one athlete under two names, or two athletes under one bib.

Each function returns an array of the shape (pairs, 2): the index of the later athlete, and that of the earlier one.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray, StringArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.model import Competition
from heptascore.competition.names import normalize_name_order
from heptascore.rules.marks import Status

_MIN_SIMILARITY_RATIO = 0.8
# Shorter words are initials or particles.
_MIN_SHARED_WORD_LENGTH = 3
# Pairwise comparison is quadratic, so it covers only this many partial rows in each group.
_MAX_COMPARED_ROW_COUNT = 150
# Sorting the words of each name runs in Python, so it is skipped if a group has more athletes than this.
_MAX_REORDERED_NAME_COUNT = 20_000


def find_shared_bibs(competition: Competition) -> IntArray:
    """Return the pairs of athletes of one group and one meet who have the same bib and different names."""
    bibs = competition.details.get("bib")
    if bibs is None:
        return np.zeros((0, 2), int)
    bib_codes = _encode_within_groups(competition, bibs)
    name_codes = _encode_within_groups(competition, competition.folded_names)
    is_single_meet = competition.group_index.broadcast(competition.meet_counts <= 1)
    athletes_with_bib = np.flatnonzero(arrays.match_regex(bibs, "[1-9]") & is_single_meet)
    return _find_conflicting_rows(bib_codes, name_codes, athletes_with_bib)


def find_name_variants(competition: Competition) -> IntArray:
    """Return the pairs of athletes of one group whose names differ only in case, accents or word order."""
    groups = competition.group_index
    is_reordered = groups.broadcast(groups.sizes <= _MAX_REORDERED_NAME_COUNT)
    names = arrays.to_string_list(arrays.take(competition.folded_names, np.flatnonzero(is_reordered)))
    reordered_names = arrays.to_string_array(" ".join(sorted(re.findall(r"\w+", name))) or name for name in names)
    normalized_names = arrays.replace_with_mask(competition.folded_names, is_reordered, reordered_names)
    normalized_codes = _encode_within_groups(competition, normalized_names)
    spelling_codes = _encode_within_groups(competition, competition.names)
    return _find_conflicting_rows(normalized_codes, spelling_codes, np.arange(len(competition)))


def _encode_within_groups(competition: Competition, texts: StringArray) -> IntArray:
    """Return a code for each athlete, which is equal for two athletes if their groups and `texts` are equal."""
    text_codes, distinct_texts = arrays.dictionary_encode(texts)
    keys = competition.group_ids.astype(np.int64) * len(distinct_texts) + text_codes
    return arrays.dictionary_encode(arrays.to_arrow(keys))[0]


def _find_conflicting_rows(keys: IntArray, values: IntArray, rows: IntArray) -> IntArray:
    """Return (row, first row with its key) for each of `rows` where the two values differ, once for each value."""
    first_index_by_key = arrays.find_first_indices(keys[rows], int(keys.max()) + 1)
    first_rows = rows[first_index_by_key[keys[rows]]]
    pairs: IntArray = np.column_stack([rows, first_rows])[values[rows] != values[first_rows]]
    _, first_pair_indices = np.unique(values[pairs[:, 0]], return_index=True)
    return pairs.take(np.sort(first_pair_indices), axis=0)


def find_split_athletes(competition: Competition) -> IntArray:
    """Return the pairs of athletes of one group who have similar names and no event in common, by the earlier one.

    The pairs of a group do not depend on the other groups in `competition`.
    """
    has_entry = np.array([results.status != Status.EMPTY for results in competition.event_results])
    pairs = []
    for athletes in _iter_partial_rows_by_group(has_entry, competition.group_index):
        entries = has_entry[:, athletes]
        has_common_event = entries.T @ entries
        candidate_pairs = athletes[np.argwhere(np.triu(~has_common_event))]
        names = {
            athlete: normalize_name_order(str(competition.folded_names[athlete]))
            for athlete in set(candidate_pairs.ravel().tolist())
        }
        for earlier, later in candidate_pairs.tolist():
            if _are_similar_names(names[earlier], names[later]):
                pairs.append((later, earlier))
    pairs.sort(key=lambda pair: pair[1])
    return np.array(pairs, int).reshape(-1, 2)


def _iter_partial_rows_by_group(has_entry: BoolArray, groups: GroupIndex) -> Iterator[IntArray]:
    """Yield, for each group with at least two, the athletes with an entry in some but not all of its started events.

    `has_entry` has the shape (events, athletes).
    """
    started_event_counts = np.sum([groups.has_any(event_has_entry) for event_has_entry in has_entry], axis=0)
    entry_counts = has_entry.sum(axis=0)
    is_partial = (entry_counts > 0) & (entry_counts < groups.broadcast(started_event_counts))
    for athletes in groups.split_flagged(is_partial).values():
        if len(athletes) > 1:
            yield athletes[:_MAX_COMPARED_ROW_COUNT]


def _are_similar_names(name: str, other_name: str) -> bool:
    """Return whether the names share a word, such as a surname, or have nearly the same characters."""
    shared_words = set(name.split()) & set(other_name.split())
    if any(len(word) >= _MIN_SHARED_WORD_LENGTH for word in shared_words):
        return True
    return SequenceMatcher(None, name, other_name).ratio() >= _MIN_SIMILARITY_RATIO
