"""What all of Tiled's files share: XML or JSON of any age as one kind of record, with its properties and shapes."""

import math
import re
from typing import Any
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


def properties(owner: Record) -> dict[str, Any]:
    """Custom properties as Python values. A colour is as flipcel writes it, and a class is a dict."""
    if isinstance(owner.fields.get("properties"), dict):  # JSON from before Tiled 1.2.
        kinds = owner.child("propertytypes").fields
        listed = [
            {"name": name, "value": value, "type": kinds.get(name)}
            for name, value in owner.fields["properties"].items()
        ]
        owner = Record({"properties": listed}, owner.what)
    return {each.text("name", ""): _value(each) for each in owner.children("properties", "a property")}


def _value(found: Record) -> Any:
    found.what = f"property {found.fields.get('name')!r:.60}"
    kind, value = found.text("type", "string"), found.fields.get("value")
    if kind == "class":
        return value if isinstance(value, dict) else properties(found)
    if kind == "list":
        return [_value(each) for each in found.children("value", "an item of a list")]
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
    return "text" if "text" in thing else "rectangle", [(0, 0), (width, 0), (width, height), (0, height)]


def placed(points: list[Point], origin: Point, degrees: float) -> list[Point]:
    """Points turned clockwise about (0, 0), which then moves to `origin`."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(round(origin[0] + x * cos - y * sin, 9), round(origin[1] + x * sin + y * cos, 9)) for x, y in points]
