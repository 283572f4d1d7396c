"""The base of sprites that draw as many pieces."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Self

from numpy.typing import ArrayLike

from flipcel.numeric import scalars
from flipcel.sheet.frame import Box, Point
from flipcel.stage.geometry.picture import Linear, untransformed
from flipcel.stage.geometry.projection import Lens, Projection, edges_for, placement
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.scene.pieces import Bands, Pieces
from flipcel.stage.scene.scene import Scene


class Composite(Sprite):
    """One row of the table, so it moves, turns, sorts, fades and attaches as any sprite does. See `scene/pieces.py`."""

    __slots__ = ("_releases",)
    _pickable = True
    """Whether `sprite_at` may return it."""

    def _join(self, scene: Scene, reach: float, given: Mapping[str, object], track: int | None = None) -> Self:
        """Go on stage with these attributes. No piece lies further than `reach` from its place, which may be inf."""
        scene.add(self, scene.blank_track() if track is None else track, 0.0, 0.0)
        scene.cells.use("composed")
        scene.cells.composite[self._row], scene.cells.reach[self._row] = True, reach
        scene.composites[self._row], self._releases = self, scene.art.releases
        self._start_with(given)
        return self

    def _placement_in(self, projection: Projection) -> tuple[float, float, Linear, Lens, bool]:
        return placement(scalars, self._scene.one, self._at(), self._place is not self._cells, projection)

    def _view_box(self, projection: Projection) -> tuple[float, float, float, float]:
        """The (left, top, right, bottom) in its own pixels that holds all that is in view; NaN if it is flat."""
        x, y, linear, (scroll_x, scroll_y, _, _), fixed = self._placement_in(projection)
        (left, top, right, bottom), x, y = edges_for(scalars, projection, fixed), x - scroll_x, y - scroll_y
        if linear == (1, 1, 0, 0):
            return left - x, top - y, right - x, bottom - y
        corners = ((across - x, down - y) for across in (left, right) for down in (top, bottom))
        us, vs = zip(*(untransformed(scalars, linear, *corner, math.nan) for corner in corners), strict=True)
        return min(us), min(vs), max(us), max(vs)

    def _pixel_size(self, projection: Projection) -> Point:
        """The width and height of a pixel of the picture, in its own pixels."""
        _, _, (scale_x, scale_y, _, _), (_, _, zoom, _), _ = self._placement_in(projection)
        return 1 / (abs(scale_x * zoom) or math.nan), 1 / (abs(scale_y * zoom) or math.nan)

    def _is_turned(self, projection: Projection) -> bool:
        """If so, its pieces would show seams: filtering softens their edges, or a pixel may fall between two."""
        if not (projection.angle or self._cells.turned):
            return False
        _, _, (_, _, angle, shear), (_, _, _, turn), _ = self._placement_in(projection)
        return bool((angle - turn) % 180 or shear)

    def _pieces(self, projection: Projection) -> Pieces:
        """What to draw, back to front, as contiguous `PIECE` records. It is called on each frame that shows it."""
        raise NotImplementedError

    def _bands(self) -> Bands | None:
        """Under `sort_by_y`, how the last pieces are split to sort among sprites. With None they sort as one."""
        return None

    def _box(self) -> Box | None:
        """Its (x, y, w, h) in its own pixels, for `bounds` and hits. With None it has its frame's shape."""
        return None

    def _draws_joined(self, projection: Projection, has_effect: bool) -> bool:
        """Whether its last pieces are drawn as one picture. If not, an effect acts on each. See `draw/joining.py`."""
        return False

    def _whole_box(self) -> Box | None:
        """The (x, y, w, h) in its own pixels that an effect takes for its frame. With None, that round its pieces."""
        return None

    def _debug_lines(self, projection: Projection) -> ArrayLike:
        """Rows of (x, y, x, y) on the stage, for `stage.debug` to draw."""
        return ()

    def _owners(self) -> Iterable[Hashable]:
        """The owners of the cels that it uses, which keeps them from being freed."""
        return ()

    def _forget_cels(self) -> None:
        """Called before `_pieces` when cel numbers that it has kept may no longer be valid."""
