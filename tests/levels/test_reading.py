"""What the Tiled and LDtk readers make of files, good and bad."""

import base64
import json
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from map_files import (
    PACKERS,
    H,
    chunked,
    data,
    layer,
    ldtk,
    ldtk_layer,
    ldtk_level,
    ldtk_tile,
    props,
    speckled,
    tag,
    tileset,
    tmx,
)
from sprite_files import ase
from support import ROOT

import flipcel as fc
from flipcel.hosts.reload import recording_art
from flipcel.maps import is_map
from flipcel.pixels.codec import encode_png

ART = speckled(48, 32)
CELLS = [[1, 0, 2, 0, 0]] + [[0] * 5] * 3


def art(number):
    return ART[number // 6 * 8 :, number % 6 * 8 :][:8, :8]


def shown(source, size=(24, 16), **given):
    stage = fc.Stage(*size)
    return stage, stage.add_map(source, **given)


def objects(*listed, **attributes):
    return tag("objectgroup", "".join(listed), name="things", **attributes)


def test_a_tileset_counts_its_tiles_from_its_image_and_skips_missing_ones(saved):
    def animated(number, *steps):
        return tag(
            "tile", tag("animation", "".join(tag("frame", tileid=each, duration=50) for each in steps)), id=number
        )

    sheet = fc.load(saved(tileset(animated(0, 1, 99, 2) + animated(3, 98), columns=2, tilecount=4), "a.tsx"))
    assert len(sheet) == 24 and np.array_equal(sheet[7].pixels, art(7))
    assert {name: clip.frames for name, clip in sheet.clips.items()} == {"0": [1, 2]}


def test_a_json_tileset_brings_its_animations_and_properties_to_add_tiles(saved):
    tile = {
        "id": 1,
        "animation": [{"tileid": 4, "duration": 100}],
        "properties": [{"name": "hot", "type": "bool", "value": True}],
    }
    sheet = fc.load(
        saved(
            json.dumps({"tilewidth": 8, "tileheight": 8, "tilecount": 24, "image": "tiles.png", "tiles": [tile]}),
            "a.tsj",
        )
    )
    stage = fc.Stage(8, 8)
    assert stage.add_tiles(sheet, [[1]]).properties_at(0, 0) == {"hot": True}
    assert np.array_equal(stage.render(), art(4))


def test_json_from_before_version_1(opened):
    old = {
        "firstgid": 1,
        "image": "tiles.png",
        "tilewidth": 8,
        "tileheight": 8,
        "tileproperties": {"1": {"ladder": "yes"}},
    }
    old["tiles"] = {"0": {"animation": [{"tileid": 3, "duration": 100}]}}
    cells = {"type": "tilelayer", "name": "a", "data": [1, 2], "width": 2, "height": 1, "properties": {"depth": "3"}}
    root = {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [cells], "tilesets": [old]}
    stage, level = shown(opened(json.dumps(root | {"properties": {"n": "2"}, "propertytypes": {"n": "int"}})))
    assert (level.properties, level["a"].properties, level["a"].properties_at(9, 0)) == (
        {"n": 2},
        {"depth": "3"},
        {"ladder": "yes"},
    )
    assert np.array_equal(stage.render()[:8, :8], art(3))


def test_an_image_inside_the_map(opened):
    image = tag("image", tag("data", base64.b64encode(encode_png(ART)).decode(), encoding="base64"), format="png")
    stage, _ = shown(opened(tmx(tileset(image=image), layer([[8]]))), (8, 8))
    assert np.array_equal(stage.render(), art(7))


def test_typed_properties(opened):
    listed = [
        tag("property", name="tint", type="color", value="#80ff0000"),
        tag("property", "two\nlines", name="note"),
        tag("property", props(hp=3, fast=False), name="stats", type="class"),
        tag("property", name="door", type="object", value=7),
        tag("property", name="speed", type="float", value="1.5"),
    ]
    expected = {"tint": "#ff000080", "note": "two\nlines", "stats": {"hp": 3, "fast": False}, "door": 7, "speed": 1.5}
    assert opened(tmx(tag("properties", "".join(listed)))).properties == expected


def test_every_kind_of_object_has_its_top_left_on_the_stage(opened):
    source = opened(
        tmx(
            tileset(tag("tile", props(worth=5, shiny=True), id=0, type="gem")),
            objects(
                tag("object", name="box", x=1, y=2, width=3, height=4),
                tag("object", tag("ellipse"), x=1, y=2, width=6, height=4, **{"class": "pond"}),
                tag("object", tag("point"), x=5, y=6),
                tag("object", tag("polygon", points="0,0 -4,2 3,-1"), x=10, y=10),
                tag("object", tag("text", "Hello"), x=0, y=0, width=9, height=5),
                tag("object", props(worth=9), gid=1, x=8, y=16),
                tag("object", x=10, y=0, width=4, height=2, rotation=90),
                offsetx=100,
            ),
        )
    )
    _, level = shown(source, y=50)
    boxes = [
        (101, 52, 3, 4),
        (101, 52, 6, 4),
        (105, 56, 0, 0),
        (106, 59, 7, 3),
        (100, 50, 9, 5),
        (108, 58, 8, 8),
        (108, 50, 2, 4),
    ]
    assert [(each.x, each.y, each.w, each.h) for each in level.objects] == boxes
    assert [each.sprite is not None for each in level.objects] == [False] * 5 + [True, False]
    assert (level.objects[3].points, level.objects[4].text) == ([(110, 60), (106, 62), (113, 59)], "Hello")
    assert level.find("gem")[0].properties == {"worth": 9, "shiny": True}
    assert (level.find("box"), level.find("pond"), level.find("none")) == ([level.objects[0]], [level.objects[1]], [])


def test_a_template_has_its_own_tileset_and_the_object_overrides_it(saved, opened, tmp_path):
    (tmp_path / "parts").mkdir()
    saved(tileset(), "set.tsx")
    inside = tag("tileset", firstgid=1, source="../set.tsx") + tag(
        "object", props(hp=1, kind="a"), name="bat", gid=8 | H
    )
    saved(tag("template", inside), "parts/bat.tx")
    source = opened(tmx(objects(tag("object", props(hp=2), template="parts/bat.tx", x=0, y=8))))
    stage, level = shown(source)
    assert level.find("bat")[0].properties == {"hp": 2, "kind": "a"}
    assert np.array_equal(stage.render()[:8, :8], art(7)[:, ::-1])
    assert {path.name for path in source.sources} == {"map.tmx", "bat.tx", "set.tsx", "tiles.png"}


def test_what_tiled_has_gained_since_1_8(opened):
    part = tag("tile", tag("image", source="tiles.png"), id=0, x=8, y=0, width=4, height=2)
    for mode, top in ("stretch", 0), ("preserve-aspect-fit", 2):
        stage, _ = shown(
            opened(tmx(tileset(part, image="", tilerendersize="grid", fillmode=mode), layer([[1]]))), (8, 8)
        )
        assert np.array_equal(stage.render()[top : 8 - top], ART[:2, 8:12].repeat(4 - top, 0).repeat(2, 1))


def test_an_infinite_isometric_map_is_framed_round_its_cells(opened):
    text = tmx(tileset(), chunked({(-16, 32): CELLS}), orientation="isometric", cell=(8, 4), infinite=1)
    stage, level = shown(opened(text), (128, 64))
    assert level.bounds == (-240, 32, 128, 64)
    stage.camera.bounds = level.bounds
    assert np.array_equal(stage.render()[:4, 60:68], art(0)[4:])


GONE = tag("tile", tag("image", source="gone.png"), id=2)
SHOWS_GONE = tag("tile", tag("image", source="odd.png") + tag("animation", tag("frame", tileid=2, duration=9)), id=0)


def test_tiles_keep_their_numbers_when_an_unused_tileset_is_missing(opened, saved):
    text = tmx(tag("tileset", firstgid=1, source="set.tsx"), tileset(firstgid=25), layer([[27]]))
    without = shown(opened(text))[1]["ground"].grid
    saved(tileset(), "set.tsx")
    assert without.tolist() == shown(opened(text))[1]["ground"].grid.tolist() == [[26]]
    with pytest.raises(fc.FlipcelError, match="which is missing"):
        fc.load(saved(tileset(GONE + SHOWS_GONE, image=""), "set.tsx"))


def test_properties_as_other_programs_write_them(opened):
    given = [("int", "3.0"), ("color", "red"), ("color", "none")]
    listed = "".join(tag("property", name=value, type=kind, value=value) for kind, value in given)
    old = tag("tile", tag("objectgroup", props(spikes=True)), id=0)
    level = shown(opened(tmx(tag("properties", listed), tileset(old), layer([[1]]))))[1]
    assert level.properties == {"3.0": 3, "red": "#ff0000ff", "none": None}
    assert level["ground"].properties_at(0, 0) == {"spikes": True}


def test_parallax_moves_nothing_while_the_whole_map_is_in_view(opened):
    stage = fc.Stage(40, 32)
    stage.add_map(opened(tmx(tileset(), layer(CELLS, parallaxx=0.5, parallaxy=2))))
    assert np.array_equal(stage.render()[:8, :8], art(0))


def test_parallax_is_measured_from_the_middle_of_the_view(opened):
    text = tmx(tileset(), layer(CELLS, parallaxx=0.5), parallaxoriginx=12, parallaxoriginy=8, width=9)
    stage, _ = shown(opened(text))
    assert np.array_equal(stage.render()[:8, :8], art(0))
    stage.camera.x, stage.camera.y = -10, -4
    assert np.array_equal(stage.render()[4:12, 5:13], art(0))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tmx(tag("tileset", firstgid=1, source="gone.tsx"), layer([[9]])), "'gone.tsx', which is missing"),
        (tmx(tileset(image=tag("image", source="gone.png")), layer([[1]])), "'gone.png', which is missing"),
        (tmx(tileset(GONE, image=""), objects(tag("object", gid=3))), "'gone.png', which is missing"),
        (tmx(tileset(GONE + SHOWS_GONE, image=""), layer([[1]])), "'gone.png', which is missing"),
        (tmx(tag("imagelayer", tag("image", source="gone.png"))), "'gone.png', which is missing"),
        (tmx(tileset(), layer([[25]])), "layer 'ground': it uses tile 25, which none"),
        (tmx(tileset(), objects(tag("object", id=4, gid=99))), "object '4': it uses tile 99"),
        (tmx(tileset(), layer([[1, 2]], width=3)), "3x1 cells need 3 tile numbers, but it has 2"),
        (tmx(tileset(), layer([[1, 2]], "gzip", width=1)), "but it has more"),
        (tmx(tileset(), layer([[1, 2]]).replace("1,2", "1,x")), "malformed"),
        (tmx(tileset(), tag("layer", data("AAAA", "zlib"))), "zlib data is damaged"),
        (tmx(tileset(), tag("layer", data("AAAAAAAA", "zstd"))), "zstd data is damaged"),
        (tmx(width=60000, height=60000), "over the limit"),
        (tmx(tileset(), chunked({(0, 0): CELLS, (10**6, 0): CELLS}), infinite=1), "over the limit"),
        (tmx(tileset(firstgid=10**8), layer([[0]])), "over the limit"),
        (tmx(orientation="oblique"), "an oblique map, which flipcel does not draw"),
        (tmx(orientation="round"), "orientation 'round', not one of"),
        (tmx("<group>" * 3000 + "</group>" * 3000), "nested too deeply"),
        (tileset(), "a Tiled tileset"),
        ('{"frames": {}}', "an atlas"),
        ("", "not a map"),
        (json.dumps(ldtk_level("a")), "open the .ldtk file"),
        (ldtk(ldtk_level("a", ldtk_layer("b", "IntGrid", intGridCsv=[1]))), "need 6 values, but it has 1"),
        (ldtk(ldtk_level("a", ldtk_layer("b", "Tiles", gridTiles=[ldtk_tile(0, 0, 24)]))), "outside its tileset"),
        (ldtk(ldtk_level("a", ldtk_layer("b", "Tiles", gridTiles=[ldtk_tile(0, 0, 0)])), image=None), "no image"),
    ],
    ids=lambda each: each if len(each) < 50 else "",
)
def test_a_bad_map_gets_one_clear_error(saved, text, words):
    with pytest.raises(fc.FlipcelError) as caught:
        fc.load_map(path := saved(text))
    assert str(caught.value).startswith(str(path)) and words in str(caught.value)


@pytest.mark.parametrize("compression", ["zlib", "zstd"])
def test_a_compressed_layer_cannot_fill_the_memory(saved, compression):
    bomb = base64.b64encode(PACKERS[compression](bytes(20 << 20))).decode()
    path = saved(tmx(tag("layer", data(bomb, compression))))
    tracemalloc.start()
    with pytest.raises(fc.FlipcelError, match="it has more"):
        fc.load_map(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 << 20


def test_maps_are_told_from_sheets(saved):
    files = {
        "a.tmx": "",
        "b.json": ldtk(),
        "c.xml": tmx(),
        "d.json": '{"frames": {}}',
        "e.xml": tileset(),
        "f.tsx": tileset(),
    }
    assert [is_map(saved(text, name)) for name, text in files.items()] == [True] * 3 + [False] * 3


def test_ldtk_tiles_stack_flip_shift_and_fade(opened):
    tiles = [ldtk_tile(0, 0, 1), ldtk_tile(0, 0, 2, f=1), ldtk_tile(14, 3, 3, f=2), ldtk_tile(0, 8, 4, a=0)]
    stage, level = shown(opened(ldtk(ldtk_level("a", ldtk_layer("art", "Tiles", gridTiles=tiles)))))
    assert (stage.background, level.bounds) == ((16, 32, 48, 255), (0, 0, 24, 16))
    assert level["art"].grid.tolist() == [[2, -1, 3], [4, -1, -1]]
    assert level["art"].properties_at(1, 1) == {"Spikes": True, "data": "ouch"}
    stage.background, top = None, art(2)[:, ::-1]
    picture = stage.render()
    assert np.array_equal(picture[:8, :8], np.where(top[:, :, 3:], top, art(1)))
    assert np.array_equal(picture[3:11, 14:22], art(3)[::-1]) and not picture[8:, :8].any()
    level["art"].grid[0, 0] = 2
    assert np.array_equal(stage.render()[:8, :8], art(2))


def test_an_intgrid_holds_its_values_and_shows_its_art_or_else_its_colours(opened):
    values = {"intGridCsv": [1, 0, 3, 0, 0, 0]}
    layers = (
        ldtk_layer("rules", "IntGrid", autoLayerTiles=[ldtk_tile(0, 0, 5)], **values),
        ldtk_layer("plain", "IntGrid", __pxTotalOffsetY=8, **values),
    )
    stage, level = shown(opened(ldtk(ldtk_level("a", *layers))))
    assert (list(level), level["rules"].grid.tolist()) == (["plain", "rules"], [[1, -1, 3], [-1] * 3])
    stage.background = None
    picture = stage.render()
    assert np.array_equal(picture[:8, :8], art(5)) and not picture[:8, 8:].any()
    assert picture[8, [0, 8, 16]].tolist() == [[255, 0, 0, 255], [0, 0, 0, 0], [0, 255, 0, 255]]
    assert level["rules"].properties_at(0, 0) == {"dirt": True}
    box = stage.add_rect(4, 4, x=20, y=12)
    assert not box.move(0, -20, against=level["rules"]).ceiling and box.move(0, 20, against=level["rules"]).floor


def test_ldtk_worlds_level_files_entities_and_backgrounds(saved, opened, tmp_path):
    door = {"__identifier": "Door", "px": [10, 16], "__pivot": [0.5, 1], "width": 4, "height": 8}
    door["fieldInstances"] = [{"__identifier": "to", "__value": "Cave"}]
    place = {"topLeftPx": [4, 0], "scale": [2, 2], "cropRect": [8, 0, 8, 8]}
    apart = ldtk_level(
        "Start", ldtk_layer("things", "Entities", entityInstances=[door]), bgRelPath="tiles.png", __bgPos=place
    )
    saved(json.dumps(apart), "start.ldtkl")
    worlds = [
        {"identifier": "Over", "levels": [ldtk_level("Start"), ldtk_level("Cave", worldX=24)]},
        {
            "identifier": "Under",
            "levels": [{"identifier": "Start", "layerInstances": None, "externalRelPath": "start.ldtkl"}],
        },
    ]
    text = ldtk(worlds=worlds)
    first = opened(text)
    assert (first.levels, opened(text, level="Cave").world_position) == (["Start", "Cave", "Under/Start"], (24, 0))
    assert tmp_path / "start.ldtkl" in first.sources
    stage, level = shown(opened(text, level=2))
    (found,) = level.find("Door")
    assert (found.bounds, found.properties, found.sprite) == ((8, 8, 4, 8), {"to": "Cave"}, None)
    stage.background = None
    assert np.array_equal(stage.render()[:, 4:20], art(1).repeat(2, 0).repeat(2, 1))
    with pytest.raises(fc.FlipcelError, match="did you mean 'Cave'"):
        opened(text, level="cave")


@pytest.mark.parametrize(
    ("layout", "place"), [("Free", (-24, 32)), ("LinearHorizontal", (24, 0)), ("LinearVertical", (0, 16))]
)
def test_the_levels_of_a_world_lie_side_by_side(saved, layout, place):
    floor = ldtk_layer("floor", "Tiles", gridTiles=[ldtk_tile(0, 0, 1)])
    levels = ldtk_level("Hall", floor), ldtk_level("Cave", floor, worldX=-24, worldY=32)
    world = fc.load_world(saved(ldtk(*levels, worldLayout=layout)))
    assert list(world) == ["Hall", "Cave"] and world["Cave"].world_position == place
    stage = fc.Stage(8, 8)
    hall, cave = (stage.add_map(each, in_world=True, x=100, scale=2) for each in world.values())
    x, y = 100 + 2 * place[0], 2 * place[1]
    assert (hall.bounds, cave.bounds) == ((100, 0, 48, 32), (x, y, 48, 32))
    assert cave["floor"].at(x, y) == 1 and cave.contains(x, y) and not hall.contains(x, y)
    assert np.shares_memory(hall["floor"].sheet[1].image, cave["floor"].sheet[1].image)


def test_a_tiled_map_is_no_world(saved):
    with pytest.raises(fc.FlipcelError, match="one level, and no world"):
        fc.load_world(saved(tmx()))


def test_an_entity_has_its_middle_and_its_point_fields_on_the_stage(opened):
    fields = [
        {"__identifier": "patrol", "__type": "Array<Point>", "__value": [{"cx": 2, "cy": 0}, None, {"cx": 0, "cy": 1}]},
        {"__identifier": "home", "__type": "Point", "__value": {"cx": 1, "cy": 1}},
        {"__identifier": "goal", "__type": "Point", "__value": None},
    ]
    mob = {"__identifier": "Mob", "px": [8, 4], "width": 4, "height": 8, "fieldInstances": fields}
    _, level = shown(opened(ldtk(ldtk_level("a", ldtk_layer("b", "Entities", entityInstances=[mob])))), x=100)
    (found,) = level.objects
    assert (found.center_x, found.center_y) == (110, 8)
    assert found.places == {"patrol": [(120, 4), (104, 12)], "home": [(112, 12)], "goal": []}
    assert found.properties["home"] == {"cx": 1, "cy": 1}


@pytest.mark.parametrize(("scaling", "bounds"), [(False, (0, 0, 24, 16)), (True, (6, 4, 12, 8))])
def test_ldtk_parallax_may_shrink_a_layer(opened, scaling, bounds):
    project = json.loads(ldtk(ldtk_level("a", ldtk_layer("far", "IntGrid", intGridCsv=[1] * 6))))
    project["defs"]["layers"][0] |= {"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scaling}
    far = shown(opened(json.dumps(project)))[1]["far"]
    assert (far.bounds, far.parallax) == (bounds, 0.5)


def test_an_old_ldtk_entity_has_the_size_and_pivot_of_its_definition(opened):
    entity = {"__identifier": "Player", "defUid": 31, "px": [12, 16]}
    project = json.loads(ldtk(ldtk_level("a", ldtk_layer("things", "Entities", entityInstances=[entity]))))
    project["defs"]["entities"] = [{"uid": 31, "width": 8, "height": 14, "pivotX": 0.5, "pivotY": 1}]
    assert shown(opened(json.dumps(project)))[1].find("Player")[0].bounds == (8, 2, 8, 14)


def test_a_saved_map_or_tileset_restarts_a_running_game(saved, tmp_path):
    saved(tileset(), "set.tsx")
    path = saved(tmx(tag("tileset", firstgid=1, source="set.tsx")))
    with recording_art() as running:
        fc.load_map(path)
        for name in "map.tmx", "set.tsx", "tiles.png":
            os.utime(tmp_path / name, (0, 0))
            assert not running.swap([tmp_path / name])


def test_an_ldtk_tileset_may_be_an_aseprite_file(opened, tmp_path):
    (tmp_path / "a.aseprite").write_bytes(ase.file((48, 32), [ase.layer(), ase.cel(ART)]))
    stage, _ = shown(
        opened(ldtk(ldtk_level("a", ldtk_layer("b", "Tiles", gridTiles=[ldtk_tile(0, 0, 7)])), image="a.aseprite"))
    )
    stage.background = None
    assert np.array_equal(stage.render()[:8, :8], art(7))


def test_every_level_of_the_real_projects_draws(corpus):
    for path in corpus.glob("maps/ldtk/*.ldtk"):
        for name in fc.load_map(path).levels:
            source = fc.load_map(path, level=name)
            stage, _ = shown(source, source.bounds[2:])
            assert (stage.render() != source.background).any(), (path, name)


@pytest.mark.skipif(sys.platform == "win32", reason="the caps need POSIX limits and signals")
def test_damaged_maps_raise_nothing_but_flipcel_errors():
    run = subprocess.run([sys.executable, ROOT / "tests/fuzz_maps.py", "800"], capture_output=True, text=True)
    assert (run.returncode, run.stdout[-8:]) == (0, "0 finds\n"), run.stdout + run.stderr
