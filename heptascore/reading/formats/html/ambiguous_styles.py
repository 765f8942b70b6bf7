"""Reject a table in which a colour or a CSS class may hide or strike out a result."""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from heptascore.diagnostics.diagnostic import Diagnostic, DiagnosticType, Severity
from heptascore.reading.formats.html.colors import find_invisible_elements
from heptascore.reading.formats.html.css_rules import PageStyles
from heptascore.reading.formats.html.styles import find_elements_by_class
from heptascore.reading.formats.html.text import extract_single_line_text, is_deleted
from heptascore.reading.headers import DECIMAL
from heptascore.reading.labels import is_status_word, is_unplaced_label

_PUBLISHED_MESSAGE = (
    "The page's formatting may hide or strike out a result, so it is unclear whether that result counts."
)
INVISIBLE_PAGE_TEXT = DiagnosticType(
    "invisible_page_text",
    Severity.FATAL,
    "{source} has text that is invisible, because it is transparent or has the colour of its background: "
    "{text:quoted}, in the row {row_text:quoted}.",
    hint="Copy the table into a spreadsheet, and delete what does not count.",
    published=_PUBLISHED_MESSAGE,
)
DELETION_CLASS = DiagnosticType(
    "deletion_class",
    Severity.FATAL,
    "{source} has the CSS class {class_names:quoted} in the row {row_text:quoted}, "
    "so its external style sheet may strike out or hide a result.",
    hint="Style sheets are not fetched. Copy the table into a spreadsheet, and delete what does not count.",
    published=_PUBLISHED_MESSAGE,
)

# A word of a class name, as in `row-deleted`, `result--void` or `isCancelled`.
_DELETION_CLASS_NAME = re.compile(
    r"(?:.*[-_]|.*[a-z](?=[A-Z]))?"
    r"(?i:deleted|removed|cancell?ed|annull?ed|void(?:ed)?|invalid|scratched|excluded|withdrawn|disqualified|ds?q"
    r"|struck|stricken|strike(?:d|out|through)?|crossed|(?:durch)?gestrichen)"
    r"(?:[-_A-Z].*)?"
)
# Invisible zeros and punctuation align the digits of a column.
_PADDING = re.compile(r"[0\W]*")


class AmbiguousStyles:
    """The elements with such a style. Create it before the head of the page is dropped."""

    def __init__(self, styles: PageStyles) -> None:
        has_external_styles = _has_external_style_sheet(styles.root)
        self._invisible_elements = find_invisible_elements(styles, has_external_styles=has_external_styles)
        self._suspect_elements = (
            find_elements_by_class(styles.root, _DELETION_CLASS_NAME) if has_external_styles else []
        )

    def diagnose_tables(self, label: str, hidden_elements: set[HtmlElement]) -> dict[HtmlElement, Diagnostic]:
        """Return a fatal diagnostic by table. Struck and hidden text must have been flagged as deleted."""
        rejections: dict[HtmlElement, Diagnostic] = {}
        for row, diagnostic in (*self._diagnose_colors(label), *self._diagnose_classes(label)):
            if row not in hidden_elements:
                rejections.setdefault(next(row.iterancestors("table"), row), diagnostic)
        return rejections

    def _diagnose_colors(self, label: str) -> Iterator[tuple[HtmlElement, Diagnostic]]:
        for element in self._invisible_elements:
            text = "".join(element.xpath("text()")).strip()
            if not _PADDING.fullmatch(text) and (row := _find_row_with_marks(element)) is not None:
                yield row, INVISIBLE_PAGE_TEXT.create(source=label, text=text, row_text=_join_cells(row))

    def _diagnose_classes(self, label: str) -> Iterator[tuple[HtmlElement, Diagnostic]]:
        for element in self._suspect_elements:
            text = extract_single_line_text(element)
            row = _find_row_with_marks(element)
            if row is None or not text or is_status_word(text):
                continue
            # A status in the row explains the class, and the later stages apply it.
            if not any(map(is_unplaced_label, map(extract_single_line_text, row))):
                class_names = element.get("class")
                yield row, DELETION_CLASS.create(source=label, class_names=class_names, row_text=_join_cells(row))


def _has_external_style_sheet(root: HtmlElement) -> bool:
    has_link = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))
    return has_link or any("@import" in (style.text or "") for style in root.iter("style"))


def _find_row_with_marks(element: HtmlElement) -> HtmlElement | None:
    """Return the row that is or contains `element`, if that is not deleted and the row has a decimal number."""
    row = element if element.tag == "tr" else next(element.iterancestors("tr"), None)
    if row is None or is_deleted(element) or row.find(".//table") is not None:
        return None
    return row if DECIMAL.search(_join_cells(row)) else None


def _join_cells(row: HtmlElement) -> str:
    return " ".join(filter(None, map(extract_single_line_text, row)))
