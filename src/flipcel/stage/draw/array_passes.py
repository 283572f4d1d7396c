"""The draw list's two passes, on NumPy alone. Users' columns may hold NaN and infinities, so warnings are off."""

from collections.abc import Callable
from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.render.drawlist import COLUMNS, DrawList, joined
from flipcel.stage.draw import formulas
from flipcel.stage.draw.entries import Entries, Keys
from flipcel.stage.geometry.picture import baked_cel, cel_at
from flipcel.stage.geometry.pose import look, multiplied, pose, scrolling, sort_keys
from flipcel.stage.geometry.view import View, screen_map
from flipcel.stage.geometry.world import World, of_rows
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import WHITE
from flipcel.stage.store.rows import Indices, Rows, count, expand, listed
from flipcel.stage.store.table import ALIVE, channels

Columns = dict[str, Any]
"""Columns of the draw list, by name. One that no row needs may be left out."""
Maker = Callable[..., DrawList]
_CHUNK = 1 << 15


@np.errstate(all="ignore")
def cull(scene: Scene, view: View, wanted_keys: list[int]) -> tuple[Rows, Keys, list[int]]:
    """The rows in view, their sort keys, and the positions of the composites among them."""
    w, rows, states = scene.many, scene.table.used(), scene.table.states()
    masks = [
        of_rows(formulas.in_view, w, each, view)[0] & (states[each] & ALIVE).view(np.bool_) for each in _chunks(rows)
    ]
    keep = np.concatenate(masks) if len(masks) > 1 else masks[0]
    found = rows if np.count_nonzero(keep) == len(keep) else keep.nonzero()[0]
    every = of_rows(sort_keys, w, found) if wanted_keys else ()
    keys = {key: every[key] for key in wanted_keys if arrays.varies(every[key])}
    return found, keys, w.columns.composite[found].nonzero()[0].tolist() if scene.composites else []


@np.errstate(all="ignore")
def fill(scene: Scene, view: View, ambient: int, arranged: Entries, make: Maker) -> DrawList:
    """The draw list, which `make` puts together from its columns."""
    entries, batches, pieces, added = arranged
    if not len(batches):
        return joined([make(**_sprite_rows(scene.many, view, ambient, each)) for each in _chunks(entries)])
    entries = listed(entries)
    is_batch = entries < 0
    owners, firsts, counts = batches[~entries[is_batch]].T
    owner, nth = expand(counts)
    if (firsts != np.cumsum(counts) - counts).any():
        pieces = pieces.take(firsts.take(owner) + nth)
    parts = [make(**_piece_rows(scene.many, view, ambient, owners, counts, pieces))]
    if is_batch.all():
        return parts[0]
    parts += [make(**_sprite_rows(scene.many, view, ambient, each)) for each in _chunks(entries[~is_batch])]
    lengths = np.ones(len(entries), np.intp)
    lengths[is_batch] = counts
    is_piece, order = is_batch.repeat(lengths), np.empty(len(entries) + added, np.intp)
    order[is_piece], order[~is_piece] = np.arange(len(pieces)), np.arange(len(pieces), len(order))
    whole = joined(parts)
    columns = {column.name: getattr(whole, column.name) for column in COLUMNS}
    return make(**{name: values.take(order, axis=0) for name, values in columns.items() if values is not None})


def _chunks(rows: Rows) -> list[Rows]:
    """Parts small enough that NumPy's temporary arrays stay in the processor's cache."""
    if count(rows) <= _CHUNK:
        return [rows]
    if isinstance(rows, slice):
        return [slice(at, min(at + _CHUNK, rows.stop)) for at in range(rows.start, rows.stop, _CHUNK)]
    return [rows[at : at + _CHUNK] for at in range(0, len(rows), _CHUNK)]


def _state(w: World, view: View, rows: Rows) -> list[Any]:
    """All that a sprite passes on to its row or its pieces. Each is an array, or one value for all."""
    fixed, parallax_x, parallax_y = of_rows(scrolling, w, rows)
    mapping, additive = screen_map(arrays, view, fixed, parallax_x, parallax_y), w.columns.additive[rows]
    return [*of_rows(pose, w, rows, not view.smooth)[:5], *mapping, *of_rows(look, w, rows, True), additive, fixed]


def _sprite_rows(w: World, view: View, ambient: int, rows: Rows) -> Columns:
    return _rows(w, view, ambient, cel_at(arrays, w, rows), _state(w, view, rows), not view.smooth)


def _piece_rows(w: World, view: View, ambient: int, owners: Indices, counts: Indices, pieces: Any) -> Columns:
    *state, loose = (_for_pieces(each, counts) for each in [*_state(w, view, owners), w.columns.loose[owners]])
    scale_x, scale_y, angle, colors = (_unless_same(pieces[name]) for name in ("scale_x", "scale_y", "angle", "color"))
    *state[:5], snaps = formulas.piece_pose(
        arrays, w, state[:5], loose, (pieces["x"], pieces["y"], scale_x, scale_y, angle)
    )
    if arrays.any(colors != WHITE):
        state[9] = multiplied(state[9], colors) if arrays.any(state[9] != WHITE) else colors
    return _rows(w, view, ambient, pieces["cel"], state, snaps)


def _unless_same(values: Any) -> Any:
    """One number in place of an array of equals, which spares the formulas their passes."""
    if arrays.varies(values) and len(values) and arrays.all(values == values[0]):
        return values.item(0)
    return values


def _for_pieces(values: Any, counts: Indices) -> Any:
    values = _unless_same(values)
    return values.repeat(counts) if arrays.varies(values) else values


def _rows(w: World, view: View, ambient: int, cel: Any, state: list[Any], snaps: Any) -> Columns:
    x, y, scale_x, scale_y, angle, scroll_x, scroll_y, zoom, alpha, tint, overlay, additive, fixed = state
    x, y = (
        place - scroll if arrays.varies(scroll) or scroll else place for place, scroll in ((x, scroll_x), (y, scroll_y))
    )
    cel, angle = baked_cel(arrays, w, cel, scale_x, scale_y, angle)
    drawn, total = (x, y, scale_x, scale_y, angle), len(cel)
    columns: Columns = {
        "frame": formulas.plain_frame(cel, scale_x, scale_y).astype(np.int32, copy=False),
        "x": _whole(x),
        "y": _whole(y),
    }
    if arrays.any(warped := formulas.needs_warp(arrays, w, cel, drawn, zoom, snaps)) and total:
        some = slice(None) if arrays.all(warped) else warped.nonzero()[0]
        cel, *part, zoom, snaps = (each[some] if arrays.varies(each) else each for each in (cel, *drawn, zoom, snaps))
        frame, x, y, warp, drawable = formulas.warped_row(arrays, w, view, cel, part, zoom, snaps)
        columns["frame"][some], columns["x"][some], columns["y"][some] = frame * drawable, _whole(x), _whole(y)
        warps = np.empty((len(cel), 6), np.float32)
        for index, values in enumerate(warp):
            warps[:, index] = values
        if not arrays.all(drawable):
            warps[~drawable] = 0
        columns["warp"] = warps if len(cel) == total else np.zeros((total, 6), np.float32)
        columns["warp"][some] = warps
    for name, values, plain in (
        ("color", formulas.color(arrays, tint, alpha, ambient, additive | fixed), WHITE),
        ("overlay", overlay, 0),
    ):
        if arrays.any(values != plain):
            columns[name] = channels(np.full(total, values, np.uint32))
    if arrays.any(additive):
        columns["additive"] = np.full(total, additive)
    return columns


def _whole(places: Any) -> Any:
    whole = places.astype(np.int32)
    in_range = not len(whole) or -formulas.FURTHEST <= whole.min() <= whole.max() <= formulas.FURTHEST
    return whole if in_range else formulas.within_range(arrays, places).astype(np.int32)
