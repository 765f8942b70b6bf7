"""The functions that return a `PCA`: `fit_pca`, `fit_pca_matrix` and `load_model`."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike
lazy import pandas as pd

from heptascore import files
from heptascore.analysis.pca_fit import DEFAULT_VARIANCE, PcaFit
from heptascore.api.arguments import collect_options
from heptascore.api.builtin_tables import ColumnMapping, Records, convert_builtin_table, is_builtin_table
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.pca_fitting import PcaData, PcaOptions, build_pca, convert_array
from heptascore.api.pca_result import PCA
from heptascore.api.public_result import emit_warnings
from heptascore.choices import MarkForm, PcaTableName, Solver
from heptascore.errors import HeptascoreError
from heptascore.files import FilePath
from heptascore.options import to_value_list
from heptascore.pca import engine, storage
from heptascore.results.base import SourceMetadata
from heptascore.results.pca import PcaResult

type Matrix = pd.DataFrame | ColumnMapping | Records | ArrayLike


@insert_shared_parameters
def fit_pca(
    data: PcaData,
    *,
    columns: str | Sequence[str] | None = None,
    id: str | None = None,
    group: str | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
    solver: Solver | None = None,
    components: int | None = None,
    variance: float = DEFAULT_VARIANCE,
    seed: int = 0,
    model: FilePath | PCA | None = None,
    table: PcaTableName | None = None,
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
) -> PCA:
    """Fit a full PCA to the numeric columns of any table, or to the marks of a competition.

    Parameters
    ----------
    data : source or array of shape (n, p)
        A file, a pandas, Arrow or polars table, a dict of columns, a list of records, a `CompetitionSet` or an array.
    columns : str or list of str, optional
        The variables, as a list or as "A,B,C". By default, every numeric column.
    id : str, optional
        The column that labels the rows.
    group : str, optional
        The column to colour the plots by. It is not fitted.
    scale : bool, default True
        If True, fit the correlation matrix. If False, fit the covariance matrix.
    exclude : str, int or list, optional
        Rows to leave out of the fit, by label or row number. They are still scored.
    solver : {"svd", "eigen"}, optional
        The matrix decomposition to use. By default, "svd".
    components : int, optional
        The number of components for outliers and reconstruction. By default, it is the number of eigenvalues
        that are at least the mean (Kaiser's rule).
    variance : float, default 0.9
        The share of variance that the cumulative rule in `retention` must retain.
    seed : int, default 0
        The seed of the parallel analysis.
    model : path or PCA, optional
        A saved or fitted model to score the rows with, instead of fitting one.
    table : str, optional
        The table that the result's `table` and `export` give instead of the summary: "eigenvalues", "matrix",
        "loadings", "correlations", "contributions", "cos2", "retention", "scores", "scaled-scores",
        "row-contributions", "row-cos2", "reconstruction" or "outliers".
    $read_options

    Returns
    -------
    PCA

    Examples
    --------
    >>> heptascore.fit_pca("sample:seoul").std_dev[:2].round(4).tolist()
    [2.1119, 1.0928]
    """
    result = build_pca(data, **collect_options(PcaOptions, locals()))
    emit_warnings(result)
    return PCA(result)


def fit_pca_matrix(matrix: Matrix, *, scale: bool = False, rows: int | None = None) -> PCA:
    """Fit a PCA to a covariance or correlation matrix.

    Parameters
    ----------
    matrix : DataFrame, dict of columns, list of records or array, of shape (p, p)
        The matrix. Its column names, if it has any, name the variables.
    scale : bool, default False
        Convert the matrix to a correlation matrix first.
    rows : int, optional
        The size of the sample that the matrix was computed from. Parallel analysis needs it.

    Returns
    -------
    PCA
        The fit. It has no rows or means, so its `transform` expects centred rows.

    Examples
    --------
    >>> heptascore.fit_pca_matrix([[2, 1], [1, 2]]).eigenvalues.round(9).tolist()
    [3.0, 1.0]
    """
    frame = _convert_matrix(matrix)
    try:
        values = frame.to_numpy(float)
    except (TypeError, ValueError) as error:
        raise HeptascoreError(f"The matrix must contain only numbers, with no column of labels: {error}.") from None
    model = engine.fit_matrix(values, to_value_list(frame.columns), scale=scale, row_count=rows)
    result = PcaResult(PcaFit(model), SourceMetadata())
    emit_warnings(result)
    return PCA(result)


def load_model(path: FilePath) -> PCA:
    """Load a saved fit.

    Parameters
    ----------
    path : path
        A JSON file that `PCA.save` wrote.

    Returns
    -------
    PCA
        The fit. It has no rows, but its `transform` can score new ones.

    Examples
    --------
    >>> heptascore.fit_pca("sample:seoul").save("seoul.json")
    >>> heptascore.load_model("seoul.json").transform("sample:seoul").shape
    (25, 7)
    """
    result = PcaResult(PcaFit(storage.load_model(path)), SourceMetadata((files.to_absolute_path(path),)))
    emit_warnings(result)
    return PCA(result)


def _convert_matrix(matrix: Any) -> pd.DataFrame:
    if isinstance(matrix, pd.DataFrame):
        return matrix
    if is_builtin_table(matrix):
        return convert_builtin_table(matrix)
    return convert_array(matrix)
