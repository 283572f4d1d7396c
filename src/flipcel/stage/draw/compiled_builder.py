"""Making a draw list's rows with Numba. Importing this compiles the loops."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel import kernels
from flipcel.numeric import Values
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


@cache
def _direct(kernel: Values) -> Values:
    """Numba's choice among a kernel's signatures would take longer than a small stage's whole loop."""
    return kernel.get_overload(kernel.signatures[0])


_find, _finish = _direct(loops.find), _direct(loops.finish)


class _Made(NamedTuple):
    """Rows, as the loops write them."""

    rows: int
    used: int
    words: NDArray[np.int32]
    warps: NDArray[np.float32]

    def columns(self) -> DrawColumns:
        rows, used, words, warps = self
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

    def find(self, scene: Scene, projection: Projection, lighting: Lighting) -> tuple[Found, _Made]:
        """The sprites in view, and their rows."""
        end, wanted = scene.table.used().stop, keys_that_matter(scene, projection.sort_by_y)
        world, bits = self._world.of(scene), sum([1 << key for key in wanted])
        rows, keys, room = np.empty(end, np.int64), np.empty((len(wanted), end)), _room(end)
        upright = projection.zoom == 1 and not (projection.angle or projection.smooth)
        swarms = kernels.load("flipcel.stage.draw.swarm_loop") if upright and end >= _LARGE else None
        first = count = used = 0
        while first < end:
            stop, whole = end, count
            if swarms:
                arrays = swarms.arrays_for(scene.table.memory, rows, *room)
                first, stop, count, used = _direct(swarms.find_plain)(world, projection, first, count, used, arrays)
            count, used = _find(world, projection, lighting, (first, stop, whole, count, used), bits, rows, keys, *room)
            first = stop
        return Found(rows[:count], keys[:, :count]), _Made(count, used, *room)

    def finish(
        self, scene: Scene, projection: Projection, lighting: Lighting, sprites: _Made, arranged: Arrangement
    ) -> DrawColumns:
        """Add the rows of pieces, and put all in order."""
        entries, owners, bounds, pieces = arranged
        if entries is None:
            return sprites.columns()
        room = _room(total := len(entries) - len(owners) + bounds[-1])
        batches = owners, np.array(bounds), np.frombuffer(as_bytes(*pieces.values()), PIECE)
        used = _finish(self._world.of(scene), projection, lighting, entries, *batches, *sprites[1:], *room)
        return _Made(total, used, *room).columns()
