"""Godot 3's and 4's `SpriteFrames`, in a resource (.tres) or a scene (.tscn)."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flipcel.errors import FlipcelError, naming
from flipcel.files import read_bytes
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.numbered import distinct
from flipcel.formats.common.regions import Atlas, outside
from flipcel.formats.common.source import Options, Source
from flipcel.pixels import Pixels, Rect
from flipcel.sheet import Clip, Sheet
from flipcel.sheet.time import to_flicks

MAX_NESTING = 32
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_REFERENCE = r'(Ext|Sub)Resource\( *+"?([^"() ]*+)"? *+\)'
# Strings are matched only to step over them: a script in a scene may hold anything.
_HEADER = re.compile(rf"\n\[(\w+)([^\n]*)|{_STRING}", re.DOTALL)
_ATTRIBUTE = re.compile(rf"\s(type|id|path)=({_STRING}|\d+)")
_ATLAS = re.compile(rf"\natlas *= *{_REFERENCE}")
_REGION, _MARGIN = (re.compile(rf"\n{name} *= *Rect2\(([^()]*)\)") for name in ("region", "margin"))
_NOT_JSON = re.compile(rf"&?({_STRING})|{_REFERENCE}", re.DOTALL)
_ONCE, _PINGPONG = 0, 2


class _Section(NamedTuple):
    type: str
    path: str | None
    body: str


class _Texture(NamedTuple):
    """The arguments of `Atlas.add`."""

    name: str | None
    page: Pixels
    rect: Rect
    trim: Rect


@dataclass
class _File:
    """Sections are keyed as they are referred to: `Ext 1`, `Sub 1`, and `main`."""

    path: Path | None
    sections: dict[str, _Section]
    roots: Sequence[Path]
    textures: dict[str, _Texture] = field(default_factory=dict)


def read(source: Source, options: Options) -> Sheet:
    """Open every animation in the file. Each place in each of them is a frame."""
    atlas = Atlas(source, options)
    project = _Project(atlas)
    found = [(file, each) for file, each in project.animations(_parsed(source)) if each["frames"]]
    if not found:
        raise FlipcelError("it has no SpriteFrames with frames; open the .tres or .tscn that holds the animations")
    clips = []
    for name, (file, animation) in zip(distinct(str(each["name"]) for _, each in found), found, strict=True):
        first, flicks = len(atlas.regions), []
        for place, step in enumerate(animation["frames"]):
            step = step if isinstance(step, dict) else {"texture": step}
            seconds = step.get("duration", 1) / (animation.get("speed", 5) or 10)
            own_name, page, rect, trim = project.texture(file, step["texture"])
            atlas.add(own_name or f"{name}_{place}", page, rect, 0, trim, None, seconds)
            flicks.append(to_flicks(seconds))
        loop = animation.get("loop", True)
        direction, repeat = "pingpong" if loop == _PINGPONG else "forward", 1 if loop == _ONCE else None
        clips.append(Clip(name, list(range(first, len(atlas.regions))), tuple(flicks), direction, repeat))
    return atlas.sheet(clips)


class _Project:
    """Follows references between resources, reading each file and each texture once."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._files: dict[Path, _File] = {}

    def animations(self, file: _File) -> Iterator[tuple[_File, Any]]:
        holders = {}
        for key, section in file.sections.items():
            if section.type == "SpriteFrames":
                holder, key = (self._resource(_locate(file, section.path)), "main") if section.path else (file, key)
                holders[holder.path, key] = holder
        for (_, key), holder in holders.items():
            body = holder.sections[key].body
            if start := re.search(r"^animations *= *", body, re.MULTILINE):
                text = _NOT_JSON.sub(lambda part: part[1] or f'"{part[2]} {part[3]}"', body[start.end() :])
                yield from ((holder, each) for each in json.JSONDecoder(strict=False).raw_decode(text)[0])

    def texture(self, file: _File, key: str | None, depth: int = 0) -> _Texture:
        if key is None:
            return _Texture(None, np.zeros((1, 1, 4), np.uint8), (0, 0, 1, 1), (0, 0, 1, 1))
        if depth > MAX_NESTING:
            raise FlipcelError(f"its textures form a cycle, or nest over the limit of {MAX_NESTING}; use an image")
        if key not in file.textures:
            file.textures[key] = self._read_texture(file, file.sections[key], depth)
        return file.textures[key]

    def _read_texture(self, file: _File, section: _Section, depth: int) -> _Texture:
        if section.path:
            path = _locate(file, section.path)
            if path.suffix.lower() == ".tres":
                return self.texture(self._resource(path), "main", depth + 1)._replace(name=path.name)
            page = self._atlas.image(path)
            whole = 0, 0, page.shape[1], len(page)
            return _Texture(path.name, page, whole, whole)
        atlas = _ATLAS.search(section.body)
        if section.type != "AtlasTexture" or not atlas:
            raise FlipcelError(f"a frame is a {section.type} with no image file; use a PNG, or an AtlasTexture of one")
        parent = self.texture(file, f"{atlas[1]} {atlas[2]}", depth + 1)
        return _region(parent, _rect(_REGION.search(section.body)), _rect(_MARGIN.search(section.body)))

    def _resource(self, path: Path) -> _File:
        if path not in self._files:
            with naming(path):
                self._files[path] = _parsed(Source(read_bytes(path), path))
                if "main" not in self._files[path].sections:
                    raise FlipcelError("it is not a Godot resource in text form; save it as .tres")
            self._atlas.sources.append(path)
        return self._files[path]


def _parsed(source: Source) -> _File:
    text, sections, own_type = "\n" + source.text, {}, ""
    headers = [match for match in _HEADER.finditer(text) if match[1]]
    for header, end in zip(headers, [*(each.start() for each in headers[1:]), len(text)], strict=False):
        kind, fields = header[1], {name: value.strip('"') for name, value in _ATTRIBUTE.findall(header[2])}
        if kind == "gd_resource":
            own_type = fields["type"]
        elif kind == "resource":
            sections["main"] = _Section(own_type, None, text[header.end() : end])
        elif kind in ("ext_resource", "sub_resource"):
            key = f"{kind[:3].title()} {fields['id']}"
            sections[key] = _Section(fields["type"], fields.get("path"), text[header.end() : end])
    # `res://` is the folder of project.godot. Without one, as in an asset pack, it is any folder above the file.
    above = source.path.resolve().parents if source.path else ()
    project = next(([folder] for folder in above if (folder / "project.godot").is_file()), above)
    return _File(source.path, sections, project)


def _locate(file: _File, name: str) -> Path:
    return find_companion(name, file.path, file.roots if name.startswith("res://") else ())


def _rect(match: re.Match[str] | None) -> Rect:
    if not match:
        return 0, 0, 0, 0
    x, y, width, height = match[1].split(",")
    return round(float(x)), round(float(y)), round(float(width)), round(float(height))


def _region(parent: _Texture, region: Rect, margin: Rect) -> _Texture:
    """A part of a texture. Godot clips a region that overhangs it; one that is mostly outside is a fault."""
    page_x, page_y, art_width, art_height = parent.rect
    art_x, art_y, full_width, full_height = parent.trim
    x, y, width, height = region[0], region[1], region[2] or full_width, region[3] or full_height
    if not (0 <= x + width // 2 < full_width and 0 <= y + height // 2 < full_height) or min(width, height) < 0:
        raise outside(parent.name, (x, y, width, height), (full_width, full_height))
    left, top = min(max(x, art_x), art_x + art_width), min(max(y, art_y), art_y + art_height)
    right, bottom = max(min(x + width, art_x + art_width), left), max(min(y + height, art_y + art_height), top)
    rect = page_x + left - art_x, page_y + top - art_y, right - left, bottom - top
    trim = margin[0] + max(left - x, 0), margin[1] + max(top - y, 0), width + margin[2], height + margin[3]
    return _Texture(None, parent.page, rect, trim)
