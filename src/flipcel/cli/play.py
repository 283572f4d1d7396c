"""`flipcel play`: a sheet or a map in a window."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel.cli.maps import LevelOption, map_in
from flipcel.cli.options import LoadOptions, SheetFile, with_load_options
from flipcel.cli.run import Renderer
from flipcel.errors import FlipcelError, naming
from flipcel.formats import load
from flipcel.sheet import Sheet


@with_load_options
def play(
    file: SheetFile,
    options: LoadOptions,
    clip: Annotated[str | None, typer.Option(metavar="NAME", help="The clip to start with.")] = None,
    level: LevelOption = None,
    renderer: Renderer = None,
) -> None:
    """Play a sheet or a map in a window, which lists its keys."""
    from flipcel.cli.maps.viewer import MapViewer
    from flipcel.cli.viewer import Viewer
    from flipcel.hosts import run
    from flipcel.hosts.script import is_script

    if is_script(file):
        raise FlipcelError(f"{file}: this is a script, not a sheet; play it with `flipcel run`")
    source = map_in(file, level, clip=clip, **options) or load(file, **options)
    with naming(file):
        name = "data URL" if file.startswith("data:") else Path(file).absolute().name
        viewer: Viewer | MapViewer = (
            Viewer(source, name, clip) if isinstance(source, Sheet) else MapViewer(source, name)
        )
    run(viewer.stage, viewer.update, renderer=renderer)
