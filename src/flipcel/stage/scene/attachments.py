"""Attaching sprites to others. `geometry/pose.py` says what a child takes from its parent.

`at` is one row or an array of rows, and `m` and `w` are the matching operations and world.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from flipcel.arguments import text
from flipcel.errors import FlipcelError, unknown
from flipcel.sheet import Sheet
from flipcel.stage.geometry.pose import look, offset_change, pose, scrolling, sort_keys
from flipcel.stage.geometry.world import World
from flipcel.stage.scene.scene import Scene

MAX_DEPTH = 64


class Attachment(NamedTuple):
    """What `attach` was told."""

    socket: int
    offset_x: Any
    offset_y: Any
    upright: bool
    own_z: bool


def check_box(sheets: Iterable[Sheet], name: str) -> None:
    """Refuse a box that no frame of any of these sheets has."""
    text(name, "a box's name")
    if sheets and not any(name in frame.boxes for sheet in sheets for frame in sheet):
        raise unknown("box", name, {box: None for sheet in sheets for frame in sheet for box in frame.boxes})


def attach(scene: Scene, m: Any, w: World, at: Any, parent: Any, how: Attachment) -> None:
    c = w.columns
    if not c.attached:
        c.use("attached")
    previous, c.parent[at] = c.parent[at], parent
    try:
        _check_depth(m, c, at)
        if m.any(c.carries[at]):
            _check_depth(np, scene.arrays, scene.descendants(np.atleast_1d(at)))
    except FlipcelError:
        c.parent[at] = previous
        raise
    c.socket[at], c.x[at], c.y[at], c.upright[at], c.own_z[at] = how
    c.carries[parent] = True


def _check_depth(m: Any, c: Any, at: Any) -> None:
    for _ in range(MAX_DEPTH + 1):
        if not m.any(above := (parent := c.parent[at]) >= 0):
            return
        at = m.where(above, parent, at)
    raise FlipcelError(f"attach would make a cycle, or a chain of more than {MAX_DEPTH} sprites; detach one first")


def place(m: Any, w: World, at: Any, name: str, values: Any) -> None:
    """Set the offsets of attached sprites so that their `x` or `y` on the stage has these values."""
    c = w.columns
    for column in c.x, c.y:
        column[at] = m.where(abs(column[at]) < np.inf, column[at], 0.0)
    distance = values - pose(m, w, at, True, False)["xy".index(name)]
    du, dv = offset_change(m, w, at, *((distance, 0.0) if name == "x" else (0.0, distance)))
    c.x[at], c.y[at] = c.x[at] + du, c.y[at] + dv


def detach(m: Any, w: World, at: Any) -> None:
    """Make all that attached sprites take from their parents their own, so that the picture stays as it is."""
    c = w.columns
    x, y, scale_x, scale_y, angle, visible = pose(m, w, at, True, False)
    if not w.cels.smooth:
        drawn = pose(m, w, at, True, True)
        x, y = (
            m.minimum(m.maximum(own, whole - 0.5), whole + 0.499) for own, whole in zip((x, y), drawn, strict=False)
        )
    z, _, order, family, own_order = sort_keys(m, w, at, True)
    values = {"x": x, "y": y, "angle": angle, "visible": visible, "z": z, "parent": -1}
    values["order_shift"], values["family_shift"] = order - own_order, family
    for axis, scale in ("x", scale_x), ("y", scale_y):
        own_sign = 1.0 - 2.0 * (getattr(c, "scale_" + axis)[at] < 0)
        values["scale_" + axis], values["flip_" + axis] = abs(scale) * own_sign, scale * own_sign < 0
    values.update(zip(("alpha", "tint", "overlay"), look(m, w, at, True, False), strict=True))
    values.update(zip(("fixed", "parallax_x", "parallax_y"), scrolling(m, w, at, True), strict=True))
    for name, value in values.items():
        if m.any(getattr(c, name)[at] != value):
            c.put(name, at, value)
