"""The charts of the two rankings, by name: slopes, total against score, weights and rank intervals."""

from dataclasses import replace
from typing import get_args

import numpy as np
from matplotlib.ticker import MaxNLocator

from heptascore import arrays
from heptascore.analysis.pca_fit import PcaFit
from heptascore.analysis.rankings import PODIUM_SIZE, Rankings
from heptascore.analysis.resampling import ResamplingResult
from heptascore.arrays import IntArray
from heptascore.choices import RankingPlotName
from heptascore.errors import HeptascoreError
from heptascore.output.html import MAX_REPORT_ROWS
from heptascore.output.plots.canvas import MIN_PLOT_HEIGHT, Canvas, ChartLayout, HitRegion
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.labels import draw_labels
from heptascore.output.plots.markers import MAX_OPAQUE_MARKER_COUNT, draw_markers, sample_row_indices
from heptascore.output.plots.style import (
    BLUE,
    GREY,
    LIGHT_GREY,
    TEXT_COLOR,
    VERMILION,
    measure_widest_inches,
    truncate_label,
)
from heptascore.pca.engine import Model
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.numeric.dataset import ColumnChoice, build_marks_dataset
from heptascore.results import comparison_text
from heptascore.results.charts.athlete_labels import (
    ATHLETE_ROW_HEIGHT_INCHES,
    build_athlete_labels,
    describe_data_warnings,
    describe_truncation,
    get_row_numbers,
    select_leading_athletes,
)
from heptascore.results.charts.component_charts import build_scree_chart
from heptascore.results.charts.scores_chart import build_scores_chart
from heptascore.results.charts.slope_chart import build_slope_chart
from heptascore.text import capitalize_first, format_list, format_ordinal, join_sentences

RANKING_CHART_NAMES: tuple[RankingPlotName, ...] = get_args(RankingPlotName)
_LABELED_RANK_CHANGE_COUNT = 5
# In a dense scatter plot, labels avoid a sample of at most this many markers.
_MAX_OBSTACLE_COUNT = 1500


def build_ranking_chart(
    name: str, loaded: LoadedCompetitions, rankings: Rankings, resampling: ResamplingResult | None
) -> Chart:
    """Return the chart called `name`, one of `RANKING_CHART_NAMES`. Only `ranks` requires `resampling`."""
    match name:
        case "slope":
            return build_slope_chart(rankings)
        case "scatter":
            return _build_scatter_chart(rankings)
        case "weights":
            return _build_weights_chart(rankings, resampling)
        case "ranks":
            assert resampling is not None
            return _build_rank_interval_chart(resampling)
        case "scree":
            return build_scree_chart(_require_model(rankings))
        case "biplot":
            return _build_biplot(loaded, rankings)
    raise ValueError(f"name must be one of {RANKING_CHART_NAMES}, not {name!r}")


def find_selectable_athletes(rankings: Rankings) -> IntArray:
    """Return the indices of the ranked athletes that a report can highlight: those in its tables or labelled."""
    return np.union1d(rankings.official_order[:MAX_REPORT_ROWS], _find_labeled_athletes(rankings))


def _find_labeled_athletes(rankings: Rankings) -> IntArray:
    """Return the indices of the medallists, the last athlete, the PCA's leader and the largest rank changes."""
    official_order = rankings.official_order
    pca_leader = rankings.chosen.ranks.order[0]
    largest_changes = rankings.find_largest_moves(_LABELED_RANK_CHANGE_COUNT)
    return np.unique([*official_order[:PODIUM_SIZE], official_order[-1], pca_leader, *largest_changes])


def _require_model(rankings: Rankings) -> Model:
    if rankings.model is None or not rankings.has_pc1:
        raise HeptascoreError(f"{capitalize_first(comparison_text.describe_pc1_rejection(rankings))}.")
    return rankings.model


def _build_biplot(loaded: LoadedCompetitions, rankings: Rankings) -> Chart:
    model = _require_model(rankings)
    names = arrays.take(loaded.competition.distinct_names, rankings.ranked_athletes)
    dataset = replace(build_marks_dataset(loaded, ColumnChoice()), ids=names)
    return build_scores_chart(
        PcaFit(model, dataset),
        is_biplot=True,
        directions=rankings.standings.directions,
        selectable_indices=find_selectable_athletes(rankings).tolist(),
    )


def _build_scatter_chart(rankings: Rankings) -> Chart:
    """Return the scatter plot of each athlete's total against the PCA score."""
    score_name = comparison_text.SHORT_NAMES[rankings.method]
    points = np.column_stack([rankings.totals.values, rankings.chosen.ranks.values])
    labeled_athletes = _find_labeled_athletes(rankings)
    labeled_points = points[labeled_athletes]
    drawn_points = points[np.union1d(sample_row_indices(len(points)), labeled_athletes)]
    is_dense = len(points) >= MAX_OPAQUE_MARKER_COUNT
    obstacle_step = len(drawn_points) // _MAX_OBSTACLE_COUNT + 1
    note = "Labelled: the leaders, the last athlete, and the largest changes of rank."
    if len(drawn_points) < len(points):
        note += f" A sample of {len(drawn_points):,} athletes."
    layout = ChartLayout(
        title=f"Total against {score_name} score",
        note=join_sentences(note, describe_data_warnings(rankings, labeled_athletes)),
        plot_height=3.8,
        min_plot_height=MIN_PLOT_HEIGHT,
        left_margin=0.65,
    )

    def draw(canvas: Canvas) -> None:
        axes = canvas.create_axes(layout)
        draw_markers(axes, drawn_points, len(drawn_points))
        axes.plot(
            *labeled_points.T,
            "o",
            color=TEXT_COLOR,
            markersize=5,
            markeredgecolor="white",
            markeredgewidth=0.5,
            zorder=5,
        )
        axes.margins(0.12)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(xlabel="Total points", ylabel=f"{capitalize_first(score_name)} score")
        axes.autoscale_view()
        label_lines = draw_labels(
            axes,
            labeled_points,
            build_athlete_labels(rankings, labeled_athletes),
            [TEXT_COLOR] * len(labeled_athletes),
            markers=labeled_points if is_dense else points,
            minor_obstacles=drawn_points[::obstacle_step] if is_dense else np.zeros((0, 2)),
            has_background=is_dense,
            scale=canvas.scale,
        )
        athletes = find_selectable_athletes(rankings)
        for row_number, point in zip(get_row_numbers(rankings, athletes), points[athletes], strict=True):
            canvas.hit_regions.append(HitRegion(row_number, axes, point))
        for row_number, line in zip(get_row_numbers(rankings, labeled_athletes), label_lines, strict=True):
            canvas.hit_regions.append(HitRegion(row_number, axes, line))

    pearson = comparison_text.format_coefficient(rankings.get_agreement(rankings.method).pearson)
    return Chart(
        f"Scatter plot of each athlete's total against the {score_name} score. Pearson's correlation is {pearson}.",
        draw,
    )


def _build_weights_chart(rankings: Rankings, resampling: ResamplingResult | None) -> Chart:
    """Return the dot plot of each event's weight, and of the own PC1's, with its interval from `resampling`."""
    weighting = rankings.chosen.weighting
    events = rankings.events
    score_name = comparison_text.SCORE_NAMES[rankings.method]
    labels = [truncate_label(event.name) for event in events]
    colors = [VERMILION if event in weighting.penalised else BLUE for event in events]
    rows = np.arange(len(events))
    note = "Left of zero, a better mark lowers the score."
    has_unused_pc1 = bool(rankings.stack.has_unused_pc1)
    if resampling is not None:
        note = f"Lines are {'its ' if has_unused_pc1 else ''}95% intervals. {note}"
    if has_unused_pc1:
        note = f"Grey rings are the field's own PC1. {note}"

    def draw(canvas: Canvas) -> None:
        layout = ChartLayout(
            title=f"What {score_name} rewards",
            note=note,
            plot_height=0.3 * len(events),
            left_margin=measure_widest_inches(labels) + 0.25,
        )
        axes = canvas.create_axes(layout)
        axes.axvline(0, color=GREY, linewidth=0.8)
        if resampling is not None:
            lower_bounds, upper_bounds = resampling.weight_intervals
            line_colors = GREY if has_unused_pc1 else colors
            axes.hlines(rows, lower_bounds, upper_bounds, colors=line_colors, linewidth=2.5, alpha=0.4)
        if has_unused_pc1:
            axes.scatter(rankings.pc1.weighting.weights, rows, facecolors="white", edgecolors=GREY, zorder=2)
        axes.scatter(weighting.weights, rows, c=colors, zorder=3)
        axes.set_yticks(rows, labels)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set(xlabel="Weight", ylim=(len(events) - 0.4, -0.6))

    event_weights = (f"{event.name} {weight:.2f}" for event, weight in zip(events, weighting.weights, strict=True))
    return Chart(f"Dot plot of {score_name}'s weights: {format_list(event_weights, max_count=20)}.", draw)


def _build_rank_interval_chart(resampling: ResamplingResult) -> Chart:
    rankings = resampling.rankings
    athletes = select_leading_athletes(rankings)
    labels = build_athlete_labels(rankings, athletes)
    rows = np.arange(len(athletes))
    lower_bounds, upper_bounds = resampling.rank_intervals[:, athletes]
    title = "PC1 ranks with 95% intervals" if rankings.method == "pc1" else "Ranks on the field's own PC1"
    note = join_sentences(
        "Dot: rank on PC1. Line: its 95% interval. Cross: rank on points.",
        describe_truncation(rankings, athletes),
        describe_data_warnings(rankings, athletes),
    )

    def draw(canvas: Canvas) -> None:
        layout = ChartLayout(
            title=title,
            note=note,
            plot_height=ATHLETE_ROW_HEIGHT_INCHES * (len(athletes) + 1),
            left_margin=measure_widest_inches(labels) + 0.2,
        )
        axes = canvas.create_axes(layout)
        axes.hlines(rows, lower_bounds, upper_bounds, colors=BLUE, linewidth=4, alpha=0.3)
        axes.plot(rankings.pc1.ranks.min_rank[athletes], rows, "o", color=BLUE, markersize=5)
        axes.plot(rankings.official_rank[athletes], rows, "x", color=TEXT_COLOR, markersize=4.5, markeredgewidth=0.9)
        # Plain text is drawn in a fraction of the time that tick labels take.
        for row, label in enumerate(labels):
            axes.text(-0.015, row, label, transform=axes.get_yaxis_transform(), ha="right", va="center")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="x", color=LIGHT_GREY, linewidth=0.6)
        axes.set(xlabel="Rank", yticks=[], ylim=(len(athletes) - 0.3, -0.7), axisbelow=True)
        axes.set_xlim(left=0.3)

        # Each hit region starts in the left margin, so that it includes the athlete's name.
        x_min, x_max = axes.get_xlim()
        plot_width = canvas.width - layout.left_margin - layout.right_margin
        region_start = x_min - (x_max - x_min) * (layout.left_margin - 0.1) / plot_width
        for row, row_number in enumerate(get_row_numbers(rankings, athletes)):
            canvas.hit_regions.append(HitRegion(row_number, axes, [(region_start, row), (x_max, row)]))

    widest_index = int((upper_bounds - lower_bounds).argmax())
    description = (
        "Each athlete's PC1 rank with its 95% interval. "
        f"The widest is that of {rankings.get_name(athletes[widest_index])}, "
        f"from {format_ordinal(lower_bounds[widest_index])} to {format_ordinal(upper_bounds[widest_index])}."
    )
    return Chart(description, draw)
