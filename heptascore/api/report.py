"""The function `report`."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Unpack

from heptascore import files
from heptascore.api.arguments import collect_options
from heptascore.api.docstrings import insert_shared_parameters
from heptascore.api.loading import load_for_ranking
from heptascore.api.sources import Source
from heptascore.choices import MarkForm, MethodChoice, ReportPlotName
from heptascore.context import get_context
from heptascore.files import FilePath
from heptascore.options import CompareOptions, RankOptions, select_options
from heptascore.output.file_formats import choose_report_format
from heptascore.results.group_comparison import GroupComparisonResult
from heptascore.results.group_report import GroupReport
from heptascore.results.report import Report, build_report
lazy from heptascore.api.pca_result import PCA


@insert_shared_parameters
def report(
    source: Source,
    path: FilePath,
    *,
    plot: ReportPlotName | None = None,
    title: str | None = None,
    resamples: int | None = None,
    seed: int = 0,
    force: bool = False,
    method: MethodChoice = "auto",
    model: FilePath | PCA | None = None,
    scale: bool = True,
    exclude: str | int | Sequence[str | int] | None = None,
    recorded_totals: bool = False,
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
    """Write the whole comparison as one HTML page, or one of its charts as an image.

    Parameters
    ----------
    $source
    path : path
        The file to write: .html, or with `plot`, .png, .svg or .pdf.
    plot : {"slope", "scatter", "weights", "ranks", "scree", "biplot", "gaps"}, optional
        Save this chart instead of the page.
    $title
    resamples : int, optional
        The number of bootstrap resamples. By default 2000, or fewer above 10,000 athletes.
    $resampling_seed
    $force
    $method_options
    $fit_options
    $recorded_totals
    $read_options

    Returns
    -------
    None

    Examples
    --------
    >>> heptascore.report("sample:seoul", "seoul.html", title="Seoul 1988")
    """
    options = collect_options(RankOptions, locals())
    result = write_report(source, path, plot=plot, title=title, resamples=resamples, seed=seed, force=force, **options)
    get_context().warn(result.warnings)


def write_report(
    source: Source,
    path: FilePath,
    *,
    plot: ReportPlotName | None,
    title: str | None,
    resamples: int | None,
    seed: int,
    force: bool,
    **options: Unpack[RankOptions],
) -> Report | GroupReport:
    """Write the page or the chart `plot` to `path`, and return the report that it was rendered from."""
    file_format = choose_report_format(path, plot)
    competitions, model = load_for_ranking(source, options)
    # Fail before the resampling and drawing if the file cannot be written.
    files.check_output_path(path, force=force, inputs=competitions.input_paths)
    compare_options = select_options(CompareOptions, options)
    result: Report | GroupReport
    if plot is not None:
        if plot == "gaps":
            result = Report(competitions.get_single_competition())
        else:
            result = build_report(competitions, model, compare_options, resamples, seed)
        content = result.build_chart(plot).create_figure().render_image(file_format)
    elif competitions.is_single:
        result = build_report(competitions, model, compare_options, resamples, seed)
        content = result.render_html(title)
    else:
        result = GroupReport(GroupComparisonResult(competitions, model, compare_options))
        content = result.render_html(title)
    files.write_bytes(path, content, force=force, inputs=competitions.input_paths)
    get_context().emit_cli_notices(result.notices)
    return result
