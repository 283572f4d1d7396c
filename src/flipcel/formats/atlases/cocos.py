"""Cocos2d's property lists, formats 0 to 3, as XML or binary."""

import plistlib
from collections.abc import Iterator
from typing import Any

from flipcel.errors import FlipcelError, check_count
from flipcel.formats.atlases import cocos_animations
from flipcel.formats.common.regions import AtlasReader
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.common.xml_text import plain_xml
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet

_TEXTS = "frame offset sourceSize sourceColorRect anchor triangles verticesUV"
_FRAME_SHAPE = {
    **dict.fromkeys(f"{_TEXTS} textureRect spriteOffset spriteSize spriteSourceSize".split(), str),
    **dict.fromkeys(["x", "y", "width", "height", "offsetX", "offsetY", "originalWidth", "originalHeight"], float),
    "aliases": [str],
}
_META_SHAPE = {"realTextureFileName": str, "textureFileName": str, "size": str}


def read(source: Source, options: Options) -> Sheet:
    """Open a `.plist` of sprite frames, or one of animations with the frames that it names."""
    plist = _parsed(source)
    if isinstance(plist, dict) and "animations" in plist and "frames" not in plist:
        return cocos_animations.read(source, plist, lambda file: _atlas(file, _parsed(file), options))
    return _atlas(source, plist, options)


def _atlas(source: Source, plist: object, options: Options) -> Sheet:
    """Each alias is a frame too."""
    atlas = AtlasReader(source, options)
    if not isinstance(plist, dict) or not isinstance(plist.get("frames"), dict):
        if isinstance(plist, dict) and "maxParticles" in plist:
            raise FlipcelError("this is a Cocos particle system, not an atlas; open its texture, for add_emitter")
        raise FlipcelError("this property list has no 'frames', so it is not an atlas; export one for Cocos2d")
    meta = plist.get("metadata", {})
    with parsing("its metadata", meta, _META_SHAPE):
        image = meta.get("realTextureFileName") or meta.get("textureFileName") or ""
        width, height = _numbers(meta, "size") if meta.get("size") else (0, 0)
        premultiplied = meta.get("premultiplyAlpha") is True
        page = atlas.pages.named(image, alone=True, premultiplied=premultiplied, size=(width, height))
    name, entry = "", None
    with parsing(lambda: f"frame {name!r}", lambda: entry, _FRAME_SHAPE):
        for name, entry in plist["frames"].items():
            aliases = list(map(str.strip, entry.get("aliases", ())))
            check_count(atlas.count + len(aliases), "the atlas")
            _add(atlas, page, [str(name), *aliases], entry)
    return atlas.sheet()


def _parsed(source: Source) -> Any:
    binary = source.data.startswith(b"bplist")
    data = source.data if binary else plain_xml(source).encode()
    try:
        return plistlib.loads(data, fmt=plistlib.FMT_BINARY if binary else plistlib.FMT_XML)
    except Exception as error:  # plistlib reports damage with errors of many kinds.
        raise FlipcelError(f"the property list is cut off or malformed ({error!s:.200}); export it again") from error


def _add(atlas: AtlasReader, page: Pixels, names: list[str], entry: Any) -> None:
    if "textureRect" in entry:
        x, y, width, height, right, up, across, down = _numbers(
            entry, "textureRect", "spriteOffset", "spriteSourceSize"
        )
        if "spriteSize" in entry:  # Cocos takes only the corner from the rectangle, which some packers state turned.
            width, height = _numbers(entry, "spriteSize")
    elif "frame" in entry:
        x, y, width, height, right, up, across, down = _numbers(entry, "frame", "offset", "sourceSize")
    else:
        x, y, width, height, right, up = (entry[key] for key in ("x", "y", "width", "height", "offsetX", "offsetY"))
        across, down = abs(entry.get("originalWidth", width)), abs(entry.get("originalHeight", height))
    # The offset runs from the frame's centre to the art's, with y up. Packers that round it also give the corner.
    left, top = (across - width) / 2 + right, (down - height) / 2 - up
    if (left % 1 or top % 1) and "sourceColorRect" in entry:
        left, top, _, _ = _numbers(entry, "sourceColorRect")
    pivot = None
    if "anchor" in entry:
        anchor_x, anchor_y = _numbers(entry, "anchor")
        pivot = anchor_x * across, (1 - anchor_y) * down
    turns = 1 if entry.get("rotated") or entry.get("textureRotated") else 0
    for name in names:
        atlas.add(name, page, (x, y, width, height), turns, (left, top, across, down), pivot)
        if "triangles" in entry:
            atlas.add_mesh(list(map(float, entry["verticesUV"].split())), list(map(int, entry["triangles"].split())))


def _numbers(entry: Any, *keys: str) -> Iterator[Any]:
    """The numbers in strings like `{{1,2},{3,4}}`."""
    return map(float, ",".join([entry[key] for key in keys]).replace("{", "").replace("}", "").split(","))
