"""The tracks in use on a stage, numbered, so that their rules apply to whole arrays of sprites."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.render.growing import Growing
from flipcel.sheet import Sheet
from flipcel.stage.cels import Cels
from flipcel.stage.table import Floats, Indices, wrapped
from flipcel.stage.track import REMOVE, Track

Change = Callable[[int], tuple[Track, bool]]
_FACTS = np.dtype(
    [(name, "f8") for name in ("quantum", "slots", "base", "reach", "cycle", "first", "end")]
    + [(name, "?") for name in ("uneven", "still", "follows", "removes", "turns", "mirrored")]
)
_MOST_SLOTS = 4096
_MOST_CHANGES = 256


class Tracks:
    """Track 0 is for rows with no living sprite.

    A cycle is cut into slots of one `quantum`, the greatest divisor of its durations, so that finding a frame
    is a division and a look-up. An `uneven` cycle, which would have too many slots, is searched instead.
    """

    def __init__(self, cels: Cels) -> None:
        self.cels = cels
        self.all: list[Track] = [None]  # type: ignore[list-item]
        self.facts = Growing(_FACTS)
        self.facts.append([(1, 1, 0, -math.inf, 1, -math.inf, math.inf, *[False] * 6)])
        self.reaches = [-math.inf]
        """How far from a sprite's place each track's pixels can lie."""
        self.openings: dict[Hashable, int] = {}
        """The number that a new sprite gets for the arguments of `add`."""
        self._numbers: dict[Track, int] = {}
        self._reels: dict[tuple[Sheet, str | None, bool], tuple[float, ...]] = {}
        self._slot_cels, self._step_cels, self._step_starts = Growing(np.int32), Growing(np.int32), Growing(np.float64)
        self._slot_cels.append([0])
        self._uneven_end = 0
        self._shared: dict[str, Any] = {}
        self._changes: dict[Hashable, Indices] = {}

    def number(self, track: Track) -> int:
        if track not in self._numbers:
            key = track.sheet, track.name, track.still
            if key not in self._reels:
                self._reels[key] = self._add_reel(track)
            *timing, uneven = self._reels[key]
            endings = track.then is not None, track.then is REMOVE
            flags = uneven, track.still, *endings, track.mirrored is not None, bool(track.mirrored)
            self._numbers[track] = self.facts.append([(*timing, *track.span, *flags)])
            self.all.append(track)
            self.reaches.append(timing[3])
            self._shared.clear()
        return self._numbers[track]

    def _add_reel(self, track: Track) -> tuple[float, ...]:
        sheet = track.sheet
        if track.still:
            cels, lengths = [self.cels.find(sheet, number) for number in range(len(sheet))], [1] * len(sheet)
        else:
            clip, places = track.clip, track.clip.timeline.places
            offsets = clip.offsets or [(0, 0)] * len(clip.frames)
            cels = [self.cels.find(sheet, clip.frames[place], offsets[place]) for place in places]
            lengths = [clip.flicks[place] for place in places]
        quantum, cycle = math.gcd(*lengths), sum(lengths)
        reach = float(self.cels.fact("reach", cels).max()) + 2  # Baking, rounding and filtering each add a little.
        if cycle // quantum <= max(_MOST_SLOTS, len(cels)):
            base = self._slot_cels.append(np.repeat(cels, [length // quantum for length in lengths]))
            return quantum, cycle // quantum, base, reach, cycle, False
        base, self._uneven_end = self._uneven_end, self._uneven_end + cycle
        self._step_cels.append(cels)
        self._step_starts.append(np.cumsum([base, *lengths[:-1]], dtype=np.float64))
        return 1, cycle, base, reach, cycle, True

    def fact(self, name: str, numbers: Any) -> Any:
        """One fact about each of these living sprites' tracks, or a single value if all tracks agree."""
        shared = self.shared(name)
        return self.facts.values[name].take(numbers) if shared is None else shared

    def shared(self, name: str) -> Any:
        """The value of a fact if it is the same for all tracks, or else None."""
        if name not in self._shared:
            values = self.facts.values[name]
            self._shared[name] = values[-1].item() if (values[1:] == values[-1]).all() else None
        return self._shared[name]

    def cels_at(self, numbers: Indices, times: Floats) -> NDArray[np.int32]:
        """The cel that each living sprite shows. It rounds `times` down, and overwrites them."""
        if self.shared("end") != math.inf:
            np.minimum(times, self.fact("end", numbers) - 1, out=times)
            np.maximum(times, self.fact("first", numbers), out=times)
        times /= self.fact("quantum", numbers)
        slot = wrapped(np.floor(times, out=times), self.fact("slots", numbers))
        slot += self.fact("base", numbers)
        if not self._uneven_end:
            return self._slot_cels.values.take(slot.astype(np.intp), mode="clip")
        uneven = self.facts.values["uneven"].take(numbers)
        cels = self._slot_cels.values.take(np.where(uneven, 0, slot).astype(np.intp), mode="clip")
        cels[uneven] = self._step_cels.values[self._step_starts.values.searchsorted(slot[uneven], "right") - 1]
        return cels

    def outcomes(self, key: Hashable, cases: Any, change: Change, width: int = 1) -> Any:
        """What a change leads to in each case: twice the new track's number, plus one if it starts afresh.

        A case is a track's number times `width`, plus the argument that differs between sprites. `change` is
        asked once a case; its answers are kept under `key`, unless that is None.
        """
        known = self._changes.get(key)
        if known is None or len(known) < len(self.all) * width:
            known = np.full(len(self.all) * width * 2, -1, np.intp)
            known[:width] = 0
            if len(self._changes) >= _MOST_CHANGES:
                self._changes.clear()
            if key is not None:
                self._changes[key] = known
        if type(cases) is int and (outcome := known.item(cases)) >= 0:
            return outcome
        if (found := known.take(cases)).min(initial=0) >= 0:
            return found
        for case in np.unique(np.extract(found < 0, cases)).tolist():
            track, afresh = change(case)
            known[case] = self.number(track) * 2 + afresh
        return known.take(cases)
