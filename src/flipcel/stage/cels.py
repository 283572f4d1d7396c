"""Cels: frames as a stage shows them, each with its place in the atlas and about the pivot."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels.trim import padded
from flipcel.render.atlas import Atlas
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


class Cels:
    """Cel 0 is blank. A frame's baked angles are the cels that follow it."""

    def __init__(self, smooth: bool) -> None:
        self.smooth = smooth
        self.atlas = Atlas()
        self.facts = Growing(_FACTS)
        """The untrimmed frame about the pivot, how far its pixels reach, and where its stored part begins."""
        self.bytes_by_sheet: dict[Sheet, int] = {}
        self.bytes = 0
        self.angle_counts: set[int] = set()
        self._frames: list[Frame] = []
        self._known: dict[tuple[Sheet, Frame, int, Point], int] = {}
        self._placed: dict[object, tuple[int, ...]] = {}
        self._boxes: dict[str | None, Growing] = {}
        self._add([(Frame.whole(np.zeros((1, 1, 4), np.uint8)), (0, 0))], -1)

    def find(self, sheet: Sheet, number: int, offset: Point = (0, 0)) -> int:
        """The cel for one of a sheet's frames, which is added to the atlas if it is new."""
        frame = sheet.frames[number]
        key = sheet, frame, number, offset
        if key not in self._known:
            angles = [baked(frame, offset, turn) for turn in range(len(frame.turns) + 1)]
            self._known[key] = self._add(angles, number)
            self.angle_counts.add(len(angles))
            size = sum(each.image.nbytes + _CEL_BYTES for each, _ in angles)
            if sheet not in self.bytes_by_sheet:
                size += _SHEET_BYTES + getattr(frame.image.base, "nbytes", 0)  # A view keeps its whole page alive.
            self.bytes_by_sheet[sheet] = self.bytes_by_sheet.get(sheet, 0) + size
            self.bytes += size
        return self._known[key]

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
            reach = math.hypot(abs(left + x + width / 2) + width / 2, abs(top + y + height / 2) + height / 2)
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
        key = id(frame.image), frame.offset, frame.size  # Frames that differ in boxes or pivot share their pixels.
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
