"""`on_hit`, kinds, and lists of boxes."""

import numpy as np
import pytest
from body_kit import block, level, run
from map_files import layer, tag, tileset, tmx, write_art
from support import solid

import flipcel as fc
from flipcel.stage.bodies import meetings


@pytest.fixture(autouse=True)
def every_way(form, monkeypatch):
    if form == "arrays":
        monkeypatch.setattr(meetings, "_FEW_PAIRS", 0)


def watched(stage, *sides, **options):
    calls = []
    stage.on_hit(*sides, lambda *pair: calls.append(pair), **options)
    return calls


def test_it_calls_once_until_the_two_have_parted_and_not_after_stop():
    stage, calls = fc.Stage(8, 8), []
    hero, foe = stage.add(block(), vx=60), stage.add(block(), x=20, kind="foe")
    watch = stage.on_hit(hero, "foe", lambda *pair: calls.append((pair, round(hero.x))))
    run(stage, 1)
    hero.vx = -60
    run(stage, 1)
    assert calls == [((hero, foe), 13), ((hero, foe), 27)]
    watch.stop()
    hero.vx = 60
    run(stage, 1)
    assert len(calls) == 2


@pytest.mark.parametrize("options", [{}, {"pixels": True}])
@pytest.mark.parametrize("angle", [0, 30])
def test_a_fast_shot_hits_the_first_thin_target_and_a_jump_hits_nothing(options, angle):
    stage, struck = fc.Stage(8, 8), []
    posts = stage.add_many(block(1, 40, (0.5, 0.5)), x=[90, 50, 70], angle=angle)
    shot, ghost = stage.add(block(2, 2), vx=6000, kind="shot"), stage.add(block(2, 2), vx=1, kind="shot")
    stage.on_hit("shot", posts, lambda shot, post: (struck.append(post.x), shot.remove()), **options)
    ghost.x = 200
    stage.advance(1 / 60)
    assert struck == [50] and not shot.alive


def test_a_shot_hits_what_is_before_the_wall_that_removes_it_and_nothing_behind():
    stage, tiles = level("....#..")
    foes, shot = stage.add_many(block(2, 16), x=[40, 90], y=16), stage.add(block(2, 2), y=8, vx=9000)
    shot.collide(tiles, then=fc.REMOVE)
    calls = watched(stage, shot, foes)
    stage.advance(1 / 60)
    assert calls == [(shot, foes[0])] and not shot.alive


def test_a_pair_is_skipped_once_a_call_has_changed_its_kind():
    stage, slain = fc.Stage(8, 8), []
    stage.add_many(block(), count=3, kind="sword"), stage.add(block(), kind="foe")
    stage.on_hit("sword", "foe", lambda _, foe: (slain.append(foe), setattr(foe, "kind", None)))
    run(stage, 0.1)
    assert len(slain) == 1


def test_one_kind_on_both_sides_gives_each_pair_once_and_a_respawn_is_a_new_sprite():
    stage = fc.Stage(8, 8)
    balls = stage.add_many(block(), x=[0, 5, 50], kind="ball")
    calls = watched(stage, "ball", balls)
    run(stage, 0.1)
    balls[1].remove()
    balls.spawn()
    run(stage, 0.1)
    assert [(one.x, other.x) for one, other in calls] == [(0, 5), (0, 5)] and calls[0][1] is not calls[1][1]


def test_each_sprite_can_have_watches_of_its_own():
    stage = fc.Stage(8, 8)
    hero, foes = stage.add(block()), [stage.add(block(), x=x) for x in (0, 4, 40)]
    calls = [watched(stage, foe, hero) for foe in (*foes, foes[0])]
    run(stage, 0.1)
    assert [len(each) for each in calls] == [1, 1, 0, 1]
    hero.remove()
    stage.advance(0.1)
    assert not stage._scene.bodies.watches


def test_a_box_hits_only_on_its_frames_and_any_of_a_list_counts():
    sheet = fc.Sheet([solid(8, 8)] * 3, pivot=(0.5, 1))
    sheet.add_clip("idle", [0])
    sheet.add_clip("attack", [0, 1, 2], fps=10)
    sheet.add_box("sword", (8, 0, 10, 4), frames=[1])
    sheet.add_box("kick", (8, 4, 10, 4), frames=[2])
    stage = fc.Stage(8, 8)
    hero, foes = stage.add(sheet), stage.add_many(block(), x=[15, -15], kind="foe")
    swords, either = (watched(stage, hero, "foe", box=box) for box in ("sword", ["kick", "sword"]))
    run(stage, 0.2)
    assert not either
    hero.play_once("attack")
    run(stage, 0.25)
    assert hero.hits(foes, box=["sword", "kick"]).tolist() == [True, False] and not hero.hits(foes[0], box=["sword"])
    assert [each.tolist() for each in fc.hits(foes, hero, other_box=["sword", "kick"])] == [[0], [0]]
    assert swords == either == [(hero, foes[0])]
    with pytest.raises(fc.FlipcelError, match="'sword'"):
        stage.on_hit(hero, "foe", print, box="sord")


def test_tiles_and_objects_are_hit_even_in_passing_and_tile_objects_have_their_type_as_kind(tmp_path):
    write_art(tmp_path)
    doors = "".join(tag("object", x=x, y=0, width=1, height=8, name=f"door{x}") for x in range(30, 80, 10))
    things = tag("objectgroup", doors + tag("object", gid=1, x=0, y=90, type="gem"), name="things")
    (tmp_path / "map.tmx").write_text(tmx(tileset(), layer([[0, 1, 1]]), things))
    stage = fc.Stage(8, 8)
    world, shot = stage.add_map(fc.load_map(tmp_path / "map.tmx")), stage.add(block(2, 2), x=-9, y=4, vx=3300)
    calls = watched(stage, shot, [world["ground"], world["things"]]), watched(stage, shot, world.objects[:5])
    run(stage, 0.1)
    assert [other for _, other in calls[0]] == [world["ground"], *world.objects[:5]] and calls[1] == calls[0][1:]
    assert list(stage.find("gem")) == [world.find("gem")[0].sprite]


def test_the_calls_that_an_error_left_are_made_in_the_next_step():
    stage, calls = fc.Stage(8, 8), []
    stage.on_hit(stage.add(block()), stage.add_many(block(), count=2), lambda _, foe: 1 / (calls.append(foe) or 0))
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            stage.advance(0.01)
    stage.advance(0.01)
    assert len(set(calls)) == len(calls) == 2


@pytest.mark.parametrize("seed", range(2))
def test_no_hit_is_missed_or_repeated_in_a_crowd(seed):
    rng, stage = np.random.default_rng(seed), fc.Stage(8, 8)
    cats, dogs = (
        stage.add_many(block(), **dict(zip(("x", "y", "vx", "vy"), rng.uniform(-60, 60, (4, 30)), strict=True)))
        for _ in range(2)
    )
    calls, before = watched(stage, cats, dogs), set()
    for _ in range(20):
        calls.clear()
        stage.advance(1 / 60)
        now = {(cats[i], dogs[j]) for i, j in zip(*fc.hits(cats, dogs), strict=True)}
        assert now - before <= set(calls) and not before & set(calls) and len(calls) <= len(now - before) + 2
        before = now


@pytest.mark.parametrize(("count", "limit"), [(1500, "2,097,152"), (30_000, "33,554,432")])
def test_a_heap_with_too_many_pairs_is_refused(count, limit):
    stage = fc.Stage(8, 8)
    stage.add_many(block(), count=count, kind="foe")
    stage.on_hit("foe", "foe", print)
    with pytest.raises(fc.FlipcelError, match=f"pairs of sprites .* limit of {limit}"):
        stage.advance(1 / 60)
