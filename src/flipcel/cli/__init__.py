"""The command line. Each command is a module, which imports what it needs only when it runs."""

import signal
import sys

import typer

from flipcel.cli.export import export
from flipcel.cli.pack import pack
from flipcel.errors import FlipcelError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def flipcel() -> None:
    """Open, play, export and publish sprite animations."""


app.command()(export)
app.command()(pack)


def main() -> None:
    # Being told to end then unwinds as Ctrl+C does, which clears away half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except FlipcelError as error:
        sys.exit(f"flipcel: {error}")
