"""The commands `score`, `compare`, `export` and `check`."""

from functools import partial
from typing import Annotated

from typer import Exit, Option, Typer

from heptascore.choices import ComparisonTableName, ExportTableName, ScorePlotName
from heptascore.cli.console import open_cli_context
from heptascore.cli.option_groups import expand_option_groups
from heptascore.cli.options import (
    OUTPUT_PANEL,
    OutputOptions,
    OutputPathOption,
    ReadOptions,
    RecordedTotalsOption,
    ScoreOptions,
    SortOption,
    SourcesArgument,
    WatchOption,
)
lazy from heptascore.api.check import build_check_result
lazy from heptascore.api.compare import build_comparison
lazy from heptascore.api.export import export_table
lazy from heptascore.api.score import build_gap_chart_result, build_score_result, check_plot_arguments
lazy from heptascore.api.writing import write_result

PANEL = "Score and rank"

app = Typer()


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore score sample:seoul --after 200m")
@expand_option_groups
def score(
    sources: SourcesArgument,
    *,
    running: Annotated[
        bool, Option("--running", help="Show the total and place after each event, and who led.")
    ] = False,
    athlete: Annotated[
        str | None,
        Option(metavar="NAME", help="Show the strengths or the season of this athlete, by name or row number."),
    ] = None,
    teams: Annotated[
        int | None, Option(metavar="N", min=1, help="Rank the clubs by the sum of their best N totals.")
    ] = None,
    read_options: ReadOptions,
    plot: Annotated[
        ScorePlotName | None,
        Option(help="Save the gaps to the leader as a .png, .svg or .pdf chart.", rich_help_panel=OUTPUT_PANEL),
    ] = None,
    path: OutputPathOption = None,
    output_options: OutputOptions,
    watch: WatchOption = False,
) -> None:
    """Compute the points in each event, the totals and the places."""
    with open_cli_context():
        if plot:
            check_plot_arguments(athlete, teams, output_options)
            build_result = partial(build_gap_chart_result, sources, **read_options)
        else:
            build_result = partial(
                build_score_result, sources, running=running, athlete=athlete, teams=teams, **read_options
            )
        write_result(build_result, sources, path, {**read_options, **output_options}, watch=watch)


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore compare sample:seoul")
@expand_option_groups
def compare(
    sources: SourcesArgument,
    *,
    read_options: ReadOptions,
    score_options: ScoreOptions,
    recorded_totals: RecordedTotalsOption = False,
    table: Annotated[
        ComparisonTableName,
        Option(help="Show one row per athlete, per competition (groups) or per event.", rich_help_panel=OUTPUT_PANEL),
    ] = "athletes",
    sort: SortOption = "official",
    path: OutputPathOption = None,
    output_options: OutputOptions,
    watch: WatchOption = False,
) -> None:
    """Compare the official ranking with a ranking by principal component analysis (PCA)."""
    with open_cli_context():
        write_result(
            lambda: build_comparison(
                sources, table=table, sort=sort, recorded_totals=recorded_totals, **read_options, **score_options
            ),
            sources,
            path,
            {**read_options, **score_options, **output_options},
            watch=watch,
        )


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore export sample:seoul -o seoul.xlsx")
@expand_option_groups
def export(
    sources: SourcesArgument,
    *,
    read_options: ReadOptions,
    score_options: ScoreOptions,
    recorded_totals: RecordedTotalsOption = False,
    table: Annotated[ExportTableName, Option(help="The table to save.", rich_help_panel=OUTPUT_PANEL)] = "comparison",
    sort: SortOption = "official",
    path: OutputPathOption = None,
    output_options: OutputOptions,
    watch: WatchOption = False,
) -> None:
    """Save the ranking tables as csv, tsv, json, md, tex, html or xlsx."""
    with open_cli_context():
        export_table(
            sources,
            path,
            table=table,
            sort=sort,
            recorded_totals=recorded_totals,
            watch=watch,
            **read_options,
            **score_options,
            **output_options,
        )


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore check sample:seoul")
@expand_option_groups
def check(
    sources: SourcesArgument, *, read_options: ReadOptions, path: OutputPathOption = None, output_options: OutputOptions
) -> None:
    """Check the data for errors. The exit code is 1 if there are any."""
    with open_cli_context():
        result = build_check_result(sources, **read_options)
        result.export(path, **output_options)
    raise Exit(result.exit_code)
