"""What `stage.debug` draws: bounds, boxes, pivots and the frame rate, as ordinary draw-list rows."""

from dataclasses import replace

import numpy as np

from flipcel.numeric import Values, arrays
from flipcel.pixels.color import Rgba
from flipcel.render.drawlist import DrawList, joined
from flipcel.sheet import Frame
from flipcel.stage.animation.art import FLIPS
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.draw.array_builder import rows_in_view
from flipcel.stage.draw.formulas import is_drawable, within_range
from flipcel.stage.geometry.picture import nudged
from flipcel.stage.geometry.pose import scrolling
from flipcel.stage.geometry.projection import Projection, lens_for, placement, to_screen
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices, listed
from flipcel.text.font import builtin_font

_BOUNDS, _BOX, _PIVOT, _LABEL = (0, 228, 54, 255), (255, 0, 77, 255), (255, 236, 39, 255), (255, 255, 255, 255)
_SOLID = (41, 173, 255, 255)


class DebugMarks:
    def __init__(self) -> None:
        self._dot = Frame.whole(np.full((1, 1, 4), 255, np.uint8)).pivoted((0, 0), None)
        self._text, self._label = "", self._dot

    @np.errstate(all="ignore")
    def over(self, drawn: DrawList, scene: Scene, projection: Projection, fps: float) -> DrawList:
        """A draw list with the marks added."""
        dot, parts = scene.art.cel(self, "dot", self._dot) * FLIPS, [drawn]
        rows = listed(rows_in_view(scene, projection))
        for row, composite in scene.composites.items():
            if (lines := np.reshape(composite._debug_lines(projection), (-1, 4)).T).size:
                start, end = (_on_screen(scene, projection, np.array([row]), each) for each in (lines[:2], lines[2:]))
                parts.append(_lines(drawn, dot, start, end - start, 1, _SOLID))
        names = {name: _BOX for sheet in scene.swarm_playback.sheets(rows) for frame in sheet for name in frame.boxes}
        for name, color in [(None, _BOUNDS), *names.items()]:
            shapes = Shapes.of(scene, rows, name, pixels=False)
            origin, across, down = shapes.values.reshape(3, 2, -1)
            corners = [origin, origin + across, origin + across + down, origin + down]
            corners = [_on_screen(scene, projection, shapes.rows, each) for each in corners]
            inward = np.sign(across[0] * down[1] - across[1] * down[0])
            for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
                parts.append(_lines(drawn, dot, start, end - start, inward, color))
        pivots = np.floor(_on_screen(scene, projection, rows, of_rows(placement, scene.many, rows, projection)[:2]))
        for arm, line, side in (([[-2], [0]], [[5], [0]], 1), ([[0], [-2]], [[0], [5]], -1)):
            parts.append(_lines(drawn, dot, pivots + arm, np.zeros_like(pivots) + line, side, _PIVOT))
        if not projection.shows_fixed:
            return joined(parts)
        if (text := f"{fps:.0f} fps") != self._text:
            self._text, self._label = text, Frame.whole(builtin_font().render(text)).pivoted((0, 0), None)
        label = np.full(1, scene.art.cel(self, "label", self._label) * FLIPS)
        return joined([*parts, _rows(drawn, label, np.full((2, 1), 2), None, _LABEL)])


def _on_screen(scene: Scene, projection: Projection, rows: Indices, points: Values) -> Floats:
    return np.array(
        to_screen(arrays, projection, lens_for(arrays, projection, *of_rows(scrolling, scene.many, rows)), *points)
    )


def _lines(drawn: DrawList, dot: int, start: Floats, line: Floats, side: Values, color: Rgba) -> DrawList:
    """Stretch a dot along each line, one pixel wide to its `side`."""
    thickness = side / np.hypot(*line)
    warp = nudged((line[0], line[1], -line[1] * thickness, line[0] * thickness, *(start % 1)), 2)
    drawable = is_drawable(warp)
    warps = np.where(drawable, warp, 0).T.astype(np.float32, order="C")
    return _rows(drawn, dot * drawable, within_range(arrays, np.floor(start)), warps, color)


def _rows(like: DrawList, frame: Values, place: Values, warp: Values, color: Rgba) -> DrawList:
    x, y = place.astype(np.int32, order="C")
    colors = np.full((len(frame), 4), color, np.uint8)
    return replace(like, frame=frame.astype(np.int32), x=x, y=y, warp=warp, color=colors, overlay=None, blend=None)
