"""Reading one file, of any kind but the studio's. Each reader is imported when its kind is first met."""

from importlib import import_module

from flipcel.errors import FlipcelError
from flipcel.formats.common.kinds import Kind, kind_of
from flipcel.formats.common.source import Options, Source
from flipcel.sheet import Sheet

_MODULES: dict[Kind, str] = {
    "still": "images.still",
    "animated": "images.animated",
    "aseprite": "editors.aseprite",
    "piskel": "editors.piskel",
    "tiled": "editors.tiled",
    "texturepacker": "atlases.texturepacker",
    "animate": "atlases.animate",
    "phaser_animations": "atlases.phaser_animations",
    "starling": "atlases.starling",
    "libgdx": "atlases.libgdx",
    "cocos": "atlases.cocos",
    "godot": "godot.reader",
}
"""Each has `read(source, options)`."""


def read(source: Source, options: Options) -> Sheet:
    """The sheet in a file's content."""
    kind = kind_of(source)
    if kind == "recipe":
        raise FlipcelError("this is a studio file, not art; open it by its own path, ending in .flipcel.json")
    if options.layers is not None and kind not in ("aseprite", "piskel"):
        raise FlipcelError(f"layers={options.layers!r} needs an .aseprite or .piskel file; leave it out")
    sheet: Sheet = import_module(f"flipcel.formats.{_MODULES[kind]}").read(source, options)
    return sheet
