"""The result of `stability`: the sensitivity of the PC1 ranking to the sample of athletes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, override

import numpy as np
lazy import pandas as pd

from heptascore import arrays, limits
from heptascore.analysis.agreement import COEFFICIENTS
from heptascore.analysis.rankings import SMALL_FIELD_SIZE, Rankings
from heptascore.analysis.resampling import (
    AXIS_CHANGE_DEGREES,
    DEFAULT_RESAMPLES,
    MIN_RESAMPLES,
    MIN_UNSTABLE_SHARE,
    ResamplingResult,
    resample_rankings,
)
from heptascore.competition.standings import Standings
from heptascore.context import format_command, format_option, get_context
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.errors import HeptascoreError, TooFewAthletesError, UsageError
from heptascore.output.table import Table, build_number_column, build_text_column
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import format_event_names, format_stage_title, get_points_rank_heading
from heptascore.results.comparison_text import (
    PENALISED_EVENTS,
    RANKING_METHOD,
    describe_pc1_rejection,
    describe_ranking_score,
    format_coefficient,
    get_totals_name,
)
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.fit_diagnostics import collect_fit_diagnostics, get_larger_field_option
from heptascore.results.messages import Message, ResultBlock
from heptascore.text import format_count, join_sentences

INTERVAL_COVERAGE_NOTE = (
    "The intervals show how the result changes when PC1 is refitted on resamples: fields drawn at random, with "
    "replacement, from these athletes. The marks stay fixed, so the intervals do not cover form on the day, wind or "
    "errors in the data. They do not show whether PC1 is a good score."
)

UNSTABLE_PC1 = DiagnosticType("unstable_pc1", Severity.WARNING, "{description}", published=SAME_AS_MESSAGE)


@dataclass(frozen=True, eq=False, repr=False)
class StabilityResult(CompetitionResult):
    """The bootstrap intervals of the PC1 weights, ranks and agreement, and each athlete's influence on the fit."""

    resampling: ResamplingResult

    publishes_diagnostics = True

    @property
    def rankings(self) -> Rankings:
        return self.resampling.rankings

    @property
    def weight_intervals(self) -> pd.DataFrame:
        return self.to_indexed_frame(self.build_weights_table())

    @property
    def agreement_intervals(self) -> pd.DataFrame:
        return pd.DataFrame(self.resampling.agreement_intervals, index=["low", "high"]).T

    @property
    def axis_change_share(self) -> float:
        return self.resampling.axis_change_share

    @property
    def stable(self) -> bool:
        return self.resampling.is_stable

    @property
    def most_influential(self) -> str:
        """The name of the athlete whose removal rotates PC1 most."""
        return self.rankings.get_name(int(self.resampling.influence.argmax()))

    @override
    def build_rows(self) -> Table:
        resampling = self.resampling
        rankings = self.rankings
        competition = self.standings.competition
        pc1_ranks = rankings.pc1.ranks.min_rank
        low_ranks, high_ranks = resampling.rank_intervals
        columns = [
            build_text_column("athlete", "Athlete", arrays.take(competition.names, rankings.ranked_athletes)),
            build_number_column("total", "Total", rankings.totals.values),
            build_number_column("official_rank", get_points_rank_heading(self.standings), rankings.official_rank),
            build_number_column("pca_rank", "PC1 rank", pc1_ranks),
            build_number_column("pca_rank_low", "From", low_ranks),
            build_number_column("pca_rank_high", "To", high_ranks),
            build_number_column("influence", "Influence (degrees)", resampling.influence, ".1f"),
        ]
        title = format_stage_title(self.standings, "PC1 ranks with 95% intervals")
        title += f", from {resampling.resample_count:,} resamples (seed {resampling.seed})"
        order = np.lexsort((pc1_ranks, rankings.official_rank))
        return Table(title, columns, order, competition.row_numbers[rankings.ranked_athletes])

    def build_weights_table(self) -> Table:
        low_weights, high_weights = self.resampling.weight_intervals
        columns = [
            build_text_column("event", "Event", (event.code for event in self.rankings.events)),
            build_number_column("weight", "Weight", self.rankings.pc1.weighting.weights, ".3f"),
            build_number_column("low", "From", low_weights, ".3f"),
            build_number_column("high", "To", high_weights, ".3f"),
        ]
        return Table("Weights with 95% intervals", columns)

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        paragraphs = []
        if description := describe_unused_pc1(self.rankings):
            diagnostic_type = PENALISED_EVENTS if self.rankings.chosen.weighting.penalised else RANKING_METHOD
            paragraphs.append(diagnostic_type.create(description=description))
        if not self.stable:
            paragraphs.append(UNSTABLE_PC1.create(description=describe_axis_stability(self.resampling)))
        return paragraphs

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        blocks: list[ResultBlock] = [self.build_weights_table(), describe_agreement_intervals(self.resampling)]
        if self.stable:
            blocks.append(describe_axis_stability(self.resampling))
        return [*blocks, describe_influence(self.resampling), INTERVAL_COVERAGE_NOTE]

    @override
    def build_json_fields(self) -> dict[str, Any]:
        resampling = self.resampling
        codes = [event.code for event in self.rankings.events]
        influential_index = int(resampling.influence.argmax())
        weights_without_athlete = resampling.leave_one_out_weights[influential_index]
        first_eigenvalue, second_eigenvalue = resampling.leading_eigenvalues
        return {
            "weights": dict(zip(codes, self.rankings.pc1.weighting.weights.tolist(), strict=True)),
            "weight_intervals": dict(zip(codes, resampling.weight_intervals.T.tolist(), strict=True)),
            "agreement_intervals": {name: ends.tolist() for name, ends in resampling.agreement_intervals.items()},
            "eigenvalue_gap": first_eigenvalue - second_eigenvalue,
            "axis_change_share": resampling.axis_change_share,
            "default_method": self.rankings.method,
            "stable": resampling.is_stable,
            "most_influential": {
                "athlete": self.most_influential,
                "degrees": float(resampling.influence[influential_index]),
                "weights_without": dict(zip(codes, weights_without_athlete.tolist(), strict=True)),
            },
            "resamples": resampling.resample_count,
            "seed": resampling.seed,
        }

    @override
    def build_sheets(self) -> dict[str, Table]:
        return {"Ranks": self.rows, "Weights": self.build_weights_table(), **self.build_notes_sheet()}

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return [*collect_data_diagnostics(self.loaded), *collect_fit_diagnostics(self.rankings, "pc1")]


def describe_unused_pc1(rankings: Rankings) -> str | None:
    """Return a paragraph that says that PC1 is not the method in use, or that it penalises an event; otherwise None."""
    if rankings.method != "pc1":
        reason = "" if rankings.requested_method else f", because {describe_pc1_rejection(rankings)}"
        return (
            "This analysis is of the field's own first principal component (PC1). "
            f"{describe_ranking_score(rankings.method)} instead{reason}."
        )
    if penalised_events := rankings.pc1_penalised_events:
        return f"PC1 penalises {format_event_names(penalised_events)}: a better mark there lowers the score."
    return None


def describe_axis_stability(resampling: ResamplingResult) -> str:
    first_eigenvalue, second_eigenvalue = resampling.leading_eigenvalues
    stability = "stable" if resampling.is_stable else "not stable"
    return join_sentences(
        f"PC1 is {stability}: its direction changes by more than {AXIS_CHANGE_DEGREES} degrees in "
        f"{resampling.axis_change_share:.1%} of the resamples ({MIN_UNSTABLE_SHARE:.0%} or more counts as unstable).",
        f"It is reversed in {resampling.reversal_share:.1%}." if resampling.reversal_share else None,
        f"The variances (eigenvalues) of the first two components are {first_eigenvalue:.2f} and "
        f"{second_eigenvalue:.2f}, a gap of {first_eigenvalue - second_eigenvalue:.2f}.",
    )


def describe_agreement_intervals(resampling: ResamplingResult) -> str:
    rankings = resampling.rankings
    entries = []
    for name, coefficient in zip(COEFFICIENTS, rankings.pc1.agreement.stack_coefficients(), strict=True):
        low, high = map(format_coefficient, resampling.agreement_intervals[name])
        entries.append(f"{name.capitalize()} {format_coefficient(coefficient)} ({low} to {high})")
    return f"Agreement of PC1 with {get_totals_name(rankings)}, with 95% intervals: {', '.join(entries)}."


def describe_influence(resampling: ResamplingResult) -> str:
    rankings = resampling.rankings
    ranked_index = int(resampling.influence.argmax())
    degrees = resampling.influence[ranked_index]
    fitted_weights = rankings.pc1.weighting.weights
    refitted_weights = resampling.leave_one_out_weights[ranked_index]
    event_index = int(np.abs(refitted_weights - fitted_weights).argmax())
    fitted_text = f"{fitted_weights[event_index]:.2f}"
    refitted_text = f"{refitted_weights[event_index]:.2f}"
    if fitted_text == refitted_text:
        return (
            "No single athlete has much influence on the weights: "
            f"leaving one out rotates PC1 by at most {degrees:.1f} degrees."
        )
    return (
        f"{rankings.get_name(ranked_index)} has the most influence on the weights: leaving that athlete out "
        f"rotates PC1 by {degrees:.1f} degrees, and changes the weight of the {rankings.events[event_index].name} "
        f"from {fitted_text} to {refitted_text}."
    )


def run_resampling(rankings: Rankings, resample_count: int | None, seed: int) -> ResamplingResult:
    """Return the refits of `rankings`, after validating the arguments. None gives the default `resample_count`."""
    if resample_count is None:
        resample_count = DEFAULT_RESAMPLES
    if not MIN_RESAMPLES <= resample_count <= limits.MAX_RESAMPLES or seed < 0:
        raise UsageError(
            f"{format_option('resamples')} must be from {MIN_RESAMPLES} to {limits.MAX_RESAMPLES:,}, "
            f"and {format_option('seed')} must be 0 or more."
        )
    require_resampling_field(rankings.standings, rankings.stack.fitted_count)
    if not rankings.has_pc1:
        raise TooFewAthletesError(f"There is no PC1 to examine: {describe_pc1_rejection(rankings)}.")
    athlete_count = len(rankings.ranked_athletes)
    max_resample_count = limits.MAX_ROWS_TIMES_RESAMPLES // athlete_count
    if resample_count > max_resample_count:
        raise HeptascoreError(
            f"{athlete_count:,} athletes times {resample_count:,} resamples is over the limit of "
            f"{limits.MAX_ROWS_TIMES_RESAMPLES:,}. Use {format_option('resamples', max_resample_count)} or fewer."
        )
    return resample_rankings(rankings, resample_count, seed, get_context().report_progress)


def require_resampling_field(standings: Standings, athlete_count: int) -> None:
    """Raise `TooFewAthletesError` if `athlete_count`, the number of fitted athletes, is too small to resample."""
    if athlete_count >= SMALL_FIELD_SIZE:
        return
    competition = standings.competition
    option = get_larger_field_option(competition.contest)
    raise TooFewAthletesError(
        f"{competition.source_label} has {format_count(athlete_count, 'athlete')} with every mark, "
        f"and resampling needs at least {SMALL_FIELD_SIZE}. "
        f"To rank them with stable weights from a larger field, use {format_command('compare')} with "
        f"{format_option(option.name, option.value)}."
    )
