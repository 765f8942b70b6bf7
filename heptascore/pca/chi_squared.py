"""The chi-squared quantile function, for outlier cut-offs. Importing SciPy would take longer than a fit."""

import math

_BISECTION_STEP_COUNT = 60
_SERIES_TOLERANCE = 1e-17


def compute_quantile(probability: float, degrees_of_freedom: float) -> float:
    """Return the quantile at `probability`, which must be at most 0.999 for the search interval to contain it."""
    lower_bound = 0.0
    upper_bound = degrees_of_freedom + 10 * math.sqrt(degrees_of_freedom) + 10
    for _ in range(_BISECTION_STEP_COUNT):
        midpoint = (lower_bound + upper_bound) / 2
        if _compute_regularized_gamma(degrees_of_freedom / 2, midpoint / 2) < probability:
            lower_bound = midpoint
        else:
            upper_bound = midpoint
    return upper_bound


def _compute_regularized_gamma(shape: float, upper_limit: float) -> float:
    """Return the regularized lower incomplete gamma function P(`shape`, `upper_limit`), from its power series."""
    term = math.exp(shape * math.log(upper_limit) - upper_limit - math.lgamma(shape + 1))
    total = term
    while term > total * _SERIES_TOLERANCE:
        shape += 1
        term *= upper_limit / shape
        total += term
    return total
