"""The colours, fonts and text metrics that all charts share."""

import logging
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from heptascore.text import replace_control_characters

# Okabe and Ito's colours, which stay distinct under every common colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
BLUE = PALETTE[0]
VERMILION = PALETTE[1]
GREY = "#8a8a8a"
LIGHT_GREY = "#dcdcdc"
TEXT_COLOR = "#222222"
NOTE_COLOR = "#555555"

POINTS_PER_INCH = 72
# Font sizes are in points.
FONT_SIZE = 9.5
TITLE_FONT_SIZE = FONT_SIZE + 1
_MAX_LABEL_LENGTH = 26

# The settings that matplotlib reads when it saves a figure.
EXPORT_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "heptascore", "pdf.fonttype": 42}
_CHART_STYLE: Any = {
    "font.size": FONT_SIZE,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,  # names may contain dollar signs
    "text.usetex": False,
    "text.color": TEXT_COLOR,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": TEXT_COLOR,
    "ytick.labelcolor": TEXT_COLOR,
}
# It starts from matplotlib's defaults, so the host's `rcParams` do not affect a chart.
CHART_STYLE: Any = ["default", _CHART_STYLE, EXPORT_STYLE]

# All threads share one `rcParams`.
_STYLE_LOCK = threading.RLock()


@contextmanager
def apply_style(style: Any) -> Iterator[list[warnings.WarningMessage]]:
    """Apply the matplotlib `style` for the duration of the block, and yield the list of warnings that it captures."""
    font_logger = logging.getLogger("matplotlib.font_manager")
    with _STYLE_LOCK, matplotlib.style.context(style), warnings.catch_warnings(record=True) as captured_warnings:
        warnings.filterwarnings("always", "Glyph")
        original_level = font_logger.level
        font_logger.setLevel(logging.ERROR)
        try:
            yield captured_warnings
        finally:
            font_logger.setLevel(original_level)


def truncate_label(text: str, max_length: int = _MAX_LABEL_LENGTH) -> str:
    """Return `text` with its middle elided if it exceeds `max_length`, since two names may differ at either end."""
    text = replace_control_characters(text)
    if len(text) <= max_length:
        return text
    prefix_length = max_length // 2
    suffix_length = (max_length - 1) // 2
    return f"{text[:prefix_length]}…{text[-suffix_length:]}"


def measure_text_points(text: str, font_size: float = FONT_SIZE) -> float:
    """Return the width of `text` in points."""
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=font_size), ismath=False)[0]


def measure_widest_inches(texts: Iterable[str], font_size: float = FONT_SIZE) -> float:
    """Return the width of the widest of `texts` in inches."""
    return max(measure_text_points(text, font_size) for text in texts) / POINTS_PER_INCH
