"""A stage's tracks, each with the table that turns its playhead into a cel."""

import math
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from flipcel.numeric import Values
from flipcel.playback.timing import Timing
from flipcel.playback.track import REMOVE, Track
from flipcel.playback.tracks import Tracks
from flipcel.sheet import Sheet
from flipcel.stage.animation.art import Art
from flipcel.stage.store.records import Records
from flipcel.stage.store.rows import Indices

_MOST_SLOTS = 4096
_SMALL_REACH = 64


class _CelTable(NamedTuple):
    timing: Timing
    cels: list[int]
    reach: float
    base: int
    length: int
    quantum: float
    even: bool


class _Same:
    """Stands in for an array whose values are all one, which spares formulas a look-up."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __getitem__(self, numbers: Values) -> object:
        return self.value


class TrackArrays:
    """The lists of `StageTracks` as arrays, each made when it is first used after a change."""

    def __init__(self, tracks: "StageTracks") -> None:
        self._tracks = tracks

    def __getattr__(self, name: str) -> Values:
        tracks = self._tracks
        found = getattr(tracks, name)
        if name not in ("timing", "mirrors", "ends"):
            in_use = {value for value, track in zip(found, tracks.all, strict=True) if track}
            if name == "reach" and max(in_use, default=0) <= _SMALL_REACH:
                in_use = {max(in_use, default=0)}
            found = _Same(in_use.pop()) if len(in_use) == 1 else np.array(found)
        vars(self)[name] = found
        return found

    def forget(self) -> None:
        self.__dict__ = {"_tracks": self._tracks}


class StageTracks(Tracks):
    """A cycle is cut into slots of one `quantum`, so that finding a cel is a division and a look-up.

    The quantum divides every duration of an `even` cycle. Where that would take too many slots, each slot names the
    `step` that it begins in instead, and the steps, with their `end`s, follow the slots.
    """

    NONE = Tracks.NONE | {
        "cels": None,
        "reach": -math.inf,
        "hit_reach": -math.inf,
        "own_body": None,
        "body": None,
        "base": 0,
        "quantum": 1.0,
        "even": True,
        "last": math.inf,
        "removes": False,
        "rests": False,
    }
    cels: list[list[int]]
    """For each step of a cycle."""
    reach: list[float]
    """How far from a sprite's place its pixels can lie."""
    hit_reach: list[float]
    """The same, but without limit for sprites whose shape is not their cel's."""
    own_body: list[tuple[float, float, float, float] | None]
    body: list[Any]
    """What `moving.bodies` has worked out, or None."""
    base: list[int]
    quantum: list[float]
    even: list[bool]
    last: list[float]
    """The last playhead that has a frame."""
    removes: list[bool]
    rests: list[bool]
    """Whether a still follows."""

    def __init__(self, art: Art, use: Callable[[str], object]) -> None:
        super().__init__(use)
        self.art, self.arrays = art, TrackArrays(self)
        self.blank = Sheet([np.zeros((1, 1, 4), np.uint8)])
        """The sheet of groups, and of sprites that draw themselves."""
        self.slots = Records(cel=np.int32, step=np.int32, end=np.float64)
        self.slots.switch("uneven", False)
        self.slots.take(1)
        self.ends = False
        """Whether any track has had an end."""
        self.version = 0
        self.tables: dict[Hashable, Indices] = {}
        """For arrays of sprites, the outcomes of each change by track number."""
        self.openings: dict[Hashable, int] = {}
        """The number that a new sprite gets for the arguments of `add`."""
        self._cel_tables: dict[Hashable, dict[tuple[str | None, bool], _CelTable]] = {}

    def renew(self, sheet: Sheet) -> dict[int, int]:
        for number in self.of_sheet.get(sheet, ()):  # A body comes from the default clip, which may now be another.
            self.own_body[number] = self.body[number] = None
        return super().renew(sheet)

    def release_sheet(self, sheet: Sheet) -> None:
        """Free the tracks and the art of a sheet that no sprite shows."""
        self.release(list(self.of_sheet.get(sheet, ())))
        self._release_cel_tables(sheet)

    def set_smooth(self, smooth: bool) -> None:
        """Store all art anew, since filtering needs a border round it."""
        for owner in list(self.art.bytes):
            self._release_cel_tables(owner)
        self.art.cels.switch("smooth", smooth)
        for number, track in enumerate(self.all):
            if track:
                self._describe(number, track, self.timing[number])

    def _release_cel_tables(self, owner: Hashable) -> None:
        for table in self._cel_tables.pop(owner, {}).values():
            self.slots.release(table.base, table.length)
        self.art.release(owner)

    def _forget_outcomes(self) -> None:
        super()._forget_outcomes()
        self.tables.clear()
        self.openings.clear()
        self._changed()

    def _changed(self) -> None:
        self.arrays.forget()
        self.version += 1

    def _describe(self, number: int, track: Track, timing: Timing) -> None:
        super()._describe(number, track, timing)
        tables, key = self._cel_tables.setdefault(track.sheet, {}), (track.name, track.request is None)
        table = tables.get(key)
        if table is None or table.timing.clip is not timing.clip or table.timing.art is not timing.art:
            if table:
                self.slots.release(table.base, table.length)
            table = tables[key] = self._new_cel_table(track.sheet, timing)
        self.cels[number], self.reach[number], self.base[number] = table.cels, table.reach, table.base
        self.hit_reach[number] = math.inf if track.sheet is self.blank else table.reach
        self.quantum[number], self.even[number], self.last[number] = table.quantum, table.even, timing.end - 1
        self.removes[number] = bool(track.request and track.request.then is REMOVE)
        self.rests[number] = isinstance(track.after, int)
        self.ends |= timing.steps is not None
        self._changed()

    def _new_cel_table(self, sheet: Sheet, timing: Timing) -> _CelTable:
        shown = [(frame, timing.offset(step)) for step, frame in enumerate(timing.frames)]
        cels = [self.art.cel(sheet, (frame, offset), sheet.frames[frame], offset, frame) for frame, offset in shown]
        reach = float(self.art.cels.arrays.reach[cels].max()) + 2  # Baking, rounding and filtering each add a little.
        starts, cycle = timing.timeline.starts, timing.timeline.cycle
        quantum: float = math.gcd(cycle, *starts)
        even = cycle // quantum <= max(_MOST_SLOTS, len(cels))
        quantum = quantum if even else cycle // (4 * len(cels)) + 1
        slots = int(cycle // quantum) + 1  # One is spare, since a playhead just below 0 may wrap to the very end.
        steps = np.searchsorted(starts, np.arange(slots) * quantum, "right") - 1
        length = slots + (0 if even else len(cels))
        base, columns = self.slots.take(length), self.slots.arrays
        run = slice(base, base + length)
        if even:
            columns.cel[run], columns.step[run], columns.end[run] = (
                np.take(cels, steps),
                np.arange(base, run.stop),
                math.inf,
            )
        else:
            columns.step[run][:slots] = steps + base + slots
            columns.cel[run][slots:], columns.end[run][slots:] = cels, [*starts[1:], math.inf]
            self.slots.switch("uneven", True)
        return _CelTable(timing, cels, reach, base, length, float(quantum), even)
