"""`flipcel run`: a game that follows its files as they are saved."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.build import Include, RuntimeCopy, fetch_runtime

Renderer = Annotated[
    str | None, typer.Option(metavar="auto|cpu|gpu", help="What draws the window. It then says which and why.")
]


def run(
    script: Annotated[Path, typer.Argument(metavar="GAME.py", help="A script that ends in fc.run.")],
    web: Annotated[bool, typer.Option("--web", help="Serve it to a browser, on this computer only.")] = False,
    renderer: Renderer = None,
    include: Include = None,
    runtime: RuntimeCopy = None,
) -> None:
    """Run a game. It restarts when its code is saved, and swaps art in place when an image is."""
    if web:
        from flipcel.web.serve import serve

        serve(script, fetch_runtime(script, runtime), include or ())
    else:
        from flipcel.hosts.desktop.live import run_live

        run_live(script, renderer)
