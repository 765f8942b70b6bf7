"""The commands `explain`, `stability`, `report` and `pca`."""

from typing import Annotated, get_args

from typer import Argument, Option, Typer

from heptascore.choices import PcaPlotName, PcaTableName, ReportPlotName, Solver
from heptascore.cli.console import open_cli_context
from heptascore.cli.option_groups import expand_option_groups
from heptascore.cli.options import (
    OUTPUT_PANEL,
    SCALE_HELP,
    FitOptions,
    ForceOption,
    OutputOptions,
    OutputPathOption,
    ReadOptions,
    RecordedTotalsOption,
    ResamplesOption,
    ScoreOptions,
    SeedOption,
    SourceArgument,
    TitleOption,
)
lazy from heptascore.api.explain import build_explanation
lazy from heptascore.api.pca_fitting import build_pca
lazy from heptascore.api.pca_output import export_pca
lazy from heptascore.api.report import write_report
lazy from heptascore.api.stability import build_stability

PANEL = "Analyse"

app = Typer()


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore explain sample:seoul Choubenkova")
@expand_option_groups
def explain(
    source: SourceArgument,
    name: Annotated[str, Argument(metavar="NAME", help="An unambiguous part of the athlete's name, or a row number.")],
    *,
    read_options: ReadOptions,
    score_options: ScoreOptions,
    path: OutputPathOption = None,
    output_options: OutputOptions,
) -> None:
    """Explain why one athlete's official and PCA ranks differ."""
    with open_cli_context():
        result = build_explanation(source, name, **read_options, **score_options)
        result.export(path, **output_options)


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore stability sample:seoul --resamples 10000 --seed 1")
@expand_option_groups
def stability(
    source: SourceArgument,
    *,
    resamples: ResamplesOption = None,
    seed: SeedOption = 0,
    read_options: ReadOptions,
    fit_options: FitOptions,
    path: OutputPathOption = None,
    output_options: OutputOptions,
) -> None:
    """Compute bootstrap intervals for the competition's first principal component and its ranking."""
    with open_cli_context():
        result = build_stability(source, resamples=resamples, seed=seed, **read_options, **fit_options)
        result.export(path, **output_options)


@app.command(rich_help_panel=PANEL, epilog='Example: heptascore report sample:seoul -o seoul.html --title "Seoul 1988"')
@expand_option_groups
def report(
    source: SourceArgument,
    *,
    path: Annotated[
        str,
        Option("--output", "-o", metavar="FILE", help="The file to write: .html, or with --plot, .png, .svg or .pdf."),
    ],
    plot: Annotated[ReportPlotName | None, Option(help="Save one chart instead of the page.")] = None,
    resamples: ResamplesOption = None,
    seed: SeedOption = 0,
    read_options: ReadOptions,
    score_options: ScoreOptions,
    recorded_totals: RecordedTotalsOption = False,
    title: TitleOption = None,
    force: ForceOption = False,
) -> None:
    """Write the comparison of the rankings as one web page with charts."""
    with open_cli_context():
        write_report(
            source,
            path,
            plot=plot,
            title=title,
            resamples=resamples,
            seed=seed,
            force=force,
            recorded_totals=recorded_totals,
            **read_options,
            **score_options,
        )


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore pca sample:seoul --plot biplot -o biplot.png")
@expand_option_groups
def pca(
    source: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A numeric table or a results file. Use - for standard input, or sample:seoul for sample data.",
        ),
    ],
    *,
    columns: Annotated[
        list[str] | None, Option(metavar="A,B,C", help="The columns to analyse. Default: every numeric column.")
    ] = None,
    id_column: Annotated[str | None, Option("--id", metavar="COLUMN", help="The column that labels the rows.")] = None,
    group: Annotated[
        str | None, Option(metavar="COLUMN", help="Colour the plots by this column, which is not fitted.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="NAME", help="Omit this row from the fit, but still score it. Repeatable.")
    ] = None,
    scale: Annotated[bool, Option(help=SCALE_HELP, show_default=False)] = True,
    solver: Annotated[Solver | None, Option(help="The matrix decomposition to use.", show_default="svd")] = None,
    components: Annotated[
        int | None,
        Option(
            metavar="K",
            help="The number of components for outliers and reconstruction. "
            "Default: those whose eigenvalue is at least the mean.",
        ),
    ] = None,
    variance: Annotated[
        float, Option(metavar="SHARE", help="The share of variance that the cumulative rule must retain.")
    ] = 0.9,
    seed: SeedOption = 0,
    model: Annotated[
        str | None, Option(metavar="FILE", help="Score the rows with a saved model, without refitting.")
    ] = None,
    save_model: Annotated[str | None, Option(metavar="FILE", help="Save the fitted model as JSON.")] = None,
    read_options: ReadOptions,
    table: Annotated[
        PcaTableName | None,
        Option(
            metavar="NAME",
            help=f"Show one table instead of the summary: {', '.join(get_args(PcaTableName))}.",
            rich_help_panel=OUTPUT_PANEL,
        ),
    ] = None,
    plot: Annotated[
        PcaPlotName | None,
        Option(help="Save this chart to the --output file: .png, .svg or .pdf.", rich_help_panel=OUTPUT_PANEL),
    ] = None,
    axes: Annotated[
        list[str] | None,
        Option(metavar="I,J", help="The two components to plot.", show_default="1,2", rich_help_panel=OUTPUT_PANEL),
    ] = None,
    path: OutputPathOption = None,
    output_options: OutputOptions,
) -> None:
    """Run a principal component analysis of any numeric table."""
    column_names = columns or []
    with open_cli_context():
        result = build_pca(
            source,
            # A single value is split at commas. Repeating the option allows a name that contains a comma.
            columns=column_names[0] if len(column_names) == 1 else column_names,
            id=id_column,
            group=group,
            exclude=exclude or (),
            scale=scale,
            solver=solver,
            components=components,
            variance=variance,
            seed=seed,
            model=model,
            table=table,
            **read_options,
        )
        export_pca(result, path, plot=plot, axes=axes, save_model=save_model, **output_options)
