import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from heptascore.analysis.agreement import Agreement
from heptascore.competition.ranks import Ranks


@given(st.integers(5, 3000), st.integers(2, 2000), st.integers(2, 2000), st.integers(0, 1000))
def test_coefficients_match_scipy_under_ties(athlete_count, distinct_total_count, distinct_score_count, seed):
    generator = np.random.default_rng(seed)
    totals = generator.integers(distinct_total_count, size=athlete_count)
    scores = generator.integers(distinct_score_count, size=athlete_count) / 7
    # Neither side may be constant.
    totals[:2] = (0, 1)
    scores[:2] = (1, 0)
    agreement = Agreement(Ranks(totals), Ranks(scores))
    expected = [correlate(totals, scores)[0] for correlate in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]
    assert agreement.stack_coefficients().tolist() == pytest.approx(expected, abs=1e-12)


def test_kendall_of_each_row_of_a_stack_matches_scipy():
    generator = np.random.default_rng(0)
    totals = generator.integers(9, size=30)
    score_stack = generator.integers(12, size=(300, 30)) / 7
    expected = [stats.kendalltau(totals, scores)[0] for scores in score_stack]
    assert Agreement(Ranks(totals), Ranks(score_stack)).kendall.tolist() == pytest.approx(expected, abs=1e-12)
