"""The studio's saved file."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from studio_user import boxed, color_of, draw_rows, draw_sheet, facts, reds

import flipcel as fc
from flipcel.formats.recipe import Recipe
from flipcel.studio.workspace import Workspace

SAMPLE = Path(__file__).parent / "studio1" / "sample.png.flipcel.json"
SAMPLE_2 = Path(__file__).parent / "studio2" / "sample.aseprite.flipcel.json"
SAMPLES_3 = [Path(__file__).parent / "studio3" / name for name in ("still.png.flipcel.json", "pack/pack.flipcel.json")]


@pytest.fixture
def write(tmp_path):
    draw_sheet(tmp_path / "hero.png")

    def write(file="hero.flipcel.json", **fields):
        (tmp_path / file).write_text(json.dumps({"flipcel_studio": 1, "art": "hero.png", **fields}))
        return tmp_path / file

    return write


def test_the_still_sample_of_version_2_opens_and_knows_its_cuts(tmp_path):
    """Every later release must pass this with the sample as it is."""
    sample = shutil.copytree(SAMPLE_2.parent, tmp_path / "copy") / "still.png.flipcel.json"
    assert len(fc.load(sample)) == 3
    Image.new("RGBA", (72, 24), "red").rotate(10).save(sample.with_name("still.png"))
    with pytest.raises(fc.FlipcelError, match="the saved cuts now miss"):
        fc.load(sample)


def test_the_sample_of_version_1_opens():
    """Every later release must pass this with the sample as it is."""
    sheet = fc.load(SAMPLE)
    assert [frame.pixels[1, 1].tolist() for frame in sheet] == [[60 * number, 200, 0, 255] for number in range(4)]
    assert {(frame.size, frame.pivot, frame.bounds) for frame in sheet} == {((4, 4), (2, 3.5), (1, 1, 2, 3))}
    assert [frame.boxes["body"] for frame in sheet] == [(0, 0, 4, 4)] * 3 + [(1, 1, 2, 3)]
    clip = sheet.default_clip
    assert (clip.name, clip.marks, clip.offsets[1], clip.duration) == ("épée", {"hit": (1,)}, (1, -2), 0.44)
    assert [clip.frame_at(seconds) for seconds in (0.079, 0.08, 0.2, 0.24, 0.36, 9)] == [2, 0, 3, 0, 2, 2]
    assert sheet.clips["idle"].duration == 1 / 12
    assert sheet.sources == (SAMPLE, SAMPLE.with_name("sample.png"))


def test_version_1_saves_as_version_3_and_loses_nothing(tmp_path):
    shutil.copytree(SAMPLE.parent, tmp_path, dirs_exist_ok=True)
    workspace = Workspace(tmp_path / SAMPLE.name, {})
    opened = workspace.open(SAMPLE.name)
    workspace.save(SAMPLE.name, workspace.view(SAMPLE.name, opened["edits"])["edits"], opened["version"])
    record = json.loads((tmp_path / SAMPLE.name).read_bytes())
    assert (record["flipcel_studio"], record["clips"][0]["frames"]) == (3, [[0, 1], [0, 0], [1, 1]])
    assert facts(fc.load(tmp_path / SAMPLE.name)) == facts(fc.load(SAMPLE))


def test_calls_that_build_on_each_other_outlast_the_migration(write):
    clips = [{"name": "a", "frames": 3, "direction": "reverse"}, {"name": "a", "direction": "forward"}, {"name": "all"}]
    path = write(clips=[*clips, {"name": "row1", "marks": {"step": 0}}], boxes=[{"name": "b", "box": [0, 0, 1, 1]}])
    before, workspace = facts(fc.load(path)), Workspace(path, {})
    opened = workspace.open(path.name)
    workspace.save(path.name, opened["edits"], opened["version"])
    assert facts(fc.load(path)) == before


def test_the_sample_of_version_2_opens():
    """Every later release must pass this with the sample as it is. Each tag gained a frame after it was saved."""
    sheet = fc.load(SAMPLE_2)
    assert [int(frame.pixels[0, 0, 0]) for frame in sheet] == [10, 11, 12, 23, 20, 21, 22]
    attack = sheet.clips["Attack"]
    assert (attack.frames, attack.marks, attack.duration) == ([3, 4, 5, 6], {"hit": (2,)}, 0.55)
    assert sheet.clips["taunt"].frames == [6, 0]
    assert ["".join(sorted(frame.boxes)) for frame in sheet] == ["body"] * 3 + ["", "", "sword", ""]


def test_the_samples_of_version_3_open():
    """Every later release must pass this with the samples as they are. Their art changed after they were saved."""
    still, pack = (fc.load(each) for each in SAMPLES_3)
    assert (reds(still, "walk"), still.clips["walk"].marks, boxed(still, "hit")) == ([1, 9, 2], {"step": (2,)}, [2])
    assert (reds(pack, "run"), pack.clips["run"].duration, reds(pack, "boss/run")) == ([1, 2], 0.5, [5, 6])


@pytest.mark.parametrize("sample", SAMPLES_3, ids=["still", "folder"])
def test_it_is_written_as_the_sample_is(sample):
    text = sample.read_text("utf-8")
    assert Recipe.from_record(json.loads(text)).text() == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_sort_and_encode_it_anew(tmp_path, encoding):
    shutil.copy(SAMPLE.with_name("sample.png"), tmp_path)
    text = json.dumps(json.loads(SAMPLE.read_bytes()), sort_keys=True, indent=4, ensure_ascii=False)
    (tmp_path / "copy.json").write_text(text, encoding, newline="\r\n")
    assert facts(fc.load(tmp_path / "copy.json")) == facts(fc.load(SAMPLE))


def test_redrawn_art_needs_no_slicing(write, tmp_path):
    path = write(load={"cell": [16, 16]}, clips=[{"name": "walk", "frames": [5]}])
    draw_sheet(tmp_path / "hero.png", rows=3, shade=9)
    sheet = fc.load(path, pivot=(0, 1))
    assert (len(sheet), sheet[5].pixels[8, 8].tolist(), sheet[5].pivot) == (12, color_of(5, 9), (0, 16))


def test_a_folder_s_file_of_version_2_keeps_its_pictures_whole_and_its_long_names(write, tmp_path):
    draw_rows(tmp_path / "run" / "1.png", [1])
    sheet = fc.load(write(flipcel_studio=2, art=".", clips=[{"name": "all", "frames": ["hero.png", "run/1.png"]}]))
    assert [sheet[number].size for number in sheet.clips["all"].frames] == [(64, 32), (16, 16)]
    draw_rows(tmp_path / "cat" / "nap.png", [2, 3, 4])
    sheet = fc.load(
        write(flipcel_studio=2, art=".", clips=[{"name": "cat/nap", "ms": 50}, {"name": "a", "frames": [["run/1", 0]]}])
    )
    assert (sheet.clips["cat/nap"].duration, reds(sheet, "a")) == (0.15, [1])


def test_the_art_may_be_the_folder_that_holds_it(write):
    assert len(fc.load(write(art=".", load={"cell": [16, 16]}))) == 8


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"flipcel_studio": 4, "layers": []}, "version 4 .* up to 3; upgrade flipcel"),
        ({"art": "gone.png"}, "'gone.png', which is missing"),
        ({"art": "/hero.png"}, "from this file's own folder"),
        ({"art": "C:\\hero.png"}, "from this file's own folder"),
        ({"art": "hero.flipcel.json"}, "is a studio file too"),
        ({"clip": []}, "did you mean 'clips'"),
        ({"load": {"cel": [8, 8]}}, "did you mean 'cell'"),
        ({"load": {"cell": [800, 8]}}, "does not fit"),
        ({"load": []}, "malformed"),
        ({"clips": [{"frames": [0]}]}, "no 'name'"),
        ({"clips": [{"name": "walk", "frames": [99]}]}, "clip 'walk': no frame 99"),
        ({"clips": [{"name": "walk", "frames": [[0, 9]]}]}, "no frame at row 0, column 9"),
        ({"clips": [{"name": "walk", "frames": [[0, 1, 2]]}]}, "is no frame"),
        ({"clips": [{"name": "walk", "frames": [0], "marks": 3}]}, "marks must be"),
        ({"clips": [{"name": "walk", "frames": [0]}], "checksums": {"sheet": 3}}, "must be text"),
        ({"checksums": []}, "malformed"),
        ({"boxes": [{"name": 3, "box": [0, 0, 1, 1]}]}, "must be text"),
        ({"boxes": [{"name": "hit", "box": [0, 0]}]}, "box 'hit' must be 4"),
    ],
)
def test_a_fault_names_the_file_and_its_cause(write, fields, message):
    with pytest.raises(fc.FlipcelError, match=rf"hero\.flipcel\.json: .*{message}"):
        fc.load(write(**fields))


def test_no_chain_of_files_leads_back(write, tmp_path):
    write("other.json", art="hero.flipcel.json")
    with pytest.raises(fc.FlipcelError, match="is a studio file too"):
        fc.load(write(art="other.json"))
    write("disguised.png", art=".")
    with pytest.raises(fc.FlipcelError, match=r"disguised\.png: this is a studio file"):
        fc.load(tmp_path)


def test_it_takes_no_other_slicing(write):
    with pytest.raises(fc.FlipcelError, match="states its own slicing"):
        fc.load(write(), cell=(8, 8))


def test_reading_it_needs_nothing_that_a_browser_lacks():
    code = "import sys, flipcel.formats.recipe; print({'PIL', 'starlette', 'flipcel.studio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
