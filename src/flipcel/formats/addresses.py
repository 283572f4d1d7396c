"""Addresses of frames that outlast changes to the art, for the studio's file.

A frame belongs to a group: a row of a grid, one of the art's clips, its own name, or else the whole sheet. Its address
is `[row, column]`, `[clip, place]`, the name, or its number. A group's checksums, one for each picture, tell later
which pictures have moved.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

from flipcel.arguments import whole
from flipcel.errors import FlipcelError
from flipcel.sheet import Sheet

Address = Any

SHARED = "*"
"""Ends the checksum of a picture that is empty or was on the sheet twice. To find it elsewhere proves no move."""


class Position(NamedTuple):
    """A frame's place in a group. Groups are named `row 2`, `clip Attack`, `frame walk1.png` and `sheet`."""

    group: str
    place: int

    @classmethod
    def of(cls, address: Address) -> "Position":
        if isinstance(address, str):
            return cls(f"frame {address}", 0)
        if not isinstance(address, list | tuple):
            return cls("sheet", whole(address, "a frame number"))
        if len(address) != 2:
            raise FlipcelError(f"{address!r:.60} is no frame; give [row, column], [clip, place], a name or a number")
        start, place = address
        group = f"clip {start}" if isinstance(start, str) else f"row {whole(start, 'a row')}"
        return cls(group, whole(place, "a column or a place"))

    @property
    def address(self) -> Address:
        kind, _, name = self.group.partition(" ")
        if kind in ("row", "clip"):
            return [int(name) if kind == "row" else name, self.place]
        return name if kind == "frame" else self.place

    def __str__(self) -> str:
        kind, _, name = self.group.partition(" ")
        if kind == "row":
            return f"frame at row {name}, column {self.place}"
        return f"frame {self.place} of {name!r}" if kind == "clip" else f"frame {self.address!r}"


class Addresses:
    """The groups of a sheet as the art has it, before any edit."""

    def __init__(self, sheet: Sheet) -> None:
        self._frames, self._slicing = sheet.frames, sheet.slicing
        self._checksums: dict[int, str] = {}
        self.clips = {name: clip for name, clip in sheet.clips.items() if not (clip.inferred and sheet.slicing)}
        """The art's own clips. The rows of a cut image are not among them."""
        self.groups: dict[str, Sequence[int]] = {"sheet": range(len(sheet))}
        """Each group's frame numbers."""
        self.groups |= {f"clip {name}": clip.frames for name, clip in self.clips.items()}
        if sheet.slicing:
            self.groups |= {f"row {row}": frames for row, frames in enumerate(sheet.rows)}
        else:
            named = [(frame.name, number) for number, frame in enumerate(sheet) if frame.name is not None]
            self.groups |= {f"frame {name}": [number] for name, number in reversed(named)}

    def number_at(self, position: Position | None) -> int | None:
        """The frame's number, if there is such a frame."""
        frames = self.groups.get(position.group, ()) if position else ()
        return frames[position.place] if position and 0 <= position.place < len(frames) else None

    @cached_property
    def positions(self) -> list[Position]:
        """For each frame, its position in the group that is likeliest to keep it."""
        if self._slicing:
            best = [group for group in self.groups if group.startswith("row ") and self._slicing.grid]
        else:
            # A tag goes before a name, since Aseprite's names only count the frames.
            declared = sorted((len(clip.frames), name) for name, clip in self.clips.items() if not clip.inferred)
            best = [f"clip {name}" for _, name in declared]
            best += [group for group in self.groups if group.startswith("frame ")]
        found: dict[int, Position] = {}
        for group in [*best, "sheet"]:
            for place, number in enumerate(self.groups[group]):
                found.setdefault(number, Position(group, place))
        return [found[number] for number in range(len(self._frames))]

    @cached_property
    def of_frames(self) -> list[Address]:
        """Each frame's address."""
        return [position.address for position in self.positions]

    def checksum(self, number: int) -> str:
        """Tells one picture from another."""
        if number not in self._checksums:
            frame = self._frames[number]
            start = zlib.crc32(repr([int(each) for each in (*frame.size, *frame.bounds)]).encode())
            self._checksums[number] = f"{zlib.crc32(frame.trimmed.tobytes(), start):08x}"
        return self._checksums[number]

    def checksums_of(self, groups: Sequence[str]) -> dict[str, str]:
        """What to store for these groups, so that `followed` can find their pictures again."""

        def written(number: int) -> str:
            is_shared = len(self._holders[self.checksum(number)]) > 1 or self._frames[number].empty
            return self.checksum(number) + SHARED * is_shared

        # The user draws rectangles, so nothing in the art can renumber them.
        kept = [group for group in groups if group != "sheet" or not self._slicing]
        return {group: " ".join(map(written, self._filled(group))) for group in kept}

    def followed(self, group: str, written: Sequence[str]) -> list[Position | None]:
        """Where the pictures with the group's `written` checksums are now. None for one that is gone or in doubt."""
        old = [each.removesuffix(SHARED) for each in written]
        if not old or old == self._checksums_in(group):
            return [Position(group, place) for place in range(len(old))]
        found = [self.positions[self._holders[each][0]] if each in self._holders else None for each in written]
        moved = [each if each and self._may_succeed(group, each.group) else None for each in found]
        successors = Counter(each.group for each in moved if each)
        if successors and not set(written) & set(self._checksums_in(group)):
            successor, count = successors.most_common(1)[0]
            group = successor if 2 * count > sum(not each.endswith(SHARED) for each in written) else group
        same, redrawn = (
            {place: Position(group, now) for place, now in pairs.items()}
            for pairs in _paired(old, self._checksums_in(group))
        )
        return [same.get(place) or moved[place] or redrawn.get(place) or found[place] for place in range(len(old))]

    def _may_succeed(self, group: str, other: str) -> bool:
        """Whether pictures in `other` were renamed or renumbered from `group`, and not just kept as a spare copy."""
        return group not in self.groups or re.sub(r"\d+", "", group) == re.sub(r"\d+", "", other)

    def _filled(self, group: str) -> list[int]:
        """A group's frames, less the empty cells that end a row."""
        frames = list(self.groups.get(group, ()))
        while frames and group.startswith("row ") and self._frames[frames[-1]].empty:
            frames.pop()
        return frames

    def _checksums_in(self, group: str) -> list[str]:
        return [self.checksum(number) for number in self._filled(group)]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders: dict[str, list[int]] = {}
        for number in range(len(self._frames)):
            holders.setdefault(self.checksum(number), []).append(number)
        return holders


def _paired(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Old places to new ones: first for the pictures that are unchanged, then for those that were redrawn."""
    if len(old) == len(new):
        same = {place: place for place in range(len(old)) if old[place] == new[place]}
        changed = [(range(len(old)), range(len(new)))]
    else:
        runs = [(kind, range(a, b), range(c, d)) for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()]
        same = {place: now for kind, *run in runs if kind == "equal" for place, now in zip(*run, strict=True)}
        changed = [(before, after) for kind, before, after in runs if kind == "replace"]
    free = defaultdict(list)
    for now in sorted(set(range(len(new))) - set(same.values()), reverse=True):
        free[new[now]].append(now)
    same |= {place: free[each].pop() for place, each in enumerate(old) if place not in same and free[each]}
    unclaimed = {now for places in free.values() for now in places}
    # A run of new pictures stands for the old ones only if it is as long, or has grown at the group's end.
    alike = [(a, b) for a, b in changed if len(a) == len(b) or (len(a) < len(b) and b.stop == len(new))]
    return same, {place: now for run in alike for place, now in zip(*run, strict=False) if now in unclaimed}
