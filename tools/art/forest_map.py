"""The platformer's level, written as Tiled would save it."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import forest
import numpy as np
from forest import SURFACES, TILE
from paint import blank, drawing

PLAN = drawing(r"""
........................................................................
........................................................................
..............................................*.*.*.....................
.............................................=======....................
........................................................................
.....................*.*................................................
....................=====...............................................
.............T*...................................*.*.............mT..F,
...........ab###\.===.........................Tf.r........*.....ab######
.T.S.p,.*./######\......*.T.............L..../#####cd,B...../###########
##################\mB,.######.*.*.*.#f,....,/###########..##############
#############################~~~~~~~####################~~##############
########################################################################
########################################################################
""")
"""`SURFACES` are ground. Then a plank, water, a gem, the start, the flag, the lift, trees, bushes and small plants."""
PLANTS = ",fmrp"
COLUMNS = 12


def node(parent, tag, **attributes):
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


class Tileset:
    """Gathers distinct tiles of one size."""

    def __init__(self, name, first, width, height):
        self.name, self.first, self.pictures, self._ids = name, first, [], {}
        self.root = Element("tileset", version="1.8", name=name, tilewidth=str(width), tileheight=str(height))
        self._image = node(self.root, "image", source=f"{name}.png")

    def add(self, *pictures, kind=None, surface=(0, 0), one_way=False):
        """The global id of a tile, which is animated if it has several pictures."""
        key = pictures[0].tobytes(), surface
        if key not in self._ids:
            self._ids[key] = number = len(self.pictures)
            self.pictures += pictures
            tile = node(self.root, "tile", id=number, **({"type": kind} if kind else {}))
            if one_way:
                node(node(tile, "properties"), "property", name="one_way", type="bool", value="true")
            if any(surface):
                corners = dict.fromkeys([(0, surface[0]), (TILE, surface[1]), (TILE, TILE), (0, TILE)])
                shape = node(node(tile, "objectgroup", draworder="index"), "object", id=1, x=0, y=0)
                node(shape, "polygon", points=" ".join(f"{x},{y}" for x, y in corners))
            if len(pictures) > 1:
                animation = node(tile, "animation")
                for step in range(len(pictures)):
                    node(animation, "frame", tileid=number + step, duration=150)
            if not (len(tile) or kind):
                self.root.remove(tile)
        return self.first + self._ids[key]

    def finish(self):
        """The picture and the text of the tileset."""
        columns, (height, width) = min(COLUMNS, len(self.pictures)), self.pictures[0].shape
        tiles = self.pictures + [blank(width, height)] * (-len(self.pictures) % columns)
        picture = np.block([tiles[at : at + columns] for at in range(0, len(tiles), columns)])
        self.root.attrib |= {"tilecount": str(len(tiles)), "columns": str(columns)}
        self._image.attrib |= {"width": str(picture.shape[1]), "height": str(len(picture))}
        return picture, text_of(self.root)


def text_of(root):
    indent(root, " ")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def number_parts(root):
    """Give each layer and each object of a map its id."""
    for counter, each in (
        ("nextlayerid", [layer for layer in root if "name" in layer.attrib]),
        ("nextobjectid", list(root.iter("object"))),
    ):
        for number, element in enumerate(each, 1):
            element.attrib = {"id": str(number), **element.attrib}
        root.set(counter, str(len(each) + 1))


def files():
    """The pictures by name, and the texts by file name."""
    rows, columns = PLAN.shape
    props, tiles = Tileset("forest_props", 1, 48, 64), Tileset("forest_tiles", 8, TILE, TILE)
    sizes = {"width": columns, "height": rows}
    root = node(Element(""), "map", version=1.8, orientation="orthogonal", renderorder="right-down", **sizes)
    root.attrib |= {"tilewidth": "16", "tileheight": "16", "parallaxoriginx": "160", "parallaxoriginy": "134"}
    for tileset in props, tiles:
        node(root, "tileset", firstgid=tileset.first, source=f"{tileset.name}.tsx")
    pictures = {"forest_sky": forest.sky(), "forest_peaks": forest.peaks(), "forest_pines": forest.pines()}
    for name, top, parallax in zip(pictures, (0, 76, 112), (0.1, 0.2, 0.5), strict=True):
        layer = node(root, "imagelayer", name=name[7:], offsetx=0, offsety=top, repeatx=1)
        layer.attrib |= dict.fromkeys(["parallaxx", "parallaxy"], str(parallax))
        node(layer, "image", source=f"{name}.png", width=pictures[name].shape[1], height=len(pictures[name]))

    def tile_layer(name, choose, **attributes):
        gids = [",".join(str(choose(mark, x, y) or 0) for x, mark in enumerate(row)) for y, row in enumerate(PLAN)]
        layer = node(root, "layer", name=name, **sizes, **attributes)
        node(layer, "data", encoding="csv").text = "\n" + ",\n".join(gids) + "\n"

    def objects(layer, mark, gid, width, height):
        for y, x in np.argwhere(mark == PLAN):
            left = x * TILE + (TILE - width) // 2
            node(layer, "object", gid=gid, x=left, y=(y + 1) * TILE + (height > TILE), width=width, height=height)

    def solid(mark, x, y):
        if mark == "=":
            return tiles.add(forest.plank(PLAN[y, x - 1] != "=", PLAN[y, x + 1] != "="), one_way=True)
        return mark in SURFACES and tiles.add(ground[y * TILE :, x * TILE :][:TILE, :TILE], surface=SURFACES[mark])

    trees, ground = node(root, "objectgroup", name="trees"), forest.ground(PLAN)
    objects(trees, "T", props.add(forest.tree()), 48, 64)
    objects(trees, "B", props.add(forest.bush()), 48, 64)
    tile_layer("plants", lambda mark, x, y: mark in PLANTS and tiles.add(forest.plant(PLANTS.index(mark))))
    tile_layer("ground", solid)
    things = node(root, "objectgroup", name="things")
    objects(things, "F", props.add(*map(forest.flag, range(4)), kind="flag"), 48, 64)
    objects(things, "L", props.add(forest.lift(), kind="lift"), 48, 64)
    objects(things, "*", tiles.add(*map(forest.gem, range(4)), kind="gem"), TILE, TILE)
    ((y, x),) = np.argwhere(PLAN == "S")
    node(node(things, "object", name="start", x=x * TILE + 8, y=(y + 1) * TILE), "point")
    tile_layer("water", lambda mark, x, y: mark == "~" and tiles.add(*map(forest.water, range(4))), opacity=0.8)
    walls = node(root, "objectgroup", name="walls", visible=0)
    for x in -TILE, columns * TILE:
        node(walls, "object", x=x, y=-4 * TILE, width=TILE, height=(rows + 4) * TILE)
    number_parts(root)
    texts = {"forest.tmx": text_of(root)}
    for tileset in props, tiles:
        pictures[tileset.name], texts[f"{tileset.name}.tsx"] = tileset.finish()
    return pictures, texts
