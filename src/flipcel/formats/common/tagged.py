"""Aseprite's tags, slices and user data as clips, boxes and notes, for its own files and its JSON alike."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from flipcel.errors import FlipcelError, check_count
from flipcel.formats.common.numbered import distinct
from flipcel.pixels import Rect
from flipcel.sheet import Clip, Frame
from flipcel.sheet.frame import Border, Box, Point, border_around

Notes = dict[str, Any]
"""User data: any of `text`, `color` and `properties`."""
MAX_BOXES = 1 << 20
PIVOT_NAMES = ("pivot", "origin")


class Tag(NamedTuple):
    name: str
    first: int
    last: int
    direction: str
    repeat: int
    notes: Notes


class SliceKey(NamedTuple):
    """A slice from `frame` on. `pivot` and a nine-slice's `centre` are from the box's corner."""

    frame: int
    box: Box
    pivot: Point | None
    centre: Box | None


class Slice(NamedTuple):
    name: str
    keys: list[SliceKey]
    notes: Notes


@dataclass
class Markup:
    """All that an Aseprite document says about its frames, other than their pixels."""

    tags: list[Tag] = field(default_factory=list)
    slices: list[Slice] = field(default_factory=list)
    sprite: Notes = field(default_factory=dict)
    layers: list[tuple[str, Notes]] = field(default_factory=list)
    cels: dict[int, dict[str, Notes]] = field(default_factory=lambda: defaultdict(dict))
    """By frame, then by layer."""

    def clips(self, flicks: Sequence[int], placed: Sequence[tuple[Tag, Sequence[int]]] | None = None) -> list[Clip]:
        """A clip for each tag, given each frame's duration. It also checks that tags and slices are not too many.

        `placed` gives the tags with their frames, where those are not simply the tags' own ranges.
        """
        if len(self.slices) * len(flicks) > MAX_BOXES:
            raise FlipcelError(f"its slices times its frames are over the limit of {MAX_BOXES:,}; split the file")
        if placed is None:
            placed = [(tag, _own_range(tag, len(flicks))) for tag in self.tags]
        check_count(sum(len(frames) for _, frames in placed), "its list of tags")
        clips = []
        for name, (tag, frames) in zip(distinct(tag.name for tag, _ in placed), placed, strict=True):
            timing = tuple(flicks[number] for number in frames)
            clips.append(Clip(name, list(frames), timing, tag.direction, tag.repeat or None, data=tag.notes))
        return clips

    def data(self) -> Notes:
        """The sheet's notes."""
        slices = ((each.name, each.notes) for each in self.slices)
        return {**self.sprite, **_filled([("layers", _filled(self.layers)), ("slices", _filled(slices))])}

    def marked(self, frame: Frame, number: int) -> Frame:
        """The frame with its boxes, pivot, border and notes."""
        cels = self.cels.get(number, {})
        if not (self.slices or any(cels.values())):
            return frame
        keys, notes = dict(self._keys_at(number)), _filled([("cels", _filled(cels.items()))])
        boxes = {name: key.box for name, key in keys.items()}
        pivot, border = _pivot(keys, frame.size) or frame.pivot, _border(keys, (0, 0, *frame.size)) or frame.border
        return replace(frame, boxes=boxes, pivot=pivot, data=notes, border=border)

    def border(self, number: int, part: Rect) -> Border | None:
        """The nine-slice border of a part that is cut from a frame."""
        return _border(dict(self._keys_at(number)), part) if self.slices else None

    def _keys_at(self, number: int) -> Iterator[tuple[str, SliceKey]]:
        for name, each in zip(distinct(each.name for each in self.slices), self.slices, strict=True):
            passed = bisect_right(each.keys, number, key=lambda key: key.frame)
            if passed and min(each.keys[passed - 1].box[2:]) > 0:  # A key of no size hides the slice.
                yield name, each.keys[passed - 1]


def _own_range(tag: Tag, count: int) -> range:
    if not 0 <= tag.first <= tag.last < count:
        raise FlipcelError(
            f"tag {tag.name!r} runs from frame {tag.first} to {tag.last}, but there are {count} frames; "
            "export all frames, the empty ones too"
        )
    return range(tag.first, tag.last + 1)


def _pivot(keys: dict[str, SliceKey], size: tuple[int, int]) -> Point | None:
    """A slice speaks for the whole sprite only by its name or by covering it. One for a hand does neither."""
    named = [key for name, key in keys.items() if name.casefold() in PIVOT_NAMES]
    for key in named or [key for key in keys.values() if key.pivot and key.box == (0, 0, *size)]:
        x, y, width, height = key.box
        across, down = key.pivot or (width / 2, height / 2)
        return x + across, y + down
    return None


def _border(keys: dict[str, SliceKey], part: Rect) -> Border | None:
    """From the nine-slice that covers this part of the frame, or else from the only one inside it."""
    left, top, width, height = part
    centres = {}
    for key in keys.values():
        (x, y, across, down), centre = key.box, key.centre
        if centre and left <= x <= left + width - across and top <= y <= top + height - down:
            centres[x, y, across, down] = x - left + centre[0], y - top + centre[1], *centre[2:]
    if part in centres or len(centres) == 1:
        return border_around(centres.get(part) or centres.popitem()[1], (width, height))
    return None


def _filled(pairs: Iterable[tuple[str, Notes]]) -> Notes:
    return {name: notes for name, notes in pairs if notes}
