"""Driving a real window on the virtual display, as a person would."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab
from support import PATIENCE, until


def windows(display):
    """Those that show. They cannot be found by process, since pyglet does not tell whose its window is."""
    command = ["xdotool", "search", "--onlyvisible", "--maxdepth", "1", "--class", "."]
    return subprocess.run(
        command, env={**os.environ, "DISPLAY": display}, capture_output=True, text=True
    ).stdout.split()


class Program:
    """A Python process and its window."""

    def __init__(self, process, display, folder):
        self.process, self.display, self._folder = process, display, folder
        self.window = self.until(lambda: windows(display))[-1]

    def xdotool(self, *arguments, check=True):
        command, env = ["xdotool", *map(str, arguments)], {**os.environ, "DISPLAY": self.display}
        return subprocess.run(command, env=env, check=check, capture_output=True, text=True).stdout.strip()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.stdout + self.stderr
            time.sleep(0.03)
        return result

    def focus(self):
        self.xdotool("windowfocus", "--sync", self.window)

    def resize(self, width, height):
        self.xdotool("windowmove", self.window, 0, 0, "windowsize", "--sync", self.window, width, height)

    @property
    def title(self):
        return self.xdotool("getwindowname", self.window)

    @property
    def stdout(self):
        return (self._folder / "out").read_text()

    @property
    def stderr(self):
        return (self._folder / "err").read_text()

    def picture(self):
        """The window's RGB pixels."""
        lines = self.xdotool("getwindowgeometry", "--shell", self.window).split()
        place = dict(line.split("=") for line in lines)
        x, y, width, height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display))


@contextmanager
def launched(display, *arguments, python=sys.executable, **env):
    """Run `python ARGUMENTS` until its window is up."""
    env = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy", **env}
    env["SDL_MOUSE_FOCUS_CLICKTHROUGH"] = "1"  # Else SDL drops a click that it reads in the same frame as the focus.
    until(lambda: not windows(display))  # The last test's window may take a moment to go.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
            process = subprocess.Popen([python, "-u", *map(str, arguments)], env=env, stdout=out, stderr=err)
        try:
            yield Program(process, display, folder)
        finally:
            process.kill()
            process.wait()


def enlarged(picture, scale):
    return picture[..., :3].repeat(scale, 0).repeat(scale, 1)
