"""The debug overlay: bounds, boxes, pivots and the frame rate, as ordinary draw-list rows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from flipcel.render.drawlist import DrawList
from flipcel.sheet import Sheet
from flipcel.stage.cels import FLIPS
from flipcel.stage.drawing import in_view, view_of, warps
from flipcel.stage.font import builtin_font
from flipcel.stage.hitting import Shapes
from flipcel.stage.pose import Affine, Pose
from flipcel.stage.scene import Scene
from flipcel.stage.table import Floats, Indices, listed

if TYPE_CHECKING:
    from flipcel.stage.stage import Stage

_BOUNDS, _BOX, _PIVOT, _LABEL = (0, 228, 54, 255), (255, 0, 77, 255), (255, 236, 39, 255), (255, 255, 255, 255)


class Overlay:
    def __init__(self) -> None:
        self._dot = Sheet([np.full((1, 1, 4), 255, np.uint8)], pivot=(0, 0))
        self._text, self._label = "", self._dot

    def add_to(self, drawn: DrawList, stage: "Stage", scene: Scene) -> None:
        cels = scene.playback.tracks.cels
        dot = cels.find(self._dot, 0) * FLIPS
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
                    _add_lines(drawn, dot, start, end - start, inward, color)
            pose = Pose(scene, rows)
            pivots = np.floor(_on_screen(stage, scene, rows, np.array([pose.place("x"), pose.place("y")])))
            for arm, line, side in (([[-2], [0]], [[5], [0]], 1), ([[0], [-2]], [[0], [5]], -1)):
                _add_lines(drawn, dot, pivots + arm, np.zeros_like(pivots) + line, side, _PIVOT)
        if (text := f"{stage.fps:.0f} fps") != self._text:
            self._text, self._label = text, Sheet([builtin_font().render(text)], pivot=(0, 0))
        label = np.full(1, cels.find(self._label, 0) * FLIPS)
        _append(drawn, label, np.full((2, 1), 2), np.zeros((1, 6)), _LABEL)


def _on_screen(stage: "Stage", scene: Scene, rows: Indices, points: Floats) -> Floats:
    views = [view_of(Pose(scene, rows), stage.camera, axis) for axis in (0, 1)]
    return np.array(
        [(points[axis] - scroll) * zoom + stage.camera.origin(axis, zoom) for axis, (scroll, zoom) in enumerate(views)]
    )


def _add_lines(drawn: DrawList, dot: int, start: Floats, line: Floats, side: Any, color: tuple[int, ...]) -> None:
    """Stretch a dot along each line, one pixel wide to its `side`."""
    thickness = side / np.hypot(*line)
    shape = Affine(line[0], line[1], -line[1] * thickness, line[0] * thickness, *(start % 1))
    warp, drawable = warps(shape, drawn.atlas.frames.values, np.full(start.shape[1], dot))
    _append(drawn, dot * drawable, np.floor(start).clip(-1e9, 1e9), warp, color)


def _append(drawn: DrawList, frame: Any, place: Any, warp: Any, color: tuple[int, ...]) -> None:
    old, new = len(drawn.frame), len(frame)

    def joined(column: Any, default: Any, added: Any, dtype: type) -> Any:
        before = np.full((old, *np.shape(added)[1:]), default, dtype) if column is None else column
        return np.concatenate([before, added], dtype=dtype, casting="unsafe")

    drawn.warp = joined(drawn.warp, 0, warp, np.float32)
    drawn.color = joined(drawn.color, 255, np.full((new, 4), color), np.uint8)
    drawn.additive = joined(drawn.additive, False, np.zeros(new), np.bool_)
    drawn.x, drawn.y = joined(drawn.x, 0, place[0], np.int32), joined(drawn.y, 0, place[1], np.int32)
    drawn.frame = joined(drawn.frame, 0, frame, np.int32)
