"""Piskel's files, and those whose animations play another file's frames: Phaser's, Cocos's and Godot's players."""

import json
import plistlib

import numpy as np
import pytest
from sprite_files import (
    ATLASES,
    BLUE,
    CLEAR,
    COCOS_ANIMATIONS,
    FIRST,
    GODOT_3,
    GODOT_PLAYER,
    PHASER_ANIMATIONS,
    RED,
    art,
    piskel,
    rgba,
    write,
    write_atlas,
)

import flipcel as fc
from flipcel.formats.common.source import Source
from flipcel.formats.editors.piskel import layers_in
from flipcel.pixels.codec import encode_png
from flipcel.sheet.time import FLICKS

CONTINUOUS = {'1,\n"values": [4, 1, 5]': '0,\n"values": [0, 1, 4]'}
CLAMPED = CONTINUOUS | {"loop_wrap = true": "loop_wrap = false"}
LATE = {"(0, 0.1, 0.4)": "(0.1, 0.2, 0.5)"}


def played(sheet, name):
    clip = sheet.clips[name]
    return clip.frames, [round(each * 1000 / FLICKS) for each in clip.flicks], clip.direction, clip.repeat


def load(folder, text, **options):
    return fc.load(write_atlas(folder, "animations", text), **options)


def test_piskel_layers_chunks_speed_and_hidden_frames(tmp_path):
    below = "body", 1, (rgba([RED, BLUE]), [[0], [1]]), (rgba([CLEAR]), [[2]])
    above = "shine", 0.5, (rgba([BLUE], [CLEAR], [RED]), [[0, 1, 2]])
    text = piskel(below, above, size=(1, 1), hiddenFrames=[1])
    sheet = load(tmp_path, text)
    assert [frame.pixels[0, 0].tolist() for frame in sheet] == [[127, 0, 128, 255], list(BLUE), [255, 0, 0, 128]]
    assert played(sheet, "default") == ([0, 2], [125, 125], "forward", None)
    assert load(tmp_path, text, layers=["body"])[0].pixels[0, 0].tolist() == list(RED)
    assert list(layers_in(Source(text.encode(), None))) == ["body", "shine"]
    with pytest.raises(fc.FlipcelError, match="did you mean 'body'"):
        load(tmp_path, text, layers=["bdy"])


def test_a_piskel_layer_from_before_chunks(tmp_path):
    layer = {"name": "a", "opacity": "1", "frameCount": 2, "base64PNG": fc.Sheet([art(4, 2)])[0].data_url()}
    sheet = load(tmp_path, piskel(layers=[json.dumps(layer)], fps=0, hiddenFrames=""))
    assert (sheet[1].pixels.tolist(), sheet.default_clip.duration) == (art(4, 2)[:, 2:].tolist(), 0.2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (piskel(("a", 1, (art(4, 2), [[0]]))), "layer 'a'.*does not divide into frames of 2x2"),
        (piskel(("a", 1, (art(4, 2), [[0], [0]]))), "each of its 2 frames once"),
        (piskel(("a", 1, (art(4, 2), [[0], [1]])), size=(16384, 16384)), "limit"),
        (piskel().replace('Version": 2', 'Version": 1'), "version 1 of Piskel"),
    ],
    ids=range(4),
)
def test_faults_in_a_piskel_file(tmp_path, text, message):
    with pytest.raises(fc.FlipcelError, match=message):
        load(tmp_path, text)


def test_phaser_animations(tmp_path):
    atlas = write_atlas(tmp_path, "hash.json")
    sheet = load(tmp_path, PHASER_ANIMATIONS, pivot=(0, 0))
    assert played(sheet, "walk") == ([1, 0], [125, 500], "forward", None)
    assert played(sheet, "wave") == ([0, 1], [200, 200], "pingpong", 4)
    assert (sheet[0].pixels.tolist(), sheet.sources[1:]) == (FIRST.tolist(), (atlas, tmp_path / "sheet.png"))


def test_a_phaser_file_that_spells_framerate_in_lower_case(tmp_path):
    write_atlas(tmp_path, "hash.json")
    text = json.dumps({"key": "go", "frames": [{"key": "hash", "frame": "walk_2"}], "framerate": 8, "duration": 1.5})
    assert played(load(tmp_path, text), "go")[1] == [125]


def test_phaser_finds_an_atlas_that_is_not_named_after_its_key(tmp_path):
    text = json.dumps({"key": "go", "frames": [{"key": "hero", "frame": "walk_2"}]})
    with pytest.raises(fc.FlipcelError, match="no atlas beside it has the frame 'walk_2'"):
        load(tmp_path, text)
    write_atlas(tmp_path, "starling.xml"), write(tmp_path, text.encode(), "more_animations.json")
    assert played(load(tmp_path, f"[{text}]"), "go") == ([1], [42], "forward", 1)
    write_atlas(tmp_path, "array.json")
    with pytest.raises(fc.FlipcelError, match=r"both array\.json and starling\.xml"):
        load(tmp_path, text)


def test_phaser_plays_the_cells_of_a_sprite_sheet(tmp_path):
    text = json.dumps({"anims": [{"key": "go", "defaultTextureKey": "sheet", "frames": [{"frame": 5}, {"frame": 0}]}]})
    assert load(tmp_path, text, cell=(2, 2)).clips["go"].frames == [5, 0]
    with pytest.raises(fc.FlipcelError, match="'go' names a missing frame, '5'"):
        load(tmp_path, text, cell=(4, 4))


def test_cocos_animations(tmp_path):
    with pytest.raises(fc.FlipcelError, match=r"'two\.plist', which is missing"):
        load(tmp_path, COCOS_ANIMATIONS)
    write_atlas(tmp_path, "two.plist")
    assert played(load(tmp_path, COCOS_ANIMATIONS), "walk") == ([1, 0], [200, 500], "forward", None)
    first_format = plistlib.dumps({"animations": {"hop": {"delay": 0.25, "frames": ["walk_1", "walk_1"]}}})
    assert played(load(tmp_path, first_format), "hop") == ([0, 0], [250, 250], "forward", 1)
    write_atlas(tmp_path, "two.plist", ATLASES["two.plist"].replace("walk_2", "other"))
    with pytest.raises(fc.FlipcelError, match="'walk' names a missing frame, 'walk_2'"):
        load(tmp_path, COCOS_ANIMATIONS)


def test_a_godot_4_player(tmp_path):
    sheet = load(tmp_path, GODOT_PLAYER)
    assert (list(sheet.clips), len(sheet), sheet[0].pivot) == (["walk"], 8, (1, 2))
    assert played(sheet, "walk") == ([4, 1, 5], [100, 300, 200], "forward", None)
    assert np.array_equal(sheet[5].pixels, FIRST[2:, 2:])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"loop_mode = 1": "loop_mode = 2"}, ([4, 1, 5], [100, 300, 200], "pingpong", None)),
        ({"length = 0.6": "length = 0.4"}, ([4, 1], [100, 300], "forward", None)),
        ({"0.6\nloop_mode = 1": "0.4"}, ([4, 1, 5], [100, 300, 1], "forward", 1)),
        ({"(0, 0.1, 0.4)": "(0.1, 0.2, 0.4)"}, ([5, 4, 1, 5], [100, 100, 200, 200], "forward", None)),
        (CLAMPED, ([0, 1, 2, 3, 4], [50, 100, 100, 100, 250], "forward", None)),
        (CLAMPED | {"format=3": "format=2"}, ([0, 1, 2, 3, 4], [100] * 4 + [200], "forward", None)),
        (CLAMPED | LATE, ([0, 1, 2, 3, 4], [150, 100, 100, 100, 150], "forward", None)),
        (CONTINUOUS, ([0, 1, 2, 3, 4, 3, 2, 1, 0], [50, 100, 100, 100, 75, 50, 50, 50, 25], "forward", None)),
        (CONTINUOUS | LATE, ([2, 1, 0, 1, 2, 3, 4, 3, 2], [25, 50, 75, 100, 100, 100, 75, 50, 25], "forward", None)),
        (LATE | {"loop_wrap = true": "loop_wrap = false"}, ([5, 4, 1, 5], [100, 100, 300, 100], "forward", None)),
        (LATE | {"loop_mode = 1": "loop_mode = 2"}, ([4, 1, 5], [200, 300, 100], "pingpong", None)),
        ({"libraries =": "playback/speed = 2.0\nlibraries ="}, ([4, 1, 5], [50, 150, 100], "forward", None)),
        ({"libraries =": "speed_scale = 2.0\nlibraries ="}, ([4, 1, 5], [50, 150, 100], "forward", None)),
        (
            {
                '2D:frame")\ntracks/0/i': '2D:frame_coords")\ntracks/0/i',
                "[4, 1, 5]": "[Vector2i(0, 1), Vector2i(1, 0), Vector2i(1, 1)]",
            },
            ([4, 1, 5], [100, 300, 200], "forward", None),
        ),
        ({"Body/Sprite2D": "%Sprite2D"}, ([4, 1, 5], [100, 300, 200], "forward", None)),
        (
            {'libraries = {\n&"":': "libraries/ =", '_l")\n}': '_l")'},
            ([4, 1, 5], [100, 300, 200], "forward", None),
        ),
    ],
)
def test_a_godot_players_timing(tmp_path, changes, expected):
    text = GODOT_PLAYER
    for old, new in changes.items():
        text = text.replace(old, new)
    assert played(load(tmp_path, text), "walk") == expected


def test_a_godot_player_may_flip_its_sprite(tmp_path):
    sheet = load(tmp_path, GODOT_PLAYER.replace("[false]", "[true]"))
    assert np.array_equal(sheet[sheet.clips["walk"].frames[0]].pixels, FIRST[2:, 1::-1])


def test_a_player_with_a_missing_texture_does_not_keep_a_sprite_frames_from_opening(tmp_path):
    broken = GODOT_PLAYER.replace("sheet.png", "gone.png")
    with pytest.raises(fc.FlipcelError, match=r"gone\.png"):
        load(tmp_path, broken)
    assert list(load(tmp_path, GODOT_3 + broken).clips) == ["SubResource( 1 )"]


def test_a_godot_3_player_whose_animations_are_files_and_change_the_texture(tmp_path):
    def track(number, name, times, values):
        keys = f'{{\n"times": PoolRealArray( {times} ),\n"update": 1,\n"values": [ {values} ]\n}}'
        return "".join(
            f"tracks/{number}/{line}\n" for line in ('type = "value"', f'path = NodePath("{name}")', f"keys = {keys}")
        )

    write(tmp_path, encode_png(art(6, 2)), "run.png")
    run = (
        '[gd_resource type="Animation" format=2]\n[ext_resource path="res://run.png" type="Texture" id=1]\n[resource]\n'
    )
    run += "length = 0.2\nloop = true\n" + track(0, ".:texture", 0, "ExtResource( 1 )") + track(1, ".:hframes", 0, 3)
    write(
        tmp_path,
        (
            run
            + track(2, ".:frame", "0, 0.1", "2, 0")
            + track(3, ".:offset", "0, 0.1", "Vector2( 0, 0 ), Vector2( 3, 0 )")
        ).encode(),
        "run.tres",
    )
    scene = """[gd_scene format=2]
[ext_resource path="res://run.tres" type="Animation" id=1]
[ext_resource path="res://sheet.png" type="Texture" id=2]
[node name="Hero" type="Sprite"]
texture = ExtResource( 2 )
centered = false
hframes = 2
[node name="AnimationPlayer" type="AnimationPlayer" parent="."]
"anims/run fast" = ExtResource( 1 )
"""
    sheet = load(tmp_path, scene)
    assert played(sheet, "run fast") == ([2, 0], [100, 100], "forward", None)
    assert (sheet[2].pixels.tolist(), sheet[2].pivot) == (art(6, 2)[:, 4:].tolist(), (0, 0))
    assert (sheet.default_clip.offsets, tmp_path / "run.tres" in sheet.sources) == (((0, 0), (3, 0)), True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hframes = 4", "hframes = 40", "'walk'.*40x2 frames do not fit its 8x4 texture"),
        ("hframes = 4", "hframes = 4000000", "limit"),
        ('1,\n"values": [4, 1, 5]', '0,\n"values": [0, 1, 4000000]', "limit"),
        (":frame", ":position", "no AnimationPlayer that keys a sprite's frame"),
    ],
)
def test_faults_in_a_godot_player(tmp_path, old, new, message):
    with pytest.raises(fc.FlipcelError, match=message):
        load(tmp_path, GODOT_PLAYER.replace(old, new))
