"""Text against pygame-ce, as whole frames of 960x540: changing it, clearing and drawing.

Both sides use the smooth font that comes with pygame-ce, at 14 px. For labels, pygame-ce renders each and blits them
in one call. For dialogue it keeps each finished line as a surface, and renders only the line that is being typed.
Typing is timed from the first letter, once the text has been wrapped and its font loaded.
The memory row plays an hour's changes of screen, one every ten seconds, with 200 new texts on each.
"""

import gc
import itertools
import mmap
import time
from pathlib import Path

import numpy as np
import pygame
from harness import Row, race

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game

SIZE, BACKGROUND = (960, 540), (20, 24, 40)
FONT = Path(pygame.__file__).with_name("freesansbold.ttf")
WORDS = "The keeper of the lighthouse had not seen a ship for years, yet every evening she lit the lamp. "
DIALOGUE = (WORDS * 30)[:2000]


def sides():
    pygame.font.init()
    stage = fc.Stage(*SIZE, background=BACKGROUND)
    return stage, stage.render(), fc.Font(FONT, size=14), pygame.Surface(SIZE), pygame.font.Font(FONT, 14)


def labels():
    stage, out, font, screen, their_font = sides()
    places = [(number % 10 * 96, number // 10 * 27) for number in range(200)]
    texts = [stage.add_text("", font=font, x=x, y=y) for x, y in places]
    ticks, white = itertools.count(1_000_000, 997), pygame.Color("white")

    def ours():
        for value, text in enumerate(texts, next(ticks)):
            text.text = f"HP {value}"
        stage.advance(1 / 60)
        stage.render(out=out)

    def theirs():
        screen.fill(BACKGROUND)
        render = their_font.render
        screen.fblits([(render(f"HP {value}", True, white), place) for value, place in enumerate(places, next(ticks))])

    return Row("200 labels that change every frame", *race(ours, theirs), "pygame-ce", 2)


def frame_times(*typists, rounds=5):
    """For each, the ms of every frame of typing the dialogue: the best of several rounds, to leave out noise."""
    times = np.empty((rounds, len(typists), len(DIALOGUE) // 4))
    for lap, (side, start) in itertools.product(range(rounds), enumerate(typists)):
        show = start()
        for frame in range(times.shape[2]):
            began = time.perf_counter()
            show(4 * frame + 4)
            times[lap, side, frame] = time.perf_counter() - began
    return times.min(axis=0) * 1000


def dialogue():
    stage, out, font, screen, their_font = sides()
    lines = [""]
    for word in DIALOGUE.split(" "):
        if their_font.size(lines[-1] + word)[0] > 600:
            lines.append("")
        lines[-1] += word + " "
    ends = list(itertools.accumulate(map(len, lines)))

    def ours():
        stage.clear()
        text = stage.add_text(DIALOGUE, font=font, width=600, shown=0, x=20, y=20)
        stage.render(out=out)

        def show(count):
            text.shown = count
            stage.advance(1 / 60)
            stage.render(out=out)

        return show

    def theirs():
        done = []

        def line(text):
            return their_font.render(text, True, "white"), (20, 20 + len(done) * font.height)

        def show(count):
            while count > ends[len(done)]:
                done.append(line(lines[len(done)]))
            screen.fill(BACKGROUND)
            screen.fblits([*done, line(lines[len(done)][: count - ends[len(done)] or None])])

        return show

    our_times, their_times = frame_times(ours, theirs)
    yield Row("2,000 characters of dialogue, typing", our_times.mean(), their_times.mean(), "pygame-ce", 2)
    yield Row("The worst frame of that", our_times.max(), 2 * np.median(our_times), "twice its median", 1)


def memory():
    font, used = fc.Font(FONT, size=14), []
    host = Headless(Game(stage := fc.Stage(160, 90), None))
    for screen in range(360):
        following = fc.Stage(160, 90)
        texts = [following.add_text("", font=font, outline="black", y=number % 80) for number in range(20)]
        stage.go(following)
        stage = following
        for frame in range(10):
            for number, text in enumerate(texts):
                text.text = f"{screen}:{frame}:{number}"
            host.step()
            stage.render()
        if screen in (179, 359):
            gc.collect()
            used.append(int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6)
    return Row("Memory after an hour of texts and screens", *used[::-1], "itself after half an hour", 0.95, "MB")


def rows():
    yield labels()
    yield from dialogue()
    yield memory()
