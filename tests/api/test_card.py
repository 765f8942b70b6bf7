"""`score` for one athlete: her card, her strengths and her season."""

import numpy as np
import pandas as pd
import pytest
from population_data import compute_population_spreads, score_population
from support import CASES_DIRECTORY, CLEAN, CLEAN_TEXT, EVENTS, SEOUL

import heptascore
from heptascore import HeptascoreError

SEASON = CASES_DIRECTORY / "meets" / "season.csv"


def collapse_whitespace(text):
    return " ".join(text.split())


@pytest.mark.parametrize("options", [{}, {"after": "200m"}, {"what_if": "John:LJ=NM"}])
def test_typical_points_sum_to_total(options):
    card = heptascore.score(SEOUL, athlete="John", **options)
    assert card["typical_points"].sum() == card["points"].sum()
    assert card["typical_points"].notna().equals(card["mark"].notna())


@pytest.mark.parametrize(
    ("contest", "total", "event_count"),
    [
        ("heptathlon", 3000, 7),
        ("heptathlon", 6400, 7),
        ("heptathlon", 5300, 4),
        ("decathlon", 3000, 10),
        ("decathlon", 7000, 5),
        ("indoor-pentathlon", 2000, 5),
    ],
)
def test_typical_points_match_regression_on_reference_data(contest, total, event_count):
    scores = score_population(contest)
    points = scores.filter(like="_points").astype(float).iloc[:, :event_count]
    partial_totals = points.sum(axis=1)
    nearest_index = (scores["total"] - total).abs().idxmin()
    expected_points = np.polyval(np.polyfit(partial_totals, points, 1), partial_totals[nearest_index])
    last_event = points.columns[-1].removesuffix("_points")
    card = heptascore.score(scores.loc[[nearest_index]], athlete="No", after=last_event)
    assert card["typical_points"][:event_count].tolist() == pytest.approx(expected_points.tolist(), abs=1)


@pytest.mark.parametrize("options", [{}, {"after": "100mH"}, {"what_if": "Holm:LJ=NM"}])
def test_even_step_is_the_nearest_mark_to_a_quarter_of_the_spread(options):
    expected_gains = compute_population_spreads("heptathlon") / 4
    card = heptascore.score(CLEAN, athlete="Holm", **options)
    # Half a hundredth is worth 6 points in the high jump, and truncation adds up to 1.
    tolerances = [2, 7, 2, 2, 3, 2, 2]
    is_within_tolerance = (card["even_step_points"] - expected_gains).abs() <= tolerances
    assert is_within_tolerance.dropna().all()
    assert card["even_step_points"].notna().equals(card["mark"].notna())
    assert (card["even_step"] > 0).all()


@pytest.mark.parametrize(
    ("event_codes", "marks"),
    [
        (",".join(EVENTS), "20.10,1.21,6.20,32.10,3.60,15.00,3:10.00"),
        ("100m,LJ,SP,HJ,400m,110mH,DT,PV,JT,1500m", "13.50,4.80,7.50,1.42,66.00,21.00,21.00,2.30,24.00,5:45.00"),
    ],
)
def test_novice_has_typical_points_and_even_steps(write_file, event_codes, marks):
    card = heptascore.score(write_file(f"athlete,{event_codes}\nTom,{marks}"), athlete="Tom")
    assert card["typical_points"].sum() == card["points"].sum() < 3100
    assert card["typical_points"].min() >= 100
    assert (card["even_step_points"] > 0).all()


def test_terminal_card_shows_wind_strengths_and_steps(cli, write_file):
    path = write_file(CLEAN_TEXT.replace("13.60", "13.60 (+0.3)"))
    output = collapse_whitespace(cli("score", path, "--athlete", "Ruiz").stdout)
    assert "100mH 13.60 +0.3 1036" in output
    assert "the best event is the high jump" in output
    # 2:08.02 is worth 994.3 points. A quarter of the spread of 82.9 makes that 1015.0, which takes 2:06.63.
    assert "0.1 s 1.39 s +1 +21" in output


def test_terminal_scores_show_mean_wind(cli, write_file):
    field = pd.read_csv(CLEAN)[:2].assign(**{"100mH wind": [2.0, 2.0], "200m wind": 1.5, "LJ wind": [2.5, 2.7]})
    output = collapse_whitespace(cli("score", write_file(field.to_csv(index=False))).stdout)
    assert "6775 +2.00 1036 1251 848 971 912 763 994 legal +2.0 +1.5 +2.5" in output
    assert "+2.07" in output
    assert "aided" in output


@pytest.mark.parametrize(
    ("csv_text", "expected_reason"),
    [
        ("athlete,60m,LJ,SP,HJ\nTom,7.10,7.00,13.00,1.95", "has no reference population"),
        (f"athlete,{','.join(EVENTS)}\nTom,23.1,1.06,5.20,35.10,3.10,11.00,3:30.0", "far outside the reference"),
    ],
)
def test_card_without_model_omits_typical_points_and_gives_reason(cli, write_file, csv_text, expected_reason):
    path = write_file(csv_text)
    card = heptascore.score(path, athlete="Tom")
    assert card[["typical_points", "even_step"]].isna().all(axis=None)
    assert card["step_points"].notna().any()
    assert expected_reason in collapse_whitespace(cli("score", path, "--athlete", "Tom").stdout)


@pytest.mark.parametrize("group_options", [[], ["--by", "Meet"]])
def test_season_is_sorted_by_date_and_lists_bests(cli, write_file, group_options):
    header, *rows = SEASON.read_text().splitlines()
    reversed_path = write_file("\n".join([header, *rows[::-1]]))
    season = cli("score", reversed_path, "--athlete", "reed", "--format", "json", *group_options).json
    assert [row["date"] for row in season["athletes"]] == [row[:10] for row in rows]
    assert [row["mark"] for row in season["bests"]] == ["14.38", "1.71", "11.34", "25.41", "5.66", "36.22", "2:20.55"]
    assert season["sum_of_bests"] == 925 + 867 + 618 + 850 + 747 + 595 + 816


def test_name_selects_season_and_row_number_selects_one_performance():
    assert heptascore.score(SEASON, athlete="Reed").attrs["sum_of_bests"] == 5418
    assert heptascore.score(SEASON, athlete=4)["total"].iloc[-1] == 4433


def test_namesakes_at_one_meet_are_ambiguous():
    field = pd.read_csv(CLEAN).assign(athlete="Mia Berg", club=list("ABCD"))
    with pytest.raises(HeptascoreError, match=r"fits several.*Mia Berg \(B\)"):
        heptascore.score(field, athlete="Berg")


def test_namesakes_in_two_classes_of_one_meet_are_ambiguous(write_file):
    path = write_file(f"Senior Women\n{CLEAN_TEXT}U20 Women\n{CLEAN_TEXT}")
    with pytest.raises(HeptascoreError, match="in 2 competitions"):
        heptascore.score(path, athlete="Berg")


@pytest.mark.parametrize("name", ["Berg", "Mia Berg", "berg, mia"])
def test_season_matches_name_variants_across_files(write_file, name):
    paths = [CLEAN, write_file(CLEAN_TEXT.replace("Mia Berg", "BERG Mia"))]
    assert heptascore.score(paths, athlete=name)["total"].tolist() == [5924, 5924]


@pytest.mark.parametrize(
    ("name", "expected_total"), [("Li Wang", 6775), ("Wang Li", 5924), ("Holm", 5347), ("Ida Holm", 5347)]
)
def test_closest_name_match_is_selected(name, expected_total):
    field = pd.read_csv(CLEAN).assign(athlete=["Li Wang", "Ida Holmberg", "Wang Li", "Holm, Ida"])
    assert heptascore.score(field, athlete=name)["total"].iloc[-1] == expected_total


def test_season_best_includes_wind(write_file):
    path = write_file(SEASON.read_text().replace("5.66", "5.66 (+4.0)"))
    bests = heptascore.score(path, athlete="Reed").attrs["bests"]
    assert [best["wind"] for best in bests] == [None, None, None, None, 4.0, None, None]


def test_guest_has_running_totals_and_does_not_affect_ranks(write_file):
    path = write_file(CLEAN_TEXT.replace("Ana Ruiz", "Ana Ruiz (guest)"))
    assert heptascore.score(path, athlete="Berg").loc[0, ["event_rank", "place"]].tolist() == [1, 1]
    assert heptascore.score(path, running=True)["200m_total"].iloc[-1] == 4106
