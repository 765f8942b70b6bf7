"""Four criteria for the number of components to retain."""

import numpy as np

from heptascore.arrays import FloatArray
from heptascore.pca.engine import Model

PARALLEL_QUANTILE = 0.95

_MIN_SIMULATION_COUNT = 20
_MAX_SIMULATION_COUNT = 500
# Limits the simulations of very wide tables, whose random eigenvalues have little variance.
_SIMULATION_OPERATION_BUDGET = 2e8
_COMPARISON_TOLERANCE = 1e-12


def count_by_variance(model: Model, variance_fraction: float) -> int:
    """Return the minimum number of components that explain `variance_fraction` of the total variance."""
    is_below_target = model.proportion.cumsum() < variance_fraction - _COMPARISON_TOLERANCE
    return min(int(is_below_target.sum()) + 1, len(model.eigenvalues))


def compute_mean_eigenvalue(model: Model) -> float:
    """Return the total variance per non-constant variable, which is 1 for a correlation matrix."""
    return model.total_variance / int(np.count_nonzero(model.variable_std_dev))


def count_by_kaiser(model: Model) -> int:
    """Return the number of components whose eigenvalue is at least the mean eigenvalue."""
    threshold = compute_mean_eigenvalue(model) * (1 - _COMPARISON_TOLERANCE)
    return max(int((model.eigenvalues >= threshold).sum()), 1)


def count_by_elbow(model: Model) -> int:
    """Return the number of the component that is farthest below the line between the ends of the scree plot."""
    eigenvalues = model.eigenvalues
    chord = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues))
    return int(np.argmax(chord - eigenvalues)) + 1


def count_by_parallel_analysis(model: Model, row_count: int, seed: int) -> int:
    """Return the number of leading components whose eigenvalues exceed those of `simulate_noise_eigenvalues`."""
    noise_eigenvalues = simulate_noise_eigenvalues(model, row_count, seed)
    is_noise = model.eigenvalues <= noise_eigenvalues * (1 + _COMPARISON_TOLERANCE)
    return int(np.argmax(is_noise)) if is_noise.any() else len(is_noise)


def simulate_noise_eigenvalues(model: Model, row_count: int, seed: int) -> FloatArray:
    """Return the `PARALLEL_QUANTILE` of each of the k eigenvalues of uncorrelated normal data.

    The simulated data have `row_count` rows and the variances of `model`. The Bartlett decomposition samples each
    covariance matrix directly, without generating rows.
    """
    std_devs = model.variable_std_dev[model.variable_std_dev > 0]
    variable_count = len(std_devs)
    rank = len(model.eigenvalues)
    budgeted_count = _SIMULATION_OPERATION_BUDGET / (rank**2 * variable_count)
    simulation_count = int(np.clip(budgeted_count, _MIN_SIMULATION_COUNT, _MAX_SIMULATION_COUNT))
    generator = np.random.default_rng(seed)
    eigenvalue_samples = []
    for _ in range(simulation_count):
        bartlett_factor = np.triu(generator.standard_normal((rank, variable_count)))
        np.fill_diagonal(bartlett_factor, np.sqrt(generator.chisquare(row_count - 1 - np.arange(rank))))
        if model.is_scaled:
            bartlett_factor *= 1 / np.linalg.norm(bartlett_factor, axis=0)
        else:
            bartlett_factor *= std_devs / np.sqrt(row_count - 1)
        eigenvalue_samples.append(np.linalg.eigvalsh(bartlett_factor @ bartlett_factor.T)[::-1])
    return np.asarray(np.quantile(eigenvalue_samples, PARALLEL_QUANTILE, axis=0))
