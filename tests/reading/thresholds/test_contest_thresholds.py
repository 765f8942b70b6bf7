"""Thresholds in the evidence for and against a contest."""

import pytest
from threshold_support import ANA, ATHLETE_ROWS, CLEAN_OUTCOME, HEADER, append_column, describe_outcome

# The length of the hurdles race is not stated.
HURDLES_HEADER = ["athlete", "Hurdles", *HEADER[2:]]
YOUTH_ERROR = "run shorter hurdles"


@pytest.mark.parametrize(("event_count", "expected"), [(3, "Totals: 1036."), (4, "they are in the order of")])
def test_order_of_4_events_is_evidence(event_count, expected):
    header = ["athlete", *["100mH", "LJ", "SP", "HJ"][:event_count]]
    assert expected in describe_outcome([header, ["Ana Ruiz", "13.60"]])


@pytest.mark.parametrize(
    ("hurdles_time", "expected"),
    [pytest.param("12.87", "Totals: 1939.", id="1144 points"), pytest.param("12.86", "too fast", id="1146 points")],
)
def test_hurdles_lead_other_events_by_at_most_350_points(hurdles_time, expected):
    high_jump_of_795_points = "1.65"
    assert expected in describe_outcome([HURDLES_HEADER, ["Ida Holm", hurdles_time, high_jump_of_795_points]])


@pytest.mark.parametrize(
    ("heading", "value", "expected"),
    [
        ("age", "17", "Totals: 6775."),
        ("age", "16", YOUTH_ERROR),
        ("Class", "U18", "Totals: 6775."),
        ("Class", "U17", YOUTH_ERROR),
    ],
)
def test_full_hurdles_start_at_age_17(heading, value, expected):
    assert expected in describe_outcome(append_column([HURDLES_HEADER, ANA], heading, [value]))


@pytest.mark.parametrize(("third_total", "expected"), [(5347, CLEAN_OUTCOME), (5339, YOUTH_ERROR)])
def test_majority_of_recorded_totals_confirms_a_contest(third_total, expected):
    rows = append_column([HURDLES_HEADER, *ATHLETE_ROWS], "total", [6775, 5924, third_total, 5020])
    assert expected in describe_outcome(append_column(rows, "age", [15] * 4))


@pytest.mark.parametrize(("third_time", "expected"), [("9.10", "Scored 4 rows."), ("12.90", "fit several contests")])
def test_majority_of_impossible_marks_excludes_a_contest(third_time, expected):
    rows = [["athlete", "Hurdles", "HJ", "SP", "LJ", "800m"]]
    for row, hurdles_time in zip(ATHLETE_ROWS, ["8.50", "8.90", third_time, "13.10"], strict=True):
        rows.append([row[0], hurdles_time, row[2], row[3], row[5], row[7]])
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("value", "expected"), [("301", "hold points, not times"), ("300", "invalid cells")])
def test_points_column_has_a_median_over_300(value, expected):
    assert expected in describe_outcome([HEADER[:5], ["Ana Ruiz", value, "2.01", value, value]])


@pytest.mark.parametrize(("last_value", "expected"), [("971", "hold points, not times"), ("24.10", "invalid cells")])
def test_points_table_has_at_least_3_points_columns(last_value, expected):
    assert expected in describe_outcome([HEADER[:5], ["Ana Ruiz", "1036", "2.01", "848", last_value]])
