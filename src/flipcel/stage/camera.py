"""The camera."""

import math

from flipcel.arguments import number, numbers, pair, positive
from flipcel.errors import FlipcelError
from flipcel.numeric import scalars
from flipcel.playback.clock import REAL
from flipcel.sheet.time import FLICKS
from flipcel.stage.geometry.view import View, screen_map, to_screen, to_stage, zoomed
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.scene.scene import Scene
from flipcel.stage.screen import Screen

_SHAKES_A_SECOND = 30
_SLACK = 0.7183
"""How far the true distance to the followed sprite may stray from the one that is drawn, in pixels.

It is no round number, so that no round speed and lag settle on the very edge.
"""


class _Trail:
    """Along one axis, the point that the camera centres on as it follows a sprite."""

    def __init__(self, place: float, lag: float, dead_zone: float) -> None:
        self.lag, self._reach = lag * FLICKS, dead_zone / 2
        self.aim = self.centre = place
        self._drawn = (place + 0.5) // 1
        self._gap, self._drawn_for = 0.0, place

    def move(self, place: float, flicks: float) -> None:
        """Follow a sprite that has gone to a place, at an even pace, in that much time."""
        aim = min(max(self.aim, place - self._reach), place + self._reach)
        if not self.lag:
            self.centre = aim
        elif flicks:
            # The exact answer, so that at a steady speed it trails by speed times lag, whatever the size of a step.
            behind = (aim - self.aim) * self.lag / flicks
            self.centre = aim - behind + (self.centre - self.aim + behind) * math.exp(-flicks / self.lag)
        else:
            return
        self.aim = aim

    def drawn(self, place: float) -> float:
        """`centre` in whole pixels: a steady gap from the sprite as drawn, and never a step against its own way."""
        gap = self._gap if abs(place - self.centre - self._gap) <= _SLACK else (place - self.centre + 0.5) // 1
        wanted = (place + 0.5) // 1 - gap
        return wanted if (wanted - self._drawn) * (self.centre - self._drawn_for) > 0 else self._drawn

    def end_step(self, place: float) -> None:
        """Keep what is drawn now, for the next step to go on from."""
        self._drawn, self._drawn_for = self.drawn(place), self.centre
        self._gap = (place + 0.5) // 1 - self._drawn


class Camera:
    """What part of the world a stage shows. Zoom enlarges the finished picture, so tiles never part."""

    __slots__ = ("_bounds", "_place", "_scene", "_screen", "_shake", "_target", "_time", "_trails", "_zoom")

    def __init__(self, scene: Scene, screen: Screen) -> None:
        self._scene, self._screen = scene, screen
        self._place = [0.0, 0.0]
        self._zoom, self._time = 1.0, [0.0, 0.0]
        self._target: Sprite | None = None
        self._trails: list[_Trail] = []
        self._bounds: tuple[float, ...] | None = None
        self._shake = 0.0, 0.0, 0.0

    @property
    def view(self) -> tuple[int, int]:
        """The stage's width and height."""
        return self._screen._size

    @property
    def x(self) -> float:
        """How far the view has scrolled right, in pixels. Writing it stops following."""
        return self._inside(0, self._scrolled(0))

    @x.setter
    def x(self, value: float) -> None:
        self._scroll_to(0, number(value, "camera.x"))

    @property
    def y(self) -> float:
        """How far the view has scrolled down, in pixels. Writing it stops following."""
        return self._inside(1, self._scrolled(1))

    @y.setter
    def y(self, value: float) -> None:
        self._scroll_to(1, number(value, "camera.y"))

    @property
    def zoom(self) -> float:
        """Enlargement about the view's centre."""
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        self._zoom = positive(value, "camera.zoom")

    @property
    def bounds(self) -> tuple[float, ...] | None:
        """An (x, y, w, h) that the view stays inside, or is centred on if it is larger. None for no limit."""
        return self._bounds

    @bounds.setter
    def bounds(self, value: tuple[float, float, float, float] | None) -> None:
        self._bounds = None if value is None else numbers(value, "camera.bounds", 4)

    def follow(self, sprite: Sprite | None, *, lag: float = 0, dead_zone: tuple[float, float] | None = None) -> None:
        """Centre on a sprite and keep with it, or stop with None.

        `lag` is the seconds that the camera trails by. `dead_zone` is a (w, h) in which the sprite moves freely.
        """
        if sprite is not None and not (isinstance(sprite, Sprite) and sprite._scene is self._scene):
            raise FlipcelError(f"the camera follows one Sprite of its own stage, not {sprite!r}")
        zone = (0.0, 0.0) if dead_zone is None else pair(dead_zone, "dead_zone")
        if min(number(lag, "lag"), *zone) < 0:
            raise FlipcelError(f"lag and dead_zone cannot be negative, but are {lag!r} and {dead_zone!r}")
        self._place, self._target, self._time = [self.x, self.y], sprite, self._scene.clock.now.copy()
        self._trails = []
        if sprite is not None and (lag or any(zone)):
            centres = (place + size // 2 for place, size in zip(self._place, self.view, strict=True))
            places = (
                own if math.isfinite(own) else centre for own, centre in zip((sprite.x, sprite.y), centres, strict=True)
            )
            self._trails = [_Trail(place, lag, size) for place, size in zip(places, zone, strict=True)]

    def shake(self, pixels: float = 4, seconds: float = 0.3) -> None:
        """Jolt the view by up to that many pixels, dying away, and never past `bounds`. It is the same on each run."""
        self._shake = number(pixels, "pixels"), self._scene.clock.now[REAL], positive(seconds, "seconds") * FLICKS

    def to_stage(self, screen_x: float, screen_y: float) -> tuple[float, float]:
        """The place on the stage that shows at a place on the screen."""
        view = self._view()
        mapping = screen_map(scalars, view, False, 1.0, 1.0)
        return to_stage(scalars, view, mapping, number(screen_x, "a place"), number(screen_y, "a place"))

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """The place on the screen that shows a place on the stage."""
        view = self._view()
        mapping = screen_map(scalars, view, False, 1.0, 1.0)
        return to_screen(scalars, view, mapping, number(x, "a place"), number(y, "a place"))

    def _view(self) -> View:
        smooth, (width, height) = self._scene.one.cels.smooth, self._screen._size
        x, y = self._scrolled(0, not smooth), self._scrolled(1, not smooth)
        pixels, began, length = self._shake
        if (passed := self._scene.clock.now[REAL] - began) < length:
            beat, strength = passed * _SHAKES_A_SECOND // FLICKS, pixels * (1 - passed / length)
            x = self._inside(0, x) + strength * math.cos(beat * 2.4)
            y = self._inside(1, y) + strength * math.cos(beat * 3.9 + 1)
        x, y = self._inside(0, x, not smooth), self._inside(1, y, not smooth)
        return View(x, y, self._zoom, float(width), float(height), smooth)

    def _follow(self) -> None:
        """Trail after the sprite, at the end of a step."""
        if self._trails and self._target is not None:
            now, realtime = self._scene.clock.now.copy(), self._target.realtime
            for trail, place in zip(self._trails, (self._target.x, self._target.y), strict=True):
                if math.isfinite(place):
                    trail.move(place, now[realtime] - self._time[realtime])
                    trail.end_step(place)
            self._time = now

    def _scroll_to(self, axis: int, value: float) -> None:
        if self._target is not None:
            self.follow(None)
        self._place[axis] = value

    def _scrolled(self, axis: int, drawn: bool = False) -> float:
        if self._target is not None and math.isfinite(centre := self._target.y if axis else self._target.x):
            if self._trails:
                trail = self._trails[axis]
                trail.move(centre, 0)
                centre = trail.drawn(centre) if drawn else trail.centre
            self._place[axis] = centre - self._screen._size[axis] // 2
        return self._place[axis]

    def _inside(self, axis: int, scroll: float, whole: bool = False) -> float:
        """The nearest scroll that keeps the view within the bounds; with `whole`, also once it is rounded."""
        if self._bounds is None:
            return scroll
        size, zoom = self._screen._size[axis], self._zoom
        origin = zoomed(scalars, 0.0, size, zoom) if whole else size / 2 * (1 - zoom)
        least = self._bounds[axis] + origin / zoom
        most = least + self._bounds[axis + 2] - size / zoom
        if whole and math.ceil(least - 1e-9) <= most + 1e-9:
            least, most = math.ceil(least - 1e-9), math.floor(most + 1e-9)
        return float(min(max(scroll, least), most) if least <= most else (least + most) / 2)

    def __repr__(self) -> str:
        return f"<Camera at ({self.x:g}, {self.y:g}), zoom {self._zoom:g}>"
