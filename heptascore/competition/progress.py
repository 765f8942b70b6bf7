"""How far each group has come: which events are held, and which one is in progress."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.model import Competition
from heptascore.competition.standings import AthleteState, Standings
from heptascore.rules.marks import Status

NO_EVENT = -1
# An event is in progress if at least this many athletes, and this fraction of those competing, are awaited in it.
_MIN_AWAITED_COUNT = 2
_MIN_AWAITED_FRACTION = 0.1


class Progress(NamedTuple):
    is_held: BoolArray  # (events, groups): the event has an entry other than DNS
    in_progress_event_indices: IntArray  # (groups,): the first event in progress, or `NO_EVENT`


def compute_progress(competition: Competition, what_if_cells: Sequence[tuple[int, int]] = ()) -> Progress:
    """Return the progress. No event waits for a possible leader in `what_if_cells`: (athlete, event index) pairs."""
    groups = competition.group_index
    is_held = np.array(
        [
            groups.has_any(results.has_entry | (results.status == Status.UNREADABLE))
            for results in competition.event_results
        ]
    )
    held_indices = np.where(is_held, np.arange(len(is_held))[:, None], NO_EVENT)
    last_held = held_indices.max(axis=0)

    in_progress = np.full(groups.group_count, NO_EVENT)
    for index, results in enumerate(competition.event_results):
        if results.has_attempts_left is not None:
            in_progress[(last_held == index) & groups.has_any(results.has_attempts_left)] = index
    awaiting = _find_awaiting_events(competition, held_indices, what_if_cells)
    in_progress = np.where(awaiting == NO_EVENT, in_progress, awaiting)

    may_be_final = is_held[-1] & (in_progress != NO_EVENT)
    if may_be_final.any():
        in_progress[may_be_final & _is_declared_final(competition)] = NO_EVENT
    return Progress(is_held, in_progress)


def _find_awaiting_events(
    competition: Competition, held_indices: IntArray, what_if_cells: Sequence[tuple[int, int]]
) -> IntArray:
    """Return each group's first event that awaits enough athletes, or a possible leader; or `NO_EVENT`.

    An athlete is awaited only if she lacks no event before the first open one. `held_indices` is (events, groups).
    """
    groups = competition.group_index
    awaiting = np.full(groups.group_count, NO_EVENT)
    is_empty = np.array([results.status == Status.EMPTY for results in competition.event_results])
    is_held = held_indices != NO_EVENT
    is_missing = is_empty & np.array([groups.broadcast(flags) for flags in is_held])
    if not is_missing.any():
        return awaiting

    last_held = held_indices.max(axis=0)
    first_open = _find_first_open_events(held_indices)
    is_competing = Standings(competition, ()).state == AthleteState.OK
    is_up_to_date = ~is_missing.any(axis=0) | (is_missing.argmax(axis=0) >= groups.broadcast(first_open))
    has_started = (~is_empty).any(axis=0)
    for event_indices in (last_held, first_open):
        lacks_event = is_missing[groups.broadcast(event_indices), np.arange(len(competition))]
        is_awaited = is_competing & is_up_to_date & lacks_event
        if not is_awaited.any():
            continue
        is_in_progress = _has_enough_awaited(groups, is_awaited, is_competing & has_started)
        may_lead = _find_possible_leaders(competition, event_indices, is_competing)
        may_lead &= ~_find_settled_athletes(competition, event_indices, is_held[-1], what_if_cells)
        is_in_progress |= groups.has_any(is_awaited & may_lead) & ~competition.is_group_list
        awaiting = np.where(is_in_progress, event_indices, awaiting)
    return awaiting


def _find_first_open_events(held_indices: IntArray) -> IntArray:
    """Return each group's earliest event that can await an athlete. `held_indices` is (events, groups).

    Pools can be two events apart, so it is the last but one of those held, until the contest's last event is held.
    """
    last_held = held_indices.max(axis=0)
    previous_held = np.where(held_indices < last_held, held_indices, NO_EVENT).max(axis=0)
    return np.where((held_indices[-1] != NO_EVENT) | (previous_held == NO_EVENT), last_held, previous_held)


def _has_enough_awaited(groups: GroupIndex, is_awaited: BoolArray, is_active: BoolArray) -> BoolArray:
    """Return for each group whether it awaits enough athletes. `is_active` flags those who started and continue."""
    awaited_counts = groups.count(is_awaited)
    awaited_fractions = awaited_counts / groups.count(is_active | is_awaited).clip(min=1)
    return np.asarray((awaited_counts >= _MIN_AWAITED_COUNT) & (awaited_fractions >= _MIN_AWAITED_FRACTION))


def _find_settled_athletes(
    competition: Competition,
    event_indices: IntArray,
    is_last_event_held: BoolArray,
    what_if_cells: Sequence[tuple[int, int]],
) -> BoolArray:
    """Return a mask of the athletes for whom their group's event in `event_indices` does not wait, even to lead.

    They have a hypothetical mark in it, or a recorded place in a group that has held the contest's last event.
    """
    groups = competition.group_index
    is_settled = np.zeros(len(competition), bool)
    if competition.recorded_place is not None:
        is_settled |= (competition.recorded_place > 0) & groups.broadcast(is_last_event_held)
    for athlete, event_index in what_if_cells:
        is_settled[athlete] |= event_index == event_indices[groups.ids[athlete]]
    return is_settled


def _find_possible_leaders(competition: Competition, event_indices: IntArray, is_competing: BoolArray) -> BoolArray:
    """Return whether each athlete would lead after her group's event in `event_indices`, with its best mark so far."""
    groups = competition.group_index
    points = np.array([results.points for results in competition.event_results])
    athlete_event_indices = groups.broadcast(event_indices)
    event_points = points[athlete_event_indices, np.arange(len(competition))]
    earlier_totals = points.sum(axis=0, where=np.arange(len(points))[:, None] < athlete_event_indices)
    leading_totals = groups.compute_maximum(np.where(is_competing, earlier_totals + event_points, 0))
    return np.asarray(earlier_totals > groups.broadcast(leading_totals - groups.compute_maximum(event_points)))


def _is_declared_final(competition: Competition) -> BoolArray:
    """Return for each group whether the file gives totals or places to all its finishers, and to nobody else."""
    groups = competition.group_index
    is_unfinished = competition.event_results[-1].status == Status.EMPTY
    is_finisher = Standings(competition, tuple(range(len(competition.event_results)))).is_placed
    is_final = np.zeros(groups.group_count, bool)
    for numbers in (competition.recorded_total, competition.recorded_place):
        if numbers is not None:
            has_number = numbers > 0
            is_final |= ~groups.has_any(is_finisher & ~has_number) & ~groups.has_any(is_unfinished & has_number)
    return is_final & groups.has_any(is_finisher)
