"""The run-time atlas: the pages and the frame table that all of a stage's sheets share."""

import numpy as np

from flipcel.pixels import Pixels
from flipcel.render.growing import Growing

PAGE, LEFT, TOP, WIDTH, HEIGHT, DX, DY, FLIP = range(8)
"""The columns of the frame table."""
FLIP_X, FLIP_Y = 1, 2

PAGE_SIDE = 2048
"""The size that every WebGL2 device takes. A larger picture gets a page to itself."""
_GAP = 1


class Atlas:
    """It only grows. To free pictures, the stage starts a new atlas, which renderers notice by identity."""

    def __init__(self) -> None:
        self.pages: list[Pixels] = []
        """Straight RGBA. A page may be replaced by a larger one, with its pictures in the same places."""
        self.patches: list[tuple[int, int, int, int, int]] = []
        """Each (page, left, top, width, height) written so far, for renderers that keep a copy."""
        self.frames = Growing(np.int32, 8)
        """A picture's rectangle, its top-left corner relative to the sprite (DX, DY), and how it is mirrored."""
        self._open_page = -1
        self._shelves: dict[int, tuple[int, int]] = {}
        self._next_shelf = 0

    def place(self, picture: Pixels) -> tuple[int, int, int]:
        """Copy a picture in, and return its (page, left, top)."""
        height, width = picture.shape[:2]
        if not picture.size:
            return 0, 0, 0
        if max(width, height) > PAGE_SIDE - _GAP:
            page, left, top = len(self.pages), 0, 0
            self.pages.append(np.array(picture, order="C"))
        else:
            left, top = self._find_room(width + _GAP, height + _GAP)
            page = self._open_page
            self.pages[page][top : top + height, left : left + width] = picture
        self.patches.append((page, left, top, width, height))
        return page, left, top

    def _find_room(self, width: int, height: int) -> tuple[int, int]:
        # Pictures of about one height share a shelf, which wastes a quarter at most.
        grain = 1 << max(height.bit_length() - 3, 0)
        height = -(-height // grain) * grain
        left, top = self._shelves.get(height, (PAGE_SIDE, 0))
        if left + width > PAGE_SIDE:
            if self._open_page < 0 or self._next_shelf + height > PAGE_SIDE:
                self._open_page, self._shelves, self._next_shelf = len(self.pages), {}, 0
                self.pages.append(np.zeros((16, 16, 4), np.uint8))
            left, top = 0, self._next_shelf
            self._next_shelf += height
        self._shelves[height] = left + width, top
        self._cover(left + width, top + height)
        return left, top

    def _cover(self, right: int, bottom: int) -> None:
        page = self.pages[self._open_page]
        height, width = page.shape[:2]
        if right > width or bottom > height:
            sides = [1 << (side - 1).bit_length() for side in (max(bottom, height), max(right, width))]
            self.pages[self._open_page] = np.zeros((*sides, 4), np.uint8)
            self.pages[self._open_page][:height, :width] = page
