"""The shapes that sprites have on the stage."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from flipcel.render.atlas import HEIGHT, LEFT, PAGE, TOP, WIDTH
from flipcel.stage.cels import FLIPS, Cels
from flipcel.stage.pose import Affine, Pose
from flipcel.stage.table import Floats, Indices, Mask

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene


@dataclass
class Shapes:
    """Parallelograms on the stage: `maps` takes each rectangle from (0, 0) to `sizes` there."""

    rows: Indices
    positions: Indices
    maps: Floats
    sizes: Floats
    frames: Indices | None
    """Rows of the atlas's frame table whose pixels fill the rectangles; None if they are solid."""

    @classmethod
    def of(cls, scene: "Scene", rows: Indices, box: str | None, pixels: bool) -> "Shapes":
        """The shapes of those of these living sprites that can hit anything."""
        pose = Pose(scene, rows)
        cels, frames = pose.cels, None
        if pixels and box is None:
            cel, angle = pose.picture()
            frames = cel.astype(np.intp) * FLIPS
            corner = cels.fact("stored_x", cel), cels.fact("stored_y", cel)
            sizes = cels.atlas.frames.values[frames, WIDTH : HEIGHT + 1].T.astype(np.float64)
        else:
            cel, angle = pose.cel, pose.shown_angle
            boxes = cels.boxes(box).take(cel, axis=0).T
            corner, sizes = (boxes[0], boxes[1]), boxes[2:]
        shape = pose.frame_map(cel, angle, snapped=True).starting_at(*corner)
        maps = np.empty((6, len(rows)))
        for index, values in enumerate(shape._replace(e=shape.e + pose.place("x"), f=shape.f + pose.place("y"))):
            maps[index] = values
        area = np.abs(maps[0] * maps[3] - maps[1] * maps[2]) * sizes[0] * sizes[1]
        kept = ((area > 0) & (area + np.abs(maps[4]) + np.abs(maps[5]) < 1e30) & pose["visible"]).nonzero()[0]
        frames = None if frames is None else frames[kept]
        return cls(rows[kept], kept, maps.take(kept, axis=1), sizes.take(kept, axis=1), frames)

    def edges(self) -> tuple[Floats, Floats]:
        """The two edges that leave the first corner, each as rows of x and y."""
        return self.maps[:2] * self.sizes[0], self.maps[2:4] * self.sizes[1]

    def bounds(self) -> Floats:
        across, down = self.edges()
        least = self.maps[4:] + np.minimum(across, 0) + np.minimum(down, 0)
        return np.concatenate([least, self.maps[4:] + np.maximum(across, 0) + np.maximum(down, 0)])

    def covers(self, cels: Cels, which: Indices, x: Floats, y: Floats) -> Mask:
        """Whether shape `which` has a pixel at each point."""
        a, b, c, d, e, f = Affine(*self.maps).nudged(self.sizes.sum(axis=0))
        area = a * d - b * c
        inverse = np.array([d / area, -c / area, -b / area, a / area, e, f]).take(which, axis=1)
        x, y = x - inverse[4], y - inverse[5]
        u, v = inverse[0] * x + inverse[1] * y, inverse[2] * x + inverse[3] * y
        inside: Mask = (u >= 0) & (v >= 0) & (u < self.sizes[0].take(which)) & (v < self.sizes[1].take(which))
        if self.frames is not None:
            table = cels.atlas.frames.values.take(self.frames, axis=0)
            for page in np.unique(table[:, PAGE]):
                here = (inside & (table[:, PAGE] == page).take(which)).nonzero()[0]
                left, top = table[which[here], LEFT : TOP + 1].T
                inside[here] = cels.atlas.pages[page][top + v[here].astype(int), left + u[here].astype(int), 3] > 0
        return inside
