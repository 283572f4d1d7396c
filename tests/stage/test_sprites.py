import copy
import gc
import pickle
import sys
import tracemalloc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sprite_kit import block, counter, inked, record

import flipcel as fc


@pytest.fixture
def stage():
    return fc.Stage(64, 32)


@pytest.fixture
def swarm(stage):
    return stage.add_many(counter(), x=np.arange(5), y=8)


def test_a_held_array_still_moves_the_swarm_after_the_stage_grows(stage, swarm):
    xs, some_ys, member = swarm.x, swarm.y[:2], swarm[1]
    stage.add_many(counter(), count=10_000, x=-99)
    xs += 5
    some_ys += 1
    assert (swarm.x.tolist(), member.x, member.y) == ([5, 6, 7, 8, 9], 6, 9)
    member.x = 40
    swarm[3:].x += 10
    assert xs.tolist() == [5, 40, 7, 18, 19]
    xs[0] = 2
    del xs
    assert inked(stage) == (0, 6, 42, 11)
    assert swarm.x.tolist() == [2, 40, 7, 18, 19]


def test_a_held_array_never_reaches_later_sprites(stage):
    xs = stage.add_many(counter(), count=3).x
    stage.clear()
    later = stage.add_many(counter(), count=3, x=7)
    xs += 1
    assert later.x.tolist() == [7, 7, 7]


def test_writes_through_selections_take_effect(swarm):
    swarm[swarm.x > 2].x += 10
    swarm[[0, 1]].x[1] = 50
    swarm.time[3] = 0.25
    swarm.frame[0] = 3
    speeds = swarm.speed
    speeds *= 2
    np.add.at(swarm[:2].y, [0, 0], 1)
    assert swarm.x.tolist() == [0, 50, 2, 13, 14]
    assert swarm.frame.tolist() == [3, 0, 0, 2, 0]
    assert swarm.clip.tolist() == [None] * 5 and swarm.time[3] == 0.25
    assert (swarm[4].speed, swarm[0].y) == (2, 10)


@pytest.mark.parametrize(
    "write",
    [
        lambda swarm: swarm.time.fill(1),
        lambda swarm: np.copyto(swarm[:2].x, 1),
        lambda swarm: swarm.time[:2].__iadd__(1),
        lambda swarm: swarm.alive.__setitem__(0, False),
        lambda swarm: setattr(swarm, "finished", True),
        lambda swarm: setattr(swarm[0], "flipx", True),
    ],
)
def test_other_writes_raise(swarm, write):
    with pytest.raises((ValueError, AttributeError)):
        write(swarm)


def test_a_swarm_keeps_its_length_and_order(swarm):
    swarm[:2].remove()
    swarm.x += [10, 20, 30, 40, 50]
    assert swarm.alive.tolist() == [False, False, True, True, True]
    assert [sprite.x for sprite in swarm] == [32, 43, 54]
    assert (len(swarm), swarm[0].alive) == (5, False)


def test_a_removed_sprite_can_be_read_but_not_written(stage):
    old = stage.add(counter(), x=3, angle=20, tint="red", frame=2)
    old.remove()
    old.remove()
    new = stage.add(counter(), x=9)
    for write in (lambda: setattr(old, "x", 1), lambda: setattr(old, "angle", 1), old.play, old.pause):
        with pytest.raises(fc.FlipcelError, match="removed"):
            write()
    assert (old.x, old.angle, old.tint, old.frame, old.alive) == (3, 20, (255, 0, 0, 255), 2, False)
    assert (new.x, new.angle, new.tint, new.frame) == (9, 0, (255, 255, 255, 255), 0)


def test_spawn_starts_afresh_from_what_add_many_was_given(stage):
    pool = stage.add_many(counter(3), count=3, alive=False, z=5, then=fc.REMOVE)
    heard = record(pool, "finish")
    assert pool.spawn(2, x=[1, 2], alpha=0.5).tolist() == [0, 1]
    first, earlier = pool[0], pool[:2]
    stage.advance(0.3)
    assert pool.spawn(3).tolist() == [0, 1, 2]
    earlier.x = 99
    assert (pool.x.tolist(), pool.z.tolist(), pool.alpha.tolist()) == ([0] * 3, [5] * 3, [1] * 3)
    assert (heard, first.alive) == ([("finish", 2)] * 2, False)
    with pytest.raises(fc.FlipcelError, match="only 0 of 3"):
        pool.spawn(1)


def test_groups_of_any_sprites(stage, swarm):
    single = stage.add(counter(), x=20)
    group = fc.Sprites([single, swarm[4], swarm[0]])
    single.remove()
    newcomer = stage.add(counter(), x=30)
    group.x += [1, 2, 3]
    assert (newcomer.x, swarm[4].x, swarm[0].x) == (30, 6, 3)
    assert list(stage.sprites) == [*swarm, newcomer]
    assert len(fc.Sprites([]).x) == 0
    with pytest.raises(fc.FlipcelError, match="two stages"):
        fc.Sprites([newcomer, fc.Stage(1, 1).add(counter())])


def test_each_attribute_takes_an_array(stage):
    sheets = [counter(), counter(2)]
    swarm = stage.add_many(sheets[0], tint=["red", (1, 2, 3)], scale=[2, 3], frame=[1, 0], flip_y=[True, False])
    swarm.sheet = sheets
    assert [(s.tint, s.scale_y, s.frame, s.flip_y, s.sheet) for s in swarm] == [
        ((255, 0, 0, 255), 2, 1, True, sheets[0]),
        ((1, 2, 3, 255), 3, 0, False, sheets[1]),
    ]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda stage: stage.add_many(counter(), x=[1, 2, 3], y=[1, 2]), "y got 2 values.* 3 sprites"),
        (lambda stage: stage.add_many(counter()), "count="),
        (lambda stage: stage.add_many(counter(), count=10**10), "limit"),
        (lambda stage: stage.add_many(counter(), frame=[0, 7]), "no frame 7"),
        (lambda stage: stage.add(counter(), colour="red"), "no sprite attribute 'colour'"),
        (lambda stage: stage.add(counter(), tint="rde"), "did you mean 'red'"),
        (lambda stage: stage.add(counter(), x="left"), "x takes numbers"),
        (lambda stage: stage.add(counter(), speed=float("nan")), "speed cannot be nan"),
        (lambda stage: stage.add("hero.png"), "fc.load"),
        (lambda stage: stage.add(counter(), 2), "set `frame`"),
        (lambda stage: stage.render(out=np.zeros((2, 2, 4), np.uint8)), r"\(32, 64, 4\)"),
        (lambda stage: stage.render(renderer="vulkan"), "'cpu', 'gpu'"),
        (lambda stage: stage.add_text("a", font="arial"), "fc.Font"),
        (lambda stage: stage.add(counter(), tint=[]), "not a colour"),
        (lambda stage: setattr(stage, "fit", "stretch"), "no fit 'stretch'"),
        (lambda stage: stage.resize(0, 5), "width"),
        (lambda stage: stage.resize(10**5, 5), "limit"),
        (lambda stage: setattr(stage.camera, "zoom", 0), "zoom"),
    ],
)
def test_bad_input_is_named_and_adds_nothing(stage, call, words):
    with pytest.raises(fc.FlipcelError, match=words):
        call(stage)
    assert not len(stage.sprites)


@given(
    st.lists(st.tuples(st.sampled_from(["add", "many", "remove", "spawn", "drop"]), st.integers(0, 90)), max_size=40)
)
def test_any_history_matches_a_plain_list(actions):
    stage, sheet, model, swarms = fc.Stage(400, 2), block(1, 1), {}, []
    for step, (action, amount) in enumerate(actions):
        if action == "add":
            model[stage.add(sheet, x=step, angle=amount)] = step, amount
        elif action == "many":
            swarm = stage.add_many(sheet, count=amount, x=step)
            swarms.append((swarm, swarm.x))
            model |= dict.fromkeys(swarm, (step, 0))
        elif action == "remove" and model:
            sprite = list(model)[amount % len(model)]
            del model[sprite]
            sprite.remove()
        elif action == "spawn" and swarms and not swarms[-1][0].alive.all():
            swarm, xs = swarms[-1]
            place = swarm.spawn(1)[0]
            xs[place] = step
            model[swarm[place]] = step, 0
        elif action == "drop" and swarms:
            swarms.pop()[0].angle[:] += 0
    assert {sprite: (sprite.x, sprite.angle) for sprite in stage.sprites} == model


def traced_growth(step, steps):
    """The least growth over three runs: a leak shows in each, and a global table that is made anew in only one."""
    tracemalloc.start()
    try:
        sizes = []
        for _ in range(4):
            for _ in range(steps):
                step()
            sys._clear_type_cache()  # It keeps up to 4,096 of the names that Numba makes at each call.
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
        return np.diff(sizes).min()
    finally:
        tracemalloc.stop()


def test_memory_is_flat_while_sprites_come_and_go(stage):
    sheet = counter()

    def frame():
        stage.add(sheet, then=fc.REMOVE).on("finish", id)
        stage.add_many(sheet, count=20, then=fc.REMOVE)
        stage.advance(0.1)
        stage.draw_list()

    assert traced_growth(frame, 300) < 2000


def test_sheets_that_nothing_shows_are_freed(stage):
    sprite, gone = stage.add(block(200, 200), x=32, y=16), []
    for shade in range(200):
        sprite.sheet = block(200, 200, (shade, 0, 0, 255))
        gone.append(weakref.ref(sprite.sheet))
        assert stage.render()[0, 0, 0] == shade
    gc.collect()
    assert sum(sheet() is not None for sheet in gone) < 40
    stage.clear()
    gc.collect()
    assert sum(sheet() is not None for sheet in gone) <= 1


def test_art_in_use_survives_the_freeing_of_other_art(stage):
    art = np.random.default_rng(0).integers(0, 256, (4, 24, 24, 4), np.uint8)
    stage.add(fc.Sheet(art).rotations(8), x=16, y=16, angle=100, flip_x=True, time=0.1)
    pool = stage.add_many(fc.Sheet(art[::-1]), x=[48], y=16)
    picture, atlas = stage.render(), stage.draw_list().atlas
    pool.remove()
    for _ in range(40):
        stage.add(block(200, 200)).remove()
    pool.spawn(1)
    assert stage.draw_list().atlas is atlas and len(stage._scene.art.bytes) < 20
    assert np.array_equal(stage.render(), picture)


def test_moving_a_box_each_step_does_not_pile_up(stage):
    sheet = stage.add(counter()).sheet
    for step in range(1500):
        sheet.add_box("b", (step, 0, 1, 1))
        drawn = stage.draw_list()
    assert len(drawn.atlas.frames.values) < 12_000


def test_a_removed_selection_remembers_its_places(swarm):
    dead = swarm[np.where(swarm.x > 2)]
    dead.remove()
    assert dead.x.tolist() == [3, 4]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_handle_cannot_be_copied(swarm, duplicate):
    for handle in (swarm, swarm[0]):
        with pytest.raises(fc.FlipcelError, match="add a new sprite"):
            duplicate(handle)


def test_a_misspelt_attribute_of_the_stage_is_an_error(stage):
    with pytest.raises(fc.FlipcelError, match="did you mean 'sort_by_y'"):
        stage.sort_by_Y = True
    stage.data.score = 3
    assert stage.data.score == 3


def test_a_switch_refuses_text_whatever_came_before(stage):
    sprite = stage.add(counter())
    for sprite.visible in (True, 0, np.True_):
        with pytest.raises(fc.FlipcelError, match="True or False"):
            sprite.visible = "no"
    assert sprite.visible is True


def test_a_tint_of_floats_up_to_one_is_in_fractions(stage, swarm):
    swarm[0].tint = (1.0, 1.0, 1.0)
    swarm[1:3].tint = np.array([[1.0, 0.5, 0], [0, 0, 0.2]])
    assert swarm.tint[:3].tolist() == [[255] * 4, [255, 128, 0, 255], [0, 0, 51, 255]]


def test_a_full_pool_can_skip_or_recycle(stage):
    pool = stage.add_many(counter(), count=3, alive=False)
    pool.spawn(2, x=[1, 2])
    assert pool.spawn(2, x=[3, 4], when_full="skip").tolist() == [2]
    assert pool.spawn(1, when_full="skip").tolist() == []
    pool.spawn(1, x=5, when_full="recycle")
    pool.spawn(1, x=6, when_full="recycle")
    assert pool.x.tolist() == [5, 6, 3]


def test_changing_smooth_keeps_the_sprites(stage):
    stage.add(counter(), x=8, y=8, time=0.1)
    stage.add_background(block(5, 5, (0, 0, 9, 255)))
    picture = stage.render()
    stage.smooth = True
    assert np.array_equal(stage.render()[7:9, 7:9], picture[7:9, 7:9])
    stage.smooth = False
    assert np.array_equal(stage.render(), picture)
