"""One picture, with its pivot and boxes."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

from flipcel.arguments import pair
from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels, Rect, png
from flipcel.pixels.codec import encode_png
from flipcel.pixels.trim import is_empty, opaque_bounds, padded

Point = tuple[float, float]
Box = tuple[float, float, float, float]
Border = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """One picture of a sheet. Places are in pixels from the top left of the untrimmed frame."""

    image: Pixels
    """The stored part of the picture: upright, perhaps trimmed, and often a view into its page."""
    offset: tuple[int, int]
    """Where `image` lies in the frame. It never reaches outside."""
    size: tuple[int, int]
    """Untrimmed (width, height)."""
    pivot: Point
    """The point that lands on a sprite's `x, y`."""
    name: str | None = None
    """The file's own name for it."""
    duration: float | None = None
    """Seconds, if the file says."""
    boxes: Mapping[str, Box] = field(default_factory=dict)
    """Named (x, y, w, h)."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """The artist's notes, as values that JSON can hold."""
    turns: tuple["Frame", ...] = ()
    """On a `rotations(n)` sheet, this frame at the n - 1 other angles, clockwise."""
    border: Border | None = None
    """For a nine-slice, the (left, top, right, bottom) edges that do not stretch. They never overlap."""
    body: Box | None = None
    """If an outline or an effect has grown its `bounds`, what they were before. A sprite moves as these."""

    def __post_init__(self) -> None:
        # Stages copy the pixels, so a later write to them would be lost.
        self.image.flags.writeable = False

    @classmethod
    def whole(cls, image: Pixels, **fields: Any) -> "Frame":
        """An untrimmed frame, with its pivot at the centre."""
        height, width = image.shape[:2]
        return cls(image, (0, 0), (width, height), (width / 2, height / 2), **fields)

    @property
    def pixels(self) -> Pixels:
        """Straight RGBA of shape (height, width, 4): upright, untrimmed and read-only."""
        if self.image.shape[1::-1] == self.size:
            return self.image
        pixels = padded(self.image, self.offset, self.size)
        pixels.flags.writeable = False
        return pixels

    @cached_property
    def bounds(self) -> Rect:
        """The (x, y, w, h) of the pixels that have some alpha. `w` and `h` are 0 in an empty frame."""
        x, y, width, height = opaque_bounds(self.image)
        return x + self.offset[0], y + self.offset[1], width, height

    @property
    def empty(self) -> bool:
        """Whether every pixel is transparent."""
        return is_empty(self.image)

    @property
    def trimmed(self) -> Pixels:
        """The pixels within `bounds`."""
        x, y, width, height = self.bounds
        x, y = x - self.offset[0], y - self.offset[1]
        return self.image[y : y + height, x : x + width]

    def data_url(self) -> str:
        """`pixels` as a PNG in a `data:` URL, for a web page or for `fc.load`."""
        return png.data_url(encode_png(self.pixels))

    def pivoted(self, pivot: Point | None, pivot_px: Point | None) -> "Frame":
        """This frame with its pivot moved to fractions of its size, or to pixels, if either is given."""
        if pivot is None:
            return self if pivot_px is None else replace(self, pivot=pair(pivot_px, "pivot_px"))
        if pivot_px is not None:
            raise FlipcelError(f"got both pivot={pivot!r} and pivot_px={pivot_px!r}; give one")
        x, y = pair(pivot, "pivot")
        return replace(self, pivot=(x * self.size[0], y * self.size[1]))

    def _repr_html_(self) -> str:
        from flipcel.export.notebook import frame_html

        return frame_html(self)

    def __repr__(self) -> str:
        name = f"{self.name!r} " if self.name else ""
        return f"<Frame {name}{self.size[0]}x{self.size[1]}, pivot ({self.pivot[0]:g}, {self.pivot[1]:g})>"


def border_around(centre: Box, size: tuple[int, int]) -> Border:
    """The border that surrounds the stretching (x, y, w, h) of a frame, once that is clipped to the frame."""
    x, y, width, height = centre
    # Halves round down, which is where `scaled` starts a texel.
    left, right = (math.ceil(min(max(edge, 0), size[0]) - 0.5) for edge in (x, x + max(width, 0)))
    top, bottom = (math.ceil(min(max(edge, 0), size[1]) - 0.5) for edge in (y, y + max(height, 0)))
    return left, top, size[0] - right, size[1] - bottom


class LazyFrames(Sequence[Frame]):
    """Frames made on first use, so that opening a sheet of many cells costs no more than decoding it."""

    def __init__(self, count: int, make: Callable[[int], Frame], page: Pixels | None = None) -> None:
        self.page = page
        """The contiguous picture that the frames are views into, if they are its cells."""
        self._made: list[Frame | None] = [None] * count
        self._make = make

    def __len__(self) -> int:
        return len(self._made)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self._made[number] or self[number] for number in range(len(self))[index]]
        frame = self._made[index]
        if frame is None:
            frame = self._made[index] = self._make(index % len(self))
        return frame

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
