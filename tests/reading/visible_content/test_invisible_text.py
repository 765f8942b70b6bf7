"""A result that has the colour of its background is rejected. Other colours change nothing."""

from pathlib import Path

import pytest
from openpyxl.styles import Color, Font, PatternFill
from support import CLEAN_ROWS, CLEAN_TOTALS, build_workbook
from visible_content_support import (
    ANA,
    IDA,
    MIA,
    ZOE,
    read_totals,
    render_page,
    render_row,
    render_table,
    save_workbook,
)

from heptascore import HeptascoreError

FILES_DIRECTORY = Path(__file__).parent / "files"
STYLE_SHEET_LINK = '<link rel="stylesheet" href="site.css">'


def save_colored_workbook(directory, reference, text_color, fill_color=None):
    workbook = build_workbook({"Results": CLEAN_ROWS})
    for row in workbook.active[reference]:
        for cell in row:
            cell.font = Font(color=text_color)
            if fill_color:
                cell.fill = PatternFill("solid", fgColor=fill_color)
    return save_workbook(workbook, directory)


def save_page(directory, row_attributes, head=""):
    path = directory / "results.html"
    path.write_text(render_page(render_table(render_row(ANA, row_attributes), ZOE, MIA, IDA), head), "utf-8")
    return path


@pytest.mark.parametrize(
    ("text_color", "fill_color"),
    [("FFFFFF", None), (Color(theme=0), None), (Color(theme=0), "FFFFFF"), (Color(theme=4), Color(theme=4))],
)
def test_invisible_row_in_xlsx_is_rejected(tmp_path, text_color, fill_color):
    with pytest.raises(HeptascoreError, match=r'row 2 that is invisible.*"Ana Ruiz"'):
        read_totals(save_colored_workbook(tmp_path, "A2:H2", text_color, fill_color))


@pytest.mark.parametrize(
    ("reference", "text_color", "fill_color"),
    [
        ("A2:H2", "FFFFFF", "CD7F32"),
        ("A2:H2", Color(theme=4), Color(theme=4, tint=0.8)),
        ("A1:H1", "FFFFFF", None),
        ("H2:H5", "FFFFFF", None),
        ("J2:J3", "FFFFFF", None),
    ],
    ids=["medal", "tinted band", "header", "whole column", "empty cells"],
)
def test_other_colors_in_xlsx_are_harmless(tmp_path, reference, text_color, fill_color):
    assert read_totals(save_colored_workbook(tmp_path, reference, text_color, fill_color))[0] == CLEAN_TOTALS


@pytest.mark.parametrize("file_name", ["rules-and-colors.xls", "rules-and-colors.ods"])
def test_only_invisible_cell_from_libreoffice_is_rejected(file_name):
    assert read_totals(FILES_DIRECTORY / file_name, sheet="Medal color")[0] == CLEAN_TOTALS
    for sheet in ("White text", "Same color"):
        with pytest.raises(HeptascoreError, match="row 3 that is invisible"):
            read_totals(FILES_DIRECTORY / file_name, sheet=sheet)


@pytest.mark.parametrize(
    ("row_attributes", "head"),
    [
        ('style="color: #FFF"', ""),
        ('style="color: transparent"', STYLE_SHEET_LINK),
        ('style="color: red" bgcolor="#ff0000"', ""),
        ('class="a"', "<style>table { background: #eee } .a td { color: rgb(238, 238, 238) }</style>"),
    ],
)
def test_invisible_row_in_page_is_rejected(tmp_path, row_attributes, head):
    with pytest.raises(HeptascoreError, match='colour of its background: "Ana Ruiz"'):
        read_totals(save_page(tmp_path, row_attributes, head))


@pytest.mark.parametrize(
    ("row_attributes", "head"),
    [
        ('style="color: white; background: #cd7f32"', ""),
        ('style="color: white; background: url(gold.png)"', ""),
        ('style="color: white"', STYLE_SHEET_LINK + "<style>body { background: white }</style>"),
        ("", "<style>body { color: white; background: black } tr:nth-child(odd) { background: #333 }</style>"),
    ],
)
def test_other_colors_in_page_are_harmless(tmp_path, row_attributes, head):
    assert read_totals(save_page(tmp_path, row_attributes, head))[0] == CLEAN_TOTALS
