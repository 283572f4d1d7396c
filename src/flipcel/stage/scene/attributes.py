"""Reading and writing sprite attributes by name, for arrays of rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.numeric import arrays
from flipcel.render import blends
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose
from flipcel.stage.scene import attachments
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import BOTH, COLORS, COLUMNS, STORED
from flipcel.stage.store.parsing import blend_after, blend_number, part
from flipcel.stage.store.rows import Indices, Rows, listed, subset
from flipcel.stage.store.table import channels

_OF_TRACK = {"clip": "name", "sheet": "sheet", "action": "action"}


def write(scene: Scene, name: str, rows: Rows, values: NDArray[Any]) -> None:
    """Write parsed values to living sprites."""
    columns, playback = scene.arrays, scene.swarm_playback
    if name in ("x", "y") and columns.attached:
        _place(scene, name, rows, values)
    elif name in STORED or name in BOTH:
        for column in BOTH.get(name, [name]):
            columns.put(column, rows, values)
        if name == "flip_x":
            playback.flipped_by_hand(rows)
    elif name.startswith("offset"):
        check_attached(name, arrays.all(columns.parent[rows] >= 0))
        columns.put(name[-1], rows, values)
    elif name == "sheet":
        for sheet in dict.fromkeys(values.flat):
            scene.take_on(sheet)
            playback.swap(listed(rows)[[each is sheet for each in values] if values.ndim else slice(None)], sheet)
    elif name == "kind":
        columns.put("kind_number", rows, np.reshape([scene.kinds.number(each) for each in values.flat], values.shape))
    elif name == "blend":
        columns.put("blend_number", rows, np.reshape([blend_number(each) for each in values.flat], values.shape))
    elif name == "additive":
        columns.put("blend_number", rows, blend_after(arrays, columns.blend_number[rows], values))
    elif name == "effect":
        ids = np.reshape([scene.take_on_effects(each) for each in values.flat], values.shape)
        if columns.effected or ids.any():
            columns.put("effects", rows, values)
            columns.put("effect_id", rows, ids)
    elif name == "frame":
        playback.show(listed(rows), values)
    elif name == "time":
        playback.seek(rows, values)
    else:
        playback.pace(rows, name, values)


def check_attached(name: str, attached: bool) -> None:
    if not attached:
        raise FlipcelError(f"only an attached sprite has an {name}; attach it first, or write {name[-1]}")


def _place(scene: Scene, name: str, rows: Rows, values: NDArray[Any]) -> None:
    """Parents may be moving in the same write, so each level of children is placed after the one above."""
    parents, positions = scene.arrays.parent, np.arange(len(listed(rows)))
    above = parents[rows]
    getattr(scene.arrays, name)[subset(rows, positions[above < 0])] = part(values, above < 0)
    with np.errstate(all="ignore"):
        while len(positions := positions[above >= 0]):
            above = parents[above[above >= 0]]
            level = positions[above < 0]
            attachments.place(arrays, scene.many, subset(rows, level), name, part(values, level))


def write_at_birth(scene: Scene, rows: Rows, track: int, values: dict[str, Any]) -> None:
    """Start new sprites on a track, with their parsed attributes."""
    for name in values.keys() & {"speed", "realtime"}:
        scene.arrays.use("paced")
        scene.arrays.put(name, rows, values[name])
    scene.swarm_playback.begin(rows, track)
    for name in values:
        if name not in ("speed", "realtime"):
            write(scene, name, rows, values[name])


def read(scene: Scene, name: str, rows: Indices) -> NDArray[Any]:
    """An attribute of living sprites, as an array of its own."""
    columns, playback = scene.arrays, scene.swarm_playback
    values: Any
    if name in ("x", "y"):
        values = getattr(columns, name)[rows]
        if columns.attached and len(children := (columns.parent[rows] >= 0).nonzero()[0]):
            with np.errstate(all="ignore"):
                values[children] = pose(arrays, scene.many, rows[children], True, False)["xy".index(name)]
    elif name in _OF_TRACK:
        numbers, positions = np.unique(columns.track[rows], return_inverse=True)
        values = np.empty(len(numbers), object)
        for index, number in enumerate(numbers.tolist()):
            values[index] = getattr(scene.tracks.all[number], _OF_TRACK[name])
        values = values[positions]
    elif name == "kind":
        values = np.array(scene.kinds.names, object)[scene.table.column("kind_number")[rows]]
    elif name == "blend":
        values = np.array(blends.NAMES, object)[scene.table.column("blend_number")[rows]]
    elif name == "additive":
        values = scene.table.column("blend_number")[rows] == blends.ADD
    elif name == "effect":
        values = scene.table.column("effects")[rows]
    elif name == "facing":
        cases, positions = np.unique(columns.track[rows] * 2 + columns.flip_x[rows], return_inverse=True)
        found = [scene.tracks.all[case >> 1].direction(bool(case & 1)) for case in cases.tolist()]
        values = np.array(found, np.intp).reshape(-1, 2)[positions]
    elif name.startswith("offset"):
        values = np.where(columns.parent[rows] >= 0, getattr(columns, name[-1])[rows], 0.0)
    elif name == "frame":
        values = scene.art.cels.arrays.number[cel_at(arrays, scene.many, rows)]
    elif name == "time":
        values = playback.seconds(rows)
    elif name == "finished":
        values = playback.finished(rows)
    else:
        name = BOTH.get(name, [name])[0]
        values = np.full(len(rows), getattr(columns, name)[rows], np.result_type(COLUMNS[name][0]))
    return channels(values) if name in COLORS else np.asarray(values)
