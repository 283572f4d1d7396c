"""The page's edits, tried one by one on the art as it is now, and then addressed to that art."""

from dataclasses import dataclass, field, replace

from flipcel.errors import FlipcelError
from flipcel.formats.addresses import Addresses
from flipcel.formats.folder_clips import short_names
from flipcel.formats.following import Arguments, Follower, Loss, is_lost, losses
from flipcel.formats.recipe import Call, Recipe
from flipcel.sheet import Clip
from flipcel.sheet.time import FLICKS
from flipcel.studio.art import Cut

_SAME_TIME = FLICKS // 1_000_000
"""The page rounds times to microseconds."""


@dataclass
class Applied:
    """What came of the edits."""

    recipe: Recipe
    """The same edits, with the addresses and checksums of today's art."""
    calls: list[Call] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    failed: list[int] = field(default_factory=list)
    """Which edits the problems are in, counting the clips first and then the boxes."""
    broken: list[str] = field(default_factory=list)
    """The clips that could not be made."""
    mending: list[str] = field(default_factory=list)
    """Those, and the clips that were made without a lost frame or mark."""


def applied(recipe: Recipe, cut: Cut) -> Applied:
    """Add to the cut's sheet all that can be added, so that the user sees the rest while mending what cannot."""
    addresses, names = cut.addresses, short_names(cut.sheet)
    follower, result = Follower(addresses, recipe.checksums), Applied(recipe)
    edits: list[Arguments] = []
    groups: set[str] = set()
    for number, edit in enumerate([*recipe.clips, *recipe.boxes]):
        is_clip = "box" not in edit
        lost = []
        try:
            followed = follower.clip(edit) if is_clip else follower.box(edit)
            lost = losses(followed)
            result.losses += lost
            if lost and is_clip:
                result.mending.append(followed["name"])
            edit = _addressed(followed, addresses, groups)
            made = Call.of(followed).on(cut.sheet)
            if is_clip and not lost and all(each["name"] != edit["name"] for each in edits):
                followed = _changes_only(followed, made, addresses.clips.get(followed["name"]))
                edit = _with_own_times(_addressed(followed, addresses, groups), made, addresses)
            result.calls.append(Call.of(_named(followed, addresses)))
        except FlipcelError as error:
            if is_clip:
                result.broken.append(edit["name"])
                result.mending.append(edit["name"])
            if not lost:
                result.problems.append(str(error))
                result.failed.append(number)
        edits.append(edit)
    clips, boxes = edits[: len(recipe.clips)], edits[len(recipe.clips) :]
    # A clip of the art's keeps its checksums once it is gone: they are what says that an edit belonged to it.
    owners = {f"clip {edit['name']}" for edit in clips if edit.get("frames") is None}
    gone = {group: old for group, old in recipe.checksums.items() if group in owners - addresses.groups.keys()}
    checksums = gone | addresses.checksums_of(sorted((groups | owners) & addresses.groups.keys()))
    result.recipe = replace(recipe, clips=clips, boxes=boxes, checksums=checksums, names=names)
    return result


def _addressed(edit: Arguments, addresses: Addresses, groups: set[str]) -> Arguments:
    """A followed edit with addresses for its frame numbers. Their groups are added to `groups`."""
    if edit.get("frames") is None:
        return edit
    used = {addresses.positions[frame].group for frame in edit["frames"] if not is_lost(frame)}
    if len(used) > 1 and all(each.startswith("row ") for each in used) and edit["frames"] == addresses.drawn("sheet"):
        groups.add("sheet")  # By their numbers, all the frames of a grid can be followed as one group.
        return edit
    groups.update(used)
    return edit | {"frames": [frame if is_lost(frame) else addresses.of_frames[frame] for frame in edit["frames"]]}


def _named(edit: Arguments, addresses: Addresses) -> Arguments:
    """A followed edit with names for the frames that go by one, since in Python too they outlast numbers."""
    if edit.get("frames") is None:
        return edit
    pairs = zip(_addressed(edit, addresses, set())["frames"], edit["frames"], strict=True)
    return edit | {"frames": [address if isinstance(address, str) else number for address, number in pairs]}


def _changes_only(edit: Arguments, made: Clip, own: Clip | None) -> Arguments:
    """The edit without what the art's `own` clip, or any new clip, has anyway. What is left out follows the art."""
    base = own or Clip(made.name, made.frames, made.flicks)
    same = {"direction": made.direction == base.direction, "repeat": made.repeat == base.repeat}
    same["offset"] = not base.offsets and not any(map(any, made.offsets))
    same["marks"] = not base.marks and not made.marks
    if own and made.frames == own.frames:
        is_own_timing = all(_own_times(made, own))
        same |= {"frames": True, "ms": is_own_timing, "fps": is_own_timing, "marks": made.marks == own.marks}
        same["offset"] |= made.offsets == own.offsets
    return {name: value for name, value in edit.items() if not same.get(name)}


def _with_own_times(edit: Arguments, made: Clip, addresses: Addresses) -> Arguments:
    """A change to the art's clip, with None for each time that is the art's, so that the artist can still retime it."""
    own = addresses.clips.get(edit["name"])
    if not own or "frames" in edit or not isinstance(edit.get("ms"), list):
        return edit
    return edit | {"ms": [None if is_own else ms for ms, is_own in zip(edit["ms"], _own_times(made, own), strict=True)]}


def _own_times(made: Clip, own: Clip) -> list[bool]:
    return [abs(mine - theirs) <= _SAME_TIME for mine, theirs in zip(made.flicks, own.flicks, strict=True)]
