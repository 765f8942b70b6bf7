import numpy as np
import pytest
from numpy.testing import assert_allclose

from heptascore.pca import engine, retention


@pytest.mark.parametrize(("row_count", "variable_count", "scale"), [(20, 5, True), (20, 5, False), (6, 10, True)])
def test_noise_eigenvalues_match_direct_simulation(row_count, variable_count, scale):
    generator = np.random.default_rng(1)
    data = generator.normal(size=(row_count, variable_count)) * np.arange(1, variable_count + 1)
    model = engine.fit_data(data, [str(index) for index in range(variable_count)], scale=scale)

    noise_samples = generator.normal(size=(3000, variable_count, row_count)) * model.variable_std_dev[:, None]
    compute_matrix = np.corrcoef if scale else np.cov
    eigenvalue_samples = [np.linalg.eigvalsh(compute_matrix(sample))[::-1] for sample in noise_samples]
    expected = np.quantile(eigenvalue_samples, 0.95, axis=0)[: len(model.eigenvalues)]

    assert_allclose(retention.simulate_noise_eigenvalues(model, row_count, seed=0), expected, rtol=0.07)
