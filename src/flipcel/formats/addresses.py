"""Addresses of frames that outlast changes to the art, for the studio's file.

A frame belongs to a group: a row of a grid, one of the art's clips, its own name, or else the whole sheet. Its address
is `[row, column]`, `[clip, place]`, the name, or its number. A group's checksums, one for each picture, tell later
which pictures have moved, whatever kind of cut made the frames then and makes them now.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from flipcel.arguments import whole
from flipcel.errors import FlipcelError
from flipcel.formats.fit import checksum_of
from flipcel.sheet import Frame, Sheet
from flipcel.sheet.clip import ClipTable

Address = Any
"""One of the four forms above, as JSON gives it."""

IMAGE = "image"
"""The entry among the checksums that has a cut image's size, and a checksum of its cuts: `96x16 4012140204`."""


class Checksum(NamedTuple):
    """What is stored of a picture, as `frame:art`, with a `*` if it is shared."""

    frame: str
    """Of the whole frame."""
    art: str | None
    """Of the art alone, wherever it lies in its frame. It is "" for an empty frame, and None before version 3."""
    is_shared: bool
    """Whether it was empty or on the sheet twice, so that to find it elsewhere proves no move."""

    @classmethod
    def of(cls, written: str) -> "Checksum":
        frame, colon, art = written.removesuffix("*").partition(":")
        return cls(frame, art if colon else None, written.endswith("*"))

    def __str__(self) -> str:
        return self.frame + ("" if self.art is None else f":{self.art}") + "*" * self.is_shared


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
        self.clips = ClipTable(clip for clip in sheet.all_clips if not (clip.inferred and sheet.slicing))
        """The art's own clips. The rows of a cut image are not among them."""
        self.groups: dict[str, Sequence[int]] = {"sheet": range(len(sheet))}
        """Each group's frame numbers."""
        self.groups |= {
            f"clip {name}": clip.frames for clip in self.clips.every() for name in (clip.name, *clip.aliases)
        }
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
            best += [f"clip {name}" for name in self.clips]
        found: dict[int, Position] = {}
        for group in [*best, "sheet"]:
            for place, number in enumerate(self.groups[group]):
                found.setdefault(number, Position(group, place))
        return [found[number] for number in range(len(self._frames))]

    @cached_property
    def of_frames(self) -> list[Address]:
        """Each frame's address."""
        return [position.address for position in self.positions]

    def drawn(self, group: str) -> list[int]:
        """A group's frames that have art."""
        return [number for number in self.groups[group] if not self._frames[number].empty]

    def checksums_of(self, groups: Iterable[str]) -> dict[str, str]:
        """What to store for these groups, so that `followed` can find their pictures again."""

        def written(number: int) -> str:
            frame, art = self._checksum(number), self._art_checksum(number)
            return str(Checksum(frame, art, len(self._holders[frame]) > 1 or not art))

        checksums = {group: " ".join(map(written, self._filled(group))) for group in groups}
        return checksums | {IMAGE: self._image} if checksums and self._image else checksums

    def found(self, picture: Checksum) -> int | None:
        """The one frame that shows the picture, however it is framed now."""
        holders = self._holders.get(picture.frame) or self._art_holders.get(picture.art or "") or []
        return holders[0] if len(holders) == 1 else None

    def shows(self, number: int, picture: Checksum) -> bool:
        """Whether that frame is the picture."""
        return self._checksum(number) == picture.frame

    def is_recut(self, image: str | None) -> bool:
        """Whether only the cuts differ from an `IMAGE` entry. That is the user's doing, and no change of the art."""
        return bool(image and self._image and image != self._image and image.split()[:1] == self._image.split()[:1])

    def followed(self, group: str, pictures: Sequence[Checksum], image: str | None) -> list[Position | None]:
        """Where a group's `pictures` are now. None for one that is gone or in doubt. `image` is their `IMAGE` entry."""
        if not pictures or [each.frame for each in pictures] == self._checksums_in(group):
            return [Position(group, place) for place in range(len(pictures))]
        old = self._reframed(pictures)
        # Only a picture that was on the sheet once proves anything by turning up elsewhere.
        certain = [None if picture.is_shared else each for picture, each in zip(pictures, old, strict=True)]
        found = [self.positions[self._holders[each][0]] if each in self._holders else None for each in certain]
        moved = [each if each and self._may_succeed(group, each.group) else None for each in found]
        group = self._successor(group, certain, moved)
        same, redrawn = _paired(old, self._checksums_in(group))
        if self.is_recut(image):
            redrawn = {place: place for place in set(range(len(old))) - set(same.values())}
        elif self._may_have_slid(image):
            redrawn = self._held_in_place(group, same, redrawn)

        def now(place: int) -> Position | None:
            if place in same:
                return Position(group, same[place])
            if place in redrawn and not moved[place]:
                return Position(group, redrawn[place])
            return found[place]

        return list(map(now, range(len(old))))

    def _successor(self, group: str, certain: Sequence[str | None], moved: Sequence[Position | None]) -> str:
        """The group that most of its pictures have moved to, if it has kept none. Otherwise the group itself."""
        homes = Counter(each.group for each in moved if each)
        if not homes or set(certain) & set(self._checksums_in(group)):
            return group
        home, count = homes.most_common(1)[0]
        return home if 2 * count > sum(map(bool, certain)) else group

    @cached_property
    def _image(self) -> str | None:
        return image_entry(self._slicing.image_size, checksum_of(self._slicing)) if self._slicing else None

    def _reframed(self, pictures: Sequence[Checksum]) -> list[str]:
        """The pictures' checksums as they are now, for art that has come to lie in a frame of another shape."""
        old = {each.frame for each in pictures}

        def now(picture: Checksum) -> str:
            if picture.frame in self._holders or not picture.art:
                return picture.frame
            others = {self._checksum(number) for number in self._art_holders.get(picture.art, ())} - old
            return others.pop() if len(others) == 1 else picture.frame

        return list(map(now, pictures))

    def _may_have_slid(self, image: str | None) -> bool:
        """Rectangles do not grow with their image, so once it has another shape, art may have slid out of them all."""
        size = re.match(r"(\d{1,9})x(\d{1,9})", image or "")
        if not size or not self._slicing or self._slicing.grid:
            return False
        width, height = self._slicing.image_size
        return int(size[1]) * height != int(size[2]) * width

    def _held_in_place(self, group: str, same: Mapping[int, int], redrawn: Mapping[int, int]) -> dict[int, int]:
        """The redrawn pictures that have an unchanged one after them in their row, which shows that nothing slid."""
        assert self._slicing
        frames = self.groups.get(group, ())
        row_of = {number: row for row, numbers in enumerate(self._slicing.rows) for number in numbers}
        last = {row_of[frames[now]]: now for now in sorted(same.values())}
        return {place: now for place, now in redrawn.items() if now < last.get(row_of[frames[now]], -1)}

    def _may_succeed(self, group: str, other: str) -> bool:
        """Whether pictures in `other` were renamed or renumbered from `group`, and not just kept as a spare copy."""
        is_renumbered = re.sub(r"\d+", "", group) == re.sub(r"\d+", "", other)
        return bool(self._slicing) or group not in self.groups or is_renumbered

    def _filled(self, group: str) -> list[int]:
        """A group's frames, less the empty cells that end a row."""
        frames = list(self.groups.get(group, ()))
        while frames and group.startswith("row ") and self._frames[frames[-1]].empty:
            frames.pop()
        return frames

    def _checksums_in(self, group: str) -> list[str]:
        return [self._checksum(number) for number in self._filled(group)]

    def _checksum(self, number: int) -> str:
        if number not in self._checksums:
            frame = self._frames[number]
            self._checksums[number] = _crc((*frame.size, *frame.bounds), frame)
        return self._checksums[number]

    def _art_checksum(self, number: int) -> str:
        frame = self._frames[number]
        return _crc(frame.bounds[2:], frame) if frame.bounds[2] else ""

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        return _by_checksum(map(self._checksum, range(len(self._frames))))

    @cached_property
    def _art_holders(self) -> dict[str, list[int]]:
        return _by_checksum(map(self._art_checksum, range(len(self._frames))))


def image_entry(size: tuple[int, int], cuts: int) -> str:
    """See `IMAGE`."""
    return f"{size[0]}x{size[1]} {cuts}"


def _crc(measures: Iterable[int], frame: Frame) -> str:
    start = zlib.crc32(repr([int(each) for each in measures]).encode())
    return f"{zlib.crc32(frame.trimmed.tobytes(), start):08x}"


def _by_checksum(checksums: Iterable[str]) -> dict[str, list[int]]:
    holders: dict[str, list[int]] = {}
    for number, checksum in enumerate(checksums):
        if checksum:
            holders.setdefault(checksum, []).append(number)
    return holders


def _paired(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Old places to new ones: first for the pictures that are unchanged, then for those that were redrawn."""
    runs = _runs(old, new)
    same: dict[int, int] = {}
    for kind, before, after in runs:
        if kind == "equal":
            same.update(zip(before, after, strict=True))
    free = defaultdict(list)
    for now in sorted(set(range(len(new))) - set(same.values()), reverse=True):
        free[new[now]].append(now)
    for place, checksum in enumerate(old):
        if place not in same and free[checksum]:
            same[place] = free[checksum].pop()
    # New pictures stand for old ones only if the run is as long or has grown at the group's end, and none of it moved.
    taken = set(same.values())
    redrawn: dict[int, int] = {}
    for kind, before, after in runs:
        fits = len(before) == len(after) or (len(before) < len(after) and after[-1] == len(new) - 1)
        if kind == "replace" and fits and taken.isdisjoint(after) and same.keys().isdisjoint(before):
            redrawn.update(zip(before, after, strict=False))
    return same, redrawn


def _runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[str, Sequence[int], Sequence[int]]]:
    """Each stretch's kind of change, as difflib names it, with its old places and its new ones."""
    if len(old) != len(new):
        return [(kind, range(a, b), range(c, d)) for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()]
    steps = groupby(range(len(old)), lambda place: "equal" if old[place] == new[place] else "replace")
    stretches = [(kind, list(places)) for kind, places in steps]
    return [(kind, places, places) for kind, places in stretches]
