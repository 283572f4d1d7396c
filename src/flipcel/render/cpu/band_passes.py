"""Passes over a whole band, before and after its sprites are drawn."""

from flipcel.render.compiling import inline
from flipcel.render.cpu.blending import WHITE, straightened
from flipcel.render.cpu.blits import STRIP, Band
from flipcel.render.cpu.intrinsics import Pointer, greater, lesser, words_at
from flipcel.render.cpu.job import JobPlan
from flipcel.render.cpu.vectors import (
    LANES,
    choose,
    lanes,
    load,
    store,
    store_doubled,
    store_quadrupled,
    store_tripled,
    words,
)


@inline
def uncover(band: Band) -> None:
    for strip in range(band.width // 32 + 3):
        columns = (1 << lesser(greater(band.width - (strip - 1) * 32, 0), 32)) - 1 if strip else 0
        for row in range(0, STRIP, LANES):
            inside = (lanes() + (row - LANES)) < band.height
            store(band.cover, strip * STRIP + row, choose(words(~columns), words(WHITE), inside))


@inline
def fill(band: Band, color: int, address: int) -> None:
    for row in range(band.height):
        start = band.origin + row * band.pitch
        # Between the two ends, stores are aligned to the cache line.
        store(band.pixels, start, words(color))
        for at in range(-(start + address // 4) % LANES, band.width - LANES, LANES):
            store(band.pixels, start + at, words(color))
        store(band.pixels, start + band.width - LANES, words(color))


@inline
def straighten(band: Band) -> None:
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
def enlarge(band: Band, plan: JobPlan) -> None:
    target, scale, width = words_at(plan.enlarged_address), plan.scale, band.width * plan.scale
    for row in range(band.height):
        source, first = band.origin + row * band.pitch, (band.top + row) * scale * plan.enlarged_pitch
        _enlarge_row(band, source, target, first, scale)
        for copy in range(first + plan.enlarged_pitch, first + scale * plan.enlarged_pitch, plan.enlarged_pitch):
            for at in range(0, width, LANES):
                store(target, copy + lesser(at, width - LANES), load(target, first + lesser(at, width - LANES)))
