"""The personal bests of a competition's athletes, looked up by name in another table."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.analysis.performance_counts import count_performances
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.model import PERSON_DETAILS, Competition, EventResults
from heptascore.competition.names import normalize_name_order
from heptascore.rules.marks import NO_ENTRY, score_mark

# As a person id or a row index.
_NO_MATCH = -1


class PersonalBests(NamedTuple):
    """Indexed like the athletes of the competition."""

    event_results: list[EventResults]
    is_matched: BoolArray  # whether the athlete is in the table of bests
    performance_counts: IntArray  # from `count_performances`


class _PersonIds(NamedTuple):
    """An id for each row of both tables. Rows of one person have equal ids."""

    competition: IntArray  # `_NO_MATCH` for an athlete who is not in the table of bests
    bests: IntArray


def match_personal_bests(competition: Competition, bests: Competition) -> PersonalBests:
    """Return each athlete's best mark in each event of `bests`, which may have several rows for her.

    Names match regardless of case, accents and word order, but never in part: a wrong match would go unnoticed.
    Namesakes, in either table, must also match in club, country or bib.
    """
    person_ids = _separate_namesakes(competition, bests, _match_names(competition, bests))
    event_results = []
    for results in bests.event_results:
        best_rows = _find_best_rows(results, person_ids.bests)[person_ids.competition]
        event_results.append(_rescore_bests(competition, results, best_rows))
    performance_counts = count_performances(competition, bests, person_ids.competition, person_ids.bests)
    return PersonalBests(event_results, person_ids.competition != _NO_MATCH, performance_counts)


def _match_names(competition: Competition, bests: Competition) -> _PersonIds:
    bests_ids, distinct_names = arrays.dictionary_encode(bests.folded_names)
    competition_ids = arrays.to_numpy(pc.index_in(competition.folded_names, distinct_names), _NO_MATCH).copy()
    unmatched_athletes = np.flatnonzero(competition_ids == _NO_MATCH)
    if len(unmatched_athletes):
        id_by_sorted_name = {
            normalize_name_order(name): person_id
            for person_id, name in enumerate(arrays.to_string_list(distinct_names))
        }
        unmatched_names = arrays.to_string_list(arrays.take(competition.folded_names, unmatched_athletes))
        competition_ids[unmatched_athletes] = [
            id_by_sorted_name.get(normalize_name_order(name), _NO_MATCH) for name in unmatched_names
        ]
    return _PersonIds(competition_ids, bests_ids)


def _separate_namesakes(competition: Competition, bests: Competition, name_ids: _PersonIds) -> _PersonIds:
    """Return new ids, in which the rows of a name that several people have also differ by a personal detail."""
    is_matched_namesake = competition.has_namesake & (name_ids.competition != _NO_MATCH)
    ambiguous_ids = np.union1d(name_ids.bests[bests.has_namesake], name_ids.competition[is_matched_namesake])
    if not len(ambiguous_ids):
        return name_ids
    detail_codes = _encode_personal_details(competition, bests)
    row_name_ids = np.concatenate(name_ids).astype(np.int64)
    person_keys = row_name_ids * (len(detail_codes) + 1) + detail_codes * np.isin(row_name_ids, ambiguous_ids)
    _, row_person_ids = np.unique(person_keys, return_inverse=True)
    competition_ids, bests_ids = np.split(row_person_ids, [len(competition)])
    competition_ids[~np.isin(competition_ids, bests_ids)] = _NO_MATCH
    return _PersonIds(competition_ids, bests_ids)


def _encode_personal_details(competition: Competition, bests: Competition) -> IntArray:
    """Return a code for each row of `competition` and then of `bests`, from the first detail column that both have.

    Without a common column, every row has a different code, so that no namesake is matched.
    """
    for key in PERSON_DETAILS:
        if key in competition.details and key in bests.details:
            values = [arrays.normalize_names(table.details[key]) for table in (competition, bests)]
            codes, _ = arrays.dictionary_encode(pa.concat_arrays(values))
            return codes + 1
    return np.arange(len(competition) + len(bests))


def _find_best_rows(results: EventResults, person_ids: IntArray) -> IntArray:
    """Return the index of the row with the best valid mark, or `_NO_MATCH`, for each person id.

    The array has one extra item, so that indexing it with `_NO_MATCH` gives `_NO_MATCH`.
    """
    valid_rows = np.flatnonzero(results.is_valid)
    sort_keys = results.event.direction * results.scored_hundredths[valid_rows]
    rows_best_first = valid_rows[np.argsort(sort_keys, kind="stable")][::-1]
    first_indices = arrays.find_first_indices(person_ids[rows_best_first], int(person_ids.max()) + 2)
    return np.asarray(np.concatenate([rows_best_first, [_NO_MATCH]])[first_indices])


def _rescore_bests(competition: Competition, bests: EventResults, best_rows: IntArray) -> EventResults:
    """Return the mark in row `best_rows[athlete]` of `bests` for each athlete, scored with her age factor."""
    event = bests.event
    mark_codes = np.where(best_rows == _NO_MATCH, len(bests.marks), bests.codes[best_rows])
    if competition.age_groups is None:
        return EventResults(event, mark_codes, [*bests.marks, NO_ENTRY], competition.row_numbers)
    # Each distinct combination of age group and mark is scored once.
    combination_keys = competition.age_groups * (len(bests.marks) + 1) + mark_codes
    _, first_athletes, combination_codes = np.unique(combination_keys, return_index=True, return_inverse=True)
    marks = []
    for athlete in first_athletes.tolist():
        if best_rows[athlete] == _NO_MATCH:
            marks.append(NO_ENTRY)
            continue
        best_mark = bests[best_rows[athlete]]
        age_factor = competition.get_age_factor(athlete, event)
        marks.append(score_mark(event, best_mark.hundredths, hand_timed=best_mark.is_hand_timed, age_factor=age_factor))
    return EventResults(event, combination_codes, marks, competition.row_numbers)
