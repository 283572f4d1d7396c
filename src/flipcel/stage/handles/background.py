"""A sprite that repeats without end."""

import math

import numpy as np

from flipcel.errors import MAX_SPRITES, FlipcelError
from flipcel.sheet.frame import Box
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.handles.composite import Composite
from flipcel.stage.scene.pieces import Pieces, plain_pieces


class Background(Composite):
    """From `stage.add_background`. Its pieces are the copies of its current frame that are in view."""

    __slots__ = ("_axes", "_kept")
    _pickable = False

    def __init__(self, axes: str) -> None:
        self._axes = axes
        self._kept: tuple[object, Pieces] = None, b""

    def _pieces(self, projection: Projection) -> Pieces:
        scene, box = self._scene, self._view_box(projection)
        cel, cels = scene.tracks.cels[scene.cells.track[self._row]][scene.playback.step(self._row)], scene.one.cels
        if not all(abs(each) < 1e15 for each in box):
            return b""
        sizes = cels.width[cel], cels.height[cel]
        across, down = (
            range(math.floor((box[axis] - 1 - corner) / size), math.ceil((box[axis + 2] + 1 - corner) / size))
            if name in self._axes and size
            else range(1)
            for axis, (name, corner, size) in enumerate(zip("xy", (cels.left[cel], cels.top[cel]), sizes, strict=True))
        )
        if self._kept[0] != (key := (cel, sizes, across, down)):
            if (across.stop - across.start) * (down.stop - down.start) >= MAX_SPRITES:
                raise FlipcelError(
                    f"a repeating background needs {MAX_SPRITES:,} copies or more; zoom in or enlarge it"
                )
            pieces = plain_pieces(len(across) * len(down))
            grid = pieces.reshape(len(down), len(across))
            grid["x"], grid["cel"] = np.arange(across.start, across.stop, 1.0) * sizes[0], cel
            grid["y"] = np.arange(down.start, down.stop, 1.0)[:, None] * sizes[1]
            self._kept = key, pieces
        return self._kept[1]

    def _draws_joined(self, projection: Projection, has_effect: bool) -> bool:
        return has_effect or self._is_turned(projection)

    def _whole_box(self) -> Box:
        frame = self.sheet[self.frame]
        return -frame.pivot[0], -frame.pivot[1], *frame.size
