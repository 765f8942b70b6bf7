"""Whether a page that heptascore saved is read back as a real result or as a what-if."""

import pandas as pd
import pytest
from support import CLEAN, CLEAN_TOTALS, STORED_DIRECTORY, get_values_by_athlete

import heptascore
from heptascore.reading.sources import open_source

# Written by release 0.2.0 from clean.csv, the second with `--set "Mia Berg:HJ=1.89"`.
REAL_PAGE = STORED_DIRECTORY / "scores-v2.html"
WHAT_IF_PAGE = STORED_DIRECTORY / "scores-v2-what-if.html"


def is_hypothetical(path):
    (table,) = open_source(path, {}).tables
    return table.is_hypothetical


def replace_once(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    return text.replace(old, new)


def test_stored_real_page_is_read_as_real():
    assert not is_hypothetical(REAL_PAGE)
    scores = heptascore.score(REAL_PAGE)
    pd.testing.assert_frame_equal(scores, heptascore.score(CLEAN))
    assert scores.attrs["notices"] == []


def test_stored_what_if_page_is_read_as_hypothetical():
    assert is_hypothetical(WHAT_IF_PAGE)
    scores = heptascore.score(WHAT_IF_PAGE)
    # In the high jump, 1.77 m scores 941 points and 1.89 m scores 1093.
    assert get_values_by_athlete(scores) == {**CLEAN_TOTALS, "Mia Berg": 5924 - 941 + 1093}
    assert "what-if" in " ".join(scores.attrs["notices"])


@pytest.mark.parametrize(
    ("warning", "expected"),
    [
        ("A forecast, and not the real result.", True),
        ("The file is a what-if or a forecast, and not the real result.", True),
        ("Juniors: A what-if, and not the real result: Mia Berg, HJ 1.89.", True),
        ("Left out: 1 cell that could not be read.", False),
    ],
)
def test_stored_page_is_classified_by_its_warning(write_file, warning, expected):
    page = replace_once(WHAT_IF_PAGE, "A what-if, and not the real result: Mia Berg, HJ 1.89.", warning)
    assert is_hypothetical(write_file(page)) is expected


def test_title_does_not_make_a_stored_page_hypothetical(write_file):
    page = replace_once(REAL_PAGE, "<h1>Clean</h1>", "<h1>A what-if, and not the real result</h1>")
    assert not is_hypothetical(write_file(page))


@pytest.mark.parametrize("stored_page", [REAL_PAGE, WHAT_IF_PAGE], ids=["no warning", "warning"])
@pytest.mark.parametrize(("content", "expected"), [("true", True), ("false", False)])
def test_meta_element_overrides_the_warning(write_file, stored_page, content, expected):
    page = replace_once(stored_page, "</head>", f'<meta name="heptascore-hypothetical" content="{content}"></head>')
    assert is_hypothetical(write_file(page)) is expected
