"""Sheets and tables that are parts of one competition."""

import itertools

import pytest
from support import CLEAN_TOTALS, build_workbook
from visible_content_support import (
    ANA,
    HEADER,
    IDA,
    MIA,
    ZOE,
    read_totals,
    render_page,
    render_table,
    replace_cell,
    save_workbook,
)

import heptascore
from heptascore import HeptascoreError

FIRST_TABLE = render_table(ANA, IDA)
SECOND_TABLE = render_table(MIA, ZOE)
FIRST_ROWS = [HEADER, ANA, IDA]
SECOND_ROWS = [HEADER, MIA, ZOE]


@pytest.fixture
def write_sheets(tmp_path):
    return lambda rows_by_sheet: save_workbook(build_workbook(rows_by_sheet), tmp_path)


def count_winners(path):
    return heptascore.score(path)["place"].tolist().count(1)


def render_ranking(heading, values, *rows):
    return render_table(*([value, *row] for value, row in zip(values, rows, strict=True)), header=[heading, *HEADER])


FIRST_RANKING = render_ranking("Place", "12", ANA, IDA)
SECOND_RANKING = render_ranking("Place", "12", MIA, ZOE)


@pytest.mark.parametrize(
    ("first_name", "second_name", "expected_count"),
    [
        ("Pool A", "Pool B", 1),
        ("U20 Heat 1", "U20 Heat 2", 1),
        ("Women (Flight 1)", "Women (Flight 2)", 1),
        ("Group A - Women", "Group B - Women", 1),
        ("Page 1 of 2", "Page 2 of 2", 1),
        ("Results", "Results continued", 1),
        ("U20 Pool A", "U23 Pool C", 2),
        ("Age group 18", "Age group 20", 2),
        ("Liverpool A", "Liverpool B", 2),
        ("Sheet1", "Sheet2", 2),
    ],
)
def test_sheet_names_decide_the_competitions(write_sheets, first_name, second_name, expected_count):
    assert count_winners(write_sheets({first_name: FIRST_ROWS, second_name: SECOND_ROWS})) == expected_count


def test_pools_may_have_titles_and_different_column_orders(write_sheets):
    second_rows = [row[::-1] for row in SECOND_ROWS]
    path = write_sheets({"Pool A": [["U20 Pool A"], *FIRST_ROWS], "Pool B": [["U20 Pool B"], *second_rows]})
    totals, notices = read_totals(path)
    assert totals == CLEAN_TOTALS
    assert count_winners(path) == 1
    assert 'one competition: "Pool A" and "Pool B"' in notices


def test_joined_group_is_named_without_the_part_label(write_sheets):
    path = write_sheets({"U20 Heat 1": FIRST_ROWS, "U23": FIRST_ROWS, "U20 Heat 2": SECOND_ROWS})
    assert heptascore.score(path)["group"].tolist() == ["U20"] * 4 + ["U23"] * 2


def test_pools_with_titles_of_different_classes_are_separate(write_sheets):
    assert count_winners(write_sheets({"Pool A": [["U20"], *FIRST_ROWS], "Pool C": [["U23"], *SECOND_ROWS]})) == 2


@pytest.mark.parametrize(
    ("first_rows", "second_rows", "reason"),
    [
        (FIRST_ROWS, [*SECOND_ROWS, ANA], "Ana Ruiz is in more than one"),
        (FIRST_ROWS, [row[:-1] for row in SECOND_ROWS], "different events"),
        ([HEADER, ANA, ["Guests"], IDA], SECOND_ROWS, 'section "Guests"'),
        (FIRST_ROWS, [["U23 women"], *SECOND_ROWS], "only one of them names a class"),
        ([*FIRST_ROWS, ["* guest"]], [*SECOND_ROWS, ["* club record"]], "different footnotes"),
    ],
)
def test_pools_that_cannot_be_joined_are_rejected(write_sheets, first_rows, second_rows, reason):
    path = write_sheets({"Pool A": first_rows, "Pool B": second_rows})
    with pytest.raises(HeptascoreError, match=f'"Pool A" and "Pool B" .*{reason}'):
        heptascore.score(path)


def test_sheet_option_selects_one_pool(write_sheets):
    path = write_sheets({"Pool A": FIRST_ROWS, "Pool B": SECOND_ROWS})
    assert read_totals(path, sheet="Pool B") == ({"Mia Berg": 5924, "Zoë O’Neil": 5036}, "")


def test_error_locates_the_sheet_and_the_row(write_sheets):
    path = write_sheets({"Pool A": FIRST_ROWS, "Pool B": [HEADER, MIA, replace_cell(ZOE, "HJ", "high")]})
    with pytest.raises(HeptascoreError, match=r'(?s)"Pool B" \(its rows are numbered from 101\).*row 103, Zoë'):
        heptascore.score(path)


@pytest.mark.parametrize(
    ("body", "expected_count"),
    [
        (f"<h1>Heptathlon</h1>{FIRST_TABLE}{SECOND_TABLE}", 1),
        (f"<h1>Women</h1>{FIRST_TABLE}<p>Thanks to our officials.</p>{SECOND_TABLE}", 1),
        (f"<p>Women U20</p>{FIRST_TABLE}<p>Women U20</p>{SECOND_TABLE}", 1),
        (f"<h2>U20</h2><h3>Pool A</h3>{FIRST_TABLE}<h3>Pool B</h3>{SECOND_TABLE}", 1),
        (f"<p>Pool A</p>{FIRST_RANKING}<p>Pool B</p>{SECOND_RANKING}", 1),
        (f"<h2>U20</h2><h3>Pool A</h3>{FIRST_TABLE}<h2>U23</h2><h3>Pool B</h3>{SECOND_TABLE}", 2),
        (f"<h2>Spring</h2><h3>Results</h3>{FIRST_TABLE}<h2>Autumn</h2><h3>Results</h3>{SECOND_TABLE}", 2),
        (f"<h1>Heptathlon</h1>{FIRST_TABLE}<p><b>U20</b></p>{SECOND_TABLE}", 2),
        (f"<p>Year 12</p>{FIRST_TABLE}<p>Year 13</p>{SECOND_TABLE}", 2),
        (f"<div>{FIRST_TABLE}</div><div hidden>{SECOND_TABLE}</div>", 2),
        (f"{FIRST_TABLE}<p>Last year's winners</p>{SECOND_TABLE}", 2),
        (f"<p>2026</p>{FIRST_TABLE}<p>2025</p>{SECOND_TABLE}", 2),
        (FIRST_TABLE + FIRST_TABLE, 2),
        (FIRST_RANKING + SECOND_RANKING, 2),
        (render_ranking("Class", ["U20"] * 2, ANA, IDA) + render_ranking("Class", ["U23"] * 2, MIA, ZOE), 2),
    ],
    ids=itertools.count(),
)
def test_page_structure_decides_the_competitions(write_file, body, expected_count):
    assert count_winners(write_file(render_page(body))) == expected_count


@pytest.mark.parametrize("file_name", ["groups.xlsx", "groups.html"])
def test_exported_groups_are_not_joined(write_file, cli, tmp_path, file_name):
    pools = ["pool", "Pool A", "Pool B", "Pool A", "Pool B"]
    rows = [[pool, *row] for pool, row in zip(pools, [HEADER, ANA, MIA, IDA, ZOE], strict=True)]
    source = write_file("\n".join(map(",".join, rows)))
    assert cli("score", source, "--by", "pool", "-o", tmp_path / file_name).exit_code == 0
    assert count_winners(tmp_path / file_name) == 2


def test_french_word_for_a_pool_is_not_group_e(write_sheets):
    assert count_winners(write_sheets({"Groupe 1": FIRST_ROWS, "Groupe 2": SECOND_ROWS})) == 1
