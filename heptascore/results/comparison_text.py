"""Sentences about a comparison, shared by the terminal and the report. Each may be published."""

from collections import defaultdict
from collections.abc import Iterable
from typing import SupportsFloat

import numpy as np

from heptascore.analysis.rankings import Rankings
from heptascore.analysis.stack_rankings import (
    MIN_BROAD_ATHLETES_PER_EVENT,
    MIN_BROAD_VARIANCE_SHARE,
    MIN_PC1_ATHLETES,
    MIN_PC1_EVENTS,
)
from heptascore.analysis.weightings import Weighting
from heptascore.choices import Method
from heptascore.competition.standings import Standings
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.output.table import format_number
from heptascore.results.columns import format_event_names
from heptascore.rules.events import Event, EventKind
from heptascore.text import capitalize_first, format_count, format_list, format_ordinal, join_sentences

SCORE_NAMES = {
    "pc1": "PC1",
    "nonnegative": "the nonnegative score",
    "equal": "the equal-weight score",
    "reference": "the reference PC1",
}
SHORT_NAMES = {"pc1": "PC1", "nonnegative": "nonnegative", "equal": "equal-weight", "reference": "reference PC1"}
PC1_DEFINITION = (
    "Principal component analysis (PCA) finds the weighted sum of the marks that varies most between athletes: "
    "the first principal component (PC1)."
)
SHARED_MARKS_CAVEAT = "Both rankings come from the same marks, so high agreement does not show that either is right."
_OTHER_DEFINITIONS = {
    "nonnegative": "The nonnegative score is found in the same way, but a better mark may never lower it.",
    "equal": "The equal-weight score uses no PCA: it adds up the marks, each in standard deviations of the field.",
}
# Agreement is called weak below this Spearman correlation with the totals.
_WEAK_AGREEMENT_THRESHOLD = 0.8
# A negative weight of smaller magnitude changes few ranks.
_SLIGHT_PENALTY_THRESHOLD = 0.1
_MAX_SPRINT_METRES = 400
_MAX_LISTED_MOVES = 4

RANKING_METHOD = DiagnosticType("ranking_method", Severity.INFO, "{description}", published=SAME_AS_MESSAGE)
PENALISED_EVENTS = DiagnosticType("penalised_events", Severity.WARNING, "{description}", published=SAME_AS_MESSAGE)


def format_coefficient(value: SupportsFloat, decimals: int = 3) -> str:
    return format_number(float(value), f".{decimals}f") or "undefined"


def is_weak_agreement(rankings: Rankings, method: Method) -> bool:
    return bool(rankings.get_agreement(method).spearman < _WEAK_AGREEMENT_THRESHOLD)


def get_totals_name(rankings: Rankings) -> str:
    if rankings.has_recorded_totals:
        return "the file's totals"
    return "the official totals" if rankings.standings.competition.contest.is_official else "the totals"


def get_ranking_label(method: Method) -> str:
    """Return the word before "ranking", "rank" or "score" for `method`. Only `equal` uses no PCA."""
    return SHORT_NAMES[method] if method == "equal" else "PCA"


def get_common_ranking_label(methods: Iterable[Method]) -> str:
    """Return the label that all of `methods` share, or "second" if only some of them use a PCA."""
    labels = set(map(get_ranking_label, methods))
    return labels.pop() if len(labels) == 1 else "second"


def get_displayed_methods(rankings: Rankings) -> list[Method]:
    """Return the methods to show to people. `nonnegative` corrects PC1, so it is shown only if either was requested."""
    shows_nonnegative = rankings.requested_method in ("pc1", "nonnegative")
    return [method for method in rankings.available_methods if shows_nonnegative or method != "nonnegative"]


def build_method_diagnostics(rankings: Rankings) -> list[Diagnostic]:
    """Return the paragraphs that open a result: the method in use, or its penalised events and the alternatives."""
    if not rankings.chosen.weighting.penalised:
        definitions = (PC1_DEFINITION, _OTHER_DEFINITIONS.get(rankings.method))
        return [RANKING_METHOD.create(description=join_sentences(*definitions, _describe_method(rankings)))]
    return [
        PENALISED_EVENTS.create(description=join_sentences(PC1_DEFINITION, _describe_penalty(rankings))),
        RANKING_METHOD.create(description=_describe_alternatives(rankings)),
    ]


def describe_ranking_score(method: Method) -> str:
    """Return a clause that names the score by which `method` ranks: `The PCA ranking is by the reference PC1`."""
    subject = "The second ranking" if method == "equal" else "The PCA ranking"
    return f"{subject} is by {SCORE_NAMES[method]}"


def _describe_method(rankings: Rankings) -> str:
    method = rankings.method
    population = rankings.population
    if method == "pc1":
        fit_source = "the saved model's" if rankings.is_saved_model else "this field's own"
        return f"The PCA ranking is by {fit_source} PC1, on which a better mark never lowers the score."
    clause = describe_ranking_score(method)
    if method == "reference" and population:
        clause += f", fitted on {population.performance_count:,} {population.contest.name}s"
    if rankings.requested_method:
        return f"{clause}, as requested."
    reason = describe_pc1_rejection(rankings)
    if method == "equal":
        reason += ", and this contest has no reference population"
    return f"{clause}, because {reason}."


def describe_pc1_rejection(rankings: Rankings) -> str:
    """Return a clause that says why `auto` does not select the field's own PC1."""
    stack = rankings.stack
    if len(rankings.events) < MIN_PC1_EVENTS:
        return f"PC1 needs at least {MIN_PC1_EVENTS} finished events"
    if stack.fitted_count < MIN_PC1_ATHLETES:
        return f"a field needs at least {MIN_PC1_ATHLETES} athletes with every mark to have its own PC1"
    if not rankings.has_pc1:
        return "this field's marks do not determine a unique PC1"
    if stack.settings.has_other_groups:
        return "that puts all the competitions in the source on the same scale"
    if penalised_events := rankings.pc1_penalised_events:
        return f"this field's own PC1 would lower the score for a better mark in {format_event_names(penalised_events)}"
    if not stack.is_large_enough:
        min_count = MIN_BROAD_ATHLETES_PER_EVENT * len(rankings.events)
        return (
            f"a field of {stack.fitted_count} is too small to rank on its own PC1, "
            f"which needs at least {min_count} athletes"
        )
    share = float(rankings.pc1.weighting.variance_share)
    return (
        f"this field's own PC1 explains only {share:.1%} of the variance of its marks, "
        f"less than the {MIN_BROAD_VARIANCE_SHARE:.0%} required of a measure of all-round ability"
    )


def describe_own_pc1(rankings: Rankings) -> str | None:
    """Return a summary of the field's own PC1, if it has one and an unrelated method is in use."""
    if rankings.method not in ("reference", "equal") or not rankings.has_pc1:
        return None
    spearman = format_coefficient(rankings.get_agreement("pc1").spearman, 4)
    predicate = f"has a Spearman correlation of {spearman} with {get_totals_name(rankings)}"
    if contrast := _describe_contrast(rankings.pc1.weighting):
        predicate = f"{contrast}, and {predicate}"
    owner = "The saved model's" if rankings.is_saved_model else "This field's own"
    return join_sentences(f"{owner} PC1 {predicate}.", _describe_leader_rank(rankings, "pc1", "that PC1"))


def _describe_penalty(rankings: Rankings) -> str:
    weighting = rankings.chosen.weighting
    method = rankings.method
    score_name = SCORE_NAMES[method]
    is_slight = weighting.weights.min() > -_SLIGHT_PENALTY_THRESHOLD
    qualifier = " slightly" if is_slight else ""
    sentences: list[str | None] = [
        f"{capitalize_first(score_name)} penalises {format_event_names(weighting.penalised)}: "
        f"a better mark there lowers the score{qualifier}."
    ]
    if not is_slight and (contrast := _describe_contrast(weighting)):
        sentences.append(f"It {contrast}.")
    sentences.append(_describe_leader_rank(rankings, method, score_name))
    if is_weak_agreement(rankings, method):
        spearman = format_coefficient(rankings.get_agreement(method).spearman, 2)
        sentences.append(
            f"{capitalize_first(score_name)} agrees only weakly with {get_totals_name(rankings)} "
            f"(Spearman correlation {spearman}), so it should not be read as a ranking of this field."
        )
    return join_sentences(*sentences)


def _describe_leader_rank(rankings: Rankings, method: Method, score_name: str) -> str | None:
    """Return a sentence with the rank by `method` of the leader on points, or None if that rank is 1."""
    leader_index = int(rankings.official_rank.argmin())
    rank = int(rankings.get_ranking(method).ranks.min_rank[leader_index])
    if rank == 1:
        return None
    is_winner = rankings.places[rankings.ranked_athletes[leader_index]] == 1
    place = "first" if is_winner else format_official_place(rankings, leader_index)
    return f"{rankings.get_name(leader_index)}, {place} on points, is {format_ordinal(rank)} on {score_name}."


def _describe_alternatives(rankings: Rankings) -> str:
    equal_sentence = "The equal rank gives every event the same weight."
    if rankings.method != "pc1":
        return equal_sentence
    ignored_events = rankings.get_ranking("nonnegative").weighting.ignored
    consequence = f", and so ignores {format_event_names(ignored_events)}" if ignored_events else ""
    return f"The nonnegative rank allows no negative weight{consequence}. {equal_sentence}"


def _get_ability_name(event: Event) -> str:
    if event.is_race:
        return "speed" if event.metres <= _MAX_SPRINT_METRES else "endurance"
    return "jumping" if event.kind is EventKind.JUMP else "throwing"


def _describe_contrast(weighting: Weighting) -> str | None:
    """Return a predicate that names the abilities with the most positive and the most negative summed weights."""
    weight_by_ability = defaultdict[str, float](float)
    for event, weight in zip(weighting.events, weighting.weights, strict=True):
        weight_by_ability[_get_ability_name(event)] += weight
    rewarded = max(weight_by_ability, key=weight_by_ability.__getitem__)
    penalised = min(weight_by_ability, key=weight_by_ability.__getitem__)
    if weight_by_ability[rewarded] > 0 and weight_by_ability[penalised] < -_SLIGHT_PENALTY_THRESHOLD:
        return f"rewards {rewarded} and penalises {penalised}"
    return None


def describe_agreement(rankings: Rankings) -> str:
    agreement = rankings.get_agreement(rankings.method)
    pearson, spearman, kendall = (format_coefficient(value, 4) for value in agreement.stack_coefficients())
    return (
        f"Agreement of {SCORE_NAMES[rankings.method]} with {get_totals_name(rankings)}: "
        f"Pearson {pearson}, Spearman {spearman}, Kendall tau-b {kendall}. "
        "These are correlations, where 1 is perfect agreement. The two rankings put "
        f"{int(agreement.discordant_pair_count):,} of {format_count(agreement.pair_count, 'pair')} "
        "of athletes in opposite orders."
    )


def describe_shared_marks(rankings: Rankings) -> str:
    if rankings.method == "equal" or "equal" not in rankings.available_methods:
        return SHARED_MARKS_CAVEAT
    return f'{SHARED_MARKS_CAVEAT} As a baseline, use the "equal" method, which gives every event the same weight.'


def describe_method_agreement(rankings: Rankings) -> str:
    entries = (
        f"{method} {format_coefficient(rankings.get_agreement(method).spearman, 4)}"
        for method in get_displayed_methods(rankings)
    )
    return f"Spearman correlation by method: {', '.join(entries)}."


def format_official_place(rankings: Rankings, ranked_index: int) -> str:
    """Return the athlete's place, with the official rank if that differs: `3rd (2nd of those ranked)`."""
    place = int(rankings.places[rankings.ranked_athletes[ranked_index]])
    rank = int(rankings.official_rank[ranked_index])
    if place == rank:
        return format_ordinal(place)
    return f"{format_ordinal(place)} ({format_ordinal(rank)} of those ranked)"


def describe_rank_changes(rankings: Rankings) -> str:
    podium = rankings.podium
    podium_summary = f"Podium: {rankings.podium_overlap:,} of {len(podium):,} in both rankings"
    is_reordered = rankings.rank_change[np.isin(rankings.ranked_athletes, podium)].any()
    if is_reordered and rankings.podium_overlap == len(podium):
        podium_summary += ", in another order"
    unranked_athletes = podium[~np.isin(podium, rankings.ranked_athletes)]
    if len(unranked_athletes):
        names = (
            f"{rankings.standings.competition.get_name(athlete)} ({format_ordinal(rankings.places[athlete])})"
            for athlete in unranked_athletes
        )
        verb = "has" if len(unranked_athletes) == 1 else "have"
        label = get_ranking_label(rankings.method)
        podium_summary += f"; {format_list(names, total_count=len(unranked_athletes))} {verb} no {label} rank"
    moves = [_describe_move(rankings, index) for index in rankings.find_largest_moves(_MAX_LISTED_MOVES)]
    if moves:
        return f"{podium_summary}. Largest changes of rank: {format_list(moves)}."
    subject = "No other athlete" if len(unranked_athletes) else "No athlete"
    return f"{podium_summary}. {subject} changes rank."


def _describe_move(rankings: Rankings, ranked_index: int) -> str:
    pca_rank = format_ordinal(rankings.chosen.ranks.min_rank[ranked_index])
    return f"{rankings.get_name(ranked_index)} {format_official_place(rankings, ranked_index)} to {pca_rank}"


def describe_variance_share(rankings: Rankings) -> str:
    method = rankings.method
    is_unscaled = method in ("pc1", "nonnegative") and rankings.model is not None and not rankings.model.is_scaled
    marks = "unscaled marks" if is_unscaled else "standardised marks"
    if method == "reference" or rankings.is_saved_model:
        marks += (
            " in the reference population" if method == "reference" else " in the field that the model was fitted on"
        )
        if not np.isnan(field_share := rankings.compute_field_variance_share(method)):
            marks += f", and {field_share:.1%} in this field"
    share = float(rankings.chosen.weighting.variance_share)
    return f"{capitalize_first(SCORE_NAMES[method])} explains {share:.1%} of the variance of the {marks}."


def format_formula(weighting: Weighting) -> str:
    """Return the formula of the score, with enough digits to reproduce it to the two decimals that are printed."""
    formula = f"score = {weighting.constant:.4f}"
    for event, coefficient in zip(weighting.events, weighting.score_per_unit, strict=True):
        if event not in weighting.ignored:
            sign = "-" if coefficient < 0 else "+"
            formula += f" {sign} {abs(coefficient):.6f}*{event.code}"
    return formula


def describe_mark_adjustment(standings: Standings) -> str:
    """Return the adjective for scored marks that differ from the recorded ones."""
    return "age-graded" if standings.competition.age_groups is not None else "corrected for hand timing"
