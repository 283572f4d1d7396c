"""Random programs of tweens, timers, scripts and emitters come out the same however time is cut up."""

import random

import numpy as np
import pytest
from sprite_kit import counter

import flipcel as fc

COUNT, SECONDS, SEEDS = 12, 3, 10
NAMES = "x", "y", "alpha", "tint", "overlay", "scale", "speed"


def random_value(rng, name):
    return tuple(rng.randbytes(4)) if name in ("tint", "overlay") else rng.randrange(1, 32) / (1 if name in "xy" else 8)


class Program:
    """With `split`, each tween of a part of the swarm is one tween for each sprite, so only values can be compared."""

    def __init__(self, seed, *, comparable=False, split=False):
        self.rng, self.comparable, self.split = random.Random(seed), comparable, split
        self.stage = stage = fc.Stage(32, 32)
        self.swarm = stage.add_many(counter(spin={"ms": 70}), count=COUNT)
        self.emitter = stage.add_emitter(counter(size=(1, 1)), rate=90, life=(0.2, 0.6), velocity=(0, 30), seed=seed)
        self.log, self.tasks = [], []
        for number in range(30):
            # Within one moment, a swarm's members begin and end before any timer, and single sprites in their turn.
            seconds = self.seconds(SECONDS) + comparable * (number + 1) * 1e-5
            stage.after(seconds, self.act, realtime=not comparable and self.rng.random() < 0.2)
        self.act()

    def seconds(self, most):
        """Often on a coarse grid, so that things happen at the same moment."""
        return self.rng.randrange(most * 10) / 10 + self.rng.choice([0, 0, self.rng.randrange(100) / 1000])

    def note(self, what):
        alive = self.swarm.alive
        values = [np.ravel(getattr(self.swarm[alive], name)) for name in NAMES]
        self.log.append((what, [self.stage.time, self.emitter.count, *alive, *np.concatenate(values)]))

    def act(self):
        acts = [self.tween] * 8 + [self.write, self.stop, self.remove, self.spawn, lambda: self.note("look")] * 2
        self.rng.choice(acts if self.comparable else [*acts, self.pace, self.script, self.script, self.emit])()

    def chosen(self):
        return self.swarm[sorted(self.rng.sample(range(COUNT), self.rng.choice([1, 1, 3, 9, COUNT])))]

    def tween(self):
        rng, part, number = self.rng, self.chosen(), len(self.tasks)
        options = {name: random_value(rng, name) for name in rng.sample(NAMES[: -1 if self.comparable else None], 2)}
        options |= {"ease": rng.choice(["linear", "back_out", abs]), "yoyo": rng.random() < 0.3}
        options |= {"repeat": rng.choice([1, 1, 2, None]), "realtime": not self.comparable and rng.random() < 0.15}
        seconds = self.seconds(1) + (0.05 if options["repeat"] is None else 0)
        delays = rng.choice([[0] * len(part), [self.seconds(1)] * len(part), [self.seconds(1) for _ in part.alive]])
        follow_up = None if self.comparable else lambda: self.note(number) or (number < 40 and self.act())
        options["then"] = rng.choice([None, follow_up, follow_up, follow_up, fc.REMOVE])
        if rng.random() < 0.4 or self.split:
            members = [(part[n], delay) for n, delay in enumerate(delays) if part[n].alive]
            self.tasks.append([sprite.tween(seconds, delay=delay, **options) for sprite, delay in members])
        else:
            self.tasks.append([part.tween(seconds, delay=delays, **options)])

    def write(self):
        name = self.rng.choice(NAMES)
        setattr(self.chosen(), name, random_value(self.rng, name))

    def stop(self):
        for task in self.rng.choice(self.tasks or [[]]):
            task.stop()

    def remove(self):
        self.chosen()[:2].remove()

    def spawn(self):
        self.swarm.spawn(3, when_full="skip")

    def pace(self):
        self.stage.freeze(self.rng.choice([0, 0.15]))
        self.stage.tween(self.stage, self.rng.choice([0, 0.05]), speed=self.rng.choice([0.5, 1, 2]))

    def script(self):
        def wait_for(things):
            for thing in things:
                yield thing
                self.note("woke")

        self.stage.start(wait_for([*self.rng.choice(self.tasks or [[]])[:2], self.chosen()[0], 0.1]))

    def emit(self):
        self.emitter.burst(5)
        self.emitter.tween(self.seconds(1), rate=self.rng.choice([0, 50, 900]), x=self.rng.randrange(32), angle=90)

    def run(self, steps):
        for step in steps:
            self.stage.advance(step)
        self.note("end")
        return self


def assert_same(first, second, tolerance):
    for (what, values), (other, theirs) in zip(first.log, second.log, strict=True):
        assert what == other
        np.testing.assert_allclose(values, theirs, rtol=0, atol=tolerance, err_msg=str(what))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_one_long_step_equals_many_short_ones(seed):
    cuts = sorted(random.Random(seed).sample(range(SECONDS * 100), 40))
    long, short = Program(seed).run([SECONDS]), Program(seed).run(np.diff([0, *cuts, SECONDS * 100]) / 100)
    assert_same(long, short, 1e-6)
    assert np.array_equal(long.stage.render(), short.stage.render())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_swarms_tween_equals_one_for_each_sprite(seed):
    whole, split = (Program(seed, comparable=True, split=split).run([1] * SECONDS) for split in (False, True))
    assert_same(whole, split, 1e-6)
