"""Emitters: when and where particles are given off. `particles.py` has what becomes of them."""

import math
from collections.abc import Callable, Hashable, Mapping
from itertools import pairwise
from numbers import Real
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple, Self, Unpack

import numpy as np

from flipcel.arguments import number, pair, whole
from flipcel.errors import FlipcelError
from flipcel.numeric import Values, arrays, scalars
from flipcel.playback.clock import LONGEST_STEP, Entry
from flipcel.sheet.frame import Box
from flipcel.sheet.time import FLICKS
from flipcel.stage.geometry.picture import cel_at
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.geometry.world import World
from flipcel.stage.handles.composite import Composite
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.scene.pieces import Pieces, plain_pieces
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.options import Gradual, Number, Paint, Place
from flipcel.stage.store.rows import Floats
from flipcel.stage.widgets.particles import (
    MOST_PARTICLES,
    Births,
    Particles,
    Range,
    Spray,
    give_birth,
    life_tables,
    mixed,
    pieces_of,
    word_of,
)
from flipcel.strict import Writable

_TICK = FLICKS // 240
"""The births within one tick share a place."""
_LOOK_BACK = 60 * FLICKS
"""In a longer step, the births before its last minute share a place, so that it cannot hang."""
_MOST_RUNS = 256
_BATCH = 4096
"""An emitter with more particles is worked out alone, which spares copying them."""


class _Run(NamedTuple):
    """Births at an even pace from one place. It lasts until the next run's `first`."""

    first: int
    """The number of its first particle."""
    born: float
    period: float
    pose: list[float]


def _range(value: object, name: str) -> Range:
    if isinstance(value, Real):
        return number(value, name)
    try:
        return pair(value, name)
    except FlipcelError:
        raise FlipcelError(f"{name} must be a finite number, or a range such as (1, 2), not {value!r}") from None


def _life(value: object, name: str) -> Range:
    life = _range(value, name)
    if not 0 <= np.min(life) <= np.max(life) <= LONGEST_STEP:
        raise FlipcelError(f"life must be from 0 to {LONGEST_STEP:g} seconds, not {value!r}")
    return life


_CHECKS: dict[str, Callable[[Any, str], Any]] = dict(
    zip(Spray._fields, (_life, _range, _range, pair, pair), strict=True)
)


def _sprayed(name: str, doc: str) -> Any:
    """An attribute that is a field of the spray."""

    def write(emitter: "Emitter", value: object) -> None:
        emitter._at()
        spray = emitter._spray._replace(**{name: _CHECKS[name](value, name)})
        emitter._catch_up()
        emitter._spray, emitter._spray_numbers = spray, spray.numbers()

    return property(lambda emitter: getattr(emitter._spray, name), write, doc=doc)


class EmitterTween(TweenTiming, Place[Number], Gradual[Number, Paint], total=False):
    rate: Number
    life: Range
    velocity: Range
    direction: Range
    gravity: tuple[float, float]
    area: tuple[float, float]


class Emitter(Composite):
    """A group that gives off particles, from `stage.add_emitter`.

    A particle takes the emitter's place, scale, flips and angle at its birth, and then goes its own way. The emitter's
    other attributes, such as `z`, `tint` and `sheet`, hold for all its particles, and `remove` ends them all.
    """

    __slots__ = (
        *("_burst", "_entry", "_given", "_key", "_made", "_next", "_particles", "_phase"),
        *("_rate", "_realtime", "_runs", "_shift", "_since", "_spray", "_spray_numbers"),
    )
    _pickable = False

    life: Writable[Range] = _sprayed("life", "The seconds that a new particle lasts: a number or a range.")
    velocity: Writable[Range] = _sprayed("velocity", "A new particle's pixels a second: a number or a range.")
    direction: Writable[Range] = _sprayed(
        "direction", "Degrees clockwise from the emitter's own right: a number or a range."
    )
    gravity: Writable[tuple[float, float]] = _sprayed(  # type: ignore[assignment]
        "gravity", "The (x, y) that a new particle's velocity gains each second."
    )
    area: Writable[tuple[float, float]] = _sprayed("area", "The (w, h) around the emitter in which particles are born.")

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[EmitterTween]) -> Tween: ...  # type: ignore[override]

    def __init__(self, spray: Spray, over_life: Mapping[str, Any] | None, seed: int) -> None:
        self._spray = Spray(*(_CHECKS[name](value, name) for name, value in spray._asdict().items()))
        self._particles, self._key = Particles(life_tables(over_life)), mixed(whole(seed, "seed") % (1 << 64))
        self._runs: list[_Run] = []
        self._entry: Entry | None = None
        self._spray_numbers = self._spray.numbers()
        self._made: tuple[object, Pieces] = None, b""
        """Its last pieces, and the `_state` that they show."""
        self._rate, self._phase, self._since = 0.0, 0.0, 0.0
        """The particles that were due by a time, with the fraction of the next."""
        self._given, self._next, self._burst = 0, 1, 0
        """How many of the stream are made, the first that has no run yet, and how many bursts have made."""
        self._realtime, self._shift = False, 0.0

    def _start(self, scene: Scene, track: int, given: Mapping[str, object]) -> Self:
        self._join(scene, math.inf, given, track)
        for name in ("group", "loose"):
            scene.cells.put(name, self._row, True)
        scene.call_on_remove(self._row, self._forget)
        return self

    @property
    def rate(self) -> float:
        """Particles a second, clamped to 0..1,000,000. At 0 it gives off no more, and the rest live on."""
        return self._rate

    @rate.setter
    def rate(self, value: float) -> None:
        self._at()
        if (rate := min(max(number(value, "rate"), 0.0), MOST_PARTICLES)) != self._rate:  # An ease may overshoot.
            now = self._now()
            if self._due(now) >= self._next:
                self._note_run()
            self._phase = max(self._phase + (now - self._since) * self._rate / FLICKS, self._due(now))
            self._since, self._rate = now, rate
            self._await_birth(now)

    @property
    def count(self) -> int:
        """How many of its particles are alive."""
        return 0 if self._row < 0 else self._particles.count(self._catch_up())

    def burst(self, n: int) -> None:
        """Give off `n` particles at once."""
        self._at()
        n, now = whole(n, "the size of a burst", 0), self._catch_up()
        self._burst += n
        if n := min(n, MOST_PARTICLES):  # Bursts count down from 0, so that they leave the stream's chances alone.
            burst = Births(n, word_of(self._key, -self._burst), (now, 0, 0, *self._pose(), *self._spray_numbers))
            give_birth([(self._particles, [burst])], now)

    def remove_when_empty(self) -> None:
        """Give off no more, let go of any parent, and leave the stage when the last particle dies."""
        if self._row >= 0:
            self.rate = 0
            self.detach()
            self._leave(None)

    def _leave(self, _: None) -> None:
        if self._row >= 0:
            now = self._catch_up()
            if (left := self._particles.last_death - now) > 0:
                self._scene.clock.call_after(left, self._realtime, 0, self._leave)
            elif not self._rate:
                self.remove()

    # The stream

    def _now(self) -> float:
        """Its own time, which carries on evenly when `realtime` changes."""
        now, realtime = self._scene.clock.now, self._cells.realtime[self._row]
        if realtime != self._realtime:
            self._shift += now[self._realtime] - now[realtime]
            self._realtime = realtime
            self._await_birth(now[realtime] + self._shift)
        return now[self._realtime] + self._shift

    def _write(self, name: str, value: object) -> None:
        super()._write(name, value)
        self._now()

    def _due(self, time: float) -> int:
        """How many particles of the stream are born by a time."""
        return int(self._phase + (time - self._since + 0.01) * self._rate / FLICKS)

    def _birth(self, particle: int) -> float:
        return self._since + (particle - self._phase) * FLICKS / self._rate

    def _await_birth(self, after: float) -> None:
        """Begin a run at the first birth after a time."""
        clock = self._scene.clock
        if self._entry:
            clock.cancel(self._entry)
            self._entry = None
        self._next = self._due(after) + 1
        if self._rate > 1e-12:
            time = max(self._birth(self._next) - 0.005, math.nextafter(after, math.inf))
            self._entry = clock.push(-(-time // 1) - self._shift, self._realtime, -1, self._begin_run, None)

    def _note_run(self) -> None:
        """Note where the emitter is, for the births of this tick."""
        place = list(self._pose())
        self._runs.append(_Run(self._next, self._birth(self._next), FLICKS / self._rate, place))
        if self._scene.bodies:
            self._scene.bodies.sight(self._row, place)

    def _begin_run(self, _: None) -> None:
        now, clock, self._entry = self._scene.clock.now[self._realtime], self._scene.clock, None
        self._note_run()
        self._await_birth(max(-(-now // _TICK) * _TICK, clock.goal[self._realtime] - _LOOK_BACK) + self._shift)
        if len(self._runs) > _MOST_RUNS:
            self._catch_up()

    def _catch_up(self) -> float:
        """Make the particles that have been born since the last call, and return the time."""
        now = self._now()
        give_birth([(self._particles, self._take_births(now))], now)
        return now

    def _take_births(self, now: float) -> list[Births]:
        """The stream's births since the last call, which the caller must make."""
        end, found = min(self._due(now) + 1, self._next), []
        if (start := max(self._given + 1, end - MOST_PARTICLES)) < end:
            self._given = end - 1
            for run in reversed(self._runs):
                if (first := max(run.first, start)) < end:
                    numbers = run.born, run.period, first - run.first, *run.pose, *self._spray_numbers
                    found.append(Births(end - first, word_of(self._key, first), numbers))
                    end = first
            del self._runs[:-1]
        return found[::-1]

    def _pose(self) -> tuple[float, ...]:
        return pose(scalars, self._scene.one, self._row, self._place is not self._cells, False)[:5]

    def _forget(self) -> None:
        if self._entry:
            self._scene.clock.cancel(self._entry)
        self._entry, self._runs, self._particles, self._made = None, [], Particles({}), (None, b"")

    # As a composite

    def _pieces(self, projection: Projection) -> Pieces:
        if self._made[0] != self._state():
            _make_pieces(self._scene, self)
        return self._made[1]

    def _state(self) -> tuple[float, ...]:
        """All that its pieces depend on. Emitters that agree in the first four are worked out together."""
        scene, row = self._scene, self._row
        track = scene.cells.track[row]
        step = scene.playback.step(row) if scene.tracks.still[track] else 0
        return self._now(), track, scene.cells.speed[row], step, self._burst, scene.tracks.version

    def _box(self) -> Box:
        return 0, 0, 0, 0


def _make_pieces(scene: Scene, wanted: Emitter) -> None:
    """Make an emitter's pieces, and those of all the others that may be drawn with it."""
    batches: dict[Hashable, list[tuple[Emitter, tuple[float, ...]]]] = {}
    litters: dict[float, list[tuple[Particles, list[Births]]]] = {}
    for row, each in scene.composites.items():
        if isinstance(each, Emitter) and (each is wanted or scene.cells.visible[row]):
            state, particles = each._state(), each._particles
            if state != each._made[0]:
                litters.setdefault(state[0], []).append((particles, each._take_births(state[0])))
                alike = state[:4], *particles.over_life
                batches.setdefault(each if len(particles) > _BATCH else alike, []).append((each, state))
    for now, of_a_time in litters.items():
        give_birth(of_a_time, now)
    for batch in batches.values():
        now, track, speed, step = batch[0][1][:4]
        pieces, edges = plain_pieces(0), [0] * (len(batch) + 1)
        if any(now < each._particles.last_death for each, _ in batch):
            pieces, ages, edges = pieces_of([each._particles for each, _ in batch], now)
            pieces["cel"] = _cels(scene, int(track), int(step), ages * -speed, speed < 0)
        for (each, state), (start, end) in zip(batch, pairwise(edges), strict=True):
            each._made = state, pieces[start:end]


def _cels(scene: Scene, track: int, step: int, starts: Floats, backwards: bool) -> Values:
    """Each particle plays as a sprite would whose clip began at its birth."""
    cels, end, many = scene.tracks.cels[track], scene.tracks.end[track], scene.many
    if len(cels) == 1 or scene.tracks.still[track]:
        return cels[step]
    columns: Any = SimpleNamespace(
        track=(track,), start=(starts - end if backwards and end < math.inf else starts,), paced=False
    )
    return cel_at(arrays, World(columns, scene.tracks, many.slots, many.cels, [0.0, 0.0]), 0)
