"""Reading and writing sprite attributes by name, for any set of rows."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError, unknown
from flipcel.pixels.color import parse_color
from flipcel.stage.pose import Pose
from flipcel.stage.table import NUMBERS, SWITCHES, Indices, Rows, listed
from flipcel.stage.track import MAX_SPEED, check_sheet

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene

STORED = {*NUMBERS, *SWITCHES, "tint"}
"""The attributes that are just a column, which may be lent to the user."""
WRITABLE = ["scale", *sorted(STORED), "sheet", "realtime", "speed", "frame", "time"]
"""In the order that they take effect when several are given at once."""
_LARGEST = {"speed": MAX_SPEED, "time": 1e9, "frame": 1e9}


def parse(name: str, value: Any, count: int | None) -> Any:
    """Check a value for `count` sprites: one for all, or an array with one each. None is for a single Sprite."""
    if name == "sheet":
        values = np.empty(len(value) if isinstance(value, list | tuple) else (), object)
        for index in np.ndindex(values.shape):
            values[index] = value[index[0]] if index else value
            check_sheet(values[index])
    elif name == "tint":
        values = _parse_tint(value)
    else:
        values = _parse_numbers(name, value)
    shape = values.shape[: values.ndim - (name == "tint")]
    if shape not in ((), (count,)):
        takes = "one value" if count is None else f"one value, or one for each of the {count} sprites"
        raise FlipcelError(f"{name} got {'x'.join(map(str, shape))} values; it takes {takes}")
    return values


def _parse_numbers(name: str, value: Any) -> NDArray[Any]:
    try:
        values = np.asarray(value)
    except ValueError:
        values = np.asarray(None)
    if values.dtype.kind not in "biuf":
        raise FlipcelError(f"{name} takes numbers, not {value!r}")
    if name in SWITCHES or name in ("realtime", "alive"):
        return values.astype(np.bool_, copy=False)
    values = values.astype(np.float64, copy=False)
    if name in _LARGEST and (wrong := ~(np.abs(values) <= _LARGEST[name])).any():
        raise FlipcelError(f"{name} cannot be {values[wrong][0]}; keep it within {_LARGEST[name]:,.0f} of zero")
    return values


def _parse_tint(value: Any) -> NDArray[np.uint8]:
    if value is None:
        value = "white"
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] in (3, 4) and value.dtype.kind in "iuf":
        if not ((value >= 0) & (value <= 255)).all():
            raise FlipcelError(f"tint has values from {value.min()} to {value.max()}; colours run from 0 to 255")
        colors = np.full((len(value), 4), 255, np.uint8)
        colors[:, : value.shape[1]] = np.rint(value) if value.dtype.kind == "f" else value
        return colors
    several = not isinstance(value, str) and np.iterable(value) and any(map(np.iterable, value))
    return np.array([parse_color(each) for each in value] if several else parse_color(value), np.uint8)


def parse_all(given: dict[str, Any], count: int | None) -> dict[str, Any]:
    for name in given:
        if name not in WRITABLE:
            raise unknown("sprite attribute", name, WRITABLE)
    return {name: parse(name, given[name], count) for name in WRITABLE if name in given}


def part(name: str, values: Any, chosen: Any) -> Any:
    """What parsed values hold for some of their sprites."""
    return values[chosen] if values.ndim > (name == "tint") else values


def write(scene: "Scene", name: str, rows: Rows, values: Any) -> None:
    """Write parsed values to living sprites."""
    table, playback = scene.table, scene.playback
    if name in ("x", "y") and (depth := Pose(scene, rows).depth):
        attached = table.read("parent", rows) >= 0
        # A child's column holds its distance from its parent, which may be moving too. Each pass settles a level.
        for _ in range(depth + 1):
            followed = np.where(attached, Pose(scene, rows)[name] - table.read(name, rows), 0)
            table.write(name, rows, values - followed)
    elif name in STORED:
        table.write(name, rows, values)
    elif name == "scale":
        table.write("scale_x", rows, values)
        table.write("scale_y", rows, values)
    elif name == "sheet":
        for sheet in dict.fromkeys(values.flat):
            chosen = [each is sheet for each in values] if values.ndim else slice(None)
            playback.swap(listed(rows)[chosen], sheet)
    elif name == "frame":
        playback.hold(listed(rows), values)
    elif name == "time":
        playback.seek(listed(rows), values)
    else:
        playback.pace(rows, name, values)


def write_at_birth(scene: "Scene", rows: Rows, values: dict[str, Any]) -> None:
    """Give new sprites their parsed attributes, and start their clips."""
    for name in values.keys() & {"speed", "realtime"}:
        scene.table.write(name, rows, values[name])
    scene.playback.begin(rows)
    if scene.playback.tracks.shared("mirrored") is not False:
        scene.playback.mirror(listed(rows), scene.table.read("track", rows))
    for name in values:
        if name not in ("speed", "realtime"):
            write(scene, name, rows, values[name])


def read(scene: "Scene", name: str, rows: Indices) -> NDArray[Any]:
    """An attribute of living sprites, as an array of its own."""
    table, playback = scene.table, scene.playback
    if name in ("x", "y"):
        with np.errstate(all="ignore"):
            return np.asarray(Pose(scene, rows)[name])
    if name in ("clip", "sheet"):
        values = np.empty(len(playback.tracks.all), object)
        for number, track in enumerate(playback.tracks.all[1:], 1):
            values[number] = track.name if name == "clip" else track.sheet
        return np.asarray(values.take(table.read("track", rows)))
    if name == "frame":
        return playback.tracks.cels.fact("number", playback.cels(rows))
    if name == "time":
        return playback.seconds(rows)
    if name == "finished":
        return playback.finished(rows)
    stored = table.read(name, rows)
    return np.asarray(stored if name in table.columns else np.full((len(rows), *np.shape(stored)), stored))
