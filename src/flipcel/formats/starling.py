"""Starling's and Sparrow's XML, as Adobe Animate also writes it, and TexturePacker's generic XML."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.formats.atlas import POLYGONS, Atlas
from flipcel.formats.source import Options, Source, parsing
from flipcel.formats.xml_text import parse_xml
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Point


def read(source: Source, options: Options) -> Sheet:
    """Open a `<TextureAtlas>`."""
    atlas, root = Atlas(source, options), parse_xml(source, "TextureAtlas")
    page = atlas.page(root.get("imagePath", ""), alone=True)
    pivots: dict[str, Point] = {}
    element = root
    with parsing(lambda: f"frame {element.get('name') or element.get('n')!r}"):
        for element in root:
            if element.tag == "SubTexture":
                _add_subtexture(atlas, page, element.attrib, pivots)
            elif element.tag == "sprite":
                if element.find("triangles") is not None:
                    raise FlipcelError(f"frame {element.get('n')!r} {POLYGONS}")
                _add_sprite(atlas, page, element.attrib)
    return atlas.sheet(names=_with_counters_apart(atlas))


def _add_subtexture(atlas: Atlas, page: Pixels, entry: Mapping[str, str], pivots: dict[str, Point]) -> None:
    name, trim = entry["name"], None
    x, y, width, height = _numbers(entry["x"], entry["y"], entry["width"], entry["height"])
    turned = entry.get("rotated", "").lower() in ("true", "1")
    if "frameWidth" in entry:
        left, top, across, down = _numbers(
            entry.get("frameX", "0"), entry.get("frameY", "0"), entry["frameWidth"], entry["frameHeight"]
        )
        trim = (-left, -top, across, down) if across > 0 and down > 0 else None
    # Adobe Animate gives a pivot on a symbol's first frame only, and Starling carries it on to the rest.
    symbol = name[:-4] if name[-4:].isdigit() else name
    if "pivotX" in entry:
        pivots[symbol] = float(entry["pivotX"]), float(entry["pivotY"])
    rect = (x, y, height, width) if turned else (x, y, width, height)
    atlas.add(name, page, rect, int(turned), trim, pivots.get(symbol))


def _add_sprite(atlas: Atlas, page: Pixels, entry: Mapping[str, str]) -> None:
    x, y, width, height = _numbers(entry["x"], entry["y"], entry["w"], entry["h"])
    turned = entry.get("r") == "y"
    rect = (x, y, height, width) if turned else (x, y, width, height)
    trim = _numbers(entry["oX"], entry["oY"], entry["oW"], entry["oH"]) if "oW" in entry else (0, 0, *rect[2:])
    pivot = (float(entry["pX"]) * trim[2], float(entry["pY"]) * trim[3]) if "pX" in entry else None
    atlas.add(entry["n"], page, rect, int(turned), trim, pivot)


def _numbers(*texts: str) -> Any:
    try:
        return tuple(map(int, texts))
    except ValueError:
        return tuple(map(float, texts))


def _with_counters_apart(atlas: Atlas) -> Iterator[str]:
    """Adobe Animate adds four digits to every name, so `attack10003` is frame 3 of `attack1`."""
    names = [region[0] for region in atlas.regions]
    counted = all(re.search(r"0\d{3}\Z", name[-4:]) for name in names)
    yield from (f"{name[:-4]}_{name[-4:]}" if counted else name for name in names)
