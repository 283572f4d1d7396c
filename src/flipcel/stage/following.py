"""How a camera keeps with sprites: their middle, the lag and the dead zone, and the zoom that holds them."""

import math
from collections.abc import Iterable

import numpy as np

from flipcel.arguments import number, pair
from flipcel.errors import FlipcelError
from flipcel.numeric import arrays
from flipcel.sheet.frame import Point
from flipcel.sheet.time import FLICKS
from flipcel.stage.geometry.picture import turned
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.handles.sprites import Sprites
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats

_SLACK = 0.7183
"""How far the true distance to the followed sprite may stray from the one that is drawn, in steps of rounding.

It is no round number, so that no round speed and lag settle on the very edge.
"""


def _nearest(place: float, steps: float) -> float:
    return (place * steps + 0.5) // 1 / steps


class _Trail:
    """Along one axis, the point that the camera centres on as it follows a place."""

    def __init__(self, place: float, lag: float, dead_zone: float) -> None:
        self._lag, self._reach = lag, dead_zone / 2
        self._aim = self.centre = self._drawn = self._drawn_for = place
        self._gap = 0.0

    def move(self, place: float, flicks: float) -> None:
        """Follow a sprite that has gone to a place, at an even pace, in that much time."""
        aim = min(max(self._aim, place - self._reach), place + self._reach)
        if not self._lag:
            self.centre = aim
        elif flicks:
            # The exact answer, so that at a steady speed it trails by speed times lag, whatever the size of a step.
            behind = (aim - self._aim) * self._lag / flicks
            self.centre = aim - behind + (self.centre - self._aim + behind) * math.exp(-flicks / self._lag)
        else:
            return
        self._aim = aim

    def drawn(self, place: float, steps: float) -> float:
        """`centre`, rounded: a steady gap from the sprite as drawn, and never a step against its own way."""
        gap = self._gap if abs(place - self.centre - self._gap) * steps <= _SLACK else place - self.centre
        wanted, last = _nearest(place, steps) - _nearest(gap, steps), _nearest(self._drawn, steps)
        return wanted if (wanted - last) * (self.centre - self._drawn_for) > 0 else last

    def settle(self, place: float, steps: float) -> None:
        """Keep what is drawn now, for the next step to go on from."""
        self._drawn, self._drawn_for = self.drawn(place, steps), self.centre
        self._gap = _nearest(place, steps) - self._drawn


class Following:
    """What `camera.follow` was told. Of several sprites, only those that are alive count."""

    def __init__(
        self, scene: Scene, sprites: object, lag: float, dead_zone: Point | None, margin: float, zoom: Point | None
    ) -> None:
        several = isinstance(sprites, Iterable) and not isinstance(sprites, Sprites | str)
        self._sprites: list[Sprite | Sprites] = []
        for each in sprites if several else [sprites]:  # type: ignore[attr-defined]
            if not (isinstance(each, Sprite | Sprites) and each._scene is scene):
                raise FlipcelError(f"a camera follows sprites of the stage that it shows, not {each!r}")
            self._sprites.append(each)
        self._one = sprites if isinstance(sprites, Sprite) else None
        self._zone = (0.0, 0.0) if dead_zone is None else pair(dead_zone, "dead_zone")
        self.lag, self._margin = number(lag, "lag") * FLICKS, number(margin, "margin")
        if min(self.lag, self._margin, *self._zone) < 0:
            raise FlipcelError(f"lag, dead_zone and margin cannot be negative, but are {lag}, {dead_zone} and {margin}")
        self.zoom_range = None if zoom is None else pair(zoom, "zoom")
        if self.zoom_range and not 0 < self.zoom_range[0] <= self.zoom_range[1]:
            raise FlipcelError(f"zoom must be (least, most), both above 0, as in (0.5, 2); it is {zoom!r}")
        self._clock, self._time = scene.clock, scene.clock.now.copy()
        self.trails: list[_Trail] = []

    def start(self, centre: Point) -> None:
        """Begin on the sprites, or at this centre if they are nowhere."""
        if self.lag or any(self._zone):
            places = self._middle() or centre
            self.trails = [_Trail(place, self.lag, size) for place, size in zip(places, self._zone, strict=True)]

    def centre(self) -> Point | None:
        """What to centre on, or None if there is nothing."""
        if not (middle := self._middle()) or not self.trails:
            return middle
        across, down = self.trails
        across.move(middle[0], 0)
        down.move(middle[1], 0)
        return across.centre, down.centre

    def drawn_centre(self, steps: float) -> Point | None:
        """The same, rounded to so many steps a pixel."""
        middle = self._middle()
        return middle and (self.trails[0].drawn(middle[0], steps), self.trails[1].drawn(middle[1], steps))

    def fitting_zoom(self, size: tuple[int, int], angle: float) -> float | None:
        """The zoom at which a picture of that size and angle holds them all, if it is to zoom."""
        if not (self.zoom_range and (middle := self._middle())):
            return None
        x, y = self._places() - np.array(middle)[:, None]
        least, most = self.zoom_range
        for side, offsets in zip(size, turned(arrays, x, y, -angle), strict=True):
            if reach := float(np.abs(offsets).max()) + self._margin:
                most = min(most, side / 2 / reach)
        return max(most, least)

    def elapse(self) -> float:
        """Trail after them for the time since the last step. Returns the share of a distance that the lag leaves."""
        now, realtime = self._clock.now.copy(), bool(self._one and self._one.realtime)
        flicks, self._time = now[realtime] - self._time[realtime], now
        for trail, place in zip(self.trails, self._middle() or (), strict=False):
            trail.move(place, flicks)
        return math.exp(-flicks / self.lag) if self.lag else 0.0

    def settle(self, steps: float) -> None:
        """End a step that is drawn with that rounding."""
        for trail, place in zip(self.trails, self._middle() or (), strict=False):
            trail.settle(place, steps)

    def _middle(self) -> Point | None:
        if one := self._one:
            x, y = one.x, one.y
            return (x, y) if math.isfinite(x + y) else None
        if not (places := self._places()).size:
            return None
        x, y = ((places.min(1) + places.max(1)) / 2).tolist()
        return x, y

    def _places(self) -> Floats:
        """A row of x and a row of y."""
        parts = [np.array([each.x, each.y, each.alive]).reshape(3, -1) for each in self._sprites]
        x, y, alive = every = np.concatenate([np.empty((3, 0)), *parts], axis=1)
        return every[:2, np.isfinite(x) & np.isfinite(y) & ((alive > 0) | bool(self._one))]
