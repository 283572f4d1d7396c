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
    return {sound.path.stem for sound in shooter.stage.sounds.take()[0] if sound.volume}


def test_a_whole_game_by_keys(shooter):
    game, host, stage = shooter.game, shooter.host, shooter.stage
    host.run(3)
    assert (game.screen, game.score, heard(shooter)) == ("title", 0, set())

    host.tap("space")
    play_until(shooter, lambda: game.score, hold="space")
    assert (shooter.score.text, shooter.hearts.text) == ("000100", "♥♥♥♥♥")
    assert heard(shooter) == {"start", "laser", "boom"}

    host.tap("p")
    paused = stage.render()
    host.run(1, hold=["up", "space"])
    assert shooter.banner.text == "PAUSED"
    assert np.array_equal(stage.render(), paused)

    host.tap("p")
    play_until(shooter, lambda: game.hearts < 5)
    assert "hurt" in heard(shooter)
    play_until(shooter, lambda: game.screen == "over")
    host.run(1, hold="space")
    assert (shooter.banner.text, shooter.hearts.text, shooter.ship.visible) == ("GAME OVER", "", False)

    host.tap("enter")
    assert (game.screen, shooter.score.text, shooter.hearts.text) == ("playing", "000000", "♥♥♥♥♥")
    assert shooter.ship.visible


@pytest.mark.parametrize(("key", "way"), [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))])
def test_it_scrolls_four_ways(shooter, key, way):
    camera = shooter.stage.camera
    shooter.host.tap("enter")
    shooter.host.run(1, hold=key)
    before = camera.x, camera.y
    shooter.host.run(1)
    assert np.subtract((camera.x, camera.y), before) == pytest.approx(np.multiply(way, 65))


def test_the_pointer_picks_a_team_starts_steers_and_fires(shooter):
    host, pointer = shooter.host, shooter.stage.pointer
    host.click(shooter.picker[2].x, shooter.picker[2].y)
    assert (shooter.game.screen, shooter.game.team) == ("title", 2)
    host.click(160, 170)
    pointer.move(160, 0)
    pointer.press()
    host.run(1)
    assert (shooter.game.screen, shooter.ship.angle % 360) == ("playing", pytest.approx(270, abs=1))
    assert shooter.shots.alive.any()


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

    shooter.host.run(2)
    assert angles() == (36, {16})
    shooter.host.tap("t")
    shooter.host.run(2)
    assert angles() == (72, {72})


def test_memory_is_flat_over_many_lives(shooter):
    # The stage frees old texts in batches, so compare peaks. A new score on each frame brings the batches closer.
    def peak_blocks(frames):
        peak = 0
        for frame in range(frames):
            shooter.game.score += 1
            shooter.host.run(1 / 30, hold=["enter", "space"])
            if frame % 20 == 0:
                shooter.stage.render()
                gc.collect()
                peak = max(peak, sys.getallocatedblocks())
        return peak

    shooter.stage.render()
    gc.collect()
    gc.freeze()  # Collections then skip all that the process has loaded, and are quick.
    try:
        first, second = peak_blocks(1200), peak_blocks(1200)
    finally:
        gc.unfreeze()
    assert second - first < 4000  # Keeping every text would add about 60,000.


def test_it_plays_in_a_real_window(display):
    def hearts_show():
        return (program.picture()[:60, -200:] == HEART_RED).all(axis=2).sum() > 1000

    with launched(display, "-c", "from flipcel.cli import main; main()", "demo") as program:
        program.until(lambda: program.picture().any())
        assert (program.title, hearts_show()) == ("Starling", False)
        program.focus()
        program.xdotool("key", "space")
        program.until(hearts_show)
