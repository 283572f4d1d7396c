"""All that the main kernel leaves to another: warped rows, further blends, light, and probing.

It is compiled apart, so that a picture which needs none of that comes sooner.
"""

from flipcel.render.blends import LIT
from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import OPAQUE, WHITE, product
from flipcel.render.cpu.blits import MOST_ROWS, STRIP, Band, Blit, colored, lay
from flipcel.render.cpu.frame_cache import DX, DY, HEIGHT, MASKS, SOFT, TEXELS, WIDTH
from flipcel.render.cpu.intrinsics import Pointer, address_of, greater, lesser, lowest_bit, words_at
from flipcel.render.cpu.job import VISIT, JobColumns, JobPlan, blit_of, hides, warp_of
from flipcel.render.cpu.vectors import (
    LANES,
    bits,
    choose,
    lanes,
    load,
    store,
    words,
)
from flipcel.render.cpu.warped import draw_scaled, warp_rows


@inline
def _probe_plain(band: Band, blit: Blit, opaque: bool) -> int:
    """The rows with ink that is not covered. An opaque sprite then adds to the cover."""
    table, frame = band.table, blit.frame
    left, top = blit.x + table[frame + DX], blit.y + table[frame + DY] - band.top
    if not table[frame + MASKS]:  # An offscreen frame has none.
        touched: int = (1 << lesser(top + table[frame + HEIGHT], band.height)) - (1 << greater(top, 0))
        return touched
    art = words_at(table[frame + MASKS])
    blocks, shift, rows = (table[frame + HEIGHT] + 15) >> 4, left & 31, 0
    for strip in range(greater(-left, 0) >> 5, (lesser(table[frame + WIDTH], band.width - left) + 31) >> 5):
        for block in range(greater(-top, 0) >> 4, lesser(blocks, (band.height - top + 15) >> 4)):
            masks, row = (strip * blocks + block) * 32, top + block * LANES + LANES
            at = ((left >> 5) + strip + 1) * STRIP + row
            ink, near, far = load(art, masks), load(band.cover, at), load(band.cover, at + STRIP)
            showing = bits(((ink << shift & (near ^ WHITE)) | (ink >> 1 >> 31 - shift & (far ^ WHITE))) != 0)
            rows |= showing << row
            if opaque:
                solid = load(art, masks + LANES)
                store(band.cover, at, near | solid << shift)
                store(band.cover, at + STRIP, far | solid >> 1 >> 31 - shift)
    return rows >> LANES & (1 << MOST_ROWS) - 1


@subroutine
def _draw_blended(band: Band, blit: Blit, rows: int) -> None:
    """A sprite that is neither turned nor scaled, with any blend."""
    table, frame = band.table, blit.frame
    left, width = blit.x + table[frame + DX], table[frame + WIDTH]
    art = words_at(table[frame + TEXELS] + 4 * ((band.top - blit.y - table[frame + DY]) * width - left))
    end = lesser(left + width, band.width)
    # This is nearly every row of a stage with lights, so it has a loop with no choices in it.
    only_lit = blit.blend == LIT and blit.color == WHITE and not blit.overlay and not table[frame + SOFT]
    for start in range(greater(left, 0), end, LANES):
        at = lesser(start, band.width - LANES)
        inside, remaining = choose(words(WHITE), words(0), (lanes() - (start - at)) < end - start), rows
        while remaining and only_lit:
            row = lowest_bit(remaining)
            remaining &= remaining - 1
            texels, place = load(art, row * width + at) & inside, band.origin + row * band.pitch + at
            lit = product(texels, load(band.light, row * band.light_pitch + at))
            store(band.pixels, place, load(band.pixels, place) & ((texels >> 31) - 1) | lit)
        while remaining:
            row = lowest_bit(remaining)
            remaining &= remaining - 1
            lay(band, blit, row, at, colored(band, blit, row, at, load(art, row * width + at) & inside))


@kernel(VISIT, SOURCES)
def _visit(band: Band, columns: JobColumns, plan: JobPlan, items: Pointer, first: int, end: int, picked: int) -> int:
    """Draw these items; or, unless `picked` is 0, probe them from the last and stack those that show below it."""
    for step in range(end - first):
        at = end - 1 - step if picked else first + step
        index, rows = items[2 * at], items[2 * at + 1]
        blit, (warped, warp) = blit_of(columns, index, plan), warp_of(columns, index)
        opaque = blit.color >= OPAQUE and hides(blit.blend)
        if not warped and picked:
            rows = _probe_plain(band, blit, opaque)
        elif not warped:
            _draw_blended(band, blit, rows)
        elif picked or plan.smooth or warp[1] or warp[2]:
            rows = warp_rows(band, blit, warp, plan.smooth != 0, rows, picked != 0, opaque)
        else:
            draw_scaled(band, blit, warp, rows)
        if picked:
            items[2 * picked - 2], items[2 * picked - 1] = index, rows
            picked -= rows != 0
    return picked


ADDRESS = address_of(_visit)
