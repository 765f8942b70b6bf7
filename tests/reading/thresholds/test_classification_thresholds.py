"""Thresholds that decide the role of a column and the kind of a row."""

import pytest
from support import format_rows
from threshold_support import (
    ANA,
    ATHLETE_ROWS,
    CLEAN_OUTCOME,
    HEADER,
    IDA,
    MIA,
    ZOE,
    append_column,
    describe_outcome,
    generate_word,
    score_text,
)

from heptascore.reading.classification.value_heuristics import are_plausible_marks
from heptascore.reading.labels import has_contact_details, is_unplaced_label
from heptascore.rules.contests import load_contest


@pytest.mark.parametrize(
    ("names", "expected_winner"),
    [(["Ana Ruiz", "Mia Berg", "Ida Holm", "17"], "Ana Ruiz"), (["Ana Ruiz", "Mia Berg", "12", "17"], "Row 2")],
)
def test_unknown_column_gives_names_if_most_cells_are_words(names, expected_winner):
    marks = [row[1:] for row in [HEADER, *ATHLETE_ROWS]]
    scores = score_text(format_rows(append_column(marks, "Who", names)))
    assert scores["athlete"][0] == expected_winner


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Eva Maria Luisa de la Torre", "Scored 5 rows."), ("Many thanks to all of our officials", "Left out as notes")],
)
def test_name_without_marks_has_at_most_6_words(text, expected):
    assert expected in describe_outcome([HEADER, *ATHLETE_ROWS, [text]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("* Delayed from 13.30 to 14.15", CLEAN_OUTCOME), ("Eva Lind 13.90 1.70 12.10", "not in the events' columns")],
)
def test_unsplit_row_has_at_least_3_marks(text, expected):
    assert expected in describe_outcome([HEADER, *ATHLETE_ROWS, [text]])


@pytest.mark.parametrize(("dnf_count", "expected"), [(1, "Scored 4 rows."), (2, "more cells than the header")])
def test_extra_word_is_a_remark_after_a_mostly_numeric_column(dnf_count, expected):
    rows = [[*ANA, "windy"], MIA, IDA, ZOE]
    rows[-dnf_count:] = [[*row[:-1], "DNF"] for row in rows[-dnf_count:]]
    assert expected in describe_outcome([HEADER, *rows])


@pytest.mark.parametrize(("event_count", "expected"), [(3, "Totals: 3135, 2647."), (2, "has marks but no name")])
def test_long_names_are_filled_down_if_mostly_blank(event_count, expected):
    rows = [["athlete", "event", "mark"]]
    for athlete in (ANA, MIA):
        rows.append([athlete[0], "100mH", athlete[1]])
        rows += [["", HEADER[column], athlete[column]] for column in range(2, event_count + 1)]
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("label_count", "expected"), [(2000, "Totals: 6775."), (2001, "no marks for single events")])
def test_event_column_has_at_most_2000_labels(label_count, expected):
    rows = [["athlete", "event", "mark"]]
    rows += [["Ana Ruiz", event, mark] for event, mark in zip(HEADER[1:], ANA[1:], strict=True)]
    rows += [["Ana Ruiz", generate_word(index), ""] for index in range(label_count - 7)]
    assert expected in describe_outcome(rows)


@pytest.mark.parametrize(("second_labels", "has_groups"), [([["York Games"]], True), ([], False)])
def test_free_text_labels_make_sections_from_2(second_labels, has_groups):
    header, *rows = append_column([HEADER, *ATHLETE_ROWS], "club", ["Fenwick"] * 4)
    scores = score_text(format_rows([header, ["Leeds Games"], *rows[:2], *second_labels, *rows[2:]]))
    assert ("Leeds Games" not in scores["athlete"].tolist()) == has_groups


@pytest.mark.parametrize(("texts", "expected"), [(["13.60", "14.05", "1.70"], True), (["13.60", "1.70"], False)])
def test_plausible_marks_are_a_majority(texts, expected):
    hurdles = load_contest("heptathlon").events[0]
    assert are_plausible_marks(texts, hurdles) == expected


@pytest.mark.parametrize(("text", "expected"), [("Call 555 010 123", True), ("Permit 555 010 12", False)])
def test_phone_number_has_at_least_9_digits(text, expected):
    assert has_contact_details(text) == expected


def test_label_of_unplaced_athletes_has_at_least_2_letters():
    assert is_unplaced_label("DQ")
    assert not is_unplaced_label("G")
