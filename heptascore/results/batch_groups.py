"""Attribute the athletes and the cell errors of a batch to its groups. Group ids are local to the batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, IntArray
from heptascore.competition.standings import AthleteState, Standings
from heptascore.diagnostics.cell_errors import CellErrors


def iter_group_indices(group_ids: IntArray) -> Iterator[tuple[int, IntArray]]:
    """Yield each distinct value of `group_ids` in ascending order, with the indices at which it occurs."""
    if not len(group_ids):
        return
    order = np.argsort(group_ids, kind="stable")
    boundaries = np.flatnonzero(np.diff(group_ids[order])) + 1
    for indices in np.split(order, boundaries):
        yield int(group_ids[indices[0]]), indices


def find_provisional_groups(standings: Standings) -> BoolArray:
    """Return, for each group, whether it has an event to come or an athlete who lacks a mark."""
    lacks_a_mark = standings.competition.group_index.has_any(standings.state == AthleteState.INCOMPLETE)
    return lacks_a_mark | bool(standings.remaining_results)


def split_cell_errors(cell_errors: Sequence[CellErrors]) -> dict[int, list[CellErrors]]:
    """Return the errors of each group that has any, in ascending order of group id."""
    errors_by_group = defaultdict(list)
    for errors in cell_errors:
        for group_id, indices in iter_group_indices(errors.group_ids):
            errors_by_group[group_id].append(
                CellErrors(
                    errors.row_numbers[indices],
                    arrays.take(errors.athletes, indices),
                    errors.codes[indices],
                    errors.diagnostics,
                    errors.group_ids[indices],
                )
            )
    return dict(sorted(errors_by_group.items()))
