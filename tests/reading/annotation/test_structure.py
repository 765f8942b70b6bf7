"""What the shape of a table says: odd rows, duplicates, classes, final lists and the length of the hurdles."""

import io

import pytest
from annotation_support import (
    HEADER,
    RECORD_MARKS,
    SECOND_MARKS,
    THIRD_MARKS,
    UNCHANGED,
    WINNER_MARKS,
    format_meet,
    get_outcome,
    score_text,
)

import heptascore
from heptascore import HeptascoreError


@pytest.mark.parametrize(
    ("footer", "expected_message"),
    [
        (f"Gold pace,,{RECORD_MARKS}", "row 5, Gold pace, may not be an athlete"),
        (f"Perfect score,Leeds,{RECORD_MARKS}", "row 5, Perfect score, may not be an athlete"),
        (f"\nHall of fame\nJo Fox,Leeds,{RECORD_MARKS}", "Hall of fame.* names no class"),
        (f"For comparison:\nJo Fox,Leeds,{RECORD_MARKS}", "For comparison.* names no class"),
        (f"ANA RUIZ,Oslo,{WINNER_MARKS}", "row 5, ANA RUIZ, repeats an earlier row"),
        (f"Ana Ruiz,Oslo,{WINNER_MARKS.replace('45.00', '46.00')}", "row 5, Ana Ruiz, repeats an earlier row"),
        (f"RUIZ Anna,Oslo,{WINNER_MARKS}", "row 5, RUIZ Anna, repeats an earlier row"),
        ("Jo Fox,Leeds,12.90,1.92,15.50,23.20,,6.70,,,", "row 5, Jo Fox, has more cells"),
    ],
)
def test_odd_row_is_refused_and_takes_no_place(footer, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        score_text(format_meet(footer=footer))
    assert get_outcome(format_meet(footer=footer), skip_invalid=True)[:3] == UNCHANGED


@pytest.mark.parametrize(
    "footer",
    [f"Kim van der Berg,,{RECORD_MARKS}", f"\nPool B\nJo Fox,Leeds,{RECORD_MARKS}", f"Jo Fox,Leeds,{RECORD_MARKS},,"],
)
def test_ordinary_row_is_ranked(footer):
    assert get_outcome(format_meet(footer=footer))[0] == (1, 7236, "ok")


@pytest.mark.parametrize(("marks", "is_refused"), [("13.60,1.80,14.80,24.50", True), ("13.60,1.80,14.50", False)])
def test_corrected_duplicate_shares_at_least_3_marks(marks, is_refused):
    findings = heptascore.check(io.StringIO(format_meet(footer=f"Ana Ruiz,Oslo,{marks}")))
    assert ("unreadable" in set(findings["kind"])) == is_refused


@pytest.mark.parametrize("footer", ["Referee,Jo Fox", "Jo Fox,07700 900456"])
def test_footer_with_two_cells_is_no_athlete(footer):
    assert get_outcome(format_meet(footer=f"\n{footer}")) == UNCHANGED


def test_birth_dates_under_an_age_group_heading_are_not_published():
    assert "2001" not in score_text(format_meet(note="2001-03-21", heading="Age group")).to_csv()


@pytest.mark.parametrize(
    ("youth_marks", "expected_groups"),
    [
        (["15.20,1.55,9.80,,4.90,,2:35.00"], ["Senior", "U20"]),
        (["15.20,1.55,9.80,27.00,,,", "15.50,1.50,9.10,28.00,,,"], ["Senior", "U20"]),
        (["15.20,1.55,9.80,27.00,4.90,,", "15.50,1.50,9.10,28.00,4.70,,"], []),
        (["15.20,1.55,9.80,,4.90,30.00,2:35.00"], []),
    ],
)
def test_class_that_lacks_the_same_events_is_a_group(youth_marks, expected_groups):
    rows = [HEADER.replace("club", "class"), f"Ana Ruiz,Senior,{WINNER_MARKS}", f"Mia Berg,Senior,{SECOND_MARKS}"]
    rows += [f"{name},U20,{marks}" for name, marks in zip(["Zoe Young", "Amy Small"], youth_marks, strict=False)]
    assert list(dict.fromkeys(score_text("\n".join(rows)).get("group", []))) == expected_groups


def test_last_class_without_marks_or_a_header_is_a_group():
    table = score_text("Senior Women\n" + format_meet(footer="U20 Women\nAmy Ash,York\nBea Bell,Hull"))
    assert table["group"].tolist() == ["Senior Women"] * 3 + ["U20 Women"] * 2


def format_final_list(*rows):
    return "\n".join([f"{HEADER},total,place", f"Mia Berg,York,{SECOND_MARKS},5924,1", *rows])


@pytest.mark.parametrize(
    ("marks", "figures", "expected"),
    [
        (WINNER_MARKS.replace("24.10", ""), "5531,2", (2, 5531, "ok")),
        (WINNER_MARKS.replace("2:08.02", ""), "5508,2", (2, 5508, "ok")),
        (WINNER_MARKS.replace("24.10", ""), "6502,1", (0, 5531, "incomplete")),
        (WINNER_MARKS.replace("2:08.02", ""), ",", (0, 5508, "abandoned")),
        (WINNER_MARKS.replace("45.00,2:08.02", ","), "4745,2", (0, 4745, "incomplete")),
    ],
)
def test_final_list_settles_who_finished(marks, figures, expected):
    assert get_outcome(format_final_list(f"Ana Ruiz,Oslo,{marks},{figures}"))[1] == expected


def test_running_places_do_not_end_an_event_in_progress():
    rows = [f"Ana Ruiz,Oslo,{WINNER_MARKS[:-7]},5508,2", f"Ida Holm,York,{THIRD_MARKS[:-7]},4510,3"]
    assert get_outcome(format_final_list(*rows))[0] == (1, 5508, "ok")


@pytest.mark.parametrize(
    ("last_marks", "expected_status"),
    [("DNF,DNF,DNF", "abandoned"), ("6.20,DNF,DNF", "abandoned"), ("DNF,45.00,DNF", "ok"), ("6.20,45.00,DNF", "ok")],
)
def test_dnf_from_a_field_event_on_is_abandoning(last_marks, expected_status):
    table = score_text(format_meet(marks=f"13.60,1.80,14.80,24.10,{last_marks}")).set_index("athlete")
    assert table.loc["Ana Ruiz", "status"] == expected_status


MASTERS_ROW = "Jo March,W40,13.45,1.47,9.20,28.80,4.62,26.40,2:44.30"


def test_masters_result_keeps_the_length_of_its_hurdles_through_an_export(tmp_path):
    content = f"{HEADER.replace('club,100mH', 'class,80mH')}\n{MASTERS_ROW}\n"
    table = score_text(content, masters=True)
    assert "100mH" not in table
    assert table["80mH_points"][0] == heptascore.points("100mH", 13.45, age="W40")
    heptascore.export(io.StringIO(content), tmp_path / "scores.csv", table="scores", masters=True)
    assert heptascore.score(tmp_path / "scores.csv", masters=True)["80mH_points"][0] == table["80mH_points"][0]


def test_masters_option_lends_no_table_in_a_long_file():
    content = "athlete,age,event,mark\nJo March,41,80mH,13.45\nLily Marsh,16,80mH,12.10\nAna Ruiz,25,100mH,13.60\n"
    with pytest.raises(HeptascoreError, match=r"1 invalid cell:\n  row 3, Lily Marsh, is below masters age"):
        score_text(content, masters=True, contest="heptathlon")


@pytest.mark.parametrize(("heading", "age_group"), [("80mH", "U17W"), ("75m hurdles time A", "U15G")])
def test_no_hint_leads_to_the_table_of_another_length(heading, age_group):
    content = f"{HEADER.replace('club,100mH', f'class,{heading}')}\n{MASTERS_ROW.replace('W40', age_group)}\n"
    with pytest.raises(HeptascoreError) as error:
        score_text(content)
    assert "masters" not in str(error.value)
    assert "100mH" not in str(error.value)


@pytest.mark.parametrize("attempts", ["28.00,45.00,x", "580,620,605"])
def test_better_attempt_under_a_merged_heading_is_never_dropped(attempts):
    event = "JT" if "." in attempts else "LJ"
    with pytest.raises(HeptascoreError, match="If they are attempts"):
        score_text(f"athlete,100mH,{event},,\nAna Ruiz,13.60,{attempts}\n", contest="heptathlon")


def test_athlete_with_statuses_above_the_header_is_refused():
    with pytest.raises(HeptascoreError, match="is above the header"):
        score_text("Eva Lind,Oslo,13.90,1.70,DNF,DNS\n" + format_meet())


def test_mean_row_without_a_keyword_is_found_far_from_the_end():
    rows = ["athlete,100mH,HJ,SP,200m", "Ana Ruiz,13.60,1.80,14.80,24.10", "Mia Berg,14.00,1.70,13.00,25.00"]
    rows += ["Ida Holm,14.40,1.66,11.80,25.60", "Squad 1,14.00,1.72,13.20,24.90"]
    rows += [f"Jo F{letter}x,15.1{index},1.5{index},9.{index}1,27.{index}3" for index, letter in enumerate("aeiouylrn")]
    assert "Squad 1" not in score_text("\n".join(rows))["athlete"].tolist()


def test_sister_with_the_same_marks_is_no_duplicate():
    assert len(score_text(format_meet(footer=f"Eva Ruiz,Oslo,{WINNER_MARKS}"))) == 4


@pytest.mark.parametrize("first_mark", ["13.62", "13.62,"])
def test_decimal_comma_before_a_column_of_notes_is_refused(first_mark):
    with pytest.raises(HeptascoreError, match="row 3, Eva Lind, has more cells"):
        score_text(f"Name,Event,Mark,Notes\nAna Ruiz,100mH,{first_mark}\nEva Lind,100mH,13,91\n")


def test_athlete_who_retires_from_a_field_event_keeps_her_mark():
    table = score_text("Name,Event,Mark,Notes\nAna Ruiz,100mH,13.60,\nAna Ruiz,HJ,1.80,retired\n")
    assert table["total"].tolist() == [1036 + 978]


@pytest.mark.parametrize(
    ("title", "footer"),
    [("Siebenkampf W14", ""), ("Heptatlón Sub16", ""), ("Inter Girls", ""), ("Games", "Hurdles were run over 80m")],
)
def test_bare_hurdles_are_refused_if_the_text_suggests_another_length(title, footer):
    with pytest.raises(HeptascoreError, match="does not say how long"):
        score_text(f"{title}\n{format_meet(footer=footer)}".replace("100mH", "Hurdles"))


def test_labels_of_pools_over_their_own_headers_make_one_competition():
    content = f"Riege 1\n{HEADER}\nAna Ruiz,Oslo,{WINNER_MARKS}\nRiege 2\n{HEADER}\nMia Berg,York,{SECOND_MARKS}\n"
    assert get_outcome(content) == UNCHANGED[:2]
