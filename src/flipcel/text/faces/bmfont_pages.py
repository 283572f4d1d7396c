"""The pictures of a BMFont: finding each page, and reading its channels as the font says that they were written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError, naming
from flipcel.formats.atlases import libgdx
from flipcel.formats.common.companions import MissingFileError, find_companion
from flipcel.formats.common.pages import Pages
from flipcel.formats.common.source import Options, Source
from flipcel.pixels import Pixels, Rect
from flipcel.text.faces.face import white

Channel = NDArray[np.uint8]

GLYPH, OUTLINE, BOTH, ZERO, ONE = range(5)
"""What a channel holds."""
_ALPHA = 3
_CODE_PAGES = "cp1252", "gbk", "cp932", "cp949", "cp950", "cp1251"
"""BMFont writes a file's name in the code page of its computer, and does not say which."""


class Page(NamedTuple):
    """A picture, and the files that it was read from."""

    pixels: Pixels
    sources: Sequence[Path]


def open_page(name: str, font: Path) -> Page:
    """The picture file of that name, or else its region in a libGDX atlas beside the font."""
    for spelling in _spellings(name):
        with suppress(MissingFileError):
            path = find_companion(spelling, font)
            return Page(Pages(font).at(path), [path])
    stem = Path(name.replace("\\", "/")).stem
    base, _, index = stem.rpartition("_")  # libGDX's packer takes a number at the end as an index.
    names = [stem, f"{base}#{int(index)}" if index.isdecimal() and len(index) < 9 else stem, font.stem]
    faults = ""
    for path in sorted([*font.parent.glob("*.atlas"), *font.parent.glob("*.pack")]):
        try:
            with naming(path.name):
                sheet = libgdx.read(Source.at(path), Options())
        except FlipcelError as error:
            faults += f" ({error})"
            continue
        regions = {(frame.name or "").rpartition("/")[2]: frame for frame in sheet}
        if found := next((regions[each] for each in names if each in regions), None):
            return Page(found.pixels, sheet.sources)
    raise FlipcelError(
        f"it needs {name!r}, which is missing; put that file, or an .atlas that holds it, beside it{faults}"
    )


def _spellings(name: str) -> Iterator[str]:
    """A name that was not UTF-8 has been read as Latin-1, which keeps its bytes."""
    yield name
    for code_page in () if name.isascii() else _CODE_PAGES:
        with suppress(UnicodeError, LookupError):
            yield name.encode("latin-1").decode(code_page)


def letters_in(page: Pixels, roles: Sequence[int], channel: int | None, glyphs: Sequence[Rect]) -> Pixels:
    """A page as white letters, with any outline in black, unless it has colours of its own.

    `roles` says what red, green, blue and alpha hold, and `channel` which of them a packed font's `glyphs` lie in.
    Most tools write the same roles whatever the page holds, so the picture has the first say.
    """

    def read(number: int) -> Channel:
        return _upright(page[:, :, number], glyphs)

    if channel is None:
        alpha, is_grey = page[:, :, _ALPHA], bool((page[:, :, :_ALPHA] == page[:, :, :1]).all())
        flat = bool((alpha == alpha[0, 0]).all()) and alpha[0, 0] in (0, 255)
        if is_grey and flat:  # An 8-bit page holds what its alpha was to hold.
            return _decoded(read(0), roles[_ALPHA] if roles[_ALPHA] < ZERO else roles[0])
        if roles[_ALPHA] == BOTH or (is_grey and np.array_equal(alpha, page[:, :, 0])):
            return _decoded(alpha, roles[_ALPHA])
        mixed = len(set(roles[:_ALPHA])) > 1
        if GLYPH in roles and OUTLINE in roles and (mixed or roles[_ALPHA] == GLYPH):
            return _outlined(read(roles.index(GLYPH)), read(roles.index(OUTLINE)))
        held = [role for role in (BOTH, GLYPH, OUTLINE) if role in roles]
        if not (mixed and held):
            return page
        channel = roles.index(held[0])
    return _decoded(read(channel), roles[channel])


def _upright(values: Channel, glyphs: Sequence[Rect]) -> Channel:
    """A channel may be inverted, as for black on white. Only what lies between the glyphs tells."""
    between = np.ones(values.shape, bool)
    for x, y, width, height in glyphs:
        between[y : y + height, x : x + width] = False
    ground = values[between] if between.any() else values[[0, -1]]
    return ~values if values.min() < 128 and np.count_nonzero(ground == 255) > 0.9 * ground.size else values


def _decoded(values: Channel, role: int) -> Pixels:
    """With both in one channel, the lower half of its values is the outline's coverage and the upper the glyph's."""
    if role != BOTH:
        return white(values)
    doubled = values.astype(np.int32) * 255 // 127
    return _outlined((doubled - 257).clip(0, 255).astype(np.uint8), doubled.clip(0, 255).astype(np.uint8))


def _outlined(glyph: Channel, outline: Channel) -> Pixels:
    alpha = np.maximum(glyph, outline)
    grey = (glyph.astype(np.uint16) * 255 // np.maximum(alpha, 1)).astype(np.uint8)
    return np.dstack([grey, grey, grey, alpha])
