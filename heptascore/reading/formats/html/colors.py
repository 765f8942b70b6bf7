"""Find the elements of a page whose text is transparent, or has the colour of its background."""

from functools import lru_cache

from lxml.html import HtmlElement
lazy import tinycss2.color3

from heptascore.reading.formats.html.css_rules import PageStyles

type _Color = tuple[float, ...]  # red, green, blue and alpha, from 0 to 1

_WHITE = (1.0, 1.0, 1.0, 1.0)
_TRANSPARENT = (0.0, 0.0, 0.0, 0.0)
_ATTRIBUTES_BY_PROPERTY = {"color": "color", "background": "bgcolor"}


def find_invisible_elements(styles: PageStyles, *, has_external_styles: bool) -> list[HtmlElement]:
    """Return the elements with invisible text. With `has_external_styles`, a row inherits no known background."""
    text_colors = _collect_colors(styles, "color")
    if not text_colors or text_colors.isdisjoint({_TRANSPARENT, _WHITE, *_collect_colors(styles, "background")}):
        return []
    values: dict[tuple[HtmlElement, str], tuple[str, ...]] = {
        (element, property_name): (element.get(attribute),)
        for property_name, attribute in _ATTRIBUTES_BY_PROPERTY.items()
        for element in styles.root.xpath(f"descendant-or-self::*[@{attribute}]")
    }
    values |= styles.resolve_values(_ATTRIBUTES_BY_PROPERTY)
    invisible_elements = []
    # Each item has an element, and the text colour and the background of its parent. None is an unknown colour.
    stack: list[tuple[HtmlElement, _Color | None, _Color | None]] = [(styles.root, None, _WHITE)]
    while stack:
        element, color, background = stack.pop()
        if has_external_styles and element.tag == "tr":
            background = None
        if value := values.get((element, "color")):
            color = _parse_color(value)
        if (value := values.get((element, "background"))) and _parse_color(value) != _TRANSPARENT:
            background = _parse_color(value)
        if color and color in (_TRANSPARENT, background):
            invisible_elements.append(element)
        stack += [(child, color, background) for child in reversed(element)]
    return invisible_elements


def _collect_colors(styles: PageStyles, property_name: str) -> set[_Color]:
    attributes = styles.root.xpath(f"descendant-or-self::*/@{_ATTRIBUTES_BY_PROPERTY[property_name]}")
    values = styles.collect_values(property_name) | {(str(text),) for text in attributes}
    return set(filter(None, map(_parse_color, values)))


@lru_cache(maxsize=1024)
def _parse_color(value: tuple[str, ...]) -> _Color | None:
    """Return None unless `value` is a plain colour, as for a picture, a gradient or a variable."""
    color = tinycss2.color3.parse_color(" ".join(value))
    if not isinstance(color, tuple):
        return None
    return tuple(map(float, color)) if color[-1] else _TRANSPARENT
