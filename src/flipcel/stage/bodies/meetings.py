"""Finding the pairs that have hit at any moment of a step. Each body is taken to have gone straight."""

import math
from itertools import product
from typing import Any

import numpy as np

from flipcel.numeric import arrays, scalars
from flipcel.stage.bodies.formulas import covered, went
from flipcel.stage.collision.hitting import HitOptions, hit_as_placed, named_shapes, those_that_hit
from flipcel.stage.collision.overlaps import check_pairs, overlapping
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.collision.single import Names, Placed, overlap, shapes_of, share_a_pixel
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids import many, one
from flipcel.stage.solids.faces import crossing, overlaps
from flipcel.stage.solids.slabs import FURTHEST, TOUCH, Edges, Slab, Solid, Solids
from flipcel.stage.store.rows import Floats, Indices

Meeting = tuple[int, Any, float, bool]
"""A row; another row, or tiles or an object; the share of the step at which they met; and whether they still hit."""
_FEW_PAIRS = 1 << 16
"""Up to this many pairs are quicker to compare all at once than to sort."""
_FEW_NEAR = 32
"""Up to this many sprites' shapes are quicker to find one by one."""
_MOST_SAMPLES = 64
MAX_MEETINGS = 1 << 21


def meetings_with_sprites(scene: Scene, ones: Indices, others: Indices, options: HitOptions) -> list[Meeting]:
    near = _near_pairs(scene, ones, others, options.box, options.other_box)
    if near is not None:
        if len(near) <= _FEW_NEAR:
            return closer_look(scene, near, options) if near else []
        ones, others = (np.unique(side) for side in zip(*near, strict=True))
    found, near = _meetings_in_bulk(scene, ones, others, options)
    return found + closer_look(scene, near, options)


def closer_look(scene: Scene, near: list[tuple[int, int]], options: HitOptions) -> list[Meeting]:
    """The meetings among some pairs of rows, found one by one."""
    found: list[Meeting] = []
    shapes = {
        (row, names): (shapes_of(scene, row, names, False), went(scalars, scene.cells, row, scene.one.cels.smooth))
        for side, names in enumerate(options[:2])
        for row in {pair[side] for pair in near}
    }
    for first, second in near:
        (ours, our_way), (theirs, their_way) = shapes[first, options.box], shapes[second, options.other_box]
        dx, dy, when, still = our_way[0] - their_way[0], our_way[1] - their_way[1], math.inf, False
        for our_shape, their_shape in product(ours, theirs):
            if (enters := _entry(scene, our_shape, their_shape, dx, dy, options.pixels)) is not None:
                hits = hit_as_placed(scene, first, second, options, our_shape, their_shape)
                when, still = min(when, 1.0 if hits else math.inf, enters), still or hits
        if when < math.inf:
            found.append((first, second, when, still))
    return found


def _near_pairs(
    scene: Scene, ones: Indices, others: Indices, names: Names, other_names: Names
) -> list[tuple[int, int]] | None:
    """Where one side is small, as a player's shots are, few sprites are near enough to need their shapes."""
    if len(ones) * len(others) > _FEW_PAIRS:
        return None
    if len(ones) > len(others):
        return [(second, first) for first, second in _near_pairs(scene, others, ones, other_names, names) or ()]
    if len(others) == 1:
        return [(ones.item(0), others.item(0))] if ones.item(0) != others.item(0) else []
    if len(ones) <= many.FEW:
        return _near_few(scene, ones, others, names)
    (x, y, reach), (xs, ys, reaches) = of_rows(covered, scene.many, ones), of_rows(covered, scene.many, others)
    # Most pairs are ruled out by one axis, and by one reach for all.
    i, j = np.divmod((abs(y[:, None] - ys) < np.fmax.reduce(reach) + reaches).ravel().nonzero()[0], len(others))
    near = (np.maximum(abs(x[i] - xs[j]), abs(y[i] - ys[j])) < reach[i] + reaches[j]).nonzero()[0]
    pairs = zip(ones[i[near]].tolist(), others[j[near]].tolist(), strict=True)
    return [pair for pair in pairs if pair[0] != pair[1]]


def _near_few(scene: Scene, ones: Indices, others: Indices, names: Names) -> list[tuple[int, int]]:
    """A few sprites' own shapes rule out more than their circles would. A sword mostly has none at all."""
    shapes = [(row, placed) for row in ones.tolist() for placed in shapes_of(scene, row, names, False)]
    xs, ys, reaches = of_rows(covered, scene.many, others) if shapes else (0, 0, 0)
    pairs: dict[tuple[int, int], None] = {}
    for row, placed in shapes:
        (left, top, right, bottom), (dx, dy) = _edges(placed), went(scalars, scene.cells, row, scene.one.cels.smooth)
        near = abs(xs - (left + right - dx) / 2) < reaches + (right - left + abs(dx)) / 2
        near &= abs(ys - (top + bottom - dy) / 2) < reaches + (bottom - top + abs(dy)) / 2
        pairs.update(dict.fromkeys((row, other) for other in others[near].tolist() if other != row))
    return list(pairs)


def _edges(placed: Placed, dx: float = 0.0, dy: float = 0.0) -> Edges:
    """Those that a shape had before it went by `dx, dy`."""
    x, y, (left, top, right, bottom, *_) = placed
    return x + left - dx, y + top - dy, x + right - dx, y + bottom - dy


def _entry(scene: Scene, ours: Placed, theirs: Placed, dx: float, dy: float, pixels: bool) -> float | None:
    """When a shape that has gone by `dx, dy` met one that stood. It is infinite if their bounds alone did, and None if
    not even those."""
    (left, top, right, bottom), bounds = _edges(ours), _edges(theirs)
    if not (left - abs(dx) < bounds[2] and right + abs(dx) > bounds[0] and top - abs(dy) < bounds[3]):
        return None
    enters, leaves = crossing(one.OPS, Slab(*bounds), _edges(ours, dx, dy), dx, dy, TOUCH)
    if not (enters <= leaves and bottom + abs(dy) > bounds[1]):
        return None
    if not (pixels or any(ours[2][4][3:5]) or any(theirs[2][4][3:5])):
        return float(enters)
    # Pixels and turned shapes are tried at each pixel of the way. Scaled pixels count only where the step ends,
    # unless the bounds have passed right through each other.
    samples = min(math.ceil(max(abs(dx), abs(dy)) * (leaves - enters)), _MOST_SAMPLES)
    for sample in range(samples):
        when = enters + (leaves - enters) * (sample + 0.5) / samples
        earlier = ours[0] - round(dx * (1 - when)), ours[1] - round(dy * (1 - when)), ours[2]
        if overlap(earlier, theirs):
            shared = not pixels or share_a_pixel(scene, earlier, theirs)
            if shared or (shared is None and enters > 0 and leaves < 1):
                return float(when)
    return math.inf


def _swept(scene: Scene, shapes: Shapes) -> tuple[Floats, Floats, Floats]:
    """The bounds of some shapes, how far they went, and the bounds of all that they covered on the way."""
    bounds, ways = shapes.bounds(), np.array(went(arrays, scene.arrays, shapes.rows, scene.one.cels.smooth))
    ways[:, ~(abs(ways).sum(axis=0) < FURTHEST)] = 0
    return bounds, ways, np.concatenate([bounds[:2] - np.maximum(ways, 0), bounds[2:] - np.minimum(ways, 0)])


def _meetings_in_bulk(
    scene: Scene, ones: Indices, others: Indices, options: HitOptions
) -> tuple[list[Meeting], list[tuple[int, int]]]:
    """The meetings of the pairs that hit now; and the other pairs whose bounds met on the way, for a closer look."""
    first = named_shapes(scene, ones, options.box, options.pixels)
    second = named_shapes(scene, others, options.other_box, options.pixels)
    (ours, our_way, our_area), (theirs, their_way, their_area) = _swept(scene, first), _swept(scene, second)
    i, j = overlapping(our_area, their_area)
    check_pairs(len(i), MAX_MEETINGS)
    ours, theirs, (dx, dy) = ours[:, i], theirs[:, j], our_way[:, i] - their_way[:, j]
    enters, leaves = crossing(many.OPS, Slab(*theirs), ours - (dx, dy, dx, dy), dx, dy, TOUCH)
    met = (enters <= leaves) & (first.rows[i] != second.rows[j])
    pairs = list(zip(first.rows[i[met]].tolist(), second.rows[j[met]].tolist(), strict=True))
    times, now = dict(zip(pairs, enters[met].tolist(), strict=True)), met & (leaves >= 1)
    i, j = those_that_hit(scene, first, second, i[now], j[now], options.pixels)
    hitting = dict.fromkeys(zip(first.rows[i].tolist(), second.rows[j].tolist(), strict=True))
    found: list[Meeting] = [(*pair, times[pair], True) for pair in sorted(hitting)]
    return found, sorted(pair for pair in times if pair not in hitting)


def meetings_with_areas(scene: Scene, rows: Indices, solids: Solids, names: Names) -> list[Meeting]:
    """The same for tiles and map objects. A layer of tiles counts as one thing."""
    found: dict[tuple[int, Any], tuple[float, bool]] = {}
    touches = _touches_of_few if len(rows) <= many.FEW else _touches_of_many
    for solid in solids.all:
        for row, part, when, still in touches(scene, rows, solid, names):
            key = row, solid.owner(part)[0]
            earlier, hits = found.get(key, (when, still))
            found[key] = min(when, earlier), still or hits
    return [(*key, *value) for key, value in found.items()]


def _touches_of_few(scene: Scene, rows: Indices, solid: Solid, names: Names) -> list[tuple[int, int, float, bool]]:
    found = []
    for row in rows.tolist():
        dx, dy = went(scalars, scene.cells, row, scene.one.cels.smooth)
        for placed in shapes_of(scene, row, names, False):
            box, start = _edges(placed), _edges(placed, dx, dy)
            if sum(map(abs, start + box)) < FURTHEST:
                for slab in solid.near(*map(min, start[:2], box[:2]), *map(max, start[2:], box[2:])):
                    enters, leaves = crossing(one.OPS, slab, start, dx, dy, TOUCH)
                    found += [(row, slab.part, enters, overlaps(one.OPS, slab, box))] * (enters < leaves)
    return found


def _touches_of_many(scene: Scene, rows: Indices, solid: Solid, names: Names) -> list[tuple[int, int, float, bool]]:
    shapes = named_shapes(scene, rows, names, False)
    bounds, ways, areas = _swept(scene, shapes)
    slabs = solid.near_each(list(areas))
    box, (dx, dy) = bounds[:, slabs.area], ways[:, slabs.area]
    enters, leaves = crossing(many.OPS, slabs, box - (dx, dy, dx, dy), dx, dy, TOUCH)
    columns = shapes.rows[slabs.area], slabs.part, enters, overlaps(many.OPS, slabs, box)
    return arrays.each(enters < leaves, *columns)
