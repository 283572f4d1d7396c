"""What today's Tiled and LDtk write, which the Tiled that draws our reference pictures does not."""

import json
import tracemalloc

import numpy as np
import pytest
from map_files import layer, ldtk, ldtk_layer, ldtk_level, ldtk_tile, speckled, tag, tileset, tmx

import flipcel as fc
from flipcel import kernels
from flipcel.maps import is_map

ART = speckled(48, 32)


def objects(*listed):
    return tag("objectgroup", "".join(listed), name="things")


def added(source, size=(64, 64), **given):
    stage = fc.Stage(*size)
    level = stage.add_map(source, **given)
    stage.background = None
    return stage, level


@pytest.mark.parametrize(
    ("cell", "side", "axis", "step", "size"),
    [
        ((32, 37), 19, "y", (16, 28), (176, 121)),
        ((37, 32), 19, "x", (28, 16), (149, 144)),
        ((33, 36), 19, "y", (16, 27), (176, 116)),
    ],
)
def test_hexagons_of_odd_sizes(opened, cell, side, axis, step, size):
    text = tmx(
        tileset(), layer([[1] * 5] * 4), cell=cell, orientation="hexagonal", hexsidelength=side, staggeraxis=axis
    )
    _, level = added(opened(text))
    tiles, second = level["ground"], (1, 0) if axis == "y" else (0, 1)
    assert tuple(np.subtract(tiles.center_of(*second), tiles.center_of(0, 0))) == step
    assert level.bounds[2:] == size
    assert all(tiles.cell_at(*tiles.center_of(*each)) == each for each in np.ndindex(4, 5))


@pytest.mark.parametrize(("width", "height"), [(60, 20), (20, 60), (20, 20)])
def test_a_capsule_has_round_ends(opened, width, height):
    stage, level = added(opened(tmx(objects(tag("object", tag("capsule"), x=0, y=0, width=width, height=height)))))
    (pill,) = level.objects
    assert (pill.shape, pill.bounds) == ("capsule", (0, 0, width, height))
    hits = [stage.add_rect(2, 2, x=x, y=y).hits(pill) for x, y in [(1, 1), (width - 1, height - 1), (10, 1), (1, 10)]]
    assert hits == [False, False, True, True]


@pytest.mark.parametrize("base", ["polygon", "polyline", "point", "ellipse", "capsule", "text"])
def test_an_instance_keeps_its_own_shape_over_its_templates(saved, opened, base):
    saved(tag("template", tag("object", tag(base, points="0,0 9,0 9,9"), width=9, height=9)), "a.tx")
    shapes = ["polygon", "polyline", "point", "ellipse", "capsule", "text"]
    listed = [tag("object", each and tag(each, points="0,0 5,0 5,5"), template="a.tx") for each in ["", *shapes]]
    assert [each.shape for each in added(opened(tmx(objects(*listed))))[1].objects] == [base, *shapes]


def test_the_members_of_a_class_in_json(opened):
    key = {"type": "class", "value": {"cuts": [{"type": "list", "value": [{"type": "float", "value": 2}]}]}}
    chest = {"loot": [{"type": "int", "value": 1}, key], "lid": {"glow": "#800000ff", "label": "#1", "open": False}}
    chest["bare"] = [1, "a", {"x": 2}]
    fields = {"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8}
    source = opened(json.dumps({**fields, "properties": [{"name": "chest", "type": "class", "value": chest}]}))
    expected = {"loot": [1, {"cuts": [[2.0]]}], "lid": {"glow": "#0000ff80", "label": "#1", "open": False}}
    assert source.properties == {"chest": expected | {"bare": [1, "a", {"x": 2}]}}


def test_file_properties_lead_from_the_maps_folder(saved, opened, tmp_path):
    (tmp_path / "sets").mkdir()
    saved("", "sets/b.txt")
    listed = [
        {"name": "script", "type": "file", "value": "a.txt"},
        {"name": "unset", "type": "file", "value": ""},
        {"name": "link", "type": "file", "value": "res://a.txt"},
        {"name": "more", "type": "list", "value": [{"type": "file", "value": "../up.txt"}]},
        {"name": "box", "type": "class", "value": {"file": "b.txt", "word": "a.txt"}},
    ]
    tiles = {"image": "../tiles.png", "tilewidth": 8, "tileheight": 8, "tiles": [{"id": 0, "properties": listed}]}
    saved(json.dumps(tiles), "sets/set.tsj")
    own = tag("properties", tag("property", name="talk", type="file", value="c.txt"))
    saved(tag("template", tag("tileset", firstgid=1, source="set.tsj") + tag("object", own, gid=1)), "sets/a.tx")
    _, level = added(opened(tmx(objects(tag("object", template="sets/a.tx"), tag("object", own)))))
    assert level.objects[0].properties == {
        **{"script": "sets/a.txt", "unset": "", "link": "res://a.txt", "more": ["up.txt"], "talk": "sets/c.txt"},
        "box": {"file": "sets/b.txt", "word": "a.txt"},
    }
    assert level.objects[1].properties == {"talk": "c.txt"}


def test_a_tiled_world_lists_its_maps_or_finds_them_by_name(saved, tmp_path):
    (tmp_path / "under").mkdir()
    for name in "hall.tmx", "under/hall.tmx", "land_2_-1.tmx":
        image = tag("image", source="../" * name.count("/") + "tiles.png")
        saved(tmx(tileset(image=image), layer([[2]])), name)
    maps = [{"fileName": "hall.tmx", "x": 40, "y": -8}, {"fileName": "under/hall.tmx", "x": 0, "y": 32}]
    patterns = [{"regexp": r"land_(\d+)_(-?\d+)\.tmx", "multiplierX": 40, "multiplierY": 32, "offsetX": 5}]
    path = saved(json.dumps({"maps": maps, "patterns": patterns}), "a.world")
    world = fc.load_world(path)
    places = {name: each.world_position for name, each in world.items()}
    assert places == {"hall": (40, -8), "under/hall.tmx": (0, 32), "land_2_-1": (85, -32)}
    assert added(world["hall"], in_world=True)[1]["ground"].at(40, -8) == 1
    assert np.shares_memory(*(world[name].layers[0].tileset.sheet[1].image for name in ("hall", "land_2_-1")))
    assert is_map(path) and fc.load_map(path, level=2).name == "land_2_-1"
    assert {each.name for each in fc.load_map(path).sources} == {"a.world", "hall.tmx", "land_2_-1.tmx", "tiles.png"}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"maps": [{"fileName": "gone.tmx"}]}, "'gone.tmx', which is missing"),
        ({"maps": [{"fileName": "a.world"}]}, "a Tiled world"),
        ({"patterns": [{"regexp": "(a"}]}, "not a regular expression"),
        ({"patterns": [{"regexp": "(a)"}]}, "captures two numbers"),
        ({}, "has no maps"),
    ],
)
def test_a_bad_world(saved, fields, words):
    with pytest.raises(fc.FlipcelError, match=words):
        fc.load_world(saved(json.dumps({"type": "world", **fields}), "a.world"))


def test_the_maps_of_a_tiled_world_count_towards_one_limit(saved, monkeypatch):
    listed = [{"fileName": saved(tmx(tileset(), layer([[1] * 5] * 4)), f"{name}.tmx").name} for name in "ab"]
    world = saved(json.dumps({"type": "world", "maps": listed}), "a.world")
    monkeypatch.setattr("flipcel.maps.model.MAX_CELLS", 40)
    assert list(fc.load_world(world)) == ["a", "b"]
    monkeypatch.setattr("flipcel.maps.model.MAX_CELLS", 39)
    with pytest.raises(fc.FlipcelError, match="limit of 39 cells"):
        fc.load_world(world)


GRID = [ldtk_tile(x, y, x // 8 + y, f=x // 8 + y // 8) for x in (0, 8, 16) for y in (0, 8)]


@pytest.mark.parametrize("offset", [(0, 0), (-3, 5)])
@pytest.mark.parametrize(
    "fields",
    [
        {"gridTiles": GRID},
        {"gridTiles": [*GRID, ldtk_tile(-2, -3, 4, f=3), ldtk_tile(22, 0, 5)]},
        {"intGridCsv": [1, 3, 1, 0, 1, 3]},
        {"intGridCsv": [1] * 6, "autoLayerTiles": GRID},
    ],
)
def test_ldtk_layers_end_at_their_level(opened, fields, offset):
    def drawn(margin, size):
        shifts = {"__pxTotalOffsetX": offset[0] + margin, "__pxTotalOffsetY": offset[1] + margin}
        tiles = ldtk_layer("a", "IntGrid" if "intGridCsv" in fields else "Tiles", **fields, **shifts)
        source = opened(ldtk(ldtk_level("room", tiles, pxWid=size[0], pxHei=size[1])))
        stage, level = added(source, x=8 - margin, y=8 - margin)
        return stage.render(), level["a"].grid.tolist()

    (whole, numbers), (cut, kept) = drawn(8, (64, 64)), drawn(0, (19, 13))
    assert np.array_equal(cut, np.pad(whole[8:21, 8:27], ((8, 43), (8, 37), (0, 0))))
    assert kept == numbers and not np.array_equal(cut, whole)


@pytest.mark.parametrize("count", [1, 20], ids=["one", "many"])
@pytest.mark.parametrize("mode", ["off", "wait"])
def test_an_ldtk_tile_is_solid_only_within_its_level(opened, mode, count):
    shifts = {"__pxTotalOffsetX": -3, "__pxTotalOffsetY": -2}
    walls = ldtk_layer("a", "IntGrid", intGridCsv=[1] * 6, **shifts)
    stage, level = added(opened(ldtk(ldtk_level("room", walls, pxWid=12, pxHei=13))), x=100, y=200)
    art, ends = fc.Sheet([np.full((2, 2, 4), 255, np.uint8)]), []
    for x, y, dx, dy in (90, 205, 20, 0), (125, 205, -20, 0), (105, 190, 0, 20), (105, 225, 0, -20), (115, 196, 0, 9):
        boxes = stage.add_many(art, x=[x] * count, y=y) if count > 1 else stage.add(art, x=x, y=y)
        with kernels.mode(mode):
            boxes.move(dx, dy, against=level["a"])
        ends.append((np.max(boxes.x), np.max(boxes.y)))
    assert ends == [(99, 205), (113, 205), (105, 199), (105, 214), (115, 205)]
    assert not np.any(boxes.hits(level["a"]))
    assert level["a"].at([99, 100, 111, 112], 205).tolist() == [-1, 1, 1, -1]


@pytest.mark.parametrize(("pivot", "shift"), [(0, (0, 0)), (1, (300 - 48, 40 - 32))])
def test_an_ldtk_background_repeats_within_its_level(opened, pivot, shift):
    fields = {"bgRelPath": "tiles.png", "bgPos": "Repeat", "__bgPos": {}, "bgPivotX": pivot, "bgPivotY": pivot}
    stage, _ = added(opened(ldtk(ldtk_level("a", pxWid=300, pxHei=40, **fields))), (310, 50))
    expected = np.tile(np.roll(ART, shift, (1, 0)), (2, 7, 1))[:40, :300]
    assert np.array_equal(stage.render(), np.pad(expected, ((0, 10), (0, 10), (0, 0))))


def test_ldtk_tells_a_levels_depth(saved):
    world = fc.load_world(saved(ldtk(ldtk_level("Hall"), ldtk_level("Cellar", worldDepth=-1))))
    assert [each.world_depth for each in world.values()] == [0, -1]


@pytest.mark.parametrize(
    ("image", "visible"), [({"relPath": None, "embedAtlas": "LdtkIcons"}, True), ({"relPath": "gone.png"}, False)]
)
def test_ldtk_tiles_with_no_picture_keep_their_numbers(opened, image, visible):
    icons = ldtk_layer("notes", "Tiles", gridTiles=[{"px": [8, 0], "src": [16, 8]}], visible=visible)
    project = json.loads(ldtk(ldtk_level("a", icons)))
    project["defs"]["tilesets"][0] |= {"pxWid": 64, "pxHei": 16, **image}
    stage, level = added(opened(json.dumps(project)))
    assert level["notes"].grid.tolist() == [[-1, 10, -1], [-1] * 3] and not stage.render().any()


def test_a_small_ldtk_file_cannot_fill_the_memory(opened):
    def values(size, count):
        return ldtk_layer("a", "IntGrid", __gridSize=size, __cWid=count, __cHei=1, intGridCsv=[*range(1, count + 1)])

    tracemalloc.start()
    for layers in [values(16_000, 8)], [values(1024, 100)] * 3:
        with pytest.raises(fc.FlipcelError, match="limit"):
            opened(ldtk(ldtk_level("a", *layers, pxWid=10**6, pxHei=10**6)))
    vast = ldtk_level("a", pxWid=16_000, pxHei=16_000, bgRelPath="tiles.png", bgPos="Repeat", __bgPos={})
    source = opened(ldtk(vast))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 << 20 and added(source)[0].render().any()


POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1234\n"
LOADERS = [fc.load, fc.load_map, fc.load_world, fc.Font, fc.Stage(8, 8).sound]


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (POINTER, "a Git LFS pointer"),
        ('{"ogmoVersion": "3.4.0", "layers": [], "tilesets": []}', "an Ogmo project"),
        ('{"tileswide": 2, "tilewidth": 8, "tileheight": 8, "layers": []}', "a Pyxel Edit map"),
        ('{"folders": ["."], "propertyTypes": []}', "a Tiled project"),
        ("STARTFONT 2.1\n", "a BDF or PCF font"),
        ("MThd\0\0\0\6", "a MIDI file"),
        ("8BPS\0\1", "a Photoshop document"),
    ],
    ids=lambda each: each[:12],
)
def test_every_loader_names_a_file_that_it_cannot_read(saved, loader, content, words):
    with pytest.raises(fc.FlipcelError, match=f"file.dat: this is {words}"):
        loader(saved(content, "file.dat"))


@pytest.mark.parametrize(
    "text",
    [
        tmx(tag("tileset", firstgid=1, source="held")),
        tmx(tileset(image=tag("image", source="held"))),
        tmx(objects(tag("object", template="held"))),
        ldtk({"identifier": "a", "externalRelPath": "held"}),
        json.dumps({"maps": [{"fileName": "held"}]}),
    ],
    ids=range(5),
)
def test_a_pointer_that_a_map_names(saved, opened, text):
    saved(POINTER, "held")
    with pytest.raises(fc.FlipcelError, match="held: this is a Git LFS pointer"):
        opened(text)
