"""Tell a zero that a sheet shows while it waits for a mark from a zero that means no mark."""

from collections.abc import Mapping, Sequence

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.groups import GroupIndex
from heptascore.competition.model import EventResults
from heptascore.reading.classification.value_heuristics import parse_leading_number
from heptascore.reading.extraction.raw_results import EventColumns
from heptascore.rules.events import Event
from heptascore.rules.marks import NO_ENTRY, Status


def clear_placeholder_zeros(
    event_results: Sequence[EventResults], columns_by_event: Mapping[Event, EventColumns], groups: GroupIndex
) -> list[EventResults]:
    """Return the results with a zero made empty where nobody in the group has a mark, or only such zeros follow it."""
    cleared = list(event_results)
    if not any(results.has_status(Status.NM) for results in event_results):
        return cleared
    only_placeholders_follow = np.zeros(len(groups.ids), bool)
    for index, results in reversed(list(enumerate(event_results))):
        is_placeholder = np.zeros(len(groups.ids), bool)
        has_marks = groups.has_any(results.is_valid)
        is_no_mark = results.status == Status.NM
        if is_no_mark.any():
            columns = columns_by_event[results.event]
            may_be_placeholder = ~groups.broadcast(has_marks) | only_placeholders_follow | _find_untried(columns)
            is_placeholder = is_no_mark & find_zeros(columns) & may_be_placeholder
            cleared[index] = results.with_mark(is_placeholder, NO_ENTRY)
        is_in_use = groups.broadcast(has_marks | groups.has_any(is_no_mark))
        only_placeholders_follow = is_placeholder | (only_placeholders_follow & ~is_in_use)
    return cleared


def find_zeros(columns: EventColumns) -> BoolArray:
    """Return who has nothing but zeros and empty cells."""
    is_zero = [
        column.marks.broadcast_flags([not text or parse_leading_number(text) == 0 for text in column.marks.texts])
        for column in columns.attempts
    ]
    return np.asarray(np.logical_and.reduce(is_zero))


def _find_untried(columns: EventColumns) -> BoolArray:
    """Return who has a stated best and no attempts. Delimited text does not show that it was a formula."""
    stated, *attempts = columns.attempts
    if stated.is_attempt or not attempts:
        return np.zeros(len(columns.is_listed), bool)
    return np.asarray(np.logical_and.reduce([column.marks.is_blank for column in attempts]))
