"""US notation, and numbers without a unit among marks in feet and inches."""

import io

import pytest

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore:.*feet and inches")

TEMPLATE = (
    "Name,100mH,HJ,SP,200m,LJ,JT,800m\n"
    "Ava Dunn,16.20,5-02,30-01,27.10,15-03,{},2:35.10\nNia Cole,17.11,4-08,27-03,28.12,14-02,77-05,2:41.55\n"
)


@pytest.mark.parametrize(
    ("code", "text", "metres"),
    [
        ("HJ", '62"', "1.57"),
        ("HJ", "64in", "1.62"),
        ("HJ", '62 1/2"', "1.58"),
        ("LJ", '183"', "4.64"),
        ("SP", "31.5'", "9.60"),
        ("SP", "31.5 ft", "9.60"),
        ("HJ", "J5-04", "1.62"),
        ("LJ", "16-5-1/2", "5.01"),
        ("SP", "F", "NM"),
        ("100mH", '13"60', "13.60"),
        ("HJ", '1.77"', "1.77"),
        ("SP", '13.12"', "13.12"),
        ("LJ", '586"', "5.86"),
    ],
)
def test_notation_scores_as_metric_mark(code, text, metres):
    assert heptascore.points(code, text) == heptascore.points(code, metres)


def test_series_has_f_for_foul():
    table = heptascore.score(io.StringIO(TEMPLATE.format("80-00 F 90-02")))
    assert table["JT"].iloc[0] == 27.48


def test_unexpected_apostrophe_is_an_error():
    with pytest.raises(HeptascoreError, match="metres, or in feet"):
        heptascore.points("JT", "41.66'")


@pytest.mark.parametrize("text", ["68.10", "70.5"])
def test_decimal_that_fits_as_feet_is_an_error(text):
    with pytest.raises(HeptascoreError, match="may be feet or metres"):
        heptascore.score(io.StringIO(TEMPLATE.format(text)))


@pytest.mark.parametrize("text", ["27.48", "38.20", "50.10m"])
def test_metric_mark_among_imperial_marks_is_scored(text):
    table = heptascore.score(io.StringIO(TEMPLATE.format(text)))
    assert table["JT_points"].iloc[0] == heptascore.points("JT", text)
