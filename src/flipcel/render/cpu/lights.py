"""The CPU's kernel for lights, by the rule in lighting.py. It is compiled when a stage first has one."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.render import lighting
from flipcel.render.compiling import inline, kernel, subroutine
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import WHITE
from flipcel.render.cpu.intrinsics import Pointer, double, floats_at, greater, lesser, long, words_at
from flipcel.render.cpu.vectors import (
    LANES,
    Lanes,
    add_bytes,
    as_floats,
    choose,
    clamp,
    floats,
    gather_pairs,
    halves,
    high_product,
    joined,
    lanes,
    less,
    load,
    magnitude,
    root,
    store,
    to_floats,
    to_words,
    words,
)
from flipcel.render.lighting import AXIS_X, AXIS_Y, CONE_EDGE, CONE_GAIN, RADIUS, RAYS_ROW, RED, X, Y

_BAND = LANES
"""So many rows are lit at a time, to stay in the processor's cache. They make whole vectors at any width."""
_FURTHEST = 0xFFFF
"""What a packed ray's end is at one and a half radii, which is past any lit pixel."""
_OPEN, _PARTLY, _DARK = range(3)
_SOURCES = *SOURCES, Path(lighting.__file__)


class _Beam(NamedTuple):
    """One light. Its place counts from the first pixel's centre."""

    x: float
    y: float
    radius: float
    color: int
    values: Pointer
    ray_count: int
    """It is 0 if nothing blocks it."""
    rays: Pointer
    packed: Pointer


class _Rows(NamedTuple):
    """The rows of the frame that are being lit."""

    pixels: Pointer
    width: int
    top: int
    bottom: int
    table: Pointer
    """For the light in hand, what is left of 1 - (dy / radius) ** 2 in each row, out of 65,535 in both halves."""


@inline
def _pack(beam: _Beam) -> None:
    """Write a word for each ray, and the first again: its end, under the upper half of its slope as a float."""
    scale = _FURTHEST / (1.5 * beam.radius)
    for ray in range(beam.ray_count):
        start, end = beam.rays[2 * ray] * scale, lesser(beam.rays[2 * ray + 1] * scale, _FURTHEST)
        beam.packed[ray] = long(np.float32(1 / greater(end - start, 1)).view(np.uint32)) & 0xFFFF0000 | long(end + 0.5)
    if beam.ray_count:
        beam.packed[beam.ray_count] = beam.packed[0]


@inline
def _along(ray: Lanes, distance: Lanes) -> Lanes:
    return clamp((to_floats(ray & 0xFFFF) - distance) * as_floats(ray), 1)


@inline
def _passing(beam: _Beam, dx: Lanes, dy: float) -> Lanes:
    distance, quarter = magnitude(dx) + (abs(dy) + 1e-6), beam.ray_count / 4
    slant = floats(dy * quarter) / distance
    around = choose(slant + quarter, slant * -1 + 3 * quarter, dx >= 0)
    before = to_words(clamp(around, beam.ray_count - 0.01))
    pair, distance = gather_pairs(beam.packed, 0, before), distance * (_FURTHEST / (1.5 * beam.radius))
    first = _along(pair[0], distance)
    return first + (_along(pair[1], distance) - first) * (around - to_floats(before))


@inline
def _in_cone(values: Pointer, dx: Lanes, dy: float) -> Lanes:
    cosine = (dx * values[AXIS_X] + dy * values[AXIS_Y]) / root(dx * dx + (dy * dy + 1e-6))
    return clamp((cosine - values[CONE_EDGE]) * values[CONE_GAIN], 1)


@inline
def _shade_of(beam: _Beam, left: float, top: float, right: float, bottom: float) -> int:
    """Whether a box, counted from the light, is all in the open or all in shadow. Most are one or the other."""
    nearest = greater(greater(left, -right), 0) + greater(greater(top, -bottom), 0)
    if not nearest:
        return _PARTLY
    least, most = 8.0, -8.0
    for corner in range(4):
        dx, dy = right if corner & 1 else left, bottom if corner & 2 else top
        slant = dy / (abs(dx) + abs(dy))
        around = 1 + slant if dx >= 0 else (3 if bottom >= 0 else -1) - slant
        least, most = lesser(least, around), greater(most, around)
    start, end = math.inf, 0.0
    for ray in range(long((least + 4) * beam.ray_count / 4), long((most + 4) * beam.ray_count / 4) + 2):
        at = 2 * (ray & beam.ray_count - 1)
        start, end = lesser(start, double(beam.rays[at])), greater(end, double(beam.rays[at + 1]))
    furthest = lesser(greater(-left, right) + greater(-top, bottom), 1.42 * beam.radius)
    return _OPEN if furthest <= start else _DARK if nearest >= end else _PARTLY


@inline
def _doubled(share: Lanes) -> Lanes:
    """From floats, to both halves of each word, out of 65,535."""
    level = to_words(share * 65535)
    return level | level << 16


@inline
def _add(pixels: Pointer, at: int, share: Lanes, color: int) -> None:
    level = ((share >> 7) + 1) >> 1  # Out of 256.
    even, odd = level * halves(words(color & 0xFF00FF)) + 128, level * halves(words(color >> 8 & 0xFF)) + 128
    store(pixels, at, add_bytes(load(pixels, at), joined(even >> 8 | odd & 0xFF00)))


@subroutine
def _shine(rows: _Rows, beam: _Beam) -> None:
    """Add one light to some rows, a strip of one vector at a time."""
    x, y, inverse = beam.x, beam.y, 1 / (beam.radius * beam.radius)
    top, bottom = long(greater(y - beam.radius + 1, rows.top)), long(lesser(y + beam.radius + 1, rows.bottom))
    for row in range(top, bottom):
        rows.table[row - top] = long(greater(1 - (row - y) * (row - y) * inverse, 0) * 65535) * 0x10001
    nearest = greater(greater(top - y, y - bottom + 1), 0)
    half = math.sqrt(greater(beam.radius * beam.radius - nearest * nearest, 0))
    for at in range(long(greater(x - half, 0)) & -LANES // 2, long(lesser(x + half + 1, rows.width)), LANES):
        shade = _shade_of(beam, at - x, top - y, at + LANES - 1 - x, bottom - 1 - y) if beam.ray_count else _OPEN
        if shade == _DARK:
            continue
        dx = to_floats(lanes()) + (at - x)
        taken = halves(choose(_doubled(clamp(dx * dx * inverse, 1)), words(WHITE), lanes() < rows.width - at))
        if shade == _OPEN and not beam.values[CONE_GAIN]:
            for row in range(top, bottom):
                rest = less(halves(words(rows.table[row - top])), taken)
                _add(rows.pixels, row * rows.width + at, high_product(rest, rest), beam.color)
            continue
        for row in range(top, bottom):
            share = _passing(beam, dx, row - y) if shade == _PARTLY else floats(1)
            if beam.values[CONE_GAIN]:
                share = share * _in_cone(beam.values, dx, row - y)
            rest = less(halves(words(rows.table[row - top])), taken)
            falloff = high_product(rest, rest)
            _add(rows.pixels, row * rows.width + at, high_product(falloff, halves(_doubled(share))), beam.color)


@inline
def _beam(values: Pointer, rays: int, packed: int, count: int, swapped: bool) -> _Beam:
    """`rays` and `packed` are the addresses of all the lights' own."""
    row, color = long(values[RAYS_ROW]), 0
    for channel in range(3):
        color |= long(values[RED + channel] * 255 + 0.5) << 8 * (2 - channel if swapped else channel)
    x, y, radius = double(values[X]) - 0.5, double(values[Y]) - 0.5, double(values[RADIUS])
    own_rays, own_packed = floats_at(rays + 8 * count * row), words_at(packed + 4 * (count + 1) * row)
    return _Beam(x, y, radius, color, values, count * (row >= 0), own_rays, own_packed)


@kernel("void(int64, int64, int64, boolean, int64, float32[:, ::1], float32[:, :, ::1], uint32[::1])", _SOURCES)
def draw_lights(
    address: int,
    width: int,
    height: int,
    swapped: bool,
    ambient: int,
    values: NDArray[np.float32],
    rays: NDArray[np.float32],
    memory: NDArray[np.uint32],
) -> None:
    """Fill an offscreen frame. `memory` has room for a vector, and for one word more than each light's rays."""
    pixels, first, size = words_at(address), long(values.ctypes.data), values.strides[0]
    given = long(rays.ctypes.data), long(memory.ctypes.data) + 4 * _BAND, rays.shape[1], swapped
    for index in range(len(values)):
        _pack(_beam(floats_at(first + size * index), *given))
    for top in range(0, height, _BAND):
        rows = _Rows(pixels, width, top, lesser(top + _BAND, height), words_at(memory.ctypes.data))
        for at in range(top * width, rows.bottom * width, LANES):
            store(pixels, at, words(ambient))
        for index in range(len(values)):
            light = floats_at(first + size * index)
            if top - 1 < light[Y] + light[RADIUS] and light[Y] - light[RADIUS] < rows.bottom:
                _shine(rows, _beam(light, *given))
