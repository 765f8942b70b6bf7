"""A PDF page is rejected if a picture may hold results, or if its results are white on white."""

import pytest
from pypdf.generic import DictionaryObject, NameObject, NumberObject, StreamObject
from test_pdf_pages import RESULTS, TOTALS, build_dictionary, build_pdf, draw_rows, save_pdf
from visible_content_support import ANA, HEADER, IDA, MIA, read_totals

from heptascore import HeptascoreError

INLINE_IMAGE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"


def save_pdf_with_picture(directory, box, operator="/Picture Do"):
    """`box` is the left, bottom, width and height of the picture, on a page of 800 by 800 points."""
    left, bottom, width, height = box
    writer = build_pdf(f"q {width} 0 0 {height} {left} {bottom} cm {operator} Q {RESULTS}")
    picture = StreamObject()
    picture.set_data(b"x")
    picture.update(build_dictionary(Subtype="Image", ColorSpace="DeviceGray"))
    for key, value in {"/Width": 1, "/Height": 1, "/BitsPerComponent": 8}.items():
        picture[NameObject(key)] = NumberObject(value)
    writer.pages[0]["/Resources"][NameObject("/XObject")] = DictionaryObject({NameObject("/Picture"): picture})
    return save_pdf(writer, directory)


@pytest.mark.parametrize("operator", ["/Picture Do", INLINE_IMAGE])
@pytest.mark.parametrize("box", [(50, 50, 300, 300), (200, 330, 500, 20)], ids=["table", "two rows"])
def test_large_picture_is_rejected(tmp_path, box, operator):
    with pytest.raises(HeptascoreError, match=r"Page 1 of .* large picture beside its text"):
        read_totals(save_pdf_with_picture(tmp_path, box, operator))


@pytest.mark.parametrize(
    "box",
    [
        (250, 450, 120, 120),
        (0, 680, 800, 120),
        (50, 20, 700, 60),
        (0, 0, 800, 800),
        (200, 380, 500, 9),
        (0, 420, 800, 2),
    ],
    ids=["logo", "letterhead", "sponsors", "background", "band", "rule"],
)
def test_decorative_picture_is_harmless(tmp_path, box):
    assert read_totals(save_pdf_with_picture(tmp_path, box))[0] == TOTALS


def draw_white_row(color_operator="1 g"):
    """Return the results with Ana's row in white. Its baseline is at y = 291."""
    return f"{draw_rows([HEADER, MIA, IDA])} q 1 0 0 1 0 -100 cm {color_operator} {draw_rows([ANA])} Q"


@pytest.mark.parametrize("color_operator", ["1 g", "1 1 1 rg", "0 0 0 0 k"])
def test_white_text_on_white_is_rejected(tmp_path, color_operator):
    content = f"q 0.9 g 398 380 284 9 re f Q {draw_white_row(color_operator)}"
    with pytest.raises(HeptascoreError, match=r'white background in the line "Ana Ruiz 13\.60'):
        read_totals(save_pdf(build_pdf(content), tmp_path))


@pytest.mark.parametrize("path", ["398 289 284 9 re", "398 289 m 690 280 690 310 398 298 c"], ids=["band", "curve"])
def test_white_text_on_a_color_is_read(tmp_path, path):
    content = f"q 0.8 0.5 0.2 rg {path} f Q {draw_white_row()}"
    assert read_totals(save_pdf(build_pdf(content), tmp_path))[0] == TOTALS
