"""The tables of a PCA, by the names that the `table` option takes."""

from collections.abc import Callable, Sequence

import numpy as np

from heptascore.analysis.pca_fit import PcaFit
from heptascore.arrays import FloatArray
from heptascore.choices import PcaTableName
from heptascore.output.table import Column, Table, build_number_column, build_text_column
from heptascore.pca import retention


def _build_number_columns(names: Sequence[str], values: FloatArray, format_spec: str) -> list[Column]:
    """Return a column for each of `names`. `values` has the shape (row_count, len(names))."""
    return [build_number_column(name, name, column, format_spec) for name, column in zip(names, values.T, strict=True)]


def _make_unique_key(key: str, used_keys: Sequence[str]) -> str:
    """Return `key` with enough trailing underscores to differ from `used_keys`, which may be variables' names."""
    while key in used_keys:
        key += "_"
    return key


def _choose_format_spec(fit: PcaFit) -> str:
    """Return the format for values in the data's units, which can have any magnitude in an unscaled fit."""
    return ".4f" if fit.model.is_scaled else "#.6g"


def _build_variable_table(
    fit: PcaFit, title: str, values: FloatArray, format_spec: str, column_names: Sequence[str] = ()
) -> Table:
    """Return a table with a row for each variable. `column_names` defaults to the components."""
    column_names = column_names or fit.model.component_names
    label_column = build_text_column(_make_unique_key("variable", column_names), "Variable", fit.model.variables)
    return Table(title, [label_column, *_build_number_columns(column_names, values, format_spec)])


def _build_row_table(fit: PcaFit, title: str, value_columns: list[Column]) -> Table:
    """Return a table with a row for each row of the data: its id, any group, and `value_columns`."""
    dataset = fit.rows
    value_keys = [column.key for column in value_columns]
    id_key = _make_unique_key(dataset.id_heading, value_keys)
    label_columns = [build_text_column(id_key, dataset.id_heading, dataset.ids)]
    if dataset.groups is not None:
        group_key = _make_unique_key("group", [*value_keys, id_key])
        label_columns.append(build_text_column(group_key, "Group", dataset.groups))
    return Table(title, [*label_columns, *value_columns], np.arange(len(dataset.data)), dataset.row_numbers)


def _build_row_component_table(fit: PcaFit, title: str, values: FloatArray, format_spec: str) -> Table:
    """Return a table of `values`, which has the shape (row_count, component_count)."""
    return _build_row_table(fit, title, _build_number_columns(fit.model.component_names, values, format_spec))


def _build_eigenvalue_table(fit: PcaFit) -> Table:
    model = fit.model
    matrix_name = "correlation" if model.is_scaled else "covariance"
    dimensions = f"{len(model.variables):,} variables"
    if model.row_count:
        dimensions = f"{model.row_count:,} rows, {dimensions}"
    format_spec = _choose_format_spec(fit)
    return Table(
        f"PCA of the {matrix_name} matrix: {dimensions}, total variance {model.total_variance:.7g}",
        [
            build_text_column("component", "Component", model.component_names),
            build_number_column("eigenvalue", "Eigenvalue", model.eigenvalues, format_spec),
            build_number_column("std_dev", "Standard deviation", model.std_dev, format_spec),
            build_number_column("proportion", "Proportion", model.proportion, ".2%"),
            build_number_column("cumulative", "Cumulative", model.proportion.cumsum(), ".2%"),
        ],
    )


def _build_matrix_table(fit: PcaFit) -> Table:
    title = "Correlation matrix" if fit.model.is_scaled else "Covariance matrix"
    return _build_variable_table(fit, title, fit.model.matrix, _choose_format_spec(fit), fit.model.variables)


def _build_retention_table(fit: PcaFit) -> Table:
    criteria = {
        "variance": f"Cumulative share of at least {fit.variance_threshold * 100:g}%",
        "kaiser": f"Kaiser: eigenvalue at least the mean, {retention.compute_mean_eigenvalue(fit.model):.4g}",
        "elbow": "Scree plot: up to its elbow",
        "parallel": f"Parallel analysis: above {retention.PARALLEL_QUANTILE:.0%} of noise (seed {fit.seed})",
    }
    return Table(
        "How many components?",
        [
            build_text_column("rule", "Rule", fit.retention),
            build_number_column("components", "Keep", list(fit.retention.values())),
            build_text_column("criterion", "Criterion", (criteria[rule] for rule in fit.retention)),
        ],
    )


def _build_reconstruction_table(fit: PcaFit) -> Table:
    title = f"The data rebuilt from {fit.retained_count} of {len(fit.model.eigenvalues)} components"
    values = fit.projection.reconstruct(fit.retained_count)
    return _build_row_table(fit, title, _build_number_columns(fit.model.variables, values, "#.6g"))


def _build_outlier_table(fit: PcaFit) -> Table:
    outliers = fit.outliers
    title = (
        f"Distances on {fit.retained_count} of {len(fit.model.eigenvalues)} components. Cut-offs (97.5%): "
        f"score distance {outliers.score_cutoff:.4g}, orthogonal distance {outliers.orthogonal_cutoff:.4g}"
    )
    format_spec = _choose_format_spec(fit)
    columns = [
        build_number_column("score_distance", "Score distance", outliers.score_distance, ".3f"),
        build_number_column("orthogonal_distance", "Orthogonal distance", outliers.orthogonal_distance, format_spec),
        build_number_column("outlier", "Outlier", outliers.is_outlier),
    ]
    return _build_row_table(fit, title, columns)


# The tables that need only the model.
MODEL_TABLES: dict[PcaTableName, Callable[[PcaFit], Table]] = {
    "eigenvalues": _build_eigenvalue_table,
    "matrix": _build_matrix_table,
    "loadings": lambda fit: _build_variable_table(fit, "Loadings (unit eigenvectors)", fit.model.loadings, ".4f"),
    "correlations": lambda fit: _build_variable_table(
        fit, "Correlations with the components", fit.model.correlations, ".4f"
    ),
    "contributions": lambda fit: _build_variable_table(fit, "Contributions (%)", 100 * fit.model.loadings**2, ".2f"),
    "cos2": lambda fit: _build_variable_table(fit, "Squared cosines", fit.model.correlations**2, ".4f"),
    "retention": _build_retention_table,
}
# The tables that need `fit.dataset`.
ROW_TABLES: dict[PcaTableName, Callable[[PcaFit], Table]] = {
    "scores": lambda fit: _build_row_component_table(fit, "Scores", fit.projection.scores, _choose_format_spec(fit)),
    "scaled-scores": lambda fit: _build_row_component_table(
        fit, "Scores divided by (standard deviation * sqrt(n))", fit.projection.scaled_scores, ".4f"
    ),
    "row-contributions": lambda fit: _build_row_component_table(
        fit, "Contributions of the rows (%)", fit.projection.contributions, ".2f"
    ),
    "row-cos2": lambda fit: _build_row_component_table(fit, "Squared cosines of the rows", fit.projection.cos2, ".4f"),
    "reconstruction": _build_reconstruction_table,
    "outliers": _build_outlier_table,
}
TABLES = MODEL_TABLES | ROW_TABLES
