"""A stage's draw list. The first pass makes the rows of sprites in view; the second adds pieces, and orders all."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from flipcel import kernels
from flipcel.numeric import arrays, scalars
from flipcel.pixels.color import Rgba
from flipcel.render.drawlist import DrawList
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.draw.array_passes import ArrayPasses, keys_of, rows_in_view
from flipcel.stage.draw.array_sorting import back_to_front
from flipcel.stage.draw.entries import arranged, keys_that_matter
from flipcel.stage.geometry.pose import circle, look, scrolling
from flipcel.stage.geometry.view import View, screen_map, to_screen, to_stage
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices, listed

KERNELS = "flipcel.stage.draw.compiled.passes"
_idle: WeakKeyDictionary[Scene, list[Any]] = WeakKeyDictionary()
"""Each scene's passes, which keep memory between frames. They are taken out for use, so threads never share them."""


def draw_list(scene: Scene, view: View, by_y: bool, background: Rgba, ambient: int) -> DrawList:
    idle = _idle.get(scene) or _idle.setdefault(scene, [])
    kind = compiled.CompiledPasses if (compiled := kernels.load(KERNELS)) else ArrayPasses
    if not idle or type(passes := idle.pop()) is not kind:
        passes = kind()
    found = passes.find(scene, view, ambient, wanted_keys := keys_that_matter(scene, by_y))
    columns = passes.finish(scene, view, ambient, arranged(scene, view, wanted_keys, found, passes.sort))
    idle.append(passes)
    return DrawList(int(view.width), int(view.height), background, view.smooth, scene.art.atlas, *columns)


@np.errstate(all="ignore")
def frontmost(scene: Scene, view: View, by_y: bool, x: float, y: float) -> int | None:
    """The row of the frontmost sprite that is drawn with a pixel at a place on the stage."""
    w, rows = scene.many, listed(rows_in_view(scene, view))
    screen = to_screen(scalars, view, screen_map(scalars, view, False, 1.0, 1.0), x, y)
    centre = [(each + 1e-9) // 1 + 0.5 for each in screen]

    def points(rows: Indices) -> list[Any]:
        """The pixel's centre on the stage, as each sprite is scrolled."""
        mapping = screen_map(arrays, view, *of_rows(scrolling, w, rows))
        return [np.full(len(rows), each) for each in to_stage(arrays, view, mapping, *centre)]

    (point_x, point_y), (own_x, own_y, reach, _) = points(rows), of_rows(circle, w, rows)
    rows = rows[np.maximum(abs(point_x - own_x), abs(point_y - own_y)) <= reach + 1]
    if scene.composites:
        rows = rows[[row not in scene.composites or scene.composites[row]._pickable for row in rows.tolist()]]
    if not len(rows):
        return None
    if (order := back_to_front(keys_of(w, rows, keys_that_matter(scene, by_y)))) is not None:
        rows = rows[order]
    alpha, tint, _ = of_rows(look, w, rows, False)
    shapes = Shapes.of(scene, rows[np.full(len(rows), alpha * (tint >> 24) >= 0.5)], None, pixels=True)
    found = shapes.rows[shapes.covers(scene.art, np.arange(len(shapes.rows)), *points(shapes.rows))]
    return int(found[-1]) if len(found) else None
