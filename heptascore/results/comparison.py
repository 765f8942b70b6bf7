"""The result of `compare` for one competition: both rankings, their agreement and the weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np
lazy import pandas as pd

from heptascore import arrays
from heptascore.analysis.agreement import COEFFICIENTS
from heptascore.analysis.rankings import Rankings
from heptascore.arrays import IntArray
from heptascore.choices import Method, SortOrder
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.options import CompareOptions, require_choice
from heptascore.output.file_formats import TERMINAL_ROW_COUNT
from heptascore.output.table import Column, Table, build_number_column, build_text_column
from heptascore.pca.engine import Model
from heptascore.reading.competition_set import CompetitionSet
from heptascore.results import comparison_text
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import (
    TOTALS_NOTE,
    add_detail_subcolumns,
    build_adjusted_mark_columns,
    build_stage_fields,
)
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.fit_diagnostics import collect_fit_diagnostics
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.ranking_rows import (
    build_compact_rows,
    build_method_rank_column,
    build_ranking_rows,
    get_adjusted_mark_keys,
    get_rankings_subject,
)
from heptascore.results.ranking_setup import get_sort_order, rank_competition
lazy from heptascore.output.plots.figure import Chart
lazy from heptascore.results.batch_comparison import BatchComparison, build_groups_table
lazy from heptascore.results.charts.ranking_charts import RANKING_CHART_NAMES, build_ranking_chart
lazy from heptascore.results.event_variance import build_event_variance_table
lazy from heptascore.results.move_text import describe_winners
lazy from heptascore.results.scores import ScoresResult

# The methods whose ranks are added to the rows if the field's PC1 penalises an event.
_ALTERNATIVE_METHODS: tuple[Method, ...] = ("nonnegative", "equal")

WINNER_CHANGES = DiagnosticType("winner_changes", Severity.INFO, "{description}", published=SAME_AS_MESSAGE)
PC1_AGREEMENT_CAVEAT = DiagnosticType(
    "pc1_agreement_caveat",
    Severity.INFO,
    "{caveat}",
    hint="PC1 can also shift with the field: {command.stability} measures that.",
    published=SAME_AS_MESSAGE,
)


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonResult(CompetitionResult):
    """Both rankings of one competition, and their agreement."""

    rankings: Rankings
    sort: SortOrder
    group_name: str  # for the one row of `groups`

    publishes_diagnostics = True

    @property
    def method(self) -> Method:
        """The method in use, which is never `auto`."""
        return self.rankings.method

    @property
    def agreement(self) -> pd.Series[float]:
        """The `pearson`, `spearman` and `kendall` coefficients of the score with the totals."""
        return pd.Series(self.get_coefficients(self.method), name="agreement")

    @property
    def alternatives(self) -> pd.DataFrame:
        """The agreement and the share of this field's variance of each available method."""
        return self.to_indexed_frame(self.build_agreement_table(self.rankings.available_methods))

    @property
    def weights(self) -> pd.Series[float]:
        return self.to_indexed_frame(self.build_weights_table())["weight"]

    @property
    def variance_share(self) -> float:
        return float(self.rankings.chosen.weighting.variance_share)

    @property
    def penalised(self) -> list[str]:
        """The codes of the events in which a better mark lowers the score."""
        return [event.code for event in self.rankings.chosen.weighting.penalised]

    @property
    def formula(self) -> str:
        """The formula of the score, for marks in seconds and metres."""
        return comparison_text.format_formula(self.rankings.chosen.weighting)

    @property
    def evenness(self) -> pd.DataFrame:
        """Each event's share of the variance of the totals."""
        return self.to_indexed_frame(build_event_variance_table(self.rankings))

    @property
    def groups(self) -> pd.DataFrame:
        """The method, the agreement, the leaders and the weights, as one row."""
        competition = self.standings.competition
        identity_columns = [
            build_text_column("group", "Group", [self.group_name]),
            build_text_column("contest", "Contest", [competition.contest.key]),
            Column("provisional", "Provisional", arrays.to_arrow(np.array([self.standings.is_provisional]))),
            build_number_column("athletes", "Athletes", [len(competition)]),
        ]
        batch = BatchComparison(self.loaded, self.rankings.group_rankings, self.sort)
        return self.to_frame(build_groups_table(identity_columns, [(batch, np.array([0]))]))

    @property
    def order(self) -> IntArray:
        """The indices into the competition, in the order of the rows."""
        return self.rankings.group_rankings.rank_columns.get_row_order(self.sort)

    def build_chart(self, name: str) -> Chart:
        """Return the `slope`, `scatter`, `weights`, `scree` or `biplot` chart."""
        require_choice("plot", name, (chart_name for chart_name in RANKING_CHART_NAMES if chart_name != "ranks"))
        return build_ranking_chart(name, self.loaded, self.rankings, None)

    @override
    def build_rows(self) -> Table:
        alternative_columns = []
        if self.rankings.pc1_penalised_events:
            for method in _ALTERNATIVE_METHODS:
                ranks = self.rankings.get_ranking(method).ranks.min_rank
                alternative_columns.append(build_method_rank_column(self.standings, method, ranks))
        title = self.format_title(get_rankings_subject(self.rankings.group_rankings))
        return build_ranking_rows(title, self.rankings.group_rankings, self.sort, alternative_columns)

    def _select_displayed_columns(self, rows: Table) -> Table:
        hidden_keys = [f"{self.method}_rank", *get_adjusted_mark_keys(self.standings)]
        if self.rankings.requested_method not in ("pc1", "nonnegative"):
            hidden_keys += [f"{method}_rank" for method in _ALTERNATIVE_METHODS]
        return rows.drop_columns(*hidden_keys)

    @override
    def build_document_table(self, rows: Table) -> Table:
        return add_detail_subcolumns(self._select_displayed_columns(rows), self.standings)

    @override
    def build_terminal_table(self, rows: Table) -> Table:
        return build_compact_rows(self._select_displayed_columns(rows), self.standings)

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        return [describe_winners(self.rankings), *comparison_text.build_method_diagnostics(self.rankings)]

    @override
    def get_leading_notices(self) -> Sequence[Message]:
        notices = comparison_text.build_method_diagnostics(self.rankings)
        if self.rankings.has_winner_change:
            notices.insert(0, WINNER_CHANGES.create(description=describe_winners(self.rankings)))
        return notices

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        blocks: list[ResultBlock] = []
        if self.standings.has_total_mismatch.any():
            blocks.append(TOTALS_NOTE)
        blocks += self._build_agreement_paragraphs()
        blocks.append(comparison_text.describe_variance_share(self.rankings))
        blocks.append(self.build_weights_table())
        adjusted_marks = self.build_adjusted_marks_table(TERMINAL_ROW_COUNT)
        if adjusted_marks is None:
            blocks.append(f"In seconds and metres: {self.formula}")
        else:
            adjustment = comparison_text.describe_mark_adjustment(self.standings)
            blocks += [f"With the marks {adjustment}, in seconds and metres: {self.formula}", adjusted_marks]
        caveat = comparison_text.describe_shared_marks(self.rankings)
        blocks.append(PC1_AGREEMENT_CAVEAT.create(caveat=caveat) if self.method == "pc1" else caveat)
        return blocks

    def _build_agreement_paragraphs(self) -> list[str]:
        rankings = self.rankings
        if len(rankings.ranked_athletes) == 1:
            return ["One athlete gives no agreement to measure."]
        agreement = comparison_text.describe_agreement(rankings)
        # With a penalised event, the leading paragraph already says so.
        if comparison_text.is_weak_agreement(rankings, self.method) and not self.penalised:
            agreement += " That is weak agreement."
        paragraphs = [agreement, comparison_text.describe_method_agreement(rankings)]
        if pc1_summary := comparison_text.describe_own_pc1(rankings):
            paragraphs.append(pc1_summary)
        return [*paragraphs, comparison_text.describe_rank_changes(rankings)]

    def build_adjusted_marks_table(self, top: int | None = None) -> Table | None:
        """Return the marks that the formula takes, for the first `top` rows; None if they are the recorded marks."""
        mark_columns = build_adjusted_mark_columns(self.standings)
        if not mark_columns:
            return None
        title = f"Marks {comparison_text.describe_mark_adjustment(self.standings)}, in seconds and metres"
        if top and len(self.rows) > top:
            title += f" (the first {top} athletes)"
        table = Table(title, [self.rows["athlete"], *mark_columns], self.rows.order, self.rows.source_rows)
        return table.take_first(top)

    def build_weights_table(self) -> Table:
        weighting = self.rankings.chosen.weighting
        columns = [
            build_text_column("event", "Event", (event.code for event in weighting.events)),
            build_number_column("weight", "Weight", weighting.weights, ".4f"),
            build_number_column("per_unit", "Score per unit", weighting.score_per_unit, ".4f"),
            build_text_column("unit", "Unit", (event.unit for event in weighting.events)),
        ]
        if self.rankings.stack.has_unused_pc1:
            columns.append(
                build_number_column("pc1_weight", "Own PC1 weight", self.rankings.pc1.weighting.weights, ".4f")
            )
        return Table("Weights (a positive weight rewards a better mark)", columns)

    def build_agreement_table(self, methods: Sequence[Method]) -> Table:
        columns = [build_text_column("method", "Method", methods)]
        for name in COEFFICIENTS:
            coefficients = [self.get_coefficients(method)[name] for method in methods]
            columns.append(build_number_column(name, name.capitalize(), coefficients, ".4f"))
        shares = list(map(self.rankings.compute_field_variance_share, methods))
        columns.append(build_number_column("variance_share", "Share of this field's variance", shares, ".1%"))
        return Table(f"Agreement with {comparison_text.get_totals_name(self.rankings)}", columns)

    def get_coefficients(self, method: Method) -> dict[str, float]:
        coefficients = self.rankings.get_agreement(method).stack_coefficients()
        return dict(zip(COEFFICIENTS, coefficients.tolist(), strict=True))

    def _build_score_fields(self, method: Method) -> dict[str, Any]:
        weighting = self.rankings.get_ranking(method).weighting
        codes = [event.code for event in weighting.events]
        return {
            "method": method,
            "variance_share": float(weighting.variance_share),
            "weights": dict(zip(codes, weighting.weights.tolist(), strict=True)),
            "penalised": [event.code for event in weighting.penalised],
            "per_unit": dict(zip(codes, weighting.score_per_unit.tolist(), strict=True)),
            "constant": weighting.constant,
        }

    @override
    def build_json_fields(self) -> dict[str, Any]:
        return {
            "agreement": self.get_coefficients(self.method),
            "discordant_pairs": int(self.rankings.get_agreement(self.method).discordant_pair_count),
            "podium_overlap": self.rankings.podium_overlap,
            "score": self._build_score_fields(self.method),
            "alternatives": {
                method: self.get_coefficients(method)
                | self._build_score_fields(method)
                | {"variance_share": self.rankings.compute_field_variance_share(method)}
                for method in self.rankings.available_methods
            },
            **build_stage_fields(self.standings),
        }

    @override
    def build_sheets(self) -> dict[str, Table]:
        scores = ScoresResult(self.loaded).rows
        weights = self.build_weights_table()
        # The constant appears once, in the first row.
        constants = np.full(len(weights), np.nan)
        constants[0] = self.rankings.chosen.weighting.constant
        constant_column = build_number_column("constant", "Constant", constants, ".4f")
        return {
            "Comparison": self.rows,
            "Scores": Table(scores.title, scores.columns, self.rows.order),
            "Agreement": self.build_agreement_table(self.rankings.available_methods),
            "Weights": replace(weights, columns=[*weights.columns, constant_column]),
            **self.build_notes_sheet(),
        }

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return [*collect_data_diagnostics(self.loaded), *collect_fit_diagnostics(self.rankings)]


def compare_competition(competitions: CompetitionSet, model: Model | None, options: CompareOptions) -> ComparisonResult:
    """Return the comparison of the only competition in `competitions`. `model` is a saved model to rank on."""
    loaded = competitions.get_single_competition()
    rankings = rank_competition(loaded, model, options)
    return ComparisonResult(loaded, rankings, get_sort_order(options), competitions.group_names[0])
