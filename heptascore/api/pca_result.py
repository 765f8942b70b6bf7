"""The public `PCA`: labelled tables, charts, and a model to save or to apply."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from heptascore.analysis.pca_fit import PcaFit
from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.pca_fitting import PcaData, build_pca, convert_array, is_array, require_rows, retain_components
from heptascore.api.pca_output import build_pca_chart, export_pca, write_model
from heptascore.api.public_result import FloatSeries, IntSeries, PublicResult
from heptascore.choices import FormatName, MarkForm, PcaPlotName, PcaTableName
from heptascore.context import get_context
from heptascore.diagnostics.diagnostic import Severity
from heptascore.files import FilePath
from heptascore.options import OutputOptions, ReadOptions
from heptascore.output.table import Table
from heptascore.results.messages import format_message
from heptascore.results.pca import PcaResult
from heptascore.results.pca_tables import MODEL_TABLES, ROW_TABLES


@dataclass(frozen=True, eq=False, repr=False)
class PCA(PublicResult[PcaResult]):
    """A fitted PCA. Like R's `prcomp`, it centres the data and uses the divisor n - 1. Each table is a new copy.

    A table has a row for each of the p variables or the n complete rows, and a column for each component: PC1, PC2, ...
    """

    @property
    def eigenvalues(self) -> FloatSeries:
        """The variance of each component."""
        return self._build_model_frame("eigenvalues")["eigenvalue"]

    @property
    def std_dev(self) -> FloatSeries:
        """The standard deviation of each component."""
        return self._build_model_frame("eigenvalues")["std_dev"]

    @property
    def proportion(self) -> FloatSeries:
        """Each component's share of the total variance, from 0 to 1."""
        return self._build_model_frame("eigenvalues")["proportion"]

    @property
    def cumulative(self) -> FloatSeries:
        """The running sum of `proportion`."""
        return self._build_model_frame("eigenvalues")["cumulative"]

    @property
    def total_variance(self) -> float:
        """The trace of `matrix`."""
        return self._result.fit.model.total_variance

    @property
    def retention(self) -> IntSeries:
        """The number of components that each retention rule would keep."""
        return self._build_model_frame("retention")["components"].astype(int).rename_axis(None)

    @property
    def matrix(self) -> pd.DataFrame:
        """The (p, p) correlation matrix, or the covariance matrix of an unscaled fit."""
        return self._build_model_frame("matrix")

    @property
    def loadings(self) -> pd.DataFrame:
        """The coefficient of each variable in each component. Each column is a unit eigenvector."""
        return self._build_model_frame("loadings")

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable with each component."""
        return self._build_model_frame("correlations")

    @property
    def contributions(self) -> pd.DataFrame:
        """Each variable's contribution to each component: its squared loading, as a percentage."""
        return self._build_model_frame("contributions")

    @property
    def cos2(self) -> pd.DataFrame:
        """The share of each variable's variance that each component explains."""
        return self._build_model_frame("cos2")

    @property
    def scores(self) -> pd.DataFrame:
        """Each row's coordinate on each component."""
        return self._build_row_frame("scores", self._result.fit)

    @property
    def scaled_scores(self) -> pd.DataFrame:
        """`scores` divided by `std_dev * sqrt(n)`."""
        return self._build_row_frame("scaled-scores", self._result.fit)

    @property
    def row_contributions(self) -> pd.DataFrame:
        """Each row's contribution to the variance of each component, as a percentage."""
        return self._build_row_frame("row-contributions", self._result.fit)

    @property
    def row_cos2(self) -> pd.DataFrame:
        """The share of each row's squared distance from the centre that each component explains."""
        return self._build_row_frame("row-cos2", self._result.fit)

    def outliers(self, components: int | None = None) -> pd.DataFrame:
        """Return each row's score distance and orthogonal distance. `attrs` has the two cut-offs.

        `components` is the number of components to use. The default is that of the fit, or else Kaiser's rule.
        """
        fit = retain_components(self._result.fit, components)
        frame = self._build_row_frame("outliers", fit)
        frame.attrs.update(score_cutoff=fit.outliers.score_cutoff, orthogonal_cutoff=fit.outliers.orthogonal_cutoff)
        return frame

    def reconstruct(self, components: int | None = None) -> pd.DataFrame:
        """Return the (n, p) rows in their own units, reconstructed from `components`, as defined in `outliers`."""
        return self._build_row_frame("reconstruction", retain_components(self._result.fit, components))

    @insert_shared_parameters
    def transform(
        self,
        data: PcaData,
        *,
        sheet: str | int | None = None,
        encoding: str | None = None,
        where: str | Sequence[str] | Mapping[str, object] | None = None,
        map: str | Sequence[str] | Mapping[str, str] | None = None,
        names: str | Sequence[str] | None = None,
        skip_invalid: bool | None = None,
        contest: FilePath | Sequence[FilePath] | None = None,
        hand_timed: str | Sequence[str] | None = None,
        masters: bool | None = None,
        date: str | datetime.date | None = None,
        by: str | Sequence[str] | None = None,
        keep: str | Sequence[str] | None = None,
        tie_break: bool | None = None,
        after: str | None = None,
        what_if: str | Sequence[str] | None = None,
        marks: MarkForm | None = None,
    ) -> pd.DataFrame:
        """Compute the scores of new rows on this fit's components.

        Parameters
        ----------
        data : source or array of shape (n, p)
            Any source of `fit_pca`. Columns are matched by name, or those of an array by position.
        $read_options

        Returns
        -------
        pandas.DataFrame
            A row for each complete row of `data`, and a column for each component.

        Examples
        --------
        >>> heptascore.fit_pca("sample:seoul", exclude="Launa").transform("sample:seoul").shape
        (25, 7)
        """
        options = collect_options(ReadOptions, locals())
        source: Any = data
        if is_array(source):
            source = convert_array(source, self._result.fit.model.variables)
        result = build_pca(source, model=self, **options)
        # The notices about the model itself were issued when it was fitted or loaded.
        messages = [*result.source_notices, *result.fit.rows.diagnostics]
        get_context().warn(
            format_message(message)
            for message in messages
            if isinstance(message, str) or message.severity >= Severity.WARNING
        )
        return PCA(result).scores

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Write the model to `path` as JSON, for `load_model` and `model=`. `force` replaces an existing file."""
        write_model(self._result, path, force=force)

    @insert_shared_parameters
    def plot(
        self,
        name: PcaPlotName,
        path: FilePath | None = None,
        *,
        ax: Axes | None = None,
        axes: str | Sequence[int] | None = None,
        scaled_scores: bool = False,
        force: bool = False,
    ) -> Figure:
        """Draw a chart of the fit.

        Parameters
        ----------
        name : {"scree", "scores", "biplot", "loadings"}
            The chart.
        $plot_target
        $component_axes
        scaled_scores : bool, default False
            Plot `scaled_scores` instead of `scores`.
        $force

        Returns
        -------
        matplotlib.figure.Figure
            The figure that holds the chart, whether or not it was saved.

        Examples
        --------
        >>> figure = heptascore.fit_pca("sample:seoul").plot("biplot", "biplot.svg", axes=(1, 3))
        """
        chart = build_pca_chart(self._result.fit, name, axes, scaled_scores=scaled_scores)
        return chart.plot(path, ax=ax, force=force, inputs=self._result.source_metadata.input_paths)

    @insert_shared_parameters
    def export(
        self,
        path: FilePath | None = None,
        *,
        plot: PcaPlotName | None = None,
        axes: str | Sequence[int] | None = None,
        save_model: FilePath | None = None,
        format: FormatName | None = None,
        top: int | None = None,
        title: str | None = None,
        force: bool = False,
    ) -> None:
        """Write the tables or a chart as the command does, and optionally the model.

        Parameters
        ----------
        $output_path
        plot : {"scree", "scores", "biplot", "loadings"}, optional
            Save this chart, to a `path` that ends in .png, .svg or .pdf.
        $component_axes
        save_model : path, optional
            A file to save the model to, as JSON.
        $output_options
        $title
        $force

        Returns
        -------
        None

        Examples
        --------
        >>> heptascore.fit_pca("sample:seoul").export("pca.xlsx", save_model="model.json")
        """
        options = collect_options(OutputOptions, locals())
        export_pca(self._result, path, plot=plot, axes=axes, save_model=save_model, **options)

    def _build_model_frame(self, name: PcaTableName) -> pd.DataFrame:
        return self._result.to_indexed_frame(MODEL_TABLES[name](self._result.fit))

    def _build_row_frame(self, name: PcaTableName, fit: PcaFit) -> pd.DataFrame:
        """Return the table `name` of `fit`, on the index of the caller's DataFrame or else on the rows' labels."""
        require_rows(fit)
        table = ROW_TABLES[name](fit)
        label_column, *value_columns = table.columns
        if fit.rows.groups is not None:
            # The `group` column follows the labels.
            value_columns = value_columns[1:]
        if self._result.source_metadata.frame_index is None or fit.rows.has_chosen_ids:
            return self._result.to_indexed_frame(Table(table.title, [label_column, *value_columns]))
        return self._result.to_frame(replace(table, columns=value_columns))
