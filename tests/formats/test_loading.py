"""`load` itself, still images of every depth, and numbered names."""

import base64
import io
import subprocess
import sys
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps
from sprite_files import BLUE, RED, art, png, png_chunk, scanlines, write

import flipcel as fc
from flipcel.formats.common.numbered import distinct, natural_key, numbered_runs
from flipcel.formats.common.source import parsing
from flipcel.pixels import browser_codec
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


@pytest.mark.parametrize("code", range(10))
@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_stills_and_animations_are_turned_upright(tmp_path, kind, code):
    image = Image.fromarray(art(3, 2))
    image.getexif()[0x112] = code
    expected, options = np.asarray(ImageOps.exif_transpose(image)), {"exif": image.getexif(), "lossless": True}
    assert np.array_equal(decode(still := saved(art(3, 2), kind, **options)), expected)
    assert kind == "WEBP" or np.array_equal(browser_codec.decode(still), expected)
    film = saved(art(3, 2), kind, save_all=True, append_images=[Image.fromarray(art(3, 2, 1))], **options)
    assert np.array_equal(fc.load(write(tmp_path, film))[0].pixels, expected)


@pytest.mark.parametrize("name", [b"zTXt", b"iCCP", b"iTXt", b"eXIf"])
def test_large_or_damaged_metadata_is_passed_over(name):
    notes = png_chunk(name, b"key\0" + (b"\1\0\0\0" if name == b"iTXt" else b"\0") + zlib.compress(bytes(3 << 20)))
    pixels = png_chunk(b"IDAT", scanlines(art(2, 2)))
    assert np.array_equal(decode(png(2, 2, 8, 6, notes, pixels, notes)), art(2, 2))


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS.*git lfs pull"),
        (b"\0\1\0\0\0\x0e\0\x80\0\3\0`DSIG\xff", r"font.*fc\.Font"),
        (b"wOF2\0\1\xff", "font"),
        (b'info face="Arial" size=32\ncommon lineHeight=32\n', "font"),
        (b'<?xml version="1.0"?>\n<font>\n<info face="a"/></font>', "font"),
        (b'{"pages": [], "chars": [], "common": {}}', "font"),
        (b'<?xml version="1.0"?>\n<map><tileset name="t"><image source="a.png"/></tileset></map>', r"fc\.load_map"),
        (b'{"tilewidth": 8, "layers": [], "tilesets": []}', "Tiled map"),
        (b'{"__header__": {}, "jsonVersion": "1.5.3", "levels": []}', r"LDtk.*fc\.load_map"),
        (b"8BPS\0\1\xff", "Photoshop"),
        (b"PK\3\4" + bytes(26) + b"mimetypeapplication/x-krita", "Krita"),
        (b"PK\3\4" + bytes(26) + b"hero.png", "archive"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
        (b'<?xml version="1.0"?><!-- art --><svg/>', "SVG"),
        (b"RIFF\xff\0\0\0WAVEfmt ", r"stage\.sound"),
        (b"RSRC\0\0\0\xff", "binary Godot"),
        (b'{"skeleton": {}, "bones": [], "animations": {}}', "Spine"),
        (b'\xef\xbb\xbf{"AN": {}, "SD": {}}', "spritemap1.json"),
    ],
)
def test_a_well_known_file_that_cannot_be_read_is_named(tmp_path, content, what):
    with pytest.raises(fc.FlipcelError, match=rf"odd\.png: this is .*{what}"):
        fc.load(write(tmp_path, content, "odd.png"))


def test_a_fault_of_ours_is_not_blamed_on_the_file():
    shape = {"frames": [{"x": float}]}
    for error in TypeError, AttributeError:
        with pytest.raises(error), parsing("the file", {"frames": [{"x": 1, "y": "?"}]}, shape):
            raise error
    with pytest.raises(fc.FlipcelError, match=r"frames\[1\]\.x is None, not a number"):  # noqa: SIM117
        with parsing("the file", {"frames": [{"x": 1}, {"x": None}]}, shape):
            raise TypeError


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
