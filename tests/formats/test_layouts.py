"""LPC's and RPG Maker's character sheets."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import flipcel as fc

CLASSIC = [7] * 4 + [8] * 4 + [9] * 4 + [6] * 4 + [13] * 4 + [6]
EXPANDED = [*CLASSIC, 6, *(count for count in (2, 5, 3, 3, 8, 2, 13, 6) for _ in range(4))]


def figure(draw, x, y, row, column, side=64):
    """Its colour tells the row and the column that it was drawn for."""
    draw.ellipse((x + side * 0.3, y + side * 0.2, x + side * 0.7, y + side * 0.95), (row, column, 200, 255))


def poses(sheet, clip):
    frames = [sheet[number] for number in sheet.clips[clip].frames]
    return [tuple(each.pixels[each.size[1] // 2, each.size[0] // 2, :2].tolist()) for each in frames]


def lpc(path, counts, *blocks):
    """Each block is a cell's side, the first row of its action, and the columns of that which it shows."""
    width = max([832, *(side * len(columns) for side, _, columns in blocks)])
    image = Image.new("RGBA", (width, 64 * len(counts) + sum(4 * side for side, _, _ in blocks)))
    draw, top = ImageDraw.Draw(image), 64 * len(counts)
    for row, count in enumerate(counts):
        for column in range(count):
            figure(draw, 64 * column, 64 * row, row, column)
    for side, first, columns in blocks:
        for row, place in np.ndindex(4, len(columns)):
            x, y = side * place + side // 2, top + side * row + side // 2
            draw.line((x, y, x + 0.45 * side * np.cos(row + place), y + 0.45 * side * np.sin(row + place)), "white", 3)
            figure(draw, x - 32, y - 32, first + row, columns[place])
        top += 4 * side
    image.save(path, compress_level=1)
    return path


def test_a_classic_lpc_sheet_is_recognised_and_faces(tmp_path):
    sheet = fc.load(lpc(tmp_path / "a.png", CLASSIC))
    assert (sheet.slicing.options, sheet.slicing.found_by, len(sheet)) == ({"layout": "lpc"}, "layout", 13 * 21)
    assert poses(sheet, "walk_left") == [(9, column) for column in range(1, 9)]
    assert (poses(sheet, "idle_up"), sheet.default_clip.name, sheet.clips["hurt"].repeat) == ([(8, 0)], "idle_down", 1)
    hero = fc.Stage(64, 64).add(sheet, "walk")
    hero.face(1, 0)
    hero.play("slash")
    assert (hero.frame, hero.flip_x) == (15 * 13, False)
    assert "walk_left" not in fc.load(tmp_path / "a.png", cell=(64, 64)).clips


@pytest.mark.parametrize("rows", [21, 46, 54])
@pytest.mark.parametrize(
    "blocks",
    [
        {"slash_oversize": (192, 12, range(6))},
        {"walk_128": (128, 8, range(9))},
        {"slash_reverse_oversize": (192, 12, range(5, -1, -1)), "thrust_oversize": (192, 4, range(8))},
        {"slash_128": (128, 12, range(6)), "tool_rod": (128, 4, [0, 1, 2, 3, 4, 5, 4, 4, 4, 5, 4, 2, 3])},
    ],
    ids=lambda blocks: "+".join(blocks),
)
def test_larger_rows_under_an_lpc_sheet(tmp_path, rows, blocks):
    sheet = fc.load(lpc(tmp_path / "a.png", EXPANDED[:rows], *blocks.values()), pivot=(0.5, 1))
    assert ("run_down" in sheet.clips, "halfslash_up" in sheet.clips) == (rows > 21, rows > 46)
    for name, (side, first, columns) in blocks.items():
        assert poses(sheet, f"{name}_right") == [(first + 3, column) for column in columns][name == "walk_128" :]
        assert sheet[sheet.clips[f"{name}_up"].frames[0]].pivot == (side / 2, side / 2 + 32)


def test_a_doubtful_lpc_sheet_needs_the_option(tmp_path):
    assert fc.load(lpc(tmp_path / "full.png", [13] * 21)).slicing.layout is None
    path = lpc(tmp_path / "shield.png", [0] * 8 + [9] * 4 + [0] * 9)
    assert fc.load(path).slicing.layout is None
    assert {name.split("_")[0] for name in fc.load(path, layout="lpc").clips if "_" in name} == {"idle", "walk"}


@pytest.mark.parametrize(
    ("name", "count", "clip"), [("a", 9, "walk"), ("run", 8, "run"), ("halfslash", 6, "halfslash")]
)
def test_one_lpc_action_alone(tmp_path, name, count, clip):
    sheet = fc.load(lpc(tmp_path / f"{name}.png", [count] * 4), layout="lpc")
    assert poses(sheet, f"{clip}_down")[-1] == (2, count - 1)


def walkers(path, columns, rows, side=48):
    image = Image.new("RGBA", (columns * side, rows * side))
    for row, column in np.ndindex(rows, columns):
        figure(ImageDraw.Draw(image), column * side, row * side, row, column, side)
    path.parent.mkdir(exist_ok=True, parents=True)
    image.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "grid", "layout", "clip", "expected"),
    [
        ("$hero.png", (3, 4), None, "walk_left", [(1, 0), (1, 1), (1, 2), (1, 1)]),
        ("!$door.png", (3, 4), None, "idle_up", [(3, 1)]),
        ("img/characters/Actor1.png", (12, 8), None, "idle6_right", [(6, 4)]),
        ("Actor1.png", (12, 8), "rpgmaker", "walk4_down", [(0, 9), (0, 10), (0, 11), (0, 10)]),
        ("hero.png", (3, 4), "rpgmaker", "idle_right", [(2, 1)]),
        ("hero.png", (4, 4), "rpgmaker_xp", "walk_up", [(3, 0), (3, 1), (3, 2), (3, 3)]),
        ("Chara1.png", (12, 8), "rpgmaker_2000", "idle5_down", [(6, 1)]),
    ],
)
def test_rpg_maker(tmp_path, name, grid, layout, clip, expected):
    sheet = fc.load(walkers(tmp_path / name, *grid), layout=layout)
    assert (sheet.slicing.grid, poses(sheet, clip)) == (grid, expected)


@pytest.mark.parametrize(("name", "grid"), [("hero.png", (3, 4)), ("tiles.png", (12, 8)), ("$5.png", (1, 1))])
def test_a_doubtful_rpg_maker_sheet_is_a_plain_one(tmp_path, name, grid):
    slicing = fc.load(walkers(tmp_path / name, *grid)).slicing
    assert (slicing.layout, slicing.grid) == (None, grid)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layout": "rpg maker"}, "did you mean 'rpgmaker'"),
        ({"layout": "lpc"}, "100x50 px are not an LPC sheet"),
        ({"layout": "rpgmaker"}, "100x50 px do not divide into the 3x4"),
        ({"layout": "lpc", "cell": (8, 8)}, "cell and layout"),
        ({"layout": "lpc", "margin": 1}, "margin=1 cannot apply"),
    ],
)
def test_a_layout_that_does_not_fit(tmp_path, options, message):
    with pytest.raises(fc.FlipcelError, match=message):
        fc.load(walkers(tmp_path / "a.png", 2, 1, 50), **options)
