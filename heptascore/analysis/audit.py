"""Inconsistencies between a file's marks and its recorded points, places and statuses.

A cell is a pair of indices, (athlete, event). Arrays of cells have the shape (cells, 2).
"""

from collections.abc import Sequence

import numpy as np

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.model import EventResults
from heptascore.competition.ranks import rank_within_groups
from heptascore.competition.standings import AthleteState, Standings
from heptascore.rules.marks import Status

# The fraction of recorded places that may be repeated, beyond ties, if they are those of one competition.
_MAX_REPEATED_PLACE_FRACTION = 0.25


def _find_flagged_cells(flags_by_event: Sequence[BoolArray] | BoolArray) -> IntArray:
    """Return the cells at which the (events, athletes) flags are true, in file order."""
    return np.argwhere(np.array(flags_by_event).T)


def find_points_mismatches(standings: Standings) -> IntArray:
    """Return the cells whose recorded points differ from those of the mark."""
    return _find_flagged_cells([_flag_points_mismatches(results) for results in standings.competition.event_results])


def _flag_points_mismatches(results: EventResults) -> BoolArray:
    recorded_points = results.recorded_points
    if recorded_points is None:
        return np.zeros_like(results.has_entry)
    return np.asarray(results.has_entry & ~np.isnan(recorded_points) & (recorded_points != results.points))


def find_mixed_timing(standings: Standings) -> IntArray:
    """Return a cell for each group's race with both hand and electronic times: the first with the rarer timing."""
    groups = standings.competition.group_index
    cells = []
    for event_index, results in enumerate(standings.competition.event_results):
        is_mark_hand_timed = [mark.is_hand_timed for mark in results.marks]
        if not any(is_mark_hand_timed):
            continue
        is_hand_timed = results.broadcast_to_athletes(is_mark_hand_timed, bool)
        is_electronic = results.is_valid & ~is_hand_timed
        is_electronic_rarer = groups.count(is_electronic) < groups.count(is_hand_timed)
        athletes = groups.find_first(np.where(groups.broadcast(is_electronic_rarer), is_electronic, is_hand_timed))
        cells += [(athlete, event_index) for athlete in athletes[athletes >= 0].tolist()]
    return np.array(cells, int).reshape(-1, 2)


def find_marks_after_dns(standings: Standings) -> IntArray:
    """Return the cells with a valid mark in an event after the athlete's DNS."""
    event_results = standings.competition.event_results
    has_abandoned = np.logical_or.accumulate([results.status == Status.DNS for results in event_results])
    return _find_flagged_cells(has_abandoned & [results.is_valid for results in event_results])


def find_empty_cells(standings: Standings) -> IntArray:
    """Return the empty cells that leave an athlete who is still competing without a place."""
    is_incomplete = standings.state == AthleteState.INCOMPLETE
    if not is_incomplete.any():
        return np.zeros((0, 2), int)
    flags_by_event = [
        is_incomplete & (results.status == Status.EMPTY) & (event_index in standings.counted_event_indices)
        for event_index, results in enumerate(standings.competition.event_results)
    ]
    return _find_flagged_cells(flags_by_event)


def find_place_mismatches(standings: Standings) -> IntArray:
    """Return the athletes whose recorded place is wrong, in the groups whose recorded places are their own."""
    competition = standings.competition
    recorded_places = competition.recorded_place
    if recorded_places is None or competition.is_extract or standings.remaining_results:
        return np.zeros(0, int)
    groups = competition.group_index
    is_compared = standings.is_placed & (recorded_places > 0)
    is_whole_result = (competition.meet_counts <= 1) & ~groups.has_any(standings.state == AthleteState.INCOMPLETE)
    is_own_ranking = _are_places_of_one_competition(standings, is_compared, recorded_places)
    # The meet may have had its own tie-break rule, so any place within a tie is accepted.
    keys = np.where(standings.is_placed, standings.ranking_key, -1)
    min_places = rank_within_groups(competition.groups, keys)
    max_places = groups.broadcast(groups.sizes) + 1 - rank_within_groups(competition.groups, -keys)
    is_mismatch = (recorded_places < min_places) | (recorded_places > max_places)
    return np.flatnonzero(is_mismatch & is_compared & groups.broadcast(is_whole_result & is_own_ranking))


def _are_places_of_one_competition(
    standings: Standings, is_compared: BoolArray, recorded_places: FloatArray
) -> BoolArray:
    """Return for each group whether the `recorded_places` that `is_compared` selects can rank exactly its field.

    Places from several meets or classes repeat, and those in an extract of a longer list exceed its length.
    """
    groups = standings.competition.group_index
    compared_counts = groups.count(is_compared)
    winning_total_counts = groups.count_distinct(standings.total, is_compared & (recorded_places == 1))
    _, place_codes = np.unique(recorded_places, return_inverse=True)
    distinct_place_counts = groups.count_distinct(place_codes, is_compared)
    # The number of repeated places that equal totals do not explain.
    repeated_place_counts = groups.count_distinct(standings.total, is_compared) - distinct_place_counts
    return np.asarray(
        (winning_total_counts <= 1)
        & (repeated_place_counts <= np.maximum(compared_counts * _MAX_REPEATED_PLACE_FRACTION, 1))
        & ~groups.has_any(is_compared & (recorded_places > groups.broadcast(groups.sizes)))
        & (compared_counts >= groups.count(standings.is_placed) / 2)
    )
