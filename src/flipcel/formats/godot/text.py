"""Godot's text files as sections of properties, and the references between them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError, naming
from flipcel.formats.common.companions import find_companion
from flipcel.formats.common.source import Source, parsing

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
# Strings are matched only to step over them: a script in a scene may hold anything.
_HEADER = re.compile(rf"\n\[(\w+)((?:[^\n\"]++|{_STRING})*+)|{_STRING}", re.DOTALL)
_NAME = rf'[^\s="{{\[][^\n="]*+|{_STRING} *+'
_PROPERTY = re.compile(rf'\n({_NAME})= *((?:[^\n"]++|{_STRING}|\n(?!(?:{_NAME})=))*+)', re.DOTALL)
_ATTRIBUTE = re.compile(rf"\s(type|id|path|name|parent)=({_STRING}|\d+)", re.DOTALL)
_OLD_FORMAT = re.compile(r"\sformat=[12]\b")
_REFERENCE = re.compile(r'(Ext|Sub)Resource\( *+"?([^"() ]*+)"? *+\)')
_NOT_JSON = re.compile(rf"[&^]?({_STRING})|{_REFERENCE.pattern}|(\b\w++(?:\[[\w ,]*+\])?\()|\)", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{6}|.)", re.DOTALL)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_JSON = json.JSONDecoder(strict=False)


class Section:
    """A resource or a node. `fields` are those of its header."""

    def __init__(self, fields: dict[str, str], body: str) -> None:
        self.fields, self.type = fields, fields.get("type", "")
        self._texts = {_unquoted(name.rstrip()): text for name, text in _PROPERTY.findall(body)}

    def names(self) -> list[str]:
        """The names of its properties."""
        return list(self._texts)

    def get(self, key: str, default: object = None) -> Any:
        """A property's value. A reference is text like `Sub 1`, and any other `Type(...)` a list of its arguments."""
        if (text := self._texts.get(key)) is None:
            return default
        # Nearly all of a large file is these two.
        if text.startswith("Rect2("):
            return list(map(float, text[6 : text.index(")")].split(",")))
        if reference := _REFERENCE.match(text):
            return f"{reference[1]} {reference[2]}"
        return _JSON.raw_decode(_NOT_JSON.sub(_as_json, text))[0]


@dataclass(eq=False)
class Resources:
    """One file. `sections` are keyed as they are referred to: `Ext 1`, `Sub 1`, and `main`."""

    path: Path | None
    sections: dict[str, Section]
    nodes: list[Section]
    roots: Sequence[Path]
    is_godot_4: bool

    def locate(self, name: str) -> Path:
        """The file that this one calls `name`."""
        return find_companion(name, self.path, self.roots if name.startswith("res://") else ())


class Project:
    """Follows references to other files, reading each once."""

    def __init__(self) -> None:
        self.files: dict[Path, Resources] = {}

    def resolve(self, file: Resources, key: str) -> tuple[Resources, Section]:
        """The resource that a reference means, and the file that holds it."""
        if "path" not in (section := file.sections[key]).fields:
            return file, section
        path = file.locate(section.fields["path"])
        if path not in self.files:
            with naming(path):
                source = Source.at(path)
                other = None if source.data.startswith(b"RS") else parse(source)
                if other is None or "main" not in other.sections:
                    raise FlipcelError("it is not a Godot resource in text form; save it as .tres")
            self.files[path] = other
        return self.files[path], self.files[path].sections["main"]


def parse(source: Source) -> Resources:
    """The sections of a .tres or a .tscn. Their properties' values are parsed when they are asked for."""
    text = "\n" + source.text
    sections, nodes, own_type = {}, [], ""
    headers = [match for match in _HEADER.finditer(text) if match[1]]
    is_godot_4 = not (headers and _OLD_FORMAT.search(headers[0][2]))
    with parsing("a section's header"):
        for header, end in zip(headers, [*(each.start() for each in headers[1:]), len(text)], strict=False):
            fields = {name: _unquoted(value) for name, value in _ATTRIBUTE.findall(header[2])}
            kind, body = header[1], text[header.end() : end]
            if kind == "gd_resource":
                own_type = fields["type"]
            elif kind == "resource":
                sections["main"] = Section({"type": own_type}, body)
            elif kind in ("ext_resource", "sub_resource"):
                sections[f"{kind[:3].title()} {fields['id']}"] = Section(fields, body)
            elif kind == "node":
                nodes.append(Section(fields, body))
    # `res://` is the folder of project.godot. Without one, as in an asset pack, it is any folder above the file.
    above = source.path.resolve().parents if source.path else ()
    project = next(([folder] for folder in above if (folder / "project.godot").is_file()), above)
    return Resources(source.path, sections, nodes, project, is_godot_4)


def _as_json(part: re.Match[str]) -> str:
    """A string, a reference, the start of a `Type(...)` or its end, as `_NOT_JSON` found it."""
    if part[1]:
        return json.dumps(_unquoted(part[1])) if "\\" in part[1] else part[1]
    if part[2]:
        return f'"{part[2]} {part[3]}"'
    return "[" if part[4] else "]"


def _unquoted(text: str) -> str:
    text = text.removeprefix('"').removesuffix('"')
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(lambda code: chr(int(code[1][1:], 16)) if code[1][1:] else _CONTROLS.get(code[1], code[1]), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # This joins surrogate pairs.
