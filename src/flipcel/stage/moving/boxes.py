"""The box that a sprite moves as: its edges from its place."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import Ops, Values, arrays, scalars
from flipcel.playback.facing import split_name
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.frame import Box
from flipcel.stage.collision.single import BoxNames, Names, box_names
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose, signed_scales
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.solids.slabs import FURTHEST, TOUCH, Edges
from flipcel.stage.store.rows import Floats, Indices

_UNKNOWN: Values = np.full((4, 1), math.nan)
_HAIR = 1e-9
_THINNEST = 8 * TOUCH
"""A box with no width or height would slip between two tiles."""


def _edges(frame: Frame, box: Box) -> Edges:
    left, top = box[0] - frame.pivot[0], box[1] - frame.pivot[1]
    return left, top, left + box[2], top + box[3]


def _scaled(ops: Ops, body: Values, scale_x: Values, scale_y: Values, mirrors: bool) -> Values:
    left, top, right, bottom = body
    if mirrors:
        left, right = ops.where(scale_x < 0, -right, left), ops.where(scale_x < 0, -left, right)
    left, top, right, bottom = left * abs(scale_x), top * abs(scale_y), right * abs(scale_x), bottom * abs(scale_y)
    # An edge half a pixel from the pivot is drawn further on, so a place that is flush must round the other way.
    dx, dy = _HAIR * (left - ops.floor(left) == 0.5), _HAIR * (top - ops.floor(top) == 0.5)
    return left + dx, ops.minimum(top, bottom - _THINNEST) + dy, ops.maximum(right, left + _THINNEST) + dx, bottom + dy


_scaled_one: Callable[..., Edges] = lru_cache(256)(partial(_scaled, scalars))


def _resting_frames(sheet: Sheet) -> list[Frame]:
    """Those of the idle clip, and then those of the default one. A folder's default is often its attack."""
    idle = [clip for name, clip in sheet.clips.items() if split_name(name)[0] == "idle"]
    return [sheet.frames[number] for clip in (*idle[:1], sheet.default_clip) for number in clip.frames]


def _named_box(scene: Scene, row: int, names: tuple[str, ...]) -> Edges:
    """Round those of the names that the frame has, or else that the first frame with any has."""
    sheet = scene.tracks.all[scene.cells.track[row]].sheet
    for frame in chain([sheet.frames[scene.playback.frame(row)]], sheet):
        if boxes := [_edges(frame, frame.boxes[name]) for name in names if name in frame.boxes]:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            return min(lefts), min(tops), max(rights), max(bottoms)
    raise unknown("box", names[0], {box: None for frame in sheet for box in frame.boxes})


def _own_box(scene: Scene, row: int, names: Names) -> Edges:
    """Before scaling. A plain box is kept with the track, and so is that box at scale 1."""
    tracks, number = scene.tracks, scene.cells.track[row]
    if names is not None:
        return _named_box(scene, row, names)
    if kept := tracks.own_body[number]:
        return kept
    sheet = tracks.all[number].sheet
    if sheet is tracks.blank and row in scene.composites and (box := scene.composites[row]._box()):
        return box[0], box[1], box[0] + box[2], box[1] + box[3]
    for frame in _resting_frames(sheet):
        if frame.bounds[2]:
            left, top, right, bottom = _edges(frame, frame.body or frame.bounds)
            body = min(left, -right), top, max(right, -left), bottom
            tracks.own_body[number], tracks.body[number] = body, _scaled_one(body, 1, 1, False)
            return body
    raise FlipcelError(f"{scene.sprite(row)!r} has no picture, so it has no shape to move; name a box with box=")


def box_of(scene: Scene, row: int, box: BoxNames) -> Edges:
    """The named box; or else the opaque bounds of the idle clip's first picture, as wide on each side of the pivot."""
    cells = scene.cells
    if cells.attached:
        scale_x, scale_y = pose(scalars, scene.one, row, True, False)[2:4]
    else:
        scale_x, scale_y = signed_scales(cells, row)
    if not abs(scale_x) + abs(scale_y) < FURTHEST:
        raise FlipcelError(f"a sprite of scale ({scale_x:g}, {scale_y:g}) cannot move; give it a finite scale")
    return _scaled_one(_own_box(scene, row, box_names(box)), scale_x, scale_y, box is not None)


def boxes_of(scene: Scene, rows: Indices, box: BoxNames) -> Floats:
    """The same for many, of shape (4, n). The rule is worked once for each track, or for a named box each cel."""
    columns, names = scene.arrays, box_names(box)
    cases = columns.track[rows] if names is None else np.full(len(rows), cel_at(arrays, scene.many, rows))
    if plain := _are_plain(scene, rows):
        if names is not None:
            cases = cases * 2 + columns.flip_x[rows]
        known: Values = scene.tracks.tables.get(("boxes", names), _UNKNOWN)
        found: Floats = known.take(cases, axis=1, mode="clip")
        if not math.isnan(found[0].dot(found[0])):
            return found
    if arrays.any(composite := columns.composite[rows]):  # Each has a shape of its own.
        plain, cases = False, np.where(composite, cases.max() + composite.cumsum(), cases)
    cases, first, case = np.unique(cases, return_index=True, return_inverse=True)
    own = np.array([_own_box(scene, row, names) for row in rows[first].tolist()], np.float64).T.take(case, axis=1)
    scale_x, scale_y = of_rows(pose, scene.many, rows, False)[2:4]
    if not arrays.all(abs(scale_x) + abs(scale_y) < FURTHEST):
        raise FlipcelError("a sprite whose scale is not finite cannot move; give each a finite scale")
    found = np.array(_scaled(arrays, own, scale_x, scale_y, names is not None))
    if plain:  # The table ends with NaN, for the cases that are past its end.
        known = np.pad(known, [(0, 0), (0, max(cases.max() + 2 - known.shape[1], 0))], constant_values=math.nan)
        known[:, cases] = found[:, first]
        scene.tracks.tables["boxes", names] = known
    return found


def _are_plain(scene: Scene, rows: Indices) -> bool:
    """Whether no sprite is scaled, by itself or by a parent."""
    columns = scene.arrays
    if columns.attached and arrays.any(columns.parent[rows] >= 0):
        return False
    return not (columns.scaled and (arrays.any(columns.scale_x[rows] != 1) or arrays.any(columns.scale_y[rows] != 1)))
