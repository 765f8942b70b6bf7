"""The symbols and word orders of a footnote, and names that consist of vocabulary words."""

import pytest
from annotation_support import GUEST, HEADER, SECOND_MARKS, UNCHANGED, WINNER_MARKS, format_meet, get_outcome

from heptascore import HeptascoreError
from heptascore.reading.labels import is_reference_label

pytestmark = pytest.mark.filterwarnings("ignore:.*Left out as")


@pytest.mark.parametrize("symbol", "*#^+§°")
@pytest.mark.parametrize(
    "template", ["{} guest", "{} = non-scoring", "({} guest)", "({}) guest", "Guests are marked {}", "Guest = {}"]
)
def test_footnote_marks_guest(symbol, template):
    assert get_outcome(format_meet(name=f"Ana Ruiz{symbol}", footer=template.format(symbol))) == GUEST


@pytest.mark.parametrize("name", ["x Ana Ruiz", "Ana Ruiz x", "Ana Ruiz (x)", "xAna Ruiz"])
def test_letter_legend_marks_guest(name):
    assert get_outcome(format_meet(name=name, footer="x = exhibition")) == GUEST


def test_footnote_in_title_marks_guest():
    assert get_outcome("Heptathlon (* = guest)\n" + format_meet(name="Ana Ruiz*")) == GUEST


@pytest.mark.parametrize(
    ("cells", "footer"),
    [
        ({"club": "Track + Field"}, "+ = guest"),
        ({"note": "W35+"}, "+ = guest"),
        ({"note": "#12"}, "# = guest"),
        ({"name": "Alex Fox"}, "x = exhibition"),
    ],
)
def test_other_use_of_symbol_is_no_reference(cells, footer):
    assert get_outcome(format_meet(**cells, footer=footer)) == UNCHANGED


@pytest.mark.parametrize("name", ["May Best", "MAY BEST", "Mark Best", "S. Best", "Best May"])
def test_name_of_vocabulary_words_is_an_athlete(name):
    assert not is_reference_label(name)
    assert get_outcome(format_meet(name=name)) == UNCHANGED


def test_label_with_bib_is_not_dropped():
    with pytest.raises(HeptascoreError, match="Junior Best"):
        get_outcome(f"bib,{HEADER}\n1,Junior Best,Oslo,{WINNER_MARKS}\n2,Mia Berg,York,{SECOND_MARKS}\n")
