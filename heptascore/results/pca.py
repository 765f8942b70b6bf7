"""The result of a PCA: its summary or one of its tables, its JSON, and its workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from heptascore.analysis.pca_fit import PcaFit
from heptascore.arrays import FloatArray
from heptascore.choices import PcaTableName
from heptascore.diagnostics.diagnostic import SAME_AS_MESSAGE, DiagnosticType, Severity
from heptascore.diagnostics.phrases import ItemList
from heptascore.output.document import DocumentHeader
from heptascore.output.table import Table
from heptascore.results.base import Result, SourceMetadata
from heptascore.results.document_header import UNTITLED_PCA
from heptascore.results.fit_diagnostics import collect_model_diagnostics
from heptascore.results.messages import Message, ResultBlock
from heptascore.results.pca_tables import MODEL_TABLES, TABLES
from heptascore.text import format_count, format_list

# These limits keep the summary on one screen.
_MAX_SUMMARY_ROW_COUNT = 12
_MAX_SUMMARY_COMPONENT_COUNT = 6
_MAX_LISTED_OUTLIER_COUNT = 6

PCA_TABLE_CHOICES = DiagnosticType(
    "pca_table_choices", Severity.INFO, "For a whole table, use {option.table} {table_names}."
)
PCA_FROM_SAVED_MODEL = DiagnosticType(
    "pca_from_saved_model",
    Severity.INFO,
    "The eigenvalues and loadings come from the saved model. The scores project these rows onto its components.",
    published=SAME_AS_MESSAGE,
)


@dataclass(frozen=True, eq=False, repr=False)
class PcaResult(Result):
    fit: PcaFit
    source: SourceMetadata
    source_header: DocumentHeader = UNTITLED_PCA
    source_notices: tuple[Message, ...] = ()
    table_name: PcaTableName | None = None  # the table that replaces the summary

    publishes_diagnostics = True

    @property
    def source_metadata(self) -> SourceMetadata:
        return self.source

    @property
    def header(self) -> DocumentHeader:
        return self.source_header

    @property
    def rows_key(self) -> str:  # type: ignore[override]
        return "rows" if self.table_name else "components"

    def build_rows(self) -> Table:
        return TABLES[self.table_name or "eigenvalues"](self.fit)

    def get_leading_paragraphs(self) -> Sequence[Message]:
        if self.table_name or self.fit.dataset is None:
            return []
        return [self.fit.dataset.columns_used]

    def build_terminal_table(self, rows: Table) -> Table:
        if self.table_name or len(rows) <= _MAX_SUMMARY_ROW_COUNT:
            return rows
        title = f"{rows.title} (the first {_MAX_SUMMARY_ROW_COUNT} components)"
        return Table(title, rows.take_first(_MAX_SUMMARY_ROW_COUNT).apply_order().columns)

    def get_trailing_blocks(self) -> list[ResultBlock]:
        if self.table_name:
            return []
        retention_table = TABLES["retention"](self.fit).drop_columns("rule")
        blocks: list[ResultBlock] = [_build_loadings_summary(self.fit), retention_table]
        if self.fit.dataset is not None:
            blocks.append(_describe_outliers(self.fit))
        table_names = ItemList(list(TABLES), max_count=len(TABLES), conjunction="or")
        blocks.append(PCA_TABLE_CHOICES.create(table_names=table_names))
        return blocks

    def build_json_fields(self) -> dict[str, Any]:
        if self.table_name is None:
            return _build_summary_fields(self.fit)
        fields: dict[str, Any] = {"table": self.table_name}
        if self.table_name == "outliers":
            fields["outlier_cutoffs"] = _build_cutoff_fields(self.fit)
        return fields

    def build_sheets(self) -> dict[str, Table]:
        if self.table_name:
            table_names = [self.table_name]
        elif self.fit.dataset is None:
            table_names = list(MODEL_TABLES)
        else:
            table_names = list(TABLES)
        return {name.capitalize(): TABLES[name](self.fit) for name in table_names}

    def get_diagnostics(self) -> Sequence[Message]:
        dataset = self.fit.dataset
        messages: list[Message] = []
        # In the summary, this is the leading paragraph.
        if self.table_name and dataset is not None:
            messages.append(dataset.columns_used)
        messages += self.source_notices
        if dataset is not None:
            messages += dataset.diagnostics
        messages += collect_model_diagnostics(self.fit.model)
        if self.fit.is_saved_model:
            messages.append(PCA_FROM_SAVED_MODEL.create())
        return messages


def _build_loadings_summary(fit: PcaFit) -> Table:
    """Return the loadings on the first components. Of many variables, only those largest in PC1 are included."""
    loadings = TABLES["loadings"](fit)
    columns = loadings.columns[: 1 + _MAX_SUMMARY_COMPONENT_COUNT]
    if len(loadings) <= _MAX_SUMMARY_ROW_COUNT:
        return Table(loadings.title, columns)
    title = f"{loadings.title}, for the {_MAX_SUMMARY_ROW_COUNT} variables with the largest PC1 loadings"
    order = np.argsort(-np.abs(fit.model.loadings[:, 0]), kind="stable")
    return Table(title, columns, order[:_MAX_SUMMARY_ROW_COUNT])


def _describe_outliers(fit: PcaFit) -> str:
    """Return the paragraph that gives the cut-offs and lists the outliers, starting with the most extreme."""
    outliers = fit.outliers

    def format_outlier(row_index: int) -> str:
        distances = f"{outliers.score_distance[row_index]:.2f}, {outliers.orthogonal_distance[row_index]:.3g}"
        return f"{fit.rows.get_name(int(row_index))} ({distances})"

    row_indices = np.flatnonzero(outliers.is_outlier)
    row_indices = row_indices[np.argsort(-outliers.cutoff_ratio[row_indices], kind="stable")]
    outlier_list = format_list(
        map(format_outlier, row_indices.tolist()), total_count=len(row_indices), max_count=_MAX_LISTED_OUTLIER_COUNT
    )
    return (
        f"Outliers on {format_count(fit.retained_count, 'component')}: {outlier_list or 'none'}. "
        "Each row has a score distance (from the mean, along the retained components) and an orthogonal "
        f"distance (the residual). The cut-offs are {outliers.score_cutoff:.2f} and {outliers.orthogonal_cutoff:.3g}; "
        "about 1 row in 20 exceeds one of them by chance."
    )


def _build_summary_fields(fit: PcaFit) -> dict[str, Any]:
    model = fit.model

    def group_by_variable(values: FloatArray) -> dict[str, list[float]]:
        return dict(zip(model.variables, values.tolist(), strict=True))

    fields: dict[str, Any] = {
        "variables": list(model.variables),
        "scaled": model.is_scaled,
        "total_variance": model.total_variance,
        "eigenvalues": model.eigenvalues.tolist(),
        "std_dev": model.std_dev.tolist(),
        "proportion": model.proportion.tolist(),
        "cumulative": model.proportion.cumsum().tolist(),
        "loadings": group_by_variable(model.loadings),
        "correlations": group_by_variable(model.correlations),
        "matrix": group_by_variable(model.matrix),
        "retention": fit.retention,
    }
    if fit.dataset is not None:
        fields["scores"] = TABLES["scores"](fit)
        fields["outliers"] = TABLES["outliers"](fit)
        fields["outlier_cutoffs"] = _build_cutoff_fields(fit)
    return fields


def _build_cutoff_fields(fit: PcaFit) -> dict[str, float]:
    return {
        "components": fit.retained_count,
        "score_distance": fit.outliers.score_cutoff,
        "orthogonal_distance": fit.outliers.orthogonal_cutoff,
    }
