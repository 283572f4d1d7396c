"""Each public call on one sprite, among 200 on a stage.

The unit is `thing.x += 1` on a plain Python class whose `x` is a property, so the figures carry over between machines.
A row's peer is the most that the project allows for that kind of call. A call that changes something goes back and
forth between two values. The last row is the worst case of NumPy's numbers as arguments, against Python's.
"""

import time
import timeit

import numpy as np
from games import world
from games.singles import sheet_of
from harness import Row

import flipcel as fc

# Each entry is a statement, or two that undo each other and are timed as their mean.
LIMITS = {
    2.5: ["a.play('walk')", "a.face(one, zero)"],
    6: ["a.hits(far)", "a.frame", "a.clip"],
    20: [
        ("a.play('idle')", "a.play('walk')"),
        ("a.face(zero, one)", "a.face(one, zero)"),
        ("a.tint = 'red'", "a.tint = (1, 2, 3)"),
        ("a.speed = two", "a.speed = one"),
        ("a.sheet = other_art", "a.sheet = art"),
    ],
    40: ["a.bounds", "a.point('hand')", "child.x", "a.hits(near)"],
    120: ["a.hits(swarm)", ("label.text = 'Score 1234'", "label.text = 'Lives 5678'"), "spare.attach(near)"],
    None: [
        "a.x += one",
        *(f"a.{name}" for name in ("alive", "action", "facing", "finished", "time", "tint", "sheet", "data")),
        *((f"b.{name} = two", f"b.{name} = one") for name in ("z", "angle", "scale", "alpha", "parallax", "time")),
        *((f"b.{name} = True", f"b.{name} = False") for name in ("flip_x", "visible", "fixed", "realtime")),
        ("b.frame = 0", "b.frame = 1"),
        ("b.overlay = 'red'", "b.overlay = None"),
        "child.x = one",
        "child.offset_x = one",
        ("spare.attach(near)", "spare.detach()"),
        ("b.pause()", "b.resume()"),
        ("b.on('loop', id)", "b.off('loop')"),
        "b.play('walk_up', restart=True)",
        "b.play_once('idle_up')",
        "b.flash()",
        "b.tween(one, x=two)",
        "a.hits(near, box='hand')",
        "a.hits(near, pixels=True)",
        "a.move(zero, one, against=ground)",
        ("new = stage.add(art, x=one, y=two)", "new.remove()"),
        "stage.after(one, int).stop()",
        "stage.camera.to_screen(one, two)",
        "stage.sprite_at(one, two)",
    ],
}


class Plain:
    _x = 0.0

    @property
    def x(self):
        return self._x

    @x.setter
    def x(self, value):
        self._x = value


def names(number=float):
    """What the statements use, on a new stage."""
    stage, art, other_art = fc.Stage(640, 360), sheet_of(world.walker_clips(0)), sheet_of(world.walker_clips(1))
    for sheet in (art, other_art):
        sheet.add_box("hand", (6, 6, 4, 4))
    ground = stage.add_tiles(fc.Sheet(world.tileset()), np.zeros((2, 40), int), y=112)
    a, near, b, child, spare, *_, far = (stage.add(art, "walk_right", x=100 + 2 * n, y=100) for n in range(200))
    a.face(1, 0)
    child.attach(far, "hand")
    swarm, label = stage.add_many(art, x=np.arange(20) * 30, y=100), stage.add_text("")
    zero, one, two, thing = number(0), number(1), number(2), Plain()
    return locals()


def cost(statements, scope):
    """The least CPU time of one of these statements, in seconds."""
    timer = timeit.Timer("; ".join(statements), timer=time.process_time, globals=scope)
    timer.timeit(3)
    calls = int(0.002 / (timer.timeit(10) / 10)) + 1
    return min(timer.repeat(7, calls)) / calls / len(statements)


def unit():
    return cost(["thing.x += 1"], {"thing": Plain()})


def event_cost():
    stage, art = fc.Stage(640, 360), sheet_of(world.walker_clips(0))
    for n in range(200):
        stage.add(art, "walk_right", time=n / 2000).on("frame", id)
    return cost([f"stage.advance({1 / world.FPS})"], {"stage": stage}) / 200


def rows():
    numpy_ratios = {}
    for limit, entries in LIMITS.items():
        for entry in entries:
            statements = [entry] if isinstance(entry, str) else entry
            seconds, work = cost(statements, names()), ", then ".join(f"`{each}`" for each in statements)
            if any(word in work for word in ("zero", "one", "two")):
                numpy_ratios[work] = cost(statements, names(np.float64)) / seconds
            yield compared(work, seconds, limit)
    yield compared("One event delivered", event_cost(), 40)
    worst = max(numpy_ratios, key=numpy_ratios.get)
    yield Row("NumPy numbers as arguments", numpy_ratios[worst], 2, "the limit", 1, "times", worst)


def compared(work, seconds, limit):
    peer = ("the limit", 1) if limit else ("a property", None)
    return Row(work, seconds / unit(), limit or 1, *peer, "units", f"{seconds * 1e6:.2g} µs")
