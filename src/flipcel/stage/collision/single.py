"""Shapes and hit tests for one sprite at a time, in plain Python, since games ask in loops."""

import math
from collections.abc import Sequence

import numpy as np

from flipcel.arguments import text
from flipcel.errors import FlipcelError
from flipcel.numeric import scalars
from flipcel.sheet import Sheet
from flipcel.stage.collision.shapes import corners, has_area, parallelogram, separated
from flipcel.stage.geometry.picture import Linear, shown_angle
from flipcel.stage.geometry.pose import pose
from flipcel.stage.scene.attachments import check_box
from flipcel.stage.scene.scene import Scene

BoxNames = str | Sequence[str] | None
"""A box's name, or several of which any counts. None is the frame's opaque bounds."""
Names = tuple[str, ...] | None
"""The same, once checked."""
Copied = tuple[int, int, int]
"""A cel whose pixels are drawn one for one, and its steps across and down, which are 1 or -1."""
Local = tuple[float, float, float, float, tuple[float, ...], Copied | None]
"""Left, top, right, bottom and the parallelogram, from the sprite's place; and what fills it, if that is simple."""
Placed = tuple[float, float, Local]
_NOTHING: Local = (math.nan, math.nan, math.nan, math.nan, (0.0,) * 6, None)
_MOST_KEPT = 4096


def box_names(box: BoxNames) -> Names:
    if box is None:
        return None
    if not isinstance(box, list | tuple):
        return (text(box, "a box's name"),)
    if not box:
        raise FlipcelError("box= got an empty list; give one name or more, or None for the frame's bounds")
    return tuple(text(name, "a box's name") for name in box)


def shapes_of(scene: Scene, row: int, names: Names, check: bool = True) -> list[Placed]:
    """`shape_of` for each of those boxes that the frame has. With `check`, its sheet must have one of them."""
    if names is None:
        return [shape_of(scene, row, None)]
    sheet = scene.tracks.all[scene.cells.track[row]].sheet
    boxes = sheet.frames[scene.playback.frame(row)].boxes
    if not (shapes := [shape_of(scene, row, name) for name in names if name in boxes]) and check:
        check_boxes([sheet], names)
    return shapes


def check_boxes(sheets: Sequence[Sheet], names: tuple[str, ...]) -> None:
    """Refuse names of which no frame of these sheets has any."""
    if not any(name in frame.boxes for sheet in sheets for frame in sheet for name in names):
        check_box(sheets, names[0])


def shape_of(scene: Scene, row: int, box: str | None) -> Placed:
    """A living sprite's place as drawn, and its shape from there, which is NaN if it cannot hit anything."""
    cells, world = scene.cells, scene.one
    attached = cells.attached and cells.parent[row] >= 0
    x, y, scale_x, scale_y, angle, visible, shear = pose(scalars, world, row, attached, not world.cels.smooth)
    linear = scale_x, scale_y, angle, shear
    if not visible:
        return x, y, _NOTHING
    if cells.composed and box is None and cells.composite[row] and (own := scene.composites[row]._box()):
        return x, y, _local(parallelogram(scalars, own, (0, 0, *own[2:]), linear, not world.cels.smooth))
    key = scene.tracks.cels[cells.track[row]][scene.playback.step(row)], box, linear
    kept = scene.art.shapes
    if (local := kept.get(key)) is None:
        if len(kept) > _MOST_KEPT:
            kept.clear()
        local = kept[key] = _of_cel(scene, row, *key)
    return x, y, local


def _of_cel(scene: Scene, row: int, cel: int, box: str | None, linear: Linear) -> Local:
    scale_x, scale_y, angle, shear = linear
    index, cels = box_number(scene, row, box), scene.one.cels
    frame = cels.left[cel], cels.top[cel], cels.width[cel], cels.height[cel]
    part = [cels.boxes[cel, index, side] for side in range(4)]
    is_copied = box is None and abs(scale_x) == abs(scale_y) == 1 and not (angle or shear or cels.smooth)
    shape = parallelogram(
        scalars, frame, part, (scale_x, scale_y, shown_angle(scalars, scene.one, cel, angle), shear), not cels.smooth
    )
    return _local(shape, (cel, int(scale_x), int(scale_y)) if is_copied else None)


def _local(shape: tuple[float, ...], copied: Copied | None = None) -> Local:
    left, top, right, bottom = corners(scalars, shape)
    return (left, top, right, bottom, shape, copied) if has_area(shape) else _NOTHING


def box_number(scene: Scene, row: int, name: str | None) -> int:
    """Check that a sprite's sheet has a box of that name."""
    if name is not None:
        sheet = scene.tracks.all[scene.cells.track[row]].sheet
        if not (type(name) is str and name in sheet.frames[scene.playback.frame(row)].boxes):
            check_box([sheet], name)
    return scene.art.box(name)


def overlap(first: Placed, second: Placed) -> bool:
    """Whether two results of `shape_of` share some area."""
    x, y, (left, top, right, bottom, ours, _) = first
    other_x, other_y, (other_left, other_top, other_right, other_bottom, theirs, _) = second
    dx, dy = other_x - x, other_y - y
    if not (
        left < other_right + dx and other_left + dx < right and top < other_bottom + dy and other_top + dy < bottom
    ):
        return False
    turned = ours[3] or ours[4] or theirs[3] or theirs[4]
    return not (turned and separated(ours, (theirs[0] + dx, theirs[1] + dy, *theirs[2:])))


def share_a_pixel(scene: Scene, first: Placed, second: Placed) -> bool | None:
    """Whether two shapes that overlap have ink in one place; None if one is scaled or turned, so needs sampling."""
    (x, y, (left, top, right, _, _, ours)), (other_x, other_y, (other_left, other_top, other_right, _, _, theirs)) = (
        first,
        second,
    )
    if not (ours and theirs):
        return None
    stride = 1 << int(right - left + other_right - other_left).bit_length()
    shift = int(other_x + other_left - x - left) + int(other_y + other_top - y - top) * stride
    our_ink, their_ink = _ink(scene, ours, stride), _ink(scene, theirs, stride)
    return bool(our_ink >> shift & their_ink if shift >= 0 else their_ink >> -shift & our_ink)


def _ink(scene: Scene, copied: Copied, stride: int) -> int:
    """A bit for each pixel within a cel's opaque bounds, as one number with rows `stride` bits apart."""
    if (bits := scene.art.shapes.get((copied, stride))) is None:
        ink = scene.art.frame(copied[0]).trimmed[:: copied[2], :: copied[1], 3] > 0
        packed = np.packbits(np.pad(ink, [(0, 0), (0, stride - ink.shape[1])]), bitorder="little")
        bits = scene.art.shapes[copied, stride] = int.from_bytes(packed.tobytes(), "little")
    return bits
