"""Check the options of a PCA, load its data, and fit it or apply a saved model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from heptascore.analysis.pca_fit import DEFAULT_VARIANCE, PcaFit
from heptascore.api.arguments import check_mutually_exclusive
from heptascore.api.builtin_tables import is_builtin_table
from heptascore.api.saved_models import REFIT_CONFLICT_REASON, resolve_model
from heptascore.api.sources import Source, to_reader_source
from heptascore.choices import PcaTableName, Solver
from heptascore.context import format_option
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.errors import HeptascoreError, UsageError
from heptascore.options import FitOptions, require_choice, split_comma_separated, to_value_list
from heptascore.pca import engine, storage
from heptascore.pca.engine import Model
from heptascore.pca.projection import Projection
from heptascore.reading.loaded_competitions import LoadedCompetitions
from heptascore.reading.numeric.dataset import ColumnChoice, Dataset
from heptascore.reading.numeric.loader import read_for_pca
from heptascore.results.base import SourceMetadata
from heptascore.results.data_diagnostics import collect_outlier_diagnostics, collect_scoring_diagnostics
from heptascore.results.document_header import build_competition_header, build_table_header
from heptascore.results.messages import Message
from heptascore.results.pca import PcaResult
from heptascore.results.pca_tables import ROW_TABLES, TABLES
from heptascore.text import format_count

type PcaData = Source | ArrayLike

MODEL_WITHOUT_MEANS = DiagnosticType(
    "model_without_means",
    Severity.WARNING,
    "The model was fitted to a matrix, so it has no means. The rows are assumed to be centred already.",
    published=SAME_AS_MESSAGE,
)
ROWS_EXCLUDED_FROM_FIT = DiagnosticType(
    "rows_excluded_from_fit", Severity.INFO, "Fitted without {names}, but still scored.", published=SAME_AS_MESSAGE
)


class PcaOptions(FitOptions, total=False):
    """The options of `fit_pca`."""

    columns: str | Sequence[str]
    id: str | None
    group: str | None
    solver: Solver | None
    components: int | None
    variance: float
    seed: int
    model: object  # a path or a `PCA`
    table: PcaTableName | None


def build_pca(data: PcaData, **options: Unpack[PcaOptions]) -> PcaResult:
    _check_options(options)
    saved_model, model_paths = resolve_model(options.get("model"))
    column_choice = _choose_columns(options, saved_model)
    dataset, document, loaded = read_for_pca(to_pca_source(data), options, column_choice)

    diagnostics: list[Message]
    if loaded is None:
        diagnostics = list(document.collect_diagnostics(dataset.ids))
        header = build_table_header(document, options)
        input_paths = document.input_paths
    else:
        diagnostics = _collect_competition_diagnostics(loaded)
        header = replace(build_competition_header(loaded), credit="")
        input_paths = loaded.input_paths

    if saved_model is not None:
        fit, fit_diagnostics = _apply_model(dataset, saved_model)
    elif dataset.is_matrix:
        fit, fit_diagnostics = _fit_matrix(dataset, options)
    else:
        fit, fit_diagnostics = _fit_rows(dataset, options)
    fit = replace(fit, variance_threshold=options.get("variance", DEFAULT_VARIANCE), seed=options.get("seed", 0))
    fit = retain_components(fit, options.get("components"))

    table_name = options.get("table")
    if table_name in ROW_TABLES:
        require_rows(fit)
    source_metadata = SourceMetadata((*input_paths, *model_paths), document.index)
    return PcaResult(fit, source_metadata, header, (*diagnostics, *fit_diagnostics), table_name)


def is_array(data: object) -> bool:
    """Return whether `data` is an array or nested lists, whose columns have no names."""
    return isinstance(data, np.ndarray | list | tuple) and not is_builtin_table(data)


def to_pca_source(data: Any) -> Any:
    """Return `data` as `reading` accepts it. A list is an array or records here, and never several sources."""
    return convert_array(data) if is_array(data) else to_reader_source(data)


def convert_array(values: ArrayLike, variables: Sequence[str] = ()) -> pd.DataFrame:
    """Return an (n, p) array as a DataFrame whose columns are `variables`, or else V1, V2, ...

    With `variables`, a one-dimensional array is a single row.
    """
    try:
        array = np.asarray(values)
    except ValueError:
        raise HeptascoreError("The rows differ in length. Give each row a value for every column.") from None
    if variables:
        array = np.atleast_2d(array)
    if array.ndim != 2:
        raise HeptascoreError(f"Expected rows and columns, not an array of {format_count(array.ndim, 'dimension')}.")
    column_count = array.shape[1]
    if variables and column_count != len(variables):
        raise HeptascoreError(f"The array needs {len(variables)} columns, one for each variable, not {column_count}.")
    column_names = list(variables) or [f"V{index + 1}" for index in range(column_count)]
    return pd.DataFrame(array, columns=column_names)


def retain_components(fit: PcaFit, component_count: int | None) -> PcaFit:
    """Return `fit` with `component_count` components for outliers and reconstruction, or unchanged for None."""
    if component_count is None:
        return fit
    max_count = len(fit.model.eigenvalues)
    if not 1 <= component_count <= max_count:
        raise HeptascoreError(f"{format_option('components')} takes 1 to {max_count} here, not {component_count}.")
    return replace(fit, requested_component_count=component_count)


def require_rows(fit: PcaFit) -> None:
    if fit.dataset is None:
        raise HeptascoreError("This fit has no rows of its own: it was fitted to a matrix, or loaded from a file.")


def _check_options(options: PcaOptions) -> None:
    conflicting_values = {"solver": None, "scale": False, "columns": None, "exclude": None}
    check_mutually_exclusive(options, "model", conflicting_values, REFIT_CONFLICT_REASON)
    require_choice("table", options.get("table") or "eigenvalues", TABLES)
    variance = options.get("variance", DEFAULT_VARIANCE)
    if not 0 < variance <= 1:
        raise UsageError(
            f"{format_option('variance')} is a share above 0 and at most 1, such as 0.9, not {variance:g}."
        )
    if options.get("seed", 0) < 0:
        raise UsageError(f"{format_option('seed')} takes 0 or more.")


def _choose_columns(options: PcaOptions, saved_model: Model | None) -> ColumnChoice:
    columns = options.get("columns", ())
    if saved_model is not None:
        columns = saved_model.variables
    elif isinstance(columns, str):
        columns = split_comma_separated(columns)
    else:
        columns = to_value_list(columns)
    return ColumnChoice(columns, options.get("id"), options.get("group"), from_model=saved_model is not None)


def _collect_competition_diagnostics(loaded: LoadedCompetitions) -> list[Message]:
    return [
        *(diagnostic for diagnostic in loaded.diagnostics if diagnostic.severity > Severity.DETAIL),
        *collect_scoring_diagnostics(loaded.standings),
        *collect_outlier_diagnostics(loaded.standings),
    ]


def _apply_model(dataset: Dataset, model: Model) -> tuple[PcaFit, list[Message]]:
    if not len(dataset.data):
        raise HeptascoreError(f"{dataset.label} has no row with a value for every variable of the model.")
    fit = PcaFit(storage.align_variables(model, dataset.variables), dataset, is_saved_model=True)
    if model.center.any():
        return fit, []
    return fit, [MODEL_WITHOUT_MEANS.create()]


def _fit_matrix(dataset: Dataset, options: PcaOptions) -> tuple[PcaFit, list[Message]]:
    if to_value_list(options.get("exclude")):
        raise UsageError(
            f"{format_option('exclude')} does not apply to a matrix. Select variables with {format_option('columns')}."
        )
    model = engine.fit_matrix(dataset.data, dataset.variables, scale=options.get("scale", True))
    return PcaFit(model), [dataset.columns_used]


def _fit_rows(dataset: Dataset, options: PcaOptions) -> tuple[PcaFit, list[Message]]:
    excluded_rows = sorted({dataset.find_row(name) for name in to_value_list(options.get("exclude"))})
    training_data = np.delete(dataset.data, excluded_rows, axis=0) if excluded_rows else dataset.data
    solver = options.get("solver") or "svd"
    model = engine.fit_data(training_data, dataset.variables, scale=options.get("scale", True), solver=solver)
    if dataset.directions is not None:
        model = model.orient(dataset.directions)
    if not excluded_rows:
        return PcaFit(model, dataset, is_training_data=True), []
    fit = PcaFit(Projection(model, training_data).build_trained_model(), dataset)
    return fit, [ROWS_EXCLUDED_FROM_FIT.create(names=[dataset.get_name(row) for row in excluded_rows])]
