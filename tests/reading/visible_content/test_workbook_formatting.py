"""Strike-through, hidden rows and array formulas in xlsx, ods and xls workbooks."""

import pytest
import xlsxwriter
import xlwt
from odf import opendocument
from odf.style import Style, TextProperties
from odf.table import Table, TableCell, TableRow
from odf.text import P, Span
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table as WorksheetTable
from support import CLEAN_ROWS, CLEAN_TOTALS, build_workbook, get_values_by_athlete
from visible_content_support import ANA, HEADER, TOTALS_WITHOUT_ANA, WRONG_RESULTS_DIRECTORY, read_totals, save_workbook

import heptascore
from heptascore import HeptascoreError
from heptascore.reading.formats.workbooks.xlsx_plain_rows import remove_plain_rows

JAVELIN_INDEX = HEADER.index("JT")


@pytest.fixture
def workbook():
    return build_workbook({"Results": CLEAN_ROWS})


def assert_ana_is_left_out(path):
    totals, notices = read_totals(path)
    assert totals == TOTALS_WITHOUT_ANA
    assert "Ana Ruiz (row 2)" in notices


def get_ana_status(path):
    return get_values_by_athlete(heptascore.score(path), "status")["Ana Ruiz"]


@pytest.mark.parametrize("is_struck", [True, False])
def test_xlsx_struck_row_is_left_out(workbook, tmp_path, is_struck):
    for cell in workbook.active[2]:
        cell.font = Font(strike=is_struck)
    totals, notices = read_totals(save_workbook(workbook, tmp_path))
    assert totals == (TOTALS_WITHOUT_ANA if is_struck else CLEAN_TOTALS)
    assert ("Ana Ruiz (row 2)" in notices) is is_struck


def test_xlsx_struck_mark_is_empty(workbook, tmp_path):
    workbook.active["C2"].font = Font(strike=True)
    assert get_ana_status(save_workbook(workbook, tmp_path)) == "incomplete"


def test_xlsx_struck_name_with_marks_is_rejected(workbook, tmp_path):
    workbook.active["A2"].font = Font(strike=True)
    with pytest.raises(HeptascoreError, match='"Ana Ruiz" in row 2'):
        heptascore.score(save_workbook(workbook, tmp_path))


def test_struck_athlete_of_a_transposed_table_is_left_out(tmp_path):
    workbook = build_workbook({"Results": list(zip(*CLEAN_ROWS, strict=True))})
    for cell in workbook.active["B"]:
        cell.font = Font(strike=True)
    totals, notices = read_totals(save_workbook(workbook, tmp_path))
    assert totals == TOTALS_WITHOUT_ANA
    assert "Ana Ruiz" in notices


def test_xlsx_inline_runs_are_read_as_displayed(workbook, tmp_path):
    workbook.active["G2"] = CellRichText(TextBlock(InlineFont(strike=True), "55.00"), " 45.00")
    workbook.active["B2"] = CellRichText("13.6", TextBlock(InlineFont(vertAlign="superscript"), "9"))
    assert read_totals(save_workbook(workbook, tmp_path))[0] == CLEAN_TOTALS


def test_xlsx_shared_run_overrides_the_cell_font(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row_index, row in enumerate(CLEAN_ROWS):
            sheet.write_row(row_index, 0, row)
        struck = book.add_format({"font_strikeout": True})
        sheet.write_rich_string(1, JAVELIN_INDEX, "55.00 ", book.add_format({"bold": True}), "45.00", struck)
    assert read_totals(tmp_path / "a.xlsx")[0] == CLEAN_TOTALS


@pytest.mark.parametrize("has_inactive_filter", [False, True])
def test_xlsx_row_hidden_by_hand_is_left_out(workbook, tmp_path, has_inactive_filter):
    workbook.active.row_dimensions[2].hidden = True
    if has_inactive_filter:
        workbook.active.auto_filter.ref = "A1:H5"
    assert_ana_is_left_out(save_workbook(workbook, tmp_path))


@pytest.mark.parametrize("is_in_table", [False, True])
def test_xlsx_filtered_row_is_scored(workbook, tmp_path, is_in_table):
    sheet = workbook.active
    sheet.row_dimensions[2].hidden = True
    auto_filter = AutoFilter(ref="A1:H5")
    auto_filter.add_filter_column(0, list(TOTALS_WITHOUT_ANA))
    if is_in_table:
        sheet.add_table(WorksheetTable(displayName="Results", ref="A1:H5", autoFilter=auto_filter))
    else:
        sheet.auto_filter = auto_filter
    expected_notice = "Hidden rows are scored like the rest: Ana Ruiz (row 2)."
    assert read_totals(save_workbook(workbook, tmp_path)) == (CLEAN_TOTALS, expected_notice)


def test_xlsx_hidden_column_and_header_are_read(workbook, tmp_path):
    workbook.active.column_dimensions["C"].hidden = True
    workbook.active.row_dimensions[1].hidden = True
    assert read_totals(save_workbook(workbook, tmp_path)) == (CLEAN_TOTALS, "")


def test_xlsx_zero_in_a_spill_range_is_empty():
    scores = heptascore.score(WRONG_RESULTS_DIRECTORY / "array-formula-zero.xlsx")
    assert get_values_by_athlete(scores, "status")["Mia Berg"] == "incomplete"


def test_xlsx_typed_zero_below_an_array_formula_is_a_no_mark(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row_index, row in enumerate(CLEAN_ROWS):
            sheet.write_row(row_index, 0, row)
        sheet.write_array_formula("D2:D3", "{=X2:X3}", None, 14.8)
        sheet.write_number("D4", 0)
    statuses = get_values_by_athlete(heptascore.score(tmp_path / "a.xlsx"), "status")
    assert (statuses["Zoë O’Neil"], statuses["Mia Berg"]) == ("incomplete", "ok")


def build_ods_cell(*contents, **attributes):
    cell = TableCell(**{"valuetype": "string", **attributes})
    paragraph = P()
    for content in contents:
        if isinstance(content, str):
            paragraph.addText(content)
        else:
            paragraph.addElement(content)
    cell.addElement(paragraph)
    return cell


def write_ods(directory, cells_by_position, **ana_row_attributes):
    """Return the path of an ods file of `CLEAN_ROWS`, with some cells replaced, by row index and column index."""
    document = opendocument.OpenDocumentSpreadsheet()
    for name, family in (("StruckCell", "table-cell"), ("StruckText", "text")):
        style = Style(name=name, family=family)
        style.addElement(TextProperties(textlinethroughstyle="solid"))
        document.styles.addElement(style)
    document.automaticstyles.addElement(Style(name="Derived", family="table-cell", parentstylename="StruckCell"))
    sheet = Table(name="Results")
    for row_index, values in enumerate(CLEAN_ROWS):
        row = TableRow(**ana_row_attributes) if values == ANA else TableRow()
        for column_index, value in enumerate(values):
            row.addElement(cells_by_position.get((row_index, column_index)) or build_ods_cell(value))
        sheet.addElement(row)
    document.spreadsheet.addElement(sheet)
    document.save(directory / "results.ods")
    return directory / "results.ods"


def test_ods_struck_row_is_left_out(tmp_path):
    cells = {(1, index): build_ods_cell(text, stylename="Derived") for index, text in enumerate(ANA)}
    assert_ana_is_left_out(write_ods(tmp_path, cells))


def test_ods_row_hidden_by_hand_is_left_out(tmp_path):
    assert_ana_is_left_out(write_ods(tmp_path, {}, visibility="collapse"))


def test_ods_struck_span_is_removed(tmp_path):
    cell = build_ods_cell(Span(stylename="StruckText", text="55.00"), " 45.00")
    assert read_totals(write_ods(tmp_path, {(1, JAVELIN_INDEX): cell}))[0] == CLEAN_TOTALS


def test_ods_zero_in_an_array_formula_is_empty(tmp_path):
    matrix = {"formula": "of:=[.X2:.X3]", "numbermatrixrowsspanned": 2, "numbermatrixcolumnsspanned": 1}
    cells = {
        (1, 3): build_ods_cell("14.8", valuetype="float", value="14.8", **matrix),
        (2, 3): build_ods_cell("0", valuetype="float", value="0"),
        (3, 3): build_ods_cell("0", valuetype="float", value="0"),
    }
    statuses = get_values_by_athlete(heptascore.score(write_ods(tmp_path, cells)), "status")
    assert (statuses["Zoë O’Neil"], statuses["Mia Berg"]) == ("incomplete", "ok")


@pytest.mark.parametrize("formatting", ["struck row", "hidden row", "struck run"])
def test_xls_formatting_is_applied(tmp_path, formatting):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Results", cell_overwrite_ok=True)
    for row_index, row in enumerate(CLEAN_ROWS):
        is_struck = formatting == "struck row" and row == ANA
        for column_index, text in enumerate(row):
            sheet.write(row_index, column_index, text, xlwt.easyxf(f"font: struck_out {is_struck}"))
    sheet.row(1).hidden = formatting == "hidden row"
    if formatting == "struck run":
        sheet.write_rich_text(1, JAVELIN_INDEX, [("55.00", xlwt.easyfont("struck_out on")), " 45.00"])
    book.save(tmp_path / "a.xls")
    expected = CLEAN_TOTALS if formatting == "struck run" else TOTALS_WITHOUT_ANA
    assert read_totals(tmp_path / "a.xls")[0] == expected


@pytest.mark.parametrize(("max_cell_count", "is_reduced"), [(2 * 26, True), (2 * 26 - 1, False)])
def test_plain_rows_are_skipped_only_within_the_size_limit(max_cell_count, is_reduced):
    last_row = b'<row r="2"><c r="A2"><v>1</v></c></row>'
    sheet_xml = b'<row r="1"><c r="Z1"><v>1</v></c></row>' + last_row
    assert remove_plain_rows(sheet_xml, max_cell_count) == (last_row if is_reduced else sheet_xml)


def test_xlsx_distant_column_in_the_first_row_is_rejected(workbook, tmp_path):
    workbook.active["XFD1"] = 1
    workbook.active["A1000"] = 1
    with pytest.raises(HeptascoreError, match="up to row 1,000 and column 16,384"):
        heptascore.score(save_workbook(workbook, tmp_path))


def test_xlsx_zero_of_an_ordinary_formula_is_empty(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row_index, row in enumerate(CLEAN_ROWS):
            sheet.write_row(row_index, 0, row)
        sheet.write_formula("D2", "=MAX(X2:Z2)", None, 0)
    assert get_ana_status(tmp_path / "a.xlsx") == "incomplete"
