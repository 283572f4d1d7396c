"""Writing Sparrow's and Starling's XML, which HaxeFlixel and Phaser read too."""

import re
from xml.etree import ElementTree

from flipcel.errors import FlipcelError
from flipcel.formats.writers.foreign import all_but, centre, declared_first
from flipcel.formats.writers.packed import Packed, Region, keys_for
from flipcel.sheet import Sheet

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NEARLY_THE_CORNER = -1e-30, 0
"""Starling takes a pivot of (0, 0) as absent."""


def write(packed: Packed, name: str, images: list[str]) -> dict[str, str]:
    sheet = packed.sheet
    # Starling hands a pivot on to later frames that lack one, so either all frames state theirs or none does.
    pivoted = any(frame.pivot != centre(frame) for frame in sheet)
    root = ElementTree.Element("TextureAtlas", imagePath=_checked(images[0]))
    for key, region in zip(keys_for(sheet.frames, _names_from_clips(sheet)), packed.regions, strict=True):
        attributes = {"name": _checked(key), **_attributes(region, pivoted)}
        ElementTree.SubElement(root, "SubTexture", attributes)
    ElementTree.indent(root)
    return {name: f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'}


def lost(packed: Packed) -> list[str]:
    return all_but(packed.sheet, "pivots")


def _names_from_clips(sheet: Sheet) -> list[str]:
    """Engines make a clip of the frames that share a prefix, so unnamed frames are called `walk0000`, ..."""
    names = [f"frame{number:04}" for number in range(len(sheet))]
    for clip in reversed(declared_first(sheet)):
        for place, number in enumerate(dict.fromkeys(clip.frames)):
            names[number] = f"{clip.name}{place:04}"
    return names


def _attributes(region: Region, pivoted: bool) -> dict[str, str]:
    """Unlike in JSON, `width` and `height` are as the picture lies on the page."""
    width, height = (region.height, region.width) if region.turned else (region.width, region.height)
    values: dict[str, object] = {"x": region.x, "y": region.y, "width": width, "height": height}
    if region.turned:
        values["rotated"] = "true"
    if region.trimmed:
        (left, top), (full_width, full_height) = region.offset, region.frame.size
        values |= {"frameX": -left, "frameY": -top, "frameWidth": full_width, "frameHeight": full_height}
    if pivoted:
        values["pivotX"], values["pivotY"] = region.frame.pivot if any(region.frame.pivot) else _NEARLY_THE_CORNER
    return {name: str(value) for name, value in values.items()}


def _checked(name: str) -> str:
    if _NOT_IN_XML.search(name):
        raise FlipcelError(f"the name {name!r} has a control character, which XML cannot hold; rename it")
    return name
