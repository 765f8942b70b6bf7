"""Conditional formats in an xls workbook that LibreOffice saved. Each sheet is clean.csv with a note and one rule."""

import re
from pathlib import Path

import pytest
from support import CLEAN_TOTALS
from visible_content_support import read_totals

from heptascore import HeptascoreError

PATH = Path(__file__).parent / "files" / "rules-and-colors.xls"


@pytest.mark.parametrize(
    ("sheet", "row_number", "formula"),
    [
        ("Flag", 3, '$I2="x"'),
        ("Search", 3, 'ISNUMBER(SEARCH("out",$I2))'),
        ("Next row", 2, '$I3="DQ"'),
        ("Cell value", 3, 'I2="out"'),
        ("Other function", 2, "(not decoded)"),
        ("Chart", 3, '$I2="x"'),
    ],
)
def test_rule_that_may_apply_is_rejected(sheet, row_number, formula):
    with pytest.raises(HeptascoreError, match=re.escape(f"cells in row {row_number}, by the rule {formula}.")):
        read_totals(PATH, sheet=sheet)


@pytest.mark.parametrize("sheet", ["No flag", "Status", "Search without match", "Bold"])
def test_rule_that_strikes_out_no_result_is_harmless(sheet):
    assert read_totals(PATH, sheet=sheet)[0] == CLEAN_TOTALS
