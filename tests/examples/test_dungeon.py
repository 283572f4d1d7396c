"""The dungeon, played with no screen."""

import numpy as np
import pytest
from dungeon_player import Player

import flipcel as fc
from flipcel.examples import scripts
from flipcel.hosts.headless import Headless
from flipcel.hosts.script import opened


@pytest.fixture
def host():
    with opened(scripts()["dungeon"]) as game:
        host = Headless(game, fps=30)
        host.step()
        yield host


def choose(host, *keys):
    for key in keys:
        host.tap(key)
        host.step()


def words(stage):
    return [sprite.text for sprite in stage.sprites if isinstance(sprite, fc.Text)]


def saved():
    return fc.storage("flipcel-emberkeep")


def test_a_player_who_fights_wins_and_sets_the_best_score(host):
    choose(host, "enter")
    quest = host.stage.data.quest
    player, crowd = Player(quest), []
    while not quest.over and quest.stage.time < 300:
        if host.stage is quest.stage:
            host.run(0.1, hold=player.keys())
        else:
            host.run(0.7)
            choose(host, "enter")
        foes = quest.stage.find("foe")
        if len(foes) > len(crowd):
            crowd = foes.x + 1j * foes.y
    host.run(4)
    assert "The keep is warm again" in words(host.stage)
    assert len(quest.heroes[0].gifts) == 4
    assert saved()["best"] == quest.score > 9000
    gaps = np.sort(abs(crowd - crowd[:, None]))[:, 1]
    assert len(crowd) > 200 and np.percentile(gaps, 20) > 6

    choose(host, "down", "enter")
    assert f"Best {quest.score}" in words(host.stage)


def test_a_player_who_stands_still_loses_and_keeps_the_best_score(host):
    saved()["best"] = 500
    choose(host, "enter")
    quest = host.stage.data.quest
    while host.stage is quest.stage and quest.stage.time < 60:
        host.run(1)
    assert {"The dark has you", "Best 500"} <= set(words(host.stage))

    choose(host, "enter")
    assert host.stage.data.quest.heroes[0].hearts == 5


def test_two_players_have_a_half_of_the_screen_and_keys_or_a_pad_each(host):
    choose(host, "right", "enter")
    quest = host.stage.data.quest
    (first, second), (left, right) = quest.heroes, quest.keep.cameras
    host.plug(0)
    host.tilt("left", 1, 0, pad=1)
    host.pad_button("pad_a", True, pad=1)
    host.run(1, hold="a")
    assert (first.blows, first.sprite.vx) == (0, -80) and second.blows > 1 and second.sprite.vx > 0
    assert left.to_screen(first.sprite.x, 0)[0] < 192 < right.to_screen(second.sprite.x, 0)[0]


def test_a_second_finger_pauses_and_the_options_are_saved(host):
    choose(host, "enter")
    stage = host.stage
    host.touch(100, 100)
    host.step()
    host.touch(374, 10, finger=1)
    host.step()
    host.lift(0)
    host.lift(1)
    paused_at = stage.time
    host.step()
    choose(host, "down", "enter", "left", "down", "down", "down", "enter", "z")
    assert (saved()["volumes"], stage.volumes.music, stage.time) == ([0.9, 1], 0.9, paused_at)
    assert set(saved()["keys"]["slash"]) == {"z", "pad_a"}

    choose(host, "escape", "escape", "z")
    assert stage.data.quest.heroes[0].blows == 1
