"""Whether the cuts in a studio file still fit an image that has been redrawn since."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from flipcel.errors import FlipcelError
from flipcel.pixels import Mask, Pixels, Rect
from flipcel.pixels.grid import by_axis
from flipcel.pixels.ground import ink_of
from flipcel.sheet.slicing import Slicing


class Fit(NamedTuple):
    """How some cuts lie on an image. Frames that touch, as tiles do, are `crossed` even when the cuts are right."""

    cuts: int
    """A checksum of the options that make the cuts."""
    image: int
    """A checksum of the image's file."""
    width: int
    height: int
    filled: int
    """How many frames have art."""
    crossed: int
    """How many frames have art that runs on across their edge."""

    @classmethod
    def of(cls, slicing: Slicing, file: bytes, page: Pixels) -> "Fit":
        ink = ink_of(page)
        filled = [(x, y, w, h) for x, y, w, h in slicing.rects if ink[y : y + h, x : x + w].any()]
        crossed = sum(_is_crossed(ink, rect) for rect in filled)
        return cls(checksum_of(slicing), zlib.crc32(file), page.shape[1], len(page), len(filled), crossed)

    def check(self, slicing: Slicing, file: bytes, page: Callable[[], Pixels]) -> None:
        """Raise if the same cuts now lie much worse. Other cuts are the user's doing, and a layout checks itself."""
        if slicing.layout or self.cuts != checksum_of(slicing) or self.image == zlib.crc32(file):
            return
        now = Fit.of(slicing, file, page())
        if slicing.grid is None:
            is_worse = now.crossed > self.crossed or now.filled < self.filled
        else:
            # A few frames of a grid may come to touch. With cells of another size, most do or the grid ends elsewhere.
            most = now.crossed / max(now.filled, 1) - self.crossed / max(self.filled, 1) > 0.5
            is_worse = most or (now.crossed > self.crossed and not self._grew_by_cells(now, slicing))
        if is_worse:
            raise FlipcelError(
                "the image has changed, and the saved cuts now miss its art or run through it; "
                "in flipcel studio, cut it again, or save again to keep these cuts"
            )

    def _grew_by_cells(self, now: "Fit", slicing: Slicing) -> bool:
        across, down = (side + gap for side, gap in zip(slicing.rects[0][2:], by_axis(slicing.spacing), strict=True))
        return (now.width - self.width) % across == (now.height - self.height) % down == 0


def checksum_of(slicing: Slicing) -> int:
    """Tells one way of cutting from another."""
    return zlib.crc32(repr(slicing.options).encode())


def _is_crossed(ink: Mask, rect: Rect) -> bool:
    x, y, width, height = rect
    rows, columns = ink[y : y + height].T, ink[:, x : x + width]
    edges = (rows, x), (rows, x + width), (columns, y), (columns, y + height)
    return any(0 < at < len(lines) and (lines[at - 1] & lines[at]).any() for lines, at in edges)
