import numpy as np
import pytest
from sprite_kit import block

import flipcel as fc


def following(size=(200, 40), **options):
    stage = fc.Stage(*size)
    hero = stage.add(block(1, 1), x=0.3)
    stage.camera.follow(hero, **options)
    return stage, hero


def walk(stage, hero, speeds, fps=60):
    """For each frame: the hero's pixel on the screen, and that of the stage's origin."""
    seen = []
    for speed in speeds:
        hero.x += speed / fps
        stage.pointer.x  # noqa: B018 - reading the view in the middle of an update must change nothing.
        stage.advance(1 / fps)
        origin = stage.camera.to_screen(0, 0)[0]
        seen.append((origin + (hero.x + 0.5) // 1, origin))
    return np.array(seen).T


@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize("speed", [95, -95, 10, 23.33])
@pytest.mark.parametrize("dead_zone", [None, (21, 9)])
def test_once_settled_the_hero_stays_on_one_pixel(speed, fps, dead_zone):
    stage, hero = following(lag=0.15, dead_zone=dead_zone)
    pixels, origins = walk(stage, hero, [speed] * 5 * fps, fps)
    assert len(set(pixels[3 * fps :])) == 1
    assert pixels[-1] == pytest.approx(100 + speed * 0.15 + np.sign(speed) * 10.5 * bool(dead_zone), abs=1)
    assert (np.diff(origins) * speed <= 0).all()
    assert stage.render()[20, int(pixels[-1]), 3] == 255


def test_it_comes_to_rest_on_the_hero_without_stepping_back():
    stage, hero = following(lag=0.2)
    pixels, origins = walk(stage, hero, [95] * 50 + [0] * 150)
    assert pixels[-1] == pytest.approx(100, abs=1)
    assert (np.diff(origins) <= 0).all()


def test_the_hero_moves_freely_in_the_dead_zone():
    stage, hero = following(dead_zone=(40, 10))
    pixels, origins = walk(stage, hero, [60] * 19 + [-60] * 38 + [-60] * 30)
    assert (set(origins[:57]), set(pixels[60:])) == ({100}, {80})


def test_each_follow_starts_centred():
    stage, hero = following(lag=1, dead_zone=(40, 10))
    hero.x = 900
    stage.camera.follow(hero, lag=1)
    assert stage.camera.to_screen(900, 0) == (100, 20)


def test_the_lag_is_the_same_for_one_step_and_many():
    ends = []
    for steps in (1, 50):
        stage, hero = following(lag=0.5)
        hero.tween(1, x=80)
        walk(stage, hero, [0] * steps, steps)
        ends.append(stage.camera.x)
    assert ends[0] == pytest.approx(ends[1])


@pytest.mark.parametrize("realtime", [False, True])
def test_it_trails_on_its_sprites_clock(realtime):
    stage, hero = following(lag=0.1)
    hero.realtime, hero.x, stage.speed = realtime, 50, 0
    walk(stage, hero, [0] * 120)
    assert stage.camera.x == pytest.approx(-50 if realtime else -99.7)


def test_a_tween_takes_over_from_following():
    stage, hero = following(lag=0.1)
    hero.x = 0
    stage.camera.follow(hero)
    stage.tween(stage.camera, 2, x=0)
    walk(stage, hero, [500], 1)
    assert (stage.camera.x, stage.camera.y) == (-50, -20)


@pytest.mark.parametrize("zoom", [1, 1.37])
def test_a_shake_shows_nothing_outside_the_bounds(zoom):
    stage, _ = following((40, 40), lag=0.1)
    stage.add(block(60, 60, pivot=(0, 0)))
    stage.camera.bounds, stage.camera.zoom = (0, 0, 60, 60), zoom
    stage.camera.shake(8, 1)
    corners = set()
    for _ in range(30):
        stage.advance(1 / 30)
        corners.add(stage.camera.to_stage(0, 0))
        assert stage.render()[:, :, 3].all()
    assert len(corners) > 5
