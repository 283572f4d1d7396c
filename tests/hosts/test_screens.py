"""`go`, `push` and `pop`."""

import gc
import weakref

import numpy as np
import pytest
from tones import tone

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game, Loop
from flipcel.hosts.picture import compose


def stages(count=2):
    return [fc.Stage(8, 8, background=color) for color in ("#ff0000", "#0000ff", "#00ff00")[:count]]


def color(host):
    return tuple(host.render()[0, 0].tolist())


def test_go_runs_the_other_stage_from_the_next_frame():
    (title, level), calls = stages(), []

    def start(dt):
        calls.append("title")
        title.go(level, lambda dt: calls.append("level"))

    host = Headless(Game(title, start))
    host.step()
    assert (host.stage, color(host)) == (level, (255, 0, 0, 255))
    host.step(2)
    assert (calls, color(host)) == (["title", "level", "level"], (0, 0, 255, 255))
    level.go(title)
    host.step()
    assert calls[-1] == "title"


@pytest.mark.parametrize("tick_rate", [None, 240])
def test_a_key_that_opens_a_pause_screen_does_not_close_it(tick_rate):
    level, pause = stages()

    def paused(dt):
        if pause.keys.pressed("p"):
            pause.pop()

    host = Headless(Game(level, lambda dt: level.keys.pressed("p") and level.push(pause, paused), tick_rate))
    for expected in pause, level, pause:
        host.run(0.2, hold="p")
        host.step(3)
        assert host.stage is expected


def test_the_stage_under_a_pushed_one_shows_but_stands_still():
    level, pause = fc.Stage(8, 8, background="#ff0000"), fc.Stage(16, 16, background=(0, 0, 0, 102))
    sprite = level.add(fc.Sheet([level.render()] * 3), x=99)
    host = Headless(Game(level))
    level.push(pause)
    host.run(0.15)
    assert (sprite.frame, color(host), host.render().shape) == (0, (153, 0, 0, 255), (16, 16, 4))
    pause.pop()
    host.run(0.15)
    assert (sprite.frame, color(host), host.render().shape) == (1, (255, 0, 0, 255), (8, 8, 4))


def test_a_fade_goes_through_black_while_the_new_stage_runs():
    (old, new), calls, colors = stages(), [], []
    host = Headless(Game(old), fps=10)
    old.go(new, calls.append, fade=0.4)
    for _ in range(5):
        host.step()
        colors.append(color(host)[:3])
    assert colors == [pytest.approx(each, abs=1) for each in [(127, 0, 0), (0, 0, 0), (0, 0, 127), *[(0, 0, 255)] * 2]]
    assert len(calls) == 5


def test_a_second_fade_starts_from_the_first_ones_darkness():
    first, second, third = stages(3)
    host = Headless(Game(first), fps=100)
    first.go(second, fade=1)
    host.run(0.75)
    second.go(third, fade=1)
    host.step()
    assert color(host)[:3] == pytest.approx((0, 0, 122), abs=1)


def test_keys_bindings_music_and_quitting_are_shared(tmp_path):
    title, level = stages()
    keys = level.keys
    title.keys.bind("jump", "space")
    keys.bind("fire", "x")
    level.sound(tone(tmp_path / "level.wav"))
    music = title.sound(tone(tmp_path / "music.wav"), loop=True)
    host = Headless(Game(title))
    title.sounds.take()
    title.keys.press("space")
    title.keys.press("x")
    host.step()
    title.go(level)
    music.volume = 0.5
    host.step()
    assert (keys.held("jump"), keys.pressed("jump"), title.keys.held("fire")) == (True, False, True)
    new, changed = level.sounds.take()
    assert ([sound.path.name for sound in new], changed, music.stopped) == (["level.wav"], [music], False)
    level.quit()
    assert not title.running


@pytest.mark.parametrize("fade", [0, 0.1])
def test_a_stage_that_is_left_is_freed(fade):
    host = Headless(Game(fc.Stage(8, 8), lambda dt: None))
    left = []
    for _ in range(3):
        left.append(weakref.ref(host.stage))
        host.stage.push(fc.Stage(8, 8))
        left.append(weakref.ref(host.stage))
        host.step()
        left[-2]().go(fc.Stage(8, 8), fade=fade)
        host.run(0.2)
    gc.collect()
    assert [each() for each in left] == [None] * 6


def test_stages_that_are_left_do_not_pile_up_whatever_they_have_used():
    art = fc.Sheet([np.full((8, 8, 4), 255, np.uint8)] * 2)

    def level():
        stage = fc.Stage(8, 8)
        hero, swarm = stage.add(art), stage.add_many(art, count=20)
        for each in hero, swarm:
            each.tween(1, y=4, repeat=None, then=lambda: stage)
            each.move(0, 1, against=stage.add_tiles(art, [[0]], y=20))
            each.on("loop", lambda event: stage)
        stage.add_emitter(art, rate=9).attach(hero)
        stage.add_text("hi").tween(9, shown=0)
        stage.start(hero for _ in range(9))
        stage.camera.follow(hero)
        return stage

    host, left = Headless(Game(fc.Stage(8, 8))), weakref.WeakSet()
    gc.disable()
    try:
        for _ in range(36):
            host.stage.go(level())
            host.step()
            host.stage.draw_list()
            left.add(host.stage._scene)
    finally:
        gc.enable()
    assert len(left) < 10


@pytest.mark.parametrize(
    ("calls", "stack"),
    [
        ("a.push(b); b.go(c)", "ac"),
        ("a.push(b); a.go(c)", "c"),
        ("a.push(b); b.go(a)", "a"),
        ("a.push(b); a.push(b)", "ab"),
        ("a.push(b); b.pop(); b.pop()", "a"),
        ("a.push(b); b.push(c); b.pop()", "a"),
        ("a.go(b); a.go(c)", "c"),
        ("a.go(a)", "a"),
        ("b.push(c); a.go(b)", "bc"),
    ],
)
@pytest.mark.parametrize("before_running", [False, True])
def test_what_several_calls_leave(calls, stack, before_running):
    named = dict(zip("abc", stages(3), strict=True))
    loop = before_running or Loop(Game(named["a"]))
    exec(calls, {**named})
    loop = Loop(Game(named["a"])) if before_running else loop
    loop.step(0.01)
    assert loop.stack == tuple(named[letter] for letter in stack)


@pytest.mark.parametrize(
    ("calls", "says"),
    [
        ("a.pop()", "no stage is under it"),
        ("b.pop()", "no stage is under it"),
        ("a.push(a)", "already shows"),
        ("a.push(b); b.push(a)", "already shows"),
        ("b.go(a)", "has not run yet"),
        ("a.go('level')", "must be a Stage"),
        ("a.go(b, 3)", "update must be a function"),
        ("a.go(b, fade=-1)", "0 or more"),
    ],
)
def test_mistakes_are_named(calls, says):
    a, b = stages()
    Headless(Game(a))
    with pytest.raises(fc.FlipcelError, match=says):
        exec(calls, {"a": a, "b": b})


def test_a_stage_of_another_size_is_fitted_into_a_recordings_picture():
    wide, square = fc.Stage(16, 8), fc.Stage(4, 4, background="white")
    loop = Loop(Game(wide))
    wide.go(square)
    loop.step(0.1)
    assert compose(loop, (16, 8))[..., 3].tolist() == [[0] * 4 + [255] * 8 + [0] * 4] * 8


def test_a_tween_fades_and_bends_a_sound(tmp_path):
    stage = fc.Stage(8, 8)
    music, host = stage.sound(tone(tmp_path / "music.wav"), loop=True), Headless(Game(stage))
    stage.sounds.take()
    stage.tween(music, 1, volume=0, pitch=2)
    host.run(0.5)
    assert (music.volume, music.pitch, stage.sounds.take()[1]) == (pytest.approx(0.5), pytest.approx(1.5), [music])
