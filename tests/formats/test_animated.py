"""GIF, APNG and WebP, against their specifications and against Chromium."""

import base64
import io
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from sprite_files import BLUE, CLEAR, GREEN, RED, apng, art, gif, premultiplied, rgba, write
from support import corpus_entries

import flipcel as fc

TENTH = (1, 10)
GHOST = (0, 0, 255, 128)
DISPOSING_GIF = gif((3, 1), [([[0, 0]], 0, 0, 0, 1), ([[1]], 0, 0, 1, 3), ([[2]], 1, 0, 2, 2), ([[3, 1]], 0, 0, 9, 0)])
BLENDING_APNG = apng(
    (2, 1),
    [
        (rgba([RED, CLEAR]), 0, 0, TENTH, 0, 0),
        (rgba([GHOST, GHOST]), 0, 0, (5, 0), 2, 1),
        (rgba([GHOST]), 0, 0, (0, 1), 1, 0),
        (rgba([GREEN]), 1, 0, (1, 30), 0, 1),
    ],
    plays=3,
    default=art(2, 1),
)
DECODE_IN_BROWSER = """async ([bytes, type]) => {
    const decoder = new ImageDecoder({data: new Uint8Array(bytes), type, colorSpaceConversion: "none"});
    await decoder.tracks.ready;
    const {frameCount, repetitionCount} = decoder.tracks.selectedTrack, frames = [];
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
        const {image} = await decoder.decode({frameIndex});
        const context = new OffscreenCanvas(image.displayWidth, image.displayHeight).getContext("2d");
        context.drawImage(image, 0, 0);
        const {data} = context.getImageData(0, 0, image.displayWidth, image.displayHeight);
        frames.push(new Uint8Array(data).toBase64());
        image.close();
    }
    return [frames, repetitionCount];
}"""


def rows(sheet):
    return [[tuple(pixel) if pixel[3] else CLEAR for pixel in frame.pixels[0].tolist()] for frame in sheet]


def webp(**options):
    file, images = io.BytesIO(), [Image.fromarray(art(4, 4, seed)) for seed in range(2)]
    images[0].save(file, "WEBP", save_all=True, append_images=images[1:], lossless=True, **options)
    return file.getvalue()


def test_gif_clears_to_transparency_and_plays_short_delays_as_100_ms(tmp_path):
    sheet = fc.load(write(tmp_path, DISPOSING_GIF))
    assert rows(sheet) == [[RED, RED, CLEAR], [GREEN, RED, CLEAR], [RED, BLUE, CLEAR], [RED, GREEN, CLEAR]]
    assert [frame.duration for frame in sheet] == [0.1, 0.1, 0.02, 0.09]


@pytest.mark.parametrize(("loops", "repeat"), [(None, 1), (0, None), (2, 3)])
def test_a_gif_counts_loops_after_the_first_and_keeps_blank_frames(tmp_path, loops, repeat):
    clip = fc.load(write(tmp_path, gif((1, 1), [([[0]], 0, 0, 5, 2), ([[3]], 0, 0, 5, 2)], loops))).default_clip
    assert (clip.frames, clip.repeat) == ([0, 1], repeat)


def test_a_gif_of_one_picture_is_a_still(tmp_path):
    sheet = fc.load(write(tmp_path, gif((2, 1), [([[0, 1]], 0, 0, 5, 0)])), cell=(1, 1))
    assert (rows(sheet), sheet.slicing.cell) == ([[RED], [GREEN]], (1, 1))


def test_apng_blends_partial_alpha_and_skips_its_default_image(tmp_path):
    sheet = fc.load(write(tmp_path, BLENDING_APNG))
    assert rows(sheet) == [[RED, CLEAR], [(127, 0, 128, 255), GHOST], [GHOST, CLEAR], [CLEAR, GREEN]]
    assert [frame.duration for frame in sheet] == pytest.approx([0.1, 0.05, 0.1, 1 / 30])
    assert sheet.default_clip.repeat == 3


def test_webp(tmp_path):
    sheet = fc.load(write(tmp_path, webp(duration=[40, 70], loop=2)))
    assert np.array_equal(sheet[1].pixels, art(4, 4, 1))
    assert ([frame.duration for frame in sheet], sheet.default_clip.repeat) == ([0.04, 0.07], 2)


def test_rects_crop_an_animation(tmp_path):
    sheet = fc.load(write(tmp_path, DISPOSING_GIF), rects=[(1, 0, 1, 1)])
    assert (rows(sheet), sheet.default_clip.duration) == ([[RED], [RED], [BLUE], [GREEN]], 0.31)


@pytest.mark.parametrize("data", [DISPOSING_GIF, BLENDING_APNG, webp()], ids=["gif", "apng", "webp"])
def test_a_cut_off_animation_is_refused_unless_it_ends_on_a_whole_frame(tmp_path, data):
    whole, opened = rows(fc.load(write(tmp_path, data))), 0
    for length in range(len(data)):
        with suppress(fc.FlipcelError):
            shown = rows(fc.load(write(tmp_path, data[:length]), grid=(1, 1)))
            assert shown == whole[: len(shown) if data is DISPOSING_GIF else None]  # Only a GIF states no count.
            opened += 1
    assert opened < 32


@pytest.mark.parametrize("ending", [b"", b";", b"\0", b"\0\0;", b"\0x", b"\0!\xfe\2hi\0", b"\0!\xfe\7hi", b"\0;,junk"])
def test_gif_endings_that_browsers_accept(tmp_path, ending):
    whole = rows(fc.load(write(tmp_path, DISPOSING_GIF)))
    assert rows(fc.load(write(tmp_path, DISPOSING_GIF[:-2] + ending))) == whole


def test_a_stray_byte_between_a_gifs_frames_loses_none_without_a_word(tmp_path):
    assert len(fc.load(write(tmp_path, DISPOSING_GIF.replace(b"\0!\xf9", b"\0\0!\xf9")))) == 4
    with pytest.raises(fc.FlipcelError, match="damaged after 1 frames"):
        fc.load(write(tmp_path, DISPOSING_GIF.replace(b"\x81\0!", b"\x81\0x!")))


def test_all_frames_count_towards_the_limit(tmp_path):
    with pytest.raises(fc.FlipcelError, match="4096x4096 px times 17, over the limit"):
        fc.load(write(tmp_path, gif((4096, 4096), [([[0]], 0, 0, 5, 0)] * 17)))


@pytest.fixture(scope="module")
def secure_page(browser, tmp_path_factory):
    page = browser.new_page()
    page.goto(write(tmp_path_factory.mktemp("page"), b"", "index.html").as_uri())
    yield page
    page.close()


@pytest.mark.parametrize(
    "file",
    [
        pytest.param(DISPOSING_GIF, id="gif"),
        pytest.param(gif((1, 1), [([[0, 1]], 1, 0, 5, 4), ([[2, 2, 2]], 1, 0, 5, 0)], 2), id="overhanging gif"),
        pytest.param(BLENDING_APNG, id="apng"),
        pytest.param(webp(loop=2), id="webp"),
        *corpus_entries("animated"),
    ],
)
def test_chromium_shows_the_same(request, secure_page, tmp_path, file):
    data = file if isinstance(file, bytes) else (request.getfixturevalue("corpus") / file["file"]).read_bytes()
    kind = {b"G": "gif", b"R": "webp"}.get(data[:1], "png")
    frames, again = secure_page.evaluate(DECODE_IN_BROWSER, [list(data), f"image/{kind}"])
    sheet = fc.load(write(tmp_path, data))
    assert (sheet.default_clip.repeat or np.inf) == again + 1
    for frame, text in zip(sheet, frames, strict=True):
        theirs = np.frombuffer(base64.b64decode(text), np.uint8).reshape(frame.pixels.shape)
        assert np.abs(premultiplied(frame.pixels) - premultiplied(theirs)).max() <= 2
