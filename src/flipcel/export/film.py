"""A film: the stream of timed pictures that every writer takes, and its rounding to a format's clock."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from flipcel.errors import FlipcelError, check_count, check_size
from flipcel.pixels import Pixels
from flipcel.pixels.color import Rgba
from flipcel.pixels.words import words_of
from flipcel.sheet.time import FLICKS

if TYPE_CHECKING:
    from flipcel.export.soundtrack import Soundtrack

MAX_FPS = 1000

Shot = tuple[Pixels, int]
"""Contiguous pixels, which nobody changes afterwards, and how long they show."""


@dataclass(frozen=True)
class Film:
    """Pictures of one size. They are made as they are read, and can be read once."""

    shots: Iterable[Shot]
    """Durations are in flicks."""
    count: int
    """The most shots that there will be."""
    shot_size: tuple[int, int]
    loop: bool
    scale: int = 1
    """Writers enlarge last, so that the work before it is done on few pixels."""
    soundtrack: "Soundtrack | None" = None
    """It is whole once all the shots have been read."""

    @property
    def size(self) -> tuple[int, int]:
        """The output's (width, height)."""
        return self.shot_size[0] * self.scale, self.shot_size[1] * self.scale

    def scaled(self, scale: float) -> "Film":
        """This film, that many times the size, by nearest neighbour."""
        width, height = (max(round(min(side * scale, 1e18)), 1) for side in self.shot_size)
        check_size(width, height, f"the picture at scale {scale:g}")
        if scale.is_integer():
            return replace(self, scale=int(scale))
        shots = (
            (np.asarray(Image.fromarray(pixels).resize((width, height), Image.Resampling.NEAREST)), flicks)
            for pixels, flicks in self.shots
        )
        return replace(self, shots=shots, shot_size=(width, height))

    def over(self, color: Rgba) -> "Film":
        """This film on a background."""
        return replace(self, shots=((_laid_over(pixels, color), flicks) for pixels, flicks in self.shots))

    def check_side(self, most: int, format: str) -> None:
        """Refuse a picture that the format cannot hold."""
        if max(self.size) > most:
            raise FlipcelError(f"{format} holds {most:,} px a side, not {self.size[0]}x{self.size[1]}; export a .png")


def enlarged(picture: NDArray[Any], scale: int) -> NDArray[Any]:
    """Each pixel as a square of `scale` a side."""
    return picture if scale == 1 else picture.repeat(scale, axis=1).repeat(scale, axis=0)


def _laid_over(pixels: Pixels, color: Rgba) -> Pixels:
    if pixels[:, :, 3].min() == 255:
        return pixels
    image = Image.fromarray(pixels)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, color), image))


def even_steps(flicks: int, fps: float) -> tuple[int, Iterator[tuple[int, int]]]:
    """How many frames at `fps` fill that time, and each one's (start, end). The last may be shorter."""
    if fps > MAX_FPS:
        raise FlipcelError(f"fps must be at most {MAX_FPS}, not {fps:g}")
    count = max(math.ceil(flicks / FLICKS * fps - 1e-3), 1)
    check_count(count, "the export")
    starts = (math.ceil(frame * FLICKS / fps - 1e-3) for frame in range(count))
    return count, pairwise(chain(starts, [flicks]))


def merged(shots: Iterable[Shot]) -> Iterator[Shot]:
    """Equal neighbours as one longer shot."""
    stream = iter(shots)
    held, length = next(stream)
    for pixels, flicks in stream:
        if np.array_equal(words_of(pixels), words_of(held)):
            length += flicks
        else:
            yield held, length
            held, length = pixels, flicks
    yield held, length


def rounded(shots: Iterable[Shot], per_second: int, most: int, least: int = 1) -> Iterator[Shot]:
    """Shots that last from `least` to `most` ticks of a coarser clock, and as long in all as before.

    Starts are rounded, not durations, so errors never add up. Shots that come too quickly are thinned out.
    """
    for (pixels, start), (_, end) in pairwise(_starts(shots, per_second, least)):
        pieces = math.ceil((end - start) / most)
        for piece in range(pieces):
            yield pixels, (end - start + piece) // pieces


def _starts(shots: Iterable[Shot], per_second: int, least: int) -> Iterator[Shot]:
    waiting: deque[Shot] = deque()
    elapsed = free = 0
    for pixels, flicks in shots:
        elapsed += flicks
        start = free
        # A shot that would fill less than half of the shortest delay leaves its place to the next.
        if 2 * elapsed * per_second >= (2 * start + least) * FLICKS:
            waiting.append((pixels, start))
            free = max(round(elapsed * per_second / FLICKS), start + least)
        if len(waiting) > 3:
            yield waiting.popleft()
    # The last shot is where an animation comes to rest, so those before it make room for it.
    end = max(round(elapsed * per_second / FLICKS), least)
    start = min(start, end - least)
    yield from (shot for shot in waiting if shot[1] <= start - least)
    yield pixels, start if start >= least else 0
    yield pixels, end
