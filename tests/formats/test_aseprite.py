"""The .aseprite reader, on files written here."""

import struct
import tracemalloc

import numpy as np
import pytest
from sprite_files import BLUE, CLEAR, GREEN, RED, art, ase, rgba, write

import flipcel as fc
from flipcel.formats.editors.aseprite_chunks import BLEND_MODES

DOT = rgba([RED])


@pytest.fixture
def load(tmp_path):
    return lambda data, **options: fc.load(write(tmp_path, data, "art.ase"), **options)


def row(frame):
    return [tuple(pixel) for pixel in frame.pixels[0].tolist()]


def test_cels_are_placed_clipped_and_linked(load):
    strip = rgba([RED, GREEN, BLUE])
    frames = [ase.layer(), ase.cel(strip, x=-1)], [ase.link(0, x=2)], [], [ase.cel(strip, x=-9, raw=True)]
    sheet = load(ase.file((3, 1), *frames, ms=[20, 30, 0, 1]))
    assert list(map(row, sheet)) == [[GREEN, BLUE, CLEAR], [CLEAR, CLEAR, RED], [CLEAR] * 3, [CLEAR] * 3]
    assert [frame.duration for frame in sheet] == [0.02, 0.03, 0.07, 0.001]


def test_greyscale(load):
    sheet = load(ase.file((1, 1), [ase.layer(), ase.cel(rgba([(90, 200)]))], depth=16))
    assert row(sheet[0]) == [(90, 90, 90, 200)]


def test_the_clear_index_is_opaque_on_a_background_and_palettes_change_by_frame(load):
    def sheet(flags):
        first = [ase.palette(RED, GREEN), ase.layer(flags=flags), ase.cel(rgba([0, 1]))]
        return load(ase.file((2, 1), first, [ase.palette(BLUE), ase.link(0)], depth=8, clear=1))

    assert list(map(row, sheet(1))) == [[RED, CLEAR], [BLUE, CLEAR]]
    assert row(sheet(9)[0]) == [RED, GREEN]


@pytest.mark.parametrize(("kind", "red"), [(0x04, 63), (0x11, 255)])
def test_old_palettes(load, kind, red):
    palette = ase.chunk(kind, "H5B", 1, 2, 1, 63, 0, 0)
    assert row(load(ase.file((1, 1), [palette, ase.layer(), ase.cel(rgba([2]))], depth=8))[0]) == [(red, 0, 0, 255)]


@pytest.mark.parametrize(("flags", "alpha"), [(0, 128), (1, 64), (3, 32)])
def test_which_opacities_count_depends_on_the_header(load, flags, alpha):
    chunks = [ase.layer(kind=1, opacity=128), ase.layer(level=1, opacity=128), ase.cel(DOT, 1, opacity=128)]
    assert row(load(ase.file((1, 1), chunks, flags=flags))[0]) == [(255, 0, 0, alpha)]


def test_a_composed_group_is_flattened_before_it_fades(load):
    layers = [ase.layer(kind=1, opacity=128), ase.layer(level=1), ase.layer(level=1)]
    sheet = load(ase.file((1, 1), [*layers, ase.cel(DOT, 1), ase.cel(rgba([BLUE]), 2)], flags=3))
    assert row(sheet[0]) == [(0, 0, 255, 128)]


@pytest.mark.parametrize(("z", "top"), [((0, 0), BLUE), ((1, 0), RED), ((0, -1), RED), ((1, 1), BLUE)])
def test_z_index(load, z, top):
    chunks = [ase.layer(), ase.layer(), ase.cel(DOT, z=z[0]), ase.cel(rgba([BLUE]), 1, z=z[1])]
    assert row(load(ase.file((1, 1), chunks))[0]) == [top]


def test_choosing_layers(load):
    layers = [
        ase.layer("body"),
        ase.layer("gear", flags=0, kind=1),
        ase.layer("hat", level=1),
        ase.layer("cape", flags=0, level=1),
        ase.layer("sketch", flags=65),
    ]
    data = ase.file((4, 1), layers + [ase.cel(DOT, layer, x) for x, layer in enumerate([0, 2, 3, 4])])

    def shown(layers):
        return [x for x, pixel in enumerate(row(load(data, layers=layers)[0])) if pixel == RED]

    assert (shown(None), shown(["gear"]), shown("hat"), shown(["body", "gear/cape"])) == ([0], [1], [1], [0, 2])
    with pytest.raises(fc.FlipcelError, match="no layer 'bdy': did you mean 'body'"):
        shown(["bdy"])


# Worked from the W3C's formulas for (200, 100, 50) under (60, 120, 240).
BLENDED = {
    "normal": (60, 120, 240),
    "multiply": (47, 47, 47),
    "screen": (213, 173, 243),
    "overlay": (171, 94, 94),
    "darken": (60, 100, 50),
    "lighten": (200, 120, 240),
    "color_dodge": (255, 189, 255),
    "color_burn": (21, 0, 37),
    "hard_light": (94, 94, 231),
    "soft_light": (177, 96, 105),
    "difference": (140, 20, 190),
    "exclusion": (166, 126, 196),
    "hue": (78, 128, 228),
    "saturation": (215, 95, 35),
    "color": (69, 129, 249),
    "luminosity": (191, 91, 41),
    "addition": (255, 220, 255),
    "subtract": (140, 0, 0),
    "divide": (255, 213, 53),
}


@pytest.mark.parametrize("mode", BLEND_MODES)
def test_blend_modes_act_only_where_there_is_a_backdrop(load, mode):
    top = (60, 120, 240, 255)
    chunks = [ase.layer(), ase.layer(mode=list(BLENDED).index(mode))]
    chunks += [ase.cel(rgba([(200, 100, 50, 255)])), ase.cel(rgba([top, top]), 1)]
    blended, alone = row(load(ase.file((2, 1), chunks))[0])
    assert (blended, alone) == (pytest.approx((*BLENDED[mode], 255), abs=1), top)


def test_tilemaps_with_flips(load):
    tile = art(2, 2)
    codes = [1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29, 1 | 1 << 29 | 1 << 31, 0, 77]
    sheet = load(ase.file((14, 2), [ase.tileset(tile * 0, tile), ase.layer(kind=2), ase.tilemap([codes])]))
    expected = [tile, tile[:, ::-1], tile[::-1], tile.swapaxes(0, 1), np.rot90(tile, -1), tile * 0, tile * 0]
    assert np.array_equal(sheet[0].pixels, np.hstack(expected))


def test_tags(load):
    tags = ase.tags(("go", 0, 2, 2, 2), ("go", 1, 9, 3, 0), ("gone", 5, 6, 0, 0), ("走る", 0, 0, 1, 1))
    sheet = load(ase.file((1, 1), [tags], [], []))
    assert [(clip.name, clip.frames, clip.direction, clip.repeat) for clip in sheet.clips.values()] == [
        ("go", [0, 1, 2], "pingpong", 2),
        ("go 2", [1, 2], "pingpong_reverse", None),
        ("走る", [0], "reverse", 1),
    ]
    assert sheet.default_clip.duration == 0.5


@pytest.mark.parametrize(
    ("name", "key", "pivot"),
    [
        ("hand", (0, 1, 1, 2, 2, 0, 0), (4, 4)),
        ("Pivot", (0, 1, 1, 2, 2, 0, 5), (1, 6)),
        ("origin", (0, 1, 1, 2, 2), (2, 2)),
        ("Slice 1", (0, 0, 0, 8, 8, 4, 8), (4, 8)),
    ],
)
def test_which_slice_gives_the_pivot(load, name, key, pivot):
    assert load(ase.file((8, 8), [ase.slice(name, key)]))[0].pivot == pivot


def test_a_slice_lasts_until_its_next_key(load):
    sheet = load(ase.file((8, 8), [ase.slice("hit", (1, -1, 2, 3, 4), (3, 0, 0, 0, 0))], [], [], []))
    assert [frame.boxes.get("hit") for frame in sheet] == [None, (-1, 2, 3, 4), (-1, 2, 3, 4), None]


def test_user_data_goes_to_its_owner(load):
    vector = struct.pack("<IHHbH", 2, 0, 2, -3, 13) + ase.string("x")
    chunks = [
        ase.properties(on=(1, b"\1"), half=(10, struct.pack("<i", 1 << 15)), at=(14, bytes(8)), mixed=(17, vector)),
        *(ase.tileset(DOT), ase.text("tiles")),
        *(ase.tags(("a", 0, 0, 0, 0), ("b", 0, 0, 0, 0)), ase.text("first"), ase.text("second")),
        *(ase.layer(), ase.text("layer"), ase.cel(DOT), ase.chunk(0x2006, "36x"), ase.text("cel")),
    ]
    sheet = load(ase.file((1, 1), chunks))
    assert sheet.data == {
        "properties": {"on": True, "half": 0.5, "at": [0, 0], "mixed": [-3, "x"]},
        "layers": {"art": {"text": "layer"}},
    }
    assert [clip.data["text"] for clip in sheet.clips.values()] == ["first", "second"]
    assert sheet[0].data == {"cels": {"art": {"text": "cel"}}}


def test_cutting_and_keying(load):
    first = [ase.layer(), ase.cel(rgba([RED, BLUE]))]
    assert list(map(row, load(ase.file((2, 1), first), cell=(1, 1)))) == [[RED], [BLUE]]
    assert row(load(ase.file((2, 1), first), key="red")[0]) == [CLEAR, BLUE]
    moving = load(ase.file((2, 1), first, [ase.link(0)], ms=[20, 30]), grid=(2, 1))
    assert (moving.clips["default_1"].frames, moving.clips["default_1"].duration) == ([1, 3], 0.05)
    with pytest.raises(fc.FlipcelError, match="margin=1 cannot apply"):
        load(ase.file((2, 1), first), margin=1)


def test_a_file_cut_off_anywhere_is_refused(load):
    data = ase.file((2, 2), [ase.layer(), ase.cel(art(2, 2))], [ase.link(0)])
    for length in range(len(data)):
        with pytest.raises(fc.FlipcelError, match=r"art\.ase"):
            load(data[:length])


def test_no_more_is_decompressed_than_is_declared(load):
    data = ase.file((1, 1), [ase.layer(), ase.cel(np.zeros(1 << 24, np.uint8), size=(1, 1))])
    tracemalloc.start()
    assert load(data)[0].empty
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1 << 22


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda side: ase.file((16_384, side), []), 16_384),
        (lambda depth: ase.file((1, 1), [ase.layer(kind=1, level=level) for level in range(depth + 1)]), 64),
        (lambda depth: ase.file((1, 1), [ase.properties(a=(17, b"\1\0\0\0\21\0" * (depth - 1) + bytes(6)))]), 64),
        (
            lambda more: ase.file(
                (1, 1), [ase.layer(), ase.cel(np.zeros((1024, 1024), np.uint8))], *[[ase.link(0)]] * more, depth=8
            ),
            1023,
        ),
        (lambda count: ase.file((1, 1), [ase.slice("a", (9999, 0, 0, 1, 1))] * 1024, *[[]] * (count - 1)), 1024),
        (lambda count: ase.file((1, 1), [ase.tags(*[("a", 0, 1023, 0, 0)] * count)], *[[]] * 1023), 1024),
    ],
    ids=["sprite", "groups", "user data", "cels", "slices", "tags"],
)
def test_limits_just_under_and_over(load, make, limit):
    assert load(make(limit))[0].empty
    with pytest.raises(fc.FlipcelError, match="limit"):
        load(make(limit + 1))
