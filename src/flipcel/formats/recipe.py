"""The studio's saved file: a `load` call on some art, then `add_clip` and `add_box` calls, as JSON."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from flipcel.arguments import whole
from flipcel.errors import FlipcelError, naming, unknown
from flipcel.files import read_bytes
from flipcel.formats import loading
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.sheet import Sheet

VERSION = 1
SUFFIX = ".flipcel.json"

_LOAD = ("cell", "grid", "rects", "margin", "spacing", "order", "key", "pivot", "pivot_px", "layers")
_CLIP = ("name", "frames", "fps", "ms", "direction", "repeat", "offset", "marks")
_BOX = ("name", "box", "frames")
_POINTS = ("cell", "grid", "rects", "pivot", "pivot_px", "offset", "box")

Arguments = dict[str, Any]


class Call(NamedTuple):
    """A call to one of a sheet's methods, which can be made or written out."""

    method: str
    args: tuple[Any, ...]
    options: Mapping[str, Any] = {}

    def on(self, sheet: Sheet) -> Any:
        return getattr(sheet, self.method)(*self.args, **self.options)


@dataclass(frozen=True)
class Recipe:
    """`art` is a path from the saved file's folder. The rest are the arguments of each call, by their own names."""

    art: str
    load: Arguments = field(default_factory=dict)
    clips: Sequence[Arguments] = ()
    boxes: Sequence[Arguments] = ()

    @classmethod
    def from_record(cls, record: Any) -> "Recipe":
        """Check the shape of what JSON gave. The calls check their own values."""
        with parsing("the studio's file"):
            if whole(record["flipcel_studio"], "flipcel_studio", 1) > VERSION:
                raise FlipcelError(
                    f"it is in version {record['flipcel_studio']} of the studio's format, and this release reads up to "
                    f"{VERSION}; upgrade flipcel"
                )
            art = _fields(record, ("flipcel_studio", "art", "load", "clips", "boxes"), "art")["art"]
            if not isinstance(art, str) or PureWindowsPath(art).anchor:
                raise FlipcelError(f"its art is {art!r:.80}; give a path from this file's own folder")
            return cls(
                art,
                _fields(record.get("load", {}), _LOAD),
                [_fields(each, _CLIP, "name") for each in record.get("clips", ())],
                [_fields(each, _BOX, "name", "box") for each in record.get("boxes", ())],
            )

    @classmethod
    def from_source(cls, source: Source) -> "Recipe":
        with parsing("the JSON"):
            return cls.from_record(json.loads(source.text))

    def record(self) -> dict[str, Any]:
        """The file's content, as values that JSON can hold."""
        return {"flipcel_studio": VERSION, **vars(self)}

    def text(self) -> str:
        """The file's content, with a line a call, so that changes read well in version control."""
        return "{\n" + ",\n".join(f'  "{key}": {_lines(value)}' for key, value in self.record().items()) + "\n}\n"

    def calls(self) -> list[Call]:
        """What is done to the sheet once it is loaded."""
        clips = [_call("add_clip", each, "name", "frames") for each in self.clips]
        return clips + [_call("add_box", each, "name", "box") for each in self.boxes]

    def find_art(self, owner: Path) -> Path:
        """The file or folder that the saved file at `owner` refers to."""
        place = owner.parent / self.art
        if place.is_dir():
            return place
        place = find_companion(self.art, owner)
        # With these two refusals no chain of files leads back here, since a folder's reader passes over .json files.
        if place.suffix.lower() == ".json" and loading.reader_for(Source(read_bytes(place), place)) == "recipe":
            raise FlipcelError(f"its art, {self.art!r}, is a studio file too; name the art itself")
        return place


def read(source: Source, options: Options) -> Sheet:
    """Open the art, and make the calls."""
    if source.path is None or source.path.suffix.lower() != ".json":
        raise FlipcelError(f"this is a studio file; keep it beside its art, under a name that ends in {SUFFIX}")
    options.refuse_all_but(because="a studio file states its own slicing; change it in flipcel studio")
    recipe = Recipe.from_source(source)
    sheet = loading.load(recipe.find_art(source.path), **recipe.load)
    for call in recipe.calls():
        call.on(sheet)
    return sheet


def _fields(record: Any, known: Collection[str], *needed: str) -> Arguments:
    for name in record.keys() - set(known):
        raise unknown("field", name, known)
    with naming(f"{record!r:.60}"):
        for name in set(needed) - record.keys():
            raise FlipcelError(f"it has no {name!r}; add one")
        if not isinstance(record.get("name", ""), str):
            raise FlipcelError("a name must be text; put it in quotes")
    return {name: _tupled(record[name]) if name in _POINTS else record[name] for name in known if name in record}


def _tupled(value: Any) -> Any:
    """JSON has only lists, but points and rectangles are tuples in Python."""
    if not isinstance(value, list):
        return value
    return [_tupled(each) for each in value] if value and isinstance(value[0], list) else tuple(value)


def _call(method: str, arguments: Arguments, *leading: str) -> Call:
    options = dict(arguments)
    return Call(method, tuple(options.pop(name) for name in leading if name in options), options)


def _lines(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {_lines(each)}" for each in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)
