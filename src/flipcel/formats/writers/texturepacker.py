"""The parts of TexturePacker's JSON that three of the writers share."""

import json
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.formats.writers.packed import Region
from flipcel.pixels.packing import Page
from flipcel.sheet import Frame


class OneLine(dict[str, Any]):
    """An object that is written on one line."""


def frame_entry(region: Region, extras: bool = True) -> OneLine:
    """A frame's rectangle states its upright size, even when it lies turned. `extras` are its pivot and border."""
    (left, top), (width, height), (x, y) = region.offset, region.frame.size, region.frame.pivot
    return OneLine(
        frame={"x": region.x, "y": region.y, "w": region.width, "h": region.height},
        rotated=region.turned,
        trimmed=region.trimmed,
        spriteSourceSize={"x": left, "y": top, "w": region.width, "h": region.height},
        sourceSize={"w": width, "h": height},
        **({"anchor": {"x": x / width, "y": y / height}, **_border(region.frame)} if extras else {}),
    )


def _border(frame: Frame) -> dict[str, Any]:
    """A nine-slice's border as PixiJS reads it, and its middle as Phaser does."""
    if frame.border is None:
        return {}
    (left, top, right, bottom), (width, height) = frame.border, frame.size
    return {
        "borders": {"left": left, "top": top, "right": right, "bottom": bottom},
        "scale9Borders": {"x": left, "y": top, "w": width - left - right, "h": height - top - bottom},
    }


def page_entry(page: Page, image: str) -> dict[str, Any]:
    return {"image": image, "format": "RGBA8888", "size": OneLine(w=page.size[0], h=page.size[1]), "scale": "1"}


def to_text(value: object) -> str:
    """JSON that is indented down to each `OneLine`, so that changes read well in version control."""
    try:
        return _lines(value, "") + "\n"
    except (TypeError, ValueError, RecursionError) as error:
        raise FlipcelError(f"its notes (`data`) hold a value that JSON cannot ({error}); remove it") from error


def _lines(value: object, indent: str) -> str:
    inner = indent + " "
    if type(value) is dict and value:
        parts = [f"{inner}{json.dumps(key)}: {_lines(each, inner)}" for key, each in value.items()]
        return "{\n" + ",\n".join(parts) + f"\n{indent}}}"
    if type(value) is list and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _lines(each, inner) for each in value) + f"\n{indent}]"
    return json.dumps(value, allow_nan=False)
