"""The fit, the choice of method and both rankings, for groups of equal size.

The arrays of a stack have a leading axis, shown as `...`, that runs over its groups. A single competition is a stack
without that axis, so the same code ranks one group or thousands.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

import numpy as np

from heptascore.analysis.agreement import Agreement
from heptascore.analysis.reference_populations import Population, find_population
from heptascore.analysis.weightings import FirstComponents, Weighting, compute_weighting, create_zero_weighting
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.choices import Method
from heptascore.competition.ranks import Ranks
from heptascore.competition.standings import Standings
from heptascore.pca.engine import Model
from heptascore.pca.moments import compute_mean_and_covariance
from heptascore.pca.storage import align_variables

METHODS: tuple[Method, ...] = get_args(Method)
# A method code is an index into `METHODS`, or this value for a group that has no PCA ranking.
NO_METHOD = -1
MIN_PC1_ATHLETES = 3
MIN_PC1_EVENTS = 2
MIN_COVARIANCE_ATHLETES = 2
# A field is broad if it has this many athletes for each event, and its PC1 penalises none and has this share.
MIN_BROAD_ATHLETES_PER_EVENT = 3
MIN_BROAD_VARIANCE_SHARE = 0.6
# A field whose median score is this many standard deviations from the population's mean is far outside it.
_MAX_REFERENCE_DISTANCE = 2.5


@dataclass(frozen=True)
class RankingSettings:
    method: Method | None = None  # None for `auto`
    is_scaled: bool = True
    saved_model: Model | None = None  # used in place of each group's own fit
    excluded_athletes: Sequence[int] = ()  # indices into the competition; they are ranked, but not fitted
    use_recorded_totals: bool = False  # requires a recorded total for every ranked athlete
    has_other_groups: bool = False  # `auto` then keeps every group on one scale

    def get_requested_method(self, *, has_exclusion: bool) -> Method | None:
        """Return the method for a group, or None for `auto`. A setting that alters the fit implies `pc1`."""
        if self.method is None and (self.saved_model or has_exclusion or not self.is_scaled):
            return "pc1"
        return self.method


@dataclass(frozen=True)
class Ranking:
    """The ranks under one weighting, and their agreement with the totals. Both are computed on first use."""

    weighting: Weighting
    marks: IntArray  # (..., athletes, events) in hundredths
    totals: Ranks

    @cached_property
    def ranks(self) -> Ranks:
        return Ranks(self.weighting.compute_scores(self.marks))

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement(self.totals, self.ranks)


@dataclass(frozen=True)
class StackRankings:
    """Groups with the same numbers of ranked and of fitted athletes, and the same requested method."""

    standings: Standings
    settings: RankingSettings
    requested_method: Method | None  # None for `auto`
    group_ids: IntArray  # (...)
    # (groups, athletes) indices into `standings.complete_athletes`; a slice for a single competition, to avoid copies.
    ranked_indices: IntArray | slice
    _rankings: dict[Method, Ranking] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def athletes(self) -> IntArray:
        """The (..., athletes) indices into the competition."""
        return self.standings.complete_athletes[self.ranked_indices]

    @cached_property
    def marks(self) -> IntArray:
        """The (..., athletes, events) marks in hundredths."""
        return self.standings.complete_marks[self.ranked_indices]

    @cached_property
    def _actual_standings(self) -> Standings | None:
        """Under `auto`, a what-if is scored on the fit of the real marks, so that a better mark never scores less."""
        return self.standings.actual if self.requested_method is None else None

    @cached_property
    def fitted_athletes(self) -> IntArray:
        """The (..., fitted athletes) indices into the competition."""
        if self._actual_standings is not None:
            return self._actual_standings.complete_athletes
        if not self.settings.excluded_athletes:
            return self.athletes
        is_fitted = ~np.isin(self.athletes, self.settings.excluded_athletes)
        return self.athletes[is_fitted].reshape(*self.group_ids.shape, int(is_fitted.sum()) // self.group_ids.size)

    @property
    def fitted_count(self) -> int:
        """The number of fitted athletes in each group."""
        return int(self.fitted_athletes.shape[-1])

    @property
    def fitted_marks(self) -> IntArray:
        """The (..., fitted athletes, events) marks."""
        if self._actual_standings is not None:
            return self._actual_standings.complete_marks
        if self.fitted_count == self.athletes.shape[-1]:
            return self.marks
        return self.standings.complete_marks[np.searchsorted(self.standings.complete_athletes, self.fitted_athletes)]

    @cached_property
    def totals(self) -> Ranks:
        """The totals that the scores are compared with."""
        recorded_totals = self.standings.competition.recorded_total
        if self.settings.use_recorded_totals and recorded_totals is not None:
            return Ranks(recorded_totals[self.athletes].astype(np.int32))
        return Ranks(self.standings.total[self.athletes])

    @cached_property
    def official_rank(self) -> IntArray:
        """The (..., athletes) ranks on points. Recorded totals apply only to a group that has a PCA ranking."""
        if not self.settings.use_recorded_totals and not self.standings.tie_break:
            return self.totals.min_rank
        keys = self.standings.ranking_key[self.athletes]
        if self.settings.use_recorded_totals:
            keys = np.where(self.has_ranking[..., None], self.totals.values, keys)
        return Ranks(keys).min_rank

    @cached_property
    def population(self) -> Population | None:
        return find_population(self.standings.competition.contest)

    @cached_property
    def saved_model(self) -> Model | None:
        """The saved model in the order of the counted events, or None if it has other variables or there is none."""
        model = self.settings.saved_model
        codes = [event.code for event in self.standings.events]
        if model is None or sorted(model.variables) != sorted(codes):
            return None
        return align_variables(model, codes).orient(self.standings.directions)

    @cached_property
    def moments(self) -> tuple[FloatArray, FloatArray]:
        """The means and the covariances of the fitted marks, in seconds and metres."""
        means, covariances = compute_mean_and_covariance(self.fitted_marks)
        return means / 100, covariances / 100**2

    @cached_property
    def components(self) -> FirstComponents | None:
        """The fit behind every method but `reference`: the saved model, or else each group's own."""
        if self.settings.saved_model:
            return FirstComponents.from_model(self.saved_model) if self.saved_model else None
        if self.fitted_count < MIN_COVARIANCE_ATHLETES:
            return None
        _, covariances = self.moments
        return FirstComponents.from_covariances(
            covariances, self.standings.directions, is_scaled=self.settings.is_scaled
        )

    def is_available(self, method: Method) -> BoolArray:
        """Return whether each group can be ranked by `method`."""
        shape = self.group_ids.shape
        if method == "reference":
            return np.full(shape, self.population is not None)
        if self.components is None:
            return np.full(shape, False)
        if self.saved_model:
            return np.full(shape, True)
        if method == "equal":
            return self.components.has_variance
        if self.fitted_count < MIN_PC1_ATHLETES or len(self.standings.events) < MIN_PC1_EVENTS:
            return np.full(shape, False)
        return self.components.has_variance if self.requested_method else self.components.is_unique

    def get_ranking(self, method: Method) -> Ranking:
        """Return the ranking by `method`, which is meaningful only for the groups in which it is available."""
        if method not in self._rankings:
            self._rankings.setdefault(method, Ranking(self._compute_weighting(method), self.marks, self.totals))
        return self._rankings[method]

    def _compute_weighting(self, method: Method) -> Weighting:
        events = self.standings.events
        if method == "reference":
            assert self.population is not None
            model = self.population.fit_model(events)
            return compute_weighting(FirstComponents.from_model(model), model.center, events, method)
        assert self.components is not None
        center = self.saved_model.center if self.saved_model else self.moments[0]
        return compute_weighting(self.components, center, events, method)

    @cached_property
    def method_codes(self) -> IntArray:
        """The (...) code of the method in use in each group."""
        if self.requested_method is None:
            return choose_auto_methods(self)
        return np.where(self.is_available(self.requested_method), METHODS.index(self.requested_method), NO_METHOD)

    @property
    def has_ranking(self) -> BoolArray:
        return np.asarray(self.method_codes != NO_METHOD)

    @cached_property
    def chosen(self) -> Ranking:
        """The ranking of each group by its own method. In a group without one, every score is 0."""
        weighting = create_zero_weighting(self.standings.events)
        for code, method in enumerate(METHODS):
            uses_method = np.asarray(self.method_codes == code)
            if uses_method.all():
                return self.get_ranking(method)
            if uses_method.any():
                weighting = weighting.replace_where(uses_method, self.get_ranking(method).weighting)
        return Ranking(weighting, self.marks, self.totals)

    @property
    def score_order(self) -> IntArray:
        """The ranked indices of each group by descending score, and then in file order."""
        order = self.chosen.ranks.stable_order
        if isinstance(self.ranked_indices, slice):
            return order
        return np.take_along_axis(self.ranked_indices, order, axis=-1)

    @property
    def has_unused_pc1(self) -> BoolArray:
        """Whether each group has a PC1, and is ranked by another method."""
        return np.asarray(self.has_ranking & (self.method_codes != METHODS.index("pc1")) & self.is_available("pc1"))

    @property
    def is_large_enough(self) -> bool:
        """Whether each group has enough athletes to be broad."""
        return self.fitted_count >= MIN_BROAD_ATHLETES_PER_EVENT * len(self.standings.events)

    @property
    def is_broad(self) -> BoolArray:
        """Whether each group's own PC1 measures all-round ability, and not one kind of event against another."""
        has_pc1 = self.is_available("pc1")
        if not self.is_large_enough or not has_pc1.any():
            return np.full(self.group_ids.shape, False)
        weighting = self.get_ranking("pc1").weighting
        return np.asarray(has_pc1 & ~weighting.has_penalty & (weighting.variance_share >= MIN_BROAD_VARIANCE_SHARE))

    @property
    def is_far_from_reference(self) -> BoolArray:
        """Whether each group is ranked on a reference population that has few athletes of its level."""
        uses_reference = np.asarray(self.method_codes == METHODS.index("reference"))
        if not uses_reference.any():
            return uses_reference
        weighting = self.get_ranking("reference").weighting
        median_scores = np.median(self.get_ranking("reference").ranks.values, axis=-1)
        score_deviation = np.sqrt(weighting.variance_share * len(weighting.events))
        return np.asarray(uses_reference & (np.abs(median_scores) > _MAX_REFERENCE_DISTANCE * score_deviation))


def choose_fallback_method(standings: Standings) -> Method:
    """Return the method that `auto` selects unless the field's own PC1 measures all-round ability."""
    return "equal" if find_population(standings.competition.contest) is None else "reference"


def choose_auto_methods(stack: StackRankings) -> IntArray:
    """Return the code of the method that `auto` selects for each group."""
    fallback = choose_fallback_method(stack.standings)
    method_codes = np.where(stack.is_available(fallback), METHODS.index(fallback), NO_METHOD)
    if stack.settings.has_other_groups:
        return method_codes
    return np.where(stack.is_broad, METHODS.index("pc1"), method_codes)
