"""When a track shows each frame, ends, and has events. Times are in flicks."""

import math
from bisect import bisect_right

from flipcel.playback.track import Track
from flipcel.sheet import Clip
from flipcel.sheet.time import FLICKS
from flipcel.sheet.timeline import Timeline

Stop = tuple[float, int, tuple[str, ...]]
"""A moment that has events: the playhead, the step that shows from then, and the events' names."""


class Timing:
    """A track's clip as it was when this was made. A "step" is one showing of a frame; see `Timeline`.

    A still's steps are the sheet's frames, one flick each.
    """

    def __init__(self, track: Track) -> None:
        self.art = track.sheet.frames
        self.clip: Clip | None = None
        self.steps: int | None = None
        """How many steps play before the end, if there is one."""
        if (request := track.request) is None:
            self.timeline = Timeline([1] * len(track.sheet), "forward")
            self.frames = self.timeline.places
            """The sheet's frame number for each step of a cycle."""
        else:
            self.clip = clip = track.clip
            self.timeline, self.frames = clip.timeline, [clip.frames[place] for place in clip.timeline.places]
            if request.loop is False:
                self.steps = clip.timeline.steps_in(1 + clip.timeline.bounces)
            elif request.loop is None and clip.repeat is not None:
                self.steps = clip.steps
            elif request.then is not None:
                self.steps = len(self.frames)
        self.starts, self.cycle = [*map(float, self.timeline.starts[1:])], float(self.timeline.cycle)
        self.first = -math.inf if self.steps is None else 0.0
        self.end = math.inf if self.steps is None else float(self.timeline.start_of(self.steps))
        self._ahead: dict[tuple[frozenset[str], int], list[tuple[int, tuple[str, ...]]]] = {}

    def is_current(self, track: Track) -> bool:
        """Whether the sheet still has this clip and these frames."""
        return self.art is track.sheet.frames and (self.clip is None or self.clip is track.clip)

    def agrees_with(self, other: "Timing") -> bool:
        """Whether a playhead means the same in both, events included."""
        marks = self.clip and self.clip.marks, other.clip and other.clip.marks
        same_steps = self.timeline.places == other.timeline.places and self.starts == other.starts
        return same_steps and (self.cycle, self.end, marks[0]) == (other.cycle, other.end, marks[1])

    def step_in_cycle(self, time: float) -> int:
        time = self.end - 1 if time >= self.end else 0.0 if time < self.first else time
        return bisect_right(self.starts, time % self.cycle)

    def step_at(self, time: float) -> int:
        time = self.end - 1 if time >= self.end else 0.0 if time < self.first else time
        cycles, within = divmod(time, self.cycle)
        return int(cycles) * len(self.frames) + bisect_right(self.starts, within)

    def offset(self, step: int) -> tuple[float, float]:
        """How far the clip moves a step of the cycle."""
        return self.clip.offsets[self.timeline.places[step]] if self.clip and self.clip.offsets else (0, 0)

    def seconds(self, time: float) -> float:
        """A playhead as `sprite.time` gives it."""
        if self.clip is None:
            return 0.0
        return (time % self.cycle if self.steps is None else min(max(time, 0), self.end)) / FLICKS

    def opening(self, time: float) -> Stop:
        """The marks on the frame that a clip starts from."""
        return time, self.step_at(time), self.marks(self.step_in_cycle(time))

    def next_stop(self, time: float, way: int, wanted: frozenset[str], step: int | None = None) -> Stop | None:
        """The first moment after `time`, going that `way` (1 or -1), that has a wanted event or is the end.

        `step` is the one at `time`, if the caller knows it.
        """
        length, steps = len(self.frames), self.steps
        if (table := self._ahead.get((wanted, way))) is None:
            table = self._ahead[wanted, way] = self._distances(wanted, way)
        if table:
            step = self.step_at(time) if step is None else step
            distance, events = table[step % length]
            step += distance
            if steps is None or 0 <= step < steps:
                crossed = step + (way < 0)
                if crossed + 1 == steps and self.timeline.bounces and events[0] == "loop":
                    events = events[1:]  # The last frame of a ping-pong begins no new cycle.
                return self.timeline.start_of(crossed) - (way < 0), step, events
        end = self.end if way > 0 else self.first
        if steps is None or time * way >= end * way:
            return None
        return end, self.step_at(end), ("finish",)

    def marks(self, step: int) -> tuple[str, ...]:
        """The marks on a step of the cycle."""
        marks = self.clip.marks if self.clip else {}
        return tuple(mark for mark, places in marks.items() if self.timeline.places[step] in places)

    def _distances(self, wanted: frozenset[str], way: int) -> list[tuple[int, tuple[str, ...]]]:
        """For each step of a cycle, how far it is to the next that has a wanted event, and its events."""
        length = len(self.frames)
        table: dict[int, tuple[int, tuple[str, ...]]] = {}
        found: tuple[int, tuple[str, ...]] | None = None
        for step in range(2 * length)[::-way]:
            if found:
                table[step % length] = found[0] - step, found[1]
            events = ("loop",) * ((step + (way < 0)) % length == 0) + ("frame", *self.marks(step % length))
            if not wanted.isdisjoint(events):
                found = step, events
        return [table[step] for step in range(len(table))]
