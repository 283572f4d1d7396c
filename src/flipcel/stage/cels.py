"""Cels: frames as a stage shows them, each with its place in the atlas and about the pivot."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels.trim import padded
from flipcel.render.atlas import PAGE, TOP, Atlas
from flipcel.render.growing import Growing
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Point

FLIPS = 4
"""Cel `c` has rows 4c to 4c + 3 of the atlas's frame table: as drawn, and mirrored in x, in y and in both."""
_CEL_BYTES, _SHEET_BYTES = 1024, 8192
"""Roughly what the bookkeeping for each takes."""
_FACTS = np.dtype(
    [(name, "f8") for name in ("left", "top", "width", "height", "reach", "stored_x", "stored_y")]
    + [("number", "p"), ("angles", "p")]
)


def corners(frame: Frame, offset: Point) -> tuple[tuple[int, int], tuple[int, int]]:
    """An unturned frame's left edge and top edge in whole pixels from the sprite's place, each also when flipped."""
    left, top = offset[0] - frame.pivot[0], offset[1] - frame.pivot[1]
    return (
        (math.floor(left + 0.5), math.floor(0.5 - left - frame.size[0])),
        (math.floor(top + 0.5), math.floor(0.5 - top - frame.size[1])),
    )


def baked(frame: Frame, offset: Point, turn: int) -> tuple[Frame, Point]:
    """A frame at one of its baked angles, with a clip's offset turned to match."""
    if not turn:
        return frame, offset
    angle = math.tau * turn / (len(frame.turns) + 1)
    cos, sin = round(math.cos(angle), 12), round(math.sin(angle), 12)
    return frame.turns[turn - 1], (offset[0] * cos - offset[1] * sin, offset[0] * sin + offset[1] * cos)


def _reach(left: float, top: float, x: float, y: float, width: float, height: float) -> float:
    return math.hypot(abs(left + x + width / 2) + width / 2, abs(top + y + height / 2) + height / 2)


def _bytes_of(frame: Frame) -> int:
    return sum(each.image.nbytes + _CEL_BYTES for each in (frame, *frame.turns))


def _pixels_key(frame: Frame) -> object:
    """Frames that differ only in boxes or pivot share their pixels."""
    return id(frame.image), frame.offset, frame.size


@dataclass
class _Shelf:
    """One sheet's cels, by frame number and clip offset."""

    cels: dict[tuple[int, Point], int]
    bytes: int


class Cels:
    """Cel 0 is blank. A frame's baked angles are the cels that follow it."""

    def __init__(self, smooth: bool) -> None:
        self.smooth = smooth
        self.atlas = Atlas()
        self.facts = Growing(_FACTS)
        """The untrimmed frame about the pivot, how far its pixels and boxes reach, and where its stored part begins."""
        self.shelves: dict[Sheet, _Shelf] = {}
        self.bytes = 0
        """Of all that was ever added, whether or not a shelf still holds it."""
        self.angle_counts: set[int] = set()
        self._frames: list[Frame] = []
        self._placed: dict[object, tuple[int, ...]] = {}
        self._boxes: dict[str | None, Growing] = {}
        self._add([(Frame.whole(np.zeros((1, 1, 4), np.uint8)), (0, 0))], -1)

    def find(self, sheet: Sheet, number: int, offset: Point = (0, 0)) -> int:
        """The cel for one of a sheet's frames, which is added to the atlas if it is new or has changed."""
        frame = sheet.frames[number]
        if sheet not in self.shelves:
            # A view keeps its whole page alive.
            self.shelves[sheet] = _Shelf({}, _SHEET_BYTES + getattr(frame.image.base, "nbytes", 0))
            self.bytes += self.shelves[sheet].bytes
        shelf = self.shelves[sheet]
        cel = shelf.cels.get((number, offset))
        if cel is None or self._frames[cel] is not frame:
            shelf.bytes += _bytes_of(frame) - (0 if cel is None else _bytes_of(self._frames[cel]))
            self.bytes += _bytes_of(frame)
            angles = [baked(frame, offset, turn) for turn in range(len(frame.turns) + 1)]
            cel = shelf.cels[number, offset] = self._add(angles, number)
            self.angle_counts.add(len(angles))
        return cel

    def keeping(self, sheets: list[Sheet]) -> "Cels":
        """The cels of these sheets alone, in a new atlas. Copying is several times faster than adding them anew."""
        new = Cels(self.smooth)
        kept: list[int] = []
        for sheet in self.shelves.keys() & sheets:
            shelf = new.shelves[sheet] = _Shelf({}, self.shelves[sheet].bytes)
            new.bytes += shelf.bytes
            for use, cel in self.shelves[sheet].cels.items():
                shelf.cels[use], angles = len(kept) + 1, len(self._frames[cel].turns) + 1
                kept += range(cel, cel + angles)
                new.angle_counts.add(angles)
        new._frames += [self._frames[cel] for cel in kept]
        rows = self.atlas.frames.values.reshape(-1, FLIPS, 8)[kept]
        places = []
        for frame in new._frames[1:]:
            if (key := _pixels_key(frame)) not in new._placed:
                x, y, width, height, page, left, top = self._placed[key]
                picture = self.atlas.pages[page][top : top + height, left : left + width] if width else frame.trimmed
                new._placed[key] = x, y, width, height, *new.atlas.place(picture)
            places.append(new._placed[key][4:])
        rows[:, :, PAGE : TOP + 1] = np.reshape(places, (-1, 1, 3))
        new.atlas.frames.append(rows.reshape(-1, 8))
        new.facts.append(self.facts.values[kept])
        return new

    def fact(self, name: str, cels: Any) -> NDArray[Any]:
        column = self.facts.values[name]
        # `take` is the faster, but first copies a field of records.
        found: NDArray[Any] = column.take(cels) if len(cels) > len(column) else column[cels]
        return found

    def boxes(self, name: str | None) -> NDArray[np.float64]:
        """Each cel's box of that name, or its opaque bounds, in its untrimmed frame. NaN where it has none."""
        boxes = self._boxes.get(name) or self._boxes.setdefault(name, Growing(np.float64, 4))
        if new := self._frames[len(boxes.values) :]:
            boxes.append([frame.bounds if name is None else frame.boxes.get(name, [math.nan] * 4) for frame in new])
        return boxes.values

    def _add(self, angles: list[tuple[Frame, Point]], number: int) -> int:
        facts, rows = [], []
        for frame, offset in angles:
            x, y, width, height, *place = self._place(frame)
            left, top = offset[0] - frame.pivot[0], offset[1] - frame.pivot[1]
            reach = max(_reach(left, top, *box) for box in [(x, y, width, height), *frame.boxes.values()])
            facts.append((left, top, *frame.size, reach, x, y, number, len(angles)))
            lefts, tops = corners(frame, offset)
            dx = lefts[0] + x, lefts[1] + frame.size[0] - x - width
            dy = tops[0] + y, tops[1] + frame.size[1] - y - height
            rows += [(*place, width, height, dx[flip & 1], dy[flip >> 1], flip) for flip in range(FLIPS)]
            self._frames.append(frame)
        self.atlas.frames.append(np.clip(np.array(rows, np.float64), -(1 << 29), 1 << 29))
        return self.facts.append(facts)

    def _place(self, frame: Frame) -> tuple[int, ...]:
        """The part of the frame that is stored, then its page and place there."""
        key = _pixels_key(frame)
        if key not in self._placed:
            (x, y, width, height), picture = frame.bounds, frame.trimmed
            if self.smooth and width:
                # Filtering fades into the transparent pixels next to the art, where the frame has any.
                before = min(x, 1), min(y, 1)
                size = min(x + width + 1, frame.size[0]), min(y + height + 1, frame.size[1])
                x, y = x - before[0], y - before[1]
                width, height = size[0] - x, size[1] - y
                picture = padded(picture, before, (width, height))
            self._placed[key] = x, y, width, height, *self.atlas.place(picture)
        return self._placed[key]
