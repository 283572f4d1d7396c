"""The shapes that sprites have on the stage: parallelograms, each a corner and its two edges."""

from typing import NamedTuple

import numpy as np

from flipcel.numeric import Ops, Values, arrays
from flipcel.render.atlas import LEFT, PAGE, TOP
from flipcel.stage.animation.art import FLIPS, Art
from flipcel.stage.geometry.picture import Linear, baked_cel, box_map, cel_at, nudged, shown_angle, starting_at
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices, Mask

_TOUCHING = 1e-4


def parallelogram(ops: Ops, frame: Values, box: Values, linear: Linear, snapped: bool) -> Values:
    """(x, y, across_x, across_y, down_x, down_y) from the sprite's place.

    `frame` is the untrimmed (left, top, width, height) about the pivot, and `box` an (x, y, w, h) within it.
    """
    a, b, c, d, e, f = starting_at(box_map(ops, frame, linear, snapped), box[0], box[1])
    return e, f, a * box[2], b * box[2], c * box[3], d * box[3]


def has_area(shape: Values) -> Values:
    x, y, across_x, across_y, down_x, down_y = shape
    area = abs(across_x * down_y - across_y * down_x)
    return (area > 0) & (area + abs(x) + abs(y) < 1e30)


def corners(ops: Ops, shape: Values) -> Values:
    """The upright (left, top, right, bottom) round a shape."""
    x, y, across_x, across_y, down_x, down_y = shape
    left = x + ops.minimum(across_x, 0.0) + ops.minimum(down_x, 0.0)
    top = y + ops.minimum(across_y, 0.0) + ops.minimum(down_y, 0.0)
    return left, top, left + (abs(across_x) + abs(down_x)), top + (abs(across_y) + abs(down_y))


def separated(first: Values, second: Values) -> Values:
    """Two convex shapes are apart if their shadows across some edge are."""
    edges = first[2:4], first[4:6], second[2:4], second[4:6]
    between_x = first[0] - second[0] + (first[2] + first[4] - second[2] - second[4]) / 2
    between_y = first[1] - second[1] + (first[3] + first[5] - second[3] - second[5]) / 2
    apart = False
    for x, y in edges:
        shadows = 0.0
        for edge_x, edge_y in edges:
            shadows = shadows + abs(x * edge_y - y * edge_x)
        apart = apart | (abs(x * between_y - y * between_x) >= shadows / 2 - _TOUCHING * (x * x + y * y) ** 0.5)
    return apart


class Shapes(NamedTuple):
    """The shapes of an array of sprites. Those that cannot hit anything are left out."""

    rows: Indices
    positions: Indices
    """Of each among the rows that were given."""
    values: Floats
    """Six rows, as `parallelogram` gives them, on the stage."""
    cels: Indices | None
    """The cels whose stored pixels fill the shapes, with -1 for a solid one. None if all are solid."""

    @classmethod
    def of(cls, scene: Scene, rows: Indices, box: str | None, pixels: bool) -> "Shapes":
        """`rows` hold living sprites. Call it with NumPy's warnings off, since their columns may hold NaN."""
        world, cels, filled = scene.many, scene.many.cels, pixels and box is None
        x, y, scale_x, scale_y, angle, visible, shear = of_rows(pose, world, rows, not cels.smooth)
        cel = cel_at(arrays, world, rows)
        if filled:
            cel, angle = baked_cel(arrays, world, cel, scale_x, scale_y, angle)
            part = [each[cel] for each in (cels.stored_x, cels.stored_y, cels.stored_width, cels.stored_height)]
        else:
            angle, index = shown_angle(arrays, world, cel, angle), scene.art.box(box)
            part = list(cels.boxes[:, index].take(cel, axis=0).T)
        frame = [each[cel] for each in (cels.left, cels.top, cels.width, cels.height)]
        if box is None and world.columns.composed:
            for position in np.flatnonzero(world.columns.composite[rows]).tolist():
                if own := scene.composites[rows.item(position)]._box():
                    for column, value in zip([cel, *frame, *part], (-1, *own, 0, 0, *own[2:]), strict=True):
                        column[position] = value
        values = np.empty((6, len(rows)))
        for index, each in enumerate(
            parallelogram(arrays, frame, part, (scale_x, scale_y, angle, shear), not cels.smooth)
        ):
            values[index] = each
        values[0] += x
        values[1] += y
        kept = (has_area(values) & visible).nonzero()[0]
        return cls(rows[kept], kept, values.take(kept, axis=1), cel[kept].astype(np.intp) if filled else None)

    def bounds(self) -> Floats:
        """Rows of left, top, right and bottom."""
        return np.array(corners(arrays, self.values))

    def covers(self, art: Art, which: Indices, x: Floats, y: Floats) -> Mask:
        """Whether shape `which` has a pixel at each point."""
        cels = np.full(len(self.rows), -1) if self.cels is None else self.cels
        width, height = (
            np.where(cels < 0, 1, each[cels]) for each in (art.cels.arrays.stored_width, art.cels.arrays.stored_height)
        )
        e, f, across_x, across_y, down_x, down_y = self.values
        a, b, c, d, e, f = nudged(
            (across_x / width, across_y / width, down_x / height, down_y / height, e, f), width + height
        )
        area = a * d - b * c
        inverse = np.array([d / area, -c / area, -b / area, a / area, e, f]).take(which, axis=1)
        x, y = x - inverse[4], y - inverse[5]
        u, v = inverse[0] * x + inverse[1] * y, inverse[2] * x + inverse[3] * y
        inside: Mask = (u >= 0) & (v >= 0) & (u < width.take(which)) & (v < height.take(which))
        table = art.atlas.frames.values.take(np.maximum(cels, 0) * FLIPS, axis=0)
        pages = np.where(cels < 0, -1, table[:, PAGE])
        for page in set(pages.tolist()) - {-1}:
            here = (inside & (pages == page).take(which)).nonzero()[0]
            left, top = table[which[here], LEFT : TOP + 1].T
            inside[here] = art.atlas.pages[page][top + v[here].astype(int), left + u[here].astype(int), 3] > 0
        return inside
