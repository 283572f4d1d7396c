"""The box that a sprite moves as: its edges from its place."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.numeric import arrays, scalars
from flipcel.sheet import Frame
from flipcel.sheet.frame import Box
from flipcel.stage.collision.single import box_number
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose, signed_scales
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.pieces import FURTHEST, TOUCH, Edges
from flipcel.stage.store.rows import Floats, Indices

_HAIR = 1e-9
_THINNEST = 8 * TOUCH
"""A box with no width or height would slip between two tiles."""


def _edges(frame: Frame, box: Box) -> Edges:
    left, top = box[0] - frame.pivot[0], box[1] - frame.pivot[1]
    return left, top, left + box[2], top + box[3]


def _scaled(m: Any, body: Any, scale_x: Any, scale_y: Any, mirrors: bool) -> Any:
    left, top, right, bottom = body
    if mirrors:
        left, right = m.where(scale_x < 0, -right, left), m.where(scale_x < 0, -left, right)
    left, top, right, bottom = left * abs(scale_x), top * abs(scale_y), right * abs(scale_x), bottom * abs(scale_y)
    # An edge half a pixel from the pivot is drawn further on, so a place that is flush must round the other way.
    dx, dy = _HAIR * (left - m.floor(left) == 0.5), _HAIR * (top - m.floor(top) == 0.5)
    return left + dx, m.minimum(top, bottom - _THINNEST) + dy, m.maximum(right, left + _THINNEST) + dx, bottom + dy


_scaled_one: Callable[..., Edges] = lru_cache(256)(partial(_scaled, scalars))


def _own_body(scene: Scene, row: int, name: str | None) -> Edges:
    """Before scaling. A plain body is kept with the track, and so is that body at scale 1."""
    tracks, number = scene.tracks, scene.cells.track[row]
    sheet = tracks.all[number].sheet
    if name is not None:
        box_number(scene, row, name)
        if name not in (frame := sheet.frames[scene.playback.frame(row)]).boxes:
            frame = next(each for each in sheet if name in each.boxes)
        return _edges(frame, frame.boxes[name])
    if kept := tracks.own_body[number]:
        return kept
    if sheet is tracks.blank and row in scene.composites and (box := scene.composites[row]._box()):
        return box[0], box[1], box[0] + box[2], box[1] + box[3]
    for frame in map(sheet.frames.__getitem__, sheet.default_clip.frames):
        if frame.bounds[2]:
            left, top, right, bottom = _edges(frame, frame.bounds)
            body = min(left, -right), top, max(right, -left), bottom
            tracks.own_body[number], tracks.body[number] = body, _scaled_one(body, 1, 1, False)
            return body
    raise FlipcelError(f"{scene.sprite(row)!r} has no picture, so it has no shape to move; name a box with box=")


def body_of(scene: Scene, row: int, box: str | None) -> Edges:
    """The named box of the frame that shows, or else of the first that has it. With no name, the opaque bounds of
    the default clip's first picture, as wide on each side of the pivot."""
    c = scene.cells
    scale_x, scale_y = pose(scalars, scene.one, row, True, False)[2:4] if c.attached else signed_scales(c, row)
    if not abs(scale_x) + abs(scale_y) < FURTHEST:
        raise FlipcelError(f"a sprite of scale ({scale_x:g}, {scale_y:g}) cannot move; give it a finite scale")
    return _scaled_one(_own_body(scene, row, box), scale_x, scale_y, box is not None)


def bodies_of(scene: Scene, rows: Indices, box: str | None) -> Floats:
    """The same for many, of shape (4, n). The rule is worked once for each track, or for a named box each cel."""
    kinds = scene.arrays.track[rows] if box is None else cel_at(arrays, scene.many, rows)
    if arrays.any(composite := scene.arrays.composite[rows]):
        kinds = np.where(composite, kinds.max() + composite.cumsum(), kinds)
    one_of = np.full(kinds.max() + 1, -1)
    one_of[kinds] = rows
    table = np.zeros((4, len(one_of)))
    for kind in np.flatnonzero(one_of >= 0).tolist():
        table[:, kind] = _own_body(scene, one_of.item(kind), box)
    if box is None and not scene.cells.scaled:
        return np.array(_scaled(arrays, table, 1, 1, False)).take(kinds, axis=1)
    _, _, scale_x, scale_y, _, _ = of_rows(pose, scene.many, rows, False)
    if not arrays.all(abs(scale_x) + abs(scale_y) < FURTHEST):
        raise FlipcelError("a sprite whose scale is not finite cannot move; give each a finite scale")
    return np.array(_scaled(arrays, table.take(kinds, axis=1), scale_x, scale_y, box is not None))
