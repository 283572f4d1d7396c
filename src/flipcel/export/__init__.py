"""Write animations.

`flipcel` binds the name `export` to the function here, over this package. That holds in any order of imports,
because `flipcel` loads the package first. So this file stays light, and is all of it that the browser needs.
"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from flipcel.errors import FlipcelError
from flipcel.files import PathLike
from flipcel.pixels.color import Color
from flipcel.sheet import Clip, Sheet

if TYPE_CHECKING:
    from flipcel.export.recording import Press
    from flipcel.maps import Map
    from flipcel.stage import Stage


def export(
    source: "Sheet | Map | Stage | PathLike",
    path: PathLike,
    *,
    clip: str | Clip | None = None,
    seconds: float | None = None,
    fps: float | None = None,
    scale: float | None = None,
    update: Callable[[float], object] | None = None,
    press: "Iterable[Press] | None" = None,
    background: Color | None = None,
    loop: bool | None = None,
    columns: int | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Write a sheet, a map, a stage, or the script, map or sprite file at a path, and return the path written.

    The suffix names the format: .gif, .png (APNG), .webp, .mp4, .webm, .html, .css (with a PNG strip, or a grid
    of `columns`), or none for a folder of frames. `scale` enlarges by nearest neighbour.

    A sheet gives one `duration` of `clip`, or `seconds` of it. `fps` is the speed of frames that have no timing;
    a timed clip keeps its speed and is sampled at that rate. A finite clip plays once, unless `loop`.

    A map is shown whole, for one loop of its animations.

    A stage is run for `seconds` (3) at `fps` (60; 50 for a GIF), calling `update(dt)`, and stays advanced.
    `press=[("right", 0, 1.5), ("space", 0.5)]` holds and taps keys. `progress` is told (done, total) frames.

    A file that `path` does not name is replaced only if flipcel wrote it and it is unchanged, or with `force`.
    """
    if sys.platform == "emscripten":
        raise FlipcelError("fc.export does not work in the browser; run it with Python on your own computer")
    from flipcel.export.exported import Exported
    from flipcel.export.job import Job

    Job(path, clip, seconds, fps, scale, update, press, background, loop, columns, force, progress).run(source)
    return Exported(path)
