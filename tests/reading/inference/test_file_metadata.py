"""Properties of a file other than its cell values: formulas, hidden rows, merged cells and the encoding."""

import re

import openpyxl
from inference_support import MISREAD_DIRECTORY
from odf import opendocument
from odf.table import Table, TableCell, TableRow
from odf.text import P
from support import CLEAN, CLEAN_ROWS, get_values_by_athlete

import heptascore


def build_ods_cell(text, formula=None):
    cell = TableCell(formula=formula, valuetype="float", value=text) if formula else TableCell(valuetype="string")
    cell.addElement(P(text=text))
    return cell


def test_ods_formula_zero_is_empty_and_filtered_row_is_reported(tmp_path):
    sheet = Table(name="Results")
    for row_index, values in enumerate(CLEAN_ROWS):
        row = TableRow(visibility="filter") if row_index == 2 else TableRow()
        for value in values:
            if value == "14.80":
                row.addElement(build_ods_cell("0", formula="of:=MAX([.X1:.Z1])"))
            else:
                row.addElement(build_ods_cell(value))
        sheet.addElement(row)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    path = tmp_path / "results.ods"
    document.save(path)

    table = heptascore.score(path)

    assert get_values_by_athlete(table, "status")["Ana Ruiz"] == "incomplete"
    assert "Hidden rows are scored like the rest: Zoë O’Neil (row 3)." in table.attrs["notices"]


def test_xlsx_uncalculated_formula_and_hidden_row_are_reported(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in CLEAN_ROWS:
        sheet.append(row)
    sheet.row_dimensions[4].hidden = True
    sheet["D2"] = "=MAX(14.8,14.2)"
    path = tmp_path / "results.xlsx"
    workbook.save(path)

    table = heptascore.score(path)

    assert get_values_by_athlete(table, "place") == {"Ida Holm": 1, "Zoë O’Neil": 2, "Ana Ruiz": None}
    assert re.search(r"never calculated, in row 2.*Left out.*Mia Berg \(row 4\)", " ".join(table.attrs["notices"]))


def test_merged_status_cell_applies_to_every_row(tmp_path):
    workbook = openpyxl.Workbook()
    for row, status in zip(CLEAN_ROWS, ["Status", "guest", None, None, None], strict=True):
        workbook.active.append([status, *row])
    workbook.active.merge_cells("A2:A3")
    path = tmp_path / "results.xlsx"
    workbook.save(path)
    assert heptascore.score(path)["status"].tolist() == ["ok", "ok", "guest", "guest"]


def test_only_guessed_encoding_gives_notice_with_sample_name(cli):
    path = MISREAD_DIRECTORY / "windows-1250.csv"
    assert 'read as Windows-1252, which gives "£ucja Wróbel"' in cli("score", path).stderr

    table = heptascore.score(path, encoding="cp1250")
    assert table["athlete"][0] == "Łucja Wróbel"
    assert table.attrs["notices"] == []
    assert heptascore.score(CLEAN).attrs["notices"] == []
