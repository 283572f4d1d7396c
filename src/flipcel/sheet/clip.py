"""A clip: frames, their durations and the order they play in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flipcel.arguments import number, pair, positive, whole
from flipcel.errors import FlipcelError, check_count, naming, unknown
from flipcel.sheet.frame import Frame, Point
from flipcel.sheet.time import DEFAULT_FLICKS, FLICKS, LONGEST, to_flicks
from flipcel.sheet.timeline import DIRECTIONS, Timeline

EVENTS = ("frame", "loop", "finish")


@dataclass(frozen=True, repr=False)
class Clip:
    """Shared, unchanging animation data. The playhead belongs to the sprite. A "place" is an index into `frames`."""

    name: str | None
    """None for a sheet's own run of all frames."""
    frames: list[int]
    """The sheet's frame numbers, as declared."""
    flicks: tuple[int, ...]
    """How long each place lasts, in 1/705,600,000 s."""
    direction: str = "forward"
    """`forward`, `reverse`, `pingpong` or `pingpong_reverse`."""
    repeat: int | None = None
    """Passes, each way of a ping-pong being one. None is forever."""
    offsets: tuple[Point, ...] = ()
    """How far each place is moved, in pixels; empty if none is."""
    marks: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The places that fire each named event."""
    inferred: bool = False
    """Guessed from rows or numbered names, and so never the default clip."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """The artist's notes, as values that JSON can hold."""
    art: Sequence[Frame] = field(default=(), compare=False)
    """The frames of the sheet that holds the clip."""
    aliases: tuple[str, ...] = field(default=(), compare=False)
    """Other names that find it, such as its whole path in a folder."""
    listed: bool = field(default=True, compare=False)
    """False if only its name finds it, as for a folder's lone picture."""

    def __post_init__(self) -> None:
        count = len(self.frames)
        with naming(f"clip {self.name!r}"):
            check_count(count, "it")
            if not count:
                raise FlipcelError("it has no frames; give at least one")
            if len(self.flicks) != count or len(self.offsets) not in (0, count):
                given = len(self.flicks) if len(self.flicks) != count else len(self.offsets)
                raise FlipcelError(f"{given} durations or offsets for {count} frames; give one, or one a frame")
            if self.direction not in DIRECTIONS:
                raise unknown("direction", self.direction, DIRECTIONS)
            passes = 2 if self.repeat is None else whole(self.repeat, "repeat", 1)
            if min(self.flicks) < 1 or sum(self.flicks) * passes > 2 * LONGEST:
                raise FlipcelError("each frame must last more than 0 s, and the clip less than 73 days")
            for mark, places in self.marks.items():
                if mark in EVENTS or not isinstance(mark, str):
                    raise FlipcelError(f"{mark!r} cannot name a mark; use any text but {', '.join(EVENTS)}")
                if not all(0 <= place < count for place in places):
                    raise FlipcelError(f"mark {mark!r} is at {list(places)}, but places run from 0 to {count - 1}")

    @cached_property
    def timeline(self) -> Timeline:
        """The playing order."""
        return Timeline(self.flicks, self.direction)

    @property
    def steps(self) -> int:
        """How many frames show in one `duration`."""
        return len(self.timeline.places) if self.repeat is None else self.timeline.steps_in(self.repeat)

    @property
    def duration(self) -> float:
        """Seconds: one cycle, or the whole of a finite clip."""
        return self.timeline.start_of(self.steps) / FLICKS

    def frame_at(self, seconds: float) -> int:
        """The sheet's frame number that shows that many seconds in."""
        step = self.timeline.step_at(round(number(seconds, "seconds") * FLICKS))
        if self.repeat is not None:
            step = min(max(step, 0), self.steps - 1)
        return self.frames[self.timeline.place_of(step)]

    def _repr_html_(self) -> str:
        from flipcel.export.notebook import clip_html

        return clip_html(self)

    def __repr__(self) -> str:
        passes = "forever" if self.repeat is None else f"repeat {self.repeat}"
        return f"<Clip {self.name!r}: {len(self.frames)} frames, {self.duration:g} s, {self.direction}, {passes}>"


class ClipTable(dict[str, Clip]):
    """A sheet's listed clips by name. A look-up also finds aliases, and the clips that are not listed."""

    def __init__(self, clips: Iterable[Clip] = ()) -> None:
        self._unlisted: dict[str, Clip] = {}
        self._aliases: dict[str, str] = {}
        for clip in clips:
            (self if clip.listed else self._unlisted).setdefault(str(clip.name), clip)
            self._aliases.update(dict.fromkeys(clip.aliases, str(clip.name)))

    def every(self) -> list[Clip]:
        """The listed clips, and then the others."""
        listed = dict(self.items())
        return [*listed.values(), *(clip for name, clip in self._unlisted.items() if name not in listed)]

    def get(self, name: str, default: object = None) -> Any:
        for key in name, self._aliases.get(name, name):
            if clip := super().get(key) or self._unlisted.get(key):
                return clip
        return default

    def __contains__(self, name: Any) -> bool:
        return self.get(name) is not None

    def __missing__(self, name: str) -> Clip:
        clip: Clip | None = self.get(name)
        if clip is None:
            raise unknown("clip", name, [each for each in self if each.endswith(f"/{name}")] or self)
        return clip


def offsets_of(clip: Clip) -> Sequence[Point]:
    """An offset for each place, even if none is moved."""
    return clip.offsets or [(0, 0)] * len(clip.frames)


def own_flicks(art: Sequence[Frame], frames: Iterable[int]) -> tuple[int, ...]:
    """The file's durations for these frames, or 10 fps."""
    return tuple(to_flicks(seconds) if (seconds := art[each].duration) else DEFAULT_FLICKS for each in frames)


def parse_timing(count: int, fps: object, ms: object, ticks: object, tick_rate: object) -> tuple[int, ...] | None:
    """`add_clip`'s timing options as flicks, or None if none was given."""
    given = {name: value for name, value in (("fps", fps), ("ms", ms), ("ticks", ticks)) if value is not None}
    if len(given) > 1:
        raise FlipcelError(f"got {' and '.join(given)}; give only one of them")
    if fps is not None:
        return (to_flicks(1 / positive(fps, "fps")),) * count
    for name, value in given.items():
        per_second = 1000 if name == "ms" else positive(tick_rate, "tick_rate")
        values = value if isinstance(value, Iterable) else [value] * count
        return tuple(to_flicks(positive(each, name) / per_second) for each in values)
    return None


def parse_offsets(count: int, offset: object) -> tuple[Point, ...]:
    """One (dx, dy), or one a frame."""
    parts = list(offset) if isinstance(offset, Iterable) else [offset]
    if parts and isinstance(parts[0], Iterable):
        return tuple(pair(each, "offset") for each in parts)
    return (pair(offset, "offset"),) * count


def parse_marks(marks: object) -> dict[str, tuple[int, ...]]:
    """Each name with one place or several."""
    if not isinstance(marks, Mapping):
        raise FlipcelError(f"marks must be like {{'step': 3}}, not {marks!r}")
    return {
        name: tuple(whole(place, f"mark {name!r}") for place in (at if isinstance(at, Iterable) else [at]))
        for name, at in marks.items()
    }
