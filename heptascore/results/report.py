"""`report`: the entire comparison on one self-contained page."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, get_args

import numpy as np

from heptascore.analysis.lead_history import LeadHistory
from heptascore.analysis.rank_decomposition import decompose_ranks
from heptascore.analysis.rankings import SMALL_FIELD_SIZE, Rankings
from heptascore.analysis.resampling import DEFAULT_RESAMPLES, ResamplingResult
from heptascore.choices import ReportPlotName
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, Diagnostic, DiagnosticType, Severity
from heptascore.diagnostics.errors import DiagnosticError
from heptascore.errors import HeptascoreError, TooFewAthletesError
from heptascore.options import CompareOptions, require_choice
from heptascore.output.document import DocumentHeader
from heptascore.output.html import MAX_REPORT_ROWS, render_template
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.svg_embedding import embed_svg
from heptascore.pca.engine import Model
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results import comparison_text, stability
from heptascore.results.charts.gap_chart import build_gap_chart
from heptascore.results.charts.ranking_charts import build_ranking_chart, find_selectable_athletes
from heptascore.results.check import CheckResult
from heptascore.results.comparison import ComparisonResult, compare_competition
from heptascore.results.data_diagnostics import collect_data_diagnostics, get_reading_notices
from heptascore.results.document_header import build_competition_header
from heptascore.results.event_variance import build_event_variance_table
from heptascore.results.fit_diagnostics import collect_fit_diagnostics
from heptascore.results.lead_text import describe_lead
from heptascore.results.messages import (
    Message,
    format_message,
    format_published_message,
    format_published_messages,
    format_warnings,
)
from heptascore.results.move_text import describe_rank_change
from heptascore.results.report_summary import build_method_headlines, build_opening_headlines
from heptascore.results.running_scores import RunningScoresResult
from heptascore.results.scores import ScoresResult
from heptascore.text import capitalize_first

_CHART_NAMES = get_args(ReportPlotName)
# By default, the resample count times the athlete count stays within this limit.
_MAX_RESAMPLED_ROWS = 20_000_000
# If that allows fewer resamples than this, a report has none.
_MIN_RESAMPLE_COUNT = 200

REPORT_WITHOUT_PCA = DiagnosticType(
    "report_without_pca",
    Severity.WARNING,
    "The second ranking needs at least one finished event, and more athletes with a mark in every finished event.",
    published=SAME_AS_MESSAGE,
)
SAVED_MODEL_NOT_RESAMPLED = DiagnosticType(
    "saved_model_not_resampled",
    Severity.INFO,
    "The weights come from a saved model, so there is nothing to resample.",
    published=SAME_AS_MESSAGE,
)
SMALL_FIELD_NOT_RESAMPLED = DiagnosticType(
    "small_field_not_resampled",
    Severity.WARNING,
    "Resampling needs at least {min_athlete_count} athletes.",
    published=SAME_AS_MESSAGE,
)
NO_PC1_TO_RESAMPLE = DiagnosticType(
    "no_pc1_to_resample", Severity.WARNING, "There is nothing to resample: {reason}.", published=SAME_AS_MESSAGE
)
LARGE_FIELD_NOT_RESAMPLED = DiagnosticType(
    "large_field_not_resampled",
    Severity.WARNING,
    "A field of {athlete_count:,} is too large to resample for this page.",
    published=SAME_AS_MESSAGE,
)


class _RankExplanation(NamedTuple):
    row_number: int  # identifies the athlete on the page
    sentence: str
    contributions: dict[str, float]  # each event's part in the change of rank, by event code


@dataclass(frozen=True)
class Report:
    loaded: LoadedCompetitions
    comparison: ComparisonResult | None = None
    resampling: ResamplingResult | None = None
    limitation: Diagnostic | None = None  # why there is no comparison or no resampling

    @property
    def rankings(self) -> Rankings | None:
        return self.comparison.rankings if self.comparison else None

    @property
    def notices(self) -> list[str]:
        return list(map(format_message, self._messages))

    @property
    def warnings(self) -> list[str]:
        """The notices that are about the data."""
        return format_warnings(self._messages)

    @cached_property
    def _messages(self) -> list[Message]:
        messages = [*collect_data_diagnostics(self.loaded), *self._collect_fit_diagnostics()]
        if self.limitation:
            messages.append(self.limitation)
        return messages

    def _collect_fit_diagnostics(self) -> list[Message]:
        return list(collect_fit_diagnostics(self.rankings)) if self.rankings else []

    def build_chart(self, name: str) -> Chart:
        require_choice("plot", name, _CHART_NAMES)
        if name == "gaps":
            return build_gap_chart(self.loaded, LeadHistory(self.loaded.standings))
        if self.rankings is None or (name == "ranks" and self.resampling is None):
            assert self.limitation is not None
            raise DiagnosticError(self.limitation)
        return build_ranking_chart(name, self.loaded, self.rankings, self.resampling)

    def render_html(self, title: str | None) -> bytes:
        return render_template("report.html", self.header.with_title(title), self.build_context())

    @property
    def header(self) -> DocumentHeader:
        return build_competition_header(self.loaded)

    def build_context(self) -> dict[str, Any]:
        """Return the variables of the template. A chart is drawn only if the template asks for it."""
        standings = self.loaded.standings
        check = CheckResult(self.loaded)
        scores = ScoresResult(self.loaded)
        running_scores = RunningScoresResult(self.loaded)
        context: dict[str, Any] = {
            "contest": standings.competition.contest,
            "standings": standings,
            "rankings": self.rankings,
            "resampling": self.resampling,
            "limitation": format_published_message(self.limitation),
            "opening_headlines": build_opening_headlines(check, self.rankings),
            "headlines": build_method_headlines(check, self.rankings, self.resampling) if self.rankings else [],
            "results": scores.build_document_table(scores.rows),
            "results_notes": scores.get_table_notes(),
            "running_totals": running_scores.build_document_table(running_scores.rows),
            "lead_paragraphs": describe_lead(self.loaded, running_scores.lead_history),
            "findings": check.rows.take_first(MAX_REPORT_ROWS).to_published().to_records(),
            "finding_count": len(check.rows),
            "embed_chart": self._embed_chart,
            "resampling_paragraphs": _describe_resampling(self.resampling) if self.resampling else [],
            "notes": format_published_messages(get_reading_notices(self.loaded)),
        }
        if self.comparison:
            context |= _build_comparison_context(self.comparison)
        return context

    def _embed_chart(self, name: str) -> dict[str, str]:
        try:
            return embed_svg(name, self.build_chart(name))
        except HeptascoreError as error:
            return {"missing_reason": self._explain_missing_chart(error)}

    def _explain_missing_chart(self, error: HeptascoreError) -> str:
        """Return a reason that may be published. The message of `error` may name a path, so it is never used."""
        if isinstance(error, DiagnosticError) and (reason := error.diagnostic.format_published()):
            return reason
        if self.rankings and not self.rankings.has_pc1:
            return f"{capitalize_first(comparison_text.describe_pc1_rejection(self.rankings))}."
        return "These data have too few components for it."


def _build_comparison_context(comparison: ComparisonResult) -> dict[str, Any]:
    rankings = comparison.rankings
    agreement = comparison.build_agreement_table(comparison_text.get_displayed_methods(rankings))
    # The first of these diagnostics is among the headlines.
    alternatives = [*comparison_text.build_method_diagnostics(rankings)[1:], comparison_text.describe_own_pc1(rankings)]
    return {
        "ranks": comparison.build_document_table(comparison.rows),
        "rank_explanations": _build_rank_explanations(rankings),
        "agreement": agreement.drop_columns("variance_share"),
        "event_variance": build_event_variance_table(rankings),
        "adjusted_marks": comparison.build_adjusted_marks_table(),
        "alternatives": format_published_messages(alternatives),
        "rank_changes": format_published_message(comparison_text.describe_rank_changes(rankings)),
        "shared_marks_note": format_published_message(comparison_text.describe_shared_marks(rankings)),
        "variance_share": format_published_message(comparison_text.describe_variance_share(rankings)),
        "formula": comparison.formula,
    }


def _describe_resampling(resampling: ResamplingResult) -> list[str]:
    return format_published_messages(
        [
            stability.describe_unused_pc1(resampling.rankings),
            stability.describe_axis_stability(resampling),
            stability.describe_agreement_intervals(resampling),
            stability.describe_influence(resampling),
            stability.INTERVAL_COVERAGE_NOTE,
        ]
    )


def _build_rank_explanations(rankings: Rankings) -> list[_RankExplanation]:
    """Return an explanation for each athlete who can be selected on the page."""
    if np.isnan(rankings.chosen.agreement.pearson) or rankings.has_recorded_totals:
        return []
    event_codes = [event.code for event in rankings.events]
    row_numbers = rankings.standings.competition.row_numbers[rankings.ranked_athletes]
    return [
        _RankExplanation(
            int(row_numbers[decomposition.ranked_index]),
            format_published_message(describe_rank_change(decomposition)),
            dict(zip(event_codes, (decomposition.rival_gaps or decomposition.field_gaps).terms.tolist(), strict=True)),
        )
        for decomposition in decompose_ranks(rankings, find_selectable_athletes(rankings))
    ]


def build_report(
    competitions: CompetitionSet, model: Model | None, options: CompareOptions, resamples: int | None, seed: int
) -> Report:
    """Return a report with every part that the data support. By default, `resamples` depends on the field's size."""
    loaded = competitions.get_single_competition()
    try:
        comparison = compare_competition(competitions, model, options)
    except TooFewAthletesError:
        return Report(loaded, limitation=REPORT_WITHOUT_PCA.create())
    rankings = comparison.rankings
    limitation = SAVED_MODEL_NOT_RESAMPLED.create() if model else _find_resampling_limitation(comparison)
    if limitation is None and resamples is None:
        athlete_count = len(rankings.ranked_athletes)
        resamples = min(DEFAULT_RESAMPLES, _MAX_RESAMPLED_ROWS // athlete_count)
        if resamples < _MIN_RESAMPLE_COUNT:
            limitation = LARGE_FIELD_NOT_RESAMPLED.create(athlete_count=athlete_count)
    if limitation:
        return Report(comparison.loaded, comparison, limitation=limitation)
    return Report(comparison.loaded, comparison, stability.run_resampling(rankings, resamples, seed))


def _find_resampling_limitation(comparison: ComparisonResult) -> Diagnostic | None:
    rankings = comparison.rankings
    if rankings.stack.fitted_count < SMALL_FIELD_SIZE:
        return SMALL_FIELD_NOT_RESAMPLED.create(min_athlete_count=SMALL_FIELD_SIZE)
    if not rankings.has_pc1:
        return NO_PC1_TO_RESAMPLE.create(reason=comparison_text.describe_pc1_rejection(rankings))
    return None
