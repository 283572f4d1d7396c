import sys
from pathlib import Path

import numpy as np
import pytest
from desktop import launched
from support import corpus_entries, solid
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app
from flipcel.cli.viewer import Viewer
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game, hosted_by

FIGHTER = Path(fc.__file__).parent / "examples" / "art" / "fighter.json"


@pytest.fixture
def sheet():
    sheet = fc.Sheet([solid(4, 4)] * 5)
    sheet.add_clip("bounce", [0, 1, 2], ms=[100, 300, 100], direction="pingpong")
    sheet.add_clip("once", [3, 4], ms=100, repeat=1)
    return sheet


def viewing(sheet, clip=None):
    viewer = Viewer(sheet, "hero", clip)
    return viewer.sprite, Headless(Game(viewer.stage, viewer.update), fps=20)


def frames_after(host, sprite, keys):
    shown = []
    for key in keys:
        host.tap(key)
        shown.append(sprite.frame)
    return shown


def test_it_keeps_the_clips_timing_and_starts_a_finite_one_again(sheet):
    sprite, host = viewing(sheet, "once")
    assert frames_after(host, sprite, ["z"] * 6) == [3, 4, 4, 3, 3, 4]


def test_stepping_pauses_and_follows_the_playing_order_both_ways(sheet):
    sprite, host = viewing(sheet)
    assert frames_after(host, sprite, ["right"] * 5 + ["left"] * 3) == [1, 2, 1, 0, 1, 0, 1, 2]
    host.run(1.1)
    assert (sprite.frame, host.stage.title) == (2, "hero: bounce (1/2), paused on frame 2, 100 ms")
    assert frames_after(host, sprite, ["space", "z"]) == [2, 1]


def test_up_and_down_go_round_the_clips(sheet):
    sprite, host = viewing(sheet)
    for key, clip in ("down", "once"), ("down", "bounce"), ("up", "once"):
        host.tap(key)
        assert sprite.clip == clip


@pytest.mark.parametrize(("size", "shown"), [((4, 4), (64, 64)), ((100, 50), (700, 350)), ((1536, 100), (768, 50))])
def test_a_frame_is_centred_and_fits_whatever_its_pivot(size, shown):
    _, host = viewing(fc.Sheet([solid(*size)], pivot=(3, -2)))
    host.step()
    rows, columns = np.nonzero((host.stage.render() == (255, 0, 0, 255)).all(axis=2))
    assert (np.ptp(columns) + 1, np.ptp(rows) + 1) == shown
    assert (columns.mean(), rows.mean()) == pytest.approx((399.5, 299.5), abs=1)


def test_an_unknown_clip_is_named_before_a_window_opens():
    with hosted_by(sys.exit), pytest.raises(fc.FlipcelError, match=r"fighter\.json: no clip 'wlak': did you mean"):
        CliRunner().invoke(app, ["play", str(FIGHTER), "--clip", "wlak"], catch_exceptions=False)


@pytest.mark.parametrize("entry", corpus_entries()[::8])
def test_real_files_play(corpus, entry):
    games = []
    with hosted_by(games.append):
        CliRunner().invoke(app, ["play", str(corpus / entry["file"])], catch_exceptions=False)
    stage, host = games[0].stage, Headless(games[0])
    host.run(0.05, hold="z")
    with_sprite = stage.render()
    stage.sprites[1].visible = False
    assert np.array_equal(stage.render(), with_sprite) == stage.sprites[1].sheet[stage.sprites[1].frame].empty


def test_in_the_real_window(display):
    with launched(display, "-c", "import flipcel.cli; flipcel.cli.main()", "play", FIGHTER) as program:
        program.until(lambda: program.title.startswith("fighter.json: idle"))
        program.focus()
        program.xdotool("key", "Down", "space")
        program.until(lambda: program.title.startswith("fighter.json: walk (2/4), paused"))
        program.xdotool("key", "Escape")
        assert (program.process.wait(30), program.stdout) == (0, "")


def test_a_script_is_pointed_to_run():
    with pytest.raises(fc.FlipcelError, match="flipcel run"):
        CliRunner().invoke(app, ["play", "game.py"], catch_exceptions=False)
