"""The stage's methods for sound and music, and how a sprite's place is heard."""

import math
import weakref
from functools import cached_property
from typing import overload

from flipcel.audio.sound import Sound
from flipcel.errors import FlipcelError
from flipcel.files import PathLike
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.views import ViewMethods

_LEAST_VIEW = 1 / 5
"""A view that takes less of the picture than this is a map or an inset, and no player's ears."""


class SoundMethods(ViewMethods):
    """A part of `Stage`."""

    def sound(
        self,
        path: PathLike,
        *,
        volume: float = 1,
        loop: bool = False,
        pitch: float = 1,
        pan: float = 0,
        at: Sprite | None = None,
    ) -> Sound:
        """Play a WAV, OGG or MP3 file at a `volume` from 0 to 1. At a `pitch` of 2 it is twice as fast and high.

        `pan` is from -1, the left, to 1. With `at`, it follows that sprite from side to side, and fades out of view.
        """
        if at is not None and not (isinstance(at, Sprite) and at._scene is self._scene):
            raise FlipcelError(f"at takes one Sprite of the stage that plays the sound, not {at!r}")
        place = None if at is None else _SpritePlace(self, at)
        return self._session.sounds.play(path, volume=volume, loop=loop, pitch=pitch, pan=pan, place=place)

    @overload
    def music(self, path: PathLike, *, fade: float = 1, loop: bool = True, volume: float = 1) -> Sound: ...
    @overload
    def music(self, path: None, *, fade: float = 1, loop: bool = True, volume: float = 1) -> None: ...
    def music(self, path: PathLike | None, *, fade: float = 1, loop: bool = True, volume: float = 1) -> Sound | None:
        """Fade from the game's music to this file, in `fade` seconds. It plays on from screen to screen.

        The file that is already playing changes nothing, and None ends the music.
        """
        return self._session.sounds.play_music(path, fade, loop, volume)

    @cached_property
    def _sounding(self) -> "weakref.WeakKeyDictionary[_SpritePlace, Sprite]":
        return weakref.WeakKeyDictionary()

    def _pan_and_share(self, sprite: Sprite) -> tuple[float, float]:
        """By the view in which a sprite is loudest, and then nearest to the middle."""
        x, y = sprite.x, sprite.y
        if not math.isfinite(x + y):
            return 0.0, 0.0
        if sprite.fixed:
            return _pan_and_share(x, y, *self._size)
        views = [view for view in self._views() if view._shows_own_stage] + self._viewers()
        least = _LEAST_VIEW * self.width * self.height
        cameras = [view.camera for view in views if view._shows and view.w * view.h >= least] or [self.camera]
        places = (_pan_and_share(*camera._to_picture(x, y), *camera.view) for camera in cameras)
        return max(places, key=lambda place: (place[1], -abs(place[0])))


class _SpritePlace:
    """Where a sound's sprite is. Only the stage holds the sprite, so a loop that plays on keeps neither alive."""

    def __init__(self, stage: SoundMethods, sprite: Sprite) -> None:
        stage._sounding[self] = sprite
        self._stage, self._last = weakref.ref(stage), stage._pan_and_share(sprite)

    def __call__(self) -> tuple[float, float]:
        if stage := self._stage():
            self._last = stage._pan_and_share(stage._sounding[self])
        return self._last


def _pan_and_share(x: float, y: float, width: int, height: int) -> tuple[float, float]:
    """The pan is full at a picture's edge. The share of the volume falls to nothing one width outside it."""
    outside = math.hypot(max(-x, x - width, 0), max(-y, y - height, 0))
    return min(max(2 * x / width - 1, -1.0), 1.0), max(1 - outside / width, 0.0)
