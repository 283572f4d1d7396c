"""Attaching sprites to others. `geometry/pose.py` says what a child takes from its parent.

`at` is one row or an array of rows, and `ops` and `world` are of the matching kind.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from flipcel.arguments import text
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import Ops, Values
from flipcel.sheet import Sheet
from flipcel.stage.geometry.pose import look, offset_change, pose, scrolling, sort_keys
from flipcel.stage.geometry.world import World
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.table import Columns

MAX_DEPTH = 64


class Attachment(NamedTuple):
    """What `attach` was told."""

    socket: int
    offset_x: Values
    offset_y: Values
    upright: bool
    own_z: bool


def check_box(sheets: Iterable[Sheet], name: str) -> None:
    """Refuse a box that no frame of any of these sheets has."""
    text(name, "a box's name")
    if sheets and not any(name in frame.boxes for sheet in sheets for frame in sheet):
        raise unknown("box", name, {box: None for sheet in sheets for frame in sheet for box in frame.boxes})


def attach(scene: Scene, ops: Ops, world: World, at: Values, parent: Values, how: Attachment) -> None:
    columns = world.columns
    if not columns.attached:
        columns.use("attached")
    previous, columns.parent[at] = columns.parent[at], parent
    try:
        _check_depth(ops, columns, at)
        if ops.any(columns.carries[at]):
            _check_depth(np, scene.arrays, scene.descendants(np.atleast_1d(at)))
    except FlipcelError:
        columns.parent[at] = previous
        raise
    columns.socket[at], columns.x[at], columns.y[at], columns.upright[at], columns.own_z[at] = how
    columns.carries[parent] = True


def _check_depth(ops: Ops, columns: Columns, at: Values) -> None:
    for _ in range(MAX_DEPTH + 1):
        if not ops.any(above := (parent := columns.parent[at]) >= 0):
            return
        at = ops.where(above, parent, at)
    raise FlipcelError(f"attach would make a cycle, or a chain of more than {MAX_DEPTH} sprites; detach one first")


def place(ops: Ops, world: World, at: Values, name: str, values: Values) -> None:
    """Set the offsets of attached sprites so that their `x` or `y` on the stage has these values."""
    columns = world.columns
    for column in columns.x, columns.y:
        column[at] = ops.where(abs(column[at]) < np.inf, column[at], 0.0)
    distance = values - pose(ops, world, at, True, False)["xy".index(name)]
    du, dv = offset_change(ops, world, at, *((distance, 0.0) if name == "x" else (0.0, distance)))
    columns.x[at], columns.y[at] = columns.x[at] + du, columns.y[at] + dv


def detach(ops: Ops, world: World, at: Values) -> None:
    """Make all that attached sprites take from their parents their own, so that the picture stays as it is."""
    columns = world.columns
    x, y, scale_x, scale_y, angle, visible, _ = pose(ops, world, at, True, False)
    if not world.cels.smooth:
        drawn = pose(ops, world, at, True, True)
        x, y = (
            ops.minimum(ops.maximum(own, whole - 0.5), whole + 0.499) for own, whole in zip((x, y), drawn, strict=False)
        )
    z, _, order, family, own_order = sort_keys(ops, world, at, True)
    values = {"x": x, "y": y, "angle": angle, "visible": visible, "z": z, "parent": -1}
    values["order_shift"], values["family_shift"] = order - own_order, family
    for axis, scale in ("x", scale_x), ("y", scale_y):
        own_sign = 1.0 - 2.0 * (getattr(columns, "scale_" + axis)[at] < 0)
        values["scale_" + axis], values["flip_" + axis] = abs(scale) * own_sign, scale * own_sign < 0
    values.update(zip(("alpha", "tint", "overlay"), look(ops, world, at, True, False), strict=True))
    values.update(zip(("fixed", "parallax_x", "parallax_y"), scrolling(ops, world, at, True), strict=True))
    for name, value in values.items():
        if ops.any(getattr(columns, name)[at] != value):
            columns.put(name, at, value)
