"""Shapes and hit tests for one sprite at a time, without NumPy, since games ask in loops."""

import math

from flipcel.numeric import scalars
from flipcel.stage.collision.shapes import corners, has_area, parallelogram, separated
from flipcel.stage.geometry.picture import shown_angle
from flipcel.stage.geometry.pose import pose
from flipcel.stage.scene.attachments import check_box
from flipcel.stage.scene.scene import Scene

Local = tuple[float, float, float, float, tuple[float, ...]]
"""Left, top, right, bottom and the parallelogram, from the sprite's place."""
_NOTHING: Local = (math.nan, math.nan, math.nan, math.nan, (0.0,) * 6)
_MOST_KEPT = 4096


def shape_of(scene: Scene, row: int, box: str | None) -> tuple[float, float, Local]:
    """A living sprite's place as drawn, and its shape from there, which is NaN if it cannot hit anything."""
    c, w = scene.cells, scene.one
    x, y, scale_x, scale_y, angle, visible = pose(scalars, w, row, c.attached and c.parent[row] >= 0, not w.cels.smooth)
    if not visible:
        return x, y, _NOTHING
    if c.composed and box is None and c.composite[row] and (own := scene.composites[row]._box()):
        return x, y, _local(parallelogram(scalars, own, (0, 0, *own[2:]), scale_x, scale_y, angle, not w.cels.smooth))
    key = scene.tracks.cels[c.track[row]][scene.playback.step(row)], box, scale_x, scale_y, angle
    kept = scene.art.shapes
    if (local := kept.get(key)) is None:
        if len(kept) > _MOST_KEPT:
            kept.clear()
        local = kept[key] = _of_cel(scene, row, *key)
    return x, y, local


def _of_cel(scene: Scene, row: int, cel: int, box: str | None, scale_x: float, scale_y: float, angle: float) -> Local:
    index, cels = box_number(scene, row, box), scene.one.cels
    frame = cels.left[cel], cels.top[cel], cels.width[cel], cels.height[cel]
    part = [cels.boxes[cel, index, side] for side in range(4)]
    angle = shown_angle(scalars, scene.one, cel, angle)
    return _local(parallelogram(scalars, frame, part, scale_x, scale_y, angle, not cels.smooth))


def _local(shape: tuple[float, ...]) -> Local:
    left, top, right, bottom = corners(scalars, shape)
    return (left, top, right, bottom, shape) if has_area(shape) else _NOTHING


def box_number(scene: Scene, row: int, name: str | None) -> int:
    """Check that a sprite's sheet has a box of that name."""
    if name is not None:
        sheet = scene.tracks.all[scene.cells.track[row]].sheet
        if not (type(name) is str and name in sheet.frames[scene.playback.frame(row)].boxes):
            check_box([sheet], name)
    return scene.art.box(name)


def overlap(first: tuple[float, float, Local], second: tuple[float, float, Local]) -> bool:
    """Whether two results of `shape_of` share some area."""
    x, y, (left, top, right, bottom, ours) = first
    other_x, other_y, (other_left, other_top, other_right, other_bottom, theirs) = second
    dx, dy = other_x - x, other_y - y
    if not (
        left < other_right + dx and other_left + dx < right and top < other_bottom + dy and other_top + dy < bottom
    ):
        return False
    turned = ours[3] or ours[4] or theirs[3] or theirs[4]
    return not (turned and separated(ours, (theirs[0] + dx, theirs[1] + dy, *theirs[2:])))
