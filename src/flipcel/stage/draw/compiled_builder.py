"""Making a draw list's rows with Numba. Importing this compiles the loops."""

from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from flipcel import kernels
from flipcel.numeric import Values
from flipcel.render.compiling import unchecked
from flipcel.stage.draw import loops
from flipcel.stage.draw.array_rows import DrawColumns
from flipcel.stage.draw.formulas import Lighting
from flipcel.stage.draw.loops import BLEND, COLOR, FRAME, OVERLAY, WARP, X, Y
from flipcel.stage.draw.order import Arrangement, Found, keys_that_matter
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.scene.compiled_world import CompiledWorld
from flipcel.stage.scene.pieces import PIECE, as_bytes
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.table import channels

_LARGE = 2000
"""From so many rows on, the short cut for swarms is worth compiling."""
_SWARM_COLUMNS = itemgetter("x", "y", "start", "track")
_find, _finish = unchecked(loops.find), unchecked(loops.finish)
_Made = tuple[int, int, NDArray[np.int32], NDArray[np.float32]]
"""Rows as the loops write them: their count, `used`, the words and the warps."""


def _columns(rows: int, used: int, words: NDArray[np.int32], warps: NDArray[np.float32]) -> DrawColumns:
    return [
        *(words[FRAME, :rows], words[X, :rows], words[Y, :rows]),
        warps[:rows] if used >> WARP & 1 else None,
        channels(words[COLOR, :rows]) if used >> COLOR & 1 else None,
        words[BLEND, :rows].astype(np.uint8) if used >> BLEND & 1 else None,
        channels(words[OVERLAY, :rows]) if used >> OVERLAY & 1 else None,
    ]


def _room(rows: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """A column that is never written takes no memory."""
    return np.empty((OVERLAY + 1, rows), np.int32), np.empty((rows, 6), np.float32)


class CompiledBuilder:
    """It answers as `ArrayBuilder` does."""

    def __init__(self) -> None:
        self._world = CompiledWorld()
        self._workspace: tuple[Values, ...] = ()

    def find(self, scene: Scene, projection: Projection, lighting: Lighting) -> tuple[Found, _Made]:
        """The sprites in view, and their rows."""
        end, wanted = scene.table.used().stop, keys_that_matter(scene, projection.sort_by_y)
        world, rows, keys = self._world.of(scene), np.empty(end, np.int64), np.empty((wanted.bit_count(), end))
        words, warps = _room(end)
        upright = projection.zoom == 1 and not (projection.angle or projection.smooth)
        swarms = kernels.load("flipcel.stage.draw.swarm_loop") if upright and end >= _LARGE else None
        first = count = used = 0
        while first < end:
            stop, whole = end, count
            if swarms:
                self._workspace = self._workspace or swarms.workspace()
                arrays = _SWARM_COLUMNS(scene.table.memory), *self._workspace, rows, words, warps
                first, stop, count, used = unchecked(swarms.find_plain)(world, projection, first, count, used, arrays)
            progress, first = (first, stop, whole, count, used), stop
            count, used = _find(world, projection, lighting, progress, wanted, rows, keys, words, warps)
        return Found(rows[:count], keys[:, :count]), (count, used, words, warps)

    def finish(
        self, scene: Scene, projection: Projection, lighting: Lighting, sprites: _Made, arranged: Arrangement
    ) -> DrawColumns:
        """Add the rows of pieces, and put all in order."""
        entries, owners, bounds, pieces = arranged
        if entries is None:
            return _columns(*sprites)
        room = _room(total := len(entries) - len(owners) + bounds[-1])
        batches = owners, np.array(bounds), np.frombuffer(as_bytes(*pieces.values()), PIECE)
        used = _finish(self._world.of(scene), projection, lighting, entries, *batches, *sprites[1:], *room)
        return _columns(total, used, *room)
