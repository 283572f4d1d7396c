"""From sprites to a draw list: culling, order, camera, flips and colour are all settled here."""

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
from flipcel.stage.table import Floats, Mask, Rows, expand, listed, subset, varies

if TYPE_CHECKING:
    from flipcel.stage.stage import Stage

_FURTHEST = 1 << 29
_SMALL_REACH = 64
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
    columns = frame, x.astype(np.int32), y.astype(np.int32), warp, _colors(pose), additive
    return DrawList(*camera.view, stage.background, cels.smooth, cels.atlas, *columns)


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
    tracks = pose.scene.playback.tracks
    keep: Mask = pose["track"] != 0
    reach: Any = max(tracks.reaches)
    if reach > _SMALL_REACH:
        reach = tracks.fact("reach", pose["track"])
    if pose.uses("scale_x", "scale_y"):
        reach = np.minimum(reach * np.maximum(np.abs(pose["scale_x"]), np.abs(pose["scale_y"])) + 1, _FURTHEST)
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
    places, rows = [x, y], listed(pose.rows)
    for axis, (name, size) in enumerate((("x", "width"), ("y", "height"))):
        tiles = np.flatnonzero(pose["repeat_" + name])
        if not len(tiles):
            continue
        tile = Pose(pose.scene, rows.take(tiles))
        period = tile.cels.fact(size, tile.cel) * np.abs(tile["scale_" + name])
        period = np.clip(np.nan_to_num(period if tile.cels.smooth else np.floor(period)), 1, _FURTHEST)
        # Copies are counted from the one whose middle is nearest the view's.
        middle = tile.frame_map(tile.cel, 0.0, snapped=False).at(*[tile.cels.fact(size, tile.cel) / 2] * 2)[axis]
        nearest = np.rint((camera.view[axis] / 2 - places[axis][tiles] - np.nan_to_num(middle)) / period)
        each_side = np.ceil(camera.view[axis] / 2 / view_of(tile, camera, axis)[1] / period)
        if (2 * each_side + 1).sum() > MAX_SPRITES:
            raise FlipcelError(f"a repeating background needs over {MAX_SPRITES:,} copies; zoom in or enlarge it")
        counts = np.ones(len(rows), np.intp)
        counts[tiles] = 2 * each_side + 1
        steps, firsts = np.zeros((2, len(rows)))
        steps[tiles], firsts[tiles] = period, nearest - each_side
        source, copy = expand(counts)
        rows, places = rows.take(source), [each.take(source) for each in places]
        places[axis] += (firsts.take(source) + copy) * steps.take(source)
        pose = Pose(pose.scene, rows)
    return pose, places[0], places[1]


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
