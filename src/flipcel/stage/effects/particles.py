"""An emitter's particles, as arrays. Each one's state is a closed form of its birth, so no step size changes it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import number
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import arrays
from flipcel.pixels.color import parse_color
from flipcel.sheet.time import FLICKS
from flipcel.stage.geometry.picture import cos_sin
from flipcel.stage.geometry.pose import carried
from flipcel.stage.scene.pieces import plain_pieces
from flipcel.stage.store.rows import Floats

MOST_PARTICLES = 1_000_000
"""Past this many in one emitter, the oldest make way."""
Range = float | tuple[float, float]
_OVER_LIFE = ("alpha", "scale", "angle", "tint")
_LIFE_STEPS = 1200
"""`over_life` is looked up in tables of this many steps. Halves, thirds and tenths of a life fall on one exactly."""
_BORN, _LIFE, _X, _Y, _VX, _VY, _AX, _AY, _SCALE_X, _SCALE_Y, _ANGLE = range(_FIELDS := 11)
_PLAIN = np.array([[1.0], [1.0], [0.0]])
_STRIDE = 0x9E3779B97F4A7C15
_SHIFTS = np.array([[0], [21], [42]], np.uint64)


class Spray(NamedTuple):
    """How particles are given off."""

    life: Range
    velocity: Range
    direction: Range
    gravity: tuple[float, float]
    area: tuple[float, float]


def life_tables(over_life: Mapping[str, Any] | None) -> dict[str, NDArray[Any]]:
    """From evenly spaced values, the `color`, `scale` and `angle` at each step of a life, for those that are given."""
    if not isinstance(over_life, Mapping | None):
        raise FlipcelError(f"over_life must be a dict such as {{'alpha': (1, 0)}}, not {over_life!r}")
    tables = {}
    for name, given in (over_life or {}).items():
        if name not in _OVER_LIFE:
            raise unknown("attribute for over_life", name, _OVER_LIFE)
        if isinstance(given, str) or not np.iterable(given) or not (values := list(given)):
            raise FlipcelError(f"over_life's {name} takes a list of values from birth to death, not {given!r}")
        stops = [parse_color(each) if name == "tint" else [number(each, f"over_life's {name}")] for each in values]
        steps = np.linspace(0, len(stops) - 1, _LIFE_STEPS + 1)
        tables[name] = np.array([np.interp(steps, range(len(stops)), each) for each in np.transpose(stops)])
    found = {name: tables[name][0] for name in tables.keys() & {"scale", "angle"}}
    if tables.keys() & {"tint", "alpha"}:
        colors = np.full((4, _LIFE_STEPS + 1), tables.get("tint", 255.0))
        colors[3:] *= np.clip(tables.get("alpha", 1.0), 0, 1)
        found["color"] = (colors.T + 0.5).astype(np.uint8, order="C").view(np.uint32)[:, 0]
    return found


def mixed(words: Any) -> Any:
    """SplitMix64's finaliser, on a Python number or an array of uint64."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        words = (words ^ words >> shift) * factor & 0xFFFFFFFFFFFFFFFF
    return words ^ words >> 31


def _fractions(words: NDArray[np.uint64]) -> Floats:
    """Three rows of numbers from 0 to 1, from the thirds of each word."""
    found: Floats = ((words >> _SHIFTS & (1 << 21) - 1).astype(np.int32) + 0.5) / (1 << 21)
    return found


def _within(bounds: Range, fractions: Floats) -> Any:
    return bounds[0] + (bounds[1] - bounds[0]) * fractions if isinstance(bounds, tuple) else bounds


def starts_of(key: int, first: int, count: int, spray: Spray) -> Floats:
    """For the particles with these numbers, rows of life, and of place, velocity and fall in the emitter's own terms.

    Chances come from a hash of the key and the number, so they are the same in whatever batches they are made.
    """
    words = mixed(np.arange(count, dtype=np.uint64) * _STRIDE + (key + first * _STRIDE) % (1 << 64))
    (for_life, for_velocity, for_direction), starts = _fractions(words), np.zeros((_SCALE_X, count))
    starts[_LIFE] = np.floor(_within(spray.life, for_life) * FLICKS + 1e-3)
    cos, sin = cos_sin(arrays, _within(spray.direction, for_direction))
    velocity = _within(spray.velocity, for_velocity) / FLICKS
    starts[_VX], starts[_VY] = cos * velocity, sin * velocity
    starts[_AX], starts[_AY] = (each / 2 / FLICKS**2 for each in spray.gravity)
    if any(spray.area):
        starts[_X : _Y + 1] = (_fractions(mixed(words))[:2] - 0.5) * np.array(spray.area)[:, None]
    return starts[_LIFE:]


class Particles:
    """Each is a column of `_table`, in order of birth. The dead stay until their room is needed. Times are flicks."""

    def __init__(self, over_life: dict[str, NDArray[Any]]) -> None:
        self._over_life, self._table, self._pieces = over_life, np.empty((_FIELDS, 0)), plain_pieces(0)
        self._first = self._end = 0
        self._falls, self._posed = [False, False], False
        """Whether any has had gravity on each axis, and whether any has had a scale or an angle from its emitter."""
        self.last_death = -np.inf

    def add(self, now: float, starts: Floats, born: Any, pose: Any) -> None:
        """`starts` are from `starts_of`. `pose` is the emitter's (x, y, scale_x, scale_y, angle), in five rows."""
        new = self._room_for(starts.shape[1], now)
        new[_BORN], new[_LIFE:_SCALE_X], new[_SCALE_X:] = born, starts, pose[2:]
        self._falls = [falls or bool(starts.item(axis - 2, 0)) for axis, falls in enumerate(self._falls)]
        if arrays.any(pose[2:] != _PLAIN):
            self._posed, flips = True, np.copysign(1, pose[2:4])
            with np.errstate(all="ignore"):
                new[_VX], new[_VY] = carried(arrays, (*flips, pose[4]), new[_VX], new[_VY], 1, 1, 0)[:2]
                if arrays.any(new[_X : _Y + 1]):
                    new[_X], new[_Y] = carried(arrays, pose[2:], new[_X], new[_Y], 1, 1, 0)[:2]
        new[_X : _Y + 1] += pose[:2]
        self.last_death = max(self.last_death, (new[_BORN] + new[_LIFE]).max())

    def count(self, now: float) -> int:
        window = self._table[:, self._first : self._end]
        return int(np.count_nonzero(now - window[_BORN] < window[_LIFE]))

    def pieces(self, now: float) -> tuple[NDArray[Any], Floats]:
        """The living, oldest first, as pieces that lack only their cels; and their ages."""
        window = self._table[:, self._first : self._end]
        age = now - window[_BORN]
        living = (age < window[_LIFE]).nonzero()[0]
        self._first += living.item(0) if len(living) else len(age)
        if len(self._pieces) < len(living):
            self._pieces = plain_pieces(len(living) * 5 // 4)
        pieces = self._pieces[: len(living)]
        in_a_run = len(living) and living.item(-1) - living.item(0) == len(living) - 1
        at = slice(living.item(0), living.item(-1) + 1) if in_a_run else living
        places = np.empty_like(age)
        for axis, name in enumerate("xy"):
            velocity = window[_VX + axis]
            if self._falls[axis]:
                velocity = np.add(velocity, np.multiply(window[_AX + axis], age, places), places)
            np.multiply(velocity, age, places)
            places += window[_X + axis]
            pieces[name] = places[at]
        age = age[at]
        self._shape(pieces, age, window, at)
        return pieces, age

    def _shape(self, pieces: NDArray[Any], age: Floats, window: Floats, at: Any) -> None:
        """Give pieces their colours, scales and angles."""
        found: dict[str, Any] = {}
        if self._over_life:
            steps = age / window[_LIFE][at]
            steps *= _LIFE_STEPS
            steps += 0.5
            step = steps.astype(np.intp)
            found = {name: table.take(step) for name, table in self._over_life.items()}
        if "color" in found:
            pieces["color"] = found["color"]
        if self._posed or found.keys() - {"color"}:
            scale, angle = found.get("scale", 1.0), found.get("angle", 0.0)
            across, down, turn = window[_SCALE_X:, at] if self._posed else (1.0, 1.0, 0.0)
            pieces["scale_x"], pieces["scale_y"] = scale * across, scale * down
            pieces["angle"] = turn + angle * np.sign(across * down)

    def _room_for(self, count: int, now: float) -> Floats:
        room, taken = self._table.shape[1], self._end - self._first + count
        if self._end + count > room or taken > MOST_PARTICLES or room > 8 * taken + 4096:
            window = self._table[:, self._first : self._end]
            kept = (now - window[_BORN] < window[_LIFE]).nonzero()[0]
            kept = kept[max(len(kept) + count - MOST_PARTICLES, 0) :]
            self._table = np.empty((_FIELDS, (len(kept) + count) * 3 // 2 + 64))
            self._first, self._end, self._table[:, : len(kept)] = 0, len(kept), window.take(kept, axis=1)
        self._end += count
        return self._table[:, self._end - count : self._end]
