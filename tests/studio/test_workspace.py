"""What the page asks for, without a page."""

import io
import json
import shutil
import zipfile
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image
from studio_user import draw_sheet, facts, run_python
from support import corpus_entries, solid, symlink

import flipcel as fc
from flipcel.studio.merging import Conflict
from flipcel.studio.workspace import Workspace

WALK = {"name": "walk", "frames": [1, 2], "ms": [50, 70]}


@pytest.fixture
def hero(tmp_path):
    (tmp_path / "art").mkdir()
    return draw_sheet(tmp_path / "art" / "hero.png")


class Opened:
    def __init__(self, path, file=None, **options):
        self.workspace = Workspace(path, options)
        self.file = file or self.workspace.files()["first"]
        self.about = self.workspace.open(self.file)
        self.edits = self.about["edits"]

    def view(self, clip=None, look=None, **edits):
        view = json.loads(json.dumps(self.workspace.view(self.file, self.edits | edits, clip, look)))
        self.edits = view["edits"]
        return view

    def picture(self, view):
        files = [self.workspace.picture(self.file, name).data for name in view["pictures"]]
        pixels, *masks = (np.array(Image.open(io.BytesIO(file)).convert("RGBA")) for file in files)
        return pixels * (masks[0][:, :, 3:] > 0) if masks else pixels

    def save(self):
        self.about |= self.workspace.save(self.file, self.edits, self.about["version"])
        return fc.load(self.about["id"])


@pytest.mark.parametrize("entry", corpus_entries()[::7])
def test_a_real_file_shows_saves_and_copies_what_load_gives(entry, corpus, tmp_path):
    group = "/".join(entry["file"].split("/")[:2])
    shutil.copytree(corpus / group, tmp_path / group, copy_function=shutil.copyfile)
    for folder in tmp_path.rglob("*/"):
        folder.chmod(0o755)
    try:
        sheet = fc.load(tmp_path / entry["file"])
    except fc.FlipcelError:
        pytest.skip("load does not open it without options")
    opened = Opened(tmp_path, entry["file"])
    sheet.add_clip("mine", [0], ms=30)
    view = opened.view(clips=[{"name": "mine", "frames": [0], "ms": 30}])
    picture = opened.picture(view)
    assert not view["problems"]
    for frame, (x, y, width, height) in zip(sheet, view["rects"], strict=True):
        shown = picture[y : y + height, x : x + width]
        assert np.array_equal(shown, frame.pixels[: len(shown), : shown.shape[1]])
    assert facts(opened.save()) == facts(sheet) == facts(run_python(view["python"])["sheet"])


def test_detected_cuts_are_pinned(hero):
    assert Opened(hero).view()["edits"]["load"] == {"cell": [16, 16]}


def test_an_ambiguous_sheet_shows_whole_and_is_not_saved_so(hero, monkeypatch):
    monkeypatch.setattr("flipcel.formats.images.bare._DOUBT", 1e9)
    opened = Opened(hero)
    view = opened.view()
    assert "it could be" in view["problems"][0]
    assert (view["rects"], view["edits"]["load"]) == ([[0, 0, 64, 32]], {})
    with pytest.raises(fc.FlipcelError, match="it could be"):
        opened.save()


def test_the_saved_file_opens_by_its_own_name_or_with_its_art(hero):
    opened = Opened(hero)
    opened.view(clips=[WALK])
    opened.save()
    renamed = shutil.copy(opened.about["id"], hero.with_name("other.json"))
    assert Opened(hero).view()["clip"]["name"] == Opened(renamed).view()["clip"]["name"] == "walk"
    assert Opened(renamed).about["savedName"] == "other.json"


def test_options_on_the_command_line_replace_saved_ones_of_their_kind(hero):
    opened = Opened(hero)
    opened.view(load={"cell": [14, 14], "margin": 1, "pivot": [0, 1]})
    opened.save()
    assert Opened(hero, grid=(2, 2)).view()["edits"]["load"] == {"grid": [2, 2], "pivot": [0, 1]}
    assert Opened(hero, pivot_px=(1, 2)).view()["edits"]["load"] == {"cell": [14, 14], "margin": 1, "pivot_px": [1, 2]}


def test_a_save_from_another_version_is_refused(hero):
    first, second = Opened(hero), Opened(hero)
    first.view(clips=[WALK])
    first.save()
    with pytest.raises(Conflict):
        second.save()
    assert "walk" in fc.load(first.about["id"]).clips
    assert len(list(hero.parent.iterdir())) == 2


def test_a_folder_follows_new_pictures_and_its_clips_name_frames(tmp_path):
    for name in "b1", "b2":
        Image.fromarray(solid(8, 8)).save(tmp_path / f"{name}.png")
    opened = Opened(tmp_path)
    view = opened.view(clips=[{"name": "last", "frames": ["b2.png"]}])
    assert view["names"] == ["b1.png", "b2.png"]
    assert opened.workspace.state(".")["stamp"] == view["stamp"]
    Image.fromarray(solid(8, 8)).save(tmp_path / "a.png")
    assert opened.workspace.state(".")["stamp"] != view["stamp"]
    assert opened.view()["clip"]["first"] == 2 == opened.save().clips["last"].frames[0]
    assert opened.workspace.files()["files"] == ["a.png", "b1.png", "b2.png"]


def test_an_atlas_follows_its_image(hero):
    fc.save(fc.load(hero), hero.with_name("atlas.json"))
    opened = Opened(hero.with_name("atlas.json"))
    before = opened.view()["pictures"]
    image = Image.open(hero.with_name("atlas.png")).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    hero.with_name("atlas.png").unlink()
    view = opened.view()
    assert view["pictures"] == before
    assert "'atlas.png', which is missing" in view["problems"][0]
    image.save(hero.with_name("atlas.png"))
    view = opened.view()
    assert (view["pictures"] != before, view["problems"]) == (True, [])


def test_nothing_outside_the_folder_is_shown(hero, tmp_path):
    outside, folder = draw_sheet(tmp_path / "outside.png"), hero.parent
    (folder / "saved.json").write_text('{"flipcel_studio": 1, "art": "../outside.png"}')
    frames = {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}
    (folder / "atlas.json").write_text(json.dumps({"frames": frames, "meta": {"image": "../outside.png"}}))
    for file in "../outside.png", str(outside), "saved.json", "atlas.json":
        with pytest.raises(fc.FlipcelError, match="is outside"):
            Opened(folder, file).view()


def test_links_do_not_lead_out_of_the_folder(hero, tmp_path):
    folder = hero.parent
    symlink(folder / "link.png", draw_sheet(tmp_path / "outside.png"))
    symlink(folder / "hero.png.flipcel.json", tmp_path / "new.json")
    for file in "link.png", ".":
        with pytest.raises(fc.FlipcelError, match="is outside"):
            Opened(folder, file).view()
    with pytest.raises(fc.FlipcelError, match="is outside"):
        Opened(folder, "hero.png").save()
    assert not (tmp_path / "new.json").exists()


def test_the_edits_cannot_name_other_art_and_one_file_is_all_there_is(hero):
    draw_sheet(hero.with_name("other.png"), rows=3)
    assert len(Opened(hero).view(art="other.png")["rects"]) == 8
    with pytest.raises(fc.FlipcelError, match=r"only hero\.png"):
        Opened(hero, "other.png")


@pytest.mark.parametrize("names", [["../up.png"], ["a/b.png"], ["C:b.png"], [".hidden"], ["a.png", "run.py"], []])
def test_a_drop_writes_only_sprite_files_and_only_in_a_new_folder(hero, tmp_path, names):
    files = {name: b64encode(b"print()" if name == "run.py" else hero.read_bytes()).decode() for name in names}
    with pytest.raises(fc.FlipcelError, match=r"cannot open|run\.py"):
        Workspace(hero, {}).drop(files)
    assert sorted(tmp_path.rglob("*")) == [hero.parent, hero]


def test_too_many_cells_are_refused_and_the_last_cuts_stay(tmp_path):
    opened = Opened(draw_sheet(tmp_path / "wide.png", columns=20, rows=1))
    Image.open(tmp_path / "wide.png").resize((640, 128)).save(tmp_path / "wide.png")
    opened.view(load={"grid": [20, 1]})
    view = opened.view(load={"cell": [1, 1]})
    assert len(view["rects"]) == 20
    assert "81,920 frames are over the studio's limit" in view["problems"][0]


@pytest.mark.parametrize("look", [{}, {"flip_x": True}, {"flip_y": True, "angles": 8, "angle": 130}])
def test_the_preview_shows_what_a_stage_does(tmp_path, look):
    pixels = np.random.default_rng(1).integers(256, size=(7, 18, 4), dtype=np.uint8) | np.uint8([0, 0, 0, 255])
    Image.fromarray(pixels).save(tmp_path / "noise.png")
    opened = Opened(tmp_path / "noise.png", cell=(9, 7), pivot_px=(2, 5))
    view = opened.view(look=look, clips=[{"name": "walk", "frames": [1], "offset": [3, -1]}])
    (clip,), images = view["preview"]["clips"], view["preview"]["images"]
    image = fc.load(images[0])[0].pixels if images else opened.picture(view)
    left, top, width, height, x, y = clip["steps"][0][3:]
    x, y = x + 20 - clip["origin"][0], y + 20 - clip["origin"][1]
    shown = np.zeros((40, 40, 4), np.uint8)
    shown[y : y + height, x : x + width] = image[top : top + height, left : left + width]
    names, stage = run_python(view["python"]), fc.Stage(40, 40)
    stage.add(names.get("previewed", names["sheet"]), x=20, y=20, angle=look.get("angle", 0))
    assert np.array_equal(shown, stage.render())


def test_team_colours_take_their_shades_along_but_a_grey_has_none(hero):
    look = {"swaps": [["#1e28c8", "#ff0000"], ["#000000", "#ff0000"]], "shades": True}
    line = 'previewed = sheet.recolored({"#000000": "#ff0000"}).rehued("#1e28c8", "#ff0000")\n'
    assert Opened(hero).view(look=look)["python"].endswith(line)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("format", "names"),
    [
        *((each, [f"hero-walk.{each}"]) for each in ("gif", "png", "webp", "html")),
        ("css", ["hero-walk.css", "hero-walk.png"]),
        ("frames", ["hero-walk/0000.png", "hero-walk/0001.png"]),
        *((each, ["hero-walk.json", "hero-walk.png"]) for each in ("flipcel", "phaser", "aseprite")),
        ("sparrow", ["hero-walk.png", "hero-walk.xml"]),
        ("godot", ["hero-walk.png", "hero-walk.tres"]),
    ],
)
def test_each_export_is_a_download_that_leaves_nothing_behind(hero, format, names):
    opened = Opened(hero)
    opened.view(clips=[WALK | {"name": "../walk"}])
    name, data, notes = opened.workspace.export(opened.file, opened.edits, format, "../walk")
    assert (zipfile.ZipFile(io.BytesIO(data)).namelist() if name.endswith(".zip") else [name]) == names
    assert list(hero.parent.iterdir()) == [hero]
    assert format != "sparrow" or notes[0].startswith("hero-walk.xml: the sparrow format cannot hold")
