"""One sprite in one band of the picture: what the ways of drawing it share.

`rows` has a bit for each row of the band. The cover has a bit for each pixel that an opaque sprite in front has
taken, in strips like a cached frame's masks, with a border of set bits all round.
"""

from typing import NamedTuple

from flipcel.render.blends import ADD, LIT, NORMAL
from flipcel.render.compiling import inline
from flipcel.render.cpu.blending import WHITE, blended, over, product, tinted
from flipcel.render.cpu.intrinsics import Pointer, greater, lesser, long
from flipcel.render.cpu.vectors import (
    LANES,
    Lanes,
    add_bytes,
    bits,
    load,
    store,
)

MOST_ROWS = 48
"""In a band. With 16 rows of border, they fit one 64-bit word."""
STRIP = MOST_ROWS + 2 * LANES
Warp = tuple[float, float, float, float, float, float]


class Band(NamedTuple):
    """Some rows of the picture, which one thread draws."""

    pixels: Pointer
    origin: int
    """The index in `pixels` of the band's top left."""
    pitch: int
    width: int
    """At least one vector."""
    top: int
    height: int
    cover: Pointer
    table: Pointer
    light: Pointer
    """The light at the band's top left, if any row is LIT."""
    light_pitch: int


class Blit(NamedTuple):
    """One row of the draw list."""

    frame: int
    """Its index in the frame cache's flat table."""
    x: int
    y: int
    color: int
    overlay: int
    """With `color`, as `tinted` takes them."""
    blend: int


@inline
def colored(band: Band, blit: Blit, row: int, x: int, texels: Lanes) -> Lanes:
    """A vector of texels, lit and tinted for that place in the band."""
    if blit.blend == LIT:
        texels = product(texels, load(band.light, row * band.light_pitch + x))
    return tinted(texels, blit.color, blit.overlay) if blit.color != WHITE or blit.overlay else texels


@inline
def lay(band: Band, blit: Blit, row: int, x: int, texels: Lanes) -> None:
    """Blend a vector of `colored` texels with the band."""
    at = band.origin + row * band.pitch + x
    under = load(band.pixels, at)
    if blit.blend == NORMAL or blit.blend == LIT:
        store(band.pixels, at, over(under, texels))
    elif blit.blend == ADD:
        store(band.pixels, at, add_bytes(under, texels))
    else:
        store(band.pixels, at, blended(under, texels, blit.blend))


@inline
def open_rows(band: Band, left: int, right: int) -> int:
    """The rows in which some pixel between these columns is not covered."""
    rows = 0
    for strip in range(left >> 5, (right + 31) >> 5):
        columns = (1 << lesser(right - strip * 32, 32)) - (1 << greater(left - strip * 32, 0))
        for row in range(0, MOST_ROWS, LANES):
            rows |= bits((load(band.cover, (strip + 1) * STRIP + LANES + row) & columns) != columns) << row
    return rows


@inline
def extent(place: int, offset: float, across: float, down: float, limit: int) -> tuple[int, int]:
    """The pixels that a warped rectangle may touch along one axis, faded edges included, within the picture."""
    least = place + offset + lesser(across, 0.0) + lesser(down, 0.0)
    most = least + abs(across) + abs(down)
    return within(least - 0.25, 0, limit), within(most + 1.25, 0, limit)


@inline
def within(value: float, least: int, most: int) -> int:
    whole: int = least if value < least else most if value > most else long(value)
    return whole
