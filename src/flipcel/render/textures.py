"""The atlas as the shader reads it, for OpenGL and WebGL2 alike.

Two array textures serve as flat memory, wrapped into rows and layers of a size that every card takes. One holds the
pages end to end, and the other the frame table. So any number of pages, of any size, need a single draw.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.atlas import DX, DY, FLIP, FLIP_X, FLIP_Y, HEIGHT, LEFT, PAGE, TOP, WIDTH, Atlas

TEXELS, FRAMES = 0, 1
"""The texture units. A texel of the first is four uint8, and of the second four int32."""
SIDE = 2048
MAX_LAYERS = 256
"""The fewest that OpenGL 3.3 and WebGL2 promise."""


class Card(Protocol):
    """Whatever holds the two textures. Both are SIDE wide."""

    def allocate(self, unit: int, height: int, layers: int) -> None: ...

    def write(self, unit: int, layer: int, top: int, width: int, height: int, data: NDArray[Any]) -> None: ...


class AtlasCopy:
    """Keeps a card's copy of the atlas up to date, by sending only what is new."""

    def __init__(self, card: Card) -> None:
        self._card = card
        self._atlas: Atlas | None = None

    def update(self, atlas: Atlas) -> None:
        if atlas is not self._atlas:
            self._lay_out(atlas)
            self._frame_room = 0
        elif len(atlas.patches) > self._patches_sent:
            self._send_patches(atlas)
        if len(atlas.frames.values) > self._frames_sent or not self._frame_room:
            self._send_frames(atlas)

    def _lay_out(self, atlas: Atlas) -> None:
        self._room = self._allocate(TEXELS, sum(_rows(page) for page in atlas.pages))
        self._atlas, self._patches_sent, self._frames_sent, self._used = atlas, len(atlas.patches), 0, 0
        self._placed: dict[int, tuple[Pixels, int]] = {}
        """Each page as it was sent, and its first row."""
        for number, page in enumerate(atlas.pages):
            self._append(number, page)

    def _append(self, number: int, page: Pixels) -> None:
        self._placed[number] = page, self._used
        self._write(TEXELS, self._used, page, 0, page.size // 4)
        self._used += _rows(page)

    def _send_patches(self, atlas: Atlas) -> None:
        spans: dict[int, list[int]] = {}
        for number, _, top, _, height in atlas.patches[self._patches_sent :]:
            spans.setdefault(number, []).extend((top, top + height))
        self._patches_sent = len(atlas.patches)
        for number, edges in spans.items():
            page, (sent, row) = atlas.pages[number], self._placed.get(number, (None, 0))
            if page is sent:
                self._write(TEXELS, row, page, min(edges) * page.shape[1], max(edges) * page.shape[1])
            elif self._used + _rows(page) <= self._room:
                self._append(number, page)
                self._frames_sent = 0
            else:
                self._lay_out(atlas)
                return

    def _send_frames(self, atlas: Atlas) -> None:
        frames = atlas.frames.values
        if 2 * len(frames) >= self._frame_room * SIDE:
            self._frame_room, self._frames_sent = self._allocate(FRAMES, 2 * len(frames) // SIDE + 1), 0
        row = 2 * self._frames_sent // SIDE
        table = self._addressed(frames[row * SIDE // 2 :])
        self._write(FRAMES, row, table, 0, 2 * len(table))
        self._frames_sent = len(frames)

    def _addressed(self, frames: NDArray[np.int32]) -> NDArray[np.int32]:
        """For each frame: (the address of its top-left texel, the steps right and down, 0), (DX, DY, WIDTH, HEIGHT)."""
        pages = np.zeros((len(self._placed) + 1, 2), np.int32)  # An empty frame names page 0, even if there is none.
        for number, (page, row) in self._placed.items():
            pages[number] = row * SIDE, page.shape[1]
        start, stride = pages[frames[:, PAGE]].T
        flip_x, flip_y = frames[:, FLIP] & FLIP_X > 0, frames[:, FLIP] & FLIP_Y > 0
        left = frames[:, LEFT] + flip_x * (frames[:, WIDTH] - 1)
        top = frames[:, TOP] + flip_y * (frames[:, HEIGHT] - 1)
        table = np.zeros((len(frames), 8), np.int32)
        table[:, 0] = start + top * stride + left
        table[:, 1] = np.where(flip_x, -1, 1)
        table[:, 2] = np.where(flip_y, -stride, stride)
        table[:, 4:] = frames[:, [DX, DY, WIDTH, HEIGHT]]
        return table

    def _allocate(self, unit: int, rows: int) -> int:
        """Make room for these rows and some more, and return how many fit."""
        if rows > SIDE * MAX_LAYERS:
            raise FlipcelError(
                f"the stage's art has {rows * SIDE:,} pixels, over the GPU renderer's limit of "
                f"{SIDE * SIDE * MAX_LAYERS:,}; show fewer sheets at a time"
            )
        rows = min(rows + rows // 4 + 16, SIDE * MAX_LAYERS)
        height, layers = min(rows, SIDE), -(-rows // SIDE)
        self._card.allocate(unit, height, layers)
        return height * layers

    def _write(self, unit: int, first_row: int, array: NDArray[Any], start: int, stop: int) -> None:
        """Send the rows that hold texels `start` to `stop` of an array that begins at `first_row`."""
        texels = array.reshape(-1, 4)
        start, stop = start - start % SIDE, min(stop + -stop % SIDE, len(texels))
        while start < stop:
            layer, top = divmod(first_row + start // SIDE, SIDE)
            width = min(stop - start, SIDE)
            height = min((stop - start) // width, SIDE - top)
            self._card.write(unit, layer, top, width, height, texels[start : start + width * height])
            start += width * height


def _rows(page: Pixels) -> int:
    return -(-page.size // (4 * SIDE))
