"""Finding the cuts of a bare sheet. `pytest -s` prints the rates."""

import json
from contextlib import suppress
from pathlib import Path

import composed
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw
from support import solid

import flipcel as fc
from flipcel.formats.common.source import Options
from flipcel.formats.images.bare import guesses
from flipcel.formats.images.still import sliced
from flipcel.pixels.codec import decode
from flipcel.pixels.pieces import pieces_of


def detected(page, name="sheet.png", **options):
    return sliced(page, Options(**options), Path(name)).slicing


def boxes(size, rects, ground=(0, 0, 0, 0)):
    page = solid(*size, ground)
    for number, (x, y, width, height) in enumerate(rects):
        page[y : y + height, x : x + width] = 40 + number * 37 % 200, 200 - number * 23 % 150, 90, 255
    return page


def grid_of(grid, cell, padding, margin=0, spacing=0, ground=(0, 0, 0, 0)):
    pitch = np.add(cell, spacing)
    rects = [(*(margin + pitch * place + padding), *np.subtract(cell, 2 * padding)) for place in np.ndindex(grid)]
    return boxes(pitch * grid - spacing + 2 * margin, rects, ground)


def rate(label, cases):
    """The share of (page, test of its slicing) that pass. An ambiguity is a miss."""
    passed = []
    for page, right in cases:
        try:
            passed.append(right(detected(page)))
        except fc.FlipcelError:
            passed.append(False)
    print(f"\n{label}: {sum(passed)} of {len(passed)}", end=" ")
    return sum(passed) / len(passed)


def is_whole(slicing):
    return slicing.grid == (1, 1)


@pytest.mark.parametrize(
    ("grid", "cell", "padding", "margin", "spacing"),
    [
        ((3, 1), (16, 16), 0, 1, 2),
        ((5, 4), (16, 16), 0, 0, 1),
        ((4, 3), (24, 32), 0, 3, 5),
        ((1, 5), (20, 20), 2, 0, 0),
        ((6, 1), (96, 96), 40, 0, 0),
        ((4, 2), (78, 58), 9, 0, 0),
    ],
)
@pytest.mark.parametrize("ground", [(0, 0, 0, 0), (90, 120, 200, 255)])
def test_cell_margin_and_spacing(grid, cell, padding, margin, spacing, ground):
    found = detected(grid_of(grid, cell, padding, margin, spacing, ground))
    assert (found.grid, found.cell, found.margin, found.spacing) == (grid, cell, margin, spacing)


@pytest.mark.parametrize("ground", [(90, 120, 200, 255), (255, 255, 255, 255), (0, 0, 0, 255)])
def test_a_ground_with_compression_noise(ground):
    page = grid_of((4, 2), (32, 32), 5, ground=ground)
    page[..., :3] = (page[..., :3] + np.random.default_rng(0).integers(-3, 4, (64, 128, 3))).clip(0, 255)
    assert detected(page).grid == (4, 2)


@pytest.mark.parametrize(
    ("size", "rects"),
    [
        pytest.param((16, 32), [(6, 2, 4, 4), (6, 10, 4, 20)], id="a dotted i"),
        pytest.param((32, 64), [(4, 4, 24, 28), (10, 38, 12, 18)], id="a ship and its exhaust"),
        pytest.param((32, 32), [(4, 2, 24, 18), (8, 23, 4, 7), (20, 23, 4, 7)], id="twin exhausts"),
        pytest.param((256, 16), [(2, 2, 252, 12)], id="a long bar"),
        pytest.param((320, 180), [(x * 97 % 319, x * x % 179, 2, 1) for x in range(80)], id="stars"),
        pytest.param((64, 16), [], id="nothing"),
    ],
)
@pytest.mark.parametrize("ground", [(0, 0, 0, 0), (0, 0, 30, 255)])
def test_one_picture_is_one_frame(size, rects, ground):
    assert is_whole(detected(boxes(size, rects, ground)))


def test_a_wallpaper_is_one_frame():
    assert is_whole(detected(np.tile(boxes((16, 16), [(0, 0, 15, 7), (3, 8, 13, 7)], (60, 60, 60, 255)), (4, 6, 1))))


def test_islands_come_in_reading_order_with_their_specks():
    sprites = [(3, 14, 20, 18), (30, 2, 14, 30), (55, 8, 33, 24), (8, 44, 40, 15), (60, 38, 13, 21)]
    found = detected(boxes((100, 64), [*sprites[::-1], (75, 40, 2, 2)]))
    assert found.rects == [*sprites[:4], (60, 38, 17, 21)]
    assert (found.rows, found.found_by) == ([range(3), range(3, 5)], "islands")


@given(arrays(bool, st.tuples(st.integers(1, 12), st.integers(1, 12))).filter(np.any))
def test_pieces_agree_with_a_flood_fill(ink):
    left, expected = set(map(tuple, np.argwhere(ink).tolist())), []
    while left:
        piece = [left.pop()]
        for y, x in piece:
            near = left & {(y + dy - 1, x + dx - 1) for dy, dx in np.ndindex(3, 3)}
            left -= near
            piece += near
        ys, xs = zip(*piece, strict=True)
        expected.append([min(xs), min(ys), max(xs) + 1, max(ys) + 1, len(piece)])
    assert sorted(np.column_stack(pieces_of(ink)).tolist()) == sorted(expected)


@given(arrays(np.uint8, st.tuples(st.integers(1, 24), st.integers(1, 24), st.just(4))), st.integers(1, 5))
def test_any_pixels_give_cuts_that_can_be_pinned_or_a_choice(page, repeats):
    page = np.tile(page, (1, repeats, 1))
    try:
        found = detected(page)
    except fc.FlipcelError as error:
        assert "it could be" in str(error)
    else:
        assert list(detected(page, **found.options).rects) == list(found.rects)


def walker(size, step, shadow=False):
    """An oval on legs, which fills most of a frame. With a shadow, it flies."""
    (width, height), image = size, Image.new("RGBA", size)
    draw, feet = ImageDraw.Draw(image), height * (0.55 if shadow else 0.95)
    draw.ellipse((width * 0.15, 2 + step % 2, width * 0.85, feet * 0.7), "orange", "brown")
    draw.line((width * 0.3 + step % 3, feet, width / 2, feet * 0.6, width * 0.7 - step % 3, feet), "navy", 2)
    if shadow:
        draw.ellipse((width * 0.2, height * 0.8, width * 0.8, height * 0.92), (0, 0, 0, 120))
    return np.asarray(image)


@pytest.mark.parametrize(
    ("cell", "grid", "shadow"),
    [
        ((45, 60), (12, 4), False),
        ((25, 24), (2, 1), False),
        ((25, 24), (6, 2), False),
        ((32, 64), (6, 1), True),
        ((16, 32), (4, 4), True),
        ((48, 48), (4, 1), True),
    ],
)
def test_near_misses_and_shadows(cell, grid, shadow):
    page = composed.laid([walker(cell, step, shadow) for step in range(grid[0] * grid[1])], grid[0]).page
    assert detected(page).options == {"cell": cell}


def test_gaps_that_differ_by_axis_and_a_title_are_found():
    frames = [walker((32, 32), step)[2:31, 4:28] for step in range(15)]
    spaced = composed.laid(frames, 5, (0, 0), (3, 7))
    assert composed.is_cut_rightly(spaced, detected(spaced.page).rects)
    ImageDraw.Draw(band := Image.new("RGBA", (192, 20))).text((2, 2), "The hero", "black")
    page = np.vstack([band, composed.laid([walker((32, 32), step) for step in range(18)], 6).page])
    assert guesses(page)[0] == {"cell": (32, 32), "margin": (0, 20)}


def test_two_likely_readings_are_both_named():
    # Two like discs drift from the middles of two cells into being one picture, and on the way it is a toss-up.
    outcomes = []
    for shift in range(22):
        image = Image.new("RGBA", (192, 128))
        for x in (26 + shift, 122 - shift):
            ImageDraw.Draw(image).ellipse((x, 32, x + 44, 92), "red")
        try:
            outcomes.append(detected(np.asarray(image)).grid)
        except fc.FlipcelError as error:
            outcomes.append(str(error))
    assert (outcomes[0], outcomes[-1]) == ((2, 1), (1, 1))
    assert any("one picture (grid=(1, 1))" in each and "2x1 frames (cell=(96, 128))" in each for each in outcomes)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("Run (32 x 16).png", (32, 16)),
        ("run-32X16.png", (32, 16)),
        ("run_strip4.png", (32, 16)),
        ("run_4x1.png", (32, 16)),
        ("run_128x16.png", (16, 16)),
        ("run_30x30.png", (16, 16)),
        ("run_0x72.png", (16, 16)),
    ],
)
def test_a_size_in_the_name_is_strong_evidence(name, cell):
    assert detected(grid_of((8, 1), (16, 16), 2), name).cell == cell


def test_a_name_cuts_what_the_pixels_cannot():
    found = detected(solid(96, 32), "water (32x32).png")
    assert (found.grid, found.found_by) == ((3, 1), "name")


def test_given_gaps_and_order_guide_detection():
    found = detected(grid_of((4, 2), (20, 20), 2, margin=2, spacing=4), margin=2, spacing=4, order="columns")
    assert (found.cell, found.rects[1]) == ((20, 20), (2, 26, 20, 20))


@pytest.fixture(scope="module")
def entries(corpus):
    return json.loads((corpus / "expected.json").read_bytes())


@pytest.fixture(scope="module")
def grids(corpus, entries):
    return [(decode((corpus / e["file"]).read_bytes()), e) for e in entries if e["kind"] == "sheets" and "cell" in e]


@pytest.fixture(scope="module")
def animations(grids):
    sheets = (sliced(page, Options(e["cell"], margin=e["margin"], spacing=e["spacing"])) for page, e in grids)
    filled = ([frame.pixels for frame in sheet if not frame.empty] for sheet in sheets)
    real = [frames for frames in filled if len(frames) > 2 and max(frames[0].shape) <= 128]
    return real + [composed.shapes(np.random.default_rng(seed)) for seed in range(3)]


def test_real_sheets_cut_as_their_authors_say(grids):
    for page, entry in grids:
        sheet = sliced(page, Options(entry["cell"], margin=entry["margin"], spacing=entry["spacing"]))
        assert len(sheet) == entry["columns"] * entry["rows"], entry["file"]
        assert [n for n, frame in enumerate(sheet) if frame.empty] == entry.get("empty_cells", []), entry["file"]


def test_real_grids_are_found_with_their_names_hidden(grids):
    def same_as(entry):
        truth = (entry["columns"], entry["rows"]), tuple(entry["cell"]), entry["margin"], entry["spacing"]
        return lambda found: (found.grid, found.cell, found.margin, found.spacing) == truth

    assert rate("real grids", ((page, same_as(entry)) for page, entry in grids)) >= 0.9


def test_real_single_pictures_stay_whole(corpus, entries):
    files = {file for entry in entries if entry["kind"] == "atlas" for file in entry.get("references", {}).values()}
    assert rate("real pictures", ((decode((corpus / file).read_bytes()), is_whole) for file in files)) >= 0.95


def test_a_real_packed_sheet_is_cut_into_islands(corpus, entries):
    entry = next(entry for entry in entries if "tanks_spritesheet" in entry["file"])
    assert len(set(fc.load(corpus / entry["file"]).slicing.rects) & set(map(tuple, entry["rects"]))) >= 70


def test_a_real_packed_sheet_whose_sprites_touch_is_still_islands(corpus):
    assert len(fc.load(corpus / "sheets/kenney-alien-ufo/Spritesheets/spritesheet_lasers.png")) == 9


def draws(animations, count=60):
    rng = np.random.default_rng(7)
    return ((animations[rng.integers(len(animations))], rng) for _ in range(count))


@pytest.mark.parametrize(
    ("layout", "ground", "least"),
    [
        ("padded", "clear", 0.9),
        ("round", "clear", 0.9),
        ("round", "flat", 0.9),
        ("round", "noisy", 0.9),
        ("round", "jpeg", 0.9),
        ("spaced", "clear", 0.9),
        ("touching", "clear", 0.85),
        ("uneven", "clear", 0.8),
    ],
)
def test_composed_grids(animations, layout, ground, least):
    def cases():
        for frames, rng in draws(animations):
            page, grid, _ = composed.sheet(frames, layout, rng)
            yield composed.on_ground(page, ground, rng), lambda found, grid=grid: found.grid == grid

    assert rate(f"{layout} on {ground}", cases()) >= least


@pytest.mark.parametrize(
    ("kind", "least"),
    {
        "strip": 0.8,
        "actions": 0.9,
        "shadowed": 0.85,
        "sparks": 0.9,
        "nearly round": 0.9,
        "unlike": 0.8,
        "pair": 0.8,
        "titled": 0.8,
        "gaps by axis": 0.5,
        "two sizes": 0.4,
    }.items(),
)
def test_composed_sheets_of_each_kind(animations, kind, least):
    truths = (composed.KINDS[kind](frames, rng) for frames, rng in draws(animations, 40))
    cases = ((each.page, lambda found, each=each: composed.is_cut_rightly(each, found.rects)) for each in truths)
    assert rate(kind, cases) >= least


@pytest.mark.parametrize("layout", composed.LAYOUTS)
def test_detected_cuts_hold_all_the_art(animations, layout):
    for frames, rng in draws(animations, 40):
        page = composed.sheet(frames, layout, rng)[0]
        with suppress(fc.FlipcelError):
            found, left = detected(page), page[..., 3].copy()
            rim = (found.margin, found.spacing) == (1, 2)  # This may be a copy of each cell's edge.
            for x, y, width, height in found.rects:
                left[y - rim : y + height + rim, x - rim : x + width + rim] = 0
            assert left.max() < 3


def test_a_translucent_colour_is_art_and_not_a_ground():
    assert is_whole(detected(grid_of((3, 7), (12, 8), 0, spacing=4, ground=(60, 60, 60, 40)) // np.uint8([1, 1, 1, 2])))


def test_composed_sheets_with_no_grid(animations):
    pages = (composed.irregular(frames, rng) for frames, rng in draws(animations))
    assert rate("no grid", ((page, lambda found, n=n: len(found.rects) == n) for page, n in pages)) >= 0.7


@pytest.mark.parametrize("kind", composed.SINGLES)
def test_composed_single_pictures(animations, kind):
    pages = (np.ascontiguousarray(composed.single(animations, kind, rng)) for _, rng in draws(animations))
    assert rate(kind, ((page, is_whole) for page in pages)) >= {"texture": 0.8, "trailing": 0.85}.get(kind, 0.95)
