"""From a command's options to the settings of a ranking, with the errors for data that cannot support them."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from heptascore.analysis.group_rankings import GroupRankings
from heptascore.analysis.rankings import Rankings
from heptascore.analysis.reference_populations import POPULATION_KEYS, find_population
from heptascore.analysis.stack_rankings import (
    MIN_COVARIANCE_ATHLETES,
    MIN_PC1_ATHLETES,
    MIN_PC1_EVENTS,
    RankingSettings,
)
from heptascore.arrays import IntArray
from heptascore.choices import SortOrder
from heptascore.competition.standings import Standings
from heptascore.context import format_option
from heptascore.errors import HeptascoreError, TooFewAthletesError
from heptascore.options import CompareOptions, RankOptions, require_choice, to_value_list
from heptascore.pca.engine import Model
from heptascore.pca.storage import build_variable_mismatch_error
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.columns import format_athlete_names
from heptascore.text import format_count, format_list


def get_sort_order(options: CompareOptions) -> SortOrder:
    sort = options.get("sort", "official")
    require_choice("sort", sort, get_args(SortOrder))
    return sort


def build_ranking_settings(
    saved_model: Model | None, options: RankOptions, excluded_athletes: Sequence[int] = (), *, has_other_groups: bool
) -> RankingSettings:
    """Return the settings in `options`. The caller resolves the names in `exclude` to `excluded_athletes`."""
    method = options.get("method", "auto")
    return RankingSettings(
        method=None if method == "auto" else method,
        is_scaled=options.get("scale", True),
        saved_model=saved_model,
        excluded_athletes=sorted(set(excluded_athletes)),
        use_recorded_totals=options.get("recorded_totals", False),
        has_other_groups=has_other_groups,
    )


def rank_competition(loaded: LoadedCompetitions, saved_model: Model | None, options: RankOptions) -> Rankings:
    """Return the rankings of a single competition. Raise `TooFewAthletesError` if it has no PCA ranking."""
    standings = loaded.standings
    competition = standings.competition
    excluded_athletes = [competition.find_athlete(name) for name in to_value_list(options.get("exclude"))]
    settings = build_ranking_settings(saved_model, options, excluded_athletes, has_other_groups=bool(loaded.group_name))
    validate_ranking_settings(standings, settings)
    if not standings.events:
        raise TooFewAthletesError(f"{competition.source_label} has no finished event to rank on. `score` needs none.")
    group_rankings = GroupRankings(standings, settings)
    if not group_rankings.has_ranking.all():
        raise _build_too_few_athletes_error(group_rankings)
    return Rankings(group_rankings)


def validate_ranking_settings(standings: Standings, settings: RankingSettings) -> None:
    """Raise an error if a single competition lacks the population, the events or the totals that `settings` need."""
    if settings.method == "reference" and find_population(standings.competition.contest) is None:
        raise HeptascoreError(
            f"This contest has no reference population. There is one for the {format_list(POPULATION_KEYS)}, "
            f"and for any contest made of the events of one of them. Leave out {format_option('method')}."
        )
    codes = [event.code for event in standings.events]
    if settings.saved_model and codes and sorted(codes) != sorted(settings.saved_model.variables):
        raise build_variable_mismatch_error(settings.saved_model.variables, codes)
    if settings.use_recorded_totals:
        _require_recorded_totals(standings)


def find_athletes_without_recorded_total(standings: Standings) -> IntArray:
    """Return the indices into the competition of the ranked athletes for whom the source has no total."""
    recorded_totals = standings.competition.recorded_total
    athletes = standings.complete_athletes
    return athletes if recorded_totals is None else athletes[np.isnan(recorded_totals[athletes])]


def _require_recorded_totals(standings: Standings) -> None:
    athletes = find_athletes_without_recorded_total(standings)
    if not len(athletes):
        return
    competition = standings.competition
    hint = f"Leave out {format_option('recorded_totals', True)}."
    if competition.recorded_total is None:
        raise HeptascoreError(f"{competition.source_label} has no totals of its own at this stage. {hint}")
    names = format_athlete_names(competition, athletes)
    raise HeptascoreError(f"{competition.source_label} gives no total for {names}. {hint}")


def _build_too_few_athletes_error(group_rankings: GroupRankings) -> TooFewAthletesError:
    standings = group_rankings.standings
    source_label = standings.competition.source_label
    has_exclusion = bool(group_rankings.settings.excluded_athletes)
    requested_method = group_rankings.settings.get_requested_method(has_exclusion=has_exclusion)
    fitted_count = sum(stack.fitted_count for stack in group_rankings.stacks)
    needs_pc1 = requested_method in ("pc1", "nonnegative")
    min_count = MIN_PC1_ATHLETES if needs_pc1 else MIN_COVARIANCE_ATHLETES

    if needs_pc1 and len(standings.events) < MIN_PC1_EVENTS:
        cause = f"A PC1 needs at least {MIN_PC1_EVENTS} finished events, and {source_label} has 1"
    elif fitted_count >= min_count:
        cause = f"Every athlete in {source_label} has the same marks, so no score can separate them"
    else:
        cause = f"{source_label} has {format_count(fitted_count, 'athlete')} with a mark in every event"
        if has_exclusion:
            cause += " and not excluded"
        if standings.what_ifs and requested_method is None:
            cause += " before the what-if"
        if fitted_count:
            cause += f", and a fit needs at least {min_count}"

    hint = "Use `score` for the standings"
    if fitted_count:
        suggests_reference = requested_method and find_population(standings.competition.contest)
        option = format_option("method", "reference") if suggests_reference else format_option("model")
        hint += f", or {option} to use weights fitted on another field"
    return TooFewAthletesError(f"{cause}. {hint}.")
