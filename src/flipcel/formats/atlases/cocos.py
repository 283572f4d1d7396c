"""Cocos2d's property lists, formats 0 to 3, as XML or binary."""

import plistlib
from typing import Any
from xml.parsers.expat import ExpatError

from flipcel.errors import FlipcelError, check_count
from flipcel.formats.common.regions import POLYGONS, Atlas
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.common.xml_text import plain_xml
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet


def read(source: Source, options: Options) -> Sheet:
    """Open a `.plist` of sprite frames. Each alias is a frame too."""
    atlas, plist = Atlas(source, options), _parsed(source)
    if not isinstance(plist, dict) or not isinstance(plist.get("frames"), dict):
        raise FlipcelError("this property list has no 'frames', so it is not an atlas; export one for Cocos2d")
    meta = plist.get("metadata", {})
    image = meta.get("realTextureFileName") or meta.get("textureFileName") or ""
    page = atlas.page(image, alone=True, premultiplied=meta.get("premultiplyAlpha") is True)
    name = ""
    with parsing(lambda: f"frame {name!r}"):
        for name, entry in plist["frames"].items():
            aliases = list(map(str.strip, entry.get("aliases", ())))
            check_count(len(atlas.regions) + len(aliases), "the atlas")
            _add(atlas, page, [str(name), *aliases], entry)
    return atlas.sheet()


def _parsed(source: Source) -> Any:
    if source.data.startswith(b"bplist"):
        return plistlib.loads(source.data)
    try:
        return plistlib.loads(plain_xml(source).encode(), fmt=plistlib.FMT_XML)
    except ExpatError as error:
        raise ValueError(error) from error


def _add(atlas: Atlas, page: Pixels, names: list[str], entry: Any) -> None:
    if "triangles" in entry:
        raise FlipcelError(f"frame {names[0]!r} {POLYGONS}")
    if "textureRect" in entry:
        x, y, width, height, right, up, across, down = _numbers(
            entry, "textureRect", "spriteOffset", "spriteSourceSize"
        )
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


def _numbers(entry: Any, *keys: str) -> Any:
    """The numbers in strings like `{{1,2},{3,4}}`."""
    return map(float, ",".join([entry[key] for key in keys]).replace("{", "").replace("}", "").split(","))
