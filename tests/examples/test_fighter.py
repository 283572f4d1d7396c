from types import SimpleNamespace

import pytest

from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened


@pytest.fixture
def game():
    with opened(scripts()["fighter"]) as game:
        yield SimpleNamespace(**game.update.__globals__, host=Headless(game))


def test_the_sword_has_one_angle_for_each_frame_and_walking_does_not_cancel_the_attack(game):
    game.host.tap("space")
    seen = {}
    for _ in range(60):
        seen.setdefault(game.sword.angle if game.fighter.action == "attack" else "after", set()).add(game.fighter.frame)
        game.host.tap("left")
    assert [*seen.values()][:4] == [{frame} for frame in game.fighter.sheet.clips["attack"].frames]
    assert (game.fighter.action, game.fighter.facing, game.sword.angle) == ("walk", (-1, 0), -45)


def test_a_jump_lands_where_it_began_and_raises_dust(game):
    game.host.run(0.3, hold="up")
    assert (game.fighter.clip, game.dust.count) == ("jump", 0)
    game.host.run(0.3)
    assert (game.fighter.y, game.fighter.clip, game.dust.count) == (75, "idle", 2)
