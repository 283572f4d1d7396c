"""`separate`: pushing apart the sprites that are too near each other."""

import math

import numpy as np

from flipcel.numeric import arrays
from flipcel.stage.bodies.formulas import within_fence
from flipcel.stage.moving.boxes import boxes_of
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.many import Moves
from flipcel.stage.solids.slabs import FURTHEST
from flipcel.stage.store.rows import Floats, Indices, expand

_MOST_NEIGHBOURS = 8
"""That a sprite looks at in each of two directions, so that a heap costs no more than a crowd."""
_ROUNDS = 3
_TINY = 1e-30
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@np.errstate(all="ignore")
def separate(scene: Scene, rows: Indices, distance: float) -> None:
    """Push apart living sprites. Those that are attached, or out of range, are left alone."""
    columns = scene.arrays
    rows = rows[(abs(columns.x[rows]) + abs(columns.y[rows]) < FURTHEST) & (columns.parent[rows] < 0)]
    if len(rows) < 2 or not distance:
        return
    dx, dy = _pushes(columns.x[rows], columns.y[rows], distance)
    pushed = np.logical_or(dx, dy).nonzero()[0]
    rows, dx, dy = rows[pushed], dx[pushed], dy[pushed]
    for collider, some in scene.bodies.colliders.groups(columns.collider[rows]) if scene.bodies else ():
        if len(theirs := rows[some]):
            boxes = boxes_of(scene, theirs, collider.box)
            push = within_fence(arrays, columns, theirs, boxes, dx[some], dy[some])
            collider.move(theirs, boxes, moves := Moves.of(columns.x[theirs], columns.y[theirs], *push))
            columns.x[theirs], columns.y[theirs], dx[some], dy[some] = moves.x, moves.y, 0, 0
    columns.x[rows] += dx
    columns.y[rows] += dy


def _pushes(x: Floats, y: Floats, distance: float) -> tuple[Floats, Floats]:
    """Each of a pair goes half of the way that would part them. In a crowd it goes less, or the crowd would shiver."""
    first, second = _neighbours(x, y, distance)
    dx, dy = x.take(second) - x.take(first), y.take(second) - y.take(first)
    near = (dx * dx + dy * dy < distance * distance).nonzero()[0]
    first, second, dx, dy = first.take(near), second.take(near), dx.take(near), dy.take(near)
    if len(stacked := ((dx == 0) & (dy == 0)).nonzero()[0]):  # Each such pair parts in a direction of its own.
        angles = (first[stacked] + second[stacked] * 7) * _GOLDEN_ANGLE
        dx[stacked], dy[stacked] = np.cos(angles) * 1e-9, np.sin(angles) * 1e-9
    count = len(x)
    damping = 1 / np.sqrt(np.sqrt(np.bincount(first, None, count) + np.bincount(second, None, count) + _TINY))
    across, down = np.zeros((2, count))
    for _ in range(_ROUNDS):
        gap_x, gap_y = dx + (across.take(second) - across.take(first)), dy + (down.take(second) - down.take(first))
        share = np.fmax(distance / 2 / np.sqrt(gap_x * gap_x + gap_y * gap_y + _TINY) - 0.5, 0)
        for total, push in (across, gap_x * share), (down, gap_y * share):
            step = (np.bincount(second, push, count) - np.bincount(first, push, count)) * damping
            total += np.fmax(np.fmin(step, distance / 2), -distance / 2)
    return across, down


def _neighbours(x: Floats, y: Floats, distance: float) -> tuple[Indices, Indices]:
    """The pairs that may be within a distance, each once.

    Sprites are sorted into level strips, left to right. Each looks on along its own strip, and into the one below.
    """
    left = x.min()
    stride = x.max() - left + 3 * distance
    keys = np.floor((y - y.min()) / distance) * stride + (x - left)
    order = keys.argsort()
    keys, following = keys.take(order), np.arange(1, len(x) + 1)
    own_end, below, below_end = (
        keys.searchsorted(keys + each) for each in (distance, stride - distance, stride + distance)
    )
    below += np.maximum(below_end - below - _MOST_NEIGHBOURS, 0) // 2  # Of too many, the nearest.
    counts = np.concatenate([own_end - following, below_end - below]).clip(0, _MOST_NEIGHBOURS)
    run, nth = expand(counts)
    return order.take(run, mode="wrap"), order.take(np.concatenate([following, below]).take(run) + nth)
