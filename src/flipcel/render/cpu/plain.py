"""Drawing a sprite that is neither turned nor scaled, and whose blend is NORMAL or ADD, in one band."""

from flipcel.render.compiling import inline
from flipcel.render.cpu.blending import WHITE, over, tinted
from flipcel.render.cpu.blits import Band, Blit
from flipcel.render.cpu.frame_cache import DX, DY, HEIGHT, SOFT, SOLID, TEXELS, WIDTH
from flipcel.render.cpu.intrinsics import greater, lesser, long, lowest_bit, words_at
from flipcel.render.cpu.vectors import (
    HAS_AVX512,
    LANES,
    Lanes,
    add_bytes,
    choose,
    lanes,
    load,
    load_half,
    store,
    store_half,
    words,
)

_HARD, _SOFT, _TINTED = range(3)


@inline
def draw_plain(band: Band, blit: Blit, rows: int) -> None:
    table, frame = band.table, blit.frame
    left, width = blit.x + table[frame + DX], table[frame + WIDTH]
    art = table[frame + TEXELS] + 4 * ((band.top - blit.y - table[frame + DY]) * width - left)
    first, end = greater(left, 0), lesser(left + width, band.width)
    # With constants for the blend and for the last vector's size, LLVM makes a short loop for each case.
    if blit.color != WHITE or blit.blend or blit.overlay:
        _draw_rows(band, blit, art, width, first, end, rows, long(_TINTED))
    elif table[frame + SOFT]:
        _draw_rows(band, blit, art, width, first, end, rows, long(_SOFT))
    elif table[frame + SOLID] == width * table[frame + HEIGHT] and end - first >= LANES:
        _copy_rows(band, art, width, first, end, rows)
    else:
        _draw_rows(band, blit, art, width, first, end, rows, long(_HARD))


@inline
def _copy_rows(band: Band, art: int, width: int, first: int, end: int, rows: int) -> None:
    """An opaque rectangle, at least a vector wide."""
    last = end - LANES
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        source, target, x = words_at(art + 4 * row * width), band.origin + row * band.pitch, first
        while x < last:
            store(band.pixels, target + x, load(source, x))
            x += LANES
        store(band.pixels, target + last, load(source, last))


@inline
def _draw_rows(band: Band, blit: Blit, art: int, width: int, first: int, end: int, rows: int, blend: int) -> None:
    last = first + ((end - first - 1) & -LANES)
    if end - last <= LANES // 2:
        _draw_spans(band, blit, art, width, first, last, end, rows, blend, long(LANES // 2))
    else:
        _draw_spans(band, blit, art, width, first, last, end, rows, blend, long(LANES))


@inline
def _draw_spans(
    band: Band, blit: Blit, art: int, width: int, first: int, last: int, end: int, rows: int, blend: int, size: int
) -> None:
    """In each row, draw whole vectors from `first` to `last`, and then one of `size` lanes that reaches `end`."""
    at = lesser(last, band.width - size)  # It backs up rather than pass the picture's edge.
    inside = choose(words(WHITE), words(0), (lanes() - (last - at)) < end - last)
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        source, target, x = words_at(art + 4 * row * width), band.origin + row * band.pitch, first
        while x < last:
            store(band.pixels, target + x, _shown(load(band.pixels, target + x), load(source, x), blit, blend))
            x += LANES
        texels = load(source, at) & inside
        if size == LANES:
            store(band.pixels, target + at, _shown(load(band.pixels, target + at), texels, blit, blend))
        else:
            store_half(band.pixels, target + at, _shown(load_half(band.pixels, target + at), texels, blit, blend))


@inline
def _shown(under: Lanes, texels: Lanes, blit: Blit, blend: int) -> Lanes:
    if blend == _HARD and HAS_AVX512:
        return choose(texels, under, texels != 0)
    if blend == _HARD:
        # LLVM makes that `choose` a masked store, and AVX2's is very slow on AMD's processors.
        return under & ((texels >> 31) - 1) | texels
    if blend == _SOFT:
        return over(under, texels)
    texels = tinted(texels, blit.color, blit.overlay)
    return add_bytes(under, texels) if blit.blend else over(under, texels)
