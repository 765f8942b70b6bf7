"""A chart, and its rendering as a figure or as a PNG, SVG or PDF file."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, override

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from heptascore import files
from heptascore.context import get_context
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.output.file_formats import choose_image_format
from heptascore.output.plots.axes_canvas import AxesCanvas, compute_scale, measure_area
from heptascore.output.plots.canvas import (
    FILE_WIDTH,
    NOTE_OFFSET,
    PAGE_WIDTH,
    TEXT_INDENT,
    TITLE_OFFSET,
    Canvas,
    ChartLayout,
    HitRegion,
)
from heptascore.output.plots.style import CHART_STYLE, EXPORT_STYLE, NOTE_COLOR, TITLE_FONT_SIZE, apply_style

_IMAGE_DPI = 180
# Without a date or a version, the same chart always has the same bytes.
_REPRODUCIBLE_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
}
_MISSING_GLYPH_WARNING = "The chart's font lacks some letters of the labels. An .svg uses the viewer's fonts."


class ChartFigure(Figure):
    """A figure that a notebook displays, although it is not registered with pyplot."""

    hit_regions: Sequence[HitRegion] = ()

    def render_image(self, image_format: str) -> bytes:
        """Return the figure as `png`, `svg` or `pdf`."""
        return _render_image(self, image_format, CHART_STYLE)

    def _repr_png_(self) -> bytes:
        return self.render_image("png")


class _NewFigureCanvas(Canvas):
    """Draws on a new figure, which is as high as the layout requires."""

    figure: ChartFigure
    layout: ChartLayout

    @override
    def create_panels(self, layout: ChartLayout, panel_count: int, fill_fraction: float) -> list[Axes]:
        width = self.width + layout.extra_width
        bottom = layout.measure_bottom(width)
        height = layout.plot_height + bottom + layout.measure_top(width)
        self.layout = layout
        self.figure = ChartFigure(figsize=(width, height))

        title = "\n".join(layout.wrap_title(width))
        note = "\n".join(layout.wrap_note(width))
        text_left = TEXT_INDENT / width
        self.figure.text(text_left, 1 - TITLE_OFFSET / height, title, va="top", weight="bold", size=TITLE_FONT_SIZE)
        self.figure.text(text_left, NOTE_OFFSET / height, note, va="bottom", color=NOTE_COLOR)

        slot_width = (1 - (layout.left_margin + layout.right_margin) / width) / panel_count
        panels = []
        for index in range(panel_count):
            left = layout.left_margin / width + index * slot_width
            bounds = (left, bottom / height, slot_width * fill_fraction, layout.plot_height / height)
            panels.append(self.figure.add_axes(bounds))
        return panels

    @override
    def add_legend(self, handles: Sequence[Artist], labels: Sequence[str], **options: Any) -> Legend:
        return self.figure.legend(handles, labels, **options)


@dataclass(frozen=True)
class Chart:
    description: str  # the text alternative
    draw: Callable[[Canvas], None]

    def create_figure(self, width: float = FILE_WIDTH) -> ChartFigure:
        """Return the chart on a new figure. `width` is in inches."""
        canvas = self._draw_on_new_figure(width)
        canvas.figure.hit_regions = canvas.hit_regions
        return canvas.figure

    def plot(self, path: FilePath | None, *, force: bool, inputs: Sequence[str], ax: Axes | None = None) -> Figure:
        """Draw the chart on `ax`, or else on a new figure, and return the figure.

        With a `path`, the whole figure is also saved as PNG, SVG or PDF. `force` allows it to replace a file,
        but never one of `inputs`.
        """
        if path is None:
            return self.create_figure() if ax is None else self._draw_on_axes(ax)
        # An invalid path is rejected before the caller's axes is modified.
        image_format = choose_image_format(path)
        files.check_output_path(path, force=force, inputs=inputs)
        figure: Figure
        if ax is None:
            figure = self.create_figure()
            image = figure.render_image(image_format)
        else:
            figure = self._draw_on_axes(ax)
            # The chart's style would restyle the ticks that the caller's other axes have yet to create.
            image = _render_image(figure, image_format, EXPORT_STYLE)
        files.write_bytes(path, image, force=force, inputs=inputs)
        return figure

    def _draw_on_new_figure(self, width: float) -> _NewFigureCanvas:
        canvas = _NewFigureCanvas(width)
        with apply_style(CHART_STYLE):
            self.draw(canvas)
        return canvas

    def _draw_on_axes(self, axes: Axes) -> Figure:
        """Draw the chart within the area of `axes`, scaled down if necessary, and return the root figure."""
        if not isinstance(axes, Axes) or axes.name != "rectilinear":
            raise UsageError(f"ax= takes one rectilinear matplotlib Axes, not {type(axes).__name__}.")
        figure = axes.get_figure(root=True)
        if figure is None:
            raise UsageError("ax= takes an Axes that belongs to a figure, and this one was removed from its figure.")
        area_width, area_height = measure_area(axes)
        # A chart states its layout while it is drawn, so it is measured on a temporary figure.
        layout = self._draw_on_new_figure(max(area_width, PAGE_WIDTH)).layout
        canvas = AxesCanvas(axes, compute_scale(layout, area_width, area_height))
        with apply_style(CHART_STYLE), apply_style(canvas.get_scaled_style()):
            self.draw(canvas)
            canvas.create_ticks()
        return figure


def _render_image(figure: Figure, image_format: str, style: Any) -> bytes:
    """Return `figure` as `png`, `svg` or `pdf`, saved with the matplotlib `style`."""
    buffer = io.BytesIO()
    with apply_style(style) as captured_warnings:
        figure.savefig(buffer, format=image_format, dpi=_IMAGE_DPI, metadata=_REPRODUCIBLE_METADATA[image_format])
    has_missing_glyph = any("Glyph" in str(warning.message) for warning in captured_warnings)
    if has_missing_glyph and image_format != "svg":
        get_context().warn([_MISSING_GLYPH_WARNING])
    return buffer.getvalue()
