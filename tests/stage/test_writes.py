"""No write is lost in silence."""

import numpy as np
import pytest
from sprite_kit import block

import flipcel as fc


@pytest.fixture
def stage():
    return fc.Stage(32, 32)


def test_a_value_of_the_games_own_is_pointed_to_data(stage):
    sprite = stage.add(block(2, 2))
    for thing in sprite, stage.add_circle(2), stage.add_many(block(2, 2), count=2), stage:
        with pytest.raises(fc.FlipcelError, match=r"(sprite|stage)\.data\.health") as raised:
            thing.health = 3
        assert isinstance(raised.value, AttributeError)
    with pytest.raises(fc.FlipcelError, match="did you mean 'alpha'"):
        sprite.alhpa = 0
    with pytest.raises(fc.FlipcelError, match="clip can only be read"):
        sprite.clip = "walk"


def test_a_write_through_a_group_does_what_it_does_on_each_sprite(stage):
    art = block(3, 3)
    plain, text = stage.add(block(2, 2)), stage.add_text("hi")
    fc.Sprites([plain, text]).sheet = art
    assert (plain.sheet, text.sheet) == (art, art)
    emitter = stage.add_emitter(art, rate=10, life=9)
    stage.speed = 0
    group = fc.Sprites([plain, emitter])
    group.realtime, group.tint, group.x = True, ["red", "blue"], [1, 2]
    stage.advance(1)
    assert (emitter.count, emitter.tint, emitter.x, plain.x) == (10, (0, 0, 255, 255), 2, 1)


@pytest.mark.parametrize("shadow_first", [False, True])
def test_a_pool_attached_to_a_pool_follows_it_place_for_place(stage, shadow_first):
    foes, shadows = (stage.add_many(block(2, 2), count=3, alive=False) for _ in range(2))
    shadows.attach(foes, offset=([1, 2, 3], 0))
    for _ in range(2):
        for pool in (shadows, foes) if shadow_first else (foes, shadows):
            pool.spawn(2)
        foes.x += 50
        assert shadows.x[shadows.alive].tolist() == [51, 52]
        foes.remove()
        assert not shadows.alive.any()
    shadows.detach()
    foes.spawn(x=50)
    assert shadows[shadows.spawn()].x.tolist() == [0]


def test_a_pool_attached_to_a_sprite_spawns_attached_while_that_lives(stage):
    ship, orbs = stage.add(block(2, 2), x=10), stage.add_many(block(2, 2), count=3, alive=False)
    orbs.attach(ship, offset=(1, 0))
    orbs.spawn()
    orbs.spawn(x=20)
    ship.x += 5
    assert orbs.x[:2].tolist() == [16, 25]
    ship.remove()
    assert orbs[orbs.spawn(x=7)].x.tolist() == [7]


@pytest.mark.parametrize("option", ["upright", "own_z", "restart", "loop"])
def test_an_array_is_no_switch(stage, option):
    parent, options = stage.add(block(2, 2)), {option: np.arange(2)}
    for handle in stage.add(block(2, 2)), stage.add_many(block(2, 2), count=2):
        with pytest.raises(fc.FlipcelError, match=option):
            handle.attach(parent, **options) if option in ("upright", "own_z") else handle.play(**options)


def test_an_array_is_no_switch_for_hits_or_tiles(stage):
    sprite, swarm = stage.add(block(2, 2)), stage.add_many(block(2, 2), count=2)
    tiles, two = stage.add_tiles(block(2, 2), [[0]]), np.arange(2)
    for one, other in (sprite, stage.add(block(2, 2))), (swarm, sprite), (sprite, tiles):
        with pytest.raises(fc.FlipcelError, match="pixels"):
            one.hits(other, pixels=two)
    with pytest.raises(fc.FlipcelError, match="one_way"):
        tiles.one_way = two
    with pytest.raises(fc.FlipcelError, match="x takes numbers"):
        tiles.at({}, 1)
