"""Totals, places, tie-breaks and athlete states."""

import pandas as pd
import pytest
from support import CLEAN, CLEAN_ROWS, CLEAN_TOTALS, FILES_DIRECTORY, SEOUL, format_rows, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError, HeptascoreWarning

STATUSES = FILES_DIRECTORY / "statuses.csv"


def test_statuses_determine_totals_and_places():
    with pytest.warns(HeptascoreWarning, match=r"Eva Lind \(row 6: SP\)"):
        table = heptascore.score(STATUSES)
    assert table["total"].tolist() == [6775, 4552, 4169, 3590, 5226, 3531]
    assert table["place"].fillna(0).tolist() == [1, 2, 3, 4, 0, 0]
    assert table["status"].tolist() == ["ok"] * 4 + ["incomplete", "abandoned"]


def test_recorded_dnf_with_empty_last_event_is_abandoned(write_file):
    recorded_totals = ["total", "6775", "DNF", "DNF", "5347"]
    rows = [[*row, total] for row, total in zip(CLEAN_ROWS, recorded_totals, strict=True)]
    for row in rows[2:4]:
        row[-2] = ""
    table = heptascore.score(write_file(format_rows(rows)))
    assert table["status"].tolist() == ["ok", "ok", "abandoned", "abandoned"]


def test_tied_athletes_share_a_place_unless_tie_break_is_set():
    path = FILES_DIRECTORY / "level-on-points.csv"
    places = get_values_by_athlete(heptascore.score(path), "place")
    assert places == {"Ana Ruiz": 1, "Mia Berg": 2, "Eva Lind": 2, "Ida Holm": 4}

    table = heptascore.score(path, tie_break=True)
    assert table["athlete"].tolist() == ["Ana Ruiz", "Eva Lind", "Mia Berg", "Ida Holm"]
    comparison = heptascore.compare(path, tie_break=True)
    assert get_values_by_athlete(comparison.table, "official_rank")["Mia Berg"] == 3


def test_event_wins_break_only_two_way_ties(write_file):
    event_sections = "".join(f'[event.a{number}]\nkind="throw"\na=100\nb=0\nc=1\n' for number in "123")
    contest = write_file('events = ["a1", "a2", "a3"]\n' + event_sections, "custom.toml")
    rows = [["name", "a1", "a2", "a3"], ["wins", "6", "6", "3"], ["peak", "4", "4", "7"], ["flat", "5", "5", "5"]]

    two_way_tie = heptascore.score(write_file(format_rows(rows[:3])), contest=contest, tie_break=True)
    assert two_way_tie["athlete"][0] == "wins"
    three_way_tie = heptascore.score(write_file(format_rows(rows)), contest=contest, tie_break=True)
    assert three_way_tie["athlete"].tolist() == ["peak", "wins", "flat"]


def test_intermediate_standings_ignore_later_statuses():
    assert get_values_by_athlete(heptascore.score(STATUSES, after="200m"), "place")["Mia Berg"] == 2

    row = heptascore.score(STATUSES, running=True).set_index("athlete").loc["Mia Berg"]
    assert row["200m_total"] == 3531
    assert row["200m_place"] == 2
    assert pd.isna(row["LJ_place"])


def test_after_rejects_event_without_marks():
    with pytest.raises(HeptascoreError, match="no JT marks yet"):
        heptascore.score(FILES_DIRECTORY / "after-day-1.csv", after="JT")


def test_recorded_totals_are_output_only_if_they_differ(cli):
    assert "recorded_total" not in heptascore.score(SEOUL, after="JT")
    mismatches = heptascore.score(SEOUL).query("total != recorded_total")
    assert sorted(mismatches["total"]) == [5974, 6157, 6231, 6232, 6372, 6456]
    assert "*6171" in cli("score", SEOUL).stdout


def test_what_if_replaces_marks():
    table = heptascore.score(CLEAN, what_if="holm:HJ=2.01")
    assert get_values_by_athlete(table)["Ida Holm"] == 5347 - 795 + 1251

    what_ifs = [f"{name}:800m=2:10.00" for name in ("Ruiz", "Berg", "Holm", "Neil")]
    assert heptascore.score(CLEAN, after="JT", what_if=what_ifs)["total"][0] == 5781


@pytest.mark.parametrize(
    ("winds", "expected_eligibility"),
    [(("2.0", "1.9", "2.1"), "yes"), (("2.0", "1.5", "2.7"), "no"), (("0.1", "", "0.1"), "unknown")],
)
def test_mean_wind_determines_record_eligibility(write_file, winds, expected_eligibility):
    rows = [[*CLEAN_ROWS[0], "100mH wind", "200m wind", "LJ wind"], [*CLEAN_ROWS[1], *winds]]
    table = heptascore.score(write_file(format_rows(rows)))
    assert table.loc[0, ["total", "record_eligible"]].tolist() == [6775, expected_eligibility]


@pytest.mark.parametrize(
    ("column_name", "cell", "expected_status"),
    [
        ("Status", "guest", "guest"),
        ("Guest", "G", "guest"),
        ("Guest", "✓", "guest"),
        ("Rang", "a.K.", "guest"),
        ("Notes", "non-scoring", "guest"),
        ("Pos", "h.c.", "guest"),
        ("Place", "exh", "guest"),
        ("Place", "DQ", "disqualified"),
        ("Status", "DQ", "disqualified"),
        ("Total", "DQ", "disqualified"),
        ("Remarks", "DQ", "disqualified"),
    ],
)
def test_guests_and_disqualified_athletes_have_points_but_no_place(tmp_path, column_name, cell, expected_status):
    frame = pd.read_csv(CLEAN).assign(**{column_name: [cell, "", "", ""]})
    table = heptascore.score(frame)
    assert get_values_by_athlete(table) == CLEAN_TOTALS
    assert table["place"].fillna(0).tolist() == [1, 2, 3, 0]
    assert table["status"].tolist() == ["ok", "ok", "ok", expected_status]
    assert table.attrs["notices"] == []

    exclusion_reasons = get_values_by_athlete(heptascore.compare(frame).table, "no_pca_rank_because")
    assert exclusion_reasons["Ana Ruiz"] == expected_status

    output_path = tmp_path / "out.csv"
    heptascore.export(frame, output_path, table="scores")
    assert heptascore.score(output_path)["status"].tolist() == table["status"].tolist()


def test_dq_status_applies_only_to_the_event_marked_dq():
    frame = pd.read_csv(CLEAN, dtype=str).assign(Status=["DQ", "", "", ""])
    frame.loc[0, "200m"] = "DQ"
    assert get_values_by_athlete(heptascore.score(frame), "place")["Ana Ruiz"] == 2
