"""The official ranking and the PCA ranking of a single competition."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heptascore import arrays
from heptascore.analysis.agreement import Agreement
from heptascore.analysis.group_rankings import GroupRankings
from heptascore.analysis.reference_populations import Population
from heptascore.analysis.stack_rankings import METHODS, MIN_COVARIANCE_ATHLETES, Ranking, StackRankings
from heptascore.analysis.weightings import compute_variance_share
from heptascore.arrays import IntArray
from heptascore.choices import Method
from heptascore.competition.ranks import Ranks
from heptascore.competition.standings import Standings
from heptascore.pca.engine import Model, fit_matrix
from heptascore.rules.events import Event

SMALL_FIELD_SIZE = 10
PODIUM_SIZE = 3


@dataclass(frozen=True)
class Rankings:
    """A view of a `GroupRankings` that holds exactly one group, which has a PCA ranking.

    Arrays run over the ranked athletes, unless stated: those with a place, and a mark in every counted event. A
    `ranked_index` is an index into those arrays.
    """

    group_rankings: GroupRankings

    @property
    def stack(self) -> StackRankings:
        (stack,) = self.group_rankings.stacks
        return stack

    @property
    def standings(self) -> Standings:
        return self.group_rankings.standings

    @property
    def ranked_athletes(self) -> IntArray:
        """Their indices into the competition."""
        return self.standings.complete_athletes

    @property
    def marks(self) -> IntArray:
        return self.stack.marks

    @property
    def totals(self) -> Ranks:
        return self.stack.totals

    @property
    def events(self) -> list[Event]:
        return self.standings.events

    @property
    def excluded_athletes(self) -> Sequence[int]:
        """The indices into the competition of the athletes who are not fitted."""
        return self.stack.settings.excluded_athletes

    @property
    def is_saved_model(self) -> bool:
        return self.stack.saved_model is not None

    @property
    def has_recorded_totals(self) -> bool:
        return self.stack.settings.use_recorded_totals

    @property
    def population(self) -> Population | None:
        return self.stack.population

    @cached_property
    def model(self) -> Model | None:
        """The saved model, or else the field's own fit with all its components; None if the marks do not vary."""
        stack = self.stack
        if stack.saved_model or not stack.is_available("equal"):
            return stack.saved_model
        means, covariances = stack.moments
        codes = [event.code for event in self.events]
        model = fit_matrix(
            covariances, codes, scale=stack.settings.is_scaled, center=means, row_count=stack.fitted_count
        )
        return model.orient(self.standings.directions)

    @property
    def requested_method(self) -> Method | None:
        """None for `auto`."""
        return self.stack.requested_method

    @property
    def method(self) -> Method:
        return METHODS[int(self.stack.method_codes)]

    @property
    def available_methods(self) -> list[Method]:
        return [method for method in METHODS if self.stack.is_available(method)]

    def get_ranking(self, method: Method) -> Ranking:
        """Return the ranking by one of `available_methods`."""
        return self.stack.get_ranking(method)

    @property
    def chosen(self) -> Ranking:
        return self.stack.chosen

    @property
    def has_pc1(self) -> bool:
        return bool(self.stack.is_available("pc1"))

    @property
    def pc1(self) -> Ranking:
        return self.get_ranking("pc1")

    @property
    def pc1_penalised_events(self) -> list[Event]:
        return self.pc1.weighting.penalised if self.has_pc1 else []

    def get_agreement(self, method: Method) -> Agreement:
        # `nonnegative` equals a PC1 that penalises no event, and then shares its cached coefficients.
        if method == "nonnegative" and not self.pc1_penalised_events:
            return self.pc1.agreement
        return self.get_ranking(method).agreement

    def compute_field_variance_share(self, method: Method) -> float:
        """Return the share of this field's variance that lies along the score of `method`, wherever that was fitted."""
        weighting = self.get_ranking(method).weighting
        if method != "reference" and not self.is_saved_model:
            return float(weighting.variance_share)
        if self.stack.fitted_count < MIN_COVARIANCE_ATHLETES:
            return math.nan
        _, covariances = self.stack.moments
        is_scaled = method in ("reference", "equal") or self.model is None or self.model.is_scaled
        return compute_variance_share(weighting.score_per_unit, covariances, is_scaled=is_scaled)

    @property
    def official_rank(self) -> IntArray:
        return self.stack.official_rank

    @cached_property
    def rank_change(self) -> IntArray:
        return self.group_rankings.rank_columns.rank_change

    @property
    def official_order(self) -> IntArray:
        return self.group_rankings.rank_columns.official_order

    @cached_property
    def places(self) -> IntArray:
        """The place of every athlete in the competition, ranked or not, by the totals in use; 0 for none."""
        standings = self.standings
        recorded_totals = standings.competition.recorded_total
        if not self.has_recorded_totals or recorded_totals is None:
            return standings.place
        placed_athletes = np.flatnonzero(standings.is_placed)
        totals = np.where(np.isnan(recorded_totals), standings.total, recorded_totals)
        return arrays.scatter_values(len(totals), placed_athletes, Ranks(totals[placed_athletes]).min_rank)

    @property
    def points_leaders(self) -> IntArray:
        """The indices into the competition of the athletes who are first on points, ranked or not."""
        return np.flatnonzero(self.places == 1)

    @property
    def pca_leaders(self) -> IntArray:
        """The indices into the competition of the athletes who are first on the score."""
        return self.ranked_athletes[self.chosen.ranks.min_rank == 1]

    @property
    def has_winner_change(self) -> bool:
        """Whether nobody is first in both rankings."""
        return not np.isin(self.points_leaders, self.pca_leaders).any()

    @property
    def podium(self) -> IntArray:
        """The indices into the competition of the athletes in the first three places, best first."""
        athletes = np.flatnonzero((self.places > 0) & (self.places <= PODIUM_SIZE))
        return athletes[np.argsort(self.places[athletes], kind="stable")]

    @property
    def podium_overlap(self) -> int:
        """The number of athletes who are in the first three of both rankings."""
        pca_podium = self.ranked_athletes[self.chosen.ranks.min_rank <= PODIUM_SIZE]
        return int(np.isin(self.podium, pca_podium).sum())

    def find_largest_moves(self, max_count: int) -> IntArray:
        """Return the ranked indices of up to `max_count` athletes whose rank changes, largest change first."""
        distances = np.abs(self.rank_change)
        cutoff_index = -min(max_count, len(distances))
        min_distance = max(np.partition(distances, cutoff_index)[cutoff_index], 1)
        candidates = np.flatnonzero(distances >= min_distance)
        order = np.lexsort((self.official_rank[candidates], -distances[candidates]))
        return candidates[order][:max_count]

    def get_name(self, ranked_index: int) -> str:
        return self.standings.competition.get_name(self.ranked_athletes[ranked_index])
