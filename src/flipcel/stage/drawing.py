"""From sprites to a draw list: culling, order, camera, flips and colour are all settled here."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_SPRITES, FlipcelError
from flipcel.render.atlas import HEIGHT, WIDTH
from flipcel.render.drawlist import DrawList, joined
from flipcel.stage.camera import Camera
from flipcel.stage.cels import FLIPS
from flipcel.stage.ordering import back_to_front
from flipcel.stage.pose import Affine, Pose
from flipcel.stage.scene import Scene
from flipcel.stage.table import ALIVE, Floats, Mask, Rows, listed, subset, varies

if TYPE_CHECKING:
    from flipcel.stage.stage import Stage

_FURTHEST = 1 << 29
_BATCH = 1 << 15


def draw_list(stage: "Stage", scene: Scene) -> DrawList:
    # Users' columns may hold NaN and infinities. Culling drops those places, and `warps` those shapes.
    with np.errstate(all="ignore"):
        rows = back_to_front(scene, in_view(scene, stage.camera), stage.sort_by_y)
        return joined([_rows_of(stage, Pose(scene, batch)) for batch in _batches(rows)])


def _batches(rows: Rows) -> list[Rows]:
    """Pieces small enough that NumPy's temporary arrays stay in the processor's cache."""
    if isinstance(rows, slice):
        return [slice(at, min(at + _BATCH, rows.stop)) for at in range(rows.start, rows.stop, _BATCH)] or [rows]
    return [rows[at : at + _BATCH] for at in range(0, len(rows), _BATCH)] or [rows]


def _rows_of(stage: "Stage", pose: Pose) -> DrawList:
    camera, cels = stage.camera, pose.cels
    x, y = _scrolled(pose, camera, 0), _scrolled(pose, camera, 1)
    if pose.uses("repeat_x", "repeat_y"):
        pose, x, y = _repeated(pose, camera, x, y)
    frame, x, y, warp = _geometry(pose, camera, x, y)
    additive = np.array(pose["additive"]) if pose.uses("additive") else None
    (width, height), places = camera.view, (x.astype(np.int32), y.astype(np.int32))
    return DrawList(
        width, height, stage.background, cels.smooth, cels.atlas, frame, *places, warp, _colors(pose), additive
    )


def view_of(pose: Pose, camera: Camera, axis: int) -> tuple[Any, Any]:
    """How far each sprite is scrolled, and how much it is zoomed."""
    scroll = camera.scroll(axis, pose["parallax"])
    zoom: Any = camera.zoom
    if pose.uses("fixed"):
        scroll = np.where(pose["fixed"], 0, scroll) if varies(scroll) or scroll else 0
        zoom = np.where(pose["fixed"], 1.0, zoom) if zoom != 1 else zoom
    return scroll, zoom


def in_view(scene: Scene, camera: Camera) -> Rows:
    """The living, visible sprites that may touch the picture."""
    rows = scene.table.used()
    masks = [_may_show(Pose(scene, batch), camera) for batch in _batches(rows)]
    keep = np.concatenate(masks) if len(masks) > 1 else masks[0]
    return rows if np.count_nonzero(keep) == len(keep) else keep.nonzero()[0]


def _may_show(pose: Pose, camera: Camera) -> Mask:
    keep: Mask = (pose.scene.table.states()[pose.rows] & ALIVE).view(np.bool_)
    reach = pose.reach()
    reach = np.minimum(reach, _FURTHEST) if varies(reach) else min(reach, _FURTHEST)
    if pose.uses("visible", "parent"):
        keep &= pose["visible"]
    for axis, name in enumerate("xy"):
        scroll, zoom = view_of(pose, camera, axis)
        centre, room = scroll + camera.view[axis] / 2, reach + (camera.view[axis] / 2 + 1) / zoom
        if varies(room) or varies(centre):
            inside = np.abs(pose[name] - centre) < room
        else:
            inside = (pose[name] > centre - room) & (pose[name] < centre + room)
        if pose.uses("repeat_" + name):
            inside |= pose["repeat_" + name] & np.isfinite(pose[name] - centre)
        keep &= inside
    return keep


def _scrolled(pose: Pose, camera: Camera, axis: int) -> Floats:
    places, scroll = pose.place("xy"[axis]), view_of(pose, camera, axis)[0]
    return places - scroll if varies(scroll) or scroll else places


def _repeated(pose: Pose, camera: Camera, x: Floats, y: Floats) -> tuple[Pose, Floats, Floats]:
    """Give each repeating sprite a row for every copy in view."""
    tiles = np.flatnonzero(pose["repeat_x"] | pose["repeat_y"]).tolist()
    if not tiles:
        return pose, x, y
    copies = [[_copies(pose, camera, tile, axis, (x, y)[axis][tile]) for axis in (0, 1)] for tile in tiles]
    counts = np.ones(len(x), np.intp)
    counts[tiles] = [min(len(across) * len(down), MAX_SPRITES) for across, down in copies]
    if counts.sum() >= MAX_SPRITES:
        raise FlipcelError(f"a repeating background needs {MAX_SPRITES:,} copies or more; zoom in or enlarge it")
    x, y, ends = x.repeat(counts), y.repeat(counts), counts.cumsum()
    for tile, (across, down) in zip(tiles, copies, strict=True):
        grid = slice(ends[tile] - counts[tile], ends[tile])
        x[grid].reshape(len(down), -1)[:], y[grid].reshape(len(down), -1)[:] = across, down[:, None]
    return Pose(pose.scene, listed(pose.rows).repeat(counts)), x, y


def _copies(pose: Pose, camera: Camera, tile: int, axis: int, place: float) -> Floats:
    """Where one sprite's copies lie along an axis."""
    wanted = pose["repeat_" + "xy"[axis]], pose.scale("xy"[axis]), view_of(pose, camera, axis)[1]
    repeats, scale, zoom = (each[tile] if varies(each) else each for each in wanted)
    facts = pose.cels.facts.values[pose.cel[tile]]
    corner, size = facts[("left", "top")[axis]] * scale, facts[("width", "height")[axis]] * scale
    period = abs(size) if pose.cels.smooth else (abs(size) + 1e-6) // 1
    if not (repeats and 1 <= period < _FURTHEST):
        return np.array([place])
    half = camera.view[axis] / 2
    from_middle = (place + corner + size / 2 - half + period / 2) % period - period / 2
    each_side = min(math.ceil(half / zoom / period), MAX_SPRITES)
    nearest = half + from_middle - corner - size / 2
    return np.arange(-each_side, each_side + 1) * float(period) + float(nearest if pose.cels.smooth else round(nearest))


def _geometry(
    pose: Pose, camera: Camera, x: Floats, y: Floats
) -> tuple[NDArray[np.int32], Floats, Floats, NDArray[np.float32] | None]:
    """Each row's frame, whole place and warp. Rows that are only flipped need no warp."""
    cel, angle = pose.picture()
    frame = cel * FLIPS
    scaled = pose.uses("scale_x", "scale_y")
    for bit, name in enumerate("xy"):
        if scaled or pose.uses("flip_" + name):
            flipped = pose.scale(name) < 0 if scaled else pose["flip_" + name]
            frame |= np.asarray(flipped).view(np.uint8) << bit
    zoom = view_of(pose, camera, 0)[1]
    if not (scaled or varies(angle) or camera.zoom != 1 or pose.cels.smooth):
        return frame, x, y, None
    warped = _warped(pose, cel, angle, zoom, x, y)
    if not len(chosen := warped.nonzero()[0]):
        return frame, x, y, None
    some: Any = slice(None) if len(chosen) == len(x) else chosen
    part = pose if len(chosen) == len(x) else Pose(pose.scene, subset(pose.rows, chosen))
    cel, angle, zoom = (each[some] if varies(each) else each for each in (cel, angle, zoom))
    shape = part.frame_map(cel, angle, snapped=True)
    shape = shape.starting_at(pose.cels.fact("stored_x", cel), pose.cels.fact("stored_y", cel))
    if camera.zoom != 1 or pose.cels.smooth:
        exact = [place[some] * zoom + camera.origin(axis, zoom) for axis, place in enumerate((x, y))]
        x, y = x.copy(), y.copy()
        x[some], y[some] = (np.clip(np.floor(each), -_FURTHEST, _FURTHEST) for each in exact)
        a, b, c, d, e, f = (each * zoom for each in shape)
        shape = Affine(a, b, c, d, e + exact[0] - x[some], f + exact[1] - y[some])
    warp = np.zeros((len(x), 6), np.float32)
    warp[some], drawable = warps(shape, pose.cels.atlas.frames.values, cel * FLIPS)
    frame[some] = cel * FLIPS * drawable
    return frame, x, y, warp


def _warped(pose: Pose, cel: Any, angle: Any, zoom: Any, x: Floats, y: Floats) -> Mask:
    warped = np.zeros(len(x), np.bool_)
    for differs in (np.abs(pose["scale_x"]) != 1, np.abs(pose["scale_y"]) != 1, angle != 0, zoom != 1):
        warped |= differs
    if pose.cels.smooth:
        for places, corner in ((x, pose.cels.fact("left", cel)), (y, pose.cels.fact("top", cel))):
            warped |= (np.floor(places) != places) | (np.floor(corner) != corner)
    return warped


def warps(shape: Affine, frames: NDArray[np.int32], frame: Any) -> tuple[NDArray[np.float32], Mask]:
    """Shapes as the draw list holds them, and which are neither flat nor out of all proportion."""
    shape = shape.nudged(frames[:, WIDTH][frame] + frames[:, HEIGHT][frame])
    warp = np.empty((len(frame), 6), np.float32)
    for column, values in enumerate(shape):
        warp[:, column] = values
    a, b, c, d, e, f = warp.T
    area = np.abs(a * d - b * c)
    drawable: Mask = (area > 1e-12) & (area < 1e24) & (np.abs(e) + np.abs(f) < 1e18)
    if not drawable.all():
        warp[~drawable] = 0
    return warp, drawable


def _colors(pose: Pose) -> NDArray[np.uint8] | None:
    if not pose.uses("tint", "alpha"):
        return None
    colors = np.empty((len(pose["track"]), 4), np.uint8)
    colors.view(np.uint32)[:] = pose["tint"].view(np.uint32)
    if pose.uses("alpha"):
        colors[:, 3] = np.minimum(np.fmax(pose["alpha"], 0), 1) * colors[:, 3] + 0.5
    return colors
