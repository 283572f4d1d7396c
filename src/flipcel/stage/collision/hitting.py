"""Hit tests between sets of sprites."""

from typing import Any, NamedTuple

import numpy as np

from flipcel.arguments import text
from flipcel.numeric import scalars
from flipcel.stage.animation.art import Art
from flipcel.stage.collision.overlaps import overlapping
from flipcel.stage.collision.shapes import Shapes, separated
from flipcel.stage.collision.single import overlap, shape_of
from flipcel.stage.geometry.pose import circle
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.attachments import check_box
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices, Mask, Rows, expand, subset

_SAMPLES_AT_ONCE = 1 << 18
_SAMPLES_A_SIDE = 1024
_FEW_PAIRS = 4096
_FEW_NEAR = 24


class HitOptions(NamedTuple):
    box: str | None
    other_box: str | None
    pixels: bool


class _Hits(np.ndarray[Any, Any]):
    def __bool__(self) -> bool:
        return b"\1" in self.tobytes()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def mask(positions: Indices | list[int], count: int) -> Mask:
    """A mask that also answers `if`, so that both `if ship.hits(rocks)` and `rocks[ship.hits(rocks)]` work."""
    chosen = np.zeros(count, np.bool_)
    if len(positions):
        chosen[positions] = True
    return chosen.view(_Hits)


@np.errstate(all="ignore")
def hit_by_one(scene: Scene, row: int, others: Rows, options: HitOptions) -> Indices | list[int]:
    """The positions among `others`, which may be empty rows, of the sprites that one living sprite hits."""
    x, y, reach, _ = circle(scalars, scene.one, row, scene.cells.attached)
    xs, ys, reaches, _ = of_rows(circle, scene.many, others)
    near = (np.maximum(np.abs(xs - x), np.abs(ys - y)) <= reaches + reach).nonzero()[0]
    if not len(near):
        return []
    rows, track = subset(others, near), scene.cells.track
    if len(near) <= _FEW_NEAR:
        ours = shape_of(scene, row, options.box)
        found = [
            position
            for position, other in zip(near.tolist(), rows.tolist(), strict=True)
            if track[other] and other != row and overlap(ours, shape_of(scene, other, None))
        ]
        if not (found and options.pixels):
            return found
    near = near[scene.arrays.track[rows] != 0]
    return near[_pairs(scene, np.array([row]), subset(others, near), options)[1]]


@np.errstate(all="ignore")
def pairs(scene: Scene, first: Indices, second: Indices, options: HitOptions) -> tuple[Indices, Indices]:
    """The pairs that hit, as positions among two sets of living sprites, in any order."""
    if options.box is None and options.other_box is None and len(first) * len(second) <= _FEW_PAIRS:
        # The few sprites of a small game hit nothing on most frames, and then little.
        (x, y, reach, _), (xs, ys, reaches, _) = (of_rows(circle, scene.many, rows) for rows in (first, second))
        distance = np.maximum(np.abs(x[:, None] - xs), np.abs(y[:, None] - ys))
        i, j = (reach >= (distance - reaches).T).T.nonzero()
        if not len(i):
            return i, j
        if len(i) <= _FEW_NEAR and not options.pixels:
            near = zip(first[i].tolist(), second[j].tolist(), strict=True)
            keep = [a != b and overlap(shape_of(scene, a, None), shape_of(scene, b, None)) for a, b in near]
            return i[keep], j[keep]
    return _pairs(scene, first, second, options)


def _pairs(scene: Scene, ours: Indices, theirs: Indices, options: HitOptions) -> tuple[Indices, Indices]:
    first = _shapes(scene, ours, options.box, options.pixels)
    second = _shapes(scene, theirs, options.other_box, options.pixels)
    i, j = overlapping(first.bounds(), second.bounds())
    keep = first.rows[i] != second.rows[j]
    if len(i) and (first.values[3:5].any() or second.values[3:5].any()):
        keep &= ~separated(first.values[:, i], second.values[:, j])
    i, j = i[keep], j[keep]
    if options.pixels and len(i):
        keep = _share_a_pixel(scene.art, first, second, i, j)
        i, j = i[keep], j[keep]
    return first.positions[i], second.positions[j]


def _shapes(scene: Scene, rows: Indices, box: str | None, pixels: bool) -> Shapes:
    shapes = Shapes.of(scene, rows, None if box is None else text(box, "a box's name"), pixels)
    if box is not None and not len(shapes.rows):
        check_box(scene.swarm_playback.sheets(rows), box)
    return shapes


def _share_a_pixel(art: Art, first: Shapes, second: Shapes, i: Indices, j: Indices) -> Mask:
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
        both = first.covers(art, i.take(pair), x, y)
        pair = pair[both]
        shared[pair[second.covers(art, j.take(pair), x[both], y[both])]] = True
    return shared
