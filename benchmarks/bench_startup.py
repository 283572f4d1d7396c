"""How long things take to start, each in a new process.

Commands take turns, and each one's best of several runs counts. A launch is timed until the game has shown its first
frame in a real window on Xvfb; its peer is a script that imports Numba and calls one cached kernel, timed likewise
until that call returns. The first compile is the same launch with an empty Numba cache. Bytecode is cached for
all of them, as it is after `pip install`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from bench_window import virtual_display
from harness import Row

import flipcel

ART = Path(flipcel.__file__).parent / "examples" / "art"
KERNEL = """
import numba, numpy

@numba.njit(cache=True)
def total(values):
    return values.sum()

print(total(numpy.ones(4)), flush=True)
"""
SCENE = f"""
import flipcel as fc

stage = fc.Stage(320, 180, background="navy")
stage.add(fc.load({str(ART / "runner.png")!r}, cell=(32, 32)), x=160, y=90)
"""
RENDER = SCENE + "print(stage.render().shape, flush=True)"
GAME = f"""{SCENE}
from flipcel.hosts.desktop.window import Window

def first_frame(window, game, frames=Window.frames):
    yield next(frames(window, game))
    print("shown", flush=True)

Window.frames = first_frame
fc.run(stage)
"""


def until_output(command, **env):
    """Milliseconds until the first line of output."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, **env}) as process:
        process.stdout.readline()
        elapsed = time.perf_counter() - start
        process.communicate()
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return elapsed * 1000


def until_exit(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - start) * 1000


def best(measure, commands, rounds):
    return [min(each) for each in zip(*[map(measure, commands) for _ in range(rounds)], strict=True)]


def script(folder, name, source):
    (Path(folder) / name).write_text(source, "utf-8")
    return [sys.executable, str(Path(folder) / name)]


def rows():
    with tempfile.TemporaryDirectory() as folder:
        caches = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        with mock.patch.dict(os.environ, caches):
            yield from command_rows()
            with virtual_display():
                yield from launch_rows(folder)


def command_rows():
    command = shutil.which("flipcel", path=Path(sys.executable).parent)
    works = {
        "import flipcel": ([sys.executable, "-c", "import flipcel"], 1.5),
        "flipcel --help": ([command, "--help"], 3),
        "flipcel info, an atlas": ([command, "info", ART / "fighter.json"], 3),
        "flipcel info, a bare sheet": ([command, "info", ART / "villager.png"], 3),
    }
    commands = [[sys.executable, "-c", "import numpy"], *(line for line, _ in works.values())]
    numpy, *ours = best(until_exit, commands, rounds=20)
    for (work, (_, within)), cost in zip(works.items(), ours, strict=True):
        yield Row(work, cost, numpy, "import numpy", 1 / within)


def launch_rows(folder):
    commands = [script(folder, f"{name}.py", text) for name, text in enumerate((KERNEL, GAME, RENDER))]
    kernel, window, render = best(until_output, commands, rounds=12)
    yield Row("Launch to the first frame, in a window", window, kernel, "one cached kernel", 1 / 1.3)
    yield Row("Launch to the first frame, with no window", render, kernel, "one cached kernel", 1 / 1.3)
    cold = until_output(commands[1], NUMBA_CACHE_DIR=str(Path(folder) / "empty"))
    yield Row("The first launch, which compiles", cold, window, "a warm launch", 1 / 15)
