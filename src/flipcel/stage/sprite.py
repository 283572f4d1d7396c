"""A handle on one sprite. Its short cuts keep a Python loop over many sprites clear of NumPy's overhead."""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.sheet import Clip
from flipcel.stage import attributes, hitting, links
from flipcel.stage.facing import heading
from flipcel.stage.handle import Handle
from flipcel.stage.pose import Pose
from flipcel.stage.quick_hits import quick_hit
from flipcel.stage.table import DEFAULTS, Indices, Rows
from flipcel.stage.track import Then, Track

if TYPE_CHECKING:
    from flipcel.stage.scene import Scene

_UNTIMED = {*attributes.STORED, "scale"}
_PLAYED = {"clip", "sheet", "frame", "time", "finished"}


def _direct(name: str) -> Any:
    """An attribute that goes straight to its column when it can."""

    def read(sprite: "Sprite") -> Any:
        table = sprite._scene.table
        if sprite._row < 0 or table.strays:
            return sprite._read(name)
        return table.cells[name][sprite._row] if name in table.cells else DEFAULTS[name]

    def write(sprite: "Sprite", value: Any) -> None:
        table = sprite._scene.table
        if sprite._row >= 0 and not table.strays:
            try:
                table.cells[name][sprite._row] = value
                return
            except (KeyError, TypeError, ValueError):
                pass
        sprite._write(name, value)

    return property(read, write)


class Sprite(Handle[float, bool]):
    """One sprite, from `stage.add`. Once it is removed its attributes can be read, but not written."""

    __slots__ = ("_data", "_last", "_row", "_scene", "_xs", "_ys")
    _row: int
    """-1 once removed. `_xs` and `_ys` are then tuples of the last place, and `_last` holds the rest."""
    _xs: Any
    _ys: Any
    _last: tuple[Track, float, dict[str, Any]]
    _data: SimpleNamespace

    @classmethod
    def _removed(cls, scene: "Scene", track: Track, x: float, y: float) -> "Sprite":
        """A handle for an empty place in a swarm."""
        sprite = cls()
        sprite._scene, sprite._row, sprite._xs, sprite._ys, sprite._last = scene, -1, (x,), (y,), (track, 0, DEFAULTS)
        return sprite

    @property
    def x(self) -> float:
        """Where the pivot lands, in pixels to the right."""
        return self._xs[self._row]  # type: ignore[no-any-return]

    @x.setter
    def x(self, value: float) -> None:
        try:
            self._xs[self._row] = value
        except (TypeError, ValueError):
            self._write("x", value)

    @property
    def y(self) -> float:
        """Where the pivot lands, in pixels down."""
        return self._ys[self._row]  # type: ignore[no-any-return]

    @y.setter
    def y(self, value: float) -> None:
        try:
            self._ys[self._row] = value
        except (TypeError, ValueError):
            self._write("y", value)

    z, angle, alpha, visible = map(_direct, ("z", "angle", "alpha", "visible"))
    scale_x, scale_y, flip_x, flip_y = map(_direct, ("scale_x", "scale_y", "flip_x", "flip_y"))

    @property
    def alive(self) -> bool:
        """False once it is removed."""
        return self._row >= 0

    @property
    def data(self) -> SimpleNamespace:
        """A place for the game's own values, as in `sprite.data.health = 3`."""
        if not hasattr(self, "_data"):
            self._data = SimpleNamespace()
        return self._data

    def _read(self, name: str) -> Any:
        name, row = "scale_x" if name == "scale" else name, self._row
        if name in _PLAYED:
            playback = self._scene.playback
            track, time = self._last[:2] if row < 0 else (playback.track(row), playback.playhead(row))
            backwards = (self.speed < 0) != (playback.reversed and not self.realtime)
            return track.read(name, round(time), backwards)
        value = self._last[2].get(name, DEFAULTS[name]) if row < 0 else self._scene.table.get(name, row)
        return tuple(value.tolist()) if name == "tint" else value

    def _write(self, name: str, value: Any) -> None:
        scene, row = self._scene, self._row
        if name == "scale":
            self.scale_x = self.scale_y = value
            return
        if name == "frame" and row >= 0:
            track = scene.playback.track(row)
            value = track.sheet.frame_number(value)
            if track.still:
                scene.table.cells["start"][row] = -value
                return
        rows, value = self._living(), attributes.parse(name, value, None)
        if name not in ("sheet", "speed") or self._read(name) != value.item():
            attributes.write(scene, name, rows, value)

    def _start_with(self, given: dict[str, Any]) -> None:
        """Give a new sprite its attributes, or take it off the stage again if one is wrong."""
        try:
            if given.keys() <= _UNTIMED and not self._scene.playback.reversed:
                for name in sorted(given):
                    setattr(self, name, given[name])
            else:
                if isinstance(given.get("frame"), str):
                    given["frame"] = self.sheet.frame_number(given["frame"])
                attributes.write_at_birth(self._scene, self._living(), attributes.parse_all(given, None))
        except BaseException:
            self.remove()
            raise

    def _members(self) -> tuple[Indices, Indices | slice]:
        return np.array([self._row][: self._row >= 0], np.intp), slice(0, int(self._row >= 0))

    def _count(self) -> None:
        return None

    def _targets(self) -> tuple[Rows, Indices | slice]:
        if self._row < 0:
            raise FlipcelError(f"{self!r} cannot be changed; check `alive` first, or add a new sprite")
        return self._members()

    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        scene, row = self._scene, self._row
        number = scene.table.cells["track"][row]
        if row < 0 or scene.playback.playing(number, clip, loop, then, restart) != number * 2:
            super().play(clip, loop=loop, then=then, restart=restart)

    def face(self, dx: Any, dy: Any = 0) -> None:
        scene, row = self._scene, self._row
        number = scene.table.cells["track"][row]
        plain = row >= 0 and type(dx) in (float, int) and type(dy) in (float, int)
        if not plain or scene.playback.facing(number, heading(dx, dy)) != number * 2:
            super().face(dx, dy)

    def remove(self) -> None:
        if self._row >= 0:
            self._scene.remove_one(self)

    def point(self, name: str) -> tuple[float, float]:
        """Where the centre of the current frame's box of that name is on the stage."""
        links.current_box(self.sheet, self.frame, name)
        with np.errstate(all="ignore"):
            dx, dy = Pose(self._scene, self._living()).point(name)
        return self.x + dx.item(), self.y + dy.item()

    def hits(
        self, other: Handle[Any, Any], *, box: str | None = None, other_box: str | None = None, pixels: bool = False
    ) -> Any:
        """Whether it overlaps a Sprite; for Sprites, a mask of them that is true if any is hit. See `fc.hits`."""
        if isinstance(other, Sprite) and self._scene is other._scene:
            answer = quick_hit(self, other, box, other_box)
            if answer is False or (answer and not pixels):
                return answer
        found = hitting.hits(self, other, box=box, other_box=other_box, pixels=pixels)[1]
        count = other._count()
        return bool(len(found)) if count is None else hitting.mask(found, count)

    def __repr__(self) -> str:
        state = f"frame {self.frame}" if self.alive else "removed"
        clip = f" {self.clip!r}" if self.clip else ""
        return f"<{type(self).__name__}{clip} at ({self.x:g}, {self.y:g}), {state}>"
