"""Reject the typed zeros of a group's latest event, if they are so many that they may stand for marks to come."""

from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.model import Competition
from heptascore.reading.cell_scoring import UNREADABLE_MARK
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.mark_parsing.placeholder_zeros import find_zeros
from heptascore.rules.marks import Status

# Zeros are ambiguous if at least this many athletes have one, and this fraction of those with a zero or a mark.
_MIN_ZERO_COUNT = 2
_MIN_ZERO_FRACTION = 0.2
_REASON = (
    "is one of several zeros in the latest event, and may mean no mark or a mark still to come. "
    "Write NM, DNF or DNS, or empty the cell"
)


def reject_ambiguous_zeros(results: RawResults, assignment: ContestAssignment, competition: Competition) -> Competition:
    """Return `competition` with each ambiguous zero unreadable, and add a cell error for it."""
    if not any(each.has_status(Status.NM) for each in competition.event_results):
        return competition
    groups = competition.group_index
    event_results = list(competition.event_results)
    has_later_marks = np.zeros(groups.group_count, bool)
    for index, current in reversed(list(enumerate(event_results))):
        has_marks = groups.has_any(current.is_valid)
        is_zero = (current.status == Status.NM) & groups.broadcast(has_marks & ~has_later_marks)
        has_later_marks |= has_marks
        if index > 0:
            # An athlete without a mark in the previous event either has probably withdrawn.
            is_zero &= event_results[index - 1].is_valid
        if is_zero.any():
            columns = results.events[assignment.event_codes[current.event]]
            is_ambiguous = _select_ambiguous(competition, is_zero & find_zeros(columns), current.is_valid)
            if is_ambiguous.any():
                errors = columns.attempts[0].marks.build_errors(results.names, is_ambiguous, _REASON)
                results.collector.add_cell_errors(errors)
                event_results[index] = current.with_mark(is_ambiguous, UNREADABLE_MARK)
                competition = replace(competition, event_results=tuple(event_results))
        if has_later_marks.all():
            break
    return competition


def _select_ambiguous(competition: Competition, is_zero: BoolArray, is_valid: BoolArray) -> BoolArray:
    """Return `is_zero` for the single meets that have many zeros, and no final list."""
    groups = competition.group_index
    zero_counts = groups.count(is_zero)
    mark_counts = groups.count(is_valid)
    is_ambiguous = (zero_counts >= _MIN_ZERO_COUNT) & (zero_counts >= _MIN_ZERO_FRACTION * (zero_counts + mark_counts))
    if not is_ambiguous.any():
        return np.zeros(len(competition), bool)
    for numbers in (competition.recorded_total, competition.recorded_place):
        if numbers is not None:
            # The list is final if it has every athlete with a mark, and omits those with a zero.
            is_ambiguous &= groups.has_any((is_valid & ~(numbers > 0)) | (is_zero & (numbers > 0)))
    if competition.recorded_place is not None:
        # Formulas place everyone at any stage, so places do not explain the zeros of a majority.
        is_ambiguous &= groups.has_any(is_zero & ~(competition.recorded_place > 0)) | (zero_counts > mark_counts)
    return np.asarray(is_zero & groups.broadcast(is_ambiguous & ~competition.is_group_list))
