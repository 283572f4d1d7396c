"""The readers' fuzzer, on maps: `python tests/fuzz_maps.py COUNT [SEED]`. A map that opens is drawn and walked on."""

import json
import sys

import fuzz_readers
from map_files import D, H, chunked, gids, layer, ldtk, ldtk_layer, ldtk_level, props, tag, tileset, tmx

import flipcel as fc


def samples():
    image = tag("image", source="sheet.png", trans="ff00ff")
    shapes = tag("object", tag("polygon", points="0,2 2,0 2,2"), x=0, y=0) + tag("object", x=1, y=0, width=1, height=2)
    notes = (
        props(one_way=True, n=1.5) + tag("objectgroup", shapes) + tag("animation", tag("frame", tileid=1, duration=9))
    )
    tiles = tileset(tag("tileoffset", x=1, y=0) + tag("tile", notes, id=0), (2, 2), image, margin=0, spacing=0)
    tiles += tileset(
        tag("tile", image, id=3, x=0, y=0, width=2, height=3), image="", firstgid=900, tilerendersize="grid"
    )
    things = (
        tag("object", gid=903 | H, x=1, y=2, width=4, height=5, rotation=30)
        + tag("object", tag("ellipse"), width=3, height=2)
        + shapes
    )
    looks = {"opacity": 0.5, "offsetx": 1, "offsety": 2, "parallaxx": 0.5, "tintcolor": "#ff8080"}
    rest = tag("group", tag("objectgroup", things) + tag("imagelayer", image, repeatx=1, **looks), **looks)
    cells, maps = gids(0, (0, H, D), highest=2), []
    for kind, encoding in zip(
        ("orthogonal", "isometric", "staggered", "hexagonal"), ("csv", "zlib", "xml", "zstd"), strict=True
    ):
        maps.append(tmx(tiles, layer(cells, encoding, x=0, y=0), rest, cell=(2, 2), orientation=kind, hexsidelength=1))
    maps.append(tmx(tiles, chunked({(-2, 1): cells}), cell=(2, 2), infinite=1))
    point = {"x": 1, "y": 1}
    listed = [{"name": "a", "type": "int", "value": 1}, {"name": "b", "type": "class", "value": {"c": 1}}]
    tile = {
        "id": 0,
        "properties": listed,
        "animation": [{"tileid": 1, "duration": 5}],
        "objectgroup": {"objects": [{"polyline": [point, point]}]},
    }
    sizes = {"width": 2, "height": 1, "tilewidth": 2, "tileheight": 2}
    layers = [
        {"type": "tilelayer", "data": [1, 2], **sizes},
        {"type": "objectgroup", "objects": [{"gid": 1, "text": {"text": "a"}, **point}]},
    ]
    maps.append(
        json.dumps(
            {**sizes, "layers": layers, "tilesets": [{"firstgid": 1, "image": "sheet.png", "tiles": [tile], **sizes}]}
        )
    )
    placed = [{"px": [0, 0], "src": [0, 0], "f": 1, "a": 0.5}] * 2
    entity = {
        "__identifier": "a",
        "px": [1, 1],
        "__pivot": [0, 1],
        "width": 2,
        "height": 2,
        "fieldInstances": [{"__identifier": "b", "__value": 1}],
    }
    layers = (
        ldtk_layer("a", "IntGrid", intGridCsv=[1, 0, 3] * 2, autoLayerTiles=placed),
        ldtk_layer("b", "Tiles", gridTiles=placed),
        ldtk_layer("c", "Entities", entityInstances=[entity]),
    )
    place = {"topLeftPx": [4, 0], "scale": [2, 2], "cropRect": [0, 0, 2, 2]}
    maps += [
        ldtk(ldtk_level("a", *layers, bgRelPath="sheet.png", bgPos=how, __bgPos=place), image="sheet.png")
        for how in ("Cover", "Repeat")
    ]
    return [each.encode() for each in maps]


def use(path):
    try:
        source = fc.load_map(path)
    except fc.FlipcelError as error:
        assert str(error).startswith(str(path))
        return False
    stage = fc.Stage(16, 16)
    stage.sort_by_y = stage.debug = True
    try:
        layers, box = stage.add_map(source).layers, stage.add_rect(2, 2, x=3, y=3)
        stage.draw_list()
        for each in layers:
            box.hits(each)
        if source.grid.orientation == "orthogonal":
            box.move(3, 9, against=[each for each in layers if hasattr(each, "properties")])
    except fc.FlipcelError:
        return False
    return True


if __name__ == "__main__":
    sys.exit(fuzz_readers.main(*map(int, sys.argv[1:]), samples=samples, use=use))
