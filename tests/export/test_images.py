"""GIF, APNG and WebP, in pixels and in time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from playback import assert_same, by_chromium, by_ffmpeg, by_pillow, dot_places, dots, timed
from support import corpus_entries, solid

import flipcel as fc
from flipcel.export.film import rounded
from flipcel.sheet.time import FLICKS

each_format = pytest.mark.parametrize("suffix", [".gif", ".png", ".webp"])


def every_decoding(path, browser):
    return [by_pillow(path), by_chromium(path, browser), *([] if path.suffix == ".webp" else [by_ffmpeg(path)])]


def wandering(colors, clear, size=(47, 33), seed=0):
    """A block that moves over a noisy ground, in exactly that many colours, with or without clear pixels."""
    rng = np.random.default_rng(seed)
    palette = rng.choice(1 << 24, colors, replace=False).astype("<u4") | 0xFF000000
    ground = palette[rng.permutation(size[0] * size[1]).reshape(size[::-1]) % colors]
    pictures = [ground.copy() for _ in range(5)]
    for step, picture in enumerate(pictures):
        picture[1 + 3 * step :][:4, 1 + 9 * step :][:, :5] = 0 if clear else palette[step % colors]
        picture[-1, :colors] = np.roll(ground[-1, :colors], step)
    return [picture[:, :, None].view(np.uint8) for picture in pictures]


def gradient(width=200, height=120):
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    return np.dstack([x, y * 2, (x * y) // 128, np.full_like(x, 255)]).astype(np.uint8)


@each_format
@pytest.mark.parametrize(("colors", "clear"), [(1, True), (5, False), (255, True), (256, False)])
def test_other_decoders_agree_in_pixels_and_time(tmp_path, browser, suffix, colors, clear):
    pictures, ms = wandering(colors, clear), [200, 100, 30, 1500, 20]
    path = fc.export(timed(pictures, ms=ms), tmp_path / f"a{suffix}")
    for got, durations in every_decoding(path, browser):
        assert_same(got, pictures)
        assert durations == pytest.approx(ms)


@each_format
@settings(max_examples=15)
@given(st.integers(1, 255), st.booleans(), st.integers(1, 3), st.sampled_from([(47, 33), (171, 160)]))
def test_any_palette_is_exact_at_any_scale(tmp_path_factory, suffix, colors, clear, scale, size):
    pictures = wandering(max(colors, 2), clear, size, seed=colors)
    path = fc.export(fc.Sheet(pictures), tmp_path_factory.getbasetemp() / f"a{suffix}", scale=scale)
    assert_same(by_pillow(path)[0], [each.repeat(scale, 0).repeat(scale, 1) for each in pictures])


@each_format
def test_sprites_that_come_and_go_on_transparency(tmp_path, browser, suffix):
    rng, pictures = np.random.default_rng(0), [solid(23, 19, 0)]
    for step in range(40):
        picture = pictures[-1].copy() if step % 3 else solid(23, 19, 0)
        x, y, width, height = rng.integers(1, 18, 4)
        picture[y : y + height, x : x + width] = (step, 9, 9, 255) if step % 7 else 0
        picture[y, x] = 9, step, 9, 255
        pictures.append(picture)
    path = fc.export(fc.Sheet(pictures[1:]), tmp_path / f"a{suffix}")
    for got, _ in every_decoding(path, browser):
        assert_same(got, pictures[1:])


@pytest.mark.parametrize("suffix", [".png", ".webp"])
def test_partial_alpha_and_many_colours_are_lossless(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 256, (120, 200, 4), np.uint8)
    fading = gradient()
    fading[10:50, 10:90, 3] = 77
    pictures = [noise, gradient(), fading, np.roll(fading, 5, axis=0), gradient(), gradient()[::-1]]
    got, _ = by_pillow(fc.export(fc.Sheet(pictures), tmp_path / f"a{suffix}"))
    np.testing.assert_array_equal(got, pictures)


def test_a_moving_dot_on_transparency_leaves_no_trail_in_a_gif(tmp_path):
    pictures, _ = by_pillow(fc.export(fc.Sheet(dots(6)), tmp_path / "a.gif"))
    assert [np.count_nonzero(each[:, :, 3]) for each in pictures] == [1] * 6


def test_a_second_at_60_fps_has_no_delay_that_browsers_would_slow(tmp_path):
    with pytest.warns(UserWarning, match="10 of 60 were left out"):
        pictures, ms = by_pillow(fc.export(timed(dots(60), fps=60), tmp_path / "a.gif"))
    assert ms == [20] * 50
    assert dot_places(pictures)[::49] == [0, 59]


def test_twelve_frames_at_12_fps_add_up_to_a_second(tmp_path):
    _, ms = by_pillow(fc.export(timed(dots(12), fps=12), tmp_path / "a.gif"))
    assert (len(ms), set(ms), sum(ms)) == (12, {80, 90}, 1000)


@given(st.lists(st.integers(1, 70), min_size=1, max_size=30), st.sampled_from([1, 2]))
def test_rounding_keeps_the_total_and_stays_in_step(ms, least):
    shots = list(rounded([(n, each * FLICKS // 1000) for n, each in enumerate(ms)], 100, most=5, least=least))
    ticks = [each for _, each in shots]
    assert sum(ticks) == max(round(sum(ms) / 10), least)
    assert least <= min(ticks) <= max(ticks) <= 5
    assert shots[-1][0] == len(ms) - 1
    for at, (number, _) in enumerate(shots):
        assert sum(ms[:number]) - 40 <= 10 * sum(ticks[:at]) <= sum(ms[: number + 1])


@each_format
def test_a_hold_longer_than_one_delay_keeps_its_length(tmp_path, suffix):
    _, ms = by_pillow(fc.export(timed(dots(2), ms=[700_000, 100]), tmp_path / f"a{suffix}"))
    assert sum(ms) == pytest.approx(700_100)


@each_format
@pytest.mark.parametrize(
    ("timing", "order"),
    [
        ({"direction": "reverse"}, [2, 1, 0]),
        ({"direction": "pingpong"}, [0, 1, 2, 1]),
        ({"direction": "pingpong", "repeat": 2}, [0, 1, 2, 1, 0]),
        ({"repeat": 2}, [0, 1, 2, 0, 1, 2]),
    ],
)
def test_direction_and_repeats_are_played_out(tmp_path, suffix, timing, order):
    pictures, ms = by_pillow(fc.export(timed(dots(3), ms=[50, 60, 70], **timing), tmp_path / f"a{suffix}"))
    assert (dot_places(pictures), ms) == (order, [50 + 10 * place for place in order])


@each_format
@pytest.mark.parametrize(("repeat", "loop", "forever"), [(None, None, 1), (1, None, 0), (1, True, 1), (None, False, 0)])
def test_only_an_endless_clip_loops_unless_told(tmp_path, suffix, repeat, loop, forever):
    with Image.open(fc.export(timed(dots(3), repeat=repeat), tmp_path / f"a{suffix}", loop=loop)) as image:
        assert image.info.get("loop", 1) == (0 if forever else 1)


def test_a_gif_is_exact_when_each_picture_has_few_enough_colours(tmp_path):
    for clear in False, True:
        pictures = [wandering(200, clear, seed=seed)[seed] for seed in range(4)]
        path = fc.export(fc.Sheet(pictures), tmp_path / "a.gif")
        assert_same(by_pillow(path)[0], pictures)
        assert_same(by_ffmpeg(path)[0], pictures)


def test_a_gif_of_too_many_colours_shows_each_one_the_same_throughout(tmp_path):
    pictures = [np.roll(gradient(), 7 * step, axis=1) for step in range(5)]
    for picture in pictures:
        picture[:30] = 29, 43, 83, 255
    pictures[-1][60:62, 60:62] = 255, 0, 255, 255
    got, _ = by_pillow(fc.export(fc.Sheet(pictures), tmp_path / "a.gif"))
    source, shown = (np.array(each).view(np.uint32).ravel() for each in (pictures, got))
    assert len(set(zip(source, shown, strict=True))) == len(set(source))
    assert np.abs(np.array(got, int) - pictures).max() <= 20
    np.testing.assert_array_equal(got[0][:30], pictures[0][:30])


def test_a_gif_shows_pixels_that_are_at_least_half_opaque(tmp_path):
    picture = np.array([[[9, 9, 9, 127], [9, 9, 9, 128], [0, 0, 0, 255]]], np.uint8)
    got, _ = by_pillow(fc.export(fc.Sheet(picture), tmp_path / "a.gif"))
    assert got[0][0, :, 3].tolist() == [0, 255, 255]


@each_format
def test_empty_frames_are_kept(tmp_path, suffix):
    pictures = [solid(4, 4, 0), solid(4, 4), solid(4, 4, 0), solid(4, 4)]
    assert_same(by_pillow(fc.export(timed(pictures), tmp_path / f"a{suffix}"))[0], pictures)


@pytest.mark.parametrize("entry", corpus_entries("animated"))
def test_a_real_animation_survives(corpus, tmp_path, entry):
    sheet = fc.load(corpus / entry["file"])
    clip = sheet.default_clip
    for suffix in ".png", ".webp":
        pictures, ms = by_pillow(fc.export(sheet, tmp_path / f"a{suffix}"))
        assert sum(ms) == pytest.approx(clip.duration * 1000, abs=0.5)
        assert_same(pictures, [sheet[clip.frame_at((start + 1) / 1000)].pixels for start in np.cumsum(ms) - ms])


def test_a_gif_says_when_it_leaves_frames_out(tmp_path):
    sheet = fc.Sheet([np.full((2, 2, 4), (20 * shade, 0, 0, 255), np.uint8) for shade in range(12)])
    sheet.add_clip("quick", fps=60)
    with pytest.warns(UserWarning, match="at most 50 frames a second, so 2 of 12 were left out"):
        fc.export(sheet, tmp_path / "quick.gif")
