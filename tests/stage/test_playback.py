"""Timing, on each of the three things that play: a Sprite, a swarm and a Player."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sprite_kit import counter, record

import flipcel as fc


class OneOfMany:
    """A swarm of one, read as a sprite is."""

    def __init__(self, swarm):
        vars(self)["swarm"] = swarm

    def __getattr__(self, name):
        value = getattr(self.swarm, name)
        return value if callable(value) else value[0]

    def __setattr__(self, name, value):
        setattr(self.swarm, name, value)


def start_as(kind, sheet, *args, **options):
    """Something that plays, and the function that advances it."""
    if kind == "player":
        player = fc.Player(sheet, *args, **options)
        return player, player.advance
    stage = fc.Stage(8, 8)
    if kind == "sprite":
        return stage.add(sheet, *args, **options), stage.advance
    return OneOfMany(stage.add_many(sheet, *args, count=1, **options)), stage.advance


KINDS = ["sprite", "swarm", "player"]


@pytest.fixture(params=KINDS)
def start(request):
    return lambda *args, **options: start_as(request.param, *args, **options)


@pytest.fixture
def sheet():
    return counter(6, walk={"frames": range(4), "marks": {"step": [0, 2]}}, hit={"frames": [3, 4, 5], "repeat": 1})


@pytest.mark.parametrize(
    ("fps", "rate", "every"), [(60, 60, 1), (10, 60, 6), (10, 110, 11), (11, 11, 1), (144, 144, 1)]
)
def test_frames_change_on_the_right_step(start, fps, rate, every):
    sprite, advance = start(counter(7, c={"fps": fps}))
    for step in range(1, 3601):
        advance(1 / rate)
        assert sprite.frame == step // every % 7


@pytest.mark.parametrize("kind", ["sprite", "player"])
def test_no_drift_in_an_hour(kind):
    sprite, advance = start_as(kind, counter(7))
    for change in range(1, 36_001):
        for _ in range(5):
            advance(1 / 60)
        before = sprite.frame
        advance(1 / 60)
        assert (before, sprite.frame) == ((change - 1) % 7, change % 7)


def test_playing_the_current_clip_changes_nothing(start, sheet):
    sprite, advance = start(sheet, "hit")
    for _ in range(5):
        sprite.play("walk")
        advance(0.05)
    assert sprite.frame == 2
    sprite.play("hit")
    advance(1)
    sprite.play("hit")
    assert (sprite.frame, sprite.finished) == (5, True)
    sprite.play("hit", restart=True)
    assert (sprite.frame, sprite.finished, sprite.time) == (3, False, 0)


def test_leftover_time_carries_into_the_next_clip(start, sheet):
    sprite, advance = start(sheet, "hit", then="walk")
    advance(0.45)
    assert (sprite.clip, sprite.time, sprite.frame) == ("walk", 0.15, 1)


def test_then_ends_an_endless_clip_after_one_cycle(start):
    sprite, advance = start(counter(3), then=fc.REMOVE)
    advance(0.299)
    assert sprite.alive
    advance(0.001)
    assert not sprite.alive


def test_loop_overrides_repeat(start, sheet):
    sprite, advance = start(sheet, "hit", loop=True)
    advance(0.4)
    assert (sprite.frame, sprite.finished) == (4, False)
    sprite.play("walk", loop=False)
    advance(9)
    assert (sprite.frame, sprite.finished, sprite.time) == (3, True, 0.4)


def test_pause_speed_and_time(start, sheet):
    sprite, advance = start(sheet, "walk", time=0.1, speed=2)
    advance(0.05)
    sprite.pause()
    advance(5)
    assert sprite.time == 0.2
    sprite.resume()
    sprite.speed = -0.5
    advance(0.6)
    assert (sprite.frame, sprite.time) == (3, 0.3)


def test_a_finished_clip_rewinds_at_once(start, sheet):
    sprite, advance = start(sheet, "hit")
    advance(60)
    sprite.speed = -1
    advance(0.15)
    assert (sprite.frame, sprite.finished) == (4, False)
    advance(60)
    assert (sprite.frame, sprite.finished) == (3, True)


def test_writing_frame_holds_a_still(start, sheet):
    sprite, advance = start(sheet, "walk")
    sprite.frame = 5
    advance(0.25)
    assert (sprite.frame, sprite.clip, sprite.finished) == (5, None, False)
    sprite.play("walk")
    advance(0.1)
    assert sprite.frame == 1
    with pytest.raises(fc.FlipcelError, match="no frame 6"):
        sprite.frame = 6


def test_swapping_the_sheet_keeps_clip_and_playhead(start, sheet):
    sprite, advance = start(sheet, "walk")
    advance(4.25)
    other = counter(9, walk={"frames": [8, 7, 6, 5, 4, 3, 2]})
    sprite.sheet = other
    assert (sprite.sheet, sprite.clip, sprite.time, sprite.frame) == (other, "walk", 0.25, 6)
    with pytest.raises(fc.FlipcelError, match="no clip 'walk'"):
        sprite.sheet = counter()


def test_retiming_reaches_sprites_that_are_playing(start, sheet):
    sprite, advance = start(sheet, "walk")
    sheet.add_clip("walk", ms=10)
    advance(0.03)
    assert sprite.frame == 3


def test_an_unknown_clip_suggests_the_nearest(start, sheet):
    sprite, _ = start(sheet)
    for call in (lambda: sprite.play("wlak"), lambda: sprite.play("hit", then="wlak"), lambda: start(sheet, "wlak")):
        with pytest.raises(fc.FlipcelError, match="did you mean 'walk'"):
            call()


@pytest.mark.parametrize("dt", [-1.0, float("nan"), float("inf")])
def test_bad_steps(start, sheet, dt):
    with pytest.raises(fc.FlipcelError, match="dt"):
        start(sheet)[1](dt)


def test_a_long_step_fires_each_event_once_in_order(start, sheet):
    sprite, advance = start(sheet, "walk")
    heard = record(sprite, "frame", "loop", "step")
    advance(0.35)
    assert heard == [("step", 0), ("frame", 1), ("frame", 2), ("step", 2), ("frame", 3)]
    advance(0.05)
    assert heard[5:] == [("loop", 0), ("frame", 0), ("step", 0)]


def test_one_finish(start):
    sprite, advance = start(counter(c={"repeat": 1}))
    heard = record(sprite, "finish", "loop")
    advance(10)
    advance(10)
    assert (heard, sprite.frame) == ([("finish", 3)], 3)


def test_events_backwards(start, sheet):
    sprite, advance = start(sheet, "walk", time=0.15, speed=-1)
    heard = record(sprite, "frame", "loop")
    advance(0.3)
    assert heard == [("frame", 0), ("loop", 3), ("frame", 3), ("frame", 2)]


def test_what_a_callback_plays_starts_at_its_event(start, sheet):
    sprite, advance = start(sheet, "hit")
    sprite.on("finish", lambda event: event.sprite.play("walk"))
    advance(0.55)
    assert (sprite.clip, sprite.time) == ("walk", 0.25)


def test_a_callback_may_remove_its_sprite(start, sheet):
    sprite, advance = start(sheet, "walk")
    heard = record(sprite, "frame")
    sprite.on("frame", lambda event: event.sprite.remove())
    advance(1)
    assert (heard, sprite.alive) == ([("frame", 1)], False)


def test_a_mark_that_restarts_its_own_clip_does_not_hang(start, sheet):
    sprite, advance = start(sheet, "walk")
    sprite.on("step", lambda event: event.sprite.play("walk", restart=True))
    advance(0.15)
    assert sprite.frame == 1


def test_a_callback_that_raises_loses_no_event(start, sheet):
    sprite, advance = start(sheet, "walk")
    sprite.on("frame", lambda event: 1 / (event.frame - 1))
    heard = record(sprite, "frame")
    with pytest.raises(ZeroDivisionError):
        advance(0.25)
    advance(0.1)
    assert (heard, sprite.time) == ([("frame", 1), ("frame", 2), ("frame", 3)], 0.35)


def test_an_unknown_mark(start, sheet):
    with pytest.raises(fc.FlipcelError, match="did you mean 'step'"):
        start(sheet)[0].on("stpe", print)


def test_a_year_costs_nothing_when_no_event_is_wanted(start, sheet):
    sprite, advance = start(sheet, "walk")
    heard = record(sprite, "finish")
    advance(3e6 + 0.25)
    assert (heard, sprite.frame) == ([], 2)


@given(
    ms=st.lists(st.sampled_from([10, 33.3, 50, 100, 1000 / 7]), min_size=1, max_size=4),
    direction=st.sampled_from(["forward", "reverse", "pingpong", "pingpong_reverse"]),
    repeat=st.sampled_from([None, 1, 2, 3]),
    then=st.sampled_from([None, "next"]),
    speed=st.sampled_from([1, 0.5, 3, -1, -1.7]),
    steps=st.lists(st.integers(0, 250), min_size=1, max_size=12),
)
def test_one_long_step_is_many_short_ones_for_every_kind(ms, direction, repeat, then, speed, steps):
    first = {"frames": range(len(ms)), "ms": ms, "direction": direction, "repeat": repeat, "marks": {"m": 0}}
    sheet = counter(6, first=first, next={"frames": [4, 5], "marks": {"m": 1}})
    results = []
    for kind in KINDS:
        for pieces in (steps, [sum(steps)]):
            sprite, advance = start_as(kind, sheet, "first", then=then, speed=speed)
            heard = record(sprite, "frame", "loop", "finish", "m")
            unheard, advance_unheard = start_as(kind, sheet, "first", then=then, speed=speed)
            for piece in pieces:
                advance(piece / 1000)
                advance_unheard(piece / 1000)
            for each in (sprite, unheard):
                results.append((heard, each.clip, each.frame, each.finished, round(each.time, 6)))
    assert all(result == results[0] for result in results)


def test_stage_speed_and_realtime_sprites():
    stage = fc.Stage(8, 8)
    world, menu = stage.add(counter()), stage.add(counter(), realtime=True)
    heard = record(menu, "frame")
    stage.speed = 0
    stage.advance(0.1)
    stage.speed = 2
    stage.advance(0.1)
    assert (world.frame, menu.frame, heard) == (2, 2, [("frame", 1), ("frame", 2)])
    stage.speed = -1
    stage.advance(0.1)
    assert (world.frame, menu.frame) == (1, 3)


def test_events_of_many_sprites_come_in_order_of_time():
    stage, order = fc.Stage(8, 8), []
    swarm = stage.add_many(counter(), time=[0.02, 0.09, 0.05], x=[0, 1, 2])
    swarm.on("frame", lambda event: order.append(event.sprite.x))
    stage.advance(0.12)
    assert order == [1, 2, 0, 1]


def test_a_sprite_added_by_a_callback_starts_at_the_event_and_is_heard():
    stage, puffs = fc.Stage(8, 8), []
    stage.add(counter(c={"marks": {"step": 1}})).on("step", lambda _: puffs.append(stage.add(counter())))
    stage.advance(0.35)
    assert [puff.time for puff in puffs] == [0.25]


def test_uneven_and_even_clips_together():
    sheet = counter(odd={"ms": [33.3333, 1000 / 7, 90, 1]}, even={"ms": 50})
    stage, times = fc.Stage(8, 8), np.linspace(0, 1, 200)
    swarms = {name: stage.add_many(sheet, name, time=times) for name in sheet.clips}
    for name, swarm in swarms.items():
        assert swarm.frame.tolist() == [sheet.clips[name].frame_at(time) for time in times]
    assert stage.sprites.frame.tolist() == [frame for swarm in swarms.values() for frame in swarm.frame]


def walker(*names):
    return counter(2 * len(names), **{name: {"frames": [2 * k, 2 * k + 1]} for k, name in enumerate(names)})


@pytest.mark.parametrize("spelling", ["walk_{}", "walk-{}", "Walk{}", "walk {}", "{}_walk", "walk/{}"])
def test_facing_finds_the_usual_spellings(start, spelling):
    names = [spelling.format(way.title() if spelling[0] == "W" else way) for way in ("down", "left", "right", "up")]
    sprite, _ = start(walker(*names))
    for name, vector in zip(names, [(0.2, 1), (-1, 0), (3, 2), (0, -1)], strict=True):
        sprite.face(*vector)
        sprite.play("walk")
        assert (sprite.clip, sprite.flip_x) == (name, False)


def test_facing_mirrors_and_keeps_the_stride(start):
    sprite, advance = start(walker("walk_right", "walk_up", "walk_up_right", "walk_down", "idle"), "walk")
    assert sprite.clip == "walk_down"
    advance(0.15)
    for vector, clip, mirrored in [
        ((-1, 0), "walk_right", True),
        ((0, 0), "walk_right", True),
        ((-1, -1), "walk_up_right", True),
        ((0.1, -1), "walk_up", False),
        ((1, -1), "walk_up_right", False),
    ]:
        sprite.face(*vector)
        sprite.play("walk")
        assert (sprite.clip, sprite.flip_x, sprite.time) == (clip, mirrored, 0.15)


def test_a_side_view_keeps_its_side_and_its_named_jumps(start):
    sprite, _ = start(walker("run", "jump_up", "jump_down"))
    sprite.face(-1, 0)
    sprite.play("jump_up")
    sprite.face(0, 1)
    assert (sprite.clip, sprite.flip_x) == ("jump_up", True)
    sprite.face(1, 0)
    assert not sprite.flip_x


def test_a_swarm_faces_each_its_own_way():
    swarm = fc.Stage(8, 8).add_many(walker("walk_left", "walk_up", "idle_left", "idle_up"), count=4)
    swarm[3].remove()
    swarm.face(np.array([-1, 1, 0, 0]), np.array([0, 0, -1, 1]))
    swarm[1:].play("idle")
    assert swarm.clip.tolist() == ["walk_left", "idle_left", "idle_up", None]
    assert swarm.flip_x[:3].tolist() == [False, True, False]


def test_retiming_a_sheet_that_shares_its_frames_with_another():
    stage, first = fc.Stage(8, 8), counter()
    second = fc.Sheet.join({"walk": first})
    stage.add(first)
    swarm = stage.add_many(second, count=1)
    second.add_clip("walk", ms=1000)
    stage.advance(1)
    assert swarm.frame.tolist() == [1]


def test_then_takes_effect_before_a_later_callback():
    stage, sheet = fc.Stage(8, 8), counter(puff={"frames": [0]}, walk={"marks": {"step": 3}})
    dust = stage.add_many(sheet, "puff", count=1, alive=False, then=fc.REMOVE)
    stage.add(sheet, "walk").on("step", lambda _: dust.spawn(1))
    orphan = stage.add(sheet, "walk")
    orphan.attach(stage.add(sheet, "puff", then=fc.REMOVE))
    heard = record(orphan, "step")
    stage.advance(1.15)
    assert (dust.time.tolist(), heard) == ([0.05], [])


def test_seeking_to_the_end_loses_no_event_of_the_next_clip(start, sheet):
    sprite, advance = start(sheet, "hit", then="walk")
    heard = record(sprite, "frame")
    sprite.time = 5
    advance(0.25)
    assert heard == [("frame", 1), ("frame", 2)]


def test_retiming_keeps_the_time_into_the_cycle(start, sheet):
    sprite, advance = start(sheet, "walk")
    advance(0.45)
    sheet.add_clip("walk", ms=200)
    assert sprite.time == 0.05


def test_single_precision_steps_do_not_drift(start):
    sprite, advance = start(counter(7, c={"fps": 64}))
    for _ in range(5000):
        advance(np.float32(1 / 64))
    assert (sprite.frame, sprite.time) == (5000 % 7, 5000 % 7 / 64)


def test_the_only_side_is_mirrored_from_birth(start):
    assert start(walker("walk_left"), "walk")[0].flip_x


def test_a_frozen_stage_does_not_count_as_rewinding(sheet):
    stage = fc.Stage(8, 8)
    stage.speed = -1
    stage.speed = 0
    assert stage.add(sheet, "hit").time == 0


def test_options_take_effect_on_the_current_clip_without_a_restart(start, sheet):
    sprite, advance = start(sheet, "walk")
    advance(4.25)
    for _ in range(2):
        sprite.play("walk", loop=False)
        assert (sprite.time, sprite.finished) == (0.25, False)
    sprite.play("walk")
    advance(9)
    assert (sprite.frame, sprite.finished) == (3, True)
    sprite.play("walk", then="hit")
    advance(0.1)
    assert (sprite.clip, sprite.time) == ("hit", 0.1)
    sprite.play("hit", then=fc.REMOVE)
    advance(0.2)
    assert not sprite.alive


@pytest.mark.parametrize("swap", [False, True])
def test_a_shorter_clip_still_fires_its_marks_and_its_finish(start, swap):
    slow, quick = (counter(hit={"ms": ms, "repeat": 1, "marks": {"blow": 3}}) for ms in (100, 40))
    sprite, advance = start(slow)
    heard = record(sprite, "blow", "finish")
    advance(0.25)
    if swap:
        sprite.sheet = quick
    else:
        slow.add_clip("hit", ms=40)
    advance(1)
    assert heard == [("blow", 3), ("finish", 3)]


def test_the_later_of_flip_x_and_face_wins(start):
    sprite, _ = start(walker("walk_left", "idle"), "walk")
    sprite.face(1, 0)
    sprite.flip_x = True
    for clip in ("idle", "walk", "idle"):
        sprite.play(clip)
        assert sprite.flip_x
    sprite.face(1, 0)
    assert not sprite.flip_x


def test_play_once_is_not_cancelled_by_play(start):
    sprite, advance = start(walker("walk_left", "walk_up", "idle", "attack_left", "attack_up"), "idle")
    sprite.face(1, 0)
    for _ in range(3):
        sprite.play_once("attack")
        sprite.play("walk")
        advance(0.05)
    sprite.face(0, -1)
    assert (sprite.clip, sprite.action, sprite.time) == ("attack_up", "attack", 0.15)
    advance(0.1)
    assert (sprite.clip, sprite.action, sprite.time) == ("walk_up", "walk", 0.05)
    sprite.play_once("attack")
    sprite.play("idle", restart=True)
    assert sprite.clip == "idle"


def test_what_played_before_play_once_follows_it(start, sheet):
    sprite, advance = start(sheet, "walk")
    sprite.play_once("hit")
    advance(0.4)
    assert (sprite.clip, sprite.time) == ("walk", 0.1)
    sprite.frame = 2
    sprite.play_once("walk")
    advance(9)
    assert (sprite.clip, sprite.frame) == (None, 2)


def test_facing_is_the_nearest_of_eight_directions():
    sprite = fc.Stage(8, 8).add(walker("walk_left", "jump_up"), "walk_left")
    assert (sprite.facing, sprite.action) == ((-1, 0), "walk")
    sprite.face(3, -2)
    sprite.play("jump_up")
    assert (sprite.facing, sprite.action) == ((1, -1), "jump_up")
    sprite.flip_x = True
    assert sprite.facing == (-1, 0)


def test_face_takes_its_short_cut_only_where_the_rule_changes_nothing():
    steps = np.array([-1, -0.5, -np.tan(np.pi / 8), 0, 0.1, np.tan(np.pi / 8), 1])
    names = [f"walk_{way}" for way in ("n", "ne", "e", "se", "s", "sw", "w", "nw")]
    for sheet in (walker(*names), walker(*names[::2])):
        stage = fc.Stage(8, 8)
        single, swarm = stage.add(sheet, "walk"), stage.add_many(sheet, "walk", count=1)
        for dx, dy in np.random.default_rng(0).choice(steps, (1000, 2)):
            single.face(dx, dy)
            swarm.face(dx, dy)
            assert single.clip == swarm.clip[0]


def test_the_earlier_clip_comes_back_facing_the_same_way(start):
    sprite, advance = start(walker("idle_right", "attack"), "idle_right")
    sprite.face(-1, 0)
    sprite.play_once("attack")
    advance(0.3)
    assert (sprite.clip, sprite.flip_x) == ("idle_right", True)
