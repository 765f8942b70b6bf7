"""Seasons that are logs of single events, or that mix indoor and outdoor contests."""

import io

import pytest

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore")

LOG_HEADER = "Date,Meet,Athlete,Event,Mark\n"
TEAM_LOG = (
    LOG_HEADER
    + """\
3/20/2026,North,Maya Torres,100H,16.10
3/20/2026,North,Maya Torres,High Jump,1.57
3/20/2026,North,Maya Torres,Long Jump,5.02
3/20/2026,North,Maya Torres,4x100 Relay,51.20
3/20/2026,North,Ida Holm,100H,15.20
3/27/2026,East,Maya Torres,Shot Put,9.80
3/27/2026,East,Maya Torres,200,26.80
3/27/2026,East,Maya Torres,100H (prelim),16.02
3/27/2026,East,Maya Torres,100H,15.90
3/27/2026,East,Maya Torres,Long Jump,FOUL
4/3/2026,Relays,Maya Torres,High Jump,DNS
4/3/2026,Relays,Maya Torres,Javelin,31.20
4/3/2026,Relays,Maya Torres,800,2:29.00
4/10/2026,West,Maya Torres,400,61.50
4/10/2026,West,Maya Torres,Triple Jump,10.40
4/17/2026,South,Maya Torres,300H,48.10
4/17/2026,South,Maya Torres,60H,9.90
4/17/2026,South,Maya Torres,200,27.10
"""
)
LOG_BESTS = {
    "100mH": "15.90",
    "HJ": "1.57",
    "SP": "9.80",
    "200m": "26.80",
    "LJ": "5.02",
    "JT": "31.20",
    "800m": "2:29.00",
}
MIXED_SEASON = """\
Date,Meet,Athlete,60H,100H,HJ,SP,200,LJ,JAV,800
1/20/2026,Indoor Open,Maya Torres,9.60,,1.65,9.56,,5.30,,2:33.40
4/24/2026,League,Maya Torres,,15.92,1.62,9.78,26.95,5.22,31.75,2:28.77
5/15/2026,Sectionals,Maya Torres,,15.85,1.60,10.11,26.96,5.15,33.20,2:27.10
"""
MIXED_BESTS = {
    "100mH": "15.85",
    "HJ": "1.65",
    "SP": "10.11",
    "200m": "26.95",
    "LJ": "5.30",
    "JT": "33.20",
    "800m": "2:27.10",
}
# Joyner-Kersee's world record, whose published total is 7291.
RECORD_ROWS = """\
9/23/1988,Seoul,Jackie,100H,12.69
9/23/1988,Seoul,Jackie,HJ,1.86
9/23/1988,Seoul,Jackie,SP,15.80
9/23/1988,Seoul,Jackie,200,22.56
9/24/1988,Seoul,Jackie,LJ,7.27
9/24/1988,Seoul,Jackie,JT,45.66
9/24/1988,Seoul,Jackie,800,2:08.51
"""


def score_season(text, athlete="Maya", **options):
    return heptascore.score(io.StringIO(text), athlete=athlete, **options)


def get_bests(frame):
    return {row["event"]: row["mark"] for row in frame.attrs["bests"] if row["mark"]}


def get_start_marks(source, **options):
    table = heptascore.need(source, "Maya", total=4500, marks="text", **options).table
    return dict(zip(table["event"], table["start_mark"], strict=True))


def drop_column(text, index):
    rows = [line.split(",") for line in text.splitlines()]
    return "".join(",".join(row[:index] + row[index + 1 :]) + "\n" for row in rows)


def convert_to_long_layout(text):
    header, *rows = (line.split(",") for line in text.splitlines())
    lines = [
        ",".join([*row[:3], event, mark])
        for row in rows
        for event, mark in zip(header[3:], row[3:], strict=True)
        if mark
    ]
    return LOG_HEADER + "\n".join(lines) + "\n"


SEASONS = {
    "log": (TEAM_LOG, LOG_BESTS),
    "log without dates": (drop_column(TEAM_LOG, 0), LOG_BESTS),
    "log without meets": (drop_column(TEAM_LOG, 1), LOG_BESTS),
    "mixed": (MIXED_SEASON, MIXED_BESTS),
    "mixed long": (convert_to_long_layout(MIXED_SEASON), MIXED_BESTS),
}


@pytest.mark.parametrize(("text", "expected"), SEASONS.values(), ids=SEASONS)
def test_score_and_need_use_bests_of_whole_file(text, expected):
    assert get_bests(score_season(text)) == expected
    assert get_start_marks(io.StringIO(text)) == expected


@pytest.mark.parametrize(("text", "expected"), SEASONS.values(), ids=SEASONS)
def test_season_is_accepted_as_bests(text, expected):
    today = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\nMaya Torres,17.00,1.40,8.00,28.00,4.50,25.00,2:45.00\n"
    assert get_start_marks(io.StringIO(today), bests=io.StringIO(text)) == expected


@pytest.mark.parametrize("options", [{"by": "meet"}, {"contest": "heptathlon"}])
@pytest.mark.parametrize("name", ["log", "mixed"])
def test_options_do_not_change_bests(name, options):
    text, expected = SEASONS[name]
    assert get_start_marks(io.StringIO(text), **options) == expected


def test_log_that_was_read_by_meet_gives_bests():
    text = LOG_HEADER + "3/20/2026,A,Maya,100H,16.10\n3/20/2026,A,Maya,LJ,5.02\n4/3/2026,B,Maya,JT,31.20\n"
    text += "4/3/2026,B,Maya,800,2:29.00\n"
    assert get_start_marks(heptascore.read(io.StringIO(text), by="meet"))["LJ"] == "5.02"


def test_single_events_have_no_total_place_or_status():
    assert score_season(TEAM_LOG)[["total", "place", "status"]].isna().all(axis=None)


@pytest.mark.parametrize("label", ["4x100 Relay", "400", "Triple Jump", "300H", "60H"])
def test_other_events_are_named_in_notice(label):
    assert any("Left out" in text and f'"{label}"' in text for text in score_season(TEAM_LOG).attrs["notices"])


def test_athlete_with_one_mark_in_team_log():
    assert get_bests(score_season(TEAM_LOG, "Ida")) == {"100mH": "15.20"}


@pytest.mark.parametrize("name", ["mixed", "mixed long"])
def test_pentathlon_has_its_own_total(name):
    frame = score_season(SEASONS[name][0])
    assert list(frame["contest"]) == ["indoor-pentathlon", "heptathlon", "heptathlon"]
    assert list(frame["status"]) == ["ok"] * 3
    points = [20.0479 * 7.4**1.835, 1.84523 * 90**1.348, 56.0211 * 8.06**1.05, 0.188807 * 320**1.41]
    assert frame["total"][0] == sum(map(int, [*points, 0.11193 * 100.6**1.88]))


def test_requested_indoor_contest_takes_outdoor_bests():
    expected = {"60mH": "9.60", "HJ": "1.65", "SP": "10.11", "LJ": "5.30", "800m": "2:27.10"}
    assert get_bests(score_season(MIXED_SEASON, contest="indoor-pentathlon")) == expected


def test_indoor_heptathlon_counts_toward_decathlon():
    text = """\
Date,Athlete,60,100,LJ,SP,HJ,400,60H,110H,DT,PV,JT,1000,1500
2026-01-20,Tom Ek,7.20,,6.90,12.00,1.95,,8.60,,,4.10,,2:50.00,
2026-05-20,Tom Ek,,11.30,6.70,12.50,1.89,51.00,,15.50,36.00,4.30,48.00,,4:45.00
"""
    frame = score_season(text, "Tom")
    assert list(frame["contest"]) == ["indoor-heptathlon", "decathlon"]
    expected_marks = ["11.30", "6.90", "12.50", "1.95", "51.00", "15.50", "36.00", "4.30", "48.00", "4:45.00"]
    assert list(get_bests(frame).values()) == expected_marks


def test_two_day_contest_in_log_has_total():
    frame = score_season(LOG_HEADER + "6/20/1988,Open,Jackie,LJ,7.40\n" + RECORD_ROWS, "Jackie")
    assert frame["total"].dropna().tolist() == [7291]
    assert get_bests(frame)["LJ"] == "7.40"


TWO_DAY_HEADER = "Date,Meet,Athlete,100H,HJ,SP,200,LJ,JAV,800\n"
FIRST_DAY = "9/23/1988,Seoul,Jackie,12.69,1.86,15.80,22.56,,,\n"
SECOND_DAY = "9/24/1988,Seoul,Jackie,,,,,7.27,45.66,2:08.51\n"
OPEN_RACE = "6/20/1988,Open,Jackie,12.60,,,,,,\n"
TWO_DAY_LOG = TWO_DAY_HEADER + FIRST_DAY + SECOND_DAY + OPEN_RACE
TWO_DAY_LOGS = {
    "wide": TWO_DAY_LOG,
    "wide in reverse order": TWO_DAY_HEADER + SECOND_DAY + OPEN_RACE + FIRST_DAY,
    "wide without meets": drop_column(TWO_DAY_LOG, 1),
    "long": convert_to_long_layout(TWO_DAY_LOG),
    "long in reverse order": convert_to_long_layout(TWO_DAY_HEADER + SECOND_DAY + OPEN_RACE + FIRST_DAY),
}


@pytest.mark.parametrize("text", TWO_DAY_LOGS.values(), ids=TWO_DAY_LOGS)
def test_two_day_contest_has_one_total_and_a_date_for_each_best(text):
    frame = score_season(text, "Jackie")
    assert frame["total"].fillna(0).tolist() == [0, 7291]
    assert [row["date"] for row in frame.attrs["bests"]] == ["6/20/1988", *["9/23/1988"] * 3, *["9/24/1988"] * 3]


def test_bests_from_results_grouped_by_meet_have_their_own_dates():
    later_rows = RECORD_ROWS.replace("1988,Seoul", "1989,Rome").replace("7.27", "7.30")
    bests = score_season(LOG_HEADER + RECORD_ROWS + later_rows, "Jackie", by="meet").attrs["bests"]
    assert [row["date"] for row in bests[3:6]] == ["9/23/1988", "9/24/1989", "9/24/1988"]


def test_decathlon_with_a_row_for_each_day_has_total():
    # Mayer's world record, whose published total is 9126. The column of totals has each day's subtotal.
    text = """\
Date,Athlete,100,LJ,SP,HJ,400,110H,DT,PV,JT,1500,Total
2018-09-15,Kevin,10.55,7.80,16.00,2.05,48.42,,,,,,4563
2018-09-16,Kevin,,,,,,13.75,50.54,5.45,71.90,4:36.11,4563
2018-10-15,Kevin,10.55,7.80,16.00,2.05,48.42,13.75,50.54,5.45,71.90,4:36.11,9126
"""
    assert score_season(text, "Kevin")["total"].tolist() == [9126, 9126]


@pytest.mark.parametrize(("old", "new"), [("9/24", "9/28"), ("Seoul", "Busan"), (",,7.27", ",22.30,7.27")])
def test_rows_of_different_contests_are_not_merged(old, new):
    frame = score_season(TWO_DAY_HEADER + FIRST_DAY + SECOND_DAY.replace(old, new) + OPEN_RACE, "Jackie")
    assert frame["total"].isna().tolist() == [True] * 3


def test_open_race_on_next_day_is_not_merged_with_whole_contest():
    frame = score_season(MIXED_SEASON + "1/21/2026,Indoor Open,Maya Torres,,,,,27.50,,,\n")
    assert frame["total"].notna().tolist() == [True, False, True, True]


def test_notice_of_ambiguous_dates_mentions_chart_and_date_format():
    text = "Date,Athlete,Event,Mark\n5/9/2026,Maya,100H,16.10\n4/4/2026,Maya,100H,15.90\n"
    assert any("no chart" in notice and "2026-05-09" in notice for notice in score_season(text).attrs["notices"])


def test_need_header_has_no_count_of_one_contest():
    assert "A list of" not in str(heptascore.need(io.StringIO(MIXED_SEASON), "Maya", total=5000))


def test_contest_with_two_marks_in_one_event_has_no_total():
    text = LOG_HEADER + "6/20/1988,Open,Jackie,LJ,7.40\n9/23/1988,Seoul,Jackie,200,22.30\n" + RECORD_ROWS
    frame = score_season(text, "Jackie")
    assert frame["total"].isna().all()
    assert get_bests(frame)["200m"] == "22.30"


def test_wide_log_with_other_events():
    text = """\
Date,Athlete,100H,HJ,200,400,TJ,4x100,LJ
20/3/2026,Maya,16.10,5-02,,,,51.20,16-05.75
3/4/2026,Maya,,,26.80,61.50,10.40,,
2/4/2026,Maya,15.90,,,,,,
"""
    frame = score_season(text)
    assert get_bests(frame) == {"100mH": "15.90", "HJ": "1.57", "200m": "26.80", "LJ": "5.02"}
    assert list(frame["date"]) == ["20/3/2026", "2/4/2026", "3/4/2026"]


def test_dates_within_one_week_are_separate_meets():
    text = "Date,Athlete,Event,Mark\n3/20/2026,Maya,100H,16.10\n3/24/2026,Maya,100H,15.90\n"
    assert get_bests(score_season(text)) == {"100mH": "15.90"}


def test_status_annuls_only_its_own_mark():
    text = """\
Meet,Athlete,Event,Mark,Status
A,Maya,100H,15.10,DQ
B,Maya,100H,15.90,
B,Ida,100H,15.20,DQ
C,Ida,200,25.20,DQ
"""
    assert get_bests(score_season(text)) == {"100mH": "15.90"}
    assert get_bests(score_season(text, "Ida")) == {}


def test_wind_aided_best_is_shown_with_its_wind():
    text = "Meet,Athlete,Event,Mark,Wind\nA,Maya,100H,15.70,+3.1\nB,Maya,100H,15.90,+0.5\n"
    best = score_season(text).attrs["bests"][0]
    assert (best["mark"], best["wind"]) == ("15.70", 3.1)


def test_bests_ignore_athletes_of_other_sex():
    bests = "Meet,Athlete,Sex,Event,Mark\nA,Maya,F,LJ,5.30\nA,Tom,M,LJ,6.30\nB,Tom,M,JT,50.10\n"
    today = "athlete,100mH,HJ,SP,200m,LJ,JT,800m\nMaya,17.00,1.40,8.00,28.00,4.50,25.00,2:45.00\n"
    assert get_start_marks(io.StringIO(today), bests=io.StringIO(bests))["LJ"] == "5.30"


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("Meet,Athlete,Event,Mark\nA,Maya,HJ,1.57\nB,Maya,200,26.80\n", "women's table or the men's"),
        ("Meet,Athlete,Event,Mark\nA,Maya,Hurdles,10.60\nB,Maya,100H,15.90\n", "no length in row 2"),
        ("Meet,Athlete,Event,Mark\nA,Maya Li,100H,16.10\nB,Maya Li,HJ,1.57\nB,Maya Ek,HJ,1.60\n", "several athletes"),
        ("Meet,Athlete,Club,Event,Mark\nA,Maya,X,100H,16.10\nB,Maya,X,HJ,1.57\nB,Maya,Y,LJ,5.10\n", "more than one"),
        ("Meet,Athlete,Event,Mark\nA,Maya,100H,16.10\nB,Maya,HJ,15.7\n", "row 3"),
        ("Meet,Athlete,Event,Mark\nA,Maya,100H,16.10\nB,Maya,HJ,1.57\nB,Maya,Lng Jmp,5.10\n", "Lng Jmp"),
        ("Meet,Athlete,Event,Mark\nA,Ida,100H,16.10\nB,Ida,HJ,1.57\n", "fits no athlete"),
    ],
)
def test_ambiguous_log_is_refused(text, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        score_season(text)


def test_row_with_two_hurdles_races_is_not_the_start_of_a_contest(cli, write_file):
    text = "date,athlete,100mH,HJ,400mH\n2026-05-01,Ana Ruiz,13.60,1.80,\n2026-06-01,Ana Ruiz,13.50,,60.10\n"
    result = cli("score", write_file(text), "--athlete", "Ana")
    assert result.exit_code == 0
    # In the printed table, 13.50 scores 1050.
    assert "1050" in result.stdout
