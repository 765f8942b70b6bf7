"""Extract the text of an HTML element as a browser shows it."""

import re

import lxml.etree
from lxml.html import HtmlElement

from heptascore.reading.formats.styled_text import convert_superscript

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt")
LINE_BREAK_TAGS = {*HEADING_TAGS, "p", "div", "br", "tr", "li", "pre", "table", "small"}
_DELETED_ATTRIBUTE = "data-heptascore-deleted"
_FOOTNOTE_REFERENCE = re.compile(r"\[(?:note |nb )?\w{1,2}\]")
_COMPLETE_MARK_OR_POINTS = re.compile(r"[.,]\d\d[ms]?$|^\d{3,4}$")


def flag_as_deleted(element: HtmlElement) -> None:
    """Exclude the text of `element` and of its descendants from `extract_text`."""
    if not is_deleted(element):
        for descendant in element.iter():
            descendant.set(_DELETED_ATTRIBUTE, "")


def is_deleted(element: HtmlElement) -> bool:
    return element.get(_DELETED_ATTRIBUTE) is not None


def extract_text(element: HtmlElement, *, include_deleted: bool = False) -> str:
    """Return the text of `element` as a browser lays it out.

    Whitespace is collapsed outside `pre` elements. Every no-break space is kept, as a space.
    """
    fragments: list[str] = []
    # The fragments before each `sup` element that is open.
    fragment_stack: list[list[str]] = []
    pre_depth = 0
    walker = lxml.etree.iterwalk(element, events=("start", "end"))
    for event, node in walker:
        is_start = event == "start"
        is_skipped = not include_deleted and is_deleted(node)
        if is_skipped and is_start:
            walker.skip_subtree()
            continue
        tag = None if is_skipped else node.tag
        if tag == "pre":
            pre_depth += 1 if is_start else -1
        elif tag == "sup" and is_start:
            fragment_stack.append(fragments)
            fragments = []
        elif tag == "sup":
            superscript = "".join(fragments)
            fragments = fragment_stack.pop()
            _append_superscript(fragments, superscript)
        if tag in LINE_BREAK_TAGS and (not is_start or (tag != "br" and fragments[-1:] != ["\n"])):
            fragments.append("\n")
        text = node.text if is_start else node.tail
        if not text or (node is element and not is_start):
            continue
        # A style sheet may display a mark and its points on two lines, with no whitespace between them in the markup.
        if text[0].isdigit() and fragments and _COMPLETE_MARK_OR_POINTS.search(fragments[-1]):
            fragments.append(" ")
        fragments.append(text if pre_depth else re.sub(r"[ \t\n]+", " ", text))
    return "".join(fragments).replace("\xa0", " ")


def _append_superscript(fragments: list[str], superscript: str) -> None:
    """Append `superscript` to the last word of `fragments`, which may consist of several fragments."""
    word = ""
    while fragments and fragments[-1] != "\n" and " " not in word:
        word = fragments.pop() + word
    fragments.append(word + convert_superscript(word, superscript.strip("\n")))


def extract_single_line_text(element: HtmlElement, *, include_deleted: bool = False) -> str:
    return normalize_text(extract_text(element, include_deleted=include_deleted))


def normalize_text(text: str) -> str:
    """Return `text` on one line, with single spaces and without footnote references such as `[1]`."""
    if "[" in text:
        text = _FOOTNOTE_REFERENCE.sub("", text)
    return " ".join(text.split())
