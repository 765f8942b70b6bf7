import pytest
import scipy.stats

from heptascore.pca import chi_squared


@pytest.mark.parametrize("degrees_of_freedom", [1, 1.37, 2, 7, 40.5, 999, 5000])
def test_quantile_matches_scipy(degrees_of_freedom):
    expected = scipy.stats.chi2.ppf(0.975, degrees_of_freedom)
    assert chi_squared.compute_quantile(0.975, degrees_of_freedom) == pytest.approx(expected, rel=1e-10)
