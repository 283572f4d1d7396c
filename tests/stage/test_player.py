"""What a Player adds to playback, which test_playback.py covers."""

import subprocess
import sys

import numpy as np
import pytest
from sprite_kit import counter

import flipcel as fc

pygame = pytest.importorskip("pygame")


@pytest.mark.parametrize("pose", [{}, {"flip_x": True}, {"angle": 100, "flip_y": True}, {"angle": -50}])
def test_a_group_draws_what_a_stage_draws(pose):
    art = np.random.default_rng(0).integers(0, 256, (3, 5, 7, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    sheet = fc.Sheet(art, pivot_px=(1.5, 4))
    sheet.add_clip("c", offset=[(0, 0), (2, 1), (0, -3)], direction="pingpong")
    sheet.add_box("hand", (5, 0, 1, 2))
    sheet, stage, surface = sheet.rotations(8), fc.Stage(32, 32, background="black"), pygame.Surface((32, 32))
    sprite = stage.add(sheet, x=15.5, y=16, **pose)
    group = pygame.sprite.Group(fc.Player(sheet, x=15.5, y=16, **pose))
    for _ in range(30):
        stage.advance(0.03)
        group.update(0.03)
        assert group.sprites()[0].point("hand") == pytest.approx(sprite.point("hand"), abs=1e-5)
        surface.fill("black")
        group.draw(surface)
        assert np.array_equal(pygame.surfarray.array3d(surface).swapaxes(0, 1), stage.render()[:, :, :3])


def test_moving_the_rect_moves_the_player():
    player = fc.Player(counter(c={"offset": [(0, 0), (1, 0), (0, 0), (0, 0)]}), x=10, y=10)
    player.rect.x += 5
    player.advance(0.1)
    player.y += 2
    assert (player.x, player.rect) == (15, (14, 10, 4, 4))


def test_surfaces_are_made_once_for_all_players():
    sheet = counter()
    assert fc.Player(sheet).image is fc.Player(sheet).image


def test_removal_leaves_groups():
    group = pygame.sprite.Group(fc.Player(counter(), then=fc.REMOVE))
    group.update(1)
    assert not group


def test_it_loads_no_numba():
    program = "import sys, numpy, flipcel as fc; fc.Player(fc.Sheet([numpy.ones((1, 1, 4), 'u1')])).image"
    subprocess.run([sys.executable, "-c", program + "; assert 'numba' not in sys.modules"], check=True)


def test_it_joins_a_layered_group():
    back, front = fc.Player(counter()), fc.Player(counter())
    group = pygame.sprite.LayeredUpdates()
    group.add(front, layer=2)
    group.add(back)
    assert group.sprites() == [back, front]
