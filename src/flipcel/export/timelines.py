"""What `player.js` plays: images, and for each clip a table of steps, as values that JSON can hold."""

import functools
import io
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np
from PIL import Image

from flipcel.export.layout import Alignment
from flipcel.pixels import Pixels, png
from flipcel.pixels.words import words_of
from flipcel.render.atlas import Atlas
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS

Locate = Callable[[int], tuple[int, int, int]]
"""From a frame's number to the (image, left, top) of its `frame.image`."""


def player_script() -> str:
    """The source of the JavaScript class `FlipcelPlayer`."""
    return (files(__package__) / "player.js").read_text("utf-8")


def describe(sheet: Sheet, clips: list[Clip]) -> dict[str, Any]:
    """A description for `FlipcelPlayer.load`, of these clips, with their frames as data URLs."""
    atlas = Atlas()
    locate = functools.cache(lambda number: atlas.place(sheet.frames[number].image))
    timelines = [describe_clip(sheet, clip, locate) for clip in clips]
    return {"images": [png_url(page) for page in atlas.pages], "clips": timelines}


def all_clips(sheet: Sheet) -> list[Clip]:
    """The default clip, then the others."""
    default = sheet.default_clip
    return [default, *(clip for clip in sheet.clips.values() if clip is not default)]


def describe_clip(sheet: Sheet, clip: Clip, locate: Locate) -> dict[str, Any]:
    """One clip's timeline. Times are in microseconds.

    `steps` is one cycle. A row is [start, frame number, image, left, top, width, height, x, y]: from `start`
    on, that rectangle of that image shows at x, y. `length` counts the steps of a finite clip, and is else None.
    """
    layout, timeline = Alignment(clip, sheet.frames), clip.timeline
    steps = []
    for place, start in zip(timeline.places, timeline.starts, strict=True):
        number, size = clip.frames[place], layout.frames[place].image.shape[1::-1]
        steps.append([microseconds(start), number, *locate(number), *size, *layout.corners[place]])
    return {
        "name": clip.name,
        "size": layout.size,
        "origin": layout.origin,
        "cycle": max(microseconds(timeline.cycle), 1),
        "length": None if clip.repeat is None else clip.steps,
        "steps": steps,
    }


def microseconds(flicks: int) -> int:
    """A time as the player counts it."""
    return round(flicks * 1_000_000 / FLICKS)


def png_url(pixels: Pixels) -> str:
    """A data URL of the pixels. Art of few colours gets a palette, which is a third of the size."""
    image, file = Image.fromarray(pixels), io.BytesIO()
    if counted := image.getcolors(256):
        colors = np.sort(np.array([color for _, color in counted], np.uint8).view(np.uint32)[:, 0])
        image = Image.fromarray(np.searchsorted(colors, words_of(pixels)).astype(np.uint8))
        image.putpalette(colors.tobytes(), "RGBA")
    image.save(file, "PNG")
    return png.data_url(file.getvalue())
