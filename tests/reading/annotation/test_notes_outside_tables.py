"""Notes and labels above a page's tables, on another sheet or beside the rows of JSON."""

import io
import json

import pandas as pd
import pytest
from annotation_support import SECOND_MARKS, WINNER_TENTHS
from support import CLEAN, CLEAN_TOTALS, EVENTS, build_workbook, get_values_by_athlete

import heptascore
from heptascore import HeptascoreError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HEADER = ["athlete", *EVENTS]
ANA = ["Ana Ruiz", *WINNER_TENTHS.split(",")]
EVA = ["Eva Lind", *WINNER_TENTHS.split(",")]
MIA = ["Mia Berg", *SECOND_MARKS.split(",")]
ELECTRONIC_TOTAL = 6502
HAND_TOTAL = 6502 - 35 - 23


def render_table(row):
    rows = ("".join(f"<td>{cell}</td>" for cell in cells) for cells in (HEADER, row))
    return f"<table>{''.join(f'<tr>{cells}</tr>' for cells in rows)}</table>"


def score_page(template):
    """Score `template` with a table for each of its three `{}` fields, as far as it has them."""
    return heptascore.score(io.StringIO(template.format(*map(render_table, (ANA, EVA, MIA)))))


@pytest.mark.parametrize(
    "introduction",
    [
        "<h1>County Championships (all times hand timed)</h1>",
        "<h1>Results</h1><p>All times hand timed.</p>",
        "<p>All times hand timed.</p>",
    ],
)
def test_introduction_applies_to_every_table_under_it(introduction):
    table = score_page(f"<html>{introduction}<h2>Senior Women</h2>{{}}<h2>U20 Women</h2>{{}}")
    assert list(table["total"]) == [HAND_TOTAL, HAND_TOTAL]


def test_introduction_ends_at_the_next_heading_of_its_level():
    table = score_page("<h2>1981</h2><p>All times hand timed.</p><h3>Women</h3>{}<h2>1990</h2><h3>Women</h3>{}")
    assert list(zip(table["group"], table["total"], strict=True)) == [
        ("1981, Women", HAND_TOTAL),
        ("1990, Women", ELECTRONIC_TOTAL),
    ]


def test_tables_under_the_names_of_two_meets_are_two_groups():
    table = score_page("<h1>Results</h1><p>York Open</p>{}<p>Leeds, 14 June</p>{}")
    assert list(table["group"]) == ["Results, York Open", "Results, Leeds, 14 June"]


def test_note_on_one_pool_does_not_change_a_pool_with_hundredths(tmp_path):
    path = tmp_path / "pools.xlsx"
    build_workbook({"Pool A": [["All times hand timed"], HEADER, ANA], "Pool B": [HEADER, MIA]}).save(path)
    with pytest.raises(HeptascoreError, match="only some of its competitions or pools"):
        heptascore.score(path)
    assert list(heptascore.score(path, hand_timed="none")["total"]) == [HAND_TOTAL, 5924]


ANA_WITH_HUNDREDTHS = [*ANA[:4], "24.11", *ANA[5:]]
TIMING_NOTE = ["All times hand timed"]


@pytest.mark.parametrize(
    "noted_pool",
    [[TIMING_NOTE, HEADER, ANA_WITH_HUNDREDTHS], [HEADER, ANA_WITH_HUNDREDTHS, TIMING_NOTE]],
    ids=["above", "below"],
)
@pytest.mark.parametrize("sheet_names", [("Pool A", "Pool B"), ("Pool B", "Pool A")])
def test_note_on_one_pool_is_rejected_if_both_have_hundredths(tmp_path, noted_pool, sheet_names):
    path = tmp_path / "pools.xlsx"
    build_workbook(dict(sorted(zip(sheet_names, [noted_pool, [HEADER, MIA]], strict=True)))).save(path)
    with pytest.raises(HeptascoreError, match="on only some of its pools or pages"):
        heptascore.score(path)
    totals = get_values_by_athlete(heptascore.score(path, hand_timed="none"))
    # By hand, 24.11 counts as 24.44 and scores 939, and 24.1 counts as 24.34 and scores 948.
    assert totals == {"Ana Ruiz": HAND_TOTAL - 948 + 939, "Mia Berg": 5924}


def test_note_on_each_pool_applies_to_both(tmp_path):
    path = tmp_path / "pools.xlsx"
    pools = {"Pool A": [TIMING_NOTE, HEADER, ANA_WITH_HUNDREDTHS], "Pool B": [HEADER, MIA, TIMING_NOTE]}
    build_workbook(pools).save(path)
    assert list(heptascore.score(path)["total"]) == list(heptascore.score(path, hand_timed="all")["total"])


@pytest.mark.parametrize(
    ("note", "expected_total"),
    [("All times hand timed", HAND_TOTAL), ("Write h after each hand time", ELECTRONIC_TOTAL)],
)
def test_sheet_of_notes_applies_to_the_results(tmp_path, note, expected_total):
    path = tmp_path / "results.xlsx"
    build_workbook({"Results": [HEADER, ANA], "Notes": [[note]]}).save(path)
    assert list(heptascore.score(path)["total"]) == [expected_total]


@pytest.mark.parametrize("note", [["1981: all times hand timed"], [1981, "All times hand timed"]])
def test_note_that_names_a_sheet_applies_to_it_alone(tmp_path, note):
    path = tmp_path / "results.xlsx"
    build_workbook({"1981": [HEADER, ANA], "1990": [HEADER, EVA], "Notes": [note]}).save(path)
    assert list(heptascore.score(path)["total"]) == [HAND_TOTAL, ELECTRONIC_TOTAL]
    assert list(heptascore.score(path, sheet="1981")["total"]) == [HAND_TOTAL]
    assert list(heptascore.score(path, sheet="1990")["total"]) == [ELECTRONIC_TOTAL]


def test_note_that_names_a_heading_applies_to_its_table_alone():
    table = score_page("<h1>Results</h1><p>1990: all times hand timed</p><h2>1981</h2>{}<h2>1990</h2>{}")
    assert list(table["total"]) == [ELECTRONIC_TOTAL, HAND_TOTAL]


def test_text_before_the_main_heading_is_no_note():
    table = score_page("<html><div>Club night: all times hand timed</div><h1>Results</h1>{}")
    assert list(table["total"]) == [ELECTRONIC_TOTAL]


@pytest.mark.parametrize("file_name", ["export.xlsx", "export.json"])
def test_notices_of_an_export_are_not_read_as_notes(tmp_path, file_name):
    rows = [["Ana Ruiz", "13.6*", *ANA[2:4], "24.1*", *ANA[5:]], MIA]
    path = tmp_path / file_name
    heptascore.export(pd.DataFrame(rows, columns=HEADER), path, table="scores" if "json" in file_name else "comparison")
    assert list(heptascore.score(path)["total"])[:2] == [HAND_TOTAL, 5924]


@pytest.mark.parametrize(
    "members",
    [
        {"title": "York Open - all times hand timed"},
        {"timing": "hand"},
        {"hand_timed": True},
        {"notes": ["All times hand timed"]},
        {"meta": {"note": "All times hand timed"}},
    ],
)
def test_text_beside_the_rows_of_json_is_a_note(members):
    text = json.dumps({**members, "results": [dict(zip(HEADER, ANA, strict=True))]})
    assert list(heptascore.score(io.StringIO(text))["total"]) == [HAND_TOTAL]


@pytest.mark.parametrize(
    "serialize",
    [
        lambda frame: frame.to_json(),
        lambda frame: frame.set_index("athlete").to_json(),
        lambda frame: json.dumps(frame.to_dict("list")),
    ],
    ids=["default", "names in the index", "lists"],
)
def test_json_object_of_columns_is_read(serialize):
    text = serialize(pd.read_csv(CLEAN))
    assert get_values_by_athlete(heptascore.score(io.StringIO(text))) == CLEAN_TOTALS
