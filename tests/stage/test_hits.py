import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sprite_kit import block, counter

import flipcel as fc


def test_touching_is_not_a_hit():
    stage = fc.Stage(8, 8)
    left, right = stage.add(block(8, 8)), stage.add(block(8, 8), x=8)
    assert left.hits(right) is False
    right.angle = 90
    assert not left.hits(right) and not left.hits(right, pixels=True)
    right.x = 7
    assert left.hits(right) is True and left.hits(right, pixels=True)


def test_the_box_is_the_current_frames_and_follows_flips():
    stage, sheet = fc.Stage(8, 8), counter(3, (4, 4))
    sheet.add_box("punch", (2, 0, 8, 4), frames=[0])
    sheet.add_box("punch", (2, 0, 20, 4), frames=[1])
    fighter, bag = stage.add(sheet), stage.add(block(2, 2), x=15)
    results = []
    for fighter.frame, fighter.flip_x, bag.x in [
        (0, False, 15),
        (1, False, 15),
        (1, True, 15),
        (1, True, -15),
        (2, False, 0),
    ]:
        results.append(fighter.hits(bag, box="punch"))
    assert results == [False, True, False, True, False]
    with pytest.raises(fc.FlipcelError, match="did you mean 'punch'"):
        fighter.hits(bag, box="pnuch")


def test_hidden_and_removed_sprites_never_hit():
    stage = fc.Stage(8, 8)
    ship, rocks = stage.add(block(4, 4)), stage.add_many(block(4, 4), x=[0, 0, 0, np.nan, 99])
    rocks[0].remove()
    rocks.visible[1] = False
    assert ship.hits(rocks) and ship.hits(rocks).tolist() == rocks.hits(ship).tolist() == [0, 0, 1, 0, 0]
    rocks[ship.hits(rocks)].remove()
    assert not ship.hits(rocks) and not ship.hits(ship)
    ship.remove()
    assert not ship.hits(rocks[4]) and [len(each) for each in fc.hits(ship, rocks)] == [0, 0]


def test_a_turned_box_is_not_its_upright_bounds():
    stage = fc.Stage(8, 8)
    beam, dot = stage.add(block(40, 2), angle=45), stage.add(block(2, 2), x=10, y=-10)
    assert not beam.hits(dot)
    dot.y = 10
    assert beam.hits(dot)


def test_two_stages():
    with pytest.raises(fc.FlipcelError, match="two stages"):
        fc.Stage(8, 8).add(counter()).hits(fc.Stage(8, 8).add(counter(), x=500))


@given(st.integers(0, 999), st.integers(0, 400), st.integers(0, 400), st.sampled_from([30, 300, 3000]))
def test_pairs_match_brute_force(seed, first, second, spread):
    rng, stage, boxes, swarms = np.random.default_rng(seed), fc.Stage(8, 8), [], []
    for count in (first, second):
        x, y = rng.integers(-spread, spread, (2, count))
        w, h = rng.choice([1, 2, 8, 9, 30, 2000], (2, count), p=[0.1, 0.1, 0.4, 0.3, 0.09, 0.01])
        swarms.append(stage.add_many(block(1, 1, pivot=(0, 0)), x=x, y=y, scale_x=w, scale_y=h))
        swarms[-1][rng.random(count) < 0.1].remove()
        boxes.append((x, y, x + w, y + h, swarms[-1].alive))
    a, b = [each[:, None] for each in boxes[0]], boxes[1]
    expected = (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3]) & a[4] & b[4]
    assert np.array_equal(fc.hits(*swarms), np.nonzero(expected))


@given(st.integers(0, 999), st.booleans())
def test_pixel_hits_are_where_the_pictures_overlap(seed, baked):
    rng, stage, count = np.random.default_rng(seed), fc.Stage(90, 90), 12
    sheet = fc.Sheet([np.repeat(rng.random((7, 9, 1)) < 0.2, 4, 2) * np.uint8(255) for _ in range(2)])
    swarm = stage.add_many(
        sheet.rotations(12) if baked else sheet,
        x=rng.uniform(30, 60, count),
        y=rng.uniform(30, 60, count),
        angle=rng.choice([0, 90, 33, 200], count),
        scale=rng.choice([1, 2, 2.5], count),
        flip_x=rng.random(count) < 0.5,
        frame=rng.integers(0, 2, count),
    )
    i, j = fc.hits(swarm, swarm, pixels=True)
    inks = []
    for alone in np.eye(count, dtype=bool):
        swarm.visible = alone
        inks.append(stage.render()[:, :, 3].ravel() > 0)
    expected = (np.array(inks) @ np.array(inks).T) & ~np.eye(count, dtype=bool)
    assert np.array_equal((i, j), np.nonzero(expected))


@given(st.integers(0, 999), st.sampled_from([None, "fist"]))
def test_one_against_one_agrees_with_all_pairs(seed, box):
    rng, stage, count = np.random.default_rng(seed), fc.Stage(8, 8), 14
    sheet = fc.Sheet([np.pad(np.full((3, 4, 4), 255, np.uint8), [(1, 3), (2, 1), (0, 0)])] * 3, pivot_px=(1.5, 2))
    sheet.add_clip("c", offset=[(0, 0), (2.5, -1), (0, 3)])
    sheet.add_box("fist", (9, 1, 3.5, 2), frames=[0, 1])
    swarm = stage.add_many(
        sheet,
        x=rng.integers(0, 50, count) / 2,
        y=rng.integers(0, 24, count) / 2,
        time=rng.random(count),
        flip_x=rng.random(count) < 0.5,
        flip_y=rng.random(count) < 0.5,
        scale=rng.choice([1, 1, 1, 3], count),
    )
    swarm[0].attach(swarm[1], "fist")
    swarm[2].attach(swarm[0], "fist")
    singly = [[first.hits(second, box=box) for second in swarm] for first in swarm]
    assert np.array_equal(np.nonzero(singly), fc.hits(swarm, swarm, box=box))


@given(st.integers(0, 999), st.booleans())
def test_every_way_of_asking_agrees(seed, pixels):
    rng, stage, count = np.random.default_rng(seed), fc.Stage(8, 8), 10
    sheet = fc.Sheet([np.repeat(rng.random((7, 9, 1)) < 0.15, 4, 2) * np.uint8(255) for _ in range(2)])
    looks = {"angle": rng.choice([0, 0, 0, 0, 33], count), "frame": rng.integers(0, 2, count)}
    flips = dict(zip(("flip_x", "flip_y"), rng.random((2, count)) < 0.5, strict=True))
    swarm = stage.add_many(sheet, x=rng.uniform(0, 25, count), y=rng.uniform(0, 15, count), **looks, **flips)
    far = stage.add_many(sheet, x=999, count=4000)  # So many that the pairs are found by arrays alone.
    expected = np.zeros((count, count), bool)
    expected[fc.hits(swarm, fc.Sprites([*swarm, *far]), pixels=pixels)] = True
    assert np.array_equal([[first.hits(second, pixels=pixels) for second in swarm] for first in swarm], expected)
    assert np.array_equal([first.hits(swarm, pixels=pixels) for first in swarm], expected)
    assert np.array_equal(fc.hits(swarm[:3], swarm, pixels=pixels), expected[:3].nonzero())


def test_a_kind_stands_for_its_sprites():
    stage = fc.Stage(8, 8)
    hero, shots = stage.add(block(8, 8), kind="foe"), stage.add_many(block(2, 2), x=[50, 100, 200])
    assert hero.hits("foe") is False and hero.hits("coin") is False
    stage.add(block(8, 8)).remove()
    for x in 100, 4, 50:
        stage.add(block(8, 8), x=x, kind="foe")
    assert hero.hits("foe") is True
    assert shots.hits("foe").tolist() == [True, True, False]
    assert np.array_equal(fc.hits(shots, "foe"), [[0, 1], [3, 1]])
    assert not fc.Sprites().hits("foe")
