"""The commands `points`, `mark`, `need` and `project`."""

from typing import Annotated, TypedDict

from typer import Argument, Option, Typer

from heptascore.choices import DEFAULT_HEAT_SIZE, MIN_HEAT_SIZE
from heptascore.cli.console import open_cli_context
from heptascore.cli.option_groups import expand_option_groups
from heptascore.cli.options import CONTEST_HELP, OutputOptions, OutputPathOption, ReadOptions, SourceArgument
lazy from heptascore.api.calculator import format_points, format_weakest_mark
lazy from heptascore.api.need import build_need
lazy from heptascore.api.project import build_projection

PANEL = "Competition day"
_BESTS_HELP = "A file of personal bests, with the same layout as a results file."

EventArgument = Annotated[str, Argument(metavar="EVENT", help="An event such as 100mH, HJ or javelin.")]
BestsSheetOption = Annotated[str | None, Option(metavar="NAME", help="The sheet to read, if --bests is a workbook.")]

app = Typer()


class CalculatorOptions(TypedDict, total=False):
    """The table and the corrections that apply to one mark."""

    contest: Annotated[
        str,
        Option(metavar="NAME", help=f"{CONTEST_HELP} Default: heptathlon, unless the event or age implies a table."),
    ]
    hand_timed: Annotated[bool, Option("--hand-timed", help="Treat the time as hand-timed.")]
    age: Annotated[
        str | None,
        Option("--age", metavar="AGE", help="Apply the masters age factor for an age or an age group, such as W70."),
    ]


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore points HJ 2.01 --working")
@expand_option_groups
def points(
    event: EventArgument,
    mark: Annotated[str, Argument(metavar="MARK", help="A mark such as 2.01, 2:08.51 or 13.6h.")],
    *,
    working: Annotated[bool, Option("--working", help="Show each step of the calculation.")] = False,
    calculator_options: CalculatorOptions,
) -> None:
    """Compute the points for one mark (a time or a distance)."""
    with open_cli_context() as context:
        context.write_line(format_points(event, mark, working=working, **calculator_options))


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore mark 800m 1000")
@expand_option_groups
def mark(
    event: EventArgument,
    points: Annotated[int, Argument(metavar="POINTS", help="The points to earn.")],
    *,
    calculator_options: CalculatorOptions,
) -> None:
    """Find the weakest mark that earns a number of points."""
    with open_cli_context() as context:
        context.write_line(format_weakest_mark(event, points, **calculator_options))


@app.command(
    rich_help_panel=PANEL, epilog="Example: heptascore need sample:seoul --after JT --athlete Joyner --total 7300"
)
@expand_option_groups
def need(
    source: SourceArgument,
    *,
    athlete: Annotated[
        str | None, Option(metavar="NAME", help="Part of the athlete's name, or a row number. Default: every athlete.")
    ] = None,
    total: Annotated[int | None, Option(metavar="N", min=1, help="The total to reach.")] = None,
    beat: Annotated[
        str | None,
        Option(metavar="NAME", help="The rival to beat. Default: the best-placed other athlete in the same class."),
    ] = None,
    heat_size: Annotated[
        int | None,
        Option(metavar="N", min=MIN_HEAT_SIZE, help=f"The maximum size of a heat. Default: {DEFAULT_HEAT_SIZE}."),
    ] = None,
    bests: Annotated[str | None, Option(metavar="FILE", help=_BESTS_HELP)] = None,
    bests_sheet: BestsSheetOption = None,
    read_options: ReadOptions,
    path: OutputPathOption = None,
    output_options: OutputOptions,
) -> None:
    """Find the marks that reach a total or beat a rival, or the winning margins in the last event."""
    with open_cli_context():
        result = build_need(
            source,
            athlete,
            total=total,
            beat=beat,
            heat_size=heat_size,
            bests=bests,
            bests_sheet=bests_sheet,
            **read_options,
        )
        result.export(path, **output_options)


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore project sample:seoul --after 200m --bests sample:seoul")
@expand_option_groups
def project(
    source: SourceArgument,
    *,
    bests: Annotated[str, Option(metavar="FILE", help=_BESTS_HELP)],
    bests_sheet: BestsSheetOption = None,
    read_options: ReadOptions,
    path: OutputPathOption = None,
    output_options: OutputOptions,
) -> None:
    """Forecast the final totals from the athletes' personal bests."""
    with open_cli_context():
        result = build_projection(source, bests, bests_sheet=bests_sheet, **read_options)
        result.export(path, **output_options)
