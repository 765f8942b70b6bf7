"""Every page of a PDF is read, or the file is rejected."""

import pypdf
import pytest
from pypdf.annotations import Line
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, StreamObject
from support import CLEAN_TOTALS
from visible_content_support import ANA, HEADER, IDA, MIA, read_totals

import heptascore
from heptascore import HeptascoreError

TEXT_MATRICES = {0: "1 0 0 1", 90: "0 1 -1 0", 180: "-1 0 0 -1", 270: "0 -1 1 0"}
TOTALS = {name: CLEAN_TOTALS[name] for name, *_ in (ANA, MIA, IDA)}


def draw_rows(rows, angle=0, font="Courier"):
    lines = (row[0].ljust(14) + "".join(cell.rjust(9) for cell in row[1:]) for row in rows)
    strings = " ".join(f"({line}) '" for line in lines)
    return f"BT /{font} 6 Tf 9 TL {TEXT_MATRICES[angle]} 400 400 Tm {strings} ET "


def build_dictionary(**names):
    return DictionaryObject({NameObject(f"/{key}"): NameObject(f"/{value}") for key, value in names.items()})


def build_pdf(*contents, rotation=0):
    """Return a writer with a page for each content stream. `rotation` applies to the last page."""
    writer = pypdf.PdfWriter()
    for content in contents:
        page = writer.add_blank_page(800, 800)
        font = build_dictionary(Type="Font", Subtype="Type1", BaseFont="Courier")
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/Courier"): font})
        stream = StreamObject()
        stream.set_data(content.encode())
        page.replace_contents(stream)
    page.rotation = rotation
    return writer


def save_pdf(writer, directory):
    writer.write(directory / "results.pdf")
    return directory / "results.pdf"


@pytest.mark.parametrize("rotation", TEXT_MATRICES)
@pytest.mark.parametrize("text_angle", TEXT_MATRICES)
def test_rotated_page_is_read(tmp_path, rotation, text_angle):
    writer = build_pdf(draw_rows([HEADER, MIA]), draw_rows([HEADER, ANA, IDA], text_angle), rotation=rotation)
    assert read_totals(save_pdf(writer, tmp_path))[0] == TOTALS


def test_page_with_two_text_directions_is_read(tmp_path):
    writer = build_pdf(draw_rows([HEADER, MIA]) + draw_rows([HEADER, ANA, IDA], 90))
    assert read_totals(save_pdf(writer, tmp_path))[0] == TOTALS


def test_blank_page_is_ignored(tmp_path):
    writer = build_pdf(draw_rows([HEADER, ANA, MIA, IDA]), "1 g 0 0 800 800 re f")
    assert len(read_totals(save_pdf(writer, tmp_path))[0]) == 3


@pytest.mark.parametrize(
    "content", [draw_rows([HEADER, ANA], font="Missing"), "0 0 m 1 2 3 4 5 6 c f"], ids=["unknown font", "outlines"]
)
def test_unreadable_page_is_rejected(tmp_path, content):
    with pytest.raises(HeptascoreError, match="Page 2 of"):
        heptascore.score(save_pdf(build_pdf(draw_rows([HEADER, MIA]), content), tmp_path))


def test_page_with_a_corrupt_stream_is_rejected(tmp_path):
    writer = build_pdf(draw_rows([HEADER, MIA]), "not compressed")
    writer.pages[1]["/Contents"][NameObject("/Filter")] = NameObject("/FlateDecode")
    with pytest.raises(HeptascoreError, match="damaged"):
        heptascore.score(save_pdf(writer, tmp_path))


@pytest.mark.parametrize("algorithm", ["AES-128", "AES-256"])
def test_empty_password_opens_the_file(tmp_path, algorithm):
    writer = build_pdf(draw_rows([HEADER, ANA, MIA, IDA], 90))
    writer.encrypt("", "owner", algorithm=algorithm)
    assert read_totals(save_pdf(writer, tmp_path))[0] == TOTALS


# Ana's row has its baseline at y = 382, and runs from x = 400 to 677. Her javelin mark starts at x = 626.8.
RESULTS = draw_rows([HEADER, ANA, MIA, IDA])
STRIKE = "400 383.8 m 680 383.8 l S"


@pytest.mark.parametrize(
    "content",
    [
        RESULTS + STRIKE,
        RESULTS + "626.8 383.6 18 0.4 re f",
        RESULTS + "400 383.6 m 680 383.6 l 680 384 l 400 384 l h f",
        f"q 0 1 -1 0 800 0 cm {RESULTS} {STRIKE} Q",
    ],
    ids=["row", "one mark", "polygon", "rotated"],
)
def test_line_through_text_is_rejected(tmp_path, content):
    with pytest.raises(HeptascoreError, match=r'Page 1 of .* struck-out text in the line "Ana Ruiz 13\.60'):
        heptascore.score(save_pdf(build_pdf(content), tmp_path))


@pytest.mark.parametrize(
    "graphics",
    [
        "400 381.2 m 680 381.2 l S",
        "398 379.5 284 9 re S",
        "398 379.5 284 9 re f",
        "630 360 m 630 400 l S",
        "435 383.8 m 460 383.8 l S",
        "400 383.6 280 0.4 re W n",
    ],
    ids=["underline", "border", "shading", "vertical rule", "between words", "clipping path"],
)
def test_other_lines_are_harmless(tmp_path, graphics):
    assert read_totals(save_pdf(build_pdf(f"q {graphics} Q {RESULTS}"), tmp_path))[0] == TOTALS


def build_strike_out_annotation():
    annotation = build_dictionary(Type="Annot", Subtype="StrikeOut")
    annotation[NameObject("/QuadPoints")] = ArrayObject(map(FloatObject, [400, 387, 680, 387, 400, 381, 680, 381]))
    return annotation


@pytest.mark.parametrize(
    "annotation", [build_strike_out_annotation(), Line(p1=(400, 384), p2=(680, 383), rect=(400, 380, 680, 388))]
)
def test_annotation_through_text_is_rejected(tmp_path, annotation):
    writer = build_pdf(RESULTS)
    writer.add_annotation(0, annotation)
    with pytest.raises(HeptascoreError, match="struck-out text"):
        heptascore.score(save_pdf(writer, tmp_path))
