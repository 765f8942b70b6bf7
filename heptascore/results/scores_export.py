"""The results of `export` for the table `scores`, which can be sorted by the PCA ranking."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import override

from heptascore.arrays import IntArray
from heptascore.errors import TooFewAthletesError
from heptascore.options import CompareOptions
from heptascore.output.table import Table
from heptascore.pca.engine import Model
from heptascore.reading.competition_set import CompetitionSet
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.results.comparison import ComparisonResult, compare_competition
from heptascore.results.comparison_text import build_method_diagnostics
from heptascore.results.group_comparison import GroupComparisonResult
from heptascore.results.grouped_result import GroupedResult
from heptascore.results.messages import Message
from heptascore.results.ranking_setup import get_sort_order
from heptascore.results.scores import ScoresResult


@dataclass(frozen=True, eq=False, repr=False)
class ScoresExportResult(ScoresResult):
    """The scores of one competition. A PCA is fitted only to sort by it, or for a workbook's comparison sheets."""

    competitions: CompetitionSet
    model: Model | None
    options: CompareOptions

    @cached_property
    def comparison(self) -> ComparisonResult:
        return compare_competition(self.competitions, self.model, self.options)

    @property
    def _is_sorted_by_pca(self) -> bool:
        return get_sort_order(self.options) == "pca"

    @override
    def build_rows(self) -> Table:
        rows = super().build_rows()
        return replace(rows, order=self.comparison.order) if self._is_sorted_by_pca else rows

    @override
    def get_diagnostics(self) -> Sequence[Message]:
        method_diagnostics = build_method_diagnostics(self.comparison.rankings) if self._is_sorted_by_pca else []
        return [*method_diagnostics, *super().get_diagnostics()]

    @override
    def build_sheets(self) -> dict[str, Table]:
        sheets = super().build_sheets()
        with suppress(TooFewAthletesError):
            for name, table in self.comparison.build_sheets().items():
                sheets.setdefault(name, table)
        return sheets


@dataclass(frozen=True, eq=False, repr=False)
class SortedScoresResult(ScoresResult):
    order: IntArray  # indices into the competition

    @override
    def build_rows(self) -> Table:
        return replace(super().build_rows(), order=self.order)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedSortedScoresResult(GroupedResult):
    """The scores of several groups, each sorted by its PCA ranking."""

    model: Model | None
    options: CompareOptions

    @cached_property
    def _comparison(self) -> GroupComparisonResult:
        return GroupComparisonResult(self.competitions, self.model, self.options)

    @override
    def build_batch_result(self, loaded: LoadedCompetitions, group_ids: IntArray) -> ScoresResult:
        group_rankings = self._comparison.build_batch_result(loaded, group_ids).group_rankings
        return SortedScoresResult(loaded, group_rankings.rank_columns.get_row_order("pca"))
