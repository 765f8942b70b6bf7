"""The function `export`."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Unpack, get_args

from heptascore.api.arguments import collect_options
from heptascore.api.compare import compare_competitions
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.loading import load_for_ranking
from heptascore.api.public_result import emit_warnings
from heptascore.api.sources import Sources
from heptascore.api.writing import write_result
from heptascore.choices import ExportTableName, FormatName, MarkForm, MethodChoice, SortOrder
from heptascore.context import format_option
from heptascore.errors import UsageError
from heptascore.files import FilePath
from heptascore.options import CompareOptions, OutputOptions, require_choice, select_options
from heptascore.results.base import Result
from heptascore.results.ranking_setup import get_sort_order
lazy from heptascore.api.pca_result import PCA
lazy from heptascore.results.scores import GroupedScoresResult
lazy from heptascore.results.scores_export import GroupedSortedScoresResult, ScoresExportResult


class ExportOptions(CompareOptions, OutputOptions, total=False):
    """The options of a comparison, and those of its output."""


@insert_shared_parameters
def export(
    source: Sources,
    path: FilePath | None = None,
    *,
    table: ExportTableName = "comparison",
    format: FormatName | None = None,
    top: int | None = None,
    title: str | None = None,
    force: bool = False,
    watch: bool = False,
    method: MethodChoice = "auto",
    model: FilePath | PCA | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
    recorded_totals: bool = False,
    sort: SortOrder = "official",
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
) -> None:
    """Save a ranking table as csv, tsv, json, md, tex, html or xlsx.

    Parameters
    ----------
    $sources
    path : path, optional
        The file to write. Its extension selects the format. Without `path`, the output goes to standard output.
    table : {"comparison", "scores", "groups", "events"}, default "comparison"
        The table to save.
    $output_options
    $title
    $force
    watch : bool, default False
        Write the output again whenever an input file is saved, until KeyboardInterrupt.
    $method_options
    $fit_options
    $recorded_totals
    $sort
    $read_options

    Returns
    -------
    None

    Examples
    --------
    >>> heptascore.export("sample:seoul", "seoul.xlsx")
    """
    result = export_table(source, path, table=table, watch=watch, **collect_options(ExportOptions, locals()))
    if result is not None:
        emit_warnings(result)


def export_table(
    source: Sources, path: FilePath | None, *, table: ExportTableName, watch: bool, **options: Unpack[ExportOptions]
) -> Result | None:
    """Write `table` to `path`. Return the result that was written, or None with `watch`."""
    if path is None and options.get("format") is None:
        raise UsageError(f"Name the output file, as with {format_option('path', ['results.csv', 'results.xlsx'])}.")
    require_choice("table", table, get_args(ExportTableName))
    compare_options = select_options(CompareOptions, options)
    return write_result(lambda: build_export_result(source, table, compare_options), source, path, options, watch=watch)


def build_export_result(source: Sources, table: ExportTableName, options: CompareOptions) -> Result:
    competitions, model = load_for_ranking(source, options)
    if table != "scores":
        return compare_competitions(competitions, model, options, "athletes" if table == "comparison" else table)
    if competitions.is_single:
        return ScoresExportResult(competitions.get_single_competition(), competitions, model, options)
    if get_sort_order(options) == "pca":
        return GroupedSortedScoresResult(competitions, model, options)
    return GroupedScoresResult(competitions)
