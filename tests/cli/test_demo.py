import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence


def demo(folder, *arguments, before=""):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL_" not in name}
    command = [sys.executable, "-c", f"{before}\nfrom flipcel.cli import main; main()", "demo", *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=180)


def different_frames(path):
    with Image.open(path) as gif:
        return len({hash(np.asarray(frame.convert("RGB")).tobytes()) for frame in ImageSequence.Iterator(gif)})


def test_an_unknown_name_lists_the_examples(tmp_path):
    result = demo(tmp_path, "../cli/demo")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "'runner', 'shooter'" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have a display without DISPLAY")
def test_with_no_display_it_records_the_dungeon(tmp_path):
    result = demo(tmp_path)
    assert result.stdout == f"{tmp_path / 'flipcel-dungeon.gif'}\n"
    assert "needs a display" in result.stderr
    assert different_frames(tmp_path / "flipcel-dungeon.gif") > 110


def test_without_the_window_extra_it_records_beside_a_file_of_that_name(tmp_path):
    (tmp_path / "flipcel-walker.gif").write_text("mine")
    result = demo(tmp_path, "walker", before="import sys; sys.modules['pygame'] = None")
    assert result.stdout == f"{tmp_path / 'flipcel-walker-2.gif'}\n"
    assert "needs pygame-ce" in result.stderr
    assert (tmp_path / "flipcel-walker.gif").read_text() == "mine"
    assert different_frames(tmp_path / "flipcel-walker-2.gif") > 30
