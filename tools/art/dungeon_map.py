"""The dungeon's level, written as Tiled would save it."""

from xml.etree.ElementTree import Element

import dungeon_tiles as art
import numpy as np
from forest_map import Tileset, node, number_parts, text_of
from paint import blank, paste

COLUMNS, ROWS, TILE = 60, 45, 16
AREAS = [
    (".", 8, 16, 5, 13), (".", 47, 16, 5, 13), (".", 13, 20, 34, 4), (".", 18, 5, 24, 4), (".", 18, 35, 24, 4),
    (".", 28, 29, 4, 6), ("h", 20, 15, 20, 14), ("c", 28, 15, 4, 14),
    (".", 2, 4, 17, 12), ("p", 41, 4, 17, 12), ("m", 2, 29, 17, 14), ("b", 41, 29, 17, 14), ("c", 46, 7, 7, 7),
    ("w", 3, 30, 3, 4), ("w", 3, 39, 5, 3), ("w", 13, 40, 5, 2), ("l", 54, 30, 3, 4),
    ("l", 52, 39, 5, 3), ("l", 42, 40, 5, 2),
]  # fmt: skip
"""Each is a floor, carpet, water or lava, and its x, y, width and height in cells. All the rest is rock."""
FURNITURE = {
    "pillar": [(x, y) for x in (23, 26, 33, 36) for y in (18, 26)] + [(6, 37), (15, 32), (44, 32), (53, 37)],
    "stump": [(14, 38), (24, 8), (35, 38), (9, 25), (50, 18)],
    "tomb": [(x, y) for x in (3, 5, 15, 17) for y in (11, 14)] + [(3, 7), (5, 7)],
    "barrel": [(41, 15), (42, 15), (41, 14), (57, 15), (57, 4), (41, 29), (42, 29), (18, 29), (57, 36)],
    "anvil": [(45, 38), (53, 34)],
    "candles": [
        (27, 15),
        (32, 15),
        (4, 11),
        (16, 14),
        (2, 4),
        (44, 12),
        (55, 7),
        (55, 13),
        (8, 22),
        (51, 22),
        (20, 28),
        (39, 28),
    ],
}
BRAZIERS = [(10, 10), (49, 10), (10, 35), (49, 35)]
LIGHTS = {"torch": ("#ffffb468", 88), "candles": ("#ffffb060", 52), "l": ("#ffff9860", 88), "w": ("#ff40a8d8", 76)}
"""Colours as Tiled writes them, with the alpha first, and radii."""


def plan():
    """A mark for each cell. A wall's face is the two cells above a floor: "^" and, under it, "="."""
    marks = blank(COLUMNS, ROWS, "#")
    for mark, x, y, width, height in AREAS:
        marks[y : y + height, x : x + width] = mark
    marks[(marks == "#") & (np.roll(marks, -1, 0) != "#")] = "="
    marks[(marks == "#") & (np.roll(marks, -1, 0) == "=")] = "^"
    return marks


PLAN = plan()


def around(x, y, marks):
    """Which of the 3 by 3 cells round a cell have one of these marks."""
    return np.isin(np.pad(PLAN, 1, mode="edge")[y : y + 3, x : x + 3], list(marks))


def cut(texture, x, y):
    return texture[y * TILE % len(texture) :, x * TILE % texture.shape[1] :][:TILE, :TILE]


def tile_layers(tiles, props):
    """For each layer's name, a function from a cell's mark and place to its tile.

    Two layers are hidden: "solid" is what stops a walker, and "opaque" what casts a shadow.
    """
    floors, face, hangings, furniture = art.floors(), art.wall_face(), art.hangings(), art.furniture()
    standing = {place: furniture[name] for name, places in FURNITURE.items() for place in places}
    standing |= {(29 + side, 15): [half] for side, half in enumerate(art.throne())}
    litter = [paste(blank(TILE, TILE), part, 2 + number % 3, 8 - number) for number, part in enumerate(art.LITTER)]
    random = np.random.default_rng(1)

    def floor(mark, x, y):
        picture = art.carpet(around(x, y, "c")) if mark == "c" else cut(floors[mark], x, y).copy()
        if mark == "m" and random.random() < 0.14:
            paste(picture, *((art.MUSHROOMS, 2, 4) if random.random() < 0.5 else (litter[5], 0, 0)))
        elif mark != "c" and random.random() < (0.13 if mark == "." else 0.05):
            paste(picture, litter[random.integers(len(litter))], 0, 0)
        return picture

    def wall(mark, x, y):
        half = "^=".index(mark)
        picture, room = cut(face, x, half).copy(), PLAN[y + 2 - half, x]
        hanging = {"p": "shelf", "h": "banner", ".": "niche"}.get(room, "chains")
        if not has_torch(x) and room != "c" and (x % 5 in (1, 3) if room == "h" else x % 5 == 4 or room == "p"):
            paste(picture, cut(hangings[hanging], 0, half), 0, 0)
        return picture

    def ground(mark, x, y):
        if mark in "wl":
            ramp = "dduuU" if mark == "w" else "qrRoyY"
            return tiles.add(*(art.pool(around(x, y, mark), x, y, step, ramp) for step in range(4)))
        if mark == "#":
            return tiles.add(art.wall_top(around(x, y, "#")))
        return tiles.add(wall(mark, x, y) if mark in "^=" else art.shaded(floor(mark, x, y), ~around(x, y, "#^=")))

    def furnish(mark, x, y):
        frames = furniture["torch"] if mark == "=" and has_torch(x) else standing.get((x, y))
        return frames and props.add(*frames)

    def block(marks, places):
        return lambda mark, x, y: (mark in marks or (x, y) in places) and tiles.add(blank(TILE, TILE, "r"))

    tall = [*FURNITURE["pillar"], *FURNITURE["stump"], *FURNITURE["tomb"]]
    return {"ground": ground, "furniture": furnish, "solid": block("#^=wl", standing), "opaque": block("#", tall)}


def has_torch(column):
    return column % 5 == 2


def add_places(layer):
    """The points that the game looks for."""

    def point(kind, x, y):
        return node(layer, "object", type=kind, x=f"{(x + 0.5) * TILE:g}", y=f"{(y + 0.5) * TILE:g}")

    lights = [("torch", x, y - 0.6) for y, x in np.argwhere(PLAN == "=") if has_torch(x)]
    lights += [("candles", x, y) for x, y in FURNITURE["candles"]]
    lights += [(mark, x + (w - 1) / 2, y + (h - 1) / 2) for mark, x, y, w, h in AREAS if mark in "wl"]
    for source, x, y in lights:
        properties, (color, radius) = node(point("light", x, y), "properties"), LIGHTS[source]
        node(properties, "property", name="color", type="color", value=color)
        node(properties, "property", name="radius", type="int", value=radius)
    for x, y in BRAZIERS:
        point("brazier", x, y)
    point("start", 29.5, 22)
    point("throne", 29.5, 16.5)
    taken, random = {place for places in FURNITURE.values() for place in places}, np.random.default_rng(2)
    for y, x in np.argwhere(np.isin(PLAN, list(".hpmb"))):
        if around(x, y, "#=").sum() >= 3 and (x, y) not in taken and random.random() < 0.13:
            point("pot", x, y + 0.25)
    for place in layer:
        node(place, "point")


def files():
    """The pictures by name, and the texts by file name."""
    props, tiles = Tileset("keep_props", 1, TILE, 3 * TILE), Tileset("keep_tiles", 25, TILE, TILE)
    sizes = {"width": COLUMNS, "height": ROWS}
    root = node(Element(""), "map", version=1.8, orientation="orthogonal", renderorder="right-down", **sizes)
    root.attrib |= {"tilewidth": str(TILE), "tileheight": str(TILE)}
    for tileset in props, tiles:
        node(root, "tileset", firstgid=tileset.first, source=f"{tileset.name}.tsx")
    for name, choose in tile_layers(tiles, props).items():
        gids = [",".join(str(choose(mark, x, y) or 0) for x, mark in enumerate(row)) for y, row in enumerate(PLAN)]
        layer = node(root, "layer", name=name, visible=int(name in ("ground", "furniture")), **sizes)
        node(layer, "data", encoding="csv").text = "\n" + ",\n".join(gids) + "\n"
    add_places(node(root, "objectgroup", name="places"))
    number_parts(root)
    pictures, texts = {}, {"keep.tmx": text_of(root)}
    for tileset in props, tiles:
        pictures[tileset.name], texts[f"{tileset.name}.tsx"] = tileset.finish()
    return pictures, texts
