"""A stage's draw list. The first pass makes the rows of sprites in view; the second adds pieces, and orders all."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from flipcel.numeric import arrays, scalars
from flipcel.pixels.color import Rgba
from flipcel.render.drawlist import DrawList
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.draw.array_passes import keys_of, rows_in_view
from flipcel.stage.draw.entries import arranged, back_to_front, keys_that_matter
from flipcel.stage.draw.loading import passes_for
from flipcel.stage.geometry.pose import look, scrolling
from flipcel.stage.geometry.view import View, screen_map, to_screen, to_stage
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import listed

_idle: WeakKeyDictionary[Scene, list[Any]] = WeakKeyDictionary()
"""Each scene's passes, which keep memory between frames. They are taken out for use, so threads never share them."""


def draw_list(scene: Scene, view: View, by_y: bool, background: Rgba, ambient: int) -> DrawList:
    idle = _idle.get(scene) or _idle.setdefault(scene, [])
    kind = passes_for(scene)
    if not idle or type(passes := idle.pop()) is not kind:
        passes = kind()
    found = passes.find(scene, view, ambient, keys_that_matter(scene, by_y))
    columns = passes.finish(scene, view, ambient, arranged(scene, view, *found))
    idle.append(passes)
    return DrawList(int(view.width), int(view.height), background, view.smooth, scene.art.atlas, *columns)


@np.errstate(all="ignore")
def frontmost(scene: Scene, view: View, by_y: bool, x: float, y: float) -> int | None:
    """The row of the frontmost sprite that is drawn with a pixel at a place on the stage."""
    w, rows = scene.many, listed(rows_in_view(scene, view))
    if (order := back_to_front(keys_of(w, rows, keys_that_matter(scene, by_y)))) is not None:
        rows = rows[order]
    alpha, tint, _ = of_rows(look, w, rows, False)
    unpickable = [row for row, composite in scene.composites.items() if not composite._pickable]
    shapes = Shapes.of(scene, rows[(alpha * (tint >> 24) >= 0.5) & ~np.isin(rows, unpickable)], None, pixels=True)
    screen = to_screen(scalars, view, screen_map(scalars, view, False, 1.0, 1.0), x, y)
    centre_x, centre_y = (np.full(len(shapes.rows), (each + 1e-9) // 1 + 0.5) for each in screen)
    points = to_stage(arrays, view, screen_map(arrays, view, *of_rows(scrolling, w, shapes.rows)), centre_x, centre_y)
    found = shapes.rows[shapes.covers(scene.art, np.arange(len(shapes.rows)), *points)]
    return int(found[-1]) if len(found) else None
