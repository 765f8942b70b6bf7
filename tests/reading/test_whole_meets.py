"""Meets with a table, sheet or block for each event or day."""

import io

import pytest
from meet_layouts import classify_outcome, render_event_blocks, render_event_page, render_event_sheets
from support import CLEAN_ROWS, CLEAN_TOTALS, build_workbook, format_rows, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

EVENT_CODES = CLEAN_ROWS[0][1:]
ATHLETE_ROWS = CLEAN_ROWS[1:]
FINAL_LIST = "Final standings\nPos,Name,Points\n" + format_rows(
    [str(place), name, str(total)] for place, (name, total) in enumerate(CLEAN_TOTALS.items(), 1)
)


def format_event(code, title=None, rows=ATHLETE_ROWS):
    column = CLEAN_ROWS[0].index(code)
    return f"{title or code}\nName,Result\n" + format_rows([row[0], row[column]] for row in rows) + "\n"


def format_meet(**blocks_by_code):
    return "".join(blocks_by_code.get(code, format_event(code)) for code in EVENT_CODES)


def score_text(text, **options):
    return heptascore.score(io.StringIO(text), **options)


def score_sheets(rows_by_sheet):
    file = io.BytesIO()
    build_workbook(rows_by_sheet).save(file)
    return heptascore.score(io.BytesIO(file.getvalue()))


def build_event_sheets(header=("Name", "Result")):
    return {
        code: [header, *([row[0], row[index]] for row in ATHLETE_ROWS)] for index, code in enumerate(EVENT_CODES, 1)
    }


@pytest.mark.parametrize("render", [render_event_page, render_event_blocks, render_event_sheets])
def test_random_meets_round_trip(render):
    assert {classify_outcome(render, seed, is_damaged=False) for seed in range(12)} == {"right"}


@pytest.mark.parametrize("render", [render_event_page, render_event_blocks])
def test_damaged_meet_is_never_wrong_in_silence(render):
    outcomes = {classify_outcome(render, seed, is_damaged=True) for seed in range(20)}
    assert "refused" in outcomes
    assert "wrong" not in outcomes


@pytest.mark.parametrize(
    "title",
    [
        "High Jump\n4 August 2023",
        "High Jump[edit]",
        "High Jump\n[edit]\nRuiz led after she won the 100m hurdles.[3]",
        "High Jump\nWind: +0.4 m/s",
        "Fenwick High School Heptathlon - Hochsprung",
    ],
)
def test_event_is_named_by_its_title(title):
    assert get_values_by_athlete(score_text(format_meet(HJ=format_event("HJ", title)))) == CLEAN_TOTALS


def test_heats_with_the_same_row_numbers_keep_every_athlete():
    sheets = build_event_sheets()
    header, *rows = sheets.pop("100mH")
    heats = {"100mH Heat 1": [header, *rows[:2]], "100mH Heat 2": [header, *rows[2:]]}
    assert get_values_by_athlete(score_sheets(heats | sheets)) == CLEAN_TOTALS


def test_days_of_two_pools_are_one_competition():
    sheets = {}
    for pool, rows in (("A", ATHLETE_ROWS[:2]), ("B", ATHLETE_ROWS[2:])):
        sheets[f"Day 1 Pool {pool}"] = [row[:5] for row in (CLEAN_ROWS[0], *rows)]
        sheets[f"Day 2 Pool {pool}"] = [[row[0], *row[5:]] for row in (CLEAN_ROWS[0], *rows)]
    scores = score_sheets(sheets)
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert scores["place"].tolist() == [1, 2, 3, 4]


def test_hand_timing_in_a_title_applies_to_that_event_only():
    scores = score_text(format_meet(**{"200m": format_event("200m", "Heptathlon 200m (hand timed)")}))
    # 24.1 by hand is 24.34, which scores 948.
    assert scores.loc[0, ["100mH_points", "200m_points", "800m_points"]].tolist() == [1036, 948, 994]


def test_open_event_of_the_same_athletes_is_left_out():
    titled_meet = "".join(format_event(code, f"Heptathlon {code}") for code in EVENT_CODES[:3])
    scores = score_text(titled_meet + format_event("200m"))
    assert scores["total"][0] == 1036 + 1251 + 848
    assert 'Left out as open events: "200m".' in scores.attrs["notices"]


def test_two_meets_of_the_same_athletes_are_two_groups():
    weaker_rows = [[row[0], *marks[1:]] for row, marks in zip(ATHLETE_ROWS, reversed(ATHLETE_ROWS), strict=True)]
    second_meet = "".join(format_event(code, rows=weaker_rows) for code in EVENT_CODES)
    scores = score_text(format_meet() + second_meet)
    assert scores["total"].tolist() == [*CLEAN_TOTALS.values()] * 2
    assert scores["athlete"][4] == "Ida Holm"


def test_running_standings_do_not_settle_who_finished():
    standings = "Standings after 6 events\nPos,Name,Points\n1,Ana Ruiz,5781\n2,Mia Berg,5037\n3,Ida Holm,4525\n\n"
    last_event = format_event("800m", rows=ATHLETE_ROWS[1:])
    scores = score_text(format_meet(**{"800m": standings + last_event}))
    assert scores["total"][0] == 5781
    assert "awaiting Ana Ruiz" in " ".join(scores.attrs["notices"])


def test_athlete_whom_the_final_list_omits_has_abandoned():
    last_event = format_event("800m", rows=[row for row in ATHLETE_ROWS if row[0] != "Zoë O’Neil"])
    scores = score_text(format_meet(**{"800m": last_event}) + FINAL_LIST.rpartition("4,")[0])
    assert scores["status"].tolist() == ["ok", "ok", "ok", "abandoned"]


def test_entry_list_gives_names_details_and_guests():
    sheets = {
        code: [["No", "Result"], *([bib, row[index]] for bib, row in enumerate(ATHLETE_ROWS, 11))]
        for index, code in enumerate(EVENT_CODES, 1)
    }
    entries = [[bib, row[0], "York", "guest" * (bib == 11)] for bib, row in enumerate(ATHLETE_ROWS, 11)]
    scores = score_sheets({"Entries": [["No", "Name", "Club", "Notes"], *entries, [20, "Eva Lind", "Hull"]], **sheets})
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert set(scores["club"]) == {"York"}
    assert get_values_by_athlete(scores, "status")["Ana Ruiz"] == "guest"


def test_summary_sheet_beside_its_events_is_scored_once():
    assert len(score_sheets({**build_event_sheets(), "Summary": CLEAN_ROWS})) == len(ATHLETE_ROWS)


def test_only_column_of_marks_needs_no_known_heading():
    assert get_values_by_athlete(score_sheets(build_event_sheets(("Name", "FAT")) | {"Entries": []})) == CLEAN_TOTALS


def test_heights_give_the_mark_without_a_result_column():
    jumps = "High jump\nName,1.65,1.71,1.77,2.01\nAna Ruiz,-,-,o,xo\nMia Berg,o,o,xxo,xxx\nIda Holm,xxx,,,\n"
    scores = score_text(format_event("100mH", rows=[ATHLETE_ROWS[0], *ATHLETE_ROWS[2:]]) + jumps)
    assert scores["HJ_points"].tolist() == [1251, 941, 0]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (
            format_meet(HJ=format_event("HJ").replace("Holm", "Holme")),
            '"Ida Holm" .* "Ida Holme" .* may be one athlete',
        ),
        (format_meet(HJ=format_event("HJ").replace("Ida Holm", "Mia Berg")), "two marks for one athlete in the HJ"),
        (format_meet(**{"800m": format_event("800m", "Last race")}), '"Last race" has marks for the athletes'),
        (format_meet(JT=format_event("JT").replace("Mia Berg,41.66\n", "")) + FINAL_LIST, "an event may be missing"),
    ],
    ids=["misspelt name", "namesakes", "unknown event", "missing row"],
)
def test_ambiguous_meet_is_refused(text, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        score_text(text)


def test_map_option_names_a_column_or_a_title_of_the_joined_tables():
    text = format_meet(**{"800m": format_event("800m", "Last")})
    assert get_values_by_athlete(score_text(text, map="Last=800m")) == CLEAN_TOTALS
