"""Thresholds in the checks that refuse a table, and in the diagnosis of a file without one."""

import pytest
from threshold_support import (
    ANA,
    ATHLETE_ROWS,
    CLEAN_OUTCOME,
    HEADER,
    ZOE,
    append_column,
    describe_outcome,
    format_html_table,
    generate_rows,
    generate_word,
)

NO_TOTAL_ERROR = "none of its totals"
POINTS_ERROR = "seems to hold points, not marks"
POSSIBLE_MARK_ERROR = "could be a mark of the 800"


@pytest.mark.parametrize(("last_cell", "expected"), [("12.10", "has marks but no header row"), ("m", CLEAN_OUTCOME)])
def test_table_without_header_has_at_least_3_marks(last_cell, expected):
    other_table = format_html_table([["Runway", "13.90", "1.70", last_cell]], "Other")
    assert expected in describe_outcome(format_html_table([HEADER, *ATHLETE_ROWS], "Heptathlon") + other_table)


@pytest.mark.parametrize(("event_count", "expected"), [(4, "its rows are events"), (3, "no columns are named")])
def test_event_rows_are_diagnosed_from_4(event_count, expected):
    rows = [[event, "Eva Lind"] for event in HEADER[1 : event_count + 1]]
    assert expected in describe_outcome([["Duty", "Judge"], *rows])


@pytest.mark.parametrize(
    ("first_row", "expected"),
    [(["Oak", "7", "8", "9"], "no header row"), (["Oak", "Elm", "8", "9"], "Its headers are")],
)
def test_first_row_of_mostly_integers_is_no_header(first_row, expected):
    assert expected in describe_outcome([first_row, ["Ash", "4", "5", "6"]])


@pytest.mark.parametrize(
    ("first_row", "expected"), [(["Oak", "Elm", "Yew"], 'headers are "Oak"'), (["Oak", "Elm"], 'headers are "North"')]
)
def test_quoted_header_has_over_half_the_widest_row(first_row, expected):
    assert expected in describe_outcome([first_row, ["North", "East", "South", "West"]])


@pytest.mark.parametrize(
    ("sprint_time", "expected"),
    [pytest.param("32.18", "Totals: 3404.", id="gain 100"), pytest.param("32.19", POINTS_ERROR, id="gain 100.5")],
)
def test_single_integer_is_points_if_it_fits_over_100_points_better(sprint_time, expected):
    # 587 cm scores 810. The other events average 648.5 or 648.25 points.
    assert expected in describe_outcome([HEADER[:6], [*ZOE[:4], sprint_time, "587"]])


@pytest.mark.parametrize(("athlete_count", "expected"), [(3, "Scored 3 rows."), (4, POINTS_ERROR)])
def test_4_distinct_integers_are_points_if_they_fit_any_better(athlete_count, expected):
    # Each is an exact score of the long jump, and fits about 40 points better as one.
    rows = [
        ["Ana Ruiz", "16.10", "1.71", "12.35", "30.00", "587"],
        ["Mia Berg", "16.21", "1.74", "12.02", "30.11", "589"],
        ["Ida Holm", "15.93", "1.68", "12.61", "29.95", "592"],
        ["Eva Lind", "16.04", "1.72", "12.18", "30.23", "595"],
    ]
    assert expected in describe_outcome([HEADER[:6], *rows[:athlete_count]])


@pytest.mark.parametrize(("last_place", "expected"), [(3, "has no place"), ("", CLEAN_OUTCOME)])
def test_unplaced_finisher_is_refused_if_most_places_are_consistent(last_place, expected):
    assert expected in describe_outcome(append_column([HEADER, *ATHLETE_ROWS], "place", ["", 1, 2, last_place]))


@pytest.mark.parametrize(("third_total", "expected"), [(5339, NO_TOTAL_ERROR), ("", CLEAN_OUTCOME)])
def test_3_wrong_totals_refuse_the_contest(third_total, expected):
    assert expected in describe_outcome(append_column([HEADER, *ATHLETE_ROWS], "total", [6760, 5910, third_total, ""]))


@pytest.mark.parametrize(("total_for_5924", "expected"), [(8885, NO_TOTAL_ERROR), (8886, CLEAN_OUTCOME)])
def test_wrong_total_counts_within_50_percent(total_for_5924, expected):
    rows = append_column([HEADER, *ATHLETE_ROWS], "total", [6760, total_for_5924, 5339, ""])
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("athlete_count", "expected"), [(200, "Scored 200 rows."), (201, NO_TOTAL_ERROR)])
def test_recorded_totals_are_sampled_from_200_athletes(athlete_count, expected):
    wrong_totals = range(6800, 6799 + athlete_count)
    rows = [HEADER, *generate_rows(athlete_count - 1), ANA]
    assert expected in describe_outcome(append_column(rows, "total", [*wrong_totals, 6775]))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        pytest.param("2:22.23", "Totals: 6775.", id="793 points"),
        pytest.param("2:22.22", POSSIBLE_MARK_ERROR, id="794 points"),
        pytest.param("1:55.14", POSSIBLE_MARK_ERROR, id="1193 points"),
        pytest.param("1:55.13", "Totals: 6775.", id="1194 points"),
    ],
)
def test_unknown_column_is_refused_within_200_points_of_an_event(value, expected):
    # The athlete's 800 m scores 994.
    assert expected in describe_outcome(append_column([HEADER, ANA], "Extra", [value]))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        pytest.param("3:36.88", "Totals: 5781.", id="99 points"),
        pytest.param("3:36.87", POSSIBLE_MARK_ERROR, id="100 points"),
        pytest.param("1:42.90", POSSIBLE_MARK_ERROR, id="1399 points"),
        pytest.param("1:42.85", "Totals: 5781.", id="1400 points"),
    ],
)
def test_unknown_column_may_be_a_missing_event_from_100_to_1399_points(value, expected):
    assert expected in describe_outcome(append_column([HEADER[:-1], ANA[:-1]], "Extra", [value]))


@pytest.mark.parametrize(("third_value", "expected"), [("2:17.00", POSSIBLE_MARK_ERROR), ("0.25", CLEAN_OUTCOME)])
def test_unknown_column_is_refused_with_mostly_possible_marks(third_value, expected):
    rows = append_column([HEADER, *ATHLETE_ROWS], "Extra", ["2:10.00", "2:16.00", third_value, "0.50"])
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("text_count", "expected"), [(200, POSSIBLE_MARK_ERROR), (201, "Scored 201 rows.")])
def test_unknown_column_is_sampled_from_200_distinct_texts(text_count, expected):
    values = [*map(generate_word, range(text_count - 1)), "2:15.00"]
    assert expected in describe_outcome(append_column([HEADER, *generate_rows(text_count)], "Extra", values))
