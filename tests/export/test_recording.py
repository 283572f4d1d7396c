"""Stages and scripts."""

import random
import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from playback import assert_same, by_ffmpeg, by_pillow, dot_places, dots
from support import solid

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game

WHITE = (255,) * 4
GAME = """
import random, sys, numpy as np, flipcel as fc
from PIL import Image
stage = fc.Stage(64, 3, background="black")
dot = stage.add(fc.Sheet(np.full((1, 1, 4), 255, np.uint8), pivot=(0, 0)), x=0, y=1)
{setup}
def update(dt):
    {update}
fc.run(stage, update{run})
"""


def dotted_stage(width=64):
    stage = fc.Stage(width, 3, background="black")
    return stage, stage.add(fc.Sheet(solid(1, 1, WHITE), pivot=(0, 0)), x=0, y=1)


def script(folder, update="dot.x += 1", setup="", run=""):
    (folder / "game.py").write_text(GAME.format(update=update, setup=setup, run=run))
    return folder / "game.py"


def test_a_stage_is_shown_from_now_and_stays_advanced(tmp_path):
    stage = fc.Stage(8, 3)
    sprite, steps = stage.add(fc.Sheet(dots(8), pivot=(0, 0))), []
    pictures, ms = by_pillow(fc.export(stage, tmp_path / "a.png", seconds=0.45, fps=10, update=steps.append))
    assert (dot_places(pictures), ms) == ([0, 1, 2, 3, 4], [100, 100, 100, 100, 50])
    assert steps == [0.1, 0.1, 0.1, 0.1, 0.05]
    assert sprite.time == pytest.approx(0.45)


@pytest.mark.parametrize(("suffix", "frames"), [(".gif", 50), (".png", 60), (".webp", 60), (".mp4", 60), (".webm", 60)])
def test_the_default_rate_suits_the_format(tmp_path, suffix, frames):
    stage, dot = dotted_stage()
    path = fc.export(stage, tmp_path / f"a{suffix}", seconds=1, update=lambda dt: setattr(dot, "x", dot.x + 1))
    _, ms = by_pillow(path) if suffix == ".webp" else by_ffmpeg(path)
    assert (len(ms), sum(ms)) == (frames, pytest.approx(1000, abs=0.5))


def test_a_sheet_is_laid_out_as_a_stage_draws_it(tmp_path):
    sheet = fc.Sheet([solid(21, 4), solid(6, 7, WHITE), solid(3, 3)])
    sheet.add_clip("a", [0, 1, 2], offset=[(0, 0), (0.5, 0), (-2.25, 1.5)])
    stage = fc.Stage(21, 7)
    stage.add(sheet, x=10, y=3)
    recorded, _ = by_pillow(fc.export(stage, tmp_path / "stage.png", seconds=0.3))
    assert_same(by_pillow(fc.export(sheet, tmp_path / "sheet.png"))[0], recorded)


def test_keys_are_held_and_tapped_and_let_go_at_the_end(tmp_path):
    stage, dot = dotted_stage()

    def update(dt):
        dot.x += stage.keys.axis("left", "right") + 10 * stage.keys.pressed("space")

    press = [("right", 0.1, 0.3), ("space", 0.4), ("left", 0.5, 9)]
    fc.export(stage, tmp_path, seconds=0.7, fps=10, update=update, press=press)
    pictures = [np.array(Image.open(path)) for path in sorted(tmp_path.glob("*.png"))]
    assert dot_places(pictures) == [0, 0, 1, 2, 2, 12, 11]
    assert not stage.keys.held("left")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"press": [("rihgt", 2)]}, "did you mean 'right'"),
        ({"press": ["right"]}, "press takes a list"),
        ({"press": 1}, "press takes a list"),
        ({"press": [("right", 2, 1)]}, "from 2 s to 1 s"),
        ({"clip": "walk"}, "clip is for a sheet"),
        ({"update": 1}, "update must be a function"),
    ],
)
def test_bad_options_are_refused_before_the_stage_moves(tmp_path, options, message):
    stage, dot = dotted_stage()
    with pytest.raises(fc.FlipcelError, match=message):
        fc.export(stage, tmp_path / "a.gif", **options)
    assert dot.time == 0


def test_a_recording_follows_push_and_go_at_its_first_size(tmp_path):
    first, over, last = fc.Stage(4, 2, background="red"), fc.Stage(4, 2), fc.Stage(2, 1, background="blue")
    over.add_rect(8, 8, "white", x=-3, y=0)
    update = lambda _: first.push(over, lambda _: over.go(last))  # noqa: E731
    pictures, _ = by_pillow(fc.export(first, tmp_path / "a.png", update=update, seconds=0.5, fps=10))
    red, white, blue = [255, 0, 0], [255] * 3, [0, 0, 255]
    assert [each[1, ::3, :3].tolist() for each in pictures] == [[red, red], [white, red], [blue, blue]]


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.mp4"])
@pytest.mark.parametrize("error", [KeyboardInterrupt, FileNotFoundError])
def test_the_games_own_error_comes_through_and_earlier_output_survives(tmp_path, name, error):
    stage, dot = dotted_stage(9999)
    (tmp_path / name).write_bytes(b"earlier")

    def update(dt):
        dot.x += 1
        if dot.x > 20:
            raise error

    with pytest.raises(error):
        fc.export(stage, tmp_path / name, update=update)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: b"earlier"}


@pytest.mark.parametrize("suffix", [".gif", ".png", ".webp", ".mp4", ".html"])
def test_ten_times_the_length_takes_no_more_memory(tmp_path, suffix):
    stage = fc.Stage(256, 256, background="navy")
    box = stage.add_rect(40, 40, "orange", x=100, y=128)

    def peak(seconds):
        tracemalloc.start()
        try:
            fc.export(stage, tmp_path / f"a{suffix}", seconds=seconds, update=lambda dt: setattr(box, "x", 256 - box.x))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(0.1)
    assert peak(5) < peak(0.5) + 3_000_000


def test_a_script_gives_the_same_file_each_time_and_leaves_our_generators_alone(tmp_path):
    game = script(
        tmp_path, "dot.x = random.randrange(20) + np.random.randint(20) + np.random.default_rng().integers(20)"
    )
    first = fc.export(game, tmp_path / "a.gif", seconds=0.5).read_bytes()
    random.random(), np.random.random()  # noqa: NPY002
    state = random.getstate()
    assert fc.export(game, tmp_path / "a.gif", seconds=0.5).read_bytes() == first
    assert len(set(dot_places(by_pillow(tmp_path / "a.gif")[0]))) > 5
    assert random.getstate() == state
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_a_scripts_tick_rate_holds_at_any_fps(tmp_path):
    pictures, _ = by_pillow(fc.export(script(tmp_path, run=", tick_rate=30"), tmp_path / "a.gif", seconds=0.4, fps=10))
    assert dot_places(pictures) == [0, 3, 6, 9]


@pytest.mark.parametrize("ending", ["stage.quit()", "sys.exit()"])
def test_a_recording_ends_when_the_game_does(tmp_path, ending):
    game = script(tmp_path, f"dot.x += 1; dot.x == 3 and {ending}")
    assert by_pillow(fc.export(game, tmp_path / "a.gif", fps=10))[1] == [100] * 3


@pytest.mark.parametrize(
    "lines",
    [{"setup": "fc.load('0000.png')"}, {"setup": "Image.open('0000.png').load()"}, {"update": "fc.load('0000.png')"}],
)
@pytest.mark.parametrize("output", ["0000.png", "."])
def test_art_that_a_script_opened_is_never_overwritten(tmp_path, lines, output):
    Image.fromarray(solid(4, 4)).save(tmp_path / "0000.png")
    before = (tmp_path / "0000.png").read_bytes()
    with pytest.raises(fc.FlipcelError, match="is an input"):
        fc.export(script(tmp_path, **lines), tmp_path / output, seconds=0.1)
    assert (tmp_path / "0000.png").read_bytes() == before


def test_a_stages_art_is_never_overwritten(tmp_path):
    Image.fromarray(solid(4, 4)).save(tmp_path / "hero.png")
    stage = fc.Stage(8, 8)
    stage.add(fc.load(tmp_path / "hero.png").flipped(x=True))
    with pytest.raises(fc.FlipcelError, match="is an input"):
        fc.export(stage, tmp_path / "hero.png", update=lambda dt: stage.clear())


def test_a_fonts_sheet_is_never_overwritten(tmp_path):
    Image.fromarray(solid(4, 4)).save(tmp_path / "font.png")
    stage = fc.Stage(8, 8)
    stage.add_text("a", font=fc.Font(fc.load(tmp_path / "font.png"), "a"))
    with pytest.raises(fc.FlipcelError, match="is an input"):
        fc.export(stage, tmp_path / "font.png")


def command(*arguments):
    return [sys.executable, "-c", "from flipcel.cli import main; main()", "export", *map(str, arguments)]


def test_the_command_records_a_script_with_keys_to_a_path_from_the_current_folder(tmp_path):
    (tmp_path / "src").mkdir()
    script(tmp_path / "src", "dot.x += stage.keys.held('right') + 10 * stage.keys.pressed('space')")
    options = "--seconds .5 --fps 10 --press right:0-0.2 --press space:.2"
    said = subprocess.check_output(command("src/game.py", "-o", "a.gif", *options.split()), cwd=tmp_path, text=True)
    pictures, ms = by_pillow(tmp_path / "a.gif")
    assert (said, dot_places(pictures), ms) == ("a.gif\n", [0, 1, 2, 12], [100, 100, 100, 200])


def test_the_command_slices_a_sheet_and_sets_the_speed_of_a_folders_strips(tmp_path):
    (tmp_path / "hero").mkdir()
    for name in "idle", "run":
        Image.fromarray(np.hstack(dots(4))).save(tmp_path / "hero" / f"{name}.png")
    for source in "hero/run.png", "hero --clip run":
        subprocess.run(command(*f"{source} --cell 4x3 --fps 20 -o a.webp".split()), cwd=tmp_path, check=True)
        pictures, ms = by_pillow(tmp_path / "a.webp")
        assert (dot_places(pictures), ms) == ([0, 1, 2, 3], [50] * 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o a.bmp", "cannot export .bmp"),
        ("-o a.json", "flipcel pack"),
        ("-o {clip}.gif", "no named clips"),
        ("-o a.gif --press right", "right:0-1.5"),
        ("-o a.gif --cell 4x4", "cell"),
    ],
)
def test_the_command_refuses_in_one_line(tmp_path, arguments, message):
    result = subprocess.run(command(script(tmp_path), *arguments.split()), cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


def test_the_command_writes_each_clip_inside_the_folder(tmp_path):
    sheet = fc.Sheet(dots(4))
    for name, frames in {"run": [0, 1], "Run": [2, 1], "../up": [3, 2]}.items():
        sheet.add_clip(name, frames)
    fc.save(sheet, tmp_path / "hero.json")
    said = subprocess.check_output(command("hero.json", "-o", "gifs/{clip}.gif"), cwd=tmp_path, text=True)
    written = {path: dot_places(by_pillow(tmp_path / path)[0]) for path in said.split()}
    assert written == {"gifs/run.gif": [0, 1], "gifs/Run-1.gif": [2, 1], "gifs/up.gif": [3, 2]}


@pytest.mark.parametrize(
    ("line", "frames", "ending"),
    [("1 / 0", 1, "division by zero"), ("= 1", 1, "invalid syntax"), ("fc.load(7)", 0, "(game.py, line 2)")],
)
def test_a_scripts_fault_is_reported_from_the_script(tmp_path, line, frames, ending):
    (tmp_path / "game.py").write_text(f"import flipcel as fc\n{line}")
    result = subprocess.run(command("game.py", "-o", "a.gif"), cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count('File "')) == (1, frames)
    assert result.stderr.strip().endswith(ending)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process at SIGTERM, with no chance to clear up")
def test_a_terminated_command_leaves_nothing_behind(tmp_path):
    with subprocess.Popen(command(script(tmp_path), "-o", "a.png", "--seconds", 9999), cwd=tmp_path) as process:
        while not list(tmp_path.glob(".flipcel-*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
    assert process.returncode
    assert [path.name for path in tmp_path.iterdir()] == ["game.py"]


def test_a_game_that_records_its_level_stays_paused(tmp_path):
    level, pause = fc.Stage(8, 8, background="red"), fc.Stage(8, 8)
    player = Headless(Game(level))
    level.push(pause)
    player.step()
    fc.export(level, tmp_path / "level.png", seconds=0.1)
    player.step()
    assert player.stage is pause
