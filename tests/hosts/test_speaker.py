import time

import numpy as np
import pytest
from tones import tone

from flipcel import FlipcelError
from flipcel.audio.sound import MAX_VOICES, Sounds
from flipcel.hosts.desktop.sdl import pygame
from flipcel.hosts.desktop.speaker import Speaker


@pytest.fixture
def speaker(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with Speaker() as speaker:
        yield speaker
    assert not pygame.mixer.get_init()


def playing():
    channels = map(pygame.mixer.Channel, range(pygame.mixer.get_num_channels()))
    return sorted(channel.get_volume() for channel in channels if channel.get_busy())


@pytest.mark.parametrize("suffix", [".wav", ".ogg", ".mp3"])
def test_each_format_reaches_the_device_at_its_volume(tmp_path, monkeypatch, suffix):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    sounds = Sounds()
    sounds.play(tone(tmp_path / f"tone{suffix}"), volume=0.5)
    with Speaker() as speaker:
        speaker.play(sounds)
        while pygame.mixer.get_busy():
            time.sleep(0.01)
    levels = np.abs(np.fromfile(tmp_path / "heard.raw", np.int16))
    assert np.median(levels[levels > 500]) == pytest.approx(4000, rel=0.3)


def test_a_loop_plays_until_it_is_stopped(tmp_path, speaker):
    sounds = Sounds()
    hum = sounds.play(tone(tmp_path / "hum.wav", 0.01), loop=True)
    speaker.play(sounds)
    time.sleep(0.1)
    hum.volume = 0.25
    speaker.play(sounds)
    assert playing() == [0.25]
    hum.stop()
    speaker.play(sounds)
    assert playing() == []


def test_stopping_a_sound_that_is_over_leaves_its_channel_alone(tmp_path, speaker):
    sounds = Sounds()
    blip = sounds.play(tone(tmp_path / "blip.wav", 0.01))
    speaker.play(sounds)
    while pygame.mixer.get_busy():
        time.sleep(0.01)
    sounds.play(tmp_path / "blip.wav", loop=True)
    speaker.play(sounds)
    blip.stop()
    speaker.play(sounds)
    assert playing() == [1]


def test_a_flood_of_effects_does_not_end_the_music(tmp_path, speaker):
    sounds, long = Sounds(), tone(tmp_path / "long.wav", 30)
    sounds.play(long, volume=0.25, loop=True)
    for _ in range(3 * MAX_VOICES):
        sounds.play(long)
        speaker.play(sounds)
    assert playing() == [0.25] + [1] * (MAX_VOICES - 1)


def test_with_no_device_it_is_silent(tmp_path, monkeypatch, speaker):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    sounds = Sounds()
    sounds.play(tone(tmp_path / "tone.wav"))
    speaker.play(sounds)
    assert sounds.take() == ([], [])


def test_a_codec_that_the_mixer_lacks_is_named(tmp_path, speaker):
    path, sounds = tone(tmp_path / "odd.wav"), Sounds()
    data = path.read_bytes()
    path.write_bytes(data[:20] + b"\x77\x77" + data[22:])
    sounds.play(path)
    with pytest.raises(FlipcelError, match=r"odd\.wav: cannot be played"):
        speaker.play(sounds)
