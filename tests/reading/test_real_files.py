"""Third-party result files, compared with their published results."""

import pandas as pd
import pytest
from support import PARIS_WOMEN, SEOUL, get_shared_file, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError


@pytest.mark.parametrize("variant", ["textbook", "semicolons", "broken-quote"])
def test_seoul_variants_have_the_same_scores(variant):
    pd.testing.assert_frame_equal(
        heptascore.score(get_shared_file(f"seoul-1988-{variant}.csv")), heptascore.score(SEOUL)
    )


def test_rio_matches_published_results():
    published = pd.read_csv(get_shared_file("rio-2016.csv")).dropna(subset="Rank")
    table = heptascore.score(get_shared_file("rio-2016.csv"))
    assert table["total"][:29].tolist() == published["Total"].astype(int).tolist()
    assert table["place"][:29].tolist() == published["Rank"].tolist()
    assert table["status"][29:].tolist() == ["abandoned"] * 2
    assert heptascore.check(get_shared_file("rio-2016.csv")).empty
    textbook = heptascore.score(get_shared_file("rio-2016-textbook.xlsx"))
    assert textbook["total"].tolist() == table["total"][:27].tolist()
    assert textbook["athlete"][1] == "Jessica Ennis-Hill"


def test_paris_matches_published_results():
    path = get_shared_file("paris-2024-all-athletics.csv")
    table = heptascore.score(path, where=PARIS_WOMEN)
    assert table["total"][:3].tolist() == [6880, 6844, 6707]
    assert table.query("place == 7")["total"].tolist() == [6386] * 3
    assert get_values_by_athlete(table, "place")["HAWKINS Chari"] == 21
    assert set(table.query("status == 'abandoned'")["athlete"]) == {"VETTER Anouk", "WEISSENBERG Sophie"}
    with pytest.raises(HeptascoreError, match='where="event_name=Women\'s Heptathlon"'):
        heptascore.score(path)


def test_final_rows_of_paris_decathlon_are_read_as_totals():
    rows = pd.read_csv(get_shared_file("paris-2024-all-athletics.csv"), dtype=str).query(
        'event_name == "Men\'s Decathlon"'
    )
    assert heptascore.check(rows).empty
    assert heptascore.check(rows.assign(result=rows["result"].str.replace("8796", "8769")))["athlete"].tolist() == [
        "ROOTH Markus"
    ]


def test_paris_after_day_one_is_provisional():
    table = heptascore.score(get_shared_file("paris-2024-after-day-1.csv"), where=PARIS_WOMEN)
    assert get_values_by_athlete(table[:2]) == {"JOHNSON-THOMPSON Katarina": 4055, "THIAM Nafissatou": 4007}
    assert "provisional" in table.attrs["notices"][0]


@pytest.mark.parametrize(
    ("name", "complete_count", "matching_count"),
    [
        ("decathlon-1985-2006.csv", 7968, 7968),
        ("decathlon-all-time.csv", 1628, 1591),
        ("decathlon-2004-two-meets.csv", 41, 34),
        ("decathlon-worlds-2017.xlsx", 20, 20),
    ],
)
def test_decathlon_lists_match_recorded_totals(name, complete_count, matching_count):
    table = heptascore.score(get_shared_file(name)).query("status == 'ok'")
    findings = heptascore.check(get_shared_file(name))
    assert len(table) == complete_count
    assert complete_count - (findings["kind"] == "total").sum() == matching_count
    assert "place" not in set(findings["kind"])


def test_all_time_list_reports_incomplete_rows_and_a_zero_point_mark():
    path = get_shared_file("decathlon-all-time.csv")
    assert heptascore.score(path).query("status == 'incomplete'")["total"].isna().tolist() == [True] * 72
    assert heptascore.check(path)["message"].str.startswith("JT: 4.60 scores 0").sum() == 1


def test_where_selects_one_of_two_meets():
    assert (
        len(heptascore.score(get_shared_file("decathlon-2004-two-meets.csv"), where={"Competition": "OlympicG"})) == 28
    )


@pytest.mark.parametrize("name", ["points-only.csv", "totals-only.csv"])
def test_files_without_marks_are_rejected(cli, name):
    result = cli("score", get_shared_file(name))
    assert result.exit_code == 1
    assert "has no marks" in result.stderr


@pytest.mark.parametrize(
    ("name", "placed_count", "expected_totals"),
    [
        ("edmonton-2001.html", 15, [6694, 6539, 6472, 5492]),
        ("beijing-2006-decathlon.html", 19, [8059, 7850, 7807, 5645]),
    ],
)
def test_championship_page_has_its_published_totals(name, placed_count, expected_totals):
    for table in (heptascore.score(get_shared_file(name)), heptascore.compare(get_shared_file(name)).table):
        totals = table["total"][table["place"].notna()].tolist()
        assert len(totals) == placed_count
        assert [*totals[:3], totals[-1]] == expected_totals
