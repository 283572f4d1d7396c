"""What the loops that `effects/sources.py` writes are made of: NumPy's operations, on sixteen pixels at a time."""

import math
from pathlib import Path
from typing import Any

from numba import config, types

from flipcel.effects import pixel
from flipcel.render import cpu
from flipcel.render.compiling import inline, kernel, subroutine  # noqa: F401  The loops take all their names from here.
from flipcel.render.cpu.intrinsics import I32, call, greater, lesser, long, operation, words_at
from flipcel.render.cpu.vectors import (  # noqa: F401
    FLOATS,
    LANES,
    MASK,
    WORDS,
    as_floats,
    bits,
    choose,
    clamp,
    floats,
    gather,
    lanes,
    load,
    magnitude,
    root,
    store,
    to_floats,
    to_words,
    words,
)
from flipcel.render.cpu.worker_pool import MOST_THREADS
from flipcel.render.effects import values as columns

SOURCES = *cpu.SOURCES, Path(pixel.__file__), Path(columns.__file__)
THREADS = min(config.NUMBA_NUM_THREADS, MOST_THREADS)
_FURTHEST = pixel.FURTHEST
_scrambled = inline(pixel.scrambled)


def _comparison(sign: str) -> Any:
    return operation(MASK, FLOATS, FLOATS)(lambda builder, a, b: builder.fcmp_ordered(sign, a, b))


def _picker(sign: str) -> Any:
    """The first if it compares so, or is NaN. A NaN second fails the comparison, and is picked too."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.or_(builder.fcmp_ordered(sign, a, b), builder.fcmp_unordered("uno", a, a)), a, b)

    return operation(FLOATS, FLOATS, FLOATS)(emit)


do_sqrt, do_absolute = root, magnitude
do_floor = operation(FLOATS, FLOATS)(lambda builder, a: call(builder, f"llvm.floor.v{LANES}f32", FLOATS.llvm, a))
do_less, do_less_equal, do_equal = map(_comparison, ("<", "<=", "=="))
do_minimum, do_maximum = map(_picker, "<>")
do_negative = operation(FLOATS, FLOATS)(lambda builder, a: builder.fneg(a))
do_divide = operation(FLOATS, FLOATS, FLOATS)(lambda builder, a, b: builder.fdiv(a, b))
do_and = operation(MASK, MASK, MASK)(lambda builder, a, b: builder.and_(a, b))
do_or = operation(MASK, MASK, MASK)(lambda builder, a, b: builder.or_(a, b))
do_not = operation(MASK, MASK)(lambda builder, a: builder.not_(a))
do_where = operation(FLOATS, MASK, FLOATS, FLOATS)(lambda builder, test, yes, no: builder.select(test, yes, no))
_as_words = operation(WORDS, FLOATS)(lambda builder, a: builder.bitcast(a, WORDS.llvm))
_first = operation(types.float32, FLOATS)(lambda builder, a: builder.extract_element(a, I32(0)))


@inline
def do_exp(power: Any) -> Any:
    twos = do_floor(power * (1 / math.log(2)) + 0.5)
    rest, total = power - twos * 0.693359375 - twos * (math.log(2) - 0.693359375), floats(1)
    for term in range(7, 0, -1):
        total = total * rest * (1 / term) + 1
    result = total * as_floats(to_words(clamp(twos + 127, 254)) << 23)
    return choose(floats(math.inf), choose(floats(0), result, power < -87), power > 88)


@inline
def do_log(value: Any) -> Any:
    stored = _as_words(value) + (0x3F800000 - 0x3F3504F3)  # This puts the mantissa between the roots of 1/2 and 2.
    twos, mantissa = to_floats(stored >> 23) - 127, as_floats((stored & 0x7FFFFF) + 0x3F3504F3)
    ratio, total = (mantissa - 1) / (mantissa + 1), floats(0)
    for term in range(9, 0, -2):
        total = total * ratio * ratio + 2 / term
    result = choose(total * ratio + twos * math.log(2), value, value < math.inf)
    return choose(result, choose(floats(-math.inf), floats(math.nan), value == 0), value > 0)


@inline
def _whole(place: Any) -> Any:
    place = choose(do_floor(place), floats(-_FURTHEST), place > -_FURTHEST)
    return choose(place, floats(_FURTHEST), place < _FURTHEST)


@inline
def do_noise(x: Any, y: Any) -> Any:
    return to_floats(_scrambled(to_words(_whole(x)), to_words(_whole(y)))) * (1 / _FURTHEST)


@inline
def picture_of(sources: Any, values: Any, job: int, which: int) -> Any:
    """A row of `sources`, then its corner's place in the frame, and whether it is clamped."""
    source, corner = sources[job, which], values[job, columns.SOURCE_X + 2 * which :]
    memory = source[0], source[1], source[2], source[3], source[4], source[5]
    return (*memory, long(corner[0]), long(corner[1]), long(values[job, columns.CLAMPED]))


@inline
def target_of(targets: Any, values: Any, job: int) -> Any:
    """The first row's address, the bytes to the next, the width, whether mirrored and swapped; and its corner."""
    target, given = targets[job], values[job]
    address, step = target[0], 4 * target[1]
    if given[columns.MIRROR_Y]:
        address, step = address + step * (target[3] - 1), -step
    memory = address, step, target[2], long(given[columns.MIRROR_X]), target[5]
    return memory, long(given[columns.TARGET_X]), long(given[columns.TARGET_Y])


@subroutine
def read(picture: Any, x: Any, y: Any) -> Any:
    """The pixels at sixteen places."""
    address, pitch, width, height, _, _, left, top, clamped = picture
    if not (width and height):
        return words(0)
    column, row = _whole(x) - left, _whole(y) - top
    nearest_column, nearest_row = clamp(column, width - 1), clamp(row, height - 1)
    found = gather(words_at(address), 0, to_words(nearest_row) * pitch + to_words(nearest_column))
    return choose(found, words(0), ((column == nearest_column) & (row == nearest_row)) | (clamped != 0))


@inline
def run_of(picture: Any, x: Any, y: Any) -> Any:
    """The pixels from a place rightwards: their row's address and width, the first column, and `clamped`."""
    address, pitch, width, height, _, _, left, top, clamped = picture
    column, row = long(_first(_whole(x))) - left, long(_first(_whole(y))) - top
    nearest = lesser(greater(row, 0), height - 1)
    return address + 4 * pitch * nearest, width * (height > 0) * ((row == nearest) | clamped), column, clamped


@inline
def read_run(run: Any, ahead: int) -> Any:
    address, width, first, clamped = run
    if 0 <= first + ahead <= width - LANES:
        return load(words_at(address), first + ahead)
    return _read_past_an_edge(address, width, first + ahead, clamped)


@subroutine
def _read_past_an_edge(address: int, width: int, first: int, clamped: int) -> Any:
    if not width or (not clamped and not -LANES < first < width):
        return words(0)
    column = to_floats(lanes()) + first
    nearest = clamp(column, width - 1)
    return choose(gather(words_at(address), 0, to_words(nearest)), words(0), (column == nearest) | (clamped != 0))


@inline
def unpacked(pixels: Any, picture: Any, straight: bool) -> Any:
    """The four channels, straight or premultiplied."""
    is_straight, red = picture[4], 16 * picture[5]
    r, g = _fractions(pixels, red, straight), _fractions(pixels, 8, straight)
    b, a = _fractions(pixels, 16 - red, straight), _fractions(pixels, 24, straight)
    if (not straight and not is_straight) or not bits(pixels < 0xFF000000):
        return r, g, b, a
    scale = choose(floats(1) if is_straight else floats(1) / a, floats(0), a > 0) if straight else a
    return r * scale, g * scale, b * scale, a


@inline
def _fractions(pixels: Any, shift: int, exact: bool) -> Any:
    """A byte of each pixel over 255. If `exact`, it rounds as a division would, so comparisons agree with NumPy's."""
    byte = to_floats((pixels >> shift) & 255)
    return byte * (257 / 65536) + byte * (1 / 255 - 257 / 65536) if exact else byte * (1 / 255)


@inline
def packed(r: Any, g: Any, b: Any, a: Any, straight: bool, target: Any) -> Any:
    """Premultiplied bytes."""
    alpha, red = _byte(a, floats(255), floats(255)), 16 * target[4]
    most = to_floats(alpha)
    scale = most if straight else floats(255)
    colors = _byte(r, scale, most) << red, _byte(g, scale, most) << 8, _byte(b, scale, most) << (16 - red)
    return colors[0] | colors[1] | colors[2] | (alpha << 24)


@inline
def _byte(channel: Any, scale: Any, most: Any) -> Any:
    value = channel * scale + 0.5
    value = choose(value, floats(0.5), value > 0.5)
    return to_words(choose(value, most, value < most))


@inline
def store_row(line: int, target: Any, row: int) -> None:
    address, step, width, mirrored, _ = target
    made, stored = words_at(line), words_at(address + step * row)
    if mirrored:
        for column in range(width):
            stored[column] = made[width - 1 - column]
    else:
        for column in range(width):
            stored[column] = made[column]
