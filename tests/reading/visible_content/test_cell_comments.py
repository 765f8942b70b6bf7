"""A comment on a cell is refused if it could change a result, and is otherwise ignored."""

import pytest
from odf import opendocument
from odf.office import Annotation
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl.comments import Comment
from support import CLEAN_ROWS, CLEAN_TOTALS, build_workbook
from visible_content_support import read_totals, save_workbook

from heptascore import HeptascoreError

RACE_INDEX = CLEAN_ROWS[0].index("200m")


def save_xlsx(directory, rows, comment):
    workbook = build_workbook({"Results": rows})
    workbook.active.cell(2, RACE_INDEX + 1).comment = Comment(comment, "Referee")
    return save_workbook(workbook, directory)


def save_ods(directory, rows, comment):
    table = Table(name="Results")
    for row_index, values in enumerate(rows):
        row = TableRow(parent=table)
        for column_index, value in enumerate(values):
            cell = TableCell(valuetype="string", parent=row)
            if (row_index, column_index) == (1, RACE_INDEX):
                annotation = Annotation(parent=cell)
                for line in comment.splitlines():
                    P(text=line, parent=annotation)
            P(text=value, parent=cell)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(table)
    document.save(directory / "results.ods")
    return directory / "results.ods"


@pytest.fixture(params=[save_xlsx, save_ods])
def save_with_comment(request, tmp_path):
    return lambda comment, rows=CLEAN_ROWS: request.param(tmp_path, rows, comment)


@pytest.mark.parametrize("comment", ["DQ", "Referee:\nlane infringement, DQ", "guest", "hand timed"])
def test_comment_that_could_change_a_result_is_refused(save_with_comment, comment):
    with pytest.raises(HeptascoreError, match=comment.splitlines()[-1]):
        read_totals(save_with_comment(comment))


@pytest.mark.parametrize("comment", ["PB", "meeting record", "Tom Guest:\nchecked", "DQ overturned", "sore hand"])
def test_harmless_comment_changes_nothing(save_with_comment, comment):
    assert read_totals(save_with_comment(comment))[0] == CLEAN_TOTALS


def test_comment_may_explain_the_status_in_its_cell(save_with_comment):
    rows = [list(row) for row in CLEAN_ROWS]
    rows[1][RACE_INDEX] = "DQ"
    assert read_totals(save_with_comment("DQ, lane infringement", rows))[0]["Ana Ruiz"] < CLEAN_TOTALS["Ana Ruiz"]


def save_with_heading_comment(directory, comment):
    workbook = build_workbook({"Results": CLEAN_ROWS})
    workbook.active.cell(1, RACE_INDEX + 1).comment = Comment(comment, "Referee")
    return save_workbook(workbook, directory)


@pytest.mark.parametrize("comment", ["hand timed", "Referee:\nheat 2 was hand timed"])
def test_hand_timing_comment_on_a_heading_is_refused_until_the_races_are_named(tmp_path, comment):
    path = save_with_heading_comment(tmp_path, comment)
    with pytest.raises(HeptascoreError, match="mentions hand timing"):
        read_totals(path)
    assert read_totals(path, hand_timed="none")[0] == CLEAN_TOTALS


@pytest.mark.parametrize("comment", ["h = hand timed", "Add h to a hand time", "not hand timed", "DNF, DQ or a time"])
def test_harmless_comment_on_a_heading_changes_nothing(tmp_path, comment):
    assert read_totals(save_with_heading_comment(tmp_path, comment))[0] == CLEAN_TOTALS
