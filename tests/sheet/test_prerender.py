import colorsys
import itertools
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import solid

import flipcel as fc
from flipcel.sheet.slicing import Slicing

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def art(width, height, seed=0):
    return np.array([RED, GREEN, BLUE, CLEAR], np.uint8)[np.random.default_rng(seed).integers(0, 4, (height, width))]


def row(*colors):
    return fc.Sheet([np.array([colors], np.uint8)])


def colors(sheet):
    return [tuple(pixel) for pixel in sheet[0].pixels[0].tolist()]


def trimmed_sheet():
    frames = [
        fc.Frame(art(5, 3), (1, 2), (9, 6), (2, 5), "a", 0.25, {"hand": (1, 2, 3, 1)}, {"note": 1}),
        fc.Frame(np.zeros((0, 0, 4), np.uint8), (0, 0), (9, 6), (2, 5)),
        fc.Frame.whole(art(8, 8, 1), name="a"),
    ]
    clips = [
        fc.Clip("row0", [0, 2], (5, 7), inferred=True),
        fc.Clip("hop", [2, 0], (3, 4), "pingpong", 3, ((1, 2), (-3, 4)), {"step": (1,)}, data={"by": "me"}),
    ]
    slicing = Slicing([(0, 0, 9, 6)] * 3, [[0, 1], [2]])
    return fc.Sheet.from_frames(frames, clips, slicing=slicing, sources=[Path("hero.png")], data={"layer": 2})


def same_art(first, second):
    for a, b in zip(first, second, strict=True):
        for one, other in zip((a, *a.turns), (b, *b.turns), strict=True):
            np.testing.assert_array_equal(one.pixels, other.pixels)
            assert one.pivot == other.pivot


PRERENDERS = {
    "flipped": lambda sheet: sheet.flipped(),
    "scaled": lambda sheet: sheet.scaled(1.5),
    "rotations": lambda sheet: sheet.rotations(8),
    "recolored": lambda sheet: sheet.recolored({"red": "gold"}),
    "rehued": lambda sheet: sheet.rehued("red", "gold"),
    "shifted": lambda sheet: sheet.shifted(g=40),
    "flashed": lambda sheet: sheet.flashed("#fff8"),
    "outlined": lambda sheet: sheet.outlined(),
    "mapped": lambda sheet: sheet.mapped(lambda pixels: pixels[:, :, [2, 1, 0, 3]]),
    "stacked": lambda sheet: fc.Sheet.stack([sheet, sheet]),
}


@pytest.mark.parametrize(("first", "second"), list(itertools.product(PRERENDERS, repeat=2)))
def test_any_two_chain_and_keep_all_but_the_pixels(first, second):
    before = trimmed_sheet()
    after = pickle.loads(pickle.dumps(PRERENDERS[second](PRERENDERS[first](before))))
    same_art(before, trimmed_sheet())
    for old, new in zip(before, after, strict=True):
        assert (new.name, new.duration, new.data, new.empty) == (old.name, old.duration, old.data, old.empty)
        assert new.boxes.keys() == old.boxes.keys()
        assert new.pixels.shape == (new.size[1], new.size[0], 4)
        assert len(new.turns) == (7 if "rotations" in (first, second) else 0)
        if new.turns:
            np.testing.assert_array_equal(new.turns[1].pixels, np.rot90(new.pixels, -1))
    assert [replace(clip, offsets=()) for clip in after.clips.values()] == [
        replace(clip, offsets=()) for clip in before.clips.values()
    ]
    assert (after.sources, after.data, after.slicing) == (before.sources, before.data, before.slicing)
    assert after.default_clip.name == "hop"


def test_a_prerendered_sheet_has_clips_of_its_own():
    sheet = trimmed_sheet()
    mirrored = sheet.flipped()
    sheet.add_clip("late", [0])
    mirrored.add_clip("other", [2])
    assert (list(sheet.clips)[2:], list(mirrored.clips)[2:]) == (["late"], ["other"])
    assert mirrored.clips["hop"].art is mirrored.frames


def test_a_mirrored_strip_keeps_its_frame_order():
    pictures = [art(6, 4, seed) for seed in range(6)]
    for frame, picture in zip(fc.Sheet(pictures).flipped(x=True), pictures, strict=True):
        np.testing.assert_array_equal(frame.pixels, picture[:, ::-1])


@pytest.mark.parametrize(
    ("options", "axes", "pivot", "box", "offset"),
    [
        ({}, 1, (7, 5), (5, 2, 3, 1), (-1, 2)),
        ({"y": True}, 0, (2, 1), (1, 3, 3, 1), (1, -2)),
        ({"x": True, "y": True}, (0, 1), (7, 1), (5, 3, 3, 1), (-1, -2)),
        ({"x": False}, (), (2, 5), (1, 2, 3, 1), (1, 2)),
    ],
)
def test_flipping_moves_pivots_boxes_and_offsets(options, axes, pivot, box, offset):
    sheet = trimmed_sheet().flipped(**options)
    np.testing.assert_array_equal(sheet[0].pixels, np.flip(trimmed_sheet()[0].pixels, axes))
    assert (sheet[0].pivot, sheet[0].boxes["hand"], sheet.clips["hop"].offsets[0]) == (pivot, box, offset)


def test_scaling_moves_pivots_boxes_and_offsets():
    sheet = trimmed_sheet().scaled(3)
    np.testing.assert_array_equal(sheet[0].pixels, trimmed_sheet()[0].pixels.repeat(3, 0).repeat(3, 1))
    assert (sheet[0].pivot, sheet[0].boxes["hand"], sheet.clips["hop"].offsets[1]) == ((6, 15), (3, 6, 9, 3), (-9, 12))


@given(st.floats(0.01, 4))
def test_scaling_does_not_depend_on_trim(k):
    sheet = trimmed_sheet()
    np.testing.assert_array_equal(sheet.scaled(k)[0].pixels, fc.Sheet([sheet[0].pixels]).scaled(k)[0].pixels)


def test_halving_takes_the_higher_texel():
    assert colors(row(RED, GREEN, RED, BLUE).scaled(0.5)) == [GREEN, BLUE]


@pytest.mark.parametrize("n", [2, 4, 6, 36, 64])
@pytest.mark.parametrize("size", [(8, 8), (7, 7), (9, 4)])
def test_right_angles_are_exact(n, size):
    frame = fc.Sheet([art(*size)], pivot_px=(1, 3)).rotations(n)[0]
    pivots = {1: (size[1] - 3, 1), 2: (size[0] - 1, size[1] - 3), 3: (3, size[0] - 1)}
    for quarters in [each for each in pivots if each * n % 4 == 0]:
        turn = frame.turns[quarters * n // 4 - 1]
        np.testing.assert_array_equal(turn.pixels, np.rot90(frame.pixels, -quarters))
        assert turn.pivot == pivots[quarters]


@pytest.mark.parametrize("n", [7, 10, 64])
@pytest.mark.parametrize("pivot", [(20, 20), (12.5, 30.5), (-5.25, 3)])
def test_baked_art_lies_where_the_angle_puts_it(n, pivot):
    picture = solid(41, 40, CLEAR)
    picture[5:14, 24:35] = RED
    arm = complex(29.5, 9.5) - complex(*pivot)
    for step, turn in enumerate(fc.Sheet([picture], pivot_px=pivot).rotations(n)[0].turns, 1):
        ys, xs = np.nonzero(turn.pixels[:, :, 3])
        centre = complex(xs.mean() + 0.5, ys.mean() + 0.5) - complex(*turn.pivot)
        assert abs(centre - arm * np.exp(2j * np.pi * step / n)) < 0.5
        assert abs(len(xs) - 99) <= 14


def test_baking_makes_no_new_colours_and_smooths_stairs():
    line = solid(15, 15, CLEAR)
    line[np.arange(15), np.arange(15)] = RED
    turns = fc.Sheet([line]).rotations(8)[0].turns
    assert {tuple(pixel) for turn in turns for pixel in turn.pixels.reshape(-1, 4).tolist()} == {RED, CLEAR}
    upright = turns[0].trimmed
    assert upright.shape[1] == 1
    assert len(upright) >= 19
    assert (upright == RED).all()


def test_a_large_frame_is_baked_too():
    turn = fc.Sheet([solid(1500, 1000)]).rotations(3)[0].turns[0]
    assert np.count_nonzero(turn.image[:, :, 3]) == pytest.approx(1500 * 1000, rel=0.001)


def test_baking_again_replaces_the_angles():
    sheet = trimmed_sheet()
    same_art(sheet.rotations(16).rotations(36), sheet.rotations(36))
    assert (sheet.rotations(16).angles, sheet.rotations(16).rotations(1).angles) == (16, 1)


@pytest.mark.parametrize("name", ["recolored", "rehued", "shifted", "flashed", "mapped", "scaled"])
def test_the_order_of_baking_does_not_matter(name):
    change = PRERENDERS[name]
    same_art(change(trimmed_sheet().rotations(12)), change(trimmed_sheet()).rotations(12))


def test_swaps_happen_all_at_once():
    assert colors(row(RED, BLUE, GREEN).recolored({"red": "blue", BLUE: "#f00"})) == [BLUE, RED, GREEN]


FEW_COLORS = st.tuples(*[st.sampled_from([0, 1, 255])] * 3, st.just(255))


@given(st.dictionaries(FEW_COLORS, FEW_COLORS), st.lists(FEW_COLORS, min_size=1))
def test_only_exact_colours_are_swapped(swaps, pixels):
    assert colors(row(*pixels).recolored(swaps)) == [swaps.get(pixel, pixel) for pixel in pixels]


def test_swaps_keep_soft_edges_and_transparency():
    sheet = row((0, 0, 0, 255), (0, 0, 0, 100), (0, 0, 0, 1), CLEAR)
    assert colors(sheet.recolored({"black": "red"})) == [RED, (255, 0, 0, 100), (255, 0, 0, 1), CLEAR]
    assert [color[3] for color in colors(sheet.recolored({"black": "#f003"}))] == [51, 20, 0, 0]
    shadow_only = {(0, 0, 0, 100): "blue", "black": (255, 0, 0, 51)}
    assert colors(sheet.recolored(shadow_only))[:2] == [(255, 0, 0, 51), BLUE]


def test_many_swaps_on_a_large_sheet():
    palette = np.array([(n, 255 - n, n // 2, 255) for n in range(256)], np.uint8)
    indices = np.random.default_rng(0).integers(0, 256, (2, 300, 301))
    swaps = {tuple(old): tuple(new) for old, new in zip(palette, palette[::-1], strict=True)}
    same_art(fc.Sheet(palette[indices]).recolored(swaps), fc.Sheet(palette[255 - indices]))


def test_views_into_a_page_are_recoloured_like_copies():
    page = art(12, 8)
    views = [page[:4, :6], np.rot90(page[:4, 6:]), page[4:, ::-1], page[8:, 12:]]
    as_views, as_copies = (
        fc.Sheet.from_frames([fc.Frame.whole(make(view)) for view in views]) for make in (np.asarray, np.array)
    )
    same_art(as_views.recolored({RED: BLUE}), as_copies.recolored({RED: BLUE}))
    np.testing.assert_array_equal(page, art(12, 8))


def test_a_grids_cells_are_recoloured_like_copies_again_and_again():
    page = np.random.default_rng(0).integers(0, 256, (11, 15, 4), np.uint8)
    cells = fc.load(fc.Sheet([page])[0].data_url(), cell=(4, 4), margin=1, spacing=1, order="columns")
    copies = fc.Sheet([frame.pixels for frame in cells])
    ours, theirs = ([frame.pixels for frame in each.shifted(r=40).shifted(g=-9)] for each in (cells, copies))
    np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_array_equal(cells[0].pixels, page[1:5, 1:5])


def test_shifting_clamps_and_leaves_transparent_pixels():
    sheet = row((200, 30, 0, 200), CLEAR)
    assert colors(sheet.shifted(r=100, g=-100, a=1e9)) == [(255, 0, 0, 255), CLEAR]


@given(st.tuples(*[st.integers(0, 255)] * 3), st.integers(0, 359))
def test_a_hue_move_keeps_lightness_and_saturation(rgb, degrees):
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    expected = colorsys.hsv_to_rgb((hue + degrees / 360) % 1, saturation, value)
    assert colors(row((*rgb, 9)).rehued(0, degrees, within=180))[0] == pytest.approx((*expected, 9), abs=0.51)


def test_a_hue_move_takes_only_its_range():
    reds = [(100, 0, 0, 255), (255, 200, 200, 255), (240, 0, 40, 255)]
    others = [(90, 90, 90, 255), (255, 200, 0, 255), (9, 0, 0, 0)]
    blues = [(0, 0, 100, 255), (200, 200, 255, 255), (0, 40, 240, 255)]
    assert colors(row(*reds, *others).rehued("red", "blue")) == blues + others


def test_a_flash_keeps_the_shape():
    assert colors(row(RED, (1, 2, 3, 77), CLEAR).flashed()) == [(255,) * 4, (255, 255, 255, 77), CLEAR]
    assert colors(row(RED).flashed((0, 0, 255, 51))) == [(204, 0, 51, 255)]


@pytest.mark.parametrize(("width", "corners", "count"), [(1, False, 4), (1, True, 8), (2, False, 12), (2, True, 24)])
def test_an_outline_surrounds_the_art(width, corners, count):
    frame = row(RED).outlined("blue", width, corners=corners)[0]
    assert tuple(frame.pixels[width, width]) == RED
    assert (frame.pixels == BLUE).all(axis=2).sum() == count
    assert frame.pixels.any(axis=2).sum() == count + 1


def test_an_outline_moves_nothing_and_leaves_translucent_art_alone():
    frame = trimmed_sheet().outlined(width=2)[0]
    assert (frame.size, frame.pivot, frame.boxes["hand"]) == ((13, 10), (4, 7), (3, 4, 3, 1))
    ghost = solid(3, 3, (255, 255, 255, 128))
    pixels = fc.Sheet([ghost]).outlined()[0].pixels
    np.testing.assert_array_equal(pixels[1:-1, 1:-1], ghost)
    assert tuple(pixels[0, 2]) == (0, 0, 0, 128)


def test_mapped_may_write_in_place_or_reuse_an_array():
    scratch = solid(1, 1)

    def into_scratch(pixels):
        pixels[:, :, 1] = 7
        scratch[:] = pixels
        return scratch

    sheet = fc.Sheet([solid(1, 1, RED), solid(1, 1, BLUE)]).mapped(into_scratch)
    assert [frame.pixels.tolist() for frame in sheet] == [[[[255, 7, 0, 255]]], [[[0, 7, 255, 255]]]]


def test_a_data_url_loads_back():
    frame = trimmed_sheet()[0]
    assert frame.data_url().startswith("data:image/png;base64,")
    np.testing.assert_array_equal(fc.load(frame.data_url())[0].pixels, frame.pixels)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sheet: sheet.rotations(0), "rotations must be at least 1, not 0"),
        (lambda sheet: sheet.rotations(2.5), "whole number, not 2.5"),
        (lambda sheet: sheet.rotations(10**9), "1,000,000,000 angles.*over the limit"),
        (lambda sheet: sheet.scaled(64).rotations(3600), "3,600 angles.*over the limit"),
        (lambda sheet: sheet.scaled(0), "more than 0, not 0"),
        (lambda sheet: sheet.scaled(5000), "scale 5000.*over the limit"),
        (lambda sheet: sheet.recolored({"redd": "blue"}), "no colour 'redd': did you mean 'red'"),
        (lambda sheet: sheet.recolored(["red", "blue"]), "pairs like"),
        (lambda sheet: sheet.recolored({CLEAR: "blue"}), "transparent"),
        (lambda sheet: sheet.rehued("grey", "blue"), "'grey' is a grey"),
        (lambda sheet: sheet.rehued("red", "blue", within=-1), "within"),
        (lambda sheet: sheet.shifted(g=float("nan")), "g must be a finite number"),
        (lambda sheet: sheet.outlined(width=5000), "5000 px is over the limit"),
        (lambda sheet: sheet.mapped(lambda pixels: pixels[:, :, :3]), r"\(6, 9, 3\) for frame 0.*\(6, 9, 4\)"),
        (lambda sheet: sheet.mapped(lambda pixels: pixels / 2), "float64"),
        (lambda sheet: sheet.mapped(lambda pixels: None), "got None"),
        (lambda sheet: sheet.mapped("red"), "takes a function"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(fc.FlipcelError, match=message):
        call(trimmed_sheet())


def on_stage(sheet, **attributes):
    stage = fc.Stage(41, 41)
    stage.add(sheet, x=20, y=20, **attributes)
    return fc.Sheet([stage.render()])[0]


@pytest.mark.parametrize("size", [(8, 8), (7, 7), (9, 4)])
@pytest.mark.parametrize("pivot", [(0.5, 0.5), (0, 1), (0.3, 0.6)])
def test_right_angles_and_mirrors_are_exact_on_the_stage(size, pivot):
    picture = art(*size) | np.uint8([0, 0, 0, 255])
    sheet = fc.Sheet([picture], pivot=pivot)
    for quarters in range(4):
        shown = on_stage(sheet.rotations(64), angle=90 * quarters)
        drawn_turned = on_stage(fc.Sheet([np.rot90(picture, -quarters)], pivot=pivot))
        np.testing.assert_array_equal(shown.pixels, drawn_turned.pixels)
        pivot = (1 - pivot[1], pivot[0])
    np.testing.assert_array_equal(on_stage(sheet.flipped()).pixels, on_stage(sheet, flip_x=True).pixels)


def test_the_pivot_stays_put_through_64_angles():
    picture = solid(15, 11)
    picture[2:5, 9:12] = BLUE
    sheet = fc.Sheet([picture], pivot_px=(10.5, 3.5)).rotations(64)
    for step in range(64):
        ys, xs = np.nonzero(on_stage(sheet, angle=step * 360 / 64).pixels[:, :, 2])
        assert (xs.mean(), ys.mean()) == pytest.approx((20, 20), abs=0.01)
