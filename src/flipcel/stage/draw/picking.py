"""Which sprites are drawn at a pixel."""

import numpy as np

from flipcel.numeric import Values, arrays
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.draw.array_builder import keys_of, rows_in_view
from flipcel.stage.draw.array_rows import State
from flipcel.stage.draw.order import Found, back_to_front, with_front
from flipcel.stage.geometry.pose import circle, pose
from flipcel.stage.geometry.projection import Projection, to_stage
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices, listed


@np.errstate(all="ignore")
def drawn_at(scene: Scene, projection: Projection, screen_x: float, screen_y: float) -> Indices:
    """The rows of the sprites that have a pixel at a place in the picture, from back to front."""
    world, rows = scene.many, listed(rows_in_view(scene, projection))
    centre = [(each + 1e-9) // 1 + 0.5 for each in (screen_x, screen_y)]

    def points(rows: Indices) -> list[Values]:
        """The pixel's centre on the stage, as each sprite is scrolled, and rounded as its shape is."""
        state, (x, y, *_) = State.of_many(world, projection, rows), of_rows(pose, world, rows, not projection.smooth)
        place_x, place_y = to_stage(arrays, projection, state.lens, *centre)
        return [place_x + x - state.x, place_y + y - state.y]

    (point_x, point_y), (own_x, own_y, reach, _) = points(rows), of_rows(circle, world, rows)
    rows = rows[np.maximum(abs(point_x - own_x), abs(point_y - own_y)) <= reach + 1]
    if scene.composites:
        rows = rows[[row not in scene.composites or scene.composites[row]._pickable for row in rows.tolist()]]
    if not len(rows):
        return rows
    if (
        order := back_to_front(with_front(scene, projection, Found(rows, keys_of(scene, projection, rows))))
    ) is not None:
        rows = rows[order]
    state = State.of_many(world, projection, rows)
    shapes = Shapes.of(scene, rows[np.full(len(rows), state.alpha * (state.tint >> 24) >= 0.5)], None, pixels=True)
    return shapes.rows[shapes.covers(scene.art, np.arange(len(shapes.rows)), *points(shapes.rows))]
