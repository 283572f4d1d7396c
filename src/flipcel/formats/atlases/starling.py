"""Starling's and Sparrow's XML, as Adobe Animate also writes it, and TexturePacker's generic XML."""

import re
from collections.abc import Iterator

from flipcel.formats.common.regions import AtlasReader, number_in
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.formats.common.xml_text import parse_xml
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Point

_YES = "true", "True", "TRUE", "1"


def read(source: Source, options: Options) -> Sheet:
    """Open a `<TextureAtlas>`."""
    atlas, root = AtlasReader(source, options), parse_xml(source, "TextureAtlas")
    pivots: dict[str, Point] = {}
    # Free Texture Packer's plain XML states turned frames' sizes upright, and the page's width for its height.
    is_free = root.find("sprite") is not None and bool(
        {"scale", "format"} <= root.attrib.keys() or re.search("(?i)free.tex(ture)?.packer", source.text[:2000])
    )
    with parsing("the size of its image"):
        size = (0, 0) if is_free else (float(root.get("width") or 0), float(root.get("height") or 0))
    page = atlas.pages.named(root.get("imagePath", ""), alone=True, size=size)
    element = root
    with parsing(lambda: f"frame {element.get('name') or element.get('n')!r}"):
        for element in root.findall("SubTexture"):
            _add_subtexture(atlas, page, element.attrib, pivots)
        for element in root.findall("sprite"):
            _add_sprite(atlas, page, element.attrib, is_free)
            if corners := element.findtext("triangles"):
                places = element.findtext("verticesUV", "")
                atlas.add_mesh(list(map(float, places.split())), list(map(int, corners.split())))
    return atlas.sheet(names=_with_counters_apart(atlas))


def _add_subtexture(atlas: AtlasReader, page: Pixels, entry: dict[str, str], pivots: dict[str, Point]) -> None:
    name, trim = entry["name"], None
    wide, high = ("w", "h") if "w" in entry else ("width", "height")  # Sparrow's first version has the short names.
    x, y, width, height = number_in(entry["x"]), number_in(entry["y"]), number_in(entry[wide]), number_in(entry[high])
    turned = entry.get("rotated") in _YES
    if (
        "frameWidth" in entry
        and (across := number_in(entry["frameWidth"]))
        and (down := number_in(entry["frameHeight"]))
    ):
        trim = -number_in(entry.get("frameX", "0")), -number_in(entry.get("frameY", "0")), across, down
    # Adobe Animate gives a pivot on a symbol's first frame only, and Starling carries it on to the rest.
    if "pivotX" in entry:
        # Starling takes (0, 0) for no pivot, so flipcel writes a tiny number in its place.
        pivots[_symbol(name)] = round(number_in(entry["pivotX"]), 9) + 0.0, round(number_in(entry["pivotY"]), 9) + 0.0
    rect = (x, y, height, width) if turned else (x, y, width, height)
    atlas.add(name, page, rect, turned, trim, pivots.get(_symbol(name)) if pivots else None)
    if "flipX" in entry or "flipY" in entry:  # These are HaxeFlixel's.
        atlas.add_flips(entry.get("flipX") in _YES, entry.get("flipY") in _YES)


def _add_sprite(atlas: AtlasReader, page: Pixels, entry: dict[str, str], upright: bool) -> None:
    x, y, width, height = [number_in(entry[key]) for key in "xywh"]
    turned = entry.get("r") == "y"
    width, height = (height, width) if turned and not upright else (width, height)
    whole = {"oX": 0, "oY": 0, "oW": width, "oH": height}
    left, top, across, down = [number_in(entry[key]) if key in entry else value for key, value in whole.items()]
    pivot = (number_in(entry["pX"]) * across, number_in(entry["pY"]) * down) if "pX" in entry else None
    atlas.add(entry["n"], page, (x, y, width, height), turned, (left, top, across, down), pivot)


def _symbol(name: str) -> str:
    return name[:-4] if name[-4:].isdigit() else name


def _with_counters_apart(atlas: AtlasReader) -> Iterator[str]:
    """Adobe Animate adds four digits to every name, so `attack10003` is frame 3 of `attack1`."""
    names = list(map(str, atlas.names()))
    counted = all(re.search(r"0\d{3}\Z", name[-4:]) for name in names)
    yield from (f"{name[:-4]}_{name[-4:]}" if counted else name for name in names)
