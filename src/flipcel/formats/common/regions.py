"""What all atlas readers share: pages, and the way from a region of one to a frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import numbers
from flipcel.errors import MAX_PIXELS, FlipcelError, check_size, naming
from flipcel.files import read_bytes
from flipcel.formats.common.companions import companions
from flipcel.formats.common.numbered import numbered_clips
from flipcel.formats.common.source import Options, Source
from flipcel.pixels import Pixels, Rect
from flipcel.pixels.codec import decode, image_format
from flipcel.pixels.color import parse_color
from flipcel.pixels.ground import cleared
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import Box, LazyFrames, Point, border_around
from flipcel.sheet.reshaping import flipped
from flipcel.sheet.time import to_flicks
from flipcel.unreadable import refuse_known

MAX_TOTAL_PIXELS = 4 * MAX_PIXELS
"""In all the pages of one atlas, or all the cels of one Aseprite file."""
MAX_TRIANGLES = 4096
"""In the polygon of one frame."""


Size = tuple[float, float]


def masked(pixels: Pixels, triangles: NDArray[Any]) -> Pixels:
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


class Numbers(dict[str, Any]):
    """Numbers by their text. An atlas repeats few of them, and a look-up costs a fraction of a conversion."""

    def __missing__(self, text: str) -> Any:
        value = float(text)
        self[text] = int(value) if value.is_integer() else value
        return self[text]


class AtlasReader:
    """Gathers a file's pages and regions. All are checked at once; frames are made on first use."""

    def __init__(self, source: Source, options: Options) -> None:
        options.refuse_all_but("key", because="an atlas states its own frames; to cut its image, load the image")
        self.path = source.path
        self.sources = [source.path] if source.path else []
        self.regions: list[tuple[Any, ...]] = []
        self._key = None if options.key is None else parse_color(options.key)
        self._pages: dict[Path | str, Pixels] = {}
        self._centres: dict[int, Box] = {}
        self._flips: dict[int, tuple[bool, bool]] = {}
        self._meshes: dict[int, Any] = {}
        self._suspects: list[tuple[Path, Pixels, Size]] = []
        self._room = MAX_TOTAL_PIXELS

    def page(
        self, name: str, *, alone: bool, owner: Path | None = None, premultiplied: bool = False, size: Size = (0, 0)
    ) -> Pixels:
        """The image of that name. One that is `alone` in its file may have been renamed along with the file.

        If the file states its `size`, an image that has only a part of the name must have that size.
        """
        if name.startswith("data:"):
            return self.image(name, premultiplied)
        others: list[tuple[Path, Pixels, bool]] = []
        for path, has_whole_name in companions(name, owner or self.path, (), alone):
            page = self.image(path, premultiplied)
            if not 0 < min(size) <= sum(size) < 1e9 or page.shape[1::-1] == size:
                self.sources = [each for each in self.sources if each not in (other[0] for other in others)]
                return page
            others.append((path, page, has_whole_name))
        path, page, has_whole_name = others[0]
        if not has_whole_name:
            wanted = f"it needs {name!r}, which is missing: " if name else ""
            raise FlipcelError(f"{wanted}{_other_picture(path, page, size)}; put the right one beside the atlas")
        # Pages are padded or cropped after packing, and people leave stale sizes in files that they edit.
        self._suspects.append((path, page, size))
        return page

    def image(self, place: Path | str, premultiplied: bool = False) -> Pixels:
        """The image in a file or a data URL, decoded once."""
        if place not in self._pages:
            with naming(place if isinstance(place, Path) else "its embedded image"):
                page = _decoded(read_bytes(place) if isinstance(place, Path) else Source.from_url(place).data)
            self._room -= page.size // 4
            if self._room < 0:
                raise FlipcelError(f"its pages hold over the limit of {MAX_TOTAL_PIXELS:,} pixels; split the atlas")
            page = _straight(page) if premultiplied else page
            self._pages[place] = cleared(page, self._key) if self._key else page
            self.sources += [place] if isinstance(place, Path) else []
        return self._pages[place]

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
            return self.add(name, page, _rounded(rect), turns, trim and _rounded(trim), pivot, duration)
        across, down = (height, width) if turns & 1 else (width, height)
        page_height, page_width, _ = page.shape
        if not (0 <= x <= x + across <= page_width and 0 <= y <= y + down <= page_height):
            raise outside(name, (x, y, across, down), (page_width, page_height))
        if not (0 <= left <= full_width - width < 4096 > full_height - height >= top >= 0):
            size = _span(left, width, full_width), _span(top, height, full_height)
            check_size(*size, f"frame {name!r}")
        if pivot and not abs(pivot[0]) + abs(pivot[1]) < 1e9:
            raise FlipcelError(f"frame {name!r} has its pivot at {pivot}; export the atlas again")
        if duration:
            to_flicks(duration)
        self.regions.append(
            (name, page, x, y, across, down, turns, left, top, full_width, full_height, pivot, duration)
        )
        return None

    def add_centre(self, centre: Sequence[float]) -> None:
        """Make the last region a nine-slice, of which this (x, y, w, h) of the untrimmed frame stretches."""
        x, y, width, height = numbers(centre, "the centre of a nine-slice", 4)
        left, top = self.regions[-1][7:9]
        self._centres[len(self.regions) - 1] = x - min(left, 0), y - min(top, 0), width, height

    def add_flips(self, x: bool, y: bool) -> None:
        """Mirror the last region's picture within its frame. Its pivot stays."""
        if x or y:
            self._flips[len(self.regions) - 1] = x, y

    def add_mesh(self, places: Sequence[float], corners: Sequence[int]) -> None:
        """Trim the last region to a polygon. `places` are x, y, x, y, ... on the page, and `corners` number them."""
        name, _, x, y = self.regions[-1][:4]
        if len(corners) > 3 * MAX_TRIANGLES:
            raise FlipcelError(f"frame {name!r} has over the limit of {MAX_TRIANGLES:,} triangles; use fewer")
        points = np.array(places, float).reshape(-1, 2)
        if not (abs(points) < 1e9).all():
            raise ValueError("a corner of its polygon is not on the page")
        self._meshes[len(self.regions) - 1] = points[np.array(corners, int)].reshape(-1, 3, 2) - (x, y)

    def frame(self, number: int) -> Frame:
        """The frame of one region: a view into its page."""
        name, page, x, y, across, down, turns, left, top, width, height, pivot, duration = self.regions[number]
        image = page[y : y + down, x : x + across]
        image = masked(image, self._meshes[number]) if number in self._meshes else image
        image = np.rot90(image, turns) if turns else image
        pivot_x, pivot_y = pivot or (width / 2, height / 2)
        # Engines draw art that reaches outside its frame, so the frame grows to hold it.
        size = _span(left, image.shape[1], width), _span(top, image.shape[0], height)
        pivot = pivot_x - min(left, 0), pivot_y - min(top, 0)
        border = border_around(self._centres[number], size) if number in self._centres else None
        frame = Frame(image, (int(max(left, 0)), int(max(top, 0))), size, pivot, name, duration or None, border=border)
        return replace(flipped(frame, *self._flips[number]), pivot=pivot) if number in self._flips else frame

    def check_pages(self) -> None:
        """Refuse a page that has art outside its stated size, unless the regions show that size to be untrue."""
        for path, page, (width, height) in self._suspects:
            ends = [(x + w, y + h) for _, own, x, y, w, h, *_ in self.regions if own is page]
            has_more = page[int(height) :, :, 3].any() or page[:, int(width) :, 3].any()
            if has_more and all(x <= width and y <= height for x, y in ends):
                raise FlipcelError(f"{_other_picture(path, page, (width, height))}; export the two together")

    def sheet(
        self,
        clips: Sequence[Clip] = (),
        data: Mapping[str, object] | None = None,
        make: Callable[[int], Frame] | None = None,
        names: Iterable[str] | None = None,
    ) -> Sheet:
        """The sheet. With no `clips`, they are inferred from `names` or the frames' own. `make` replaces `frame`."""
        self.check_pages()
        frames = LazyFrames(len(self.regions), make or self.frame)
        return Sheet.from_frames(
            frames, lambda: clips or numbered_clips(frames, names), sources=self.sources, data=data
        )


def outside(name: str | None, rect: Rect, size: Sequence[int]) -> FlipcelError:
    """The error for a region that does not lie on its page, of that (width, height)."""
    return FlipcelError(
        f"frame {name!r} at {rect} is outside its {size[0]}x{size[1]} image; export the atlas and its image together"
    )


def _decoded(data: bytes) -> Pixels:
    if not image_format(data):
        refuse_known(data, "fc.load")
    return decode(data)


def _other_picture(path: Path, page: Pixels, size: Size) -> str:
    return f"its image is {size[0]:g}x{size[1]:g}, but {path} is {page.shape[1]}x{len(page)}, and so is another picture"


def _rounded(rect: Rect) -> Rect:
    x, y, width, height = (int((value + 0.5) // 1) for value in rect)
    return x, y, width, height


def _span(start: int, length: int, frame: int) -> int:
    return max(start + length, frame, 1) - min(start, 0)


def _straight(page: Pixels) -> Pixels:
    alpha, color = np.ogrid[:256, :256]
    table = np.minimum((color * 255 + alpha // 2) // np.maximum(alpha, 1), 255).astype(np.uint8)
    return np.dstack([table[page[:, :, 3:], page[:, :, :3]], page[:, :, 3]])
