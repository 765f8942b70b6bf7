"""Each event's share of the variance of the totals, and its interval."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import EVENTS, SEOUL, generate_contest_field, generate_field

import heptascore

POINTS_COLUMNS = [f"{code}_points" for code in EVENTS]


def compute_expected_shares(scores, group_indicators):
    """Return the slopes on the total and their HC3 standard errors, by MacKinnon and White's (1985) matrix formula."""
    design = np.column_stack([scores["total"], group_indicators]).astype(float)
    points = scores[POINTS_COLUMNS].to_numpy(float)
    projection = np.linalg.pinv(design)
    residuals = points - design @ projection @ points
    leverages = np.diag(design @ projection)
    variances = projection[0] ** 2 @ (residuals / (1 - leverages[:, None])) ** 2
    return projection[0] @ points, np.sqrt(variances)


def assert_intervals_match(evenness, shares, standard_errors):
    assert_allclose(evenness["variance_share"], shares)
    assert_allclose(evenness["variance_share_low"], shares - 1.96 * standard_errors)
    assert_allclose(evenness["variance_share_high"], shares + 1.96 * standard_errors)


def test_intervals_equal_those_of_a_regression():
    expected = compute_expected_shares(heptascore.score(SEOUL), np.ones(25))
    assert_intervals_match(heptascore.compare(SEOUL).evenness, *expected)


def test_pooled_shares_equal_a_regression_with_a_mean_for_each_group():
    field = generate_field(40, 1).assign(meet=["A"] * 12 + ["B"] * 12 + ["C"] * 16)
    scores = heptascore.score(field, by="meet")
    table = heptascore.compare(field, by="meet", table="events").table
    assert table["group"].tolist()[-8:] == ["C", *["All groups"] * 7]
    assert_intervals_match(table[-7:], *compute_expected_shares(scores, pd.get_dummies(scores["group"])))


@pytest.mark.parametrize("field_size", [10, 25])
def test_intervals_hold_the_population_share_in_about_95_percent_of_fields(field_size):
    field = generate_field(400 * field_size, 0).assign(meet=np.arange(400 * field_size) // field_size)
    table = heptascore.compare(field, by="meet", table="events").table
    population_shares = np.tile(table["variance_share"][-7:], 400)
    rows = table[:-7]
    is_covered = (rows["variance_share_low"] < population_shares) & (population_shares < rows["variance_share_high"])
    assert 0.91 < is_covered.mean() < 0.97


@pytest.mark.parametrize(("athlete_count", "has_intervals"), [(9, False), (10, True)])
def test_a_small_field_has_no_intervals(athlete_count, has_intervals):
    evenness = heptascore.compare(generate_field(athlete_count, 0)).evenness
    assert evenness["variance_share_low"].notna().all() == has_intervals


def test_an_event_is_named_only_if_it_is_clearly_first():
    field = generate_contest_field("heptathlon", 30, 0, points_range=(700, 900))
    assert "event clearly does most" in " ".join(repr(heptascore.compare(field, table="events")).split())
    field["JT"] = generate_contest_field("heptathlon", 30, 1, points_range=(200, 1000))["JT"]
    assert "javelin does most to separate" in " ".join(repr(heptascore.compare(field, table="events")).split())
