"""Thresholds in the reading of a table that has a row for each athlete and event."""

import io

import pytest
from support import format_rows
from threshold_support import ANA, ATHLETE_ROWS, HEADER, MIA, append_column, describe_outcome, generate_word

import heptascore

LONG_HEADER = ["athlete", "event", "mark"]
HURDLES_OUTCOME = "Totals: 1036, 971, 920, 702."


def build_long_rows(athlete_rows, event_count=7):
    """Return the first `event_count` marks of each of `athlete_rows`, as rows under `LONG_HEADER`."""
    return [[row[0], HEADER[column], row[column]] for row in athlete_rows for column in range(1, event_count + 1)]


@pytest.mark.parametrize(
    ("second_date", "expected"),
    [("2026-06-08", "Totals: 2287."), ("2026-06-09", "is not the competition in her first row")],
)
def test_dates_of_one_contest_are_within_7_days(second_date, expected):
    rows = append_column([LONG_HEADER, *build_long_rows([ANA], 2)], "date", ["2026-06-01", second_date])
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("event_count", "expected"), [(3, "select one competition"), (2, "rename one athlete")])
def test_value_that_3_events_share_may_name_a_competition(event_count, expected):
    rows = [LONG_HEADER, *build_long_rows([ANA], event_count), ["Ana Ruiz", "100mH", "13.41"]]
    assert expected in describe_outcome(append_column(rows, "Tour", ["Spring"] * event_count + ["Autumn"]))


@pytest.mark.parametrize(("value", "expected"), [("16.31", "which could be a mark"), ("16.33", "Totals: 1036.")])
def test_second_mark_is_within_20_percent(value, expected):
    assert expected in describe_outcome([[*LONG_HEADER, "Extra"], ["Ana Ruiz", "100mH", "13.60", value]])


@pytest.mark.parametrize(("third_value", "expected"), [("14.50", "which could be a mark"), ("3.50", HURDLES_OUTCOME)])
def test_second_marks_are_a_majority(third_value, expected):
    rows = [LONG_HEADER, *build_long_rows(ATHLETE_ROWS, 1)]
    assert expected in describe_outcome(append_column(rows, "Extra", ["13.70", "14.10", third_value, "2.50"]))


@pytest.mark.parametrize(
    ("value_count", "expected"), [(200, "Tour=Spring"), (201, "If some are not part of the contest")]
)
def test_suggested_filter_column_has_at_most_200_values(value_count, expected):
    rows = [[*LONG_HEADER, "Tour"], *([*row, "Spring"] for row in build_long_rows([ANA]))]
    for index in range(value_count - 1):
        word = generate_word(index)
        rows.append([f"Lena {word}", "100m", f"{12 + index / 100:.2f}", word])
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("athlete_count", "expected"), [(3, "Totals: 2287, 1912, 1715."), (2, "a mark but no event")])
def test_event_labels_are_filled_down_if_mostly_blank(athlete_count, expected):
    rows = [LONG_HEADER]
    for column in (1, 2):
        rows.append([ANA[0], HEADER[column], ANA[column]])
        rows += [[row[0], "", row[column]] for row in ATHLETE_ROWS[1:athlete_count]]
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("label", "expected_kinds"), [("Women Heptathlon", ["total"]), ("Heptathlon Team Bonus", [])])
def test_contest_name_of_at_most_2_words_labels_the_total(label, expected_kinds):
    text = format_rows([LONG_HEADER, *build_long_rows([ANA]), ["Ana Ruiz", label, "6770"]])
    assert heptascore.check(io.StringIO(text))["kind"].tolist() == expected_kinds


@pytest.mark.parametrize(
    ("athlete_count", "expected"), [(2, "attempts still to come"), (3, "two marks for one athlete")]
)
def test_repeated_rows_are_attempts_if_a_majority(athlete_count, expected):
    rows = [LONG_HEADER, *build_long_rows(ATHLETE_ROWS[:athlete_count], 3), ["Ana Ruiz", "SP", "14.20"]]
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("attempt_count", "expected"), [(6, "Totals: 2647."), (7, "two marks for one athlete")])
def test_repeated_rows_are_at_most_6_attempts(attempt_count, expected):
    other_attempts = [["Mia Berg", "SP", f"12.1{index}"] for index in range(attempt_count - 1)]
    assert expected in describe_outcome([LONG_HEADER, *build_long_rows([MIA], 3), *other_attempts])


@pytest.mark.parametrize(("third_status", "expected"), [("ratified", HURDLES_OUTCOME), ("", "is not a status")])
def test_unknown_status_is_accepted_on_most_marks(third_status, expected):
    rows = [LONG_HEADER, *build_long_rows(ATHLETE_ROWS, 1)]
    assert expected in describe_outcome(append_column(rows, "status", ["ratified", "ratified", third_status, ""]))
