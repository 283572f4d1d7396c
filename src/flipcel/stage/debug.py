"""The debug overlay: bounds, boxes, pivots and the frame rate, as ordinary draw-list rows."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from flipcel.render.drawlist import DrawList, joined
from flipcel.sheet import Sheet
from flipcel.stage.cels import FLIPS
from flipcel.stage.drawing import in_view, view_of, warps
from flipcel.stage.pose import Affine, Pose
from flipcel.stage.scene import Scene
from flipcel.stage.shapes import Shapes
from flipcel.stage.table import Floats, Indices, listed
from flipcel.text.font import builtin_font

if TYPE_CHECKING:
    from flipcel.stage.stage import Stage

_BOUNDS, _BOX, _PIVOT, _LABEL = (0, 228, 54, 255), (255, 0, 77, 255), (255, 236, 39, 255), (255, 255, 255, 255)


class Overlay:
    def __init__(self) -> None:
        self._dot = Sheet([np.full((1, 1, 4), 255, np.uint8)], pivot=(0, 0))
        self._text, self._label = "", self._dot

    def over(self, drawn: DrawList, stage: "Stage", scene: Scene) -> DrawList:
        cels = scene.playback.tracks.cels
        dot, parts = cels.find(self._dot, 0) * FLIPS, [drawn]
        with np.errstate(all="ignore"):
            rows = listed(in_view(scene, stage.camera))
            names = {name: _BOX for sheet in scene.playback.sheets(rows) for frame in sheet for name in frame.boxes}
            for name, color in [(None, _BOUNDS), *names.items()]:
                shapes = Shapes.of(scene, rows, name, pixels=False)
                (across, down), origin = shapes.edges(), shapes.maps[4:]
                corners = [origin, origin + across, origin + across + down, origin + down]
                corners = [_on_screen(stage, scene, shapes.rows, each) for each in corners]
                inward = np.sign(across[0] * down[1] - across[1] * down[0])
                for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
                    parts.append(_lines(drawn, dot, start, end - start, inward, color))
            pose = Pose(scene, rows)
            pivots = np.floor(_on_screen(stage, scene, rows, np.array([pose.place("x"), pose.place("y")])))
            for arm, line, side in (([[-2], [0]], [[5], [0]], 1), ([[0], [-2]], [[0], [5]], -1)):
                parts.append(_lines(drawn, dot, pivots + arm, np.zeros_like(pivots) + line, side, _PIVOT))
        if (text := f"{stage.fps:.0f} fps") != self._text:
            self._text, self._label = text, Sheet([builtin_font().render(text)], pivot=(0, 0))
        label = np.full(1, cels.find(self._label, 0) * FLIPS)
        return joined([*parts, _rows(drawn, label, np.full((2, 1), 2), None, _LABEL)])


def _on_screen(stage: "Stage", scene: Scene, rows: Indices, points: Floats) -> Floats:
    views = [view_of(Pose(scene, rows), stage.camera, axis) for axis in (0, 1)]
    return np.array(
        [(points[axis] - scroll) * zoom + stage.camera.origin(axis, zoom) for axis, (scroll, zoom) in enumerate(views)]
    )


def _lines(drawn: DrawList, dot: int, start: Floats, line: Floats, side: Any, color: tuple[int, ...]) -> DrawList:
    """Stretch a dot along each line, one pixel wide to its `side`."""
    thickness = side / np.hypot(*line)
    shape = Affine(line[0], line[1], -line[1] * thickness, line[0] * thickness, *(start % 1))
    warp, drawable = warps(shape, drawn.atlas.frames.values, np.full(start.shape[1], dot))
    return _rows(drawn, dot * drawable, np.floor(start).clip(-1e9, 1e9), warp, color)


def _rows(like: DrawList, frame: Any, place: Any, warp: Any, color: tuple[int, ...]) -> DrawList:
    x, y = place.astype(np.int32, order="C")
    colors = np.full((len(frame), 4), color, np.uint8)
    return replace(like, frame=frame.astype(np.int32), x=x, y=y, warp=warp, color=colors, additive=None)
