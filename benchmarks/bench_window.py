"""A 320x180 stage shown at 1920x1080, in a real window on Xvfb.

A frame is events, moving and animating 16 px sprites, drawing, enlarging and showing, without the wait between frames.
flipcel runs its own window loop. pygame-ce blits converted surfaces with `fblits`, keeps its sprites in NumPy, and
enlarges by the faster of `transform.scale` into the window and SDL's own scaling (what `pygame.SCALED` uses). Both
show their surfaces directly, which on Xvfb is far faster than SDL's default. The X server's copy of the window is the
same for both and most of the frame, so a second row leaves it out.
"""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
from harness import Row, race

import flipcel as fc

STAGE, WINDOW, BACKGROUND = (320, 180), (1920, 1080), (29, 43, 83)


@contextmanager
def virtual_display():
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        try:
            with os.fdopen(read) as answer, mock.patch.dict(os.environ, DISPLAY=f":{answer.readline().strip()}"):
                yield
        finally:
            server.terminate()


class Unshown:
    """A window that is drawn on but never sent to the display."""

    def __init__(self, window):
        self.window, self.get_surface, self.size, self.title = window, window.get_surface, window.size, window.title

    def flip(self):
        pass


def scene(count):
    random = np.random.default_rng(1)
    return (
        random.random((2, count)) * np.array(STAGE)[:, None],
        random.normal(0, 0.01, (2, count)),
        random.random(count),
    )


def flipcel_frame(screen, sheet, count):
    from flipcel.hosts.desktop.window import Window
    from flipcel.hosts.loop import Game

    (x, y), (vx, vy), phase = scene(count)
    stage = fc.Stage(*STAGE, background=BACKGROUND)
    swarm = stage.add_many(sheet, x=x, y=y, time=phase)

    def update(dt):
        swarm.x += vx
        swarm.y += vy

    return Window(screen).frames(Game(stage, update)).__next__


def pygame_frame(pygame, sheet, count, present):
    places, speeds, phase = scene(count)
    images = np.empty(len(sheet), object)
    for number, frame in enumerate(sheet):
        images[number] = image = pygame.Surface(frame.size)
        image.fill("magenta")
        image.blit(pygame.image.frombytes(frame.pixels.tobytes(), frame.size, "RGBA"))
        image.set_colorkey("magenta", pygame.RLEACCEL)
    small = pygame.Surface(STAGE)

    def frame():
        pygame.event.get()
        places[:] += speeds
        phase[:] += 1 / 60
        small.fill(BACKGROUND)
        shown = images[(phase * 10).astype(int) % len(images)].tolist()
        small.fblits(zip(shown, (places.T - 8).astype(int).tolist(), strict=True))
        present(small)

    return frame


def presenters(pygame, window):
    from pygame._sdl2.video import Renderer, Texture

    def by_transform(small):
        pygame.transform.scale(small, WINDOW, window.get_surface())
        window.flip()

    renderer = Renderer(pygame.Window("scaled", WINDOW))
    texture = Texture(renderer, STAGE, streaming=True)

    def by_sdl(small):
        texture.update(small)
        texture.draw()
        renderer.present()

    return by_transform, by_sdl


def rows():
    from flipcel.hosts.desktop.screens import CpuScreen
    from flipcel.hosts.desktop.sdl import display, pygame

    sheet = fc.load(Path(fc.__file__).parent / "examples/art/coin.png", cell=(16, 16))
    with (
        virtual_display(),
        display(),
        mock.patch("flipcel.hosts.desktop.window.FramePacer.wait", lambda pacer: 1 / 60),
    ):
        screen = CpuScreen("flipcel", WINDOW)
        window = screen.window
        for count in 20, 2000:
            work = f"320x180 at 1080p, {count:,} sprites"
            screen.window = window
            peers = [pygame_frame(pygame, sheet, count, present) for present in presenters(pygame, window)]
            window.focus()
            ours, *theirs, flip = race(flipcel_frame(screen, sheet, count), *peers, window.flip, seconds=1)
            yield Row(work, ours, min(theirs), "pygame-ce", 2, note=f"X's copy takes {flip:.2f} ms of each")
            screen.window = Unshown(window)
            peer = pygame_frame(pygame, sheet, count, presenters(pygame, screen.window)[0])
            yield Row(f"{work}, before X's copy", *race(flipcel_frame(screen, sheet, count), peer), "pygame-ce", 2)
