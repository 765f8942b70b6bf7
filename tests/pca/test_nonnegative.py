import numpy as np
import pytest
from scipy import optimize

from heptascore.pca.nonnegative import find_nonnegative_axis


@pytest.mark.parametrize("seed", range(8))
def test_nonnegative_axis_matches_numerical_optimum(seed):
    generator = np.random.default_rng(seed)
    matrix = np.corrcoef(generator.normal(size=(6, 10)))

    def compute_negated_variance(weights):
        return -(weights @ matrix @ weights) / (weights @ weights)

    expected_variance = max(
        -optimize.minimize(compute_negated_variance, initial_weights, bounds=[(1e-9, 1)] * 6).fun
        for initial_weights in generator.random((20, 6))
    )

    axis = find_nonnegative_axis(matrix)

    assert axis.min() >= 0
    assert axis @ axis == pytest.approx(1)
    assert axis @ matrix @ axis == pytest.approx(expected_variance, abs=1e-6)
