"""Opening a map from the command line, for each command that takes one."""

from typing import TYPE_CHECKING, Annotated

import typer

from flipcel.errors import FlipcelError

if TYPE_CHECKING:
    from flipcel.maps import Map

_MAYBE_MAPS = ".tmx", ".tmj", ".ldtk", ".ldtkl", ".world", ".json", ".xml"
"""For any other file, a command is spared the import of `maps`."""

LevelOption = Annotated[
    str | None, typer.Option(metavar="NAME|N", help="The level of an LDtk project or a Tiled world.")
]


def level_of(text: str | None) -> str | int | None:
    """Digits are a level's number. LDtk's names never start with one."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else text


def map_in(file: str, level: str | None, **others: object) -> "Map | None":
    """The map in a file, or None for any other file. `others` are the options that only sheets take."""
    if not file.startswith("data:") and file.lower().endswith(_MAYBE_MAPS):
        from flipcel.maps import is_map, load_map

        if is_map(file):
            if given := [name for name, value in others.items() if value is not None]:
                raise FlipcelError(
                    f"{file}: this is a map, so --{given[0].replace('_', '-')} cannot apply; leave it out"
                )
            return load_map(file, level=level_of(level))
    if level is not None:
        raise FlipcelError(f"{file}: --level needs an LDtk project or a Tiled world; leave it out")
    return None
