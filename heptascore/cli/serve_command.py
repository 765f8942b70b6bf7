"""The command `serve`."""

from typing import Annotated

from typer import Argument, Option, Typer

from heptascore.cli.console import open_cli_context
from heptascore.cli.ranking_commands import PANEL
lazy from heptascore.web.server import run_server

_DEFAULT_PORT = 8707

app = Typer()


@app.command(rich_help_panel=PANEL, epilog="Example: heptascore serve sample:seoul")
def serve(
    source: Annotated[
        str | None, Argument(metavar="FILE", help="A results file to open. The application edits a copy of it.")
    ] = None,
    *,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1, or 0 for any free port.")
    ] = _DEFAULT_PORT,
    data_directory: Annotated[
        str | None,
        Option(metavar="DIR", help="The directory that stores the meets. Default: your user data directory."),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Print the address, and do not open a browser.")] = False,
) -> None:
    """Score, edit, compare and export a meet in your browser."""
    with open_cli_context():
        run_server(source, port=port, data_directory=data_directory, open_browser=not no_browser)
