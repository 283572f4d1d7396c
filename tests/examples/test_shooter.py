import gc
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from desktop import launched

from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened

HEART_RED = (244, 106, 92)


@pytest.fixture
def shooter():
    """The script's own names, and a `host` that plays it."""
    with opened(scripts()["shooter"]) as game:
        yield SimpleNamespace(**game.update.__globals__, host=Headless(game, fps=30))


def play_until(shooter, condition, hold=()):
    for _ in range(600):
        shooter.host.run(0.1, hold=hold)
        if condition():
            return
    pytest.fail("it did not happen within a minute of play")


def heard(shooter):
    return {sound.path.stem for sound in shooter.play.sounds.take()[0]}


def test_a_whole_game_by_keys(shooter):
    game, host = shooter.game, shooter.host
    host.run(3)
    assert (host.stage, heard(shooter)) == (shooter.title, set())

    host.tap("space")
    play_until(shooter, lambda: game.score, hold="space")
    host.step()
    assert (shooter.score.text, shooter.hearts.text) == ("000100", "♥" * game.hearts)
    assert heard(shooter) >= {"start", "laser", "boom"}

    host.tap("p")
    host.step()
    paused = host.render()
    host.run(1, hold=["up", "space"])
    assert host.stage is shooter.pause
    assert np.array_equal(host.render(), paused)

    host.tap("p")
    hearts = game.hearts
    play_until(shooter, lambda: game.hearts < hearts)
    assert "hurt" in heard(shooter)
    play_until(shooter, lambda: host.stage is shooter.over)
    host.run(2, hold="space")
    assert (shooter.total.text, shooter.record.text, shooter.save["best"]) == (
        shooter.score.text,
        "A new best!",
        game.score,
    )

    host.tap("enter")
    host.step()
    assert (host.stage, shooter.score.text, shooter.hearts.text) == (shooter.play, "000000", "♥♥♥♥♥")
    assert shooter.ship.visible


@pytest.mark.parametrize(("key", "way"), [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))])
def test_it_scrolls_four_ways(shooter, key, way):
    camera = shooter.play.camera
    shooter.host.tap("enter")
    shooter.game.shield = shooter.play.after(99, int)
    shooter.host.run(4, hold=key)
    before = camera.x, camera.y
    shooter.host.run(1)
    assert np.subtract((camera.x, camera.y), before) == pytest.approx(np.multiply(way, 65), abs=0.5)


def test_a_finger_works_every_screen_and_firing_does_not_skip_the_score(shooter):
    def tap(x, y, finger=0):
        host.touch(x, y, finger)
        host.step()
        host.lift(finger)
        host.step()
        return host.stage

    host, game = shooter.host, shooter.game
    assert (tap(shooter.picker[2].x, shooter.picker[2].y), game.team) == (shooter.title, 2)
    assert tap(160, 170) is shooter.play
    host.touch(319, 90)
    host.run(2)
    assert shooter.ship.angle == pytest.approx(0, abs=15)
    assert shooter.shots.alive.any()
    assert (tap(308, 6, finger=1), tap(100, 100, finger=1)) == (shooter.pause, shooter.play)
    host.lift()
    host.step()

    game.hearts, shooter.save["best"] = 1, 99_999
    play_until(shooter, lambda: tap(160, 20) is shooter.over)
    assert {tap(130, 140) for _ in range(20)} | {tap(160, 90) for _ in range(40)} == {shooter.over}
    assert (shooter.total.text, shooter.save["best"]) == (shooter.score.text, 99_999)
    assert (tap(190, 140), shooter.best.text) == (shooter.title, "Best 099999")


def test_a_gamepad_starts_steers_fires_and_pauses(shooter):
    host = shooter.host
    host.tap("pad_a")
    host.tilt("left", 0.8, -0.46)
    host.run(1, hold="pad_a")
    assert shooter.ship.angle == pytest.approx(-30, abs=1)
    assert shooter.shots.alive.any()
    host.tap("pad_start")
    assert host.stage is shooter.pause


def test_a_team_changes_the_stripes_and_nothing_else(shooter):
    red = shooter.ship.sheet[0].pixels
    shooter.host.tap("left")
    blue = shooter.ship.sheet[0].pixels
    changed = (red != blue).any(axis=2)
    assert np.array_equal(changed, red[:, :, 0] > 2 * red[:, :, 1:3].max(axis=2).astype(int))
    assert (blue[changed][:, :3].argmax(axis=1) == 2).all()


def test_the_baked_angles_change_while_it_runs(shooter):
    def angles():
        return shooter.ship.sheet.angles, {enemy.sheet.angles for enemy in shooter.enemies}

    shooter.host.tap("t")
    shooter.host.tap("space")
    play_until(shooter, lambda: shooter.enemies.alive.any())
    assert angles() == (72, {72})
    shooter.pick(0)
    assert angles() == (36, {16})


def test_memory_is_flat_over_many_lives(shooter):
    def blocks_after(lives):
        for _ in range(lives):
            shooter.start(shooter.host.stage if shooter.host.stage is shooter.title else shooter.play)
            shooter.game.score, shooter.game.hearts = 20_000, 1
            play_until(shooter, lambda: shooter.host.stage is shooter.over, hold="space")
            shooter.host.render()
        shooter.play._scene.art.shapes.clear()  # This cache has a limit, but takes minutes to fill.
        gc.collect()
        return sys.getallocatedblocks()

    first = blocks_after(5)  # By then, all that is made at its first use has been.
    assert blocks_after(3) - first < 2000


def test_it_plays_in_a_real_window(display):
    def hearts_show():
        return (program.picture()[:60] == HEART_RED).all(axis=2).sum() > 1000

    with launched(display, "-c", "from flipcel.cli import main; main()", "demo", "shooter") as program:
        program.until(lambda: program.picture().any())
        assert (program.title, hearts_show()) == ("Starling", False)
        program.focus()
        program.xdotool("key", "space")
        program.until(hearts_show)
