"""Words beside the marks: plain ones are applied, harmless ones change nothing, and unclear ones are refused."""

import re

import pytest
from annotation_support import (
    DISQUALIFIED,
    DQ_IN_200M,
    GUEST,
    HEADER,
    RECORD_MARKS,
    SECOND_MARKS,
    UNCHANGED,
    WINNER_MARKS,
    WINNER_TENTHS,
    WITHOUT_WINNER,
    format_meet,
    get_outcome,
    score_text,
)

from heptascore import HeptascoreError

HARMLESS_NOTES = (
    "Sore hand|new meeting record|PB|=SB|CBP|not a guest|guest of honour|coached by Tom Guest|DQ overturned|"
    "DQ 200m, reinstated|nearly DQ in 200m|2 fouls in LJ|not hand timed|defending champion|county champion|target 6000|"
    "missed target|PB in HJ|first time over 6000 points|late entry|took the lead|Thanks to F, G, H and Jo"
)
HARMLESS_NAMES = "Amy Guest|Guest, Amy|Amy GUEST|GUEST Amy|Guest|Ruiz A.K.|Ana G. Ruiz|Jo Hand|Champion, Amy|Or Cohen"
HARMLESS_CLUBS = "Guest Road School|Bayern FC|HC Leeds|Standard Liège|Champions AC|AB|Personal Best TC"
HARMLESS_FOOTERS = "G = guest|h = hand timed|Referee: Tom Guest|Meeting record: 6502 Ana Ruiz 2024|DQ = disqualified"


def build_cases(column, texts, expected):
    return [pytest.param({column: text}, expected, id=f"{column} {text}") for text in texts.split("|")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        *build_cases("note", HARMLESS_NOTES, UNCHANGED),
        *build_cases("name", HARMLESS_NAMES, UNCHANGED),
        *build_cases("club", HARMLESS_CLUBS, UNCHANGED),
        *build_cases("footer", HARMLESS_FOOTERS, UNCHANGED),
        *build_cases("note", "competing as a guest|G|NS|n/s|außer Konkurrenz|non-scorer|PB, guest", GUEST),
        *build_cases("name", "Ana Ruiz (G)|Ana Ruiz guest|Ana Ruiz, guest|Guest: Ana Ruiz|Ana Ruiz a.K.", GUEST),
        *build_cases("club", "Guest|Fenmoor AC Guest|Oslo (n/s)", GUEST),
        *build_cases("footer", "Ana Ruiz competed as a guest|Guest: Ana Ruiz", GUEST),
        *build_cases("note", "DQ|disqualified - doping", DISQUALIFIED),
        *build_cases("note", "DQ 200m|200m DQ|DQ (200m)|disqualified in the 200, lane infringement", DQ_IN_200M),
        *build_cases("footer", "Ruiz DQ in 200m|Note: Ruiz was disqualified in the 200m", DQ_IN_200M),
        *build_cases("name", "2019 champion|Previous winner", WITHOUT_WINNER),
        *build_cases("club", "Meeting record|Target|Stadionrekord", WITHOUT_WINNER),
        ({"note": "DQ", "heading": "200m notes"}, DQ_IN_200M),
        ({"note": "x", "heading": "Non-scorer"}, GUEST),
        ({"note": "AK", "heading": "State"}, UNCHANGED),
        ({"note": "G", "heading": "Medal"}, UNCHANGED),
        ({"note": "DQ", "heading": "Relay"}, UNCHANGED),
        ({"note": "x", "heading": "a.K."}, GUEST),
        *build_cases(
            "note", "DQ in relay|DQ 4x100m|DQ in open 200m|false start warning 200m|retired at 1.83", UNCHANGED
        ),
        *build_cases("club", "Target Track Club|DQ Striders", UNCHANGED),
        *build_cases("footer", "Electronic timing with hand timing as backup|Hand times are marked h", UNCHANGED),
        *build_cases("footer", "A. Ruiz was disqualified", DISQUALIFIED),
        ({"marks": WINNER_MARKS.replace("24.10", "24.10*"), "footer": "* DQ lane infringement"}, DQ_IN_200M),
        ({"name": "Ana Ruiz†", "footer": "* wind assisted  † guest"}, GUEST),
    ],
)
def test_plain_or_harmless_text_gives_the_expected_standings(cells, expected):
    assert get_outcome(format_meet(**cells)) == expected


@pytest.mark.parametrize(
    ("column", "text"),
    [
        *(("note", text) for text in ["guest?", "guest in HJ only", "Meeting record", "2025 champion", "target"]),
        *(("note", text) for text in ["DQ lane infringement", "DQ 200m appeal pending", "DNF 800m", "DQ, strong HJ"]),
        *(("note", text) for text in ["DQ at regionals", "red card", "200m time void", "LJ annulled"]),
        *(("name", text) for text in ["Jo Fox (WR)", "WR Jo Fox", "Minima France", "Jo Fox (2019)"]),
        *(("name", text) for text in ["Last year's winner Jo Fox", "Jo Fox (2019 champion)", "Mary Ann GUEST"]),
        *(("footer", text) for text in ["Oslo athletes are non-scoring", "Guests in italics"]),
    ],
)
def test_unclear_text_is_quoted_and_takes_no_place(column, text):
    content = format_meet(**{column: text})
    with pytest.raises(HeptascoreError, match=f"row 2, .*{re.escape(text)}"):
        score_text(content)
    assert get_outcome(content, skip_invalid=True)[:2] == WITHOUT_WINNER


def test_bib_shows_that_a_record_in_a_note_was_set_by_the_athlete():
    content = format_meet(note="Meeting record").replace("athlete,club", "athlete,bib").replace("Oslo", "7")
    assert get_outcome(content) == UNCHANGED


@pytest.mark.parametrize(("name", "other_name", "row_count"), [("CBP", "MB", 2), ("CBP", "MBHX", 1), ("CBP", "Mia", 1)])
def test_keyword_is_a_name_only_among_initials(name, other_name, row_count):
    assert len(score_text(f"{HEADER}\n{name},,{WINNER_MARKS}\n{other_name},,{SECOND_MARKS}\n")) == row_count


def test_personal_best_in_a_season_list_is_a_result_only_with_its_own_meet():
    content = f"{HEADER},meet,notes\nAna Ruiz,Oslo,{SECOND_MARKS},Spring,\nAna Ruiz,Oslo,{WINNER_MARKS},Autumn,PB\n"
    assert score_text(content)["total"].tolist() == [6502, 5924]
    with pytest.raises(HeptascoreError, match='row 3, Ana Ruiz, notes: "PB"'):
        score_text(content.replace("Autumn", ""))


def test_footnote_below_the_last_class_applies_to_every_class_and_survives_a_filter():
    content = f"Senior\n{HEADER}\nAna Ruiz*,Oslo,{WINNER_MARKS}\nU20\n{HEADER}\nMia Berg,York,{SECOND_MARKS}\n* guest\n"
    assert score_text(content)["status"].tolist() == ["guest", "ok"]
    assert score_text(content, where="club=Oslo")["status"].tolist() == ["guest"]


@pytest.mark.parametrize(
    ("content", "expected_total"),
    [
        (format_meet(marks=WINNER_TENTHS, note="hand timed"), 6444),
        (format_meet(marks=WINNER_TENTHS, note="hand"), 6444),
        (format_meet(marks=WINNER_TENTHS, note="Sore hand"), 6502),
        (format_meet(note="200m hand timed"), 6479),
        (format_meet(footer="Electronic timing failed, 200m hand timed"), 6479),
        (format_meet().replace("200m", "200m (hand)"), 6479),
        ("County Games - 100mH and 200m hand timed\n" + format_meet(), 6444),
        (format_meet(marks=WINNER_TENTHS.replace("24.1", "24.1*")), 6479),
        (format_meet(marks=WINNER_TENTHS.replace("24.1", "24.1*"), footer="* wind assisted"), 6502),
        (format_meet(marks=WINNER_MARKS.replace("24.10", "24.10*")), 6502),
    ],
)
def test_hand_timing_applies_to_the_races_that_a_note_means(content, expected_total):
    assert score_text(content)["total"][0] == expected_total


@pytest.mark.parametrize("cells", [{"note": "hand timed"}, {"footer": "Sprints hand timed"}])
def test_hand_timing_of_unknown_races_is_refused_until_the_option_names_them(cells):
    with pytest.raises(HeptascoreError, match=r"hand timed.*hand_timed"):
        score_text(format_meet(**cells))
    assert score_text(format_meet(**cells), hand_timed="200m")["total"][0] == 6479
    assert score_text(format_meet(**cells), hand_timed="none")["total"][0] == 6502


@pytest.mark.parametrize(
    ("times", "has_notice"),
    [(["14.5", "14.9", "15.8"], True), (["14.5", "14.9"], False), (["14.5", "14.9", "15.80"], False)],
)
def test_three_times_in_tenths_give_a_notice(times, has_notice):
    rows = "".join(f"{name},{time},1.60\n" for name, time in zip("ABC", times, strict=False))
    notices = score_text(f"athlete,100mH,HJ\n{rows}").attrs["notices"]
    assert any('hand_timed="all"' in notice for notice in notices) == has_notice


@pytest.mark.parametrize(
    ("note", "expected"), [("DQ (200m)", DQ_IN_200M), ("DQ (overturned)", UNCHANGED), ("guest", GUEST)]
)
def test_note_in_a_long_table_applies_to_the_event_that_it_names(note, expected):
    events = HEADER.split(",")[2:]
    rows = ["athlete,event,mark,notes"]
    for line in format_meet().replace('"', "").splitlines()[1:4]:
        name, _, *marks, _ = line.split(",")
        rows += [f"{name},{event},{mark}," for event, mark in zip(events, marks, strict=True)]
    rows[1] += note
    assert get_outcome("\n".join(rows)) == expected


@pytest.mark.parametrize(
    ("label", "expected_rows"),
    [("Previous winners", []), ("DQ", [(0, 7236, "disqualified")]), ("Non-scorers", [(0, 7236, "guest")])],
)
def test_label_applies_to_the_rows_below_it(label, expected_rows):
    assert get_outcome(format_meet(footer=f"\n{label}\nJo Fox,Leeds,{RECORD_MARKS}")) == [*UNCHANGED, *expected_rows]


@pytest.mark.parametrize(
    ("name", "paragraph", "expected"),
    [
        ("Ana Ruiz*", "* guest", GUEST),
        ("Ana Ruiz<sup>1</sup>", "<sup>1</sup> Competed as a guest.", GUEST),
        ("Ana Ruiz<sup>1</sup>", "<sup>1</sup> Wind assisted", UNCHANGED),
        ("Ana Ruiz", "A fine day.<br>Ruiz was disqualified in the <b>200m</b>.", DQ_IN_200M),
        ("Ana Ruiz", "Welcome, Guest", UNCHANGED),
    ],
)
def test_text_below_the_table_of_a_page_is_a_footnote(name, paragraph, expected):
    lines = format_meet(name=name).replace('"', "").strip().splitlines()
    rows = "".join("<tr><td>" + line.replace(",", "<td>") for line in lines)
    assert get_outcome(f"<html><h1>Heptathlon</h1><table>{rows}</table><p>{paragraph}</p></html>") == expected


@pytest.mark.parametrize(
    ("name", "note", "suffix"), [("Jo Best", "", "(PB)"), ("Ana Ruiz", "SB", "(PB)"), ("Ana Ruiz", "", "PB")]
)
def test_personal_best_beside_the_same_athlete_is_left_out(name, note, suffix):
    assert get_outcome(format_meet(name=name, note=note, footer=f"{name} {suffix},Oslo,{RECORD_MARKS}")) == UNCHANGED
