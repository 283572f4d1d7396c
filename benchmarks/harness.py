"""Timing that every benchmark shares. Each module's `rows()` yields one `Row` a measurement."""

import os
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"


@dataclass
class Row:
    """Costs in one unit, lower being better. `target` is the least `ratio` that we accept."""

    work: str
    ours: float
    theirs: float
    peer: str
    target: float | None = None
    unit: str = "ms"
    note: str = ""

    @property
    def ratio(self):
        return self.theirs / self.ours


def headless_arcade():
    """Import arcade with no screen and no sound. It must be told before pyglet opens either."""
    os.environ["ARCADE_HEADLESS"] = "True"
    import pyglet

    pyglet.options.audio = ("silent",)
    import arcade

    return arcade


def race(*runners, seconds=0.25, rounds=3):
    """Each runner's median call in ms. They take turns, so that a busy spell hits them all; the best round counts."""
    for run in runners:
        run()
    medians = [[_median_call(run, seconds / rounds) for run in runners] for _ in range(rounds)]
    return [min(each) for each in zip(*medians, strict=True)]


def _median_call(run, seconds):
    times, end = [], time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000
