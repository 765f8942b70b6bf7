"""Errors and less common content of xls, Parquet, JSON Lines, Arrow and general numeric tables."""

import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
import xlwt
from support import CLEAN, CLEAN_ROWS, build_workbook

import heptascore
from heptascore import HeptascoreError, HeptascoreWarning

NUMBER_ROWS = [["name", "x", "y"], ["a", 1.5, 2.5], ["b", 2.5, 1.5], ["c", 3.5, 7.5], ["d", 4.5, 3.5]]
MATRIX_TEXT = "v,a,b,c\na,1,.5,.2\nb,.5,1,.3\nc,.2,.3,1\n"


def write_number_sheet(path, *, row_style=None, is_hidden=False):
    """Write `NUMBER_ROWS`, in which row 3 has the XlsxWriter format `row_style` and may be hidden."""
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for row_index, row in enumerate(NUMBER_ROWS):
            sheet.write_row(row_index, 0, row, workbook.add_format(row_style) if row_index == 2 else None)
        sheet.set_row(2, options={"hidden": is_hidden})
    return path


def test_xls_cell_merged_over_rows_applies_to_each(tmp_path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Results")
    for row_index, row in enumerate([[*CLEAN_ROWS[0], "notes"], *CLEAN_ROWS[1:]]):
        for column_index, text in enumerate(row):
            sheet.write(row_index, column_index, text)
    notes_index = len(CLEAN_ROWS[0])
    sheet.write_merge(1, 2, notes_index, notes_index, "guest")
    workbook.save(tmp_path / "results.xls")
    scores = heptascore.score(tmp_path / "results.xls")
    assert set(scores["athlete"][scores["place"].isna()]) == {CLEAN_ROWS[1][0], CLEAN_ROWS[2][0]}


def test_sheet_option_for_parquet_names_the_option(tmp_path):
    pd.read_csv(CLEAN).to_parquet(tmp_path / "results.parquet")
    with pytest.raises(HeptascoreError, match=r"has no sheets\. Leave out sheet="):
        heptascore.score(tmp_path / "results.parquet", sheet="Results")


def test_json_lines_error_has_the_line_number_of_the_file(write_file):
    with pytest.raises(HeptascoreError, match="line 4 column 8"):
        heptascore.score(write_file('{"HJ": 1.7}\n{"HJ": 1.8}\n\n{"HJ": oops}\n'))


def test_arrow_column_is_not_a_source():
    with pytest.raises(TypeError, match="not ChunkedArray"):
        heptascore.score(pa.chunked_array([[1.7, 1.8]]))


@pytest.mark.parametrize("formatting", [{"is_hidden": True}, {"row_style": {"font_strikeout": True}}])
def test_pca_omits_and_reports_a_hidden_or_struck_row(tmp_path, formatting):
    with pytest.warns(HeptascoreWarning, match=r"1 row as struck out or hidden: .*\(row 3\)"):
        fit = heptascore.fit_pca(write_number_sheet(tmp_path / "numbers.xlsx", **formatting))
    assert len(fit.scores) == 3


def test_pca_rejects_invisible_numbers(tmp_path):
    with pytest.raises(HeptascoreError, match="row 3 that is invisible"):
        heptascore.fit_pca(write_number_sheet(tmp_path / "numbers.xlsx", row_style={"font_color": "white"}))


def test_pca_reports_a_total_row_as_such(write_file):
    with pytest.warns(HeptascoreWarning, match=r"1 row of totals or means: Total \(row 5\)"):
        heptascore.fit_pca(write_file("name,x,y\na,1.5,2\nb,2.5,1\nc,3,7\nTotal,7,10\n"))


def test_matrix_variable_that_is_named_twice_is_used_once(write_file):
    assert heptascore.fit_pca(write_file(MATRIX_TEXT), columns=["a", "a", "b"]).loadings.index.tolist() == ["a", "b"]


@pytest.mark.parametrize("columns", [["v"], ["v", "a"]])
def test_matrix_needs_two_selected_variables(write_file, columns):
    with pytest.raises(HeptascoreError, match="at least 2 variables"):
        heptascore.fit_pca(write_file(MATRIX_TEXT), columns=columns)


def test_pca_fits_and_reports_a_filtered_row(tmp_path):
    workbook = build_workbook({"Sites": [["depth", "flow"], [1, 4], [2, 1], [5, 3], [4, 8]]})
    workbook.active.row_dimensions[3].hidden = True
    workbook.active.auto_filter.ref = "A1:B5"
    workbook.active.auto_filter.add_filter_column(0, ["1", "4", "5"])
    workbook.save(tmp_path / "sites.xlsx")
    with pytest.warns(HeptascoreWarning, match=r"includes 1 row that a filter hides: .*\(row 3\)"):
        assert len(heptascore.fit_pca(tmp_path / "sites.xlsx").scores) == 4
