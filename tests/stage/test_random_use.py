"""Random sequences of the stage's whole API, from inside callbacks too. Only a FlipcelError may come of them."""

import contextlib
import gc
import random
import weakref
from pathlib import Path

import numpy as np
import pytest
from sprite_kit import block, counter

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game

NUMBERS = "x y z angle scale scale_x alpha parallax offset_x speed time"
SWITCHES = "flip_x flip_y visible additive fixed realtime"
READINGS = f"{NUMBERS} {SWITCHES} tint overlay frame clip action facing finished bounds sheet alive"
ODD = [None, "a", -1, 0, 1e9, float("nan"), float("inf"), (1, 2), [], np.float32(2), np.int64(1), True]
ODD += [10**400, 1e300, -1e300, 1e-300, -float("inf")]
BODY_NUMBERS = "vx vy gravity drag bounce bounce_y"
KEYS = "up down left right enter escape x"
SOUND = Path(fc.__file__).parent / "examples" / "art" / "hurt.wav"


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

    def act(self, *_):
        self.budget -= 1
        if self.budget > 0:
            with contextlib.suppress(fc.FlipcelError):
                self.pick(*self.actions())()

    def actions(self):
        return self.add, self.change, self.change, self.call, self.call, self.schedule, self.restage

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


class GameMaker(User):
    """One who also uses bodies, views, lights, effects, menus, keys and sound, in a game that runs."""

    def __init__(self, seed):
        super().__init__(seed)
        self.title, self.inset, self.items = fc.Stage(40, 30), fc.Stage(20, 20, background="red"), []
        self.inset.add(self.sheets[0], vx=1)
        self.stage.ambient = "#445"
        self.stage.keys.bind("fire", "x")
        self.host = Headless(Game(self.title, None))
        self.title.go(self.stage, self.act)

    def actions(self):
        return *super().actions(), self.add_more, self.move, self.move, self.move, self.show, self.show, self.listen

    def solids(self):
        return self.value(None, "foe", self.pick(*self.things), self.things[-3:])

    def effect(self):
        grey, blur = fc.effects.grey(self.value()), fc.effects.blur(self.value(0, 1, 3))
        return self.value(None, grey, blur, [fc.effects.wave(self.value()), grey])

    def of_type(self, kind):
        return next((each for each in reversed(self.things) if isinstance(each, kind)), None)

    def add_more(self):
        stage, place = self.stage, {"x": self.value(), "y": self.value()}
        made = self.pick(
            lambda: stage.add_light(self.value(), cone=self.value(360, 40), blocked_by=self.solids(), **place),
            lambda: stage.add_view(self.value(), self.value(), of=self.value(None, self.inset), **place),
            lambda: stage.add_menu(columns=self.value(1, 2), rows=self.value(None, 1), **place),
            lambda: stage.add_many(self.sheets[0], count=20, alive=self.value(True, False), vx=self.value(), **place),
            lambda: stage.find(self.value("foe")),
        )()
        self.things = [*self.things[-11:], made]

    def move(self):
        it, box, then = self.pick(*self.things), self.value(None, None, ["hand"]), self.pick(None, self.act, fc.REMOVE)
        name, area = self.pick(*BODY_NUMBERS.split()), self.value(None, (0, self.value(), self.value(30), 30))
        self.pick(
            lambda: setattr(it, name, self.value(0, 1, -60, 600)),
            lambda: setattr(it, name, self.value(0, 1, -60, 600)),
            lambda: it.tween(0.1, **{name: self.value()}),
            lambda: setattr(it, "kind", self.value("foe", "foe", None)),
            lambda: it.collide(self.solids(), one_way=self.pick(None, self.solids()), box=box, inside=area, then=then),
            lambda: self.stage.on_hit(self.solids(), self.solids(), self.act, box=box, pixels=self.pick(True, False)),
            lambda: it.auto_play(jump=self.value("hit"), face=self.value(True)),
            lambda: (
                it.drop(),
                it.contact.floor,
                it.contact.crushed,
                it.contact.touches,
                it.at_mark(self.value("step")),
            ),
            lambda: it.play_once("hit", priority=self.value()),
            lambda: isinstance(it, fc.Sprites) and it.separate(self.value()),
            lambda: fc.raycast(self.value(), self.value([1, 2]), self.value(), self.value(), self.solids()),
        )()

    def show(self):
        stage, it, view, light = self.stage, self.pick(*self.things), self.of_type(fc.View), self.of_type(fc.Light)
        camera = self.pick(stage, view or stage).camera
        self.pick(
            lambda: setattr(self.pick(it, it, stage, self.inset), "effect", self.effect()),
            lambda: setattr(it, "blend", self.value("normal", "add", "multiply", "screen")),
            lambda: setattr(camera, self.pick("angle", "zoom", "x"), self.value()),
            lambda: camera.follow(self.things[-3:], margin=self.value(), zoom=self.value(None, (self.value(), 30))),
            lambda: (camera.rect, camera.to_screen(*camera.to_stage(self.value(), 1)), stage.sprite_at()),
            lambda: view and view.tween(0.1, **{self.pick("w", "h"): self.value()}),
            lambda: light and light.tween(0.1, **{self.pick("radius", "cone"): self.value()}),
            lambda: self.rng.random() < 0.3 and stage.resize(self.pick(1, 40, 64), self.pick(1, 30)),
        )()

    def listen(self):
        stage, menu, label = self.stage, self.of_type(fc.Menu), self.value("Go", "", self.sheets[0])
        keys, sound = stage.keys, {"pan": self.value(0, 1), "at": self.pick(None, *self.things)}
        self.pick(
            lambda: menu and self.items.append(menu.add_button(label, self.act)),
            lambda: menu and self.items.append(menu.add_slider(label, self.value(0.5), self.act)),
            lambda: menu and self.items.append(menu.add_choice(label, self.value([1, 2]), self.act)),
            lambda: menu and self.items.append(menu.add_binding(label, self.value("fire"), self.act)),
            lambda: menu and setattr(menu, "index", self.value(0, 1)),
            lambda: (
                self.items and setattr(self.pick(*self.items), self.pick("enabled", "label"), self.value("A", False))
            ),
            lambda: self.items and self.pick(*self.items).remove(),
            lambda: self.pick(keys.unbind, lambda name: keys.bind(name, "x"))(self.value("fire")),
            lambda: setattr(keys, "bindings", self.value(keys.bindings, {"fire": self.value(["x"])})),
            lambda: (keys.buffered(self.value("x"), self.value()), keys.pressed("x", repeat=self.value(True))),
            lambda: self.tasks.append(stage.sound(SOUND, loop=self.value(True, False), **sound)),
            lambda: stage.music(self.value(SOUND, None), fade=self.value(), volume=self.value(1)),
            lambda: setattr(stage.volumes, self.pick("music", "sounds"), self.value(0, 1)),
        )()

    def play_a_frame(self):
        host, place = self.host, (self.rng.uniform(-5, 45), self.rng.uniform(-5, 35))
        self.pick(
            lambda: host.tap(self.pick(*KEYS.split())),
            lambda: host.click(*place),
            lambda: (host.touch(*place), host.step()),
            lambda: (host.lift(), host.scroll(1), host.step()),
        )()
        host.render()


def make_game(seed):
    """It ends on its title screen."""
    maker = GameMaker(seed)
    for _ in range(30):
        maker.budget = 14
        for _ in range(6):
            maker.act()
        with contextlib.suppress(fc.FlipcelError):
            maker.play_a_frame()
    maker.budget = 0
    maker.stage.go(maker.title)
    maker.host.step(2)
    return maker.host, weakref.ref(maker.stage)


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


@pytest.mark.parametrize("seed", range(10))
def test_any_game_is_safe_and_its_stage_is_freed_once_left(seed):
    host, left = make_game(seed)
    gc.collect()
    assert left() is None
    assert not host.render()[:, :, :3].any()
