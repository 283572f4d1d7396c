"""Emitters' particles, as arrays. Each one's state is a closed form of its birth, so no step size changes it.

Each emitter keeps its own, but those of many are worked out together, since NumPy takes as long for a few as for many.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import number
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import Values, arrays
from flipcel.pixels.color import parse_color
from flipcel.sheet.time import FLICKS
from flipcel.stage.geometry.picture import cos_sin, turned
from flipcel.stage.scene.pieces import plain_pieces
from flipcel.stage.store.rows import Floats, expand

MOST_PARTICLES = 1_000_000
"""Past this many in one emitter, the oldest make way."""
Range = float | tuple[float, float]
LifeTables = dict[str, NDArray[Any]]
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

    def numbers(self) -> tuple[float, ...]:
        """Each of its fields as two numbers."""
        return tuple(each for field in self for each in (field if isinstance(field, tuple) else (field, field)))


class Births(NamedTuple):
    """Particles that are born at an even pace from one place."""

    size: int
    word: int
    """What the first one's chances are hashed from. See `word_of`."""
    numbers: tuple[float, ...]
    """When their run began, its period, and how far into it the first is; the emitter's (x, y, scale_x, scale_y,
    angle); and the `numbers` of its spray."""


def life_tables(over_life: Mapping[str, Any] | None) -> LifeTables:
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


def mixed(words: Values) -> Values:
    """SplitMix64's finaliser, on a Python number or an array of uint64."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        words = (words ^ words >> shift) * factor & 0xFFFFFFFFFFFFFFFF
    return words ^ words >> 31


def _fractions(words: NDArray[np.uint64]) -> Floats:
    """Three rows of numbers from 0 to 1, from the thirds of each word."""
    found: Floats = ((words >> _SHIFTS & (1 << 21) - 1).astype(np.int32) + 0.5) / (1 << 21)
    return found


def word_of(key: int, number: int) -> int:
    """Chances come from a hash of an emitter's key and a particle's number, so no batching changes them."""
    return (key + number * _STRIDE) % (1 << 64)


class Particles:
    """Each is a column of `_table`, in order of birth. The dead stay until their room is needed. Times are flicks."""

    def __init__(self, over_life: LifeTables) -> None:
        self.over_life = over_life
        self._table = np.empty((_FIELDS, 0))
        self._first = self._end = 0
        self.posed = False
        """Whether any has taken a scale or an angle from its emitter."""
        self.last_death = -np.inf

    def __len__(self) -> int:
        return self._end - self._first

    def window(self) -> Floats:
        """All that may be alive."""
        return self._table[:, self._first : self._end]

    def count(self, now: float) -> int:
        window = self.window()
        return int(np.count_nonzero(now - window[_BORN] < window[_LIFE]))

    def append(self, new: Floats, now: float) -> None:
        count = new.shape[1]
        room, taken = self._table.shape[1], len(self) + count
        if self._end + count > room or taken > MOST_PARTICLES or room > 8 * taken + 4096:
            window = self.window()
            kept = (now - window[_BORN] < window[_LIFE]).nonzero()[0]
            kept = kept[max(len(kept) + count - MOST_PARTICLES, 0) :]
            self._table = np.empty((_FIELDS, (len(kept) + count) * 3 // 2 + 64))
            self._first, self._end, self._table[:, : len(kept)] = 0, len(kept), window.take(kept, axis=1)
        self._table[:, self._end : self._end + count] = new
        self._end += count


@np.errstate(all="ignore")
def give_birth(litters: Sequence[tuple[Particles, list[Births]]], now: float) -> None:
    """Add new particles to those of several emitters."""
    if not (litters := [each for each in litters if each[1]]):
        return
    sizes, first_words, numbers = zip(*(births for _, its_births in litters for births in its_births), strict=True)
    table = np.array(numbers).T
    which, places = expand(np.array(sizes))
    words = mixed(np.array(first_words, np.uint64)[which] + places.astype(np.uint64) * _STRIDE)
    began, period, first, x, y, scale_x, scale_y, angle, *spray = table[:, which] if len(sizes) > 1 else table
    for_life, for_velocity, for_direction = _fractions(words)
    new = np.zeros((_FIELDS, len(places)))
    new[_BORN] = np.minimum(np.ceil(began + (first + places) * period - 0.005), now)
    new[_LIFE] = np.floor((spray[0] + (spray[1] - spray[0]) * for_life) * FLICKS + 1e-3)
    velocity = (spray[2] + (spray[3] - spray[2]) * for_velocity) / FLICKS
    cos, sin = cos_sin(arrays, spray[4] + (spray[5] - spray[4]) * for_direction)
    new[_VX], new[_VY] = cos * velocity, sin * velocity
    new[_AX], new[_AY] = spray[6] / 2 / FLICKS**2, spray[7] / 2 / FLICKS**2
    new[_SCALE_X], new[_SCALE_Y], new[_ANGLE] = scale_x, scale_y, angle
    if table[-2:].any():
        new[_X : _Y + 1] = (_fractions(mixed(words))[:2] - 0.5) * spray[8:]
    if posed := arrays.any((table[5:8] != _PLAIN).ravel()):
        flip_x, flip_y = np.copysign(1, new[_SCALE_X:_ANGLE])
        new[_VX], new[_VY] = turned(arrays, new[_VX] * flip_x, new[_VY] * flip_y, new[_ANGLE])
        new[_X], new[_Y] = turned(arrays, new[_X] * scale_x, new[_Y] * scale_y, new[_ANGLE])
    new[_X] += x
    new[_Y] += y
    edges = [0, *accumulate(sum(births.size for births in its_births) for _, its_births in litters)]
    deaths = np.maximum.reduceat(new[_BORN] + new[_LIFE], edges[:-1]).tolist()
    for (particles, _), (start, end), death in zip(litters, pairwise(edges), deaths, strict=True):
        particles.append(new[:, start:end], now)
        particles.last_death, particles.posed = max(particles.last_death, death), particles.posed or posed


@np.errstate(all="ignore")
def pieces_of(batch: Sequence[Particles], now: float) -> tuple[NDArray[Any], Floats, list[int]]:
    """The living of emitters whose `over_life` names the same attributes, as pieces that lack only their cels.

    Also gives their ages, and where each emitter's begin and end.
    """
    window = np.concatenate([each.window() for each in batch], axis=1) if len(batch) > 1 else batch[0].window()
    age = now - window[_BORN]
    living = (age < window[_LIFE]).nonzero()[0]
    starts = [0, *accumulate(map(len, batch))]
    edges = living.searchsorted(starts).tolist()
    for particles, start, (first, end) in zip(batch, starts, pairwise(edges), strict=False):
        particles._first += living.item(first) - start if first < end else len(particles)
    in_a_run = len(living) and living.item(-1) - living.item(0) == len(living) - 1
    at = slice(living.item(0), living.item(-1) + 1) if in_a_run else living
    pieces = plain_pieces(len(living))
    for axis, name in enumerate("xy"):
        places = window[_AX + axis] * age
        places += window[_VX + axis]
        places *= age
        places += window[_X + axis]
        pieces[name] = places[at]
    age = age[at]
    found = _looked_up(batch, age / window[_LIFE][at], edges) if batch[0].over_life else {}
    if "color" in found:
        pieces["color"] = found["color"]
    if (posed := any(each.posed for each in batch)) or found.keys() - {"color"}:
        scale, angle = found.get("scale", 1.0), found.get("angle", 0.0)
        across, down, turn = window[_SCALE_X:, at] if posed else (1.0, 1.0, 0.0)
        pieces["scale_x"], pieces["scale_y"] = scale * across, scale * down
        pieces["angle"] = turn + angle * np.sign(across * down)
    return pieces, age, edges


def _looked_up(batch: Sequence[Particles], lived: Floats, edges: list[int]) -> LifeTables:
    """What `over_life` gives particles that have lived these shares of their lives."""
    steps = (lived * _LIFE_STEPS + 0.5).astype(np.intp)
    if len(batch) > 1:
        steps += np.repeat(np.arange(len(batch)) * (_LIFE_STEPS + 1), np.diff(edges))
    return {name: np.concatenate([each.over_life[name] for each in batch]).take(steps) for name in batch[0].over_life}
