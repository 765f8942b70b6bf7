"""Find the headings and the text above each table of a page."""

from collections.abc import Iterator

import lxml.etree
from lxml.html import HtmlElement

from heptascore.reading.formats.html.page import HtmlPage
from heptascore.reading.formats.html.text import HEADING_TAGS, extract_single_line_text, is_deleted
from heptascore.reading.raw_table import TableContext
from heptascore.rules.categories import find_sex_in_text
from heptascore.rules.event_aliases import parse_contest_sizes


def iter_tables_with_context(page: HtmlPage) -> Iterator[tuple[HtmlElement, TableContext]]:
    """Yield each table element with the headings and the text that precede it."""
    headings_by_level: dict[int, str] = {}
    fragments: list[str] = []
    walker = lxml.etree.iterwalk(page.root, events=("start", "end"))
    for event, element in walker:
        if event == "end":
            fragments.append(element.tail or "")
        elif element.tag == "table":
            headings = [heading for heading in headings_by_level.values() if heading]
            caption = element.find("caption")
            if caption is not None and not is_deleted(caption):
                headings.append(extract_single_line_text(caption))
            is_displayed = page.hidden_elements.isdisjoint([element, *element.iterancestors()])
            yield element, TableContext(tuple(headings), " ".join(" ".join(fragments).split()), is_displayed)
            fragments.clear()
            if element.find(".//table") is None and next(element.iter(*HEADING_TAGS), None) is None:
                walker.skip_subtree()
        elif is_deleted(element):
            continue
        elif element.tag in HEADING_TAGS:
            new_level = HEADING_TAGS.index(str(element.tag))
            headings_by_level = {level: text for level, text in headings_by_level.items() if level < new_level}
            headings_by_level[new_level] = extract_single_line_text(element)
            fragments.clear()
        else:
            fragments.append(element.text or "")


def select_headings(headings: list[str]) -> list[str]:
    """Return the last of `headings`, preceded by each earlier one that adds the sex or the contest."""
    selected_headings = headings[-1:]
    for heading in reversed(headings[:-1]):
        selected_text = " ".join(selected_headings)
        adds_sex = find_sex_in_text(heading) and not find_sex_in_text(selected_text)
        adds_contest = parse_contest_sizes(heading) and not parse_contest_sizes(selected_text)
        if adds_sex or adds_contest:
            selected_headings.insert(0, heading)
    return [heading for heading in selected_headings if heading]
