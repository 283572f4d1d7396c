"""Flashes, overlays, ambient light, one-shot actions, name tags and full pools."""

import numpy as np
import pytest
from sprite_kit import block, counter

import flipcel as fc

RED, WHITE = [255, 0, 0, 255], [255] * 4
ONE = {"x": 1, "y": 1}


@pytest.fixture
def stage():
    return fc.Stage(8, 8)


@pytest.fixture(params=["sprite", "swarm"])
def add(request, stage):
    return stage.add if request.param == "sprite" else lambda *args, **given: stage.add_many(*args, count=1, **given)


def corner(stage):
    return stage.render()[0, 0].tolist()


def test_a_flash_ends_on_time_and_leaves_the_overlay(stage, add):
    hero = add(block(2, 2), overlay=(0, 0, 255, 51), **ONE)
    hero.flash(0.2)
    assert [stage.advance(step) or corner(stage) for step in (0, 0.19, 0.01)] == [WHITE, WHITE, [204, 0, 51, 255]]
    assert np.count_nonzero(stage.render()[:, :, 3]) == 4


def test_a_flash_lasts_through_a_hit_stop_and_not_into_the_rows_next_sprite(stage, add):
    hero = add(block(2, 2), **ONE)
    hero.flash(color="lime")
    stage.freeze(1)
    stage.advance(1)
    assert corner(stage) == [0, 255, 0, 255]
    hero.remove()
    hero.spawn() if isinstance(hero, fc.Sprites) else stage.add(block(2, 2), **ONE)
    assert corner(stage) == RED


def test_a_group_passes_its_flash_on_and_another_parent_does_not(stage):
    for x, parent in (1, stage.add_group(**ONE)), (5, stage.add(block(1, 1), x=5, y=1)):
        stage.add(block(2, 2), x=x, y=1).attach(parent)
        parent.flash()
    assert stage.render()[0, [0, 4]].tolist() == [WHITE, RED]


def test_ambient_light_leaves_fixed_and_additive_sprites_alone(stage):
    stage.background, stage.ambient = "black", (128, 64, 0)
    stage.add_many(block(1, 1, WHITE), x=[0, 1, 2], fixed=[0, 1, 0], additive=[0, 0, 1])
    stage.add_emitter(block(1, 1, WHITE), x=3).burst(1)
    assert stage.render()[0, :4].tolist() == [[128, 64, 0, 255], WHITE, WHITE, [128, 64, 0, 255]]


def test_a_stage_that_uses_none_has_no_columns_for_them(stage):
    stage.add(block(2, 2))
    drawn = stage.draw_list()
    assert (drawn.overlay, drawn.color) == (None, None)


@pytest.fixture(params=["sprite", "swarm", "player"])
def actor(request, stage):
    """Something that plays, a function that lets time pass, and one that reads an attribute."""
    clips = {f"{name}_{side}": {"ms": 100} for name in ("idle", "walk", "attack") for side in ("right", "up")}
    sheet = counter(**clips)
    if request.param == "player":
        player = fc.Player(sheet, "idle_right")
        return player, player.advance, lambda name: getattr(player, name)
    swarm = stage.add_many(sheet, "idle_right", count=2)
    if request.param == "sprite":
        return swarm[0], stage.advance, lambda name: getattr(swarm[0], name)
    return swarm, stage.advance, lambda name: np.transpose(getattr(swarm, name))[1]


def test_play_once_is_not_cancelled_by_play_or_by_itself(actor):
    hero, advance, read = actor
    hero.face(1, 0)
    for _ in range(3):
        hero.play_once("attack")
        hero.play("walk")
        advance(0.1)
    hero.face(0, -1)
    assert (read("clip"), read("action"), tuple(read("facing")), read("frame")) == ("attack_up", "attack", (0, -1), 3)
    advance(0.25)
    assert (read("clip"), read("time")) == ("walk_up", pytest.approx(0.15))


def test_with_no_play_meanwhile_the_earlier_clip_follows(actor):
    hero, advance, read = actor
    hero.face(-1, 0)
    hero.play_once("attack")
    advance(5)
    assert (read("action"), tuple(read("facing")), read("flip_x")) == ("idle", (-1, 0), True)


@pytest.mark.parametrize("own_z", [False, True])
def test_a_name_tag_can_draw_over_a_tree(stage, add, own_z):
    stage.sort_by_y = True
    hero, _ = stage.add(block(2, 2), **ONE), stage.add(block(8, 8), x=2, y=2)
    add(block(2, 2, WHITE), z=5).attach(hero, own_z=own_z)
    assert corner(stage) == (WHITE if own_z else RED)


def test_a_full_pool_skips_or_recycles_the_oldest(stage):
    shots = stage.add_many(block(1, 1), count=3, alive=False)
    shots.spawn(2, x=[1, 2])
    assert (shots.spawn(2, x=[3, 4], when_full="skip").tolist(), shots.x.tolist()) == ([2], [1, 2, 3])
    shots.spawn(x=5, when_full="recycle")
    shots.spawn(x=6, when_full="recycle")
    assert shots.x.tolist() == [5, 6, 3]
    shots.spawn(5, x=[7, 8, 9, 10, 11], when_full="recycle")
    assert shots.alive.all()
    with pytest.raises(fc.FlipcelError, match="when_full"):
        shots.spawn()
