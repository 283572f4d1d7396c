"""Layout, options, folders, strips and refusals."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from playback import assert_same, by_pillow, dot_places, dots, timed
from support import solid, symlink

import flipcel as fc

BLUE = 0, 0, 255, 255


def named(*names, source="atlas.json", folder=None):
    frames = [fc.Frame.whole(solid(2, 2, (number, 0, 0, 255)), name=name) for number, name in enumerate(names)]
    return fc.Sheet.from_frames(frames, sources=[folder / source] if folder else [])


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.png"))


def opened(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def test_frames_of_different_sizes_line_up_on_their_pivots_uncropped(tmp_path):
    sheet = fc.Sheet([solid(2, 2), solid(6, 4, BLUE)], pivot=(0.5, 1))
    sheet.add_clip("hop", [0, 1, 0], offset=[(0, 0), (0, 0), (3, -4)])
    expected = np.zeros((3, 6, 7, 4), np.uint8)
    expected[0, 4:, 2:4], expected[1, 2:, :6], expected[2, :2, 5:] = solid(2, 2), BLUE, solid(2, 2)
    assert_same(by_pillow(fc.export(sheet, tmp_path / "a.png"))[0], expected)


def test_a_trimmed_frame_keeps_its_border(tmp_path):
    frame = fc.Frame(solid(2, 1), offset=(3, 1), size=(6, 4), pivot=(1.5, 0))
    assert_same(by_pillow(fc.export(fc.Sheet.from_frames([frame]), tmp_path / "a.png"))[0], [frame.pixels])


def test_a_fractional_scale_adds_no_colours(tmp_path):
    pictures, _ = by_pillow(fc.export(fc.Sheet(dots(4, BLUE)), tmp_path / "a.png", scale=2.5))
    assert pictures[0].shape == (8, 10, 4)
    assert {tuple(pixel) for pixel in np.reshape(pictures, (-1, 4))} == {BLUE, (255,) * 4}


def test_a_background_shows_through_partial_alpha(tmp_path):
    pictures, _ = by_pillow(fc.export(fc.Sheet(solid(1, 1, (255, 0, 0, 51))), tmp_path / "a.gif", background="blue"))
    assert pictures[0][0, 0].tolist() == [51, 0, 204, 255]


@pytest.mark.parametrize(
    ("timing", "options", "order", "ms"),
    [
        (None, {"fps": 20}, [0, 1, 2], [50, 50, 50]),
        ({"ms": 100}, {"fps": 20}, [0, 1, 2], [100, 100, 100]),
        ({"ms": 100}, {"fps": 5}, [0, 2], [200, 100]),
        ({"ms": 100}, {"seconds": 0.45}, [0, 1, 2, 0, 1], [100, 100, 100, 100, 50]),
        ({"ms": 100, "repeat": 1}, {"seconds": 1}, [0, 1, 2], [100, 100, 800]),
    ],
)
def test_fps_and_seconds(tmp_path, timing, options, order, ms):
    sheet = timed(dots(3), **timing) if timing else fc.Sheet(dots(3))
    pictures, durations = by_pillow(fc.export(sheet, tmp_path / "a.webp", **options))
    assert (dot_places(pictures), durations) == (order, ms)


def test_progress_counts_frames(tmp_path):
    told = []
    fc.export(fc.Sheet(dots(3)), tmp_path / "a.gif", progress=lambda *counts: told.append(counts))
    assert told == [(1, 3), (2, 3), (3, 3)]


def test_a_clip_goes_to_a_folder_in_playing_order(tmp_path):
    fc.export(timed(dots(3), direction="pingpong"), tmp_path, clip="clip")
    assert listing(tmp_path) == ["0000.png", "0001.png", "0002.png", "0003.png"]
    assert dot_places(opened(tmp_path / name) for name in listing(tmp_path)) == [0, 1, 2, 1]


def test_a_shorter_export_leaves_no_stale_frames_and_deletes_nothing_else(tmp_path):
    fc.export(fc.Sheet(dots(5)), tmp_path)
    (tmp_path / "0007.png").write_bytes(b"mine")
    fc.export(timed(dots(2)), tmp_path, clip="clip")
    assert listing(tmp_path) == ["0000.png", "0001.png", "0007.png"]


def test_two_atlases_unpack_into_one_folder(tmp_path):
    fc.export(named("a", "old", source="one.json", folder=tmp_path), tmp_path)
    fc.export(named("b", source="two.json", folder=tmp_path), tmp_path)
    fc.export(named("a", source="one.json", folder=tmp_path), tmp_path)
    assert listing(tmp_path) == ["a.png", "b.png"]


def test_unpacking_gives_every_frame_a_safe_name_of_its_own(tmp_path):
    files = {
        "walk/1.png": "walk/1.png",
        "../../x": "x.png",
        "/etc/y.jpg": "etc/y.png",
        "C:\\z": "C_/z.png",
        "X": "X-4.png",
        "..": "0005.png",
        "nul": "nul_.png",
        "a\0b?": "a_b_.png",
        "x.png/in": "x/in.png",
        "x.png.png/in": "x.png_/in.png",
        "é" * 300: "é" * 100 + ".png",
    }
    out = tmp_path / "deep" / "out"
    fc.export(named(*files), out, scale=2)
    assert listing(tmp_path) == sorted(f"deep/out/{name}" for name in files.values())
    for number, name in enumerate(files.values()):
        np.testing.assert_array_equal(opened(out / name), solid(4, 4, (number, 0, 0, 255)))


def test_a_frame_name_does_not_follow_a_link_out_of_the_folder(tmp_path):
    (tmp_path / "out").mkdir()
    symlink(tmp_path / "out" / "walk", tmp_path)
    with pytest.raises(fc.FlipcelError, match="leads out"):
        fc.export(named("first", "walk/1"), tmp_path / "out")
    assert not list(tmp_path.glob("*.png")) + list(tmp_path.glob("out/*.png"))


@pytest.mark.parametrize(
    ("timing", "columns", "seen"),
    [
        ({"ms": 100}, None, {50: 0, 199: 1, 201: 2, 450: 4, 550: 0}),
        ({"ms": [100, 300, 100, 50, 50]}, 2, {50: 0, 399: 1, 401: 2, 520: 3, 599: 4, 650: 0}),
        ({"ms": 100, "repeat": 1}, None, {50: 0, 450: 4, 9999: 4}),
    ],
)
def test_the_css_plays_the_strip_in_a_browser(tmp_path, browser, timing, columns, seen):
    fc.export(timed(dots(5, BLUE), **timing), tmp_path / "2 }walk) #1.css", columns=columns, scale=2)
    assert opened(tmp_path / "2 }walk) #1.png").shape == ((18, 20, 4) if columns else (6, 50, 4))
    page_text = '<link rel="stylesheet" href="2 }walk) %231.css"><div class="sprite-2-walk-1"></div>'
    (tmp_path / "a.html").write_text(page_text)
    with browser.new_page(viewport={"width": 80, "height": 40}) as page:
        page.goto((tmp_path / "a.html").as_uri())
        for ms, place in seen.items():
            page.evaluate("ms => { const [it] = document.getAnimations(); it.pause(); it.currentTime = ms }", ms)
            page.locator("div").screenshot(path=tmp_path / "seen.png")
            np.testing.assert_array_equal(opened(tmp_path / "seen.png")[::2, ::2], dots(5, BLUE)[place])


def test_a_strip_takes_the_memory_of_one_row(tmp_path):
    sheet = timed([solid(100, 100), solid(100, 100, BLUE)], ms=10)
    fc.export(sheet, tmp_path / "a.css")
    tracemalloc.start()
    fc.export(sheet, tmp_path / "a.css", seconds=1, scale=2, columns=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < opened(tmp_path / "a.png").nbytes / 8 == 2_000_000


def test_a_gif_that_would_be_blank_is_refused(tmp_path):
    with pytest.raises(fc.FlipcelError, match=r"less than half opaque.*background"):
        fc.export(fc.Sheet([solid(2, 2, (255, 0, 0, 127))]), tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("output", ["0000.png", "0000.css", "."])
def test_an_output_that_is_an_input_is_refused(tmp_path, output):
    art = tmp_path / "0000.png"
    Image.fromarray(solid(4, 4)).save(art)
    before = art.read_bytes()
    with pytest.raises(fc.FlipcelError, match="is an input"):
        fc.export(fc.load(art), tmp_path / output)
    assert (list(tmp_path.iterdir()), art.read_bytes()) == ([art], before)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", {}, r"a\.jpg: cannot export \.jpg; use \.gif"),
        ("a.gif", {"clip": "clap"}, "did you mean 'clip'"),
        ("a.gif", {"clip": [0, 1]}, "clip must be a clip's name"),
        ("a.gif", {"scale": 0}, "scale must be more than 0"),
        ("a.gif", {"scale": 1e9}, "over the limit"),
        ("a.webp", {"scale": 5500}, "WebP holds 16,383"),
        ("a.gif", {"fps": float("nan")}, "fps must be a finite"),
        ("a.gif", {"fps": 1e9}, "fps must be at most"),
        ("a.gif", {"seconds": 1e6}, "10,000,000 frames, over the limit"),
        ("a.gif", {"seconds": 1e99}, "seconds must be from"),
        ("a.gif", {"update": print}, "update is for a Stage"),
        ("a.gif", {"columns": 2}, "columns is for a .css"),
        ("a.css", {"columns": 0}, "columns must be at least 1"),
        ("a.gif", {"background": "bleu"}, "did you mean 'blue'"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(tmp_path, name, options, message):
    with pytest.raises(fc.FlipcelError, match=message):
        fc.export(timed([each[:1] for each in dots(3)]), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on file sizes")
def test_a_full_disk_is_a_clear_error_and_earlier_output_survives(tmp_path):
    names = ["a.gif", "a.png", "a.webp", "a.mp4", "a.webm", "a.html", "a.css", "0000.png"]
    for name in names:
        (tmp_path / name).write_bytes(b"earlier")
    program = f"""
import resource, numpy as np, flipcel as fc
sheet = fc.Sheet(np.random.default_rng(0).integers(0, 256, (9, 200, 200, 3), np.uint8))
resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
for name in {[*names[:-1], "."]}:
    try:
        fc.export(sheet, name, force=True)
    except fc.FlipcelError as error:
        print(error)
"""
    said = subprocess.check_output([sys.executable, "-B", "-c", program], cwd=tmp_path, text=True)
    assert said.count("cannot be written: File too large") == len(names)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(names, b"earlier")


def test_the_function_survives_importing_its_package_and_a_sheet_needs_no_numba(tmp_path):
    program = """
import sys, numpy as np, flipcel as fc
assert "PIL" not in sys.modules
import flipcel.export.writers.gif
fc.export(fc.Sheet(np.zeros((2, 2, 2, 4), np.uint8)), "a.gif")
fc.export(fc.Sheet(np.zeros((2, 2, 2, 4), np.uint8)), "a.html")
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert (tmp_path / "a.gif").exists()


def test_the_browser_is_told_that_it_cannot_export(tmp_path, monkeypatch):
    sheet = fc.Sheet(dots(2))
    with monkeypatch.context() as patch, pytest.raises(fc.FlipcelError, match="does not work in the browser"):
        patch.setattr(sys, "platform", "emscripten")
        fc.export(sheet, tmp_path / "a.gif")
