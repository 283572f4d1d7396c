"""The step: it moves a stage's bodies, chooses their clips, and calls the functions of hits and contacts."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.playback.auto_play import STEERINGS
from flipcel.playback.clock import GAME, REAL, Entry
from flipcel.playback.track import REMOVE, Track
from flipcel.sheet.time import FLICKS
from flipcel.stage.bodies.colliders import Collider, Colliders
from flipcel.stage.bodies.passes import ArrayPasses, Passes
from flipcel.stage.bodies.watches import Watches
from flipcel.stage.moving.boxes import boxes_of
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices

_LONGEST_STEP = FLICKS // 30
_MOST_STEPS = 18_000
"""In one `advance`, so that it cannot hang. That is ten minutes; after a longer one, the steps are longer too."""
_FEW = 16
"""So many sprites are served sooner one by one."""


class Steering:
    """In most steps most sprites go on as they were. It learns which steerings leave each track as it is."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._version = scene, -1
        self._automatic = self._steady = np.zeros(0, np.bool_)

    def steer(self, passes: ArrayPasses) -> None:
        scene, tracks = self._scene, self._scene.tracks
        if self._version != tracks.version:
            self._automatic = np.array([bool(track and track.auto) for track in tracks.all])
            self._steady, self._version = np.zeros(len(tracks.all) * STEERINGS, np.bool_), tracks.version
        rows, steerings = passes.steer(self._automatic, self._steady)
        if len(rows) > _FEW:
            scene.swarm_playback.steer(rows, steerings)
            if self._version == tracks.version:
                self._steady[scene.arrays.track[rows] * STEERINGS + steerings] = True
            return
        for row, steering in zip(rows.tolist(), steerings.tolist(), strict=True):
            scene.playback.change(row, (Track.steered, steering))
            if self._version == tracks.version:
                self._steady[scene.cells.track[row] * STEERINGS + steering] = True


def bodies_of(scene: Scene) -> "Bodies":
    """A stage has none until a sprite is first given a velocity or the like, and pays nothing until then."""
    if scene.bodies is None:
        scene.table.on_first_use.pop("moving", None)
        scene.cells.use("moving")
        scene.bodies = Bodies(scene)
    bodies: Bodies = scene.bodies
    return bodies


class Bodies:
    """Steps wait on the clock's queue. Each comes before all else that is due at its moment."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._clock, self._passes = scene, scene.clock, Passes(scene)
        self.colliders, self.watches = Colliders(scene), Watches(scene)
        self._stepped = scene.clock.now.copy()
        """The game's time and the real time at the last step."""
        self._entry: Entry | None = None
        self._steps_left = _MOST_STEPS
        self._calls: deque[Callable[[], object]] = deque()
        self._sightings: list[tuple[int, list[float], list[float]]] = []
        self._steering = Steering(scene)
        self._count = 0
        """How many bodies the last step had."""
        scene.clock.pollers.append(self._poll)
        if scene.clock.stepping:
            self._poll()

    def _poll(self) -> None:
        if self._entry is None and self._clock.goal[REAL] > self._clock.now[REAL]:
            self._steps_left = _MOST_STEPS
            self._queue_step()

    def _queue_step(self) -> None:
        """Cut what is left of this `advance` into equal steps, and queue the first."""
        now, goal = self._clock.now, self._clock.goal
        longer = max(goal[GAME] - now[GAME], goal[REAL] - now[REAL])
        steps = max(min(math.ceil(longer / _LONGEST_STEP - 1e-6), self._steps_left), 1)
        self._steps_left -= 1
        self._entry = self._clock.push(now[REAL] + (goal[REAL] - now[REAL]) // steps, REAL, -math.inf, self._step, None)

    def _step(self, _: None) -> None:
        scene, before, now = self._scene, self._stepped, self._clock.now.copy()
        self._stepped, self._entry = now, None
        if now[REAL] < self._clock.goal[REAL]:
            self._queue_step()
        with np.errstate(all="ignore"):
            passes = self._passes.current(self._count)
            reacting = self._move(passes, [(now[each] - before[each]) / FLICKS for each in (GAME, REAL)])
            if self._sightings:
                self._place_sightings(before, now)
            if scene.tracks.steers:
                self._steering.steer(passes)
            # A shot that a wall removes has first hit what was in front of that wall.
            self._calls += self.watches.calls(passes)
        self._calls += [partial(self._react, scene.sprite(row)) for row in reacting]
        while self._calls:  # If one raises, the rest are called in the next step.
            self._calls.popleft()()

    def _move(self, passes: ArrayPasses, seconds: list[float]) -> list[int]:
        """Move all bodies for the game's seconds or the real ones. Gives the rows that have a `then` to call."""
        columns, reacting, self._count = self._scene.arrays, [], 0
        for collider, rows in [(None, passes.begin()), *self.colliders.bodies()]:
            self._count += len(rows)
            if columns.attached:
                rows = rows[columns.parent[rows] < 0]
            if seconds[GAME] != seconds[REAL] and arrays.any(realtime := columns.realtime[rows]):
                reacting += self._move_group(passes, collider, rows[realtime], seconds[REAL]).tolist()
                rows = rows[~realtime]
            if len(rows) and seconds[GAME]:
                reacting += self._move_group(passes, collider, rows, seconds[GAME]).tolist()
        if columns.attached and (self._sightings or self.watches):
            self._pass_moves_to_children()
        return reacting

    def _move_group(self, passes: ArrayPasses, collider: Collider | None, rows: Indices, seconds: float) -> Indices:
        boxes = boxes_of(self._scene, rows, collider.box) if collider else np.zeros((4, len(rows)))
        if not (collider and collider.has_solids):
            return passes.fly(rows, boxes, seconds)
        collider.move(rows, boxes, moves := passes.launch(rows, boxes, seconds))
        if self._scene.arrays.dropped:
            self._scene.arrays.dropping[rows] = False
        return passes.land(rows, boxes, seconds, moves)

    def _pass_moves_to_children(self) -> None:
        """A sprite that is attached to a body has gone as far as that body."""
        columns = self._scene.arrays
        top = children = (columns.parent[self._scene.table.used()] >= 0).nonzero()[0]
        while np.count_nonzero(attached := (above := columns.parent[top]) >= 0):
            top = np.where(attached, above, top)
        columns.went_x[children], columns.went_y[children] = columns.went_x[top], columns.went_y[top]

    def _react(self, sprite: Any) -> None:
        if sprite.alive and self._scene.cells.reacts[sprite._row]:
            then = self.colliders.reactions[sprite._row]
            sprite.remove() if then is REMOVE else then(sprite)

    def sight(self, row: int, place: list[float]) -> None:
        """Take a list that starts with a sprite's `x, y`, which are as of the last step. After the next step, they will
        have been moved on to where the sprite was at this moment. An emitter's trail is even because of this."""
        self._sightings.append((row, self._clock.now.copy(), place))

    def _place_sightings(self, before: list[float], now: list[float]) -> None:
        cells = self._scene.cells
        for row, seen, place in self._sightings:
            if seen[REAL] > before[REAL]:
                share = (seen[REAL] - before[REAL]) / (now[REAL] - before[REAL])
                place[0] += cells.went_x[row] * share
                place[1] += cells.went_y[row] * share
        self._sightings.clear()
