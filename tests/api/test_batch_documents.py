"""A group has the same findings and the same table in a batch as when it is read alone."""

import re

import numpy as np
import pandas as pd
import pytest

import heptascore
from heptascore.output.table import Table, build_text_column

pytestmark = pytest.mark.filterwarnings("ignore")

EVENTS = ["100mH", "HJ", "SP", "200m", "LJ", "JT", "800m"]
# Seoul 1988, with the published totals.
ATHLETES = [
    ["Joyner-Kersee", "12.69", "1.86", "15.80", "22.56", "7.27", "45.66", "2:08.51", "7291", "1", "11"],
    ["John", "12.85", "1.80", "16.23", "23.65", "6.71", "42.56", "2:06.12", "6897", "2", "12"],
    ["Behmer", "13.20", "1.83", "14.20", "23.10", "6.68", "44.54", "2:04.20", "6858", "3", "13"],
    ["Sablovskaite", "13.61", "1.80", "15.23", "23.92", "6.25", "42.78", "2:12.24", "6456", "4", "14"],
]
# By meet: the (row index, column, value) of each changed cell.
CHANGES = {
    "clean": [],
    "same": [],
    "total": [(0, "total", "6456")],
    "neighbour": [(1, "total", "7291")],
    "place": [(1, "place", "3"), (2, "place", "2")],
    "bib": [(3, "bib", "11")],
    "name": [(3, "athlete", "JOHN")],
    "timing": [(0, "200m", "22.5h"), (0, "total", "")],
    "repeat": [(3, event, mark) for event, mark in zip(EVENTS[:6], ATHLETES[2][1:7], strict=True)],
    "sparse": [(3, "800m", "DNS"), (3, "total", ""), (3, "place", "")],
    "incomplete": [(2, "HJ", "")],
    "wind": [(0, "LJ wind", "2.5")],
    "lettered": [(0, "bib", "A1")],
}


@pytest.fixture(params=["consecutive", "interleaved"])
def meets(request):
    frames = []
    for name, changes in CHANGES.items():
        frame = pd.DataFrame(ATHLETES, columns=["athlete", *EVENTS, "total", "place", "bib"])
        frame = frame.assign(**{"LJ wind": "", "meet": name})
        for row_index, column, value in changes:
            frame.loc[row_index, column] = value
        frames.append(frame)
    meets = pd.concat(frames)
    if request.param == "interleaved":
        meets = meets.iloc[np.argsort(meets.index, kind="stable")]
    return meets.reset_index(drop=True)


def test_findings_stay_within_their_group(meets):
    findings = heptascore.check(meets, by="meet")
    kinds = findings.groupby("group")["kind"].agg(set).to_dict()
    assert not kinds.keys() & {"clean", "same", "wind", "lettered", "sparse"}
    for kind in ("total", "place", "bib", "name", "timing", "repeat"):
        assert kind in kinds[kind]
    messages = findings.groupby("group")["message"].agg(" ".join)
    # The row before the first athlete of "total" has that total, but it is in another group.
    assert "neighbour" not in messages["total"]
    assert "it is also the total of Joyner-Kersee" in messages["neighbour"]


def find_tables(page):
    """Return the markup of each table of athletes, without the group's name and the row numbers."""
    tables = re.findall(r'<div class="sheet.*?</table>', page, re.DOTALL)
    variable_parts = r' data-(?:who|group|title)="[^"]*"|(?<=<caption>)\w+\. '
    return [re.sub(variable_parts, "", table) for table in tables if "data-who" in table]


@pytest.mark.parametrize("command", ["score", "score --top 2", "compare --method equal"])
def test_each_table_of_a_page_is_that_of_its_group_alone(cli, meets, command):
    def render_tables(frame, *options):
        result = cli(*command.split(), "-", "--format", "html", *options, stdin=frame.to_csv(index=False))
        return find_tables(result.stdout)

    expected_tables = [render_tables(meets[meets["meet"] == name])[0] for name in CHANGES]
    assert render_tables(meets, "--by", "meet") == expected_tables


def test_publishing_keeps_a_shared_list_of_columns():
    """The writers recognize the tables of one layout by that list."""
    table = Table("Title", [build_text_column("athlete", "Athlete", ["Ana"])])
    assert table.to_published().columns is table.columns
