"""Which rows are athletes, and the status that the file gives each athlete."""

import pandas as pd
import pytest
from inference_support import LONG_TEXT, REFERENCE_MARKS, format_long_with_column
from support import CLEAN, CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS, format_rows, format_with_column, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (CLEAN_TEXT.replace("Mia Berg", "Amy Record"), "may be a record"),
        (format_with_column("Club", "ABCD") + "\nJackie 1988" + REFERENCE_MARKS, "may not be an athlete"),
        (format_with_column("Club", "ABCD") + "Jackie 1988" + REFERENCE_MARKS, "may not be an athlete"),
        (format_with_column("Bib", "1234") + "Ideal" + REFERENCE_MARKS, "may not be an athlete"),
    ],
)
def test_row_that_may_be_athlete_or_reference_is_rejected(write_file, content, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        heptascore.score(write_file(content))


@pytest.mark.parametrize("name", ["Amy Record", "Ideal"])
def test_skipped_row_that_may_be_a_reference_takes_no_place(write_file, name):
    path = write_file(format_with_column("Club", "ABCD") + name + REFERENCE_MARKS)
    scores = heptascore.score(path, skip_invalid=True)
    placed = scores[scores["place"].notna()]
    assert get_values_by_athlete(placed) == CLEAN_TOTALS
    assert placed["place"].tolist() == [1, 2, 3, 4]


def test_athletes_whose_names_resemble_labels_are_scored(write_file):
    content = format_with_column("Club", "ABCD").replace("Mia Berg", "Amy Record")
    assert len(heptascore.score(write_file(content))) == 4
    assert len(heptascore.score(pd.read_csv(CLEAN).assign(athlete=["MB", "SB", "CR", "SD"]))) == 4


def test_athlete_without_club_is_scored(write_file):
    path = write_file(format_with_column("Club", ["A", "B", "C", ""]))
    assert get_values_by_athlete(heptascore.score(path)) == CLEAN_TOTALS


def test_athlete_with_dns_is_not_a_summary_row(write_file):
    long_jumps = {"A": "5.50", "B": "5.60", "C": "5.90", "D": "DNS"}
    lines = [f"{name},14.00,1.70,12.00,25.00,{mark}" for name, mark in long_jumps.items()]
    assert len(heptascore.score(write_file("\n".join(["athlete,100mH,HJ,SP,200m,LJ", *lines])))) == 4


@pytest.mark.parametrize(
    ("content", "expected_status", "expected_total"),
    [
        (format_rows([CLEAN_ROWS[0], *CLEAN_ROWS[2:], ["Guests"], CLEAN_ROWS[1]]), "guest", 6775),
        (format_with_column("Scoring", ["No", "Yes", "Yes", "Yes"]), "guest", 6775),
        (format_with_column("Comment", ["Disqualified rule 7.1", "", "", ""]), "disqualified", 6775),
        (format_with_column("Pos", ["DNF", 3, 1, 2]).replace("2:08.02", "DNF"), "abandoned", 5781),
        (format_with_column("Total", ["6775 DQ", 5036, 5924, 5347]), "disqualified", 6775),
        (format_with_column("Pos", ["1 (DSQ)", 3, 1, 2]), "disqualified", 6775),
        (format_long_with_column("Place", "guest", athlete="Ana Ruiz", default="2"), "guest", 6775),
        (format_long_with_column("Place", "DQ", athlete="Ana Ruiz", default="2"), "disqualified", 6775),
        (LONG_TEXT + "Final Standings,Ana Ruiz,DQ\n", "disqualified", 6775),
        (format_long_with_column("Remarks", "DQ", event="200m", athlete="Ana Ruiz"), "ok", 6775 - 971),
    ],
)
def test_annotation_sets_athlete_status(write_file, content, expected_status, expected_total):
    row = heptascore.score(write_file(content)).set_index("athlete").loc["Ana Ruiz"]
    assert row["status"] == expected_status
    assert row["total"] == expected_total


def test_footnote_sets_guest_status(write_file):
    table_text = CLEAN_TEXT.replace("Ruiz", "Ruiz*").replace("Berg", "Berg**")
    path = write_file(table_text + "\n* Guest: not eligible\n** Wind aided\n")
    assert heptascore.score(path)["status"].tolist() == ["ok", "ok", "ok", "guest"]
