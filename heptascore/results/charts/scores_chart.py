"""A scatter plot of the rows on two components, and the biplot that adds the variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from heptascore import arrays
from heptascore.analysis.pca_fit import PcaFit
from heptascore.arrays import BoolArray, FloatArray, IntArray
from heptascore.errors import HeptascoreError
from heptascore.output.plots.canvas import (
    DEFAULT_RIGHT_MARGIN,
    DEFAULT_TOP_MARGIN,
    FILE_WIDTH,
    MIN_PLOT_HEIGHT,
    PAGE_WIDTH,
    Canvas,
    ChartLayout,
    HitRegion,
)
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.labels import draw_labels
from heptascore.output.plots.markers import draw_markers, sample_row_indices
from heptascore.output.plots.name_abbreviation import abbreviate_names
from heptascore.output.plots.style import GREY, LIGHT_GREY, PALETTE, TEXT_COLOR, measure_widest_inches, truncate_label
from heptascore.pca.engine import replace_zero_divisors
from heptascore.results.charts.biplot_arrows import ARROW_COLOR, BiplotArrows, compute_biplot_arrows
from heptascore.results.charts.component_charts import format_axis_label
from heptascore.text import join_sentences

# With more rows, or on a narrow canvas, only those farthest from the origin are labelled.
_MAX_FULLY_LABELED_ROW_COUNT = 40
_EXTREME_ROW_COUNT = 6
# The ratio of the axis ranges to the range of the data.
_RANGE_PADDING_FACTOR = 1.16
_GROUP_COLORS = (*PALETTE, GREY)
_GROUP_SHAPES = "os^DvPX*"
_LEGEND_COLUMN_COUNT = 4

# Lengths are in inches.
_PLOT_HEIGHT_RANGE = (3.4, 6)
_AXIS_MARGIN = 0.7
_TOP_MARGIN_WITH_SCALE = 0.9
_TITLE_WIDTH = 0.8
_LEGEND_HANDLE_WIDTH = 0.42


class _Series(NamedTuple):
    """One entry of the legend."""

    label: str
    is_member: BoolArray  # for each drawn row


def build_scores_chart(
    fit: PcaFit,
    requested_components: Sequence[int] = (),
    *,
    is_biplot: bool = False,
    scaled_scores: bool = False,
    directions: FloatArray | None = None,
    selectable_indices: Sequence[int] = (),
) -> Chart:
    """Return the chart of the rows on two `requested_components`, or else on the first two.

    `directions` has +1 or -1 for each variable, so that every arrow can point to better marks. On a page, the
    labelled rows and those at `selectable_indices` can be highlighted.
    """
    model = fit.model
    if len(model.eigenvalues) < 2:
        raise HeptascoreError("This chart needs two components, and these data have only one.")
    components = list(requested_components or (0, 1))
    all_scores = fit.projection.scaled_scores if scaled_scores else fit.projection.scores
    scores = all_scores[:, components]
    squared_distances = (scores**2).sum(axis=1)
    partition_index = min(_EXTREME_ROW_COUNT, len(scores) - 1)
    extreme_indices = np.argpartition(-squared_distances, partition_index)[:_EXTREME_ROW_COUNT]
    drawn_indices = np.union1d(sample_row_indices(len(scores)), extreme_indices)
    arrows = None
    if is_biplot:
        arrows = compute_biplot_arrows(model, components, np.sqrt(squared_distances[drawn_indices]), directions)
    plot = _ScoresPlot(fit, components, scores, drawn_indices, extreme_indices, selectable_indices, arrows)
    description = (
        f"{'Biplot' if is_biplot else 'Scatter plot'} of {len(scores):,} rows on "
        f"{format_axis_label(model, components[0])} and {format_axis_label(model, components[1])}. "
        f"{fit.rows.ids[int(squared_distances.argmax())]} lies farthest from the centre."
    )
    return Chart(description, plot.draw)


@dataclass(frozen=True)
class _ScoresPlot:
    fit: PcaFit
    components: list[int]
    scores: FloatArray  # (row_count, 2); the indices below refer to its rows
    drawn_indices: IntArray
    extreme_indices: IntArray
    selectable_indices: Sequence[int]
    arrows: BiplotArrows | None

    @property
    def arrow_tips(self) -> FloatArray:
        return np.zeros((0, 2)) if self.arrows is None else self.arrows.tips

    @cached_property
    def group_series(self) -> list[_Series]:
        """One series for each of the largest groups and one for all the others, or none if there are no groups."""
        groups = self.fit.rows.groups
        if groups is None:
            return []
        codes, group_names = arrays.dictionary_encode(arrays.take(groups, self.drawn_indices))
        largest_codes = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: len(PALETTE)])
        series = [
            _Series(truncate_label(str(group_names[int(code)])) or "(none)", codes == code) for code in largest_codes
        ]
        is_other = ~np.isin(codes, largest_codes)
        if is_other.any():
            series.append(_Series("others", is_other))
        return series

    def draw(self, canvas: Canvas) -> None:
        is_wide = canvas.width >= FILE_WIDTH
        has_scales = is_wide and self.arrows is not None
        is_fully_labeled = len(self.scores) <= (_MAX_FULLY_LABELED_ROW_COUNT if is_wide else _EXTREME_ROW_COUNT)
        labeled_indices = np.arange(len(self.scores)) if is_fully_labeled else self.extreme_indices

        note = self._build_note(is_fully_labeled=is_fully_labeled, has_scales=has_scales)
        axes = self._create_equal_scale_axes(canvas, note, has_scales=has_scales)
        axes.axhline(0, color=LIGHT_GREY, linewidth=0.8, zorder=0)
        axes.axvline(0, color=LIGHT_GREY, linewidth=0.8, zorder=0)
        self._draw_rows(canvas, axes)
        if not is_fully_labeled:
            points = self.scores[labeled_indices]
            axes.plot(*points.T, "o", color=TEXT_COLOR, markersize=4.5, fillstyle="none", markeredgewidth=0.7)
        axes.set_xlabel(format_axis_label(self.fit.model, self.components[0]))
        axes.set_ylabel(format_axis_label(self.fit.model, self.components[1]))
        if self.arrows is not None:
            self.arrows.draw(axes)
            if has_scales:
                self.arrows.draw_scales(axes)
        self._draw_labels(canvas, axes, labeled_indices)
        for index in np.union1d(labeled_indices, self.selectable_indices).astype(int):
            canvas.hit_regions.append(HitRegion(int(self.fit.rows.row_numbers[index]), axes, self.scores[index]))

    def _build_note(self, *, is_fully_labeled: bool, has_scales: bool) -> str:
        sentences = []
        if not is_fully_labeled:
            sentences.append(f"The {_EXTREME_ROW_COUNT} farthest from the centre are named.")
        if len(self.drawn_indices) < len(self.scores):
            sentences.append(f"A sample of {len(self.drawn_indices):,} of the {len(self.scores):,} rows.")
        if self.group_series:
            sentences.append(f"Colours and shapes show {truncate_label(self.fit.rows.group_heading)}.")
        if self.arrows is not None:
            sentences.append(self.arrows.describe(has_scales=has_scales))
        return join_sentences(*sentences, "Both axes have the same scale.")

    def _create_equal_scale_axes(self, canvas: Canvas, note: str, *, has_scales: bool) -> Axes:
        """Return axes on which a unit has the same length in both directions, so distances and angles are true."""
        points = np.vstack([self.scores[self.drawn_indices], self.arrow_tips, [[0, 0]]])
        spans = replace_zero_divisors(np.ptp(points, axis=0)) * _RANGE_PADDING_FACTOR
        center = (points.min(axis=0) + points.max(axis=0)) / 2
        right_margin = _AXIS_MARGIN if has_scales else DEFAULT_RIGHT_MARGIN
        plot_width = canvas.width - _AXIS_MARGIN - right_margin
        layout = ChartLayout(
            title="Scores" if self.arrows is None else "Biplot",
            note=note,
            plot_height=float(np.clip(plot_width * spans[1] / spans[0], *_PLOT_HEIGHT_RANGE)),
            left_margin=_AXIS_MARGIN,
            right_margin=right_margin,
            top_margin=_TOP_MARGIN_WITH_SCALE if has_scales else DEFAULT_TOP_MARGIN,
            min_width=max(PAGE_WIDTH, _TITLE_WIDTH + self._measure_legend()),
            min_plot_height=MIN_PLOT_HEIGHT,
        )
        axes = canvas.create_axes(layout)
        pixel_size = np.array(axes.bbox.size)
        half_ranges = (spans / pixel_size).max() * pixel_size / 2
        x_low, y_low = center - half_ranges
        x_high, y_high = center + half_ranges
        axes.set(xlim=(x_low, x_high), ylim=(y_low, y_high), aspect="equal")
        return axes

    def _measure_legend(self) -> float:
        """Return an upper bound on the legend's width in inches."""
        if not self.group_series:
            return 0
        column_width = measure_widest_inches(series.label for series in self.group_series) + _LEGEND_HANDLE_WIDTH
        return column_width * min(len(self.group_series), _LEGEND_COLUMN_COUNT)

    def _draw_rows(self, canvas: Canvas, axes: Axes) -> None:
        points = self.scores[self.drawn_indices]
        if not self.group_series:
            draw_markers(axes, points, len(points))
            return
        handles = [
            draw_markers(axes, points[series.is_member], len(points), color, shape)
            for series, color, shape in zip(self.group_series, _GROUP_COLORS, _GROUP_SHAPES, strict=False)
        ]
        legend = canvas.add_legend(
            handles,
            # The space keeps matplotlib from dropping a label that starts with an underscore.
            [f" {series.label}" for series in self.group_series],
            loc="upper right",
            ncols=_LEGEND_COLUMN_COUNT,
            frameon=False,
            handletextpad=0,
            columnspacing=0.6,
            borderaxespad=0.6,
        )
        for legend_marker in legend.get_lines():
            legend_marker.set(alpha=1, markersize=5)

    def _draw_labels(self, canvas: Canvas, axes: Axes, labeled_indices: IntArray) -> None:
        dataset = self.fit.rows
        names = arrays.to_string_list(arrays.take(dataset.ids, labeled_indices))
        is_competition = dataset.directions is not None
        if is_competition:
            texts = abbreviate_names(names, dataset.row_numbers[labeled_indices])
        else:
            texts = list(map(truncate_label, names))
        colors = [TEXT_COLOR] * len(texts)
        shaft_points: FloatArray = np.zeros((0, 2))
        if self.arrows is not None:
            texts += self.arrows.labels
            colors += [ARROW_COLOR] * len(self.arrows.labels)
            shaft_points = self.arrows.sample_shafts()
        anchors = np.vstack([self.scores[labeled_indices], self.arrow_tips])
        is_dense = len(self.scores) > _MAX_FULLY_LABELED_ROW_COUNT
        label_lines = draw_labels(
            axes,
            anchors,
            texts,
            colors,
            markers=anchors if is_dense else np.vstack([self.scores, self.arrow_tips]),
            minor_obstacles=shaft_points,
            has_background=is_dense,
            scale=canvas.scale,
        )
        for row_number, line in zip(dataset.row_numbers[labeled_indices], label_lines[: len(names)], strict=True):
            canvas.hit_regions.append(HitRegion(int(row_number), axes, line))
