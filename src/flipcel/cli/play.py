"""`flipcel play`: a sheet in a window."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.options import LoadOptions, SheetFile, open_sheet, with_load_options
from flipcel.cli.run import Renderer
from flipcel.errors import naming
from flipcel.hosts import run


@with_load_options
def play(
    file: SheetFile,
    options: LoadOptions,
    clip: Annotated[str | None, typer.Option(metavar="NAME", help="The clip to start with.")] = None,
    renderer: Renderer = None,
) -> None:
    """Play a sheet in a window. Up and down switch clips, space pauses, left and right step, and escape quits."""
    from flipcel.cli.viewer import Viewer

    sheet = open_sheet(file, options)
    with naming(file):
        viewer = Viewer(sheet, "data URL" if file.startswith("data:") else Path(file).absolute().name, clip)
    run(viewer.stage, viewer.update, renderer=renderer)
