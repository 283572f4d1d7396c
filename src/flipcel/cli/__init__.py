"""The command line. Each command is a module, which imports what it needs only when it runs."""

import errno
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
from flipcel.cli.new import new
from flipcel.cli.pack import pack
from flipcel.cli.play import play
from flipcel.cli.run import run
from flipcel.cli.studio import studio
from flipcel.errors import FlipcelError

_DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_PATTERN_OPTIONS = ("--include", "--exclude")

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


app.command()(new)
app.command()(info)
app.command()(play)
app.command()(demo)
app.command()(export)
app.command()(pack)
app.command()(run)
app.command()(build)
app.command()(studio)


def _with_patterns_joined(arguments: list[str]) -> list[str]:
    """On Windows, Typer expands each argument that matches files, even in quotes. `--include=*.csv` matches none."""
    rest = iter(arguments)
    return [f"{each}={value}" if each in _PATTERN_OPTIONS and (value := next(rest, "")) else each for each in rest]


def main() -> None:
    # Being told to end then unwinds as Ctrl+C does, which clears away half-written files.
    for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # As it is under nohup.
            signal.signal(number, signal.default_int_handler)
    sys.argv[1:] = _with_patterns_joined(sys.argv[1:])
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows cannot hold names in every script.
    try:
        try:
            app()
        finally:
            sys.stdout.flush()  # Else a full disk is only noticed as Python ends.
    except Exception as error:
        from flipcel.hosts.script import print_fault, within_script

        trace = within_script(error.__traceback__)
        if isinstance(error, OSError) and error.errno in _DISK_IS_FULL and not trace:
            sys.exit(": ".join(map(str, filter(None, ["flipcel", error.filename, error.strerror]))))
        if not isinstance(error, FlipcelError):
            print_fault(error)
            sys.exit(1)
        place = f" ({Path(trace.tb_frame.f_code.co_filename).name}, line {trace.tb_lineno})" if trace else ""
        sys.exit(f"flipcel: {error}{place}")
