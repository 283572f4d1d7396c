"""A job: one picture to draw, as an array of numbers and addresses that any thread can read."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from flipcel.render.blends import ADD, LIT, NORMAL
from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import OPAQUE, WHITE, overlaid, premultiplied
from flipcel.render.cpu.blits import MOST_ROWS, Band, Blit, Warp, extent
from flipcel.render.cpu.frame_cache import DX, DY, HEIGHT, SOFT, SOLID, TEXELS, UNMADE, WANTED, WIDTH
from flipcel.render.cpu.intrinsics import (
    Pointer,
    bytes_at,
    double,
    floats_at,
    greater,
    ints_at,
    lesser,
    long,
    longs_at,
    store_addresses,
    words_at,
)
from flipcel.render.cpu.vectors import LANES, store, words
from flipcel.render.drawlist import COLUMNS

RETURNED, NEXT_BAND, COUNT, SPANS, TABLE, BAND_HEIGHT, PROBING, COVERED, EXTRAS, _OFFSCREEN, _COLUMNS = range(11)
"""Two counters, what `prepare_job` settles, then the address of each column, or 0; and last the `JobPlan`."""
_AT = {column.name: _COLUMNS + index for index, column in enumerate(COLUMNS)}
_FRAME, _X, _Y, _WARP, _COLOR = _AT["frame"], _AT["x"], _AT["y"], _AT["warp"], _AT["color"]
_BLEND, _OVERLAY = _AT["blend"], _AT["overlay"]
_PLAN = _COLUMNS + len(COLUMNS)

SPARE_SPANS = 64
"""`spans` has this many zeros after the last sprite."""
NO_COLUMNS = tuple(column.blank(0) for column in COLUMNS)
"""What stands for each absent column."""
KEEP = -1
"""In place of a background: draw over what is there."""
_HARD_COST, _SOFT_COST, _WARPED_COST = 1.0, 1.7, 8.0
"""The work of a vector of each kind of sprite."""
_PROBE_COST, _PLAIN_PROBE_SHARE, _WARPED_PROBE_SHARE = 11, 0.125, 0.48
"""Probing costs so much a sprite, and a share of its drawing. A warped sprite has to be sampled for it."""
_VECTORS_A_THREAD = 25_000
"""Less work than this is over before a sleeping thread can wake."""


class JobPlan(NamedTuple):
    """Where and how to draw the picture."""

    address: int
    pitch: int
    width: int
    height: int
    swapped: int
    layer: int
    """Whether the picture's alpha says how much it hides, so that an added row leaves it alone."""
    straightens: int
    enlarged_address: int
    enlarged_pitch: int
    scale: int
    smooth: int
    background: int
    """Straight RGBA, or KEEP."""
    offscreen_table: int
    """The address of the offscreen frames' table, which is laid out as the frame cache's."""
    light_address: int
    light_pitch: int


_PLAN_SIZE = len(JobPlan._fields)
JOB_SIZE = _PLAN + _PLAN_SIZE


@inline
def plan_of(job: Pointer) -> JobPlan:
    at = _PLAN
    return JobPlan(
        job[at], job[at + 1], job[at + 2], job[at + 3], job[at + 4], job[at + 5], job[at + 6], job[at + 7],
        job[at + 8], job[at + 9], job[at + 10], job[at + 11], job[at + 12], job[at + 13], job[at + 14],
    )  # fmt: skip


class JobColumns(NamedTuple):
    """The addresses of the draw list's columns."""

    frame: int
    x: int
    y: int
    warp: int
    color: int
    blend: int
    overlay: int
    offscreen: int
    """Where the first offscreen frame lies, counted in the frame cache's flat table."""


@inline
def columns_at(job: Pointer) -> JobColumns:
    return JobColumns(
        job[_FRAME], job[_X], job[_Y], job[_WARP], job[_COLOR], job[_BLEND], job[_OVERLAY], job[_OFFSCREEN]
    )


@inline
def _frame_of(columns: JobColumns, index: int) -> int:
    frame: int = long(ints_at(columns.frame)[index])
    return frame * 8 if frame >= 0 else columns.offscreen + ~frame * 8


@inline
def _blend_of(columns: JobColumns, index: int) -> int:
    blend: int = long(bytes_at(columns.blend)[index]) if columns.blend else NORMAL
    return blend


@inline
def hides(blend: int) -> bool:
    """Whether nothing shows through an opaque pixel."""
    return (blend == NORMAL) | (blend == LIT)


@inline
def blit_of(columns: JobColumns, index: int, plan: JobPlan) -> Blit:
    color = premultiplied(long(words_at(columns.color)[index]), plan.swapped != 0) if columns.color else WHITE
    overlay = long(words_at(columns.overlay)[index]) if columns.overlay else 0
    color, overlay = overlaid(color, overlay, plan.swapped != 0) if overlay >> 24 else (color, 0)
    blend = _blend_of(columns, index)
    if blend == ADD and plan.layer:
        color &= ~OPAQUE
    x, y = long(ints_at(columns.x)[index]), long(ints_at(columns.y)[index])
    return Blit(_frame_of(columns, index), x, y, color, overlay, blend)


@inline
def warp_of(columns: JobColumns, index: int) -> tuple[bool, Warp]:
    if not columns.warp:
        return False, (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    warp = floats_at(columns.warp + 24 * index)
    a, b, c, d = double(warp[0]), double(warp[1]), double(warp[2]), double(warp[3])
    return abs(a) + abs(b) + abs(c) + abs(d) > 0, (a, b, c, d, double(warp[4]), double(warp[5]))


@inline
def needs_extras(columns: JobColumns, index: int) -> bool:
    """Whether a row is for the kernel in extras.py."""
    return _blend_of(columns, index) > ADD or warp_of(columns, index)[0]


@inline
def _opaque(columns: JobColumns, index: int) -> bool:
    translucent = columns.color != 0 and words_at(columns.color)[index] < OPAQUE
    return not translucent and hides(_blend_of(columns, index))


@subroutine
def _measure(job: Pointer, width: int, height: int) -> tuple[float, float, int, int]:
    """Fill the spans. Gives the work of drawing and of probing, the opaque pixels, and where the background ends.

    The work is -1 if frames are missing. Going from the front, it follows opaque rectangles that fill the picture
    in reading order, as a layer of tiles does. Once they have, all that is behind them is dropped.
    """
    columns, table, spans, index = columns_at(job), longs_at(job[TABLE]), words_at(job[SPANS]), job[COUNT]
    for spare in range(index, index + SPARE_SPANS, LANES):
        store(spans, spare, words(0))
    missing, work, probes, solid = False, 0.0, 0.0, 0
    covered, strip_left, strip_top = height, width, 0
    while index and covered:
        index -= 1
        frame, x, y = _frame_of(columns, index), ints_at(columns.x)[index], ints_at(columns.y)[index]
        if table[frame + TEXELS] <= UNMADE:
            table[frame + TEXELS], missing = WANTED, True
        across, down, opaque = table[frame + WIDTH], table[frame + HEIGHT], table[frame + SOLID]
        warped, (a, b, c, d, e, f) = warp_of(columns, index)
        if warped:
            left, right = extent(x, e, a * across, c * down, width)
            top, bottom = extent(y, f, b * across, d * down, height)
            opaque, cost = long(lesser(opaque * abs(a * d - b * c), 1e9)), _WARPED_COST
        else:
            left, top = x + table[frame + DX], y + table[frame + DY]
            left, right = greater(left, 0), lesser(left + across, width)
            top, bottom = greater(top, 0), lesser(top + down, height)
            cost = _SOFT_COST if table[frame + SOFT] else _HARD_COST
        spans[index] = 0
        if left < right and top < bottom and across:
            spans[index] = top << 16 | bottom
            job[EXTRAS] |= warped | (_blend_of(columns, index) > ADD)
            cost *= ((right - left + LANES - 1) >> 4) * (bottom - top)
            work += cost
            probes += cost * (_WARPED_PROBE_SHARE if warped else _PLAIN_PROBE_SHARE)
            opaque *= _opaque(columns, index)
            solid += lesser(opaque, (right - left) * (bottom - top))
            if opaque == across * down and not warped and top < covered <= bottom and right >= strip_left:
                strip_top = top if right == width else greater(strip_top, top)
                strip_left = left if right == width else lesser(strip_left, left)
                if not strip_left:
                    covered, strip_left = strip_top, width
    for behind in range(index):
        spans[behind] = 0
    return -1.0 if missing else work, probes, solid - width * (height - covered), covered


_WORDS, _ADDRESSES = numba.types.CPointer(numba.uint32), numba.types.CPointer(numba.int64)
VISIT = numba.int64(
    numba.types.NamedTuple([_WORDS, *[numba.int64] * 5, _WORDS, _ADDRESSES, _WORDS, numba.int64], Band),
    *(numba.types.NamedUniTuple(numba.int64, len(each._fields), each) for each in (JobColumns, JobPlan)),
    _ADDRESSES,
    *[numba.int64] * 3,
)
"""The signature of the kernel in extras.py."""
_LONGS = numba.int64[::1]
_READ_ONLY_COLUMNS = [numba.typeof(column).copy(readonly=True) for column in NO_COLUMNS]
_GIVEN = numba.types.Tuple(_READ_ONLY_COLUMNS), numba.types.UniTuple(numba.int64, _PLAN_SIZE)


@kernel(numba.int64(_LONGS, *_GIVEN, numba.uint32[::1], numba.int64[:, ::1], numba.int64, numba.int64), SOURCES)
def prepare_job(
    room: NDArray[np.int64],
    given: tuple[NDArray[np.generic], ...],
    settings: tuple[int, ...],
    spans: NDArray[np.uint32],
    frames: NDArray[np.int64],
    threads: int,
    probing: int,
) -> int:
    """Write a job into `room`, with each sprite's top and bottom row in `spans`, and return the threads it is worth.

    Returns 0 if it has asked the frame cache for frames. `probing` is 1 or 0, or -1 to decide by the overdraw.
    If it sets EXTRAS, the caller must put the address of that kernel there.
    """
    job, count = longs_at(room.ctypes.data), len(given[0])
    job[RETURNED], job[NEXT_BAND], job[EXTRAS], job[COUNT] = 0, 0, 0, count
    job[SPANS], job[TABLE] = spans.ctypes.data, frames.ctypes.data
    store_addresses(job, _COLUMNS, given)
    for index in range(_PLAN_SIZE):
        job[_PLAN + index] = settings[index]
    plan = plan_of(job)
    job[_OFFSCREEN] = plan.offscreen_table - job[TABLE] >> 3
    work, probes, solid, job[COVERED] = _measure(job, plan.width, plan.height)
    if work < 0:
        return 0
    if plan.background == KEEP:
        job[COVERED] = 0

    # These two rules fit measured times. A band is covered, and probing ends, at about twelve layers.
    layers = solid / (plan.width * plan.height)
    saved, spent = work * layers / (layers + 3.2), (_PROBE_COST * count + probes) * 12 / greater(layers, 12)
    job[PROBING] = saved > spent if probing < 0 else probing > 0
    job[EXTRAS] |= job[PROBING]
    work += plan.width * (job[COVERED] + plan.height * (plan.scale * plan.scale - 1)) / LANES
    worth: int = greater(lesser(threads, long(work / _VECTORS_A_THREAD)), 1)
    bands = -(-plan.height // (MOST_ROWS * worth)) * worth
    job[BAND_HEIGHT] = -(-plan.height // bands)
    return worth
