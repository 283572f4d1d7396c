"""Frames as pygame surfaces, and the ring of them that a `Player` steps through."""

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.playback.timing import Timing
from flipcel.sheet import Frame
from flipcel.sheet.frame import Point
from flipcel.sheet.placement import baked, corners
from flipcel.sheet.time import FLICKS

if TYPE_CHECKING:
    from pygame import Surface

Flips = tuple[bool, bool]
_surfaces: WeakKeyDictionary[Frame, dict[Flips, "Surface"]] = WeakKeyDictionary()


def load_pygame() -> Any:
    try:
        import pygame
    except ImportError as error:
        if isinstance(error, FlipcelError):  # A page has said why.
            raise
        raise FlipcelError("a Player's image and rect need pygame: pip install pygame-ce") from error
    return pygame


def nearest_turn(frame: Frame, angle: float) -> tuple[int, int]:
    """Which of a frame's baked angles is nearest to one from 0 to 360, and how many it has."""
    angles = len(frame.turns) + 1
    return int(angle * angles / 360 + 0.5 + angles) % angles, angles


class Shot:
    """One frame as a Player shows it."""

    def __init__(self, frame: Frame, offset: Point, flips: Flips, angle: float) -> None:
        turn, angles = nearest_turn(frame, angle)
        self._frame, offset = baked(frame, offset, -turn % angles if flips[0] != flips[1] else turn)
        self._flips = flips
        lefts, tops = corners(self._frame, offset)
        self.box = lefts[flips[0]], tops[flips[1]], *self._frame.size
        """Its rectangle, from the sprite's place."""
        self.surface: Surface | None = None

    def load(self) -> "Surface":
        """Find the surface, which is shared by all players and freed with the frame."""
        made = _surfaces.setdefault(self._frame, {})
        if self._flips not in made:
            pygame, (flip_x, flip_y) = load_pygame(), self._flips
            # This byte order is what `convert_alpha` gives, which needs a window.
            pixels = self._frame.pixels[:: -1 if flip_y else 1, :: -1 if flip_x else 1, [2, 1, 0, 3]]
            made[self._flips] = pygame.image.frombuffer(np.ascontiguousarray(pixels), self._frame.size, "BGRA").copy()
        self.surface = made[self._flips]
        return self.surface


class Cue:
    """One step of a cycle as a Player shows it. A cycle's cues form a ring."""

    __slots__ = ("next", "seconds", "shot")
    next: "Cue"

    def __init__(self, shot: Shot, seconds: float) -> None:
        self.shot, self.seconds = shot, seconds


def ring_of(timing: Timing, steps: range, rate: float, flips: Flips, angle: float) -> list[Cue]:
    """The cues of these steps, each linked to the one that follows it at that rate."""
    start_of = timing.timeline.start_of
    ring = [
        Cue(
            Shot(timing.art[timing.frames[step]], timing.offset(step), flips, angle),
            (start_of(step + 1) - start_of(step)) / (abs(rate) or 1) / FLICKS,
        )
        for step in steps
    ]
    for index, cue in enumerate(ring):
        cue.next = ring[(index + (1 if rate > 0 else -1)) % len(ring)]
    return ring
