"""Both rankings of one batch of groups: a row for each athlete, and a row for each group."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from heptascore import arrays
from heptascore.analysis.agreement import COEFFICIENTS
from heptascore.analysis.group_rankings import GroupRankings
from heptascore.arrays import BoolArray, IntArray
from heptascore.choices import Method, SortOrder
from heptascore.competition.standings import AthleteState
from heptascore.output.table import Column, Table, build_number_column, build_text_column
from heptascore.results.base import CompetitionResult
from heptascore.results.columns import TOTALS_NOTE, add_detail_subcolumns
from heptascore.results.comparison_text import get_common_ranking_label
from heptascore.results.data_diagnostics import collect_data_diagnostics
from heptascore.results.group_layouts import LayoutKey, build_athlete_layout_keys
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.ranking_rows import (
    build_compact_rows,
    build_method_headings,
    build_ranking_rows,
    get_adjusted_mark_keys,
    get_rankings_subject,
)


@dataclass(frozen=True, eq=False, repr=False)
class BatchComparison(CompetitionResult):
    """The part of a `GroupComparisonResult` that covers one group, or several that share a contest and a stage."""

    group_rankings: GroupRankings
    sort: SortOrder

    @cached_property
    def method_names(self) -> list[str]:
        """The method of each group, or "" if it has no PCA ranking."""
        return [method or "" for method in self.group_rankings.methods]

    @override
    def build_rows(self) -> Table:
        methods = arrays.take(arrays.to_string_array(self.method_names), self.standings.competition.group_ids)
        title = self.format_title(get_rankings_subject(self.group_rankings))
        return build_ranking_rows(
            title, self.group_rankings, self.sort, [build_text_column("method", "Method", methods)]
        )

    def _select_displayed_columns(self, rows: Table) -> Table:
        return rows.drop_columns("method", *get_adjusted_mark_keys(self.standings))

    @override
    def build_document_table(self, rows: Table) -> Table:
        return add_detail_subcolumns(self._select_displayed_columns(rows), self.standings)

    @override
    def build_terminal_table(self, rows: Table) -> Table:
        return build_compact_rows(self._select_displayed_columns(rows), self.standings)

    @override
    def build_layout_keys(self) -> list[LayoutKey]:
        standings = self.standings
        _, method_codes = np.unique(self.method_names, return_inverse=True)
        # A guest and a disqualified athlete have a status in place of the reason for having no PCA rank.
        is_unranked = self.rows["pca_rank"].is_missing & (standings.state < AthleteState.GUEST)
        has_reason = standings.competition.group_index.has_any(is_unranked)
        return [*build_athlete_layout_keys(self.rows, standings), method_codes, has_reason]

    @override
    def get_trailing_blocks(self) -> list[ResultBlock]:
        return [TOTALS_NOTE] if self.standings.has_total_mismatch.any() else []

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        return collect_data_diagnostics(self.loaded)

    def _find_first_ranked(self, ranks: IntArray) -> BoolArray:
        """Return whether each athlete has rank 1 in `ranks`, which runs over the complete athletes."""
        return arrays.scatter_values(len(self.standings.competition), self.standings.complete_athletes, ranks == 1)

    @cached_property
    def is_points_leader(self) -> BoolArray:
        """Whether each athlete leads the group on the totals in use."""
        rank_columns = self.group_rankings.rank_columns
        uses_recorded_totals = rank_columns.uses_recorded_totals[self.standings.competition.group_ids]
        is_first_ranked = self._find_first_ranked(rank_columns.official_rank)
        return np.where(uses_recorded_totals, is_first_ranked, self.standings.place == 1)

    @cached_property
    def is_pca_leader(self) -> BoolArray:
        return self._find_first_ranked(self.group_rankings.rank_columns.pca.ranks)

    @property
    def has_common_leader(self) -> BoolArray:
        """Whether each group has an athlete who leads both rankings."""
        return np.bincount(self.standings.competition.group_ids, self.is_points_leader & self.is_pca_leader) > 0

    def format_names_by_group(self, athlete_mask: BoolArray) -> list[str]:
        """Return the names of the athletes in `athlete_mask`, joined into one text for each group."""
        competition = self.standings.competition
        athletes = np.flatnonzero(athlete_mask)
        names = arrays.to_string_list(arrays.take(competition.names, athletes))
        names_by_group: list[list[str]] = [[] for _ in range(self.group_rankings.group_count)]
        for group_id, name in zip(competition.group_ids[athletes].tolist(), names, strict=True):
            names_by_group[group_id].append(name)
        return ["; ".join(group_names) for group_names in names_by_group]


def collect_distinct_methods(batches: Sequence[tuple[BatchComparison, IntArray]]) -> set[Method]:
    """Return the methods in use in any of `batches`."""
    return {method for batch, _ in batches for method in batch.group_rankings.distinct_methods}


def build_groups_table(
    identity_columns: Sequence[Column], batches: Sequence[tuple[BatchComparison, IntArray]]
) -> Table:
    """Return a row for each group, which starts with `identity_columns`. Each batch comes with its groups' ids."""
    group_order = np.argsort(np.concatenate([group_ids for _, group_ids in batches]))
    comparisons = [batch for batch, _ in batches]

    def collect_values(values_by_batch: Iterable[Any], dtype: type = object) -> NDArray[Any]:
        all_values: NDArray[Any] = np.concatenate([np.asarray(values, dtype) for values in values_by_batch])
        ordered_values: NDArray[Any] = all_values.take(group_order, axis=0)
        return ordered_values

    distinct_methods = collect_distinct_methods(batches)
    methods = collect_values(batch.method_names for batch in comparisons)
    coefficients = collect_values((batch.group_rankings.coefficients for batch in comparisons), float)
    leaders = collect_values(batch.format_names_by_group(batch.is_points_leader) for batch in comparisons)
    pca_leaders = collect_values(batch.format_names_by_group(batch.is_pca_leader) for batch in comparisons)
    columns = [*identity_columns, build_text_column("method", "Method", methods)]
    for name, values in zip(COEFFICIENTS, coefficients.T, strict=True):
        columns.append(build_number_column(name, name.capitalize(), values, ".3f"))
    columns.append(build_text_column("leader", "Leader", leaders))
    columns.append(build_text_column("pca_leader", build_method_headings(distinct_methods)["pca_leader"], pca_leaders))
    columns += _build_weight_columns(batches, len(group_order))
    pc1_spearman = collect_values((batch.group_rankings.pc1_spearman for batch in comparisons), float)
    columns.append(build_number_column("pc1_spearman", "Own PC1 Spearman", pc1_spearman, ".3f"))
    title = f"Agreement of the {get_common_ranking_label(distinct_methods)} score with the totals, in each group"
    return Table(title, columns, np.arange(len(group_order)))


def _build_weight_columns(batches: Sequence[tuple[BatchComparison, IntArray]], group_count: int) -> list[Column]:
    """Return a column for each event that any batch counts."""
    weights_by_code: dict[str, NDArray[np.float64]] = {}
    for batch, group_ids in batches:
        for event, weights in zip(batch.standings.events, batch.group_rankings.weights.T, strict=True):
            if event.code not in weights_by_code:
                weights_by_code[event.code] = np.full(group_count, np.nan)
            weights_by_code[event.code][group_ids] = weights
    return [
        build_number_column(f"{code}_weight", f"{code} weight", weights, ".3f")
        for code, weights in weights_by_code.items()
    ]
