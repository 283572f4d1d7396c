"""A sprite with no stage, for a pygame program that keeps its own groups."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from flipcel.arguments import number, numbers
from flipcel.errors import FlipcelError
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import FLICKS
from flipcel.stage import attributes
from flipcel.stage.events import Callback, Event, Listeners, check_step, with_listener
from flipcel.stage.facing import heading
from flipcel.stage.links import current_box
from flipcel.stage.surfaces import Flips, Shot, load_pygame, nearest_turn
from flipcel.stage.track import REMOVE, Stop, Then, Track, check_listener, check_sheet


class _Cue:
    """A stretch of time in which a Player shows one shot and nothing happens."""

    __slots__ = ("flicks", "next", "seconds", "shot")

    def __init__(self, shot: Shot) -> None:
        self.shot = shot
        self.flicks, self.seconds = 0, 0.0
        """How long it lasts, if it begins with no event that anybody listens for."""
        self.next: _Cue | None = None
        """What follows, if nothing but the picture changes."""


def _played(name: str, doc: str, write: Callable[["Player", Any], None] | None = None) -> Any:
    def read(player: "Player") -> Any:
        return player._track.read(name, math.floor(player._now() + 0.5), player._speed < 0)

    return property(read, write, doc=doc)


def _posed(name: str, doc: str) -> Any:
    def write(player: "Player", value: Any) -> None:
        if value != player._pose[name]:
            if name == "angle" and not player.sheet[player.frame].turns:
                raise FlipcelError(f"a Player cannot turn to {value}; bake angles first with sheet.rotations(n)")
            time, player._pose[name] = player._now(), number(value, name) % 360 if name == "angle" else bool(value)
            player._set(player._track, time)

    return property(lambda player: player._pose[name], write, doc=doc)


def _placed(axis: int, doc: str) -> Any:
    def write(player: "Player", value: float) -> None:
        player._follow_rect()
        player._place[axis], player._box = number(value, "xy"[axis]), None

    return property(lambda player: player._follow_rect()[axis], write, doc=doc)


class Player:
    """A sprite's playback, with a pygame `image` and `rect`. A pygame `Group` can hold, update and draw it.

    It has a Sprite's `x, y, flip_x, flip_y, speed, time, frame, sheet, clip, finished, alive`, and `angle` on a
    `rotations` sheet. Moving `rect` moves it too.
    """

    __slots__ = (
        "__weakref__", "_alive", "_box", "_corner", "_cue", "_cues", "_cycle", "_end", "_fresh", "_groups",
        "_last_play", "_layer", "_left", "_listeners", "_owed", "_paused", "_place", "_pose", "_rect", "_speed",
        "_track", "_unspent",
    )  # fmt: skip
    _cue: _Cue
    _layer: int
    _box: tuple[int, ...] | None
    _corner: tuple[int, int]

    def __init__(
        self, sheet: Sheet, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, **given: Any
    ) -> None:
        check_sheet(sheet)
        self._track, self._alive, self._paused = Track(sheet), True, False
        self._speed = float(attributes.parse("speed", given.pop("speed", 1), None))
        # The playhead is `_left` seconds short of `_end`.
        self._end = self._left = self._unspent = 0.0
        self._pose: dict[str, Any] = {"flip_x": False, "flip_y": False, "angle": 0.0}
        self._place = [0.0, 0.0]
        self._rect: Any = None
        self._last_play: object = None
        self._cues: dict[object, dict[int, _Cue]] = {}
        self._groups: list[Any] = []
        self._listeners: Listeners = {}
        self._owed: deque[Callable[[], object]] = deque()
        sheet.watchers.add(self)
        self.play(clip, loop=loop, then=then)
        for name, value in given.items():
            if getattr(getattr(Player, name, None), "fset", None) is None:
                raise FlipcelError(f"a Player has no attribute {name!r}; for scales and tints, prerender the sheet")
            setattr(self, name, value)

    def advance(self, dt: float) -> None:
        """Let `dt` seconds pass, firing each event on the way."""
        if type(dt) is not float:
            dt = number(dt, "dt")
        left = self._left - dt
        if left > 0.0 and dt >= 0.0:
            self._left = left
        elif (cue := self._cue.next) and dt >= 0.0 and (left := left + cue.seconds) > 0.0:
            self._cue, self._left = cue, left
            self._end += cue.flicks
        else:
            self._run(dt)

    update = advance
    """The name that `Group.update(dt)` calls."""

    @property
    def image(self) -> Any:
        """The current frame as a surface. It is shared, so copy it before drawing on it."""
        return self._cue.shot.surface or self._cue.shot.load()

    @property
    def rect(self) -> Any:
        """Where `image` belongs."""
        box = self._cue.shot.box
        if self._rect is None or box != self._box:
            x, y = self._follow_rect()
            self._corner, self._box = (math.floor(x + 0.5) + box[0], math.floor(y + 0.5) + box[1]), box
            if self._rect is None:
                self._rect = load_pygame().Rect(box)
            self._rect.update(self._corner, box[2:])
        return self._rect

    @rect.setter
    def rect(self, value: Any) -> None:
        self.rect.topleft = numbers(value, "rect", 4)[:2]

    def _follow_rect(self) -> list[float]:
        if self._rect is not None and (corner := self._rect.topleft) != self._corner:
            self._place = [place + new - old for place, new, old in zip(self._place, corner, self._corner, strict=True)]
            self._corner = corner
        return self._place

    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        """As `Sprite.play`."""
        if restart or self._last_play != (clip, self._track):
            track, afresh = self._track.played(clip, loop, then, restart)
            time = self._now()
            if afresh:
                time = track.span[1] if self._speed < 0 and track.steps else 0
                self._paused, self._fresh = False, True
            self._turn(track, time)
            self._last_play = clip, track

    def face(self, dx: float, dy: float = 0) -> None:
        """As `Sprite.face`."""
        if (track := self._track.faced(heading(number(dx, "dx"), number(dy, "dy")))) is not self._track:
            self._turn(track, self._within_cycle())

    def pause(self) -> None:
        """Stop the playhead."""
        self._pace(self._speed, paused=True)

    def resume(self) -> None:
        """Go on from where `pause` stopped."""
        self._pace(self._speed, paused=False)

    def on(self, event: str, callback: Callback) -> None:
        """As `Sprite.on`."""
        check_listener([self._track.sheet], event, callback)
        time, self._listeners = self._now(), with_listener(self._listeners, event, callback)
        self._cues = {}
        self._set(self._track, time)

    def point(self, name: str) -> tuple[float, float]:
        """As `Sprite.point`."""
        track, time = self._track, math.floor(self._now() + 0.5)
        frame, offset = track.shown(time if track.still else track.step_at(time))
        x, y, width, height = current_box(track.sheet, self.frame, name)
        across = (x + width / 2 - frame.pivot[0] + offset[0]) * (-1) ** self.flip_x
        down = (y + height / 2 - frame.pivot[1] + offset[1]) * (-1) ** self.flip_y
        turn, angles = nearest_turn(frame, self.angle)
        turned = complex(across, down) * 1j ** (4 * turn / angles)
        return self.x + turned.real, self.y + turned.imag

    def remove(self) -> None:
        """Stop for good, and leave all groups."""
        if self._alive:
            self.pause()
            self._alive = False
            for group in list(self._groups):
                group.remove(self)

    kill = remove

    @property
    def layer(self) -> int:
        """Its place in a pygame `LayeredUpdates`, which sets it."""
        return self._layer

    def add_internal(self, group: Any) -> None:
        self._groups.append(group)

    def remove_internal(self, group: Any) -> None:
        self._groups.remove(group)

    def sheet_changed(self, sheet: Sheet) -> None:
        self._cues, self._last_play = {}, None
        if self._alive:
            self._set(self._track, self._within_cycle())

    def _seek(self, seconds: float) -> None:
        if not self._track.still:
            time = math.floor(float(attributes.parse("time", seconds, None)) * FLICKS + 0.5)
            self._fresh &= time == 0
            self._set(self._track, time)

    def _hold(self, frame: int | str) -> None:
        self._set(self._track.held(), self.sheet.frame_number(frame))

    def _swap(self, sheet: Sheet) -> None:
        track = self._track.swapped(sheet)
        sheet.frame_number(self.frame if track.still else 0)
        sheet.watchers.add(self)
        self._cues = {}
        self._turn(track, self._within_cycle())

    x = _placed(0, "Where the pivot lands, in pixels to the right.")
    y = _placed(1, "Where the pivot lands, in pixels down.")
    flip_x = _posed("flip_x", "Mirror left and right about the pivot.")
    flip_y = _posed("flip_y", "Mirror top and bottom about the pivot.")
    angle = _posed("angle", "Degrees clockwise. The nearest baked angle shows.")
    clip = _played("clip", "The clip's name, or None.")
    finished = _played("finished", "Whether a finite clip has reached its end.")
    time = _played("time", "Seconds into the clip, or into its current cycle if it is endless.", _seek)
    frame = _played("frame", "The sheet's frame number. Writing it holds that still.", _hold)
    sheet = _played("sheet", "Writing it swaps the art and keeps the clip and the playhead.", _swap)

    @property
    def alive(self) -> bool:
        """False once it is removed."""
        return self._alive

    @property
    def speed(self) -> float:
        """How fast the clip plays: 1 is its own timing, and negative is backwards."""
        return self._speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._pace(float(attributes.parse("speed", value, None)), self._paused)

    def _pace(self, speed: float, paused: bool) -> None:
        time, self._speed, self._paused = self._now(), speed, paused
        self._set(self._track, time)

    def _rate(self) -> float:
        return 0.0 if self._paused or self._track.still else self._speed * FLICKS

    def _now(self) -> float:
        return self._end - self._left * self._rate() if self._left < math.inf else self._end

    def _within_cycle(self) -> float:
        return (self._now() + 0.5) % self._cycle - 0.5

    def _turn(self, track: Track, time: float) -> None:
        if track.mirrored is not None:
            self._pose["flip_x"] = track.mirrored
        self._set(track, time)

    def _set(self, track: Track, time: float) -> None:
        """Put the playhead somewhere, and work out how long nothing will happen."""
        if not self._alive:
            raise FlipcelError(f"{self!r} has been removed and cannot be changed; make a new Player")
        self._track, (first, end) = track, track.span
        self._cycle = math.inf if track.still or track.steps else track.clip.timeline.cycle
        rate, time = self._rate(), min(max(time, first), end)
        step = int(time) if track.still else track.step_at(math.floor(time + 0.5))
        self._cue = self._cue_for(step, rate)
        ended = time >= end - 0.5 if rate > 0 else time < first + 0.5
        if self._fresh or self._owed or self._unspent or (ended and track.then is not None):
            self._cue, self._end, self._left = _Cue(self._cue.shot), time, 0.0
        elif not rate or ended:
            self._end, self._left = time, math.inf
        else:
            # A playhead is rounded, so a step begins half a flick early.
            self._end = max(track.clip.timeline.start_of(step + (rate > 0)) - 0.5, first + 0.5)
            self._left = (self._end - time) / rate

    def _cue_for(self, step: int, rate: float) -> _Cue:
        track, pose = self._track, self._pose
        flips: Flips = pose["flip_x"], pose["flip_y"]
        if track.still:
            return _Cue(Shot(*track.shown(step), flips, pose["angle"]))
        clip, timeline = track.clip, track.clip.timeline
        if len(self._cues) > 16:
            self._cues = {}
        cues = self._cues.setdefault((track, flips, pose["angle"], rate), {})
        around = range(step - 1, step + 2)
        before, key, after = around if track.steps else (each % len(timeline.places) for each in around)
        if key not in cues:
            place, start = timeline.place_of(step), timeline.start_of(step)
            cue = cues[key] = _Cue(Shot(*track.shown(step), flips, pose["angle"]))
            if rate > 0 and not track.next_stop(start - 1, start, self._listeners):
                cue.flicks, cue.seconds = clip.flicks[place], clip.flicks[place] / rate
            for earlier, later in ((cues.get(before), cue), (cue, cues.get(after))):
                if earlier and later and later.flicks:
                    earlier.next = later
        return cues[key]

    def _run(self, dt: float) -> None:
        """Stop at each event. If a callback raises, the next step delivers the rest and spends the time left."""
        check_step(dt)
        self._unspent += dt
        opened = None
        while self._alive:
            if self._owed:
                self._owed.popleft()()
                continue
            track, time, rate = self._track, self._now(), self._rate()
            heard, goal = math.floor(time + 0.5), time + self._unspent * rate
            if self._fresh and opened != (track, self._unspent):
                opened, self._fresh, stop = (track, self._unspent), False, track.opening(heard)
            elif self.finished and track.then is not None:
                stop = Stop(heard, 0, [])
                self._owed.append(self._go_on)
            elif found := track.next_stop(heard, math.floor(goal + 0.5), self._listeners):
                stop, self._unspent, time = found, (goal - found.time) / rate, found.time
            else:
                self._unspent = 0.0
                self._set(track, goal)
                return
            for name in stop.events:
                self._owed += [partial(each, Event(name, self, stop.frame)) for each in self._listeners.get(name, ())]
            self._set(track, time)

    def _go_on(self) -> None:
        then = self._track.then
        if then is REMOVE:
            self.remove()
        else:
            self.play(then, restart=True)

    def __repr__(self) -> str:
        return f"<Player {self.clip!r} at ({self.x:g}, {self.y:g}), frame {self.frame}>"
