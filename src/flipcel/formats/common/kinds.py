"""Telling what kind of file some content is, whatever its name."""

import re
from typing import Literal

from flipcel.errors import FlipcelError
from flipcel.formats.common.containers import is_animated
from flipcel.formats.common.source import Source
from flipcel.pixels.codec import image_format
from flipcel.unreadable import refuse_known

Kind = Literal[
    "still",
    "animated",
    "aseprite",
    "piskel",
    "tiled",
    "texturepacker",
    "animate",
    "phaser_animations",
    "starling",
    "libgdx",
    "cocos",
    "godot",
    "recipe",
]

_BY_KEY: dict[str, Kind] = {
    "flipcel_studio": "recipe",
    "piskel": "piskel",
    "ATLAS": "animate",
    "frames": "texturepacker",
    "textures": "texturepacker",
    "anims": "phaser_animations",
    "tilewidth": "tiled",
    "art": "recipe",
}
_BY_PATTERN: dict[str, Kind] = {
    r"\A\s*\[gd_(resource|scene)": "godot",
    r"<TextureAtlas\b": "starling",
    r"<plist\b": "cocos",
    r"\A(?!(?s:.*)<(map|template)\b)(?s:.*)<tileset\b": "tiled",
    r"\n[ \t]*(xy|bounds) *:": "libgdx",
}


def kind_of(source: Source) -> Kind:
    """The kind of a file that `load` reads. For any other, the error says what it is, if that is known."""
    if source.data[4:6] == b"\xe0\xa5":
        return "aseprite"
    if image := image_format(source.data):
        return "animated" if is_animated(source.data, image) else "still"
    if source.data.startswith(b"bplist"):
        return "cocos"
    try:
        return _kind_of_text(source)
    except FlipcelError:
        refuse_known(source.data, "fc.load")
        raise


def _kind_of_text(source: Source) -> Kind:
    if re.match(r'\s*(\[\s*)?\{|\s*/[/*](?s:.*)"frames"', source.text):
        return _kind_of_json(source)
    for pattern, kind in _BY_PATTERN.items():
        if re.search(pattern, source.text):
            return kind
    cause = "not an image, an atlas or an Aseprite file" if source.data else "it is empty, not an image or an atlas"
    raise FlipcelError(f"{cause}; export the art as PNG, or as an atlas in JSON, XML, .atlas, .plist, .tres or .tsx")


def _kind_of_json(source: Source) -> Kind:
    top = source.json
    keys = set(top if isinstance(top, dict) else top[0])
    if {"key", "frames"} <= keys and "meta" not in keys:
        return "phaser_animations"
    for key, kind in _BY_KEY.items():
        if key in keys and isinstance(top, dict) and not (kind == "tiled" and "layers" in keys):
            return kind
    raise FlipcelError("this JSON has no 'frames', so it is not an atlas; export as JSON hash or JSON array")
