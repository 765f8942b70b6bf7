"""The result of `compare` for several groups: both rankings in each, and the range of their agreement."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast, override

import numpy as np
lazy import pandas as pd

from heptascore import arrays
from heptascore.analysis.agreement import COEFFICIENTS
from heptascore.analysis.group_rankings import GroupRankings
from heptascore.analysis.rankings import SMALL_FIELD_SIZE, Rankings
from heptascore.analysis.stack_rankings import RankingSettings
from heptascore.analysis.weightings import is_penalty
from heptascore.arrays import IntArray
from heptascore.choices import Method
from heptascore.competition.standings import Standings
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.errors import TooFewAthletesError
from heptascore.options import CompareOptions, to_value_list
from heptascore.output.table import Table, build_text_column
from heptascore.pca.engine import Model
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.batch_comparison import BatchComparison, build_groups_table, collect_distinct_methods
from heptascore.results.comparison import ComparisonResult
from heptascore.results.fit_diagnostics import ATHLETES_EXCLUDED_FROM_FIT, create_reference_warning
from heptascore.results.group_comparison_text import (
    describe_agreement_range,
    describe_group_methods,
    describe_winner_changes,
)
from heptascore.results.group_event_variance import GroupEventSpreads
from heptascore.results.grouped_result import MAX_DISPLAYED_GROUPS, GroupedResult
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.ranking_rows import build_method_headings
from heptascore.results.ranking_setup import (
    build_ranking_settings,
    find_athletes_without_recorded_total,
    get_sort_order,
    rank_competition,
    validate_ranking_settings,
)
from heptascore.results.scores import ScoresResult
from heptascore.text import join_sentences

GROUP_RANKING_METHODS = DiagnosticType(
    "group_ranking_methods", Severity.INFO, "{description}", published=SAME_AS_MESSAGE
)
PENALISING_OR_UNRANKED_GROUPS = DiagnosticType(
    "penalising_or_unranked_groups", Severity.WARNING, "{description}", published=SAME_AS_MESSAGE
)
SMALL_GROUP_FITS = DiagnosticType(
    "small_group_fits",
    Severity.WARNING,
    "{group_names}: The fit has fewer than {min_count} athletes, which tends to inflate the variance share of PC1.",
    hint="With {option.method:reference}, the weights come from a larger reference population.",
    published=SAME_AS_MESSAGE,
)


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparisonResult(GroupedResult):
    """Both rankings in each group. A `group_id` is an index into `competitions.group_names`."""

    model: Model | None  # a saved model to rank on
    options: CompareOptions

    publishes_diagnostics = True

    @property
    def groups(self) -> pd.DataFrame:
        """A row for each group: its method, agreement, leaders and weights."""
        return self.to_frame(self.groups_table)

    @property
    def evenness(self) -> pd.DataFrame:
        """Each event's share of the variance of the totals, in each group."""
        return self.to_frame(self.build_events_table()).set_index(["group", "event"])

    def get_comparison(self, group_id: int) -> ComparisonResult:
        """Return the full comparison of one group. Raise `TooFewAthletesError` if it has too few athletes."""
        loaded = self.competitions.get_group(group_id)
        options = self.options.copy()
        options["exclude"] = self._excluded_names.get(group_id, [])
        with self.add_group_error_context(np.array([group_id])):
            rankings = rank_competition(loaded, self.model, options)
        return ComparisonResult(loaded, rankings, get_sort_order(options), self.competitions.group_names[group_id])

    def get_group_rankings(self, group_id: int, loaded: LoadedCompetitions) -> Rankings | None:
        """Return the rankings of one group, or None if it has no PCA ranking. `loaded` holds that group alone."""
        group_rankings = self.build_batch_result(loaded, np.array([group_id])).group_rankings
        return Rankings(group_rankings) if group_rankings.has_ranking.all() else None

    @override
    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray) -> BatchComparison:
        excluded_athletes = self._find_excluded_athletes(loaded, group_ids)
        settings = self._build_settings(excluded_athletes)
        self._validate_settings(loaded.standings, group_ids, settings)
        return BatchComparison(loaded, GroupRankings(loaded.standings, settings), get_sort_order(self.options))

    def _build_settings(self, excluded_athletes: Sequence[int] = ()) -> RankingSettings:
        has_other_groups = not self.competitions.is_single
        return build_ranking_settings(self.model, self.options, excluded_athletes, has_other_groups=has_other_groups)

    @cached_property
    def _excluded_names(self) -> dict[int, list[str]]:
        """The values of the option `exclude`, by the id of the athlete's group."""
        names_by_group = defaultdict[int, list[str]](list)
        for name in to_value_list(self.options.get("exclude")):
            names_by_group[self.competitions.find_athlete_group(name)].append(name)
        return dict(names_by_group)

    def _find_excluded_athletes(self, loaded: LoadedCompetitions, group_ids: IntArray) -> list[int]:
        """Return the indices into the batch `loaded` of the athletes whom the option `exclude` names."""
        excluded_athletes = []
        for group_index in np.flatnonzero(np.isin(group_ids, list(self._excluded_names))):
            group_id = int(group_ids[group_index])
            group_athletes = np.flatnonzero(loaded.competition.group_ids == group_index)
            competition = self.competitions.get_group(group_id).competition
            with self.add_group_error_context(np.array([group_id])):
                for name in self._excluded_names[group_id]:
                    excluded_athletes.append(int(group_athletes[competition.find_athlete(name)]))
        return excluded_athletes

    def _validate_settings(self, standings: Standings, group_ids: IntArray, settings: RankingSettings) -> None:
        """Raise the error of the first group in a batch that has athletes to rank, and cannot support `settings`."""
        # A saved model has every event. A group that is still in progress has fewer, and stays without a PCA ranking.
        if self.model and standings.remaining_results and len(self.model.variables) > len(standings.events):
            return
        # The groups share a contest and a stage, so only their recorded totals can make one fail and another pass.
        athletes = find_athletes_without_recorded_total(standings)
        if not settings.use_recorded_totals or not len(athletes):
            athletes = standings.complete_athletes
        if not len(athletes):
            return
        group_id = int(group_ids[standings.competition.group_ids[athletes]].min())
        with self.add_group_error_context(np.array([group_id])):
            group_standings = standings if len(group_ids) == 1 else self.competitions.get_group(group_id).standings
            validate_ranking_settings(group_standings, settings)

    @property
    def _batches(self) -> list[tuple[BatchComparison, IntArray]]:
        return cast(list[tuple[BatchComparison, IntArray]], self.batch_results)

    @cached_property
    def _methods(self) -> list[Method | None]:
        methods = self.collect_per_group(np.array(batch.group_rankings.methods, object) for batch, _ in self._batches)
        return list(methods)

    @property
    def _ranked_counts(self) -> IntArray:
        return np.asarray(self.collect_per_group(batch.group_rankings.ranked_counts for batch, _ in self._batches))

    @property
    def _penalising_count(self) -> int:
        """The number of groups whose score penalises an event."""
        return sum(int(is_penalty(batch.group_rankings.weights).any(axis=1).sum()) for batch, _ in self._batches)

    @override
    def build_rows(self) -> Table:
        """Return the rows of all groups, with headings that are true of the methods of all of them."""
        rows = super().build_rows()
        headings = build_method_headings(collect_distinct_methods(self._batches))
        columns = [replace(column, heading=headings.get(column.key, column.heading)) for column in rows.columns]
        return replace(rows, columns=columns)

    @cached_property
    def groups_table(self) -> Table:
        return build_groups_table(self.build_group_columns(), self._batches)

    def build_overview_table(self) -> Table:
        """Return `groups_table` for people: without the weights, and naming the PCA leader only if it differs."""
        table = self.groups_table
        labels = [
            f"{name} (provisional)" if is_provisional else name
            for name, is_provisional in zip(
                self.competitions.group_names, table["provisional"].values.to_pylist(), strict=True
            )
        ]
        pca_leaders = [
            "same" if pca_leader and pca_leader == leader else pca_leader
            for leader, pca_leader in zip(table["leader"].to_strings(), table["pca_leader"].to_strings(), strict=True)
        ]
        columns = [
            build_text_column("group", "Group", labels),
            *(table[key] for key in ("athletes", "method", *COEFFICIENTS, "pc1_spearman", "leader")),
            build_text_column("pca_leader", table["pca_leader"].heading, pca_leaders),
        ]
        return replace(table, columns=columns)

    @cached_property
    def _event_spreads(self) -> GroupEventSpreads:
        spreads = GroupEventSpreads(self._batches, self.competitions.group_names)
        if not spreads.stacks:
            raise TooFewAthletesError(
                f"No group of {self.competitions.label} has enough athletes with a mark in every event."
            )
        return spreads

    def build_events_table(self) -> Table:
        return self._event_spreads.build_table()

    @property
    def pooled_row_count(self) -> int:
        """The number of rows at the end of the events table that cover several groups."""
        return self._event_spreads.pooled_row_count

    def describe_pooled_spreads(self) -> list[str]:
        return self._event_spreads.describe_pools()

    def format_summary(self) -> list[str]:
        """Return the paragraphs on the methods in use, and on the agreement over all groups."""
        spearman = arrays.to_numpy(self.groups_table["spearman"].values, np.nan)
        has_ranking = np.array([method is not None for method in self._methods])
        is_compared = has_ranking & (self._ranked_counts > 1)
        has_common_leader = self.collect_per_group(batch.has_common_leader for batch, _ in self._batches)
        is_extract = any(batch.standings.competition.is_extract for batch, _ in self._batches)
        agreement = join_sentences(
            describe_agreement_range(spearman, self.competitions.group_names),
            describe_winner_changes(
                int((is_compared & ~has_common_leader).sum()), int(is_compared.sum()), is_extract=is_extract
            ),
        )
        return [paragraph for paragraph in (self._describe_methods(), agreement) if paragraph]

    def _describe_methods(self) -> str:
        return describe_group_methods(self._methods, self._penalising_count, self._build_settings())

    @override
    def build_blocks(self, top: int | None, *, is_plain_text: bool = False) -> list[ResultBlock]:
        overview = self.build_overview_table().take_first(MAX_DISPLAYED_GROUPS if is_plain_text and top else None)
        return [*super().build_blocks(top, is_plain_text=is_plain_text), overview, *self.format_summary()]

    @override
    def build_json_fields(self) -> dict[str, Any]:
        return super().build_json_fields() | {"groups": self.groups_table}

    @override
    def build_group_sheet(self, group_id: int) -> Table:
        """Return the group's scores followed by its ranks, so that the workbook can be read back."""
        batch = self.get_group_result(group_id)
        scores = ScoresResult(batch.loaded).rows
        rank_columns = [column for column in batch.rows.columns if column.key not in scores]
        return replace(batch.rows, columns=[*scores.columns, *rank_columns])

    @override
    def build_sheets(self) -> dict[str, Table]:
        return {"Groups": replace(self.groups_table, order=None)} | super().build_sheets()

    @override
    def get_leading_paragraphs(self) -> Sequence[Message]:
        """Return the methods in use, for formats without prose, unless every group has a PC1 that needs no remark."""
        if self._penalising_count or None in self._methods:
            return [PENALISING_OR_UNRANKED_GROUPS.create(description=self._describe_methods())]
        if set(self._methods) != {"pc1"} or self.options.get("recorded_totals"):
            return [GROUP_RANKING_METHODS.create(description=self._describe_methods())]
        return []

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        diagnostics = list(super().get_diagnostics())
        uses_field_pc1 = np.array([method in ("pc1", "nonnegative") for method in self._methods])
        small_group_ids = np.flatnonzero(uses_field_pc1 & (self._ranked_counts < SMALL_FIELD_SIZE)).tolist()
        if small_group_ids and not self.model:
            group_names = self.format_group_names(small_group_ids)
            diagnostics.append(SMALL_GROUP_FITS.create(group_names=group_names, min_count=SMALL_FIELD_SIZE))
        excluded_names = [
            batch.standings.competition.get_name(athlete)
            for batch, _ in self._batches
            for athlete in batch.group_rankings.settings.excluded_athletes
        ]
        if excluded_names:
            diagnostics.append(ATHLETES_EXCLUDED_FROM_FIT.create(athletes=excluded_names))
        for batch, group_ids in self._batches:
            if distant_ids := group_ids[batch.group_rankings.is_far_from_reference].tolist():
                subject = f"{self.format_group_names(distant_ids)}: The field lies"
                diagnostics.append(create_reference_warning(subject, batch.standings.competition.contest))
        return diagnostics
