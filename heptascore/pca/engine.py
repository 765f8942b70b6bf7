"""Fit principal components as R's `prcomp` does: on centred data, with divisor n - 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heptascore.arrays import FloatArray
from heptascore.choices import Solver
from heptascore.errors import HeptascoreError, UsageError
from heptascore.text import quote_text

# The relative tolerance for symmetry and semi-definiteness, which a matrix of rounded printed values must meet.
MATRIX_TOLERANCE = 1e-3

_EPSILON = float(np.finfo(float).eps)
# Loadings that differ by less than this are equal, so that rounding error cannot determine the sign of an axis.
_SIGN_TOLERANCE = 1e-9
# A variable is constant if its range is at most this fraction of its magnitude, as for 0.1 + 0.2 and 0.3.
_CONSTANT_TOLERANCE = 1e-14
# Above this ratio of the smallest eigenvalue to the largest, eigendecomposition gives 11 digits and is faster than SVD.
_MIN_EIGENVALUE_RATIO = 1e-4


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted PCA of p variables with k components. A constant variable has loadings of 0."""

    variables: tuple[str, ...]
    center: FloatArray  # (p,) means
    variable_std_dev: FloatArray  # (p,) standard deviations
    is_scaled: bool  # whether the variables are scaled to unit variance
    eigenvalues: FloatArray  # (k,) in descending order
    loadings: FloatArray  # (p, k) unit eigenvectors
    row_count: int | None  # of the training data; None if the model is from a matrix of unknown sample size
    # (k,) the orthogonal-distance cut-offs of the training data, for 1, 2, ... retained components.
    orthogonal_cutoffs: FloatArray | None = None

    def __post_init__(self) -> None:
        for array in (self.center, self.variable_std_dev, self.eigenvalues, self.loadings):
            array.setflags(write=False)

    @property
    def component_names(self) -> list[str]:
        """Return the component names: `PC1`, `PC2` and so on."""
        return [f"PC{index + 1}" for index in range(len(self.eigenvalues))]

    @property
    def divisor(self) -> FloatArray:
        """Return the (p,) values by which `standardize` divides the centred variables."""
        return replace_zero_divisors(self.variable_std_dev) if self.is_scaled else np.ones_like(self.variable_std_dev)

    @property
    def variances(self) -> FloatArray:
        """Return the (p,) variances of the variables after `standardize`."""
        return (self.variable_std_dev / self.divisor) ** 2

    @property
    def total_variance(self) -> float:
        return float(self.variances.sum())

    @property
    def std_dev(self) -> FloatArray:
        """Return the (k,) standard deviations of the components."""
        return np.sqrt(self.eigenvalues)

    @property
    def proportion(self) -> FloatArray:
        """Return the (k,) fractions of the total variance that the components explain."""
        return self.eigenvalues / self.total_variance

    @cached_property
    def matrix(self) -> FloatArray:
        """Return the (p, p) correlation matrix, or the covariance matrix if the model is not scaled."""
        matrix: FloatArray = (self.loadings * self.eigenvalues) @ self.loadings.T
        np.fill_diagonal(matrix, self.variances)
        return (matrix + matrix.T) / 2

    @property
    def correlations(self) -> FloatArray:
        """Return the (p, k) correlations between variables and components."""
        return self.loadings * self.std_dev / replace_zero_divisors(np.sqrt(self.variances))[:, None]

    def standardize(self, data: FloatArray) -> FloatArray:
        """Return a centred copy of the (n, p) `data`, which is also scaled if the model is."""
        standardized = data - self.center
        standardized /= self.divisor
        return standardized

    def transform(self, data: FloatArray) -> FloatArray:
        """Return the (n, k) scores of the (n, p) `data`."""
        return np.asarray(self.standardize(data) @ self.loadings)

    def reconstruct(self, scores: FloatArray) -> FloatArray:
        """Return (n, p) rows in the original units. `scores` has a column for each of the leading components."""
        retained_loadings = self.loadings[:, : scores.shape[1]]
        return np.asarray(scores @ retained_loadings.T * self.divisor + self.center)

    def orient(self, directions: FloatArray) -> Model:
        """Return a copy in which the dot product of PC1's loadings and the (p,) `directions` is not negative."""
        loadings = self.loadings.copy()
        loadings[:, 0] = orient_axes(loadings[:, 0], directions)
        return replace(self, loadings=loadings)


def replace_zero_divisors(divisors: NDArray[Any]) -> FloatArray:
    """Return `divisors` with 1 for each 0, for divisions in which 0 / 0 should give 0."""
    return np.where(divisors > 0, divisors, 1.0)


def fit_data(data: FloatArray, variables: Sequence[str], *, scale: bool = True, solver: Solver = "svd") -> Model:
    """Return the model of the finite (n, p) `data`. It has min(n - 1, non-constant variables) components.

    With `scale`, the variables are scaled to unit variance. The `svd` solver also uses eigendecomposition if the
    matrix is well-conditioned.
    """
    if solver not in ("svd", "eigen"):
        raise UsageError(f"There is no solver {quote_text(solver)}. Choose svd or eigen.")
    row_count = len(data)
    if row_count < 2:
        raise HeptascoreError(f"A PCA needs at least 2 complete rows, not {row_count}.")
    centered, center = _center_columns(data)
    std_devs = np.sqrt(np.einsum("ij,ij->j", centered, centered) / (row_count - 1))
    nonconstant_indices = _find_nonconstant_variables(std_devs)

    if solver == "eigen" or row_count > len(variables):
        covariance = centered.T @ centered / (row_count - 1)
        model = fit_matrix(covariance, variables, scale=scale, center=center, row_count=row_count)
        if solver == "eigen" or model.eigenvalues[-1] > _MIN_EIGENVALUE_RATIO * model.eigenvalues[0]:
            return model

    # The R factor of a QR decomposition has the same singular values and axes, and avoids an (n, k) matrix.
    r_factor = np.asarray(np.linalg.qr(centered, mode="r"))[:, nonconstant_indices]
    if scale:
        r_factor /= std_devs[nonconstant_indices]
    _, singular_values, axes = np.linalg.svd(r_factor, full_matrices=False)
    singular_values[singular_values < singular_values[0] * max(data.shape) * _EPSILON] = 0
    eigenvalues = singular_values**2 / (row_count - 1)
    return _build_model(variables, center, std_devs, scale, eigenvalues, axes.T, row_count)


def fit_matrix(
    matrix: FloatArray,
    variables: Sequence[str],
    *,
    scale: bool = True,
    center: FloatArray | None = None,
    row_count: int | None = None,
) -> Model:
    """Return the model of a (p, p) covariance or correlation matrix, by eigendecomposition.

    With `scale`, `matrix` is first converted to correlations. `center` has the (p,) means, which default to 0, and
    `row_count` is the sample size, if it is known.
    """
    variable_count = len(variables)
    has_expected_shape = matrix.shape == (variable_count, variable_count)
    if not has_expected_shape or not np.isfinite(matrix).all() or (matrix.diagonal() < 0).any():
        raise HeptascoreError("The matrix must be square and finite, with no negative variance.")
    std_devs = np.sqrt(matrix.diagonal())
    nonconstant_indices = _find_nonconstant_variables(std_devs)
    correlation = to_correlation(matrix)
    if np.abs(correlation - correlation.T).max() > MATRIX_TOLERANCE:
        raise HeptascoreError("The matrix is not symmetric, so it cannot be a covariance or correlation matrix.")

    fitted_matrix = correlation if scale else matrix
    eigenvalues, eigenvectors = decompose_matrices(fitted_matrix[np.ix_(nonconstant_indices, nonconstant_indices)])
    if eigenvalues[-1] < -MATRIX_TOLERANCE * eigenvalues[0]:
        raise HeptascoreError(
            f"The matrix has a negative eigenvalue ({eigenvalues[-1]:.3g}), "
            "so it cannot be a covariance or correlation matrix."
        )
    eigenvalues[eigenvalues < eigenvalues[0] * len(eigenvalues) * _EPSILON] = 0
    if center is None:
        center = np.zeros(variable_count)
    return _build_model(variables, center, std_devs, scale, eigenvalues, eigenvectors, row_count)


def to_correlation(covariances: FloatArray) -> FloatArray:
    """Return the correlation matrices of (..., p, p) `covariances`. A constant variable has a row and column of 0."""
    std_devs = replace_zero_divisors(np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1)))
    return covariances / (std_devs[..., :, None] * std_devs[..., None, :])


def decompose_matrices(matrices: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the descending (..., p) eigenvalues of symmetric (..., p, p) `matrices`, and eigenvectors as columns."""
    eigenvalues, eigenvectors = np.linalg.eigh(matrices)
    return eigenvalues[..., ::-1].astype(float), eigenvectors[..., ::-1].astype(float)


def orient_axes(axes: FloatArray, directions: FloatArray) -> FloatArray:
    """Return the (..., p) `axes`, each with the sign that makes its dot product with `directions` positive.

    An axis that is orthogonal to `directions` gets the sign that makes its largest loading positive.
    """
    axes = _orient_by_largest_loading(axes)
    is_opposed = axes @ directions < -_SIGN_TOLERANCE
    return _remove_negative_zeros(np.where(is_opposed[..., None], -axes, axes))


def _orient_by_largest_loading(axes: FloatArray) -> FloatArray:
    """Return the (..., p) `axes`, each with the sign that makes its first loading of maximum magnitude positive."""
    magnitudes = np.abs(axes)
    is_largest = magnitudes > magnitudes.max(axis=-1, keepdims=True) - _SIGN_TOLERANCE
    largest_loadings = np.take_along_axis(axes, np.argmax(is_largest, axis=-1, keepdims=True), axis=-1)
    return np.where(largest_loadings < 0, -axes, axes)


def _remove_negative_zeros(values: FloatArray) -> FloatArray:
    return values + 0.0


def _center_columns(data: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return a centred copy of the (n, p) `data`, and the (p,) means."""
    # Subtracting the first row first preserves the precision of values near 1e9, and makes a constant exactly 0.
    first_row = data[0]
    centered = np.subtract(data, first_row, order="F")
    is_constant = np.ptp(centered, axis=0) <= _CONSTANT_TOLERANCE * np.abs(first_row)
    centered[:, is_constant] = 0
    mean_offset = centered.mean(axis=0)
    centered -= mean_offset
    return centered, first_row + mean_offset


def _find_nonconstant_variables(std_devs: FloatArray) -> NDArray[np.intp]:
    """Return the indices at which `std_devs` is not 0. Raise `HeptascoreError` if there are none, or on overflow."""
    if not np.isfinite(std_devs).all():
        raise HeptascoreError("The values are too large: their variance overflows. Convert them to a larger unit.")
    if not std_devs.any():
        raise HeptascoreError("Every row is the same, so there is no variation for a PCA to describe.")
    return np.flatnonzero(std_devs)


def _build_model(
    variables: Sequence[str],
    center: FloatArray,
    std_devs: FloatArray,
    is_scaled: bool,
    eigenvalues: FloatArray,
    eigenvectors: FloatArray,
    row_count: int | None,
) -> Model:
    """Return a model of all `variables`. `eigenvectors` has a row for each non-constant variable only."""
    component_count = min(len(eigenvalues), row_count - 1) if row_count else len(eigenvalues)
    loadings = np.zeros((len(variables), component_count))
    loadings[std_devs > 0] = _orient_by_largest_loading(eigenvectors[:, :component_count].T).T
    loadings = _remove_negative_zeros(loadings)
    return Model(tuple(variables), center, std_devs, is_scaled, eigenvalues[:component_count], loadings, row_count)
