"""In a sheet with the events down the side, a comment belongs to the athlete of its column."""

import pytest
from openpyxl.comments import Comment
from support import CLEAN_ROWS, CLEAN_TOTALS, build_workbook
from visible_content_support import read_totals, save_workbook

from heptascore import HeptascoreError


def save_transposed(directory, address, comment):
    """Save a table that starts in column B, with the 200m in row 5."""
    workbook = build_workbook({"Results": [[None, *row] for row in zip(*CLEAN_ROWS, strict=True)]})
    workbook.active[address].comment = Comment(comment, "Referee")
    return save_workbook(workbook, directory)


@pytest.mark.parametrize(
    ("address", "comment", "expected"),
    [("E5", "DQ", "Mia Berg"), ("C1", "guest", "Ana Ruiz"), ("B5", "hand timed", "mentions hand timing")],
)
def test_comment_that_could_change_a_result_is_refused(tmp_path, address, comment, expected):
    with pytest.raises(HeptascoreError, match=expected):
        read_totals(save_transposed(tmp_path, address, comment))


@pytest.mark.parametrize(("address", "comment"), [("E5", "PB"), ("B5", "DQ for a false start")])
def test_harmless_comment_changes_nothing(tmp_path, address, comment):
    assert read_totals(save_transposed(tmp_path, address, comment))[0] == CLEAN_TOTALS
