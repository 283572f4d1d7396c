"""Random sequences of the stage's whole API, from inside callbacks too. Only a FlipcelError may come of them."""

import contextlib
import random

import numpy as np
import pytest
from sprite_kit import block, counter

import flipcel as fc

NUMBERS = "x y z angle scale scale_x alpha parallax offset_x speed time"
SWITCHES = "flip_x flip_y visible additive fixed realtime"
READINGS = f"{NUMBERS} {SWITCHES} tint overlay frame clip action facing finished bounds sheet alive"
ODD = [None, "a", -1, 0, 1e9, float("nan"), float("inf"), (1, 2), [], np.float32(2), np.int64(1), True]


def art():
    sheet = counter(6, walk_left={"frames": [0, 1], "marks": {"step": 1}}, hit={"frames": [2, 3], "repeat": 1})
    sheet.add_box("hand", (1, 1, 2, 2), frames=[0, 2, 3])
    return sheet


class User:
    def __init__(self, seed):
        self.rng, self.stage, self.sheets = random.Random(seed), fc.Stage(40, 30), [art(), art().rotations(4)]
        self.things, self.tasks, self.held, self.depth = [self.stage.add(self.sheets[0])], [], [], 0
        self.budget = 0

    def pick(self, *choices):
        return self.rng.choice(choices)

    def value(self, *usual):
        return self.rng.choice(ODD if self.rng.random() < 0.06 else usual or (0, 0.1, 0.5, 1, 2, 7.3, 20))

    def act(self, _=None):
        self.budget -= 1
        if self.budget > 0:
            with contextlib.suppress(fc.FlipcelError):
                self.pick(self.add, self.change, self.change, self.call, self.call, self.schedule, self.restage)()

    def add(self):
        stage, sheet, place = self.stage, self.pick(*self.sheets), {"x": self.value(), "y": self.value()}
        then = self.pick(None, None, "hit", fc.REMOVE)
        made = self.pick(
            lambda: stage.add(sheet, self.pick("walk", "hit"), then=then, **place),
            lambda: stage.add_many(sheet, "walk", count=self.pick(0, 1, 3, 40, 300), then=then, **place),
            lambda: stage.add_group(**place),
            lambda: stage.add_emitter(sheet, "walk", rate=self.value(9, 400), velocity=self.value(), **place),
            lambda: stage.add_text(self.value("Hi", "a b\nc"), outline=self.pick(None, "red"), **place),
            lambda: stage.add_tiles(sheet, [[0, -1], [2, 3]], **place),
            lambda: stage.add_panel(sheet, self.value(), 9, border=1, **place),
            lambda: stage.add_circle(self.value(1, 5), "red", **place),
            lambda: stage.add_line([(0, 0), (self.value(), 5)], "red"),
            lambda: stage.add_background(sheet, repeat="x"),
            lambda: stage.add_emitter(sheet, rate=self.value(0, 50), life=self.value(0.3), velocity=9, **place),
            lambda: stage.add(block(600, 600)),
            lambda: fc.Sprites(each for each in self.things[-4:] if isinstance(each, fc.Sprite)),
            lambda: stage.sprites[:: self.pick(1, 2)],
        )()
        self.things = [*self.things[-11:], made]

    def change(self):
        name, value = self.pick(
            (self.pick(*NUMBERS.split()), self.value()),
            (self.pick(*SWITCHES.split()), self.value(True, False)),
            (self.pick("tint", "overlay"), self.value("red", (1, 2, 3, 128))),
            ("frame", self.value(0, 3)),
            ("sheet", self.value(*self.sheets)),
        )
        setattr(self.pick(*self.things), name, value)

    def call(self):
        it, other, clip = self.pick(*self.things), self.pick(*self.things), self.value("walk", "hit")
        box = self.value(None, None, "hand")
        self.pick(
            lambda: it.play(clip, loop=self.value(None, True, False), then=self.value(None, "hit", fc.REMOVE)),
            lambda: it.play_once(clip),
            lambda: it.face(self.value(-1, 1), self.value()),
            it.pause,
            it.resume,
            it.remove,
            it.detach,
            it.flash,
            lambda: it.on(self.value("frame", "finish", "step"), self.act),
            lambda: it.off("frame"),
            lambda: it.attach(other, box, offset=(self.value(), 1), upright=self.pick(True, False)),
            lambda: it.hits(other, box=box, pixels=self.pick(True, False)),
            lambda: fc.hits(it, other, other_box=box),
            lambda: it.point(box),
            lambda: it.move(self.value(), self.value(), against=other),
            lambda: getattr(it, self.pick(*READINGS.split())),
            lambda: isinstance(it, fc.Sprites) and it.spawn(2, when_full=self.pick("skip", "recycle")),
            lambda: isinstance(it, fc.Sprites) and self.held.append(it.x),
        )()

    def script(self):
        for _ in range(3):
            yield self.pick(self.value(0.1), self.pick(*self.things), *self.tasks[-2:])
            self.act()

    def schedule(self):
        stage, seconds = self.stage, self.value(0, 0.05, 0.3)
        target = {self.pick("x", "y", "scale", "alpha", "offset_x", "speed"): self.value()}
        options = {"delay": self.value(0, 0.1), "yoyo": self.pick(True, False), "then": self.pick(self.act, fc.REMOVE)}
        task = self.pick(
            lambda: self.pick(*self.things).tween(seconds, **options, **target),
            lambda: self.pick(*self.things).tween(seconds, tint="blue", ease="back_out"),
            lambda: stage.tween(stage.camera, seconds, x=self.value()),
            lambda: stage.after(seconds, self.act),
            lambda: stage.start(self.script()),
            lambda: self.tasks and self.tasks.pop().stop(),
        )()
        self.tasks += [task] if task else []

    def restage(self):
        stage, one = self.stage, self.pick(*self.things)
        self.pick(
            lambda: setattr(stage, self.pick("smooth", "sort_by_y", "debug"), self.pick(True, False)),
            lambda: setattr(stage, "speed", self.pick(1, 1, 0, -1, 2.5)),
            lambda: setattr(stage.camera, "zoom", self.pick(1, 1.37)),
            lambda: stage.camera.follow(one, lag=self.value(0, 0.1)),
            lambda: stage.freeze(self.value(0.05)),
            lambda: stage.sprite_at(self.value(), self.value()),
            lambda: self.pick(*self.sheets).add_clip("hit", ms=self.pick(30, 200)),
            lambda: self.pick(*self.sheets).add_box("hand", (0, 0, self.pick(1, 3), 2), frames=[0]),
            lambda: self.rng.random() < 0.2 and stage.clear(),
            stage.draw_list,
        )()


def use(seed):
    user = User(seed)
    for _ in range(40):
        user.budget = 12
        for _ in range(4):
            user.act()
        with contextlib.suppress(fc.FlipcelError):
            user.stage.advance(user.pick(0, 0.016, 0.2))
            user.stage.render()
    return user.stage


@pytest.mark.parametrize("seed", range(40))
def test_any_use_is_safe_and_leaves_the_stage_whole(seed):
    stage = use(seed)
    everyone = stage.sprites
    for name in ("x", "frame", "time"):
        assert np.allclose([getattr(each, name) for each in everyone], getattr(everyone, name), equal_nan=True)
    stage.clear()
    stage.debug = False
    assert not stage.render().any()
