"""Velocity, gravity, drag, bounce and `collide`, as a game uses them."""

import gc
import math
import weakref

import numpy as np
import pytest
from body_kit import block, level, run
from support import solid

import flipcel as fc


@pytest.mark.parametrize("fps", [1, 7, 60, 240])
def test_free_flight_is_exact_at_any_frame_rate(form, fps):
    stage = fc.Stage(8, 8)
    ball, puck = stage.add(block(), vx=30, vy=-220, gravity=600), stage.add(block(), vx=90, gravity=60, drag=3)
    run(stage, 1, fps)
    assert (ball.x, ball.y, ball.vy) == pytest.approx((30, 80, 380))
    kept = math.exp(-3)
    assert (puck.x, puck.vx) == pytest.approx((30 * (1 - kept), 90 * kept))
    assert (puck.y, puck.vy) == pytest.approx((20 * (1 - (1 - kept) / 3), 20 * (1 - kept)))


def test_bodies_follow_speed_and_freeze_unless_realtime_and_rest_while_attached():
    stage = fc.Stage(8, 8)
    plain, menu, child = (stage.add(block(), vx=10, realtime=each) for each in (False, True, False))
    child.attach(stage.add(block()))
    stage.speed = 2
    stage.freeze(0.25)
    stage.advance(1)
    assert (plain.x, menu.x, child.x) == pytest.approx((15, 10, 0))
    child.detach()
    stage.advance(0.5)
    assert child.x == pytest.approx(10)


def test_a_body_that_a_timer_makes_flies_for_the_rest_of_a_long_step():
    stage, made = fc.Stage(8, 8), []
    stage.after(1, lambda: made.append(stage.add(block(), vx=10)))
    stage.after(2, lambda: setattr(made[0], "vx", -1))
    stage.advance(3)
    assert made[0].x == pytest.approx(9)


def test_velocity_is_tweened_and_written_through_an_array_that_has_left_the_table(form):
    stage = fc.Stage(8, 8)
    swarm, car = stage.add_many(block(), x=[0, 10], vx=1), stage.add(block())
    xs, speeds = swarm.x, swarm.vx
    stage.add_many(block(), count=1000)
    speeds += 1
    car.tween(1, vx=100)
    run(stage, 1)
    assert xs == pytest.approx([2, 12]) and car.x == pytest.approx(50, abs=1)


def test_a_walker_lands_turns_at_walls_and_reports_its_contact(form):
    stage, tiles = level("#...#", "#...#", "#####")
    foe, calls = stage.add(block(), x=40, y=10, vx=30, gravity=600, bounce_x=1), []
    foe.collide(tiles, then=lambda sprite: calls.append((sprite, repr(sprite.contact))))
    assert not foe.contact
    run(stage, 1)
    assert (foe.y, foe.vx, foe.vy, foe.contact.floor) == (32, -30, 0, True)
    assert calls == [(foe, "<Contact: floor>"), (foe, "<Contact: floor, right>")]
    assert {(each.side, each.solid) for each in foe.contact.touches} == {("floor", tiles)}
    foe.collide()
    run(stage, 0.5)
    assert foe.y > 48 and not foe.contact


@pytest.mark.parametrize("fps", [30, 144])
def test_a_ball_comes_to_rest_and_a_perfect_one_keeps_its_height(form, fps):
    stage, tiles = level(*"......#")
    balls, tops = stage.add_many(block(), x=8, y=16, gravity=600, bounce=[0.8, 1]), []
    balls.collide(tiles)
    for _ in range(6 * fps):
        stage.advance(1 / fps)
        tops.append(balls.y[1])
    assert (balls.y[0], balls.vy[0], balls.contact.floor[0]) == (96, 0, True)
    assert min(tops[-fps * 2 :]) == pytest.approx(16, abs=0.2)


def test_inside_stops_a_body_and_then_removes_a_shot(form):
    stage = fc.Stage(8, 8)
    ball, shot = stage.add(block(), x=20, y=20, vx=-60, vy=60, bounce_y=1), stage.add(block(), x=20, y=20, vx=6000)
    ball.collide(inside=(0, 0, 50, 40))
    shot.collide(inside=(0, 0, 50, 40), then=fc.REMOVE)
    run(stage, 0.5)
    assert (ball.x, ball.y, ball.vx, ball.vy, ball.contact.left) == pytest.approx((4, 30, 0, -60, True))
    assert not shot.alive and shot.x == 46


def test_drop_falls_through_one_platform(form):
    stage, tiles = level(".", "=", ".", "=", "#")
    hero = stage.add(block(), x=8, y=16, gravity=600)
    hero.collide(tiles)
    run(stage, 0.1)
    hero.drop()
    run(stage, 1)
    assert hero.y == 48


def test_a_swarm_passes_collide_on_to_later_members_each_as_new(form):
    stage, tiles = level(".", "#")
    drops, landed = stage.add_many(block(), count=2, x=8, y=15, gravity=600, alive=False), []
    drops.collide(tiles, then=landed.append)
    drops.vx = 0.001
    for _ in range(2):
        drops.spawn()
        assert not drops.contact
        run(stage, 0.2)
        assert drops.contact.floor.tolist() == [True, False] and (drops.y[0], drops.x[1]) == (16, 0)
        drops.remove()
    assert len(set(landed)) == 2


def test_a_kind_stops_bodies_as_its_members_come_and_go(form):
    stage = fc.Stage(8, 8)
    hero = stage.add(block(), y=8, vx=60)
    hero.collide("crate")
    crate = stage.add(block(), x=20, y=8, kind="crate")
    run(stage, 0.5)
    assert hero.x == 12 and list(stage.find("crate")) == [crate] and hero.contact.touches[0].solid is crate
    crate.kind, hero.vx = None, 60
    run(stage, 0.5)
    assert hero.x == pytest.approx(42) and not len(stage.find("crate"))


@pytest.mark.parametrize("how", ["tween", "body", "tiles"])
def test_a_rider_is_on_its_platform_in_every_picture(form, how):
    stage = fc.Stage(8, 8)
    hero = stage.add(block(), x=10, gravity=600)
    lift = stage.add_tiles(block(64, 4), [[0]]) if how == "tiles" else stage.add(block(64, 4, (0, 0)))
    hero.collide(lift)
    stage.advance(1 / 60)
    if how == "body":
        lift.vx, lift.vy = 120, 180
    else:
        lift.tween(1, x=120, y=-180)
    for _ in range(20):
        stage.advance(1 / 60)
        assert (hero.x, hero.y) == pytest.approx((10 + lift.x, lift.y)) and hero.contact.floor


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(("x", "y", "to"), [(40, -10, {"y": 32}), (-10, 32, {"x": 60}), (40, -10, {"scale_y": -1})])
def test_a_crushed_sprite_stays_on_its_own_side(form, by_hand, x, y, to):
    stage, tiles = level("....#", "....#", "#####")
    crusher, hero = (
        stage.add(block(64, 48), x=x, y=y),
        stage.add(block(10, 14), x=40, y=32, gravity=600 * (not by_hand)),
    )
    if not by_hand:
        hero.collide([tiles, crusher])
    crusher.tween(0.6, **to)
    for _ in range(50):
        stage.advance(1 / 60)
        contact = hero.move(0, 0.5, against=[tiles, crusher]) if by_hand else hero.contact
        assert hero.x <= 59 and (hero.y <= 32 or hero.x <= -5)
    assert contact.crushed or "scale_y" in to
    hero.x, hero.y = 200, 0
    stage.advance(1 / 60)
    assert not (hero.move(0, 1, against=[tiles, crusher]) if by_hand else hero.contact).crushed


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_from_above_a_body_slides_along_a_slanted_wall_from_every_side(form, way):
    stage, tiles = level(*["." * (5 - row) + "/" + "#" * row for row in range(6)])
    if min(way) < 0:
        tiles.grid[:] = np.where(tiles.grid == 2, 2, -1 - tiles.grid)
        tiles.set_solid(2, [(0, 0), (16, 0), (0, 16)])
    hero = stage.add(block(pivot=(0.5, 0.5)), x=48 - 4 * sum(way), y=48 - 4 * sum(way))
    hero.collide(tiles)
    start = np.array([hero.x, hero.y])
    for _ in range(60):
        hero.vx, hero.vy = 60 * way[0], 60 * way[1]
        stage.advance(1 / 60)
    assert (hero.x, hero.y) - start == pytest.approx(30 * np.subtract(way, way[::-1]))


def test_a_ball_comes_off_a_slanted_wall_at_the_angle_that_it_struck(form):
    stage, tiles = level("../", "./#", "/##")
    ball = stage.add(block(2, 2), x=0.5, y=24, vx=60, bounce=1)
    ball.collide(tiles)
    run(stage, 0.6)
    assert (ball.vx, ball.vy) == pytest.approx((0, -60))


def test_bodies_that_are_out_of_range_neither_crash_nor_stop_the_others(form):
    stage, tiles = level(".", "#")
    swarm = stage.add_many(block(), x=[8, np.nan, 8, 1e300, 8], y=8, vy=[60, 60, np.inf, 60, 1e7], kind="odd")
    swarm.collide([tiles, "odd"][:1])
    swarm.auto_play()
    stage.on_hit("odd", ["odd", tiles], lambda *_: None)
    run(stage, 0.2)
    swarm.separate(1)
    assert swarm.y[0] == pytest.approx(16, abs=0.5) and swarm.y[4] <= 16


def test_what_collide_refuses():
    stage, tiles = level("#")
    hero = stage.add(block())
    for wrong in {"against": 3}, {"inside": (1, 2)}, {"then": "idle"}, {"box": "toe"}, {"against": level("#")[1]}:
        with pytest.raises(fc.FlipcelError):
            hero.collide(**{"against": tiles} | wrong)
    with pytest.raises(fc.FlipcelError, match="kind"):
        hero.kind = 3


def test_an_emitter_on_a_body_leaves_an_even_trail_and_a_jump_leaves_none():
    stage = fc.Stage(400, 4)
    rocket = stage.add(block(1, 1), y=2, vx=480, alpha=1)
    stage.add_emitter(fc.Sheet([solid(1, 1)]), rate=120, life=9, velocity=0).attach(rocket)
    run(stage, 0.2, fps=30)
    rocket.x += 200
    run(stage, 0.2, fps=30)
    gaps = np.diff(np.flatnonzero(stage.render()[..., 3].any(axis=0)))
    assert sorted(gaps)[-1] == 204 and set(sorted(gaps)[:-1]) == {4} and len(gaps) == 47


def test_a_stage_is_freed_after_moves_and_hits(form):
    def played():
        stage, tiles = level(".", "#")
        hero, foes = stage.add(block(), x=8, gravity=600), stage.add_many(block(), x=[8, 9], kind="foe")
        hero.collide([tiles, "foe"], then=lambda _: stage)
        foes.collide(tiles)
        foes.auto_play()
        stage.on_hit(hero, foes, lambda *_: stage)
        hero.move(0, 1, against=tiles), foes.move(0, 1, against=[hero]), fc.raycast(0, 0, 9, 99, tiles)
        run(stage, 0.1)
        return weakref.ref(stage), weakref.ref(stage._scene)

    stage, scene = played()
    gc.collect()
    assert stage() is None and scene() is None
