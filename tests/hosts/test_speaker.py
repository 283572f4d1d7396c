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


def heard(tmp_path, monkeypatch, play):
    """The left channel of what reached the device, from the first sound to the last, and the samples a second."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    monkeypatch.setattr("flipcel.hosts.desktop.voice.PIECE", 0.2)  # A busy machine must not starve the mixer.
    sounds = Sounds()
    with Speaker() as speaker:
        for _ in play(sounds):
            speaker.play(sounds)
        while pygame.mixer.get_busy() or time.sleep(0.05) or pygame.mixer.get_busy():  # It is idle between pieces.
            time.sleep(0.01)
        rate, _, channels = pygame.mixer.get_init()
    return np.trim_zeros(np.fromfile(tmp_path / "heard.raw", np.int16)[::channels]).astype(int), rate


def hertz(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@pytest.mark.parametrize("pitch", [0.5, 1.5])
def test_pitch_changes_the_note_and_the_length_with_no_seam(tmp_path, monkeypatch, pitch):
    path = tone(tmp_path / "tone.wav", 0.35)
    samples, rate = heard(tmp_path, monkeypatch, lambda sounds: [sounds.play(path, pitch=pitch)])
    assert (hertz(samples, rate), len(samples) / rate) == pytest.approx((441 * pitch, 0.35 / pitch), rel=0.02)
    assert np.abs(np.diff(np.diff(samples > 0).nonzero()[0]) - 50 / pitch).max() <= 1


@pytest.mark.parametrize("pitch", [1, 2])
def test_a_pause_loses_nothing(tmp_path, monkeypatch, pitch):
    def play(sounds):
        sound = sounds.play(tone(tmp_path / "tone.wav", 0.5 * pitch), pitch=pitch)
        for change in sound.pause, sound.resume:
            yield
            time.sleep(0.1)
            change()
        yield

    samples, rate = heard(tmp_path, monkeypatch, play)
    assert np.count_nonzero(samples) / rate == pytest.approx(0.5, rel=0.03)
    assert len(samples) / rate > 0.53


def test_a_loop_changes_pitch_as_it_plays_and_can_be_stopped(tmp_path, monkeypatch):
    def play(sounds):
        hum = sounds.play(tone(tmp_path / "hum.wav", 0.05), loop=True)
        yield
        time.sleep(0.15)
        hum.pitch = 2
        yield
        time.sleep(0.6)
        hum.stop()
        yield

    samples, rate = heard(tmp_path, monkeypatch, play)
    assert [hertz(part, rate) for part in (samples[:2205], samples[-2205:])] == pytest.approx([441, 882], abs=21)
