"""Find a line that is drawn through a PDF page's text, as opposed to an underline or a table rule."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdf import PageObject

from heptascore.reading.formats.pdf.geometry import PageGeometry
from heptascore.reading.formats.pdf.words import Segment, Word

# The height of a strike-through above the baseline, in ems. Digits are about 0.7 em high.
_MIN_STRIKE_HEIGHT = 0.15
_MAX_STRIKE_HEIGHT = 0.55
_MAX_SLOPE = 0.1
# The length of text that a line must cover, in ems. It is more than the error at the end of an estimated word.
_MIN_COVERED_LENGTH = 0.8
# Relative to the median. Larger text is a title, or a watermark that table rules cross.
_MAX_FONT_SIZE_RATIO = 2.0
# A line of results has a decimal mark, or a place and points.
_TWO_NUMBERS = re.compile(r"\d\D+\d")


class _TextLine(NamedTuple):
    direction: complex  # a unit vector
    offset: float  # of the baseline from the origin, perpendicular to `direction`


def find_struck_text(geometry: PageGeometry) -> str | None:
    """Return the first line of text that has numbers and is struck out in whole or in part, or None."""
    segments = [*geometry.lines, *_iter_annotation_lines(geometry.page)]
    if not segments or not geometry.words:
        return None
    endpoints = np.array(segments)
    for text_line, words in _group_words(geometry.words).items():
        if _is_struck(text_line, words, endpoints):
            text = geometry.get_text({word.text_index for word in words})
            if _TWO_NUMBERS.search(text):
                return text
    return None


def _group_words(words: list[Word]) -> dict[_TextLine, list[Word]]:
    max_font_size = _MAX_FONT_SIZE_RATIO * statistics.median(word.font_size for word in words)
    words_by_line = defaultdict[_TextLine, list[Word]](list)
    for word in words:
        if word.font_size <= max_font_size:
            start, end = word.baseline
            direction = (end - start) / abs(end - start)
            direction = complex(round(direction.real, 4), round(direction.imag, 4))
            words_by_line[_TextLine(direction, round((start / direction).imag, 1))].append(word)
    return words_by_line


def _is_struck(text_line: _TextLine, words: list[Word], endpoints: NDArray[np.complex128]) -> bool:
    """Return whether a segment covers enough of `words`. `endpoints` has the shape (segments, 2)."""
    font_sizes = np.array([word.font_size for word in words])
    # In these coordinates, the baseline is the real axis.
    endpoints = endpoints / text_line.direction - 1j * text_line.offset
    vectors = endpoints[:, 1] - endpoints[:, 0]
    is_parallel = abs(vectors.imag) < _MAX_SLOPE * abs(vectors.real)
    is_near = (endpoints.imag.max(axis=1) > 0) & (endpoints.imag.min(axis=1) < font_sizes.max())
    starts, ends = (np.array([word.baseline for word in words]) / text_line.direction).real.T
    for first, second in endpoints[is_parallel & is_near]:
        left, right = sorted((first.real, second.real))
        overlaps = (np.minimum(ends, right) - np.maximum(starts, left)).clip(min=0) / font_sizes
        slope = (second - first).imag / (second - first).real
        heights = (first.imag + slope * (starts - first.real)) / font_sizes
        if overlaps[(heights > _MIN_STRIKE_HEIGHT) & (heights < _MAX_STRIKE_HEIGHT)].sum() >= _MIN_COVERED_LENGTH:
            return True
    return False


def _iter_annotation_lines(page: PageObject) -> Iterator[Segment]:
    """Yield the lines that were added in a PDF viewer with the strike-out, line or pen tool."""
    references = page.annotations
    for reference in references if isinstance(references, list) else ():
        annotation = reference.get_object()
        if not isinstance(annotation, dict):
            continue
        match annotation.get("/Subtype"):
            case "/StrikeOut" if "/QuadPoints" in annotation:
                for corners in batched(_parse_points(annotation["/QuadPoints"]), 4, strict=True):
                    # The first two corners are along the text. Writers disagree on the order of the others.
                    center = sum(corners) / 4
                    half_length = (corners[1] - corners[0]) / 2
                    yield Segment(center - half_length, center + half_length)
            case "/Line" if "/L" in annotation:
                yield Segment(*_parse_points(annotation["/L"]))
            case "/Ink" if "/InkList" in annotation:
                for points in filter(None, map(_parse_points, annotation["/InkList"])):
                    yield Segment(points[0], points[-1])


def _parse_points(coordinates: list[float]) -> list[complex]:
    return [complex(x, y) for x, y in batched(coordinates, 2, strict=True)]
