"""The slope chart, which joins each athlete's rank on points to the rank on the PCA score."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from heptascore.analysis.rankings import Rankings
from heptascore.arrays import IntArray
from heptascore.competition.ranks import rank_within_groups
from heptascore.output.plots.canvas import Canvas, ChartLayout, HitRegion
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.style import BLUE, FONT_SIZE, GREY, VERMILION, measure_widest_inches
from heptascore.results import comparison_text
from heptascore.results.charts.athlete_labels import (
    ATHLETE_ROW_HEIGHT_INCHES,
    build_athlete_labels,
    describe_data_warnings,
    describe_truncation,
    get_row_numbers,
    select_leading_athletes,
)
from heptascore.text import join_sentences

_MIN_COLORED_RANK_CHANGE = 2
# The vertical position of the two headings, in rows.
_HEADING_ROW = -1.3
# Lengths are in inches.
_MIN_PLOT_WIDTH = 0.75
_LABEL_PADDING = 0.15
_LABEL_GAP = 0.06


def build_slope_chart(rankings: Rankings) -> Chart:
    plot = _SlopePlot(rankings)
    rank_changes = comparison_text.describe_rank_changes(rankings)
    label = comparison_text.get_ranking_label(rankings.method)
    return Chart(f"Slope chart of ranks on points and on the {label} score. {rank_changes}", plot.draw)


def assign_slope_rows(left_ranks: IntArray, right_ranks: IntArray) -> tuple[IntArray, IntArray]:
    """Return each athlete's zero-based row on the left and on the right.

    A rank has the same rows on both sides, so the line to a worse rank always slopes down.
    """
    distinct_ranks, codes = np.unique([left_ranks, right_ranks], return_inverse=True)
    left_codes, right_codes = codes.reshape(2, -1)
    row_counts = np.maximum(
        np.bincount(left_codes, minlength=len(distinct_ranks)), np.bincount(right_codes, minlength=len(distinct_ranks))
    )
    first_rows = row_counts.cumsum() - row_counts
    # Among athletes who share a rank, those who keep it come first, so their lines are horizontal.
    priorities = -np.argsort(np.lexsort((left_ranks + right_ranks, left_ranks != right_ranks)))
    left_rows = first_rows[left_codes] + rank_within_groups(left_codes, priorities) - 1
    right_rows = first_rows[right_codes] + rank_within_groups(right_codes, priorities) - 1
    return left_rows, right_rows


class _SlopePlot:
    """The lines run from x = 0 to x = 1, and the labels are in the margins."""

    def __init__(self, rankings: Rankings) -> None:
        self.rankings = rankings
        self.athletes = select_leading_athletes(rankings)
        self.names = build_athlete_labels(rankings, self.athletes)
        self.official_ranks = rankings.official_rank[self.athletes]
        self.pca_ranks = rankings.chosen.ranks.min_rank[self.athletes]
        self.left_rows, self.right_rows = assign_slope_rows(self.official_ranks, self.pca_ranks)

    def draw(self, canvas: Canvas) -> None:
        max_rank = max(*self.official_ranks, *self.pca_ranks)
        name_width = measure_widest_inches(self.names) + _LABEL_PADDING
        rank_width = measure_widest_inches([str(max_rank)]) + _LABEL_PADDING
        left_margin = max(name_width + rank_width, 1)
        has_right_names = canvas.width - 2 * left_margin >= _MIN_PLOT_WIDTH
        right_margin = left_margin if has_right_names else rank_width + 0.1
        row_count = max(*self.left_rows, *self.right_rows) + 1
        layout = ChartLayout(
            title="The two rankings",
            note=self._build_note(),
            plot_height=ATHLETE_ROW_HEIGHT_INCHES * (row_count + 2),
            left_margin=left_margin,
            right_margin=right_margin,
            bottom_margin=0.1,
        )
        axes = canvas.create_axes(layout)
        plot_width = canvas.width - (left_margin + right_margin)
        label_gap = _LABEL_GAP / plot_width
        left_edge = 0.1 - left_margin / plot_width
        right_edge = 1 + right_margin / plot_width - 0.1

        self._draw_lines(axes)
        self._draw_labels(axes, label_gap, has_right_names=has_right_names)
        axes.text(-label_gap, _HEADING_ROW, "On points", ha="right", va="center", weight="bold")
        # Bold text is about as wide as regular text that is two points larger.
        right_heading = "Equal weights" if self.rankings.method == "equal" else "By PCA"
        if measure_widest_inches([right_heading], FONT_SIZE + 2) < right_margin:
            axes.text(1 + label_gap, _HEADING_ROW, right_heading, ha="left", va="center", weight="bold")
        else:
            axes.text(right_edge, _HEADING_ROW, right_heading, ha="right", va="center", weight="bold")
        axes.set(xlim=(0, 1), ylim=(row_count - 0.3, -1.7))
        axes.set_axis_off()

        row_numbers = get_row_numbers(self.rankings, self.athletes)
        for row_number, left_row, right_row in zip(row_numbers, self.left_rows, self.right_rows, strict=True):
            vertices = [(left_edge, left_row), (0, left_row), (1, right_row), (right_edge, right_row)]
            canvas.hit_regions.append(HitRegion(row_number, axes, vertices))

    def _build_note(self) -> str:
        return join_sentences(
            f"Blue rises in the second ranking by {_MIN_COLORED_RANK_CHANGE} places or more; dashed orange falls.",
            describe_truncation(self.rankings, self.athletes),
            describe_data_warnings(self.rankings, self.athletes),
        )

    def _draw_lines(self, axes: Axes) -> None:
        colors = list(map(_choose_line_color, self.official_ranks - self.pca_ranks))
        line_styles = ["--" if color == VERMILION else "-" for color in colors]
        segments = [
            np.array([(0, left_row), (1, right_row)])
            for left_row, right_row in zip(self.left_rows, self.right_rows, strict=True)
        ]
        axes.add_collection(LineCollection(segments, colors=colors, linestyles=line_styles, linewidths=1.2))

    def _draw_labels(self, axes: Axes, label_gap: float, *, has_right_names: bool) -> None:
        for index, name in enumerate(self.names):
            left_label = f"{name}  {self.official_ranks[index]}"
            right_label = f"{self.pca_ranks[index]}  {name}" if has_right_names else str(self.pca_ranks[index])
            axes.text(-label_gap, self.left_rows[index], left_label, ha="right", va="center")
            axes.text(1 + label_gap, self.right_rows[index], right_label, va="center")


def _choose_line_color(places_gained: int) -> str:
    if places_gained >= _MIN_COLORED_RANK_CHANGE:
        return BLUE
    if places_gained <= -_MIN_COLORED_RANK_CHANGE:
        return VERMILION
    return GREY
