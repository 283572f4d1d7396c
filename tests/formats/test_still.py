"""Cutting a still image as the options say."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, TiffImagePlugin
from support import solid

import flipcel as fc
from flipcel.formats.common.source import Options
from flipcel.formats.images.still import sliced
from flipcel.sheet.slicing import load_call

MAGENTA = (255, 0, 255, 255)


@pytest.fixture
def load(tmp_path):
    def save_and_load(pixels, **options):
        Image.fromarray(pixels).save(tmp_path / "sheet.png")
        return fc.load(tmp_path / "sheet.png", **options)

    return save_and_load


def addressed(width, height):
    """Each pixel's red and green are its x and y."""
    y, x = np.indices((height, width)).astype(np.uint8)
    return np.dstack([x, y, x * 0 + 9, x * 0 + 255])


def corners(sheet):
    return [tuple(frame.pixels[0, 0, :2].tolist()) for frame in sheet]


def on_ground(color):
    page = solid(32, 16, color)
    page[3:13, 3:13] = page[3:13, 19:29] = 0, 0, 0, 255
    page[4:12, 4:12] = page[4:12, 20:28] = 200, 120, 40, 255
    return page


@pytest.mark.parametrize("cuts", [{"cell": (16, 16)}, {"grid": (3, 1)}])
def test_margin_surrounds_and_spacing_separates(load, cuts):
    sheet = load(addressed(54, 18), margin=1, spacing=2, **cuts)
    assert corners(sheet) == [(1, 1), (19, 1), (37, 1)]
    assert {frame.size for frame in sheet} == {(16, 16)}


@pytest.mark.parametrize("cuts", [{"cell": (16, 12)}, {"grid": (3, 2)}])
@pytest.mark.parametrize("footer", [0, 20])
def test_margin_and_spacing_may_differ_by_axis_as_under_a_title_band(load, cuts, footer):
    page = addressed(52, 20 + 29 + footer)
    page[49:] = 0
    sheet = load(page, margin=(0, 20), spacing=[2, 5], **cuts)
    assert corners(sheet) == [(x, y) for y in (20, 37) for x in (0, 18, 36)]
    assert sheet.slicing.options == {"cell": (16, 12), "margin": (0, 20), "spacing": (2, 5)}
    assert load(page, margin=(1, 1), **cuts).slicing.margin == 1


def test_an_uneven_grid_loses_no_pixel(load):
    rects = load(addressed(499, 459), grid=(3, 2)).slicing.rects
    assert [(x, x + width) for x, _, width, _ in rects[:3]] == [(0, 166), (166, 332), (332, 499)]
    assert [(y, y + height) for _, y, _, height in rects[::3]] == [(0, 229), (229, 459)]


def test_empty_cells_keep_their_numbers(load):
    page = addressed(64, 16)
    page[:8, 40:] = 0
    sheet = load(page, cell=(8, 8))
    assert sheet.clips["row1"].frames == list(range(8, 16))
    assert sheet.add_clip("top", row=0).frames == [0, 1, 2, 3, 4]


def test_row_clips_are_never_the_default(load):
    sheet = load(addressed(16, 16), cell=(8, 8))
    assert list(sheet.clips) == ["row0", "row1"]
    assert sheet.default_clip.frames == [0, 1, 2, 3]


def test_order_by_columns(load):
    sheet = load(addressed(16, 24), grid=(2, 3), order="columns")
    assert corners(sheet)[:4] == [(0, 0), (0, 8), (0, 16), (8, 0)]
    assert sheet.clips["row1"].frames == [1, 4]


def test_rects_of_different_sizes_form_rows(load):
    sheet = load(addressed(40, 30), rects=np.array([(0, 2, 5, 8), (9, 0, 7, 10), (1, 12, 20, 3)]), pivot=(0.5, 1))
    assert [frame.pivot for frame in sheet] == [(2.5, 8), (3.5, 10), (10, 3)]
    assert [clip.frames for clip in sheet.clips.values()] == [[0, 1], [2]]


@pytest.mark.parametrize(("height", "art_to", "frames"), [(90, 90, 3), (90, 64, 2), (80, 80, 2)])
def test_a_last_row_cut_short_counts_if_most_of_it_is_there_and_has_art(load, height, art_to, frames):
    page = addressed(32, height)
    page[art_to:] = 0
    sheet = load(page, cell=(32, 32))
    assert [frame.pixels.shape for frame in sheet] == [(32, 32, 4)] * frames


@pytest.mark.parametrize("mode", ["P", "RGB", "LA"])
def test_a_large_picture_is_converted_and_keyed_whole(tmp_path, mode):
    noise = np.random.default_rng(0).integers(0, 2, (1100, 1001, 4), np.uint8) * np.uint8(255)
    Image.fromarray(noise).convert(mode).save(tmp_path / "large.png", compress_level=0)
    with Image.open(tmp_path / "large.png") as image:
        expected = np.array(image.convert("RGBA"))
    expected[(expected[:, :, :3] == 255).all(axis=2)] = 0
    assert np.array_equal(fc.load(tmp_path / "large.png", grid=(1, 1), key="white")[0].pixels, expected)


def test_frames_are_views_into_the_page():
    page = addressed(32, 16)
    assert all(np.shares_memory(frame.pixels, page) for frame in sliced(page, Options(cell=(8, 8))))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cell": (33, 8)}, "33x8 cell .* 32x16 image"),
        ({"cell": (16, 16), "margin": 1}, "margin 1"),
        ({"grid": (33, 1)}, "33x1 grid .* 32x16 image"),
        ({"grid": (10**12, 1)}, "does not fit"),
        ({"rects": [(30, 0, 3, 4)]}, r"\(30, 0, 3, 4\) .* 32x16 image"),
        ({"rects": [(-1, 0, 3, 4)]}, "outside"),
        ({"rects": [(0, 0, 0, 4)]}, "empty"),
        ({"rects": (0, 0, 3, 4)}, "a rect must be 4"),
        ({"rects": []}, "at least one frame"),
        ({"rects": [(0, 0, 3, 4)], "margin": 1}, "leave them out"),
        ({"cell": (8, 8), "grid": (4, 2)}, "cell and grid"),
        ({"cell": (0, 8)}, "at least 1"),
        ({"cell": (7.5, 8)}, "whole"),
        ({"cell": 8}, "cell must be 2"),
        ({"cell": (8, 8), "spacing": -1}, "spacing must be at least 0"),
        ({"cell": (8, 8), "order": "column"}, "did you mean 'columns'"),
        ({"key": "magneta"}, "did you mean 'magenta'"),
        ({"spacing": 31}, "give its cell or grid"),
    ],
)
def test_bad_options_name_the_file_and_the_value(load, options, message):
    with pytest.raises(fc.FlipcelError, match=f"sheet.png: .*{message}"):
        load(addressed(32, 16), **options)


def test_a_frame_number_past_the_end(load):
    with pytest.raises(fc.FlipcelError, match="no frame 8: the sheet has 8 frames"):
        load(addressed(32, 16), cell=(8, 8))[8]


def test_too_many_cells_are_refused():
    with pytest.raises(fc.FlipcelError, match="over the limit"):
        sliced(np.zeros((1100, 1100, 4), np.uint8), Options(cell=(1, 1)))


@pytest.mark.parametrize("options", [{}, {"cell": (16, 16)}])
@pytest.mark.parametrize(
    ("ground", "alpha"),
    [(MAGENTA, 0), ((0, 255, 255, 255), 0), ((0, 255, 0, 255), 0), ((0, 0, 0, 255), 255), ((250, 0, 250, 255), 255)],
)
def test_only_pure_keys_are_cleared_unasked_and_black_stays(load, options, ground, alpha):
    sheet = load(on_ground(ground), **options)
    assert len(sheet) == 2
    assert sheet[1].pixels[0, 0, 3] == alpha
    assert sheet[1].pixels[3, 3].tolist() == [0, 0, 0, 255]


def test_nothing_is_cleared_unasked_in_an_image_with_transparency(load):
    page = on_ground(MAGENTA)
    page[8, 8] = 0
    assert np.array_equal(load(page, grid=(1, 1))[0].pixels, page)


def test_green_art_is_not_a_ground(load):
    green = solid(8, 8, (0, 255, 0, 255))
    for page in (green, np.hstack([green, solid(8, 8)]), np.hstack([solid(8, 8), green, green, solid(8, 8)])):
        assert np.array_equal(load(page, grid=(1, 1))[0].pixels, page)


@pytest.mark.parametrize(
    ("ground", "line"),
    [("lime", (0, 90, 320, 90)), ("cyan", (20, -20, 270, 200)), ("lime", (0, 100, 200, 100, 200, 180))],
)
def test_a_field_or_a_sea_that_a_road_crosses_is_not_a_ground(load, ground, line):
    ImageDraw.Draw(scene := Image.new("RGBA", (320, 180), ground)).line(line, "gray", 20)
    assert load(np.asarray(scene), grid=(1, 1))[0].pixels[:, :, 3].all()


def test_the_ground_of_a_tight_figure_or_of_ruled_cells_is_cleared(load):
    tight, ruled = Image.new("RGBA", (64, 64), "lime"), Image.new("RGBA", (64, 64), "lime")
    ImageDraw.Draw(tight).regular_polygon((32, 32, 34), 4, 45, "red")
    ImageDraw.Draw(ruled).line((0, 32, 64, 32, 32, 32, 32, 0, 32, 64), "blue")
    assert [load(np.asarray(each), grid=(1, 1))[0].pixels[1, 1, 3] for each in (tight, ruled)] == [0, 0]


def test_a_key_clears_that_colour_alone(load):
    page = on_ground((10, 20, 30, 255))
    page[0, 1] = 10, 20, 31, 255
    assert load(page, key="#0a141e", grid=(1, 1))[0].pixels[0, :2, 3].tolist() == [0, 255]
    assert load(on_ground(MAGENTA), key="transparent")[0].pixels[0, 0].tolist() == list(MAGENTA)


def test_a_noisy_magenta_ground_leaves_no_speckles(load):
    page = on_ground(MAGENTA)
    page[..., :3] = (page[..., :3] + np.random.default_rng(0).integers(-3, 4, (16, 32, 3))).clip(0, 255)
    assert [frame.bounds for frame in load(page)] == [(3, 3, 10, 10)] * 2


def test_a_data_url_is_neither_cut_nor_keyed_unasked():
    page = on_ground(MAGENTA)
    url = fc.Sheet([page])[0].data_url()
    assert [frame.pixels.tolist() for frame in fc.load(url)] == [page.tolist()]
    assert len(fc.load(url, cell=(16, 16))) == 2


@given(
    name=st.sampled_from(["cell", "grid"]),
    size=st.tuples(st.integers(1, 9), st.integers(1, 9)),
    margin=st.integers(0, 9) | st.tuples(st.integers(0, 9), st.integers(0, 9)),
    spacing=st.integers(0, 3),
    order=st.sampled_from(["rows", "columns"]),
)
def test_a_slicings_options_give_it_again(name, size, margin, spacing, order):
    page = addressed(61, 58)
    first = sliced(page, Options(**{name: size}, margin=margin, spacing=spacing, order=order, key="red")).slicing
    assert sliced(page, Options(**first.options)).slicing == first


@given(st.text())
def test_a_name_stays_text_in_the_load_call(name):
    class Recorder:
        load = staticmethod(lambda *path, **options: (path, options))

    assert eval(load_call(name, None, layers=[name]), {"fc": Recorder}) == ((name,), {"layers": [name]})


def test_a_tiff_of_several_pages_is_refused_but_its_previews_are_passed_over(tmp_path):
    first, second, path = Image.new("RGB", (8, 8), "red"), Image.new("RGB", (4, 4), "blue"), tmp_path / "art.tif"
    first.save(path, save_all=True, append_images=[second])
    with pytest.raises(fc.FlipcelError, match=r"art\.tif: this TIFF has several pages"):
        fc.load(path)
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for page, subfile_type in ((first, 0), (second, 1)):
            page.save(file, "TIFF", tiffinfo={254: subfile_type})
            file.newFrame()
    assert (fc.load(path, grid=(1, 1))[0].pixels == solid(8, 8, (255, 0, 0, 255))).all()
