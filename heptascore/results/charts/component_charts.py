"""The charts that need only a PCA's model: the scree plot and the loadings."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from heptascore.arrays import IntArray
from heptascore.output.plots.canvas import FILE_WIDTH, MIN_PLOT_HEIGHT, Canvas, ChartLayout
from heptascore.output.plots.figure import Chart
from heptascore.output.plots.style import BLUE, GREY, VERMILION, measure_widest_inches, truncate_label
from heptascore.pca.engine import Model
from heptascore.pca.retention import compute_mean_eigenvalue
from heptascore.text import format_list

_MAX_SCREE_COMPONENT_COUNT = 30
# At `FILE_WIDTH`. With more components, only the first `_MIN_SCREE_LABEL_COUNT` are labelled.
_MAX_SCREE_LABEL_COUNT = 10
_MIN_SCREE_LABEL_COUNT = 2
_DESCRIBED_COMPONENT_COUNT = 4
_MAX_VARIABLE_COUNT = 20
_DEFAULT_PANEL_COUNT = 3
_PANEL_FILL_FRACTION = 0.9
# The width of a panel's axis label, with the gap to the next panel.
_MIN_PANEL_WIDTH_INCHES = 1.9


def format_axis_label(model: Model, component: int) -> str:
    return f"PC{component + 1} ({model.proportion[component]:.1%} of variance)"


def select_strongest_variables(model: Model, components: list[int]) -> IntArray:
    """Return the ascending indices of the variables, as many as fit a chart, with most variance in `components`."""
    variances = (model.loadings[:, components] ** 2 * model.eigenvalues[components]).sum(axis=1)
    return np.sort(np.argsort(-variances, kind="stable")[:_MAX_VARIABLE_COUNT])


def describe_variable_selection(model: Model) -> str:
    """Return the note that a chart omits some variables, or an empty string if it shows all."""
    if len(model.variables) <= _MAX_VARIABLE_COUNT:
        return ""
    return f"The {_MAX_VARIABLE_COUNT} strongest of {len(model.variables):,} variables."


def build_scree_chart(model: Model) -> Chart:
    eigenvalues = model.eigenvalues[:_MAX_SCREE_COMPONENT_COUNT]
    proportions = model.proportion[:_MAX_SCREE_COMPONENT_COUNT]
    note = "Dashed: the mean eigenvalue, which is Kaiser's threshold."
    if len(model.eigenvalues) > _MAX_SCREE_COMPONENT_COUNT:
        note += f" The first {_MAX_SCREE_COMPONENT_COUNT} of {len(model.eigenvalues)} components."

    def draw(canvas: Canvas) -> None:
        axes = canvas.create_axes(
            ChartLayout(
                title="Scree plot", note=note, plot_height=2.6, min_plot_height=MIN_PLOT_HEIGHT, left_margin=0.85
            )
        )
        axes.axhline(compute_mean_eigenvalue(model), color=GREY, linestyle="--", linewidth=0.8)
        axes.plot(np.arange(1, len(eigenvalues) + 1), eigenvalues, "o-", color=BLUE, clip_on=False)
        can_label_all = len(eigenvalues) <= _MAX_SCREE_LABEL_COUNT * canvas.width / FILE_WIDTH
        labeled_proportions = proportions if can_label_all else proportions[:_MIN_SCREE_LABEL_COUNT]
        for index, proportion in enumerate(labeled_proportions):
            point = (index + 1, eigenvalues[index])
            axes.annotate(f"{proportion:.1%}", point, xytext=(3, 5), textcoords="offset points")
        axes.xaxis.set_major_locator(MaxNLocator(12, integer=True))
        axes.set(xlabel="Component, with its share of variance", ylabel="Eigenvalue")
        axes.set(xlim=(0.6, len(eigenvalues) + 0.8), ylim=(0, eigenvalues[0] * 1.12))

    leading_proportions = format_list(
        f"PC{number} {proportion:.0%}" for number, proportion in enumerate(proportions[:_DESCRIBED_COMPONENT_COUNT], 1)
    )
    return Chart(f"Scree plot. Shares of variance: {leading_proportions}.", draw)


def build_loadings_chart(model: Model, requested_components: Sequence[int]) -> Chart:
    """Return a bar chart with a panel for each of `requested_components`, or else for each of the first three."""
    components = list(requested_components or range(min(len(model.eigenvalues), _DEFAULT_PANEL_COUNT)))
    variable_indices = select_strongest_variables(model, components)
    labels = [truncate_label(model.variables[index]) for index in variable_indices]
    rows = range(len(labels))

    def draw(canvas: Canvas) -> None:
        left_margin = measure_widest_inches(labels) + 0.3
        layout = ChartLayout(
            title="Loadings",
            note=describe_variable_selection(model),
            plot_height=0.27 * len(labels) + 0.3,
            left_margin=left_margin,
            extra_width=left_margin,
            min_width=left_margin + _MIN_PANEL_WIDTH_INCHES * len(components) + 0.15,
        )
        panels = canvas.create_panels(layout, len(components), _PANEL_FILL_FRACTION)
        for axes, component in zip(panels, components, strict=True):
            loadings = model.loadings[variable_indices, component]
            axes.barh(rows, loadings, color=[BLUE if loading >= 0 else VERMILION for loading in loadings])
            axes.axvline(0, color=GREY, linewidth=0.8)
            axes.set_yticks(rows, labels if axes is panels[0] else [""] * len(labels))
            axes.set(xlim=(-1, 1), xticks=[-1, 0, 1], ylim=(len(labels) - 0.4, -0.6))
            axes.set_xlabel(format_axis_label(model, component))

    component_names = format_list(model.component_names[component] for component in components)
    return Chart(f"Bar chart of the loadings on {component_names}.", draw)
