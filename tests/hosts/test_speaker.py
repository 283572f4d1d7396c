"""The window's sounds, read back from SDL's disk driver. It plays in its own time, so tests wait for what it writes."""

import numpy as np
import pytest
from support import until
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


class Device:
    """A speaker whose samples go to a file."""

    def __init__(self, speaker, path):
        self.play, self._speaker, self._path = speaker.play, speaker, path

    @property
    def rate(self):
        return pygame.mixer.get_init()[0]

    def samples(self):
        """All since the first sound, as rows of left and right."""
        data = self._path.read_bytes()
        samples = np.frombuffer(data, np.int16, len(data) // 4 * 2).reshape(-1, 2).astype(int)
        return samples[np.logical_or.accumulate(samples.any(1))]

    def wait_until(self, condition):
        """Wait until it holds for the last twentieth of a second."""
        count = self.rate // 20
        until(lambda: len(last := self.samples()[-count:]) == count and condition(last))

    def wait_for_levels(self, left, right):
        self.wait_until(lambda last: (abs(last) == (left, right)).all())

    def finish(self):
        """Wait for the end, and return the left and the right side up to the last sound."""
        until(lambda: not any(voice.busy for voice in self._speaker._voices.values()))
        self.wait_for_levels(0, 0)
        samples = self.samples()
        return samples[: samples.any(1).nonzero()[0][-1] + 1].T


@pytest.fixture
def device(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "played.raw"))
    monkeypatch.setattr("flipcel.hosts.desktop.voice.PIECE", 0.25)  # A busy machine must not starve the mixer.
    with Speaker() as speaker:
        yield Device(speaker, tmp_path / "played.raw")


def playing():
    channels = map(pygame.mixer.Channel, range(pygame.mixer.get_num_channels()))
    return sorted(channel.get_volume() for channel in channels if channel.get_busy())


@pytest.mark.parametrize("suffix", [".wav", ".ogg", ".mp3"])
def test_each_format_reaches_the_device_at_its_volume(tmp_path, device, suffix):
    sounds = Sounds()
    sounds.play(tone(tmp_path / f"tone{suffix}"), volume=0.5)
    device.play(sounds)
    levels = abs(device.finish())
    assert np.median(levels[levels > 500]) == pytest.approx(4000, rel=0.3)


def test_a_loop_plays_until_it_is_stopped(tmp_path, device):
    sounds = Sounds()
    hum = sounds.play(tone(tmp_path / "hum.wav", 0.01), loop=True)
    device.play(sounds)
    device.wait_for_levels(8000, 8000)
    hum.volume = 0.25
    device.play(sounds)
    device.wait_for_levels(2000, 2000)
    hum.stop()
    device.play(sounds)
    assert playing() == []


def test_stopping_a_sound_that_is_over_leaves_its_channel_alone(tmp_path, speaker):
    sounds = Sounds()
    blip = sounds.play(tone(tmp_path / "blip.wav", 0.01))
    speaker.play(sounds)
    until(lambda: playing() == [])
    sounds.play(tmp_path / "blip.wav", loop=True)
    speaker.play(sounds)
    blip.stop()
    speaker.play(sounds)
    assert playing() == [1]


def test_a_flood_of_effects_does_not_end_the_music(tmp_path, speaker):
    sounds, path = Sounds(), tone(tmp_path / "tone.wav", 0.01)
    sounds.play_music(path, 0, True, 0.25)
    for _ in range(3 * MAX_VOICES):
        sounds.play(path, loop=True)
        speaker.play(sounds)
    until(lambda: playing() == [0.25] + [1] * (MAX_VOICES - 1))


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
        until(lambda: speaker.play(sounds))


def hertz(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@pytest.mark.parametrize("pitch", [0.5, 1.5])
def test_pitch_changes_the_note_and_the_length_with_no_seam(tmp_path, device, pitch):
    sounds = Sounds()
    sounds.play(tone(tmp_path / "tone.wav", 0.6 * pitch), pitch=pitch)
    device.play(sounds)
    left, _ = device.finish()
    assert (hertz(left, device.rate), len(left) / device.rate) == pytest.approx((441 * pitch, 0.6), rel=0.02)
    assert np.abs(np.diff(np.diff(left > 0).nonzero()[0]) - 50 / pitch).max() <= 1


@pytest.mark.parametrize("pitch", [1, 2])
def test_a_pause_loses_nothing(tmp_path, device, pitch):
    sounds = Sounds()
    sound = sounds.play(tone(tmp_path / "tone.wav", 0.9 * pitch), pitch=pitch)
    device.play(sounds)
    device.wait_until(np.any)
    sound.pause()
    device.play(sounds)
    device.wait_for_levels(0, 0)
    sound.resume()
    device.play(sounds)
    left, _ = device.finish()
    assert np.count_nonzero(left) / device.rate == pytest.approx(0.9, rel=0.02)
    assert len(left) / device.rate > 0.94


def test_a_loop_changes_pitch_as_it_plays_and_can_be_stopped(tmp_path, device):
    sounds = Sounds()
    hum = sounds.play(tone(tmp_path / "hum.wav", 0.05), loop=True)
    for hum.pitch in 1, 2:
        device.play(sounds)
        device.wait_until(lambda last: hertz(last[:, 0], device.rate) == pytest.approx(441 * hum.pitch, abs=21))
    hum.stop()
    device.play(sounds)
    device.wait_for_levels(0, 0)


@pytest.mark.parametrize(("pan", "sides"), [(-1, (2000, 0)), (0.5, (1000, 2000))])
@pytest.mark.parametrize("pitch", [1, 1.01], ids=["whole", "in pieces"])
def test_pan_and_volume_hold_from_the_first_sample_to_the_last(tmp_path, device, pitch, pan, sides):
    stage = Stage(8, 8)
    stage.volumes.sounds, stage.volumes.music = 0.5, 0
    stage.sound(tone(tmp_path / "tone.wav", 0.3), volume=0.5, pan=pan, pitch=pitch)
    device.play(stage.sounds)
    levels = abs(device.finish())
    for part in slice(0, 200), slice(-300, -100):
        assert np.median(levels[:, part], axis=1) == pytest.approx(sides, abs=50)


def test_music_loops_with_no_gap_and_fades_to_the_next(tmp_path, device):
    stage = Stage(8, 8)
    stage.volumes.music = 0.5
    stage.music(tone(tmp_path / "old.wav", 2000 / 44_100), fade=0).pan = -1
    device.play(stage.sounds)
    until(lambda: len(device.samples()) > 0.3 * device.rate)
    stage.music(tone(tmp_path / "new.wav"), fade=1).pan = 1
    for level in 1000, 2000, 3000, 4000:
        stage.advance(0.25)
        device.play(stage.sounds)
        device.wait_for_levels(4000 - level, level)
    stage.music(None, fade=0)
    device.play(stage.sounds)
    left, right = device.finish()
    assert [*dict.fromkeys(abs(left))] == [4000, 3000, 2000, 1000, 0]
    assert [*dict.fromkeys(abs(right))] == [0, 1000, 2000, 3000, 4000]
    assert set(np.diff(np.diff(np.trim_zeros(left) > 0).nonzero()[0])) == {50}
