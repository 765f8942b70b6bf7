"""Estimate the widths that the style sheet needs to fit an HTML table to any screen. Widths are in ems."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from heptascore.output.table import Column

# A text column of this width or more has a line to itself in a wrapped row.
MIN_WRAP_WIDTH = 10
# A sticky header with more columns would fill a phone's screen.
MAX_STICKY_COLUMN_COUNT = 16
# For the widest of the common fonts.
_DIGIT_WIDTH = 0.64
_CELL_PADDING = 0.8
# The style sheet has the same two limits. A longer word is broken.
_MIN_NAME_CELL_WIDTH = 9
_MAX_WORD_WIDTH = 30
_PHONE_WIDTH = 28
_SMALL_TEXT_SCALE = 0.92
_BOLD_TEXT_SCALE = 1.08
_NARROW_CHARACTER = re.compile(r"[.:,ilftr() -]")
_WORD = re.compile(r"[^\s-]+-?")
_WIDE_CHARACTER = re.compile("[mwMW%+]")
# Slightly under 100, so that rounding never wraps the last cell of a line.
_LINE_WIDTH_PERCENT = 99.9
_WIDTH_CACHE_SIZE = 16_384


def measure_min_width(column: Column, cell_lines: Sequence[Sequence[str]]) -> float:
    """Return the least width of `column`, without padding, from rows of its `to_cell_lines`. Only text cells wrap."""
    main_texts, *sub_lines = cell_lines
    cell_width = max(map(_estimate_text_width, main_texts), default=0)
    if column.key == "total":
        cell_width *= _BOLD_TEXT_SCALE
    for texts in sub_lines:
        cell_width = max(cell_width, _SMALL_TEXT_SCALE * max(map(_estimate_text_width, texts), default=0))
    if not column.is_right_aligned:
        words = _WORD.findall(" ".join(set(chain(main_texts, *sub_lines))))
        word_width = _BOLD_TEXT_SCALE * max(map(_estimate_text_width, words), default=0)
        cell_width = max(min(cell_width, MIN_WRAP_WIDTH), min(word_width, _MAX_WORD_WIDTH))
    if column.key == "athlete":
        cell_width = max(cell_width, _MIN_NAME_CELL_WIDTH - _CELL_PADDING)
    # Headings are bold, and wrap between words.
    heading_width = max(map(_estimate_text_width, column.heading.split()), default=0) * _BOLD_TEXT_SCALE
    return max(cell_width, heading_width)


def format_table_style(widths: Sequence[float], wrapped_indices: Sequence[int]) -> str:
    """Return the `style` of a table whose columns have `widths`, and share a row's later lines at `wrapped_indices`."""
    table_width = sum(widths) + _CELL_PADDING * len(widths)
    wrapped_widths = {index + 1: widths[index] for index in wrapped_indices}
    return ";".join([f"--needs:{math.ceil(table_width)}", *_format_width_properties(wrapped_widths)])


def _format_width_properties(widths_by_column_number: dict[int, float]) -> list[str]:
    """Return the CSS properties that give each wrapped cell its width.

    The cells take the fewest lines that fit a phone, and are aligned from one line to the next. With large text they
    keep their least widths, and so take more lines.
    """
    widths = [width + _CELL_PADDING / 2 for width in widths_by_column_number.values()]
    if not widths or max(widths_by_column_number) > MAX_STICKY_COLUMN_COUNT:
        max_width = max(widths, default=1)
        uniform_cell_count = max(_PHONE_WIDTH // max_width, 1)
        return [f"--width:{_format_cell_width(1 / uniform_cell_count, max_width)}"]
    for line_count in range(1, len(widths) + 1):
        cells_per_line = math.ceil(len(widths) / line_count)
        grid_widths = [max(widths[start::cells_per_line]) for start in range(cells_per_line)]
        if sum(grid_widths) <= _PHONE_WIDTH:
            break
    properties = []
    for index, column_number in enumerate(widths_by_column_number):
        width = grid_widths[index % cells_per_line]
        properties.append(f"--w{column_number}:{_format_cell_width(width / sum(grid_widths), width)}")
    return properties


def _format_cell_width(line_fraction: float, min_width: float) -> str:
    """Return a CSS length that is `line_fraction` of a line, but at least `min_width` ems of the table's font."""
    return f"max({_LINE_WIDTH_PERCENT * line_fraction:.2f}%,{min_width:.2f}*var(--table-font-size))"


@lru_cache(_WIDTH_CACHE_SIZE)
def _estimate_text_width(text: str) -> float:
    """Return the width of `text` in ems."""
    narrow_count = len(_NARROW_CHARACTER.findall(text))
    wide_count = len(_WIDE_CHARACTER.findall(text))
    return _DIGIT_WIDTH * (len(text) - narrow_count / 2 + wide_count / 2)
