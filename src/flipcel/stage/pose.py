"""Where sprites are and how they are turned, with attachments resolved. Drawing and hit tests both start here."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.stage.table import DEFAULTS, Floats, Indices, Rows, varies, wrapped

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene

_TURNED_WITH_PARENT = {"scale_x": np.multiply, "scale_y": np.multiply, "flip_x": np.not_equal, "flip_y": np.not_equal}
_SHARED_WITH_PARENT = {"alpha": np.multiply, "visible": np.logical_and}
_SMALL_REACH = 64
_PARENTS_OWN = ("fixed", "parallax", "z")
_INHERITED = {"x", "y", "angle", *_TURNED_WITH_PARENT, *_SHARED_WITH_PARENT, *_PARENTS_OWN}


class Affine(NamedTuple):
    """Takes (u, v) to (a u + c v + e, b u + d v + f). Each part is an array or one number for all."""

    a: Any
    b: Any
    c: Any
    d: Any
    e: Any
    f: Any

    def at(self, u: Any, v: Any) -> tuple[Any, Any]:
        return self.a * u + self.c * v + self.e, self.b * u + self.d * v + self.f

    def starting_at(self, u: Any, v: Any) -> "Affine":
        return Affine(self.a, self.b, self.c, self.d, *self.at(u, v))

    def nudged(self, size: Any) -> "Affine":
        """Move samples a hair towards higher texels: more than float32 errs by, and too little to show otherwise."""
        a, b, c, d, e, f = map(np.abs, self)
        texels_from_place = (e + f) * (a + b + c + d) / (2 * np.abs(self.a * self.d - self.b * self.c))
        hair = (texels_from_place + size) * -(2.0**-21)
        return self.starting_at(hair, hair)


class Pose:
    """`pose[name]` is an attribute as it takes effect: an array, or the default alone if no sprite has set it."""

    def __init__(self, scene: "Scene", rows: Rows) -> None:
        self.scene, self.rows = scene, rows
        self.cels = scene.playback.tracks.cels
        self._values: dict[str, Any] = {}
        self.parents: Pose | None = None
        if "parent" in scene.table.columns:
            parents = scene.table.read("parent", rows)
            self.children: Indices = (parents >= 0).nonzero()[0]
            if len(self.children):
                self.parents = Pose(scene, parents.take(self.children))
                self._upright = self._of_children("upright")

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            own = self.scene.table.read(name, self.rows)
            self._values[name] = own if self.parents is None else self._inherited(name, own, self.parents)
        return self._values[name]

    @property
    def depth(self) -> int:
        """How many levels of parents there are above these sprites."""
        return 0 if self.parents is None else self.parents.depth + 1

    def uses(self, *names: str) -> bool:
        return not self.scene.table.columns.keys().isdisjoint(names)

    def _inherited(self, name: str, own: Any, parents: "Pose") -> Any:
        if name not in _INHERITED or not (self.uses(name) or name == "visible"):
            return own
        values = own.copy() if varies(own) else np.full(len(self["track"]), own)
        mine, upright = values[self.children], self._upright
        if name in ("x", "y"):
            mine += parents[name] + self._socket(name)
        elif name == "angle":
            mine = np.where(upright, mine, parents.shown_angle + np.where(parents.mirrored, -mine, mine))
        elif name in _TURNED_WITH_PARENT:
            mine = np.where(upright, mine, _TURNED_WITH_PARENT[name](mine, parents[name]))
        elif name in _SHARED_WITH_PARENT:
            mine = _SHARED_WITH_PARENT[name](mine, parents[name])
        elif name in _PARENTS_OWN:
            mine = parents[name]
        if name == "visible":
            mine &= ~np.isnan(self._sockets[0])  # A child shows only on the frames that have its box.
        values[self.children] = mine
        return values

    def _of_children(self, name: str) -> Any:
        return self.scene.table.read(name, self.rows)[self.children]

    @cached_property
    def _sockets(self) -> Floats:
        """From each parent's place to the point that its child follows."""
        assert self.parents is not None
        sockets, offsets = self._of_children("socket"), np.zeros((2, len(self.children)))
        for name, socket in self.scene.sockets.items():
            if name is not None and (here := sockets == socket).any():
                offsets[:, here] = np.array(self.parents.point(name))[:, here]
        return offsets

    def _socket(self, axis: str) -> Floats:
        offsets = self._sockets["xy".index(axis)]
        return np.where(np.isnan(offsets), 0, offsets)

    def reach(self) -> Any:
        """No pixel of a sprite is further than this from its place."""
        tracks = self.scene.playback.tracks
        reach: Any = max(tracks.reaches)
        if reach > _SMALL_REACH:  # Else the largest will do for all.
            reach = tracks.fact("reach", self["track"])
        if self.uses("scale_x", "scale_y"):
            return reach * np.maximum(np.abs(self["scale_x"]), np.abs(self["scale_y"])) + 1
        return reach

    def of_root(self, values: Callable[["Pose"], Any]) -> Any:
        """`values(pose)` for each sprite, taken from the top of its chain of attachments."""
        if self.parents is None:
            return values(self)
        found = np.array(values(self))
        found[self.children] = self.parents.of_root(values)
        return found

    def place(self, axis: str) -> Floats:
        """`x` or `y` as drawn. A child is rounded from its parent's rounded place, so the two never shimmer."""
        places: Floats = self[axis]
        if self.cels.smooth:
            return places
        places = places + 0.5
        if self.parents is not None:
            places[self.children] = self.parents.place(axis) + (self._socket(axis) + self._of_children(axis) + 0.5)
        return np.floor(places, out=places)

    @cached_property
    def cel(self) -> NDArray[np.int32]:
        return self.scene.playback.cels(self.rows)

    def scale(self, axis: str) -> Any:
        """Negative when mirrored."""
        scale = self["scale_" + axis]
        return scale * (1.0 - 2.0 * self["flip_" + axis]) if self.uses("flip_" + axis) else scale

    @cached_property
    def mirrored(self) -> Any:
        return (self.scale("x") < 0) != (self.scale("y") < 0)

    @cached_property
    def _turns(self) -> tuple[Any, Any]:
        """How many angles each sprite's frame is baked at, and the nearest of them to its own."""
        angles = self.cels.fact("angles", self.cel) if len(self.cels.angle_counts) > 1 else max(self.cels.angle_counts)
        turn = self["angle"] * angles
        turn /= 360
        turn += 0.5
        return angles, np.floor(turn, out=turn)

    @cached_property
    def shown_angle(self) -> Any:
        if not (max(self.cels.angle_counts, default=1) > 1 and self.uses("angle")):
            return self["angle"]
        angles, turn = self._turns
        return np.where(angles > 1, turn * 360 / angles, self["angle"])

    def picture(self) -> tuple[NDArray[np.int32], Any]:
        """The cel to draw, and the angle to turn it by, which is 0 for a baked one."""
        if not (max(self.cels.angle_counts, default=1) > 1 and self.uses("angle")):
            return self.cel, self["angle"]
        angles, turn = self._turns
        baked = np.abs(turn) < 1 << 40
        if varies(angles):
            baked &= angles > 1
        if self.uses("scale_x", "scale_y"):
            baked &= np.abs(self["scale_x"]) == np.abs(self["scale_y"])  # Stretching must come before turning.
        if self.uses("scale_x", "scale_y", "flip_x", "flip_y"):
            turn = np.where(self.mirrored, -turn, turn)
        turn = wrapped(turn, angles)
        if np.count_nonzero(baked) == len(baked):
            return self.cel + turn.astype(np.int32), DEFAULTS["angle"]
        return self.cel + np.where(baked, turn, 0).astype(np.int32), np.where(baked, 0, self.shown_angle)

    def frame_map(self, cel: Any, angle: Any, *, snapped: bool) -> Affine:
        """From pixels of each cel's untrimmed frame to the stage, relative to the sprite's place."""
        left, top = self.cels.fact("left", cel), self.cels.fact("top", cel)
        across, down = self.scale("x"), self.scale("y")
        e, f = left * across, top * down
        unturned = Affine(across, 0.0, 0.0, down, e, f)
        if snapped and not self.cels.smooth:
            e = e + _to_whole_pixel(np.minimum(e, e + self.cels.fact("width", cel) * across))
            f = f + _to_whole_pixel(np.minimum(f, f + self.cels.fact("height", cel) * down))
        if not varies(angle):
            return unturned._replace(e=e, f=f)
        cos, sin = _cos_sin(angle)
        turned = (sin != 0) | (cos != 1)
        e = np.where(turned, cos * unturned.e - sin * unturned.f, e)
        f = np.where(turned, sin * unturned.e + cos * unturned.f, f)
        return Affine(cos * across, sin * across, -sin * down, cos * down, e, f)

    def point(self, name: str) -> tuple[Floats, Floats]:
        """From each sprite's place to the centre of a box; NaN where its frame has none."""
        x, y, width, height = self.cels.boxes(name).take(self.cel, axis=0).T
        return self.frame_map(self.cel, self.shown_angle, snapped=False).at(x + width / 2, y + height / 2)


def _to_whole_pixel(corner: Floats) -> Floats:
    return np.floor(corner + 0.5) - corner


def _cos_sin(degrees: Floats) -> tuple[Floats, Floats]:
    """Exact at right angles. Single precision is several times faster, and good to a thousandth of a pixel."""
    turns = degrees / 360
    radians = ((turns - np.rint(turns)) * (2 * np.pi)).astype(np.float32)
    cos, sin = np.cos(radians), np.sin(radians)
    return (cos * (np.abs(cos) > 1e-6)).astype(np.float64), (sin * (np.abs(sin) > 1e-6)).astype(np.float64)
