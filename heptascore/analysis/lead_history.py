"""The leaders and the gaps to them after each event."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.standings import Standings

_MIN_PLACED_COUNT = 2
_PODIUM_SIZE = 3


class LeadInterval(NamedTuple):
    """Consecutive stages with the same leaders. Both indices are inclusive."""

    first_stage_index: int
    last_stage_index: int
    leaders: IntArray  # empty if nobody has a place


@dataclass(frozen=True, eq=False)
class LeadHistory:
    """The standings after each counted event, which is a stage. A leader is an athlete whose place is 1.

    `gaps` and `select_contenders` require a single group. The other members accept any number.
    """

    standings: Standings

    @cached_property
    def stages(self) -> list[Standings]:
        return [self.standings.truncate_after(index) for index in self.standings.counted_event_indices]

    @cached_property
    def is_contested(self) -> BoolArray:
        """For each group, whether it is one competition in which at least two athletes have had a place."""
        competition = self.standings.competition
        group_count = competition.group_index.group_count
        if not self.standings.counted_event_indices or competition.is_list:
            return np.zeros(group_count, bool)
        placed_counts = np.bincount(competition.group_ids[self.stages[0].is_placed], minlength=group_count)
        return (placed_counts >= _MIN_PLACED_COUNT) & ~competition.is_group_list

    @cached_property
    def _is_leader(self) -> BoolArray:
        """The (stages, athletes) mask of the leaders."""
        return np.array([stage.place == 1 for stage in self.stages])

    def find_lead_changes(self) -> list[tuple[int, int]]:
        """Return the (stage index, athlete) of every leader at the first stage, and whenever the leaders change."""
        if not self.is_contested.any():
            return []
        groups = self.standings.competition.group_index
        changes = []
        was_leader = np.zeros(len(self.standings.competition), bool)
        for stage_index, is_leader in enumerate(self._is_leader):
            has_changed = groups.has_any(is_leader != was_leader) & self.is_contested
            athletes = np.flatnonzero(is_leader & has_changed[groups.ids])
            changes += [(stage_index, athlete) for athlete in athletes.tolist()]
            was_leader = is_leader
        return changes

    def find_intervals(self, athletes: IntArray) -> list[LeadInterval]:
        """Return the intervals of the group whose members are `athletes`."""
        is_leader = self._is_leader[:, athletes]
        has_changed = (is_leader[1:] != is_leader[:-1]).any(axis=1)
        starts = [0, *(np.flatnonzero(has_changed) + 1).tolist()]
        stops = [*starts[1:], len(self.stages)]
        return [
            LeadInterval(start, stop - 1, athletes[is_leader[start]]) for start, stop in zip(starts, stops, strict=True)
        ]

    @cached_property
    def gaps(self) -> FloatArray:
        """The (stages, athletes) points behind the leader, which are NaN for an athlete without a place."""
        totals = np.array([np.where(stage.is_placed, stage.total, np.nan) for stage in self.stages])
        gaps: FloatArray = np.fmax.reduce(totals, axis=1, keepdims=True) - totals
        return gaps

    def select_contenders(self, max_count: int) -> IntArray:
        """Return up to `max_count` athletes in display order: the first three, any who led, then the next placed."""
        order = self.standings.order
        candidates = order[self.stages[0].is_placed[order]]
        is_preferred = self._is_leader.any(axis=0)[candidates]
        is_preferred[:_PODIUM_SIZE] = True
        selected_indices = np.argsort(~is_preferred, kind="stable")[:max_count]
        return candidates[np.sort(selected_indices)]
