"""Three everyday games at 640x360, each written as a user would write it, and again in good pygame-ce.

In the top-down game, foes wander over a 90x60 level, face their way and are sorted by y. In the platformer they run
and jump among solid tiles. In the shooter they weave over a scrolling sky, and are shot, explode and are replaced.
Each has a score that changes, and tests every foe against the hero. The code is in benchmarks/games.

A figure is the mean of 800 whole frames, drawn on the same surface. The two sides take turns of 20 frames, so that a
busy spell slows both. The note has the worst frame. "Steadiness" is the 99th percentile of a frame's CPU time over the
median, for the least steady of a game's three sizes.
"""

import time

import numpy as np
from games import peers, singles, swarms
from games.world import DT
from harness import Row

GAMES = {"top_down": "Top-down game", "platformer": "Platformer", "shooter": "Shooter"}
TARGETS = {20: 0.6, 200: 1.25, 2000: 1.5}
WARM_UP, TURNS, FRAMES = 90, 40, 20
SETTLING = 3
"""The frames before each turn, which fill the caches again and are not timed."""


def frame_of(stage, update):
    surface = peers.screen()

    def frame():
        update(DT)
        stage.advance(DT)
        stage.draw(surface)

    return frame


def timed(frame, count):
    """The ms that each of some frames takes, as a row of elapsed time and a row of CPU time."""
    stamps = [(time.perf_counter(), time.process_time())]
    for _ in range(count):
        frame()
        stamps.append((time.perf_counter(), time.process_time()))
    return np.diff(stamps, axis=0).T * 1000


def play(*frames):
    """For each game, the elapsed times and the CPU times of its frames."""
    for frame in frames:
        timed(frame, WARM_UP)
    turns = [[timed(frame, SETTLING + FRAMES)[:, SETTLING:] for frame in frames] for _ in range(TURNS)]
    return np.concatenate(turns, axis=2)


def compared(work, ours, theirs, target):
    note = f"worst {ours.max():.2g} ms; the peer's {theirs.max():.2g}"
    return Row(work, float(ours.mean()), float(theirs.mean()), "pygame-ce", target, note=note)


def game_rows(game):
    spreads = []
    for count, target in TARGETS.items():
        frames = [frame_of(*getattr(way, game)(count)) for way in (singles, swarms)]
        (ours, cpu), (swarm, _), (theirs, _) = play(*frames, getattr(peers, game)(count))
        spreads.append(float(np.percentile(cpu, 99) / np.median(cpu)))
        yield compared(f"{GAMES[game]}, {count:,} actors", ours, theirs, target)
        yield compared(f"{GAMES[game]}, a swarm of {count:,}", swarm, theirs, 5 if count == 2000 else None)
    yield Row(f"{GAMES[game]}, steadiness", max(spreads), 3, "the limit", 1, "times")


def rows():
    for game in GAMES:
        yield from game_rows(game)
