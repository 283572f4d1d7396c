"""Reading one file, of any kind but the studio's. Each reader is imported when its kind is first met."""

from importlib import import_module
from types import ModuleType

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
_LAYERED = "aseprite", "piskel"
"""These have `layers_in(source)` too."""


def read(source: Source, options: Options) -> Sheet:
    """The sheet in a file's content."""
    kind = kind_of(source)
    if kind == "recipe":
        raise FlipcelError("this is a studio file, not art; open it by its own path, ending in .flipcel.json")
    if options.layers is not None and kind not in _LAYERED:
        raise FlipcelError(f"layers={options.layers!r} needs an .aseprite or .piskel file; leave it out")
    sheet: Sheet = _reader(kind).read(source, options)
    return sheet


def layers_in(source: Source) -> dict[str, bool]:
    """Whether each layer is visible, by the name that `layers=` takes, from the bottom up. Most files have none."""
    kind = kind_of(source)
    layers: dict[str, bool] = _reader(kind).layers_in(source) if kind in _LAYERED else {}
    return layers


def _reader(kind: Kind) -> ModuleType:
    return import_module(f"flipcel.formats.{_MODULES[kind]}")
