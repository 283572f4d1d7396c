"""Drawing a composite as one picture, so that an effect or a fade takes it whole.

Its pieces are drawn offscreen, in its own pixels, and one row shows that frame in their place.
"""

import math
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.render import atlas
from flipcel.render.drawlist import COLUMNS, DrawList, Offscreen, Pass, columns_of
from flipcel.sheet import Frame
from flipcel.stage.draw.array_rows import DrawColumns, State, piece_rows
from flipcel.stage.draw.formulas import WHITE, Lighting
from flipcel.stage.geometry.picture import nudged, starting_at
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.scene.pieces import PIECE, Pieces, plain_pieces
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices

MARKER = Frame.whole(np.full((1, 1, 4), 255, np.uint8)).pivoted((0, 0), None)
"""It stands for a joined picture while that one's row is worked out."""
_SURELY_SMALL, _LONGEST = 512, 4096
"""In pixels a side. More is cut to what is in view, and more still is drawn at a half, a quarter or less."""
_HAIR = 1 / 64


class Joined(NamedTuple):
    """A list in which some composites are one row each."""

    drawn: DrawList
    owners: Indices
    """For each of its rows, the sprite that it draws."""
    whole: dict[int, tuple[float, float, float, float]]
    """By offscreen frame: the (x, y, w, h) of all the composite, in that frame's pixels."""


@np.errstate(all="ignore")
def joined(
    scene: Scene,
    projection: Projection,
    lighting: Lighting,
    drawn: DrawList,
    owners: Indices,
    pieces: dict[int, Pieces],
) -> Joined:
    """Join the composites that have these pieces, by row. Each has at least one."""
    rows, parts = np.array(list(pieces)), [bytes(each) for each in pieces.values()]
    data, lengths = b"".join(parts), np.array([len(each) // PIECE.itemsize for each in parts])
    unmoved, unlit = projection._replace(zoom=1.0, angle=0.0), Lighting(WHITE, False)
    columns = piece_rows(scene.many, unmoved, unlit, State(), data)
    edges = _edges(drawn.atlas, columns, lengths)
    boxes = [scene.composites[row]._whole_box() or _box(*own) for row, own in zip(pieces, edges.tolist(), strict=True)]
    for at in np.flatnonzero((edges[:, 2:] - edges[:, :2]).max(1) > _SURELY_SMALL).tolist():
        box = np.nan_to_num(scene.composites[rows.item(at)]._view_box(projection))
        edges[at] = np.clip(edges[at].reshape(2, 2), np.floor(box[:2]), np.ceil(box[2:])).ravel()
    longest = min(2 * math.hypot(projection.width, projection.height) + _SURELY_SMALL, _LONGEST)
    shrunk = 2 ** np.ceil(np.log2(np.maximum((edges[:, 2:] - edges[:, :2]).max(1) / longest, 1)))
    if (shrunk > 1).any():
        scales = (1 / shrunk).repeat(lengths)
        columns = piece_rows(scene.many, unmoved, unlit, State(scale_x=scales, scale_y=scales), data)
    corners = np.floor(edges[:, :2] / shrunk[:, None]).astype(np.int32)
    sizes = np.ceil(edges[:, 2:] / shrunk[:, None]).astype(np.int32) - corners
    columns[1:3] = (columns[1 + axis] - corners[:, axis].repeat(lengths) for axis in (0, 1))

    offscreen = drawn.offscreen or Offscreen()
    frames = offscreen.add_many(np.concatenate([sizes, np.zeros_like(sizes)], axis=1))
    passes, bounds = list(drawn.passes), pairwise([0, *lengths.cumsum().tolist()])
    for frame, (width, height), (start, end) in zip(frames.tolist(), sizes.tolist(), bounds, strict=True):
        own: DrawColumns = [None if each is None else each[start:end] for each in columns]
        passes.append(Pass(DrawList(width, height, (0, 0, 0, 0), drawn.smooth, drawn.atlas, *own), frame))

    markers = plain_pieces(len(rows))
    markers["x"], markers["y"] = corners.T * shrunk
    markers["scale_x"] = markers["scale_y"] = shrunk
    markers["cel"] = scene.art.cel(MARKER, None, MARKER)
    shown = piece_rows(scene.many, projection, lighting, State.of_many(scene.many, projection, rows), markers.tobytes())
    drawn, owners = replaced(drawn, owners, rows, showing(shown, frames, sizes))
    whole = np.array(boxes) / shrunk[:, None] - np.concatenate([corners, np.zeros_like(corners)], axis=1)
    found = dict(zip(frames.tolist(), map(tuple, whole.tolist()), strict=True))
    return Joined(replace(drawn, passes=passes, offscreen=offscreen), owners, found)


def moved_warps(warps: NDArray[np.float32], shifts: NDArray[np.int32], sizes: NDArray[np.int32]) -> NDArray[np.float32]:
    """The warps for other frames, of these sizes, whose corners lie so many texels from the old ones."""
    return np.array(nudged(starting_at(tuple(warps.T.astype(np.float64)), *shifts.T), sizes.sum(1)), np.float32).T


def _box(left: float, top: float, right: float, bottom: float) -> tuple[float, float, float, float]:
    return left, top, right - left, bottom - top


def _edges(art: atlas.Atlas, columns: DrawColumns, lengths: Indices) -> Floats:
    """The whole (left, top, right, bottom) round each run of rows. It is 0 wide if they draw nothing."""
    frame, x, y, warp = columns[:4]
    table = art.frames.values[frame].T.astype(float)
    sizes, places = table[atlas.WIDTH : atlas.HEIGHT + 1], table[atlas.DX : atlas.DY + 1]
    lows, highs = places, places + sizes
    if warp is not None:
        across, down, origin, warped = warp.T[:2] * sizes[0], warp.T[2:4] * sizes[1], warp.T[4:], warp[:, :4].any(1)
        lows = np.where(warped, origin + np.minimum(across, 0) + np.minimum(down, 0), lows)
        highs = np.where(warped, origin + np.maximum(across, 0) + np.maximum(down, 0), highs)
    starts, places = lengths.cumsum() - lengths, np.where(sizes[0] > 0, [x, y], np.nan)
    low, high = np.fmin.reduceat(lows + places, starts, axis=1), np.fmax.reduceat(highs + places, starts, axis=1)
    edges: Floats = np.nan_to_num(np.concatenate([np.floor(low + _HAIR), np.ceil(high - _HAIR)]).T)
    return edges


def showing(markers: DrawColumns, frames: NDArray[np.int32], sizes: NDArray[np.int32]) -> DrawColumns:
    """The markers' rows with the joined pictures as their frames. Those are mirrored by a warp, if at all."""
    frame, x, y, warp, *looks = markers
    flips = frame & (atlas.FLIP_X | atlas.FLIP_Y)
    if warp is not None:
        warped = warp[:, :4].any(1)
        warp[warped] = moved_warps(warp[warped], np.zeros_like(sizes[warped]), sizes[warped])
    if (mirrored := flips > 0).any():
        warp = np.zeros((len(frame), 6), np.float32) if warp is None else warp
        warp[mirrored, 0], warp[mirrored, 3] = 1 - 2 * (flips[mirrored] & 1), 1 - 2 * (flips[mirrored] >> 1)
    return [np.where(frame > 0, frames, frame), x, y, warp, *looks]


def replaced(drawn: DrawList, owners: Indices, rows: Indices, new: DrawColumns) -> tuple[DrawList, Indices]:
    """The list with one new row in place of all those of each of some sprites."""
    which = np.full(owners.max() + 1, -1)
    which[rows] = np.arange(len(rows))
    which = which[owners]
    kept = np.flatnonzero((which < 0) | (np.diff(which, prepend=-1) != 0))
    places = np.flatnonzero(which[kept] >= 0)
    chosen, columns = which[kept[places]], {}
    for declared, old, given in zip(COLUMNS, columns_of(drawn), new, strict=True):
        if old is not None or given is not None:
            columns[declared.name] = values = declared.blank(len(kept)) if old is None else old.take(kept, axis=0)
            values[places] = declared.plain if given is None else given[chosen]
    return replace(drawn, **columns), owners[kept]  # type: ignore[arg-type]
