"""Views, and the camera that turns, zooms and follows several sprites."""

import gc
import weakref

import numpy as np
import pytest

import flipcel as fc
from flipcel import kernels
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game
from flipcel.render.steps import steps

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def block(width=8, height=8, color=RED):
    return fc.Sheet([np.full((height, width, 4), color, np.uint8)], pivot=(0, 0))


def world(width, height, seed=0, **given):
    """The same level and crowd for a seed, whatever the picture's size."""
    rng, stage = np.random.default_rng(seed), fc.Stage(width, height, **given)
    tiles = fc.Sheet(list(rng.integers(0, 256, (4, 8, 8, 4), np.uint8)))
    stage.add_tiles(tiles, rng.integers(-1, 4, (30, 30)))
    x, y = rng.uniform(0, 240, (2, 150))
    stage.add_many(tiles, x=x, y=y, z=rng.integers(0, 9, 150), parallax=rng.choice([1, 0.5], 150))
    return stage


def aim(camera, x, y, zoom=1, angle=0):
    camera.x, camera.y, camera.zoom, camera.angle = x, y, zoom, angle


def rows_drawn(stage):
    return sum(len(step.drawn.frame) for step in steps(stage.draw_list()))


@pytest.mark.parametrize("mode", ["off", "wait"])
@pytest.mark.parametrize("background", ["navy", None, "#00800080"])
def test_each_view_shows_what_a_stage_of_its_size_would(background, mode):
    stage = world(100, 60, background=background)
    stage.add(block(), fixed=True, x=1, y=1, z=-1)
    aims = {(0, 0, 49, 60): (10, 20, 1, 0), (51, 0, 49, 60): (90, 70, 2, 30), (35, 5, 30, 20): (100, 100, 0.25, 0)}
    with kernels.mode(mode):
        wanted = stage.render()
        for (x, y, w, h), how in aims.items():
            alone = world(w, h, background=background)
            aim(stage.add_view(w, h, x=x, y=y).camera, *how)
            aim(alone.camera, *how)
            wanted[y : y + h, x : x + w] = alone.render()
        assert np.abs(stage.render().astype(int) - wanted).max() <= (0 if background == "navy" else 3)


def test_a_view_of_its_own_stage_is_over_the_world_and_by_z_among_fixed_sprites():
    stage = fc.Stage(8, 1, background="black")
    sky = stage.add(block(8, 1, (9, 9, 9, 255)), fixed=True, z=-5)
    stage.add(block(7, 1, BLUE), z=100)
    view = stage.add_view(4, 1)
    view.camera.x = 50
    label = stage.add(block(1, 1), fixed=True, x=1)
    assert stage.render()[0, :, :3].sum(1).tolist() == [0, 255, 0, 0, 255, 255, 255, 27]
    assert stage.render()[0, 1].tolist() == list(RED)
    for x, found in (0, None), (1, label), (7, sky):
        stage.pointer.move(x + 0.5, 0.5)
        assert stage.sprite_at() is found


def test_what_views_cover_is_not_drawn():
    stage, whole = world(100, 60, background="navy"), world(100, 60, background="navy")
    stage.add_view(100, 60)
    assert rows_drawn(stage) == rows_drawn(whole)
    stage.add_view(100, 60).camera.x = 5000
    assert rows_drawn(stage) == 0


def test_a_view_of_another_stage_clips_and_is_a_sprite_like_any_other():
    inner = fc.Stage(500, 500, background="blue")
    inner.add(block(3, 90), x=1, y=20)
    inner.add(block(1, 1, (0, 255, 0, 255)), fixed=True)
    for given in {}, {"alpha": 0.5}, {"angle": 90}, {"scale": 2, "tint": "gray"}, {"flip_x": True}, {"x": -3}:
        stage, twin = (fc.Stage(40, 40, background="black") for _ in range(2))
        stage.camera.x = twin.camera.x = 1
        stage.add_view(10, 12, of=inner, **{"x": 18, "y": 15} | given).camera.y = 15
        inner.camera.y = 15
        twin.add(fc.Sheet([inner.render()[:12, :10]], pivot=(0, 0)), **{"x": 18, "y": 15} | given)
        assert np.abs(stage.render().astype(int) - twin.render()).max() <= 1, given


@pytest.mark.parametrize("own", [True, False])
def test_lights_and_effects_show_through_a_view(own):
    def lit(width, height):
        stage = world(width, height, background="navy")
        stage.ambient, stage.sprites[1:60].effect = "#334", fc.effects.outline("red")
        stage.add_light(25, "orange", x=120, y=110)
        return stage

    stage, alone = lit(100, 60) if own else fc.Stage(100, 60), lit(50, 40)
    view = stage.add_view(50, 40, x=70, y=-5, of=stage if own else lit(9, 9))
    for camera in view.camera, alone.camera:
        aim(camera, 105, 90)
    assert (stage.render()[:35, 70:] == alone.render()[5:, :30]).all()
    view.effect = alone.effect = fc.effects.grey()
    assert np.abs(stage.render()[:35, 70:].astype(int) - alone.render()[5:, :30]).max() <= 1


def test_a_view_can_change_its_size_hide_and_go():
    stage, inner = fc.Stage(10, 10), fc.Stage(1, 1, background="red")
    view = stage.add_view(0, 2, of=inner)
    assert not stage.render().any()
    view.tween(1, w=8, h=4)
    stage.advance(0.5)
    assert (stage.render()[..., 3] > 0).sum() == 4 * 3
    assert (view.bounds, view.camera.view) == ((0, 0, 4, 3), (4, 3))
    view.visible = False
    assert not stage.render().any()
    view.remove()
    stage.advance(1)
    assert inner.time == 0.5
    freed = weakref.ref(inner)
    del inner, view
    gc.collect()
    assert freed() is None


def test_another_stage_advances_once_a_step_and_hears_the_keys():
    stage, left, right, inner = (fc.Stage(20, 20) for _ in range(4))
    for outer in left, right, stage, stage:
        outer.add_view(5, 5, of=inner)
    stage.add_view(5, 5, of=left)
    view = stage.add_view(6, 6, of=right)
    view.camera.follow(runner := right.add(block()), lag=0.1)
    runner.vx = 100
    stage.keys.press("a")
    stage.advance(2)
    assert [each.time for each in (stage, left, right, inner)] == [2] * 4
    assert inner.keys.held("a")
    assert view.camera.x == pytest.approx(200 - 10 - 3, abs=0.01)


def test_bad_views_are_refused():
    stage, inner = fc.Stage(9, 9), fc.Stage(9, 9)
    stage.add_view(5, 5, of=inner)
    with pytest.raises(fc.FlipcelError, match="itself shows"):
        inner.add_view(5, 5, of=stage)
    for size, given in ((5, "5"), {}), ((1e9, 5), {}), ((5, 5), {"of": "level"}), ((5, 5), {"alhpa": 1}):
        with pytest.raises(fc.FlipcelError):
            stage.add_view(*size, **given)
    assert len(stage.sprites) == 1


@pytest.mark.parametrize("own", [True, False])
@pytest.mark.parametrize("given", [{}, {"scale": 1.5, "angle": 20}])
def test_the_pointer_sees_through_a_view_and_a_turned_camera(own, given):
    stage = fc.Stage(120, 100, background="black")
    shown = stage if own else fc.Stage(5, 5, background="blue")
    aim(stage.camera, 3, 4, 1.2, 5)
    view = stage.add_view(50, 40, x=40, y=20, of=shown, **given)
    aim(view.camera, 480, 290, 2, 40)
    target = shown.add(block(6, 6), x=500, y=305)
    ys, xs = np.nonzero((stage.render() == RED).all(2))
    place = xs.mean() + 0.5, ys.mean() + 0.5
    assert view.camera.to_screen(503, 308) == pytest.approx(place, abs=0.5)
    stage.pointer.move(*place)
    assert (shown.pointer.x, shown.pointer.y) == view.camera.to_stage(*place) == pytest.approx((503, 308), abs=0.3)
    assert stage.sprite_at() is shown.sprite_at() is shown.sprite_at(503, 308) is target
    target.x += 10
    assert stage.sprite_at() is (None if own else view)
    stage.pointer.move(2, 90)
    target.x, target.y = np.subtract(view.camera.to_stage(2, 90), 3)
    assert shown.sprite_at() is None
    assert (stage.pointer.x, stage.pointer.y) == stage.camera.to_stage(2, 90)


def test_the_world_turns_the_other_way():
    stage = world(60, 60, background="navy")
    aim(stage.camera, 30, 40)
    upright = stage.render()
    stage.camera.angle = 90
    assert (stage.render() == np.rot90(upright)).all()
    stage.resize(60, 20)
    stage.camera.zoom = 2
    assert stage.camera.rect == (55, 35, 10, 30)
    stage.camera.bounds, stage.camera.angle = (100, 100, 99, 99), 45
    assert all(100 <= edge < 100.5 for edge in stage.camera.rect[:2])


def test_it_follows_several_and_zooms_to_hold_them():
    stage = fc.Stage(200, 100)
    one, swarm = stage.add(block(), x=0, y=0), stage.add_many(block(), x=[100, 380, 9000], y=20)
    swarm[2].remove()
    stage.camera.follow([one, swarm], margin=10, zoom=(0.25, 2))
    assert (stage.camera.zoom, stage.camera.rect) == (0.5, (-10, -90, 400, 200))
    stage.camera.angle = 90
    assert stage.camera.zoom == 0.25
    swarm.remove()
    assert (stage.camera.zoom, stage.camera.x, stage.camera.y) == (2, -100, -50)
    for wrong in {"zoom": (2, 1)}, {"zoom": (0, 1)}, {"zoom": 2}, {"margin": -1}:
        with pytest.raises(fc.FlipcelError):
            stage.camera.follow(one, **wrong)
    with pytest.raises(fc.FlipcelError, match="stage that it shows"):
        stage.camera.follow([one, fc.Stage(1, 1).add(block())])


def test_a_lag_eases_the_zoom_alike_at_any_frame_rate():
    zooms = []
    for frames in 1, 30:
        stage = fc.Stage(200, 100)
        pair = stage.add_many(block(), x=[0, 100], y=0)
        stage.camera.follow(pair, lag=0.5, zoom=(0.1, 4))
        pair.x[1] = 400
        for _ in range(frames):
            stage.advance(0.5 / frames)
        zooms.append(stage.camera.zoom)
    assert zooms == pytest.approx([0.5 * 4 ** np.exp(-1)] * 2)


@pytest.mark.parametrize("zoom", [4, 2.5])
@pytest.mark.parametrize("lag", [None, 0, 0.1])
def test_a_zoomed_camera_scrolls_by_the_screens_pixels_and_its_sprite_stays_still(zoom, lag):
    stage = fc.Stage(128, 16, background="black")
    stage.add(block(2, 2, BLUE), x=74, y=7)
    hero, posts, heroes = stage.add(block(2, 1), x=64, y=9), [], []
    stage.camera.zoom = zoom
    stage.camera.follow(None if lag is None else hero, lag=lag or 0)
    for frame in range(60):
        hero.x += 0.2
        if lag is None:
            stage.camera.x += 0.2
        stage.advance(1 / 30)
        picture = stage.render()
        posts.append((picture == BLUE).all(2).any(0).argmax())
        heroes += [(picture == RED).all(2).any(0).argmax()] * (frame > 25 and lag is not None)
    assert set(np.diff(posts)) == {0, -1}
    assert len(set(heroes)) <= 1


@pytest.mark.parametrize("seed", range(6))
def test_poses_compose_as_matrices_do(seed):
    rng, stage = np.random.default_rng(seed), fc.Stage(120, 120)
    art, matrix, parent = block(9, 6), np.eye(2), None
    art.add_box("tip", (8, 5, 2, 2))
    for add in stage.add_group, stage.add_group, lambda **given: stage.add(art, **given):
        (across, down), angle = rng.uniform(0.8, 2, 2) * rng.choice([-1, 1], 2), rng.uniform(0, 360)
        sprite = add(x=60, y=60, scale_x=across, scale_y=down, angle=angle)
        if parent:
            sprite.attach(parent)
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        matrix, parent = matrix @ [[cos, -sin], [sin, cos]] @ np.diag([across, down]), sprite
    assert sprite.point("tip") == pytest.approx(matrix @ [9, 6] + 60, abs=1e-3)
    u, v = np.einsum("ij,jyx->iyx", np.linalg.inv(matrix), np.mgrid[:120, :120][::-1] + 0.5 - 60)
    wanted = (u >= 0) & (u < 9) & (v >= 0) & (v < 6)
    assert ((stage.render()[..., 3] > 0) == wanted).all()
    assert stage.sprite_at(*(matrix @ [7, 4] + 60)) is sprite
    corners = np.array([(0, 0), (9, 0), (0, 6), (9, 6)]) @ matrix.T + 60
    assert sprite.bounds == pytest.approx((*corners.min(0), *np.ptp(corners, axis=0)), abs=1e-3)


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("kind", ["tiles", "background"])
def test_tiles_meet_without_seams_at_any_angle_and_zoom(smooth, kind):
    rng, stage, art = np.random.default_rng(1), fc.Stage(90, 70, smooth=smooth), block(color=(200, 0, 0, 128))
    stage.add_tiles(art, np.zeros((300, 300), int)) if kind == "tiles" else stage.add_background(art)
    for angle in 45, 90, 0, 180, *rng.uniform(0, 360, 12):
        aim(stage.camera, *rng.uniform(1100, 1200, 2), rng.choice([0.1, 0.37, 1, 1.3, 3]), angle)
        assert (stage.render()[..., 3] == 128).all(), (angle, stage.camera)


@pytest.mark.parametrize("angle", [0, 90])
def test_a_far_map_is_one_picture_of_its_tiles_colours(angle):
    stage, grid = fc.Stage(64, 64), np.kron([[0, 1], [-1, 2]], np.ones((320, 320), int))
    half = np.full((8, 8, 4), BLUE, np.uint8) * (np.arange(8) < 4)[:, None].astype(np.uint8)
    tiles = stage.add_tiles(fc.Sheet([block()[0].pixels, block(color=BLUE)[0].pixels, half]), grid)
    aim(stage.camera, 2560 - 32, 2560 - 32, 0.01, angle)
    wanted = np.zeros((64, 64, 4), np.uint8)
    wanted[6:32, 6:32], wanted[6:32, 32:58], wanted[32:58, 32:58] = RED, BLUE, (0, 0, 255, 128)
    inner = np.ix_(*[[2, 8, 30, 34, 55, 61]] * 2)
    assert (stage.render()[inner] == np.rot90(wanted, angle // 90)[inner]).all()
    assert rows_drawn(stage) == 1
    tiles.grid[:] = 1
    assert (stage.render()[8:56, 8:56] == BLUE).all()
    np.add(tiles.grid, 6, out=tiles.grid)
    with pytest.raises(fc.FlipcelError, match="holds tile 7"):
        stage.render()


def test_a_level_stands_still_under_a_pause_screen_that_shows_it():
    level, pause, chosen = fc.Stage(64, 64), fc.Stage(64, 64), []
    hero, host = level.add(block(), vx=60), Headless(Game(level))
    level.add_menu().add_button("Use", lambda: chosen.append("use"))
    pause.add_view(20, 20, of=level)
    level.push(pause)
    host.step(5)
    host.tap("enter")
    assert (hero.x, chosen) == (0, [])
    pause.pop()
    host.step(5)
    assert hero.x == pytest.approx(5)


def test_a_misspelt_attribute_of_a_camera_is_named():
    with pytest.raises(fc.FlipcelError, match=r"did you mean 'zoom'.*stage\.data"):
        fc.Stage(8, 8).camera.zom = 2
