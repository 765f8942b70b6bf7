"""The Typer application. The commands are in one module for each panel of its help."""

from typing import Annotated, Any, override

import typer
from typer.core import TyperGroup, TyperOption

from heptascore import __version__
from heptascore.cli import analysis_commands, competition_day_commands, ranking_commands, serve_command


class _CommandGroup(TyperGroup):
    """The root command. It hides the `<bool>` that the help would show beside each flag, as if it took a value."""

    @override
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for command in (self, *self.commands.values()):
            for parameter in command.get_params(ctx):
                if isinstance(parameter, TyperOption) and parameter.is_flag:
                    parameter.metavar = ""
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_CommandGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(ranking_commands.app)
app.add_typer(serve_command.app)
app.add_typer(analysis_commands.app)
app.add_typer(competition_day_commands.app)


def print_version(is_requested: bool) -> None:
    if is_requested:
        typer.echo(f"heptascore {__version__}")
        raise typer.Exit


@app.callback(epilog="Example: heptascore compare sample:seoul")
def handle_global_options(
    version: Annotated[bool, typer.Option("--version", callback=print_version, help="Show the version.")] = False,
) -> None:
    """Rank heptathlons by the official tables and by principal component analysis (PCA), and compare the rankings."""
