"""A job: one picture to draw, as an array of numbers and addresses that any thread can read."""

from typing import Any, NamedTuple

from flipcel.render.cpu.blending import OPAQUE, WHITE, premultiplied
from flipcel.render.cpu.blits import Look, extent
from flipcel.render.cpu.compiling import kernel, part
from flipcel.render.cpu.frame_cache import DX, DY, HEIGHT, SOLID, TEXELS, UNMADE, WANTED, WIDTH
from flipcel.render.cpu.vectors import (
    LANES,
    bytes_at,
    double,
    floats_at,
    greater,
    ints_at,
    lesser,
    long,
    longs_at,
    words_at,
)

RETURNED, NEXT_BAND, COUNT, SPANS, TABLE, STORE, _FRAME, _X, _Y, _WARP, _COLOR, _ADDITIVE, PLAN = range(13)
"""Two counters; the draw list's length and the addresses of its columns, 0 for an absent one; then the `Plan`."""
_WARPED_COST = 6


class Plan(NamedTuple):
    """How to draw the picture."""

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


class Sprites(NamedTuple):
    """The draw list's columns."""

    frame: Any
    x: Any
    y: Any
    warp: Any
    color: Any
    additive: Any
    warped: bool
    colored: bool
    added: bool


JOB_SIZE = PLAN + len(Plan._fields)


@part
def plan_at(address: int) -> Plan:
    at = longs_at(address + 8 * PLAN)
    return Plan(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11])


@part
def sprites_of(job: Any) -> Sprites:
    frame, x, y = ints_at(job[_FRAME]), ints_at(job[_X]), ints_at(job[_Y])
    warp, color, additive = floats_at(job[_WARP]), words_at(job[_COLOR]), bytes_at(job[_ADDITIVE])
    return Sprites(frame, x, y, warp, color, additive, job[_WARP] != 0, job[_COLOR] != 0, job[_ADDITIVE] != 0)


@part
def look_of(sprites: Sprites, index: int, swapped: bool) -> Look:
    color = premultiplied(long(sprites.color[index]), swapped) if sprites.colored else WHITE
    additive = sprites.added and sprites.additive[index] != 0
    return Look(sprites.frame[index] * 8, long(sprites.x[index]), long(sprites.y[index]), color, additive)


@part
def warp_of(sprites: Sprites, index: int) -> tuple[bool, Any]:
    if not sprites.warped:
        return False, (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    at, warp = index * 6, sprites.warp
    a, b, c, d = double(warp[at]), double(warp[at + 1]), double(warp[at + 2]), double(warp[at + 3])
    return abs(a) + abs(b) + abs(c) + abs(d) > 0, (a, b, c, d, double(warp[at + 4]), double(warp[at + 5]))


@part
def _opaque(sprites: Sprites, index: int) -> bool:
    return not (sprites.colored and sprites.color[index] < OPAQUE) and not (sprites.added and sprites.additive[index])


@kernel(
    "UniTuple(int64, 3)(int64[::1], int32[::1], int32[::1], int32[::1], float32[:, ::1], uint8[:, ::1], boolean[::1],"
    " uint32[::1], int64[:, ::1], uint32[::1], int64, int64)"
)
def survey(
    job: Any,
    frame: Any,
    x: Any,
    y: Any,
    warp: Any,
    color: Any,
    additive: Any,
    spans: Any,
    stamps: Any,
    texels: Any,
    width: int,
    height: int,
) -> tuple[int, int, int]:
    """Enter the arrays in the job, fill `spans` with each sprite's top and bottom row, and ask for missing stamps.

    Returns how many sprites lack a stamp, the vectors of work, and the opaque pixels.
    """
    job[COUNT], job[SPANS], job[TABLE], job[STORE] = (
        len(frame),
        spans.ctypes.data,
        stamps.ctypes.data,
        texels.ctypes.data,
    )
    job[_FRAME], job[_X], job[_Y] = frame.ctypes.data, x.ctypes.data, y.ctypes.data
    job[_WARP], job[_COLOR] = long(warp.ctypes.data) * (len(warp) > 0), long(color.ctypes.data) * (len(color) > 0)
    job[_ADDITIVE] = long(additive.ctypes.data) * (len(additive) > 0)
    sprites, table = sprites_of(longs_at(job.ctypes.data)), longs_at(job[TABLE])
    missing, work, solid, span_of = 0, 0, 0, words_at(job[SPANS])
    for index in range(len(frame)):
        stamp = sprites.frame[index] * 8
        if table[stamp + TEXELS] <= UNMADE:
            table[stamp + TEXELS] = WANTED
            missing += 1
        across, down, opaque = table[stamp + WIDTH], table[stamp + HEIGHT], table[stamp + SOLID]
        warped, (a, b, c, d, e, f) = warp_of(sprites, index)
        if warped:
            left, right = extent(sprites.x[index], e, a * across, c * down, width)
            top, bottom = extent(sprites.y[index], f, b * across, d * down, height)
            opaque = long(lesser(opaque * abs(a * d - b * c), 1e9))
        else:
            left, top = sprites.x[index] + table[stamp + DX], sprites.y[index] + table[stamp + DY]
            left, right, top, bottom = (
                greater(left, 0),
                lesser(left + across, width),
                greater(top, 0),
                lesser(top + down, height),
            )
        span_of[index] = 0
        if left < right and top < bottom and across:
            span_of[index] = top << 16 | bottom
            work += ((right - left + LANES - 1) >> 4) * (bottom - top) * (_WARPED_COST if warped else 1)
            solid += lesser(opaque, (right - left) * (bottom - top)) * _opaque(sprites, index)
    return missing, work, solid
