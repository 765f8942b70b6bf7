import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from support import FILES_DIRECTORY, SEOUL, generate_field, get_shared_file, read_seoul_marks

import heptascore
from heptascore import HeptascoreError


def test_bootstrap_matches_a_loop_over_svd_fits():
    marks = read_seoul_marks().to_numpy() * [-1, 1, 1, -1, 1, 1, -1]
    totals = heptascore.score(SEOUL).set_index("athlete")["total"][read_seoul_marks().index].astype(float)
    weights = []
    ranks = []
    spearman = []
    kendall = []
    for row_indices in np.random.default_rng(5).integers(25, size=(300, 25)):
        axis = np.linalg.svd(stats.zscore(marks[row_indices]))[2][0]
        weights.append(axis * np.sign(axis.sum()))
        scores = marks / marks[row_indices].std(axis=0) @ weights[-1]
        ranks.append(stats.rankdata(-scores, "min"))
        spearman.append(stats.spearmanr(scores, totals)[0])
        kendall.append(stats.kendalltau(scores, totals)[0])

    result = heptascore.stability(SEOUL, resamples=300, seed=5)
    quantiles = [0.025, 0.975]
    table = result.table.set_index("athlete").loc[read_seoul_marks().index]
    assert_allclose(result.weight_intervals[["low", "high"]].T, np.quantile(weights, quantiles, axis=0), atol=1e-10)
    assert_allclose(result.agreement_intervals.loc["spearman"], np.quantile(spearman, quantiles), atol=1e-10)
    assert_allclose(result.agreement_intervals.loc["kendall"], np.quantile(kendall, quantiles), atol=1e-10)
    expected = np.quantile(ranks, quantiles, axis=0, method="inverted_cdf")
    assert table[["pca_rank_low", "pca_rank_high"]].T.to_numpy().tolist() == expected.tolist()


def test_leave_one_out_finds_the_most_influential_athlete():
    result = heptascore.stability(SEOUL, resamples=200)
    assert (result.most_influential, result.stable) == ("Launa (PNG)", True)
    assert result.to_dict()["most_influential"]["weights_without"]["JT"] == pytest.approx(0.2423079, abs=1e-7)


def test_seed_determines_the_result():
    result = heptascore.stability(SEOUL, resamples=100, seed=1).to_dict()
    same_seed_result = heptascore.stability(SEOUL, resamples=100, seed=1).to_dict()
    other_seed_result = heptascore.stability(SEOUL, resamples=100, seed=2).to_dict()
    assert result == same_seed_result
    assert result["weight_intervals"] != other_seed_result["weight_intervals"]


def test_resamples_with_a_constant_event_give_finite_intervals():
    field = generate_field(10, 0).assign(HJ=[1.80] * 9 + [1.83])
    assert np.isfinite(heptascore.stability(field, resamples=500).weight_intervals).all(axis=None)


def test_rio_is_not_stable(cli):
    assert "PC1 is not stable" in cli("stability", get_shared_file("rio-2016.csv")).stdout.split("Heptathlon:")[0]


def test_small_field_is_rejected():
    for name in ("clean.csv", "hand-timed.csv"):
        with pytest.raises(HeptascoreError, match="larger field"):
            heptascore.stability(FILES_DIRECTORY / name)


def test_excluded_athlete_is_ranked_but_never_sampled():
    with_exclusion = heptascore.stability(SEOUL, exclude="Launa")
    with_row_removed = heptascore.stability(read_seoul_marks()[:-1])
    assert_allclose(with_exclusion.weight_intervals, with_row_removed.weight_intervals)
    assert with_exclusion.table.iloc[-1][["pca_rank_low", "influence"]].tolist() == pytest.approx([25, 0], abs=1e-5)


def test_reversed_refits_count_as_axis_changes():
    rows = (
        pd.read_csv(get_shared_file("decathlon-1985-2006.csv")).query("yearEvent == 1988").nlargest(50, "Totalpoints")
    )
    result = heptascore.stability(rows)
    assert not result.stable
    assert result.axis_change_share == pytest.approx(0.38, abs=0.08)
