import numpy as np
import pytest
from sprite_kit import block, counter, inked
from support import solid

import flipcel as fc

RED, BLUE, GREEN = (255, 0, 0, 255), (0, 0, 255, 255), (0, 255, 0, 255)


def noise(width, height, seed=0):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels


def test_trim_and_flip_about_the_pivot():
    pixels = np.zeros((4, 20, 4), np.uint8)
    pixels[:, 4:14] = 255
    stage = fc.Stage(200, 8)
    sprite = stage.add(fc.Sheet([pixels], pivot_px=(12, 0)), x=100)
    assert inked(stage)[::2] == (92, 102)
    sprite.flip_x = True
    assert inked(stage)[::2] == (98, 108)


def test_a_negative_scale_is_a_flip():
    stage = fc.Stage(200, 8)
    sprite = stage.add(fc.Sheet([noise(21, 4)]), x=100, y=4, scale_x=-1)
    mirrored = stage.render()
    assert inked(stage)[::2] == (90, 111)
    sprite.scale_x, sprite.flip_x = 1, True
    assert np.array_equal(stage.render(), mirrored)


def test_sprites_do_not_shimmer_as_the_camera_pans():
    stage = fc.Stage(128, 1)
    stage.add_many(block(1, 1, pivot=(0, 0)), x=[96, 100.4])
    for _ in range(100):
        stage.camera.x += 37 / 60
        assert np.diff(np.flatnonzero(stage.render()[0, :, 3])).tolist() == [4]


@pytest.mark.parametrize("smooth", [False, True])
def test_neighbours_in_a_sheet_do_not_bleed(smooth):
    stage = fc.Stage(32, 32, smooth=smooth)
    stage.add(fc.Sheet([solid(4, 4, RED), solid(4, 4, BLUE)]), x=10.3, y=10, scale=2.5)
    picture = stage.render()
    assert picture[:, :, 0].any() and not picture[:, :, 2].any()


def test_smooth_scaling_has_no_dark_fringe():
    pixels = np.zeros((6, 6, 4), np.uint8)
    pixels[2:4, 2:4] = 255
    stage = fc.Stage(32, 32, smooth=True)
    stage.add(fc.Sheet([pixels]), x=16, y=16, scale=4, angle=20)
    picture = stage.render()
    assert len(np.unique(picture[:, :, 3])) > 10
    assert (picture[picture[:, :, 3] > 0, :3] == 255).all()


@pytest.mark.parametrize("smooth", [False, True])
def test_tiles_meet_at_any_zoom(smooth):
    stage = fc.Stage(60, 40, smooth=smooth)
    stage.add_many(block(7, 7), x=np.tile(np.arange(20) * 7, 20), y=np.repeat(np.arange(20) * 7, 20))
    for zoom in np.linspace(0.7, 3, 30):
        stage.camera.x, stage.camera.y, stage.camera.zoom = 30 + zoom, 30.3, zoom
        assert (stage.render()[:, :, 3] == 255).all()


def test_zoom_enlarges_about_the_centre():
    stage = fc.Stage(40, 20)
    stage.add(fc.Sheet([noise(21, 9)]), x=26, y=12, flip_x=True)
    stage.camera.x = 5
    plain = stage.render()
    stage.camera.zoom = 2
    assert np.array_equal(stage.render(), plain[5:15, 10:30].repeat(2, 0).repeat(2, 1))
    stage.pointer.move(40, 0)
    assert (stage.pointer.x, stage.pointer.y) == (35, 5)


def test_follow_bounds_and_shake():
    stage = fc.Stage(41, 20)
    hero = stage.add(block(2, 2), x=100, y=100)
    stage.camera.follow(hero)
    for hero.x in np.linspace(100, 103, 13):
        assert inked(stage) == (19, 9, 21, 11)
    stage.camera.bounds = (0, 95, 110, 400)
    assert (stage.camera.x, stage.camera.y) == (69, 95)
    still = inked(stage)
    stage.camera.shake(4, 0.2)
    assert inked(stage) != still
    stage.advance(0.2)
    assert inked(stage) == still


def test_parallax_and_fixed_sprites():
    stage = fc.Stage(40, 4)
    sprite = stage.add(block(2, 2), x=20, y=2, parallax=0.5)
    stage.camera.x = 10
    assert inked(stage) == (14, 1, 16, 3)
    sprite.fixed, stage.camera.zoom, stage.camera.x = True, 3, 900
    assert inked(stage) == (19, 1, 21, 3)


def test_a_background_repeats_behind_everything():
    stage, tile = fc.Stage(50, 30), noise(7, 5)
    stage.add(block(1, 1, pivot=(0, 0)), fixed=True)
    stage.add_background(fc.Sheet([tile]), parallax=0.5)
    stage.camera.x, stage.camera.y = -2_000_006, 4
    expected = tile[(np.arange(30) + 2) % 5][:, (np.arange(50) - 1_000_003) % 7]
    expected[0, 0] = RED
    assert np.array_equal(stage.render(), expected)
    assert not stage._scene.cells.scaled


def front(stage):
    return tuple(stage.render()[4, 4].tolist())


def test_order_by_z_then_y_then_adding():
    stage = fc.Stage(8, 8)
    first, red = stage.add(counter(), x=4, y=4), stage.add(block(6, 6, RED), x=4, y=5)
    first.remove()
    blue = stage.add(block(6, 6, BLUE), x=4, y=4)
    assert front(stage) == BLUE
    stage.sort_by_y = True
    assert front(stage) == RED
    red.z = -0.001
    assert front(stage) == BLUE
    assert stage.sprite_at(4, 4) is blue and stage.sprite_at(0, 0) is None


def test_clip_offsets_move_and_flip_with_the_sprite():
    stage, sheet = fc.Stage(20, 20), counter(c={"frames": [0, 0], "offset": [(0, 0), (3, -2)]})
    sprite = stage.add(sheet, x=10, y=10, time=0.1)
    assert inked(stage) == (11, 6, 15, 10)
    sprite.flip_x = True
    assert inked(stage) == (5, 6, 9, 10)


@pytest.mark.parametrize("flip_x", [False, True])
@pytest.mark.parametrize("angle", [0, 88, 181, -90, 3600])
def test_baked_right_angles_match_live_ones(angle, flip_x):
    pictures, sheet = [], fc.Sheet([noise(6, 4)], pivot_px=(1, 1))
    for art, turn in ((sheet.rotations(8), angle), (sheet, round(angle / 90) * 90)):
        stage = fc.Stage(20, 20)
        stage.add(art, x=10, y=10, angle=turn, flip_x=flip_x)
        pictures.append(stage.render())
    assert np.array_equal(*pictures)


def test_text_boxes_and_additive_light():
    stage = fc.Stage(60, 20, background=(100, 0, 0))
    stage.add_rect(4, 2, (200, 50, 0), x=2, y=1, additive=True)
    assert stage.render()[0, 3:5].tolist() == [[255, 50, 0, 255], [100, 0, 0, 255]]
    stage.clear()
    stage.background = None
    text = stage.add_text("H", x=50, align="right", color="lime")
    narrow = inked(stage)
    text.text = "HHH"
    assert inked(stage)[0] < narrow[0] and inked(stage)[2] == narrow[2] <= 50
    assert {tuple(pixel) for pixel in stage.render().reshape(-1, 4).tolist()} == {(0, 0, 0, 0), GREEN}


def test_the_debug_overlay_outlines_bounds():
    stage = fc.Stage(60, 40)
    stage.add(block(10, 10), x=40, y=30)
    stage.debug = True
    picture = stage.render()
    assert picture[25, 35:45].tolist() == picture[25:35, 44].tolist() == [[0, 228, 54, 255]] * 10
    assert picture[26, 36].tolist() == list(RED) and picture[:12, :30].any()


@pytest.fixture
def armed():
    stage, body = fc.Stage(60, 60), counter(3, (8, 8))
    body.add_box("hand", (8, 3, 2, 2), frames=[0, 1])
    body.add_box("hand", (12, 3, 2, 2), frames=[2])
    hero = stage.add(body, x=30, y=30)
    sword = stage.add(block(6, 2, BLUE, pivot=(0, 0.5)))
    sword.attach(hero, "hand")
    return stage, hero, sword


def blade(stage):
    ys, xs = np.nonzero(stage.render()[:, :, 2])
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def test_a_sword_moves_in_the_same_picture_as_the_hand(armed):
    stage, hero, sword = armed
    assert blade(stage) == (35, 29, 41, 31)
    stage.advance(0.2)
    hero.x += 1
    assert blade(stage) == (40, 29, 46, 31)
    assert (sword.x, sword.y) == hero.point("hand") == (40, 30)


def test_a_sword_follows_flips_scale_and_angle(armed):
    stage, hero, _ = armed
    hero.flip_x = True
    assert blade(stage) == (19, 29, 25, 31)
    hero.scale, hero.angle = 2, 90
    assert blade(stage) == (28, 8, 32, 20)


def test_a_child_sorts_hides_and_leaves_with_its_owner(armed):
    stage, hero, sword = armed
    sword.x -= 8
    wall = stage.add(block(60, 60, GREEN), x=30, y=30, z=1)
    assert tuple(stage.render()[30, 30]) == GREEN
    hero.z = 2
    assert tuple(stage.render()[30, 30]) == BLUE
    sword.z = -1
    assert tuple(stage.render()[30, 30]) == (10, 0, 0, 255)
    wall.remove()
    hero.visible = False
    assert inked(stage) is None
    hero.remove()
    assert (sword.alive, sword.x, len(stage.sprites)) == (False, 27, 0)


def test_swarms_attach_one_to_one():
    stage = fc.Stage(8, 8)
    bodies, hats = stage.add_many(counter(), x=[1, 2, 3]), stage.add_many(counter(), count=3)
    hats.attach(bodies)
    hats.y -= 4
    bodies.x += 10
    bodies[1].remove()
    hats.detach()
    bodies.x = 0
    assert [(hat.x, hat.y) for hat in hats] == [(11, -4), (13, -4)]


def test_bad_attachments(armed):
    _, hero, sword = armed
    with pytest.raises(fc.FlipcelError, match="cycle"):
        hero.attach(sword)
    with pytest.raises(fc.FlipcelError, match="did you mean 'hand'"):
        sword.attach(hero, "hnad")
    with pytest.raises(fc.FlipcelError, match="did you mean 'hand'"):
        hero.point("hnad")
    assert (hero.x, sword.x) == (30, 35)


def test_moving_a_parent_and_its_child_in_one_write(armed):
    stage, hero, sword = armed
    stage.sprites.x = stage.sprites.x + 5
    assert (hero.x, sword.x) == (35, 40)


def test_a_scaled_translucent_background_has_no_seams():
    stage = fc.Stage(64, 45)
    stage.add_background(block(7, 5, (9, 9, 9, 128)), scale=0.7)
    assert np.unique(stage.render()[:, :, 3]).tolist() == [128]


def test_a_fixed_sprite_shows_however_far_the_camera_goes():
    stage = fc.Stage(8, 8)
    stage.add(block(2, 2), x=1, y=1, fixed=True)
    stage.camera.x = 1e30
    assert inked(stage) == (0, 0, 2, 2)


def test_bounds_are_what_is_drawn():
    stage = fc.Stage(40, 40)
    swarm = stage.add_many(block(6, 3, pivot=(0, 1)), x=[5, 20.4], y=20, scale=2, flip_x=True)
    swarm[0].remove()
    assert swarm[1].bounds == (8, 14, 12, 6) and inked(stage) == (8, 14, 20, 20)
    assert np.array_equal(swarm.bounds, [[np.nan] * 4, swarm[1].bounds], equal_nan=True)
