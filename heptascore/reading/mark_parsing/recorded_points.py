"""Validate the points that a file gives for a race without a table. They count, so an invalid cell is an error."""

import numpy as np

from heptascore import arrays
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.competition.model import EventResults
from heptascore.diagnostics.phrases import Phrase
from heptascore.reading.cell_scoring import UNREADABLE_MARK, apply_recorded_points
from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.rules.categories import normalize_category
from heptascore.rules.marks import Status

_MISSING_POINTS_REASON = "has no points beside it, and there is no table for the {event.name}. Enter its points"
_MISSING_MARK_REASON = "has no time beside it. Enter the time, or delete the points"
_EXCESSIVE_POINTS_REASON = "is over {event.max_points:,} points, which is more than any mark scores"
_CONTRADICTION_REASON = (
    "is out of order with the points of the next faster or slower time. A faster time cannot score less, and equal "
    "times score the same"
)


def score_from_recorded_points(results: RawResults, event_results: EventResults, code: str) -> EventResults:
    """Return the marks with their recorded points. `code` is the event's key in `results.events`."""
    columns = results.events[code]
    mark_cells = columns.attempts[0].marks
    points_cells = columns.points or mark_cells
    points = event_results.recorded_points
    if points is None:
        points = np.full(len(results), np.nan)
    is_invalid = np.zeros(len(results), bool)

    def reject_cells(cells: DictionaryColumn, mask: BoolArray, reason: str) -> None:
        errors = cells.build_errors(results.names, mask, Phrase(reason, event=event_results.event))
        results.collector.add_cell_errors(errors)
        is_invalid[mask] = True

    is_valid = event_results.is_valid
    reject_cells(mark_cells, is_valid & ~(points >= 0), _MISSING_POINTS_REASON)
    lacks_mark = ~is_valid & (event_results.status != Status.UNREADABLE)
    reject_cells(points_cells, lacks_mark & (points > 0), _MISSING_MARK_REASON)
    reject_cells(points_cells, is_valid & (points > event_results.event.max_points), _EXCESSIVE_POINTS_REASON)
    scored_athletes = np.flatnonzero(is_valid & ~is_invalid)
    reject_cells(
        points_cells, _find_contradictions(results, event_results, points, scored_athletes), _CONTRADICTION_REASON
    )
    return apply_recorded_points(event_results.with_mark(is_invalid, UNREADABLE_MARK))


def _find_contradictions(
    results: RawResults, event_results: EventResults, points: FloatArray, athletes: IntArray
) -> BoolArray:
    """Return a mask of the `athletes` whose points are out of order with those of an adjacent time on one table."""
    table_keys = _build_table_keys(results, event_results)[:, athletes]
    order = np.lexsort([points[athletes], event_results.scored_hundredths[athletes], *table_keys])
    sorted_athletes = athletes[order]
    is_same_table = ~np.diff(table_keys[:, order]).any(axis=0)
    # Equal times are in ascending order of points, so different points for one time are an increase too.
    is_increase = is_same_table & (np.diff(points[sorted_athletes]) > 0)
    is_contradicted = np.zeros(len(results), bool)
    is_contradicted[sorted_athletes[:-1][is_increase]] = True
    is_contradicted[sorted_athletes[1:][is_increase]] = True
    return is_contradicted


def _build_table_keys(results: RawResults, event_results: EventResults) -> IntArray:
    """Return (keys, athletes) codes for what can change the table: the group, the timing and the class."""
    is_hand_timed = event_results.broadcast_to_athletes([mark.is_hand_timed for mark in event_results.marks], int)
    keys = [results.group_ids, is_hand_timed]
    if classes := results.get_column("age_group"):
        keys.append(arrays.dictionary_encode(classes.map_texts(normalize_category).decode())[0])
    return np.array(keys)
