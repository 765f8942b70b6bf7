"""`project`: the totals at personal bests, and the expected totals."""

import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from support import (
    CLEAN,
    CLEAN_ROWS,
    CLEAN_TEXT,
    EVENTS,
    FILES_DIRECTORY,
    ROOT,
    SEOUL,
    get_shared_file,
    get_values_by_athlete,
)

import heptascore
from heptascore.analysis.total_forecast import FORECAST_DIRECTORY

LAST_HEAT = FILES_DIRECTORY / "last-heat-to-come.csv"
AFTER_DAY_1 = FILES_DIRECTORY / "after-day-1.csv"
RUIZ_BESTS_TEXT = "name,LJ,JT,800m\nAna Ruiz,6.20,40.00,2:08.02"


def project_john_after_day_1(what_if):
    return heptascore.project(SEOUL, SEOUL, after="200m", what_if=what_if).set_index("athlete").loc["John (GDR)"]


def project_with_occasions(write_file, heading, occasions, source=AFTER_DAY_1):
    """Return the projection of Ruiz's row, from a table of bests that has her marks once for each occasion."""
    header, ruiz_row, *_ = CLEAN_TEXT.splitlines()
    lines = [f"{heading},{header}", *(f"{occasion},{ruiz_row}" for occasion in occasions)]
    table = heptascore.project(source, write_file("\n".join(lines), "bests.csv"))
    return table[table["athlete"] == "Ana Ruiz"]


def read_directory(directory):
    return {path.name: path.read_text() for path in directory.iterdir()}


def test_projection_uses_best_marks_and_names_unprojected_athletes(write_file):
    bests_path = write_file(
        "name,LJ,JT,800m\nRUIZ Ana,6.20,40.00,2:08.02\nRUIZ Ana,6.00,45.00,2:12.00\n"
        "zoe o'neil,5.10,38.20,2:21.77\nIda Holm,5.61,,2:19.00\n"
    )
    table = heptascore.project(AFTER_DAY_1, bests_path)
    assert get_values_by_athlete(table) == {"Ana Ruiz": 6775, "Zoë O’Neil": 5036, "Ida Holm": None, "Mia Berg": None}
    assert table.loc[0, ["200m_source", "LJ_source", "total_so_far"]].tolist() == ["real", "best", 4106]
    assumptions, unmatched_notice, incomplete_notice = table.attrs["notices"]
    assert "optimistic" in assumptions
    assert "Mia Berg" in unmatched_notice
    assert "Ida Holm (JT)" in incomplete_notice


def test_athlete_without_bests_has_status_not_projected(cli, write_file):
    output = cli("project", AFTER_DAY_1, "--bests", write_file(RUIZ_BESTS_TEXT)).stdout
    assert output.count("    not projected") == 3
    assert "incomplete" not in output


@pytest.mark.parametrize("format_name", ["html", "markdown", "latex"])
def test_published_projection_names_unmatched_athletes_without_bests_path(cli, write_file, format_name):
    bests_path = write_file(RUIZ_BESTS_TEXT)
    document = cli("project", AFTER_DAY_1, "--bests", bests_path, "--format", format_name).stdout
    assert (
        "Missing from the personal bests, and so not projected or placed: Zoë O’Neil, Mia Berg and Ida Holm."
        in " ".join(document.split())
    )
    assert str(bests_path.parent) not in document


def test_assumptions_are_not_a_warning():
    with warnings.catch_warnings(action="error", category=heptascore.HeptascoreWarning):
        table = heptascore.project(AFTER_DAY_1, CLEAN)
    assert "optimistic" in table.attrs["notices"][0]


def test_outlier_in_bests_is_a_warning_that_names_the_file(write_file):
    bests_path = write_file(CLEAN_TEXT.replace("2:08.02", "4:08.02"), "bests.csv")
    with pytest.warns(heptascore.HeptascoreWarning, match=r"In .*bests\.csv: Row 2, Ana Ruiz, 800m"):
        heptascore.project(AFTER_DAY_1, bests_path)


def test_single_missing_mark_error_names_athlete_and_suggests_after(write_file):
    path = write_file(CLEAN_TEXT.replace(CLEAN_ROWS[-1][-1], ""))
    with pytest.raises(heptascore.HeptascoreError, match=r"missing for Ida Holm\. To project .* after"):
        heptascore.project(path, CLEAN)
    assert get_values_by_athlete(heptascore.project(path, CLEAN, after="JT"))["Ida Holm"] == 5347


def test_entered_marks_take_precedence_over_bests():
    bests = pd.read_csv(CLEAN).assign(**{"800m": "2:08.02"})
    table = heptascore.project(LAST_HEAT, bests, what_if="Berg:800m=2:19.00").set_index("athlete")
    expected_sources = {"Ana Ruiz": "best", "Mia Berg": "what-if", "Ida Holm": "real", "Zoë O’Neil": "real"}
    assert table["800m_source"].to_dict() == expected_sources
    assert table["total"].tolist() == [6775, 5037 + 837, 5347, 5036]


@pytest.mark.parametrize(
    ("file_name", "after", "max_error_ratio"), [("heptathlon.csv", "200m", 0.7), ("decathlon-careers.csv", "400m", 0.6)]
)
def test_forecast_is_more_accurate_than_bests_on_real_careers(file_name, after, max_error_ratio):
    careers = pd.read_csv(get_shared_file(file_name, "reference")).sort_values(["athlete", "date"], ignore_index=True)
    marks = careers.drop(columns=["athlete", "date", "total"])
    directions = np.where(marks.columns.str.contains("0m"), -1, 1)
    running_bests = (marks * directions).groupby(careers["athlete"]).cummax()
    prior_bests = running_bests.groupby(careers["athlete"]).shift() * directions
    has_history = careers.groupby("athlete").cumcount() >= 3
    unique_names = careers.index.map("No {}".format)
    field = marks.assign(athlete=unique_names)[has_history]
    bests = prior_bests.assign(athlete=unique_names)[has_history]

    table = heptascore.project(field, bests, after=after)

    table = table.join(careers["total"].rename("actual_total")).dropna(subset="expected_total")
    mean_errors = table[["expected_total", "total"]].sub(table["actual_total"], axis=0).abs().mean()
    assert len(table) > 0.99 * len(field)
    assert mean_errors["expected_total"] <= max_error_ratio * mean_errors["total"]
    assert 0.75 <= table["actual_total"].between(table["expected_low"], table["expected_high"]).mean() <= 0.85


@pytest.mark.parametrize("performance_count", [1, 2])
@pytest.mark.parametrize(
    ("file_name", "first_day_event_count", "tolerance"),
    [("heptathlon.csv", 4, 0.08), ("decathlon-careers.csv", 5, 0.02)],
)
def test_newcomers_forecast_is_calibrated_on_real_careers(
    file_name, first_day_event_count, tolerance, performance_count
):
    careers = pd.read_csv(get_shared_file(file_name, "reference")).sort_values(["athlete", "date", "total"])
    prior_counts = careers.groupby("athlete").cumcount()
    field = careers[prior_counts == performance_count]
    last_event = field.columns[1 + first_day_event_count]

    table = heptascore.project(field.drop(columns="date"), careers[prior_counts < performance_count], after=last_event)

    actual_totals = field["total"][table.index]
    assert table["earlier_performances"].median() == performance_count
    assert (actual_totals - table["expected_total"]).mean() == pytest.approx(0, abs=3)
    coverage = actual_totals.between(table["expected_low"], table["expected_high"]).mean()
    assert coverage == pytest.approx(0.8, abs=tolerance)


@pytest.mark.parametrize(
    ("heading", "occasions", "expected_count"),
    [
        ("date", ["2026-05-01"], 1),
        ("meet", ["County", "Nationals 2026"], 2),
        ("date,meet", ["2025-05-01,County", "2026-05-01,County"], 2),
        ("date,meet", ["2026-05-01,", ",County", "2026-06-01,Nationals", "2026-07-01,Open"], 4),
        ("date", ["2026-05-01", "2026-05-01"], 1),
        ("date,meet", ["2026-05-31,County", "2026-06-01,County"], 1),
        ("date,meet", ["05/06/2026,County", "06/06/2026,County"], 1),
        ("date,meet", ["2026-05-31,County", "2026-06-01,Open"], 2),
        ("date", ["2026-05-01", "2026-05-03"], 2),
        ("club", ["York"], None),
        ("date", ["2026-05-01", ""], None),
        ("season", ["2025", "2026"], None),
        ("season", ["2025/26"], None),
        ("meet", ["County", "PB"], None),
    ],
)
def test_rows_with_a_date_or_meet_are_counted_as_performances(write_file, heading, occasions, expected_count):
    table = project_with_occasions(write_file, heading, occasions)
    assert get_values_by_athlete(table, "earlier_performances") == {"Ana Ruiz": expected_count}
    assert ("based on only" in table.attrs["notices"][0]) == (expected_count in (1, 2))


def test_current_competition_and_rows_without_marks_are_not_counted(write_file):
    season = pd.read_csv(CLEAN).iloc[[0, 0, 0]].assign(meet=["County", "Open", "Today"]).reset_index(drop=True)
    season = season.astype(str)
    season.loc[1, EVENTS] = "DNS"
    season.loc[2, EVENTS[4:]] = ""
    path = write_file(season.to_csv(index=False))
    assert heptascore.project(path, path, where="meet=Today")["earlier_performances"].tolist() == [1]


def test_three_performances_give_the_forecast_of_plain_bests_and_one_gives_more(write_file):
    plain, one, three = (
        project_with_occasions(write_file, "meet", meets)[["expected_low", "expected_total", "expected_high"]].iloc[0]
        for meets in (["PB"], ["County"], ["County", "Open", "Nationals"])
    )
    assert three.tolist() == plain.tolist()
    assert one["expected_total"] > plain["expected_total"]


@pytest.mark.parametrize("format_name", ["table", "html"])
def test_output_names_unfinished_athletes_with_few_performances(cli, write_file, format_name):
    field = pd.read_csv(CLEAN)
    season = pd.concat([field.assign(meet="County"), field[:1].assign(meet="Open")])
    bests_path = write_file(season.to_csv(index=False))
    output = " ".join(cli("project", LAST_HEAT, "--bests", bests_path, "--format", format_name).stdout.split())
    assert "only one earlier performance for Mia Berg." in output
    assert "only two earlier performances for Ana Ruiz." in output


def test_script_reproduces_packaged_forecasts_and_documented_accuracy(tmp_path):
    results_directory = get_shared_file("heptathlon.csv", "reference").parent
    command = [sys.executable, ROOT / "scripts" / "fit_forecasts.py", results_directory, "--output", tmp_path]
    accuracy_table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert read_directory(tmp_path) == read_directory(FORECAST_DIRECTORY)
    assert accuracy_table in (ROOT / "docs" / "method.md").read_text("utf-8")


def test_failed_event_reduces_expected_total_by_its_points_only():
    actual = project_john_after_day_1([])
    failed = project_john_after_day_1("John:HJ=NM")
    assert actual["expected_low"] < actual["expected_total"] < actual["total"]
    assert actual["expected_total"] - failed["expected_total"] == pytest.approx(978, abs=15)


def test_accident_and_failure_give_equal_forecasts_for_other_events():
    accident = project_john_after_day_1("John:100mH=19.50")
    failed = project_john_after_day_1("John:100mH=DNF")
    assert accident["expected_total"] - accident["100mH_points"] == failed["expected_total"]


def test_finished_athlete_has_zero_width_interval():
    table = heptascore.project(LAST_HEAT, CLEAN).set_index("athlete")
    assert table.loc["Ida Holm", ["expected_low", "expected_total", "expected_high"]].tolist() == [5347] * 3


@pytest.mark.parametrize(
    ("csv_text", "expected_reason"),
    [
        ("athlete,60mH,HJ,SP,LJ,800m\nAna,8.60,1.80,13.00,6.00,2:15.00", "heptathlon and decathlon only"),
        ("athlete,100mH,HJ,SP,200m,LJ,JT,800m\nAna,20.1,1.21,6.20,32.10,3.60,15.00,3:10.0", "far outside"),
        ("athlete,100mH,HJ,SP,200m,LJ,JT,800m\nAna,17.5,1.42,8.20,28.10,4.50,24.00,2:45.0", "far outside"),
    ],
)
def test_without_applicable_forecast_only_total_at_bests_is_given(write_file, csv_text, expected_reason):
    path = write_file(csv_text)
    table = heptascore.project(path, path, after="SP")
    assert table["expected_total"].isna().all()
    assert table["total"].notna().all()
    assert expected_reason in table.attrs["notices"][0]


def test_namesakes_are_matched_by_club(write_file):
    path = write_file("athlete,club,100mH,HJ,SP,200m,LJ,JT\nMia Berg,York,14.05,1.77,13.12,25.03,5.86,41.66")
    bests_text = "athlete,club,800m\nMia Berg,Hull,2:08.02\nMia Berg,york,2:15.40"
    matched = heptascore.project(path, write_file(bests_text, "bests.csv"), contest="heptathlon")
    assert matched["total"][0] == 5924
    other_club_path = write_file(bests_text.replace("york", "Leeds"), "bests.csv")
    unmatched = heptascore.project(path, other_club_path, contest="heptathlon")
    assert unmatched["total"].isna().all()
    assert "namesake" in unmatched.attrs["notices"][1]


def test_bests_may_be_a_season_in_long_layout(write_file):
    bests_path = write_file(
        "meet,athlete,event,mark\nA,Ana Ruiz,800m,2:19.00\nB,Ana Ruiz,800m,2:08.02\nB,Ana Ruiz,HJ,1.90"
    )
    assert heptascore.project(CLEAN, bests_path, after="JT")["total"][0] == 6775
