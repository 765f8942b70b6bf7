"""Find the cell styles of an xlsx workbook whose text has the colour of their background."""

from lxml.etree import _Element as Element

_WHITE = "FFFFFF"
_BLACK = "000000"
_RGB_BY_REFERENCE = {
    "theme 0": _WHITE,
    "theme 1": _BLACK,
    "indexed 0": _BLACK,
    "indexed 1": _WHITE,
    "indexed 8": _BLACK,
    "indexed 9": _WHITE,
}


def find_invisible_style_ids(styles: Element) -> set[str]:
    """Return indices into the cell styles of the styles part `styles`."""
    fonts = styles.iterfind("{*}fonts//{*}font")
    text_colors = {str(index): _get_color_key(font.find("{*}color")) for index, font in enumerate(fonts)}
    fills = styles.iterfind("{*}fills/{*}fill")
    fill_colors = {str(index): _get_fill_color_key(fill) for index, fill in enumerate(fills)}
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (color := text_colors.get(style.get("fontId", "0"))) and color == fill_colors.get(style.get("fillId", "0"))
    }


def _get_fill_color_key(fill: Element) -> str | None:
    """Return None for a gradient or a hatching."""
    pattern = fill.find("{*}patternFill")
    if pattern is None:
        return None
    colors_by_type = {"none": _WHITE, "solid": _get_color_key(pattern.find("{*}fgColor"))}
    return colors_by_type.get(pattern.get("patternType", "none"))


def _get_color_key(color: Element | None) -> str | None:
    """Return a key that is equal for equal colours, or None for the automatic colour."""
    if color is None or color.get("auto") in ("1", "true"):
        return None
    source = "theme" if "theme" in color.attrib else "indexed"
    reference = f"{source} {color.get(source)}"
    key = color.get("rgb", "")[-len(_WHITE) :].upper() or _RGB_BY_REFERENCE.get(reference, reference)
    tint = float(color.get("tint", 0))
    return f"{key} {tint:.2f}" if tint else key
