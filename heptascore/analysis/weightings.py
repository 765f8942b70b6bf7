"""The weights that each ranking method gives the events.

Every array may have leading axes, shown as `...`, that run over a stack of fits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.choices import Method
from heptascore.pca.engine import Model, decompose_matrices, orient_axes, replace_zero_divisors, to_correlation
from heptascore.pca.nonnegative import ZERO_WEIGHT, find_nonnegative_axis
from heptascore.rules.events import Event

# Scores are rounded to this many decimals, so that floating-point error cannot separate equal ones.
SCORE_DECIMALS = 11


@dataclass(frozen=True)
class FirstComponents:
    """The PC1 of each fit, oriented towards better marks. A constant event has a loading of 0."""

    matrix: FloatArray  # (..., events, events) correlations, or covariances if not `is_scaled`
    standard_deviations: FloatArray  # (..., events)
    eigenvalues: FloatArray  # (..., components), descending
    loadings: FloatArray  # (..., events)
    is_scaled: bool

    @classmethod
    def from_covariances(cls, covariances: FloatArray, directions: FloatArray, *, is_scaled: bool) -> Self:
        """Return the fit of (..., events, events) `covariances`. `directions` is +1 where a larger mark is better."""
        standard_deviations = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1))
        matrix = to_correlation(covariances) if is_scaled else covariances
        eigenvalues, eigenvectors = decompose_matrices(matrix)
        loadings = orient_axes(eigenvectors[..., 0] * (standard_deviations > 0), directions)
        return cls(matrix, standard_deviations, eigenvalues, loadings, is_scaled)

    @classmethod
    def from_model(cls, model: Model) -> Self:
        """Return the PC1 of `model`, which must already be oriented towards better marks."""
        return cls(model.matrix, model.variable_std_dev, model.eigenvalues, model.loadings[:, 0], model.is_scaled)

    @property
    def divisors(self) -> FloatArray:
        """What each event's marks are divided by before the loadings apply."""
        if self.is_scaled:
            return replace_zero_divisors(self.standard_deviations)
        return np.ones_like(self.standard_deviations)

    @property
    def has_variance(self) -> BoolArray:
        return np.asarray((self.standard_deviations > 0).any(axis=-1))

    @property
    def is_unique(self) -> BoolArray:
        """Whether the first eigenvalue exceeds the second. If they are equal, the direction of PC1 is arbitrary."""
        second_eigenvalues = self.eigenvalues[..., 1] if self.eigenvalues.shape[-1] > 1 else 0
        return np.asarray(second_eigenvalues < self.eigenvalues[..., 0] * (1 - ZERO_WEIGHT))


@dataclass(frozen=True)
class Weighting:
    """A linear score of the marks. `constant`, `penalised` and `ignored` require a weighting without leading axes."""

    events: Sequence[Event]
    weights: FloatArray  # (..., events) loading times direction, so a positive weight rewards a better mark
    score_per_unit: FloatArray  # (..., events) for each second or metre
    center: FloatArray  # (..., events) the marks that score 0, in seconds and metres
    variance_share: FloatArray  # (...)

    @property
    def has_penalty(self) -> BoolArray:
        """Whether a better mark lowers the score in any event."""
        return np.asarray(is_penalty(self.weights).any(axis=-1))

    @property
    def constant(self) -> float:
        return float(-self.score_per_unit @ self.center)

    @property
    def penalised(self) -> list[Event]:
        """The events with a negative weight."""
        return [self.events[index] for index in np.flatnonzero(is_penalty(self.weights)).tolist()]

    @property
    def ignored(self) -> list[Event]:
        """The events with a weight of 0."""
        return [self.events[index] for index in np.flatnonzero(np.abs(self.weights) <= ZERO_WEIGHT).tolist()]

    def compute_scores(self, marks: IntArray) -> FloatArray:
        """Return the (..., athletes) scores of (..., athletes, events) `marks` in hundredths."""
        offsets = np.einsum("...i,...i", self.score_per_unit, self.center)
        scores: FloatArray = np.zeros(marks.shape[:-1]) - offsets[..., None]
        # A matrix product may round equal rows differently, so the sum is taken one event at a time.
        for event_index in range(marks.shape[-1]):
            scores += marks[..., event_index] * (self.score_per_unit[..., event_index, None] / 100)
        # Adding 0.0 turns -0.0 into 0.0.
        return scores.round(SCORE_DECIMALS) + 0.0

    def replace_where(self, mask: BoolArray, replacement: Weighting) -> Weighting:
        """Return a weighting that is `replacement` for the fits in the (...) `mask`, and this one for the others."""
        event_mask = mask[..., None]
        return Weighting(
            self.events,
            np.where(event_mask, replacement.weights, self.weights),
            np.where(event_mask, replacement.score_per_unit, self.score_per_unit),
            np.where(event_mask, replacement.center, self.center),
            np.where(mask, replacement.variance_share, self.variance_share),
        )


def is_penalty(weights: FloatArray) -> BoolArray:
    return weights < -ZERO_WEIGHT


def create_zero_weighting(events: Sequence[Event]) -> Weighting:
    """Return the weighting under which every athlete scores 0."""
    zeros = np.zeros(len(events))
    return Weighting(events, zeros, zeros, zeros, np.zeros(()))


def compute_weighting(
    components: FirstComponents, center: FloatArray, events: Sequence[Event], method: Method
) -> Weighting:
    """Return the weighting that `method` derives from `components`, whose variables are `events`.

    `center` has the (..., events) mean marks in seconds and metres. `reference` is `pc1` on a population's fit.
    """
    directions = np.array([event.direction for event in events], float)
    matrix = components.matrix * np.outer(directions, directions)
    weights = components.loadings * directions
    divisors = components.divisors
    if method == "nonnegative":
        weights = _compute_nonnegative_weights(matrix, weights)
    elif method == "equal":
        matrix = to_correlation(matrix)
        divisors = replace_zero_divisors(components.standard_deviations)
        is_varying = components.standard_deviations > 0
        weights = is_varying / replace_zero_divisors(np.sqrt(is_varying.sum(axis=-1, keepdims=True)))
    score_variance = np.einsum("...i,...ij,...j", weights, matrix, weights)
    total_variance = np.trace(matrix, axis1=-2, axis2=-1)
    variance_share = score_variance / replace_zero_divisors(total_variance)
    return Weighting(events, weights + 0.0, weights * directions / divisors + 0.0, center, variance_share)


def compute_variance_share(score_per_unit: FloatArray, covariances: FloatArray, *, is_scaled: bool) -> float:
    """Return the share of the variance of marks with `covariances` along a score, or NaN if the score is constant."""
    scales = np.sqrt(covariances.diagonal()) if is_scaled else np.ones(len(covariances))
    squared_length = np.sum((score_per_unit * scales) ** 2)
    total_variance = np.count_nonzero(scales) if is_scaled else np.trace(covariances)
    if not squared_length * total_variance:
        return math.nan
    return float(score_per_unit @ covariances @ score_per_unit / squared_length / total_variance)


def _compute_nonnegative_weights(matrix: FloatArray, pc1_weights: FloatArray) -> FloatArray:
    """Return `pc1_weights`, with the best nonnegative axis of `matrix` for each fit that has a negative weight."""
    weights = pc1_weights.copy()
    for fit_index in map(tuple, np.argwhere(is_penalty(pc1_weights).any(axis=-1))):
        weights[fit_index] = find_nonnegative_axis(matrix[fit_index])
    return weights
