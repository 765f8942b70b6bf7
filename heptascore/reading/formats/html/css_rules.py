"""Apply the style rules of a page to its elements. Rules inside at-rules such as @media are ignored."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from lxml.etree import XPathError
from lxml.html import HtmlElement
lazy import cssselect
lazy import tinycss2

# Style sheets for other media, and those that need a script or the lack of one, do not apply.
_STYLE_SHEET_XPATH = (
    "descendant::style[not(ancestor::noscript or ancestor::template)]"
    "[not(normalize-space(@media)) or @media = 'all' or @media = 'screen']"
)
_PROPERTY_ALIASES = {
    "text-decoration-line": "text-decoration",
    "background-color": "background",
    "background-image": "background",
}


class Declaration(NamedTuple):
    property_name: str
    values: tuple[str, ...]  # the components, in lower case
    is_important: bool


class _Priority(NamedTuple):
    """The cascade order. Among equal priorities, the last declaration wins."""

    is_important: bool
    is_inline: bool
    specificity: tuple[int, ...]


class _Match(NamedTuple):
    priority: _Priority
    declaration: Declaration
    elements: list[HtmlElement]


class PageStyles:
    """The style sheets and `style` attributes in a page."""

    def __init__(self, root: HtmlElement) -> None:
        self.root = root
        self._rules = [
            (tinycss2.serialize(rule.prelude), _parse_declarations(rule.content))
            for style_sheet in root.xpath(_STYLE_SHEET_XPATH)
            for rule in tinycss2.parse_stylesheet(style_sheet.text or "")
            if rule.type == "qualified-rule"
        ]
        parse_attribute = cache(_parse_declarations)
        self._inline_styles = [
            (element, parse_attribute(element.get("style"))) for element in root.xpath("descendant-or-self::*[@style]")
        ]

    def collect_values(self, property_name: str) -> set[tuple[str, ...]]:
        """Return each value that is declared for `property_name`, whether or not it applies to an element."""
        blocks = (declarations for _, declarations in (*self._rules, *self._inline_styles))
        return {each.values for declarations in blocks for each in declarations if each.property_name == property_name}

    def resolve_values(self, property_names: Collection[str]) -> dict[tuple[HtmlElement, str], tuple[str, ...]]:
        """Return the value that wins the cascade, by element and property name. No value is inherited."""
        matches = sorted(self._iter_matches(property_names), key=lambda match: match.priority)
        return {
            (element, declaration.property_name): declaration.values
            for _, declaration, elements in matches
            for element in elements
        }

    def _iter_matches(self, property_names: Collection[str]) -> Iterator[_Match]:
        """Yield each declaration of one of `property_names`, in source order."""
        for selector_list, all_declarations in self._rules:
            if declarations := [each for each in all_declarations if each.property_name in property_names]:
                for specificity, elements in _select_elements(self.root, selector_list):
                    for declaration in declarations:
                        yield _Match(_Priority(declaration.is_important, False, specificity), declaration, elements)
        for element, declarations in self._inline_styles:
            for declaration in declarations:
                if declaration.property_name in property_names:
                    yield _Match(_Priority(declaration.is_important, True, ()), declaration, [element])


def _parse_declarations(block: Any) -> list[Declaration]:
    """Return the declarations in `block`, which is CSS text or a list of tinycss2 tokens."""
    return [
        Declaration(
            _PROPERTY_ALIASES.get(node.lower_name, node.lower_name),
            tuple(token.serialize().lower() for token in node.value if token.type not in ("whitespace", "comment")),
            node.important,
        )
        for node in tinycss2.parse_blocks_contents(block)
        if node.type == "declaration"
    ]


def _select_elements(root: HtmlElement, selector_list: str) -> list[tuple[tuple[int, ...], list[HtmlElement]]]:
    """Return the specificity and the matches of each selector. An unsupported one voids the list, as in a browser."""
    translator = cssselect.HTMLTranslator()
    try:
        return [
            (selector.specificity(), root.xpath(translator.selector_to_xpath(selector)))
            for selector in cssselect.parse(selector_list)
            if selector.pseudo_element is None
        ]
    except cssselect.SelectorError, XPathError, RecursionError:
        return []
