"""The base of sprites that draw as many pieces."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

from flipcel.numeric import scalars
from flipcel.sheet.frame import Box
from flipcel.stage.geometry.picture import turned
from flipcel.stage.geometry.pose import pose, scrolling
from flipcel.stage.geometry.view import View, screen_map, to_stage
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

    def _view_box(self, view: View) -> tuple[float, float, float, float]:
        """The (left, top, right, bottom) in its own pixels that holds all that is in view; NaN if it is flat."""
        w, row, attached = self._scene.one, self._row, self._place is not self._cells
        x, y, scale_x, scale_y, angle, _ = pose(scalars, w, row, attached, not view.smooth)
        mapping = screen_map(scalars, view, *scrolling(scalars, w, row, attached))
        left, top = to_stage(scalars, view, mapping, 0.0, 0.0)
        half_x, half_y = view.width / 2 / mapping[2], view.height / 2 / mapping[2]
        u, v = turned(scalars, left + half_x - x, top + half_y - y, -angle)
        if angle:
            half_x = half_y = (half_x**2 + half_y**2) ** 0.5
        across, down = 1 / (scale_x or float("nan")), 1 / (scale_y or float("nan"))
        u, v, half_x, half_y = u * across, v * down, half_x * abs(across), half_y * abs(down)
        return u - half_x, v - half_y, u + half_x, v + half_y

    def _pieces(self, view: View) -> Pieces:
        """What to draw, back to front, as contiguous `PIECE` records. It is called on each frame that shows it."""
        raise NotImplementedError

    def _bands(self) -> Bands | None:
        """Under `sort_by_y`, how the last pieces are split to sort among sprites. With None they sort as one."""
        return None

    def _box(self) -> Box | None:
        """Its (x, y, w, h) in its own pixels, for `bounds` and hits. With None it has its frame's shape."""
        return None

    def _debug_lines(self, view: View) -> Any:
        """Rows of (x, y, x, y) on the stage, for `stage.debug` to draw."""
        return ()

    def _owners(self) -> Iterable[Hashable]:
        """The owners of the cels that it uses, which keeps them from being freed."""
        return ()

    def _forget_cels(self) -> None:
        """Called before `_pieces` when cel numbers that it has kept may no longer be valid."""
