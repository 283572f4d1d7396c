"""The methods of `Sheet` that make new art from old."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from flipcel.arguments import number, positive, whole
from flipcel.effects import reference
from flipcel.effects.effect import Effects, chain_of
from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels, recolor
from flipcel.pixels.color import Color, parse_color
from flipcel.sheet import reshaping
from flipcel.sheet.frame import Frame, LazyFrames, Point
from flipcel.sheet.origin import recorded

MAX_OUTLINE = 64


class Prerendering(ABC):
    """Each method gives a new sheet with the same frame numbers and clips. They chain in any order."""

    frames: Sequence[Frame]

    @abstractmethod
    def with_frames(self, frames: Sequence[Frame], offset_scale: Point = (1, 1)) -> Self:
        """This sheet with other frames, one for each of its own."""

    @property
    def angles(self) -> int:
        """How many angles are baked: the `n` of `rotations`, or else 1."""
        return len(self.frames[0].turns) + 1

    @recorded
    def flipped(self, x: bool | None = None, y: bool = False) -> Self:
        """Mirror each frame: left to right with `x` or no argument, top to bottom with `y`."""
        x, y = (not y if x is None else bool(x)), bool(y)
        frames = [reshaping.flipped(frame, x, y) for frame in self.frames]
        return self.with_frames(frames, (-1 if x else 1, -1 if y else 1))

    @recorded
    def scaled(self, k: float) -> Self:
        """Resize by a factor, with crisp pixels."""
        k = positive(k, "the scale")
        reshaping.check_sizes([reshaping.scaled_size(frame, k) for frame in self.frames], f"the art at scale {k:g}")
        frames = [reshaping.scaled(frame, k) for frame in self.frames]
        return self.with_frames(reshaping.baked(frames, self.angles), (k, k))

    @recorded
    def rotations(self, n: int) -> Self:
        """Bake `n` evenly spaced angles, in place of any baked before. A sprite shows the nearest to its `angle`."""
        return self.with_frames(reshaping.baked(self.frames, whole(n, "the number of rotations", 1)))

    @recorded
    def outlined(self, color: Color = "black", width: int = 1, *, corners: bool = False) -> Self:
        """Draw a line of `width` pixels around the art; frames grow to hold it. `corners` squares its corners."""
        rgba, width = parse_color(color), whole(width, "an outline's width", 1)
        if width > MAX_OUTLINE:
            raise FlipcelError(f"an outline of {width} px is over the limit of {MAX_OUTLINE}; make it thinner")
        sizes = [(frame.size[0] + 2 * width, frame.size[1] + 2 * width) for frame in self.frames]
        reshaping.check_sizes(sizes, "the outlined art", self.angles)
        return self.with_frames([reshaping.outlined(frame, rgba, width, corners) for frame in self.frames])

    @recorded
    def with_effect(self, effect: Effects, *, time: float = 0) -> Self:
        """Bake an effect, or a list of them, as it is at that `time` of a stage. Frames grow to hold what it draws."""
        effects, time = chain_of(effect), number(time, "time")
        margin = reference.margin_of(effects)
        sizes = [(frame.size[0] + 2 * margin, frame.size[1] + 2 * margin) for frame in self.frames]
        reshaping.check_sizes(sizes, "the art with its effect", self.angles)
        frames = [reshaping.grown(each, margin, reference.applied(effects, each.pixels, time)) for each in self.frames]
        return self.with_frames(reshaping.baked(frames, self.angles))

    @recorded
    def mapped(self, fn: Callable[[Pixels], Any]) -> Self:
        """Pass a copy of each frame's `pixels` to `fn`, which returns uint8 pixels of the same shape."""
        if not callable(fn):
            raise FlipcelError(f"mapped takes a function from pixels to pixels, not {fn!r:.60}")
        frames = [_through(fn, frame, number) for number, frame in enumerate(self.frames)]
        return self.with_frames(reshaping.baked(frames, self.angles))

    @recorded
    def recolored(self, swaps: Mapping[Any, Color]) -> Self:
        """Swap `{old: new}` colours, all at once. An opaque colour also matches on soft edges, which stay soft."""
        if not isinstance(swaps, Mapping):
            raise FlipcelError(f"recolored takes pairs like {{'red': '#29adff'}}, not {swaps!r:.60}")
        colors = {parse_color(old): parse_color(new) for old, new in swaps.items()}
        if not all(old[3] for old in colors):
            raise FlipcelError("recolored leaves transparent pixels alone; fill them with mapped")
        return self._painted(recolor.swapping(colors))

    @recorded
    def rehued(self, old: Color | float, new: Color | float, *, within: float = 20) -> Self:
        """Move the shades `within` so many degrees of one hue to another. Each hue is a colour, or degrees."""
        if number(within, "within") < 0:
            raise FlipcelError(f"within must be from 0 to 180 degrees, not {within!r}")
        return self._painted(recolor.turning_hue(_hue(old), _hue(new), min(within, 180)))

    @recorded
    def shifted(self, r: float = 0, g: float = 0, b: float = 0, a: float = 0) -> Self:
        """Add to each channel, stopping at 0 and 255. Transparent pixels stay transparent."""
        steps = [round(number(step, name)) for name, step in zip("rgba", (r, g, b, a), strict=True)]
        return self._painted(recolor.shifting([min(max(step, -255), 255) for step in steps]))

    @recorded
    def flashed(self, color: Color = "white") -> Self:
        """Fill the art's shape with one colour, as for a hit. A translucent colour only tints it."""
        return self._painted(recolor.flooding(parse_color(color)))

    def _painted(self, paint: recolor.Paint) -> Self:
        if isinstance(self.frames, LazyFrames) and self.frames.page is not None:
            return self.with_frames(_painted_cells(self.frames, self.frames.page, paint))
        frames, others = self.frames[:], self.angles - 1
        turns = [turn for frame in frames for turn in frame.turns] if others else []
        picture = recolor.painted([each.image for each in (*frames, *turns)], paint)

        def make(number: int) -> Frame:
            own = enumerate(frames[number].turns, len(frames) + number * others)
            new_turns = tuple(replace(turn, image=picture(place)) for place, turn in own)
            return replace(frames[number], image=picture(number), turns=new_turns)

        return self.with_frames(LazyFrames(len(frames), make))


def _painted_cells(cells: Sequence[Frame], page: Pixels, paint: recolor.Paint) -> LazyFrames:
    """Painting a grid's whole page spares making a frame for each of its cells."""
    copy = recolor.painted_copy([page], paint)

    def make(number: int) -> Frame:
        return replace(cells[number], image=recolor.same_view(cells[number].image, page, copy))

    return LazyFrames(len(cells), make, copy)


def _through(fn: Callable[[Pixels], Any], frame: Frame, number: int) -> Frame:
    given = frame.pixels.copy()
    result = fn(given)
    pixels = np.array(result, order="C") if isinstance(result, np.ndarray) or hasattr(result, "convert") else None
    if pixels is None or pixels.shape != given.shape or pixels.dtype != np.uint8:
        got = f"{result!r:.40}" if pixels is None else f"{pixels.dtype} of shape {pixels.shape}"
        raise FlipcelError(f"mapped got {got} for frame {number}; return a uint8 array of shape {given.shape}")
    return replace(frame, image=pixels, offset=(0, 0))


def _hue(value: object) -> float:
    if not isinstance(value, str | Sequence):
        return number(value, "a hue") % 360
    hue = recolor.hue_of(parse_color(value))
    if hue is None:
        raise FlipcelError(f"{value!r} is a grey, which has no hue; give another colour, or use recolored")
    return hue
