"""`Unofficial` beside some athletes may mean a guest. Beside all, or in a title, it means a provisional result."""

import pytest
from support import CLEAN_ROWS, CLEAN_TEXT, CLEAN_TOTALS, EVENTS, format_rows, format_with_column, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError


def format_long_table(is_unofficial):
    rows = [["athlete", "event", "mark", "status"]]
    for name, *marks in CLEAN_ROWS[1:]:
        for event, mark in zip(EVENTS, marks, strict=True):
            rows.append([name, event, mark, "unofficial" if is_unofficial(name, event) else ""])
    return format_rows(rows)


@pytest.mark.parametrize(
    "content",
    [
        format_with_column("Notes", ["unofficial", "", "PB", ""]),
        format_with_column("Status", ["Unofficial", "", "", ""]),
        CLEAN_TEXT.replace("Ana Ruiz", "Ana Ruiz (unofficial)"),
        CLEAN_TEXT.replace("Ana Ruiz", "Ana Ruiz*") + "* unofficial\n",
        format_long_table(lambda name, event: name == "Ana Ruiz"),
    ],
    ids=["note", "status", "name", "footnote", "long"],
)
def test_unofficial_beside_one_athlete_is_refused(write_file, content):
    with pytest.raises(HeptascoreError, match=r"Ana Ruiz.*may mean a guest"):
        heptascore.score(write_file(content))


@pytest.mark.parametrize(
    "content",
    [
        "Unofficial results\n" + CLEAN_TEXT,
        "Hull AC: unofficial\n" + format_with_column("Club", ["Hull AC", "York", "York", "Leeds"]),
        format_with_column("Status", ["unofficial"] * 4),
        format_with_column("Status", ["unofficial", "official", "official", "official"]),
        format_with_column("Notes", ["unofficial PB", "unofficial 800m time", "unofficial wind reading", ""]),
        format_with_column("Unofficial place", [1, 4, 2, 3]),
        format_long_table(lambda name, event: event == "800m"),
    ],
    ids=["title", "title with a club", "all rows", "beside official", "other meanings", "heading", "one event"],
)
def test_unofficial_results_are_scored(write_file, content):
    assert get_values_by_athlete(heptascore.score(write_file(content))) == CLEAN_TOTALS
