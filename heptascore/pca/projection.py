"""Project rows onto a model's components: scores, quality of representation, and outliers."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

import numpy as np

from heptascore.arrays import BoolArray, FloatArray
from heptascore.pca import chi_squared
from heptascore.pca.engine import Model, replace_zero_divisors

CUTOFF_QUANTILE = 0.975

_NORMAL_QUANTILE = NormalDist().inv_cdf(CUTOFF_QUANTILE)
# A residual below this fraction of the total standard deviation is rounding error, and is treated as 0.
_RESIDUAL_TOLERANCE = 1e-7
# Array elements per batch: few enough to fit in the CPU cache.
_BATCH_ELEMENT_COUNT = 100_000
_MIN_BATCH_ROW_COUNT = 500


@dataclass(frozen=True)
class Outliers:
    """The distances of n rows relative to the subspace of the retained components, with their cut-offs."""

    score_distance: FloatArray  # (n,) the Mahalanobis distance from the centre, within the subspace
    orthogonal_distance: FloatArray  # (n,) the Euclidean distance from the subspace
    score_cutoff: float
    orthogonal_cutoff: float

    @cached_property
    def cutoff_ratio(self) -> FloatArray:
        """Return the larger of each row's two ratios of distance to cut-off."""
        score_ratio = self.score_distance / self.score_cutoff
        orthogonal_ratio = self.orthogonal_distance / (self.orthogonal_cutoff or _RESIDUAL_TOLERANCE**2)
        return np.maximum(score_ratio, orthogonal_ratio)

    @property
    def is_outlier(self) -> BoolArray:
        """Return whether each row exceeds either cut-off."""
        return self.cutoff_ratio > 1


@dataclass(frozen=True)
class Projection:
    """The rows of `data` in the coordinates of `model`."""

    model: Model
    data: FloatArray  # (n, p)
    is_training_data: bool = False  # whether `data` is the training data of `model`

    @cached_property
    def scores(self) -> FloatArray:
        return self.model.transform(self.data)

    @property
    def scaled_scores(self) -> FloatArray:
        """Return the (n, k) scores divided by `std_dev * sqrt(n)`, as R's `biplot` draws them."""
        divisors = self.model.std_dev * np.sqrt(self.model.row_count or len(self.data))
        return np.where(divisors > 0, self.scores / replace_zero_divisors(divisors), 0.0)

    @property
    def contributions(self) -> FloatArray:
        """Return the (n, k) percentages that each row contributes to each component's sum of squares."""
        squared_scores = np.where(self.model.eigenvalues > 0, self.scores**2, 0.0)
        return np.asarray(100 * squared_scores / replace_zero_divisors(squared_scores.sum(axis=0)))

    @property
    def cos2(self) -> FloatArray:
        """Return the (n, k) fractions of each row's squared distance from the centre that each component explains."""
        squared_distances = (self.model.standardize(self.data) ** 2).sum(axis=1, keepdims=True)
        return self.scores**2 / replace_zero_divisors(squared_distances)

    def reconstruct(self, component_count: int) -> FloatArray:
        """Return the (n, p) approximation of `data` from the first `component_count` components."""
        return self.model.reconstruct(self.scores[:, :component_count])

    def find_outliers(self, component_count: int) -> Outliers:
        """Return the distances for the first `component_count` components, as rrcov's `PcaClassic` defines them.

        The cut-offs depend only on the training data, so new rows cannot change them.
        """
        retained_count = min(component_count, int(np.count_nonzero(self.model.eigenvalues)))
        score_distance, orthogonal_distance = self._compute_distances(retained_count)
        score_cutoff = np.sqrt(chi_squared.compute_quantile(CUTOFF_QUANTILE, retained_count))
        if self.is_training_data:
            orthogonal_cutoff = _estimate_cutoffs_from_distances(orthogonal_distance)
        elif self.model.orthogonal_cutoffs is None:
            orthogonal_cutoff = _estimate_cutoff_from_eigenvalues(self.model.eigenvalues[retained_count:])
        else:
            orthogonal_cutoff = self.model.orthogonal_cutoffs[retained_count - 1]
        return Outliers(score_distance, orthogonal_distance, float(score_cutoff), float(orthogonal_cutoff))

    def build_trained_model(self) -> Model:
        """Return `model` with the `orthogonal_cutoffs` of `data`, which must be its training data."""
        # A training row's squared orthogonal distance is the sum of its squared scores on the discarded components.
        reversed_squared_scores = self.scores[:, :0:-1] ** 2
        squared_residuals = reversed_squared_scores.cumsum(axis=1)[:, ::-1]
        cutoffs = _estimate_cutoffs_from_distances(self._to_orthogonal_distances(squared_residuals))
        # With all k components retained, every distance is 0.
        return replace(self.model, orthogonal_cutoffs=np.append(cutoffs, 0))

    def _compute_distances(self, retained_count: int) -> tuple[FloatArray, FloatArray]:
        """Return the (n,) score distances and the (n,) orthogonal distances."""
        loadings = self.model.loadings[:, :retained_count]
        inverse_eigenvalues = 1 / self.model.eigenvalues[:retained_count]
        row_count = len(self.data)
        squared_score_distances = np.empty(row_count)
        squared_residuals = np.empty(row_count)
        batch_size = max(_BATCH_ELEMENT_COUNT // len(loadings), _MIN_BATCH_ROW_COUNT)
        for start in range(0, row_count, batch_size):
            batch = slice(start, start + batch_size)
            residuals = self.model.standardize(self.data[batch]).T
            scores = loadings.T @ residuals
            residuals -= loadings @ scores
            squared_score_distances[batch] = inverse_eigenvalues @ scores**2
            squared_residuals[batch] = np.einsum("ij,ij->j", residuals, residuals)
        return np.sqrt(squared_score_distances), self._to_orthogonal_distances(squared_residuals)

    def _to_orthogonal_distances(self, squared_residuals: FloatArray) -> FloatArray:
        is_rounding_error = squared_residuals < _RESIDUAL_TOLERANCE**2 * self.model.total_variance
        return np.sqrt(np.where(is_rounding_error, 0, squared_residuals))


def _estimate_cutoffs_from_distances(distances: FloatArray) -> FloatArray:
    """Return the cut-off for each column of orthogonal `distances`.

    This is the Wilson-Hilferty approximation: a distance to the power 2/3 is approximately normal.
    """
    transformed = np.cbrt(distances) ** 2
    transformed_cutoffs = transformed.mean(axis=0) + transformed.std(axis=0, ddof=1) * _NORMAL_QUANTILE
    return np.asarray(transformed_cutoffs**1.5)


def _estimate_cutoff_from_eigenvalues(discarded_eigenvalues: FloatArray) -> FloatArray:
    """Return the orthogonal cut-off for a model without stored cut-offs.

    This is Box's approximation: the squared distance of normal data is approximately a scaled chi-squared variable.
    """
    if not discarded_eigenvalues.any():
        return np.zeros(())
    discarded_variance = discarded_eigenvalues.sum()
    scale = discarded_eigenvalues @ discarded_eigenvalues / discarded_variance
    degrees_of_freedom = discarded_variance / scale
    return np.asarray(np.sqrt(scale * chi_squared.compute_quantile(CUTOFF_QUANTILE, degrees_of_freedom)))
