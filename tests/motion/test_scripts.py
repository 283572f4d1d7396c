import itertools
import traceback

import pytest
from sprite_kit import block, counter

import flipcel as fc


@pytest.fixture
def stage():
    return fc.Stage(8, 8)


def times_of(stage, *awaited, **options):
    """The list of times at which a script goes on after each wait. A function gives what to wait for."""
    times = []

    def script():
        for each in awaited:
            yield each() if callable(each) else each
            times.append(stage.time)

    stage.start(script(), **options)
    return times


def test_a_timer_sees_its_own_moments_in_a_long_step(stage):
    times = []
    every, after = stage.every(0.1, lambda: times.append(stage.time)), stage.after(0.25, lambda: times.append("after"))
    stage.advance(0.35)
    assert (times, every.finished, after.finished) == ([0.1, 0.2, "after", 0.3], False, True)


def test_a_timer_never_drifts_and_can_stop_itself(stage):
    calls = itertools.count(1)
    timer = stage.every(1 / 11, lambda: next(calls) == 1100 and timer.stop())
    stage.advance(99.99)
    assert not timer.finished
    stage.advance(0.01)
    assert timer.finished


def test_a_freeze_holds_all_but_realtime_things(stage):
    log = []
    stage.after(0.5, lambda: stage.freeze(1))
    stage.after(0.6, lambda: log.append("game"))
    stage.after(1.2, lambda: log.append((stage.time, stage.dt)), realtime=True)
    stage.advance(2)
    assert (log, stage.time) == ([(0.5, 0), "game"], 1)


def test_after_a_timer_raises_the_next_step_does_the_rest(stage):
    dot = stage.add(block(1, 1))
    dot.tween(4, x=8)
    stage.after(1, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        stage.advance(2)
    assert dot.x == 2
    stage.advance(1)
    assert (stage.time, dot.x) == (3, 6)


def test_a_script_waits_for_each_kind_of_thing(stage):
    def inner():
        yield 1

    hero = stage.add(counter(walk={"ms": 100}, hit={"ms": 50, "repeat": 2}), "walk")
    times = times_of(
        stage,
        0.1,
        hero,
        lambda: hero.tween(1, x=5),
        lambda: stage.after(0.6, int),
        lambda: stage.start(inner()),
        lambda: hero.play("hit") or hero,
        hero,
    )
    stage.advance(9)
    assert times == [0.1, 0.4, 1.4, 2, 3, 3.4, 3.4]


def test_a_script_finds_what_follows_the_clip_that_it_waited_for(stage):
    def script():
        hero = stage.add(counter(idle={}, hit={"ms": 100}), "idle")
        hero.play_once("hit")
        yield hero
        seen.append(hero.clip)

    seen = []
    stage.start(script())
    stage.advance(1)
    assert seen == ["idle"]


def test_a_script_waits_for_a_whole_swarm(stage):
    swarm = stage.add_many(counter(walk={"ms": 100}), speed=[1, 0.5, 2])
    times = times_of(stage, swarm)
    stage.advance(5)
    assert times == [0.8]


@pytest.mark.parametrize("count", [None, 5])
def test_a_script_goes_on_when_what_it_waits_for_is_removed(stage, count):
    sheet = counter(slow={"ms": 9000})
    thing = stage.add(sheet) if count is None else stage.add_many(sheet, count=count)
    times = times_of(stage, thing), times_of(stage, thing.tween(1, x=1, repeat=None))
    stage.after(0.5, thing.remove)
    stage.advance(2)
    assert times == ([0.5], [0.5])


def test_a_bare_yield_waits_for_the_next_step(stage):
    times = times_of(stage, None, None, None)
    stage.advance(1)
    stage.advance(1)
    assert times == [0, 1]


def test_stopping_a_script_runs_its_finally(stage):
    def script():
        try:
            yield 1
            pytest.fail("it went on")
        finally:
            log.append("closed")

    log = []
    running = stage.start(script())
    running.stop()
    stage.advance(2)
    assert (log, running.finished) == (["closed"], True)


@pytest.mark.parametrize(("wrong", "error"), [(lambda: 1 / 0, ZeroDivisionError), (lambda: "soon", fc.FlipcelError)])
def test_a_scripts_error_shows_its_own_line(stage, wrong, error):
    def script():
        yield 1
        yield wrong()

    running = stage.start(script())
    with pytest.raises(error) as caught:
        stage.advance(2)
    assert "yield wrong()" in [frame.line for frame in traceback.extract_tb(caught.tb)]
    assert running.finished


def test_waits_of_no_time_cannot_hold_a_step(stage):
    def again():
        stage.after(0, again)

    again()
    stage.start(0 for _ in itertools.count())
    stage.advance(1)
    assert stage.time == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda stage: stage.every(0, int), "at least"),
        (lambda stage: stage.after(-1, int), "from 0"),
        (lambda stage: stage.after(1, None), "without calling it"),
        (lambda stage: stage.start(times_of), "generator"),
        (lambda stage: stage.freeze("long"), "seconds"),
        (lambda stage: stage.tween(stage, 1, width=3), "only be read"),
        (lambda stage: stage.tween(stage, 1, title="red"), "cannot be tweened"),
        (lambda stage: stage.tween(stage.camera, 1, x=1, then=fc.REMOVE), "for sprites"),
    ],
)
def test_wrong_calls_are_refused(stage, call, message):
    with pytest.raises(fc.FlipcelError, match=message):
        call(stage)
