"""Every page in a browser: on a phone, on paper, sorted, and live."""

import io
import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pypdf
import pytest
from page_support import get_column_texts, sort_by_heading
from support import ATHENS, CASES_DIRECTORY, CLEAN_ROWS, CLEAN_TEXT, FILES_DIRECTORY, SEOUL, format_rows

import heptascore

SECTIONS_FILE = CASES_DIRECTORY / "meets" / "section-labels.csv"
# Each command, and words from the right-hand edge of its first table.
PAGES = [
    (["score", ATHENS], "4:40.01"),
    (["score", ATHENS, "--running"], "8893"),
    (["score", FILES_DIRECTORY / "after-day-1.csv", "--running"], "3016"),
    (["score", SEOUL, "--athlete", "John"], "2:06.12"),
    (["score", CASES_DIRECTORY / "meets" / "championship.xlsx", "--skip-invalid", "--teams", "2"], "Jade Irwin"),
    (["score", CASES_DIRECTORY / "other" / "similar-names.csv"], "2:46.00"),
    (["compare", ATHENS], "Change"),
    (["compare", SECTIONS_FILE], "Eva Lind"),
    (["export", SEOUL, "--table", "events"], "0.453"),
    (["check", SEOUL], "6540"),
    (["explain", ATHENS, "Clay"], "Against the"),
    (["stability", SEOUL, "--resamples", "50"], "degrees"),
    (["pca", ATHENS, "--table", "scores"], "PC10"),
    (["need", SEOUL, "--after", "JT", "--athlete", "Behmer", "--beat", "John"], "To tie"),
    (["need", SEOUL, "--athlete", "Behmer", "--total", "7000"], "2:04.20"),
    (["score", CASES_DIRECTORY / "meets" / "season.csv", "--athlete", "Reed"], "2:21.30"),
    (["project", SEOUL, "--after", "200m", "--bests", SEOUL], "2:08.51"),
    (["report", ATHENS, "--resamples", "50"], "4:40.01"),
    (["report", SECTIONS_FILE], "Eva Lind"),
]
LAYOUT_FAULTS_SCRIPT = Path(__file__).with_name("page_layout.js").read_text("utf-8")
# The viewport widths at which each table is just too wide to wrap its rows.
BREAKPOINTS_SCRIPT = """[...document.querySelectorAll(".sheet")].map(sheet =>
    Math.ceil(parseFloat(getComputedStyle(sheet).fontSize) + innerWidth - sheet.clientWidth + 1))"""
MIN_CHART_FONT_SIZE_SCRIPT = """Math.min(99, ...[...document.querySelectorAll("svg text")].map(text =>
    parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))"""


def print_to_text(tab, paper):
    """Return the text of each printed sheet, without the spaces that pypdf has to infer."""
    return ["".join(sheet.extract_text().split()) for sheet in pypdf.PdfReader(io.BytesIO(tab.pdf(format=paper))).pages]


def find_layout_faults(tab):
    """Return the layout faults in a wide font: on a phone with normal and large text, and at each breakpoint."""
    style = tab.add_style_tag(content='body { font-family: "DejaVu Sans", Verdana, sans-serif; }')
    viewports = [(width, 100) for width in set(tab.evaluate(BREAKPOINTS_SCRIPT)) if width > 360]
    viewports += [(360, 200), (360, 150), (360, 100)]
    faults = []
    for width, text_percentage in viewports:
        tab.set_viewport_size({"width": width, "height": 700})
        tab.evaluate("size => document.documentElement.style.fontSize = size", f"{text_percentage}%")
        faults += [(width, text_percentage, fault) for fault in tab.evaluate(LAYOUT_FAULTS_SCRIPT)]
    style.evaluate("style => style.remove()")
    return faults


def parse_number(text):
    """Return a percentage or a mark as a number, with a time in seconds."""
    parts = text.strip("%").split(":")
    return sum(float(part) * 60**exponent for exponent, part in enumerate(reversed(parts)))


@pytest.mark.parametrize(
    ("command", "rightmost_text"), PAGES, ids=lambda value: value[0] if isinstance(value, list) else ""
)
def test_each_page_fits_a_phone_prints_completely_and_sorts(open_page, command, rightmost_text):
    tab = open_page(*command)
    assert find_layout_faults(tab) == []
    assert tab.evaluate(MIN_CHART_FONT_SIZE_SCRIPT) >= 11
    assert rightmost_text.replace(" ", "") in "".join(print_to_text(tab, "A4"))
    assert "--" not in tab.inner_text("body")
    assert str(SEOUL.parent) not in tab.content()
    for table in tab.locator("table").all():
        headings = table.locator("thead th.n:not(.lead), thead th:only-of-type").all()
        heading = headings[-1] if headings else table.locator("th.n").first
        column_index = heading.evaluate("heading => heading.cellIndex")
        orders = []
        for _ in range(2):
            heading.click()
            texts = get_column_texts(table, column_index)
            orders.append([parse_number(text) for text in texts if text[-1:].isdigit() or "%" in text])
        assert sorted(orders) == sorted([sorted(orders[0]), sorted(orders[0], reverse=True)])


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_decathlon_with_winds_prints_completely_with_headings_on_every_sheet(open_page, write_file, paper):
    field = pd.read_csv(ATHENS, dtype=str).assign(club="Sportverein Bayer 04 Leverkusen", bib=range(28))
    field = field.assign(**{f"{code} wind": "+1.2" for code in ("100m", "LJ", "110mH")})
    sheets = print_to_text(
        open_page("score", write_file(field.to_csv(index=False)), "--title", 'The "Games" </style>'), paper
    )
    assert len(sheets) > 1
    assert all("JT1500mWind" in sheet and 'The"Games"</style>' in sheet for sheet in sheets)
    assert all(mark in " ".join(sheets) for mark in field["JT"].astype(float).map("{:.2f}".format))
    assert " ".join(sheets).count("legal") > len(field)


def test_sorting_follows_the_marks_and_keeps_failures_last(open_page, write_file):
    text = CLEAN_TEXT.replace("2:08.02", "2:16.58").replace("2:15.40", "DNF").replace("2:21.77", "2:16.52")
    tab = open_page("score", write_file(text))
    assert sort_by_heading(tab, "800m") == ["Zoë O’Neil", "Ana Ruiz", "Ida Holm", "Mia Berg"]
    assert sort_by_heading(tab, "800m") == ["Ida Holm", "Ana Ruiz", "Zoë O’Neil", "Mia Berg"]
    assert sort_by_heading(tab, "HJ")[0] == "Ana Ruiz"


def test_headings_are_sticky_and_truncation_notice_precedes_the_table(open_page):
    tab = open_page("score", ATHENS, "--top", 20)
    assert tab.inner_text("main").startswith("Showing the first 20 of 28 rows.\n")
    tab.evaluate("scrollTo(0, 1000)")
    assert tab.locator("thead").bounding_box()["y"] == 0


def test_card_starts_with_total_and_strengths_and_has_one_line_of_headings(open_page):
    tab = open_page("score", SEOUL, "--athlete", "John")
    summary, strengths = tab.locator("main > *").all_inner_texts()[:2]
    assert summary == "John (GDR): 6897 points, 2nd."
    assert "best event is the shot put" in strengths
    assert "weakest is the javelin" in strengths
    boxes = [heading.bounding_box() for heading in tab.locator("thead th:not(.lead)").all()]
    assert len({round(box["y"] + box["height"]) for box in boxes}) == 1


def test_names_are_escaped(open_page):
    tab = open_page("report", FILES_DIRECTORY / "names-stay-text.csv", "--title", "<i>Meet</i>")
    assert get_column_texts(tab.locator("#results table").first, 1) == [
        "=1+1",
        "Mia | $B_erg$ 100%",
        "NA",
        "<b>Zoë</b> & Co",
    ]
    assert (tab.locator("b, i").count(), tab.title()) == (0, "<i>Meet</i>")


def test_selected_athlete_is_highlighted_and_explained(open_page):
    tab = open_page("report", SEOUL, "--resamples", 50)
    tab.get_by_role("searchbox").fill("yup")
    assert tab.locator("tr.selected > th").all_inner_texts() == ["Yuping (CHN)"] * 3
    assert tab.locator("svg:has(.selected)").count() == 4
    assert heptascore.explain(SEOUL, "Yuping").sentence in tab.inner_text("#explanation")
    tab.locator("#results tbody tr").first.click()
    assert tab.inner_text("#explanation p").startswith("Joyner-Kersee (USA) is 1st in both rankings")
    assert find_layout_faults(tab) == []
    assert "Launa (PNG)" in open_page(enable_scripts=False).inner_text("#results")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_live_page_reloads_and_preserves_its_state(open_page, write_file, tmp_path):
    text = SEOUL.read_text("utf-8")
    source = write_file(text)
    command = [sys.executable, "-m", "heptascore", "score", source, "-o", tmp_path / "page.html", "--watch"]
    # A child of a background job would inherit an ignored SIGINT.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=restore_sigint) as process:

        def read_status_line():
            return next(line for line in map(bytes.decode, process.stderr) if line[:1].isdigit())

        try:
            assert "Wrote" in read_status_line()
            tab = open_page()
            valid_page = (tmp_path / "page.html").read_bytes()
            sort_by_heading(tab, "JT")
            tab.get_by_role("searchbox").fill("Jo")
            tab.evaluate("scrollTo(0, 600)")
            write_file(text.replace("12.69", "1269"), "temporary.tmp").replace(source)
            assert "invalid cell" in read_status_line()
            assert (tmp_path / "page.html").read_bytes() == valid_page
            write_file(text.replace("45.66", "55.66"), "temporary.tmp").replace(source)
            assert "Wrote" in read_status_line()
            tab.get_by_text("55.66").wait_for()
            tab.wait_for_function("() => scrollY === 600")
            assert (tab.inner_text("[aria-sort]"), tab.get_by_role("searchbox").input_value()) == ("JT", "Jo")
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), b"Traceback" in process.stderr.read()) == (0, False)


@pytest.mark.parametrize(
    ("arguments", "expected_word"),
    [
        (("score", "--after", "JT"), "provisional"),
        (("score", "--set", "Women 69:HJ=1.90"), "what-if"),
        (("need", "--after", "JT"), "forecast"),
    ],
)
def test_every_printed_sheet_names_its_class_and_stage(open_page, write_file, arguments, expected_word):
    rows = [["class", *CLEAN_ROWS[0]]]
    for class_name in ("Women", "Girls"):
        rows += [
            [class_name, f"{class_name} {index}", f"{13 + index / 50:.2f}", *CLEAN_ROWS[1][2:]] for index in range(70)
        ]
    command, *options = arguments
    tab = open_page(command, write_file(format_rows(rows)), "--by", "class", "--top", "0", *options)
    sheets = print_to_text(tab, "A4")
    assert len(sheets) > 2
    for sheet in sheets:
        assert expected_word in sheet.lower()
        assert all(f"{class_name}.Heptathlon" in sheet for class_name in re.findall(r"(Women|Girls)\d", sheet)[1:])
