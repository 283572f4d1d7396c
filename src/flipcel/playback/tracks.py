"""The tracks in use, numbered, so that a sprite's playback is two numbers: a track and a start."""

import math
from collections.abc import Callable
from typing import Any

from flipcel.playback.facing import sector
from flipcel.playback.timing import Timing
from flipcel.playback.track import Outcome, Track
from flipcel.sheet import Sheet

Change = tuple[Any, ...]
"""A method of Track, then its arguments."""
_NO_CLIP = object()
_NO_SECTOR = (math.nan,) * 4
_NONE: dict[str, Any] = {
    "all": None,
    "timing": None,
    "action": None,
    "first": -math.inf,
    "end": math.inf,
    "cycle": 1.0,
    "still": False,
    "follows": False,
    "mirrored": -1,
    "sector": _NO_SECTOR,
    "repeats": _NO_CLIP,
}


class Tracks:
    """Each attribute is a list by track number. Track 0 is for rows with no sprite.

    `use` is told which optional columns a new track needs.
    """

    NONE = _NONE
    all: list[Track]
    timing: list[Timing]
    action: list[str | None]
    first: list[float]
    end: list[float]
    """The playhead's least and greatest value."""
    cycle: list[float]
    still: list[bool]
    follows: list[bool]
    """Whether something happens to the sprite at the end."""
    mirrored: list[int]
    """What `flip_x` must be, or -1."""
    sector: list[tuple[float, ...]]
    """The vectors for which `face` changes nothing."""
    repeats: list[object]
    """A clip for which `play` has been found to change nothing."""

    def __init__(self, use: Callable[[str], object]) -> None:
        self.mirrors = False
        """Whether any track has set `flip_x`."""
        self.steers = False
        """Whether any track has been under `auto_play`."""
        self.of_sheet: dict[Sheet, list[int]] = {}
        self._use = use
        self._numbers: dict[Track, int] = {}
        self._free: list[int] = []
        self._outcomes: dict[tuple[int, Change], int] = {}
        for name, value in self.NONE.items():
            setattr(self, name, [value])

    def number(self, track: Track) -> int:
        if (number := self._numbers.get(track)) is None:
            timing = Timing(track)
            if not self._free:
                self._free.append(len(self.all))
                for name, value in self.NONE.items():
                    getattr(self, name).append(value)
            number = self._numbers[track] = self._free.pop()
            self.of_sheet.setdefault(track.sheet, []).append(number)
            self._describe(number, track, timing)
        return number

    def outcome(self, number: int, change: Change) -> int:
        """What a change leads to: twice the new track's number, plus one if it starts from its beginning."""
        try:
            return self._outcomes[number, change]
        except KeyError:
            hashable = True
        except TypeError:
            hashable = False
        found: Outcome = change[0](self.all[number], *change[1:])
        outcome = self.number(found[0]) * 2 + found[1]
        if hashable:
            self._outcomes[number, change] = outcome
        return outcome

    def renew(self, sheet: Sheet) -> dict[int, int]:
        """Follow a change to a sheet. Tracks whose timing changed get new numbers, which this returns by the old.

        Move their sprites over, then `release` the old numbers.
        """
        self._forget_outcomes()
        moved = {}
        for number in list(self.of_sheet.get(sheet, ())):
            track, self.repeats[number] = self.all[number], _NO_CLIP
            if self.timing[number].is_current(track):
                continue
            if (timing := Timing(track)).agrees_with(self.timing[number]):
                self._describe(number, track, timing)
            else:
                del self._numbers[track]
                moved[number] = self.number(track)
        return moved

    def release(self, numbers: list[int]) -> None:
        """Forget tracks that no sprite is on."""
        self._forget_outcomes()
        for number in numbers:
            track = self.all[number]
            if self._numbers.get(track) == number:
                del self._numbers[track]
            self.of_sheet[track.sheet].remove(number)
            if not self.of_sheet[track.sheet]:
                del self.of_sheet[track.sheet]
            for name, value in self.NONE.items():
                getattr(self, name)[number] = value
        self._free += numbers

    def _forget_outcomes(self) -> None:
        self._outcomes.clear()

    def _describe(self, number: int, track: Track, timing: Timing) -> None:
        self.all[number], self.timing[number] = track, timing
        self.first[number], self.end[number], self.cycle[number] = timing.first, timing.end, timing.cycle
        self.action[number] = track.action
        self.still[number] = track.request is None
        self.follows[number] = track.after is not None or bool(track.request and track.request.then is not None)
        self.mirrored[number] = -1 if track.mirrored is None else int(track.mirrored)
        self.sector[number] = _NO_SECTOR if track.facing is None or track.flipped else sector(track.facing)
        self.mirrors |= track.mirrored is not None
        self.steers |= track.auto is not None
        needs = {"paced": self.still[number], "watched": self.follows[number], "flipped": self.mirrors}
        for feature in filter(needs.get, needs):
            self._use(feature)
