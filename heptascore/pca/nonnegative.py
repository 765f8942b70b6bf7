"""Find the axis of maximum variance among those with no negative weight."""

from itertools import combinations

import numpy as np

from heptascore.arrays import FloatArray
from heptascore.pca.engine import decompose_matrices, orient_axes

# A weight of smaller magnitude is treated as 0.
ZERO_WEIGHT = 1e-10


def find_nonnegative_axis(matrix: FloatArray) -> FloatArray:
    """Return the (p,) unit vector w >= 0 that maximizes w'Mw, where M is the (p, p) `matrix`.

    Restricted to the variables with a positive weight, w is a local maximum of w'Mw and therefore the leading
    eigenvector of their submatrix. A search over all subsets of the variables therefore finds it exactly.
    """
    nonconstant_indices = np.flatnonzero(matrix.diagonal() > 0)
    best_axis = np.zeros(len(matrix))
    best_variance = 0.0
    for subset_size in range(len(nonconstant_indices), 0, -1):
        subsets = np.array(list(combinations(nonconstant_indices, subset_size)))
        submatrices = matrix[subsets[:, :, None], subsets[:, None, :]]
        eigenvalues, eigenvectors = decompose_matrices(submatrices)
        leading_eigenvalues = eigenvalues[:, 0]
        axes = orient_axes(eigenvectors[:, :, 0], np.ones(subset_size))
        is_nonnegative = (axes > -ZERO_WEIGHT).all(axis=1)
        variances = np.where(is_nonnegative, leading_eigenvalues, 0)

        best_index = variances.argmax()
        if variances[best_index] > best_variance * (1 + ZERO_WEIGHT):
            best_variance = variances[best_index]
            best_axis = np.zeros(len(matrix))
            best_axis[subsets[best_index]] = axes[best_index].clip(min=0)
        # Removing a variable never increases the leading eigenvalue, so no smaller subset can be better.
        if leading_eigenvalues.max() <= best_variance:
            break
    return best_axis
