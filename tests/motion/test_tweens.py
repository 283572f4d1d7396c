import gc
import math
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from sprite_kit import block, counter

import flipcel as fc
from flipcel.stage.motion.easing import EASES


@pytest.fixture
def stage():
    return fc.Stage(32, 32)


@pytest.fixture(params=["single", "swarm", "crowd of singles"])
def dot(request, stage):
    """One sprite, by each of the three ways in which values are worked out. `tween` is on whatever holds it."""
    if request.param == "swarm":
        swarm = stage.add_many(block(2, 2), count=3)
        return SimpleNamespace(sprite=swarm[1], handle=swarm, tween=swarm.tween)
    sprites = [stage.add(block(2, 2)) for _ in range(1 if request.param == "single" else 12)]

    def tween(seconds, **options):
        for other in sprites[1:]:
            other.tween(seconds, **{**options, "then": None})
        return sprites[0].tween(seconds, **options)

    return SimpleNamespace(sprite=sprites[0], handle=sprites[0], tween=tween)


def path(stage, read, step, count):
    return [stage.advance(step) or read() for _ in range(count)]


def test_one_long_step_ends_exactly_on_the_target_and_calls_then_once(stage, dot):
    calls, dot.handle.x = [], 0.1
    tween = dot.tween(1, x=0.3, angle=7, ease="elastic_out", then=lambda: calls.append((stage.time, dot.sprite.x)))
    assert not tween.finished
    stage.advance(5)
    stage.advance(5)
    assert (dot.sprite.x, dot.sprite.angle, calls, tween.finished) == (0.3, 7, [(1, 0.3)], True)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [4, 8, 8, 8, 8, 8, 8, 8, 8]),
        ({"delay": 1}, [0, 0, 4, 8, 8, 8, 8, 8, 8]),
        ({"yoyo": True}, [4, 8, 4, 0, 0, 0, 0, 0, 0]),
        ({"repeat": 2}, [4, 0, 4, 8, 8, 8, 8, 8, 8]),
        ({"yoyo": True, "repeat": 2, "ease": "quad_in"}, [2, 8, 2, 0, 2, 8, 2, 0, 0]),
        ({"yoyo": True, "repeat": None}, [4, 8, 4, 0, 4, 8, 4, 0, 4]),
    ],
)
def test_delay_yoyo_and_repeat(stage, dot, options, expected):
    dot.tween(1, x=8, **options)
    assert path(stage, lambda: dot.sprite.x, 0.5, 9) == expected


def test_it_starts_from_the_value_after_its_delay(stage, dot):
    dot.tween(1, x=10, delay=1)
    stage.after(0.5, lambda: setattr(dot.handle, "x", 20))
    stage.advance(1.5)
    assert dot.sprite.x == 15


def test_a_new_tween_takes_only_its_own_attributes(stage, dot):
    calls = []
    old = dot.tween(2, x=20, y=20, then=lambda: calls.append("old"))
    stage.advance(1)
    new = dot.tween(2, x=0, then=lambda: calls.append("new"))
    stage.advance(1)
    assert (dot.sprite.x, dot.sprite.y, old.finished) == (5, 20, True)
    dot.tween(1, x=9)
    assert new.finished
    stage.advance(9)
    assert calls == ["old"]


def test_a_tween_that_begins_as_another_ends_lets_it_complete(stage, dot):
    calls = []
    dot.tween(1, x=0.7, then=lambda: calls.append(1))
    dot.tween(1, x=5, delay=1, yoyo=True, then=lambda: calls.append(2))
    stage.advance(3)
    assert (dot.sprite.x, calls) == (0.7, [1, 2])


@pytest.mark.parametrize("in_a_callback", [False, True])
def test_a_value_written_over_a_running_tween_is_where_the_next_starts(stage, dot, in_a_callback):
    def squash():
        dot.handle.scale = 3
        dot.tween(1, scale=1)

    squash()
    if in_a_callback:
        stage.after(0.25, squash)
        stage.advance(0.75)
    else:
        stage.advance(0.25)
        squash()
        stage.advance(0.5)
    assert (dot.sprite.scale_x, dot.sprite.scale_y) == (2, 2)


def test_stop_leaves_it_where_it_is(stage, dot):
    tween = dot.tween(1, x=8, then=pytest.fail)
    stage.after(0.25, tween.stop)
    stage.advance(2)
    tween.stop()
    assert (dot.sprite.x, tween.finished) == (2, True)


@pytest.mark.parametrize("options", [{}, {"repeat": None}, {"delay": 0.7}])
def test_it_dies_with_its_sprite_and_leaves_the_next_in_that_row_alone(stage, dot, options):
    tween = dot.tween(1, x=8, tint="red", then=pytest.fail, **options)
    stage.advance(0.5)
    dot.handle.remove()
    assert tween.finished
    new = dot.handle[dot.handle.spawn(3)][1] if isinstance(dot.handle, fc.Sprites) else stage.add(block(2, 2))
    stage.advance(2)
    assert (new.x, new.tint) == (0, (255, 255, 255, 255))


def test_then_remove_removes_each_member_at_its_own_end(stage):
    swarm = stage.add_many(block(2, 2), count=3)
    swarm.tween(1, alpha=0, delay=[1, 0, 2], then=fc.REMOVE)
    assert path(stage, lambda: swarm.alive.tolist(), 1, 3) == [[1, 0, 1], [0, 0, 1], [0, 0, 0]]


def test_a_swarm_takes_arrays_and_calls_then_after_its_last_member(stage):
    swarm, calls = stage.add_many(block(2, 2), count=3), []
    swarm.tween(2, x=[2, 4, 8], tint=["red", "blue", "black"], delay=[1, 0, 3], then=lambda: calls.append(stage.time))
    stage.advance(2)
    assert swarm.x.tolist() == [1, 4, 0]
    assert swarm.tint[:, :3].tolist() == [[255, 128, 128], [0, 0, 255], [255, 255, 255]]
    stage.advance(9)
    assert calls == [5]


def test_no_seconds_takes_effect_at_once(stage, dot):
    tween = dot.tween(0, x=3, tint="red")
    assert (dot.sprite.x, dot.sprite.tint) == (3, (255, 0, 0, 255))
    stage.advance(0)
    assert tween.finished


def test_an_overlay_fades_in_and_out_in_its_own_colour(stage, dot):
    dot.tween(1, overlay="red")
    dot.tween(1, overlay=None, delay=1)
    half = (255, 0, 0, 128)
    assert path(stage, lambda: dot.sprite.overlay, 0.5, 4) == [half, (255, 0, 0, 255), half, (0, 0, 0, 0)]


def test_a_colour_that_overshoots_is_clipped_and_no_tint_is_white(stage, dot):
    dot.handle.tint = "black"
    dot.tween(1, tint=None, ease="back_out")
    assert path(stage, lambda: dot.sprite.tint, 0.5, 2) == [(255, 255, 255, 255)] * 2


def halting(t):
    t *= 2
    return math.sqrt(t) / 2 if t < 1 else 1


def test_an_ease_of_ones_own_may_know_nothing_of_arrays(stage, dot):
    dot.tween(8, x=8, ease=halting, delay=[0, 0, 0.5] if isinstance(dot.handle, fc.Sprites) else 0)
    assert path(stage, lambda: dot.sprite.x, 1, 4)[::3] == [2, 8]


def test_lambdas_from_one_line_keep_their_own_values(stage):
    for power in (1, 2, 3):
        stage.add(block(2, 2)).tween(2, x=8, ease=lambda t, power=power: t**power)
    stage.advance(1)
    assert stage.sprites.x.tolist() == [4, 2, 1]


@pytest.mark.parametrize("name", EASES)
def test_each_ease_runs_from_0_to_1_without_a_jump_for_numbers_and_arrays(name):
    times = np.linspace(0, 1, 2001)
    values = EASES[name](times)
    assert values[[0, -1]] == pytest.approx([0, 1], abs=1e-9)
    assert np.abs(np.diff(values)).max() < 0.04
    assert [EASES[name](t) for t in times[::50].tolist()] == pytest.approx(values[::50])


@pytest.mark.parametrize("name", list(EASES)[1:])
def test_each_ease_agrees_with_pytweening(name):
    pytweening = pytest.importorskip("pytweening")
    family, *way = name.split("_")
    theirs = getattr(pytweening, "ease" + "".join(map(str.title, [*way, family])))
    options = {"period": 0.45} if name == "elastic_in_out" else {}
    times = np.linspace(0.01, 0.99, 50)
    tolerance = 0.02 if family == "bounce" else 1e-3  # Its last bounce is off centre, and so ends at 0.994.
    assert EASES[name](times) == pytest.approx([theirs(t, **options) for t in times.tolist()], abs=tolerance)


def test_it_follows_the_stages_speed_unless_it_is_realtime(stage):
    swarm = stage.add_many(block(2, 2), realtime=[False, True])
    slow, own, given = stage.add(block(2, 2)), stage.add(block(2, 2), realtime=True), stage.add(block(2, 2))
    for each in (swarm, slow, own, given):
        each.tween(4, x=8, realtime=each is given)
    stage.speed = 0.5
    stage.freeze(1)
    stage.advance(2)
    assert stage.sprites.x.tolist() == [1, 4, 1, 4, 4]


@pytest.mark.parametrize("steps", [1, 7, 144])
def test_a_tween_of_the_stages_speed_runs_in_real_time(stage, steps):
    stage.tween(stage, 1, speed=0)
    path(stage, int, 2 / steps, steps)
    assert (stage.speed, stage.time) == (0, pytest.approx(0.5 + 0.5 / 1200, abs=1e-6))


@pytest.mark.parametrize("steps", [1, 7, 144])
@pytest.mark.parametrize("count", [None, 2])
def test_a_tween_of_a_clips_speed_plays_as_far_at_any_step_size(stage, steps, count):
    sheet = counter(slow={"ms": 10_000})
    thing = stage.add(sheet) if count is None else stage.add_many(sheet, count=count)
    thing.tween(1, speed=3)
    path(stage, int, 2 / steps, steps)
    assert thing.time == pytest.approx(5 - 1 / 240, abs=1e-6)


def test_other_things_can_be_tweened(stage):
    thing = SimpleNamespace(score=0, place=(0, 10), color="red", fill_color=(0, 0, 0))
    stage.tween(thing, 2, score=5, place=(4, 0), color="blue", fill_color="white")
    stage.tween(stage.camera, 2, x=10, zoom=3)
    stage.tween(stage, 2, ambient="black", background="red")
    stage.advance(1)
    assert vars(thing) == {
        "score": 2.5,
        "place": (2, 5),
        "color": (128, 0, 128, 255),
        "fill_color": (128,) * 3 + (255,),
    }
    assert (stage.camera.x, stage.camera.zoom, stage.ambient[0], stage.background) == (5, 2, 128, (255, 0, 0, 128))
    stage.advance(1)
    assert str(thing.score) == "5"


def test_a_sound_fades(stage):
    sound = stage.sound(fc.__path__[0] + "/examples/art/boom.wav")
    stage.tween(sound, 2, volume=0, pitch=2, then=sound.stop)
    assert path(stage, lambda: (sound.volume, sound.pitch, sound.stopped), 1, 2) == [(0.5, 1.5, False), (0, 2, True)]


def test_text_types_and_changes_colour_under_its_shadow(stage):
    plain, shadowed = stage.add_text("abcd"), stage.add_text("abcd", shadow="blue")
    for text in (plain, shadowed):
        text.tween(2, color="red", shown=0)
    stage.advance(1)
    assert (plain.shown, plain.tint, shadowed.color) == (2, (255, 128, 128, 255), (255, 128, 128, 255))
    assert shadowed.tint == (255, 255, 255, 255)


def test_a_child_goes_to_its_place_on_the_stage_while_its_parent_moves(stage, dot):
    parent, seen = stage.add(block(2, 2)), []
    dot.handle.attach(parent)
    dot.handle.tween(2, x=10, offset_y=4)
    parent.tween(4, x=-100, y=8)
    stage.after(0.5, lambda: seen.append((dot.sprite.x, dot.sprite.y)))
    stage.advance(1)
    assert [*seen, (dot.sprite.x, dot.sprite.y)] == [(2.5, 2), (5, 4)]


def test_attaching_ends_a_tween_of_the_place(stage, dot):
    tween = dot.tween(2, x=10)
    dot.handle.attach(stage.add(block(2, 2), x=3))
    stage.advance(1)
    assert (dot.sprite.x, tween.finished) == (3, True)


def test_it_goes_on_when_the_table_grows_in_a_callback(stage):
    swarm, single = stage.add_many(block(2, 2), count=2), stage.add(block(2, 2))
    xs = swarm.x
    swarm.tween(2, x=8)
    single.tween(2, x=4)
    stage.after(0.5, lambda: stage.add_many(block(2, 2), count=5000))
    stage.advance(1)
    assert (xs.tolist(), single.x) == ([4, 4], 2)


def test_a_finished_tween_holds_nothing(stage):
    class Thing:
        x = 0

    thing, sprite = Thing(), stage.add(block(2, 2))
    ease = lambda t: t  # noqa: E731
    stage.tween(thing, 1, x=1)
    sprite.tween(1, x=1, ease=ease)
    references = weakref.ref(thing), weakref.ref(ease)
    del thing, ease
    stage.advance(1)
    gc.collect()
    assert [each() for each in references] == [None, None]


def test_no_step_hangs(stage, dot):
    def again():
        dot.tween(0, x=1, then=again)

    again()
    dot.handle.tween(0.001, y=1, repeat=None)
    stage.advance(1e8)
    stage.tween(stage, 0.1, speed=2, repeat=None)
    stage.advance(1e8)
    assert stage.time > 1e8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": 1, "ease": "quad"}, "quad_in"),
        ({"x": 1, "ease": lambda t: None}, "what an ease returns"),
        ({"alhpa": 1}, "alpha"),
        ({"visible": False}, "visible cannot be tweened"),
        ({"frame": 1}, "frame cannot be tweened"),
        ({"clip": "walk"}, "clip"),
        ({"x": "red"}, "x"),
        ({"x": math.nan}, "finite"),
        ({"tint": "blurple"}, "blurple"),
        ({"x": 1, "delay": -1}, "delay"),
        ({"x": 1, "repeat": 0}, "repeat"),
        ({"x": 1, "then": "idle"}, "function of no arguments"),
        ({"offset_x": 1}, "attached"),
        ({"speed": 1e7}, "speed"),
    ],
)
def test_a_wrong_tween_is_refused_and_changes_nothing(stage, dot, options, message):
    dot.tween(2, x=8, y=8)
    with pytest.raises(fc.FlipcelError, match=message):
        dot.handle.tween(1, y=0, **options)
    stage.advance(1)
    assert (dot.sprite.x, dot.sprite.y) == (4, 4)


@pytest.mark.parametrize("ease", ["back_out", "elastic_out"])
def test_an_overshoot_stays_within_what_an_attribute_takes(stage, ease):
    line, emitter = stage.add_line([(0, 0), (9, 9)], width=20), stage.add_emitter(block(2, 2), life=2)
    stage.camera.zoom = 3
    stage.tween(stage.camera, 1, zoom=0.2, ease=ease)
    line.tween(1, width=1, ease=ease)
    emitter.tween(1, life=0.1, ease=ease)
    assert min(path(stage, lambda: stage.camera.zoom, 1 / 60, 61)) == 0.1
    assert (stage.camera.zoom, line.width, emitter.life) == (0.2, 1, 0.1)


def test_an_ease_that_raises_stops_its_own_tween_alone(stage, dot):
    thing, other = SimpleNamespace(x=0), stage.add(block(2, 2))
    other.tween(1, x=8)
    failing = (
        dot.handle.tween(1, x=8, y=8, ease=lambda t: math.sqrt(0.6 - t), then=pytest.fail),
        stage.tween(thing, 1, x=8, ease=lambda t: math.sqrt(0.6 - t), repeat=None),
    )
    for step in 0.75, 0:
        with pytest.raises(ValueError, match=r"math domain|nonnegative"):
            stage.advance(step)
    dot.handle.x = thing.x = 33
    stage.advance(5)
    assert (dot.sprite.x, thing.x, other.x, [each.finished for each in failing]) == (33, 33, 8, [True, True])


@pytest.mark.parametrize("steps", [1, 7, 144])
@pytest.mark.parametrize("targets", [{"x": 60}, {"x": 60, "y": 30}])
def test_a_childs_tween_on_a_turning_parent_is_the_same_at_any_step_size(stage, dot, steps, targets):
    parent = stage.add(block(2, 2), x=10, y=10)
    dot.handle.attach(parent, offset=(10, 0))
    parent.tween(2, angle=90)
    dot.handle.tween(1, **targets)
    path(stage, int, 1 / steps, steps)
    assert (dot.sprite.x, dot.sprite.y) == pytest.approx((60, targets.get("y", 10 + 50**0.5)), abs=1e-4)


def test_an_effects_numbers_and_colours_can_be_tweened(stage):
    effect = fc.effects.dissolve(amount=0, edge="red")
    stage.tween(effect, 2, amount=1, edge=(0, 0, 255))
    stage.advance(1)
    assert (effect.amount, effect.edge) == (0.5, (128, 0, 128, 255))


@pytest.mark.parametrize("steps", [1, 37])
def test_each_of_very_many_delays_takes_over_at_its_own_moment(stage, steps):
    swarm, delays = stage.add_many(block(2, 2), count=1000), np.random.default_rng(0).random(1000)
    swarm.tween(2, x=200)
    swarm.tween(1, x=0, delay=delays, then=fc.REMOVE)
    path(stage, int, 1.5 / steps, steps)
    assert swarm.alive.tolist() == (delays > 0.5).tolist()
    assert swarm.x[swarm.alive] == pytest.approx((100 * delays * (delays - 0.5))[delays > 0.5], abs=1e-5)


@pytest.mark.parametrize("option", ["yoyo", "repeat", "realtime"])
def test_an_array_is_no_switch(dot, option):
    with pytest.raises(fc.FlipcelError, match=option):
        dot.handle.tween(1, x=1, **{option: np.arange(2)})


def test_it_completes_on_a_stage_that_has_run_for_years(stage, dot):
    stage.advance(1e8)
    tweens = [dot.tween(0.1 + n / 777, delay=n / 333, **{name: 8}) for n, name in enumerate(["x", "y", "z", "angle"])]
    stage.advance(1)
    assert all(each.finished for each in tweens)
    assert (dot.sprite.x, dot.sprite.y, dot.sprite.z, dot.sprite.angle) == pytest.approx((8, 8, 8, 8))
