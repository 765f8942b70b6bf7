"""Apply the cell errors to the marks: an athlete with one has no place, and makes no later event look held."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from heptascore import arrays
from heptascore.arrays import BoolArray
from heptascore.competition.model import Competition
from heptascore.competition.standings import AthleteState, Standings
from heptascore.diagnostics.cell_errors import CellErrors
from heptascore.reading.cell_scoring import UNREADABLE_MARK
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.marks import NO_ENTRY, Status


def apply_cell_errors(results: RawResults, assignment: ContestAssignment, competition: Competition) -> Competition:
    """Return `competition` with the consequences of the cell errors that the earlier stages have collected."""
    cell_errors = results.collector.cell_errors
    if not cell_errors:
        return competition
    return _reject_placeable_athletes(_clear_unheld_events(results, assignment, competition), cell_errors)


def _clear_unheld_events(results: RawResults, assignment: ContestAssignment, competition: Competition) -> Competition:
    """Return `competition` with the empty cells of an invalid row empty again in the events that have not begun."""
    groups = competition.group_index
    event_results = list(competition.event_results)
    for index, each in enumerate(event_results):
        is_cleared = each.status == Status.UNREADABLE
        if not is_cleared.any():
            continue
        if each.event in assignment.event_codes:
            is_cleared &= ~results.events[assignment.event_codes[each.event]].is_filled
        is_cleared &= ~groups.broadcast(groups.has_any(each.has_entry))
        event_results[index] = each.with_mark(is_cleared, NO_ENTRY)
    return replace(competition, event_results=tuple(event_results))


def _reject_placeable_athletes(competition: Competition, cell_errors: Sequence[CellErrors]) -> Competition:
    """Return `competition` with every entry unreadable of each athlete who has an error and could still be placed."""
    statuses = np.array([each.status for each in competition.event_results])
    is_rejected = (statuses != Status.UNREADABLE).all(axis=0) & (Standings(competition, ()).state == AthleteState.OK)
    if is_rejected.any():
        is_rejected &= _find_athletes_with_errors(competition, cell_errors)
    if not is_rejected.any():
        return competition
    # An empty cell stays empty, because an unreadable one would make its event count as held.
    event_results = tuple(
        each.with_mark(is_rejected & (each.status != Status.EMPTY), UNREADABLE_MARK)
        for each in competition.event_results
    )
    return replace(competition, event_results=event_results)


def _find_athletes_with_errors(competition: Competition, cell_errors: Sequence[CellErrors]) -> BoolArray:
    """Return a mask of the athletes whose row and name are among the errors. Several athletes can share a row."""
    error_row_numbers = np.concatenate([errors.row_numbers for errors in cell_errors])
    error_names = pa.concat_arrays([errors.athletes for errors in cell_errors])
    row_numbers = [competition.row_numbers, *(each.row_numbers for each in competition.event_results)]
    has_error_row = np.isin(row_numbers, error_row_numbers).any(axis=0)
    return np.asarray(has_error_row & arrays.to_numpy(pc.is_in(competition.names, error_names)))
