import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from support import ATHENS, CASES_DIRECTORY, CLEAN, SEOUL

import heptascore
from heptascore.choices import PcaPlotName
from heptascore.output.plots.name_abbreviation import abbreviate_names
from heptascore.results.charts.pca_charts import PCA_CHART_BUILDERS
from heptascore.results.charts.slope_chart import assign_slope_rows

JUPYTER_BACKEND = "module://matplotlib_inline.backend_inline"


def test_pca_chart_names_match_the_choices():
    assert tuple(PCA_CHART_BUILDERS) == get_args(PcaPlotName)


@pytest.mark.parametrize("name", ["scree", "scores", "biplot", "loadings"])
def test_pca_charts_show_the_proportion_of_variance(cli, tmp_path, name):
    assert cli("pca", SEOUL, "--plot", name, "-o", tmp_path / "a.svg").exit_code == 0
    assert "63.7%" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize("source", [SEOUL, ATHENS])
@pytest.mark.parametrize("name", ["scores", "biplot"])
def test_labels_do_not_overlap(source, name):
    figure = heptascore.fit_pca(source).plot(name)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts if text.get_text()]
    assert len(boxes) >= 25
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_plot_returns_a_figure_that_a_notebook_displays(tmp_path):
    comparison = heptascore.compare(SEOUL)
    figures = [
        heptascore.fit_pca(SEOUL).plot("biplot"),
        comparison.plot("slope"),
        comparison.plot("weights", tmp_path / "weights.pdf"),
    ]
    for figure in figures:
        assert isinstance(figure, Figure)
        assert figure._repr_png_().startswith(b"\x89PNG")
    assert (tmp_path / "weights.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("components", [(1, 2), (3, 1)])
def test_biplot_arrows_are_the_correlations_on_one_scale(components):
    fit = heptascore.fit_pca(SEOUL)
    figure = fit.plot("biplot", axes=components)
    FigureCanvasAgg(figure).draw()
    axes = figure.axes[0]
    top_scale, right_scale = axes.child_axes
    tips = axes.transData.transform([text.xy for text in axes.texts if not text.get_text()])
    correlations = fit.correlations[[f"PC{number}" for number in components]].to_numpy()
    pixel_vectors = tips - axes.transData.transform((0, 0))
    assert pixel_vectors / np.abs(pixel_vectors).max() == pytest.approx(correlations / np.abs(correlations).max())
    assert top_scale.transData.inverted().transform(tips)[:, 0] == pytest.approx(correlations[:, 0])
    assert right_scale.transData.inverted().transform(tips)[:, 1] == pytest.approx(correlations[:, 1])


@pytest.mark.parametrize("components", ["1,1", "0,1", "1,8", "2"])
def test_invalid_components_are_a_usage_error(cli, tmp_path, components):
    assert cli("pca", SEOUL, "--plot", "scores", "--axes", components, "-o", tmp_path / "a.svg").exit_code == 2


def test_slope_chart_has_distinct_labels_within_the_figure():
    frame = pd.read_csv(CLEAN).assign(athlete=["Anna Berg", "Alma Berg", "Jo Li", "Bo Ek"])
    figure = heptascore.compare(frame, method="reference").plot()
    renderer = FigureCanvasAgg(figure).get_renderer()
    assert {"Anna Berg  1", "Jo Li  2"} <= {text.get_text() for text in figure.axes[0].texts}
    assert all(figure.bbox.containsx(text.get_window_extent(renderer).x1) for text in figure.axes[0].texts)


def test_abbreviated_names_are_distinct():
    similar_names = pd.read_csv(CASES_DIRECTORY / "other" / "similar-names.csv")["athlete"]
    names = [*similar_names, "Anna Berg", "Annabella-Marie Berg", "Alexandra-Marie Berg"]
    labels = abbreviate_names(names, range(2, 17))
    assert len(set(labels)) == 15
    assert {"Alma Berg", "SMITH Jane", "Anna Lee USA", "Wang Qingling", "Anna Berg, row 14"} <= set(labels)


def test_slope_direction_matches_the_rank_change():
    generator = np.random.default_rng(0)
    for rank_limit in (3, 10, 500) * 20:
        left_ranks = generator.integers(1, 12, 20)
        right_ranks = generator.integers(1, rank_limit, 20)
        left_rows, right_rows = assign_slope_rows(left_ranks, right_ranks)
        has_same_direction = np.sign(right_rows - left_rows) == np.sign(right_ranks - left_ranks)
        assert has_same_direction[right_ranks != left_ranks].all()
        assert len(set(left_rows)) == len(set(right_rows)) == 20


def test_chart_neither_uses_nor_modifies_the_host_style():
    comparison = heptascore.compare(SEOUL)
    expected_svg = comparison.plot("weights").render_image("svg")
    with matplotlib.style.context("dark_background"), ThreadPoolExecutor(4) as pool:
        original_settings = matplotlib.rcParams.copy()
        assert set(pool.map(lambda _: comparison.plot("weights").render_image("svg"), range(8))) == {expected_svg}
        assert matplotlib.rcParams.copy() == original_settings


def test_cli_draws_a_chart_when_the_jupyter_backend_is_missing(tmp_path):
    environment = os.environ | {"MPLBACKEND": JUPYTER_BACKEND}
    command = [sys.executable, "-m", "heptascore", "report", CLEAN, "--plot", "slope", "-o", tmp_path / "a.svg"]
    assert subprocess.run(command, env=environment, capture_output=True).returncode == 0


HOST_PROGRAM = """
import logging, os, sys

original_environment = dict(os.environ)
import heptascore

heptascore.compare("sample:seoul").plot("weights")
import matplotlib

# The first chart imported matplotlib, so the settings are compared with those that it loaded.
assert matplotlib.rcParams["font.size"] == matplotlib.rcParamsOrig["font.size"]
matplotlib.rcParams["font.size"] = 17
# `dict.items` reads the backend without resolving it.
original_settings = dict(dict.items(matplotlib.rcParams))
heptascore.fit_pca("sample:seoul").plot("scree", sys.argv[1])

assert dict(dict.items(matplotlib.rcParams)) == original_settings
assert dict(os.environ) == original_environment
assert logging.getLogger("matplotlib.font_manager").level == logging.NOTSET
print(matplotlib.get_backend(auto_select=False))
"""


@pytest.mark.parametrize("backend", [JUPYTER_BACKEND, "module://not_installed.backend", "svg"])
def test_library_preserves_the_host_environment_and_settings(tmp_path, backend):
    environment = os.environ | {"MPLBACKEND": backend}
    command = [sys.executable, "-c", HOST_PROGRAM, tmp_path / "scree.png"]
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    if backend != JUPYTER_BACKEND:
        assert process.stdout.strip() == backend


def test_each_group_has_a_series_and_a_legend_entry():
    frame = pd.read_csv(SEOUL).assign(half=["_upper"] * 12 + ["lower"] * 13)
    figure = heptascore.fit_pca(frame, group="half").plot("scores")
    assert [text.get_text().strip() for text in figure.legends[0].get_texts()] == ["_upper", "lower"]
    assert {len(line.get_xdata()) for line in figure.axes[0].lines} >= {12, 13}
