"""Partition a batch by layout, so that the groups of one layout share the columns of their tables in a document.

A layout is all that a group's table and its notes have apart from the rows: the title, the columns and subcolumns,
and their headings. A layout key is an array with a value for each group of a batch. Two groups that agree in every
key must have the same layout.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore.arrays import IntArray
from heptascore.competition.groups import partition_by_keys
from heptascore.competition.standings import AthleteState, Standings
from heptascore.output.table import Table
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.batch_groups import find_provisional_groups
from heptascore.results.columns import has_numeric_detail, has_varying_detail

type LayoutKey = NDArray[Any]


def build_title_layout_keys(standings: Standings) -> list[LayoutKey]:
    """Return the keys that determine whether a title says "provisional"."""
    return [find_provisional_groups(standings), standings.competition.is_group_list]


def build_athlete_layout_keys(rows: Table, standings: Standings) -> list[LayoutKey]:
    """Return the keys for the title, the empty columns and the details of `rows`, which has a row for each athlete."""
    competition = standings.competition
    groups = competition.group_index
    keys = [*build_title_layout_keys(standings), groups.has_any(standings.state != AthleteState.OK)]
    keys += (groups.has_any(~column.is_missing) for column in rows.columns)
    for detail_key in competition.details:
        keys += [has_numeric_detail(competition, detail_key), has_varying_detail(competition, detail_key)]
    return keys


def partition_by_layout(
    loaded: LoadedCompetitions, keys: list[LayoutKey]
) -> Iterator[tuple[LoadedCompetitions, IntArray]]:
    """Yield the groups of each layout as a batch without reading diagnostics, with their ids within `loaded`."""
    groups = loaded.competition.group_index
    for group_ids in partition_by_keys(np.arange(groups.group_count), keys):
        competition = loaded.competition.take_groups(group_ids)
        athlete_table = loaded.athlete_table.take(groups.find_members(group_ids))
        yield replace(loaded, competition=competition, athlete_table=athlete_table, diagnostics=[]), group_ids
