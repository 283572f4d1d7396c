"""The studio's saved file: a `load` call on some art, then `add_clip` and `add_box` calls, as JSON."""

import json
import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from flipcel.arguments import text, whole
from flipcel.errors import FlipcelError, naming, unknown
from flipcel.files import read_bytes
from flipcel.formats import readers
from flipcel.formats.addresses import IMAGE, Addresses, image_entry
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.kinds import kind_of
from flipcel.formats.common.source import CUTS, Options, Source, parsing
from flipcel.formats.fit import Fit
from flipcel.formats.folder_clips import with_names
from flipcel.formats.folder_files import STILL, pictures_in
from flipcel.formats.following import Arguments, Follower, as_list, losses, without_losses
from flipcel.formats.images.bare import size_in
from flipcel.pixels import Size
from flipcel.sheet import Sheet

VERSION = 3
SUFFIX = ".flipcel.json"

_SHAPE = {
    "flipcel_studio": float,
    "art": str,
    "load": {},
    "clips": [{}],
    "boxes": [{}],
    "checksums": {},
    "fit": {},
    "names": {},
}
_LOAD = (*(each.name for each in fields(Options)), "pivot", "pivot_px")
_CLIP = ("name", "frames", "fps", "ms", "direction", "repeat", "offset", "marks")
_BOX = ("name", "box", "frames")
_POINTS = ("cell", "likely_cell", "grid", "rects", "margin", "spacing", "pivot", "pivot_px", "offset", "box")
_VOTERS = 12
"""How many of a folder's pictures decided for all, up to version 2."""

Load = Callable[..., Sheet]
"""`fc.load`, which is handed to the readers that open other files."""


class Call(NamedTuple):
    """A call to one of a sheet's methods, which can be made or written out."""

    method: str
    args: tuple[Any, ...]
    options: Mapping[str, Any] = {}

    @classmethod
    def of(cls, edit: Arguments) -> "Call":
        """The call for a followed clip or box, without the frames that it lost."""
        options = dict(without_losses(edit))
        method, leading = ("add_box", ("name", "box")) if "box" in edit else ("add_clip", ("name", "frames"))
        return cls(method, tuple(options.pop(name) for name in leading if name in options), options)

    def on(self, sheet: Sheet) -> Any:
        return getattr(sheet, self.method)(*self.args, **self.options)


@dataclass(frozen=True)
class Recipe:
    """The edits to one piece of art, which is a path from the saved file's folder.

    `load`, `clips` and `boxes` hold the arguments of each call, with frames given by address. `checksums` are
    those of the groups that the addresses name: see addresses.py. `fit` holds a still image's `Fit`. `names` hold
    the path that each short name of a folder's clips stands for.
    """

    art: str
    load: Arguments = field(default_factory=dict)
    clips: Sequence[Arguments] = ()
    boxes: Sequence[Arguments] = ()
    checksums: Mapping[str, str] = field(default_factory=dict)
    fit: Mapping[str, int] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_record(cls, record: Any) -> "Recipe":
        """Check the shape of what JSON gave. The calls check their own values.

        Version 1 had no checksums, and gave each frame by a name or a number, which are both addresses. So it
        migrates as it stands, and takes checksums from the art when the studio next saves it. Version 2 had an
        image's size and cuts only in `fit`.
        """
        with parsing("the studio's file", record, _SHAPE):
            if whole(record["flipcel_studio"], "flipcel_studio", 1) > VERSION:
                raise FlipcelError(
                    f"it is in version {record['flipcel_studio']} of the studio's format, and this release reads up to "
                    f"{VERSION}; upgrade flipcel"
                )
            art = _fields(record, _SHAPE, "art")["art"]
            if not isinstance(art, str) or PureWindowsPath(art).anchor:
                raise FlipcelError(f"its art is {art!r:.80}; give a path from this file's own folder")
            fit = {name: whole(record["fit"][name], name, 0) for name in Fit._fields} if record.get("fit") else {}
            checksums = {**record.get("checksums", {})}
            if fit and checksums:
                checksums.setdefault(IMAGE, image_entry((fit["width"], fit["height"]), fit["cuts"]))
            return cls(
                art,
                _fields(record.get("load", {}), _LOAD),
                [_fields(each, _CLIP, "name") for each in record.get("clips", ())],
                [_fields(each, _BOX, "name", "box") for each in record.get("boxes", ())],
                checksums,
                fit,
                {name: text(path, "a clip's path") for name, path in {**record.get("names", {})}.items()},
            )

    @classmethod
    def from_source(cls, source: Source) -> "Recipe":
        """Read a saved file. A folder is still cut as it was by the release that saved the edits.

        In version 1 that was without its pictures' own studio files. Up to version 2 it was cut as a whole.
        """
        recipe, version = cls.from_record(source.json), source.json["flipcel_studio"]
        if version > 2 or not source.path or not (folder := source.path.parent / recipe.art).is_dir():
            return recipe
        load = {**recipe.load, "unedited": True} if version == 1 else recipe.load
        if not load.keys() & CUTS:
            load = load | ({"grid": (1, 1)} if recipe._names_a_frame() else _cuts_of_version_2(folder, load))
        return replace(recipe, load=load)

    def _names_a_frame(self) -> bool:
        """Up to version 2, a folder's frames had names only if all its pictures were whole."""
        edits = [*self.clips, *self.boxes]
        return any(isinstance(frame, str) for edit in edits for frame in as_list(edit.get("frames")))

    def record(self) -> dict[str, Any]:
        """The file's content, as values that JSON can hold."""
        stated = {key: each for key, each in vars(self).items() if each or key not in ("fit", "names")}
        return {"flipcel_studio": VERSION, **stated}

    def text(self) -> str:
        """The file's content, with a line a call, so that changes read well in version control."""
        return "{\n" + ",\n".join(f'  "{key}": {_lines(key, value)}' for key, value in self.record().items()) + "\n}\n"

    def open(self, art: Path, load: Load, **defaults: object) -> Sheet:
        """The art with these edits. `defaults` are for the options of `load` that they leave out."""
        sheet = load(art, **defaults | self.load)
        if self.fit and (slicing := sheet.slicing):
            whole_image = partial(load, art, grid=(1, 1), key=slicing.key)
            Fit(**self.fit).check(slicing, read_bytes(art), lambda: whole_image()[0].pixels)
        return self.apply(with_names(sheet, self.names))

    def apply(self, sheet: Sheet) -> Sheet:
        """Add the clips and boxes to the loaded art, each on the pictures that it was made for."""
        follower = Follower(Addresses(sheet), self.checksums)
        for edit in [*map(follower.clip, self.clips), *map(follower.box, self.boxes)]:
            if lost := losses(edit):
                raise FlipcelError(f"{lost[0].message}; mend it in flipcel studio")
            Call.of(edit).on(sheet)
        return sheet

    def find_art(self, owner: Path) -> Path:
        """The file or folder that the saved file at `owner` refers to."""
        place = owner.parent / self.art
        if place.is_dir():
            return place
        place = find_companion(self.art, owner)
        # With these two refusals no chain of files leads back here, since a folder's reader passes over .json files.
        if place.suffix.lower() == ".json" and kind_of(Source.at(place)) == "recipe":
            raise FlipcelError(f"its art, {self.art!r}, is a studio file too; name the art itself")
        return place


def read(source: Source, options: Options, load: Load) -> Sheet:
    """Open the art, and make the calls."""
    if source.path is None or source.path.suffix.lower() != ".json":
        raise FlipcelError(f"this is a studio file; keep it beside its art, under a name that ends in {SUFFIX}")
    options.refuse_all_but(because="a studio file states its own slicing; change it in flipcel studio")
    recipe = Recipe.from_source(source)
    return recipe.open(recipe.find_art(source.path), load)


def _cuts_of_version_2(folder: Path, load: Arguments) -> Arguments:
    """`load`'s arguments for what some of a folder's pictures then decided for all: whole, or strips of a likely cell.

    They were strips if their names all gave a size, or if most were strips and a quarter had several frames.
    """
    names = [name for name in pictures_in(folder)[0] if name.lower().endswith(STILL)]
    voters = names[:: math.ceil(len(names) / _VOTERS) or 1]
    strips, singles = Counter[Size | None](), Counter[Size | None]()
    for name in voters:
        path, saved = folder / name, folder / (name + SUFFIX)
        with suppress(FlipcelError):  # A picture that could be either has no vote.
            is_edited = saved.is_file() and not load.get("unedited")
            own = Recipe.from_record(Source.at(saved).json).load if is_edited else load
            options = Options(**{key: own[key] for key in (*CUTS, "margin", "spacing", "key") if key in own})
            sheet = readers.read(Source.at(path), options)
            if sheet.slicing:
                (strips if len(sheet) > 1 else singles)[sheet.slicing.cell] += 1
    cell = max(strips, key=strips.__getitem__, default=None)
    are_strips = 4 * strips.total() >= len(voters) and 2 * (strips.total() + singles[cell]) > len(voters)
    if strips and (are_strips or all(map(size_in, voters))):
        return {"likely_cell": cell} if cell else {}
    return {"grid": (1, 1)} if strips or singles else {}


def _fields(record: Any, known: Collection[str], *needed: str) -> Arguments:
    if others := record.keys() - set(known):
        raise unknown("field", min(others), known)
    with naming(f"{record!r:.60}"):
        if missing := set(needed) - record.keys():
            raise FlipcelError(f"it has no {min(missing)!r}; add one")
        if not isinstance(record.get("name", ""), str):
            raise FlipcelError("a name must be text; put it in quotes")
    return {name: _tupled(record[name]) if name in _POINTS else record[name] for name in known if name in record}


def _tupled(value: object) -> Any:
    """JSON has only lists, but points and rectangles are tuples in Python."""
    if not isinstance(value, list):
        return value
    return [_tupled(each) for each in value] if value and isinstance(value[0], list) else tuple(value)


def _lines(key: str, value: Any) -> str:
    one_line = json.JSONEncoder(ensure_ascii=False).encode
    if key in ("checksums", "names") and value:
        return "{\n" + ",\n".join(f"    {one_line(group)}: {one_line(value[group])}" for group in value) + "\n  }"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {one_line(each)}" for each in value) + "\n  ]"
    return one_line(value)
