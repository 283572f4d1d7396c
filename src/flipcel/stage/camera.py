"""The camera."""

import math
from typing import Any

import numpy as np

from flipcel.arguments import number, numbers, positive
from flipcel.errors import FlipcelError
from flipcel.sheet.time import FLICKS
from flipcel.stage.scene import Scene
from flipcel.stage.screen import Screen
from flipcel.stage.sprite import Sprite

_SHAKES_A_SECOND = 30


class Camera:
    """What part of the world a stage shows. Zoom enlarges the finished picture, so tiles never part."""

    __slots__ = ("_bounds", "_place", "_scene", "_screen", "_shake", "_target", "_zoom")

    def __init__(self, scene: Scene, screen: Screen) -> None:
        self._screen = screen
        self._scene = scene
        self._place = [0.0, 0.0]
        self._zoom = 1.0
        self._target: Sprite | None = None
        self._bounds: tuple[float, ...] | None = None
        self._shake = 0.0, 0.0, 0.0

    @property
    def view(self) -> tuple[int, int]:
        """The stage's width and height."""
        return self._screen._size

    @property
    def x(self) -> float:
        """How far the view has scrolled right, in pixels. Writing it stops following."""
        return self._scrolled(0)

    @x.setter
    def x(self, value: float) -> None:
        self._scroll_to(0, number(value, "camera.x"))

    @property
    def y(self) -> float:
        """How far the view has scrolled down, in pixels. Writing it stops following."""
        return self._scrolled(1)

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

    def follow(self, sprite: Sprite | None) -> None:
        """Keep a sprite in the centre of the view, or stop with None."""
        if sprite is not None and not (isinstance(sprite, Sprite) and sprite._scene is self._scene):
            raise FlipcelError(f"the camera follows one Sprite of its own stage, not {sprite!r}")
        self._place, self._target = [self.x, self.y], sprite

    def shake(self, pixels: float = 4, seconds: float = 0.3) -> None:
        """Jolt the view by up to that many pixels, dying away. It is the same on each run."""
        self._shake = number(pixels, "pixels"), self._scene.playback.wall, positive(seconds, "seconds") * FLICKS

    def to_stage(self, screen_x: float, screen_y: float) -> tuple[float, float]:
        """The place on the stage that shows at a place on the screen."""
        x, y = (
            (number(screen, "a place") - self.origin(axis, self._zoom)) / self._zoom + float(self.scroll(axis))
            for axis, screen in enumerate((screen_x, screen_y))
        )
        return x, y

    def scroll(self, axis: int, parallax: Any = 1.0) -> Any:
        """How far sprites are moved back when drawn: shaken, and in whole pixels unless the stage is smooth."""
        scroll = (self._scrolled(axis) + self._jolt(axis)) * parallax
        if self._scene.playback.tracks.cels.smooth:
            return scroll
        return np.floor(scroll + 0.5) if isinstance(scroll, np.ndarray) else (scroll + 0.5) // 1

    def origin(self, axis: int, zoom: Any) -> Any:
        """Where the unzoomed view's corner lands on the screen."""
        return (self.view[axis] / 2 * (1 - zoom) + 0.5) // 1

    def _scroll_to(self, axis: int, value: float) -> None:
        self.follow(None)
        self._place[axis] = value

    def _scrolled(self, axis: int) -> float:
        view = self.view[axis]
        if self._target is not None and math.isfinite(aim := self._target.y if axis else self._target.x):
            self._place[axis] = aim - view // 2
        if self._bounds is None:
            return self._place[axis]
        cropped = (view - view / self._zoom) / 2
        least = self._bounds[axis] - cropped
        most = self._bounds[axis] + self._bounds[axis + 2] - view + cropped
        return min(max(self._place[axis], least), most) if least <= most else (least + most) / 2

    def _jolt(self, axis: int) -> float:
        pixels, began, length = self._shake
        passed = self._scene.playback.wall - began
        if passed >= length:
            return 0
        beat = passed * _SHAKES_A_SECOND // FLICKS
        return pixels * (1 - passed / length) * math.cos(beat * (2.4, 3.9)[axis] + axis)

    def __repr__(self) -> str:
        return f"<Camera at ({self.x:g}, {self.y:g}), zoom {self._zoom:g}>"
