"""Standings of a competition in progress: which events are counted, and which athletes are awaited."""

import pytest
from support import CLEAN_ROWS, CLEAN_TEXT, EVENTS, FILES_DIRECTORY, format_rows, generate_field, get_values_by_athlete

import heptascore


def test_standings_after_day_one_are_provisional(cli):
    path = FILES_DIRECTORY / "after-day-1.csv"
    output = cli("score", path, "--format", "json").json
    assert [row["total"] for row in output["athletes"]] == [4106, 3531, 3206, 3016]
    assert output["provisional"]
    assert "provisional" in cli("score", path).stdout


def test_event_in_progress_is_not_counted(cli):
    output = cli("score", FILES_DIRECTORY / "last-heat-to-come.csv", "--format", "json").json
    assert [row["total"] for row in output["athletes"]] == [5781, 5037, 4510, 4236]
    assert output["awaiting"] == ["Ana Ruiz", "Mia Berg"]


@pytest.mark.parametrize(
    ("athlete_count", "empty_cell_count", "is_in_progress"),
    [(20, 1, False), (20, 2, True), (21, 2, False), (30, 3, True)],
)
def test_event_is_in_progress_if_two_cells_and_ten_percent_are_empty(athlete_count, empty_cell_count, is_in_progress):
    field = generate_field(athlete_count, seed=1)
    field.loc[: empty_cell_count - 1, "800m"] = None
    expected_incomplete_count = 0 if is_in_progress else empty_cell_count
    assert (heptascore.score(field)["status"] == "incomplete").sum() == expected_incomplete_count


def test_start_list_has_no_totals_or_places(write_file):
    table = heptascore.score(write_file(format_rows([CLEAN_ROWS[0], ["Ana Ruiz"], ["Mia Berg"]])))
    for column in ("total", "place"):
        assert get_values_by_athlete(table, column) == {"Ana Ruiz": None, "Mia Berg": None}


def test_absent_athletes_do_not_block_standings(write_file):
    table = heptascore.score(write_file(CLEAN_TEXT + "Eva Lind\nUma Park\n"))
    assert table["total"].dropna().tolist() == [6775, 5924, 5347, 5036]
    assert table["status"].tolist()[4:] == ["incomplete"] * 2


@pytest.mark.parametrize(
    ("mark_counts", "expected_event_count", "expected_awaited_count"),
    [
        ([3, 3, 1, 1], 1, 2),  # pools two events apart
        ([3, 3, 2, 1], 2, 1),
        ([4, 4, 1, 1], 4, 0),  # athletes three events behind have withdrawn
        ([7, 7, 6, 6], 6, 2),
        ([7, 7, 5, 5], 7, 0),  # the last event has started, so no athlete is awaited in an earlier one
        ([1, 1, 0, 0], 0, 2),
    ],
)
def test_counted_events_and_awaited_athletes(
    cli, write_file, mark_counts, expected_event_count, expected_awaited_count
):
    rows = [CLEAN_ROWS[0]]
    for (name, *marks), mark_count in zip(CLEAN_ROWS[1:], mark_counts, strict=True):
        empty_cells = [""] * (len(EVENTS) - mark_count)
        rows.append([name, *marks[:mark_count], *empty_cells])
    output = cli("score", write_file(format_rows(rows)), "--format", "json").json
    assert output["events_counted"] == EVENTS[:expected_event_count]
    assert len(output["awaiting"]) == expected_awaited_count


def test_pools_in_different_events_count_neither_event(write_file):
    header = CLEAN_ROWS[0][:4]
    high_jump_pool = [[*row[:2], row[2], ""] for row in CLEAN_ROWS[1:3]]
    shot_put_pool = [[*row[:2], "", row[3]] for row in CLEAN_ROWS[3:]]
    table = heptascore.score(write_file(format_rows([header, *high_jump_pool, *shot_put_pool])))
    assert table["total"].tolist() == [1036, 971, 920, 702]


def format_awaited_meet(rival_marks, meets=("", "", "")):
    """Return a meet in which Ana Ruiz, with 1,036 points for the hurdles, has not jumped yet."""
    rows = ["Ana Ruiz,13.60,", f"Mia Berg,{rival_marks}", "Ida Holm,14.42,1.80"]
    lines = (f"{meet},{row}\n" for meet, row in zip(meets, rows, strict=True))
    return f"meet,athlete,{','.join(EVENTS)}\n{''.join(lines)}"


@pytest.mark.parametrize(
    ("rival_marks", "expected_awaited"),
    [("13.61,1.80", ["Ana Ruiz"]), ("13.60,1.80", []), ("13.50,1.77", ["Ana Ruiz"])],
)
def test_event_is_in_progress_if_its_best_mark_would_give_an_awaited_athlete_the_lead(
    cli, write_file, rival_marks, expected_awaited
):
    output = cli("score", write_file(format_awaited_meet(rival_marks)), "--format", "json").json
    assert output["awaiting"] == expected_awaited


def test_no_leader_is_awaited_in_a_list_or_with_a_what_if_for_her_mark(write_file):
    season = heptascore.score(write_file(format_awaited_meet("14.05,1.77", meets="ABC")))
    assert get_values_by_athlete(season, "status")["Ana Ruiz"] == "incomplete"
    path = write_file(format_awaited_meet("14.05,1.77"))
    assert heptascore.score(path, what_if="Ruiz:HJ=1.80")["total"].max() == 1036 + 978
    assert heptascore.score(path, what_if="Holm:100mH=15.00")["total"].max() == 1036
