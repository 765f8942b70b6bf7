"""Charts drawn on a caller's matplotlib axes."""

import itertools
from functools import cache
from tempfile import TemporaryDirectory
from typing import get_args
from unittest.mock import patch

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from support import SEOUL

import heptascore
from heptascore.choices import PcaPlotName, RankingPlotName
from heptascore.errors import HeptascoreError, UsageError
from heptascore.output.plots.figure import Chart
from heptascore.output.table import Table, build_number_column, build_text_column
from heptascore.results.charts.group_charts import build_group_agreement_chart

CHART_KEYS = [
    *(("ranking", name) for name in get_args(RankingPlotName)),
    *(("pca", name) for name in get_args(PcaPlotName)),
    ("pca", "grouped-scores"),
    ("groups", "dots"),
    ("groups", "histogram"),
]


def build_groups_table(group_count):
    names = [f"Meet ${index}$" for index in range(group_count)]
    columns = [build_text_column(key, key, names) for key in ("group", "leader", "pca_leader")]
    return Table("Groups", [*columns, build_number_column("spearman", "Spearman", np.linspace(0.7, 1, group_count))])


@cache
def build_chart(family, name):
    """Return the `Chart` that the public function draws."""
    if family == "groups":
        return build_group_agreement_chart(build_groups_table(5 if name == "dots" else 100))
    with patch.object(Chart, "create_figure", autospec=True, side_effect=Chart.create_figure) as create_figure:
        if family == "ranking":
            with TemporaryDirectory() as directory:
                heptascore.report(SEOUL, f"{directory}/chart.svg", plot=name, resamples=200)
        elif name == "grouped-scores":
            frame = pd.read_csv(SEOUL).assign(half=["first half of the field"] * 12 + ["second half of the field"] * 13)
            heptascore.fit_pca(frame, group="half").plot("scores")
        else:
            heptascore.fit_pca(SEOUL).plot(name)
    return create_figure.call_args.args[0]


def draw_chart(chart, axes, path=None):
    return chart.plot(path, force=False, inputs=(), ax=axes)


def render_pixels(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())


def get_words(figure):
    """Return the words of the titles, notes and labels, without the numbers, since ticks depend on the size."""
    words = (word for text in figure.findobj(Text) for word in text.get_text().split())
    return {word for word in words if any(map(str.isalpha, word))}


# The small figure needs more pixels, since hinting widens text that is only 2 or 3 pixels high.
@pytest.mark.parametrize(("figure_size", "dpi"), [((6.4, 4.8), 200), ((14, 12), 72)])
@pytest.mark.parametrize(("family", "name"), CHART_KEYS)
def test_chart_changes_only_the_area_of_its_subplot(family, name, figure_size, dpi):
    figure = Figure(figsize=figure_size, dpi=dpi)
    all_axes = list(figure.subplots(2, 2).flat)
    axes = all_axes[1]
    all_axes[0].plot([1, 2, 3])
    area = axes.bbox.frozen()
    axes.set_visible(False)
    pixels_without_chart = render_pixels(figure)
    axes.set_visible(True)
    original_settings = matplotlib.rcParams.copy()

    assert draw_chart(build_chart(family, name), axes) is figure

    assert figure.axes == all_axes
    assert tuple(figure.get_size_inches()) == figure_size
    assert matplotlib.rcParams.copy() == original_settings
    assert axes.has_data()
    rows, columns = np.nonzero((render_pixels(figure) != pixels_without_chart).any(axis=2))
    heights = figure.bbox.height - rows
    tolerance = 2
    assert area.x0 - tolerance <= columns.min() < columns.max() <= area.x1 + tolerance
    assert area.y0 - tolerance <= heights.min() < heights.max() <= area.y1 + tolerance


@pytest.mark.parametrize(("family", "name"), CHART_KEYS)
def test_chart_on_axes_has_the_text_of_the_standalone_chart(family, name):
    chart = build_chart(family, name)
    figure = Figure(figsize=(7.5, 9))
    draw_chart(chart, figure.add_axes((0, 0, 1, 1)))
    assert get_words(figure) == get_words(chart.create_figure())


def test_text_is_scaled_down_so_that_rows_do_not_overlap():
    figure = Figure(dpi=300)
    axes = figure.subplots()
    draw_chart(build_chart("ranking", "slope"), axes)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in axes.texts]
    assert len(boxes) > 50
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("layout_engine", ["constrained", "tight"])
@pytest.mark.parametrize("name", ["biplot", "loadings"])
def test_chart_follows_a_layout_engine(layout_engine, name):
    figure = Figure(figsize=(12, 6), dpi=72, layout=layout_engine)
    other_axes, axes = figure.subplots(1, 2)
    draw_chart(build_chart("pca", name), axes)
    render_pixels(figure)
    assert not axes.get_tightbbox().overlaps(other_axes.get_tightbbox())
    assert axes.get_tightbbox().x1 <= figure.bbox.x1


def test_chart_on_a_subfigure_or_an_inset_returns_the_root_figure():
    figure = Figure(figsize=(12, 6), dpi=72)
    left_subfigure, right_subfigure = figure.subfigures(1, 2)
    inset = left_subfigure.subplots().inset_axes((0.3, 0.3, 0.7, 0.7))
    for axes in (inset, right_subfigure.subplots()):
        render_pixels(figure)
        area = axes.bbox.frozen().padded(1)
        assert draw_chart(build_chart("pca", "scree"), axes) is figure
        render_pixels(figure)
        assert area.count_contains(axes.get_tightbbox().corners()) == 4


def test_redrawing_on_a_cleared_axes_gives_the_same_image():
    figure = Figure(dpi=72)
    axes = figure.subplots()
    draw_chart(build_chart("pca", "scree"), axes)
    expected_pixels = render_pixels(figure)
    axes.clear()
    draw_chart(build_chart("pca", "scree"), axes)
    assert (render_pixels(figure) == expected_pixels).all()


@pytest.mark.parametrize("host_style", ["dark_background", "ggplot", {"font.size": 20}])
@pytest.mark.parametrize(("family", "name"), [("groups", "dots"), ("pca", "loadings"), ("pca", "biplot")])
def test_chart_on_axes_ignores_the_host_style(host_style, family, name):
    def render_chart():
        figure = Figure(figsize=(8, 5), dpi=72)
        draw_chart(build_chart(family, name), figure.add_axes((0, 0, 1, 1)))
        return render_pixels(figure)

    expected_pixels = render_chart()
    with matplotlib.style.context(host_style):
        assert (render_chart() == expected_pixels).all()


def test_path_saves_the_whole_figure(tmp_path):
    figure = Figure()
    other_axes, axes = figure.subplots(1, 2)
    other_axes.set_title("Host title")
    assert draw_chart(build_chart("pca", "scree"), axes, tmp_path / "figure.svg") is figure
    svg = (tmp_path / "figure.svg").read_text("utf-8")
    assert "Host title" in svg
    assert "Scree plot" in svg


@pytest.mark.parametrize("file_name", ["existing.png", "chart.txt"])
def test_invalid_path_leaves_the_axes_empty(tmp_path, file_name):
    (tmp_path / "existing.png").touch()
    axes = Figure().subplots()
    with pytest.raises(HeptascoreError):
        draw_chart(build_chart("pca", "scree"), axes, tmp_path / file_name)
    assert not axes.has_data()


def test_ax_must_be_one_rectilinear_axes():
    figure = Figure()
    for value in (figure, figure.subplots(1, 2), figure.add_subplot(projection="polar")):
        with pytest.raises(UsageError, match="one rectilinear matplotlib Axes"):
            draw_chart(build_chart("pca", "scree"), value)
