"""`need` without an athlete: the sheet before the last event."""

import math
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest
from support import ATHENS, CLEAN, FILES_DIRECTORY, SEOUL, generate_contest_field, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError, UsageError
from heptascore.rules.contests import load_contest

pytestmark = pytest.mark.filterwarnings("ignore::heptascore.HeptascoreWarning")

CLASSES = FILES_DIRECTORY / "classes-before-800.csv"
HUNDREDTH = Decimal("0.01")
# From the printed scoring tables: a, b and c of each contest's last event.
LAST_EVENT_COEFFICIENTS = {
    "heptathlon": ("0.11193", "254", "1.88"),
    "indoor-pentathlon": ("0.11193", "254", "1.88"),
    "decathlon": ("0.03768", "480", "1.85"),
    "indoor-heptathlon": ("0.08713", "305.5", "1.85"),
}
# 14.00 scores 978 and 14.14 scores 959; 13.00 scores 727 and 13.28 scores 746. So the totals are equal.
JOINT_LEADERS = """athlete,100mH,HJ,SP,200m,LJ,JT,800m
Ana Ruiz,14.00,1.80,13.00,25.00,6.00,40.00,
Mia Berg,14.14,1.80,13.28,25.00,6.00,40.00,
Ida Holm,14.42,1.65,11.90,25.55,5.61,35.04,
"""


def parse_seconds(mark):
    minutes, seconds = mark.split(":")
    return 60 * int(minutes) + Decimal(seconds)


def compute_exact_points(seconds, contest="heptathlon"):
    a, b, c = map(Decimal, LAST_EVENT_COEFFICIENTS[contest])
    return math.floor(a * max(b - seconds, Decimal(0)) ** c)


def assert_margins_are_exact(sheet, contest):
    leader, *others = sheet["athletes"]
    leader_seconds = parse_seconds(sheet["leader_mark"])
    leader_total = leader["total"] + compute_exact_points(leader_seconds, contest)
    rows = [row for row in others if row["margin"] is not None]
    assert rows
    for row in rows:
        seconds = leader_seconds - Decimal(str(row["margin"]))
        assert row["points_behind"] == leader["total"] - row["total"]
        assert seconds == parse_seconds(row["winning_mark"])
        assert row["total"] + compute_exact_points(seconds, contest) > leader_total
        assert row["total"] + compute_exact_points(seconds + HUNDREDTH, contest) <= leader_total


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("contest", LAST_EVENT_COEFFICIENTS)
def test_margin_is_the_least_that_wins_in_random_fields(contest, seed):
    field = generate_contest_field(contest, 25, seed, points_range=(650, 850))
    sheet = heptascore.need(field, contest=contest, after=load_contest(contest).codes[-2]).to_dict()
    assert_margins_are_exact(sheet, contest)


def test_margins_in_the_athens_decathlon():
    assert_margins_are_exact(heptascore.need(ATHENS, after="JT").to_dict(), "decathlon")


@pytest.mark.parametrize(
    ("options", "expected_mark", "expected_source"),
    [({"what_if": "Joyner:800m=2:20.00", "bests": SEOUL}, "2:20.00", "what-if"), ({"bests": SEOUL}, "2:08.51", "best")],
)
def test_leader_mark_prefers_what_if_to_best(options, expected_mark, expected_source):
    sheet = heptascore.need(SEOUL, after="JT", **options).to_dict()
    assert (sheet["leader_mark"], sheet["leader_mark_source"]) == (expected_mark, expected_source)
    assert_margins_are_exact(sheet, "heptathlon")


def test_leader_missing_from_bests_has_a_typical_mark():
    result = heptascore.need(CLEAN, after="JT", bests=SEOUL)
    assert result.to_dict()["leader_mark_source"] == "typical"
    assert "The personal bests have no 800m mark for Ana Ruiz" in " ".join(repr(result).split())


def test_header_reports_a_forecast_only_for_an_assumed_mark():
    assert "forecast" in repr(heptascore.need(CLEAN, after="JT"))
    text = repr(heptascore.need(CLEAN, after="JT", what_if="Ruiz:800m=2:30.00"))
    assert "A what-if" in text
    assert "Provisional" in text
    assert "forecast" not in text


def test_mark_entered_for_the_leader_is_used_while_one_athlete_is_awaited():
    field = pd.read_csv(CLEAN)
    field.loc[field["athlete"] == "Ida Holm", "800m"] = None
    sheet = heptascore.need(field).to_dict()
    assert (sheet["leader_mark"], sheet["leader_mark_source"]) == (field["800m"][0], "real")


def test_leader_without_a_time_leaves_winning_marks_and_no_margins():
    row = heptascore.need(CLEAN, after="JT", what_if="Ruiz:800m=DNF").to_dict()["athletes"][1]
    assert row["margin"] is None
    assert compute_exact_points(parse_seconds(row["winning_mark"])) == row["points_behind"] + 1


def test_joint_leader_must_score_one_point_more(write_file):
    result = heptascore.need(write_file(JOINT_LEADERS), what_if="Ruiz:800m=2:15.00")
    assert result.table["place"].tolist() == [1, 1, 3]
    assert "Ana Ruiz and Mia Berg share the lead" in repr(result)
    assert_margins_are_exact(result.to_dict(), "heptathlon")


def test_tie_is_a_win_if_the_tie_break_favours_the_athlete(write_file):
    # Berg wins the shot put and the 800 m, and Ruiz only the hurdles.
    path = write_file(JOINT_LEADERS.replace("14.14", "14.50"))
    surpluses = []
    for tie_break in (True, False):
        row = heptascore.need(path, what_if="Ruiz:800m=2:15.00", tie_break=tie_break).to_dict()["athletes"][1]
        gain = compute_exact_points(parse_seconds(row["winning_mark"])) - compute_exact_points(Decimal(135))
        surpluses.append(gain - row["points_behind"])
    assert surpluses == [0, 1]


@pytest.mark.parametrize("options", [{"masters": True}, {"hand_timed": "800m"}, {"tie_break": True}])
def test_winning_mark_is_the_weakest_that_takes_first_place(options):
    field = generate_contest_field("heptathlon", 4, seed=1, points_range=(600, 700)).assign(age=[36, 41, 46, 41])
    sheet = heptascore.need(field, after="JT", **options).to_dict()
    step = Decimal("0.1") if "hand_timed" in options else HUNDREDTH
    for row in sheet["athletes"][1:]:
        seconds = parse_seconds(row["winning_mark"].removesuffix("h"))
        for mark, is_win in ((seconds, True), (seconds + step, False)):
            what_ifs = [f"{sheet['leader']}:800m={sheet['leader_mark']}", f"{row['athlete']}:800m={mark}"]
            places = get_values_by_athlete(heptascore.score(field, what_if=what_ifs, **options), "place")
            assert (places[row["athlete"]] < places[sheet["leader"]]) == is_win


def test_last_event_in_the_field_has_margins_in_metres_and_no_heats():
    contest = "womens-throws-pentathlon"
    field = generate_contest_field(contest, 3, seed=0, points_range=(600, 700))
    result = heptascore.need(field, contest=contest, after="JT")
    sheet = result.to_dict()
    leader, row, _ = sheet["athletes"]

    def compute_weight_points(metres):
        return math.floor(Decimal("44.2593") * (metres - Decimal("1.5")) ** Decimal("1.05"))

    leader_metres = Decimal(sheet["leader_mark"])
    metres = leader_metres + Decimal(str(row["margin"]))
    points_to_tie = row["points_behind"] + compute_weight_points(leader_metres)
    assert compute_weight_points(metres - HUNDREDTH) <= points_to_tie < compute_weight_points(metres)
    assert (leader["heat"], sheet["leader_mark_source"]) == (None, "average")
    assert "Heat" not in repr(result)


def test_total_adds_the_weakest_mark_that_reaches_it():
    rows = heptascore.need(SEOUL, after="JT", total=6500).to_dict()["athletes"]
    for row in rows[:15]:
        seconds = parse_seconds(row["mark"])
        assert compute_exact_points(seconds + HUNDREDTH) < 6500 - row["total"] <= compute_exact_points(seconds)


def test_last_heat_holds_the_leaders(cli):
    rows = cli("need", SEOUL, "--after", "JT", "--heat-size", 8, "--format", "json").json["athletes"]
    assert [row["heat"] for row in rows] == [4] * 7 + [3] * 6 + [2] * 6 + [1] * 6


def test_oversized_heat_is_reported():
    assert any("more than 3" in notice for notice in heptascore.need(CLEAN, after="JT", heat_size=3).notices)


def test_each_class_has_its_own_leader():
    table = heptascore.need(CLASSES, heat_size=5).table
    assert table["group"].tolist() == ["SW"] * 5 + ["U20W"] * 4 + ["W40"]
    assert table.loc[table["place"] == 1, "athlete"].tolist() == ["Hannah Okafor", "Siobhan O'Neill", "Jo March"]
    assert get_values_by_athlete(table, "points_behind")["Ellie Stone"] == 3998 - 3549


def test_guest_runs_without_a_margin_and_abandoned_athlete_has_no_heat():
    rows = {row["athlete"]: row for row in heptascore.need(CLASSES, heat_size=5, total=5500).to_dict()["athletes"]}
    guest = rows["Zoe Fenn (G)"]
    assert (guest["place"], guest["margin"], guest["heat"], guest["outcome"]) == (None, None, 1, "open")
    assert (rows["Kate Wills"]["heat"], rows["Kate Wills"]["mark"]) == (None, None)


@pytest.mark.parametrize("options", [{}, {"by": "Age Group"}])
def test_each_class_has_a_table_and_a_worksheet(tmp_path, options):
    result = heptascore.need(CLASSES, **options)
    result.export(tmp_path / "sheet.html")
    result.export(tmp_path / "sheet.xlsx")
    page = (tmp_path / "sheet.html").read_text("utf-8")
    assert all(f"<caption>{name}. Heptathlon: provisional" in page for name in ("SW", "U20W", "W40"))
    assert "--set" not in page
    assert openpyxl.load_workbook(tmp_path / "sheet.xlsx").sheetnames[:3] == ["SW", "U20W", "W40"]


def test_top_applies_to_each_class(cli):
    rows = cli("need", CLASSES, "--top", 1, "--format", "json").json["athletes"]
    assert [row["place"] for row in rows] == [1, 1, 1]


def test_bests_of_another_contest_name_the_group():
    with pytest.raises(HeptascoreError, match=r"(?s)^SW: .*group=NAME"):
        heptascore.need(CLASSES, by="Age Group", bests=[{"athlete": "Al Berg", "1500m": "4:20.00"}])


def test_group_at_another_stage_is_named_and_omitted():
    field = pd.read_csv(CLEAN).assign(meet=["A", "A", "B", "B"])
    field.loc[:1, "800m"] = None
    result = heptascore.need(field, by="meet")
    assert result.table["group"].tolist() == ["A", "A"]
    assert any("no sheet for B" in notice for notice in result.notices)


@pytest.mark.parametrize(
    ("options", "error_type", "expected_text"),
    [
        ({}, HeptascoreError, 'after="JT"'),
        ({"after": "200m"}, HeptascoreError, "3 events left"),
        ({"beat": "Ruiz"}, UsageError, "requires athlete="),
        ({"heat_size": 2}, UsageError, "3 or more"),
        ({"athlete": "Ruiz", "heat_size": 8}, UsageError, "not both"),
    ],
)
def test_invalid_request_is_rejected(options, error_type, expected_text):
    with pytest.raises(error_type, match=expected_text):
        heptascore.need(CLEAN, **options)


def test_default_rival_is_from_the_same_class():
    assert heptascore.need(CLASSES, "Stone").to_dict()["rival"] == "Siobhan O'Neill"
    assert heptascore.need(CLASSES, "Neill").to_dict()["rival"] == "Ellie Stone"
    with pytest.raises(HeptascoreError, match="no rival with a place in her class"):
        heptascore.need(CLASSES, "March")


@pytest.mark.parametrize(("extra_points", "expected_outcome"), [(-1, "open"), (1, "beyond the world record")])
def test_mark_beyond_the_world_record_is_not_open(extra_points, expected_outcome):
    total = 6304 + compute_exact_points(Decimal("113.28")) + extra_points
    assert heptascore.need(SEOUL, "Joyner", total=total, after="JT").outcome == expected_outcome
    assert heptascore.need(SEOUL, total=total, after="JT").table["outcome"][0] == expected_outcome


def test_plan_with_a_mark_beyond_the_world_record_is_not_open():
    assert heptascore.need(SEOUL, "Joyner", total=9000).outcome == "beyond the world record"


BETWEEN_HEATS = """athlete,100mH,HJ,SP,200m,LJ,JT,800m
Mia Berg,14.05,1.77,13.12,25.03,5.86,41.66,2:05.00
Eva Lind,13.90,1.80,13.40,24.80,5.95,36.10,
Ida Holm,13.92,1.77,13.10,25.05,5.81,38.04,
"""


def test_margins_are_against_an_athlete_who_finished_ahead_in_an_earlier_heat(cli, write_file):
    path = write_file(BETWEEN_HEATS)
    sheet = cli("need", path, "--total", 6000, "--format", "json").json
    total_to_beat = 5037 + compute_exact_points(parse_seconds("2:05.00"))
    lind, berg, holm = sheet["athletes"]
    assert (sheet["leader"], berg["winning_mark"], berg["mark"]) == ("Mia Berg", None, None)
    for row in (lind, holm):
        seconds = parse_seconds(row["winning_mark"])
        assert row["total"] + compute_exact_points(seconds) > total_to_beat
        assert row["total"] + compute_exact_points(seconds + HUNDREDTH) <= total_to_beat
    assert "To beat Mia Berg" in cli("need", path, "--athlete", "Holm").stdout


def test_athlete_awaited_in_the_previous_event_is_named(write_file):
    path = write_file(BETWEEN_HEATS.replace("2:05.00", "").replace("36.10", ""))
    with pytest.raises(heptascore.HeptascoreError, match="enter a mark or DNS in JT for Eva Lind"):
        heptascore.need(path)
