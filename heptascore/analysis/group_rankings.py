"""Both rankings of every group in a batch: the groups are split into stacks, and the stacks' results are gathered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heptascore.analysis.agreement import COEFFICIENTS
from heptascore.analysis.rank_columns import RankColumns, ScoreColumns
from heptascore.analysis.stack_rankings import (
    METHODS,
    NO_METHOD,
    Ranking,
    RankingSettings,
    StackRankings,
    choose_fallback_method,
)
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.choices import Method
from heptascore.competition.standings import Standings


@dataclass(frozen=True)
class GroupRankings:
    """The rankings of one or more groups that share a contest and a stage. Each result is computed on first use."""

    standings: Standings
    settings: RankingSettings

    @cached_property
    def group_count(self) -> int:
        return int(self.standings.competition.group_ids.max(initial=0)) + 1

    def _count_by_group(self, athletes: IntArray) -> IntArray:
        if self.group_count == 1:
            return np.array([len(athletes)])
        return np.bincount(self.standings.competition.group_ids[athletes], minlength=self.group_count)

    @cached_property
    def ranked_counts(self) -> IntArray:
        """The number of athletes in each group who have a place, and a mark in every counted event."""
        return self._count_by_group(self.standings.complete_athletes)

    @cached_property
    def fitted_counts(self) -> IntArray:
        """`ranked_counts` without the excluded athletes."""
        if not self.settings.excluded_athletes:
            return self.ranked_counts
        excluded_athletes = np.array(self.settings.excluded_athletes, int)
        is_ranked = np.isin(excluded_athletes, self.standings.complete_athletes)
        return self.ranked_counts - self._count_by_group(excluded_athletes[is_ranked])

    @cached_property
    def stacks(self) -> list[StackRankings]:
        """The stacks, which together hold every group that has a ranked athlete."""
        has_exclusion = self._count_by_group(np.array(self.settings.excluded_athletes, int)) > 0
        stacks = []
        for group_ids, ranked_indices in self._iter_stack_indices(has_exclusion):
            first_group_id = group_ids.flat[0]
            requested_method = self.settings.get_requested_method(has_exclusion=bool(has_exclusion[first_group_id]))
            stacks.append(StackRankings(self.standings, self.settings, requested_method, group_ids, ranked_indices))
        return stacks

    def _iter_stack_indices(self, has_exclusion: BoolArray) -> Iterator[tuple[IntArray, IntArray | slice]]:
        """Yield the `group_ids` and the `ranked_indices` of each stack."""
        ranked_athletes = self.standings.complete_athletes
        if not len(ranked_athletes):
            return
        if self.group_count == 1:
            yield np.array(0), slice(None)
            return
        indices_by_group = np.argsort(self.standings.competition.group_ids[ranked_athletes], kind="stable")
        group_starts = self.ranked_counts.cumsum() - self.ranked_counts
        stack_keys = np.column_stack([self.ranked_counts, self.fitted_counts, has_exclusion])
        for stack_key in sorted(set(map(tuple, stack_keys[self.ranked_counts > 0].tolist()))):
            group_ids = np.flatnonzero((stack_keys == stack_key).all(axis=1))
            offsets = np.arange(self.ranked_counts[group_ids[0]])
            yield group_ids, indices_by_group[group_starts[group_ids, None] + offsets]

    @cached_property
    def _method_codes(self) -> IntArray:
        method_codes = np.full(self.group_count, NO_METHOD)
        for stack in self.stacks:
            method_codes[stack.group_ids] = stack.method_codes
        return method_codes

    @cached_property
    def methods(self) -> list[Method | None]:
        """The method in use in each group, or None if the group has no PCA ranking."""
        return [None if code == NO_METHOD else METHODS[code] for code in self._method_codes.tolist()]

    @property
    def distinct_methods(self) -> set[Method]:
        """The methods in use. If no group has a ranking, the one method that was attempted."""
        if methods := set(filter(None, self.methods)):
            return methods
        requested_method = self.settings.get_requested_method(has_exclusion=bool(self.settings.excluded_athletes))
        return {requested_method or choose_fallback_method(self.standings)}

    @property
    def has_ranking(self) -> BoolArray:
        return np.asarray(self._method_codes != NO_METHOD)

    @cached_property
    def weights(self) -> FloatArray:
        """The (groups, counted events) weights in use; NaN for a group without a PCA ranking."""
        weights = np.full((self.group_count, len(self.standings.events)), np.nan)
        for stack in self.stacks:
            weights[stack.group_ids] = stack.chosen.weighting.weights
        weights[~self.has_ranking] = np.nan
        return weights

    @cached_property
    def coefficients(self) -> FloatArray:
        """The (groups, `COEFFICIENTS`) agreement with the totals; NaN where it is undefined."""
        coefficients = np.full((self.group_count, len(COEFFICIENTS)), np.nan)
        for stack in self.stacks:
            coefficients[stack.group_ids] = stack.chosen.agreement.stack_coefficients()
        return coefficients

    @cached_property
    def pc1_spearman(self) -> FloatArray:
        """The agreement of each group's own PC1 with the totals; NaN where it has none."""
        coefficients = np.full(self.group_count, np.nan)
        for stack in self.stacks:
            if (has_pc1 := stack.is_available("pc1")).any():
                coefficients[stack.group_ids] = np.where(has_pc1, stack.get_ranking("pc1").agreement.spearman, np.nan)
        return coefficients

    @cached_property
    def is_far_from_reference(self) -> BoolArray:
        flags = np.zeros(self.group_count, bool)
        for stack in self.stacks:
            flags[stack.group_ids] = stack.is_far_from_reference
        return flags

    @cached_property
    def rank_columns(self) -> RankColumns:
        official_rank = np.zeros(len(self.standings.complete_athletes), np.int32)
        score_order = np.zeros(len(official_rank), np.intp)
        for stack in self.stacks:
            official_rank[stack.ranked_indices] = stack.official_rank
            score_order[stack.ranked_indices] = stack.score_order
        pca = self._collect_scores((stack, stack.chosen, stack.has_ranking) for stack in self.stacks)
        uses_recorded_totals = self.has_ranking & self.settings.use_recorded_totals
        return RankColumns(self.standings, official_rank, pca, score_order, uses_recorded_totals)

    @cached_property
    def unused_pc1(self) -> ScoreColumns | None:
        """The PC1 of the groups that have one and use another method, or None if there is no such group."""
        stacks = [stack for stack in self.stacks if stack.has_unused_pc1.any()]
        if not stacks:
            return None
        return self._collect_scores((stack, stack.get_ranking("pc1"), stack.has_unused_pc1) for stack in stacks)

    def _collect_scores(self, rankings: Iterable[tuple[StackRankings, Ranking, BoolArray]]) -> ScoreColumns:
        """Return the scores and ranks of `rankings`: each is a stack, its ranking, and a mask of its groups to keep."""
        scores = np.zeros(len(self.standings.complete_athletes))
        ranks = np.zeros(len(scores), np.int32)
        for stack, ranking, group_mask in rankings:
            scores[stack.ranked_indices] = ranking.ranks.values
            ranks[stack.ranked_indices] = ranking.ranks.min_rank * group_mask[..., None]
        return ScoreColumns(scores, ranks)
