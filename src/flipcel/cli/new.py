"""`flipcel new`: start a game from a small one that works."""

from pathlib import Path
from typing import Annotated

import typer

from flipcel import examples
from flipcel.errors import FlipcelError
from flipcel.files import replacing_together

_EXAMPLES = Path(examples.__file__).parent


def new(folder: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to make.")]) -> None:
    """Write a small working game and its art into a new folder."""
    from flipcel.formats import load
    from flipcel.maps import load_map

    if folder.exists() and (not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())):
        raise FlipcelError(f"{folder}: it already exists and is not an empty folder; choose another name")
    art = _EXAMPLES / "art"
    files = {*load_map(art / "forest.tmx").sources, *load(art / "hero.json").sources, art / "start.wav"}
    script = (_EXAMPLES / "_starter.py").read_text("utf-8").replace('"NAME"', repr(folder.resolve().name))
    with replacing_together(folder) as batch:
        batch.write(folder / "game.py", script.encode())
        for file in files:
            batch.write(folder / "art" / file.name, file.read_bytes())
    print(f"wrote {folder / 'game.py'} and its art. In that folder, play it with: flipcel run game.py")
