"""`auto_play`: velocity and contact choose the clip and the facing."""

import pytest
from body_kit import actor, level, run

import flipcel as fc


@pytest.mark.parametrize(
    ("clips", "shown"),
    [
        ("attack idle walk run jump fall", "idle run jump fall idle"),
        ("Attack IDLE Walk Jump", "IDLE Walk Jump Jump IDLE"),
        ("stand walk", "stand walk walk walk stand"),
        ("idle", "idle idle idle idle idle"),
    ],
)
def test_a_platformer_hero(form, clips, shown):
    stage, tiles = level("........", "########")
    hero, seen = stage.add(actor(*clips.split()), x=100, y=16, gravity=600), []
    hero.collide(tiles)
    hero.auto_play()
    for velocity, seconds in ({}, 0.1), ({"vx": -30}, 0.1), ({"vy": -90}, 0.1), ({}, 0.1), ({"vx": 0}, 0.3):
        for name, value in velocity.items():
            setattr(hero, name, value)
        run(stage, seconds)
        seen.append(hero.clip)
    assert seen == shown.split() and hero.flip_x


def test_a_top_down_swarm_takes_each_side_and_faces_a_wall_that_it_pushes(form):
    stage = fc.Stage(8, 8)
    sheet = actor(*(f"{action}_{side}" for action in ("idle", "walk") for side in ("down", "up", "right")))
    crowd = stage.add_many(sheet, x=50, y=[50, 50, 50, 8] * 5, vx=[9, -9, 0, 0] * 5, vy=[0, 1, 9, -9] * 5)
    crowd.collide(inside=(0, 0, 99, 99))
    crowd.auto_play()
    run(stage, 0.1)
    assert crowd.clip.tolist() == ["walk_right", "walk_right", "walk_down", "idle_up"] * 5
    assert crowd.flip_x.tolist() == [False, True, False, False] * 5


def test_a_one_shot_interrupts_it_without_turning_and_play_ends_it():
    stage = fc.Stage(8, 8)
    hero = stage.add(actor("idle", "run", "hurt"), drag=8)
    hero.auto_play()
    hero.play_once("hurt")
    hero.vx = -9
    run(stage, 0.1)
    assert (hero.clip, hero.flip_x) == ("hurt", False)
    run(stage, 0.1)
    assert hero.clip == "run"
    run(stage, 0.2)
    assert hero.clip == "idle"
    hero.play("idle")
    hero.vx = 99
    run(stage, 0.1)
    assert hero.clip == "idle"


def test_it_covers_later_members_keeps_the_stride_and_can_leave_the_facing_alone():
    stage = fc.Stage(8, 8)
    bats = stage.add_many(actor("idle", "fly"), count=2, alive=False, vx=-9)
    bats.auto_play(move="fly", face=False)
    bats.spawn()
    run(stage, 0.15)
    assert (bats[0].clip, bats[0].frame, bats[0].flip_x) == ("fly", 3, False)
    with pytest.raises(fc.FlipcelError, match="'fly'"):
        bats.auto_play(move="flu")


@pytest.mark.parametrize("one_shot", [False, True])
@pytest.mark.parametrize(("clips", "shown"), [("idle walk hurt", "walk"), ("Idle Run hurt", "Run"), ("a hurt", "a")])
def test_it_chooses_among_the_clips_of_a_swapped_sheet(clips, shown, one_shot):
    stage, sheet = fc.Stage(8, 8), actor("idle", "run", "hurt")
    hero, crowd = stage.add(sheet, vx=-9), stage.add_many(sheet, count=20, vx=-9)
    for each in hero, crowd:
        each.auto_play()
        run(stage, 0.1)
        if one_shot:
            each.play_once("hurt")
        each.sheet = actor(*clips.split())
    run(stage, 0.4)
    assert {hero.clip, *crowd.clip} == {shown} and hero.flip_x and crowd.flip_x.all()
