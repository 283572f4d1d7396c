"""Music, volumes, pan and the ends of sounds, by the game's own clock."""

import gc
import weakref

import pytest
from support import solid
from tones import tone

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a", "b", "c":
        tone(tmp_path / f"{name}.wav", 0.5)
    return fc.Stage(100, 50)


def test_a_sound_finishes_by_real_time_through_pauses_and_pitch(stage):
    stage.speed = 0
    sound, hum = stage.sound("a.wav"), stage.sound("a.wav", loop=True)
    stage.advance(0.25)
    sound.pause()
    stage.advance(9)
    sound.resume()
    sound.pitch = 2
    stage.advance(0.124)
    assert not sound.finished
    stage.advance(0.001)
    assert (sound.finished, sound.stopped, hum.finished) == (True, False, False)
    hum.stop()
    assert hum.finished


@pytest.mark.parametrize("steps", [1, 7, 120])
def test_a_script_goes_on_when_its_sound_ends(stage, steps):
    times = []

    def script():
        yield 0.1
        for pitch in 1, 2:
            yield stage.sound("a.wav", pitch=pitch)
            times.append(stage.time)

    stage.start(script())
    for _ in range(steps):
        stage.advance(2 / steps)
    assert times == pytest.approx([0.6, 0.85])


def test_a_cross_fade_goes_on_across_screens(stage):
    host, level, pause = Headless(Game(stage)), fc.Stage(8, 8), fc.Stage(8, 8)
    old = stage.music("a.wav", fade=0, volume=0.8)
    new = level.music("b.wav", fade=2)
    host.run(3)
    assert stage.music("./a.wav", volume=0.1) is old and old.level == 0.8
    stage.go(level)
    host.run(0.5)
    assert (old.level, new.level) == pytest.approx((0.6, 0.25))
    level.push(pause)
    host.run(1)
    assert (old.level, new.level, old.finished) == (pytest.approx(0.2), pytest.approx(0.75), False)
    last = pause.music("c.wav", fade=1)
    host.run(0.5)
    assert (old.stopped, new.level, last.level) == (True, pytest.approx(0.375), pytest.approx(0.5))
    assert pause.music(None, fade=0) is None and last.finished


def test_a_level_that_names_the_same_music_does_not_start_it_again(stage):
    music, level = stage.music("a.wav"), fc.Stage(8, 8)
    again = level.music("a.wav")
    stage.go(level)
    assert level.sounds.take() == ([music], []) and not music.stopped and not again.stopped
    again.volume = 0.5
    again.pause()
    assert (music.volume, music.paused, level.sounds.take()) == (0.5, True, ([], [music]))


def test_a_misspelt_volume_is_named(stage):
    with pytest.raises(fc.FlipcelError, match="did you mean 'sounds'"):
        stage.volumes.sound = 0.5


def test_music_that_has_ended_can_be_played_again(stage):
    first = stage.music("a.wav", loop=False)
    stage.advance(0.5)
    assert first.finished and not stage.music("a.wav").finished


def test_volumes_hold_for_all_screens_and_for_what_already_plays(stage):
    music, shot, options = stage.music("a.wav", fade=0), stage.sound("b.wav", volume=0.5), fc.Stage(8, 8)
    stage.sounds.take()
    stage.volumes.music, volumes = 0.25, options.volumes
    volumes.sounds = 0.5
    stage.push(options)
    assert (music.level, shot.level, stage.sounds.take()) == (0.25, 0.25, ([], [music, shot]))
    volumes.music = 7
    assert (music.level, stage.volumes.music) == (1, 1)


@pytest.mark.parametrize(("x", "pan", "level"), [(1050, 0, 1), (1025, -0.5, 1), (1150, 1, 0.5), (800, -1, 0)])
def test_a_sound_follows_its_sprite_and_the_camera_even_once_it_is_removed(stage, x, pan, level):
    sprite = stage.add(fc.Sheet(solid(2, 2, (9, 9, 9, 255))), y=25)
    sound = stage.sound("a.wav", at=sprite)
    stage.camera.x, sprite.x = 1000, x
    sprite.remove()
    assert (sound.pan, sound.level) == (pan, level)


@pytest.mark.parametrize(
    ("call", "says"),
    [
        ("stage.music('gone.ogg')", "gone.ogg"),
        ("stage.music('b.wav', fade=-1)", "fade"),
        ("stage.music('b.wav', volume='loud')", "volume"),
        ("stage.sound('a.wav', pan='left')", "pan"),
        ("stage.sound('a.wav', at=(1, 2))", "one Sprite"),
        ("stage.volumes.music = None", "volumes.music"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(stage, call, says):
    music = stage.music("a.wav", fade=0)
    with pytest.raises(fc.FlipcelError, match=says):
        exec(call, {"stage": stage})
    stage.advance(2)
    assert (stage.sounds.take()[0], music.level) == ([music], 1)


def test_on_a_split_screen_the_nearest_players_view_counts_and_not_the_minimap(stage):
    left, right, minimap = stage.add_view(50, 50), stage.add_view(50, 50, x=50), stage.add_view(20, 10)
    left.camera.x, right.camera.x, minimap.camera.zoom = 1000, 2000, 0.001
    sprite = stage.add(fc.Sheet(solid(2, 2, (9, 9, 9, 255))), x=2075, y=25)
    sound = stage.sound("a.wav", at=sprite)
    assert (sound.pan, sound.level) == (1, 0.5)
    sprite.x = 50
    assert sound.level == 0


def test_a_new_screens_music_is_not_disturbed_when_its_menu_joins_the_game_too(stage):
    host, options = Headless(Game(stage)), fc.Stage(8, 8)
    options.add_menu()
    music = options.music("a.wav", fade=0)
    stage.push(options)
    host.step(2)
    assert (music.finished, music.level) == (False, 1)


def test_a_loop_at_a_sprite_does_not_keep_a_stage_that_was_left(stage):
    host, level = Headless(Game(stage)), fc.Stage(100, 50)
    stage.go(level)
    hum = level.sound("a.wav", loop=True, at=level.add_rect(2, 2, x=25))
    host.step()
    level.go(stage)
    host.step()
    level = weakref.ref(level)
    gc.collect()
    assert (level(), hum.pan) == (None, -0.5)
