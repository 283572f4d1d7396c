"""The box that a sprite moves as: its edges from its place."""

from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.numeric import arrays, scalars
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Box
from flipcel.stage.collision.single import box_number
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.pieces import TOUCH, Edges
from flipcel.stage.store.rows import Floats, Indices

FURTHEST = 1e9
"""Beyond this, places are too coarse to tell touching from overlapping."""
_HAIR = 1e-9


def _edges(frame: Frame, box: Box, smooth: bool) -> Edges:
    """From the pivot. A frame with an odd side is drawn half a pixel on, so its place must round the other way."""
    left, top = (
        box[axis] - frame.pivot[axis] + _HAIR * (frame.pivot[axis] % 1 == 0.5 and not smooth) for axis in (0, 1)
    )
    return left, top, left + box[2], top + box[3]


def _plain_body(scene: Scene, sheet: Sheet) -> Edges:
    """The opaque bounds of the default clip's first frame, as wide on each side of the pivot."""
    if (body := scene.art.shapes.get(sheet)) is None:
        frame = sheet.frames[sheet.default_clip.frames[0]]
        x, y, width, height = frame.bounds
        if not width:
            raise FlipcelError(
                f"{sheet!r} starts with an empty frame, so it has no shape to move; name a box with box="
            )
        half = max(frame.pivot[0] - x, x + width - frame.pivot[0])
        body = scene.art.shapes[sheet] = _edges(
            frame, (frame.pivot[0] - half, y, 2 * half, height), scene.one.cels.smooth
        )
    return body


def _named_body(scene: Scene, row: int, name: str) -> Edges:
    """The box of the frame that shows, or else of the first frame that has it."""
    box_number(scene, row, name)
    sheet = scene.tracks.all[scene.cells.track[row]].sheet
    if name not in (frame := sheet.frames[scene.playback.frame(row)]).boxes:
        frame = next(each for each in sheet if name in each.boxes)
    return _edges(frame, frame.boxes[name], scene.one.cels.smooth)


def _scaled(m: Any, body: Any, scale_x: Any, scale_y: Any, mirrors: bool) -> Any:
    left, top, right, bottom = body
    if mirrors:
        left, right = (
            m.where(scale_x < 0, 2 * _HAIR * (left % 0.5 > 0) - right, left),
            m.where(scale_x < 0, 2 * _HAIR * (left % 0.5 > 0) - left, right),
        )
    # A box with no width or height would slip between two tiles.
    across, down, least = abs(scale_x), abs(scale_y), 8 * TOUCH
    return (
        left * across,
        m.minimum(top * down, bottom * down - least),
        m.maximum(right * across, left * across + least),
        bottom * down,
    )


def body_of(scene: Scene, row: int, sheet: Sheet, box: str | None) -> Edges:
    body = _plain_body(scene, sheet) if box is None else _named_body(scene, row, box)
    _, _, scale_x, scale_y, _, _ = pose(scalars, scene.one, row, scene.cells.attached, False)
    if not abs(scale_x) + abs(scale_y) < FURTHEST:
        raise FlipcelError(f"a sprite of scale ({scale_x:g}, {scale_y:g}) cannot move; give it a finite scale")
    scaled: Edges = _scaled(scalars, body, scale_x, scale_y, box is not None)
    return scaled


def bodies_of(scene: Scene, rows: Indices, box: str | None) -> Floats:
    """Of shape (4, n). The rule is worked once for each track, or for a named box each cel."""
    kinds = scene.arrays.track[rows] if box is None else cel_at(arrays, scene.many, rows)
    one_of = np.full(kinds.max() + 1, -1)
    one_of[kinds] = rows
    table = np.zeros((4, len(one_of)))
    for kind in np.flatnonzero(one_of >= 0).tolist():
        row = one_of.item(kind)
        sheet = scene.tracks.all[scene.cells.track[row]].sheet
        table[:, kind] = _plain_body(scene, sheet) if box is None else _named_body(scene, row, box)
    _, _, scale_x, scale_y, _, _ = of_rows(pose, scene.many, rows, False)
    if not arrays.all(abs(scale_x) + abs(scale_y) < FURTHEST):
        raise FlipcelError("a sprite whose scale is not finite cannot move; give each a finite scale")
    if box is None and not scene.cells.scaled:
        return table.take(kinds, axis=1)
    return np.array(_scaled(arrays, table.take(kinds, axis=1), scale_x, scale_y, box is not None))
