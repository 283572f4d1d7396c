"""Folders of pictures and of strips."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import solid, symlink

import flipcel as fc
from flipcel.formats.common.source import Source
from flipcel.formats.folder_files import pictures_in
from flipcel.formats.recipe import Recipe
from flipcel.pixels.detection.detect import Reading, readings


def strip(count, cell=(32, 32), shade=0, ground=(0, 0, 0, 0)):
    frames = [solid(*cell, ground) for _ in range(count)]
    for number, frame in enumerate(frames):
        frame[6 + number % 3 : -4, 8:-8] = shade, 20 * number, 200, 255
    return np.hstack(frames)


def write(folder, pictures):
    for name, pixels in pictures.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / name, "PNG")
    return folder


def lengths(sheet):
    return {name: len(clip.frames) for name, clip in sheet.clips.items()}


def test_numbered_files_come_in_numeric_order(tmp_path):
    sheet = fc.load(write(tmp_path, {f"run{n}.png": strip(1, shade=n) for n in range(1, 11)}))
    assert [frame.pixels[16, 16, 0] for frame in sheet] == list(range(1, 11))
    assert sheet["run10.png"] is sheet[9]
    assert sheet.clips["run"].frames == list(range(10)) and sheet.clips["run"].inferred


def test_subfolders_name_clips(tmp_path):
    names = ["walk/frame1", "walk/frame2", "idle/a", "idle/b", "idle/c", "boss/hit_1", "boss/hit_2", "boss/die_1", "x"]
    sheet = fc.load(write(tmp_path, {f"{name}.png": strip(1) for name in names}))
    assert lengths(sheet) == {"boss/die": 1, "boss/hit": 2, "idle": 3, "walk": 2}


def test_strips_give_a_clip_each_named_without_the_size(tmp_path):
    write(tmp_path, {"Idle (78x58).png": strip(11, (78, 58)), "Run (78x58).png": strip(8, (78, 58))})
    assert lengths(fc.load(tmp_path)) == {"Idle": 11, "Run": 8}


def test_sizes_in_the_names_mean_strips_however_few_have_several_frames(tmp_path):
    write(tmp_path, {f"{name}_32x32.png": strip(3 if name == "a" else 1) for name in "abcde"})
    assert lengths(fc.load(tmp_path)) == {"a": 3, "b": 1, "c": 1, "d": 1, "e": 1}


def test_a_likely_cell_cuts_the_strips_whose_pixels_do_not_tell(tmp_path):
    pictures = {"idle.png": strip(4), "jump.png": strip(1), "fall.png": strip(1), "run.png": strip(6)}
    write(tmp_path / "hero", pictures | {"flash.png": solid(96, 32), "slash.png": strip(5, (64, 32))})
    expected = {"fall": 1, "flash": 3, "idle": 4, "jump": 1, "run": 6, "slash": 5}
    assert lengths(fc.load(tmp_path, likely_cell=(32, 32))) == expected
    assert lengths(fc.load(tmp_path)) == expected | {"flash": 1}
    with pytest.raises(fc.FlipcelError, match="likely_cell"):
        fc.load(tmp_path / "hero/flash.png", likely_cell=(0, 32))


@pytest.mark.filterwarnings("ignore:.*stays one frame")
@pytest.mark.parametrize(("cell", "frames"), [((32, 32), 2), ((24, 32), 1)])
def test_a_doubtful_strip_is_cut_alike_whatever_lies_beside_it(tmp_path, monkeypatch, cell, frames):
    def unsure(page, ink):
        """Two frames and one picture are equally likely, if the art is red."""
        if page[16, 12, 0] < 255:
            return readings(page, ink)
        return [Reading(0, (1, 1), (page.shape[1], 32)), Reading(0, (2, 1), cell)]

    monkeypatch.setattr("flipcel.formats.images.bare.readings", unsure)
    write(tmp_path, {"odd.png": strip(2, cell, shade=255)})
    for number, name in enumerate(["idle", "run", "hit"]):
        assert len(fc.load(tmp_path).clips["odd"].frames) == frames
        write(tmp_path, {f"{name}.png": strip(4 + number, cell)})
    # Nor do those that are in doubt outvote a strip of their own size.
    write(tmp_path, {"odd2.png": strip(2, cell, shade=255), "fall.png": strip(2, cell)})
    assert [len(fc.load(tmp_path).clips[name].frames) for name in ("odd", "fall")] == [frames, 2]


def test_a_sheet_among_many_single_pictures_is_not_the_default_clip(tmp_path):
    write(tmp_path, {f"{name}.png": strip(1) for name in "abcde"} | {"sheet.png": strip(4)})
    assert fc.load(tmp_path).default_clip.frames == list(range(9))


def test_one_odd_picture_does_not_make_a_folder_of_strips(tmp_path):
    write(tmp_path, {f"puff{n}.png": strip(2, (32, 64)) if n == 3 else strip(1, (64, 64)) for n in range(4)})
    assert [frame.size for frame in fc.load(tmp_path)] == [(64, 64)] * 4


def test_cell_or_grid_settles_it(tmp_path):
    write(tmp_path, {"a.png": strip(4), "b.png": strip(2)})
    assert [frame.name for frame in fc.load(tmp_path, grid=(1, 1))] == ["a.png", "b.png"]
    assert lengths(fc.load(tmp_path, cell=(64, 32))) == {"a": 2, "b": 1}


def test_exported_frames_load_back_as_they_were(tmp_path):
    pictures = [strip(4, shade=n, ground=(255, 0, 255, 255)) for n in range(3)]
    fc.export(fc.Sheet(pictures), tmp_path / "frames")
    assert np.array_equal([frame.pixels for frame in fc.load(tmp_path / "frames")], pictures)


def test_what_packs_ship_beside_the_art_is_passed_over(tmp_path):
    write(tmp_path, {"Run.PNG": strip(6), "走る.png": strip(3), "Preview.png": solid(300, 200)})
    for name in ("README.md", "LICENSE", "Thumbs.db", ".DS_Store", "._Run.PNG", "__MACOSX/Run.PNG", "Run.gif", "a.ase"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("not art")
    assert lengths(fc.load(tmp_path)) == {"Run": 6, "走る": 3}


def test_links_are_followed_but_never_round_or_up(tmp_path):
    write(tmp_path, {"pack/walk/1.png": strip(1), "shared/1.png": strip(1), "outside.png": strip(1)})
    for link, target in {"walk/loop": "pack", "again": "pack/walk", "up": ".", "fx": "shared"}.items():
        symlink(tmp_path / "pack" / link, tmp_path / target)
    assert [frame.name for frame in fc.load(tmp_path / "pack")] == ["fx/1.png", "walk/1.png"]


def test_a_gif_for_each_action_keeps_its_timing(tmp_path):
    for name, ms in (("idle", 200), ("run", 50)):
        first, second = (Image.fromarray(strip(1, shade=shade)) for shade in (0, 255))
        first.save(tmp_path / f"{name}.gif", save_all=True, append_images=[second], duration=ms, loop=0)
    assert {name: clip.duration for name, clip in fc.load(tmp_path).clips.items()} == {"idle": 0.4, "run": 0.1}


def test_errors_name_the_file(tmp_path):
    with pytest.raises(fc.FlipcelError, match="has no pictures"):
        fc.load(tmp_path)
    write(tmp_path, {"a.png": strip(4), "b.png": strip(1)})
    with pytest.raises(fc.FlipcelError, match=r"b\.png: a 64x32 cell"):
        fc.load(tmp_path, cell=(64, 32))
    (tmp_path / "c.png").write_bytes((tmp_path / "a.png").read_bytes()[:60])
    with pytest.raises(fc.FlipcelError, match=r"c\.png: .*cut off"):
        fc.load(tmp_path)


def test_too_many_pixels_in_all_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("flipcel.formats.folder.MAX_PIXELS", 2000)
    with pytest.raises(fc.FlipcelError, match=r"limit of 2,000 pixels at b\.png"):
        fc.load(write(tmp_path, {f"{name}.png": strip(1) for name in "abc"}))


@pytest.mark.parametrize(
    ("pack", "frames"), [("grafxkid", [4, 1, 2, 2, 5, 1, 6]), ("pixel-frog", [6, 1, 7, 11, 1, 12, 5])]
)
def test_real_packs_have_a_clip_for_each_action(corpus, pack, frames):
    sheet = fc.load(corpus / "sheets" / pack)
    assert list(lengths(sheet).values()) == frames
    assert {frame.size for frame in sheet} == {(32, 32)}


def played(sheet, names):
    return {name: [sheet[number].pixels.tobytes() for number in sheet.clips[name].frames] for name in names}


def test_no_file_that_comes_or_goes_or_is_cut_changes_the_others(tmp_path):
    counts = {"Frog/Run": 6, "Frog/Idle": 4, "Frog/Fall": 1, "walk/f1": 1, "walk/f2": 1, "walk/shadow": 1, "coin": 3}
    counts |= {"poses/a_swim1": 1, "poses/a_swim2": 1, "poses/a_duck": 1, "poses/sheet": 5, "fx/Run": 2, "fx2/x": 1}
    files = {f"{name}.png": strip(count, shade=9 * shade) for shade, (name, count) in enumerate(counts.items())}
    whole = fc.load(write(tmp_path, files))
    assert lengths(whole) | {"Run": 6, "Fall": 1, "fx/Run": 2} == lengths(whole)
    for name, pixels in files.items():
        (tmp_path / name).unlink()
        without = fc.load(tmp_path)
        write(tmp_path, {name: pixels})
        # A file joins its own run, and a name that two files had goes back to the one with the better claim.
        others = [each for each in without.clips if "swim" not in name and "/f" not in name and name != "Frog/Run.png"]
        assert played(without, others) == played(whole, others), name
        (edits := tmp_path / f"{name}.flipcel.json").write_text(Recipe(Path(name).name, {"grid": (2, 1)}).text())
        others = [each for each, clip in whole.clips.items() if pixels[16, 16, 0] not in shades(whole, clip)]
        assert played(fc.load(tmp_path), others) == played(whole, others), name
        edits.unlink()


def shades(sheet, clip):
    return [sheet[number].pixels[16, 16, 0] for number in clip.frames]


def test_a_strip_is_cut_however_many_single_pictures_lie_beside_it(tmp_path):
    write(tmp_path, {"run.png": strip(4)} | {f"walk{number}.png": strip(1) for number in range(1, 9)})
    sheet = fc.load(tmp_path)
    assert (lengths(sheet), sheet.default_clip.name) == ({"run": 4, "walk": 8}, None)


def test_a_clip_answers_to_each_end_of_its_path_unless_two_have_it(tmp_path):
    names = ["cat/walk_left", "cat/run", "dog/run", "dog/sit"]
    sheet = fc.load(write(tmp_path, {f"{name}.png": strip(3) for name in names} | {"art/icons/key.png": strip(1)}))
    assert list(sheet.clips) == ["cat/run", "walk_left", "dog/run", "sit", "art/icons"]
    with pytest.raises(fc.FlipcelError, match=r"no clip 'run': .*choose from 'cat/run', 'dog/run'$"):
        sheet.clip("run")
    sheet.add_clip("dog/sit", fps=3)
    copy = pickle.loads(pickle.dumps(sheet.flipped(x=True)))
    assert (copy.clip("sit").duration, copy.clip("dog/sit").duration, copy.clip("key").frames) == (1, 1, [0])
    player = fc.Player(copy, "cat/walk")
    player.face(-1, 0)
    assert player.frame == 4


def test_a_subfolder_s_name_still_finds_its_strip_when_a_shorter_one_joins_it(tmp_path):
    for name, count in ("sheet", 5), ("glint", 3):
        sheet = fc.load(write(tmp_path, {f"coin/{name} (32x32).png": strip(count)}))
        assert sheet.clip("coin").frames == sheet.clip("coin/sheet").frames
    assert lengths(sheet) == {"glint": 3, "sheet": 5}


def test_one_picture_does_not_hide_a_folder_s_gifs(tmp_path):
    write(tmp_path, dict.fromkeys(["icon.png", "icon.gif", "idle.gif", "run.gif"], strip(1)))
    assert pictures_in(tmp_path) == (["icon.png", "idle.gif", "run.gif"], ["icon.gif"])


def test_a_well_known_layout_is_cut_among_single_pictures(tmp_path):
    walker = np.vstack([strip(3, shade=60 * row) for row in range(4)])
    sheet = fc.load(write(tmp_path, {"$hero.png": walker} | {f"coin{n}.png": strip(1) for n in range(6)}))
    assert lengths(sheet)["$hero/walk_left"] == len(fc.load(tmp_path / "$hero.png").clips["walk_left"].frames)


def test_previews_are_listed_as_left_out(tmp_path):
    write(tmp_path, dict.fromkeys(["run.png", "Preview.png", "previews/a.png", ".hidden.png"], strip(1)))
    assert pictures_in(tmp_path) == (["run.png"], ["Preview.png", "previews/a.png"])


def test_a_picture_is_cut_as_its_studio_file_says(tmp_path):
    write(tmp_path, {"idle.png": strip(4), "run.png": strip(6)})
    clips = [{"name": "start", "frames": [0], "ms": 70}, {"name": "loop", "frames": [1, 2]}]
    edits = {"flipcel_studio": 1, "art": "run.png", "load": {"cell": [64, 32], "pivot": [0, 1]}, "clips": clips}
    (file := tmp_path / "run.png.flipcel.json").write_text(json.dumps(edits))
    sheet = fc.load(tmp_path)
    assert lengths(sheet) == {"idle": 4, "run": 1, "run/start": 1, "run/loop": 2}
    assert (sheet[4].size, sheet[4].pivot, sheet.clips["run"].duration) == ((64, 32), (0, 32), 0.07)
    assert file in sheet.sources
    file.write_text(json.dumps(edits | {"load": {"cell": [640, 32]}}))
    with pytest.raises(fc.FlipcelError, match=r"run\.png\.flipcel\.json: .*does not fit"):
        fc.load(tmp_path)


def test_a_version_1_studio_file_for_a_folder_keeps_its_frames_beside_a_picture_s_own(tmp_path):
    (folder := tmp_path / "hero").mkdir()
    write(folder, {"idle.png": strip(4), "run.png": strip(6)})
    own = {"flipcel_studio": 1, "art": "run.png", "load": {"cell": [64, 32]}}
    (folder / "run.png.flipcel.json").write_text(json.dumps(own))
    (saved := tmp_path / "hero.flipcel.json").write_text(json.dumps({"flipcel_studio": 1, "art": "hero"}))
    assert lengths(fc.load(saved)) == lengths(fc.load(folder, unedited=True)) == {"idle": 4, "run": 6}
    saved.write_text(Recipe.from_source(Source(saved.read_bytes(), saved)).text())
    assert lengths(fc.load(saved)) == {"idle": 4, "run": 6}
    saved.write_text(Recipe("hero").text())
    assert lengths(fc.load(saved)) == {"idle": 4, "run": 3}


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_studio_file_keeps_the_cuts_that_its_whole_folder_decided(tmp_path, version):
    write(tmp_path / "poses", {f"walk{n}.png": strip(1) for n in range(6)} | {"sheet.png": strip(4)})
    write(tmp_path / "strips", {"idle.png": strip(4), "run.png": strip(6), "flash.png": solid(96, 32)})
    for name in "poses", "strips":
        (tmp_path / f"{name}.json").write_text(json.dumps({"flipcel_studio": version, "art": name}))
    assert fc.load(tmp_path / "poses.json").default_clip.frames == list(range(7))
    saved = tmp_path / "strips.json"
    assert lengths(fc.load(saved)) == {"flash": 3, "idle": 4, "run": 6}
    saved.write_text(Recipe.from_source(Source(saved.read_bytes(), saved)).text())
    assert lengths(fc.load(saved)) == {"flash": 3, "idle": 4, "run": 6}
