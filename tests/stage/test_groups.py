"""Groups, offsets and detaching."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sprite_kit import block, counter, inked

import flipcel as fc

WHITE, RED, GREEN = (255, 255, 255, 255), (255, 0, 0, 255), (0, 255, 0, 255)


@pytest.fixture
def stage():
    return fc.Stage(64, 64)


@pytest.mark.parametrize(
    ("pose", "place", "upright_place"),
    [
        ({}, (40, 28), (40, 28)),
        ({"flip_x": True}, (20, 28), (40, 28)),
        ({"scale": 2}, (50, 26), (50, 26)),
        ({"angle": 90}, (32, 40), (40, 28)),
        ({"scale_x": -2, "angle": 180}, (50, 32), (50, 28)),
    ],
)
def test_an_offset_is_in_the_parents_own_pixels(stage, pose, place, upright_place):
    parent, gun, tag = stage.add(counter(), x=30, y=30, **pose), stage.add(counter()), stage.add(counter())
    gun.attach(parent, offset=(10, -2))
    tag.attach(parent, offset=(10, -2), upright=True)
    both = fc.Sprites([gun, tag])
    assert [(gun.x, gun.y), (tag.x, tag.y)] == list(zip(both.x, both.y, strict=True)) == [place, upright_place]
    gun.x, both[1:].y = 3, 4
    assert (gun.x, gun.y, tag.x, tag.y) == (3, place[1], upright_place[0], 4)


def test_writing_a_place_sets_the_offset(stage):
    parent, gun = stage.add(counter(), x=30, flip_x=True, scale=2), stage.add(counter())
    with pytest.raises(fc.FlipcelError, match="attach it first"):
        gun.offset_x = 1
    gun.attach(parent)
    gun.x = 10
    gun.offset_y += 3
    assert (gun.offset_x, gun.offset_y, gun.y, parent.offset_x) == (10, 3, 6, 0)


def test_a_swarm_takes_an_offset_each(stage):
    ring, hub = stage.add_many(counter(), count=2), stage.add_group(x=10, angle=90)
    ring.attach(hub, offset=([1, 2], 0))
    assert (ring.y.tolist(), ring.offset_x.tolist()) == ([1, 2], [1, 2])


def test_an_empty_swarm_attaches_to_nothing(stage):
    stage.add_many(counter(), count=0).attach(stage.add(counter()))
    with pytest.raises(fc.FlipcelError, match="1 parents for 0"):
        stage.add_many(counter(), count=0).attach(stage.add_many(counter(), count=1))


def test_only_a_group_passes_its_colours_on(stage):
    group, parent = stage.add_group(x=2, y=2, tint="red"), stage.add(block(1, 1), x=10, y=2, tint="red")
    for each in (group, parent):
        stage.add(block(2, 2, WHITE)).attach(each)
    assert [tuple(stage.render()[1, x]) for x in (1, 9)] == [RED, WHITE]
    group.overlay = parent.overlay = "lime"
    assert [tuple(stage.render()[1, x]) for x in (1, 9)] == [GREEN, WHITE]
    assert not group.hits(stage.sprites) and stage.sprite_at(2, 2) is not group


def test_a_child_with_its_own_z_draws_over_everything(stage):
    stage.sort_by_y = True
    hero, tag = stage.add(counter(), x=8, y=8), stage.add(block(2, 2, GREEN), z=5)
    stage.add(block(20, 20), x=8, y=9)
    for own_z, color in (False, RED), (True, GREEN):
        tag.attach(hero, own_z=own_z)
        assert tuple(stage.render()[8, 8]) == color


def family(seed):
    rng, stage = np.random.default_rng(seed), fc.Stage(64, 64)
    art = fc.Sheet(rng.integers(0, 256, (2, 5, 7, 4), np.uint8) | np.uint8([0, 0, 0, 255]))
    art.add_box("hand", (5, 0, 2, 3))
    members = [stage.add_group() if rng.random() < 0.3 else stage.add(art) for _ in range(5)]
    rng.shuffle(members)
    for index, sprite in enumerate(members):
        sprite.x, sprite.y = rng.uniform(25, 40, 2)
        sprite.scale, sprite.angle, sprite.z = (
            rng.choice([1, 1, 2]),
            rng.choice([0, 0, 90, 180]),
            rng.choice([0, 0, -1]),
        )
        sprite.flip_x, sprite.alpha, sprite.tint = (
            rng.random() < 0.5,
            rng.choice([1, 0.5]),
            rng.choice(["white", "tan"]),
        )
        if index:
            parent = members[rng.integers(index)]
            at = "hand" if parent.sheet is art and rng.random() < 0.5 else None
            sprite.attach(parent, at, offset=rng.uniform(-4, 4, 2), upright=rng.random() < 0.3)
    return stage, members


@given(st.integers(0, 999), st.booleans())
def test_detaching_leaves_the_picture_as_it_was(seed, together):
    stage, members = family(seed)
    picture = stage.render()
    if together:
        fc.Sprites(members).detach()
    else:
        members[-1].detach()
    assert np.array_equal(stage.render(), picture)
    place = members[-1].x
    members[0].x += 5
    assert members[-1].x == place


@given(st.integers(0, 999))
def test_one_sprite_reads_as_a_swarm_does(seed):
    _, members = family(seed)
    swarm = fc.Sprites(members)
    for name in ("x", "y", "bounds", "offset_x"):
        assert np.allclose([getattr(each, name) for each in members], getattr(swarm, name), equal_nan=True)


def test_sprite_at_passes_over_what_is_not_drawn(stage):
    under, over = stage.add(counter(), x=4, y=4), stage.add(counter(), x=4, y=4, alpha=0)
    assert stage.sprite_at(4, 4) is under
    over.alpha = 0.5
    assert stage.sprite_at(4, 4) is over


def test_removing_a_group_removes_its_swarm(stage):
    group, swarm = stage.add_group(x=5, y=5), stage.add_many(counter(), count=30)
    swarm.attach(group, offset=(1, 1))
    member = swarm[0]
    group.remove()
    assert (inked(stage), member.alive, member.x) == (None, False, 6)
