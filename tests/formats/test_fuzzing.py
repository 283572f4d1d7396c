"""A short seeded run of the fuzzer, in a process of its own so that its caps bind nothing else."""

import subprocess
import sys

import pytest
from support import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="the caps need POSIX limits and signals")
def test_damaged_files_raise_nothing_but_flipcel_errors():
    run = subprocess.run([sys.executable, ROOT / "tests/fuzz_readers.py", "4000"], capture_output=True, text=True)
    assert (run.returncode, run.stdout[-8:]) == (0, "0 finds\n"), run.stdout + run.stderr
