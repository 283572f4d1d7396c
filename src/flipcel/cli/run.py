"""`flipcel run`: a game that follows its files as they are saved."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.build import Exclude, Include, RuntimeCopy, fetch_runtime
from flipcel.errors import FlipcelError

Renderer = Annotated[
    str | None, typer.Option(metavar="auto|cpu|gpu", help="What draws the window. It then says which and why.")
]
Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, metavar="N", help="The port for --web. Without it, 8643 or any that is free."),
]


def run(
    script: Annotated[Path, typer.Argument(metavar="GAME.py", help="A script that ends in fc.run.")],
    web: Annotated[bool, typer.Option("--web", help="Serve it to a browser, on this computer only.")] = False,
    port: Port = None,
    renderer: Renderer = None,
    include: Include = None,
    exclude: Exclude = None,
    runtime: RuntimeCopy = None,
) -> None:
    """Run a game. It restarts when its code is saved, and swaps art in place when an image is."""
    if web:
        from flipcel.web.contents.selection import Wishes
        from flipcel.web.serve import USUAL_PORT, serve
        from flipcel.web.server import listen
        from flipcel.web.site import Builder

        with listen(port, USUAL_PORT) as listener:
            serve(Builder(fetch_runtime(script, runtime)), script, Wishes(include or (), exclude or ()), listener)
    elif port is not None:
        raise FlipcelError("--port is for a game that is served to a browser; add --web")
    else:
        from flipcel.hosts.desktop.live import run_live

        run_live(script, renderer)
