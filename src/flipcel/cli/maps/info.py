"""What `flipcel info` says of a map."""

import json
from collections import Counter
from typing import Any

from flipcel.cli.tables import print_table, printable
from flipcel.maps.model import ImageLayer, Map, MapLayer, ObjectLayer, TileLayer


def print_map(source: Map, as_json: bool, call: str) -> None:
    """Print the map's size and layers, and the `call` that opens it."""
    facts = _summary(source)
    if as_json:
        print(json.dumps(facts | {"load": call}))
        return
    (_, _, width, height), grid = source.bounds, source.grid
    print(f"A map of {width:g}x{height:g} px, with {grid.orientation} cells of {grid.width}x{grid.height} px")
    if source.levels:
        print("Levels:", ", ".join(printable(name) + " (shown)" * (name == source.name) for name in source.levels))
    print_table(("Layer", "Kind", "Holds"), map(_row, facts["layers"]))
    print(call)


def _summary(source: Map) -> dict[str, Any]:
    return {
        "name": source.name,
        "orientation": source.grid.orientation,
        "cell": [source.grid.width, source.grid.height],
        "bounds": source.bounds,
        "levels": list(source.levels),
        "properties": dict(source.properties),
        "layers": [
            {"name": "/".join([*each.groups, each.name]), "visible": each.visible, **_content(each)}
            for each in source.layers
        ],
        "sources": list(map(str, source.sources)),
    }


def _content(layer: MapLayer) -> dict[str, Any]:
    if isinstance(layer, TileLayer):
        return {"kind": "tiles", "grid": layer.numbers.shape[::-1], "tiles": int((layer.numbers >= 0).sum())}
    if isinstance(layer, ImageLayer):
        return {"kind": "image", "size": layer.image.shape[1::-1]}
    assert isinstance(layer, ObjectLayer)
    return {"kind": "objects", "objects": Counter(each.type or each.name or each.shape for each in layer.objects)}


def _row(layer: dict[str, Any]) -> tuple[str, str, str]:
    if layer["kind"] == "tiles":
        content = "{:,} in {}x{} cells".format(layer["tiles"], *layer["grid"])
    elif layer["kind"] == "image":
        content = "{}x{} px".format(*layer["size"])
    else:
        content = ", ".join(f"{count} {name}" for name, count in layer["objects"].items()) or "none"
    return layer["name"], layer["kind"] + " (hidden)" * (not layer["visible"]), content
