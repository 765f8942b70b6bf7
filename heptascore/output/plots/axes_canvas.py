"""Drawing a chart within the area of a caller's axes."""

from collections.abc import Sequence
from typing import Any, override

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.gridspec import SubplotSpec
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle
from matplotlib.ticker import ScalarFormatter
from matplotlib.transforms import Bbox, BboxTransformFrom, BboxTransformTo, Transform

from heptascore.output.plots.canvas import NOTE_OFFSET, TEXT_INDENT, TITLE_OFFSET, Canvas, ChartLayout
from heptascore.output.plots.style import FONT_SIZE, GREY, NOTE_COLOR, TEXT_COLOR, TITLE_FONT_SIZE

# The `rcParams` that are lengths in points, and so shrink with the chart.
_SCALED_SETTINGS: Any = (
    "font.size",
    "axes.labelpad",
    "xtick.major.pad",
    "xtick.major.size",
    "ytick.major.pad",
    "ytick.major.size",
)


class _DataAreaLocator:
    """An axes locator that confines the data area to a part of the axes' original area.

    Unlike `set_position`, it leaves the axes in its grid, so the chart follows a layout engine.
    """

    def __init__(self, axes: Axes, data_area: Bbox) -> None:
        self._axes = axes
        self._data_area = data_area  # as fractions of the original area
        self.original_locator: Any = _get_original_locator(axes)

    def __call__(self, axes: Artist, renderer: RendererBase | None) -> Bbox:
        area = _locate_area(self._axes, self.original_locator, renderer)
        return self._data_area.transformed(BboxTransformTo(area))

    def get_subplotspec(self) -> SubplotSpec | None:
        """Return the axes' grid cell, which `tight_layout` requests from a locator."""
        return self._axes.get_subplotspec()


class AxesCanvas(Canvas):
    """Draws the data on the caller's axes, with the title, the labels and the note inside its original area."""

    def __init__(self, axes: Axes, scale: float) -> None:
        area_width, area_height = measure_area(axes)
        super().__init__(area_width / scale, scale)
        self._axes = axes
        self._height = area_height / scale
        self._area_transform: Transform = axes.transAxes

    def get_scaled_style(self) -> dict[str, float]:
        """Return the current `rcParams` that depend on the chart's size, at this canvas's scale."""
        return {name: matplotlib.rcParams[name] * self.scale for name in _SCALED_SETTINGS}

    @override
    def create_panels(self, layout: ChartLayout, panel_count: int, fill_fraction: float) -> list[Axes]:
        axes = self._axes
        bottom = layout.measure_bottom(self.width)
        plot_height = self._height - bottom - layout.measure_top(self.width)
        slot_width = (self.width - layout.left_margin - layout.right_margin) / panel_count
        data_area = Bbox.from_bounds(
            layout.left_margin / self.width,
            bottom / self._height,
            slot_width * fill_fraction / self.width,
            plot_height / self._height,
        )
        locator = _DataAreaLocator(axes, data_area)
        axes.set_axes_locator(locator)
        # Label placement needs the final position before the figure is drawn.
        axes.apply_aspect(locator(axes, None))
        self._area_transform = BboxTransformFrom(data_area) + axes.transAxes
        _reset_axes_style(axes)
        self._draw_background()
        self._draw_title_and_note(layout)
        other_panels = [axes.inset_axes((index / fill_fraction, 0, 1, 1)) for index in range(1, panel_count)]
        return [axes, *other_panels]

    @override
    def add_legend(self, handles: Sequence[Artist], labels: Sequence[str], **options: Any) -> Legend:
        return self._axes.legend(
            handles, labels, bbox_to_anchor=(0, 0, 1, 1), bbox_transform=self._area_transform, **options
        )

    def create_ticks(self) -> None:
        """Create the ticks now, since matplotlib would otherwise create them later, in the host's style."""
        for axes in (self._axes, *self._axes.child_axes):
            # The label size also determines how many ticks fit an axis.
            axes.tick_params(labelsize=FONT_SIZE * self.scale)
            axes.xaxis.get_major_ticks()
            axes.yaxis.get_major_ticks()

    def _draw_background(self) -> None:
        """Fill the area with white, since the chart's colours are illegible on a dark figure."""
        background = Rectangle((0, 0), 1, 1, transform=self._area_transform, facecolor="white", linewidth=0)
        background.set(zorder=-1, clip_on=False, in_layout=False)
        self._axes.add_artist(background)

    def _draw_title_and_note(self, layout: ChartLayout) -> None:
        left = TEXT_INDENT / self.width
        self._axes.text(
            left,
            1 - TITLE_OFFSET / self._height,
            "\n".join(layout.wrap_title(self.width)),
            transform=self._area_transform,
            va="top",
            weight="bold",
            size=TITLE_FONT_SIZE * self.scale,
        )
        self._axes.text(
            left,
            NOTE_OFFSET / self._height,
            "\n".join(layout.wrap_note(self.width)),
            transform=self._area_transform,
            va="bottom",
            color=NOTE_COLOR,
            size=FONT_SIZE * self.scale,
        )


def measure_area(axes: Axes) -> tuple[float, float]:
    """Return the width and the height, in inches, of the area that the caller gave to `axes`."""
    area = _locate_area(axes, _get_original_locator(axes), None)
    pixel_area = area.transformed(axes.figure.transSubfigure)
    return pixel_area.width / axes.figure.dpi, pixel_area.height / axes.figure.dpi


def compute_scale(layout: ChartLayout, area_width: float, area_height: float) -> float:
    """Return the factor, at most 1, at which `layout` fits an area whose size is in inches."""
    width = max(area_width, layout.min_width)
    plot_height = layout.min_plot_height or layout.plot_height
    min_height = layout.measure_top(width) + plot_height + layout.measure_bottom(width)
    return min(area_width / width, area_height / min_height)


def _get_original_locator(axes: Axes) -> Any:
    """Return the caller's locator for `axes`, such as an inset's, or None. An earlier chart's is skipped."""
    locator = axes.get_axes_locator()
    return locator.original_locator if isinstance(locator, _DataAreaLocator) else locator


def _locate_area(axes: Axes, locator: Any, renderer: RendererBase | None) -> Bbox:
    """Return the area of `axes` in the coordinates of its figure or subfigure."""
    if locator is None:
        return axes.get_position(original=True)
    area: Bbox = locator(axes, renderer)
    return area


def _reset_axes_style(axes: Axes) -> None:
    """Apply the current `rcParams` to the parts of `axes` that were created in the host's style."""
    settings = matplotlib.rcParams
    axes.set_axis_on()
    axes.grid(False)
    axes.set_axisbelow(settings["axes.axisbelow"])
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(visible=True, color=GREY, linewidth=settings["axes.linewidth"])
    axes.tick_params(reset=True, top=False, right=False, color=GREY, labelcolor=TEXT_COLOR, gridOn=False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(ScalarFormatter())
        axis.labelpad = settings["axes.labelpad"]
        axis.label.set(color=TEXT_COLOR, fontproperties={}, parse_math=False, usetex=False)
