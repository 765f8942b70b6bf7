"""Parse an HTML page, and flag what a browser does not show. No resource is fetched, and no script runs."""

import re
from dataclasses import dataclass

import lxml.etree
import lxml.html
from lxml.html import HtmlElement

from heptascore.diagnostics.diagnostic import Diagnostic
from heptascore.errors import HeptascoreError
from heptascore.reading.formats.html.ambiguous_styles import AmbiguousStyles
from heptascore.reading.formats.html.css_rules import PageStyles
from heptascore.reading.formats.html.notes import mark_footnote_references
from heptascore.reading.formats.html.size import enforce_page_limits
from heptascore.reading.formats.html.styles import StyledElements, find_elements_by_class, find_styled_elements
from heptascore.reading.formats.html.text import extract_single_line_text, flag_as_deleted

# A hidden element that is or contains one of these may be an inactive tab or a collapsed row, so it keeps its text.
_CONTAINER_TAGS = ("td", "th", "pre")
_IGNORED_TAGS = ("script", "style", "head", "template", "noscript")
_IGNORED_CLASS_NAME = re.compile(".*(?:sortkey|editsection).*")
_MALFORMED_TABLE_XPATHS = (
    # After an unclosed tag, the following cells are parsed as its attributes, or the following rows as its children.
    "//@*[contains(name(), '<') or contains(., '<') and contains('style href rowspan colspan', name())]"
    "[ancestor::table]",
    "//tr[ancestor::*[self::table or self::td or self::th][1][not(self::table)]]",
)
# A row that is truncated in the cell with its hidden sort key would be read as a spacer or a note.
_TRUNCATED_ROW_NUMBER_XPATH = (
    "//tr[count(*) = 1][count(preceding-sibling::tr[1]/*) > 2]/td[not(@colspan)]/*[number(substring(., 1, 1)) >= 0]"
)
# The sentinel is appended to the page. If the page is truncated inside a table, it is parsed as part of that table.
_END_SENTINEL = b"<br>"
_TRUNCATED_TABLE_XPATH = "(//*)[last()]/ancestor::table"

_HYPOTHETICAL_META_XPATH = "//meta[@name='heptascore-hypothetical']"
# Pages saved by heptascore 0.2.0 have no such element. This is their stored format, so it must not follow the writer.
_LEGACY_WARNING_XPATH = "//header/p[@class='warning']"
_LEGACY_HYPOTHETICAL_WARNING = re.compile(r"(?:what-if|forecast), and not the real result")


@dataclass(frozen=True)
class HtmlPage:
    root: HtmlElement  # without the head and scripts; struck and hidden text is flagged as deleted
    is_hypothetical: bool  # saved by heptascore from a what-if or a forecast
    hidden_elements: set[HtmlElement]  # without their descendants
    struck_preformatted_text: str  # the first struck text in a `pre` element, or ""
    rejections: dict[HtmlElement, Diagnostic]  # by table; each applies only if its table holds results


def parse_page(label: str, data: bytes) -> HtmlPage:
    """Return the page in the UTF-8 `data`. Raise `HeptascoreError` if rows of a table may have been lost."""
    enforce_page_limits(label, data)
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The default lookup calls Python code for each element, to give form controls their own classes.
    parser.set_element_class_lookup(lxml.etree.ElementDefaultClassLookup(element=HtmlElement))
    try:
        root = lxml.html.document_fromstring(data + _END_SENTINEL, parser)
    except lxml.etree.LxmlError:
        raise HeptascoreError(f"{label} is a web page with nothing in it. Save it again.") from None
    has_fatal_error = any(error.level_name == "FATAL" for error in parser.error_log)
    styles = PageStyles(root)
    styled = find_styled_elements(styles)
    ambiguous_styles = AmbiguousStyles(styles)
    ignored_elements = [*root.iter(*_IGNORED_TAGS), *find_elements_by_class(root, _IGNORED_CLASS_NAME)]
    has_truncated_row = not styled.hidden.union(ignored_elements).isdisjoint(root.xpath(_TRUNCATED_ROW_NUMBER_XPATH))
    if has_fatal_error or has_truncated_row or any(map(root.xpath, _MALFORMED_TABLE_XPATHS)):
        raise HeptascoreError(
            f"{label} is a web page that is damaged or nested too deeply, so rows may be missing. "
            "Save it again, or copy the table from the browser into a spreadsheet."
        )
    if root.xpath(_TRUNCATED_TABLE_XPATH):
        raise HeptascoreError(f"{label} is a web page that ends within a table, so rows may be missing. Save it again.")
    is_hypothetical = _is_hypothetical(root)  # reads the head, which is dropped next
    for element in ignored_elements:
        if not _is_container(element) and element.getparent() is not None:
            element.drop_tree()
    struck_preformatted_text = _find_struck_preformatted_text(root, styled)
    _apply_styles(styled)
    mark_footnote_references(root)
    rejections = ambiguous_styles.diagnose_tables(label, styled.hidden)
    return HtmlPage(root, is_hypothetical, styled.hidden, struck_preformatted_text, rejections)


def _is_container(element: HtmlElement) -> bool:
    return next(element.iter(*_CONTAINER_TAGS), None) is not None


def _find_struck_preformatted_text(root: HtmlElement, styled: StyledElements) -> str:
    elements = (element for block in root.iter("pre") for element in block.iter() if element in styled.struck)
    return next(filter(None, map(extract_single_line_text, elements)), "")


def _apply_styles(styled: StyledElements) -> None:
    for element in styled.superscript:
        if not _is_container(element):
            element.tag = "sup"
    for element in styled.struck:
        flag_as_deleted(element)
    for element in styled.hidden:
        if not _is_container(element):
            flag_as_deleted(element)


def _is_hypothetical(root: HtmlElement) -> bool:
    if meta_elements := root.xpath(_HYPOTHETICAL_META_XPATH):
        return bool(meta_elements[0].get("content") == "true")
    warnings = map(extract_single_line_text, root.xpath(_LEGACY_WARNING_XPATH))
    return any(map(_LEGACY_HYPOTHETICAL_WARNING.search, warnings))
