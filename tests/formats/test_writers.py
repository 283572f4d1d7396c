"""The writers of other programs' formats."""

import json
import os
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from atlases import assert_same_pixels, everything, loose_frames, noise, visible

import flipcel as fc

FILES = {"flipcel": "a.json", "phaser": "a.json", "aseprite": "a.json", "sparrow": "a.xml", "godot": "a.tres"}
HOSTILE = '../../x "]\n[resource]\\ </TextureAtlas> &amp; 猫\t'


def saved(sheet, folder, format, **options):
    """The path, and the warning's text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        path, *_ = fc.save(sheet, folder / FILES[format], format=format, **options)
    return path, " ".join(str(each.message) for each in caught)


def animated():
    sheet = fc.Sheet([noise(4, 6, seed) for seed in range(5)])
    sheet.add_clip("walk", [0, 1, 2], ms=[50, 100, 250])
    sheet.add_clip("rush", [0, 1, 2], ms=20, direction="reverse")
    sheet.add_clip("nod", [4, 3, 1], ms=30, direction="pingpong", repeat=3)
    return sheet


@pytest.mark.parametrize("format", ["phaser", "aseprite", "sparrow"])
def test_pixels_names_and_pivots_come_back(tmp_path, format):
    sheet = loose_frames()
    path, warning = saved(sheet, tmp_path, format, rotate=format == "sparrow")
    loaded = fc.load(path)
    assert_same_pixels(loaded, sheet)
    assert [(frame.name, frame.pivot) for frame in loaded] == [(frame.name, frame.pivot) for frame in sheet]
    assert not warning


@pytest.mark.parametrize("format", ["phaser", "godot"])
def test_several_pages_come_back(tmp_path, format):
    sheet = loose_frames(20)
    loaded = fc.load(saved(sheet, tmp_path, format, max_size=48)[0])
    assert (tmp_path / "a-2.png").exists()
    assert_same_pixels(loaded if format == "godot" else [loaded[frame.name] for frame in sheet], sheet)


@pytest.mark.parametrize("format", ["aseprite", "godot"])
def test_clips_play_the_same(tmp_path, format):
    sheet = animated()
    path, warning = saved(sheet, tmp_path, format)
    loaded = fc.load(path)
    assert (list(loaded.clips), warning) == (list(sheet.clips), "")
    for name, clip in sheet.clips.items():
        assert loaded.clips[name].duration == pytest.approx(clip.duration)
        for seconds in np.arange(0.005, 1, 0.01):
            shown = loaded[loaded.clips[name].frame_at(seconds)]
            np.testing.assert_array_equal(visible(shown), visible(sheet[clip.frame_at(seconds)]))


@pytest.mark.parametrize("format", ["phaser", "aseprite", "sparrow", "godot"])
def test_offsets_are_baked_into_the_frames_or_their_loss_is_said(tmp_path, format):
    def drawn(sheet, clip, place):
        stage = fc.Stage(30, 30)
        stage.add(sheet, clip, x=15, y=15)
        stage.advance(0.1 * place)
        return stage.render()

    sheet, has_clips = fc.Sheet([noise(4, 6, seed) for seed in range(3)]), format in ("aseprite", "godot")
    sheet.add_clip("walk", offset=[(0, 0), (3, -1), (-2, 5)])
    path, warning = saved(sheet, tmp_path, format)
    loaded = fc.load(path)
    assert "clip offsets" not in warning
    assert all(np.array_equal(drawn(loaded, None, place), drawn(sheet, "walk", place)) for place in range(3))
    sheet.add_clip("lean", [1], offset=(-4, 0))
    path, warning = saved(sheet, tmp_path, format)
    assert ("clip offsets" in warning) != has_clips
    assert not has_clips or np.array_equal(drawn(fc.load(path), "lean", 0), drawn(sheet, "lean", 0))


def test_godot_names_keep_their_backslashes(tmp_path):
    sheet, names = animated(), ["a\\", "\\", 'a\\"', "run\\new", "C:\\Users\\u1234", "a\\\\b"]
    for name in names:
        sheet.add_clip(name, [0])
    assert list(fc.load(saved(sheet, tmp_path, "godot")[0]).clips)[3:] == names


@pytest.mark.skipif(os.name == "nt", reason="there, a backslash always parts folders")
def test_a_file_that_is_named_after_such_a_clip_finds_its_image(tmp_path):
    with warnings.catch_warnings(action="ignore"):
        fc.save(animated(), tmp_path / "run\\new.tres")
    assert len(fc.load(tmp_path / "run\\new.tres").clips) == 3


def test_aseprite_rounds_durations_without_drift(tmp_path):
    sheet = fc.Sheet([noise(2, 2)] * 12)
    sheet.add_clip("spin", fps=12)
    path, warning = saved(sheet, tmp_path, "aseprite")
    durations = [entry["duration"] for entry in json.loads(path.read_text())["frames"].values()]
    assert (set(durations), sum(durations)) == ({83, 84}, 1000)
    assert "fractions of a millisecond" in warning


def test_aseprite_boxes_become_slices(tmp_path):
    sheet = animated()
    sheet.add_box("hand", (1, 2, 3, 1), frames=[1, 2, 4])
    loaded = fc.load(saved(sheet, tmp_path, "aseprite")[0])
    assert [frame.boxes for frame in loaded][:5] == [frame.boxes for frame in sheet]


def test_sparrow_names_frames_after_their_clips(tmp_path):
    sheet = fc.Sheet([noise(4, 6, seed) for seed in range(4)])
    sheet.add_clip("walk", [2, 1, 0])
    path, _ = saved(sheet, tmp_path, "sparrow")
    names = [each.get("name") for each in ElementTree.parse(path).getroot()]
    assert names == ["walk0002", "walk0001", "walk0000", "frame0003"]
    assert fc.load(path).clips["walk"].frames == [2, 1, 0]


def test_sparrow_states_a_pivot_in_the_corner_so_that_starling_takes_it(tmp_path):
    sheet = fc.Sheet.from_frames([replace(loose_frames()[0], pivot=pivot) for pivot in [(3, 4), (0, 0)]])
    path, _ = saved(sheet, tmp_path, "sparrow")
    assert np.float32(ElementTree.parse(path).getroot()[1].get("pivotX")) != 0
    assert [frame.pivot for frame in fc.load(path)] == [(3, 4), (0, 0)]


@pytest.mark.parametrize("format", FILES)
def test_a_border_comes_back_or_its_loss_is_said(tmp_path, format):
    path, warning = saved(fc.Sheet.from_frames([replace(loose_frames()[1], border=(1, 2, 3, 4))]), tmp_path, format)
    assert fc.load(path)[0].border == (None if "nine-slice borders" in warning else (1, 2, 3, 4))


def test_godot_gets_margins_and_no_region_of_no_size(tmp_path):
    frames = [fc.Frame(noise(3, 2), (4, 1), (10, 8), (5, 4)), fc.Frame.whole(np.zeros((8, 10, 4), np.uint8))]
    sheet = fc.Sheet.from_frames(frames)
    sheet.add_clip("blink", [0, 1], ms=[300, 200], repeat=1)
    text = saved(sheet, tmp_path, "godot")[0].read_text()
    for part in ("3, 2)\nmargin = Rect2(4, 1, 7, 6)", "1, 1)\nmargin = Rect2(0, 0, 9, 7)", '"duration": 1.5,'):
        assert part in text
    assert text.endswith('"loop": false,\n"name": &"blink",\n"speed": 5.0\n}]\n')


@pytest.mark.parametrize("format", FILES)
def test_names_stay_text(tmp_path, format):
    sheet = fc.Sheet.from_frames([fc.Frame.whole(noise(2, 2), name=HOSTILE)])
    sheet.add_clip(HOSTILE)
    loaded = fc.load(saved(sheet, tmp_path / "deep" / "out", format)[0])
    assert HOSTILE in (loaded.clips if format == "godot" else [loaded[0].name])
    assert {path.name for path in tmp_path.rglob("*.*")} == {FILES[format], "a.png", ".flipcel-written"}


@pytest.mark.parametrize(("format", "name"), [("sparrow", "a\x01"), ("sparrow", "a\udc80"), ("godot", "a\udc80")])
def test_a_name_that_the_file_cannot_spell_is_refused(tmp_path, format, name):
    sheet = fc.Sheet.from_frames([replace(loose_frames()[0], name=name)])
    with pytest.raises(fc.FlipcelError, match="rename it"):
        saved(sheet, tmp_path, format)


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        (
            "phaser",
            "hold clips, frame durations, boxes, marks, clip offsets, notes, baked angles, repeated frame names,",
        ),
        ("sparrow", "clips, frame durations, boxes, marks, clip offsets, notes, baked angles, repeated frame names;"),
        ("aseprite", "names, fractions of a millisecond, fractions of a pixel, turned pictures;"),
        ("godot", "hold pivots, boxes, marks, clip offsets, notes, baked angles, turned pictures;"),
    ],
)
def test_what_is_dropped_is_said(tmp_path, format, lost):
    assert lost in saved(everything(), tmp_path, format, rotate=True)[1]


def test_frames_that_godot_would_never_show_are_said(tmp_path):
    sheet = fc.Sheet([noise(2, 2)] * 2)
    sheet.add_clip("first", [0])
    assert "frames that are in no clip" in saved(sheet, tmp_path, "godot")[1]
