"""Select the competitions that have exactly one event left, and report those that do not."""

import numpy as np

from heptascore.api.personal_bests import read_bests
from heptascore.api.sources import Source
from heptascore.competition.stages import reopen_events_for_athlete
from heptascore.competition.standings import AthleteState, Standings
from heptascore.context import format_command, format_option
from heptascore.errors import HeptascoreError
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.columns import format_athlete_names
from heptascore.results.last_event_sheets import SheetGroup
from heptascore.text import format_count, replace_control_characters


def select_sheet_groups(
    competitions: CompetitionSet, bests: Source | None, bests_sheet: str | int | None
) -> list[SheetGroup]:
    """Return the groups that have one event left, each with its personal bests. Raise if there is none."""
    groups = []
    # The keys are what `read_bests` depends on: the contest, and whether it is age-graded.
    bests_cache: dict[tuple[object, bool], LoadedCompetitions] = {}
    for group_id in range(len(competitions)):
        loaded = competitions.get_group(group_id)
        competition = loaded.competition
        if competition.is_list:
            continue
        standings = reopen_last_event(loaded.standings)
        if len(standings.remaining_results) != 1:
            continue
        cache_key = (competition.contest, competition.age_groups is not None)
        if bests is not None and cache_key not in bests_cache:
            bests_cache[cache_key] = _read_group_bests(bests, bests_sheet, loaded)
        groups.append(SheetGroup(group_id, loaded, standings, bests_cache.get(cache_key)))
    if not groups:
        raise _build_no_sheet_error(competitions.get_group(0))
    return groups


def build_stage_error(standings: Standings, requirement: str, alternative: str) -> HeptascoreError:
    """Return the error for `standings` without exactly one remaining event. The arguments start its two sentences."""
    competition = standings.competition
    remaining_count = len(standings.remaining_results)
    if remaining_count == 2 and len(standings.awaited_athletes):
        names = format_athlete_names(competition, standings.awaited_athletes)
        hint = f"enter a mark or DNS in {standings.remaining_results[0].event.code} for {names}"
    elif remaining_count:
        hint = f"for a forecast of the places, use {format_command('project')}"
    else:
        hint = f"for the standings before the last event, use {format_option('after', competition.contest.codes[-2])}"
    return HeptascoreError(
        f"{requirement} with one event left, and {competition.source_label} has "
        f"{format_count(remaining_count, 'event')} left. {alternative}; or {hint}."
    )


def _read_group_bests(bests: Source, sheet: str | int | None, loaded: LoadedCompetitions) -> LoadedCompetitions:
    """Return `read_bests` for one group. If it is one of several, an error names it and says how to omit it."""
    try:
        return read_bests(bests, sheet, loaded)
    except HeptascoreError as error:
        if loaded.group_name:
            group_name = replace_control_characters(loaded.group_name)
            hint = f"The bests must fit every group; to choose one group, use {format_option('where', 'group=NAME')}."
            error.args = (f"{group_name}: {error}\n{hint}",)
        raise


def reopen_last_event(standings: Standings) -> Standings:
    """Return the standings before the last event if it is counted while an athlete awaits it, else `standings`."""
    if standings.remaining_results:
        return standings
    for athlete in np.flatnonzero(standings.state == AthleteState.INCOMPLETE).tolist():
        reopened_standings = reopen_events_for_athlete(standings, athlete)
        if len(reopened_standings.remaining_results) == 1:
            return reopened_standings
    return standings


def _build_no_sheet_error(loaded: LoadedCompetitions) -> HeptascoreError:
    alternative = f"Give {format_option('athlete')} and {format_option('total')}"
    if loaded.competition.is_list:
        return HeptascoreError(
            f"{loaded.competition.source_label} is a list of performances, and the margins are for one competition. "
            f"{alternative}; or choose a competition with {format_option('where')}."
        )
    return build_stage_error(loaded.standings, "The margins are computed", alternative)
