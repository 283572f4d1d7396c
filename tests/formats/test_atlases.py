"""Each atlas format, on files written here."""

import base64
import json
import plistlib

import numpy as np
import pytest
from sprite_files import (
    ATLASES,
    FIRST,
    GODOT_3,
    GODOT_4,
    SECOND,
    SPRITE_MAP,
    TILESET,
    art,
    json_frames,
    page,
    rgba,
    write,
    write_atlas,
)

import flipcel as fc
from flipcel.formats.common import pages
from flipcel.formats.common.regions import masked
from flipcel.pixels.codec import decode, encode_png
from flipcel.pixels.trim import padded

each_atlas = pytest.mark.parametrize("name", ATLASES)
TEXTS = {**ATLASES, "tiles.tsx": TILESET, "four.tres": GODOT_4, "three.tscn": GODOT_3, "map.json": SPRITE_MAP}
each_text = pytest.mark.parametrize("name", TEXTS)


def summary(sheet):
    frames = [(frame.name, frame.pivot, frame.pixels.shape, frame.pixels.tobytes()) for frame in sheet]
    return frames, dict(sheet.clips)


def load_json(folder, frames=None, **rest):
    rest["meta"] = {"image": "sheet.png", **rest.get("meta", {})}
    return fc.load(write_atlas(folder, "a.json", json.dumps({"frames": frames or json_frames(), **rest})))


@each_atlas
def test_turned_and_trimmed_frames_come_back_upright_and_whole(tmp_path, name):
    sheet = fc.load(write_atlas(tmp_path, name))
    assert np.array_equal(sheet["walk_1"].pixels, FIRST)
    assert np.array_equal(sheet["walk_2"].pixels, padded(SECOND, (1, 3), (6, 8)))
    assert sheet["walk_2"].pivot == ((3, 4) if name in ("old.atlas", "new.atlas", "two.plist") else (3, 8))
    assert sheet.clips["walk"].frames == [0, 1]
    assert sheet.default_clip.name is None
    assert sheet.sources == (tmp_path / name, tmp_path / "sheet.png")
    assert sheet[0].image.base is sheet[1].image.base is not None


@each_text
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", " \n") + "\n\n",
        lambda text: text.replace("sheet.png", "SHEET.PNG"),
        lambda text: text.replace("sheet.png", "C:\\\\Users\\\\Zoë\\\\sheet.png"),
        lambda text: text.replace("sheet.png", "/home/美咲/art/sheet.png"),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "blanks", "upper-case", "windows-path", "unix-path"],
)
def test_files_as_people_save_them(tmp_path, name, save):
    clean = summary(fc.load(write_atlas(tmp_path, name, TEXTS[name])))
    assert summary(fc.load(write_atlas(tmp_path, name, save(TEXTS[name])).rename(tmp_path / "OTHER.TXT"))) == clean


@each_atlas
def test_an_image_renamed_along_with_its_atlas(tmp_path, name):
    path = write_atlas(tmp_path, name)
    (tmp_path / "sheet.png").rename(path.with_suffix(".png"))
    assert np.array_equal(fc.load(path)[0].pixels, FIRST)


@each_text
def test_a_missing_small_or_false_image_is_named(tmp_path, name):
    path = write_atlas(tmp_path, name, TEXTS[name])
    small = "no image that holds a whole tile" if name == "tiles.tsx" else "outside its 1x1 image"
    for content, cause in (encode_png(FIRST[:1, :1]), small), (b"secret", "sheet.png: not an image"):
        write(tmp_path, content, "sheet.png")
        with pytest.raises(fc.FlipcelError, match=f"{name}.*{cause}"):
            fc.load(path)
    (tmp_path / "sheet.png").unlink()
    with pytest.raises(fc.FlipcelError, match=rf"{name}.*sheet\.png.*missing"):
        fc.load(path)


@pytest.mark.parametrize("name", [name for name in TEXTS if name != "three.tscn"])
def test_a_cut_off_file(tmp_path, name):
    cut = TEXTS[name].rindex("3") if name.endswith(".atlas") else len(TEXTS[name]) * 3 // 4
    with pytest.raises(fc.FlipcelError, match=f"{name}.*cut off"):
        fc.load(write_atlas(tmp_path, name, TEXTS[name][:cut]))


@each_text
def test_options_apply_or_are_refused(tmp_path, name):
    path = write_atlas(tmp_path, name, TEXTS[name])
    assert not (fc.load(path, key=tuple(FIRST[1, 1]))[0].pixels == FIRST[1, 1]).all(axis=2).any()
    assert {frame.pivot for frame in fc.load(path, pivot_px=(1, 2))} == {(1, 2)}
    for option in {"cell": (2, 2)}, {"margin": 1}, {"order": "columns"}, {"layers": ["a"]}:
        with pytest.raises(fc.FlipcelError, match=next(iter(option))):
            fc.load(path, **option)


def test_a_lost_second_page_is_not_replaced_by_the_first(tmp_path):
    path = write_atlas(tmp_path, "sheet.atlas", ATLASES["new.atlas"] + "\nsheet2.png\njump\nbounds:0,0,4,4\n")
    with pytest.raises(fc.FlipcelError, match=r"sheet2\.png"):
        fc.load(path)


def test_all_pages_count_towards_one_limit(tmp_path, monkeypatch):
    path = write_atlas(tmp_path, "a.atlas", ATLASES["new.atlas"] + "\nb.png\njump\nbounds:0,0,4,4\n")
    write(tmp_path, page(), "b.png")
    monkeypatch.setattr(pages, "MAX_TOTAL_PIXELS", 64)
    assert len(fc.load(path)) == 3
    monkeypatch.setattr(pages, "MAX_TOTAL_PIXELS", 63)
    with pytest.raises(fc.FlipcelError, match="limit"):
        fc.load(path)


def test_the_untrimmed_size_is_limited(tmp_path):
    frames = json_frames()
    frames["walk_2"]["sourceSize"] = {"w": 16_384, "h": 16_384}
    assert load_json(tmp_path, frames)[1].size == (16_384, 16_384)
    frames["walk_2"]["sourceSize"]["h"] += 1
    with pytest.raises(fc.FlipcelError, match=r"walk_2.*limit"):
        load_json(tmp_path, frames)


def test_offsets_are_whole_numbers_whatever_the_file_has(tmp_path):
    frames = json_frames()
    for left in True, 1.0, 0.5:
        frames["walk_2"]["spriteSourceSize"]["x"] = left
        assert repr(load_json(tmp_path, frames)[1].offset) == "(1, 3)"


def test_art_that_overhangs_its_frame_is_kept_in_place(tmp_path):
    text = ATLASES["starling.xml"].replace('frameX="-1"', 'frameX="2"')
    frame = fc.load(write_atlas(tmp_path, "a.xml", text))[1]
    assert (frame.offset, frame.size, frame.pivot) == ((0, 3), (8, 8), (5, 8))


def test_pixi_packs_that_list_each_other_share_animations(tmp_path):
    other = {"frames": {"far": json_frames()["walk_1"]}, "meta": {"image": "sheet.png"}}
    other["meta"]["related_multi_packs"] = ["a.json", "b.json"]
    write(tmp_path, json.dumps(other).encode(), "b.json")
    meta = {"related_multi_packs": ["b.json"], "scale": "0.5"}
    sheet = load_json(tmp_path, animations={"go": ["far", "walk_1"]}, meta=meta)
    assert (len(sheet), sheet.default_clip.frames, sheet.data) == (3, [2, 0], {"scale": 0.5})
    assert tmp_path / "b.json" in sheet.sources


def test_faults_in_json_are_named(tmp_path):
    with pytest.raises(fc.FlipcelError, match="'go' names a missing frame, 'gone'"):
        load_json(tmp_path, animations={"go": ["gone"]})
    with pytest.raises(fc.FlipcelError, match=r"frame 'x' .*has no 'w'"):
        load_json(tmp_path, {"x": {"frame": {"x": 0, "y": 0}}})
    with pytest.raises(fc.FlipcelError, match=r"frame 'x' .*frame.w is 'a', not a number"):
        load_json(tmp_path, {"x": {"frame": {"x": 0, "y": 0, "w": "a", "h": 1}}})
    with pytest.raises(fc.FlipcelError, match="from frame 0 to 2, but there are 2"):
        load_json(tmp_path, meta={"frameTags": [{"name": "a", "from": 0, "to": 2}]})
    for text in '{"name": "a package"}', '// notes\n{"frames": {}}', '{"frames":' + "[" * 100_000:
        with pytest.raises(fc.FlipcelError, match="JSON"):
            fc.load(write(tmp_path, text.encode()))


def test_aseprite_json_has_tags_slices_and_inner_padding(tmp_path):
    entry = {
        "frame": {"x": 0, "y": 0, "w": 4, "h": 4},
        "trimmed": False,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 2, "h": 2},
        "sourceSize": {"w": 2, "h": 2},
    }
    key = {"frame": 1, "bounds": {"x": 1, "y": 0, "w": 1, "h": 2}, "pivot": {"x": 0, "y": 2}}
    meta = {
        "frameTags": [{"name": "go", "from": 0, "to": 1, "direction": "pingpong", "repeat": "2", "data": "fast"}],
        "slices": [{"name": "Pivot", "keys": [key]}],
    }
    sheet = load_json(tmp_path, [{**entry, "duration": ms} for ms in (30, 50)], meta=meta)
    assert np.array_equal(sheet[0].pixels, FIRST[1:3, 1:3])
    assert (sheet.clips["go"].duration, sheet.clips["go"].data) == (0.11, {"text": "fast"})
    assert [(frame.pivot, frame.boxes) for frame in sheet] == [((1, 1), {}), ((1, 2), {"Pivot": (1, 0, 1, 2)})]


@pytest.mark.parametrize("name", ["Textures\\hero.png", "TEXTURES/Hero.PNG", "gone/textures/hero.png"])
def test_a_page_is_found_in_a_folder_of_another_case(tmp_path, name):
    (tmp_path / "textures").mkdir()
    write(tmp_path, page(), "textures/hero.png"), write(tmp_path, encode_png(np.ones((4, 8, 4), np.uint8)), "hero.png")
    assert np.array_equal(load_json(tmp_path, meta={"image": name})[0].pixels, FIRST)


SIZED = {
    "a.json": ATLASES["hash.json"].replace('"image"', '"size": {"w": 8, "h": 4}, "image"'),
    "a.xml": ATLASES["starling.xml"].replace("imagePath", 'width="8" height="4" imagePath'),
    "a.atlas": ATLASES["new.atlas"],
    "a.plist": ATLASES["two.plist"].replace("<key>texture", "<key>size</key><string>{8,4}</string><key>texture"),
}


@pytest.mark.parametrize("name", SIZED)
def test_a_picture_of_another_size_is_not_taken_for_the_page(tmp_path, name):
    path = write_atlas(tmp_path, name, SIZED[name])
    right, other = (tmp_path / "sheet.png").read_bytes(), encode_png(np.tile(FIRST[::-1], (4, 4, 1)))
    write(tmp_path, other, "sheet.png")
    with pytest.raises(fc.FlipcelError, match=r"8x4, but .*sheet\.png is 16x16"):
        fc.load(path)
    write(tmp_path, right, "a.png")
    assert (fc.load(path).sources[1:], fc.load(path)[0].pixels.tolist()) == ((tmp_path / "a.png",), FIRST.tolist())
    (tmp_path / "sheet.png").replace(tmp_path / "a.png")
    with pytest.raises(fc.FlipcelError, match=r"'sheet.png', which is missing.*a\.png is 16x16"):
        fc.load(path)
    write(tmp_path, encode_png(padded(decode(right), (0, 0), (16, 16))), "sheet.png")
    assert np.array_equal(fc.load(path)[0].pixels, FIRST)


def test_a_stated_size_that_the_frames_belie_is_passed_over(tmp_path):
    assert len(load_json(tmp_path, meta={"size": {"w": 4, "h": 4}})) == 2


def test_a_page_that_is_a_git_lfs_pointer(tmp_path):
    path = write_atlas(tmp_path, "hash.json")
    write(tmp_path, b"version https://git-lfs.github.com/spec/v1\n", "sheet.png")
    with pytest.raises(fc.FlipcelError, match=r"sheet\.png: this is a Git LFS pointer"):
        fc.load(path)


FREE = "<!--\nCreated with Free texture packer v0.6.7\n-->\n<?xml version='1.0' encoding='UTF-8'?>\n"


@pytest.mark.parametrize(
    "text",
    [
        FREE
        + ATLASES["generic.xml"].replace('w="2" h="3"', 'w="3" h="2"').replace("imageP", 'width="8" height="8" imageP'),
        FREE + ATLASES["starling.xml"].partition("\n")[2],
        ATLASES["starling.xml"].replace(" width", " w").replace(" height", " h"),
        ATLASES["three.plist"].replace("{3,2}}</string>", "{2,3}}</string><key>spriteSize</key><string>{3,2}</string>"),
    ],
    ids=["free-xml", "free-starling", "sparrow-1", "cocos-3"],
)
def test_other_packers_ways(tmp_path, text):
    assert summary(fc.load(write_atlas(tmp_path, "a", text))) == summary(fc.load(write_atlas(tmp_path, "hash.json")))


def test_the_pieces_of_an_adobe_animate_sprite_map(tmp_path):
    sheet = fc.load(write_atlas(tmp_path, "spritemap1.json", SPRITE_MAP))
    assert ([frame.pixels.tolist() for frame in sheet], sheet[1].name) == ([FIRST.tolist(), SECOND.tolist()], "0001")


def test_haxeflixels_flips(tmp_path):
    frame = fc.load(write_atlas(tmp_path, "a.xml", ATLASES["starling.xml"].replace("pivotX", 'flipY="true" pivotX')))[1]
    assert (frame.pixels.tolist(), frame.pivot) == (padded(SECOND, (1, 3), (6, 8))[::-1].tolist(), (3, 8))


def test_a_spine_origin_counts_from_the_bottom_left(tmp_path):
    assert fc.load(write_atlas(tmp_path, "a.atlas", ATLASES["new.atlas"] + "origin: 2, -1\n"))[1].pivot == (2, 9)


@pytest.mark.parametrize(
    "text",
    [
        ATLASES["hash.json"].replace(
            '"rotated"', '"verticesUV": [[4,1],[6,1],[4,4]], "triangles": [[0,1,2]], "rotated"'
        ),
        ATLASES["generic.xml"]
        .replace('pY="1"/>', "><verticesUV>4 1 6 1 4 4</verticesUV><triangles>0 1 2</triangles></sprite>")
        .replace(' pX="0.5"', ""),
        ATLASES["three.plist"].replace(
            "<key>anchor",
            "<key>verticesUV</key><string>4 1 6 1 4 4</string><key>triangles</key><string>2 1 0</string><key>anchor",
        ),
    ],
    ids=["json", "xml", "plist"],
)
def test_polygon_trim_leaves_out_the_neighbours_pixels(tmp_path, text):
    expected = SECOND * np.rot90([[1, 1], [1, 0], [0, 0]])[:, :, None]
    assert np.array_equal(fc.load(write_atlas(tmp_path, "a", text))[1].image, expected)


def test_a_polygon_has_no_cracks_between_its_triangles():
    corners = np.array([[0, 0], [9, 0], [9, 9], [0, 9], [4.5, 4.5]])
    assert masked(art(9, 9), corners[[[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]])[:, :, 3].all()


def test_an_embedded_image(tmp_path):
    url = "data:image/png;base64," + base64.b64encode(page()).decode()
    assert np.array_equal(load_json(tmp_path, meta={"image": url})[0].pixels, FIRST)


@pytest.mark.parametrize("root", ["TextureAtlas", "plist", "tileset"])
def test_xml_entities_are_refused(tmp_path, root):
    with pytest.raises(fc.FlipcelError, match="entities"):
        fc.load(write(tmp_path, f'<!DOCTYPE x [<!ENTITY a "b">]><{root}>&a;</{root}>'.encode()))


def test_adobe_animate_names_and_pivots(tmp_path):
    rows = [("attack10000", 'pivotX="1" pivotY="2"'), ("attack10001", ""), ("attack20000", "")]
    body = "".join(f'<SubTexture name="{name}" x="0" y="0" width="4.0" height="4" {more}/>' for name, more in rows)
    sheet = fc.load(write_atlas(tmp_path, "sheet.xml", f"<TextureAtlas>{body}</TextureAtlas>"))
    assert {name: clip.frames for name, clip in sheet.clips.items()} == {"attack1": [0, 1], "attack2": [2]}
    assert [frame.pivot for frame in sheet] == [(1, 2), (1, 2), (2, 2)]


def test_libgdx_indexes_offsets_and_premultiplied_pages(tmp_path):
    write(tmp_path, encode_png(rgba([(100, 50, 0, 128), (1, 2, 3, 255)])), "p.png")
    text = "p.png\npma:true\nrun2\nbounds:0,0,1,1\nindex:7\noffsets:0,0,1,3\nrun2\nbounds:0,0,2,1\nindex:3\nrotate:180"
    sheet = fc.load(write(tmp_path, text.encode()))
    assert sheet.clips["run2"].frames == [1, 0]
    assert sheet["run2#7"].pixels[2, 0].tolist() == [199, 100, 0, 128]
    assert sheet["run2#3"].pixels[0, 0].tolist() == [1, 2, 3, 255]


def test_cocos_binary_with_aliases_and_format_0(tmp_path):
    plist = plistlib.loads(ATLASES["three.plist"].encode())
    plist["frames"]["walk_1"]["aliases"] = ["walk_3"]
    plist["frames"]["z"] = {"x": 0, "y": 0, "width": 2, "height": 2, "offsetX": 1, "offsetY": 1}
    plist["frames"]["z"] |= {"originalWidth": 4, "originalHeight": 4}
    sheet = fc.load(write_atlas(tmp_path, "a.plist", plistlib.dumps(plist, fmt=plistlib.FMT_BINARY)))
    assert [sheet[number].name for number in sheet.clips["walk"].frames] == ["walk_1", "walk_2", "walk_3"]
    assert sheet["z"].offset == (2, 0)


def test_tiled_grid(tmp_path):
    key = FIRST[1, 1, :3].tobytes().hex()
    sheet = fc.load(write_atlas(tmp_path, "a.tsx", TILESET.replace("<image", f'<image trans="{key}"')))
    assert (len(sheet), sheet[0].pixels[0, 0, 3]) == (2, 0)
    assert np.array_equal(sheet[0].pixels[1], FIRST[2, 1:3])
    clip = sheet.clips["1"]
    assert (clip.frames, clip.duration, clip.frame_at(0.25), clip.data) == ([1, 0], 0.3, 0, {"class": "water"})


def test_a_million_frames_and_no_more(tmp_path):
    path = write(tmp_path, b'<tileset tilewidth="1" tileheight="1"><image source="p.png"/></tileset>')
    write(tmp_path, encode_png(np.zeros((1024, 1024, 4), np.uint8)), "p.png")
    assert len(fc.load(path)) == 1 << 20
    write(tmp_path, encode_png(np.zeros((1025, 1024, 4), np.uint8)), "p.png")
    with pytest.raises(fc.FlipcelError, match="limit"):
        fc.load(path)


def test_tiled_collection_with_gaps_in_its_ids(tmp_path):
    text = """<tileset><tile id="4" x="0" y="0" width="4" height="4"><image source="sheet.png"/></tile>
    <tile id="9"><image source="sheet.png"/><animation><frame tileid="9" duration="1"/><frame tileid="4" duration="1"/>
    </animation></tile></tileset>"""
    sheet = fc.load(write_atlas(tmp_path, "a.tsx", text))
    assert (sheet["4"].size, sheet["9"].size, sheet.clips["9"].frames) == ((4, 4), (8, 4), [1, 0])


def test_godot_4_from_a_scene_in_a_subfolder(tmp_path):
    write_atlas(tmp_path, "hero.tres", GODOT_4)
    (tmp_path / "scenes").mkdir()
    scene = b'[gd_scene format=3]\n[ext_resource type="SpriteFrames" path="res://hero.tres" id="1"]\n'
    sheet = fc.load(write(tmp_path / "scenes", scene))
    assert np.array_equal(sheet[0].pixels, padded(FIRST, (1, 2), (6, 8)))
    assert [(frame.name, frame.duration) for frame in sheet] == [("hit_0", 0.4), ("sheet.png", 0.2)]
    assert (sheet.default_clip.name, sheet.default_clip.repeat) == ("hit", 1)


def test_godot_3_strings_are_never_taken_for_syntax(tmp_path):
    sheet = fc.load(write_atlas(tmp_path, "a.tscn", GODOT_3))
    assert (list(sheet.clips), sheet.default_clip.duration, sheet[1].empty) == (["SubResource( 1 )"], 0.25, True)


def test_every_escape_that_godot_writes(tmp_path):
    write(tmp_path, page(), "it's.png")
    text = GODOT_4.replace('"hit"', r'''"\'\?\"\\\a\b\f\n\r\t\v\u00e9\U01F600\ud83d\ude00"''').replace(
        "sheet", r"it\'s"
    )
    assert list(fc.load(write(tmp_path, text.encode())).clips) == ["'?\"\\\a\b\f\n\r\t\v\xe9\U0001f600\U0001f600"]


def test_godot_cycles_are_refused(tmp_path):
    loop = '[gd_resource type="AtlasTexture"]\n[ext_resource path="b.tres" type="Texture" id=1]\n[resource]\n'
    write(tmp_path, f"{loop}atlas = ExtResource( 1 )\n".encode(), "b.tres")
    with pytest.raises(fc.FlipcelError, match="cycle"):
        fc.load(write_atlas(tmp_path, "a.tres", GODOT_4.replace("sheet.png", "b.tres")))


def test_godot_nesting_just_under_and_over_the_limit(tmp_path):
    def nested(depth):
        kinds = ['ExtResource("1_a")', *(f"SubResource({level})" for level in range(depth - 1))]
        chain = "".join(
            f'[sub_resource type="AtlasTexture" id={at}]\natlas = {kind}\n' for at, kind in enumerate(kinds)
        )
        text = GODOT_4.replace("[resource]", chain + "[resource]").replace('("AtlasTexture_b")', f"({depth - 1})")
        return fc.load(write_atlas(tmp_path, "a.tres", text))

    assert nested(32)[0].size == (8, 4)
    with pytest.raises(fc.FlipcelError, match="limit of 32"):
        nested(33)
