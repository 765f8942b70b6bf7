"""Write a PCA's tables, charts and model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from heptascore import files
from heptascore.analysis.pca_fit import PcaFit
from heptascore.api.pca_fitting import require_rows
from heptascore.choices import PcaPlotName
from heptascore.context import format_option, get_context
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.options import OutputOptions, split_comma_separated
from heptascore.output.file_formats import choose_image_format
from heptascore.pca import storage
from heptascore.results.pca import PcaResult
lazy from heptascore.output.plots.figure import Chart
lazy from heptascore.results.charts.pca_charts import build_component_chart

type ComponentAxes = str | Sequence[str | int] | None  # such as "1,3" or (1, 3)


def export_pca(
    result: PcaResult,
    path: FilePath | None,
    *,
    plot: PcaPlotName | None,
    axes: ComponentAxes,
    save_model: FilePath | None,
    **options: Unpack[OutputOptions],
) -> None:
    """Write the tables or the chart `plot` to `path`, and the model to `save_model`."""
    force = options.get("force", False)
    input_paths = result.source_metadata.input_paths
    _check_plot_arguments(result, plot, axes, options.get("format"))
    if save_model:
        _check_model_path(result, save_model, path, force=force)
    if plot:
        choose_image_format(path)
        chart = build_pca_chart(result.fit, plot, axes, scaled_scores=result.table_name == "scaled-scores")
        chart.plot(path, force=force, inputs=input_paths)
        get_context().emit_cli_notices(result.notices)
    else:
        result.export(path, **options)
    if save_model:
        write_model(result, save_model, force=force)


def write_model(result: PcaResult, path: FilePath, *, force: bool) -> None:
    content = storage.dump_model(result.fit.trained_model)
    files.write_bytes(path, content, force=force, inputs=result.source_metadata.input_paths)


def build_pca_chart(fit: PcaFit, name: PcaPlotName, axes: ComponentAxes, *, scaled_scores: bool) -> Chart:
    if name in ("scores", "biplot"):
        require_rows(fit)
    return build_component_chart(fit, name, _parse_axes(fit, axes), scaled_scores=scaled_scores)


def _parse_axes(fit: PcaFit, axes: ComponentAxes) -> list[int]:
    """Return the zero-based indices of the two components that `axes` names, or an empty list if it names none."""
    components = fit.model.component_names
    names = [f"PC{text.upper().removeprefix('PC')}" for text in split_comma_separated(axes)]
    is_valid_pair = len(names) == 2 and len(set(names) & set(components)) == 2
    if names and not is_valid_pair:
        raise UsageError(
            f"{format_option('axes')} takes two different components from 1 to {len(components)}, such as 1,2."
        )
    return [components.index(name) for name in names]


def _check_plot_arguments(
    result: PcaResult, plot: PcaPlotName | None, axes: ComponentAxes, format_name: str | None
) -> None:
    if plot and (format_name or result.table_name not in (None, "scores", "scaled-scores")):
        raise UsageError(
            f"{format_option('plot')} cannot be combined with {format_option('format')}, "
            f"or with a {format_option('table')} other than scores or scaled-scores."
        )
    if axes and plot in (None, "scree"):
        raise UsageError(f"{format_option('axes')} requires {format_option('plot', ['scores', 'biplot', 'loadings'])}.")


def _check_model_path(result: PcaResult, model_path: FilePath, output_path: FilePath | None, *, force: bool) -> None:
    """Raise if the model cannot be saved, before any other file is written."""
    if result.fit.is_saved_model:
        raise UsageError(
            f"With {format_option('model')}, no new model is fitted for {format_option('save_model')} to save. "
            "Give one or the other."
        )
    if output_path and Path(output_path).resolve() == Path(model_path).resolve():
        raise UsageError(f"{format_option('path')} and {format_option('save_model')} need different files.")
    files.check_output_path(model_path, force=force, inputs=result.source_metadata.input_paths)
