"""Many typed zeros in the latest event may be marks to come, and are refused unless the file has a final list."""

import pytest
from support import CLEAN_ROWS, format_rows
from visible_content_support import ANA, HEADER, IDA, MIA, ZOE, read_totals, replace_cell

from heptascore import HeptascoreError

MESSAGE = "several zeros in the latest event"
ROWS = [HEADER, replace_cell(ANA, "800m", "0"), replace_cell(ZOE, "800m", "0"), MIA, IDA]


def add_column(rows, *cells):
    return [[*row, cell] for row, cell in zip(rows, cells, strict=True)]


def build_field(athlete_count, zero_count):
    rows = [HEADER]
    for index in range(athlete_count):
        marks = [f"{float(mark) + index / 100:.2f}" for mark in MIA[1:-1]]
        rows.append([f"Mia Berg{'abcdefghijk'[index]}", *marks, "0" if index < zero_count else f"2:1{index % 10}.41"])
    return rows


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        build_field(10, 2),
        add_column(ROWS, "total", "5781", "4235", "5924", "5347"),
        add_column([*ROWS[:4], replace_cell(IDA, "800m", "0")], "place", "2", "4", "1", "3"),
        [HEADER[:5], [*ANA[:4], "0"], [*ZOE[:4], "0"], MIA[:5], IDA[:5]],
    ],
    ids=["half", "a fifth", "running totals", "places for a majority", "earlier event"],
)
def test_many_zeros_are_refused(write_file, rows):
    with pytest.raises(HeptascoreError, match=MESSAGE):
        read_totals(write_file(format_rows(rows)))


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS[:2], *CLEAN_ROWS[2:]],
        build_field(11, 2),
        add_column(ROWS, "place", "2", "4", "1", "3"),
        add_column(ROWS, "total", "", "", "5924", "5347"),
        [HEADER, replace_cell(ANA, "LJ", "0"), replace_cell(ZOE, "LJ", "0"), MIA, IDA],
        [HEADER, [*ANA[:6], "0", "0"], [*ZOE[:6], "0", "0"], MIA, IDA],
        [HEADER, replace_cell(ANA, "800m", "DNF"), replace_cell(ZOE, "800m", "DNF"), MIA, IDA],
    ],
    ids=["one", "under a fifth", "places", "final totals", "completed event", "withdrawn", "statuses"],
)
def test_other_zeros_are_no_marks(write_file, rows):
    totals, _ = read_totals(write_file(format_rows(rows)))
    assert len(totals) == len(rows) - 1
    assert all(totals.values())
