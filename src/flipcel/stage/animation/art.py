"""A stage's art: each frame in use as a cel, with its place in the atlas and about the pivot."""

import math
from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np

from flipcel.pixels.trim import padded
from flipcel.render.atlas import Atlas
from flipcel.sheet import Frame
from flipcel.sheet.frame import Point
from flipcel.sheet.placement import baked, corners
from flipcel.stage.store.records import Records

FLIPS = 4
"""Cel `c` has rows 4c to 4c + 3 of the atlas's frame table: as drawn, and mirrored in x, in y and in both."""
_FACTS = ("left", "top", "width", "height", "reach", "stored_x", "stored_y", "stored_width", "stored_height")
_CEL_BYTES, _OWNER_BYTES = 1024, 8192
"""Roughly what the bookkeeping for each takes."""
_NO_BOX = (math.nan,) * 4
_FURTHEST = 1 << 29


class Art:
    """Cel 0 is blank. A frame's baked angles are the cels that follow it.

    Each cel has an owner, such as a sheet or a font, and is freed with it.
    """

    def __init__(self, smooth: bool) -> None:
        self.atlas = Atlas()
        numbers = dict.fromkeys((*_FACTS, "angles"), np.float64)
        self.cels = Records(**numbers, number=np.intp, boxes=(np.float64, (1, 4)))
        """The untrimmed frame about the pivot, how far its pixels and boxes reach, and the part that is stored."""
        self.cels.switch("smooth", smooth)
        self.cels.switch("baked", False)
        self.bytes: Counter[Hashable] = Counter()
        """The memory that each owner's cels hold."""
        self.total_bytes = 0
        self.releases = 0
        """It changes whenever a cel's number stops being valid."""
        self.shapes: dict[Hashable, Any] = {}
        """For single hit tests to keep what they have worked out about cels."""
        self._boxes: dict[str | None, int] = {None: 0}
        self._owned: dict[Hashable, dict[Hashable, int]] = {}
        self._frames: dict[int, Frame] = {}
        self._placed: dict[Hashable, tuple[int, ...]] = {}
        self._users: Counter[Hashable] = Counter()
        self._add([(Frame.whole(np.zeros((1, 1, 4), np.uint8)), (0, 0))], -1)

    def cel(self, owner: Hashable, key: Hashable, frame: Frame, offset: Point = (0, 0), number: int = -1) -> int:
        """The cel for a frame, which is added if its owner has none under that key, or had another frame there."""
        if (owned := self._owned.get(owner)) is None:
            owned = self._owned[owner] = {}
            self._count(owner, _OWNER_BYTES + getattr(frame.image.base, "nbytes", 0))  # A view keeps its page alive.
        old = owned.get(key)
        if old is None or self._frames[old] is not frame:
            owned[key] = self._add([baked(frame, offset, turn) for turn in range(len(frame.turns) + 1)], number)
            self._count(owner, _bytes_of(frame))
            if old is not None:
                self._count(owner, -_bytes_of(self._frames[old]))
                self._remove(old)
        return owned[key]

    def frame(self, cel: int) -> Frame:
        return self._frames[cel]

    def release(self, owner: Hashable) -> None:
        """Free all of an owner's cels."""
        for cel in self._owned.pop(owner, {}).values():
            self._remove(cel)
        self.total_bytes -= self.bytes.pop(owner, 0)

    def box(self, name: str | None) -> int:
        """Which of a cel's `boxes` has that name. Box 0, for None, is its opaque bounds. A missing box is NaN."""
        if name not in self._boxes:
            self._boxes[name] = len(self._boxes)
            boxes = np.pad(self.cels.arrays.boxes, [(0, 0), (0, 1), (0, 0)], constant_values=math.nan)
            boxes[list(self._frames), -1] = [frame.boxes.get(str(name), _NO_BOX) for frame in self._frames.values()]
            self.cels.replace("boxes", boxes)
        return self._boxes[name]

    def _count(self, owner: Hashable, size: int) -> None:
        self.bytes[owner] += size
        self.total_bytes += size

    def _add(self, angles: list[tuple[Frame, Point]], number: int) -> int:
        facts, rows = [], []
        for frame, offset in angles:
            x, y, width, height, *place = self._place(frame)
            left, top = offset[0] - frame.pivot[0], offset[1] - frame.pivot[1]
            reach = max(_reach(left, top, *box) for box in [(x, y, width, height), *frame.boxes.values()])
            facts.append((left, top, *frame.size, reach, x, y, width, height))
            lefts, tops = corners(frame, offset)
            dx = _within_range(lefts[0] + x), _within_range(lefts[1] + frame.size[0] - x - width)
            dy = _within_range(tops[0] + y), _within_range(tops[1] + frame.size[1] - y - height)
            rows += [(*place, width, height, dx[flip & 1], dy[flip >> 1], flip) for flip in range(FLIPS)]
        first = self.atlas.frames.add(rows) // FLIPS
        self.cels.cover(first + len(angles))
        cells = vars(self.cels.cells)
        for cel, ((frame, _), values) in enumerate(zip(angles, facts, strict=True), first):
            self._frames[cel], cells["number"][cel], cells["angles"][cel] = frame, number, len(angles)
            for name, value in zip(_FACTS, values, strict=True):
                cells[name][cel] = value
            self.cels.arrays.boxes[cel] = [
                frame.bounds,
                *(frame.boxes.get(str(n), _NO_BOX) for n in self._boxes if n is not None),
            ]
        if len(angles) > 1:
            self.cels.switch("baked", True)
        return first

    def _remove(self, first: int) -> None:
        angles = len(self._frames[first].turns) + 1
        self.atlas.frames.release(first * FLIPS, angles * FLIPS)
        for cel in range(first, first + angles):
            key = _pixels_key(self._frames.pop(cel))
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key]
                _, _, width, _, *place = self._placed.pop(key)
                if width:
                    self.atlas.release(*place)
        self.releases += 1
        self.shapes.clear()

    def _place(self, frame: Frame) -> tuple[int, ...]:
        """The part of the frame that is stored, then its page and place there."""
        key = _pixels_key(frame)
        if key not in self._placed:
            (x, y, width, height), picture = frame.bounds, frame.trimmed
            if self.cels.cells.smooth and width:
                # Filtering fades into the transparent pixels next to the art, where the frame has any.
                before = min(x, 1), min(y, 1)
                size = min(x + width + 1, frame.size[0]), min(y + height + 1, frame.size[1])
                x, y = x - before[0], y - before[1]
                width, height = size[0] - x, size[1] - y
                picture = padded(picture, before, (width, height))
            self._placed[key] = x, y, width, height, *self.atlas.place(picture)
        self._users[key] += 1
        return self._placed[key]


def _reach(left: float, top: float, x: float, y: float, width: float, height: float) -> float:
    return math.hypot(abs(left + x + width / 2) + width / 2, abs(top + y + height / 2) + height / 2)


def _within_range(pixels: int) -> int:
    return min(max(pixels, -_FURTHEST), _FURTHEST)


def _bytes_of(frame: Frame) -> int:
    return sum(each.image.nbytes + _CEL_BYTES for each in (frame, *frame.turns))


def _pixels_key(frame: Frame) -> Hashable:
    """Frames that differ only in boxes or pivot share their pixels."""
    return id(frame.image), frame.offset, frame.size
