"""An input on each side of the thresholds of annotation."""

import pytest
from annotation_support import GUEST, UNCHANGED, WINNER_MARKS, format_meet, get_outcome, score_text

from heptascore import HeptascoreError
from heptascore.reading.labels import is_personal_name


@pytest.mark.parametrize(("note", "expected"), [("out of competition", GUEST), ("out of com petition", UNCHANGED)])
def test_keyword_has_at_most_3_words(note, expected):
    assert get_outcome(format_meet(note=note)) == expected


@pytest.mark.parametrize(("length", "expected"), [(1000, GUEST), (1001, UNCHANGED)])
def test_first_1000_characters_of_a_cell_are_parsed(length, expected):
    assert get_outcome(format_meet(note="; guest".rjust(length, "."))) == expected


@pytest.mark.parametrize(("club", "expected"), [("HC", UNCHANGED), ("OOC", GUEST)])
def test_abbreviation_of_up_to_2_letters_may_be_a_club(club, expected):
    assert get_outcome(format_meet(club=club)) == expected


@pytest.mark.parametrize(("first_cell", "row_count"), [("ana maria", 4), ("the clock failed", 3)])
def test_sentence_without_marks_has_at_least_3_words(first_cell, row_count):
    assert len(score_text(format_meet(footer=f"{first_cell},withdrew"))) == row_count


@pytest.mark.parametrize(("name", "is_personal"), [("Ana All", True), ("Ana Club", False)])
def test_qualifier_of_up_to_3_letters_may_be_part_of_a_name(name, is_personal):
    assert is_personal_name(name) == is_personal


def test_duplicate_has_a_name_that_is_over_85_percent_similar():
    # Of 16 characters in the two names, 14 match with one wrong letter and 12 with two.
    assert len(score_text(format_meet(footer=f"Ana Roix,Oslo,{WINNER_MARKS}"))) == 4
    with pytest.raises(HeptascoreError, match="repeats an earlier row"):
        score_text(format_meet(footer=f"Ana Ruix,Oslo,{WINNER_MARKS}"))
