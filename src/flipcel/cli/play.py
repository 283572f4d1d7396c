"""`flipcel play`: a sheet in a window."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.options import LoadOptions, SheetFile, with_load_options
from flipcel.cli.run import Renderer
from flipcel.errors import FlipcelError, naming
from flipcel.formats import load


@with_load_options
def play(
    file: SheetFile,
    options: LoadOptions,
    clip: Annotated[str | None, typer.Option(metavar="NAME", help="The clip to start with.")] = None,
    renderer: Renderer = None,
) -> None:
    """Play a sheet in a window. Up and down switch clips, space pauses, left and right step, and escape quits."""
    from flipcel.cli.viewer import Viewer
    from flipcel.hosts import run
    from flipcel.hosts.script import is_script

    if is_script(file):
        raise FlipcelError(f"{file}: this is a script, not a sheet; play it with `flipcel run`")
    sheet = load(file, **options)
    with naming(file):
        viewer = Viewer(sheet, "data URL" if file.startswith("data:") else Path(file).absolute().name, clip)
    run(viewer.stage, viewer.update, renderer=renderer)
