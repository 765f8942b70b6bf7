"""The interface on which a chart is drawn, and the layout that a chart requests. Lengths are in inches."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from numpy.typing import ArrayLike

FILE_WIDTH = 7.5
# On a page a chart is narrow, so that its text is still 11 px high when a 360 px phone shrinks it.
PAGE_WIDTH = 4.0
# The distances of the title and the note from the edges of the chart.
TEXT_INDENT = 0.08
TITLE_OFFSET = 0.1
NOTE_OFFSET = 0.05

# The `min_plot_height` of a chart whose vertical axis is continuous.
MIN_PLOT_HEIGHT = 2.0
DEFAULT_TOP_MARGIN = 0.45
DEFAULT_RIGHT_MARGIN = 0.15

_NOTE_CHARACTERS_PER_INCH = 13.6
_TITLE_CHARACTERS_PER_INCH = 11
_LINE_HEIGHT = 0.175


@dataclass(frozen=True, kw_only=True)
class ChartLayout:
    """A chart's title, note and margins. Fixed margins spare matplotlib a second pass over every label."""

    title: str
    note: str = ""
    plot_height: float  # of the data area, in a new figure
    left_margin: float = 0.7
    right_margin: float = DEFAULT_RIGHT_MARGIN
    top_margin: float = DEFAULT_TOP_MARGIN  # includes the first line of the title
    bottom_margin: float = 0.58  # excludes the note
    extra_width: float = 0  # added to the canvas width, in a new figure
    # On a caller's axes, the text is scaled down if there is less room than this.
    min_width: float = PAGE_WIDTH
    min_plot_height: float | None = None  # None if it needs all of `plot_height`, as rows of labels do

    def wrap_title(self, width: float) -> list[str]:
        return textwrap.wrap(self.title, int(width * _TITLE_CHARACTERS_PER_INCH))

    def wrap_note(self, width: float) -> list[str]:
        return textwrap.wrap(self.note, int(width * _NOTE_CHARACTERS_PER_INCH))

    def measure_top(self, width: float) -> float:
        """Return the height above the data area, in a chart that is `width` wide."""
        return self.top_margin + _LINE_HEIGHT * (len(self.wrap_title(width)) - 1)

    def measure_bottom(self, width: float) -> float:
        """Return the height below the data area, in a chart that is `width` wide."""
        return self.bottom_margin + _LINE_HEIGHT * len(self.wrap_note(width))


class HitRegion(NamedTuple):
    """The part of a chart that selects an athlete on a page."""

    row_number: int  # the athlete's row in the source file
    axes: Axes
    vertices: ArrayLike  # a point (2,) or a polyline (n, 2), in the data coordinates of `axes`


class Canvas(ABC):
    """The target of one drawing. A chart calls `create_axes` or `create_panels` once.

    `width` and the lengths in a layout are nominal: they are drawn at `scale` times their size, as is the text.
    """

    def __init__(self, width: float, scale: float = 1) -> None:
        self.width = width
        self.scale = scale
        self.hit_regions: list[HitRegion] = []

    def create_axes(self, layout: ChartLayout) -> Axes:
        """Draw the title and the note, and return the axes for the data."""
        return self.create_panels(layout, 1, 1)[0]

    @abstractmethod
    def create_panels(self, layout: ChartLayout, panel_count: int, fill_fraction: float) -> list[Axes]:
        """Draw the title and the note, and return axes side by side, each filling `fill_fraction` of an equal slot."""

    @abstractmethod
    def add_legend(self, handles: Sequence[Artist], labels: Sequence[str], **options: Any) -> Legend:
        """Return a new legend, whose `loc` option is relative to the whole chart."""
