"""What `flipcel info` says of a map."""

from collections import Counter
from typing import Any

from flipcel.maps.model import ImageLayer, Map, MapLayer, ObjectLayer, TileLayer


def summary(source: Map) -> dict[str, Any]:
    """The facts of a map, as JSON can hold them."""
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


def layer_rows(facts: dict[str, Any]) -> list[tuple[str, str, str]]:
    """Each layer's name, kind and content, from back to front."""
    rows = []
    for layer in facts["layers"]:
        if layer["kind"] == "tiles":
            content = "{:,} in {}x{} cells".format(layer["tiles"], *layer["grid"])
        elif layer["kind"] == "image":
            content = "{}x{} px".format(*layer["size"])
        else:
            content = ", ".join(f"{count} {name}" for name, count in layer["objects"].items()) or "none"
        rows.append((layer["name"], layer["kind"] + " (hidden)" * (not layer["visible"]), content))
    return rows
