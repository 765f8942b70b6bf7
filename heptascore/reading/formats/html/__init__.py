"""HTML pages: an embedded Hy-Tek printout, tables, or preformatted text. lxml is imported only for such a file."""

import re
from dataclasses import replace

from heptascore.errors import HeptascoreError
from heptascore.reading.formats.hytek import read_hytek_printout
from heptascore.reading.formats.plain_text import read_plain_text
from heptascore.reading.raw_table import RawTable
from heptascore.text import quote_text
lazy from heptascore.reading.formats.html.page import HtmlPage, parse_page
lazy from heptascore.reading.formats.html.tables import extract_tables
lazy from heptascore.reading.formats.html.text import extract_text
lazy from heptascore.reading.formats.html.titles import PageTitles

# A tag, or the title of a fragment and then its table.
_PAGE_START = re.compile(rb"(?i)\s*<[!?a-z]|(?:[^<]{0,200}<br ?/?>){0,5}[^<]{0,200}<table[\s>]")
_HTML_TAG = re.compile(rb"(?i)<(?:!doctype html|html|body|table|pre|p|div|h[1-6]|meta|script)\b")
# Three marks with no word between them, as in a news report.
_MARK_SERIES = re.compile(r"(?:\d[.,]\d\d\S{0,2}[^A-Za-z\n]{1,20}){3}")
# A separator line, or points in parentheses.
_PRINTOUT_MARKER = re.compile(rb"={10}|-{20}|\(\d{3}\)")


def read_html_page(label: str, data: bytes) -> list[RawTable] | None:
    """Return the tables of the page, or None if `data` is not HTML."""
    if not is_html(data):
        return None
    page = parse_page(label, data)
    if _PRINTOUT_MARKER.search(data) and (tables := read_hytek_printout(label, extract_text(page.root).encode())):
        _reject_struck_preformatted_text(label, page)
        return tables
    if tables := extract_tables(label, page):
        return tables
    preformatted_text = "\n".join(map(extract_text, page.root.iter("pre"))).strip("\n").encode().rstrip()
    _reject_struck_preformatted_text(label, page)
    if preformatted_text:
        # A table's name is the title if its own text has none.
        name = PageTitles(page.root).find_preformatted_title()
        return [replace(table, name=name) for table in read_plain_text(label, preformatted_text)]
    if _MARK_SERIES.search(text := extract_text(page.root)):
        return read_plain_text(label, text.encode())
    raise HeptascoreError(
        f"{label} is a web page with no table of marks. If a script fills it in, copy the table from the browser "
        "into a spreadsheet."
    )


def _reject_struck_preformatted_text(label: str, page: HtmlPage) -> None:
    """Raise `HeptascoreError` for struck text in a `pre` element, which has no cells to attribute it to."""
    if page.struck_preformatted_text:
        raise HeptascoreError(
            f"{label} has struck-out text in its preformatted results: {quote_text(page.struck_preformatted_text)}. "
            "Copy the results into a text file, and delete the struck-out text."
        )


def is_html(data: bytes) -> bool:
    is_spreadsheet_xml = b"<Workbook" in data[:1000]
    return bool(_PAGE_START.match(data) and _HTML_TAG.search(data[:100_000])) and not is_spreadsheet_xml
