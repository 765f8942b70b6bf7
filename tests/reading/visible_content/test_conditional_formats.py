"""A conditional format that may strike out a result is refused, unless the cells show that it is harmless."""

from pathlib import Path

import pytest
from odf import opendocument
from odf.style import Map, Style, TextProperties
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Font
from support import CLEAN_ROWS, CLEAN_TOTALS, build_workbook
from visible_content_support import read_totals, save_workbook

from heptascore import HeptascoreError

STRUCK = Font(strike=True)
FILES_DIRECTORY = Path(__file__).parent / "files"


def build_rows(note):
    return [[*row, cell] for row, cell in zip(CLEAN_ROWS, ["Notes", "", note, "", ""], strict=True)]


def save_xlsx(directory, rows, rule, reference="A2:I99"):
    workbook = build_workbook({"Results": rows})
    workbook.active.conditional_formatting.add(reference, rule)
    return save_workbook(workbook, directory)


@pytest.mark.parametrize(
    ("formula", "note", "row_number"),
    [
        ('$I2="x"', "X", 3),
        ('$I2<>""', "left early", 3),
        ("$I2=TRUE", True, 3),
        ('OR($I2="DQ",$I2="out")', "out", 3),
        ('ISNUMBER(SEARCH("out",$I2))', "ruled out", 3),
        ('$I3="DQ"', "DQ", 2),
        ("$B2>16", "", 2),
    ],
)
def test_rule_that_may_apply_is_refused(tmp_path, formula, note, row_number):
    path = save_xlsx(tmp_path, build_rows(note), FormulaRule([formula], font=STRUCK))
    with pytest.raises(HeptascoreError, match=f"conditional format that may strike out cells in row {row_number}"):
        read_totals(path)


@pytest.mark.parametrize(
    ("formula", "note"),
    [('$I2="x"', "PB"), ('$I2<>""', ""), ("$I2=TRUE", False), ('OR($I2="DQ", $I2="DNF")', "DQ"), ('$I2<>""', "guest")],
)
def test_rule_without_a_match_or_for_a_status_is_harmless(tmp_path, formula, note):
    path = save_xlsx(tmp_path, build_rows(note), FormulaRule([formula], font=STRUCK))
    assert read_totals(path)[0] == CLEAN_TOTALS


@pytest.mark.parametrize(("font", "reference"), [(Font(bold=True), "A2:H9"), (STRUCK, "K2:K9"), (STRUCK, "A1:H1")])
def test_rule_that_strikes_out_no_result_is_harmless(tmp_path, font, reference):
    path = save_xlsx(tmp_path, CLEAN_ROWS, FormulaRule(["$B2>16"], font=font), reference)
    assert read_totals(path)[0] == CLEAN_TOTALS


def test_rule_that_strikes_out_a_foul_is_harmless(tmp_path):
    rows = [[cell.replace("14.80", "X") for cell in row] for row in CLEAN_ROWS]
    path = save_xlsx(tmp_path, rows, CellIsRule("equal", ['"X"'], font=STRUCK), "B2:H9")
    assert read_totals(path)[0]["Ana Ruiz"] == CLEAN_TOTALS["Ana Ruiz"] - 848


def test_rule_in_a_sheet_without_results_is_harmless(tmp_path):
    workbook = build_workbook({"Results": CLEAN_ROWS, "Costs": [["Item", "Cost", "Paid"], ["Medals", "paid", 12.5]]})
    workbook["Costs"].conditional_formatting.add("A2:C9", FormulaRule(['$B2="paid"'], font=STRUCK))
    assert read_totals(save_workbook(workbook, tmp_path))[0] == CLEAN_TOTALS


def test_rule_in_a_transposed_sheet_is_refused(tmp_path):
    path = save_xlsx(tmp_path, list(zip(*CLEAN_ROWS, strict=True)), FormulaRule(["B$2>16"], font=STRUCK), "B1:E8")
    with pytest.raises(HeptascoreError, match="conditional format"):
        read_totals(path)


def save_ods(directory, rows):
    document = opendocument.OpenDocumentSpreadsheet()
    struck = Style(name="Struck", family="table-cell", parent=document.styles)
    TextProperties(textlinethroughstyle="solid", parent=struck)
    conditional = Style(name="ce1", family="table-cell", parent=document.automaticstyles)
    condition = 'is-true-formula([.$I2]="x")'
    Map(condition=condition, applystylename="Struck", basecelladdress="Results.A2", parent=conditional)
    table = Table(name="Results", parent=document.spreadsheet)
    for values in rows:
        row = TableRow(parent=table)
        for value in values:
            P(text=value, parent=TableCell(valuetype="string", stylename="ce1", parent=row))
    document.save(directory / "results.ods")
    return directory / "results.ods"


def test_ods_rule_in_a_cell_style_is_refused_only_with_a_match(tmp_path):
    assert read_totals(save_ods(tmp_path, build_rows("PB")))[0] == CLEAN_TOTALS
    with pytest.raises(HeptascoreError, match="strike out cells in row 3"):
        read_totals(save_ods(tmp_path, build_rows("x")))


def test_libreoffice_rule_is_refused_only_with_a_match():
    """LibreOffice 7.4 saved the file. Both sheets have rules for `x` and `DQ`, and only Flagged has an `x`."""
    path = FILES_DIRECTORY / "conditional-strike.ods"
    assert read_totals(path, sheet="Day's results")[0] == CLEAN_TOTALS
    with pytest.raises(HeptascoreError, match="strike out cells in row 3"):
        read_totals(path, sheet="Flagged")
