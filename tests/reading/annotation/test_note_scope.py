"""A note below an archive applies to the meet, year or class that it names, and is never a group itself."""

import io

import pytest
from annotation_support import SECOND_MARKS, THIRD_MARKS, WINNER_MARKS, WINNER_TENTHS, score_text

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

EVENTS = "100mH,HJ,SP,200m,LJ,JT,800m"
HAND_TOTAL = 6502 - 35 - 23


def format_archive(heading="Year", keys=("1981", "1990"), footer="", marks=(WINNER_TENTHS, SECOND_MARKS)):
    return f"{heading},Name,{EVENTS}\n{keys[0]},Ana Ruiz,{marks[0]}\n{keys[1]},Mia Berg,{marks[1]}\n\n{footer}\n"


def get_totals(text, **options):
    table = score_text(text, **options)
    return dict(zip(table["athlete"], table["total"], strict=True))


@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize(
    ("heading", "keys", "label"),
    [
        ("Year", ("1981", "1990"), "1981"),
        ("Year", ("1981", "1990"), "In 1975 and 1981"),
        ("Meet", ("York Open", "Leeds Open"), "York Open"),
        ("Class", ("U20", "Senior"), "U20"),
        ("Date", ("1981-06-13", "1990-06-16"), "1981"),
    ],
)
def test_hand_timing_applies_to_the_named_rows(heading, keys, label, is_grouped):
    text = format_archive(heading, keys, f"{label}: all times hand timed")
    assert get_totals(text, by=heading if is_grouped else None) == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": 5924}


@pytest.mark.parametrize(
    "footer",
    [
        "All times hand timed in 1981",
        "All times hand timed (1981)",
        "Note: 1981: all times hand timed",
        "1975, 1981: all times hand timed",
    ],
)
def test_label_may_be_anywhere_in_the_note(footer):
    text = format_archive(footer=f'"{footer}"', marks=(WINNER_TENTHS, WINNER_TENTHS))
    assert get_totals(text, by="Year") == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": 6502}


def test_note_may_name_a_meet_called_open_within_its_sentence():
    text = format_archive("Meet", ("York Open", "Leeds"), "All times at the York Open were hand timed")
    assert get_totals(text, by="Meet") == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": 5924}


@pytest.mark.parametrize(
    ("sections", "footer"),
    [
        ([("U20 Women", "Ana Ruiz"), ("Senior Women", "Mia Berg")], "U20 Women: all times hand timed"),
        ([("Women", "Mia Berg"), ("Women (hand timed)", "Ana Ruiz")], ""),
    ],
)
def test_note_applies_to_the_section_that_it_names(sections, footer):
    text = "".join(f"{label}\nName,{EVENTS}\n{name},{WINNER_TENTHS}\n\n" for label, name in sections)
    assert get_totals(text + footer) == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": 6502}


@pytest.mark.parametrize(
    ("footer", "expected_status"),
    [("1990: Ana Ruiz competed as a guest", "guest"), ("Ana Ruiz was disqualified in 1990", "disqualified")],
)
def test_status_applies_to_the_athletes_row_of_the_named_year(footer, expected_status):
    text = format_archive(footer=footer, marks=(WINNER_MARKS, SECOND_MARKS)).replace("Mia Berg", "Ana Ruiz")
    assert list(score_text(text, by="Year")["status"]) == ["ok", expected_status]


def test_legend_in_a_sentence_is_no_statement():
    text = format_archive(footer="From the yearbook. Hand timed marks are shown with h.")
    assert get_totals(text, by="Year") == {"Ana Ruiz": 6502, "Mia Berg": 5924}


def test_subtotal_of_a_long_table_is_no_group():
    text = "Meet,Name,Event,Mark\nYork,Ana Ruiz,100mH,13.60\nSubtotal,,,1\nLeeds,Mia Berg,100mH,14.05\n"
    assert get_totals(text, by="Meet", contest="heptathlon") == {"Ana Ruiz": 1036, "Mia Berg": 971}


def test_note_on_an_absent_year_changes_nothing():
    text = format_archive(footer="1975: all times hand timed", marks=(WINNER_MARKS, SECOND_MARKS))
    assert get_totals(text, by="Year") == {"Ana Ruiz": 6502, "Mia Berg": 5924}


@pytest.mark.parametrize("by", [None, "Meet"])
@pytest.mark.parametrize("footer", ["All times hand timed", "York: all times hand timed"])
def test_general_note_is_refused_if_only_some_meets_have_tenths(footer, by):
    text = format_archive("Meet", ("York Open", "Leeds Open"), footer)
    with pytest.raises(HeptascoreError, match=r"only some of its competitions.* Row 3 has hundredths"):
        score_text(text, by=by)
    assert get_totals(text, by=by, hand_timed="none") == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": 5924}


def test_note_may_name_the_meeting():
    text = format_archive(footer="All times at this meeting were hand timed", marks=(WINNER_TENTHS, WINNER_TENTHS))
    assert get_totals(text, by="Year") == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": HAND_TOTAL}


@pytest.mark.parametrize(
    ("title", "expected_total"),
    [
        ("York Open - all times hand timed", HAND_TOTAL),
        ("Drake Relays (hand timed)", HAND_TOTAL),
        ("Open races: all times hand timed", 6502),
        ("Relays: all times hand timed", 6502),
    ],
)
def test_name_of_a_meet_does_not_cancel_its_hand_timing(title, expected_total):
    assert get_totals(f"{title}\nName,{EVENTS}\nAna Ruiz,{WINNER_TENTHS}\n") == {"Ana Ruiz": expected_total}


def test_no_under_fat_means_hand_timing():
    text = f"Name,{EVENTS},FAT\nAna Ruiz,{WINNER_TENTHS},no\nMia Berg,{SECOND_MARKS},yes\n"
    assert get_totals(text) == {"Ana Ruiz": HAND_TOTAL, "Mia Berg": 5924}


def test_cancellation_applies_to_the_named_year(cli, write_file):
    marks = [each.rpartition(",")[0] + "," for each in (WINNER_MARKS, SECOND_MARKS)]
    text = format_archive(footer="1981: 800m cancelled due to lightning", marks=marks)
    notices = cli("score", write_file(text), "--by", "Year", "--format", "json").json["notices"]
    assert [notice[:4] for notice in notices if "Left out as cancelled" in notice] == ["1981"]
    assert [notice[:4] for notice in notices if "provisional" in notice] == ["1990"]
    for year, is_provisional in [(1981, False), (1990, True)]:
        result = cli("score", write_file(text), "--where", f"Year={year}", "--format", "json")
        assert result.json["provisional"] == is_provisional


def test_title_cancels_an_event_that_has_no_column(cli, write_file):
    text = f"800m cancelled\nName,{EVENTS.rpartition(',')[0]}\nAna Ruiz,{WINNER_MARKS.rpartition(',')[0]}\n"
    result = cli("score", write_file(text), "--format", "json").json
    assert [athlete["total"] for athlete in result["athletes"]] == [6502 - 994]
    assert not result["provisional"]


@pytest.mark.parametrize(
    "footer",
    [
        "Source: county yearbook",
        "2020: not held",
        "Queries jo@example.org",
        '"Eva withdrew: illness, tell parents"',
        "Eva withdrew, illness",
        "Grand Average,,13.83,1.79,13.96,24.57,6.03,43.33,2:11.71",
        "All,,13.83,1.79,13.96,24.57,6.03,43.33,2:11.71",
        f"1988,Meeting record,{THIRD_MARKS}",
    ],
)
def test_text_in_the_by_column_is_no_group_and_is_not_published(footer, tmp_path):
    text = format_archive(footer=footer, marks=(WINNER_MARKS, SECOND_MARKS))
    table = score_text(text, by="Year")
    assert list(zip(table["group"], table["total"], strict=True)) == [("1981", 6502), ("1990", 5924)]
    heptascore.export(io.StringIO(text), tmp_path / "out.md", by="Year", table="scores", skip_invalid=True)
    assert footer.strip('"').split(",")[0] not in (tmp_path / "out.md").read_text("utf-8")


def test_class_without_marks_below_a_gap_is_still_a_group():
    text = format_archive("Class", ("U20", "U20"), "Senior,Ida Holm", marks=(WINNER_MARKS, SECOND_MARKS))
    assert list(score_text(text, by="Class")["group"]) == ["U20", "U20", "Senior"]
