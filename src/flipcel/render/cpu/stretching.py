"""Stretching a finished picture over a target of any size, by the rule of shaders/present.glsl."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from flipcel.render.compiling import inline, kernel
from flipcel.render.cpu import SOURCES
from flipcel.render.cpu.blending import mixed, over
from flipcel.render.cpu.intrinsics import Pointer, lesser, long, words_at
from flipcel.render.cpu.vectors import LANES, bits, choose, gather_pairs, lanes, load, store, words

_Words = NDArray[np.uint32]


@lru_cache(maxsize=16)
def samples(source: int, target: int, smooth: bool) -> NDArray[np.uint32]:
    """For each of a target's pixels along one axis, the place that it shows, in 256ths from the first texel's centre.

    There is at least a vector of them.
    """
    at = (np.arange(max(target, LANES)) + 0.5) * source / target
    edge, sharpness = np.floor(at + 0.5), 1 if smooth else max(target / source, 1)
    at = edge + np.clip((at - edge) * sharpness, -0.5, 0.5) - 0.5
    return np.array(np.rint(np.clip(at, 0, source - 1) * 256), np.uint32)


@inline
def _widen(source: Pointer, start: int, across: Pointer, width: int, lines: Pointer, line: int) -> None:
    for column in range(0, width, LANES):
        at = lesser(column, width - LANES)
        places = load(across, at)
        pairs = gather_pairs(source, start, places >> 8)
        store(lines, line + at, mixed(pairs[0], pairs[1], places & 255))


@kernel("void(uint32[::1], int64, uint32[::1], uint32[::1], uint32[::1], int64, int64, boolean)", SOURCES)
def stretch(
    picture: _Words,
    picture_pitch: int,
    across: _Words,
    down: _Words,
    lines: _Words,
    address: int,
    pitch: int,
    blend: bool,
) -> None:
    """Replace the target with the picture, or `blend` it over. `across` and `down` are `samples`.

    The picture has a spare word at its end, the target is at least one vector wide, and `lines` holds two of its rows.
    """
    source, target, width = words_at(picture.ctypes.data), words_at(address), len(across)
    columns, widened = words_at(across.ctypes.data), words_at(lines.ctypes.data)
    held = -2  # The later of the two widened rows. Even rows go in the first line.
    for row in range(len(down)):
        above, share = long(down[row]) >> 8, long(down[row]) & 255
        for needed in range(above, above + 1 + (share > 0)):
            if needed > held:
                held = needed
                _widen(source, held * picture_pitch, columns, width, widened, (held & 1) * width)
        first, second = (above & 1) * width, (~above & 1) * width
        for column in range(0, width, LANES):
            at = lesser(column, width - LANES)
            pixels = load(widened, first + at)
            if share:
                pixels = mixed(pixels, load(widened, second + at), words(share))
            if not blend:
                store(target, row * pitch + at, pixels)
            elif bits(pixels != 0):
                pixels = choose(pixels, words(0), lanes() >= column - at)
                store(target, row * pitch + at, over(load(target, row * pitch + at), pixels))
