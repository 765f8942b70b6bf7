"""Comments and formulas in an xls workbook that LibreOffice 7.4 saved. Each sheet is clean.csv with one change."""

from pathlib import Path

import pytest
from support import CLEAN_TOTALS, get_values_by_athlete
from visible_content_support import read_totals

import heptascore
from heptascore import HeptascoreError

PATH = Path(__file__).parent / "files" / "comments-and-formulas.xls"


@pytest.mark.parametrize(("sheet", "expected"), [("Formula zero", "incomplete"), ("Typed zero", "ok")])
def test_only_the_zero_of_a_formula_is_empty(sheet, expected):
    assert get_values_by_athlete(heptascore.score(PATH, sheet=sheet), "status")["Ana Ruiz"] == expected


def test_comment_that_could_change_a_result_is_refused():
    with pytest.raises(HeptascoreError, match=r"Ana Ruiz.*DQ"):
        heptascore.score(PATH, sheet="Status comment")


def test_harmless_comment_changes_nothing():
    assert read_totals(PATH, sheet="Harmless comment")[0] == CLEAN_TOTALS
