"""Struck, hidden and raised text in a web page, and its declared encoding."""

import pytest
from support import CLEAN_TOTALS
from visible_content_support import (
    ANA,
    HEADER,
    IDA,
    MIA,
    TOTALS_WITHOUT_ANA,
    WRONG_RESULTS_DIRECTORY,
    ZOE,
    read_totals,
    render_page,
    render_row,
    render_table,
    replace_cell,
)

import heptascore
from heptascore import HeptascoreError
from heptascore.reading.sources import open_source

STYLE = "<style>.old { text-decoration: red line-through } td > .off, tr.off { display: none }</style>"


@pytest.fixture
def write_page(write_file):
    return lambda body, head=STYLE: write_file(render_page(body, head))


def read_cell(write_page, markup, head=STYLE):
    (table,) = open_source(write_page(render_table(["x", markup], header=["a", "b"]), head), {}).tables
    return table.to_rows()[1][1]


@pytest.mark.parametrize(
    "markup",
    [
        "<del>55.00</del> 45.00",
        "45.00<s><b>55.00</b></s>",
        "<strike>5</strike>45.00",
        '<span style="TEXT-DECORATION-LINE: line-through">55.00</span>45.00',
        '<span class="old">55.00</span>45.00',
        '<span class="off">55.00</span>45.00',
        "<span hidden>55.00</span>45.00",
        '<span style="visibility: hidden">55.00</span>45.00',
        '<span class="off" style="display: inline">45.00</span>',
    ],
)
def test_struck_and_hidden_text_is_removed(write_page, markup):
    assert read_cell(write_page, markup) == "45.00"


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("<style>#x { display: inline } .a { display: none }</style>", "45.00"),
        ("<style>#x { display: inline } .a { display: none !important }</style>", ""),
        ("<style>.a { display: none } .b { display: inline }</style>", "45.00"),
        ("<style>@media print { .a { display: none } }</style>", "45.00"),
        ('<style media="print">.a { display: none }</style>', "45.00"),
        ("<style>.a::after, .a:hover { display: none }</style>", "45.00"),
        ("<style>.a:-x-unknown { display: none } } svg|a { display: none }</style>", "45.00"),
    ],
)
def test_style_rules_follow_the_cascade(write_page, style, expected):
    assert read_cell(write_page, '<span id="x" class="a b">45.00</span>', style) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("13.6<sup>h</sup>", "13.6h"),
        ("14<sup>.80</sup>", "14.80"),
        ("<b>2:08</b>.<sup>92</sup>", "2:08.92"),
        ('2:08.<span style="vertical-align: super">92</span>', "2:08.92"),
        ("1m<sup>80</sup>", "1m80"),
        ("1<sup>st</sup>", "1st"),
        ("13.60<sup>1</sup>", "13.60"),
        ("13.6<sup>12</sup>", "13.6"),
        ("13.6<sup>1</sup><sup>,2</sup>", "13.6"),
        ('13.6<span style="vertical-align: super">1</span>', "13.6"),
        ("<sup>1</sup>13.60", "13.60"),
        ("13.60<sup><a>[a]</a></sup>", "13.60"),
        ("13.60<sup>b</sup>", "13.60"),
        ("24.10<sup>+0.3</sup>", "24.10 +0.3"),
        ("6502<sup>1</sup>", "6502"),
        ("180<sup>1</sup>", "180"),
        ("60m<sup>1</sup>", "60m"),
        ("800m<sup>12</sup>", "800m"),
        ("Ana Ruiz<sup>2</sup>", "Ana Ruiz"),
        ("Ana Ruiz<sup>*</sup>", "Ana Ruiz*"),
        ("Ana Ruiz<sup>†</sup>", "Ana Ruiz†"),
        ("Ana Ruiz<sup>(guest)</sup>", "Ana Ruiz (guest)"),
    ],
)
def test_superscript_is_text_or_a_footnote_reference(write_page, markup, expected):
    assert read_cell(write_page, markup) == expected


@pytest.mark.parametrize(
    ("heading", "markup"),
    [
        ("100mH", "13<sup>60</sup>"),
        ("JT", "45<sup>1</sup>"),
        ("800m", "2:08<sup>02</sup>"),
        ("800m", "128<sup>02</sup>"),
    ],
)
def test_superscript_digits_without_a_separator_are_rejected(write_page, heading, markup):
    with pytest.raises(HeptascoreError, match="row 2, Ana Ruiz"):
        heptascore.score(write_page(render_table(replace_cell(ANA, heading, markup), MIA)))


def test_footnote_reference_after_a_place_is_harmless(write_page):
    table = render_table(["1<sup>1</sup>", *ANA], ["2", *MIA], ["3", *IDA], ["4", *ZOE], header=["Place", *HEADER])
    assert heptascore.score(write_page(table))["place"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "row",
    [
        render_row(ANA, 'class="old"'),
        render_row(ANA, 'class="off"'),
        render_row(ANA, "hidden"),
        render_row(ANA, 'style="visibility: collapse"'),
        render_row(ANA, cell_template='<td class="old">{}</td>'),
        render_row(ANA, cell_template="<td hidden>{}</td>"),
        render_row(ANA, cell_template="<td><del>{}</del></td>"),
        render_row(ANA[:1] + [""] * 7, 'class="old"'),
        f"<tbody hidden>{render_row(ANA)}</tbody>",
    ],
)
def test_deleted_row_is_left_out_and_named(write_page, row):
    totals, notices = read_totals(write_page(render_table(MIA, row, IDA, ZOE)))
    assert totals == TOTALS_WITHOUT_ANA
    assert "Ana Ruiz (row 3)" in notices


def test_hidden_row_does_not_hide_its_replacement(write_page):
    old_row = render_row(replace_cell(ANA, "JT", "55.00"), "hidden")
    assert read_totals(write_page(render_table(old_row, ANA, MIA, IDA, ZOE)))[0] == CLEAN_TOTALS


def test_struck_name_with_marks_is_rejected(write_page):
    page = write_page(render_table(MIA, ["<s>Ana Ruiz</s>", *ANA[1:]], IDA))
    with pytest.raises(HeptascoreError, match=r'"Ana Ruiz" in row 3 .* is struck out'):
        heptascore.score(page)


@pytest.mark.parametrize(("text", "attributes"), [("ana@example.org", 'class="old"'), ("Coach Tom Lee", "hidden")])
def test_deleted_note_is_not_quoted(write_page, text, attributes):
    note = render_row([text], attributes)
    assert read_totals(write_page(render_table(ANA, MIA, IDA, ZOE, note))) == (CLEAN_TOTALS, "")


def test_inactive_tab_is_read(write_page):
    body = f"<div hidden><h2>Women</h2>{render_table(ANA, MIA, IDA, ZOE)}</div>"
    assert read_totals(write_page(body)) == (CLEAN_TOTALS, "")


def test_collapsed_events_of_a_visible_athlete_are_read(write_page):
    rows = [
        render_row([name, event, mark], "" if event == "100mH" else "hidden")
        for name, *marks in (ANA, MIA, IDA, ZOE)
        for event, mark in zip(HEADER[1:], marks, strict=True)
    ]
    assert read_totals(write_page(render_table(*rows, header=["Name", "Event", "Mark"]))) == (CLEAN_TOTALS, "")


@pytest.mark.parametrize("are_points_first", [True, False])
@pytest.mark.parametrize("is_ana_hidden", [True, False])
def test_collapsed_second_row_belongs_to_the_row_above(write_page, are_points_first, is_ana_hidden):
    cells_by_name = {
        "Ana Ruiz": [["13.60", "2.01", "14.80"], ["1036", "1251", "848"]],
        "Mia Berg": [["14.05", "1.77", "13.12"], ["971", "941", "735"]],
        "Eva Lind": [["13.60", "1.77", "14.80"], ["1036", "941", "848"]],
    }
    rows = []
    for name, cells in cells_by_name.items():
        upper_cells, lower_cells = cells[::-1] if are_points_first else cells
        rows.append(render_row([name, *upper_cells], "hidden" if is_ana_hidden and name == "Ana Ruiz" else ""))
        rows.append(render_row(["", *lower_cells], "hidden"))
    totals, notices = read_totals(write_page(render_table(*rows, header=HEADER[:4])))
    assert totals == {"Mia Berg": 2647, "Eva Lind": 2825} | ({} if is_ana_hidden else {"Ana Ruiz": 3135})
    assert ("Ana Ruiz (row" in notices) is is_ana_hidden


def test_hidden_column_is_read(write_page):
    rows = [[*row[:-1], f"<td hidden>{row[-1]}</td>"] for row in (ANA, MIA, IDA, ZOE)]
    table = render_table(*rows, header=[*HEADER[:-1], "<th hidden>800m</th>"])
    assert read_totals(write_page(table)) == (CLEAN_TOTALS, "")


def test_additional_hidden_cell_takes_no_column(write_page):
    row = [*ANA[:6], "<td hidden>55.00</td>", *ANA[6:]]
    assert read_totals(write_page(render_table(row, MIA, IDA, ZOE)))[0] == CLEAN_TOTALS


def test_struck_preformatted_text_is_rejected(write_page):
    text = f"{','.join(HEADER)}\n<s>{','.join(ANA)}</s>\n{','.join(MIA)}"
    with pytest.raises(HeptascoreError, match=r"struck-out text .*Ana Ruiz"):
        heptascore.score(write_page(f"<pre>{text}</pre>"))


@pytest.mark.parametrize(
    ("prolog", "head", "encoding", "options"),
    [
        ("", '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-2">', "iso-8859-2", {}),
        ('<?xml version="1.0" encoding="iso-8859-2"?>', "", "iso-8859-2", {}),
        ("", '<!-- <meta charset="koi8-r"> --><meta charset="windows-1250">', "cp1250", {}),
        ("", '<meta charset="windows-1250">', "utf-8", {}),
        ("", '<meta charset="windows-1252">', "cp1250", {"encoding": "cp1250"}),
    ],
)
def test_page_is_decoded(write_file, prolog, head, encoding, options):
    page = prolog + render_page(render_table(["Śnieżka Wałek", *ANA[1:]]), head)
    assert read_totals(write_file(page.encode(encoding)), **options) == ({"Śnieżka Wałek": 6775}, "")


def test_incorrect_utf8_declaration_gives_the_encoding_notice(write_file):
    page = render_page(render_table(ZOE), '<meta charset="utf-8">')
    assert "read as Windows-1252" in read_totals(write_file(page.encode("cp1252")))[1]


@pytest.mark.parametrize(("name", "expected"), [("hand-time", 6444), ("decimals", 6488)])
def test_superscript_in_a_mark_is_scored(name, expected):
    assert heptascore.score(WRONG_RESULTS_DIRECTORY / f"superscript-{name}.html")["total"][0] == expected


@pytest.mark.parametrize("class_names", ["text-decoration-line-through", "odd line-through", "strike", "is-struck"])
def test_row_with_a_well_known_struck_class_is_left_out(write_page, class_names):
    table = render_table(render_row(ANA, f'class="{class_names}"'), ZOE, MIA, IDA)
    totals, notices = read_totals(write_page(table, '<link rel="stylesheet" href="site.css">'))
    assert totals == TOTALS_WITHOUT_ANA
    assert "Ana Ruiz" in notices


@pytest.mark.parametrize(
    ("class_names", "head"),
    [("hover:line-through", ""), ("striped striker", ""), ("strike", "<style>.strike {text-decoration: none}</style>")],
)
def test_similar_or_overridden_class_is_harmless(write_page, class_names, head):
    table = render_table(render_row(ANA, f'class="{class_names}"'), ZOE, MIA, IDA)
    assert read_totals(write_page(table, head))[0] == CLEAN_TOTALS


@pytest.mark.parametrize("title", ["", "<h1>Heptathlon</h1>", "<h1>Women's Heptathlon 2026</h1>"])
def test_table_under_a_record_heading_is_left_out(write_page, title):
    body = f"{title}<h2>Results</h2>{render_table(ZOE, MIA, IDA)}<h2>Meeting record</h2>{render_table(ANA)}"
    totals, notices = read_totals(write_page(body))
    assert totals == TOTALS_WITHOUT_ANA
    assert "Meeting record" in notices


def test_table_under_a_heading_with_a_state_code_is_scored(write_page):
    body = f"<h2>Austin, TX</h2>{render_table(ZOE, MIA)}<h2>Eugene, OR</h2>{render_table(ANA, IDA)}"
    assert read_totals(write_page(body))[0] == CLEAN_TOTALS
