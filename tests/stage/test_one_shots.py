"""Priorities of one-shots, and marks, on a sprite, a swarm and a Player."""

from types import SimpleNamespace

import numpy as np
import pytest

import flipcel as fc


@pytest.fixture(params=["sprite", "swarm", "player"])
def fighter(request):
    sheet = fc.Sheet([np.full((2, 2, 4), 255, np.uint8)] * 8)
    sheet.add_clip("idle", [0, 1], ms=100)
    sheet.add_clip("jab", [2, 3, 4], ms=100, marks={"cancel": 1})
    sheet.add_clip("hurt", [5, 6], ms=100)
    if request.param == "player":
        player = fc.Player(sheet, "idle")
        return SimpleNamespace(handle=player, advance=player.advance)
    stage = fc.Stage(8, 8)
    handle = stage.add(sheet, "idle") if request.param == "sprite" else stage.add_many(sheet, "idle", count=20)
    return SimpleNamespace(handle=handle, advance=stage.advance)


def shown(fighter):
    (clip,) = set(np.atleast_1d(fighter.handle.clip))
    return clip


@pytest.mark.parametrize(("priority", "clip"), [(1, "hurt"), (2, "jab"), (3, "jab")])
def test_only_a_higher_priority_keeps_a_one_shot_out(fighter, priority, clip):
    fighter.handle.play_once("hurt", priority=2)
    fighter.advance(0.1)
    fighter.handle.play("idle")
    fighter.handle.play_once("jab", priority=priority)
    assert shown(fighter) == clip
    fighter.advance(0.35)
    assert shown(fighter) == "idle"


@pytest.mark.parametrize("ending", ["time", "restart", "finish"])
def test_a_priority_ends_with_its_one_shot(fighter, ending):
    fighter.handle.play_once("hurt", priority=9)
    if ending == "restart":
        fighter.handle.play("idle", restart=True)
    elif ending == "finish":
        fighter.handle.on("finish", lambda event: event.sprite.play_once("jab"))
    fighter.advance(0.25 * (ending != "restart"))
    if ending != "finish":
        fighter.handle.play_once("jab", priority=-1)
    assert shown(fighter) == "jab"


def test_at_mark_holds_while_the_marked_step_shows(fighter):
    fighter.handle.play_once("jab")
    seen = []
    for _ in range(8):
        seen.append(np.mean(fighter.handle.at_mark("cancel")))
        fighter.advance(0.05)
    assert seen == [0, 0, 1, 1, 0, 0, 0, 0]
    fighter.handle.frame = 3
    assert not fighter.handle.at_mark("cancel")


def test_a_wrong_mark_or_priority_is_refused(fighter):
    with pytest.raises(fc.FlipcelError, match="did you mean 'cancel'"):
        fighter.handle.at_mark("cancle")
    with pytest.raises(fc.FlipcelError, match="priority"):
        fighter.handle.play_once("jab", priority="high")
