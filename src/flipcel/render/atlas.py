"""The run-time atlas: the pages and the frame table that all of a stage's sheets share.

Each change gets a version number. A renderer that keeps a copy remembers the last one it saw, and redoes only the rows
whose numbers are higher.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipcel.pixels import Pixels
from flipcel.render.growing import Growing
from flipcel.render.ranges import FreeRanges

PAGE, LEFT, TOP, WIDTH, HEIGHT, DX, DY, FLIP = range(8)
"""The columns of the frame table."""
FLIP_X, FLIP_Y = 1, 2

PAGE_SIDE = 2048
"""The size that every WebGL2 device takes. A larger picture gets a page to itself."""
_GAP = 1
_NO_PAGE = np.zeros((0, 0, 4), np.uint8)


class FrameTable:
    """A row for each frame: its rectangle on a page, its top-left corner from the sprite, and how it is mirrored."""

    def __init__(self) -> None:
        self._rows, self._versions, self._free = Growing(np.int32, 8), Growing(np.int64), FreeRanges()
        self.values: NDArray[np.int32] = self._rows.values
        """For reading only. It is a new view after the table has grown."""
        self.version = 0

    def add(self, rows: ArrayLike) -> int:
        """Store a run of rows, where released ones were if it fits there, and return the index of the first."""
        new = np.asarray(rows, np.int32)
        first = self._free.take(len(new)) or 0
        if (lacking := first + len(new) - len(self.values)) > 0:
            self._rows.append(new[:lacking])
            self._versions.append(np.zeros(lacking))
            self.values = self._rows.values
        self.write(slice(first, first + len(new)), new)
        return first

    def write(self, index: Any, rows: ArrayLike) -> None:
        """Replace the rows at a NumPy index."""
        self.values[index] = rows
        self.version += 1
        self._versions.values[index] = self.version

    def release(self, first: int, count: int) -> None:
        """Blank a run of rows, for `add` to use again."""
        if count:
            self.write(slice(first, first + count), 0)
            self._free.give(first, count)

    def changed_since(self, version: int) -> NDArray[np.bool_]:
        """Which rows were written after the table had that version."""
        return self._versions.values > version


class _AtlasShelf(NamedTuple):
    """A strip across a page, for pictures of about one height."""

    page: int
    top: int
    height: int
    columns: FreeRanges


class Atlas:
    """Pictures packed on pages. A picture stays in its place until it is released."""

    def __init__(self) -> None:
        self.pages: list[Pixels] = []
        """Straight RGBA. A page may be replaced by a larger one with the same pictures, and is 0x0 once it has none."""
        self.frames = FrameTable()
        self.version = 0
        """Of the pages. The frame table has its own."""
        self.row_versions: list[NDArray[np.int64]] = []
        """For each row of pixels of each page, the version that last wrote to it."""
        self._shared: dict[int, FreeRanges] = {}
        """The rows that no shelf has, on each page that holds shelves."""
        self._shelves: dict[int, list[_AtlasShelf]] = {}
        self._placed: dict[tuple[int, int, int], tuple[_AtlasShelf, int] | None] = {}
        """Each picture's shelf and its width there, or None if it has a page to itself."""

    def place(self, picture: Pixels) -> tuple[int, int, int]:
        """Copy a picture in, and return its (page, left, top). An empty one takes no room, and needs no release."""
        if not picture.size:
            return 0, 0, 0
        if max(picture.shape[:2]) <= PAGE_SIDE - _GAP:
            return self._shelve(picture)
        page = self._new_page()
        self._set_page(page, np.array(picture, order="C"))
        self._placed[page, 0, 0] = None
        return page, 0, 0

    def release(self, page: int, left: int, top: int) -> None:
        """Free a picture's room. Release or rewrite the frames that show it as well."""
        if held := self._placed.pop((page, left, top)):
            shelf, width = held
            shelf.columns.give(left, width)
            if shelf.columns.end:
                return
            self._shelves[shelf.height].remove(shelf)
            self._shared[page].give(top, shelf.height)
            if self._shared[page].end:
                return
            del self._shared[page]
        self._set_page(page, _NO_PAGE)

    def _shelve(self, picture: Pixels) -> tuple[int, int, int]:
        height, width = picture.shape[:2]
        shelf = self._shelf_for(width + _GAP, height + _GAP)
        page, left, top = shelf.page, shelf.columns.take(width + _GAP) or 0, shelf.top
        self._cover(page, left + width + _GAP, top + shelf.height)
        self.pages[page][top : top + height, left : left + width] = picture
        self.version += 1
        self.row_versions[page][top : top + height] = self.version
        self._placed[page, left, top] = shelf, width + _GAP
        return page, left, top

    def _shelf_for(self, width: int, height: int) -> _AtlasShelf:
        # Pictures of about one height share a shelf, which wastes a quarter at most.
        grain = 1 << max(height.bit_length() - 3, 0)
        height = -(-height // grain) * grain
        shelves = self._shelves.setdefault(height, [])
        for index in reversed(range(len(shelves))):
            if shelves[index].columns.longest >= width:
                shelves.append(shelves.pop(index))  # The next picture will try it first.
                return shelves[-1]
        page = next((number for number, rows in self._shared.items() if rows.longest >= height), None)
        if page is None:
            page = self._new_page()
            self._shared[page] = FreeRanges(PAGE_SIDE)
        shelves.append(_AtlasShelf(page, self._shared[page].take(height) or 0, height, FreeRanges(PAGE_SIDE)))
        return shelves[-1]

    def _new_page(self) -> int:
        for number, page in enumerate(self.pages):
            if page is _NO_PAGE:
                return number
        self.pages.append(_NO_PAGE)
        self.row_versions.append(np.zeros(0, np.int64))
        return len(self.pages) - 1

    def _set_page(self, number: int, page: Pixels) -> None:
        self.version += 1
        self.pages[number], self.row_versions[number] = page, np.full(len(page), self.version, np.int64)

    def _cover(self, number: int, right: int, bottom: int) -> None:
        old = self.pages[number]
        height, width = old.shape[:2]
        if right > width or bottom > height:
            sides = [1 << (side - 1).bit_length() for side in (max(bottom, height, 16), max(right, width, 16))]
            self._set_page(number, np.zeros((*sides, 4), np.uint8))
            self.pages[number][:height, :width] = old
