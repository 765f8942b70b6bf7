"""Find where a PDF page shows other content than its text layer has: in a picture, or as white text on white."""

from heptascore.reading.formats.pdf.geometry import Box, PageGeometry
from heptascore.reading.formats.pdf.words import TextOperation
from heptascore.reading.headers import DECIMAL

# A letterhead or a strip of logos lies within this fraction of the page from one edge.
_MARGIN_FRACTION = 0.2
# Elsewhere, a picture is large if it has this fraction of the page's area, or of the length of its shorter side.
_MIN_AREA_FRACTION = 0.1
_MIN_LENGTH_FRACTION = 0.5
_MIN_TEXT_HEIGHT = 6.0  # in points
# A picture is a background if the text on it has this length in ems, or this density in ems per square point.
_MIN_FOREGROUND_LENGTH = 50.0
_MIN_FOREGROUND_DENSITY = 0.001
# A point inside the first character of a line, in ems from its origin along each axis.
_GLYPH_OFFSET = 0.3


def has_large_picture(geometry: PageGeometry) -> bool:
    """Return whether the page has a picture that may hold results: one that is neither a logo nor a background."""
    return any(
        _is_large(picture, geometry.page_box) and not _is_background(picture, geometry) for picture in geometry.pictures
    )


def _is_large(picture: Box, page: Box) -> bool:
    edge_distance_fractions = (
        (picture.right - page.left) / page.width,
        (page.right - picture.left) / page.width,
        (picture.top - page.bottom) / page.height,
        (page.top - picture.bottom) / page.height,
    )
    if min(edge_distance_fractions) <= _MARGIN_FRACTION or min(picture.width, picture.height) < _MIN_TEXT_HEIGHT:
        return False
    is_long = max(picture.width, picture.height) >= _MIN_LENGTH_FRACTION * min(page.width, page.height)
    return is_long or picture.area >= _MIN_AREA_FRACTION * page.area


def _is_background(picture: Box, geometry: PageGeometry) -> bool:
    text_length = sum(
        abs(word.baseline.end - word.baseline.start) / word.font_size
        for word in geometry.words
        if word.font_size and picture.contains(word.baseline.start)
    )
    return text_length >= min(_MIN_FOREGROUND_LENGTH, _MIN_FOREGROUND_DENSITY * picture.area)


def find_invisible_text(geometry: PageGeometry) -> str | None:
    """Return the first line that has a decimal number and white text without a coloured background, or None."""
    for operation in geometry.white_text_operations:
        text = geometry.get_text({operation.text_index})
        if DECIMAL.search(text) and not _has_background(operation, geometry):
            return text
    return None


def _has_background(operation: TextOperation, geometry: PageGeometry) -> bool:
    point = operation.line_origin + _GLYPH_OFFSET * (operation.x_axis + operation.y_axis)
    return any(box.contains(point) for box in (*geometry.pictures, *geometry.colored_areas))
