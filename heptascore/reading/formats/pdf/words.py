"""Estimate the position of each word of a PDF page. A point is a complex number, in the coordinates of the page."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pypdf.generic import ByteStringObject, TextStringObject

# pypdf has no public font metrics, so these widths are estimates, in ems. Those of proportional fonts are lower bounds
# for most words, so that a word does not extend into the next cell.
_MONOSPACE_WIDTH = 0.6
_CHARACTER_WIDTH = 0.45
_SPACE_WIDTH = 0.27
_MONOSPACE_FONT_NAME = re.compile(r"(?i)courier|mono|consol")


class Segment(NamedTuple):
    start: complex
    end: complex


class Word(NamedTuple):
    baseline: Segment
    font_size: float
    text_index: int  # of the item of `PageGeometry.texts` that contains it


class TextOperation(NamedTuple):
    """An operator that shows text."""

    items: list[Any]  # strings, and offsets in thousandths of an em
    font: Any
    line_origin: complex
    x_axis: complex  # one em along the baseline
    y_axis: complex  # one em upwards
    is_line_start: bool  # otherwise it continues where the previous operation ended
    text_index: int


def get_entry(dictionary: Any, key: str) -> Any:
    """Return the resolved value of `key`, or None if it is absent or `dictionary` is not a dictionary."""
    return dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None


def iter_words(operations: Iterable[TextOperation]) -> Iterator[Word]:
    position = 0j
    for operation in operations:
        if operation.is_line_start:
            position = operation.line_origin
        is_monospace = _MONOSPACE_FONT_NAME.search(str(get_entry(operation.font, "/BaseFont")))
        character_advance = operation.x_axis * (_MONOSPACE_WIDTH if is_monospace else _CHARACTER_WIDTH)
        space_advance = operation.x_axis * (_MONOSPACE_WIDTH if is_monospace else _SPACE_WIDTH)
        is_composite = get_entry(operation.font, "/Subtype") == "/Type0"
        for item in operation.items:
            if isinstance(item, int | float):
                position -= operation.x_axis * item / 1000
            elif isinstance(item, ByteStringObject | TextStringObject):
                codes = item.original_bytes
                # A composite font has two bytes for each character, and no fixed code for a space.
                for length in [len(codes) // 2] if is_composite else map(len, codes.split(b" ")):
                    end = position + length * character_advance
                    if end != position:
                        yield Word(Segment(position, end), abs(operation.y_axis), operation.text_index)
                    position = end + space_advance
                position -= space_advance
