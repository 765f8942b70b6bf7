"""The evenness table of several groups, which ends with the shares pooled over groups that have the same events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from heptascore.analysis.event_variance import EventSpread, measure_event_spread, merge_event_spreads
from heptascore.analysis.stack_rankings import StackRankings
from heptascore.arrays import IntArray
from heptascore.output.table import Table, concatenate_tables
from heptascore.results.batch_comparison import BatchComparison
from heptascore.results.event_variance import (
    EVENT_VARIANCE_TITLE,
    build_spread_columns,
    build_stack_variance_table,
    describe_event_spread,
)
from heptascore.rules.events import Event

_POOL_NAME = "All groups"


class _MeasuredStack(NamedTuple):
    stack: StackRankings
    group_ids: IntArray  # (...) indices into the group names
    spread: EventSpread


@dataclass(frozen=True)
class GroupEventSpreads:
    batches: Sequence[tuple[BatchComparison, IntArray]]
    group_names: Sequence[str]

    @cached_property
    def stacks(self) -> list[_MeasuredStack]:
        """The stacks in which some group has a PCA ranking."""
        return [
            _MeasuredStack(stack, group_ids[stack.group_ids], measure_event_spread(stack))
            for batch, group_ids in self.batches
            for stack in batch.group_rankings.stacks
            if stack.has_ranking.any()
        ]

    @cached_property
    def _pools(self) -> dict[str, EventSpread]:
        """By name, the pooled spread of each set of events that several groups have."""
        stacks_by_events = defaultdict[tuple[Event, ...], list[_MeasuredStack]](list)
        for each in self.stacks:
            stacks_by_events[tuple(each.spread.events)].append(each)
        return {
            _POOL_NAME if len(stacks_by_events) == 1 else _format_pool_name(stacks[0].stack): merge_event_spreads(
                [each.spread for each in stacks]
            )
            for stacks in stacks_by_events.values()
            if sum(each.group_ids.size for each in stacks) > 1
        }

    @property
    def pooled_row_count(self) -> int:
        return sum(len(spread.events) for spread in self._pools.values())

    def build_table(self) -> Table:
        """Return a row for each event of each group that has a PCA ranking, and then of each pool."""
        tables = []
        row_group_ids = []
        for stack, group_ids, spread in self.stacks:
            ranked_rows = np.flatnonzero(np.repeat(stack.has_ranking, len(spread.events)))
            tables.append(replace(build_stack_variance_table(stack, spread), order=ranked_rows))
            row_group_ids.append(np.repeat(group_ids, len(spread.events)))
        for pool_id, spread in enumerate(self._pools.values(), len(self.group_names)):
            tables.append(Table(EVENT_VARIANCE_TITLE, build_spread_columns(spread)))
            row_group_ids.append(np.full(len(spread.events), pool_id))
        table = concatenate_tables(tables, row_group_ids, [*self.group_names, *self._pools])
        return replace(table, title=EVENT_VARIANCE_TITLE)

    def describe_pools(self) -> list[str]:
        return [f"{name}: {describe_event_spread(spread, 'their fields')}" for name, spread in self._pools.items()]


def _format_pool_name(stack: StackRankings) -> str:
    standings = stack.standings
    stage = f" after {standings.events[-1].code}" if standings.remaining_results else ""
    return f"{_POOL_NAME}, {standings.competition.contest.name}{stage}"
