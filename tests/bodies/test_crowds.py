"""Many bodies at once: every way of running a step gives one result. Also `separate` and `raycast`."""

import numpy as np
import pytest
from body_kit import actor, block, level, run

import flipcel as fc
from flipcel import kernels
from flipcel.stage.solids import many

CAVE = "############", "#..........#", "#..==...#..#", "#..........#", "#../#>.....#", "############"
COUNT = 18


def play(seed, mode, as_swarm, own_kind):
    """Bodies in a cave with a lift and a crusher. Gives their places, velocities and contacts after each step."""
    rng, (stage, tiles), sheet = np.random.default_rng(seed), level(*CAVE), actor("idle", "run", "jump")
    lift, crusher = stage.add(block(24, 4), x=120, y=76), stage.add(block(40, 20), x=150, y=50)
    lift.tween(0.4, x=100, y=50, yoyo=True, repeat=None)
    crusher.tween(0.5, x=165, y=80, yoyo=True, repeat=None)
    values = {"x": 22 + np.arange(COUNT) * 8.5, "y": np.full(COUNT, 26.0), "gravity": rng.choice([0, 900, 900], COUNT)}
    values |= {name: rng.choice(each, COUNT) for name, each in {"drag": [0, 2], "bounce": [0, 0.5, 1]}.items()}
    if as_swarm:
        bodies = stage.add_many(sheet, kind="ball", **values)
    else:
        bodies = fc.Sprites(stage.add(sheet, kind="ball", **{k: v[i] for k, v in values.items()}) for i in range(COUNT))
    for each in [bodies] if as_swarm else bodies:
        each.collide([tiles, lift, crusher, *["ball"] * own_kind])
        each.auto_play()
    with kernels.mode(mode):
        for step in range(40):
            if step % 15 == 0:
                bodies.vx, bodies.vy = rng.normal(0, 150, (2, COUNT))
            stage.advance(1 / 30)
            contact = bodies.contact
            assert not bodies.hits(tiles)[np.isin(tiles.at(bodies.x, bodies.y - 4), [0])].any()
            assert (abs(bodies.x - 96) <= 76 + 1e-6).all() and (abs(bodies.y - 52) <= 28 + 1e-6).all()
            sides = contact.floor, contact.ceiling, contact.left, contact.right, contact.crushed
            yield np.array([bodies.x, bodies.y, bodies.vx, bodies.vy, bodies.frame, bodies.flip_x, *sides])


@pytest.mark.parametrize(("seed", "own_kind"), [(0, False), (1, False), (2, True), (3, True)])
def test_single_bodies_a_swarm_numpy_and_compiled_code_agree_and_none_leaves_the_cave(seed, own_kind, monkeypatch):
    compiled = np.array(list(play(seed, "wait", True, own_kind)))
    assert np.array(list(play(seed, "off", True, own_kind))) == pytest.approx(compiled, abs=1e-6)
    monkeypatch.setattr(many, "FEW", COUNT)
    assert np.array(list(play(seed, "off", False, own_kind))) == pytest.approx(compiled, abs=1e-6)
    assert compiled[:, -1].any() or not seed, "none was crushed"


def test_a_stack_of_one_kind_stands_and_rides_on_its_base(form):
    stage, tiles = level("....", "....", "####")
    crates = stage.add_many(block(), x=20, y=[-20, 32, 10], gravity=600, kind="crate")
    crates.collide([tiles, "crate"])
    run(stage, 0.6)
    assert crates.y.tolist() == [16, 32, 24] and crates.contact.floor.all()
    crates[1].vx = 60
    run(stage, 0.25)
    assert crates.x == pytest.approx([35] * 3, abs=2.1) and crates.y.tolist() == [16, 32, 24]


def test_separate_parts_a_pair_by_just_enough_and_leaves_the_rest():
    crowd = fc.Stage(8, 8).add_many(block(), x=[0, 3, 50, 90, 90], y=[0, 4, 0, 0, 0])
    crowd.separate(10)
    assert (*crowd.x[:3], *crowd.y[:3]) == pytest.approx((-1.5, 4.5, 50, -2, 6, 0))
    assert np.hypot(crowd.x[3] - crowd.x[4], crowd.y[3] - crowd.y[4]) == pytest.approx(10, abs=1e-3)


def test_separate_spreads_a_heap_but_never_into_its_solids(form):
    stage, tiles = level("#######", *["#.....#"] * 5, "#######")
    crowd = stage.add_many(block(4, 4), count=40, x=19, y=21)
    crowd.collide(tiles)
    for _ in range(60):
        crowd.separate(8)
        assert not crowd.hits(tiles)
    apart = np.hypot(crowd.x[:, None] - crowd.x, crowd.y[:, None] - crowd.y)[np.triu_indices(40, 1)]
    assert apart.min() > 7 and crowd.x.min() >= 18 and crowd.y.min() >= 20


RAYS = {
    (0, 8, 99, 8): (True, 64, 8),
    (99, 8, 0, 8): (True, 80, 8),
    (0, 16, 99, 16): (True, 64, 16),  # Between two tiles.
    (50, 48, 0, 48): (True, 32, 48),
    (40, 48, 99, 48): (False, 99, 48),  # Along a floor.
    (40, 0, 40, 48): (True, 40, 16),
    (40, 40, 40, 0): (False, 40, 0),  # Up through a plank.
    (56, 0, 56, 48): (False, 56, 48),
    (24, 0, 24, 99): (True, 24, 40),
    (70, 8, 0, 0): (True, 70, 8),
    (-4e8, 8, 4e8, 8): (True, 64, 8),
    (5, 5, 5, 5): (False, 5, 5),
    (120, -20, 120, 20): (True, 120, -8),
}


def test_raycast_finds_the_first_solid_for_one_line_and_for_many():
    stage, tiles = level("....#.", "..=.#.", "./....", "######")
    against = [tiles, stage.add(block(), x=120)]
    together = fc.raycast(*np.array(list(RAYS)).T, against)
    for at, (line, expected) in enumerate(RAYS.items()):
        found = fc.raycast(*line, against)
        assert (found.hit, found.x, found.y) == pytest.approx(expected, abs=1e-5), line
        assert (together.hit[at], together.x[at], together.y[at]) == pytest.approx(expected, abs=1e-5), line
    assert fc.raycast(np.array([0, np.nan]), 8, 99, 8, tiles).hit.tolist() == [True, False]
    assert not fc.raycast(0, 0, 9, 9, [])
    for line, wrong in ((0, 0, 9, 9), "foe"), ((0, "a", 9, 9), tiles), ((0, np.nan, 9, 9), tiles):
        with pytest.raises(fc.FlipcelError):
            fc.raycast(*line, wrong)


def test_solid_says_which_cells_stop_a_sprite():
    _, tiles = level(".#=/")
    assert tiles.solid.tolist() == [[False, True, True, True]]
    tiles.set_solid(0, False)
    tiles.grid[0, 3] = -1
    assert tiles.solid.tolist() == [[False, False, True, False]]


def test_a_ray_may_lie_anywhere_within_the_limit():
    wall = fc.Stage(8, 8).add(block(), x=6e8, y=4)
    assert fc.raycast(6e8 - 50, 0, 6e8 + 50, 0, wall).x == 6e8 - 4
    assert fc.raycast(6e8 - 50, 0, [6e8 + 50, 1.1e9], 0, wall).hit.tolist() == [True, False]
