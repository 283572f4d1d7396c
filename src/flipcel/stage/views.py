"""Views: sprites that show a stage through a camera of their own, and how the pointer sees through them."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Unpack

from flipcel.arguments import number
from flipcel.errors import MAX_STAGE_SIDE, FlipcelError
from flipcel.numeric import scalars
from flipcel.render.drawlist import DrawList
from flipcel.sheet import Sheet
from flipcel.sheet.frame import Box, Point
from flipcel.stage.base import BaseStage
from flipcel.stage.camera import Camera
from flipcel.stage.draw.joining import MARKER
from flipcel.stage.draw.picking import drawn_at
from flipcel.stage.draw.views import front_z
from flipcel.stage.geometry.picture import transformed, untransformed
from flipcel.stage.geometry.pose import pose, scrolling, sort_keys
from flipcel.stage.geometry.projection import Projection, to_screen, to_stage
from flipcel.stage.handles.composite import Composite
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.scene.pieces import Pieces, plain_pieces
from flipcel.stage.store.options import Number, SpriteOptions, SpriteTargets


class ViewTween(TweenTiming, SpriteTargets, total=False):
    w: Number
    h: Number


class View(Composite):
    """A sprite from `stage.add_view`. It shows a stage through its own camera, with its top left at `x, y`."""

    __slots__ = ("_camera", "_h", "_host", "_shown", "_shows_own_stage", "_size", "_w")

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[ViewTween]) -> Tween: ...

    def __init__(self, host: "ViewMethods", shown: "ViewMethods", w: float, h: float) -> None:
        self._host, self._shown, self._shows_own_stage = host, shown, shown is host
        self._resize(w, h)
        self._camera = Camera(shown._scene, self)

    @property
    def camera(self) -> Camera:
        """What part of the stage it shows. Its `to_stage` and `to_screen` count from the whole screen's top left."""
        return self._camera

    @property
    def w(self) -> float:
        """Its width, which is drawn in whole pixels."""
        return self._w

    @w.setter
    def w(self, value: float) -> None:
        self._resize(value, self._h)
        self._cells.reach[self._at()] = self._w + self._h

    @property
    def h(self) -> float:
        """Its height, which is drawn in whole pixels."""
        return self._h

    @h.setter
    def h(self, value: float) -> None:
        self._resize(self._w, value)
        self._cells.reach[self._at()] = self._w + self._h

    def _resize(self, w: float, h: float) -> None:
        self._w, self._h = _side(w, "w"), _side(h, "h")
        self._size = math.floor(self._w + 0.5), math.floor(self._h + 0.5)

    # Drawing

    @property
    def _is_opaque(self) -> bool:
        return self._shown.background[3] == 255

    @property
    def _shows(self) -> bool:
        return all(self._size) and bool(pose(scalars, self._scene.one, self._row, True, False)[5])

    @property
    def _depth(self) -> tuple[float, ...]:
        z, _, *orders = sort_keys(scalars, self._scene.one, self._row, True)
        return z, *orders

    def _draw_list(self) -> DrawList:
        return self._shown._draw_through(self._camera, not self._shows_own_stage)

    def _pieces(self, projection: Projection) -> Pieces:
        """One pixel holds its place among the rows. It never shows within a view of its own stage."""
        if not all(self._size) or (self._shows_own_stage and not projection.shows_fixed):
            return b""
        piece = plain_pieces(1)
        piece["cel"] = self._scene.art.cel(MARKER, None, MARKER)
        return piece

    def _owners(self) -> Iterable[Hashable]:
        return [MARKER]

    def _box(self) -> Box:
        return 0, 0, *self._size

    # Between the screen and its own pixels

    def _within(self, projection: Projection, x: float, y: float) -> Point:
        """Its own place for a place in a picture of the stage that it is on."""
        left, top, linear, lens, _ = self._placement_in(projection)
        x, y = to_stage(scalars, projection, lens, x, y)
        return untransformed(scalars, linear, x - left, y - top, math.nan)

    def _outer(self, screen_x: float, screen_y: float) -> Camera:
        """The camera that this view is itself seen through."""
        if self._shows_own_stage or scrolling(scalars, self._scene.one, self._at(), True)[0]:
            return self._host._outermost_camera(screen_x, screen_y)
        return self._host._camera_at(screen_x, screen_y)

    def _from_screen(self, screen_x: float, screen_y: float) -> Point:
        outer = self._outer(screen_x, screen_y)
        return self._within(outer._projection(), *outer._picture._from_screen(screen_x, screen_y))

    def _to_screen(self, x: float, y: float) -> Point:
        outer = self._outer(self._host.pointer.screen_x, self._host.pointer.screen_y)
        left, top, linear, lens, _ = self._placement_in(projection := outer._projection())
        dx, dy = transformed(scalars, linear, x, y)
        return outer._picture._to_screen(*to_screen(scalars, projection, lens, left + dx, top + dy))

    def _holds(self, screen_x: float, screen_y: float) -> bool:
        """Whether it shows at a place on the screen."""
        outer = self._outer(screen_x, screen_y)._picture
        if not self._shows or (isinstance(outer, View) and not outer._holds(screen_x, screen_y)):
            return False
        return _is_inside(self._size, *self._from_screen(screen_x, screen_y))

    def __repr__(self) -> str:
        return f"<View {self._w:g}x{self._h:g}{'' if self.alive else ', removed'}>"


class ViewMethods(BaseStage):
    """A part of `Stage`."""

    _added_views: tuple[View, ...] = ()
    _is_advanced_by_another = False

    def add_view(
        self, w: float, h: float, *, of: "ViewMethods | None" = None, **attributes: Unpack[SpriteOptions]
    ) -> View:
        """Add a sprite of `w` by `h` pixels that shows this stage, or another, through its own `camera`.

        A view of this stage is `fixed`, leaves out fixed sprites, and draws in front of all the others. Another stage
        advances with this one, and shares its keys, pointer and sound.
        """
        shown = self if of is None else of
        if not isinstance(shown, ViewMethods):
            raise FlipcelError(f"a view is of a Stage, not of {of!r}; make one with fc.Stage(width, height)")
        if self in shown._shown_stages():
            raise FlipcelError(f"cannot show {of!r}, which itself shows this stage; remove one of its views first")
        view = View(self, shown, w, h)
        view._join(self._scene, view.w + view.h, {"fixed": True, **attributes} if shown is self else attributes)
        self._added_views = (*self._views(), view)
        self._share_session()
        return view

    def sprite_at(self, x: float | None = None, y: float | None = None) -> Sprite | None:
        """The frontmost sprite in view with a pixel at that place on the stage, or under the pointer.

        It looks through views. Where one shows only another stage's background, the answer is the view.
        """
        if x is None and y is None:
            screen = self.pointer.screen_x, self.pointer.screen_y
            picture = (camera := self._outermost_camera(*screen))._picture
            if isinstance(picture, View) and not picture._holds(*screen):
                return None
            return self._sprite_in(camera, *picture._from_screen(*screen))
        place = number(x, "x"), number(y, "y")
        views = [view for view in self._views() if view._shows_own_stage] + self._viewers()
        cameras = [*(view.camera for view in views), self.camera]
        cameras = [each for each in cameras if _is_inside(each.view, *each._to_picture(*place))]
        camera = max(cameras, key=lambda each: each.zoom, default=self.camera)
        return self._sprite_in(camera, *camera._to_picture(*place), own_views=False)

    def advance(self, dt: float) -> None:
        """Let `dt` seconds pass, firing each event on the way. The stages that its views show advance too."""
        super().advance(dt)
        if self._added_views and not self._is_advanced_by_another:
            if shown := self._shown_stages(self._runs):
                self._share_session()
            for stage in shown:
                stage._is_advanced_by_another = True
                try:
                    stage.advance(dt)
                finally:
                    stage._is_advanced_by_another = False
            for stage in self, *shown:
                for view in stage._added_views:
                    view._camera._end_step()

    @property
    def sheets(self) -> list[Sheet]:
        """The sheets that its sprites, tiles and views show, or that its swarms would spawn with."""
        return list(dict.fromkeys(sheet for stage in (self, *self._shown_stages()) for sheet in stage._own_sheets()))

    def _views_to_draw(self, whole: bool) -> list[View]:
        if not self._added_views:
            return []
        return [view for view in self._views() if (whole or not view._shows_own_stage) and view._shows]

    def _views(self) -> tuple[View, ...]:
        for view in self._added_views:
            if view._row < 0:
                self._added_views = tuple(each for each in self._added_views if each is not view)
        return self._added_views

    def _viewers(self) -> list[View]:
        """The views through which the game's present screen shows this stage, if it is another."""
        running = self._session.stack[-1]
        if running is self or not isinstance(running, ViewMethods):
            return []
        showing = [running, *running._shown_stages()]
        return [view for stage in showing for view in stage._views() if view._shown is self and stage is not self]

    def _shown_stages(self, through: Callable[[View], bool] = lambda view: True) -> list["ViewMethods"]:
        """The other stages that its views show, directly or not, each once. `through` chooses among the views."""
        found = [self]
        for stage in found:
            found += dict.fromkeys(view._shown for view in stage._views() if view._shown not in found and through(view))
        return found[1:]

    def _runs(self, view: View) -> bool:
        """Whether a view's stage advances. A level stands still under a pushed screen, even one with a map of it."""
        return view._shown not in self._session.stack

    def _share_session(self) -> None:
        """Bring those stages into this game. A running one that this stage is about to join is left as it is."""
        for stage in self._shown_stages():
            if stage._session is not self._session and (self._session.started or not stage._session.started):
                self._adopt(stage, None)

    def _outermost_camera(self, screen_x: float, screen_y: float) -> Camera:
        """The camera that shows it with its fixed sprites: its own, or that of another stage's view."""
        viewers = self._viewers()
        return _frontmost(viewers, screen_x, screen_y) or (viewers[0].camera if viewers else self.camera)

    def _camera_at(self, screen_x: float, screen_y: float) -> Camera:
        """The camera through which its world shows at a place on the screen."""
        own = [view for view in self._views() if view._shows_own_stage]
        return _frontmost(own, screen_x, screen_y) or self._outermost_camera(screen_x, screen_y)

    def _to_stage(self, screen_x: float, screen_y: float) -> Point:
        return self._camera_at(screen_x, screen_y).to_stage(screen_x, screen_y)

    def _sprite_in(self, camera: Camera, x: float, y: float, own_views: bool = True) -> Sprite | None:
        """The frontmost sprite at a place in a camera's picture."""
        whole = not (isinstance(camera._picture, View) and camera._picture._shows_own_stage)
        projection = camera._projection(self.sort_by_y, whole)
        projection = projection._replace(front_z=front_z(self._views_to_draw(whole)))
        for row in drawn_at(self._scene, projection, x, y)[::-1].tolist():
            sprite: Sprite = self._scene.sprite(row)
            if not isinstance(sprite, View):
                return sprite
            if not sprite._shows_own_stage:
                if found := sprite._shown._sprite_in(sprite.camera, *sprite._within(projection, x, y)):
                    return found
                if sprite._shown.background[3]:
                    return sprite
            elif whole and own_views:
                return self._sprite_in(sprite.camera, *sprite._within(projection, x, y))
        return None


def _frontmost(views: list[View], screen_x: float, screen_y: float) -> Camera | None:
    """The camera of the view that is in front at a place on the screen."""
    there = [view for view in views if view._holds(screen_x, screen_y)]
    return max(there, key=lambda view: view._depth).camera if there else None


def _is_inside(size: tuple[int, int], x: float, y: float) -> bool:
    return 0 <= x < size[0] and 0 <= y < size[1]


def _side(value: float, name: str) -> float:
    """Below 0, as in a tween that overshoots, a view is empty."""
    if number(value, f"a view's {name}") > MAX_STAGE_SIDE:
        raise FlipcelError(f"a view's {name} must be at most {MAX_STAGE_SIDE:,} px, not {value!r}")
    return max(float(value), 0)
