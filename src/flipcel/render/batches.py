"""Cutting a draw list into batches for a graphics card, each with the shader variant that its rows need."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.render.atlas import HEIGHT, WIDTH
from flipcel.render.drawlist import ALWAYS, COLUMNS, DrawList, columns_of
from flipcel.render.textures import AtlasTextures

FEATURES = (*(column.name.upper() for column in COLUMNS), "SMOOTH", "WRAPPED", "FRONT_FIRST", "OPACITY", "TO_ARRAY")
"""What a shader variant may have defined. A variant is a number with a bit for each."""
_BITS = {name: 1 << index for index, name in enumerate(FEATURES)}
WARP, ADDITIVE = _BITS["WARP"], _BITS["ADDITIVE"]
SMOOTH, WRAPPED, FRONT_FIRST, OPACITY, TO_ARRAY = list(_BITS.values())[len(COLUMNS) :]

BLOCK = 2048
"""Long lists are cut at multiples of so many rows."""
_CROWDED = 5
"""The overdraw from which a depth test saves more than it costs."""
_SHADERS = Path(__file__).parent / "shaders"


class DrawBatch(NamedTuple):
    """One instanced draw."""

    variant: int
    columns: Sequence[NDArray[Any] | None]
    """In the order of `COLUMNS`, with None for those that it does not use."""
    rows: int


def shader_sources(name: str, variant: int, *, web: bool) -> tuple[str, str]:
    """The vertex and fragment shader of a file in shaders/, for WebGL2 or for OpenGL 3.3."""
    version = "#version 300 es\n" if web else "#version 330 core\n"
    defines = "".join(f"#define {feature}\n" for feature, bit in _BITS.items() if variant & bit)
    source = defines + (_SHADERS / f"{name}.glsl").read_text("utf-8")
    return f"{version}#define VERTEX\n{source}", f"{version}#define FRAGMENT\n{source}"


def batches(drawn: DrawList, textures: AtlasTextures, *, depth_test: bool = True) -> Iterator[DrawBatch]:
    """The list's batches, back to front. With `depth_test`, the rows of an opaque crowd come front first."""
    columns, rows = columns_of(drawn), len(drawn.frame)
    variant = 0
    for index, values in enumerate(columns):
        if values is not None:
            variant |= 1 << index
    crowded = rows > BLOCK and depth_test and _is_crowded(drawn, drawn.frame)
    if crowded or (rows > BLOCK and variant != ALWAYS):
        yield from _cut(drawn, textures, crowded)
    elif rows:
        yield DrawBatch(_completed(variant, drawn, textures), columns, rows)


def _completed(variant: int, drawn: DrawList, textures: AtlasTextures) -> int:
    return variant | (SMOOTH if drawn.smooth and variant & WARP else 0) | (WRAPPED if textures.wrapped else 0)


def _cut(drawn: DrawList, textures: AtlasTextures, crowded: bool) -> Iterator[DrawBatch]:
    columns, starts = columns_of(drawn), np.arange(0, len(drawn.frame), BLOCK)
    variants = np.full(len(starts), ALWAYS, np.int32)
    for index, (column, values) in enumerate(zip(COLUMNS, columns, strict=True)):
        if column.plain is not None and values is not None:
            variants[np.logical_or.reduceat(values.ravel() != column.plain, starts * column.width)] |= 1 << index
    if crowded:
        blended = variants & (ADDITIVE | WARP * drawn.smooth) > 0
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
        yield DrawBatch(_completed(variant, drawn, textures), used, len(frames))


def _is_crowded(drawn: DrawList, frames: NDArray[np.int32]) -> bool:
    """Judged from a sample of the rows."""
    sample = drawn.atlas.frames.values[frames[:: len(frames) // 64 + 1]]
    area = float(np.dot(sample[:, WIDTH].astype(float), sample[:, HEIGHT])) / len(sample)
    return area * len(frames) > _CROWDED * drawn.width * drawn.height


def _reversed(values: NDArray[Any]) -> NDArray[Any]:
    # NumPy moves whole rows several times faster than their numbers one by one.
    return values.view(f"V{values.strides[0]}")[::-1].copy()
