"""Standings between an open event and a combined event of the same athletes belong to the combined event."""

import pytest
from support import CLEAN_ROWS, CLEAN_TOTALS, EVENTS

import heptascore
from heptascore import HeptascoreWarning


def format_section(heading, figure_heading, rows):
    cells = "".join(f"<tr><td>{name}<td>{figure}" for name, figure in rows)
    return f"<h3>{heading}</h3><table><tr><td>Athlete<td>{figure_heading}{cells}</table>"


@pytest.mark.parametrize("is_open_event_first", [True, False])
def test_standings_are_checked_against_the_combined_event(write_file, is_open_event_first):
    open_marks = zip(CLEAN_TOTALS, ["5.08", "5.07", "5.06"], strict=False)
    open_event = "<h2>Other events</h2>" + format_section("Long Jump", "Result", open_marks)
    standings = format_section("Final standings", "Total", (CLEAN_TOTALS | {"Ana Ruiz": 6792}).items())
    events = "".join(
        format_section(event, "Result", [(row[0], row[column]) for row in CLEAN_ROWS[1:]])
        for column, event in enumerate(EVENTS, 1)
    )
    title = "<h2>Women's Heptathlon</h2>"
    parts = [open_event, title, standings, events] if is_open_event_first else [title, events, standings, open_event]
    with pytest.warns(HeptascoreWarning) as warnings:
        heptascore.score(write_file("".join(parts), "meet.html"))
    assert any("6792" in str(warning.message) for warning in warnings)
