"""The four charts of a PCA, by name."""

from collections.abc import Callable, Sequence
from typing import cast

from heptascore.analysis.pca_fit import PcaFit
from heptascore.choices import PcaPlotName
from heptascore.options import require_choice
from heptascore.output.plots.figure import Chart
from heptascore.results.charts.component_charts import build_loadings_chart, build_scree_chart
from heptascore.results.charts.scores_chart import build_scores_chart

# Each takes the fit, the component indices, and whether the scores are scaled.
PCA_CHART_BUILDERS: dict[PcaPlotName, Callable[[PcaFit, Sequence[int], bool], Chart]] = {
    "scree": lambda fit, components, is_scaled: build_scree_chart(fit.model),
    "scores": lambda fit, components, is_scaled: build_scores_chart(fit, components, scaled_scores=is_scaled),
    "biplot": lambda fit, components, is_scaled: build_scores_chart(
        fit, components, scaled_scores=is_scaled, is_biplot=True
    ),
    "loadings": lambda fit, components, is_scaled: build_loadings_chart(fit.model, components),
}


def build_component_chart(
    fit: PcaFit, name: str, components: Sequence[int] = (), *, scaled_scores: bool = False
) -> Chart:
    """Return the chart called `name`. `components` holds two zero-based indices, or none for the first components."""
    require_choice("plot", name, PCA_CHART_BUILDERS)
    return PCA_CHART_BUILDERS[cast(PcaPlotName, name)](fit, components, scaled_scores)
