"""Sorting a page's columns whose text does not give their order."""

import pytest
from page_support import get_column_texts, sort_by_heading
from support import CLEAN_ROWS, CLEAN_TEXT, SEOUL, format_rows, format_with_column

from heptascore.output.sort_keys import add_date_sort_keys
from heptascore.output.table import build_text_column


@pytest.mark.parametrize(
    ("heading", "best_event", "worst_event"), [("One step", "SP", "800m"), ("Even step", "HJ", "200m")]
)
def test_steps_sort_by_their_gain(open_page, heading, best_event, worst_event):
    tab = open_page("score", SEOUL, "--athlete", "John")
    sort_by_heading(tab, heading)
    events = get_column_texts(tab.locator("table"), 0)
    assert (events[0], events[-1]) == (best_event, worst_event)


def test_day_first_dates_sort_by_day(open_page, write_file):
    dates = ["20/03/2026", "02/04/2026", "12/05/2026", "03/06/2026"]
    rows = [
        [date, meet, "Kayla Reed", *row[1:]] for date, meet, row in zip(dates, "DBCA", CLEAN_ROWS[:0:-1], strict=True)
    ]
    rows[2][3] = "12.70"
    tab = open_page("score", write_file(format_rows([["Date", "Meet", *CLEAN_ROWS[0]], *rows])), "--athlete", "Kayla")
    for expected_dates in (dates, dates[::-1]):
        sort_by_heading(tab, "Meet")
        assert [text[-10:] for text in get_column_texts(tab.locator("table").first, 0)] == expected_dates
    bests_table = tab.locator("table").last
    heading = bests_table.locator("th[data-keys=date]")
    heading.click()
    best_dates = get_column_texts(bests_table, heading.evaluate("heading => heading.cellIndex"))
    assert (best_dates[0], best_dates[-1]) == ("12/05/2026", "03/06/2026")


@pytest.mark.parametrize(
    "texts",
    [
        ["20/03/2026", "02/04/2026", "01/01/2027"],
        ["12/20/2025", "01/02/2026", "02/01/2026"],
        ["12/05/2026", "03/06/2026"],
        ["Drake, Jan 9, 2015", "Austin, 2 Feb 2015", "2015-03-01"],
    ],
)
def test_date_sort_keys_are_chronological(texts):
    column = build_text_column("date", "Date", [*texts, "", "unknown"])
    *ordinals, blank_key, unknown_key = add_date_sort_keys(column, column).sort_keys.to_pylist()
    assert (ordinals, blank_key, unknown_key) == (sorted(set(ordinals)), None, None)


def test_other_text_has_no_sort_keys():
    column = build_text_column("group", "Group", ["U17 heat 2", "4x100", "Meet 12, 2024"])
    assert add_date_sort_keys(column, column).sort_keys is None


@pytest.mark.parametrize("options", [[], ["--running"]])
def test_partial_totals_sort_last_in_both_directions(open_page, write_file, options):
    tab = open_page("score", write_file(CLEAN_TEXT.replace("2:08.02", "DNS")), *options)
    assert sort_by_heading(tab, "Total") == ["Mia Berg", "Ida Holm", "Zoë O’Neil", "Ana Ruiz"]
    assert sort_by_heading(tab, "Total") == ["Zoë O’Neil", "Ida Holm", "Mia Berg", "Ana Ruiz"]


def test_total_of_an_incomplete_team_sorts_last(open_page, write_file):
    source = write_file(format_with_column("Club", ["North", "North", "North", "South"]))
    tab = open_page("score", source, "--teams", 2)
    for _ in range(2):
        assert sort_by_heading(tab, "Total") == ["North", "South"]
