"""Three everyday games at 640x360, each written as a user would write it, and again in good pygame-ce.

In the top-down game, foes wander over a 90x60 level, face their way and are sorted by y. In the platformer they run
and jump among solid tiles. In the shooter they weave over a scrolling sky, and are shot, explode and are replaced.
Each has a score that changes, and tests every foe against the hero. Each is written with bodies, by hand one sprite at
a time, and by hand with swarms. The code is in benchmarks/games.

flipcel runs the loop of `fc.run` in a window of SDL's offscreen driver, without the wait between frames. Neither side
sends its picture to a display. With no Numba it draws with OpenGL, as a desktop build does; there is no graphics card,
so the draw calls themselves are left out.

A figure is the mean of 600 whole frames. The sides take turns of 20 frames, so that a busy spell slows all. The note
has the worst frame. "Steadiness" is the 99th percentile of a frame's CPU time over the median, for the least steady of
a game's sizes, with bodies.
"""

import os
import time
from contextlib import ExitStack, contextmanager
from statistics import geometric_mean
from types import SimpleNamespace
from unittest import mock

os.environ["SDL_VIDEODRIVER"] = "offscreen"

import numpy as np
from games import bodies, peers, singles, swarms
from games.world import DT, SIZE
from harness import Row

from flipcel import kernels

GAMES = {"top_down": "Top-down game", "platformer": "Platformer", "shooter": "Shooter"}
WAYS = {"with bodies": bodies, "with bodies and no Numba": bodies, "by hand": singles, "by hand as a swarm": swarms}
TARGETS = {("with bodies", 200): 2, ("with bodies", 2000): 5}
TARGETS |= {("with bodies and no Numba", 200): 1, ("with bodies and no Numba", 2000): 3}
"""For the geometric mean of the games."""
LEAST_AT_200 = 1.3
WARM_UP, TURNS, FRAMES = 90, 30, 20
SETTLING = 3
"""The frames before each turn, which fill the caches again and are not timed."""


@contextmanager
def screens():
    """The CPU renderer's screen and OpenGL's. Nothing waits for the next frame, or is sent to the display."""
    from flipcel.hosts.desktop.screens import CpuScreen, GpuScreen

    peers.screen()
    found = CpuScreen("cpu", SIZE), GpuScreen("gpu", SIZE, hardware_only=False)
    for screen in found:
        window = screen.window
        screen.window = SimpleNamespace(get_surface=window.get_surface, size=window.size, flip=lambda: None)
    found[1]._gl.glClear = lambda bits: None
    with ExitStack() as stack:
        stack.enter_context(mock.patch("flipcel.hosts.desktop.window.FramePacer.wait", lambda pacer: DT))
        stack.enter_context(mock.patch("moderngl.VertexArray.render", lambda *_, **__: None))
        yield found


def frame_of(game, screen, mode):
    from flipcel.hosts.desktop.window import Window
    from flipcel.hosts.loop import Game

    frames = Window(screen).frames(Game(*game))

    def play(count):
        with kernels.mode(mode):
            return timed(frames.__next__, count)

    return play


def peer_frame_of(frame):
    return lambda count: timed(lambda: (peers.pygame.event.get(), frame()), count)


def timed(frame, count):
    """The ms that each of some frames takes, as a row of elapsed time and a row of CPU time."""
    stamps = [(time.perf_counter(), time.process_time())]
    for _ in range(count):
        frame()
        stamps.append((time.perf_counter(), time.process_time()))
    return np.diff(stamps, axis=0).T * 1000


def play(*games):
    """For each game, the elapsed times and the CPU times of its frames."""
    for game in games:
        game(WARM_UP)
    turns = [[game(SETTLING + FRAMES)[:, SETTLING:] for game in games] for _ in range(TURNS)]
    return np.concatenate(turns, axis=2)


def size_rows(count, cpu_screen, gpu_screen, spreads):
    means = {way: [] for way in WAYS}
    for game, title in GAMES.items():
        ours = [
            frame_of(getattr(module, game)(count), *((gpu_screen, "off") if "Numba" in way else (cpu_screen, "wait")))
            for way, module in WAYS.items()
        ]
        *times, (theirs, _) = play(*ours, peer_frame_of(getattr(peers, game)(count)))
        spreads[game].append(float(np.percentile(times[0][1], 99) / np.median(times[0][1])))
        for way, (elapsed, _) in zip(WAYS, times, strict=True):
            means[way].append((elapsed.mean(), theirs.mean()))
            target = LEAST_AT_200 if (way, count) == ("with bodies", 200) else None
            note = f"worst {elapsed.max():.2g} ms; the peer's {theirs.max():.2g}"
            yield Row(f"{title} {way}, {count:,} actors", *map(float, means[way][-1]), "pygame-ce", target, note=note)
    for way, pairs in means.items():
        work = f"Geometric mean {way}, {count:,} actors"
        yield Row(work, *map(geometric_mean, zip(*pairs, strict=True)), "pygame-ce", TARGETS.get((way, count)))


def rows():
    spreads = {game: [] for game in GAMES}
    with screens() as both:
        for count in 200, 2000:
            yield from size_rows(count, *both, spreads)
    for game, title in GAMES.items():
        yield Row(f"{title}, steadiness", max(spreads[game]), 3, "the limit", 1, "times")
