"""The CPU renderer's main kernel. The picture is drawn in bands that fit the cache, by any number of threads.

Where opaque sprites pile up, a band is first probed front to back for the rows that show. Either way it is then
drawn back to front, so every path gives the same pixels.
"""

from typing import Any

from flipcel.render.compiling import kernel, subroutine
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.band_passes import enlarge, fill, straighten, uncover
from flipcel.render.cpu.blending import OPAQUE, premultiplied
from flipcel.render.cpu.blits import STRIP, Band, draw_scaled, open_rows, probe_plain, warp_rows
from flipcel.render.cpu.intrinsics import atomic_add, count_bits, greater, lesser, long, longs_at, lowest_bit, words_at
from flipcel.render.cpu.job import (
    BAND_HEIGHT,
    COUNT,
    COVERED,
    NEXT_BAND,
    PROBING,
    RETURNED,
    SPANS,
    SPARE_SPANS,
    TABLE,
    JobColumns,
    JobPlan,
    blit_of,
    columns_at,
    hides,
    plan_of,
    warp_of,
)
from flipcel.render.cpu.plain import draw_plain
from flipcel.render.cpu.vectors import LANES, bits, load
from flipcel.render.cpu.worker_pool import finish, next_job, offer, register

_BLOCK, _BATCH, _ITEMS = SPARE_SPANS, 2048, 1 << 15


def scratch_words(width: int) -> int:
    """How much working memory a thread needs: the listed sprites, then the cover."""
    return 4 * _ITEMS + (width // 32 + 3) * STRIP


@subroutine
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
        items[2 * at + 1] = (1 << lesser(span & 0xFFFF, bottom) - band.top) - (1 << greater((span >> 16) - band.top, 0))
    return count


@subroutine
def _visit(band: Band, columns: JobColumns, plan: JobPlan, items: Any, first: int, end: int, picked: int) -> int:
    """Draw these items; or, unless `picked` is 0, probe them from the last and stack those that show below it."""
    for step in range(end - first):
        at = end - 1 - step if picked else first + step
        index, rows = items[2 * at], items[2 * at + 1]
        blit, (warped, warp) = blit_of(columns, index, plan), warp_of(columns, index)
        opaque = blit.color >= OPAQUE and hides(blit.blend)
        if not warped and picked:
            rows = probe_plain(band, blit, opaque)
        elif not warped:
            draw_plain(band, blit, rows)
        elif picked or plan.smooth or warp[1] or warp[2]:
            rows = warp_rows(band, blit, warp, plan.smooth != 0, rows, picked != 0, opaque)
        else:
            draw_scaled(band, blit, warp, rows)
        if picked:
            items[2 * picked - 2], items[2 * picked - 1] = index, rows
            picked -= rows != 0
    return picked


@kernel("void(int64[::1], int64[::1], int64, uint32[::1])", SOURCES)
def draw_bands(given: Any, pool: Any, number: int, scratch: Any) -> None:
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
            fill(band, premultiplied(plan.background, plan.swapped != 0), plan.address)
        # Probe from the front until the band is covered or the picks are full; draw what is behind; draw the picks.
        end, picked = job[COUNT], long(_ITEMS)
        if job[PROBING]:
            uncover(band)
        while job[PROBING] and end and picked > 2 * _BATCH + 8:
            first = (end - 1) // _BATCH * _BATCH
            picked = _visit(band, columns, plan, items, zero, _collect(band, spans, first, end, items), picked)
            end = first if open_rows(band, zero, band.width) else 0
        for first in range(0, end, _BATCH):
            count = _collect(band, spans, first, lesser(first + _BATCH, end), items)
            _visit(band, columns, plan, items, zero, count, zero)
        _visit(band, columns, plan, items, picked, long(_ITEMS), zero)
        if plan.straightens:
            straighten(band)
        if plan.scale > 1:
            enlarge(band, plan)
