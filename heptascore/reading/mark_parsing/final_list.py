"""Let a file's final places and totals settle who finished."""

from dataclasses import replace

import numpy as np

from heptascore.arrays import BoolArray
from heptascore.competition.model import Competition
from heptascore.competition.progress import NO_EVENT, compute_progress
from heptascore.competition.standings import AthleteState, Standings
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.reading.annotation.columns import match_annotations
from heptascore.reading.annotation.vocabulary import Topic
from heptascore.reading.extraction.raw_results import RawResults
from heptascore.reading.mark_parsing.finish_status import UNFINISHED_CONTEST, insert_dns, report_athletes
from heptascore.rules.marks import Mark, Status

PLACED_WITHOUT_MARK = DiagnosticType(
    "placed_without_mark",
    Severity.WARNING,
    "The file places {athletes} on the sum of the other events, so a missing mark counts as NM.",
    published=SAME_AS_MESSAGE,
)


def apply_final_list(results: RawResults, competition: Competition) -> Competition:
    """Return the competition with NM for an empty cell of a placed athlete, and DNS for one whom the list omits."""
    has_list = competition.recorded_place is not None or competition.recorded_total is not None
    # The totals of a stored meet are from before its edits, so they settle nothing.
    if not has_list or results.table.meet_sheet:
        return competition
    statuses = np.array([each.status for each in competition.event_results])
    is_empty = statuses == Status.EMPTY
    if not is_empty.any():
        return competition
    groups = competition.group_index
    standings = Standings(competition, tuple(range(len(statuses))))
    progress = compute_progress(competition)
    is_final = progress.is_held.all(axis=0) & (progress.in_progress_event_indices == NO_EVENT)
    is_open = (standings.state == AthleteState.INCOMPLETE) & (statuses != Status.UNREADABLE).all(axis=0)
    is_open &= groups.broadcast(is_final & ~competition.is_group_list)
    is_open &= ~match_annotations(results.annotations, lambda each: each.topic is Topic.INCOMPLETE, len(results))
    # Formulas place everyone, so a place does not show that an athlete who lacks the last two events finished.
    is_finisher = is_open & _find_placed_on_sum(standings) & ~is_empty[-2:].all(axis=0)
    has_stopped = is_open & _find_omitted(standings)
    report_athletes(results, PLACED_WITHOUT_MARK, is_finisher)
    report_athletes(results, UNFINISHED_CONTEST, has_stopped)
    event_results = [
        each.with_mark(is_finisher & is_event_empty, Mark(Status.NM))
        for each, is_event_empty in zip(competition.event_results, is_empty, strict=True)
    ]
    return replace(competition, event_results=tuple(insert_dns(event_results, has_stopped)))


def _find_placed_on_sum(standings: Standings) -> BoolArray:
    competition = standings.competition
    if competition.recorded_place is None or competition.recorded_total is None:
        return np.zeros(len(competition), bool)
    return np.asarray((competition.recorded_place > 0) & (competition.recorded_total == standings.total))


def _find_omitted(standings: Standings) -> BoolArray:
    """Return a mask of the athletes without a place, or else a total, in the groups where every finisher has one."""
    competition = standings.competition
    groups = competition.group_index
    is_omitted = np.zeros(len(competition), bool)
    for numbers in (competition.recorded_total, competition.recorded_place):
        if numbers is not None:
            has_number = numbers > 0
            is_list = groups.has_any(standings.is_placed) & ~groups.has_any(standings.is_placed & ~has_number)
            is_omitted = np.where(groups.broadcast(is_list), ~has_number, is_omitted)
    return is_omitted
