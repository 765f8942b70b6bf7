"""Text that is no table, which is read by its totals."""

import io

import pytest
from meet_layouts import classify_outcome, render_free_text
from support import CASES_DIRECTORY

import heptascore
from heptascore import HeptascoreError

ANA = "Ana Ruiz (ESP) 6775 (13.60, 2.01, 14.80, 24.10, 6.20, 45.00, 2:08.02)"
MIA = "Mia Berg (NOR) 5924 (14.05, 1.77, 13.12, 25.03, 5.86, 41.66, 2:15.40)"
NEWS = f"1. {ANA}\n2. {MIA}\n"


def score_text(text, **options):
    return heptascore.score(io.StringIO(text), **options)


def read_rows(text, *columns):
    return score_text(text)[list(columns)].to_numpy().tolist()


def test_random_meets_round_trip():
    assert {classify_outcome(render_free_text, seed, is_damaged=False) for seed in range(40)} == {"right"}


def test_damaged_text_is_right_or_refused():
    assert {classify_outcome(render_free_text, seed, is_damaged=True) for seed in range(60)} == {"right", "refused"}


@pytest.mark.parametrize(
    "record",
    [
        "1. Ana Ruiz (ESP) 6775 Punkte (13,60 - 2,01 - 14,80 - 24,10 - 6,20 - 45,00 - 2:08,02)",
        "1. Ana Ruiz (ESP) 6.775 Pkt. (13,60 sec/2,01 m/14,80 m/24,10 sec/6,20 m/45,00 m/2:08,02 min)",
        "1. Ana Ruiz (ESP) 6 775 pts (13''60 - 2m01 - 14m80 - 24''10 - 6m20 - 45m00 - 2'08''02)",
        "1, Ana Ruiz ESP 6775w (13.60w/2.4, 2.01, 14.80, 24.10/1.1, 6.20/-0.3, 45.00, 2:08.02)",
        "1. Ana Ruiz (ESP) 6775 (13.60, 6-7/2.01, 48-6¾/14.80, 24.10 [4106], 20-4¼/6.20, 147-7/45.00, 2:08.02)",
        "1. Ana Ruiz (ESP) 6775 (13.60, 6-7¼, 48-6¾, 24.10, 20-4¼, 147-7¾, 2:08.02)",
        "1. Ana Ruiz, ESP, 6,775 points (100m Hurdles 13.60; High Jump 2.01; Shot Put 14.80; 200m 24.10; "
        "Long Jump 6.20; Javelin 45.00; 800m 2:08.02).",
        "1\t6775\tPB\tAna Ruiz\n\t(13.60, 2.01, 14.80, 24.10, 6.20, 45.00, 2:08.02)",
        f"World record: Jo Fox (USA) 7291 (12.69, 1.86, 15.80, 22.56, 7.27, 45.66, 2:08.51)\n1. {ANA}",
        "Name HJ 100mH SP 200m JT LJ 800m\n1 Ana Ruiz ESP 2.01 13.60 14.80 24.10 45.00 6.20 2:08.02 6775",
        f"<html><body><h1>Results</h1><p>1. {ANA}</p></body></html>",
    ],
)
def test_notations_of_one_record(record):
    assert read_rows(record, "place", "athlete", "total") == [[1, "Ana Ruiz", 6775]]


def test_records_may_share_a_line():
    assert read_rows(f"Heptathlon: 1 {ANA}; 2 {MIA}", "athlete", "country") == [
        ["Ana Ruiz", "ESP"],
        ["Mia Berg", "NOR"],
    ]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("Ida Holm (SWE) DNF (14.42, 1.65)", "abandoned"),
        ("Did not finish: Ida Holm (SWE) (14.42)", "abandoned"),
        ("DNF: Ida Holm (SWE)", "abandoned"),
        ("Ida Holm (SWE) 1715 (14.42, 1.65, DNS)", "abandoned"),
        (f"a.K. {MIA.replace('Mia Berg', 'Ida Holm')}", "guest"),
        (f"Guests\n{MIA.replace('Mia Berg', 'Ida Holm')}", "guest"),
        (f"{MIA.replace('Mia Berg', 'Ida Holm*')}\n* competed as a guest", "guest"),
    ],
)
def test_athlete_without_a_place_is_listed(line, status):
    assert read_rows(NEWS + line, "athlete", "status")[2] == ["Ida Holm", status]


def test_title_starts_a_group_without_places():
    assert read_rows(f"Women\n{MIA}\nU20 Women\n{ANA}", "group", "place") == [["Women", 1], ["U20 Women", 1]]


def test_total_shows_which_times_are_by_hand():
    # 24.1 by hand scores 948 and not 971.
    text = NEWS.replace("24.10", "24.1").replace("6775", "6752")
    assert read_rows(text, "100mH_points", "200m_points", "total")[0] == [1036, 948, 6752]


def test_race_without_a_table_takes_its_printed_points():
    text = (
        "U15 Girls Pentathlon\n75mH SP HJ LJ 800m\n"
        "1 Ava Dunn (York) 3014\n12.02 9.10 1.51 4.80 2:32.10\n738 471 632 506 667\n"
    )
    assert read_rows(text, "75mH_points", "total") == [[738, 3014]]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (NEWS.replace("41.66", "41.06"), r'row 2 \("Mia Berg"\) has 7 marks worth 5913 points'),
        (NEWS.replace("5.86, ", ""), r'row 2 \("Mia Berg"\) has marks that do not fit the events of the heptathlon'),
        (NEWS.replace("2. ", "3. "), "has place 3, but place 2 was expected"),
        (NEWS + "3. Ida Holm (SWE) 5347", r'row 3 \("Ida Holm"\) has a total but no marks'),
        (NEWS + "U15\n1. Ava Dunn 3014 (12.02, 9.10, 1.51, 4.80, 2:32.10)", "do not match a printed total"),
    ],
    ids=["wrong mark", "missing mark", "gap", "no marks", "other list"],
)
def test_first_failing_record_is_named(text, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        score_text(text)


def test_skip_invalid_leaves_out_a_failing_record():
    scores = score_text(NEWS.replace("41.66", "41.06"), skip_invalid=True)
    assert scores["athlete"].tolist() == ["Ana Ruiz"]
    assert "Mia Berg" in scores.attrs["notices"][0]


def test_standard_input_is_read(cli):
    text = (CASES_DIRECTORY / "refused" / "paste-encyclopedia.txt").read_text("utf-8")
    first_row = cli("score", "-", "--format", "json", stdin=text).json["athletes"][0]
    assert (first_row["athlete"], first_row["country"], first_row["total"]) == ("Anna Keller", "Germany", 6692)


def test_a_leading_status_does_not_shift_marks_into_another_contest():
    # As a men's throws pentathlon, DNF and the next four marks are worth 2225, the total of the row above.
    text = (
        f"{NEWS}Eva Lind (SWE) DNF (16.10, 1.71, 12.35, 26.40, DNS) 2225\n"
        "Ida Holm (SWE) DNF (14.28, 1.40, 8.58, 27.51, 5.30, 23.97, DNS) 3564\n"
    )
    scores = score_text(text, skip_invalid=True)
    assert "group" not in scores
    assert scores.set_index("athlete").loc["Ida Holm", "total"] == 939 + 512 + 437 + 670 + 643 + 363
