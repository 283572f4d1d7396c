"""Writing the JSON hash that Aseprite exports: durations, tags and slices."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from flipcel.formats.writers.foreign import all_but, centre, declared_first
from flipcel.formats.writers.packed import Packed, keys_for
from flipcel.formats.writers.texturepacker import OneLine, frame_entry, page_entry, to_text
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.clip import own_flicks
from flipcel.sheet.time import FLICKS

_MS = FLICKS // 1000


def write(packed: Packed, name: str, images: list[str]) -> dict[str, str]:
    numbers, durations, tags = _timeline(packed.sheet)
    frames = [packed.sheet.frames[number] for number in numbers]
    # Phaser looks a tag's frames up by their numbers, so a name cannot be the key.
    entries = {
        str(place): OneLine(
            **({} if frame.name is None else {"filename": key}),
            **frame_entry(packed.regions[number], extras=False),
            duration=ms,
        )
        for place, (frame, key, number, ms) in enumerate(zip(frames, keys_for(frames), numbers, durations, strict=True))
    }
    meta = {"app": "flipcel", "version": "1.3", **page_entry(packed.pages[0], images[0])}
    meta |= {"frameTags": tags, "layers": [], "slices": list(_slices(frames))}
    return {name: to_text({"frames": entries, "meta": meta})}


def lost(packed: Packed) -> list[str]:
    sheet = packed.sheet
    runs = [own_flicks(sheet.frames, range(len(sheet))), *(clip.flicks for clip in sheet.clips.values())]
    places = [value for frame in sheet for box in frame.boxes.values() for value in box]
    places += [value for frame in sheet if frame.pivot != centre(frame) for value in frame.pivot]
    lacking = all_but(sheet, "clips", "frame durations", "pivots", "boxes")
    if any(flicks % _MS for run in runs for flicks in run):
        lacking.append("fractions of a millisecond")
    if any(value % 1 for value in places):
        lacking.append("fractions of a pixel")
    return lacking


def _timeline(sheet: Sheet) -> tuple[list[int], list[int], list[OneLine]]:
    """The frame and the milliseconds of each entry, and the tags.

    A tag is a range, and an entry has one duration. A clip that does not fit that gets entries of its own.
    """
    numbers, tags, tagged = list(range(len(sheet))), [], set[int]()
    durations = _milliseconds(own_flicks(sheet.frames, numbers))
    for clip in declared_first(sheet):
        first, own = clip.frames[0], _milliseconds(clip.flicks)
        run = range(first, first + len(own))
        clashes = any(number in tagged and durations[number] != ms for number, ms in zip(run, own, strict=True))
        if clashes or clip.frames != list(run):
            run = range(len(numbers), len(numbers) + len(own))
            numbers += clip.frames
        durations[run.start : run.stop] = own
        tagged.update(run)
        repeat = {"repeat": str(clip.repeat)} if clip.repeat else {}
        ends = {"from": run[0], "to": run[-1]}
        tags.append(OneLine(name=clip.name, **ends, direction=clip.direction, color="#000000ff", **repeat))
    return numbers, durations, tags


def _milliseconds(flicks: Sequence[int]) -> list[int]:
    """Rounding the running total keeps the clip's length."""
    ends = [round(end / _MS) for end in accumulate(flicks, initial=0)]
    return [max(end - start, 1) for start, end in pairwise(ends)]


def _slices(frames: Sequence[Frame]) -> Iterator[dict[str, Any]]:
    """One a box, and one named `pivot` if any pivot is off centre. A key holds until the next."""
    names = ["pivot"] if any(frame.pivot != centre(frame) for frame in frames) else []
    for name in dict.fromkeys([*names, *(name for frame in frames for name in frame.boxes)]):
        keys = [_key(frame, name) for frame in frames]
        changes = [
            OneLine(frame=number, **key) for number, key in enumerate(keys) if not number or key != keys[number - 1]
        ]
        yield {"name": name, "color": "#0000ffff", "keys": changes}


def _key(frame: Frame, name: str) -> dict[str, Any]:
    absent = (0, 0, *frame.size) if name == "pivot" else (0, 0, 0, 0)
    x, y, width, height = map(_whole, frame.boxes.get(name, absent))
    key = {"bounds": {"x": x, "y": y, "w": width, "h": height}}
    if name == "pivot" and frame.pivot != (x + width / 2, y + height / 2):
        key["pivot"] = {"x": _whole(frame.pivot[0]) - x, "y": _whole(frame.pivot[1]) - y}
    return key


def _whole(value: float) -> int:
    """A pivot that is rounded halves down leaves the sprite on the same pixels."""
    return math.ceil(value - 0.5)
