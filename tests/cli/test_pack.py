import os
import subprocess
import sys

import pytest
from atlases import everything, loose_frames, noise
from PIL import Image
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app


@pytest.fixture(autouse=True)
def art(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    strip = noise(32, 8)
    strip[:, 0::8] = strip[:, 7::8] = 0
    (tmp_path / "more").mkdir()
    for name in ("run.png", "jump.png", "more/run.png", "more/swim.png"):
        Image.fromarray(strip).save(name)
    for number in (1, 2):
        Image.fromarray(noise(4, 4, number)).save(f"coin_{number}.png")
    Image.fromarray(noise(4, 4)).save("spark.gif", append_images=[Image.fromarray(noise(4, 4, 1))], duration=70)
    fc.save(everything(), "all.json")


def packed(arguments):
    result = CliRunner().invoke(app, ["pack", *arguments.split(), "-o", "out/atlas.json"], catch_exceptions=False)
    assert result.stdout.split() == [os.path.join("out", name) for name in ("atlas.json", "atlas.png")]  # noqa: PTH118
    return fc.load("out/atlas.json")


def command(arguments, **environment):
    program = [sys.executable, "-c", "from flipcel.cli import main; main()", "pack", *arguments.split()]
    return subprocess.run(program, capture_output=True, text=True, env=os.environ | environment)


def clips(sheet):
    return {name: clip.frames for name, clip in sheet.clips.items()}


@pytest.mark.parametrize(("given", "names"), [("run.png", ["run.png"]), ("more", ["run.png", "swim.png"])])
def test_bare_images_stay_whole(given, names):
    assert [(frame.name, frame.size) for frame in packed(given)] == [(name, (32, 8)) for name in names]


@pytest.mark.parametrize("option", ["--cell 8x8", "--grid 4x1", "--detect"])
def test_strips_are_sliced_when_told_and_become_clips(option):
    sheet = packed(f"run.png jump.png {option}")
    assert clips(sheet) == {"run": [0, 1, 2, 3], "jump": [4, 5, 6, 7]}
    assert sheet[5].name == "jump_1"


def test_slicing_spares_inputs_that_have_frames_of_their_own():
    assert len(packed("run.png all.json spark.gif --cell 8x8")) == 4 + 5 + 2


def test_a_folder_of_aseprite_files_keeps_its_boxes(corpus, tmp_path):
    (tmp_path / "drawn").mkdir()
    for number, path in enumerate(sorted((corpus / "aseprite").rglob("slice*.aseprite"))[:2]):
        (tmp_path / "drawn" / f"part{number}.aseprite").write_bytes(path.read_bytes())
    boxes = [frame.boxes for frame in packed("drawn")]
    assert any(boxes)
    assert boxes == [frame.boxes for frame in fc.load("drawn")]


def test_a_mix_keeps_its_clips_and_timing():
    sheet = packed("coin_2.png coin_1.png spark.gif all.json")
    assert clips(sheet) == {"spark": [2, 3], "row0": [4, 6], "hop": [8, 4, 8], "9": [7], "coin": [1, 0]}
    assert sheet.clips["spark"].duration == 0.14


def test_clips_of_one_name_are_named_after_their_files():
    for stem in ("cat", "dog"):
        sheet = fc.Sheet([noise(2, 2)])
        sheet.add_clip("idle")
        sheet.add_clip(stem[0])
        fc.save(sheet, f"{stem}.json")
    assert clips(packed("cat.json dog.json")) == {"cat/idle": [0], "cat/c": [0], "dog/idle": [1], "dog/d": [1]}


def test_among_strips_a_lone_picture_is_a_clip():
    Image.fromarray(noise(8, 8)).save("fall_8x8.png")
    for number in (1, 2):
        Image.fromarray(noise(8, 8, number)).save(f"gem_{number}.png")
    sheet = packed("run.png fall_8x8.png gem_1.png gem_2.png --cell 8x8")
    assert clips(sheet) == {"run": [0, 1, 2, 3], "fall": [4], "gem": [5, 6]}


def test_files_that_a_folder_passes_over_are_named(tmp_path):
    (tmp_path / "spark.gif").rename("more/spark.gif")
    (tmp_path / "jump.png").rename("more/preview.png")
    result = command("more -o out.json")
    assert result.returncode == 0
    assert result.stderr.startswith("flipcel: more: left out preview.png, spark.gif;")


def test_what_a_format_drops_goes_to_standard_error():
    result = command("all.json -o out.xml")
    assert (result.returncode, result.stdout.split()) == (0, ["out.xml", "out.png"])
    assert result.stderr.startswith("flipcel: out.xml: the sparrow format cannot hold clips,")


def test_a_name_that_the_pipe_cannot_hold_is_escaped():
    result = command("run.png -o \u8d70.json", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stdout.split()) == (0, [r"\u8d70.json", r"\u8d70.png"])


def test_the_same_input_gives_the_same_bytes(tmp_path):
    fc.save(loose_frames(40), "loose.json")
    for seed in "12":
        command(f"loose.json all.json more --rotate -o {seed}/atlas.json", PYTHONHASHSEED=seed)
    for name in ("atlas.json", "atlas.png"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run.png more/run.png -o a.json", "both have a frame named 'run.png'"),
        ("run.png -o run.json", "run.png: this is an input"),
        ("more -o more/swim.json", "swim.png: this is an input"),
        ("all.json -o all.xml", "all.png: this is an input"),
        ("gone.png -o a.json", "gone.png: no such file"),
        ("run.png -o a.json --max-size 16", "'run.png' is 30x8 px"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = command(arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
