"""Cutting a draw list into batches for a graphics card, each with the shader variant that its rows need."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.render.atlas import HEIGHT, WIDTH
from flipcel.render.blends import ADD, ALPHA, BLENDS, COLOR, INVERTED, LIT, NORMAL, UNDER
from flipcel.render.drawlist import ALWAYS, COLUMNS, DrawColumn, DrawList, columns_of, sliced
from flipcel.render.textures import AtlasTextures

ATTRIBUTES = (*COLUMNS, DrawColumn("canvas", np.int32, 4, 0))
"""What a batch may have for each row. The last is the rectangle of its frame in the offscreen texture."""
FEATURES = (
    *(each.name.upper() for each in ATTRIBUTES),
    "SMOOTH",
    "WRAPPED",
    "FRONT_FIRST",
    "OPACITY",
    "TO_ARRAY",
    "LIGHT",
)
"""What a shader variant may have defined. A variant is a number with a bit for each."""
_BITS = {name: 1 << index for index, name in enumerate(FEATURES)}
WARP, BLEND = _BITS["WARP"], _BITS["BLEND"]
CANVAS, SMOOTH, WRAPPED, FRONT_FIRST, OPACITY, TO_ARRAY, LIGHT = list(_BITS.values())[len(COLUMNS) :]

_GL_FACTORS = {
    0: 0,
    INVERTED: 1,
    COLOR: 0x300,
    INVERTED | COLOR: 0x301,
    ALPHA: 0x302,
    INVERTED | ALPHA: 0x303,
    UNDER: 0x306,
    INVERTED | UNDER: 0x307,
}
_FUNCTIONS = [(_GL_FACTORS[blend.own], _GL_FACTORS[blend.under]) for blend in BLENDS]
_SHARED_WITH = np.array([NORMAL if index in (ADD, LIT) else index for index in range(len(BLENDS))], np.uint8)
"""The blend whose function each one is drawn with. The shader turns NORMAL's into ADD and LIT, row by row."""

BLOCK = 2048
"""Long lists are cut at multiples of so many rows."""
_CROWDED = 5
"""The overdraw from which a depth test saves more than it costs."""
_SHADERS = Path(__file__).parent / "shaders"


class DrawBatch(NamedTuple):
    """One instanced draw."""

    variant: int
    columns: Sequence[NDArray[Any] | None]
    """In the order of `ATTRIBUTES`, with None for those that it does not use."""
    rows: int
    function: tuple[int, int] = _FUNCTIONS[NORMAL]
    """The arguments of glBlendFunc."""


def shader_sources(name: str, variant: int, more: str = "", *, web: bool) -> tuple[str, str]:
    """The vertex and fragment shader of a file in shaders/, for WebGL2 or OpenGL 3.3. `more` ends the second."""
    version = "#version 300 es\n" if web else "#version 330 core\n"
    defines = "".join(f"#define {feature}\n" for feature, bit in _BITS.items() if variant & bit)
    source = f"{defines}#define ADD {ADD}\n#define LIT {LIT}\n{shader_text(name)}"
    return f"{version}#define VERTEX\n{source}", f"{version}#define FRAGMENT\n{source}{more}"


@cache
def shader_text(name: str) -> str:
    """A file in shaders/."""
    return (_SHADERS / f"{name}.glsl").read_text("utf-8")


def batches(
    drawn: DrawList, textures: AtlasTextures, places: NDArray[np.int32] | None = None, *, depth_test: bool = True
) -> Iterator[DrawBatch]:
    """The batches of a list's own rows, back to front. With `depth_test`, those of an opaque crowd come front first.

    `places` has the left, top, WIDTH, HEIGHT, DX and DY of each of its offscreen frames.
    """
    if drawn.blend is None or not (functions := _SHARED_WITH.take(drawn.blend)).any():
        yield from _with_one_function(drawn, textures, places, depth_test)
        return
    bounds = [0, *(np.flatnonzero(np.diff(functions)) + 1).tolist(), len(functions)]
    runs = zip(itertools.starmap(slice, itertools.pairwise(bounds)), functions[bounds[:-1]].tolist(), strict=True)
    if len(functions) <= BLOCK:  # Blends that are sorted among each other make many runs, which can share one variant.
        (whole,) = _with_one_function(drawn, textures, places, depth_test)
        for rows, blend in runs:
            columns = [None if values is None else values[rows] for values in whole.columns]
            yield DrawBatch(whole.variant, columns, rows.stop - rows.start, _FUNCTIONS[blend])
        return
    for rows, blend in runs:
        for batch in _with_one_function(sliced(drawn, rows), textures, places, depth_test):
            yield batch._replace(function=_FUNCTIONS[blend])


def _with_one_function(
    drawn: DrawList, textures: AtlasTextures, places: NDArray[np.int32] | None, depth_test: bool
) -> Iterator[DrawBatch]:
    columns, rows = [*columns_of(drawn), None], len(drawn.frame)
    if places is not None and (offscreen := drawn.frame < 0).any():
        found = places.take(~drawn.frame, axis=0, mode="clip")
        shifts = offscreen if drawn.warp is None else offscreen & ~drawn.warp[:, :4].any(axis=1)
        columns[1:3] = drawn.x + found[:, 4] * shifts, drawn.y + found[:, 5] * shifts
        columns[-1] = found[:, :4].copy()
    variant = 0
    for index, values in enumerate(columns):
        if values is not None:
            variant |= 1 << index
    worth_cutting = rows > BLOCK and not variant & CANVAS
    crowded = worth_cutting and depth_test and _is_crowded(drawn, drawn.frame)
    if crowded or (worth_cutting and variant != ALWAYS):
        yield from _cut(drawn, textures, crowded)
    elif rows:
        yield DrawBatch(_completed(variant, drawn, textures), columns, rows)


def _completed(variant: int, drawn: DrawList, textures: AtlasTextures) -> int:
    variant |= LIGHT if drawn.light is not None else 0
    return variant | (SMOOTH if drawn.smooth and variant & WARP else 0) | (WRAPPED if textures.wrapped else 0)


def _cut(drawn: DrawList, textures: AtlasTextures, crowded: bool) -> Iterator[DrawBatch]:
    columns, starts = columns_of(drawn), np.arange(0, len(drawn.frame), BLOCK)
    variants = np.full(len(starts), ALWAYS, np.int32)
    for index, (column, values) in enumerate(zip(COLUMNS, columns, strict=True)):
        if column.plain is not None and values is not None:
            variants[np.logical_or.reduceat(values.ravel() != column.plain, starts * column.width)] |= 1 << index
    if crowded:
        blended = variants & (BLEND | WARP * drawn.smooth) > 0
        if not textures.all_hard(drawn.atlas, drawn.frame):
            blended |= np.logical_or.reduceat(textures.soft(drawn.atlas, drawn.frame), starts)
        if drawn.color is not None:
            blended |= np.logical_or.reduceat(drawn.color[:, 3] < 255, starts)
        variants[~blended] |= FRONT_FIRST
    start = 0
    for variant, run in itertools.groupby(variants.tolist()):
        rows = slice(start, start := start + len(list(run)) * BLOCK)
        used = [values[rows] if variant >> index & 1 else None for index, values in enumerate(columns)]
        frames = drawn.frame[rows]
        if variant & FRONT_FIRST and _is_crowded(drawn, frames):
            used = [None if values is None else _reversed(values) for values in used]
        else:
            variant &= ~FRONT_FIRST
        yield DrawBatch(_completed(variant, drawn, textures), [*used, None], len(frames))


def _is_crowded(drawn: DrawList, frames: NDArray[np.int32]) -> bool:
    """Judged from a sample of the rows."""
    sample = drawn.atlas.frames.values[frames[:: len(frames) // 64 + 1]]
    area = float(np.dot(sample[:, WIDTH].astype(float), sample[:, HEIGHT])) / len(sample)
    return area * len(frames) > _CROWDED * drawn.width * drawn.height


def _reversed(values: NDArray[Any]) -> NDArray[Any]:
    # NumPy moves whole rows several times faster than their numbers one by one.
    return values.view(f"V{values.strides[0]}")[::-1].copy()
