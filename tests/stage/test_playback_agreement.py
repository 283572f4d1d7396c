"""Any history of calls leaves a Sprite, a swarm and a Player alike, whatever the size of the steps."""

import random

import pytest
from sprite_kit import counter

import flipcel as fc

EVENTS = "frame", "loop", "finish", "step"
CLIPS = "walk", "hit", "idle", "walk_left", "swing"
READINGS = "clip", "action", "frame", "finished", "flip_x", "speed"
CROWD = 20  # Enough for the paths that serve arrays in bulk.


def art(ms):
    return counter(
        8,
        walk_left={"frames": [0, 1, 2], "ms": ms, "marks": {"step": [0, 2]}},
        walk_up={"frames": [3, 4], "ms": 2 * ms, "marks": {"step": 1}},
        idle={"frames": [5]},
        hit={"frames": [5, 6, 7], "ms": [ms, 1000 / 7, 40], "repeat": 1, "marks": {"step": 2}},
        swing={"frames": [1, 6, 7], "ms": ms, "repeat": 2, "direction": "pingpong"},
    )


def random_call(rng):
    """A function of the thing that plays, its two sheets, and its list of heard events."""
    clip, other, event = rng.choice(CLIPS), rng.choice(CLIPS), rng.choice(EVENTS)
    options = rng.choice([{}, {}, {"loop": False}, {"loop": True}, {"then": other}, {"restart": True}])
    vector = rng.choice([-1, 0, 1, 0.3]), rng.choice([-1, 0, 1, 2.5])
    name, value = rng.choice(
        [("speed", rng.choice([1, 2, 0.5, -1, 0])), ("time", rng.choice([0, 0.1, 0.25, 0.3, 9])),
         ("frame", rng.randrange(8)), ("flip_x", rng.random() < 0.5)]
    )  # fmt: skip
    which, ms = rng.randrange(2), rng.choice([20, 100, 150])
    return rng.choice(
        [
            *[lambda it, sheets, heard: it.play(clip, **options)] * 3,
            *[lambda it, sheets, heard: setattr(it, name, value)] * 2,
            lambda it, sheets, heard: it.play_once(clip),
            lambda it, sheets, heard: it.face(*vector),
            lambda it, sheets, heard: it.pause(),
            lambda it, sheets, heard: it.resume(),
            lambda it, sheets, heard: setattr(it, "sheet", sheets[which]),
            lambda it, sheets, heard: sheets[which].add_clip("hit" if ms > 50 else "walk_left", ms=ms),
            lambda it, sheets, heard: heard is None or listen(it, event, heard),
            lambda it, sheets, heard: it.off(event),
        ]
    )


def listen(it, name, heard):
    it.on(name, lambda event: getattr(event.sprite, "y", 0) or heard.append((event.name, event.frame)))


def history(kind, seed, pieces=1, listening=True):
    rng, sheets, stage = random.Random(seed), (art(100), art(60)), fc.Stage(8, 8)
    it = {
        "sprite": lambda: stage.add(sheets[0], "walk"),
        "swarm": lambda: stage.add_many(sheets[0], "walk", y=range(CROWD)),
        "player": lambda: fc.Player(sheets[0], "walk"),
    }[kind]()
    first, states, heard = (lambda value: value[0]) if kind == "swarm" else (lambda value: value), [], []
    for _ in range(60):
        random_call(rng)(it, sheets, heard if listening else None)
        if rng.random() < 0.6:
            seconds = rng.choice([0.01, 0.05, 0.1, 0.3, 0.77])
            for _ in range(pieces):
                (it if kind == "player" else stage).advance(seconds / pieces)
        readings = [first(getattr(it, name)) for name in READINGS]
        states.append((*readings, *map(first, it.facing), round(first(it.time), 6)))
    return states, heard


@pytest.mark.parametrize("seed", [*range(30), 222])
def test_every_kind_agrees(seed):
    states, heard = history("sprite", seed)
    for kind in ("sprite", "swarm", "player"):
        assert history(kind, seed, pieces=1) == (states, heard), kind
        assert history(kind, seed, pieces=5) == (states, heard), kind
        assert history(kind, seed, listening=False)[0] == states, kind
