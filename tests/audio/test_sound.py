import struct

import av
import numpy as np
import pytest
from tones import tone

from flipcel import FlipcelError
from flipcel.audio.sounds import MAX_VOICES, Sounds
from flipcel.hosts.desktop.decoding import Stream

SUFFIXES = [".wav", ".ogg", ".mp3"]


@pytest.fixture
def beep(tmp_path):
    return tone(tmp_path / "beep.wav")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_host_takes_each_sound_once(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    path, sounds = tone(tmp_path / f"tone{suffix}"), Sounds()
    sound = sounds.play(path.name, volume=0.5, loop=True)
    assert (sound.path, sound.volume, sound.loop) == (path, 0.5, True)
    assert sounds.take() == ([sound], [])
    assert sounds.take() == ([], [])


def test_a_host_hears_of_changes_only_to_sounds_that_it_started(beep):
    sounds = Sounds()
    early, late = sounds.play(beep), sounds.play(beep)
    early.stop()
    assert sounds.take() == ([late], [])
    late.volume = -7
    assert (sounds.take(), late.volume) == (([], [late]), 0)
    late.stop()
    assert (sounds.take(), late.stopped) == (([], [late]), True)


def test_with_no_host_the_list_stays_short_and_keeps_the_music(beep):
    sounds = Sounds()
    music = sounds.play(beep, loop=True)
    shots = [sounds.play(beep) for _ in range(1000)]
    assert sounds.take()[0] == [music, *shots[1 - MAX_VOICES :]]
    for _ in range(1000):
        sounds.play(beep, loop=True).volume = 0.5
    assert [len(part) for part in sounds.take()] == [MAX_VOICES, MAX_VOICES]
    assert music.stopped


@pytest.mark.parametrize(
    "content", [None, b"", b"hello, this is no sound at all", b"RIFF\0\0\0\0WAVE", b"OggS", b"ID3"]
)
def test_a_missing_or_broken_file_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "boom.wav").write_bytes(content)
    with pytest.raises(FlipcelError, match=r"boom\.wav"):
        Sounds().play(tmp_path / "boom.wav")


@pytest.mark.parametrize(("suffix", "kept"), [(".wav", 30), (".wav", 44), (".wav", -999), (".ogg", -9), (".mp3", 30)])
def test_a_file_that_is_cut_off_is_refused(tmp_path, suffix, kept):
    path = tone(tmp_path / f"tone{suffix}")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(FlipcelError, match="cut off"):
        Sounds().play(path)


def test_a_rate_that_no_sound_has_is_refused(beep):
    data = beep.read_bytes()
    beep.write_bytes(data[:27] + b"\x6a" + data[28:])
    with pytest.raises(FlipcelError, match="damaged"):
        Sounds().play(beep)


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data[:40] + b"\xff\xff\xff\xff" + data[44:],
        lambda data: data[:40] + struct.pack("<I", len(data)) + data[44:],
        lambda data: data[:12] + b"JUNK\3\0\0\0abc\0" + data[12:] + b"LIST\0\0\0\0",
    ],
    ids=["streamed", "header counted as samples", "odd chunks"],
)
def test_wav_files_as_programs_really_write_them(beep, edit):
    beep.write_bytes(edit(beep.read_bytes()))
    assert Sounds().play(beep).path == beep


@pytest.mark.parametrize(("options", "says"), [({"volume": "loud"}, "volume"), ({"path": 3}, "not 3")])
def test_bad_arguments(beep, options, says):
    with pytest.raises(FlipcelError, match=says):
        Sounds().play(**{"path": beep, **options})


@pytest.mark.parametrize(
    ("name", "codec", "rate", "options", "slack"),
    [
        ("a.wav", "pcm_s24le", 96_000, {}, 0),
        ("a.wav", "adpcm_ima_wav", 22_050, {}, 0.05),
        ("a.ogg", "libopus", 48_000, {}, 0),
        ("a.mp3", "mp3", 44_100, {}, 0),
        ("a.mp3", "mp3", 22_050, {}, 0),
        ("a.mp3", "mp3", 44_100, {"write_xing": "0"}, 0.06),
    ],
)
def test_a_files_length_is_known_and_it_decodes_in_pieces_with_no_seam(tmp_path, name, codec, rate, options, slack):
    with av.open(str(tmp_path / name), "w", container_options=options) as file:
        stream = file.add_stream(codec, rate, {"abr": "1", "b": "64000"} if options else {}, layout="mono")
        wave = np.sin(np.arange(rate) * 2 * np.pi * 200 / rate, dtype=np.float32) / 2
        frame = av.AudioFrame.from_ndarray(wave[None], "flt", "mono")
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    sound = Sounds().play(tmp_path / name)
    stream = Stream(sound, 48_000)
    samples = np.concatenate([stream.read(1000, 1) for _ in range(60)])
    assert (sound.duration, len(samples) / 48_000) == pytest.approx((1, 1), abs=slack + 1e-4)
    assert samples.max() == pytest.approx(0.5, abs=0.06) and np.abs(np.diff(samples[3000:45_000], axis=0)).max() < 0.02
