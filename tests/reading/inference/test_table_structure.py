"""Tables with a block for each day, a second header row, section labels or classes."""

import re

import pytest
from support import CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS, format_rows, format_with_column, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

DAY_1_TEXT = format_rows(row[:5] for row in CLEAN_ROWS)
# The athletes are in reverse order.
DAY_2_TEXT = format_rows([row[0], *row[5:]] for row in [CLEAN_ROWS[0], *reversed(CLEAN_ROWS[1:])])
BOTH_DAYS_TEXT = f"Day 1\n{DAY_1_TEXT}\nDay 2\n{DAY_2_TEXT}"


@pytest.mark.parametrize("content", [BOTH_DAYS_TEXT, DAY_1_TEXT.replace("Mia Berg", "BERG Mia") + DAY_2_TEXT])
def test_day_blocks_are_joined_by_name(write_file, content):
    assert get_values_by_athlete(heptascore.score(write_file(content))) == CLEAN_TOTALS


def test_second_day_block_may_have_no_marks(write_file):
    empty_day_2_text = re.sub(r"\d[\d:]*\.\d\d", "", DAY_2_TEXT)
    table = heptascore.score(write_file(DAY_1_TEXT + empty_day_2_text))
    assert len(table) == 4
    assert table["total"][0] == 4106


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (BOTH_DAYS_TEXT.replace("Ida Holm", "Mia Berg"), "two marks for one athlete"),
        (DAY_1_TEXT + DAY_2_TEXT.replace("Holm", "Holme"), '"Ida Holm" .* "Ida Holme" .* may be one athlete'),
    ],
)
def test_day_blocks_with_duplicate_or_unmatched_names_are_rejected(write_file, content, expected_message):
    with pytest.raises(HeptascoreError, match=expected_message):
        heptascore.score(write_file(content))


def test_minutes_and_seconds_subcolumns_are_combined(write_file):
    header, body = CLEAN_TEXT.split("\n", 1)
    content = f"{header},\n,,,,,,,min,Sec\n{body.replace(':', ',')}"
    assert get_values_by_athlete(heptascore.score(write_file(content))) == CLEAN_TOTALS


def test_any_text_is_section_label_if_every_athlete_has_club(write_file):
    header, *lines = format_with_column("club", ["York"] * 4).splitlines()
    table = heptascore.score(write_file("\n".join([header, "Spring Gala", *lines[:2], "Autumn Gala", *lines[2:]])))
    assert table["group"].tolist() == ["Spring Gala"] * 2 + ["Autumn Gala"] * 2


def test_class_spellings_are_normalized(write_file):
    path = write_file(format_with_column("class", ["U20", "Under 20", "u-20", "U23"]))
    assert heptascore.score(path, by="class")["place"].tolist() == [1, 2, 3, 1]
    assert heptascore.score(path)["class_place"].tolist() == [1, 2, 1, 3]
