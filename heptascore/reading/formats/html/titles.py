"""Find the title of a page and the labels of its tables, which may be plain lines of text and not headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import lxml.etree
from lxml.html import HtmlElement

from heptascore.reading.formats.html.text import (
    HEADING_TAGS,
    LINE_BREAK_TAGS,
    extract_single_line_text,
    is_deleted,
    normalize_text,
)
from heptascore.reading.joining.titles import is_generic_label, parse_categories
from heptascore.reading.normalization.meet_titles import select_meet_title, select_title_lines

_BLOCK_TAGS = {*HEADING_TAGS, "table", "pre"}
_CONTROL_TAGS = {"nav", "button", "select", "label", "textarea"}
_LETTER = re.compile(r"[^\W\d_]")


class _Fragment(NamedTuple):
    text: str
    is_link: bool


class PageTitles:
    """The lines of text above each table, heading and `pre` element of a page."""

    def __init__(self, root: HtmlElement) -> None:
        self._root = root
        self._lines_by_block = dict(_iter_lines_above_blocks(root))

    def find_meet_title(self) -> str:
        """Return the `h1` heading, or else the first line of the page, unless a heading below it names the meet."""
        if heading := next(filter(None, map(extract_single_line_text, self._root.iter("h1"))), ""):
            return heading
        for block, lines in self._lines_by_block.items():
            is_above_title = block.tag in HEADING_TAGS and not is_generic_label(extract_single_line_text(block))
            return "" if is_above_title else select_meet_title(select_title_lines(lines))
        return ""

    def find_preformatted_title(self) -> str:
        """Return the title for the text of the page's `pre` elements."""
        return self.find_meet_title() or ", ".join(self.find_labels(next(self._root.iter("pre")), []))

    def find_labels(self, block: HtmlElement, headings: Sequence[str]) -> list[str]:
        """Return the lines above `block` that name a sex, a class or a contest that its `headings` do not."""
        labels: list[str] = []
        for line in reversed(select_title_lines(self._lines_by_block.get(block, []))):
            known_kinds = {"year", *parse_categories([*headings, *labels])}
            # Below a heading, a longer line is more likely a reference to another competition.
            if parse_categories([line]).keys() - known_kinds and (not headings or is_generic_label(line)):
                labels.insert(0, line)
        return labels


def find_shared_heading(heading_lists: Sequence[Sequence[str]]) -> str:
    """Return the outermost heading if every table has it, and has only labels such as `U17` below it; or ""."""
    if not all(len(headings) > 1 and all(map(is_generic_label, headings[1:])) for headings in heading_lists):
        return ""
    outer_headings = list({headings[0] for headings in heading_lists})
    return select_meet_title(select_title_lines(outer_headings)) if len(outer_headings) == 1 else ""


def _iter_lines_above_blocks(root: HtmlElement) -> Iterator[tuple[HtmlElement, list[str]]]:
    """Yield each heading, `pre` element and innermost table, with the lines since the previous one."""
    fragments: list[_Fragment | None] = []  # None is a line break
    link_depth = 0
    walker = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag in LINE_BREAK_TAGS:
            fragments.append(None)
        if element.tag == "a":
            link_depth += 1 if event == "start" else -1
        if event == "end":
            fragments.append(_Fragment(element.tail or "", link_depth > 0))
        elif is_deleted(element) or element.tag in _CONTROL_TAGS:
            walker.skip_subtree()
        elif element.tag in _BLOCK_TAGS and element.find(".//table") is None:
            yield element, _join_lines(fragments)
            fragments.clear()
            walker.skip_subtree()
        else:
            fragments.append(_Fragment(element.text or "", link_depth > 0))


def _join_lines(fragments: Sequence[_Fragment | None]) -> list[str]:
    """Return the lines that have a letter outside their links. The others are blank, or are a menu."""
    lines = []
    for _, group in groupby(fragments, key=lambda fragment: fragment is None):
        parts = [fragment for fragment in group if fragment is not None]
        if any(_LETTER.search(part.text) for part in parts if not part.is_link):
            lines.append(normalize_text("".join(part.text for part in parts)))
    return list(filter(None, lines))
