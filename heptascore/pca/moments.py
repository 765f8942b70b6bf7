"""Covariance matrices of integer data: of all rows, of bootstrap resamples, and with each row left out.

Sums of integers are exact in double precision, so no result depends on the order of the rows, and a variable that is
constant in a resample has a variance of exactly 0. All covariances have the divisor n - 1.
"""

from collections.abc import Iterator

import numpy as np

from heptascore.arrays import FloatArray, IntArray

# Array elements per batch: enough to vectorize, and few enough to fit in the CPU cache.
_BATCH_ELEMENT_COUNT = 500_000


def compute_mean_and_covariance(data: IntArray) -> tuple[FloatArray, FloatArray]:
    """Return the (..., p) means and the (..., p, p) covariance matrices of the (..., n, p) `data`."""
    row_count, variable_count = data.shape[-2:]
    origin = _compute_rounded_mean(data)
    sums = np.zeros(origin.shape)
    product_sums = np.zeros((*origin.shape, variable_count))
    batch_size = _BATCH_ELEMENT_COUNT // variable_count
    for start in range(0, row_count, batch_size):
        shifted = data[..., start : start + batch_size, :] - origin[..., None, :]
        product_sums += shifted.swapaxes(-1, -2) @ shifted
        sums += shifted.sum(axis=-2)
    return origin + sums / row_count, _compute_covariance(product_sums, sums, row_count)


def iter_bootstrap_covariances(data: IntArray, resample_count: int, seed: int) -> Iterator[FloatArray]:
    """Yield the covariance matrices of bootstrap resamples of the (n, p) `data`, in (batch size, p, p) batches.

    The row indices of the resamples are `default_rng(seed).integers(n, size=(resample_count, n))`.
    """
    row_count, variable_count = data.shape
    shifted = data - _compute_rounded_mean(data)
    # One matrix product gives the sums of the variables, and of the product of each pair of them.
    first_indices, second_indices = np.triu_indices(variable_count)
    row_terms = np.hstack([shifted, shifted[:, first_indices] * shifted[:, second_indices]])
    generator = np.random.default_rng(seed)
    max_batch_size = max(_BATCH_ELEMENT_COUNT // max(row_count, variable_count**2), 1)
    for start in range(0, resample_count, max_batch_size):
        batch_size = min(max_batch_size, resample_count - start)
        weights = _draw_bootstrap_weights(generator, batch_size, row_count)
        sums, pair_sums = np.hsplit(weights @ row_terms, [variable_count])
        product_sums = np.empty((batch_size, variable_count, variable_count))
        product_sums[:, first_indices, second_indices] = pair_sums
        product_sums[:, second_indices, first_indices] = pair_sums
        yield _compute_covariance(product_sums, sums, row_count)


def iter_leave_one_out_covariances(data: IntArray) -> Iterator[FloatArray]:
    """Yield the covariance matrix of the (n, p) `data` without each row in order, in (batch size, p, p) batches."""
    row_count, variable_count = data.shape
    shifted = data - _compute_rounded_mean(data)
    product_sums = shifted.T @ shifted
    sums = shifted.sum(axis=0)
    batch_size = _BATCH_ELEMENT_COUNT // variable_count**2
    for start in range(0, row_count, batch_size):
        omitted_rows = shifted[start : start + batch_size]
        remaining_product_sums = product_sums - _compute_outer_products(omitted_rows)
        yield _compute_covariance(remaining_product_sums, sums - omitted_rows, row_count - 1)


def _draw_bootstrap_weights(generator: np.random.Generator, resample_count: int, row_count: int) -> FloatArray:
    """Return the (resample_count, row_count) number of times that each resample draws each row."""
    row_indices = generator.integers(row_count, size=(resample_count, row_count))
    row_indices += row_count * np.arange(resample_count)[:, None]
    draw_counts = np.bincount(row_indices.ravel(), minlength=resample_count * row_count)
    return draw_counts.reshape(resample_count, row_count).astype(float)


def _compute_rounded_mean(data: IntArray) -> FloatArray:
    """Return the column means rounded to integers. Subtracting them keeps the sums small and exact."""
    return np.asarray(np.round(data.sum(axis=-2, dtype=np.int64) / data.shape[-2]))


def _compute_outer_products(vectors: FloatArray) -> FloatArray:
    """Return the (..., p, p) outer product of each of the (..., p) `vectors` with itself."""
    return vectors[..., :, None] * vectors[..., None, :]


def _compute_covariance(product_sums: FloatArray, sums: FloatArray, row_count: int) -> FloatArray:
    return (row_count * product_sums - _compute_outer_products(sums)) / (row_count * (row_count - 1))
