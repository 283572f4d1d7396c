"""Lights, their shadows, and blends, as a stage shows them."""

import numpy as np
import pytest
from map_files import layer, tileset, tmx, write_art

import flipcel as fc
from flipcel import kernels

ART = 200, 160, 80
SQUARE = fc.Sheet([np.full((10, 10, 4), (*ART, 255), np.uint8)])


def room(ambient="black", size=(120, 80)):
    stage = fc.Stage(*size, background="navy")
    stage.ambient = ambient
    stage.add_rect(2000, 2000, ART, x=-1000, y=-1000, pivot=(0, 0))
    return stage


def level(stage):
    """The light on each pixel, from 0 to 1."""
    return stage.render()[:, :, 0] / ART[0]


def falloff(stage, x, y, radius):
    down, across = np.indices((stage.height, stage.width)) + 0.5
    return np.maximum(1 - ((across - x) ** 2 + (down - y) ** 2) / radius**2, 0) ** 2


@pytest.mark.parametrize("mode", ["wait", "off"])
def test_art_shows_at_its_colour_times_the_sum_up_to_its_own(mode):
    stage = room((30, 20, 60))
    stage.add_light(50, (255, 128, 0), x=40, y=30)
    stage.add_light(35, x=60, y=40, alpha=0.5, scale=2)
    light = falloff(stage, 40, 30, 50)[..., None] * (255, 128, 0) + falloff(stage, 60, 40, 70)[..., None] * 127.5
    with kernels.mode(mode):
        shown = stage.render()[:, :, :3]
    assert np.abs(shown - ART * np.minimum(light + stage.ambient[:3], 255) / 255).max() <= 3
    assert shown[30, 40, 0] == ART[0]


def test_a_light_changes_nothing_that_ambient_leaves_alone():
    stage = fc.Stage(70, 10, background="navy")
    stage.ambient = "#333"
    for index, given in enumerate([{"fixed": True}, {"blend": "add"}, {"blend": "multiply"}, {"blend": "screen"}]):
        stage.add(SQUARE, x=5 + 10 * index, y=5, z=-index, **given)
    stage.add(SQUARE, x=45, y=5, overlay="red")
    stage.add(SQUARE, x=65, y=5, z=-2)
    before = stage.render()
    stage.add_light(200, "orange", x=30, y=5)
    assert np.array_equal(stage.render()[:, :60], before[:, :60])
    assert stage.render()[5, 65, 0] > 4 * int(before[5, 65, 0])


@pytest.mark.parametrize(
    "given", [{"visible": False}, {"alpha": 0}, {"alpha": -1}, {"radius": 0}, {"cone": 0}, {"scale": 0}, {"x": np.nan}]
)
def test_a_light_that_is_off_or_gone_leaves_the_ambient_picture(given):
    stage = room("#345")
    before = stage.render()
    stage.add_light(**{"radius": 40, "x": 60, "y": 40} | given)
    stage.add_light(40, x=60, y=40).remove()
    stage.add_group(x=60, y=40)
    assert np.array_equal(stage.render(), before)


def test_a_cone_opens_along_its_angle_and_turns_with_its_carrier():
    stage = room()
    hero = stage.add_group(x=60, y=40)
    light = stage.add_light(40, cone=90)
    light.attach(hero)

    def lit_sides():
        shown = level(stage)
        return [shown[y, x] > 0.5 for x, y in ((75, 40), (60, 55), (45, 40), (60, 25))]

    assert lit_sides() == [True, False, False, False]
    assert level(stage)[40 + 16, 60 + 14] == 0
    hero.flip_x = True
    assert lit_sides() == [False, False, True, False]
    hero.flip_x, hero.angle = False, 90
    assert lit_sides() == [False, True, False, False]
    stage.camera.angle = 90
    assert lit_sides() == [True, False, False, False]
    light.cone = 300
    assert lit_sides() == [True, True, False, True]


def test_lights_follow_the_camera_and_fixed_ones_the_screen():
    stage = room()
    light = stage.add_light(20, x=80, y=40)
    stage.camera.x, stage.camera.zoom, stage.camera.angle = 10, 2, 90
    assert np.abs(level(stage) - falloff(stage, 60, 20, 40)).max() < 0.01
    light.fixed = True
    assert np.abs(level(stage) - falloff(stage, 80, 40, 20)).max() < 0.01


def test_radius_cone_and_colour_tween():
    stage = room()
    light = stage.add_light(10, "black")
    light.tween(1, radius=30, cone=60, color=(200, 0, 100))
    stage.advance(0.5)
    assert (light.radius, light.cone, light.color) == (20, 210, (100, 0, 50, 255))
    light.tween(1, radius=0, ease="elastic_out")
    for _ in range(21):
        stage.advance(0.05)
    assert light.radius == 0


def test_a_light_is_never_hit_or_picked():
    stage = fc.Stage(20, 20)
    light, sprite = stage.add_light(30, x=10, y=10), stage.add(SQUARE, x=10, y=10, z=-1)
    assert stage.sprite_at(10, 10) is sprite
    assert not sprite.hits(light)


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"radius": -1}, "radius"), ({"cone": "wide"}, "cone"), ({"color": "glow"}, "glow"), ({"blocked_by": 4}, "4")],
)
def test_bad_values_are_refused_and_add_nothing(given, cause):
    stage = fc.Stage(20, 20)
    with pytest.raises(fc.FlipcelError, match=cause):
        stage.add_light(**{"radius": 9} | given)
    assert len(stage.sprites) == 0


def wall(stage, kind):
    """It fills x from 60 to 70, and y from 20 to 60."""
    if kind == "tiles":
        return stage.add_tiles(SQUARE, [[0]] * 4, x=60, y=20)
    if kind == "swarm":
        return stage.add_many(SQUARE, x=65, y=[25, 35, 45, 55])
    stage.add_rect(10, 40, ART, x=60, y=20, pivot=(0, 0), kind="wall")
    return "wall"


@pytest.mark.parametrize("mode", ["wait", "off"])
@pytest.mark.parametrize("kind", ["tiles", "swarm", "kind"])
def test_a_wall_casts_a_shadow_and_its_near_face_is_lit(kind, mode):
    stage = room()
    stage.add_light(100, x=20, y=37, blocked_by=wall(stage, kind))
    with kernels.mode(mode):
        shown, free = level(stage), falloff(stage, 20, 37, 100)
    assert np.abs(shown - free)[:, :59].max() < 0.01
    assert np.abs(shown - free)[:8, :80].max() < 0.01
    assert (shown[22:58, 60] > 0.85 * free[22:58, 60]).all()
    assert np.abs(np.diff(shown[25:55, 60:70], axis=0)).max() < 0.02, "no seams"
    assert shown[20:60, 71:].max() == 0


def test_shadows_follow_edited_tiles_moved_sprites_and_a_scrolled_camera():
    stage = room()
    tiles, crate = stage.add_tiles(SQUARE, [[-1] * 60] * 8), stage.add(SQUARE, x=35, y=15)
    light = stage.add_light(90, x=35, y=45, blocked_by=[tiles, crate])
    assert level(stage)[5, 35] == 0 < level(stage)[45, 75]
    tiles.grid[4, [5, 45]] = 0
    assert level(stage)[45, 75] == 0
    crate.y = 65
    assert level(stage)[75, 35] == 0 < level(stage)[5, 35]
    light.x, stage.camera.x = 435, 400
    assert level(stage)[45, 75] == 0 < level(stage)[75, 35]


def test_lights_that_are_far_apart_each_keep_their_own_shadows():
    stage = fc.Stage(200, 200, background="black")
    stage.ambient, stage.camera.zoom = "black", 0.1
    stage.add_rect(40, 40, ART, x=100, y=100, scale=100)
    places = [(-700, -700), (900, 900), (900, -700)]
    crates = [stage.add(SQUARE, x=x + side, y=y, scale=4) for (x, y), side in zip(places, (50, -50, 50), strict=True)]
    for x, y in places:
        stage.add_light(180, x=x, y=y, blocked_by=crates)
    shown = level(stage)
    sides = [[shown[y, x + side] > 0 for side in (-12, 12)] for x, y in ((20, 20), (180, 180), (180, 20))]
    assert sides == [[True, False], [False, True], [True, False]]


def test_each_view_shows_the_lights_through_its_own_camera():
    stage = room()
    stage.add_light(20, x=500, y=30)
    stage.add_view(60, 80, x=60).camera.x = 470
    assert np.abs(level(stage) - falloff(stage, 90, 30, 20)).max() < 0.01


def test_a_tiled_layer_keeps_its_blend(tmp_path):
    write_art(tmp_path)
    modes = ["add", "multiply", "screen", "color-burn"]
    (tmp_path / "map.tmx").write_text(tmx(tileset(), *(layer([[1]], name=mode, mode=mode) for mode in modes)))
    level = fc.Stage(8, 8).add_map(fc.load_map(tmp_path / "map.tmx"))
    assert [level[mode].blend for mode in modes] == ["add", "multiply", "screen", "normal"]


def test_slopes_and_lines_of_a_map_cast_shadows(tmp_path):
    stage = room()
    shapes = """<objectgroup name="walls">
        <object id="1" x="60" y="70"><polygon points="0,0 40,-40 40,0"/></object>
        <object id="2" x="0" y="20"><polyline points="0,0 50,0"/></object></objectgroup>"""
    (tmp_path / "cave.tmx").write_text(tmx(shapes))
    stage.add_light(150, x=30, y=45, blocked_by=stage.add_map(fc.load_map(tmp_path / "cave.tmx"))["walls"])
    shown, free = level(stage), falloff(stage, 30, 45, 150)
    lit, dark = [(70, 50), (90, 35), (30, 22), (50, 75)], [(105, 50), (102, 68), (30, 18), (10, 2)]
    assert [shown[y, x] for x, y in lit] == pytest.approx([free[y, x] for x, y in lit], abs=0.01)
    assert [shown[y, x] for x, y in dark] == [0] * 4


def test_a_light_shines_out_of_its_own_solid_and_along_the_floor_it_stands_on():
    stage = room()
    solids = [stage.add_tiles(SQUARE, [[0] * 12], y=50), stage.add(SQUARE, x=30, y=20)]
    light = stage.add_light(60, x=30, y=20, blocked_by=solids)
    assert np.abs(level(stage) - falloff(stage, 30, 20, 60))[:49].max() < 0.01
    light.x, light.y = 90, 50
    assert np.abs(level(stage) - falloff(stage, 90, 50, 60))[30:48, 60:].max() < 0.01
    assert level(stage)[61:].max() == 0


def test_shadows_turn_with_the_camera_and_come_from_out_of_view():
    stage = room(size=(80, 80))
    stage.add_light(200, x=-63, y=40, blocked_by=stage.add(SQUARE, x=-20, y=40))
    upright = level(stage)
    assert upright[35:45].max() == 0 < upright[5].min()
    stage.camera.angle = 90
    assert np.abs(level(stage) - np.rot90(upright)).max() < 0.02


@pytest.mark.parametrize(
    ("blend", "expected"),
    [("normal", (150, 180, 165)), ("add", (200, 255, 255)), ("multiply", (89, 163, 164)), ("screen", (161, 217, 251))],
)
def test_blends_at_half_strength(blend, expected):
    stage = fc.Stage(10, 10, background=(100, 200, 250))
    sprite = stage.add(SQUARE, x=5, y=5, alpha=0.5, blend=blend)
    assert np.abs(stage.render()[5, 5, :3] - np.array(expected)).max() <= 1
    assert (sprite.blend, sprite.additive) == (blend, blend == "add")


def test_additive_is_short_for_add_on_swarms_too():
    stage = fc.Stage(10, 10)
    swarm = stage.add_many(SQUARE, blend=["screen", "add", "normal"])
    assert swarm.additive.tolist() == [False, True, False]
    swarm.additive = [False, False, True]
    assert swarm.blend.tolist() == ["screen", "normal", "add"]
    swarm[2].additive = swarm[0].additive = False
    assert swarm.blend.tolist() == ["screen", "normal", "normal"]
    for thing in swarm, swarm[0]:
        with pytest.raises(fc.FlipcelError, match="multiply"):
            thing.blend = "multipy"
