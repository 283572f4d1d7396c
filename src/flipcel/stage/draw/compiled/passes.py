"""The two passes as loops over single sprites. They answer as `array_passes` does."""

import inspect
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.extending import register_jitable

from flipcel.playback import playheads
from flipcel.render.compiling import inline, kernel
from flipcel.render.drawlist import DrawList
from flipcel.stage.draw import formulas
from flipcel.stage.draw.compiled import operations as m
from flipcel.stage.draw.compiled.world import AddressTable, world_at
from flipcel.stage.draw.entries import Entries, Keys
from flipcel.stage.draw.formulas import color, in_view, needs_warp, piece_pose, plain_frame, warped_row, within_range
from flipcel.stage.geometry import picture
from flipcel.stage.geometry import pose as poses
from flipcel.stage.geometry import view as views
from flipcel.stage.geometry.picture import baked_cel, cel_at
from flipcel.stage.geometry.pose import look, multiplied, pose, scrolling, sort_keys
from flipcel.stage.geometry.view import View, screen_map
from flipcel.stage.scene.pieces import PIECE
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store import attributes
from flipcel.stage.store.rows import Rows, listed

_FORMULAS = formulas, picture, poses, views
for _function in {each for module in _FORMULAS for _, each in inspect.getmembers(module, inspect.isfunction)}:
    if _function.__module__.startswith("flipcel"):
        register_jitable(forceinline=True, error_model="numpy", _nrt=False)(_function)

_SOURCES: list[Any] = [*_FORMULAS, playheads, attributes, Path(__file__).parent]
_VIEW = types.NamedTuple([types.float64] * 5 + [types.boolean], View)
_TABLE, _INDICES, _INTS, _WORDS = types.int64[::1], types.intp[::1], types.int32[::1], types.uint32[::1]
_PIECES = types.Array(from_dtype(PIECE), 1, "C", readonly=True)
_WARP, _COLOR, _ADDITIVE, _OVERLAY = 1, 2, 4, 8
_WHITE = 0xFFFFFFFF
_tables: weakref.WeakKeyDictionary[Scene, AddressTable] = weakref.WeakKeyDictionary()


def cull(scene: Scene, view: View, wanted_keys: list[int]) -> tuple[Rows, Keys, list[int]]:
    """The rows in view, their sort keys, and the positions of the composites among them."""
    table = _tables.get(scene) or _tables.setdefault(scene, AddressTable())
    end, wanted = scene.table.used().stop, 0
    for key in wanted_keys:
        wanted |= 1 << key
    rows, keys = np.empty(end + len(scene.composites), np.intp), np.empty((len(wanted_keys), end))
    count, composites = _cull(table.of(scene), view, end, wanted, rows, keys)
    found = {key: keys[index, :count] for index, key in enumerate(wanted_keys)}
    return rows[:count], found, rows[end : end + composites].tolist() if composites else []


def fill(scene: Scene, view: View, ambient: int, arranged: Entries, make: Callable[..., DrawList]) -> DrawList:
    """The draw list, which `make` puts together from its columns."""
    entries, batches, pieces, added = arranged
    total = len(entries := listed(entries)) + added
    frame, x, y = np.empty(total, np.int32), np.empty(total, np.int32), np.empty(total, np.int32)
    colors, overlay = np.empty(total, np.uint32), np.empty(total, np.uint32)
    warp, additive = np.empty((total, 6), np.float32), np.empty(total, np.bool_)
    used = _fill(
        _tables[scene].of(scene), view, ambient, entries, batches, pieces, frame, x, y, warp, colors, additive, overlay
    )
    return make(
        frame,
        x,
        y,
        warp if used & _WARP else None,
        colors.view(np.uint8).reshape(-1, 4) if used & _COLOR else None,
        additive if used & _ADDITIVE else None,
        overlay.view(np.uint8).reshape(-1, 4) if used & _OVERLAY else None,
    )


def _direct(compiled: Any) -> Any:
    """Skip Numba's choice among signatures, which takes longer than a small stage's whole pass."""
    return compiled.get_overload(compiled.signatures[0])


@_direct
@kernel(types.UniTuple(types.intp, 2)(_TABLE, _VIEW, types.intp, types.intp, _INDICES, types.float64[:, ::1]), _SOURCES)
def _cull(table: Any, view: Any, end: int, wanted: int, rows: Any, keys: Any) -> tuple[int, int]:
    """The positions of composites follow the first `end` of `rows`."""
    w = world_at(table)
    c, count, composites = w.columns, 0, 0
    for row in range(end):
        rows[count] = row
        count += in_view(m, w, row, c.attached and c.parent[row] >= 0, view)[0] & (c.track[row] != 0)
    for position in range(count if wanted or c.composed else 0):
        row = rows[position]
        if c.composite[row]:
            rows[end + composites] = position
            composites += 1
        z, y, order, family, own_order = sort_keys(m, w, row, c.attached and c.parent[row] >= 0)
        index = 0
        for key, value in enumerate((z, y, order, family, own_order)):
            if wanted >> key & 1:
                keys[index, position] = value
                index += 1
    return count, composites


@inline
def _put(column: Any, index: int, value: Any, plain: Any, used: int, bit: int) -> int:
    """Write an optional column, which is left untouched until its first value that is not plain."""
    if used & bit:
        column[index] = value
    elif value != plain:
        for earlier in range(index):
            column[earlier] = plain
        column[index] = value
        return used | bit
    return used


@_direct
@kernel(
    types.intp(
        *(_TABLE, _VIEW, types.int64, _INDICES, types.intp[:, ::1], _PIECES),
        *(_INTS, _INTS, _INTS, types.float32[:, ::1], _WORDS, types.boolean[::1], _WORDS),
    ),
    _SOURCES,
)
def _fill(
    table: Any, view: Any, ambient: int, entries: Any, batches: Any, pieces: Any,
    frames: Any, xs: Any, ys: Any, warps: Any, colors: Any, additives: Any, overlays: Any,
) -> int:  # fmt: skip
    """Returns which of the optional columns it used."""
    w = world_at(table)
    c, index, used = w.columns, 0, 0
    for entry in range(len(entries)):
        row, first, count = entries[entry], -1, 1
        if row < 0:
            row, first, count = batches[~row, 0], batches[~row, 1], batches[~row, 2]
        attached = c.attached and c.parent[row] >= 0
        owner = pose(m, w, row, attached, not view.smooth)[:5]
        fixed, parallax_x, parallax_y = scrolling(m, w, row, attached)
        scroll_x, scroll_y, zoom = screen_map(m, view, fixed, parallax_x, parallax_y)
        alpha, own_tint, overlay = look(m, w, row, attached, True)
        additive = c.additive[row]
        for nth in range(count):
            tint = np.int64(own_tint)
            if first < 0:
                cel, (x, y, scale_x, scale_y, angle), snaps = cel_at(m, w, row), owner, not view.smooth
            else:
                piece = pieces[first + nth]
                own = piece.x, piece.y, np.float64(piece.scale_x), np.float64(piece.scale_y), piece.angle
                cel, (x, y, scale_x, scale_y, angle, snaps) = piece.cel, piece_pose(m, w, owner, c.loose[row], own)
                if piece.color != _WHITE:
                    tint = multiplied(tint, np.int64(piece.color))
            cel, angle = baked_cel(m, w, np.int64(cel), scale_x, scale_y, angle)
            x, y = x - scroll_x, y - scroll_y
            drawn, frame = (x, y, scale_x, scale_y, angle), plain_frame(cel, scale_x, scale_y)
            warp = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
            if needs_warp(m, w, cel, drawn, zoom, snaps):
                frame, x, y, found, drawable = warped_row(m, w, view, cel, drawn, zoom, snaps)
                frame, warp = frame * drawable, found if drawable else warp
                for earlier in range(0 if used & _WARP else index):
                    for part in range(6):
                        warps[earlier, part] = 0
                used |= _WARP
            if used & _WARP:
                warps[index, 0], warps[index, 1], warps[index, 2], warps[index, 3], warps[index, 4], warps[index, 5] = (
                    warp
                )
            frames[index], xs[index], ys[index] = frame, within_range(m, x), within_range(m, y)
            used = _put(colors, index, color(m, tint, alpha, ambient, additive | fixed), _WHITE, used, _COLOR)
            used = _put(additives, index, additive, False, used, _ADDITIVE)
            used = _put(overlays, index, np.int64(overlay), 0, used, _OVERLAY)
            index += 1
    return used


READY = True
"""Set last, since another thread may look at this module while it loads."""
