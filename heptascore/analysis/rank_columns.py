"""Both ranks of each athlete, and the order of the rows that show them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.choices import SortOrder
from heptascore.competition.ranks import argsort_descending, sort_by_group
from heptascore.competition.standings import Standings


@dataclass(frozen=True)
class ScoreColumns:
    """A score and its rank within the group, over `Standings.complete_athletes`. A rank of 0 means no score."""

    scores: FloatArray
    ranks: IntArray


@dataclass(frozen=True)
class RankColumns:
    """The ranks within each group. Arrays and indices run over `standings.complete_athletes`, unless stated."""

    standings: Standings
    official_rank: IntArray
    pca: ScoreColumns
    score_order: IntArray  # within each group, by descending score and then in file order
    uses_recorded_totals: BoolArray  # (groups,)

    @property
    def rank_change(self) -> IntArray:
        return self.official_rank - self.pca.ranks

    @cached_property
    def official_order(self) -> IntArray:
        """The indices by official rank. Ties are in PCA order, so that the order of the file has no effect."""
        if self.uses_recorded_totals.any():
            keys = -self.official_rank
        else:
            # Totals fit in 16 bits, and so sort faster than ranks.
            keys = self.standings.ranking_key[self.standings.complete_athletes]
        return self.score_order[argsort_descending(keys[self.score_order])]

    def get_row_order(self, sort: SortOrder) -> IntArray:
        """Return the indices into the competition of all its athletes, ranked or not, group by group."""
        standings = self.standings
        competition = standings.competition
        order = self.official_order
        if sort == "pca":
            order = order[np.argsort(self.pca.ranks[order], kind="stable")]
        if len(order) < len(competition):
            unranked_athletes = standings.order[~np.isin(standings.order, standings.complete_athletes)]
            order = np.concatenate([standings.complete_athletes[order], unranked_athletes])
            if sort == "official":
                order = self._sort_by_place(order)
        return sort_by_group(competition.groups, order)

    def _sort_by_place(self, athletes: IntArray) -> IntArray:
        """Return `athletes` by place, which moves up those who have a place but no PCA rank."""
        standings = self.standings
        keys = np.where(standings.is_placed, standings.place, len(athletes) + 1)
        # Places follow the computed totals, so a group that is ranked on recorded totals keeps its order.
        keys[self.uses_recorded_totals[standings.competition.group_ids]] = 0
        return athletes[np.argsort(keys[athletes], kind="stable")]
