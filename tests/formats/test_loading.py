"""`load` itself, still images of every depth, and numbered names."""

import base64
import io
import subprocess
import sys
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image
from sprite_files import BLUE, RED, art, png, png_chunk, scanlines, write

import flipcel as fc
from flipcel.formats.common.numbered import distinct, natural_key, numbered_runs
from flipcel.pixels.codec import decode, encode_png


def saved(pixels, kind, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "BMP", "TGA", "QOI", "TIFF", "PCX"])
def test_an_image_is_known_by_content(tmp_path, kind):
    data = saved(art(6, 4)[:, :, :3], kind, lossless=True)
    assert np.array_equal(fc.load(write(tmp_path, data, "wrong.JSON"), grid=(1, 1))[0].pixels, art(6, 4))
    with pytest.raises(fc.FlipcelError, match="cut off"):
        decode(data[:-40])


@pytest.mark.parametrize(
    ("depth", "color_type", "row", "key", "expected"),
    [
        (8, 3, [0, 1, 2], [0, 128, 255], [(255, 0, 0, 0), (255, 0, 0, 128), BLUE]),
        (1, 0, [0b10000000], [0, 1], [(255, 255, 255, 0), (0, 0, 0, 255)]),
        (2, 0, [0b01100000], [0, 1], [(85, 85, 85, 0), (170, 170, 170, 255)]),
        (4, 0, [0xF1], [0, 15], [(255, 255, 255, 0), (17, 17, 17, 255)]),
        (8, 0, [1, 2], [0, 1], [(1, 1, 1, 0), (2, 2, 2, 255)]),
        (16, 0, [128, 1, 128, 2], [128, 1], [(128, 128, 128, 0), (128, 128, 128, 255)]),
        (16, 2, [9, 1, 8, 2, 7, 3, 1, 1, 2, 2, 3, 3], [9, 1, 8, 2, 7, 3], [(9, 8, 7, 0), (1, 2, 3, 255)]),
        (16, 4, [64, 0, 128, 0], [], [(64, 64, 64, 128)]),
        (16, 6, [1, 9, 2, 9, 3, 9, 4, 9], [], [(1, 2, 3, 4)]),
    ],
)
def test_png_depths_and_transparency(depth, color_type, row, key, expected):
    chunks = [png_chunk(b"PLTE", bytes(RED[:3] * 2 + BLUE[:3]))] if color_type == 3 else []
    chunks += [png_chunk(b"tRNS", bytes(key))] if key else []
    data = png(len(expected), 1, depth, color_type, *chunks, png_chunk(b"IDAT", scanlines([row])))
    assert list(map(tuple, decode(data)[0].tolist())) == expected


def test_a_jpeg_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x112] = 6
    plain, turned = (saved(art(16, 8)[:, :, :3], "JPEG", **options) for options in ({}, {"exif": exif}))
    assert np.array_equal(decode(turned), np.rot90(decode(plain), -1))


def test_the_size_limit_is_ours_not_pillows(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with warnings.catch_warnings(action="error"):
        assert np.array_equal(decode(encode_png(art(9, 9))), art(9, 9))
    # With damaged pixels, a size that is let through shows as a failure to decode.
    for size, cause in [((16_384, 16_384), "damaged"), ((16_384, 16_385), "limit"), ((65_537, 1), "limit")]:
        with pytest.raises(fc.FlipcelError, match=cause):
            decode(png(*size, 8, 6, png_chunk(b"IDAT", b"junk")))
    assert decode(png(65_536, 1, 8, 0, png_chunk(b"IDAT", zlib.compress(bytes(65_537))))).shape == (1, 65_536, 4)


@pytest.mark.parametrize("content", [b"", b"hello", b"\xff\x00\xfe", b"%!PS-Adobe-3.0 EPSF-3.0\n", b"<a/>", b"[]"])
def test_an_unknown_file(tmp_path, content):
    with pytest.raises(fc.FlipcelError, match=r"odd\.png: .*an image"):
        fc.load(write(tmp_path, content, "odd.png"))


@pytest.mark.parametrize("path", [None, "", 3, "absent.png", "a\0b", "x" * 5000, "data:image/png;base64,A", "data:"])
def test_a_bad_path(path):
    with pytest.raises(fc.FlipcelError):
        fc.load(path)


def test_a_data_url():
    url = "data:image/png;base64," + base64.b64encode(encode_png(art(4, 2))).decode().rstrip("=")
    sheet = fc.load(url, cell=(2, 2))
    assert np.array_equal(sheet[1].pixels, art(4, 2)[:, 2:])
    assert sheet.sources == ()


def test_pivots_keep_all_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, encode_png(art(4, 2)), "a.png")
    sheet = fc.load("a.png", cell=(2, 2), pivot=(0.5, 1))
    assert (sheet[1].pivot, sheet.slicing.cell, sheet.sources) == ((1, 2), (2, 2), (tmp_path / "a.png",))
    assert sheet.clips["row0"].art[0] is sheet[0]
    with pytest.raises(fc.FlipcelError, match="give one"):
        fc.load("a.png", cell=(2, 2), pivot=(0, 0), pivot_px=(0, 0))


def test_only_the_needed_reader_is_imported(tmp_path):
    path = write(tmp_path, encode_png(art(2, 2)))
    script = "import sys, flipcel; flipcel.load(sys.argv[1], cell=(1, 1)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert not {
        "xml",
        "plistlib",
        "flipcel.formats.editors.aseprite",
        "flipcel.formats.common.regions",
        "flipcel.stage",
    } & set(modules)


def test_natural_order():
    names = ["run", "run1.png", "Run2.png", "run10.png", "walk"]
    assert sorted(names[3:] + names[2::-1], key=natural_key) == names


@pytest.mark.parametrize(
    ("names", "runs"),
    [
        (["walk_10.png", "idle.png", "walk_9.png"], {"walk": [2, 0]}),
        (["walk/1", "walk/2", "run0001", "Idle (1).PNG"], {"walk": [0, 1], "run": [2], "Idle": [3]}),
        (["attack2_1@2x.png", "tile_37", "1", None], {"attack2": [0]}),
        (["hero/idle/hero-idle-1", "hero/walk_1"], {"hero/idle": [0], "hero/walk": [1]}),
        (["idle/a-idle-1", "idle/b-idle-1"], {"idle/a-idle": [0], "idle/b-idle": [1]}),
    ],
)
def test_numbered_names(names, runs):
    assert numbered_runs(names) == runs


def test_repeated_names_are_numbered():
    assert list(distinct(["a", "a", "a 2", "a"])) == ["a", "a 3", "a 2", "a 4"]
