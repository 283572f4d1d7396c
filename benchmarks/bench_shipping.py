"""A desktop build's size, and its first launch against a frozen pygame-ce game's.

A launch is the time from starting the program until it has shown one frame and ended, on a virtual X display, with an
empty home folder and nothing on the path; the best of five. The peer loads the same pictures and sounds, and is frozen
without NumPy. With no graphics card, flipcel's time includes starting Mesa's software OpenGL.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from harness import Row, race

from flipcel.desktop.freezing import frozen
from flipcel.examples import scripts
from flipcel.saves import flush, storage
from flipcel.web.contents.selection import Wishes
from flipcel.web.site import write_site

ONE_FRAME = """
import flipcel as fc
def one_frame(stage, update=None, run=fc.run, **options):
    run(stage, lambda dt: (update and update(dt), stage.quit()), **options)
fc.run = one_frame
"""
PEER = """
import os, sys, pygame
os.chdir(os.path.dirname(sys.executable))
pygame.init()
screen = pygame.display.set_mode((1280, 720))
for name in {names!r}:
    if name.endswith(".png"):
        screen.blit(pygame.image.load(name).convert_alpha())
    elif name.endswith(".wav"):
        pygame.mixer.Sound(name)
pygame.display.flip()
"""


@contextmanager
def virtual_display():
    read, write = os.pipe()
    command = ["Xvfb", "-displayfd", str(write), "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server, os.fdopen(read) as answer:
        os.close(write)
        try:
            yield f":{answer.readline().strip()}"
        finally:
            server.terminate()


def first_launch(program, display):
    with tempfile.TemporaryDirectory() as home:
        environment = {"DISPLAY": display, "HOME": home, "PATH": "", "SDL_AUDIODRIVER": "dummy"}
        start = time.perf_counter()
        subprocess.run([program], env=environment, check=True, capture_output=True)
        return (time.perf_counter() - start) * 1000


def build_both(folder, name):
    shutil.copytree(scripts()[name].parent, folder / "source")
    script = folder / "source" / f"{name}.py"
    script.write_text(ONE_FRAME + script.read_text("utf-8"), "utf-8")
    game = frozen(script, Wishes())
    write_site(game.files, folder / "ours", folder / "ours.zip", program=game.program)
    (folder / "peer.py").write_text(PEER.format(names=list(game.packed)))
    command = [
        sys.executable,
        "-m",
        "PyInstaller",
        "peer.py",
        "--exclude-module=numpy",
        "--exclude-module=pkg_resources",
    ]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    shutil.copytree(folder / "source", folder / "dist/peer", dirs_exist_ok=True)
    return folder / "ours" / game.program, folder / "dist/peer/peer"


def rows():
    yield unchanged_save()
    name = "platformer" if "platformer" in scripts() else "shooter"
    with tempfile.TemporaryDirectory() as folder, virtual_display() as display:
        programs = build_both(Path(folder), name)
        size = Path(folder, "ours.zip").stat().st_size / 1e6
        yield Row(f"The {name}'s desktop build, zipped", size, 50, "the limit", 1, "MB")
        rounds = [[first_launch(program, display) for program in programs] for _ in range(5)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Row(f"The {name}'s first launch", ours, theirs, "a frozen pygame-ce game", 0.5)


def unchanged_save():
    """What a frame pays to find that a save of 10,000 numbers is as it was."""
    with tempfile.TemporaryDirectory() as folder, mock.patch("platformdirs.user_data_path", return_value=Path(folder)):
        save = storage("benchmark")
        save["heights"] = [number / 7 for number in range(10_000)]
        (ours,) = race(flush)
    return Row("A frame's check of an unchanged save of 10,000 numbers", ours, 1000 / 60 / 100, "1% of a frame", 1)
