"""What all atlas readers share: the way from a region of a page to a frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import numbers
from flipcel.errors import FlipcelError, check_size
from flipcel.formats.common.numbered import numbered_clips
from flipcel.formats.common.pages import Pages
from flipcel.formats.common.source import Options, Source
from flipcel.pixels import Pixels, Rect, Size
from flipcel.pixels.color import parse_color
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import Box, LazyFrames, Point, border_around
from flipcel.sheet.reshaping import flipped
from flipcel.sheet.time import to_flicks

MAX_TRIANGLES = 4096
"""In the polygon of one frame."""


def masked(pixels: Pixels, triangles: NDArray[np.float64]) -> Pixels:
    """A copy with only the pixels whose centres are in or on a triangle. `triangles` has the shape (n, 3, 2)."""
    height, width, _ = pixels.shape
    # Each triangle adds 1 where it starts on a row, and takes it away where it ends.
    changes = np.zeros((height, width + 1), np.int32)
    for corners in triangles - 0.5:
        (x0, y0), (x1, y1), (x2, y2) = corners[corners[:, 1].argsort()]
        rows = np.arange(max(np.ceil(y0), 0), min(np.floor(y2) + 1, height)).astype(int)
        sides = np.sort([np.interp(rows, (y0, y2), (x0, x2)), np.interp(rows, (y0, y1, y2), (x0, x1, x2))], axis=0)
        changes[rows, np.ceil(sides[0] - 1e-6).clip(0, width).astype(int)] += 1
        changes[rows, (np.floor(sides[1] + 1e-6) + 1).clip(0, width).astype(int)] -= 1
    inside = changes.cumsum(axis=1, dtype=np.int32)[:, :width] > 0
    return np.asarray(pixels * inside[:, :, None])


@lru_cache(1 << 14)
def number_in(text: str) -> Any:
    """An int if it is whole, and otherwise a float. An atlas repeats few numbers, so the cache saves most work."""
    value = float(text)
    return int(value) if value.is_integer() else value


class AtlasReader:
    """Gathers a file's pages and regions. All are checked at once; frames are made on first use."""

    def __init__(self, source: Source, options: Options) -> None:
        options.refuse_all_but("key", because="an atlas states its own frames; to cut its image, load the image")
        self.pages = Pages(source.path, None if options.key is None else parse_color(options.key))
        self._regions: list[tuple[Any, ...]] = []
        """As `add` writes them and `frame` reads them. Objects would make a large atlas a fifth slower to open."""
        self._centres: dict[int, Box] = {}
        self._flips: dict[int, tuple[bool, bool]] = {}
        self._meshes: dict[int, NDArray[np.float64]] = {}

    @property
    def count(self) -> int:
        """How many regions there are."""
        return len(self._regions)

    def names(self) -> list[str | None]:
        return [region[0] for region in self._regions]

    def durations(self) -> list[float | None]:
        return [region[-1] for region in self._regions]

    def keep_first(self, count: int) -> None:
        """Drop the regions that were added after that many."""
        del self._regions[count:]

    def add(
        self,
        name: str | None,
        page: Pixels,
        rect: Rect,
        turns: int = 0,
        trim: Rect | None = None,
        pivot: Point | None = None,
        duration: float | None = None,
    ) -> None:
        """Add a region.

        `rect` is its corner on the page and its upright size, and `turns` the clockwise quarter turns that the
        packer gave it. `trim` is its place in the untrimmed frame, and that frame's size. `pivot` is in pixels.
        """
        x, y, width, height = rect
        left, top, full_width, full_height = trim or (0, 0, width, height)
        if type(x + y + width + height + left + top + full_width + full_height) is not int:
            self.add(name, page, _rounded(rect), turns, trim and _rounded(trim), pivot, duration)
            return
        across, down = (height, width) if turns % 2 else (width, height)
        page_height, page_width, _ = page.shape
        if not (0 <= x <= x + across <= page_width and 0 <= y <= y + down <= page_height):
            raise outside(name, (x, y, across, down), (page_width, page_height))
        # A frame that holds its art, and is not much larger, is within the limits as its page is.
        if not (0 <= left <= full_width - width < 4096 and 0 <= top <= full_height - height < 4096):
            check_size(_span(left, width, full_width), _span(top, height, full_height), f"frame {name!r}")
        if pivot and not abs(pivot[0]) + abs(pivot[1]) < 1e9:
            raise FlipcelError(f"frame {name!r} has its pivot at {pivot}; export the atlas again")
        if duration:
            to_flicks(duration)  # It refuses one that is too short or too long.
        region = (name, page, x, y, across, down, turns, left, top, full_width, full_height, pivot, duration)
        self._regions.append(region)

    def add_centre(self, centre: Sequence[float]) -> None:
        """Make the last region a nine-slice, of which this (x, y, w, h) of the untrimmed frame stretches."""
        x, y, width, height = numbers(centre, "the centre of a nine-slice", 4)
        left, top = self._regions[-1][7:9]
        self._centres[self.count - 1] = x - min(left, 0), y - min(top, 0), width, height

    def add_flips(self, x: bool, y: bool) -> None:
        """Mirror the last region's picture within its frame. Its pivot stays."""
        if x or y:
            self._flips[self.count - 1] = x, y

    def add_mesh(self, places: Sequence[float], corners: Sequence[int]) -> None:
        """Trim the last region to a polygon. `places` are x, y, x, y, ... on the page, and `corners` number them."""
        name, _, x, y, *_ = self._regions[-1]
        if len(corners) > 3 * MAX_TRIANGLES:
            raise FlipcelError(f"frame {name!r} has over the limit of {MAX_TRIANGLES:,} triangles; use fewer")
        points = np.array(places, float).reshape(-1, 2)
        if not (abs(points) < 1e9).all():
            raise ValueError("a corner of its polygon is not on the page")
        self._meshes[self.count - 1] = points[np.array(corners, int)].reshape(-1, 3, 2) - (x, y)

    def frame(self, number: int) -> Frame:
        """The frame of one region: a view into its page."""
        name, page, x, y, across, down, turns, left, top, width, height, pivot, duration = self._regions[number]
        image = page[y : y + down, x : x + across]
        if number in self._meshes:
            image = masked(image, self._meshes[number])
        if turns:
            image = np.rot90(image, turns)
        # Engines draw art that reaches outside its frame, so the frame grows to hold it.
        size = _span(left, image.shape[1], width), _span(top, image.shape[0], height)
        pivot_x, pivot_y = pivot or (width / 2, height / 2)
        pivot = pivot_x - min(left, 0), pivot_y - min(top, 0)
        border = border_around(self._centres[number], size) if number in self._centres else None
        frame = Frame(image, (int(max(left, 0)), int(max(top, 0))), size, pivot, name, duration or None, border=border)
        return replace(flipped(frame, *self._flips[number]), pivot=pivot) if number in self._flips else frame

    def check_pages(self) -> None:
        """Refuse a page that is another picture than the one that these regions lie on."""
        self.pages.check_sizes(lambda page: ((x, y, w, h) for _, own, x, y, w, h, *_ in self._regions if own is page))

    def sheet(
        self,
        clips: Sequence[Clip] = (),
        data: Mapping[str, object] | None = None,
        make: Callable[[int], Frame] | None = None,
        names: Iterable[str] | None = None,
    ) -> Sheet:
        """The sheet. With no `clips`, they are inferred from `names` or the frames' own. `make` replaces `frame`."""
        self.check_pages()
        frames = LazyFrames(self.count, make or self.frame)
        return Sheet.from_frames(
            frames, lambda: clips or numbered_clips(frames, names), sources=self.pages.sources, data=data
        )


def outside(name: str | None, rect: Rect, size: Size) -> FlipcelError:
    """The error for a region that does not lie on its page, of that (width, height)."""
    return FlipcelError(
        f"frame {name!r} at {rect} is outside its {size[0]}x{size[1]} image; export the atlas and its image together"
    )


def _rounded(rect: Rect) -> Rect:
    x, y, width, height = (int((value + 0.5) // 1) for value in rect)
    return x, y, width, height


def _span(start: int, length: int, frame: int) -> int:
    return max(start + length, frame, 1) - min(start, 0)
