"""Two sets of edits that started from the same saved file, made into one."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from flipcel.errors import FlipcelError
from flipcel.formats.addresses import Address
from flipcel.formats.common.numbered import distinct
from flipcel.formats.following import Arguments
from flipcel.formats.recipe import Recipe
from flipcel.sheet.frame import Box
from flipcel.studio.applying import applied
from flipcel.studio.art import ArtSource, Bare

Keep = Literal["mine", "theirs", "both"]
"""How to settle a clash. With "both", my clip takes another name, and of anything else theirs stays."""
_Boxes = dict[tuple[str, str], Box]
"""Each box by its name and its frame's address as JSON, which is "" for all frames."""

_SETTINGS = {
    "the cuts": ("cell", "grid", "rects", "layout", "margin", "spacing", "order", "likely_cell"),
    "the pivot": ("pivot", "pivot_px"),
    "the key colour": ("key",),
    "the layers": ("layers",),
    "the use of its pictures' own edits": ("unedited",),
}
_CLIP_PARTS = {
    "timing": ("fps", "ms"),
    **{name: (name,) for name in ("frames", "direction", "repeat", "offset")},
}


class Conflict(FlipcelError):
    """The saved file is not the one that the edits started from. `clashes` name what both have changed."""

    def __init__(self, message: str, clashes: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.clashes = clashes


def merged(art: ArtSource, base: Recipe, mine: Recipe, theirs: Recipe, keep: Keep | None) -> Recipe:
    """What either has changed from `base`. Unless `keep` says whose stays, a clash raises a `Conflict`."""
    merge = _Merge(keep)
    load = merge.parts(_SETTINGS, *(_with_cuts_spelt_alike(art, each.load) for each in (base, mine, theirs)))
    # On one cut of today's art, equal addresses mean equal pictures.
    names = {**mine.names, **theirs.names}
    base, mine, theirs = (
        applied(replace(each, load=load), art.load(load, names)).recipe for each in (base, mine, theirs)
    )
    clips = merge.clips(*(_by_name(each) for each in (base, mine, theirs)))
    boxes = merge.boxes(*(_by_name_and_frame(each) for each in (base, mine, theirs)))
    if merge.clashes and not keep:
        clashes = tuple(dict.fromkeys(merge.clashes))
        raise Conflict(f"You and it have both changed {', '.join(clashes)}. All other edits of both are kept.", clashes)
    return replace(mine, clips=clips, boxes=boxes, checksums={**theirs.checksums, **mine.checksums})


class _Merge:
    def __init__(self, keep: Keep | None) -> None:
        self._keep = keep
        self.clashes: list[str] = []

    def _value(self, label: str, base: object, mine: object, theirs: object) -> Any:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        self.clashes.append(label)
        return mine if self._keep == "mine" else theirs

    def parts(self, parts: Mapping[str, tuple[str, ...]], *sides: Arguments) -> Arguments:
        """Each part is some arguments that only make sense together."""
        result: Arguments = {}
        for label, names in parts.items():
            result |= self._value(label, *({name: side[name] for name in names if name in side} for side in sides))
        return result

    def clips(self, *sides: Mapping[str, Arguments]) -> list[Arguments]:
        _, mine, theirs = sides
        result = []
        for name in {**theirs, **mine}:
            before = len(self.clashes)
            clip = self._clip(name, *(side.get(name) for side in sides))
            if clip:
                result.append(clip)
            if self._keep == "both" and len(self.clashes) > before and "frames" in mine.get(name, {}):
                *_, other_name = distinct([*{**theirs, **mine}, name])
                result.append(mine[name] | {"name": other_name if clip else name})
        return result

    def _clip(self, name: str, *sides: Arguments | None) -> Arguments | None:
        base, mine, theirs = sides
        # Times and marks are by place, so they mix only on the same frames.
        if mine and theirs and mine.get("frames") == theirs.get("frames"):
            parts = {f"the {part} of clip {name!r}": names for part, names in _CLIP_PARTS.items()}
            marks = [(side or {}).get("marks") or {} for side in sides]
            each_mark = {f"the mark {mark!r} of clip {name!r}": (mark,) for side in marks for mark in side}
            merged_marks = {"marks": self.parts(each_mark, *marks)} if "marks" in mine | theirs else {}
            return {"name": name} | self.parts(parts, base or {}, mine, theirs) | merged_marks
        clip: Arguments | None = self._value(f"clip {name!r}", *sides)
        return clip

    def boxes(self, *sides: _Boxes) -> list[Arguments]:
        _, mine, theirs = sides
        frames: dict[tuple[str, Box, bool], list[Address]] = {}
        # A box on all frames comes first, since a later call overrides it.
        for name, frame in sorted({**theirs, **mine}, key=lambda key: bool(key[1])):
            if box := self._value(f"box {name!r}", *(side.get((name, frame)) for side in sides)):
                frames.setdefault((name, box, not frame), []).append(frame and json.loads(frame))
        return [
            {"name": name, "box": box} | ({} if is_on_all else {"frames": addresses})
            for (name, box, is_on_all), addresses in frames.items()
        ]


def _with_cuts_spelt_alike(art: ArtSource, load: Arguments) -> Arguments:
    """Detected cuts, a cell and a count of columns may all be the same cuts."""
    try:
        slicing = art.load(load).sheet.slicing if isinstance(art, Bare) else None
    except FlipcelError:
        return load
    if slicing is None:
        return load
    return slicing.options | {name: value for name, value in load.items() if name not in _SETTINGS["the cuts"]}


def _by_name(recipe: Recipe) -> dict[str, Arguments]:
    """One call for each clip, though a file that was written by hand may have several."""
    clips: dict[str, Arguments] = {}
    for call in recipe.clips:
        retimed = _CLIP_PARTS["timing"] if call.keys() & _CLIP_PARTS["timing"] else ()
        earlier = {name: value for name, value in clips.get(call["name"], {}).items() if name not in retimed}
        clips[call["name"]] = earlier | call
    return clips


def _by_name_and_frame(recipe: Recipe) -> _Boxes:
    boxes: _Boxes = {}
    for call in recipe.boxes:
        name, frames = call["name"], call.get("frames")
        if frames is None:
            boxes = {key: box for key, box in boxes.items() if key[0] != name}
        boxes |= {(name, frame): call["box"] for frame in ([""] if frames is None else map(json.dumps, frames))}
    return boxes
