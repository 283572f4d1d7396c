import threading
import time

import pytest
from support import solid

import flipcel as fc
from flipcel.hosts.desktop.window import FramePacer
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game, Loop, hosted_by


def noting(tick_rate=None, note=lambda stage, dt: dt):
    stage, notes = fc.Stage(8, 8), []
    return Game(stage, lambda dt: notes.append(note(stage, dt)), tick_rate), notes


def test_update_comes_before_advance():
    game, seen = noting(note=lambda stage, dt: stage.sprites[0].frame)
    sprite = game.stage.add(fc.Sheet([solid(1, 1)] * 3))
    Loop(game).step(0.1)
    assert (seen, sprite.frame) == ([0], 1)


@pytest.mark.parametrize(("tick_rate", "steps"), [(None, [0.1]), (50, [0.02] * 5)])
def test_after_a_minute_hidden_at_most_a_tenth_of_a_second_passes(tick_rate, steps):
    game, seen = noting(tick_rate)
    Loop(game).step(60)
    assert seen == steps


def test_a_recordings_clock_is_never_capped():
    game, seen = noting()
    Headless(game, fps=2).run(1)
    assert seen == [0.5, 0.5]


@pytest.mark.parametrize(("tick_rate", "fps"), [(60, 60), (30, 144), (120, 50), (7, 60), (59.94, 60), (60, 1)])
def test_a_fixed_step_does_not_drift(tick_rate, fps):
    game, seen = noting(tick_rate)
    Headless(game, fps).run(50)
    assert seen == [1 / tick_rate] * round(50 * tick_rate)


def test_jitter_at_the_screens_rate_still_gives_one_step_a_frame():
    game, seen = noting(60)
    loop = Loop(game)
    for frame, elapsed in enumerate([0.016, 0.017, 0.017] * 100, 1):
        loop.step(elapsed)
        assert len(seen) == frame


@pytest.mark.parametrize("tick_rate", [None, 10, 240])
def test_a_tap_and_a_click_are_each_seen_once(tick_rate):
    game, seen = noting(tick_rate, lambda stage, dt: (stage.keys.pressed("a"), stage.pointer.pressed))
    host = Headless(game)
    host.tap("a")
    host.click(1, 1)
    host.run(1)
    assert [sum(column) for column in zip(*seen, strict=True)] == [1, 1]


def test_scripted_keys_are_held_for_their_time():
    game, seen = noting(note=lambda stage, dt: stage.keys.axis("left", "right"))
    host = Headless(game, fps=10)
    host.run(0.3, hold="right")
    host.run(0.1, hold=["left", "up"])
    host.step()
    assert seen == [1, 1, 1, -1, 0]


def test_the_pointer_is_in_world_coordinates():
    game, seen = noting(note=lambda stage, dt: (stage.pointer.x, stage.pointer.y, stage.pointer.screen_x))
    game.stage.camera.x, game.stage.camera.zoom = 100, 2
    Headless(game).click(6, 4)
    assert seen == [(105, 4, 6)]


def test_quit_ends_the_steps_at_once_and_a_new_loop_starts_again():
    game, seen = noting(1000, lambda stage, dt: stage.quit())
    Headless(game).run(1)
    assert len(seen) == 1
    Headless(game).run(1)
    assert len(seen) == 2


def test_the_frame_rate_is_that_of_real_time():
    game, _ = noting()
    loop = Loop(game)
    for elapsed, fps in [(0.02, 50), (0.2, 5)]:
        for _ in range(60):
            loop.step(elapsed)
        assert game.stage.fps == pytest.approx(fps)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"stage": "stage"}, "takes a Stage"),
        ({"update": 3}, "update must be a function"),
        ({"tick_rate": 0}, "tick_rate must be more than 0"),
        ({"tick_rate": float("nan")}, "tick_rate"),
        ({"tick_rate": 1e9}, "at most 10,000"),
        ({"renderer": "GPU"}, "did you mean 'gpu'"),
    ],
)
def test_bad_arguments_to_run(arguments, says):
    with hosted_by(print), pytest.raises(fc.FlipcelError, match=says):
        fc.run(**{"stage": fc.Stage(8, 8), **arguments})


def test_each_thread_has_its_own_host():
    both_inside, games = threading.Barrier(2), {1: [], 2: []}

    def play(size):
        with hosted_by(games[size].append):
            both_inside.wait()
            fc.run(fc.Stage(size, size))

    other = threading.Thread(target=play, args=[1])
    other.start()
    play(2)
    other.join()
    assert {size: [game.stage.width for game in own] for size, own in games.items()} == {1: [1], 2: [2]}


def test_the_clock_sleeps_to_a_beat_and_does_not_hurry_after_a_stall(monkeypatch):
    now = [0.0]

    def oversleep(seconds):
        now[0] += seconds + 0.001

    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(time, "sleep", oversleep)
    pacer = FramePacer(50)
    assert [pacer.wait() for _ in range(101)] == pytest.approx([0.02] * 101)
    assert now[0] == pytest.approx(2.001)
    now[0] += 1
    assert [pacer.wait(), pacer.wait()] == pytest.approx([1.001, 0.02])
