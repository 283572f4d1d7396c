"""Bodies that begin inside a solid, or inside each other."""

import numpy as np
import pytest
from body_kit import block, level, run

import flipcel as fc

CELL = "######", "#....#", "######"


def overlaps(bodies, size):
    places = np.array([bodies.x, bodies.y]).T
    return ((abs(places[:, None] - places) < size - 1e-5).all(axis=2).sum() - len(places)) // 2


@pytest.mark.parametrize("gravity", [0, 600])
@pytest.mark.parametrize("count", [5, 12])
@pytest.mark.parametrize("walls", ["tiles", "sprites", "inside"])
def test_a_heap_spreads_within_its_walls(form, walls, count, gravity):
    stage, tiles = level(*CELL)
    places = np.argwhere(tiles.solid) * 16
    blocks = stage.add_many(block(16, 16, (0, 0)), x=places[:, 1], y=places[:, 0])
    heap = stage.add_many(block(12, 12), count=count, x=46, y=32, kind="crate", gravity=gravity)
    if walls == "inside":
        heap.collide("crate", inside=(16, 16, 64, 16))
    else:
        heap.collide([tiles if walls == "tiles" else blocks, "crate"])
    for _ in range(4):
        stage.advance(1 / 60)
        assert (abs(heap.x - 48) <= 26 + 1e-6).all() and (abs(heap.y - 30) <= 2 + 1e-6).all()
        assert set(heap.x.round(3)) == {22, 34, 46, 58, 70} and not heap.contact.crushed.any()


def test_bodies_with_no_room_part_once_there_is_some(form):
    stage, tiles = level(*CELL)
    crates = [stage.add(block(12, 12), x=46, y=32, kind="crate") for _ in range(8)]
    for crate in crates:
        crate.collide([tiles, "crate"])
    run(stage, 0.1)
    for crate in crates[:4]:
        crate.remove()
    run(stage, 0.1)
    assert overlaps(stage.find("crate"), 12) == 0


def test_a_large_heap_in_the_open_spreads_into_a_disc():
    stage = fc.Stage(8, 8)
    heap = stage.add_many(block(), count=150, vx=np.linspace(-9, 9, 150), vy=np.linspace(9, -9, 150))
    heap.collide(heap)
    stage.advance(1 / 60)
    assert overlaps(heap, 8) == 0 and np.hypot(heap.x, heap.y).max() < 70


@pytest.mark.parametrize("solid", ["tiles", "sprite"])
def test_the_way_out_stays_inside_the_fence(form, solid):
    stage, tiles = level("#...", "#...", "#...")
    wall = stage.add(block(16, 48, (0, 0)))
    body = stage.add(block(), x=5, y=28, vx=-60)
    body.collide(tiles if solid == "tiles" else wall, inside=(0, 0, 64, 48))
    stage.advance(1 / 60)
    assert (body.x, body.y) == (20, 28)


@pytest.mark.parametrize("velocity", [{"x": 10, "y": 32, "vx": 120}, {"x": 30, "y": 48, "vy": -120}])
def test_a_moving_solid_takes_no_body_past_its_fence(form, velocity):
    stage, tiles = level("....", "....", "####")
    mover, body = stage.add(block(16, 16), **velocity), stage.add(block(), x=30, y=32, gravity=600)
    body.collide([tiles, mover], inside=(0, 0, 64, 48))
    places = []
    for _ in range(40):
        stage.advance(1 / 60)
        places.append((body.x, body.y))
    xs, ys = np.array(places).T
    assert (xs.max() == 60 and ys.min() > 8) if "vx" in velocity else (ys.min() == 8 and xs.max() < 60)
