"""A sheet: numbered frames and named clips."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol, Self, TypedDict, Unpack
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike

from flipcel.arguments import numbers, text, whole
from flipcel.errors import FlipcelError, check_count, check_size, naming, unknown
from flipcel.pixels.codec import as_pixels
from flipcel.sheet import combining
from flipcel.sheet.clip import Clip, ClipTable, own_flicks, parse_marks, parse_offsets, parse_timing
from flipcel.sheet.frame import Box, Frame, Point
from flipcel.sheet.origin import recorded, recorded_addition, recorder
from flipcel.sheet.prerender import Prerendering
from flipcel.sheet.slicing import Slicing

if TYPE_CHECKING:
    from PIL.Image import Image

FACINGS = ("down", "left", "right", "up", "down_left", "down_right", "up_left", "up_right")
_UNCHANGED: Any = object()


class ClipOptions(TypedDict, total=False):
    """The options of `add_clip`, which `add_directions` passes on."""

    fps: float
    ms: float | Iterable[float]
    ticks: float | Iterable[float]
    tick_rate: float
    direction: str
    repeat: int | None
    offset: Point | Iterable[Point]
    marks: Mapping[str, int | Iterable[int]]


class Watcher(Protocol):
    """Something that plays a sheet, and must hear when its clips or boxes change."""

    def sheet_changed(self, sheet: "Sheet") -> None: ...


def _scaled(clip: Clip, across: float, down: float) -> Clip:
    return replace(clip, offsets=tuple((x * across, y * down) for x, y in clip.offsets))


class Sheet(Prerendering):
    """Frames by number or name, and the clips that play them.

    `images` are RGBA arrays or Pillow images. `pivot` is in fractions of each frame, `pivot_px` in pixels.
    """

    slicing: Slicing | None = None
    """How a bare image was cut."""
    sources: tuple[Path, ...] = ()
    """The files that it was made from."""
    data: Mapping[str, Any] = MappingProxyType({})
    """The artist's notes, as values that JSON can hold."""

    def __init__(
        self,
        images: "Iterable[ArrayLike | Image] | Image",
        *,
        pivot: Point | None = None,
        pivot_px: Point | None = None,
    ):
        if hasattr(images, "convert") or getattr(images, "ndim", 0) == 3:
            images = [images]  # type: ignore[list-item]
        if isinstance(images, str | bytes) or not isinstance(images, Iterable):
            raise FlipcelError(f"Sheet takes a list of pictures, not {images!r}; open files with fc.load")
        frames = [Frame.whole(as_pixels(image)).pivoted(pivot, pivot_px) for image in images]
        for frame in frames:
            check_size(*frame.size, "a frame")
        self._fill(frames, tuple)

    @classmethod
    def from_frames(
        cls,
        frames: Sequence[Frame],
        clips: Iterable[Clip] | Callable[[], Iterable[Clip]] = (),
        *,
        slicing: Slicing | None = None,
        rows: Sequence[Sequence[int]] = (),
        sources: Iterable[Path] = (),
        data: Mapping[str, object] | None = None,
    ) -> Self:
        """A sheet from finished parts. A function as `clips` is called when they are first needed."""
        sheet = cls.__new__(cls)
        sheet._fill(frames, clips if callable(clips) else tuple)
        sheet.slicing, sheet.sources, sheet.data = slicing, tuple(dict.fromkeys(sources)), data or {}
        if current := recorder.get():
            current.note_copies(sheet.sources)
        if rows:
            sheet.rows = rows
        if not callable(clips):
            sheet._clips = sheet._adopt(clips)
        return sheet

    @staticmethod
    @recorded
    def join(parts: Mapping[str, "Sheet"]) -> "Sheet":
        """One sheet with a clip for each part: that part's default clip, with its own sizes, pivots and timing."""
        return combining.join(parts, Sheet)

    @staticmethod
    @recorded
    def stack(layers: Iterable["Sheet"]) -> "Sheet":
        """Layers composited frame by frame on their pivots, the first lowest. It has the first's clips."""
        return combining.stack(layers, Sheet)

    def with_frames(self, frames: Sequence[Frame], offset_scale: Point = (1, 1)) -> Self:
        """This sheet with other frames, one for each of its own. Its clips' offsets are multiplied by the scale."""
        make_clips = self._clips.every().copy if "_clips" in vars(self) else self._make_clips
        clips = make_clips if offset_scale == (1, 1) else [_scaled(clip, *offset_scale) for clip in make_clips()]
        return self.from_frames(
            frames, clips, slicing=self.slicing, rows=self.rows, sources=self.sources, data=self.data
        )

    def _fill(self, frames: Sequence[Frame], make_clips: Callable[[], Iterable[Clip]]) -> None:
        check_count(len(frames), "the sheet")
        if not len(frames):
            raise FlipcelError("a sheet needs at least one frame, and this has none")
        self.frames = frames
        self._make_clips = make_clips

    def _adopt(self, clips: Iterable[Clip]) -> ClipTable:
        adopted = [replace(clip, art=self.frames) for clip in clips]
        for clip in adopted:
            with naming(f"clip {clip.name!r}"):
                for number in min(clip.frames), max(clip.frames):
                    self.frame_number(number)
        return ClipTable(adopted)

    @cached_property
    def _clips(self) -> ClipTable:
        return self._adopt(self._make_clips())

    @cached_property
    def _numbers(self) -> dict[str, int]:
        named = [(frame.name, number) for number, frame in enumerate(self.frames) if frame.name is not None]
        return dict(reversed(named))

    @cached_property
    def rows(self) -> Sequence[Sequence[int]]:
        """Frame numbers, row by row. A sheet that was never cut into rows has one."""
        return self.slicing.rows if self.slicing else [range(len(self))]

    @cached_property
    def watchers(self) -> WeakSet[Watcher]:
        """The stages and players that show this sheet."""
        return WeakSet()

    @property
    def clips(self) -> Mapping[str, Clip]:
        """Clips by name, in the order they were declared."""
        return MappingProxyType(self._clips)

    @property
    def all_clips(self) -> list[Clip]:
        """Those in `clips`, and then those that only a name finds, such as a folder's lone pictures."""
        return self._clips.every()

    @property
    def default_clip(self) -> Clip:
        """The first declared clip, or else all non-empty frames in order."""
        return next((clip for clip in self._clips.values() if not clip.inferred), None) or self.all_frames

    @cached_property
    def all_frames(self) -> Clip:
        """A nameless clip of the non-empty frames in order, at the file's timing or 10 fps."""
        frames = [number for number, frame in enumerate(self.frames) if not frame.empty] or [0]
        return Clip(None, frames, own_flicks(self.frames, frames), art=self.frames)

    def clip(self, name: str | None = None) -> Clip:
        """The clip of that name, or the default one."""
        return self.default_clip if name is None else self._clips[text(name, "a clip's name")]

    def frame_number(self, key: int | str) -> int:
        """Check a frame's number, or find it from the frame's name."""
        if isinstance(key, str):
            if key not in self._numbers:
                raise unknown("frame", key, reversed(self._numbers))
            return self._numbers[key]
        if not 0 <= whole(key, "a frame number") < len(self):
            raise FlipcelError(f"no frame {key:.0f}: the sheet has {len(self)} frames, 0 to {len(self) - 1}")
        return int(key)

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    def __getitem__(self, key: int | str) -> Frame:
        from_end = isinstance(key, int | np.integer) and -len(self) <= key < 0
        return self.frames[int(key) if from_end else self.frame_number(key)]

    @recorded_addition
    def add_clip(
        self,
        name: str,
        frames: Iterable[int | str] | int | str | None = None,
        *,
        row: int | None = None,
        fps: float | None = None,
        ms: float | Iterable[float] | None = None,
        ticks: float | Iterable[float] | None = None,
        tick_rate: float = 60,
        direction: str = _UNCHANGED,
        repeat: int | None = _UNCHANGED,
        offset: Point | Iterable[Point] | None = None,
        marks: Mapping[str, int | Iterable[int]] | None = None,
    ) -> Clip:
        """Declare a clip, or change the one of that name; what is left out stays.

        With `row`, `frames` are columns of it. `ms`, `ticks` and `offset` (pixels) take one value or one a
        frame. `direction` starts as "forward". `repeat` counts passes, and starts as None, which is forever.
        `marks` names places in the clip, counted from 0.
        """
        text(name, "a clip's name, which comes first,")
        with naming(f"clip {name!r}"):
            old = self._clips.get(name)
            if old and old.name != name and (frames is not None or row is not None):
                old = None  # Other frames under an alias make a clip of their own.
            chosen = old.frames if old and frames is None and row is None else self._choose(frames, row)
            count = len(chosen)
            changes: dict[str, Any] = {"frames": chosen, "inferred": False, "listed": True, "art": self.frames}
            flicks = parse_timing(count, fps, ms, ticks, tick_rate)
            changes["flicks"] = self._kept_timing(old, chosen) if flicks is None else flicks
            if offset is not None:
                changes["offsets"] = parse_offsets(count, offset)
            elif old and len(set(old.offsets)) == 1:
                changes["offsets"] = old.offsets[:1] * count
            if marks is not None:
                changes["marks"] = parse_marks(marks)
            if direction is not _UNCHANGED:
                changes["direction"] = direction
            if repeat is not _UNCHANGED:
                changes["repeat"] = None if repeat is None else whole(repeat, "repeat", 1)
            clip = replace(old, **changes) if old else Clip(name, **changes)
        if old and old.inferred:
            self._clips.pop(str(old.name), None)  # It is declared only now, so it goes after those declared before.
        self._clips[str(clip.name)] = clip
        self._announce()
        return clip

    @recorded_addition
    def add_directions(
        self,
        name: str = "walk",
        frames: Iterable[int] | int | None = None,
        *,
        rows: Iterable[str | None] = ("down", "left", "right", "up"),
        **options: Unpack[ClipOptions],
    ) -> list[Clip]:
        """Declare `walk_down`, `walk_left`, ... from a sheet with a row for each way that a walker faces.

        `rows` says what each row faces, from the top; None skips one. `frames` are columns, and `options`
        are those of `add_clip`.
        """
        if isinstance(rows, str) or not isinstance(rows, Iterable):
            raise FlipcelError(f"rows lists the way that each row faces, like ['down', 'up'], not {rows!r}")
        columns = list(frames) if isinstance(frames, Iterable) else frames
        chosen = {}
        for row, facing in enumerate(rows):
            if facing not in (*FACINGS, None):
                raise unknown("facing", facing, FACINGS)
            if facing is not None:
                with naming(f"clip '{name}_{facing}'"):
                    chosen[f"{name}_{facing}"] = self._choose(columns, row)
        return [self.add_clip(clip, cells, **options) for clip, cells in chosen.items()]

    def _choose(self, frames: Iterable[int | str] | int | str | None, row: int | None) -> list[int]:
        wanted = [frames] if isinstance(frames, str) or not isinstance(frames, Iterable | None) else frames
        if row is None:
            return list(self.all_frames.frames) if wanted is None else list(map(self.frame_number, wanted))
        rows = self.rows
        if not 0 <= whole(row, "row") < len(rows):
            raise FlipcelError(f"no row {row}: the sheet has {len(rows)} rows, 0 to {len(rows) - 1}")
        cells = rows[int(row)]
        if wanted is None:
            return [number for number in cells if not self.frames[number].empty]
        columns = [whole(column, "a column", 0) for column in wanted]
        if max(columns, default=0) >= len(cells):
            raise FlipcelError(f"no column {max(columns)}: row {row} has {len(cells)}, 0 to {len(cells) - 1}")
        return [cells[column] for column in columns]

    def _kept_timing(self, old: Clip | None, frames: list[int]) -> tuple[int, ...]:
        if old is None or old.flicks == own_flicks(self.frames, old.frames):
            return own_flicks(self.frames, frames)
        return old.flicks[:1] * len(frames) if len(set(old.flicks)) == 1 else old.flicks

    @recorded_addition
    def add_box(self, name: str, box: Box, *, frames: Iterable[int | str] | int | str | None = None) -> None:
        """Name an (x, y, w, h), in pixels of the untrimmed frame, on all frames or some."""
        text(name, "a box's name")
        x, y, width, height = numbers(box, f"box {name!r}", 4)
        if width < 0 or height < 0:
            raise FlipcelError(f"box {name!r} is {width:g}x{height:g}; its size cannot be negative")
        changed = list(self.frames)
        for number in range(len(self)) if frames is None else self._choose(frames, None):
            frame = changed[number]
            changed[number] = replace(frame, boxes={**frame.boxes, name: (x, y, width, height)})
        self.frames = changed
        self._announce()

    def become(self, other: "Sheet") -> None:
        """Take on another sheet's content, and tell what plays this one. It must have the same frames and clips."""
        self.__dict__ = {**vars(other), "watchers": self.watchers}
        self._announce()

    def _announce(self) -> None:
        for watcher in list(self.watchers):
            watcher.sheet_changed(self)

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: getattr(self, name) for name in ("frames", "_clips", "slicing", "rows", "sources")}
        return kept | {"data": dict(self.data)}

    def _repr_html_(self) -> str:
        from flipcel.export.notebook import sheet_html

        return sheet_html(self)

    def __repr__(self) -> str:
        source = f" {self.sources[0].name!r}" if self.sources else ""
        return f"<Sheet{source}: {len(self)} frames, clips {list(self._clips)}>"
