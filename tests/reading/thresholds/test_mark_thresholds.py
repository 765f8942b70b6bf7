"""Thresholds in the parsing of one cell."""

import datetime

import pytest
from threshold_support import ANA, HEADER, append_column, describe_outcome

from heptascore.dates import parse_date_column


def describe_mark_outcome(event, text):
    """Return the outcome for the row of `ANA`, which totals 6775, with `text` as its mark in `event`."""
    row = ANA.copy()
    row[HEADER.index(event)] = text
    return describe_outcome([HEADER, row])


@pytest.mark.parametrize(("length", "expected"), [(80, "Totals: 6775."), (81, "is not a time")])
def test_cell_has_at_most_80_characters(length, expected):
    assert expected in describe_mark_outcome("100mH", "13.60".ljust(length, "*"))


@pytest.mark.parametrize(("text", "expected"), [("50", "Totals: 5524."), ("49", "is impossible")])
def test_jump_is_in_centimetres_from_50(text, expected):
    assert expected in describe_mark_outcome("HJ", text)


@pytest.mark.parametrize(("wind", "is_reported"), [("19.9", False), ("20.0", True), ("-19.9", False), ("-20.0", True)])
def test_wind_is_below_20_metres_per_second(wind, is_reported):
    outcome = describe_outcome(append_column([HEADER, ANA], "200m wind", [wind]))
    assert "Totals: 6775." in outcome
    assert ("is not a wind reading" in outcome) == is_reported


@pytest.mark.parametrize(("text", "expected"), [("0.001481712", "Totals: 6775."), ("0.00148171", "too few digits")])
def test_inexact_day_fraction_has_7_significant_digits(text, expected):
    assert expected in describe_mark_outcome("800m", text)


@pytest.mark.parametrize(("text", "expected"), [("0.001500", "Scored 1 rows."), ("0.00150", "too few digits")])
def test_exact_day_fraction_has_4_significant_digits(text, expected):
    assert expected in describe_mark_outcome("800m", text)


@pytest.mark.parametrize(("text", "expected"), [("0:08:20", "Totals: 5781."), ("0:09:20", "it would score over")])
def test_clock_time_has_minutes_up_to_twice_the_baseline(text, expected):
    # The baseline of the 800 m is 4:14. Beyond twice that, the second field is seconds.
    assert expected in describe_mark_outcome("800m", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("322", "Write it like", id="99 points"),
        pytest.param("324", "If it means 3.24", id="100 points"),
        pytest.param("2147", "If it means 21.47", id="1299 points"),
        pytest.param("2148", "Write it like", id="1300 points"),
    ],
)
def test_suggested_correction_scores_100_to_1299_points(text, expected):
    assert expected in describe_mark_outcome("SP", text)


@pytest.mark.parametrize(("text", "has_hint"), [("99", False), ("100", True), ("1600", True), ("1601", False)])
def test_impossible_integer_may_be_points_from_100_to_1600(text, has_hint):
    outcome = describe_mark_outcome("SP", text)
    assert "is impossible" in outcome
    assert ("if it is points" in outcome) == has_hint


def test_example_mark_scores_800_points():
    assert "Write it like 2:21.77" in describe_mark_outcome("800m", "fast")


@pytest.mark.parametrize(
    ("other_date", "expected_dates"),
    [
        ("13/12/2024", {datetime.date(2024, 2, 1)}),
        ("12/12/2024", {datetime.date(2024, 2, 1), datetime.date(2024, 1, 2)}),
    ],
)
def test_day_over_12_fixes_the_order_of_day_and_month(other_date, expected_dates):
    assert parse_date_column(["01/02/2024", other_date])[0] == expected_dates
