"""The window under a headless Wayland compositor."""

import os
import shutil
import subprocess
import sys
import time

import pytest

GAME = """
import flipcel as fc
from flipcel.hosts.desktop import screens
from flipcel.hosts.desktop.sdl import pygame

screens._LINUX_DEVICES = ["."]  # As if there were a card, so that "auto" tries OpenGL and finds a software driver.
stage, sizes = fc.Stage(160, 120, fit="fill"), []

def update(dt):
    sizes.append((stage.width, stage.height))
    stage.fullscreen = len(sizes) > 3
    if sizes[-1] == (800, 600) or len(sizes) > 600:
        print(pygame.display.get_driver(), sizes[0], sizes[-1])
        stage.quit()

fc.run(stage, update)
"""


@pytest.fixture(scope="module")
def wayland(tmp_path_factory):
    """The environment of a session."""
    if not shutil.which("weston"):
        pytest.skip("needs Wayland (weston)")
    folder = tmp_path_factory.mktemp("session")
    env = {**os.environ, "XDG_RUNTIME_DIR": str(folder), "LIBGL_ALWAYS_SOFTWARE": "1"}
    command = [
        "weston",
        "--backend=headless-backend.so",
        "--use-pixman",
        "--socket=test",
        "--width=800",
        "--height=600",
    ]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as weston:
        while weston.poll() is None and not (folder / "test").exists():
            time.sleep(0.02)
        yield {**env, "WAYLAND_DISPLAY": "test", "SDL_VIDEODRIVER": "wayland"}
        weston.terminate()


@pytest.mark.parametrize(
    ("renderer", "says"), [("auto", "on the cpu: llvmpipe"), ("cpu", "the cpu"), ("gpu", "the gpu")]
)
def test_each_renderer_plays_and_goes_to_full_screen(wayland, renderer, says):
    env = {**wayland, "FLIPCEL_RENDERER": renderer}
    done = subprocess.run([sys.executable, "-c", GAME], env=env, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "wayland (160, 120) (800, 600)\n"), done.stderr
    assert says in done.stderr
