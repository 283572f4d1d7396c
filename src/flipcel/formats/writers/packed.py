"""A sheet's pictures laid out on pages: what every atlas writer starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flipcel.arguments import whole
from flipcel.errors import MAX_SIDE, FlipcelError, check_size
from flipcel.formats.common.numbered import distinct
from flipcel.pixels import Pixels
from flipcel.pixels.packing import Page, pack
from flipcel.pixels.turn import quarter_turned
from flipcel.sheet import Frame, Sheet

# Godot takes a region of no size for the whole page, so an empty frame is stored as one clear pixel.
_NOTHING = np.zeros((1, 1, 4), np.uint8)


@dataclass
class PackingOptions:
    """`save`'s options for packing. Lengths are in pixels."""

    padding: int = 2
    extrude: int | None = None
    trim: bool = True
    rotate: bool = False
    max_size: int = 4096
    power_of_two: bool = False

    def __post_init__(self) -> None:
        self.padding = whole(self.padding, "padding", 0)
        self.max_size = min(whole(self.max_size, "the maximum page size", 1), MAX_SIDE)
        if self.power_of_two:
            self.max_size = 1 << (self.max_size.bit_length() - 1)
        self.rim = self.padding // 2 if self.extrude is None else whole(self.extrude, "extrude", 0)
        if 2 * self.rim > self.padding:
            raise FlipcelError(f"extruding by {self.rim} needs a padding of {2 * self.rim}, not {self.padding}")


class Region(NamedTuple):
    """Where a frame is stored. `width` and `height` are upright; a `turned` region lies a right angle clockwise."""

    frame: Frame
    page: int
    x: int
    y: int
    width: int
    height: int
    turned: bool
    offset: tuple[int, int]
    """Its place in the untrimmed frame."""

    @property
    def trimmed(self) -> bool:
        return (self.width, self.height) != self.frame.size


class Packed:
    """`regions` has one for each frame, then those of each frame's baked angles if they are wanted."""

    def __init__(self, sheet: Sheet, layout: PackingOptions, with_turns: bool) -> None:
        self.sheet, self._layout = sheet, layout
        frames = [*sheet, *(turn for frame in sheet for turn in frame.turns if with_turns)]
        for number, frame in enumerate(frames):
            self._check_fit(frame, number)
        parts = [self._stored_part(frame) for frame in frames]
        known: dict[tuple[int, bytes], int] = {}
        numbers = [known.setdefault((len(picture), picture.tobytes()), len(known)) for picture, _ in parts]
        self._pictures = [np.frombuffer(data, np.uint8).reshape(height, -1, 4) for height, data in known]
        cells = [(picture.shape[1] + layout.padding, len(picture) + layout.padding) for picture in self._pictures]
        self.pages = list(pack(cells, layout.max_size, rotate=layout.rotate, power_of_two=layout.power_of_two))
        for page in self.pages:
            check_size(*page.size, "a page")
        spots = {spot[0]: (place, *spot[1:]) for place, page in enumerate(self.pages) for spot in page.spots}
        self.regions, inset = [], layout.padding // 2
        for frame, number, (picture, offset) in zip(frames, numbers, parts, strict=True):
            place, x, y, turned = spots[number]
            self.regions.append(
                Region(frame, place, x + inset, y + inset, picture.shape[1], len(picture), turned, offset)
            )

    def _trims(self, frame: Frame) -> bool:
        return self._layout.trim and frame.border is None  # Engines measure a nine-slice on the stored picture.

    def _stored_part(self, frame: Frame) -> tuple[Pixels, tuple[int, int]]:
        if not self._trims(frame):
            return frame.pixels, (0, 0)
        return (_NOTHING, (0, 0)) if frame.empty else (frame.trimmed, frame.bounds[:2])

    def _check_fit(self, frame: Frame, number: int) -> None:
        width, height = frame.bounds[2:] if self._trims(frame) else frame.size
        needed, limit = max(width, height, 1) + self._layout.padding, self._layout.max_size
        if needed > limit:
            which = f"frame {frame.name or number!r}" if number < len(self.sheet) else "a baked angle"
            raise FlipcelError(
                f"{which} is {width}x{height} px and needs {needed} with its padding, but a page is at most "
                f"{limit}x{limit}; raise max_size (--max-size)"
            )

    def paint(self, page: Page) -> Pixels:
        """A page's pixels. Each picture's edge is repeated around it, for engines that filter to blend with."""
        canvas = np.zeros((page.size[1], page.size[0], 4), np.uint8)
        inset, rim = self._layout.padding // 2, self._layout.rim
        for number, x, y, turned in page.spots:
            picture = quarter_turned(self._pictures[number]) if turned else self._pictures[number]
            bottom, right = len(picture) + rim, picture.shape[1] + rim
            cell = canvas[y + inset - rim :, x + inset - rim :][: bottom + rim, : right + rim]
            cell[rim:bottom, rim:right] = picture
            if rim:
                cell[:rim], cell[bottom:] = cell[rim], cell[bottom - 1]
                cell[:, :rim], cell[:, right:] = cell[:, rim : rim + 1], cell[:, right - 1 : right]
        return canvas


def keys_for(frames: Sequence[Frame], stand_ins: Sequence[str] = ()) -> list[str]:
    """A different name for each frame: its own if it is the first to have it. A nameless one takes a stand-in."""
    names = [frame.name for frame in frames]
    spare = stand_ins or [str(number) for number in range(len(frames))]
    order = sorted(range(len(names)), key=lambda number: names[number] is None)
    wanted = [spare[number] if name is None else name for number, name in enumerate(names)]
    keys = dict(zip(order, distinct(wanted[number] for number in order), strict=True))
    return [keys[number] for number in range(len(names))]


def page_name(first: str, number: int) -> str:
    """`atlas.png`, `atlas-1.png`, ..."""
    stem, _, suffix = first.rpartition(".")
    return f"{stem}-{number}.{suffix}" if number else first
