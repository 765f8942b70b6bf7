"""The text that a page has outside its tables, which may hold their footnotes."""

import lxml.etree
from lxml.html import HtmlElement

from heptascore.reading.formats.html.text import HEADING_TAGS, LINE_BREAK_TAGS, is_deleted
from heptascore.reading.labels import has_statement

_FOOTNOTE_SYMBOL = "‡"
_PAGE_LEVEL = -1


def mark_footnote_references(root: HtmlElement) -> None:
    """Give a symbol to each numbered footnote that mentions guests, timing or a status, and to its references.

    Other numbered references are dropped, so that they cannot become digits of a mark.
    """
    superscripts = list(root.iter("sup"))
    labels = [element.text_content().strip("[]() ") for element in superscripts]
    symbols: dict[str, str] = {}
    for element, label in zip(superscripts, labels, strict=True):
        if len(label) == 1 and label.isalnum() and label != "h" and has_statement(element.tail or ""):
            symbols.setdefault(label, _FOOTNOTE_SYMBOL * (len(symbols) + 1))
    for element, label in zip(superscripts, labels, strict=True):
        if label in symbols:
            element[:] = []
            element.text = symbols[label]


def collect_notes(root: HtmlElement) -> dict[HtmlElement, list[str]]:
    """Return the lines that apply to each table.

    These are the lines around it up to the nearest headings, the introduction of each outer heading and of the page,
    and the lines below the last table.
    """
    notes_by_table: dict[HtmlElement, list[str]] = {}
    fragments: list[str] = []
    # The tables under the current heading.
    tables: list[HtmlElement] = []
    # For the page and each open heading, by level: its text up to the first table or heading below it.
    introductions: dict[int, list[str]] = {}
    level = _PAGE_LEVEL
    introduction_start = 0

    def end_introduction() -> None:
        if level not in introductions:
            introductions[level] = _join_lines(fragments[introduction_start:])

    def distribute_lines(recipients: list[HtmlElement]) -> None:
        lines = _join_lines(fragments)
        for table in recipients:
            notes_by_table[table] += lines
        fragments.clear()

    walker = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag in LINE_BREAK_TAGS:
            fragments.append("\n")
        if event == "end":
            fragments.append((element.tail or "").replace("\n", " "))
        elif is_deleted(element):
            walker.skip_subtree()
        elif element.tag == "table" and element.find(".//table") is None:
            end_introduction()
            notes_by_table[element] = [line for each, lines in introductions.items() if each < level for line in lines]
            distribute_lines([*tables[-1:], element])
            tables.append(element)
            walker.skip_subtree()
        elif element.tag in HEADING_TAGS:
            if element.tag == "h1" and not notes_by_table:
                # What precedes the page's main heading is a menu or a sidebar.
                fragments.clear()
                introductions.clear()
            end_introduction()
            if tables:
                distribute_lines(tables)
                tables.clear()
            level = HEADING_TAGS.index(str(element.tag))
            introductions = {each: lines for each, lines in introductions.items() if each < level}
            introduction_start = len(fragments)
            fragments.append((element.text or "").replace("\n", " "))
        else:
            fragments.append((element.text or "").replace("\n", " "))
    distribute_lines(list(notes_by_table))
    return notes_by_table


def _join_lines(fragments: list[str]) -> list[str]:
    return [line for text in "".join(fragments).split("\n") if (line := " ".join(text.split()))]
