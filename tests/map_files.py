"""Small Tiled and LDtk files, made for the tests."""

import base64
import gzip
import json
import sys
import zlib

import numpy as np

from flipcel.pixels.codec import encode_png

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

H, V, D, TURN = 1 << 31, 1 << 30, 1 << 29, 1 << 28
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def speckled(width, height, seed=0):
    """Random colours, with a quarter of the pixels clear, so that any slip in place or order shows."""
    rng = np.random.default_rng(seed)
    pixels = rng.integers(1, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels * (rng.random((height, width, 1)) < 0.75)


def write_art(folder):
    for seed, (name, size) in enumerate({"tiles": (48, 32), "odd": (11, 7), "tall": (10, 26)}.items()):
        (folder / f"{name}.png").write_bytes(encode_png(speckled(*size, seed)))


def tag(element, inside="", **attributes):
    written = "".join(f" {name}={json.dumps(str(value))}" for name, value in attributes.items())
    return f"<{element}{written}>{inside}</{element}>"


def tileset(inside="", size=(8, 8), image=None, **attributes):
    attributes = {"firstgid": 1, "name": "t", "tilewidth": size[0], "tileheight": size[1], **attributes}
    return tag("tileset", (tag("image", source="tiles.png") if image is None else image) + inside, **attributes)


def gids(seed=0, flips=(0,), shape=(4, 5), highest=6):
    rng = np.random.default_rng(seed)
    plain = rng.integers(0, highest + 1, shape)
    return (plain | rng.choice(flips, shape) * (plain > 0)).astype("<u4")


def encoded(cells, encoding):
    cells = np.asarray(cells, "<u4")
    if encoding == "xml":
        return "".join(tag("tile", gid=each) if each else "<tile/>" for each in cells.flat)
    if encoding == "csv":
        return "\n" + ",\n".join(",".join(map(str, row)) for row in cells) + "\n"
    return f"\n  {base64.b64encode(PACKERS[encoding](cells.tobytes())).decode()}\n "


def data(inside, encoding):
    how = {"xml": {}, "csv": {"encoding": "csv"}, "": {"encoding": "base64"}}
    return tag("data", inside, **how.get(encoding, {"encoding": "base64", "compression": encoding}))


def layer(cells, encoding="csv", inside="", **attributes):
    attributes = {"name": "ground", "width": len(cells[0]), "height": len(cells), **attributes}
    return tag("layer", inside + data(encoded(cells, encoding), encoding), **attributes)


def chunked(chunks, encoding="csv"):
    inside = (tag("chunk", encoded(cells, encoding), x=x, y=y, width=5, height=4) for (x, y), cells in chunks.items())
    return tag("layer", data("".join(inside), encoding), name="ground", width=5, height=4)


def props(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    listed = (
        tag("property", name=name, type=kinds[type(each)], value=str(each).lower()) for name, each in values.items()
    )
    return tag("properties", "".join(listed))


def tmx(*parts, cell=(8, 8), **attributes):
    attributes = {"orientation": "orthogonal", "width": 5, "height": 4, **attributes}
    return tag("map", "".join(parts), version="1.8", tilewidth=cell[0], tileheight=cell[1], **attributes)


def ldtk_layer(name, kind, **fields):
    sizes = {"__cWid": 3, "__cHei": 2, "__gridSize": 8}
    return {"__identifier": name, "__type": kind, "layerDefUid": 1, "__tilesetDefUid": 7, **sizes, **fields}


def ldtk_tile(x, y, number, **fields):
    return {"px": [x, y], "src": [number % 6 * 8, number // 6 * 8], "f": 0, **fields}


def ldtk_level(name, *layers, **fields):
    return {"identifier": name, "pxWid": 24, "pxHei": 16, "__bgColor": "#102030", "layerInstances": layers, **fields}


def ldtk(*levels, image="tiles.png", **fields):
    values = [
        {"value": 1, "identifier": "dirt", "color": "#ff0000"},
        {"value": 3, "identifier": "OneWay", "color": "#00ff00"},
    ]
    tags = {"enumTags": [{"enumValueId": "Spikes", "tileIds": [2]}], "customData": [{"tileId": 2, "data": "ouch"}]}
    defs = {
        "layers": [{"uid": 1, "intGridValues": values}],
        "tilesets": [{"uid": 7, "identifier": "t", "relPath": image, "tileGridSize": 8, **tags}],
    }
    return json.dumps({"defs": defs, "levels": levels, **fields})
