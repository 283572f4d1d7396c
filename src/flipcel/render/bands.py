"""The CPU renderer's kernels. The picture is drawn in bands that fit the cache, by any number of threads.

Where opaque sprites pile up, a band is first probed front to back for the rows that show. Either way it is then
drawn back to front, so every path gives the same pixels.
"""

from typing import Any, NamedTuple

from flipcel.render.blending import OPAQUE, WHITE, premultiplied, straightened
from flipcel.render.blits import STRIP, Band, Look, draw_plain, draw_scaled, extent, open_rows, probe_plain, warp_rows
from flipcel.render.compiling import kernel, part, piece
from flipcel.render.stamps import DX, DY, HEIGHT, SOLID, TEXELS, UNMADE, WANTED, WIDTH
from flipcel.render.vectors import (
    LANES,
    atomic_add,
    bits,
    bytes_at,
    choose,
    count_bits,
    double,
    floats_at,
    ints_at,
    lanes,
    load,
    long,
    longs_at,
    lowest_bit,
    store,
    words,
    words_at,
)

NEXT_BAND, BANDS_DONE = 0, 1
_BLOCK, _BATCH, _ITEMS = 64, 2048, 1 << 15
SPARE_SPANS = _BLOCK
"""`spans` has this many zeros after the last sprite."""
_WARPED_COST = 6
_SPINS = 50_000
_COLUMNS = (
    "int32[::1], int32[::1], int32[::1], float32[:, ::1], uint8[:, ::1], boolean[::1], uint32[::1], int64[:, ::1]"
)


class Plan(NamedTuple):
    """How to draw one picture. Kernels get it as an array, after the two counters."""

    address: int
    pitch: int
    width: int
    height: int
    band_height: int
    background: int
    """Straight RGBA, or -1 to draw over what is there."""
    swapped: int
    smooth: int
    probing: int
    enlarged_address: int
    enlarged_pitch: int
    scale: int


class _Sprites(NamedTuple):
    """The draw list's columns. An absent one is empty."""

    frame: Any
    x: Any
    y: Any
    warp: Any
    color: Any
    additive: Any
    warped: bool
    colored: bool
    added: bool


def scratch_words(width: int) -> int:
    """How much working memory a thread needs: the listed sprites, then the cover."""
    return 4 * _ITEMS + (width // 32 + 3) * STRIP


@part
def _sprites(frame: Any, x: Any, y: Any, warp: Any, color: Any, additive: Any) -> _Sprites:
    return _Sprites(
        ints_at(frame.ctypes.data),
        ints_at(x.ctypes.data),
        ints_at(y.ctypes.data),
        floats_at(warp.ctypes.data),
        words_at(color.ctypes.data),
        bytes_at(additive.ctypes.data),
        len(warp) > 0,
        len(color) > 0,
        len(additive) > 0,
    )


@part
def _warp(sprites: _Sprites, index: int) -> tuple[bool, Any]:
    if not sprites.warped:
        return False, (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    at, warp = index * 6, sprites.warp
    a, b, c, d = double(warp[at]), double(warp[at + 1]), double(warp[at + 2]), double(warp[at + 3])
    return abs(a) + abs(b) + abs(c) + abs(d) > 0, (a, b, c, d, double(warp[at + 4]), double(warp[at + 5]))


@part
def _opaque(sprites: _Sprites, index: int) -> bool:
    return not (sprites.colored and sprites.color[index] < OPAQUE) and not (sprites.added and sprites.additive[index])


@kernel(f"UniTuple(int64, 3)({_COLUMNS}, int64, int64)")
def survey(
    frame: Any, x: Any, y: Any, warp: Any, color: Any, additive: Any, spans: Any, stamps: Any, width: int, height: int
) -> tuple[int, int, int]:
    """Fill `spans` with each sprite's top and bottom row, as two halves of a word, and ask for missing stamps.

    Returns how many sprites lack a stamp, the vectors of work, and the opaque pixels.
    """
    sprites, table = _sprites(frame, x, y, warp, color, additive), longs_at(stamps.ctypes.data)
    missing, work, solid, span_of = 0, 0, 0, words_at(spans.ctypes.data)
    for index in range(len(frame)):
        stamp = sprites.frame[index] * 8
        if table[stamp + TEXELS] <= UNMADE:
            table[stamp + TEXELS] = WANTED
            missing += 1
        across, down, opaque = table[stamp + WIDTH], table[stamp + HEIGHT], table[stamp + SOLID]
        warped, (a, b, c, d, e, f) = _warp(sprites, index)
        if warped:
            left, right = extent(sprites.x[index], e, a * across, c * down, width)
            top, bottom = extent(sprites.y[index], f, b * across, d * down, height)
            opaque = long(min(opaque * abs(a * d - b * c), 1e9))
        else:
            left, top = sprites.x[index] + table[stamp + DX], sprites.y[index] + table[stamp + DY]
            left, right, top, bottom = max(left, 0), min(left + across, width), max(top, 0), min(top + down, height)
        span_of[index] = 0
        if left < right and top < bottom and across:
            span_of[index] = top << 16 | bottom
            work += ((right - left + LANES - 1) >> 4) * (bottom - top) * (_WARPED_COST if warped else 1)
            solid += min(opaque, (right - left) * (bottom - top)) * _opaque(sprites, index)
    return missing, work, solid


@piece
def _collect(band: Band, spans: Any, first: int, end: int, items: Any) -> int:
    """List the sprites from `first` to `end` that touch the band, as pairs of index and rows."""
    count, bottom = 0, band.top + band.height
    for block in range(first, end, _BLOCK):
        touching = 0
        for at in range(0, _BLOCK, LANES):
            some = load(spans, block + at)
            touching |= bits((some >> 16 < bottom) & (some & 0xFFFF > band.top)) << at
        at, count = count, count + count_bits(touching)
        while at < count:
            # Writing eight, needed or not, is cheaper than a branch that cannot be predicted.
            for spare in range(8):
                items[2 * (at + spare)] = block + lowest_bit(touching)
                touching &= touching - 1
            at += 8
    for at in range(count):
        span = long(spans[items[2 * at]])
        items[2 * at + 1] = (1 << min(span & 0xFFFF, bottom) - band.top) - (1 << max((span >> 16) - band.top, 0))
    return count


@part
def _look(sprites: _Sprites, index: int, swapped: bool) -> Look:
    color = premultiplied(long(sprites.color[index]), swapped) if sprites.colored else WHITE
    additive = sprites.added and sprites.additive[index] != 0
    return Look(sprites.frame[index] * 8, long(sprites.x[index]), long(sprites.y[index]), color, additive)


@piece
def _visit(band: Band, sprites: _Sprites, plan: Plan, items: Any, first: int, end: int, picked: int) -> int:
    """Draw these items; or, unless `picked` is 0, probe them from the last and stack those that show below it."""
    for step in range(end - first):
        at = end - 1 - step if picked else first + step
        index, rows = items[2 * at], items[2 * at + 1]
        look, (warped, warp) = _look(sprites, index, plan.swapped != 0), _warp(sprites, index)
        opaque = look.color >= OPAQUE and not look.additive
        if not warped and picked:
            rows = probe_plain(band, look, opaque)
        elif not warped:
            draw_plain(band, look, rows)
        elif picked or plan.smooth or warp[1] or warp[2]:
            rows = warp_rows(band, look, warp, plan.smooth != 0, rows, picked != 0, opaque)
        else:
            draw_scaled(band, look, warp, rows)
        if picked:
            items[2 * picked - 2], items[2 * picked - 1] = index, rows
            picked -= rows != 0
    return picked


@part
def _uncover(band: Band) -> None:
    for strip in range(band.width // 32 + 3):
        columns = (1 << min(max(band.width - (strip - 1) * 32, 0), 32)) - 1 if strip else 0
        for row in range(0, STRIP, LANES):
            inside = (lanes() + (row - LANES)) < band.height
            store(band.cover, strip * STRIP + row, choose(words(~columns), words(WHITE), inside))


@part
def _fill(band: Band, color: int, address: int) -> None:
    for row in range(band.height):
        start = band.origin + row * band.pitch
        # Between the two ends, stores are aligned to the cache line.
        store(band.pixels, start, words(color))
        for at in range(-(start + address // 4) % LANES, band.width - LANES, LANES):
            store(band.pixels, start + at, words(color))
        store(band.pixels, start + band.width - LANES, words(color))


@part
def _straighten(band: Band) -> None:
    for row in range(band.height):
        start = band.origin + row * band.pitch
        last = straightened(load(band.pixels, start + band.width - LANES))
        for at in range(start, start + band.width - LANES, LANES):
            store(band.pixels, at, straightened(load(band.pixels, at)))
        store(band.pixels, start + band.width - LANES, last)


@part
def _enlarge(band: Band, plan: Plan) -> None:
    target, scale, width = words_at(plan.enlarged_address), plan.scale, band.width * plan.scale
    for row in range(band.height):
        source, first = band.origin + row * band.pitch, (band.top + row) * scale * plan.enlarged_pitch
        for x in range(band.width):
            for at in range(x * scale, (x + 1) * scale, LANES):
                # Each pixel spills to its right, where the next overwrites it. None may pass the row's end.
                if at <= width - LANES:
                    store(target, first + at, words(band.pixels[source + x]))
        for at in range(width - LANES, width):
            target[first + at] = band.pixels[source + at // scale]
        for copy in range(first + plan.enlarged_pitch, first + scale * plan.enlarged_pitch, plan.enlarged_pitch):
            for at in range(0, width, LANES):
                store(target, copy + min(at, width - LANES), load(target, first + min(at, width - LANES)))


@kernel(f"boolean({_COLUMNS}, uint32[::1], int64[::1], uint32[::1], boolean)")
def draw_bands(
    frame: Any,
    x: Any,
    y: Any,
    warp: Any,
    color: Any,
    additive: Any,
    spans: Any,
    stamps: Any,
    texels: Any,
    job: Any,
    scratch: Any,
    wait: bool,
) -> bool:
    """Draw bands until none is left to claim. With `wait`, give other threads a moment to finish theirs.

    Returns whether the picture is complete.
    """
    sprites, at = _sprites(frame, x, y, warp, color, additive), longs_at(job.ctypes.data)
    plan = Plan(at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11], at[12], at[13])
    items, cover = longs_at(scratch.ctypes.data), words_at(scratch.ctypes.data + 16 * _ITEMS)
    table, words_of_stamps = longs_at(stamps.ctypes.data), words_at(texels.ctypes.data)
    span_of, zero = words_at(spans.ctypes.data), long(0)  # For a literal, Numba would compile a function again.
    for _ in range(plan.height):
        top = atomic_add(at, NEXT_BAND, 1) * plan.band_height
        if top >= plan.height:
            break
        height = min(plan.band_height, plan.height - top)
        pixels = words_at(plan.address)
        band = Band(pixels, top * plan.pitch, plan.pitch, plan.width, top, height, cover, table, words_of_stamps)
        if plan.background >= 0:
            _fill(band, premultiplied(plan.background, plan.swapped != 0), plan.address)
        # Probe from the front until the band is covered or the picks are full; draw what is behind; draw the picks.
        end, picked = len(frame), long(_ITEMS)
        if plan.probing:
            _uncover(band)
        while plan.probing and end and picked > 2 * _BATCH + 8:
            first = (end - 1) // _BATCH * _BATCH
            picked = _visit(band, sprites, plan, items, zero, _collect(band, span_of, first, end, items), picked)
            end = first if open_rows(band, zero, band.width) else 0
        for first in range(0, end, _BATCH):
            count = _collect(band, span_of, first, min(first + _BATCH, end), items)
            _visit(band, sprites, plan, items, zero, count, zero)
        _visit(band, sprites, plan, items, picked, long(_ITEMS), zero)
        if 0 <= plan.background < OPAQUE:
            _straighten(band)
        if plan.scale > 1:
            _enlarge(band, plan)
        atomic_add(at, BANDS_DONE, 1)
    spins = _SPINS * wait
    while spins and atomic_add(at, BANDS_DONE, 0) * plan.band_height < plan.height:
        spins -= 1
    return spins > 0
