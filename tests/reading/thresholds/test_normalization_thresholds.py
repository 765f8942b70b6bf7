"""Thresholds that find the header, and decide the shape of a table."""

import numpy as np
import pytest
from threshold_support import ANA, ATHLETE_ROWS, CLEAN_OUTCOME, HEADER, IDA, MIA, ZOE, describe_outcome

from heptascore.reading.dictionary_column import DictionaryColumn
from heptascore.reading.normalization.header_rows import is_subheader

EMPTY_ROW = [""] * 8
POINTS_ROWS = [
    ["", "1036", "1251", "848", "971", "912", "763", "994"],
    ["", "971", "941", "735", "884", "807", "699", "887"],
    ["", "920", "795", "654", "837", "732", "572", "837"],
    ["", "702", "867", "684", "763", "587", "633", "800"],
]
# The header and the row of `ANA` as two columns.
TRANSPOSED_ROWS = [list(pair) for pair in zip(HEADER, ANA, strict=True)]
CARD_ROWS = [["event", "mark"], *TRANSPOSED_ROWS[1:]]
# The shot put's heading spans three columns.
MERGED_HEADER = ["athlete", "100mH", "HJ", "SP", "", ""]


@pytest.mark.parametrize(("row_number", "expected"), [(100, CLEAN_OUTCOME), (101, "has no marks")])
def test_header_is_within_100_rows(row_number, expected):
    title_rows = [["Spring Open", *EMPTY_ROW[1:]]] * (row_number - 1)
    assert expected in describe_outcome([*title_rows, HEADER, *ATHLETE_ROWS])


@pytest.mark.parametrize(("heading_count", "expected"), [(5, "Scored 2 rows."), (4, "is above the header")])
def test_first_header_has_over_half_the_known_headings_of_the_best(heading_count, expected):
    assert expected in describe_outcome([HEADER[:heading_count], MIA[:heading_count], HEADER, ANA])


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (["s", "m", "m", "early", "late"], True),
        (["s", "m", "early", "late"], False),
        (["s", "m"], True),
        (["s"], False),
    ],
)
def test_subheader_has_mostly_units_and_at_least_2(row, expected):
    assert is_subheader(row) == expected


@pytest.mark.parametrize(("blank_count", "expected"), [(2, "Scored 4 rows."), (3, "Error:")])
def test_short_header_implies_row_names_unless_last_column_is_mostly_blank(blank_count, expected):
    unfinished_rows = [[*row[:-1], ""] for row in ATHLETE_ROWS[:blank_count]]
    assert expected in describe_outcome([HEADER[1:], *unfinished_rows, *ATHLETE_ROWS[blank_count:]])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["14.30", "1.70", "Leeds", "England"], CLEAN_OUTCOME),
        (["14.30", "1.70", "12.00", "Leeds", "England"], "is above the header"),
    ],
)
def test_row_above_header_is_an_athlete_with_mostly_marks(cells, expected):
    assert expected in describe_outcome([["Spring Open", *cells], HEADER, *ATHLETE_ROWS])


@pytest.mark.parametrize(("shot_put", "expected"), [("3.24 100", "Totals: 3358."), ("3.22 99", "is not a time")])
def test_composite_cells_mostly_have_at_least_100_points(shot_put, expected):
    assert expected in describe_outcome([HEADER[:5], ["Ana Ruiz", "13.60 1036", "2.01 1251", shot_put, "24.10"]])


@pytest.mark.parametrize(("body_row_number", "expected"), [(12, "Totals: 2287."), (13, "Error:")])
def test_first_points_row_is_within_12_rows(body_row_number, expected):
    empty_rows = [EMPTY_ROW] * (body_row_number - 2)
    assert expected in describe_outcome([row[:3] for row in [HEADER, *empty_rows, ANA, POINTS_ROWS[0]]])


@pytest.mark.parametrize(("points_row_count", "expected"), [(3, CLEAN_OUTCOME), (2, "Error:")])
def test_points_rows_are_merged_if_most_athletes_have_one(points_row_count, expected):
    rows = [HEADER]
    for index in range(points_row_count):
        rows += [ATHLETE_ROWS[index], POINTS_ROWS[index]]
    assert expected in describe_outcome([*rows, *ATHLETE_ROWS[points_row_count:]])


@pytest.mark.parametrize("rows", [CARD_ROWS, TRANSPOSED_ROWS], ids=["card", "transposed"])
@pytest.mark.parametrize(("event_count", "expected"), [(4, "Totals: 4106."), (3, "Error:")])
def test_reshaped_table_has_at_least_4_events(rows, event_count, expected):
    assert expected in describe_outcome(rows[: event_count + 1])


@pytest.mark.parametrize(("row_count", "expected"), [(100, "Totals: 6775."), (101, "no column of names")])
def test_card_has_at_most_100_rows(row_count, expected):
    assert expected in describe_outcome(CARD_ROWS + [["", ""]] * (row_count - 7))


@pytest.mark.parametrize(("row_count", "expected"), [(100, "Totals: 6775."), (101, "its rows are events")])
def test_transposed_table_has_at_most_100_rows(row_count, expected):
    assert expected in describe_outcome(TRANSPOSED_ROWS + [["", ""]] * (row_count - 8))


@pytest.mark.parametrize(("empty_event_count", "expected"), [(3, "Scored 1 rows."), (4, "its rows are events")])
def test_transposed_table_has_marks_in_most_events(empty_event_count, expected):
    rows = [["athlete", "Tom Lee"], ["100m", "11.20"], ["LJ", "6.80"], ["SP", "13.50"], ["HJ", "1.95"]]
    empty_rows = [[event, ""] for event in ["400m", "110mH", "DT", "PV"][:empty_event_count]]
    assert expected in describe_outcome(rows + empty_rows, contest="decathlon")


@pytest.mark.parametrize(("column_number", "expected"), [(3, "Totals: 6775."), (4, "its rows are events")])
def test_transposed_events_are_within_3_columns(column_number, expected):
    assert expected in describe_outcome([[""] * (column_number - 1) + row for row in TRANSPOSED_ROWS])


@pytest.mark.parametrize(
    ("attempts", "expected"),
    [
        (["9.26", "14.80", "9.50"], "Totals: 3135."),
        (["9.24", "14.80", "9.50"], "If they are attempts"),
        (["14.00", "8.76", "14.80"], "Totals: 3135."),
        (["14.00", "8.74", "14.80"], "If they are attempts"),
    ],
)
def test_unnamed_attempt_is_within_a_factor_of_1_6(attempts, expected):
    assert expected in describe_outcome([MERGED_HEADER, [*ANA[:3], *attempts]])


@pytest.mark.parametrize(
    ("attempts", "expected"),
    [(["14.00", "14.80", "14.20"], "Totals: 3135."), (["14.00", "14.80"], "If they are attempts")],
)
def test_merged_heading_has_at_least_2_unnamed_attempts(attempts, expected):
    row = [*ANA[:3], *attempts]
    assert expected in describe_outcome([MERGED_HEADER[: len(row)], row])


@pytest.mark.parametrize(("third_attempt", "expected"), [("11.10", "Totals: 3135, "), ("3.10", "If they are attempts")])
def test_unnamed_attempts_are_mostly_in_range(third_attempt, expected):
    rows = [
        [*ANA[:3], "14.00", "14.80", "14.10"],
        [*MIA[:3], "13.12", "13.00", "12.90"],
        [*IDA[:3], "11.90", "11.50", third_attempt],
        [*ZOE[:3], "12.35", "12.00", "3.20"],
    ]
    assert expected in describe_outcome([MERGED_HEADER, *rows])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        pytest.param(["99", "102", "105"], "Totals: 180.", id="three heights"),
        pytest.param(["100", "103", "106"], "If they are attempts", id="heights or points"),
    ],
)
def test_unnamed_integers_are_attempts_beside_marks_below_100(cells, expected):
    assert expected in describe_outcome([["athlete", "100mH", "HJ", "", ""], ["Ana Ruiz", "DNF", *cells]])


@pytest.mark.parametrize(("text_count", "is_last_sampled"), [(200, True), (201, False)])
def test_column_sample_has_200_distinct_texts(text_count, is_last_sampled):
    indices = np.arange(text_count)
    column = DictionaryColumn("bib", indices, list(map(str, indices)), indices + 2)
    assert (column.texts[-1] in column.sample) == is_last_sampled
