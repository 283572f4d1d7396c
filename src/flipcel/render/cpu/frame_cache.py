"""The atlas's frames as the CPU renderer wants them, each made by the time that it is first drawn.

A cached frame is premultiplied, mirrored already, and in one piece of memory. Two bit masks follow its texels: `ink`
for any alpha and `solid` for full alpha. They are stored in strips 32 pixels wide, a word a row, in blocks of 16 rows.
"""

import numpy as np
from numpy.typing import NDArray

from flipcel.render import atlas
from flipcel.render.atlas import Atlas
from flipcel.render.compiling import kernel
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import premultiplied
from flipcel.render.cpu.intrinsics import long, words_at
from flipcel.render.cpu.vectors import LANES

TEXELS, MASKS, WIDTH, HEIGHT, DX, DY, SOLID, SOFT = range(8)
"""The columns of the cache's table: two addresses, the frame's place, and how many pixels have full and part alpha."""
UNMADE, WANTED = 0, -1
"""What `TEXELS` holds until the frame is made."""
_MADE_AT_ONCE = 1 << 18


@kernel("void(uint32[:, ::1], int32[:, ::1], intp[::1], int64[:, ::1], boolean)", SOURCES)
def _make(
    page: NDArray[np.uint32],
    frames: NDArray[np.int32],
    chosen: NDArray[np.intp],
    table: NDArray[np.int64],
    swapped: bool,
) -> None:
    for index in range(len(chosen)):
        row = chosen[index]
        width, height, flip = table[row, WIDTH], table[row, HEIGHT], frames[row, atlas.FLIP]
        left, top = frames[row, atlas.LEFT], frames[row, atlas.TOP]
        texels, masks = words_at(table[row, TEXELS]), words_at(table[row, MASKS])
        strip, solid, soft = (height + 15) // 16 * 32, 0, 0
        for y in range(height):
            source = top + (height - 1 - y if flip & atlas.FLIP_Y else y)
            for x in range(width):
                color = long(page[source, left + (width - 1 - x if flip & atlas.FLIP_X else x)])
                texels[y * width + x] = premultiplied(color, swapped)
                word, alpha = (x >> 5) * strip + (y >> 4) * 32 + (y & 15), color >> 24
                masks[word] |= (alpha > 0) << (x & 31)
                masks[word + 16] |= (alpha == 255) << (x & 31)
                solid += alpha == 255
                soft += 0 < alpha < 255
        table[row, SOLID], table[row, SOFT] = solid, soft


class _CacheBlock:
    """The memory of frames that were made together."""

    def __init__(self, rows: NDArray[np.intp], sizes: NDArray[np.int64]) -> None:
        # Vectors may begin before the first frame, and end after the last.
        self.words = np.zeros(sizes.sum() + 3 * LANES, np.uint32)
        first = (self.words.ctypes.data // (4 * LANES) + 2) * 4 * LANES
        self.rows, self.sizes, self.addresses = rows, sizes, first + 4 * (np.cumsum(sizes) - sizes)


class FrameCache:
    """The cached frames of one atlas, in RGBA order or, if `swapped`, BGRA."""

    def __init__(self, swapped: bool) -> None:
        self.swapped, self.version = swapped, 0
        self.table = np.zeros((0, 8), np.int64)
        self._blocks: list[_CacheBlock | None] = []
        """The block of each row of the table. One that no row names is freed."""

    def update(self, source: Atlas) -> None:
        """Have a row for each of the atlas's frames, and forget those that have changed."""
        changed = source.frames.changed_since(self.version)
        if (more := len(changed) - len(self.table)) > 0:
            more += len(changed) // 4
            self.table = np.concatenate([self.table, np.zeros((more, 8), np.int64)])
            self._blocks += [None] * more
        rows = np.flatnonzero(changed)
        for block in self._forget(rows[self.table[rows, TEXELS] > UNMADE]):
            # A few frames must not keep much memory alive. They are made again when they are drawn.
            alive = self.table[block.rows, TEXELS] == block.addresses
            if 2 * block.sizes[alive].sum() < block.sizes.sum():
                self._forget(block.rows[alive])
        self.version = source.frames.version
        # A little new art, such as a font's letters, is made in one go and not over many frames.
        frames = source.frames.values[rows]
        texels = frames[:, atlas.WIDTH].astype(np.int64) * frames[:, atlas.HEIGHT] * (frames[:, atlas.FLIP] == 0)
        if 0 < texels.sum() <= _MADE_AT_ONCE:
            self.table[rows[texels > 0], TEXELS] = WANTED
            self.make_wanted(source)

    def _forget(self, rows: NDArray[np.intp]) -> set[_CacheBlock]:
        self.table[rows] = UNMADE
        blocks = set()
        for row in rows.tolist():
            blocks.add(self._blocks[row])
            self._blocks[row] = None
        return {block for block in blocks if block}

    def make_wanted(self, source: Atlas) -> None:
        """Make the frames that a job has asked for."""
        frames, rows = source.frames.values, np.flatnonzero(self.table[:, TEXELS] == WANTED)
        self.table[rows, WIDTH : DY + 1] = frames[rows, atlas.WIDTH : atlas.DY + 1]
        width, height = self.table[rows, WIDTH], self.table[rows, HEIGHT]
        texels, masks = -(-width * height // LANES) * LANES, -(-width // 32) * -(-height // 16) * 32
        block = _CacheBlock(rows, texels + masks)
        for row in rows.tolist():
            self._blocks[row] = block
        self.table[rows, TEXELS], self.table[rows, MASKS] = block.addresses, block.addresses + 4 * texels
        rows = rows[texels > 0]
        for page in set(frames[rows, atlas.PAGE].tolist()):
            pixels = source.pages[page].view(np.uint32)[:, :, 0]
            _make(pixels, frames, rows[frames[rows, atlas.PAGE] == page], self.table, self.swapped)
