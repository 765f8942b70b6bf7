import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from support import CLEAN, SEOUL, generate_field

import heptascore
from heptascore import HeptascoreError


@settings(max_examples=15)
@given(
    st.integers(4, 12), st.integers(0, 1000), st.sampled_from(["auto", "pc1", "nonnegative", "equal"]), st.booleans()
)
def test_terms_sum_to_the_difference_for_every_athlete(athlete_count, seed, method, scale):
    field = generate_field(athlete_count, seed)
    table = heptascore.compare(field, method=method, scale=scale).table
    expected = stats.zscore(table["pca_score"], ddof=1) - stats.zscore(table["total"].astype(float), ddof=1)
    sums = [heptascore.explain(field, name, method=method, scale=scale).terms.sum() for name in table["athlete"]]
    assert_allclose(sums, expected, atol=1e-9)


def test_overtaken_athletes_and_difference():
    result = heptascore.explain(SEOUL, "yuping").to_dict()
    totals = heptascore.score(SEOUL)["total"]
    standardised_total = (6087 - totals.mean()) / totals.std()
    assert result["passes"] == ["Scheider (SWI)", "Braun (FRG)", "Ruotsalainen (FIN)"]
    assert result["falls_behind"] == []
    assert heptascore.explain(SEOUL, "yuping").difference == pytest.approx(0.13722544 / 2.1119364 - standardised_total)
    assert "rises 3 places, from 16th on points to 13th" in result["sentence"]


@pytest.mark.parametrize("name", ["Yuping", "Joyner", "Scheider"])
def test_main_event_is_the_event_in_the_sentence(name):
    event_names = {
        "100mH": "hurdles",
        "HJ": "high jump",
        "SP": "shot put",
        "200m": "200",
        "LJ": "long jump",
        "JT": "javelin",
        "800m": "800",
    }
    explanation = heptascore.explain(SEOUL, name)
    assert event_names[explanation.main_event] in explanation.sentence.partition(":")[0]
    assert explanation.to_dict()["main_event"] == explanation.main_event


def test_unranked_athlete_is_rejected():
    with pytest.raises(HeptascoreError, match="no PCA rank"):
        heptascore.explain(CLEAN, "Holm", what_if="Holm:HJ=NM")


def test_event_shares_of_the_variance_of_the_totals():
    shares = heptascore.compare(SEOUL).evenness["variance_share"]
    assert_allclose(shares, [0.1672, 0.1282, 0.1373, 0.1395, 0.2453, 0.0299, 0.1526], atol=5e-5)
