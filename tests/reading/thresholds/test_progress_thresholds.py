"""Thresholds that decide whether an event is in progress, and whether a table is one competition."""

import io

import pytest
from support import format_rows
from threshold_support import ANA, HEADER, describe_outcome, generate_rows

import heptascore


def export_markdown(rows, output_directory):
    output_path = output_directory / "scores.md"
    heptascore.export(io.StringIO(format_rows([HEADER, *rows])), output_path)
    return output_path.read_text("utf-8")


def describe_outcome_with_awaited(athlete_count, awaited_count):
    """Return the outcome for `ANA` and other athletes, of whom `awaited_count` have no mark in the 800 m."""
    rows = generate_rows(athlete_count - 1)
    for row in rows[:awaited_count]:
        row[-1] = ""
    return describe_outcome([HEADER, ANA, *rows])


@pytest.mark.parametrize(("awaited_count", "expected"), [(2, "Totals: 5781,"), (1, "Totals: 6775,")])
def test_event_in_progress_awaits_at_least_2_athletes(awaited_count, expected):
    assert expected in describe_outcome_with_awaited(5, awaited_count)


@pytest.mark.parametrize(("athlete_count", "expected"), [(20, "Totals: 5781,"), (21, "Totals: 6775,")])
def test_event_in_progress_awaits_at_least_10_percent(athlete_count, expected):
    assert expected in describe_outcome_with_awaited(athlete_count, 2)


@pytest.mark.parametrize(("third_attempt", "expected"), [("", "Totals: 2287."), ("14.10", "Totals: 3135.")])
def test_field_event_ends_after_3_attempts(third_attempt, expected):
    header = [*HEADER[:3], "SP 1", "SP 2", "SP 3", "SP 4"]
    assert expected in describe_outcome([header, [*ANA[:3], "14.80", "14.20", third_attempt, ""]])


@pytest.mark.parametrize(("athlete_count", "expected"), [(500, "Final results."), (501, "A list of 501 performances")])
def test_competition_has_at_most_500_athletes(tmp_path, athlete_count, expected):
    assert expected in export_markdown(generate_rows(athlete_count), tmp_path)


@pytest.mark.parametrize(("name_count", "expected"), [(4, "Final results."), (3, "A list of 6 performances")])
def test_competition_has_mostly_distinct_names(tmp_path, name_count, expected):
    rows = generate_rows(6)
    for index, row in enumerate(rows):
        row[0] = rows[index % name_count][0]
    assert expected in export_markdown(rows, tmp_path)
