"""The diamonds or hexagons of a grid that is not orthogonal, as solids. They serve for hits."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from flipcel.maps.model import TileLayer
from flipcel.stage.solids.cutting import cut
from flipcel.stage.solids.grid import GridSolid
from flipcel.stage.solids.slabs import Slab, stacked
from flipcel.stage.store.rows import Floats


@dataclass(eq=False)
class SlantedSolid(GridSolid):
    layer: TileLayer = field(kw_only=True)

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Slab]:
        grid, (first_column, first_row), across, down = self.layer.grid, self.layer.first, self.scale_x, self.scale_y
        box = grid.bounds((first_column, first_row, first_column + self._columns, first_row + self._rows))
        x, y, found = self.x - box[0] * across, self.y - box[1] * down, []
        span = grid.span((left - x) / across, (top - y) / down, (right - x) / across, (bottom - y) / down)
        for row in range(max(span[1] - first_row, 0), min(span[3] - first_row, self._rows)):
            for column in range(max(span[0] - first_column, 0), min(span[2] - first_column, self._columns)):
                if self.lines[row][column] >= 0:
                    cell_x, cell_y = grid.corner(column + first_column, row + first_row)
                    points = [(x + (cell_x + dx) * across, y + (cell_y + dy) * down) for dx, dy in grid.outline]
                    found += [slab._replace(part=row * self._columns + column) for slab in cut(points, closed=True)]
        return found

    def near_each(self, areas: Sequence[Floats]) -> Slab:
        found = [self.near(*area) for area in np.transpose(areas).tolist()]
        area = np.repeat(np.arange(len(found)), [len(each) for each in found])
        return stacked([slab for each in found for slab in each])._replace(area=area)
