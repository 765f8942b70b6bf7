"""The diagnostics of a fit: what limits it, and which athletes it leaves out."""

import numpy as np

from heptascore.analysis.pca_fit import find_dominant_variable
from heptascore.analysis.rankings import SMALL_FIELD_SIZE, Rankings
from heptascore.analysis.reference_populations import find_population
from heptascore.choices import Method
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList, OptionReference, Phrase
from heptascore.pca.engine import Model
from heptascore.results.comparison_text import get_ranking_label
from heptascore.rules.contests import Contest

_MAX_LISTED_ATHLETES = 12

CONSTANT_VARIABLES = DiagnosticType(
    "constant_variables",
    Severity.WARNING,
    "All values are equal in {variables}. A variable with no variance has weight 0.",
    published=SAME_AS_MESSAGE,
)
DOMINANT_VARIABLE = DiagnosticType(
    "dominant_variable",
    Severity.WARNING,
    "{variable} dominates this unscaled fit, making up {share:.0%} of PC1, because it has the largest variance. "
    "Unscaled weights depend on the units; a scaled fit gives every variable the same variance.",
    published=SAME_AS_MESSAGE,
)
RANKED_ON_SAVED_MODEL = DiagnosticType(
    "ranked_on_saved_model",
    Severity.INFO,
    "The ranking uses the weights of a saved model{model_size}; nothing was refitted.",
    published=SAME_AS_MESSAGE,
)
SMALL_FIT = DiagnosticType(
    "small_fit",
    Severity.WARNING,
    "PC1 was fitted on only {athlete_count} athletes. A small field overstates the variance that PC1 explains: with "
    "random marks in 7 events, it explains about 66% for 3 athletes and 38% for 8.",
    hint="For weights fitted on a larger field, use {larger_field_option}.",
    published=SAME_AS_MESSAGE,
)
ATHLETES_EXCLUDED_FROM_FIT = DiagnosticType(
    "athletes_excluded_from_fit",
    Severity.INFO,
    "The weights were fitted without {athletes}. An excluded athlete who has every mark is still ranked.",
    published=SAME_AS_MESSAGE,
)
ATHLETES_WITHOUT_PCA_RANK = DiagnosticType(
    "athletes_without_pca_rank",
    Severity.WARNING,
    "No {ranking_label} rank for {athletes}, because it needs a mark in every event. "
    "Both rankings cover only the other {ranked_count:,}.",
    published=SAME_AS_MESSAGE,
)
RANKED_ON_RECORDED_TOTALS = DiagnosticType(
    "ranked_on_recorded_totals",
    Severity.INFO,
    "The ranks on points and the agreement use the file's own totals.",
    published=SAME_AS_MESSAGE,
)
FAR_FROM_REFERENCE = DiagnosticType(
    "far_from_reference",
    Severity.WARNING,
    "{subject} far outside the reference population, whose totals are mostly {low} to {high}. The score still rewards "
    "every better mark, but there is no evidence that its weights suit athletes at this level.",
    published=SAME_AS_MESSAGE,
)


def create_reference_warning(subject: str, contest: Contest) -> Diagnostic:
    """Return the warning for a field of `contest`, which must have a population. `subject` ends with its verb."""
    population = find_population(contest)
    assert population is not None
    low, high = population.total_percentiles
    return FAR_FROM_REFERENCE.create(subject=subject, low=low, high=high)


def get_larger_field_option(contest: Contest) -> OptionReference:
    """Return the option that ranks a field of `contest` on the fit of a larger one."""
    return OptionReference("method", "reference") if find_population(contest) else OptionReference("model")


def collect_model_diagnostics(model: Model) -> list[Diagnostic]:
    diagnostics = []
    if constant_variables := [model.variables[index] for index in np.flatnonzero(model.variable_std_dev == 0)]:
        diagnostics.append(CONSTANT_VARIABLES.create(variables=constant_variables))
    if dominant := find_dominant_variable(model):
        variable, share = dominant
        diagnostics.append(DOMINANT_VARIABLE.create(variable=variable, share=share))
    return diagnostics


def collect_fit_diagnostics(rankings: Rankings, method: Method | None = None) -> list[Diagnostic]:
    """Return the diagnostics of the ranking by `method`, which defaults to the method in use."""
    diagnostics = _collect_method_diagnostics(rankings, method or rankings.method)
    competition = rankings.standings.competition
    if method is None and rankings.stack.is_far_from_reference:
        diagnostics.append(create_reference_warning("This field lies", competition.contest))
    if rankings.excluded_athletes:
        excluded_names = [competition.get_name(athlete) for athlete in rankings.excluded_athletes]
        diagnostics.append(ATHLETES_EXCLUDED_FROM_FIT.create(athletes=excluded_names))
    is_unranked = rankings.standings.is_placed.copy()
    is_unranked[rankings.ranked_athletes] = False
    unranked_athletes = np.flatnonzero(is_unranked)
    if len(unranked_athletes):
        listed_names = list(map(competition.get_name, unranked_athletes[:_MAX_LISTED_ATHLETES].tolist()))
        athletes = ItemList(listed_names, len(unranked_athletes), _MAX_LISTED_ATHLETES)
        ranked_count = len(rankings.ranked_athletes)
        label = get_ranking_label(method or rankings.method)
        diagnostics.append(
            ATHLETES_WITHOUT_PCA_RANK.create(ranking_label=label, athletes=athletes, ranked_count=ranked_count)
        )
    if rankings.has_recorded_totals:
        diagnostics.append(RANKED_ON_RECORDED_TOTALS.create())
    return diagnostics


def _collect_method_diagnostics(rankings: Rankings, method: Method) -> list[Diagnostic]:
    if method == "reference" or rankings.model is None:
        return []
    athlete_count = rankings.model.row_count
    diagnostics = collect_model_diagnostics(rankings.model)
    if rankings.is_saved_model:
        model_size = Phrase(" of {athlete_count:count athlete}", athlete_count=athlete_count) if athlete_count else ""
        diagnostics.append(RANKED_ON_SAVED_MODEL.create(model_size=model_size))
    if athlete_count and athlete_count < SMALL_FIELD_SIZE and method != "equal":
        option = get_larger_field_option(rankings.standings.competition.contest)
        diagnostics.append(SMALL_FIT.create(athlete_count=athlete_count, larger_field_option=option))
    return diagnostics
