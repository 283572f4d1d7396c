"""`load`'s cutting options on a file whose frames are whole pictures: Aseprite files and animated images."""

from dataclasses import replace

from flipcel.errors import check_count
from flipcel.formats.common.source import Options
from flipcel.pixels.color import parse_color
from flipcel.pixels.ground import cleared
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.clip import own_flicks
from flipcel.sheet.frame import LazyFrames


def recut(sheet: Sheet, options: Options) -> Sheet:
    """The sheet with its key colour cleared, and cut if the options say how."""
    if options.cuts:
        return _cut(sheet, options)
    options.refuse_all_but("key", "layers", because="this file has frames of its own; add cell= or grid= to cut them")
    if options.key is None:
        return sheet
    key, frames = parse_color(options.key), sheet.frames
    keyed = LazyFrames(len(frames), lambda number: replace(frames[number], image=cleared(frames[number].image, key)))
    return Sheet.from_frames(keyed, lambda: sheet.clips.values(), data=sheet.data)


def _cut(sheet: Sheet, options: Options) -> Sheet:
    """One picture is cut like any image. Several are all cut alike, and each cell becomes a clip through them."""
    from flipcel.formats.images.still import sliced

    first = sliced(sheet[0].pixels, options)
    if len(sheet) == 1:
        first.data = sheet.data
        return first
    check_count(len(sheet) * len(first), "the sheet, once cut,")
    frames = [replace(cell, duration=each.duration) for each in sheet for cell in sliced(each.pixels, options)]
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
