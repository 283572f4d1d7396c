"""Helpers that the whole suite shares."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
PATIENCE = 120
"""The seconds that a test waits for anything. A first start may have to compile the renderer."""


def corpus_entries(*kinds):
    """Parameters for the corpus's files of these kinds; none where it is absent."""
    listing = CORPUS / "expected.json"
    entries = json.loads(listing.read_bytes()) if listing.exists() else []
    return [pytest.param(entry, id=entry["file"]) for entry in entries if not kinds or entry["kind"] in kinds]


def lacking(what):
    """Skip for lack of a program, unless the run demands them all."""
    (pytest.fail if os.environ.get("FLIPCEL_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")


def until(condition):
    """Wait for a function to give something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def symlink(path, target):
    """Make a symbolic link, or skip the test."""
    with suppress(OSError):
        path.symlink_to(target, (path.parent / target).is_dir())
    if not path.is_symlink():
        assert os.name == "nt"
        pytest.skip("needs symbolic links, which Wine lacks and Windows keeps for privileged users")


def solid(width, height, color=(255, 0, 0, 255)):
    return np.full((height, width, 4), color, np.uint8)
