"""`flipcel demo`: run a bundled example, or record it where no window can open."""

import sys
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from flipcel.cli.progress import progress_bar
from flipcel.errors import unknown
from flipcel.examples import scripts
from flipcel.export import export

_TOUR = [("right", 0.3, 1.3), ("space", 1.4), ("left", 2.1, 3.1), ("up", 2.4), ("space", 3.3)]
_RECORDING: dict[str, Any] = {"seconds": 4, "fps": 25, "scale": 4, "press": _TOUR}
_RECORDING_CHANGES: dict[str, dict[str, Any]] = {
    "dungeon": {"seconds": 6, "fps": 20, "scale": 2, "press": [("enter", 1), ("left", 1.5, 3), ("space", 2, 6)]},
    "shooter": {"seconds": 8, "scale": 2, "press": []},  # It plays by itself behind the title.
    "runner": {"scale": 1},
    "swarm": {"seconds": 1, "fps": 12, "scale": 1},
}


def demo(name: Annotated[str, typer.Argument(metavar="[NAME]", help=", ".join(scripts()))] = "dungeon") -> None:
    """Run a bundled example. With no display, record it as a GIF in the current folder."""
    from flipcel.hosts import NoWindowError
    from flipcel.hosts.script import opened

    if name not in scripts():
        raise unknown("example", name, scripts())
    script = scripts()[name]
    print(f"flipcel: running {script}", file=sys.stderr)
    try:
        from flipcel.hosts.desktop import window

        with opened(script, real_saves=True) as game:
            window.run(game)
    except NoWindowError as error:
        print(f"flipcel: {error}\nflipcel: recording a GIF instead", file=sys.stderr)
        print(_record(script))


def _record(script: Path) -> Path:
    names = (f"flipcel-{script.stem}{f'-{number}' if number > 1 else ''}.gif" for number in count(1))
    output = next(path for name in names if not (path := Path.cwd() / name).exists() and not path.is_symlink())
    with progress_bar(f"Recording {output.name}") as progress:
        return export(script, output, progress=progress, **_RECORDING | _RECORDING_CHANGES.get(script.stem, {}))
