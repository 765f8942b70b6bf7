"""Generated files with noise, as one competition and as many."""

import io
from collections import Counter

import pandas as pd
import pytest
from noisy_file_generator import NoisyFile, classify_outcome
from support import CASES_DIRECTORY, CLEAN_ROWS, EVENTS, format_rows

import heptascore

HEADER, RUIZ, ONEIL, BERG, HOLM = CLEAN_ROWS
# Worked out by hand from the marks of Ruiz, Berg and Holm.
MEAN_MARKS = ["14.02", "1.81", "13.27", "24.89", "5.89", "40.57", "2:14.14"]


def test_a_noisy_file_gives_the_correct_totals_or_an_error():
    outcomes = Counter(classify_outcome(NoisyFile(seed)) for seed in range(250))
    assert outcomes["incorrect"] == 0
    # Rejecting every file would pass the assertion above.
    assert outcomes["correct"] > 200


@pytest.mark.parametrize(("meet_count", "file_count"), [(1, 20), (12, 20), (13, 20), (200, 8)])
def test_a_noisy_file_of_many_meets_gives_the_correct_totals_or_an_error(meet_count, file_count):
    files = [NoisyFile(seed, meet_count) for seed in range(file_count)]
    outcomes = list(map(classify_outcome, files))
    assert "incorrect" not in outcomes
    correct_files = [file for file, outcome in zip(files, outcomes, strict=True) if outcome == "correct"]
    assert len(correct_files) >= 0.7 * file_count
    assert any(file.summary_row_count for file in correct_files)


def test_each_of_thirteen_meets_leaves_out_its_summary_row():
    scores = heptascore.score(CASES_DIRECTORY / "other" / "thirteen-meets.csv", by="meet")
    assert scores["group"].value_counts().tolist() == [10] * 13
    assert "Field" not in scores["athlete"].tolist()


def build_long_rows(athlete_rows, status=""):
    return [[row[0], event, mark, status] for row in athlete_rows for event, mark in zip(EVENTS, row[1:], strict=True)]


# In each table, the evidence of one meet would change how another is read if the meets were pooled.
WIDE_MEETS = {
    "summary": [RUIZ, BERG, HOLM, ["Field", *MEAN_MARKS]],
    "same marks as an athlete": [ONEIL, HOLM, ["Field", *MEAN_MARKS]],
    "label": [RUIZ, ["Guests", *[""] * 7], BERG],
    "after the label": [HOLM, ONEIL],
    "footnote": [[f"{RUIZ[0]}*", *RUIZ[1:]], BERG, ["* guest", *[""] * 7]],
    "other footnote": [[f"{RUIZ[0]}*", *RUIZ[1:]], BERG, ["* wind assisted", *[""] * 7]],
}
LONG_MEETS = {
    "plain": build_long_rows([RUIZ, BERG]),
    "attempts": [*build_long_rows([RUIZ, BERG]), [RUIZ[0], "SP", "15.00", ""], [BERG[0], "SP", "12.00", ""]],
    "overall status": [*build_long_rows([RUIZ], "DQ"), *build_long_rows([BERG])],
    "event status": [*build_long_rows([RUIZ])[:-1], [RUIZ[0], "800m", RUIZ[-1], "DQ"], *build_long_rows([BERG])],
    "usual status": build_long_rows([HOLM, ONEIL], "ratified"),
}


@pytest.mark.parametrize(
    ("header", "meets"),
    [(HEADER, WIDE_MEETS), (["athlete", "event", "mark", "status"], LONG_MEETS)],
    ids=["wide", "long"],
)
def test_a_group_has_the_same_scores_as_its_rows_alone(header, meets):
    # A label or a note has no meet, and belongs to the meet above it.
    rows = [[*row, meet if row[1] else ""] for meet, meet_rows in meets.items() for row in meet_rows]
    scores = heptascore.score(io.StringIO(format_rows([[*header, "meet"], *rows])), by="meet")
    columns = ["athlete", "place", "total", "status"]
    for meet, meet_rows in meets.items():
        expected = heptascore.score(io.StringIO(format_rows([header, *meet_rows])))[columns]
        actual = scores.loc[scores["group"] == meet, columns].reset_index(drop=True)
        pd.testing.assert_frame_equal(actual, expected, check_dtype=False, obj=meet)
