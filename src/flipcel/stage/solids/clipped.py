"""A grid of tiles that ends part of the way through its outer cells, as an LDtk layer does at its level's edges."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from flipcel.stage.solids.grid import GridSolid
from flipcel.stage.solids.slabs import Edges, Reached, Slab
from flipcel.stage.store.rows import Floats


@dataclass(eq=False)
class ClippedSolid(GridSolid):
    """Slabs outside `edges` are left out, and those that cross them are cut there, unless they slope."""

    edges: Edges = field(kw_only=True)
    """On the stage."""

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Slab]:
        found = []
        left_edge, top_edge, right_edge, bottom_edge = self.edges
        for slab in super().near(left, top, right, bottom):
            if slab.right > left_edge and slab.bottom > top_edge and slab.left < right_edge and slab.top < bottom_edge:
                corner = max(slab.left, left_edge), max(slab.top, top_edge)
                cut = Slab(*corner, min(slab.right, right_edge), min(slab.bottom, bottom_edge), *slab[4:])
                found.append(slab if slab.sloped else cut)
        return found

    def near_each(self, areas: Sequence[Floats]) -> Slab:
        slabs, (left, top, right, bottom) = super().near_each(areas), self.edges
        slabs = slabs.take((slabs.right > left) & (slabs.bottom > top) & (slabs.left < right) & (slabs.top < bottom))
        return slabs._replace(
            left=np.where(slabs.sloped, slabs.left, np.maximum(slabs.left, left)),
            top=np.where(slabs.sloped, slabs.top, np.maximum(slabs.top, top)),
            right=np.where(slabs.sloped, slabs.right, np.minimum(slabs.right, right)),
            bottom=np.where(slabs.sloped, slabs.bottom, np.minimum(slabs.bottom, bottom)),
        )

    def short_cut(self, x: float, y: float, body: Edges, dx: float, dy: float) -> Reached | None:
        """It takes cells as whole, which is right only for a move that stays clear of the edges."""
        left, top, right, bottom = self.edges
        is_clear_across = left + 1 < x + body[0] - abs(dx) and x + body[2] + abs(dx) < right - 1
        is_clear_down = top + 1 < y + body[1] - abs(dy) and y + body[3] + abs(dy) < bottom - 1
        return super().short_cut(x, y, body, dx, dy) if is_clear_across and is_clear_down else None
