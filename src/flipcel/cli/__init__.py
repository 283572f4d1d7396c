"""The command line. Each command is a module, which imports what it needs only when it runs."""

import io
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.build import build
from flipcel.cli.demo import demo
from flipcel.cli.export import export
from flipcel.cli.info import info
from flipcel.cli.pack import pack
from flipcel.cli.play import play
from flipcel.cli.run import run
from flipcel.cli.studio import studio
from flipcel.errors import FlipcelError

# Rich would take longer to lay out the help than all else takes to start.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("flipcel"))
        raise typer.Exit


@app.callback()
def flipcel(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Open, play, export and publish sprite animations."""


app.command()(info)
app.command()(play)
app.command()(demo)
app.command()(export)
app.command()(pack)
app.command()(run)
app.command()(build)
app.command()(studio)


def main() -> None:
    # Being told to end then unwinds as Ctrl+C does, which clears away half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows cannot hold names in every script.
    try:
        app()
    except Exception as error:
        from flipcel.hosts.script import print_fault, within_script

        if not isinstance(error, FlipcelError):
            print_fault(error)
            sys.exit(1)
        trace = within_script(error.__traceback__)
        place = f" ({Path(trace.tb_frame.f_code.co_filename).name}, line {trace.tb_lineno})" if trace else ""
        sys.exit(f"flipcel: {error}{place}")
