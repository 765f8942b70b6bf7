"""Totals and places, at the end of a competition or after some of its events."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.model import Competition, EventResults
from heptascore.competition.ranks import Ranks, argsort_descending, rank_within_groups, sort_by_group
from heptascore.rules.events import Event
from heptascore.rules.marks import Status

# The maximum mean wind, in metres per second, with which a total is eligible for records.
WIND_LIMIT = 2.0


class AthleteState(IntEnum):
    """An athlete's state in the whole contest. Only `OK` gets a place, and the others are listed in this order."""

    OK = 0
    INCOMPLETE = 1  # has no entry in a counted event
    ABANDONED = 2  # did not start an event
    GUEST = 3
    DISQUALIFIED = 4


@dataclass(frozen=True)
class Standings:
    """The standings of `competition` over the counted events.

    Arrays have one element per athlete, unless their docstring gives another shape. An entry is a mark, or a status
    that scores 0 and allows the athlete to continue.
    """

    competition: Competition
    counted_event_indices: tuple[int, ...]  # indices into the contest's events
    in_progress_event_index: int | None = None  # the earliest such event, because pools can be two events apart
    tie_break: bool = False
    what_ifs: tuple[tuple[int, int], ...] = ()  # (athlete index, event index) of each hypothetical mark
    actual: Standings | None = None  # with `what_ifs`, the standings of the real marks

    @property
    def counted_results(self) -> list[EventResults]:
        return [self.competition.event_results[index] for index in self.counted_event_indices]

    @property
    def remaining_results(self) -> list[EventResults]:
        """Return the results of the events that are not counted."""
        return [
            results
            for index, results in enumerate(self.competition.event_results)
            if index not in self.counted_event_indices
        ]

    @property
    def events(self) -> list[Event]:
        """Return the counted events."""
        return [results.event for results in self.counted_results]

    @property
    def directions(self) -> FloatArray:
        """Return, for each counted event, +1 if a larger mark is better and -1 for a race."""
        return np.array([event.direction for event in self.events], float)

    @cached_property
    def total(self) -> IntArray:
        total = np.zeros(len(self.competition), np.int32)
        for results in self.counted_results:
            total += results.points
        return total

    @cached_property
    def _entry_counts(self) -> IntArray:
        """Return the number of counted events in which each athlete has an entry."""
        entry_counts = np.zeros(len(self.competition), np.int8)
        for results in self.counted_results:
            entry_counts += results.has_entry.view(np.int8)
        return entry_counts

    @property
    def _is_missing_entry(self) -> BoolArray:
        return self._entry_counts < len(self.counted_event_indices)

    @cached_property
    def has_total(self) -> BoolArray:
        """Return whether each athlete has an entry in at least one counted event."""
        return self._entry_counts > 0

    @cached_property
    def has_abandoned(self) -> BoolArray:
        """Return whether each athlete has a DNS in any event, counted or not, or only DNFs from a field event on."""
        has_abandoned = np.zeros(len(self.competition), bool)
        has_later_dnf = np.zeros(len(self.competition), bool)
        has_later_result = np.zeros(len(self.competition), bool)
        for results in reversed(self.competition.event_results):
            has_abandoned |= results.status == Status.DNS
            is_dnf = results.status == Status.DNF
            if not results.event.is_race:
                has_abandoned |= is_dnf & has_later_dnf & ~has_later_result
            has_later_dnf |= is_dnf
            has_later_result |= results.has_entry & ~is_dnf
        return has_abandoned

    @cached_property
    def state(self) -> IntArray:
        """Return the `AthleteState` of each athlete."""
        state = np.full(len(self.competition), AthleteState.OK, np.int8)
        if self.competition.is_log:
            # An absent event or a DNS concerns that event alone.
            state[self.competition.is_disqualified] = AthleteState.DISQUALIFIED
            return state
        # In ascending order of precedence.
        state[self._is_missing_entry] = AthleteState.INCOMPLETE
        state[self.competition.is_guest] = AthleteState.GUEST
        state[self.has_abandoned] = AthleteState.ABANDONED
        state[self.competition.is_disqualified] = AthleteState.DISQUALIFIED
        return state

    @cached_property
    def is_placed(self) -> BoolArray:
        return np.equal(self.state, AthleteState.OK) & self.has_total

    @cached_property
    def has_every_entry(self) -> BoolArray:
        """Return whether each athlete has a place, or is a guest with an entry in every counted event."""
        is_complete_guest = (self.state == AthleteState.GUEST) & ~self._is_missing_entry
        return np.asarray(self.is_placed | is_complete_guest)

    @cached_property
    def ranking_key(self) -> IntArray:
        """Return the values that determine the places: the totals, or with `tie_break`, keys that break their ties."""
        if not self.tie_break or not self.is_placed.any():
            return self.total
        points = np.array([results.points[self.is_placed] for results in self.counted_results])
        keys = np.zeros(len(self.competition), np.int64)
        keys[self.is_placed] = compute_tie_break_keys(points, self._placed_group_ids)
        return keys

    @property
    def _placed_group_ids(self) -> IntArray | None:
        group_ids = self.competition.groups
        return None if group_ids is None else group_ids[self.is_placed]

    @cached_property
    def place(self) -> IntArray:
        """Return each athlete's place within the group, or 0 for an athlete without a place."""
        places = np.zeros(len(self.competition), np.int32)
        places[self.is_placed] = rank_within_groups(self._placed_group_ids, self.ranking_key[self.is_placed])
        return places

    @cached_property
    def class_place(self) -> IntArray | None:
        """Return each athlete's place within the age class, or 0 for none. Return None if no group has two classes."""
        class_ids = self.competition.classes
        if class_ids is None:
            return None
        is_ranked = self.is_placed & (class_ids >= 0)
        places = np.zeros(len(self.competition), np.int32)
        places[is_ranked] = rank_within_groups(class_ids[is_ranked], self.ranking_key[is_ranked])
        return places

    @cached_property
    def order(self) -> IntArray:
        """Return the athlete indices in display order: by group, by place, then the unplaced by state and total."""
        sections = [_sort_selected_indices(self.is_placed, self.ranking_key)]
        for state in AthleteState:
            sections.append(_sort_selected_indices(~self.is_placed & (self.state == state), self.total))
        return sort_by_group(self.competition.groups, np.concatenate(sections))

    @cached_property
    def complete_athletes(self) -> IntArray:
        """Return the indices of the athletes who have a place and a valid mark in every counted event."""
        valid_mark_masks = [results.is_valid for results in self.counted_results]
        return np.flatnonzero(np.logical_and.reduce([self.is_placed, *valid_mark_masks]))

    @cached_property
    def complete_marks(self) -> IntArray:
        """Return the (complete athletes, counted events) marks in hundredths, after hand-time and age corrections."""
        athlete_count = len(self.complete_athletes)
        # A slice avoids the copy that an index array makes.
        selection = slice(None) if athlete_count == len(self.competition) else self.complete_athletes
        marks = np.empty((len(self.counted_event_indices), athlete_count), np.int32)
        for index, results in enumerate(self.counted_results):
            marks[index] = results.scored_hundredths[selection]
        return marks.T

    @property
    def adjusted_results(self) -> list[EventResults]:
        """Return the results of the counted events in which an age factor or a hand-time correction changes a mark."""
        return [
            results
            for results in self.counted_results
            if any(mark.scored_hundredths != mark.hundredths for mark in results.marks)
        ]

    @property
    def is_provisional(self) -> bool:
        """Return whether any event is not counted, or any athlete is incomplete."""
        return bool(self.remaining_results) or bool((self.state == AthleteState.INCOMPLETE).any())

    @property
    def is_unfinished(self) -> bool:
        """Return whether more marks are expected. In a list of past performances, a missing mark is final."""
        return bool(self.remaining_results) or (self.is_provisional and not self.competition.is_list)

    def get_what_if_athletes(self, event_index: int) -> list[int]:
        """Return the indices of the athletes who have a hypothetical mark in the event at `event_index`."""
        return [athlete_index for athlete_index, what_if_event in self.what_ifs if what_if_event == event_index]

    @property
    def awaited_athletes(self) -> IntArray:
        """Return the indices of the athletes who are still competing and have no entry in the event in progress."""
        if self.in_progress_event_index is None:
            return np.zeros(0, int)
        results = self.competition.event_results[self.in_progress_event_index]
        return np.flatnonzero((self.state == AthleteState.OK) & (results.status == Status.EMPTY))

    @cached_property
    def has_total_mismatch(self) -> BoolArray:
        """Return whether the total recorded in the file differs from the total computed from the marks."""
        recorded_total = self.competition.recorded_total
        if recorded_total is None:
            return np.zeros(len(self.competition), bool)
        # During an event, the recorded total may already include marks that the standings do not count.
        total_of_all_marks = self.total + sum(results.points for results in self.remaining_results)
        is_different: BoolArray = (recorded_total != self.total) & (recorded_total != total_of_all_marks)
        is_different[[athlete_index for athlete_index, _ in self.what_ifs]] = False
        is_comparable = (recorded_total > 0) & self.has_total & (~self._is_missing_entry | self.has_abandoned)
        return is_different & is_comparable

    @cached_property
    def mean_wind(self) -> FloatArray | None:
        """Return the mean wind over the contest's wind events, in metres per second.

        It is NaN for an athlete with a missing reading. The result is None if the file has no reading in those events.
        """
        wind_codes = self.competition.contest.wind_events
        winds = [results.wind for results in self.competition.event_results if results.event.code in wind_codes]
        if all(wind is None for wind in winds):
            return None
        missing_readings = np.full(len(self.competition), np.nan)
        readings = [missing_readings if wind is None else wind for wind in winds]
        # Without rounding, floating-point error could put a mean of exactly `WIND_LIMIT` above the limit.
        mean_wind: FloatArray = np.mean(readings, axis=0).round(9)
        return mean_wind

    def truncate_after(self, event_index: int) -> Standings:
        """Return the standings after the event at `event_index`, without later marks, statuses or recorded totals."""
        event_results = self.competition.event_results
        if event_index == len(event_results) - 1:
            return self
        retained_results = event_results[: event_index + 1]
        cleared_results = tuple(results.clear_marks() for results in event_results[event_index + 1 :])
        competition = replace(
            self.competition, event_results=retained_results + cleared_results, recorded_total=None, recorded_place=None
        )
        in_progress_event_index = self.in_progress_event_index
        if in_progress_event_index is not None and in_progress_event_index > event_index:
            in_progress_event_index = None
        return Standings(
            competition=competition,
            counted_event_indices=tuple(index for index in self.counted_event_indices if index <= event_index),
            in_progress_event_index=in_progress_event_index,
            tie_break=self.tie_break,
            what_ifs=tuple((athlete, event) for athlete, event in self.what_ifs if event <= event_index),
        )


def compute_tie_break_keys(points: IntArray, group_ids: IntArray | None = None) -> IntArray:
    """Return (athletes,) keys that order the (events, athletes) `points` by total, then by the former Rule 200.12.

    If exactly two athletes in a group are tied, the one with more points in more events gets the higher key. If they
    are still tied, or three or more are, the highest single score decides, then the second highest, and so on.
    """
    athlete_count = points.shape[1]
    totals = points.sum(axis=0, dtype=np.int64)
    if group_ids is not None:
        # An offset per group prevents ties between groups.
        totals = totals + group_ids * (totals.max() + 1)
    ranks = Ranks(totals)

    is_in_two_way_tie = ranks.max_rank - ranks.min_rank == 1
    paired_indices = ranks.order[is_in_two_way_tie[ranks.order]]
    first_indices = paired_indices[::2]
    second_indices = paired_indices[1::2]
    # The second athlete of each pair keeps 0, so the sign for the first one orders the pair.
    net_event_wins = np.zeros(athlete_count, int)
    net_event_wins[first_indices] = np.sign(points[:, first_indices] - points[:, second_indices]).sum(axis=0)

    # For `np.lexsort`, the last row is the primary criterion.
    criteria = np.vstack([np.sort(points, axis=0), net_event_wins, totals])
    order = np.lexsort(criteria)
    differs_from_previous = np.diff(criteria[:, order], axis=1).any(axis=0)
    keys = np.zeros(athlete_count, np.int64)
    keys[order[1:]] = differs_from_previous.cumsum()
    return keys


def _sort_selected_indices(mask: BoolArray, keys: IntArray) -> IntArray:
    """Return the indices at which `mask` is true, in descending order of `keys`."""
    return np.flatnonzero(mask)[argsort_descending(keys[mask])]
