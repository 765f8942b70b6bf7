"""A notice for a group whose times are all in tenths, as hand times are."""

import re

import numpy as np

from heptascore.competition.model import Competition
from heptascore.diagnostics.diagnostic import DiagnosticType, Severity
from heptascore.options import ScoringOptions
from heptascore.reading.contest_inference.assignment import ContestAssignment
from heptascore.reading.extraction.raw_results import RawResults

# One electronic time in ten ends in a zero, which a spreadsheet drops.
_MIN_TIME_COUNT = 3
_TWO_DECIMALS = re.compile(r"[\d:]*\d[.,]\d\d")

ALL_TIMES_IN_TENTHS = DiagnosticType(
    "all_times_in_tenths",
    Severity.WARNING,
    "Every time is in tenths, and is scored as electronic.",
    hint="If they are hand times, write h after each. If the input has only hand times, use {option.hand_timed:all}.",
    published="Every time is in tenths, and is scored as electronic.",
)


def report_unexplained_tenths(
    results: RawResults, assignment: ContestAssignment, competition: Competition, options: ScoringOptions
) -> None:
    if "timing" in results.roles or options.get("hand_timed"):
        return
    groups = results.group_index
    time_counts = np.zeros(groups.group_count, int)
    is_explained = np.zeros(groups.group_count, bool)
    for event_results in competition.event_results:
        event = event_results.event
        if event.is_race and event in assignment.event_codes:
            is_other_time = [mark.is_hand_timed or mark.hundredths % 10 > 0 for mark in event_results.marks]
            is_explained |= groups.has_any(event_results.broadcast_to_athletes(is_other_time, bool))
            if is_explained[assignment.group_ids].all():
                return
            cells = results.events[assignment.event_codes[event]].attempts[0].marks
            if event.hand_correction:
                is_explained |= groups.has_any(cells.match(_TWO_DECIMALS.match))
                time_counts += groups.count(event_results.is_valid)
    group_ids = np.flatnonzero((time_counts >= _MIN_TIME_COUNT) & ~is_explained)
    results.collector.add_to_groups(group_ids, ALL_TIMES_IN_TENTHS.create())
