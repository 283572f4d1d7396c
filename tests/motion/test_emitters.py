import math

import numpy as np
import pytest
from sprite_kit import block, counter, inked

import flipcel as fc

DOT = block(1, 1, (255, 255, 255, 255), pivot=(0, 0))


@pytest.fixture
def stage():
    return fc.Stage(64, 64)


def dots(stage):
    return [(x, y) for y, x in np.argwhere(stage.render()[:, :, 3]).tolist()]


def fountain(steps_a_second, rate=100, seed=0, seconds=2):
    stage = fc.Stage(64, 64)
    fading = {"alpha": (1, 0), "scale": (1, 3), "angle": (0, 90), "tint": ("white", "red", "blue")}
    spray = {"life": (0.5, 1), "velocity": (10, 40), "direction": (200, 340), "gravity": (0, 60), "area": (4, 2)}
    emitter = stage.add_emitter(counter(), rate=rate, y=32, over_life=fading, seed=seed, **spray)
    emitter.tween(1, x=60, yoyo=True, repeat=None)
    stage.every(0.7, lambda: emitter.burst(9))
    for _ in range(round(seconds * steps_a_second)):
        stage.advance(1 / steps_a_second)
        stage.draw_list()
    return stage.render()


@pytest.mark.parametrize("rate", [100, 1234.5])
def test_one_seed_gives_one_picture_at_any_step_size(rate):
    picture = fountain(30, rate)
    assert np.count_nonzero(picture[:, :, 3]) > 500
    assert all(np.array_equal(picture, fountain(steps, rate)) for steps in (0.5, 144))
    assert not np.array_equal(picture, fountain(30, rate, seed=1))


@pytest.mark.parametrize("rate", [3, 100, 1000, 77_000])
def test_the_count_is_the_rate_times_the_life(stage, rate):
    emitter = stage.add_emitter(DOT, rate=rate, life=2)
    counts = [stage.advance(1 / 60) or emitter.count for _ in range(180)]
    assert counts == [rate * step // 60 - rate * max(step - 120, 0) // 60 for step in range(1, 181)]


def test_a_particle_flies_falls_and_dies(stage):
    emitter = stage.add_emitter(DOT, x=10, y=20, life=2, velocity=10, direction=270, gravity=(4, 20))
    emitter.burst(1)
    assert [stage.advance(step) or dots(stage) for step in (0, 1, 0.5, 0.5)] == [[(10, 20)], [(12, 20)], [(15, 28)], []]


def test_ranges_are_covered_evenly(stage):
    emitter = stage.add_emitter(DOT, x=32, y=32, life=(1, 3), velocity=(10, 30), direction=(0, 90))
    emitter.burst(20_000)
    stage.advance(1)
    assert (inked(stage), emitter.count) == ((32, 32, 63, 63), 20_000)
    stage.advance(0.5)
    assert emitter.count == pytest.approx(15_000, rel=0.02)


def test_an_area_spreads_the_births(stage):
    stage.add_emitter(DOT, x=31.5, y=31.5, area=(20, 4)).burst(2000)
    assert (inked(stage), len(dots(stage))) == ((22, 30, 42, 34), 80)


@pytest.mark.parametrize("rate", [10, 5000])
def test_particles_stay_where_they_were_given_off(stage, rate):
    emitter = stage.add_emitter(DOT, rate=rate, life=1)
    emitter.x = 5
    stage.advance(0.5)
    emitter.x = 9
    assert dots(stage) == [(5, 0)]
    assert [stage.advance(0.5) or dots(stage) for _ in range(2)] == [[(5, 0), (9, 0)], [(9, 0)]]
    stage.camera.x, emitter.x = 4, 1e6
    assert dots(stage) == [(5, 0)]


def test_an_attached_emitter_turns_and_flips_with_its_parent(stage):
    parent = stage.add_group(x=30, y=30)
    emitter = stage.add_emitter(block(2, 2), velocity=10, direction=0, life=2)
    emitter.attach(parent, offset=(5, 0))
    for parent.flip_x, parent.angle in (False, 0), (True, 0), (False, 90):
        emitter.burst(1)
    stage.advance(1)
    assert {(45, 30), (15, 30), (30, 45)} < set(dots(stage))
    assert len(dots(stage)) == 12


def test_over_life_gives_evenly_spaced_values(stage):
    over_life = {"alpha": (1, 0), "scale": (1, 5, 1), "tint": ("red", "blue")}
    stage.add_emitter(DOT, life=4, over_life=over_life, scale=2).burst(1)
    stage.advance(1)
    assert inked(stage) == (0, 0, 6, 6)
    assert stage.render()[0, 0].tolist() == pytest.approx([191, 0, 64, 191], abs=1)


@pytest.mark.parametrize(
    ("options", "frames"),
    [({}, [0, 3, 2, 1]), ({"loop": False}, [3, 3, 2, 1]), ({"speed": 2}, [0, 2, 0, 2]), ({"frame": 2}, [2] * 4)],
)
def test_each_plays_the_clip_from_its_birth(stage, options, frames):
    stage.advance(0.13)
    emitter = stage.add_emitter(counter(size=(1, 1), spin={"ms": 100}), "spin", **options)
    for emitter.x in range(4):
        emitter.burst(1)
        stage.advance(0.1)
    assert (stage.render()[0, :4, 0] - 10).tolist() == frames


def test_it_is_a_group_that_never_hits(stage):
    emitter, wall = stage.add_emitter(block(4, 4, (255,) * 4), x=8, y=8, tint="lime"), stage.add(block(40, 40), z=-1)
    stage.add(DOT).attach(emitter, offset=(5, 5))
    emitter.burst(1)
    assert stage.render()[[8, 13], [8, 13]].tolist() == [[0, 255, 0, 255]] * 2
    assert not (emitter.hits(wall) or wall.hits(emitter) or wall.hits(stage.sprites)[0])
    assert stage.sprite_at(8, 8) is wall


def test_stopped_its_particles_live_on_and_removed_they_go_with_it(stage):
    emitter = stage.add_emitter(DOT, rate=10)
    stage.advance(0.5)
    emitter.rate = 0
    stage.advance(0.7)
    assert emitter.count == 3
    emitter.rate = 10
    emitter.remove()
    stage.advance(0.2)
    assert (emitter.count, dots(stage)) == (0, [])
    with pytest.raises(fc.FlipcelError, match="cannot be changed"):
        emitter.burst(1)


def test_remove_when_empty_outlives_the_parent(stage):
    ship, emitter = stage.add_group(x=7), stage.add_emitter(DOT, rate=10)
    emitter.attach(ship)
    stage.advance(0.55)
    emitter.remove_when_empty()
    ship.remove()
    stage.advance(0.94)
    assert dots(stage) == [(7, 0)]
    stage.advance(0.01)
    assert not emitter.alive


def test_a_tweened_rate_adds_up(stage):
    emitter = stage.add_emitter(DOT, life=9)
    emitter.tween(2, rate=1000, yoyo=True)
    stage.advance(5)
    assert (emitter.count, emitter.rate) == (2000, 0)


def test_new_settings_leave_the_living_alone(stage):
    emitter = stage.add_emitter(DOT, rate=1, life=9, velocity=2, direction=0)
    stage.advance(1)
    emitter.direction, emitter.velocity, emitter.gravity = 90, 5, (0, 2)
    stage.advance(2)
    assert dots(stage) == [(0, 0), (4, 0), (0, 6)]


def test_it_follows_the_stages_speed_unless_it_is_realtime(stage):
    emitters = [stage.add_emitter(DOT, rate=10, life=9, realtime=realtime) for realtime in (False, True)]
    stage.speed = 0.5
    stage.advance(2)
    emitters[0].realtime, emitters[1].realtime = True, False
    stage.freeze(1)
    stage.advance(1)
    assert [each.count for each in emitters] == [20, 20]


def test_huge_steps_and_bursts_neither_hang_nor_raise(stage):
    emitter = stage.add_emitter(DOT, rate=1000)
    stage.advance(1e7)
    assert emitter.count == pytest.approx(1000, abs=1)
    emitter.burst(10**12)
    assert emitter.count == 1_000_000


@pytest.mark.parametrize("place", [math.nan, math.inf, 1e300])
def test_a_place_out_of_range_draws_nothing(stage, place):
    stage.add_emitter(DOT, x=place, rate=100, velocity=5, area=(2, 2), angle=30).burst(3)
    stage.advance(0.5)
    assert dots(stage) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": -1}, "rate"),
        ({"life": (1, -1)}, "life"),
        ({"velocity": (1, 2, 3)}, "range"),
        ({"gravity": 9.8}, "gravity"),
        ({"over_life": {"x": (0, 1)}}, "alpha"),
        ({"over_life": {"alpha": 0}}, "list of values"),
        ({"over_life": {"tint": "red"}}, "list of values"),
        ({"over_life": [1, 0]}, "dict"),
        ({"seed": 0.5}, "seed"),
        ({"clip": "fly"}, "fly"),
        ({"alhpa": 1}, "alpha"),
    ],
)
def test_a_wrong_emitter_is_refused_and_adds_nothing(stage, options, message):
    with pytest.raises(fc.FlipcelError, match=message):
        stage.add_emitter(DOT, **options)
    assert not len(stage.sprites)


def test_emitters_that_are_worked_out_together_draw_as_each_would_alone():
    def picture(seeds):
        stage = fc.Stage(64, 64)
        sheet = counter(size=(2, 2), spin={"ms": 70})
        for seed in seeds:
            fading = [{"alpha": (1, seed / 9)}, {"scale": (1, seed)}, None][seed % 3]
            spray = {"life": (0.2, 1), "velocity": (0, 4), "area": (seed % 2, 2), "gravity": (0, seed % 4)}
            emitter = stage.add_emitter(sheet, x=8 + seed % 3 * 22, y=8 + seed // 3 * 22, over_life=fading, **spray)
            emitter.rate, emitter.angle, emitter.speed = 20 * seed, seed // 4 * 30, 1 + seed // 8
        for _ in range(3):
            stage.advance(0.3)
            stage.draw_list()
        emitter.burst(30 * (seeds[-1] == 8))
        return stage.render()

    alone = [picture([seed]) for seed in range(9)]
    assert [each.any() for each in alone] == [False] + [True] * 8
    assert np.array_equal(picture(range(9)), np.sum(alone, axis=0))
