"""Find the elements that a page hides, strikes out or raises, by their tags, attributes and style rules."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml.html import HtmlElement

from heptascore.reading.formats.html.css_rules import PageStyles

_PROPERTIES = ("display", "visibility", "text-decoration", "vertical-align")
# An external style sheet is never fetched, so these classes of Bootstrap, Tailwind and others count by their names.
_STRUCK_CLASS_NAME = re.compile(
    r"(?i)(?:is-|text-(?:decoration-)?)?(?:line[-_]?through|(?:strike|struck)(?:[-_]?(?:through|out))?|crossed[-_]?out)"
)


class StyledElements(NamedTuple):
    hidden: set[HtmlElement]
    struck: set[HtmlElement]
    superscript: set[HtmlElement]


def find_styled_elements(styles: PageStyles) -> StyledElements:
    """Return the elements that are styled directly."""
    root = styles.root
    values: dict[tuple[HtmlElement, str], tuple[str, ...]] = {
        (element, "text-decoration"): ("line-through",) for element in find_elements_by_class(root, _STRUCK_CLASS_NAME)
    }
    values |= styles.resolve_values(_PROPERTIES)
    elements_by_value = defaultdict[tuple[str, str], set[HtmlElement]](set)
    for (element, property_name), keywords in values.items():
        for keyword in keywords:
            elements_by_value[property_name, keyword].add(element)
    hidden = elements_by_value["display", "none"].union(
        elements_by_value["visibility", "hidden"],
        elements_by_value["visibility", "collapse"],
        root.xpath("descendant-or-self::*[@hidden]"),
    )
    struck = elements_by_value["text-decoration", "line-through"].union(root.iter("del", "s", "strike"))
    return StyledElements(hidden, struck, elements_by_value["vertical-align", "super"])


def find_elements_by_class(root: HtmlElement, class_name: re.Pattern[str]) -> list[HtmlElement]:
    """Return the elements that have a class whose whole name matches `class_name`."""
    attributes = set(root.xpath("descendant::*/@class", smart_strings=False))
    matching_attributes = {text for text in attributes if any(map(class_name.fullmatch, text.split()))}
    if not matching_attributes:
        return []
    return [element for element in root.xpath("descendant::*[@class]") if element.get("class") in matching_attributes]
