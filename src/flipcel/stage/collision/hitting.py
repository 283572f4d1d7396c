"""Hit tests between sets of sprites."""

from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np

from flipcel.arguments import switch
from flipcel.numeric.arrays import varies
from flipcel.stage.animation.art import Art
from flipcel.stage.collision.overlaps import overlapping
from flipcel.stage.collision.shapes import Shapes, separated
from flipcel.stage.collision.single import (
    BoxNames,
    Names,
    Placed,
    box_names,
    check_boxes,
    overlap,
    shape_of,
    shapes_of,
    share_a_pixel,
)
from flipcel.stage.geometry.pose import circle
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices, Mask, Rows, expand, subset

_SAMPLES_AT_ONCE = 1 << 18
_SAMPLES_A_SIDE = 1024
_FEW_PAIRS = 1 << 15
_FEW_NEAR = 48


class HitOptions(NamedTuple):
    box: Names
    other_box: Names
    pixels: bool


def hit_options(box: BoxNames, other_box: BoxNames, pixels: bool) -> HitOptions:
    return HitOptions(box_names(box), box_names(other_box), switch(pixels, "pixels"))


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


def hit(scene: Scene, first: int, second: int, options: HitOptions) -> bool:
    """Whether one living sprite hits another."""
    if options.box is None is options.other_box:
        return hit_as_placed(scene, first, second, options, shape_of(scene, first, None), shape_of(scene, second, None))
    for ours, theirs in product(shapes_of(scene, first, options.box), shapes_of(scene, second, options.other_box)):
        if hit_as_placed(scene, first, second, options, ours, theirs):
            return True
    return False


def hit_as_placed(scene: Scene, first: int, second: int, options: HitOptions, ours: Placed, theirs: Placed) -> bool:
    """The same, for one shape of each."""
    if first == second or not overlap(ours, theirs):
        return False
    shared = not options.pixels or share_a_pixel(scene, ours, theirs)
    return bool(len(_pairs(scene, np.array([first]), np.array([second]), options)[0])) if shared is None else shared


@np.errstate(all="ignore")
def hit_by_one(scene: Scene, row: int, others: Rows, options: HitOptions) -> list[int]:
    """The positions among `others`, which may be empty rows, of the sprites that one living sprite hits."""
    found = []
    for ours in shapes_of(scene, row, options.box):
        found += _hit_by_shape(scene, row, ours, others, options)
    return found


def _hit_by_shape(scene: Scene, row: int, ours: Placed, others: Rows, options: HitOptions) -> list[int]:
    x, y, (left, top, right, bottom, _, _) = ours
    xs, ys, reaches, _ = of_rows(circle, scene.many, others)
    near = np.abs(xs - (x + (left + right) / 2)) < reaches + (right - left) / 2
    if not len(positions := near.nonzero()[0]):
        return []
    if len(positions) > 2:
        positions = (near & (np.abs(ys - (y + (top + bottom) / 2)) < reaches + (bottom - top) / 2)).nonzero()[0]
    if len(positions) > _FEW_NEAR:
        positions = positions[scene.arrays.track[subset(others, positions)] != 0]
        return positions[_pairs(scene, np.array([row]), subset(others, positions), options)[1]].tolist()
    found, track = [], scene.cells.track
    for position in positions.tolist():
        other = others.start + position if isinstance(others, slice) else others.item(position)
        if track[other] and hit_as_placed(scene, row, other, options, ours, shape_of(scene, other, None)):
            found.append(position)
    return found


@np.errstate(all="ignore")
def pairs(scene: Scene, first: Indices, second: Indices, options: HitOptions) -> tuple[Indices, Indices]:
    """The pairs that hit, as positions among two sets of living sprites, in any order."""
    if options.box is not None or options.other_box is not None or len(first) * len(second) > _FEW_PAIRS:
        return _pairs(scene, first, second, options)
    # Where one side is small, as a player's shots are, few sprites are near enough to need their shapes.
    (x, y, reach, _), (xs, ys, reaches, _) = of_rows(circle, scene.many, first), of_rows(circle, scene.many, second)
    room = (reach[:, None] if varies(reach) else reach) + reaches
    near = np.abs(x[:, None] - xs) < room
    near &= np.abs(y[:, None] - ys) < room
    i, j = np.divmod(near.ravel().nonzero()[0], max(len(second), 1))
    if len(i) > _FEW_NEAR:
        ours, theirs = near.any(axis=1).nonzero()[0], near.any(axis=0).nonzero()[0]
        i, j = _pairs(scene, first[ours], second[theirs], options)
        return ours[i], theirs[j]
    if not len(i):
        return i, j
    near_pairs = list(zip(first[i].tolist(), second[j].tolist(), strict=True))
    shapes = {row: shape_of(scene, row, None) for row in set(chain(*near_pairs))}
    keep = [hit_as_placed(scene, a, b, options, shapes[a], shapes[b]) for a, b in near_pairs]
    return i[keep], j[keep]


@np.errstate(all="ignore")
def _pairs(scene: Scene, ours: Indices, theirs: Indices, options: HitOptions) -> tuple[Indices, Indices]:
    first = checked_shapes(scene, ours, options.box, options.pixels)
    second = checked_shapes(scene, theirs, options.other_box, options.pixels)
    i, j = those_that_hit(scene, first, second, *overlapping(first.bounds(), second.bounds()), options.pixels)
    i, j = first.positions[i], second.positions[j]
    if len(options.box or ()) > 1 or len(options.other_box or ()) > 1:  # A pair may hit by several boxes.
        i, j = np.unique([i, j], axis=1)
    return i, j


def those_that_hit(
    scene: Scene, first: Shapes, second: Shapes, i: Indices, j: Indices, pixels: bool
) -> tuple[Indices, Indices]:
    """Of some pairs of shapes whose bounds overlap."""
    keep = first.rows[i] != second.rows[j]
    if len(i) and (first.values[3:5].any() or second.values[3:5].any()):
        keep &= ~separated(first.values[:, i], second.values[:, j])
    i, j = i[keep], j[keep]
    if pixels and len(i):
        keep = _share_a_pixel(scene.art, first, second, i, j)
        i, j = i[keep], j[keep]
    return i, j


def named_shapes(scene: Scene, rows: Indices, names: Names, pixels: bool) -> Shapes:
    """The shapes of some sprites, with one for each of the named boxes that each has."""
    if names is None or len(names) == 1:
        return Shapes.of(scene, rows, names and names[0], pixels)
    parts = [Shapes.of(scene, rows, name, pixels)[:3] for name in names]
    rows, positions, values = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return Shapes(rows, positions, values, None)


def checked_shapes(scene: Scene, rows: Indices, names: Names, pixels: bool) -> Shapes:
    """The same, if their sheets have any of those boxes."""
    shapes = named_shapes(scene, rows, names, pixels)
    if names is not None and not len(shapes.rows):
        check_boxes(scene.swarm_playback.sheets(rows), names)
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
