"""The rules of playback for one sprite. The stage applies them to arrays, and a Player to itself."""

import enum
import math
from collections.abc import Container
from typing import Any, Literal, NamedTuple

from flipcel.errors import FlipcelError, unknown
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.clip import EVENTS
from flipcel.sheet.frame import Point
from flipcel.sheet.time import FLICKS
from flipcel.stage.facing import choose, turned


class _Ending(enum.Enum):
    REMOVE = "fc.REMOVE"

    def __repr__(self) -> str:
        return self.value


REMOVE: Literal[_Ending.REMOVE] = _Ending.REMOVE
"""As `then`, it removes the sprite when its clip ends."""
Then = str | Clip | Literal[_Ending.REMOVE] | None
MAX_SPEED = 1e6


class Stop(NamedTuple):
    """A moment that has events."""

    time: int
    frame: int
    events: list[str]


class Track(NamedTuple):
    """Everything about a sprite's playback but its playhead. Sprites that play alike share one.

    A held still is a track too: its playhead stands, and is the frame number. Times are in flicks.
    """

    sheet: Sheet
    asked: str | None = None
    """The name given to `play`, which may stand for a clip in each direction."""
    name: str | None = None
    loop: bool | None = None
    then: str | Literal[_Ending.REMOVE] | None = None
    facing: float | None = None
    mirrored: bool | None = None
    still: bool = True

    @property
    def clip(self) -> Clip:
        return self.sheet.all_frames if self.name is None else self.sheet.clip(self.name)

    @property
    def steps(self) -> int | None:
        """How many steps play before the end, if there is one."""
        if self.still:
            return None
        clip = self.clip
        if self.loop is False:
            return clip.timeline.steps_in(1 + clip.timeline.bounces)
        if self.loop is None and clip.repeat is not None:
            return clip.steps
        return None if self.then is None else len(clip.timeline.places)

    @property
    def span(self) -> tuple[float, float]:
        """The playhead's least and greatest value."""
        steps = self.steps
        return (-math.inf, math.inf) if steps is None else (0, self.clip.timeline.start_of(steps))

    def played(self, clip: str | Clip | None, loop: bool | None, then: Then, restart: bool) -> tuple["Track", bool]:
        """The track after `play`, and whether it starts from the beginning."""
        asked = _clip_name(self.sheet.default_clip if clip is None else clip)
        name, mirrored = choose(self.sheet, asked, self.facing, turning=False)
        if loop not in (None, True, False):
            raise FlipcelError(f"loop must be True, False or None, not {loop!r}; count passes with add_clip(repeat=)")
        follower = then if then is None or then is REMOVE else _clip_name(then)
        if isinstance(follower, str):
            choose(self.sheet, follower, self.facing, turning=False)
        if name == self.name and not self.still and not restart:
            return self._replace(asked=asked, mirrored=mirrored), False
        loop = None if loop is None else bool(loop)
        return Track(self.sheet, asked, name, loop, follower, self.facing, mirrored, still=False), True

    def faced(self, heading: int) -> "Track":
        facing = turned(self.facing, heading)
        if facing == self.facing:
            return self
        name, mirrored = choose(self.sheet, self.asked, facing, turning=True)
        return self._replace(name=name, facing=facing, mirrored=mirrored)

    def swapped(self, sheet: Sheet) -> "Track":
        """The same clip of another sheet."""
        check_sheet(sheet)
        if isinstance(self.then, str):
            choose(sheet, self.then, self.facing, turning=False)
        if self.name is None or self.name in sheet.clips:
            return self._replace(sheet=sheet)
        name, mirrored = choose(sheet, self.asked, self.facing, turning=self.facing is not None)
        return self._replace(sheet=sheet, name=name, mirrored=mirrored)

    def held(self) -> "Track":
        return Track(self.sheet, facing=self.facing, mirrored=self.mirrored)

    def step_at(self, time: int) -> int:
        step, steps = self.clip.timeline.step_at(time), self.steps
        return step if steps is None else min(max(step, 0), steps - 1)

    def frame_of(self, step: int) -> int:
        clip = self.clip
        return clip.frames[clip.timeline.place_of(step)]

    def shown(self, step: int) -> tuple[Frame, Point]:
        """A step's frame and the clip's offset for it. A still's step is its frame number."""
        if self.still:
            return self.sheet.frames[step], (0, 0)
        clip = self.clip
        place = clip.timeline.place_of(step)
        return self.sheet.frames[clip.frames[place]], clip.offsets[place] if clip.offsets else (0, 0)

    def frame_at(self, time: int) -> int:
        return time if self.still else self.frame_of(self.step_at(time))

    def read(self, name: str, time: int, backwards: bool) -> Any:
        """A sprite's `clip`, `sheet`, `frame`, `finished` or `time`, given its playhead."""
        if name in ("clip", "sheet"):
            return self.name if name == "clip" else self.sheet
        if name == "frame":
            return self.frame_at(time)
        first, end = self.span
        if name == "finished":
            return time <= first if backwards else time >= end
        if self.still:
            return 0.0
        return (time % self.clip.timeline.cycle if end == math.inf else min(max(time, first), end)) / FLICKS

    def marks_of(self, step: int) -> list[str]:
        clip = self.clip
        return [mark for mark, places in clip.marks.items() if clip.timeline.place_of(step) in places]

    def opening(self, time: int) -> Stop:
        """The marks on the frame that a clip starts from."""
        return Stop(time, self.frame_at(time), [] if self.still else self.marks_of(self.step_at(time)))

    def next_stop(self, time: int, goal: int, wanted: Container[str]) -> Stop | None:
        """The first moment after `time`, up to `goal`, that has a wanted event or is the end."""
        if self.still or goal == time:
            return None
        timeline, steps = self.clip.timeline, self.steps
        way, length = 1 if goal > time else -1, len(timeline.places)
        for step in range(self.step_at(time) + way, self.step_at(goal) + way, way)[:length]:
            crossed = step + (way < 0)
            closes_a_bounce = timeline.bounces and crossed + 1 == steps
            events = ["loop"] * (crossed % length == 0 and not closes_a_bounce) + ["frame", *self.marks_of(step)]
            if any(event in wanted for event in events):
                return Stop(timeline.start_of(crossed) - (way < 0), self.frame_of(step), events)
        end = self.span[way > 0]
        if time * way < end * way <= goal * way:
            return Stop(int(end), self.frame_at(int(end)), ["finish"])
        return None


def check_sheet(sheet: object) -> None:
    if not isinstance(sheet, Sheet):
        raise FlipcelError(f"a sprite needs a Sheet, not {sheet!r}; make one with fc.load or fc.Sheet")


def check_listener(sheets: list[Sheet], event: str, callback: object) -> None:
    marks = [mark for sheet in sheets for clip in sheet.clips.values() for mark in clip.marks]
    if event not in EVENTS and event not in marks:
        raise unknown("event or mark", event, dict.fromkeys([*EVENTS, *marks]))
    if not callable(callback):
        raise FlipcelError(f"the callback for {event!r} must be a function of one event, not {callback!r}")


def _clip_name(clip: object) -> str | None:
    if isinstance(clip, Clip):
        return clip.name
    if not isinstance(clip, str):
        raise FlipcelError(f"a clip is chosen by its name, not by {clip!r}; to show one frame, set `frame`")
    return clip
