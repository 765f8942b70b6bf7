"""A class whose name suggests deletion is rejected if the page has a style sheet that cannot be fetched."""

import pytest
from support import CLEAN_TOTALS
from visible_content_support import ANA, IDA, MIA, ZOE, read_totals, render_page, render_row, render_table, replace_cell

from heptascore import HeptascoreError

LINK = '<link rel="stylesheet" href="site.css">'


def read_page(directory, first_row, head=LINK, footer=""):
    path = directory / "results.html"
    path.write_text(render_page(render_table(first_row, ZOE, MIA, IDA) + footer, head), "utf-8")
    return read_totals(path)[0]


@pytest.mark.parametrize("head", [LINK, '<style>@import "site.css";</style>'])
@pytest.mark.parametrize("class_names", ["deleted", "odd result--void", "isCancelled", "row_dq"])
def test_row_with_deletion_class_is_rejected(tmp_path, class_names, head):
    with pytest.raises(HeptascoreError, match=f'class "{class_names}" in the row "Ana Ruiz'):
        read_page(tmp_path, render_row(ANA, f'class="{class_names}"'), head)


def test_mark_with_deletion_class_is_rejected(tmp_path):
    with pytest.raises(HeptascoreError, match="external style sheet"):
        read_page(tmp_path, replace_cell(ANA, "JT", '<span class="annulled">45.00</span>'))


@pytest.mark.parametrize(("class_names", "head"), [("odd gold", LINK), ("avoid-break", LINK), ("deleted", "")])
def test_other_class_or_page_without_style_sheet_is_read(tmp_path, class_names, head):
    assert read_page(tmp_path, render_row(ANA, f'class="{class_names}"'), head) == CLEAN_TOTALS


def test_class_that_a_status_explains_is_harmless(tmp_path):
    totals = read_page(tmp_path, render_row(replace_cell(ANA, "JT", "DQ"), 'class="dq"'))
    assert totals["Ana Ruiz"] == CLEAN_TOTALS["Ana Ruiz"] - 763


def test_class_in_table_without_results_is_harmless(tmp_path):
    footer = '<h2>Shop</h2><table><tr><th>Item<th>Price<tr class="removed"><td>Cap<td>12.50</table>'
    assert read_page(tmp_path, ANA, footer=footer) == CLEAN_TOTALS
