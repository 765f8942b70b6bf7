"""The chart of several competitions: how far the two rankings agree in each."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from heptascore import arrays
from heptascore.arrays import FloatArray, IntArray
from heptascore.errors import HeptascoreError
from heptascore.output.plots.canvas import MIN_PLOT_HEIGHT, Canvas, ChartLayout
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.style import BLUE, GREY, LIGHT_GREY, VERMILION, measure_widest_inches, truncate_label
from heptascore.output.table import Table
from heptascore.text import format_count

_MAX_LABELED_GROUP_COUNT = 60
_LABEL_CHARACTERS_PER_INCH = 6
_ROW_HEIGHT_INCHES = 0.2
_HISTOGRAM_BIN_COUNT = 30
_TITLE = "How far the two rankings agree"
_AXIS_LABEL = "Spearman correlation"
_LEADER_SEPARATOR = "; "


def build_group_agreement_chart(groups: Table) -> Chart:
    """Return a dot plot of each group's Spearman correlation, or a histogram if there are many groups."""
    correlations = arrays.to_numpy(groups["spearman"].values, np.nan)
    group_indices = np.flatnonzero(~np.isnan(correlations))
    if not len(group_indices):
        raise HeptascoreError("No competition has enough athletes to measure an agreement.")
    plot = _AgreementPlot(groups, group_indices, correlations[group_indices])
    description = (
        f"Spearman's correlation of the two rankings in {format_count(len(group_indices), 'competition')}: "
        f"from {plot.correlations.min():.3f} to {plot.correlations.max():.3f}, with a median of {plot.median:.3f}."
    )
    if len(group_indices) <= _MAX_LABELED_GROUP_COUNT:
        return Chart(description, plot.draw_dot_plot)
    return Chart(description, plot.draw_histogram)


@dataclass(frozen=True)
class _AgreementPlot:
    groups: Table
    group_indices: IntArray  # the rows of `groups` that have a correlation
    correlations: FloatArray

    @property
    def median(self) -> float:
        return float(np.median(self.correlations))

    @property
    def lower_limit(self) -> float:
        return float(min(self.correlations.min() - 0.03, 0.8))

    @property
    def median_note(self) -> str:
        return f"The line is the median, {self.median:.3f}."

    def draw_dot_plot(self, canvas: Canvas) -> None:
        max_label_length = int(canvas.width * _LABEL_CHARACTERS_PER_INCH)
        labels = [truncate_label(name, max_label_length) for name in self._get_texts("group")]
        has_new_winner = np.array(
            list(map(_is_winner_changed, self._get_texts("leader"), self._get_texts("pca_leader"), strict=True))
        )
        note = self.median_note
        if has_new_winner.any():
            note += " A diamond marks a competition whose winner changes."
        layout = ChartLayout(
            title=_TITLE,
            note=note,
            plot_height=_ROW_HEIGHT_INCHES * (len(labels) + 1),
            left_margin=measure_widest_inches(labels) + 0.25,
        )
        axes = canvas.create_axes(layout)
        rows = np.arange(len(labels))
        x_limits = (self.lower_limit, 1.01)
        axes.hlines(rows, *x_limits, color=LIGHT_GREY, linewidth=0.6, zorder=1)
        axes.axvline(self.median, color=GREY, linewidth=0.8)
        axes.scatter(self.correlations[~has_new_winner], rows[~has_new_winner], s=24, color=BLUE, zorder=3)
        axes.scatter(
            self.correlations[has_new_winner], rows[has_new_winner], s=26, color=VERMILION, marker="D", zorder=3
        )
        axes.set_yticks(rows, labels)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set(xlim=x_limits, ylim=(len(labels) - 0.4, -0.6), xlabel=_AXIS_LABEL)

    def draw_histogram(self, canvas: Canvas) -> None:
        layout = ChartLayout(title=_TITLE, note=self.median_note, plot_height=2.6, min_plot_height=MIN_PLOT_HEIGHT)
        axes = canvas.create_axes(layout)
        axes.hist(self.correlations, _HISTOGRAM_BIN_COUNT, range=(self.lower_limit, 1), color=BLUE)
        axes.axvline(self.median, color=GREY, linewidth=0.8)
        axes.set(xlabel=_AXIS_LABEL, ylabel="Competitions")

    def _get_texts(self, column_key: str) -> list[str]:
        texts = self.groups[column_key].to_strings()
        return [texts[index] for index in self.group_indices]


def _is_winner_changed(official_leaders: str, pca_leaders: str) -> bool:
    """Return whether no athlete leads both rankings. Each argument lists the athletes who share first place."""
    return set(official_leaders.split(_LEADER_SEPARATOR)).isdisjoint(pca_leaders.split(_LEADER_SEPARATOR))
