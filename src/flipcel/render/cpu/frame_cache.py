"""Stamps: the atlas's frames as the CPU renderer wants them, each made when it is first drawn.

A stamp is premultiplied, mirrored already, and in one piece of memory. It has two bit masks, `ink` for any alpha and
`solid` for full alpha. They are stored in strips 32 pixels wide, a word a row, in blocks of 16 rows of each.
"""

from typing import Any

import numpy as np

from flipcel.render import atlas
from flipcel.render.atlas import Atlas
from flipcel.render.cpu.blending import premultiplied
from flipcel.render.cpu.compiling import kernel
from flipcel.render.cpu.vectors import LANES, long

TEXELS, MASKS, WIDTH, HEIGHT, DX, DY, SOLID, SOFT = range(8)
"""The columns of the stamp table: where its words are, its place, and how many pixels have full and part alpha."""
UNMADE, WANTED = 0, -1
"""What `TEXELS` holds until then."""


@kernel("void(uint32[:, ::1], int32[:, ::1], intp[::1], int64[:, ::1], uint32[::1], boolean)")
def _make(page: Any, frames: Any, chosen: Any, table: Any, store: Any, swapped: bool) -> None:
    for index in range(len(chosen)):
        row = chosen[index]
        width, height, flip = table[row, WIDTH], table[row, HEIGHT], frames[row, atlas.FLIP]
        left, top, texels, masks = (
            frames[row, atlas.LEFT],
            frames[row, atlas.TOP],
            table[row, TEXELS],
            table[row, MASKS],
        )
        strip, solid, soft = (height + 15) // 16 * 32, 0, 0
        for y in range(height):
            source = top + (height - 1 - y if flip & atlas.FLIP_Y else y)
            for x in range(width):
                color = long(page[source, left + (width - 1 - x if flip & atlas.FLIP_X else x)])
                store[texels + y * width + x] = premultiplied(color, swapped)
                word, alpha = masks + (x >> 5) * strip + (y >> 4) * 32 + (y & 15), color >> 24
                store[word] |= (alpha > 0) << (x & 31)
                store[word + 16] |= (alpha == 255) << (x & 31)
                solid += alpha == 255
                soft += 0 < alpha < 255
        table[row, SOLID], table[row, SOFT] = solid, soft


def _aligned_zeros(count: int) -> Any:
    room = np.zeros(count + LANES, np.uint32)
    return room[-room.ctypes.data // 4 % LANES :][:count]


class Stamps:
    """The stamps of one atlas, in RGBA order or, if `swapped`, BGRA."""

    def __init__(self, source: Atlas, swapped: bool) -> None:
        self.atlas, self.swapped = source, swapped
        self.table = np.zeros((0, 8), np.int64)
        self.store = _aligned_zeros(2 * LANES)
        self._used = LANES  # Vectors may begin before the first stamp, and end after the last.

    def keep_up(self) -> None:
        """Have a row for each of the atlas's frames."""
        if (count := len(self.atlas.frames.values)) > len(self.table):
            self.table = np.concatenate([self.table, np.zeros((count * 5 // 4 - len(self.table), 8), np.int64)])

    def make_wanted(self) -> None:
        frames = self.atlas.frames.values
        rows = np.flatnonzero(self.table[:, TEXELS] == WANTED)
        self.table[rows, WIDTH : DY + 1] = frames[rows, atlas.WIDTH : atlas.DY + 1]
        width, height = self.table[rows, WIDTH], self.table[rows, HEIGHT]
        texels, masks = -(-width * height // LANES) * LANES, -(-width // 32) * -(-height // 16) * 32
        ends = self._used + np.cumsum(texels + masks)
        if ends[-1] + LANES > len(self.store):
            self.store, old = _aligned_zeros(int(ends[-1]) + self._used // 2 + LANES), self.store
            self.store[: self._used] = old[: self._used]
        self._used = int(ends[-1])
        self.table[rows, TEXELS], self.table[rows, MASKS] = ends - masks - texels, ends - masks
        rows = rows[width > 0]
        for page in set(frames[rows, atlas.PAGE].tolist()):
            pixels = self.atlas.pages[page].view(np.uint32)[:, :, 0]
            _make(pixels, frames, rows[frames[rows, atlas.PAGE] == page], self.table, self.store, self.swapped)
