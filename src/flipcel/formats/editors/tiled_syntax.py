"""What all of Tiled's files share: XML or JSON of any age as one kind of record, with its properties and shapes."""

import math
import os
import posixpath
import re
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from flipcel.errors import FlipcelError
from flipcel.formats.common.records import Record
from flipcel.formats.common.source import Source
from flipcel.formats.common.xml_text import parse_xml
from flipcel.pixels.color import parse_color
from flipcel.sheet.frame import Point

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_ELLIPSE_SIDES = 24
SHAPES = ("polygon", "polyline", "point", "ellipse", "capsule", "text")
"""The fields that give an object a shape. One with none of them is a rectangle."""


class Origin(NamedTuple):
    """Where a tileset or a template lies. The paths in its properties start from there."""

    folder: Path
    from_map: str
    """The way to that folder from the map's."""

    @classmethod
    def of(cls, file: Path, map_file: Path) -> "Origin":
        way = os.path.relpath(file.parent.resolve(), map_file.parent.resolve())
        return cls(file.parent, Path(way).as_posix())

    def rebased(self, path: str) -> str:
        """A path of that file's, as it leads from the map's folder. An absolute one, or a URL, stays as it is."""
        if not path or self.from_map == "." or re.match(r"[/\\]|[\w+.-]+:", path):
            return path
        return posixpath.normpath(posixpath.join(self.from_map, path))


def document(source: Source, tag: str) -> Record:
    """A map, tileset or template, in the shape that Tiled gives its JSON."""
    is_json = source.text.lstrip().startswith("{")
    return Record(source.json if is_json else _as_json(parse_xml(source, tag)), f"the {tag}")


def _as_json(element: Element) -> dict[str, Any]:
    fields: dict[str, Any] = dict(element.attrib)
    for child in element:
        tag = child.tag
        if tag in _LAYERS and element.tag != "tile":
            _append(fields, "layers", {**_as_json(child), "type": _LAYERS[tag]})
        elif tag in _LISTS and element.tag not in ("template", "data", "chunk"):
            _append(fields, _LISTS[tag], _as_json(child))
        elif tag == "data":
            fields |= {**child.attrib, **_cells(child)}
        elif tag == "image":
            embedded = "data:;base64," + "".join(child.findtext("data", "").split())
            fields["image"] = embedded if child.find("data") is not None else child.get("source")
            fields["transparentcolor"] = child.get("trans")
        elif tag in ("polygon", "polyline"):
            fields[tag] = [dict(zip("xy", each.split(","), strict=False)) for each in child.get("points", "").split()]
        elif tag in ("properties", "animation"):
            fields[tag] = [_item(each) for each in child]
        elif tag == "text":
            fields[tag] = {"text": child.text}
        else:
            fields[tag] = _as_json(child)
    return fields


def _append(fields: dict[str, Any], name: str, item: dict[str, Any]) -> None:
    if not isinstance(fields.get(name), list):
        fields[name] = []
    fields[name].append(item)


def _cells(data: Element) -> dict[str, Any]:
    if chunks := data.findall("chunk"):
        return {"chunks": [{**chunk.attrib, **_cells(chunk)} for chunk in chunks]}
    return {"data": ",".join(tile.get("gid", "0") for tile in data) if len(data) else data.text or ""}


def _item(element: Element) -> dict[str, Any]:
    """A frame of an animation, or a property, whose value may be its text or its members."""
    if element.get("type") == "list":
        return {**element.attrib, "value": [_item(each) for each in element]}
    return {"value": element.text if not len(element) else None, **_as_json(element)}


def properties(owner: Record, origin: Origin | None = None) -> dict[str, Any]:
    """Custom properties as Python values. A colour is as flipcel writes it, and a class is a dict.

    `origin` is for the properties in a file other than the map.
    """
    if isinstance(owner.fields.get("properties"), dict):  # JSON from before Tiled 1.2.
        kinds = owner.child("propertytypes").fields
        listed = [
            {"name": name, "value": value, "type": kinds.get(name)}
            for name, value in owner.fields["properties"].items()
        ]
        owner = Record({"properties": listed}, owner.what)
    return {each.text("name", ""): _value(each, origin) for each in owner.children("properties", "a property")}


def _value(found: Record, origin: Origin | None) -> Any:
    found.what = f"property {found.fields.get('name')!r:.60}"
    kind, value = found.text("type", "string"), found.fields.get("value")
    if kind == "class":
        if isinstance(value, dict):
            return {name: _member(name, each, origin) for name, each in value.items()}
        return properties(found, origin)
    if kind == "file" and origin:
        return origin.rebased(found.text("value", ""))
    if kind == "list":
        return [_value(each, origin) for each in found.children("value", "an item of a list")]
    if kind == "bool":
        return found.flag("value")
    if kind == "color":
        return color(found, "value")
    if kind in ("int", "object", "float") and isinstance(value, str | int | float):
        try:
            return float(value or 0) if kind == "float" else int(re.sub(r"\.0*$", "", str(value or 0)))
        except (ValueError, OverflowError):
            raise found.wrong("value", f"of type {kind}") from None
    return "" if value is None else value


def _member(name: str, value: object, origin: Origin | None) -> Any:
    """JSON gives the members of a class no types, so each is told by how Tiled writes it."""
    if isinstance(value, dict):
        kind = "class"
    elif isinstance(value, list) and all(isinstance(item, dict) and "value" in item for item in value):
        kind = "list"
    elif not isinstance(value, str):
        kind = ""
    elif re.fullmatch("#[0-9a-f]{8}", value):
        kind = "color"
    else:
        # An absolute path is not looked up, since it may lead to a network.
        is_file = origin and origin.rebased(value) != value and os.path.isfile(origin.folder / value)  # noqa: PTH113
        kind = "file" if is_file else ""
    return _value(Record({"name": name, "type": kind, "value": value}, "a member"), origin)


def color(owner: Record, name: str) -> str | None:
    """A colour as "#rrggbb" or "#rrggbbaa". Tiled puts the alpha first, and takes what is no colour as none."""
    text = owner.text(name, "")
    if found := re.fullmatch("#?([0-9a-f]{2})?([0-9a-f]{6})", text.lower()):
        return f"#{found[2]}{found[1] or ''}"
    try:
        return "#" + bytes(parse_color(text)).hex() if text else None
    except FlipcelError:
        return None


def class_of(owner: Record) -> str:
    """The class of a tile or an object, which most versions of Tiled store as its type."""
    return owner.text("type", "") or owner.text("class", "")


def outline(thing: Record) -> tuple[str, list[Point]]:
    """An object's kind of shape, and its corners from its own place, before it is turned."""
    for kind in ("polygon", "polyline"):
        if points := thing.children(kind, f"a point of {thing.what}"):
            return kind, [(each.number("x"), each.number("y")) for each in points]
    width, height = thing.number("width", 0), thing.number("height", 0)
    if thing.flag("point"):
        return "point", [(0, 0)]
    if thing.flag("ellipse"):
        angles = [math.tau * side / _ELLIPSE_SIDES for side in range(_ELLIPSE_SIDES)]
        return "ellipse", [(width * (1 + math.cos(a)) / 2, height * (1 + math.sin(a)) / 2) for a in angles]
    if thing.flag("capsule"):
        return "capsule", _capsule(width, height)
    return "text" if "text" in thing else "rectangle", [(0, 0), (width, 0), (width, height), (0, height)]


def _capsule(width: float, height: float) -> list[Point]:
    """A rectangle whose two short sides are half circles."""
    radius, steps, points = min(width, height) / 2, _ELLIPSE_SIDES // 4, []
    right, bottom = width - radius, height - radius
    for quarter, (x, y) in enumerate([(right, bottom), (radius, bottom), (radius, radius), (right, radius)]):
        for step in range(steps + 1):
            angle = math.tau * (quarter * steps + step) / _ELLIPSE_SIDES
            points.append((round(x + radius * math.cos(angle), 9), round(y + radius * math.sin(angle), 9)))
    return list(dict.fromkeys(points))


def placed(points: list[Point], origin: Point, degrees: float) -> list[Point]:
    """Points turned clockwise about (0, 0), which then moves to `origin`."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(round(origin[0] + x * cos - y * sin, 9), round(origin[1] + x * sin + y * cos, 9)) for x, y in points]
