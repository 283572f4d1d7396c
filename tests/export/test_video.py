import subprocess
import sys

import av
import numpy as np
import pytest
from playback import by_ffmpeg, timed
from support import solid
from tones import tone

import flipcel as fc

COLORS = [(230, 40, 40, 255), (30, 200, 60, 255), (40, 60, 220, 255), (128, 128, 128, 255)]
MS = [200, 100, 30, 500]

each_format = pytest.mark.parametrize("suffix", [".mp4", ".webm"])


@each_format
@pytest.mark.parametrize("size", [(1, 1), (33, 21), (64, 48)])
def test_ffmpeg_sees_the_colours_and_the_timing(tmp_path, suffix, size):
    path = fc.export(timed([solid(*size, color) for color in COLORS], ms=MS), tmp_path / f"a{suffix}")
    pictures, ms = by_ffmpeg(path)
    assert ms == pytest.approx(MS)
    assert pictures[0].shape[1::-1] == tuple(side + side % 2 * (suffix == ".mp4") for side in size)
    for picture, color in zip(pictures, COLORS, strict=True):
        assert np.abs(picture - np.array(color)).max() <= 5


@each_format
def test_a_second_at_60_fps_lasts_a_second_and_is_the_same_file_each_time(tmp_path, suffix):
    sheet = timed([solid(32, 32, (4 * step, 0, 0, 255)) for step in range(60)], fps=60)
    first, second = (fc.export(sheet, tmp_path / f"{name}{suffix}") for name in "ab")
    _, ms = by_ffmpeg(first)
    assert (len(ms), sum(ms)) == (60, pytest.approx(1000))
    assert first.read_bytes() == second.read_bytes()


def test_webm_keeps_alpha_and_mp4_lays_it_on_black(tmp_path):
    picture = solid(48, 16, (255, 255, 255, 255))
    picture[:, :16, 3], picture[:, 16:32, 3] = 0, 128
    (webm,), _ = by_ffmpeg(fc.export(fc.Sheet(picture), tmp_path / "a.webm"))
    (mp4,), _ = by_ffmpeg(fc.export(fc.Sheet(picture), tmp_path / "a.mp4"))
    assert webm[8, 8::16, 3].tolist() == pytest.approx([0, 128, 255], abs=2)
    assert mp4[8, 8::16, 0].tolist() == pytest.approx([0, 128, 255], abs=3)


@each_format
def test_chromium_plays_an_odd_size(tmp_path, browser, suffix):
    fc.export(timed([solid(33, 21, color) for color in COLORS], ms=MS), tmp_path / f"a{suffix}", scale=3)
    watch = """async (bytes) => {
      const video = document.body.appendChild(document.createElement("video"));
      video.src = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
      video.muted = true;
      await video.play();
      await new Promise((resolve) => (video.onended = resolve));
      const context = new OffscreenCanvas(9, 9).getContext("2d"), colors = [];
      for (const time of [0.1, 0.25, 0.315, 0.7]) {
        video.currentTime = time;
        await new Promise((resolve) => (video.onseeked = resolve));
        await new Promise((resolve) => setTimeout(resolve, 100));
        context.clearRect(0, 0, 9, 9);
        context.drawImage(video, 0, 0);
        colors.push([...context.getImageData(4, 4, 1, 1).data]);
      }
      return [video.duration, colors];
    }"""
    with browser.new_page() as page:
        duration, colors = page.evaluate(watch, list((tmp_path / f"a{suffix}").read_bytes()))
    assert duration == pytest.approx(0.83, abs=0.001)
    assert np.abs(np.array(colors) - COLORS).max() <= 6


@each_format
def test_a_recording_has_the_games_sound_in_step_with_its_picture(tmp_path, suffix):
    stage, beep = fc.Stage(16, 16), tone(tmp_path / "beep.wav")

    def flash():
        stage.background = "white"
        stage.sound(beep, pan=-1, volume=0.5)

    stage.after(0.5, flash)
    stage.after(1, lambda: setattr(stage.music(beep, fade=1), "pan", 1))
    path = fc.export(stage, tmp_path / f"a{suffix}", seconds=2, fps=20)
    pictures, _ = by_ffmpeg(path)
    assert [picture[8, 8, 0] > 128 for picture in pictures].index(True) == 10 and len(pictures) == 40
    assert pictures[0][8, 8, 3] == pytest.approx(0 if suffix == ".webm" else 255, abs=2)
    with av.open(path) as file:
        frames = list(file.decode(audio=0))
    with av.open(path) as file:
        assert frames[0].time == pytest.approx(next(file.decode(video=0)).time, abs=0.004)
    left, right = np.abs(np.concatenate([frame.to_ndarray() for frame in frames], axis=1)) * 32768
    assert (left > 2000).nonzero()[0][[0, -1]] / 48_000 == pytest.approx([0.5, 0.75], abs=0.004)
    levels = [
        np.median(side[round(at * 48_000) :][:960])
        for side, at in [(left, 0.6), (right, 0.6), (right, 1.26), (right, 1.76)]
    ]
    assert levels == pytest.approx([4000, 0, 2000, 6000], abs=300)


def test_a_silent_game_has_no_sound_track(tmp_path):
    with av.open(fc.export(fc.Stage(16, 16), tmp_path / "a.mp4", seconds=0.1)) as file:
        assert not file.streams.audio


def test_without_pyav_the_error_names_the_extra(tmp_path):
    program = "import sys; sys.modules['av'] = None\n"
    program += "import numpy as np, flipcel as fc; fc.export(fc.Sheet(np.zeros((2, 2, 4), np.uint8)), 'a.mp4')"
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert "FlipcelError: video needs PyAV: pip install 'flipcel[video]'" in result.stderr
