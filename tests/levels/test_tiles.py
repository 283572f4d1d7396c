"""Tile layers and maps on a stage."""

import tracemalloc

import numpy as np
import pytest
from map_files import D, H, gids, layer, props, speckled, tag, tileset, tmx
from support import solid

import flipcel as fc

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def squares():
    return fc.Sheet([solid(8, 8, color) for color in (RED, GREEN, BLUE)])


def color_at(stage, x, y):
    return tuple(stage.render()[y, x])


def test_a_grid_is_drawn_from_its_top_left_and_a_write_shows():
    stage = fc.Stage(32, 32)
    tiles = stage.add_tiles(squares(), [[0, -1], [1, 2]], x=3, y=5)
    assert [color_at(stage, *each) for each in [(3, 5), (2, 5), (11, 5), (18, 20), (19, 20)]] == [
        RED,
        (0,) * 4,
        (0,) * 4,
        BLUE,
        (0,) * 4,
    ]
    assert [tiles.at(*each) for each in [(3, 5), (2.9, 5), (11, 5), (18.9, 20.9), (19, 20)]] == [0, -1, -1, 2, -1]
    assert tiles.at(np.array([3, 11, np.nan, 99]), 13).tolist() == [1, 2, -1, -1]
    assert (tiles.bounds, tiles.cell_at(11, 5), tiles.center_of(1, 0)) == ((3, 5, 16, 16), (0, 1), (7, 17))
    tiles.grid[0, 1] = 1
    assert color_at(stage, 11, 5) == GREEN
    tiles.grid += 0
    np.putmask(tiles.grid, tiles.grid == 1, 2)
    assert color_at(stage, 11, 5) == BLUE


@pytest.mark.parametrize("grid", [[0, 1], [[3]], [[-2]], [[0.5]], [[0], [0, 1]], [["a"]], None])
def test_a_bad_grid_is_refused(grid):
    with pytest.raises(fc.FlipcelError):
        fc.Stage(8, 8).add_tiles(squares(), grid)


def test_bad_writes_are_refused():
    tiles = fc.Stage(8, 8).add_tiles(squares(), [[0, 1]])
    with pytest.raises(fc.FlipcelError, match="no tile 3"):
        tiles.grid[0][1] = 3
    with pytest.raises(AttributeError):
        tiles.oneway = True
    assert tiles.grid.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "write",
    [
        lambda grid: grid.__setitem__((1, 0), 0),
        lambda grid: grid[::-1].T[0].__setitem__(0, 0),
        lambda grid: grid[1:].fill(0),
        lambda grid: grid.__setitem__(grid == 0, 0),
    ],
)
def test_a_write_clears_flips_and_leaves_the_map_as_it_was(opened, write):
    source, stage = opened(tmx(tileset(), layer([[2 | H], [1 | H | D]]))), fc.Stage(8, 16)
    level = stage.add_map(source)
    before = stage.render()
    assert level["ground"].grid.tolist() == [[1], [0]]
    write(level["ground"].grid)
    assert np.array_equal(stage.render(), np.vstack([before[:8], speckled(48, 32)[:8, :8]]))
    level.remove()
    assert not stage.render().any() and not len(stage.sprites)
    stage.add_map(source)
    assert np.array_equal(stage.render(), before)


def test_animated_tiles_follow_the_stages_clock():
    sheet, stage = squares(), fc.Stage(8, 8)
    sheet.add_clip("0", [0, 1, 2], ms=100)
    tiles, seen = stage.add_tiles(sheet, [[0]]), []
    for stage.speed in 1, 0, 2, 1:
        stage.advance(0.1)
        seen.append(color_at(stage, 0, 0))
    assert (seen, tiles.at(0, 0)) == ([GREEN, GREEN, RED, GREEN], 0)


@pytest.mark.parametrize("smooth", [False, True])
def test_no_line_shows_between_tiles_at_any_zoom(smooth):
    stage = fc.Stage(200, 120, smooth=smooth)
    stage.add_tiles(squares(), np.zeros((60, 60), int), x=-100, y=-100)
    for stage.camera.zoom in 1.37, 0.7, 2.5, 1:
        stage.camera.x = 10.5
        assert (stage.render() == RED).all()


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
@pytest.mark.parametrize("axis", "xy")
def test_any_view_is_a_part_of_the_whole_and_cells_are_found(opened, orientation, axis):
    cells = gids(1, (0, D), (14, 14), highest=4)
    shape = {"orientation": orientation, "staggeraxis": axis, "hexsidelength": 4, "width": 14, "height": 14}
    source = opened(tmx(tileset(tag("tileoffset", x=-5, y=3), size=(20, 16)), layer(cells), cell=(12, 8), **shape))
    whole, part = fc.Stage(200, 140), fc.Stage(21, 17)
    tiles = whole.add_map(source, x=9, y=14)["ground"]
    part.add_map(source, x=9, y=14)
    for x, y in np.random.default_rng(0).integers(0, (170, 120), (12, 2)):
        part.camera.x, part.camera.y = x, y
        assert np.array_equal(part.render(), whole.render()[y : y + 17, x : x + 21])
    dot = whole.add_rect(1, 1, pivot=(0, 0), scale=0.5)
    for cell in np.ndindex(4, 4):
        x, y = tiles.center_of(*cell)
        assert {tiles.cell_at(x + dx, y + dy) for dx, dy in [(0, 0), (2.5, 0), (-2.5, 1), (0, -3.5), (0, 3.5)]} == {
            cell
        }
        dot.x, dot.y = x, y
        assert tiles.cells_hit_by(dot) == [cell] * bool(cells[cell])


def test_cost_follows_the_view_and_memory_is_small():
    stage, grid = fc.Stage(80, 80), np.zeros((2000, 2000), np.uint8)
    stage.add_tiles(squares(), grid[:1]).remove()
    tracemalloc.start()
    tiles = stage.add_tiles(squares(), grid, x=-4000, y=-4000)
    tiles.grid[0, 0] = 1
    assert len(stage.draw_list().frame) <= 16 * 16  # Ten cells a side show, and they go by blocks of four.
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 3 * grid.size


def test_sprites_go_in_front_of_a_map_or_between_its_layers(opened):
    text = tmx(
        tileset(),
        layer([[1]], name="below"),
        tag("group", layer([[2]], name="above"), name="roofs"),
        backgroundcolor="#ff0000ff",
    )
    stage = fc.Stage(8, 8)
    level = stage.add_map(opened(text))
    box, above = stage.add_rect(8, 8, RED, pivot=(0, 0)), speckled(48, 32)[:8, 8:16]
    assert (stage.render() == RED).all() and stage.background == BLUE
    box.z = level["below"].z
    assert np.array_equal(stage.render(), np.where(above[:, :, 3:], above, RED))
    assert level["roofs/above"] is level["above"]
    with pytest.raises(fc.FlipcelError, match="did you mean 'below'"):
        level["belov"]
    other = fc.Stage(8, 8, background=GREEN)
    other.add_map(opened(text))
    assert other.background == GREEN


def test_a_background_goes_with_its_map_unless_the_game_chose_it(opened):
    red, blue = (opened(tmx(backgroundcolor=color)) for color in ("#ff0000", "#0000ff"))
    stage = fc.Stage(8, 8)
    first, second = stage.add_map(red), stage.add_map(blue)
    assert stage.background == RED
    first.remove()
    assert stage.background == BLUE
    second.remove()
    assert stage.background == (0, 0, 0, 0)
    stage.add_map(blue)
    stage.clear()
    third = stage.add_map(red)
    assert stage.background == RED
    stage.background = "red"
    third.remove()
    stage.add_map(blue)
    assert stage.background == RED


def test_sprites_sort_among_tall_tiles_and_over_flat_ones():
    stage = fc.Stage(8, 32)
    stage.sort_by_y = True
    tiles = stage.add_tiles(fc.Sheet([solid(8, 8, GREEN), solid(8, 16, BLUE)]), [[0], [0], [1], [0]])
    hero = stage.add_rect(8, 12, RED, pivot=(0, 1), y=20)
    assert color_at(stage, 0, 14) == BLUE
    hero.y = 26
    assert (color_at(stage, 0, 15), color_at(stage, 0, 25)) == (RED, RED)
    tiles.upright = True
    assert color_at(stage, 0, 25) == GREEN


def test_hits_on_tiles_and_objects(opened):
    slope = tag("objectgroup", tag("object", tag("polygon", points="0,8 8,0 8,8"), x=0, y=0))
    things = tag("object", name="exit", x=100, y=0, width=8, height=8) + tag(
        "object", tag("point"), name="dot", x=120, y=4
    )
    text = tmx(
        tileset(tag("tile", slope, id=1) + tag("tile", props(solid=False), id=2)),
        layer([[1, 0, 2, 3, 0]], visible=0),
        tag("objectgroup", things, name="things"),
    )
    stage = fc.Stage(8, 8)
    level = stage.add_map(opened(text))
    dots = stage.add_many(fc.Sheet([solid(2, 2)]), x=[4, 9, 18, 22, 28, 104, 120, 300], y=[4, 4, 2, 6, 4, 4, 4, 4])
    for thing, expected in (
        (level["ground"], [0, 3, 4]),
        (level.find("exit")[0], [5]),
        (level["things"], [5, 6]),
        (level.find("dot"), [6]),
        (level.find("none"), []),
        ([level["ground"], *level.find("dot")], [0, 3, 4, 6]),
        ([each for each in level.objects if each.w], [5]),
    ):
        assert np.flatnonzero(dots.hits(thing)).tolist() == fc.hits(dots, thing)[0].tolist() == expected
        assert [at for at, dot in enumerate(dots) if dot.hits(thing)] == expected
    with pytest.raises(fc.FlipcelError, match="group sprites with"):
        dots[0].hits([dots[1]])
    level.remove()
    assert not dots.hits(level["ground"]) and not dots.hits(level["things"]) and not dots[5].hits(level.find("exit")[0])


def test_debug_outlines_only_the_edge_of_what_is_moved_against():
    stage = fc.Stage(64, 64)
    stage.add_tiles(squares(), [[0]], x=48, y=48)
    ground = stage.add_tiles(squares(), np.zeros((3, 3), int), x=8, y=24)
    stage.add_rect(2, 2, x=-50).move(0, 0, against=ground)
    plain, stage.debug = stage.render(), True
    marked = (stage.render() != plain).any(axis=2)
    assert marked[24, 12:32].all() and marked[47, 8:32].all()
    assert not marked[28:47, 12:31].any() and not marked[52:, 52:].any()


def test_a_layer_follows_its_sheet():
    sheet, stage = squares(), fc.Stage(8, 8)
    tiles, box = stage.add_tiles(sheet, [[0, 1]]), stage.add_rect(2, 2, x=4, y=-9, visible=False)
    tiles.set_solid(1, False)
    assert color_at(stage, 0, 0) == RED
    sheet.add_clip("0", [2])
    sheet.add_box("solid", (0, 5, 8, 3), frames=0)
    box.move(0, 20, against=tiles)
    assert (color_at(stage, 0, 0), box.y) == (BLUE, 4)
    assert not box.move(9, 0, against=tiles)
