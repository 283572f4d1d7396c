"""The rule for moving, on random levels: all its forms agree, and nothing ends in or beyond a solid."""

import math

import numpy as np
import pytest
from support import solid

import flipcel as fc
from flipcel import kernels
from flipcel.stage.moving.against import Against
from flipcel.stage.solids import many, one, rule
from flipcel.stage.solids.cutting import cut
from flipcel.stage.solids.faces import box_at, overlaps
from flipcel.stage.solids.loose import LooseSolid
from flipcel.stage.solids.slabs import Mover, Solids, stacked

SHAPES = [
    [(0, 8), (16, 8), (16, 16), (0, 16)],
    [(0, 16), (16, 0), (16, 16)],
    [(0, 16), (16, 8), (16, 16)],
    [(8, 16), (14, 0), (16, 16)],
    [(0.3, 4), (8, 0), (16, 4), (12, 16), (8, 8), (0, 15.5)],
    [(0, 12), (16, 3)],
]


def random_solids(rng, sloped):
    numbers = rng.choice(np.arange(-1, 8 if sloped else 3), (12, 12))
    numbers[rng.random((12, 12)) < 0.6] = -1
    stage = fc.Stage(8, 8)
    tiles = stage.add_tiles(fc.Sheet([solid(16, 16)] * 8), numbers, x=-3.5, y=2)
    tiles._held.flags = rng.integers(0, 16, (12, 12), np.uint8)
    object.__setattr__(tiles._layer, "flags", tiles._held.flags)
    tiles.set_solid(1, one_way=True)
    for number, points in enumerate(SHAPES[: 6 if sloped else 1], 2):
        tiles.set_solid(number, points, one_way=number == 7)
    x, y = rng.integers(0, 380, (2, 5)) / 2
    boxes = stage.add_many(fc.Sheet([solid(2, 2)]), x=x, y=y, scale_x=rng.integers(1, 15, 5), scale_y=[1, 3, 6, 9, 14])
    polygon = LooseSolid(cut([(60, 60), (90, 70), (75, 80), (85, 100), (50, 85)], closed=True), None)
    return Solids([*Against.of(stage._scene, [tiles, boxes]).solids().all, *[polygon] * sloped])


def random_moves(rng, count):
    """Walkers under gravity, bullets, and moves along one axis or none."""
    moves = rng.normal(0, 2, (2, count)) * rng.choice([0, 1, 1, 1, 1, 15], (2, count))
    moves[1, ::2] = abs(moves[1, ::2])
    return np.where(rng.random(count) < 0.5, moves.round(), moves)


@pytest.mark.parametrize("seed", range(6))
def test_one_box_arrays_and_compiled_code_agree_and_never_end_inside_a_solid(seed):
    rng, count, touched = np.random.default_rng(seed), 30, 0
    solids = random_solids(rng, sloped=seed % 2)
    x, y = rng.integers(0, 190, (2, count)) * 1.0
    half, height = rng.choice([1, 4, 5.5, 8], count), rng.choice([2.0, 8, 16, 21], count)
    for _ in range(10):
        (dx, dy), (drop, top_down) = random_moves(rng, count), rng.random((2, count)) < [[0.1], [0.3]]
        movers, results = Mover(-half, -height, half, half * 0, top_down, drop), []
        for mode in "off", "wait":
            with kernels.mode(mode):
                many.move(solids, None, movers, moves := many.Moves.of(x.copy(), y.copy(), dx, dy))
            results.append(np.array([moves.x, moves.y, moves.sides, moves.slant]))
        assert results[0] == pytest.approx(results[1], abs=1e-9)
        for at in range(count):
            mover = Mover(*(each[at].item() for each in movers[:6]))
            alone = one.move(solids, None, mover, (x.item(at), y.item(at)), (dx.item(at), dy.item(at)), 0)
            assert alone == pytest.approx(tuple(results[0][:, at]), abs=1e-9)
            box = box_at(mover, *alone[:2])
            assert not any(overlaps(one.OPS, slab, box) for slab in solids.near(*box) if not slab.one_way)
        x, y, touched = moves.x, moves.y, touched + np.count_nonzero(moves.sides)
    assert touched > 50


@pytest.mark.parametrize("seed", range(4))
def test_the_short_cut_gives_what_the_rule_does(seed):
    rng, seen = np.random.default_rng(seed), []
    grid, boxes, *_ = random_solids(rng, sloped=seed % 2).all
    for dx, dy in random_moves(rng, 800).clip(-8, [[8], [40]]).T.tolist():
        half, height = rng.choice([1, 4, 5.5, 8, 12, 21]).item(), rng.choice([2, 8, 16, 21]).item()
        floors = [*(boxes.slabs.top.tolist() * 2), *range(2, 190, 16), *range(1, 190, 32), 9.5]
        x, y, mover = rng.integers(0, 380).item() / 2, rng.choice(floors).item(), Mover(-half, -height, half, 0)
        x = (x // 16 * 16 - 3.5 - math.copysign(half, dx)) if rng.random() < 0.4 else x  # Flush with a cell.
        for solids in map(Solids, ([grid], [grid.as_one_way], [boxes], [grid, boxes])):
            if found := solids.short_cut(x, y, mover[:4], dx, dy):
                seen.append((found[2], found[1] == y))
                expected = *found, 0
                assert rule.move(one.OPS, solids, mover, x, y, dx, dy, 0) == pytest.approx(expected)
    assert min(seen.count((0, False)), seen.count((1, True))) > 10 and (1, False) in seen
    assert any(sides > 1 for sides, _ in seen)


@pytest.mark.parametrize(("width", "dy", "sides"), [(14, 0.2, 1), (40, 0.2, 1), (14, -3.0, 0), (40, -3.0, 0)])
def test_a_box_of_any_width_goes_along_a_ledge_and_off_it_in_a_jump(width, dy, sides):
    stage, grid = fc.Stage(8, 8), np.full((6, 8), -1)
    grid[4, :4] = 0, 1, 0, 1
    tiles, body = stage.add_tiles(fc.Sheet([solid(16, 16)] * 2), grid), (-width / 2, -20.0, width / 2, 0.0)
    solids = tiles._solids(stage._scene)
    assert {solids.short_cut(x + 0.25, 64.0, body, 1.0, dy)[2] for x in range(24, 63 + width // 2)} == {sides}
    tiles.grid[4] = -1
    assert tiles._solids(stage._scene).short_cut(32.0, 64.0, body, 1.0, dy) == (33, 64 + dy, 0)


def area_of(x, y):
    return abs((x * np.roll(y, 1, -1) - y * np.roll(x, 1, -1)).sum(-1)).sum() / 2


@pytest.mark.parametrize("seed", range(4))
def test_a_polygon_is_cut_into_about_as_many_slabs_as_it_has_points(seed):
    rng, angles = np.random.default_rng(seed), np.linspace(0, math.tau, 400, endpoint=False)
    radii = rng.uniform(500, 2000, 400)
    x, y = (radii * np.cos(angles)).round(seed % 2 * 9), (radii * np.sin(angles)).round(seed % 2 * 9)
    slabs = cut(list(zip(x.tolist(), y.tolist(), strict=True)), closed=True)
    assert len(slabs) <= 400 and area_of(*stacked(slabs).corners().T.swapaxes(1, 2)) == pytest.approx(area_of(x, y))


def test_slabs_cover_a_notch_stairs_and_an_outline_that_crosses_itself():
    notch, stairs = [(0, 0), (10, 0), (4, 5), (10, 10), (0, 10)], [(0, 0), (4, 0), (4, 4), (8, 4), (8, 8), (0, 8)]
    for points, area in (notch, 70), (stairs, 48):
        assert area_of(*stacked(cut(points, closed=True)).corners().T.swapaxes(1, 2)) == area
    tangle = cut([tuple(each) for each in np.random.default_rng(0).integers(0, 50, (30, 2)).tolist()], closed=True)
    assert tangle and all(0 <= each.left <= each.right < 50 and 0 <= each.top <= each.bottom < 50 for each in tangle)
