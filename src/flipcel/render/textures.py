"""An atlas as the shader reads it, for OpenGL and WebGL2 alike.

Two array textures, of a width that every card takes, hold the pages and the frame table. So any number of pages need
a single draw. A texel's address counts along rows, then down a layer, then through the layers. A page that fits a layer
keeps its shape there. A larger one is *wrapped*: its texels follow each other from row to row.
"""

import itertools
import weakref
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.atlas import DX, DY, FLIP, FLIP_X, FLIP_Y, HEIGHT, LEFT, PAGE, PAGE_SIDE, TOP, WIDTH, Atlas
from flipcel.render.ranges import FreeRanges

TEXELS, FRAMES, OFFSCREEN, VALUES = range(4)
"""The texture units. An atlas has the first two, where a texel is four uint8, and four int32."""
SIDE = PAGE_SIDE
MAX_LAYERS = 256
"""The fewest that OpenGL 3.3 and WebGL2 promise."""
_FRAMES_A_ROW = SIDE // 2
_FEW_FRAMES = 1024
_HARD, _SOFT, _UNKNOWN = range(3)


class TextureStore(Protocol):
    """Whatever holds the two textures of each atlas, by the atlas's `key`. They are SIDE wide."""

    def allocate(self, key: int, unit: int, height: int, layers: int) -> None: ...

    def write(self, key: int, unit: int, layer: int, top: int, data: NDArray[Any]) -> None:
        """`data` is contiguous, of shape (height, width, 4), and goes at the left edge."""

    def free(self, key: int) -> None: ...


@dataclass
class _PageCopy:
    """Where a page lies in the texture, and the version of it that is there."""

    shape: tuple[int, ...]
    row: int
    rows: int
    wrapped: bool
    version: int = 0


class AtlasTextures:
    """Keeps a card's copy of one atlas up to date, by sending only what has changed."""

    def __init__(self, store: TextureStore, key: int) -> None:
        self.key = key
        self.wrapped = False
        """Whether any page is."""
        self._store = store
        self._pages: dict[int, _PageCopy] = {}
        self._free_rows = FreeRanges()
        self._moved: set[int] = set()
        self._room = self._frame_room = self._version = self._frames_version = -1
        self._edges = np.zeros(0, np.uint8)

    def update(self, atlas: Atlas) -> None:
        if atlas.version != self._version:
            self._lay_out(atlas)
            self._send_pages(atlas)
        if atlas.frames.version != self._frames_version or self._moved:
            self._send_frames(atlas)

    def all_hard(self, atlas: Atlas, frames: NDArray[np.int32]) -> bool:
        """A quick test, for frames that lie close in their table, that none is `soft`. False means unsure."""
        first, last = int(frames.min()), int(frames.max())
        return last - first < _FEW_FRAMES and not self.soft(atlas, np.arange(first, last + 1, dtype=np.int32)).any()

    def soft(self, atlas: Atlas, frames: NDArray[np.int32]) -> NDArray[np.bool_]:
        """Which of these frames have partly transparent pixels. Each is examined when it is first asked about."""
        edges = self._edges.take(frames, mode="clip")
        if edges.max() == _UNKNOWN:
            for frame in np.flatnonzero(np.bincount(frames[edges == _UNKNOWN])).tolist():
                page, left, top, width, height = atlas.frames.values[frame, :DX].tolist()
                soft = width and (atlas.pages[page][top : top + height, left : left + width, 3] - 1 < 254).any()
                self._edges[frame] = _SOFT if soft else _HARD
            edges = self._edges.take(frames, mode="clip")
        return edges.view(np.bool_)

    def _lay_out(self, atlas: Atlas) -> None:
        for number, copy in list(self._pages.items()):
            if copy.shape != atlas.pages[number].shape:
                self._free_rows.give(copy.row, self._pages.pop(number).rows)
        for number, page in enumerate(atlas.pages):
            if page.size and number not in self._pages:
                wrapped = max(page.shape) > SIDE
                rows = -(-page.size // (4 * SIDE)) if wrapped else len(page)
                # Starting at a multiple of a power of two keeps a page within one layer.
                row = self._free_rows.take(rows, 1 if wrapped else 1 << (rows - 1).bit_length()) or 0
                self._pages[number] = _PageCopy(page.shape, row, rows, wrapped)
                self._moved.add(number)
        self.wrapped = any(copy.wrapped for copy in self._pages.values())
        if self._free_rows.end > self._room:
            self._room = self._allocate(TEXELS, self._free_rows.end)
            for copy in self._pages.values():
                copy.version = 0

    def _send_pages(self, atlas: Atlas) -> None:
        for number, copy in self._pages.items():
            page, changed = atlas.pages[number], atlas.row_versions[number] > copy.version
            if not copy.wrapped:
                for top, bottom in np.flatnonzero(np.diff(changed, prepend=False, append=False)).reshape(-1, 2):
                    self._store.write(self.key, TEXELS, *divmod(copy.row + int(top), SIDE), page[top:bottom])
            elif changed.any():
                self._send_wrapped(copy.row, page)
            copy.version = atlas.version
        self._version = atlas.version

    def _send_wrapped(self, row: int, page: Pixels) -> None:
        texels = page.reshape(-1, 4)
        while len(texels):
            width = min(len(texels), SIDE)
            height = min(len(texels) // width, SIDE - row % SIDE)
            self._store.write(self.key, TEXELS, *divmod(row, SIDE), texels[: width * height].reshape(height, width, 4))
            row, texels = row + height, texels[width * height :]

    def _send_frames(self, atlas: Atlas) -> None:
        frames, changed = atlas.frames.values, atlas.frames.changed_since(self._frames_version)
        if len(self._edges) < len(frames):
            self._edges = np.resize(self._edges, len(frames) * 3 // 2)
        self._edges[: len(frames)][changed] = _UNKNOWN
        if self._moved:
            changed |= np.isin(frames[:, PAGE], list(self._moved))
        if (rows := -(-len(frames) // _FRAMES_A_ROW)) > self._frame_room:
            self._frame_room, changed[:] = self._allocate(FRAMES, rows), True
        for row in np.flatnonzero(np.bincount(np.flatnonzero(changed) // _FRAMES_A_ROW)).tolist():
            table = self._addressed(frames[row * _FRAMES_A_ROW : (row + 1) * _FRAMES_A_ROW], len(atlas.pages))
            self._store.write(self.key, FRAMES, *divmod(row, SIDE), table.reshape(1, -1, 4))
        self._frames_version, self._moved = atlas.frames.version, set()

    def _addressed(self, frames: NDArray[np.int32], page_count: int) -> NDArray[np.int32]:
        """For each frame: (the address of its top-left texel, the steps right and down, 0), (DX, DY, WIDTH, HEIGHT)."""
        pages = np.zeros((page_count + 1, 2), np.int32)  # An empty frame names page 0, even if there is none.
        for number, copy in self._pages.items():
            pages[number] = copy.row * SIDE, copy.shape[1] if copy.wrapped else SIDE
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
                f"the stage's art needs {rows * SIDE:,} pixels, over the GPU renderer's limit of "
                f"{SIDE * SIDE * MAX_LAYERS:,}; show fewer sheets at a time"
            )
        rows = min(rows + rows // 4 + 16, SIDE * MAX_LAYERS)
        height, layers = min(rows, SIDE), -(-rows // SIDE)
        self._store.allocate(self.key, unit, height, layers)
        return height * layers


class TextureCache:
    """The textures of each atlas that a renderer has drawn, for as long as that atlas lives."""

    def __init__(self, store: TextureStore) -> None:
        self._store, self._keys = store, itertools.count()
        self._copies: dict[weakref.ref[Atlas], AtlasTextures] = {}

    def updated(self, atlas: Atlas) -> AtlasTextures:
        """The textures of an atlas, brought up to date."""
        for dead in [source for source in self._copies if source() is None]:
            self._store.free(self._copies.pop(dead).key)
        if (textures := self._copies.get(source := weakref.ref(atlas))) is None:
            textures = self._copies[source] = AtlasTextures(self._store, next(self._keys))
        textures.update(atlas)
        return textures
