"""The order that sprites draw in."""

from typing import Any

import numpy as np

from flipcel.stage.pose import Pose
from flipcel.stage.scene import Scene
from flipcel.stage.table import Floats, Indices, Rows, subset


def back_to_front(scene: Scene, rows: Rows, by_y: bool) -> Rows:
    """Living rows by `z`, then by `y` if asked, then as added. An attached sprite sorts with its owner."""
    if not (by_y or scene.shuffled or "z" in scene.table.columns or "parent" in scene.table.columns):
        return rows
    pose = Pose(scene, rows)
    keys: list[Any] = []  # The least weighty comes first.
    if pose.parents is not None:
        keys += [pose["order"], _z_among_family(pose)]
    if scene.shuffled or pose.parents is not None:
        keys.append(pose.of_root(lambda each: each["order"]))
    if by_y:
        keys.append(pose.of_root(lambda each: each["y"]))
    if pose.uses("z"):
        keys.append(pose["z"])
    order: Indices | None = None
    for key in keys:
        arranged = key if order is None else key.take(order)
        if not (arranged[1:] >= arranged[:-1]).all():
            step = _stable_order(arranged + 0.0)  # The sum is a float of our own, and never -0.
            order = step if order is None else order.take(step)
    return rows if order is None else subset(rows, order)


def _z_among_family(pose: Pose) -> Floats:
    """0 for an owner; a child's own `z` is added to its parent's, and a hair more puts it in front."""
    z = np.zeros(len(pose["track"]))
    if pose.parents is not None:
        own = np.broadcast_to(pose.scene.table.read("z", pose.rows), z.shape)[pose.children]
        z[pose.children] = _z_among_family(pose.parents) + own + 1e-6
    return z


def _stable_order(keys: Floats) -> Indices:
    """A stable argsort, ten times faster: each key's lowest bits give way to its position, and values are sorted."""
    packed = keys.view(np.int64)
    packed ^= (packed >> 63) & np.iinfo(np.int64).max  # Now they compare as the floats did.
    position_bits = (1 << len(keys).bit_length()) - 1
    packed &= ~position_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= position_bits
    return packed.astype(np.intp, copy=False)
