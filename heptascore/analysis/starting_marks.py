"""The events that a multi-event target covers, and the mark from which each target starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from heptascore.analysis.athlete_history import Performance
from heptascore.analysis.profiles import Profile, find_best_marks
from heptascore.competition.model import EventResults
from heptascore.competition.stages import reopen_events_for_athlete
from heptascore.competition.standings import AthleteState, Standings
from heptascore.rules.marks import NO_ENTRY, Mark

# These are the documented values of the `start` column. "own" is a mark from the athlete's only performance.
type StartSource = Literal["best", "own", "typical"]


class StartingMark(NamedTuple):
    source: StartSource
    mark: Mark


@dataclass(frozen=True)
class Baseline:
    """What is known of an athlete before her targets are planned."""

    open_event_indices: list[int]  # the events that need a target
    total_so_far: int  # from the other events
    starting_marks: dict[int, StartingMark]  # by event index, wherever she has a mark or a personal best
    profile: Profile  # of `starting_marks`


def build_baseline(performances: Sequence[Performance], personal_bests: Sequence[EventResults] | None) -> Baseline:
    """Return the baseline for the last of `performances`, or for her next competition if that one is finished.

    `personal_bests` has an item for each event, indexed like the athletes of the last performance's competition. A
    personal best is the starting mark of an open event, unless a mark in `performances` scores more.
    """
    current = performances[-1]
    athlete = current.athlete
    contest = current.loaded.standings.competition.contest
    event_indices = range(len(contest.events))
    completed_indices = _find_completed_events(current, is_in_season=len(performances) > 1)
    open_indices = [index for index in event_indices if index not in completed_indices]

    best_profile = find_best_marks(performances, contest).profile
    source: StartSource = "own" if len(performances) == 1 and not current.is_log_entry else "best"
    starting_marks = {
        index: StartingMark(source, best_profile.marks[index]) for index in best_profile.valid_event_indices
    }
    if personal_bests is not None:
        for index in open_indices:
            results = personal_bests[index]
            if results.is_valid[athlete] and results[athlete].points >= best_profile.marks[index].points:
                starting_marks[index] = StartingMark("best", results[athlete])

    marks = [starting_marks[index].mark if index in starting_marks else NO_ENTRY for index in event_indices]
    total_so_far = sum(current.get_mark(index).points for index in completed_indices)
    return Baseline(open_indices, total_so_far, starting_marks, Profile(contest, marks))


def _find_completed_events(performance: Performance, *, is_in_season: bool) -> list[int]:
    """Return the indices of the events with an entry if `performance` is in progress, and otherwise none."""
    loaded, athlete = performance
    standings = reopen_events_for_athlete(loaded.standings, athlete)
    # In a season's list, the other rows are complete while the current one still lacks its last events.
    is_in_progress = bool(standings.remaining_results) or (is_in_season and _lacks_only_last_events(standings, athlete))
    if not is_in_progress:
        return []
    event_results = loaded.standings.competition.event_results
    return [index for index, results in enumerate(event_results) if results.has_entry[athlete]]


def _lacks_only_last_events(standings: Standings, athlete: int) -> bool:
    if standings.state[athlete] != AthleteState.INCOMPLETE:
        return False
    has_entry = [bool(results.has_entry[athlete]) for results in standings.competition.event_results]
    return has_entry == sorted(has_entry, reverse=True)
