"""The easy cases of one sprite against another, without NumPy, since games ask in loops."""

import math
from typing import TYPE_CHECKING

from flipcel.sheet.frame import Box
from flipcel.stage.cels import corners
from flipcel.stage.links import check_box

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene
    from flipcel.stage.sprite import Sprite

_NOTHING = (math.nan,) * 4


def quick_hit(first: "Sprite", second: "Sprite", box: str | None, other_box: str | None) -> bool | None:
    """Whether their bounds or boxes overlap; None if it takes the full test to say."""
    for sprite, name in ((first, box), (second, other_box)):
        if name is not None:
            check_box([sprite.sheet], name)
    if first._row < 0 or second._row < 0 or first is second:
        return False
    scene = first._scene
    (x, y, reach, _), (other_x, other_y, other_reach, _) = _circle(scene, first._row), _circle(scene, second._row)
    if not math.hypot(x - other_x, y - other_y) <= reach + other_reach:
        return False
    ours, theirs = _upright(first, box), _upright(second, other_box)
    if ours is None or theirs is None:
        return None
    return all(ours[axis] < theirs[axis + 2] and theirs[axis] < ours[axis + 2] for axis in (0, 1))


def _circle(scene: "Scene", row: int) -> tuple[float, float, float, float]:
    """A centre and a radius that hold all of a sprite, and the most that it is enlarged."""
    get = scene.table.get
    x, y, reach = get("x", row), get("y", row), scene.playback.tracks.reaches[get("track", row)]
    if not scene.table.optional:
        return x, y, reach, 1
    scale = max(abs(get("scale_x", row)), abs(get("scale_y", row)), 1)
    if (parent := get("parent", row)) < 0:
        return x, y, reach * scale, scale
    parent_x, parent_y, parent_reach, parent_scale = _circle(scene, parent)
    return parent_x + x, parent_y + y, parent_reach + reach * scale * parent_scale, scale * parent_scale


def _upright(sprite: "Sprite", name: str | None) -> Box | None:
    """The left, top, right and bottom of a sprite that is at most flipped, or else None."""
    playback, get, row = sprite._scene.playback, sprite._scene.table.get, sprite._row
    warped = get("angle", row) != 0 or get("scale_x", row) != 1 or get("scale_y", row) != 1
    if warped or get("parent", row) >= 0 or playback.tracks.cels.smooth:
        return None
    track, time = playback.track(row), playback.playhead(row)
    frame, offset = track.shown(time if track.still else track.step_at(time))
    box = frame.bounds if name is None else frame.boxes.get(name, _NOTHING)
    if not (box[2] > 0 and box[3] > 0 and get("visible", row)):
        return _NOTHING
    left, top = (
        (get(letter, row) + 0.5) // 1
        + (flipped + frame.size[axis] - box[axis] - box[axis + 2] if get("flip_" + letter, row) else plain + box[axis])
        for axis, (letter, (plain, flipped)) in enumerate(zip("xy", corners(frame, offset), strict=True))
    )
    return left, top, left + box[2], top + box[3]
