"""Titles and headings name the method in use, and say "PCA" only of a method that uses one."""

import re

import openpyxl
import pandas as pd
import pytest
from support import CLEAN, CLEAN_TOTALS, SEOUL, get_values_by_athlete

import heptascore

pytestmark = pytest.mark.filterwarnings("ignore::heptascore.HeptascoreWarning")

PCA_LABEL = re.compile(r"PCA\s+(rank|score|leader)")


@pytest.fixture
def meets():
    """Return a meet with an unranked athlete, a whole meet, and a meet that is too small to rank."""
    seoul = pd.read_csv(SEOUL, dtype=str).replace("42.56", "NM")
    return seoul.assign(meet=["A"] * 12 + ["B"] * 12 + ["C"])


@pytest.mark.parametrize("extension", ["txt", "md", "tex", "html"])
@pytest.mark.parametrize("options", [{"where": "meet=A"}, {"by": "meet"}])
def test_equal_method_is_not_called_pca(meets, tmp_path, extension, options):
    path = tmp_path / f"comparison.{extension}"
    heptascore.compare(meets, method="equal", **options).export(path)
    text = path.read_text("utf-8")
    assert "official and equal-weight rankings" in text
    assert not PCA_LABEL.search(text)


def test_workbook_has_the_headings_of_the_equal_method(meets, tmp_path):
    path = tmp_path / "comparison.xlsx"
    heptascore.compare(meets, by="meet", method="equal").export(path)
    cells = {str(value) for sheet in openpyxl.load_workbook(path) for row in sheet.values for value in row}
    assert {"Equal score", "Equal rank", "Equal-weight leader", "No equal-weight rank"} <= cells
    assert not any(map(PCA_LABEL.search, cells))


def test_workbook_of_the_equal_method_reads_back(tmp_path):
    path = tmp_path / "comparison.xlsx"
    heptascore.compare(pd.read_csv(CLEAN).assign(meet=list("AABB")), by="meet", method="equal").export(path)
    scores = heptascore.score(path)
    assert get_values_by_athlete(scores) == CLEAN_TOTALS
    assert "recorded_total" not in scores


def test_column_keys_do_not_depend_on_the_method(meets):
    result = heptascore.compare(meets, by="meet", method="equal")
    assert {"pca_score", "pca_rank", "no_pca_rank_because"} <= set(result.table)
    assert "pca_leader" in result.groups


def test_reference_method_is_called_pca(meets):
    text = repr(heptascore.compare(meets, by="meet", method="reference"))
    assert "official and PCA rankings" in text
    assert "Agreement of the PCA score with the totals" in text
