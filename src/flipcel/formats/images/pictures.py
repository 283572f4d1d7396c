"""`load`'s cutting options on a file whose frames are whole pictures: Aseprite files and animated images."""

from collections.abc import Callable
from dataclasses import replace

from flipcel.errors import check_count
from flipcel.formats.common.source import Options
from flipcel.formats.images.still import sliced
from flipcel.pixels import Rect
from flipcel.pixels.color import parse_color
from flipcel.pixels.ground import cleared
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.clip import own_flicks
from flipcel.sheet.frame import Border, LazyFrames

Borders = Callable[[int, Rect], Border | None]
"""Gives the nine-slice border of a part of a numbered frame."""


def recut(sheet: Sheet, options: Options, borders: Borders = lambda number, part: None) -> Sheet:
    """The sheet with its key colour cleared, and cut if the options say how."""
    if options.cuts:
        return _cut(sheet, options, borders)
    options.refuse_all_but("key", "layers", because="this file has frames of its own; add cell= or grid= to cut them")
    if options.key is None:
        return sheet
    key, frames = parse_color(options.key), sheet.frames
    keyed = LazyFrames(len(frames), lambda number: replace(frames[number], image=cleared(frames[number].image, key)))
    return Sheet.from_frames(keyed, lambda: sheet.clips.values(), data=sheet.data)


def _cut(sheet: Sheet, options: Options, borders: Borders) -> Sheet:
    """One picture is cut like any image. Several are all cut alike, and each cell becomes a clip through them."""

    def cells(number: int) -> Sheet:
        cut = sliced(sheet[number].pixels, options)
        parts = cut.slicing.rects if cut.slicing else ()
        return cut.with_frames(
            LazyFrames(len(cut), lambda cell: replace(cut[cell], border=borders(number, parts[cell])))
        )

    first = cells(0)
    if len(sheet) == 1:
        first.data = sheet.data
        return first
    check_count(len(sheet) * len(first), "the sheet, once cut,")
    frames = [replace(cell, duration=each.duration) for number, each in enumerate(sheet) for cell in cells(number)]
    count, every = len(first), list(range(len(sheet)))
    clips = [
        replace(
            clip,
            name=f"{clip.name}_{cell}" if count > 1 else clip.name,
            frames=[number * count + cell for number in clip.frames],
        )
        for clip in sheet.clips.values() or [Clip("default", every, own_flicks(sheet.frames, every))]
        for cell in range(count)
    ]
    return Sheet.from_frames(frames, clips, data=sheet.data)
