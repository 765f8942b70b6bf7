import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from heptascore.pca import engine


def compute_distances_from_first_row(data):
    return np.linalg.norm(data - data[0], axis=1)


@given(
    row_count=st.integers(3, 25),
    variable_count=st.integers(2, 12),
    scale=st.booleans(),
    is_rank_deficient=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_fit_satisfies_pca_identities(row_count, variable_count, scale, is_rank_deficient, seed):
    data = np.random.default_rng(seed).normal(size=(row_count, variable_count)) * np.arange(1, variable_count + 1)
    if is_rank_deficient:
        dependent_column = data[:, 0] - data[:, 1]
        constant_column = np.full(row_count, 0.1)
        data = np.column_stack([data, dependent_column, constant_column])
    variables = [str(index) for index in range(data.shape[1])]
    standardized = data - data.mean(axis=0)
    if scale:
        standard_deviations = data.std(axis=0, ddof=1)
        standardized /= np.where(standard_deviations > 1e-9, standard_deviations, 1)

    model = engine.fit_data(data, variables, scale=scale, solver="svd")
    eigen_model = engine.fit_data(data, variables, scale=scale, solver="eigen")
    scores = model.transform(data)

    assert_allclose(model.loadings.T @ model.loadings, np.eye(scores.shape[1]), atol=1e-9)
    assert_allclose(np.cov(scores.T), np.diag(model.eigenvalues), atol=1e-8)
    assert_allclose(model.eigenvalues.sum(), standardized.var(axis=0, ddof=1).sum())
    assert_allclose(compute_distances_from_first_row(scores), compute_distances_from_first_row(standardized), atol=1e-8)
    assert_allclose(model.reconstruct(scores), data, atol=1e-8)
    assert_allclose(eigen_model.transform(data), scores, atol=1e-6)
