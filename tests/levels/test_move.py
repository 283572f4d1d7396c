"""`move`, as a game uses it."""

from contextlib import suppress

import numpy as np
import pytest
from map_files import H, layer, props, tag, tileset, tmx
from support import solid

import flipcel as fc
from flipcel import kernels
from flipcel.stage.solids import many

SLOPES = {
    "/": [(0, 16), (16, 0), (16, 16)],
    ">": [(0, 0), (16, 16), (0, 16)],
    "a": [(0.2, 15.7), (16, 8.2), (16, 16)],
    "b": [(0, 7.8), (15.8, 0.3), (16, 16), (0.1, 16)],
    "!": [(10, 16), (16, 0), (16, 16)],
}
MARKS = ".#=" + "".join(SLOPES)


def world(*rows):
    stage = fc.Stage(64, 64)
    tiles = stage.add_tiles(fc.Sheet([solid(16, 16)] * 7), [[MARKS.index(mark) - 1 for mark in row] for row in rows])
    tiles.set_solid(1, one_way=True)
    for mark, points in SLOPES.items():
        tiles.set_solid(MARKS.index(mark) - 1, points)
    return stage, tiles


def sides(contact):
    return {side for side in ("floor", "ceiling", "left", "right") if np.all(getattr(contact, side))}


@pytest.fixture(params=["sprite", "arrays", "compiled"])
def box(request, monkeypatch):
    """Adds a box whose place is the middle of its foot: alone, or as two that move as a large swarm does."""
    monkeypatch.setattr(many, "FEW", 0)
    monkeypatch.setattr(many, "WORTH_COMPILING", 0)

    def add(stage, x, y, size=(8, 8)):
        sheet = fc.Sheet([solid(*size)], pivot=(0.5, 1))
        return stage.add(sheet, x=x, y=y) if request.param == "sprite" else stage.add_many(sheet, count=2, x=x, y=y)

    with kernels.mode("wait" if request.param == "compiled" else "off"):
        yield add


def place(handle):
    return np.ravel(handle.x)[0], np.ravel(handle.y)[0]


def test_a_box_slides_along_a_floor_without_catching(box):
    stage, tiles = world("." * 9, "#" * 9)
    hero = box(stage, 4.25, 16)
    for step in range(1, 100):
        assert sides(hero.move(1.25, 0.3, against=tiles)) == {"floor"}
        assert place(hero) == (4.25 + step * 1.25, 16)


def test_nothing_tunnels(box):
    stage, tiles = world("....#....")
    hero = box(stage, -3000, 12)
    assert sides(hero.move(5000, 0, against=tiles)) == {"right"} and place(hero) == (60, 12)
    assert sides(hero.move(0, 0, against=tiles)) == {"right"}
    hero.x, hero.y = 72 - 1000, 8 - 1000
    hero.move(1010, 1010, against=tiles)
    assert place(hero)[1] == 0 or place(hero)[0] == 60


def test_a_box_fits_a_shaft_of_its_own_width(box):
    stage, tiles = world("#.#", "#.#", "###")
    hero = box(stage, 24, -5, (16, 16))
    assert sides(hero.move(0, 100, against=tiles)) == {"floor", "left", "right"} and place(hero) == (24, 32)


def test_turning_and_a_wider_frame_change_nothing():
    stage, tiles = world("..#", "###")
    narrow = np.pad(solid(6, 8), [(0, 0), (8, 6), (0, 0)])
    sheet = fc.Sheet([narrow, solid(20, 8)], pivot=(0.5, 1))
    sheet.add_clip("idle", [0])
    sheet.add_clip("attack", [1])
    hero = stage.add(sheet, x=10, y=16)
    hero.move(50, 0, against=tiles)
    hero.face(-1)
    hero.play("attack")
    assert sides(hero.move(0, 1, against=tiles)) == {"floor", "right"} and place(hero) == (28, 16)
    hero.move(-1, 1, against=tiles)
    assert hero.x == 27


def test_a_named_box_mirrors_and_scales(box):
    stage, tiles = world("..#")
    hero = box(stage, 0, 12)
    next(each for each in stage.sheets if len(each) == 1).add_box("toe", (4, 6, 3, 2))
    for hero.scale, hero.flip_x, x in (1, False, 29), (2, False, 26), (2, True, 32):
        hero.x = 0
        hero.move(99, 0, against=tiles, box="toe")
        assert place(hero) == (x, 12)
    with pytest.raises(fc.FlipcelError, match="'toe'"):
        hero.move(0, 0, against=tiles, box="tow")


def test_a_frame_with_odd_sides_is_drawn_flush():
    stage, tiles = world("#.#", "###")
    hero = stage.add_rect(5, 7, x=24, y=4)
    for dx, left in (99, 27), (-99, 16):
        hero.move(dx, 0, against=tiles), hero.move(0, 99, against=tiles)
        assert hero.bounds == (left, 9, 5, 7) and not hero.hits(tiles)


def test_one_way_platforms(box):
    stage, tiles = world("...", ".=.", "...", "###")
    hero = box(stage, 0, 28)
    assert not hero.move(24, 0, against=tiles) and not hero.move(0, 19, against=tiles)
    assert not hero.move(0, -40, against=tiles) and place(hero) == (24, 7)
    assert sides(hero.move(0, 30, against=tiles)) == {"floor"} and place(hero) == (24, 16)
    assert not hero.move(0, 0.2, against=tiles, drop=True)
    hero.move(0, 99, against=tiles)
    assert place(hero) == (24, 48)


@pytest.mark.parametrize("speed", [0.4, 1.5, 4, 11, -0.7, -1.5, -11])
def test_a_walker_keeps_to_slopes_and_to_its_speed(box, speed):
    stage, tiles = world("..../#>.......", ".../###>.ab>..", "##############")
    hero = box(stage, start := 24 if speed > 0 else 204, 32)
    heights = []
    for step in range(1, int(185 / abs(speed)) + 1):
        assert np.all(hero.move(speed, 0.17, against=tiles).floor)
        assert place(hero)[0] == pytest.approx(start + step * speed)
        heights.append(place(hero)[1])
    assert (min(heights), heights[-1]) == (0, 32)


def test_a_walker_stands_still_on_a_slope_and_jumps_and_walks_off_ledges_freely(box):
    stage, tiles = world("./#.", "####")
    hero = box(stage, 20, 0)
    assert sides(hero.move(0, 30, against=tiles)) == {"floor"} and place(hero) == (20, 8)
    assert not hero.move(-1, -3, against=tiles) and place(hero) == (19, 5)
    hero.x, hero.y = 51, 0
    assert not np.any(hero.move(2, 0.25, against=tiles).floor) and place(hero) == (53, 0.25)


def test_a_steep_slope_is_a_wall_to_slide_down(box):
    stage, tiles = world(".!#", "###")
    hero = box(stage, 26, 0)
    hero.move(0, 30, against=tiles)
    assert sides(hero.move(3, 1, against=tiles)) == {"floor", "right"} and place(hero) == pytest.approx((22, 16))


@pytest.mark.parametrize(("start", "end"), [((24, 35), (24, 32)), ((18, 34), (20, 32)), ((3, 20), (-4, 20))])
def test_a_box_inside_a_solid_leaves_the_shortest_way(box, start, end):
    stage, tiles = world("#..", "#..", "###")
    hero = box(stage, *start)
    hero.move(0, 0, against=tiles)
    assert place(hero) == end


@pytest.mark.parametrize("kind", ["sprite", "swarm", "tiles", "one way"])
@pytest.mark.parametrize("velocity", [(2, 0), (-1.5, 3), (0.25, -3)])
def test_a_platform_carries_its_rider(box, kind, velocity):
    stage, sheet = fc.Stage(8, 8), fc.Sheet([solid(32, 4)], pivot=(0, 0))
    adders = {"tiles": lambda: stage.add_tiles(sheet, [[0]]), "swarm": lambda: stage.add_many(sheet, x=[0, 500])}
    lift, hero = adders.get(kind, lambda: stage.add(sheet))(), box(stage, 10, 0)
    solids = {"against": [], "one_way": lift} if kind == "one way" else {"against": lift}
    for _ in range(21):
        assert sides(hero.move(0, 0.2, **solids)) == {"floor"}
        lift.x, lift.y = lift.x + velocity[0], lift.y + velocity[1]
    assert place(hero) == pytest.approx((10 + 20 * velocity[0], 20 * velocity[1]))


def test_a_rider_is_drawn_on_a_tweened_platform_and_keeps_its_own_pace(box):
    stage = fc.Stage(8, 8)
    lift, hero = stage.add_rect(99, 4, pivot=(0, 0)), box(stage, 10, 0)
    lift.tween(1, x=17, y=-23)
    for step in range(1, 30):
        hero.move(1.25, 0.2, against=iter([lift]))
        stage.advance(1 / 30)
        assert place(hero) == pytest.approx((10 + step * 1.25 + lift.x, lift.y))


def test_a_rising_platform_catches_a_faller_and_a_wall_stops_a_rider(box):
    stage, tiles = world("...#")
    lift, hero = stage.add_rect(64, 2, pivot=(0, 0), y=16), box(stage, 40, 14)
    hero.move(0, 1, against=tiles, one_way=lift)
    lift.y -= 4
    assert sides(hero.move(0, 1, against=tiles, one_way=lift)) == {"floor"} and place(hero) == (40, 12)
    lift.x += 10
    hero.move(0, 1, against=tiles, one_way=lift)
    assert place(hero) == (44, 12)


def test_touches_name_the_tiles_and_sprites():
    stage, tiles = world("##", "..")
    hero, foes = stage.add_rect(8, 16, x=16, y=24), stage.add_many(fc.Sheet([solid(8, 8)]), x=[99, 16], y=36)
    touches = hero.move(0, 0, against=[tiles, foes]).touches
    assert [each[1:] for each in touches] == [
        ("ceiling", tiles, (0, 0)),
        ("ceiling", tiles, (0, 1)),
        ("floor", foes[1], None),
    ]
    assert [(each.sprite, each.solid) for each in foes.move(0, -1, against=hero).touches] == [(foes[1], hero)]


def test_a_body_follows_the_scale_and_the_default_clip_from_move_to_move():
    stage, tiles = world("....", "....", "....", "####")
    short = solid(8, 8)
    short[6:] = 0
    hero = stage.add(sheet := fc.Sheet([solid(8, 8), short]), x=30)

    def landing(scale):
        hero.y, hero.scale = 12, scale
        assert hero.move(0.0, 60.0, against=tiles).floor
        return hero.y

    assert [landing(scale) for scale in (1, 2, 2, 3, 1)] == [44, 40, 40, 36, 44]
    sheet.add_clip("crouch", [1])
    assert [landing(scale) for scale in (1, 2)] == [46, 44]


def test_a_swarm_blocks_itself_and_skips_its_removed_members():
    stage, tiles = world(".", ".", "#")
    crates = stage.add_many(fc.Sheet([solid(8, 8)]), x=8, y=[20, 0, -20])
    crates[2].remove()
    assert crates.move(0, 50, against=[tiles, crates]).floor.tolist() == [True, True, False]
    assert crates.y[:2].tolist() == [28, 20]
    assert crates.move([40, 0, 0], 0, against=tiles).floor.tolist() == [False] * 3 and crates.x[0] == 48


def test_solids_from_a_map(opened, box):
    ramp = tag("objectgroup", tag("object", tag("polygon", points="0,8 8,0 8,8"), x=0, y=0))
    half = tag("objectgroup", tag("object", x=0, y=4, width=8, height=4))
    tiles = [tag("tile", each, id=at) for at, each in enumerate([ramp, half, props(oneWay=True), props(solid=False)])]
    things = (
        tag("object", x=40, y=3, width=8, height=1)
        + tag("object", gid=2, x=48, y=8)
        + tag("object", tag("point"), x=58, y=0)
    )
    layers = (
        layer([[1, 1 | H, 2, 3, 4]]),
        tag("objectgroup", things, name="walls", visible=0),
        layer([[5]], inside=props(one_way=True), name="planks"),
    )
    stage = fc.Stage(8, 8)
    level = stage.add_map(opened(tmx(tileset("".join(tiles)), *layers)))
    hero, landed = box(stage, 0, 0, (2, 2)), []
    for hero.x in range(2, 64, 8):
        hero.y = -10
        hero.move(0, 30, against=[level["ground"], level["walls"]])
        landed.append(place(hero)[1])
    assert landed == [5, 1, 4, 0, 20, 3, 4, 20]
    for hero.x, name in (26, "ground"), (4, "planks"):
        hero.y = 20
        assert not hero.move(0, -30, against=level[name])
    level.objects[1].sprite.remove()
    hero.x = 50
    assert not hero.move(0, 30, against=level["walls"]) and place(hero) == (50, 20)


def test_what_move_refuses(opened, box):
    stage, tiles = world("#")
    hero, slanted = box(stage, 0, 0), stage.add_map(opened(tmx(tileset(), layer([[1]]), orientation="isometric")))
    for dx, against in [
        (np.nan, tiles),
        (np.inf, tiles),
        ("a", tiles),
        (1, 7),
        (1, slanted),
        (1, slanted["ground"]),
        (1, world("#")[1]),
    ]:
        with pytest.raises(fc.FlipcelError):
            hero.move(dx, 0, against=against)
    assert place(hero) == (0, 0)


def test_shapes_that_are_drawn_in_pieces_move_too():
    stage, tiles = world(".", "#")
    ball, line = stage.add_circle(4, "red", x=8), stage.add_line([(0, 0), (6, 0)], "red", width=2, x=4)
    assert fc.Sprites([ball, line]).move(0, 99, against=tiles).floor.all() and (ball.y, line.y) == (12, 15)
    assert line.move(0, 1, against=tiles).floor
    with pytest.raises(fc.FlipcelError, match="no picture"):
        stage.add_group().move(0, 1, against=tiles)


def test_numpy_numbers_do_not_round_the_place_and_nan_is_always_refused():
    stage, tiles = world("....", "....", "####")
    hero = stage.add(fc.Sheet([solid(8, 8)], pivot=(0.5, 1)), x=20.123456789, y=32)
    for _ in range(3):
        assert hero.move(np.float32(0), np.float32(1), against=tiles).floor and hero.x == 20.123456789
    with pytest.raises(fc.FlipcelError, match="cannot move"):
        hero.move(0.0, np.nan, against=tiles)


@pytest.mark.parametrize("many", [False, True])
def test_a_sprite_that_stops_others_is_as_it_is_now(many):
    stage = fc.Stage(8, 8)
    art, hero = fc.Sheet([solid(8, 8), solid(16, 8)]), stage.add(fc.Sheet([solid(2, 2)]))
    wall = stage.add_many(art, x=[50, 90]) if many else stage.add(art, x=50)
    for name, value, stop in ("y", 0, 45), ("frame", 1, 41), ("scale", 2, 33), ("x", 60, 43), ("visible", False, 70):
        hero.x = 0
        setattr(wall, name, value)
        hero.move(70, 0, against=[wall])
        assert hero.x == stop
    wall.remove()
    other, hero.x = stage.add(art, x=50), 0
    assert [each.solid for each in hero.move(70, 0, against=other).touches] == [other]


def test_a_rider_is_drawn_on_tweened_tiles(box):
    stage, tiles = world("..", "##")
    hero = box(stage, 10, 16)
    tiles.tween(1, y=-30)
    for _ in range(9):
        hero.move(0, 0.2, against=tiles)
        stage.advance(0.1)
        assert place(hero)[1] == pytest.approx(tiles.y + 16)


def test_a_giant_is_pushed_out_of_a_great_many_tiles():
    stage, tiles = world(*["#" * 90] * 90)
    giant = stage.add(fc.Sheet([solid(8, 8)]), x=700, y=600, scale=100)
    assert giant.move(0, 0, against=tiles).floor and (giant.x, giant.y) == (700, -400)


def test_a_wrong_number_that_numpy_writes_past_the_checks_stops_nothing(box):
    stage, tiles = world("##")
    tiles.grid.flat[:] = 999, -7
    assert not box(stage, 16, -1).move(0, 30, against=tiles)


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e-300, 0])
@pytest.mark.parametrize("name", ["x", "scale", "parallax"])
def test_time_passes_and_debug_draws_whatever_the_numbers_are(name, value, box):
    for which in range(3):
        stage, tiles = world("..", "##")
        hero, stage.debug = box(stage, 10, 16), True
        lift = stage.add_rect(20, 4, y=16, pivot=(0, 0))
        hero.move(0, 1, against=[lift, tiles])
        with suppress(fc.FlipcelError):
            setattr((tiles, hero, lift)[which], name, value)
        stage.advance(0.1)
        assert stage.render().shape == (64, 64, 4)


def test_a_swarm_that_loses_members_leaves_no_trail_of_solids():
    stage = fc.Stage(8, 8)
    hero, crates = stage.add_rect(2, 2), stage.add_many(fc.Sheet([solid(8, 8)]), x=np.arange(200) * 0.1 + 10)
    for crate in list(crates):
        hero.move(0, 0, against=crates)
        crate.remove()
    assert len(stage._scene.last_solids) + len(stage._scene.obstacles) < 100


def test_single_moves_see_each_change_to_a_long_list_of_sprites():
    stage = fc.Stage(8, 8)
    hero, posts = stage.add_rect(2, 2), [stage.add(fc.Sheet([solid(2, 2)]), x=50 + 9 * at) for at in range(20)]
    for name, value, stop in ("y", 0, 48), ("x", 40, 38), ("scale", 3, 36), ("visible", False, 57):
        setattr(posts[0], name, value)
        for seconds in 0, 0, 0.1:
            stage.advance(seconds)
            hero.x = 0
            assert hero.move(99, 0, against=posts).right and hero.x == stop
