"""Fixtures that the whole suite shares."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings
from support import CORPUS, lacking

from flipcel import kernels

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_loading_left_behind():
    """A window loads kernels in threads. One that outlived its test would meet the next one's patches and counts."""
    yield
    for loader in [*kernels._loaders.values()]:
        loader.join()


@pytest.fixture(scope="session")
def corpus() -> Path:
    if not CORPUS.is_dir():
        pytest.skip("no corpus of real files beside the checkout")
    return CORPUS


@pytest.fixture(scope="session")
def display():
    """The name of a virtual X display, for DISPLAY."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        lacking("a virtual display (Xvfb and xdotool)")
    read, write = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write),
        "-screen",
        "0",
        "1920x1080x24",
        "-nolisten",
        "tcp",
        "-noreset",
        "-r",  # Keys do not repeat, however long xdotool takes to let them up.
    ]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as answer:
            number = answer.readline().strip()
        yield f":{number}"
        server.terminate()


@pytest.fixture(scope="session")
def browser():
    """Playwright driving the installed Chromium."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        lacking("a browser (Chromium)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])
