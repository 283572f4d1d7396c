"""Drawing a sprite that is turned or scaled, in one band, and finding which of its rows are not hidden."""

import math

from flipcel.render.blends import LIT
from flipcel.render.compiling import inline, subroutine
from flipcel.render.cpu.blending import OPAQUE, mixed, multiplied
from flipcel.render.cpu.blits import STRIP, Band, Blit, Warp, colored, extent, lay, open_rows, within
from flipcel.render.cpu.frame_cache import HEIGHT, TEXELS, WIDTH
from flipcel.render.cpu.intrinsics import Pointer, greater, lesser, long, lowest_bit, single, words_at
from flipcel.render.cpu.vectors import (
    LANES,
    Lanes,
    bits,
    choose,
    clamp,
    gather,
    gather_pairs,
    halves,
    lanes,
    to_floats,
    to_words,
    words,
)


@subroutine
def draw_scaled(band: Band, blit: Blit, warp: Warp, rows: int) -> None:
    """An unturned sprite, unfiltered. Its columns are worked out once, and an enlarged row is fetched once."""
    a, _, _, d, e, f = warp
    width, height = band.table[blit.frame + WIDTH], band.table[blit.frame + HEIGHT]
    art = words_at(band.table[blit.frame + TEXELS])
    least = blit.x + e + lesser(a * width, 0.0)
    first, end = within(least + 0.25, 0, band.width), within(least + abs(a) * width + 0.75, 0, band.width)
    # These are the very numbers of `warp_rows`, so that the two agree on each sample.
    u_by_x, v_by_y = d / (a * d), a / (a * d)
    while first < end:
        at = lesser(first, band.width - LANES)
        u = (to_floats(lanes() + (at - blit.x)) + (0.5 - e)) * u_by_x
        inside, columns = (u >= 0) & (u < width) & (lanes() >= first - at), to_words(clamp(u, width - 1))
        remaining, fetched, texels = rows if bits(inside) else 0, -1, words(0)
        while remaining:
            row = lowest_bit(remaining)
            remaining &= remaining - 1
            v = single(v_by_y * (band.top + row - blit.y + 0.5 - f))
            if 0 <= v < height:
                if long(v) != fetched or blit.blend == LIT:
                    fetched = long(v)
                    texels = choose(gather(art, fetched * width, columns), words(0), inside)
                    texels = colored(band, blit, row, at, texels)
                lay(band, blit, row, at, texels)
        first = at + LANES


@subroutine
def warp_rows(band: Band, blit: Blit, warp: Warp, smooth: bool, rows: int, probing: bool, opaque: bool) -> int:
    """Draw a warped sprite; or if `probing`, give its rows with ink that is not covered, and add to the cover."""
    a, b, c, d, e, f = warp
    width, height = band.table[blit.frame + WIDTH], band.table[blit.frame + HEIGHT]
    art = words_at(band.table[blit.frame + TEXELS])
    left, right = extent(blit.x, e, a * width, c * height, band.width)
    if probing:
        rows &= open_rows(band, left, right)
    if not rows:
        return 0
    area = a * d - b * c
    u_by_x, u_by_y, v_by_x, v_by_y = d / area, -c / area, -b / area, a / area
    fades = smooth and (b != 0 or c != 0)
    u_pixels, v_pixels = math.sqrt(a * a + b * b), math.sqrt(c * c + d * d)
    # Each row's span is where it crosses the bands that the two pairs of edges bound.
    u_run, v_run = 1 / u_by_x if d else 0.0, 1 / v_by_x if b else 0.0
    u_half = abs(u_run) * (width / 2 + fades / u_pixels) + 1 if d else 1e30
    v_half = abs(v_run) * (height / 2 + fades / v_pixels) + 1 if b else 1e30
    showing = 0
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        down = band.top + row - blit.y + 0.5 - f
        u_row, v_row = u_by_y * down, v_by_y * down
        u_middle, v_middle = (width / 2 - u_row) * u_run, (height / 2 - v_row) * v_run
        first = within(blit.x + e + greater(u_middle - u_half, v_middle - v_half), left, right)
        end = within(blit.x + e + lesser(u_middle + u_half, v_middle + v_half), left, right)
        for start in range(first, end, LANES):
            at = lesser(start, band.width - LANES)
            across = to_floats(lanes() + (at - blit.x)) + (0.5 - e)
            u, v = across * u_by_x + u_row, across * v_by_x + v_row
            if fades:
                share = _fade(u, width, u_pixels) * _fade(v, height, v_pixels)
                inside = (share > 0) & (lanes() >= start - at)
            else:
                share = u
                inside = (u >= 0) & (u < width) & (v >= 0) & (v < height) & (lanes() >= start - at)
            cover, needed = ((at >> 5) + 1) * STRIP + LANES + row, bits(inside)
            if probing:
                needed &= ~((long(band.cover[cover]) | long(band.cover[cover + STRIP]) << 32) >> (at & 31))
                showing |= (needed != 0 and not opaque) << row
            if not needed or (probing and not opaque):
                continue
            if smooth:
                texels = _filtered(art, width, height, u, v)
            else:
                texels = gather(art, 0, to_words(clamp(v, height - 1)) * width + to_words(clamp(u, width - 1)))
            texels = choose(texels, words(0), inside)
            if fades:
                weight = halves(to_words(share * 65535) * 0x10001)
                texels = multiplied(texels, weight, weight)
            if probing:
                showing |= (needed & bits(texels != 0) != 0) << row
                solid = bits(texels >= OPAQUE) << (at & 31)
                band.cover[cover] |= solid
                band.cover[cover + STRIP] |= solid >> 32
            else:
                lay(band, blit, row, at, colored(band, blit, row, at, texels))
    return showing


@inline
def _fade(texel: Lanes, size: int, pixels_a_texel: float) -> Lanes:
    beyond = texel * -1 + size
    return clamp(choose(texel, beyond, texel < beyond) * pixels_a_texel + 0.5, 1)


@inline
def _filtered(texels: Pointer, width: int, height: int, u: Lanes, v: Lanes) -> Lanes:
    # In 256ths of a texel. At the last column or row the neighbour's share is 0, so what lies there is harmless.
    u, v = to_words(clamp(u - 0.5, width - 1) * 256 + 0.5), to_words(clamp(v - 0.5, height - 1) * 256 + 0.5)
    above = (v >> 8) * width + (u >> 8)
    upper = gather_pairs(texels, 0, above)
    lower = gather_pairs(texels, 0, choose(above + width, above, (v & 255) != 0))
    return mixed(mixed(upper[0], upper[1], u & 255), mixed(lower[0], lower[1], u & 255), v & 255)
