"""Thresholds that divide rows into groups, and find the rows that summarize a group."""

import io
from statistics import mean

import pytest
from support import format_rows
from threshold_support import (
    ATHLETE_ROWS,
    CLEAN_OUTCOME,
    HEADER,
    append_column,
    describe_outcome,
    generate_rows,
    generate_word,
    score_text,
)

import heptascore

SUMMARY_NOTICE = "Left out as summaries of other rows"
COEFFICIENT_ROW = ["HJ", "1.84523", "75", "1.348"]


def build_mean_row(name, rows, event_count=6):
    """Return a row with the means of `rows` in the first `event_count` events, which exclude the 800 m."""
    means = [mean(float(row[column]) for row in rows) for column in range(1, event_count + 1)]
    return [name, *(f"{value:.2f}" for value in means)]


def is_summary_found(rows, event_count=6):
    """Return whether a row is left out as a summary, when the first `event_count` events of `rows` are scored."""
    scores = score_text(format_rows(row[: event_count + 1] for row in [HEADER, *rows]))
    return any(SUMMARY_NOTICE in notice for notice in scores.attrs["notices"])


@pytest.mark.parametrize(("later_row_count", "expected"), [(7, True), (8, False)])
def test_summary_without_hint_is_within_the_last_8_rows(later_row_count, expected):
    rows = generate_rows(4 + later_row_count)
    rows.insert(4, build_mean_row("Eva Lind", rows[:4]))
    assert is_summary_found(rows) == expected


@pytest.mark.parametrize(("later_row_count", "expected"), [(199, True), (200, False)])
def test_summary_with_hint_is_within_the_last_200_hinted_rows(later_row_count, expected):
    rows = [*ATHLETE_ROWS, build_mean_row("Max Lind", ATHLETE_ROWS), *generate_rows(later_row_count, "Max")]
    assert is_summary_found(rows) == expected


@pytest.mark.parametrize(("row_count", "expected"), [(20_000, True), (20_001, False)])
def test_summary_without_hint_is_in_a_group_of_at_most_20000_rows(row_count, expected):
    rows = generate_rows(row_count - 1)
    assert is_summary_found([*rows, build_mean_row("Eva Lind", rows)]) == expected


@pytest.mark.parametrize(("sample_size", "expected"), [(2, True), (1, False)])
def test_summary_covers_at_least_2_rows(sample_size, expected):
    rows = [["Ana Ruiz", "13.61", "1.71"], ["Mia Berg", "13.63", "1.73"]][:sample_size]
    assert is_summary_found([*rows, ["Max Lind", "13.62", "1.72"]], 2) == expected


@pytest.mark.parametrize(
    ("name", "event_count", "expected"),
    [("Eva Lind", 3, True), ("Eva Lind", 2, False), ("Max Lind", 2, True), ("Max Lind", 1, False)],
)
def test_summary_matches_in_3_events_or_2_with_hint(name, event_count, expected):
    rows = generate_rows(6)
    assert is_summary_found([*rows, build_mean_row(name, rows)], event_count) == expected


@pytest.mark.parametrize(("sample_size", "event_count", "expected"), [(2, 5, True), (3, 3, False)])
def test_summary_without_hint_covers_at_least_10_marks(sample_size, event_count, expected):
    rows = ATHLETE_ROWS[:sample_size]
    assert is_summary_found([*rows, build_mean_row("Eva Lind", rows)], event_count) == expected


@pytest.mark.parametrize(
    ("stated_mean", "last_shot_put", "expected"),
    [
        pytest.param("13.00", "15.25", True, id="tenths, 0.050 below"),
        pytest.param("13.00", "15.26", False, id="tenths, 0.052 below"),
        pytest.param("13.04", "15.25", True, id="hundredths, 0.010 below"),
        pytest.param("13.04", "15.26", False, id="hundredths, 0.012 below"),
    ],
)
def test_summary_is_within_rounding_tolerance(stated_mean, last_shot_put, expected):
    rows = generate_rows(5)
    for row, shot_put in zip(rows, ["11.50", "12.00", "12.50", "14.00", last_shot_put], strict=True):
        row[3] = shot_put
    mean_row = [*build_mean_row("Eva Lind", rows, 2), stated_mean]
    assert is_summary_found([*rows, mean_row], 3) == expected


@pytest.mark.parametrize(("other_row_count", "expected"), [(14, CLEAN_OUTCOME), (15, "invalid cells")])
def test_coefficient_table_names_events_in_most_of_its_first_30_rows(other_row_count, expected):
    other_rows = [[generate_word(index), *COEFFICIENT_ROW[1:]] for index in range(other_row_count)]
    assert expected in describe_outcome([HEADER, *ATHLETE_ROWS, [], *other_rows, *[COEFFICIENT_ROW] * 40])


@pytest.mark.parametrize(("row_count", "expected"), [(2, CLEAN_OUTCOME), (1, "invalid cell")])
def test_coefficient_table_names_at_least_2_events(row_count, expected):
    coefficient_rows = [COEFFICIENT_ROW, ["SP", "56.0211", "1.5", "1.05"]]
    assert expected in describe_outcome([HEADER, *ATHLETE_ROWS, [], *coefficient_rows[:row_count]])


@pytest.mark.parametrize(
    ("meets", "expected_groups"),
    [(["Leeds", "", "", "York", ""], {"Leeds", "York"}), (["Leeds", "", "York", ""], {"Leeds", "York", "No meet"})],
)
def test_group_column_is_filled_down_if_mostly_blank(meets, expected_groups):
    rows = append_column([HEADER, *generate_rows(len(meets))], "meet", meets)
    assert set(score_text(format_rows(rows), by="meet")["group"]) == expected_groups


@pytest.mark.parametrize(
    ("label", "is_published"),
    [("Senior Women Outdoor Heptathlon", True), ("Senior Women County Cup Heptathlon", False)],
)
def test_class_label_in_title_has_at_most_4_words(tmp_path, label, is_published):
    output_path = tmp_path / "scores.md"
    heptascore.export(io.StringIO(format_rows([["Spring Open"], [label], HEADER, *ATHLETE_ROWS])), output_path)
    assert (f"Spring Open, {label}" in output_path.read_text("utf-8")) == is_published
