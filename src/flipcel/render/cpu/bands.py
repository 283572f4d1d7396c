"""The CPU renderer's main kernel. The picture is drawn in bands that fit the cache, by any number of threads.

Where opaque sprites pile up, a band is first probed front to back for the rows that show. Either way it is then
drawn back to front, so every path gives the same pixels.
"""

import numpy as np
from numpy.typing import NDArray

from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import WHITE, premultiplied, straightened
from flipcel.render.cpu.blits import STRIP, Band, open_rows
from flipcel.render.cpu.intrinsics import (
    Pointer,
    atomic_add,
    caller,
    count_bits,
    greater,
    lesser,
    long,
    longs_at,
    lowest_bit,
    words_at,
)
from flipcel.render.cpu.job import (
    BAND_HEIGHT,
    COUNT,
    COVERED,
    EXTRAS,
    NEXT_BAND,
    PROBING,
    RETURNED,
    SPANS,
    SPARE_SPANS,
    TABLE,
    VISIT,
    JobColumns,
    JobPlan,
    blit_of,
    columns_at,
    needs_extras,
    plan_of,
)
from flipcel.render.cpu.plain import draw_plain
from flipcel.render.cpu.vectors import (
    LANES,
    bits,
    choose,
    lanes,
    load,
    store,
    store_doubled,
    store_quadrupled,
    store_tripled,
    words,
)
from flipcel.render.cpu.worker_pool import finish, next_job, offer, register

_BLOCK, _BATCH, _ITEMS = SPARE_SPANS, 2048, 1 << 15
_visit = caller(VISIT)


def scratch_words(width: int) -> int:
    """How much working memory a thread needs: the listed sprites, then the cover."""
    return 4 * _ITEMS + (width // 32 + 3) * STRIP


@inline
def _uncover(band: Band) -> None:
    for strip in range(band.width // 32 + 3):
        columns = (1 << lesser(greater(band.width - (strip - 1) * 32, 0), 32)) - 1 if strip else 0
        for row in range(0, STRIP, LANES):
            inside = (lanes() + (row - LANES)) < band.height
            store(band.cover, strip * STRIP + row, choose(words(~columns), words(WHITE), inside))


@inline
def _fill(band: Band, color: int, address: int) -> None:
    for row in range(band.height):
        start = band.origin + row * band.pitch
        # Between the two ends, stores are aligned to the cache line.
        store(band.pixels, start, words(color))
        for at in range(-(start + address // 4) % LANES, band.width - LANES, LANES):
            store(band.pixels, start + at, words(color))
        store(band.pixels, start + band.width - LANES, words(color))


@inline
def _straighten(band: Band) -> None:
    for row in range(band.height):
        start = band.origin + row * band.pitch
        last = straightened(load(band.pixels, start + band.width - LANES))
        for at in range(start, start + band.width - LANES, LANES):
            store(band.pixels, at, straightened(load(band.pixels, at)))
        store(band.pixels, start + band.width - LANES, last)


@inline
def _enlarge_row(band: Band, source: int, target: Pointer, first: int, scale: int) -> None:
    if scale <= 4:
        for column in range(0, band.width, LANES):
            x = lesser(column, band.width - LANES)
            pixels = load(band.pixels, source + x)
            if scale == 2:
                store_doubled(target, first + 2 * x, pixels)
            elif scale == 3:
                store_tripled(target, first + 3 * x, pixels)
            else:
                store_quadrupled(target, first + 4 * x, pixels)
        return
    width = band.width * scale
    for x in range(band.width):
        for at in range(x * scale, (x + 1) * scale, LANES):
            # Each pixel spills to its right, where the next overwrites it. None may pass the row's end.
            if at <= width - LANES:
                store(target, first + at, words(band.pixels[source + x]))
    for at in range(width - LANES, width):
        target[first + at] = band.pixels[source + at // scale]


@inline
def _enlarge(band: Band, plan: JobPlan) -> None:
    target, scale, width = words_at(plan.enlarged_address), plan.scale, band.width * plan.scale
    for row in range(band.height):
        source, first = band.origin + row * band.pitch, (band.top + row) * scale * plan.enlarged_pitch
        _enlarge_row(band, source, target, first, scale)
        for copy in range(first + plan.enlarged_pitch, first + scale * plan.enlarged_pitch, plan.enlarged_pitch):
            for at in range(0, width, LANES):
                store(target, copy + lesser(at, width - LANES), load(target, first + lesser(at, width - LANES)))


@subroutine
def _collect(band: Band, spans: Pointer, first: int, end: int, items: Pointer) -> int:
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
        items[2 * at + 1] = (1 << lesser(span & 0xFFFF, bottom) - band.top) - (1 << greater((span >> 16) - band.top, 0))
    return count


@subroutine
def _draw(band: Band, columns: JobColumns, plan: JobPlan, items: Pointer, first: int, end: int, extras: int) -> None:
    """Draw these items, handing each run of those that need it to the kernel at `extras`."""
    while first < end:
        stop = first
        while extras and stop < end and needs_extras(columns, items[2 * stop]):
            stop += 1
        if stop > first:
            _visit(extras, band, columns, plan, items, first, stop, 0)
        if stop < end:
            draw_plain(band, blit_of(columns, items[2 * stop], plan), items[2 * stop + 1])
        first = stop + 1


@kernel("void(int64[::1], int64[::1], int64, uint32[::1])", SOURCES)
def draw_bands(given: NDArray[np.int64], pool: NDArray[np.int64], number: int, scratch: NDArray[np.uint32]) -> None:
    """Draw a prepared job, with up to `number` workers. Given no job, be the worker of that number for good."""
    slots, working, address = longs_at(pool.ctypes.data), len(given) == 0, long(given.ctypes.data)
    items, cover = longs_at(scratch.ctypes.data), words_at(scratch.ctypes.data + 16 * _ITEMS)
    offered, zero = 0, long(0)  # For a literal 0, Numba would compile a function again.
    if working:
        register(slots, number)
        address = next_job(slots, number)
    else:
        offered = offer(slots, number, address)
    while address:
        job = longs_at(address)
        plan, columns = plan_of(job), columns_at(job)
        top = atomic_add(job, NEXT_BAND, 1) * job[BAND_HEIGHT]
        if top >= plan.height and working:
            atomic_add(job, RETURNED, 1)
            address = next_job(slots, number)
            continue
        if top >= plan.height:
            finish(slots, number, address, offered, job)
            break
        height, pixels = lesser(job[BAND_HEIGHT], plan.height - top), words_at(plan.address)
        table, spans = longs_at(job[TABLE]), words_at(job[SPANS])
        light = words_at(plan.light_address + 4 * top * plan.light_pitch)
        band = Band(
            pixels, top * plan.pitch, plan.pitch, plan.width, top, height, cover, table, light, plan.light_pitch
        )
        if top < job[COVERED]:
            _fill(band, premultiplied(plan.background, plan.swapped != 0), plan.address)
        # Probe from the front until the band is covered or the picks are full; draw what is behind; draw the picks.
        end, picked, extras = job[COUNT], long(_ITEMS), job[EXTRAS]
        if job[PROBING]:
            _uncover(band)
        while job[PROBING] and end and picked > 2 * _BATCH + 8:
            first = (end - 1) // _BATCH * _BATCH
            picked = _visit(extras, band, columns, plan, items, 0, _collect(band, spans, first, end, items), picked)
            end = first if open_rows(band, zero, band.width) else 0
        for first in range(0, end, _BATCH):
            count = _collect(band, spans, first, lesser(first + _BATCH, end), items)
            _draw(band, columns, plan, items, zero, count, extras)
        _draw(band, columns, plan, items, picked, long(_ITEMS), extras)
        if plan.straightens:
            _straighten(band)
        if plan.scale > 1:
            _enlarge(band, plan)
