"""The camera: what part of a stage shows in a picture, which is the stage's own or a view's."""

import math
from collections.abc import Iterable
from typing import Protocol

from flipcel.arguments import number, numbers, positive
from flipcel.numeric import scalars
from flipcel.playback.clock import REAL
from flipcel.sheet.frame import Box, Point
from flipcel.sheet.time import FLICKS
from flipcel.stage.draw.draw_list import Builders
from flipcel.stage.following import Following
from flipcel.stage.geometry.picture import cos_sin
from flipcel.stage.geometry.projection import Projection, to_screen, to_stage, world_lens, zoomed
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.handles.sprites import Sprites
from flipcel.stage.scene.scene import Scene
from flipcel.strict import Strict

_SHAKES_A_SECOND = 30


class Picture(Protocol):
    """What a camera fills, and where that is on the screen."""

    @property
    def _size(self) -> tuple[int, int]: ...

    def _from_screen(self, screen_x: float, screen_y: float) -> Point: ...

    def _to_screen(self, x: float, y: float) -> Point: ...


class Camera(Strict):
    """What part of the world a stage or a view shows. Tiles never part, however it zooms and turns."""

    __slots__ = ("_angle", "_bounds", "_builders", "_following", "_picture", "_place", "_scene", "_shake", "_zoom")

    def __init__(self, scene: Scene, picture: Picture) -> None:
        self._scene, self._picture = scene, picture
        self._place, self._zoom, self._angle = [0.0, 0.0], 1.0, 0.0
        self._following: Following | None = None
        self._bounds: tuple[float, ...] | None = None
        self._shake = 0.0, 0.0, 0.0
        self._builders: Builders = []

    @property
    def view(self) -> tuple[int, int]:
        """The width and height of its picture."""
        return self._picture._size

    @property
    def x(self) -> float:
        """How far the view has scrolled right, in pixels. Writing it stops following."""
        self._catch_up()
        return self._inside(0, self._place[0])

    @x.setter
    def x(self, value: float) -> None:
        self._scroll_to(0, number(value, "camera.x"))

    @property
    def y(self) -> float:
        """How far the view has scrolled down, in pixels. Writing it stops following."""
        self._catch_up()
        return self._inside(1, self._place[1])

    @y.setter
    def y(self, value: float) -> None:
        self._scroll_to(1, number(value, "camera.y"))

    @property
    def zoom(self) -> float:
        """Enlargement about the view's centre. Writing it ends the zooming of a `follow`."""
        self._catch_up()
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        self._zoom = positive(value, "camera.zoom")
        if self._following:
            self._following.zoom_range = None

    @property
    def angle(self) -> float:
        """Degrees clockwise that the view is turned about its centre, so that the world turns the other way."""
        return self._angle

    @angle.setter
    def angle(self, value: float) -> None:
        self._angle = number(value, "camera.angle")

    @property
    def rect(self) -> Box:
        """The (x, y, w, h) of the world that shows. When the view is turned, it is the upright box round that."""
        shown = self._projection()
        x, y, _, _ = world_lens(shown)
        return x + shown.left, y + shown.top, shown.right - shown.left, shown.bottom - shown.top

    @property
    def bounds(self) -> tuple[float, ...] | None:
        """An (x, y, w, h) that the view stays inside, or is centred on if it is larger. None for no limit."""
        return self._bounds

    @bounds.setter
    def bounds(self, value: Box | None) -> None:
        self._bounds = None if value is None else numbers(value, "camera.bounds", 4)

    def follow(
        self,
        sprites: Sprite | Sprites | Iterable[Sprite | Sprites] | None,
        *,
        lag: float = 0,
        dead_zone: tuple[float, float] | None = None,
        margin: float = 0,
        zoom: tuple[float, float] | None = None,
    ) -> None:
        """Centre on a sprite, or on the middle of several, and keep with it. None stops that.

        `lag` is the seconds that the camera trails by. `dead_zone` is a (w, h) in which the middle moves freely.
        With `zoom=(least, most)`, it zooms to hold the places of them all, and `margin` pixels of the world round each.
        """
        following = None if sprites is None else Following(self._scene, sprites, lag, dead_zone, margin, zoom)
        self._place, self._following = [self.x, self.y], following
        if following:
            following.start((self._place[0] + self.view[0] // 2, self._place[1] + self.view[1] // 2))
            self._zoom = following.fitting_zoom(self.view, self._angle) or self._zoom

    def shake(self, pixels: float = 4, seconds: float = 0.3) -> None:
        """Jolt the view by up to that many pixels, dying away, and never past `bounds`. It is the same on each run."""
        self._shake = number(pixels, "pixels"), self._scene.clock.now[REAL], positive(seconds, "seconds") * FLICKS

    def to_stage(self, screen_x: float, screen_y: float) -> Point:
        """The place on the stage that shows at a place on the screen."""
        x, y = self._picture._from_screen(number(screen_x, "a place"), number(screen_y, "a place"))
        shown = self._projection()
        return to_stage(scalars, shown, world_lens(shown), x, y)

    def to_screen(self, x: float, y: float) -> Point:
        """The place on the screen that shows a place on the stage."""
        return self._picture._to_screen(*self._to_picture(number(x, "a place"), number(y, "a place")))

    def _to_picture(self, x: float, y: float) -> Point:
        shown = self._projection()
        return to_screen(scalars, shown, world_lens(shown), x, y)

    def _projection(self, sort_by_y: bool = False, shows_fixed: bool = True) -> Projection:
        self._catch_up()
        smooth, zoom, (x, y), following = self._scene.one.cels.smooth, self._zoom, self._place, self._following
        sprite_steps = 0.0 if smooth else float(math.ceil(zoom))
        # The scroll is in the screen's pixels, or in the steps of a followed sprite, which would otherwise tremble.
        steps = sprite_steps if following or smooth else zoom
        width, height = self._picture._size
        if following and following.trails and not smooth and (centre := following.drawn_centre(steps)):
            x, y = centre[0] - width // 2, centre[1] - height // 2
        pixels, began, length = self._shake
        if (passed := self._scene.clock.now[REAL] - began) < length:
            beat, strength = passed * _SHAKES_A_SECOND // FLICKS, pixels * (1 - passed / length)
            x = self._inside(0, x) + strength * math.cos(beat * 2.4)
            y = self._inside(1, y) + strength * math.cos(beat * 3.9 + 1)
        if self._bounds:
            x, y = self._inside(0, x, steps), self._inside(1, y, steps)
        (left, right), (top, bottom) = self._span(0, True), self._span(1, True)
        return Projection(
            *(x, y, zoom, self._angle % 360, float(width), float(height), left, top, right, bottom),
            *(steps, sprite_steps, smooth, bool(sort_by_y), shows_fixed, id(self)),
        )

    def _end_step(self) -> None:
        """Trail after the followed sprites."""
        if (following := self._following) and following.trails:
            share = following.elapse()
            if fitting := following.fitting_zoom(self.view, self._angle):
                self._zoom = fitting * (self._zoom / fitting) ** share
            following.settle(math.ceil(self._zoom))

    def _catch_up(self) -> None:
        """Follow what has moved since the last step, as far as that takes no time."""
        if (following := self._following) and (centre := following.centre()):
            width, height = size = self._picture._size
            self._place[:] = centre[0] - width // 2, centre[1] - height // 2
            if following.zoom_range and not following.lag:
                self._zoom = following.fitting_zoom(size, self._angle) or self._zoom

    def _scroll_to(self, axis: int, value: float) -> None:
        if self._following:
            self.follow(None)
        self._place[axis] = value

    def _span(self, axis: int, drawn: bool) -> tuple[float, float]:
        """Along one axis, where the world that shows begins and ends, less the scroll."""
        sizes, zoom = self._picture._size, self._zoom
        if zoom == 1 and not self._angle:
            return 0.0, float(sizes[axis])
        size = turned_size = sizes[axis]
        if self._angle:
            cos, sin = cos_sin(scalars, self._angle)
            turned_size = abs(cos) * size + abs(sin) * sizes[1 - axis]
        origin = zoomed(scalars, 0.0, size, zoom) if drawn else size / 2 * (1 - zoom)
        return ((size - turned_size) / 2 - origin) / zoom, ((size + turned_size) / 2 - origin) / zoom

    def _inside(self, axis: int, scroll: float, steps: float = 0) -> float:
        """The nearest scroll that keeps the view within the bounds, also once it is rounded to any `steps` a pixel."""
        if self._bounds is None:
            return scroll
        start, end = self._span(axis, bool(steps))
        least, most = self._bounds[axis] - start, self._bounds[axis] + self._bounds[axis + 2] - end
        if steps and (first := -((1e-9 - least * steps) // 1)) <= most * steps + 1e-9:
            least, most = first / steps, (most * steps + 1e-9) // 1 / steps
        if least > most:
            return (least + most) / 2
        return least if scroll < least else most if scroll > most else scroll

    def __repr__(self) -> str:
        return f"<Camera at ({self.x:g}, {self.y:g}), zoom {self.zoom:g}>"
