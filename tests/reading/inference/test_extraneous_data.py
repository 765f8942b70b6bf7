"""Rows, columns and annotations that are not results do not change the standings."""

import pandas as pd
import pytest
from inference_support import LONG_TEXT, REFERENCE_MARKS, format_long_with_column
from support import (
    CLEAN,
    CLEAN_ROWS,
    CLEAN_TEXT,
    CLEAN_TOTALS,
    FILES_DIRECTORY,
    format_rows,
    format_with_column,
    get_values_by_athlete,
)

import heptascore


def format_long_with_heights(column_name, last_attempts):
    """Return `LONG_TEXT` with extra high jump rows for Mia Berg: 1.74 cleared, and 1.80 with `last_attempts`."""
    content = format_long_with_column(column_name, "o", event="HJ")
    return content + f"HJ,Mia Berg,1.74,xo\nHJ,Mia Berg,1.80,{last_attempts}\n"


def format_with_summary_statistics():
    frame = pd.read_csv(CLEAN, index_col=0)
    return pd.concat([frame, frame.describe()]).to_csv()


def format_long_without_repeated_names():
    frame = pd.read_csv(FILES_DIRECTORY / "long.csv", dtype=str).sort_values("athlete")
    frame["athlete"] = frame["athlete"].mask(frame["athlete"].duplicated())
    return frame.to_csv(index=False)


BEST_ROW_WITH_TYPE = f"Mia Berg{REFERENCE_MARKS.rstrip()},PB\n"
LONG_WITH_ATTEMPT_COLUMNS = LONG_TEXT.replace("mark", "mark,1,2,3")
LONG_WITH_VALID_COLUMN = format_long_with_column("Valid", "Y").replace("SP,", "SP 1,")
CONTENT_BY_CASE = {
    "row type column": format_with_column("Type", ["Result"] * 4).replace("Mia", BEST_ROW_WITH_TYPE + "Mia"),
    "personal bests section": CLEAN_TEXT + "\nPersonal bests\nMia Berg" + REFERENCE_MARKS,
    "PB in notes": format_with_column("Notes", ["PB", "", "", ""]),
    "footnote references": CLEAN_TEXT.replace("14.05", "14.05¹").replace("1.65", "1.65²") + "¹ wind assisted\n",
    "summary statistics": format_with_summary_statistics(),
    "coefficients": CLEAN_TEXT + "\na,9.23076,1.84523\nb,26.7,75\nc,1.835,1.348\n",
    "minutes and seconds columns": CLEAN_TEXT.replace("800m", "800m min,800m sec").replace(":", ","),
    "attempts in mark cells": CLEAN_TEXT.replace("1.77", "1.77 xo").replace("13.12", "12.82-x-13.12"),
    "long: height attempts in columns": (
        LONG_WITH_ATTEMPT_COLUMNS.replace("Berg,1.77", "Berg,1.77,x,o") + "HJ,Mia Berg,1.80,x,x,x\n"
    ),
    "long: throw attempts in columns": LONG_WITH_ATTEMPT_COLUMNS.replace("13.12", "13.12,x,13.12,12.50"),
    "long: record row": LONG_TEXT + "HJ,Meeting record,2.02\n",
    "long: seed row": format_long_with_column("Type", "Result") + "HJ,Mia Berg,1.90,Seed\n",
    "long: measured foul": LONG_WITH_VALID_COLUMN + "SP 2,Mia Berg,14.10,N\n",
    "long: names on first rows only": format_long_without_repeated_names(),
    "long: retired at a height": format_long_with_heights("Status", "XXr"),
    "long: failed height": format_long_with_heights("Attempts", "xxx"),
    "long: passed height": format_long_with_heights("Result", "-"),
}


def assert_clean_standings(path):
    table = heptascore.score(path)
    assert get_values_by_athlete(table) == CLEAN_TOTALS
    assert table["place"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("case_name", CONTENT_BY_CASE)
def test_extraneous_data_does_not_change_standings(write_file, case_name):
    assert_clean_standings(write_file(CONTENT_BY_CASE[case_name]))


@pytest.mark.parametrize(
    "label",
    [
        "Stadionrekord",
        "Récord",
        "Championship best",
        "CBP",
        "Norm",
        "1000 points",
        "Mia Berg (PB)",
        "season best",
        "World lead",
        "WL",
        "All-time best",
        "Limit",
        "1000 pts",
        "Mínima",
        "CBP: K Oldham 2019",
        "Meeting record (Oldham)",
        "Jo Hartley (CR 2009)",
    ],
)
def test_reference_row_is_not_an_athlete(write_file, label):
    assert_clean_standings(write_file(CLEAN_TEXT + label + REFERENCE_MARKS))


def test_reference_row_is_detected_by_label_in_club_column(write_file):
    record_row = f"Jo Hartley{REFERENCE_MARKS.rstrip()},Meeting record\n"
    assert_clean_standings(write_file(format_with_column("Club", "ABCD") + record_row))


@pytest.mark.parametrize(
    "column_name", ["Height", "Age", "Reaction time", "HJ PB", "SB", "Diff", "z_score", "Weight (kg)"]
)
def test_known_non_mark_column_is_ignored(write_file, column_name):
    assert_clean_standings(write_file(format_with_column(column_name, ["1.82", "1.70", "1.76", "1.68"])))


def test_predicted_marks_are_not_scored(write_file):
    assert heptascore.score(write_file(",,,,,Day 2 (predicted),,\n" + CLEAN_TEXT))["total"][0] == 4106


def test_placeholder_zeros_are_not_scored(write_file):
    rows_with_long_jump = [[*row[:6], "0", "0"] for row in CLEAN_ROWS[1:3]]
    rows_without_long_jump = [[*row[:5], "0", "0", "0"] for row in CLEAN_ROWS[3:]]
    path = write_file(format_rows([CLEAN_ROWS[0], *rows_with_long_jump, *rows_without_long_jump]))
    assert heptascore.score(path)["total"][0] == 4106
