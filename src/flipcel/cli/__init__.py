"""The command line. Each command is a module, which imports what it needs only when it runs."""

import sys

import typer

from flipcel.errors import FlipcelError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def flipcel() -> None:
    """Open, play, export and publish sprite animations."""


def main() -> None:
    try:
        app()
    except FlipcelError as error:
        sys.exit(f"flipcel: {error}")
