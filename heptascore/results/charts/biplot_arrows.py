"""The arrows of a biplot, and the secondary scales on which they are read."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, MaxNLocator

from heptascore.arrays import FloatArray
from heptascore.output.plots.style import truncate_label
from heptascore.pca.engine import Model
from heptascore.results.charts.component_charts import describe_variable_selection, select_strongest_variables
from heptascore.text import format_list, join_sentences

ARROW_COLOR = "#5b2c83"
_ARROW_STYLE = {"arrowstyle": "->", "color": ARROW_COLOR, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
# The longest arrow is as long as this quantile of the rows' distances from the origin.
_ARROW_LENGTH_QUANTILE = 0.9
# As a fraction of the longest arrow.
_MIN_ARROW_LENGTH = 0.03
_SHAFT_SAMPLE_COUNT = 20


@dataclass(frozen=True)
class BiplotArrows:
    model: Model
    components: list[int]
    labels: list[str]
    tips: FloatArray  # (arrow_count, 2), in score units
    scale_factor: float  # score units for each unit of the secondary scales
    omitted_labels: list[str]  # of the arrows that are too short to draw
    is_oriented: bool  # the arrows point to better marks, and not to larger values

    def describe(self, *, has_scales: bool) -> str:
        """Return the arrows' part of the chart's note."""
        direction = "better marks" if self.is_oriented else "larger values"
        scales_clause = ", and are read on the top and right scales" if has_scales else ""
        note = join_sentences(f"Arrows point to {direction}{scales_clause}.", describe_variable_selection(self.model))
        if self.omitted_labels:
            note += f" Too short to draw: {format_list(self.omitted_labels, max_count=6)}."
        return note

    def sample_shafts(self) -> FloatArray:
        """Return (n, 2) points along the arrows, for labels to avoid."""
        fractions = np.linspace(0, 1, _SHAFT_SAMPLE_COUNT)
        return (self.tips[:, None] * fractions[:, None]).reshape(-1, 2)

    def draw(self, axes: Axes) -> None:
        for tip in self.tips:
            axes.annotate("", tuple(tip), (0, 0), arrowprops=_ARROW_STYLE, zorder=3)

    def draw_scales(self, axes: Axes) -> None:
        conversions = (
            lambda score: np.divide(score, self.scale_factor),
            lambda value: np.multiply(value, self.scale_factor),
        )
        max_length = np.linalg.norm(self.tips, axis=1).max() / self.scale_factor
        ticks = MaxNLocator(4, symmetric=True, steps=[1, 2, 5, 10]).tick_values(-max_length, max_length)
        top_axis = axes.secondary_xaxis("top", functions=conversions).xaxis
        right_axis = axes.secondary_yaxis("right", functions=conversions).yaxis
        quantity = "Correlation with" if self.model.is_scaled else "Loading × SD of"
        for axis, component in zip((top_axis, right_axis), self.components, strict=True):
            axis.set_major_locator(FixedLocator(ticks))
            axis.set_label_text(f"{quantity} PC{component + 1}", color=ARROW_COLOR)
            axis.set_tick_params(labelcolor=ARROW_COLOR)


def compute_biplot_arrows(
    model: Model, components: list[int], row_distances: FloatArray, directions: FloatArray | None
) -> BiplotArrows:
    """Return the arrows on two `components`, scaled to `row_distances`, the drawn rows' distances from the origin.

    `directions` has +1 or -1 for each variable, and reverses the arrows of those in which less is better.
    """
    variable_indices = select_strongest_variables(model, components)
    # For a scaled fit, these are the variables' correlations with the components.
    vectors = model.loadings * model.std_dev
    if directions is not None:
        vectors = vectors * directions[:, None]
    tips = vectors[variable_indices][:, components]
    lengths = np.linalg.norm(tips, axis=1)
    max_length = float(lengths.max())
    is_visible = lengths >= _MIN_ARROW_LENGTH * max_length
    target_length = float(np.quantile(row_distances, _ARROW_LENGTH_QUANTILE))
    scale_factor = (target_length or 1) / (max_length or 1)
    return BiplotArrows(
        model,
        components,
        labels=[truncate_label(model.variables[index]) for index in variable_indices[is_visible]],
        tips=tips[is_visible] * scale_factor,
        scale_factor=scale_factor,
        omitted_labels=[truncate_label(model.variables[index]) for index in variable_indices[~is_visible]],
        is_oriented=directions is not None,
    )
