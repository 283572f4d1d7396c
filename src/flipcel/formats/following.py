"""The studio's clips and boxes, carried from the art that they were made for to the art as it is now.

An edit goes in with addresses and comes out with frame numbers. A frame that cannot be found comes out as
`{"was": address, "checksum": ...}`, which may go in again, and is found if its picture is back. A frame that goes in
as None is left out. Only the studio's page holds those two: it saves no edit that has them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from flipcel.arguments import text
from flipcel.errors import FlipcelError, naming
from flipcel.formats.addresses import IMAGE, Address, Addresses, Checksum, Position
from flipcel.sheet import Clip
from flipcel.sheet.clip import offsets_of, parse_marks
from flipcel.sheet.time import to_ms

Arguments = dict[str, Any]


class Loss(NamedTuple):
    """A frame that an edit needs and cannot find."""

    frame: Arguments
    message: str


class Follower:
    """`checksums` are those of the art when the edits were made."""

    def __init__(self, addresses: Addresses, checksums: Mapping[str, str]) -> None:
        self._addresses = addresses
        written = {group: text(each, "a list of checksums") for group, each in checksums.items()}
        self._image = written.pop(IMAGE, None)
        self._checksums = {group: list(map(Checksum.of, each.split())) for group, each in written.items()}
        self._followed: dict[str, list[Position | None]] = {}
        self._declared: set[str] = set()
        """Clips whose frames an earlier edit has listed, so that they are no longer the art's."""

    def clip(self, edit: Arguments) -> Arguments:
        """`add_clip`'s arguments. With no `frames`, they change a clip of the art's, whatever frames it has now.

        A clip that played all of a row, a tag or a sheet in order plays the frames that it has gained too.
        """
        with naming(f"clip {edit['name']!r}"):
            if edit.get("frames") is not None:
                followed = self._own_clip(edit)
                self._declared.add(edit["name"])
                return followed
            return edit if edit["name"] in self._declared else self._changed_clip(edit)

    def _own_clip(self, edit: Arguments) -> Arguments:
        edit = _only(edit | {"frames": as_list(edit["frames"])}, lambda frame: frame is not None)
        addresses = edit["frames"]
        edit = edit | {"frames": [self._frame(each) for each in addresses]}
        if whole := self._all_of_group(addresses):
            edit = _with_frames(edit, whole)
        return _with_marks(edit, lambda at: self._place(at, edit["frames"]))

    def _changed_clip(self, edit: Arguments) -> Arguments:
        edit = self._moved_with_clip(edit) if f"clip {edit['name']}" in self._checksums else dict(edit)
        own = self._addresses.clips.get(edit["name"])
        if own is None:
            return edit
        return _with_marks(_with_own_values(edit, own) | {"name": own.name}, lambda at: self._place(at, own.frames))

    def box(self, edit: Arguments) -> Arguments:
        """`add_box`'s arguments. A box that was on all of a clip or a row is on the frames that it has gained too."""
        if edit.get("frames") is None:
            return edit
        with naming(f"box {edit['name']!r}"):
            by_group = defaultdict(list)
            for each in as_list(edit["frames"]):
                if each is not None:
                    by_group["" if is_lost(each) else Position.of(each).group].append(each)
            frames: list[Any] = []
            for group, addresses in by_group.items():
                is_clip = group.startswith("clip ") and group in self._addresses.groups
                count = len(set(map(Position.of, addresses))) if is_clip else 0
                is_whole = count > 1 and count == len(self._now(group))
                whole = self._addresses.groups[group] if is_whole else self._all_of_group(addresses, in_order=False)
                frames += whole or map(self._frame, addresses)
            return edit | {"frames": frames}

    def _all_of_group(self, addresses: Sequence[Address], in_order: bool = True) -> list[int] | None:
        """If these were all the pictures of one group, and all are still together, that group's frames of today."""
        if len(addresses) < 2 or any(map(is_lost, addresses)):
            return None
        positions = list(map(Position.of, addresses))
        group = positions[0].group
        drawn = [Position(group, place) for place, each in enumerate(self._checksums.get(group, ())) if each.art != ""]
        if drawn != (positions if in_order else sorted(positions)):
            return None
        now = [self._now(group)[each.place] for each in positions]
        homes = {each.group if each else "" for each in now}
        if len(homes) > 1 or (home := homes.pop()) not in self._addresses.groups:
            return None
        numbers, frames = [self._addresses.number_at(each) for each in now], self._addresses.drawn(home)
        return frames if len(set(numbers) & set(frames)) == len(numbers) else None

    def _now(self, group: str) -> list[Position | None]:
        if group not in self._followed:
            self._followed[group] = self._addresses.followed(group, self._checksums.get(group, ()), self._image)
        return self._followed[group]

    def _frame(self, address: Address) -> int | Arguments:
        if is_lost(address):
            number = self._addresses.number_at(Position.of(address.get("was")))
            if written := address.get("checksum"):
                picture = Checksum.of(text(written, "a checksum"))
                if number is None or not self._addresses.shows(number, picture):
                    number = None if picture.is_shared else self._addresses.found(picture)
            return dict(address) if number is None else number
        position = Position.of(address)
        now = self._now(position.group)
        number = self._addresses.number_at(now[position.place] if 0 <= position.place < len(now) else position)
        return self._lost(position) if number is None else number

    def _lost(self, position: Position) -> Arguments:
        old = self._checksums.get(position.group, ())
        is_cut_away = self._addresses.is_recut(self._image) and self._addresses.number_at(position) is None
        is_known = 0 <= position.place < len(old) and not is_cut_away
        return {"was": position.address, "checksum": str(old[position.place]) if is_known else None}

    def _place(self, at: Any, frames: Sequence[object]) -> Any:
        """A mark is at a place in its clip or, while it is being mended, at a frame's address."""
        if not isinstance(at, dict | list | str):
            return at
        if (frame := self._frame(at)) in frames:
            return frames.index(frame)
        return at if is_lost(at) else {"was": at, "checksum": None}

    def _moved_with_clip(self, edit: Arguments) -> Arguments:
        """The edit with each time, offset and mark at the place where its picture is now."""
        group = f"clip {edit['name']}"
        now = self._now(group)
        groups = self._addresses.groups
        homes = {each.group for each in now if each}
        renamed = [each for each in homes if each.startswith("clip ") and len(groups[each]) == len(now)]
        if group in groups:
            home = group
        elif renamed and len(homes) == 1:
            home = renamed[0]
        else:
            raise FlipcelError("the art no longer has this clip; in flipcel studio, give it the new name or drop it")
        places = {place: each.place for place, each in enumerate(now) if each and each.group == home}
        moved = edit | {"name": home.removeprefix("clip ")}
        for name, values in _for_each_place(edit):
            known = {places[place]: value for place, value in enumerate(values) if place in places}
            moved[name] = [known.get(place) for place in range(len(groups[home]))]

        def mark_moved(at: Any) -> Any:
            if not isinstance(at, int):
                return at
            return places[at] if at in places else self._lost(Position(group, at))

        return _with_marks(moved, mark_moved)


def is_lost(frame: object) -> bool:
    return isinstance(frame, dict)


def losses(edit: Arguments) -> list[Loss]:
    """What a followed edit could not find."""
    owner = f"{'box' if 'box' in edit else 'clip'} {edit['name']!r}"
    found = []
    for frame in filter(is_lost, edit.get("frames") or ()):
        was = Position.of(frame["was"])
        cause = f"the picture that was the {was} is gone" if frame.get("checksum") else f"no {was} is in the art"
        found.append(Loss(frame, f"{owner}: {cause}"))
    for mark, places in _marks(edit).items():
        for frame in filter(is_lost, places):
            was = Position.of(frame["was"])
            found.append(Loss(frame, f"{owner}: mark {mark!r} was on the {was}, and that picture has left the clip"))
    return found


def without_losses(edit: Arguments) -> Arguments:
    """The part of a followed edit that still fits the art."""
    edit = _with_marks(edit, lambda at: None if is_lost(at) else at)
    return edit if edit.get("frames") is None else _only(edit, lambda frame: not is_lost(frame))


def _only(edit: Arguments, keep: Callable[[Any], bool]) -> Arguments:
    """The edit with only some of its frames, and their times, offsets and marks."""
    kept = [place for place, frame in enumerate(edit["frames"]) if keep(frame)]
    if len(kept) == len(edit["frames"]):
        return dict(edit)
    places = {place: now for now, place in enumerate(kept)}
    lists = [("frames", edit["frames"]), *_for_each_place(edit)]
    edit = edit | {name: [each for place, each in enumerate(values) if place in places] for name, values in lists}
    return _with_marks(edit, lambda at: places.get(at) if isinstance(at, int) else at)


def _with_frames(edit: Arguments, frames: Sequence[object]) -> Arguments:
    """The edit on more frames, or in another order. A new frame takes the time and offset of the one before it."""
    old = edit["frames"]
    if old == frames:
        return edit
    was, now = ({frame: place for place, frame in enumerate(each)} for each in (old, frames))
    models = list(accumulate(frames, lambda last, frame: was.get(frame, last), initial=0))[1:]
    lists = {name: [each[place] for place in models] for name, each in _for_each_place(edit) if len(each) == len(old)}
    edit = edit | lists | {"frames": list(frames)}
    return _with_marks(edit, lambda at: now[old[at]] if isinstance(at, int) and 0 <= at < len(old) else at)


def _with_own_values(edit: Arguments, clip: Clip) -> Arguments:
    """The edit with the art's time or offset wherever its lists have None."""
    own: dict[str, Sequence[object]] = {"ms": list(map(to_ms, clip.flicks)), "offset": offsets_of(clip)}
    return edit | {
        name: [default if each is None else each for each, default in zip(values, own[name], strict=True)]
        for name, values in _for_each_place(edit)
        if len(values) == len(clip.frames)
    }


def _for_each_place(edit: Arguments) -> Iterator[tuple[str, list[Any]]]:
    """The arguments that have a value for each place. One offset for all is a tuple."""
    return ((name, edit[name]) for name in ("ms", "offset") if isinstance(edit.get(name), list))


def _marks(edit: Arguments) -> dict[str, list[Any]]:
    marks = edit.get("marks") or {}
    return {mark: as_list(at) for mark, at in (marks if isinstance(marks, dict) else parse_marks(marks)).items()}


def _with_marks(edit: Arguments, move: Callable[[Any], Any]) -> Arguments:
    """The edit with each mark moved. One that is at None, before or after, is left out."""
    if not edit.get("marks"):
        return edit
    moved = {mark: [move(at) for at in places if at is not None] for mark, places in _marks(edit).items()}
    kept = {mark: [at for at in places if at is not None] for mark, places in moved.items()}
    return edit | {"marks": {mark: places for mark, places in kept.items() if places or not edit["marks"][mark]}}


def as_list(value: object) -> list[Any]:
    """Frames and marks may be given as one value or as a list."""
    return value if isinstance(value, list) else [value]
