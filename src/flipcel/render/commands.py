"""What a graphics card is told to do for a draw list, for OpenGL, WebGL2 and Canvas 2D alike.

Offscreen frames lie side by side on a work target. A card cannot read the target that it draws on, so what is drawn
there is then copied to the same place in a texture, which later commands read.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.render import lighting
from flipcel.render.batches import DrawBatch, batches, shader_text
from flipcel.render.drawlist import DrawList, Lights, Offscreen, Rectangle, Shading
from flipcel.render.steps import Step, offscreens, steps
from flipcel.render.textures import SIDE, TextureCache

Places = NDArray[np.int32]
"""For each offscreen frame, its left and top on the work target, and then its row of `Offscreen.frames`."""


class Aim(NamedTuple):
    """Draw on this rectangle from now on, with places counted from its corner."""

    atlas: int
    """The key of the textures to read."""
    offscreen: bool
    """Whether it is on the work target, and not the picture."""
    clip: Rectangle
    clear: tuple[float, ...]
    """A premultiplied colour to set it to first, or nothing."""
    light: tuple[int, int] = (0, 0)
    """Where the light on its corner lies in the offscreen texture."""


class Quads(NamedTuple):
    """One instanced draw of shaders/shading.glsl."""

    glsl: str
    values: NDArray[np.float32]
    added: bool
    """Whether the pixels are added to the target, or replace it."""


class Keep(NamedTuple):
    """Copy a rectangle of the work target to the offscreen texture."""

    clip: Rectangle


Command = Aim | DrawBatch | Quads | Keep


def commands(drawn: DrawList, cache: TextureCache, *, depth_test: bool = True) -> tuple[list[Command], tuple[int, int]]:
    """Bring the list's textures up to date, and return its commands and the size of work target that they need."""
    planned = steps(drawn)
    places, room = _packed(offscreens(planned)) if drawn.passes else ({}, (0, 0))
    return [each for step in planned for each in _commands(step, cache, places, depth_test)], room


def _commands(
    step: Step, cache: TextureCache, all_places: dict[Offscreen | None, Places], depth_test: bool
) -> Iterator[Command]:
    drawn, material, clip = step.drawn, step.material, step.clip
    textures, places = cache.updated(drawn.atlas), all_places.get(drawn.offscreen)
    if isinstance(material, Shading):
        assert places is not None
        yield from _shading(material, textures.key, places)
        return
    if step.target:
        left, top = all_places[step.target[0]][~step.target[1], :2].tolist()
        clip = left + clip[0], top + clip[1], clip[2], clip[3]
    clear: tuple[float, ...] = ()
    if step.clear:
        red, green, blue, alpha = (channel / 255 for channel in step.clear)
        clear = red * alpha, green * alpha, blue * alpha, alpha
    light = (0, 0) if places is None or drawn.light is None else (places[~drawn.light, :2] + step.cut).tolist()
    yield Aim(textures.key, step.target is not None, clip, clear, light)
    if material is None:
        yield from batches(drawn, textures, places, depth_test=depth_test and not step.target)
    else:
        yield from _lights(material, clip[2], clip[3])
    if step.target:
        yield Keep(clip)


def _shading(shading: Shading, atlas: int, places: Places) -> Iterator[Command]:
    targets, frames = places[~shading.targets, :4], shading.sources
    sources = places[:, :4].take(~frames, axis=0, mode="clip")
    sources[frames >= 0, 0], sources[frames >= 0, 1] = frames[frames >= 0], -1
    corner = targets[:, :2].min(axis=0)
    targets[:, :2] -= corner
    clip = *corner.tolist(), *(targets[:, :2] + targets[:, 2:]).max(axis=0).tolist()
    if clip[2] and clip[3]:
        yield Aim(atlas, True, clip, ())
        yield from _quads(shading.program.glsl, [targets, sources.reshape(-1, 8), shading.values], added=False)
        yield Keep(clip)


def _lights(lights: Lights, width: int, height: int) -> Iterator[Quads]:
    boxes, values = lighting.boxes(lights.values, width, height), lights.values.copy()
    rows, (blocked, count, _) = values[:, lighting.RAYS_ROW].astype(np.intp), lights.rays.shape
    values[:, lighting.X : lighting.Y + 1] -= boxes[:, :2]
    values[:, lighting.RAYS_ROW] = (rows >= 0) * count
    rays = [lights.rays.reshape(blocked, -1).take(rows, axis=0)] if blocked else []
    return _quads(shader_text("light"), [boxes, np.zeros((len(boxes), 8), np.int32), values, *rays], added=True)


def _quads(glsl: str, columns: list[NDArray[np.int32] | NDArray[np.float32]], *, added: bool) -> Iterator[Quads]:
    values = np.ascontiguousarray(np.concatenate(columns, axis=1, dtype=np.float32))
    for first in range(0, len(values), SIDE):
        yield Quads(glsl, values[first : first + SIDE], added)


def _packed(wanted: list[Offscreen]) -> tuple[dict[Offscreen | None, Places], tuple[int, int]]:
    """Put offscreen frames on shelves, the tallest first. Also returns the size of all."""
    frames = np.concatenate([each.frames for each in wanted] or [np.zeros((0, 4), np.int32)])
    if not len(frames):
        return dict.fromkeys(wanted, np.zeros((0, 6), np.int32)), (0, 0)
    order = np.argsort(-frames[:, 1], kind="stable")
    widths, heights = frames[order, :2].T.astype(np.int64)
    ends = widths.cumsum()
    # About square, since a card limits both sides, and with room for a whole number of the widest.
    widest = max(int(widths.max()), SIDE // 2)
    shelf_width = widest * max(round(math.sqrt(widths @ heights) / widest), 1)
    places = np.concatenate([np.zeros((len(frames), 2), np.int32), frames], axis=1)
    first = top = 0
    while first < len(order):
        start = ends[first] - widths[first]
        shelf = slice(first, int(ends.searchsorted(start + shelf_width, "right")))
        places[order[shelf], 0], places[order[shelf], 1] = ends[shelf] - widths[shelf] - start, top
        first, top = shelf.stop, top + int(heights[first])
    bounds = accumulate((len(each.frames) for each in wanted), initial=0)
    parts = [places[first:end] for first, end in pairwise(bounds)]
    return dict(zip(wanted, parts, strict=True)), (shelf_width, max(top, 1))
