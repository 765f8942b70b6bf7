import datetime
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heptascore
from heptascore import HeptascoreError, HeptascoreWarning


def test_the_calculators_print_one_value_and_name_the_table(cli):
    result = cli("points", "HJ", "2.01")
    assert result.stdout == "1251\n"
    assert "heptathlon" in result.stderr
    assert cli("mark", "800m", "1000").stdout == "2:07.63\n"
    working = cli("points", "100m", "10.4", "--contest", "decathlon", "--hand-timed", "--working").stdout
    assert "25.4347 * (18 - 10.64)^1.81" in working
    assert working.endswith("942\n")


def test_arrays_keep_their_shape_and_their_missing_values():
    series = heptascore.points("HJ", pd.Series([2.01, None, "NM"], index=list("abc")))
    assert series["a"] == 1251
    assert math.isnan(series["b"])
    assert series["c"] == 0
    assert heptascore.points("800m", np.array([[128.011, 128.02]])).tolist() == [[994, 994]]
    assert heptascore.points("800m", pd.to_timedelta(["0:02:08.02"])).tolist() == [994]
    assert heptascore.points("800m", ["2:08.02", 128.02]).tolist() == [994, 994]
    assert heptascore.points("HJ", []).tolist() == []
    assert np.isnan(heptascore.points("HJ", np.ma.array([1.8, 1.9], mask=[0, 1]))).tolist() == [False, True]
    with pytest.raises(HeptascoreError, match="impossible"):
        heptascore.points("HJ", np.array([1.80, 18.0]))


def test_marks_for_points():
    assert heptascore.mark("800m", 1000) == "2:07.63"
    assert heptascore.mark("100m", 942, contest="decathlon", hand_timed=True) == "10.4h"
    assert heptascore.mark("SP", 485, age=70) == "5.61"
    for points in (0, -5, 1601):
        with pytest.raises(HeptascoreError):
            heptascore.mark("800m", points)


def test_a_mark_that_scores_nothing_is_legal_but_warns(cli):
    with pytest.warns(HeptascoreWarning, match="scores 0"):
        assert heptascore.points("JT", 3.5) == 0
    with pytest.warns(HeptascoreWarning, match=r"3\.50 and 3\.60 are legal, but score 0"):
        assert heptascore.points("JT", [3.5, 3.6]).tolist() == [0, 0]
    assert "3.50 is legal, but scores 0" in cli("points", "JT", "3.5").stderr


def test_an_event_of_another_contest_names_that_contest():
    with pytest.raises(HeptascoreError, match=r"contest=.decathlon., .womens-decathlon. or .indoor-heptathlon."):
        heptascore.points("PV", 4.5)


def get_points_or_error(event, mark):
    try:
        return str(float(np.ravel(heptascore.points(event, mark))[0]))
    except HeptascoreError as error:
        return str(error)


UNUSUAL_MARKS = [
    0.001487384259, 0.00001, 177.0, 177.00001, 177, 0, -1.0, math.inf, math.nan, None, pd.NA, pd.NaT, "", True,
    b"1.77", Decimal("1.77"), np.float32(2.01), np.float32(128.51), np.timedelta64(128_510, "ms"),
    np.timedelta64(128_510_000_000, "ns"), datetime.time(0, 2, 8), pd.Timedelta(milliseconds=128_510), 18.004,
]  # fmt: skip


@given(st.sampled_from(["HJ", "800m", "JT"]), st.floats(0, 600))
def test_an_array_scores_as_one_number_does(event, mark):
    assert get_points_or_error(event, np.array([mark])) == get_points_or_error(event, mark)


@pytest.mark.parametrize("event", ["HJ", "800m"])
@pytest.mark.parametrize("mark", UNUSUAL_MARKS, ids=repr)
def test_an_array_scores_as_one_unusual_value_does(event, mark):
    expected = get_points_or_error(event, mark)
    for collection in ([mark], pd.Series([mark]), np.array([mark])):
        assert get_points_or_error(event, collection) == expected


def test_an_error_quotes_the_callers_value(cli):
    with pytest.raises(HeptascoreError, match=r'^"18\.004" is impossible'):
        heptascore.points("HJ", np.array([1.8, 18.004]))
    assert "An empty mark has no points" in cli("points", "HJ", "-").stderr


def test_a_mens_age_group_takes_the_mens_table():
    # 11.90 x 1.3036 is 15.51, and 51.39 x (15.51 - 1.5)^1.05 is 821.5.
    assert heptascore.points("SP", 11.90, age="M70") == 821
    with pytest.raises(HeptascoreError, match="age group is for men"):
        heptascore.points("SP", 11.90, age="M70", contest="heptathlon")
    with pytest.raises(HeptascoreError, match="is not an age"):
        heptascore.points("SP", 11.90, age="W35+")
    with pytest.raises(HeptascoreError, match="has no event"):
        heptascore.points("80mH", 13.5, age="W50", contest="indoor-pentathlon")
