import time

import numpy as np
import pytest
from tones import tone

from flipcel import FlipcelError, Stage
from flipcel.audio.sounds import MAX_VOICES, Sounds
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
    sounds, long = Sounds(), tone(tmp_path / "long.wav", 0.01)
    sounds.play_music(long, 0, True, 0.25)
    for _ in range(3 * MAX_VOICES):
        sounds.play(long, loop=True)
        speaker.play(sounds)
    while len(playing()) < MAX_VOICES:
        time.sleep(0.01)
    assert playing() == [0.25] + [1] * (MAX_VOICES - 1)


def test_with_no_device_it_is_silent(tmp_path, monkeypatch, speaker):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    sounds = Sounds()
    sounds.play(tone(tmp_path / "tone.wav"))
    speaker.play(sounds)
    assert sounds.take() == ([], [])


@pytest.mark.parametrize("pitch", [1, 2])
def test_a_codec_that_the_mixer_lacks_is_named(tmp_path, speaker, pitch):
    path, sounds = tone(tmp_path / "odd.wav"), Sounds()
    data = path.read_bytes()
    path.write_bytes(data[:20] + b"\x77\x77" + data[22:])
    sounds.play(path, pitch=pitch)
    with pytest.raises(FlipcelError, match=r"odd\.wav: cannot be played"):
        for _ in range(3000):
            speaker.play(sounds)
            time.sleep(0.01)


def heard(tmp_path, monkeypatch, play, sounds=None):
    """What reached the device, from the first sound to the last, as left and right, and the samples a second."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    monkeypatch.setattr("flipcel.hosts.desktop.voice.PIECE", 0.2)  # A busy machine must not starve the mixer.
    sounds = sounds or Sounds()
    with Speaker() as speaker:
        for _ in play(sounds):
            speaker.play(sounds)
        while any(voice.busy for voice in speaker._voices.values()) or time.sleep(0.05) or pygame.mixer.get_busy():
            time.sleep(0.01)
        rate, _, channels = pygame.mixer.get_init()
    samples = np.fromfile(tmp_path / "heard.raw", np.int16).reshape(-1, channels).astype(int)
    loud = samples.any(1).nonzero()[0]
    return *samples[loud[0] : loud[-1] + 1].T, rate


def hertz(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@pytest.mark.parametrize("pitch", [0.5, 1.5])
def test_pitch_changes_the_note_and_the_length_with_no_seam(tmp_path, monkeypatch, pitch):
    path = tone(tmp_path / "tone.wav", 0.35)
    samples, _, rate = heard(tmp_path, monkeypatch, lambda sounds: [sounds.play(path, pitch=pitch)])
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

    samples, _, rate = heard(tmp_path, monkeypatch, play)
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

    samples, _, rate = heard(tmp_path, monkeypatch, play)
    assert [hertz(part, rate) for part in (samples[:2205], samples[-2205:])] == pytest.approx([441, 882], abs=21)


@pytest.mark.parametrize(("pan", "sides"), [(-1, (2000, 0)), (0.5, (1000, 2000))])
@pytest.mark.parametrize("pitch", [1, 1.01], ids=["whole", "in pieces"])
def test_pan_and_volume_hold_from_the_first_sample_to_the_last(tmp_path, monkeypatch, pitch, pan, sides):
    stage = Stage(8, 8)
    stage.volumes.sounds, stage.volumes.music = 0.5, 0
    stage.sound(tone(tmp_path / "tone.wav", 0.3), volume=0.5, pan=pan, pitch=pitch)
    left, right, _ = heard(tmp_path, monkeypatch, lambda _: [None], stage.sounds)
    for part in slice(0, 200), slice(-300, -100):
        assert np.median(np.abs([left[part], right[part]]), axis=1) == pytest.approx(sides, abs=50)


def test_music_loops_with_no_gap_and_fades_to_the_next(tmp_path, monkeypatch):
    stage = Stage(8, 8)
    stage.volumes.music = 0.5

    def play(_):
        stage.music(tone(tmp_path / "old.wav", 2000 / 44_100), fade=0).pan = -1
        yield
        time.sleep(0.3)
        stage.music(tone(tmp_path / "new.wav"), fade=1).pan = 1
        for _ in range(4):
            stage.advance(0.25)
            yield
            time.sleep(0.15)
        stage.music(None, fade=0)
        yield

    left, right, _ = heard(tmp_path, monkeypatch, play, stage.sounds)
    assert [*dict.fromkeys(abs(left))] == [4000, 3000, 2000, 1000, 0]
    assert [*dict.fromkeys(abs(right))] == [0, 1000, 2000, 3000, 4000]
    assert set(np.diff(np.diff(np.trim_zeros(left) > 0).nonzero()[0])) == {50}
