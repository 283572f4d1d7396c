"""Hit tests, on sprites as they are drawn."""

from typing import Any

import numpy as np

from flipcel.arguments import text
from flipcel.stage import links
from flipcel.stage.cels import Cels
from flipcel.stage.handle import Handle, check_same_stage
from flipcel.stage.overlaps import overlapping
from flipcel.stage.pose import Pose
from flipcel.stage.shapes import Shapes
from flipcel.stage.table import Indices, Mask, expand

_SAMPLES_AT_ONCE = 1 << 18
_SAMPLES_A_SIDE = 1024
_FEW_PAIRS = 1024
_TOUCHING = 1e-4


class _Hits(np.ndarray[Any, Any]):
    def __bool__(self) -> bool:
        return bool(np.asarray(self).any())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def mask(positions: Indices, count: int) -> Mask:
    """A mask that also answers `if`, so that both `if ship.hits(rocks)` and `rocks[ship.hits(rocks)]` work."""
    chosen = np.zeros(count, np.bool_)
    chosen[positions] = True
    return chosen.view(_Hits)


def hits(
    a: Handle[Any, Any],
    b: Handle[Any, Any],
    *,
    box: str | None = None,
    other_box: str | None = None,
    pixels: bool = False,
) -> tuple[Indices, Indices]:
    """All overlapping pairs, as positions in `a` and in `b`, sorted. No sprite hits itself.

    A sprite's shape is its current frame's opaque bounds, or with `pixels` those pixels themselves. `box` names a
    box to use instead for `a`, and `other_box` for `b`. Touching is not a hit; hidden and removed sprites never hit.
    """
    check_same_stage(a, b, "hits")
    with np.errstate(all="ignore"):
        if box is None and other_box is None and _all_far_apart(a, b):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        first, second = _shapes(a, box, pixels), _shapes(b, other_box, pixels)
        bounds = first.bounds(), second.bounds()
        i, j = overlapping(*bounds)
        keep = first.rows[i] != second.rows[j]
        if len(i) and (first.maps[1:3].any() or second.maps[1:3].any()):
            keep &= ~_separated(first, second, i, j)
        i, j = i[keep], j[keep]
        if pixels and len(i):
            keep = _share_a_pixel(a._scene.playback.tracks.cels, first, second, i, j)
            i, j = i[keep], j[keep]
    count = b._count() or 1
    i, j = np.divmod(np.sort(first.positions[i].astype(np.int64) * count + second.positions[j]), count)
    return i.astype(np.intp, copy=False), j.astype(np.intp, copy=False)


def _all_far_apart(a: Handle[Any, Any], b: Handle[Any, Any]) -> bool:
    """A quick answer for the few sprites of a small game, which on most frames hit nothing."""
    if (a._count() or 1) * (b._count() or 1) > _FEW_PAIRS:
        return False
    first, second = Pose(a._scene, a._members()[0]), Pose(b._scene, b._members()[0])
    distance = np.hypot(first["x"][:, None] - second["x"], first["y"][:, None] - second["y"])
    return not (first.reach() >= (distance - second.reach()).T).any()


def _shapes(handle: Handle[Any, Any], box: str | None, pixels: bool) -> Shapes:
    rows, positions = handle._members()
    box = None if box is None else text(box, "a box's name")
    shapes = Shapes.of(handle._scene, rows, box, pixels)
    if box is not None and not len(shapes.rows):
        links.check_box(handle._scene.playback.sheets(rows), box)
    if not isinstance(positions, slice):
        shapes.positions = positions[shapes.positions]
    return shapes


def _separated(first: Shapes, second: Shapes, i: Indices, j: Indices) -> Mask:
    """Two convex shapes are apart if their shadows across some edge are."""
    edges = [edge[:, i] for edge in first.edges()] + [edge[:, j] for edge in second.edges()]
    between = first.maps[4:, i] - second.maps[4:, j] + (edges[0] + edges[1] - edges[2] - edges[3]) / 2
    apart = np.zeros(len(i), np.bool_)
    for x, y in edges:
        shadows = sum(np.abs(x * edge[1] - y * edge[0]) for edge in edges) / 2
        apart |= np.abs(x * between[1] - y * between[0]) >= shadows - _TOUCHING * np.hypot(x, y)
    return apart


def _share_a_pixel(cels: Cels, first: Shapes, second: Shapes, i: Indices, j: Indices) -> Mask:
    """Sample both shapes of each pair at the centres of the stage pixels where their bounds meet."""
    ours, theirs = first.bounds()[:, i], second.bounds()[:, j]
    corner = np.floor(np.maximum(ours[:2], theirs[:2]))
    size = np.ceil(np.minimum(ours[2:], theirs[2:])) - corner
    stride = np.ceil(size / _SAMPLES_A_SIDE)
    columns, rows = np.ceil(size / stride).astype(np.intp)
    batches = np.flatnonzero(np.diff(np.cumsum(columns * rows, dtype=np.int64) // _SAMPLES_AT_ONCE)) + 1
    shared = np.zeros(len(i), np.bool_)
    for batch in np.split(np.arange(len(i)), batches):
        owner, sample = expand((columns * rows)[batch])
        pair = batch.take(owner)
        down, across = np.divmod(sample, columns.take(pair))
        x, y = corner.take(pair, axis=1) + stride.take(pair, axis=1) * (across, down) + 0.5
        both = first.covers(cels, i.take(pair), x, y)
        pair = pair[both]
        shared[pair[second.covers(cels, j.take(pair), x[both], y[both])]] = True
    return shared
