"""The CPU's kernel for lights, by the rule in lighting.py. It is compiled when a stage first has one."""

import math
from typing import Any

from flipcel.render import lighting
from flipcel.render.compiling import inline, kernel
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import multiplied
from flipcel.render.cpu.intrinsics import double, floats_at, greater, lesser, long, words_at
from flipcel.render.cpu.vectors import (
    LANES,
    add_bytes,
    as_floats,
    bits,
    choose,
    clamp,
    gather_pairs,
    halves,
    lanes,
    load,
    magnitude,
    root,
    store,
    to_floats,
    to_words,
    words,
)
from flipcel.render.lighting import AXIS_X, AXIS_Y, BLUE, CONE_EDGE, CONE_GAIN, GREEN, RADIUS, RAYS_ROW, RED, X, Y

_BAND = 2 * LANES
"""So many rows are lit at a time, to stay in the processor's cache. They make whole vectors at any width."""
_FIELD_COUNT = len(lighting.FIELDS)
_FURTHEST = 0xFFFF
"""What a packed ray's end is at one and a half radii, which is past any lit pixel."""


@inline
def _pack(rays: Any, count: int, radius: float, packed: Any) -> None:
    """Write a word for each ray: its end, under the upper half of its slope as a float. The first is repeated, and
    then comes the distance within which nothing is blocked.
    """
    scale, nearest = _FURTHEST / (1.5 * radius), double(_FURTHEST)
    slopes = floats_at(packed.ctypes.data)
    for ray in range(count):
        start, end = rays[2 * ray] * scale, rays[2 * ray + 1] * scale
        last = lesser(end, _FURTHEST)
        slopes[ray] = 1 / greater(last - start, 1)
        packed[ray] = packed[ray] & 0xFFFF0000 | long(last)
        nearest = lesser(nearest, start)
    packed[count], slopes[count + 1] = packed[0], nearest / scale


@inline
def _along(ray: Any, distance: Any) -> Any:
    return clamp((to_floats(ray & 0xFFFF) - distance) * as_floats(ray), 1)


@inline
def _passing(rays: Any, count: int, dx: Any, dy: float, distance: Any, radius: float) -> Any:
    slant = (to_floats(words(0)) + dy * count / 4) / (distance + 1e-6)
    around = choose(slant + count / 4, slant * -1 + count * 3 / 4, dx >= 0)
    before = to_words(clamp(around, count - 0.01))
    pair, distance = gather_pairs(rays, 0, before), distance * (_FURTHEST / (1.5 * radius))
    first = _along(pair[0], distance)
    return first + (_along(pair[1], distance) - first) * (around - to_floats(before))


@inline
def _shine(pixels: Any, width: int, top: int, bottom: int, light: Any, color: int, rays: int, count: int) -> None:
    """Add one light to some rows. `rays` is the address of its packed rays, or 0."""
    x, y, radius = double(light[X]) - 0.5, double(light[Y]) - 0.5, double(light[RADIUS])
    axis_x, axis_y, cone_edge, cone_gain = light[AXIS_X], light[AXIS_Y], light[CONE_EDGE], light[CONE_GAIN]
    unblocked = double(floats_at(rays)[count + 1]) if rays else math.inf
    inverse = -1 / (radius * radius)
    for row in range(long(greater(y - radius, top)), long(lesser(y + radius + 1, bottom))):
        dy = row - y
        half = math.sqrt(greater(radius * radius - dy * dy, 0))
        end = long(lesser(x + half + 1, width))
        for at in range(long(greater(x - half, 0)), end, LANES):
            dx = to_floats(lanes()) + (at - x)
            squared = dx * dx + dy * dy
            share = clamp(squared * inverse + 1, 1)
            share = share * share
            if cone_gain:
                cosine = (dx * axis_x + dy * axis_y) / root(squared + 1e-6)
                share = share * clamp((cosine - cone_edge) * cone_gain, 1)
            distance = magnitude(dx) + abs(dy)
            if rays and bits(distance > unblocked):
                share = share * _passing(words_at(rays), count, dx, dy, distance, radius)
            level = choose(to_words(share * 65535), words(0), lanes() < end - at)
            weight = halves(level | level << 16)
            place = row * width + at
            store(pixels, place, add_bytes(load(pixels, place), multiplied(words(color), weight, weight)))


@inline
def _byte(level: float) -> int:
    byte: int = long(level * 255 + 0.5)
    return byte


@kernel(
    "void(int64, int64, int64, boolean, int64, float32[:, ::1], float32[:, :, ::1], uint32[:, ::1])",
    (*SOURCES, lighting),
)
def draw_lights(
    address: int, width: int, height: int, swapped: bool, ambient: int, values: Any, rays: Any, packed: Any
) -> None:
    """Fill an offscreen frame. `packed` is working memory, with a row for each of `rays` and two more columns."""
    pixels, count, red = words_at(address), rays.shape[1], 16 * swapped
    for index in range(len(values)):
        row = long(values[index, RAYS_ROW])
        if row >= 0:
            _pack(floats_at(rays[row].ctypes.data), count, double(values[index, RADIUS]), packed[row])
    for top in range(0, height, _BAND):
        bottom = lesser(top + _BAND, height)
        for at in range(top * width, bottom * width, LANES):
            store(pixels, at, words(ambient))
        for index in range(len(values)):
            light = floats_at(values.ctypes.data + 4 * _FIELD_COUNT * index)
            color = _byte(light[RED]) << red | _byte(light[GREEN]) << 8 | _byte(light[BLUE]) << 16 - red
            row = long(light[RAYS_ROW])
            its_rays = long(packed.ctypes.data) + 4 * (count + 2) * row if row >= 0 else 0
            _shine(pixels, width, top, bottom, light, color, its_rays, count)
