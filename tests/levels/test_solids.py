"""The rules of moving, on random levels: the short cuts agree with the full rules, and nothing ends inside a solid."""

from types import SimpleNamespace

import numpy as np
import pytest

import flipcel as fc
from flipcel.maps.grids import Grid
from flipcel.maps.model import TileLayer
from flipcel.maps.tileset import MapTileset
from flipcel.stage.levels.cells import LayerCells
from flipcel.stage.levels.tile_shapes import TileShapes
from flipcel.stage.levels.tile_solids import TileSolid
from flipcel.stage.solids import sliding, slopes, swarm
from flipcel.stage.solids.loose import LooseSolid, OneWaySolid
from flipcel.stage.solids.pieces import cut, near

SHAPES = [
    [(0, 8), (16, 8), (16, 16), (0, 16)],
    [(0, 16), (16, 0), (16, 16)],
    [(0, 16), (16, 8), (16, 16)],
    [(8, 16), (14, 0), (16, 16)],
    [(0.3, 4), (8, 0), (16, 4), (12, 16), (8, 8), (0, 15.5)],
    [(0, 12), (16, 3)],
]


def random_solids(rng, sloped):
    numbers = rng.choice(np.arange(-1, 8 if sloped else 3), (12, 12)).astype(np.int16)
    numbers[rng.random((12, 12)) < 0.6] = -1
    tileset = MapTileset.of(fc.Sheet([np.zeros((16, 16, 4), np.uint8)] * 8))
    flags = rng.integers(0, 16, (12, 12), np.uint8)
    layer = TileLayer(grid=Grid(16, 16), tileset=tileset, numbers=numbers, flags=flags)
    shapes = TileShapes(layer)
    shapes.set(1, True, True)
    for number, points in enumerate(SHAPES, 2):
        shapes.set(number, points, number == 7)
    boxes = rng.integers(0, 380, (2, 5)) / 2
    return [
        TileSolid(layer, LayerCells(layer), shapes, shapes.kinds, SimpleNamespace(_placement=lambda: (-3.5, 2, 1, 1))),
        LooseSolid(np.vstack([boxes, boxes + rng.integers(1, 30, (2, 5))]), None, None),
    ]


def random_moves(rng, count):
    """Walkers under gravity, bullets, and moves along one axis or none."""
    moves = rng.normal(0, 2, (2, count)) * rng.choice([0, 1, 1, 1, 1, 15], (2, count))
    moves[1, ::2] = abs(moves[1, ::2])
    return np.where(rng.random(count) < 0.5, moves.round(), moves)


@pytest.mark.parametrize("seed", range(6))
def test_a_swarm_moves_as_its_sprites_would_and_never_ends_inside_a_solid(seed, monkeypatch):
    monkeypatch.setattr(swarm, "_FEW", 0)
    rng, count = np.random.default_rng(seed), 40
    solids = random_solids(rng, sloped=seed % 2)
    x, y = rng.integers(0, 190, (2, count)) * 1.0
    half, height = rng.choice([1, 4, 5.5, 8], count), rng.choice([2, 8, 16, 21], count)
    body = np.array([-half, -height, half, half * 0])
    touched = 0
    for _ in range(15):
        (dx, dy), drop = random_moves(rng, count), rng.random(count) < 0.1
        together = np.array(swarm.move(x, y, body, dx, dy, solids, drop))
        for at, (*place, edges, across, down, drops) in enumerate(
            zip(*(each.tolist() for each in (x, y, body.T, dx, dy, drop)), strict=True)
        ):
            alone = sliding.move(*place, edges, across, down, solids, drops)
            assert alone == pytest.approx(tuple(together[:, at]), abs=1e-9)
            assert sliding.sweep(*place, edges, across, down, solids, drops) == pytest.approx(alone, abs=1e-9)
            if abs(across) <= 8:
                case = *place, edges, across, down, solids, drops
                assert sliding.step(*case) == pytest.approx(slopes.step(*case), abs=1e-9)
            box = slopes.Mover(*alone[:2], edges).box
            assert not any(slopes.overlaps(piece, box) for piece in near(solids, *box) if not piece[4])
        x, y, sides = together
        touched += np.count_nonzero(sides)
    assert touched > 100


@pytest.mark.parametrize("seed", range(4))
def test_a_glide_is_what_the_full_rules_give(seed):
    rng, seen = np.random.default_rng(seed), []
    solids = random_solids(rng, sloped=seed % 2)
    for dx, dy in random_moves(rng, 1500).clip(-8, [[8], [40]]).T.tolist():
        half, height = rng.choice([1, 4, 5.5, 8, 12, 21]).item(), rng.choice([2, 8, 16, 21]).item()
        x, y = rng.integers(0, 380).item() / 2, rng.integers(0, 12).item() * 16 + rng.choice([2, 2, 9.5]).item()
        case = x, y, (-half, -height, half, 0), dx, dy
        for some in [solids[0]], [OneWaySolid(solids[0])], solids:
            if None not in (found := [each.glide(*case) for each in some]):
                seen.append(sides := max(found))
                assert slopes.step(*case, some, False) == pytest.approx((x + dx, y if sides else y + dy, sides))
    assert min(seen.count(0), seen.count(1)) > 10


@pytest.mark.parametrize(("width", "dy", "sides"), [(14, 0.2, 1), (40, 0.2, 1), (14, -3.0, 0), (40, -3.0, 0)])
def test_a_box_of_any_width_glides_along_a_ledge_and_off_it_in_a_jump(width, dy, sides):
    stage, grid = fc.Stage(8, 8), np.full((6, 8), -1)
    grid[4, :4] = 0, 1, 0, 1
    tiles = stage.add_tiles(fc.Sheet([np.full((16, 16, 4), 255, np.uint8)] * 2), grid)
    (solid,), body = tiles._solids(stage._scene, -1), (-width / 2, -20.0, width / 2, 0.0)
    assert {solid.glide(x + 0.25, 64.0, body, 1.0, dy) for x in range(24, 63 + width // 2)} == {sides}
    tiles.grid[4] = -1
    assert solid.glide(32.0, 64.0, body, 1.0, dy) == 0


def test_pieces_cover_a_polygon_with_a_notch():
    def area(left, top, right, bottom, faces):
        faces = faces or (0, 0, bottom - top, 0)
        return (right - left) * (faces[2] - faces[0] + (faces[3] - faces[1]) * (right - left) / 2)

    pieces = list(cut([(0, 0), (10, 0), (4, 5), (10, 10), (0, 10)], closed=True))
    assert sum(area(*piece) for piece in pieces) == 70
    assert pieces[0] == (0, 0, 4, 10, None)
