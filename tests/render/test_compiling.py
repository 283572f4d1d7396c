"""Kernels load whatever state Numba's cache is in."""

import errno
import runpy
import sys

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from flipcel import FlipcelError
from flipcel.render.loading import load_cpu_renderer

MODULE = """
from pathlib import Path
from flipcel.render.compiling import kernel

AMOUNT = int(Path(__file__).with_name("amount.py").read_text())

@kernel("int64(int64)", [Path(__file__).with_name("amount.py")])
def add(value):
    return value + AMOUNT
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Runs a module anew, and returns its kernel's answer and whether that came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "adding.py").write_text(MODULE)
    (tmp_path / "amount.py").write_text("1")

    def run():
        add = runpy.run_path(str(tmp_path / "adding.py"), run_name=__name__)["add"]
        return add(1), bool(add.stats.cache_hits)

    return run


def test_a_change_to_a_source_compiles_it_again(load, tmp_path):
    assert [load(), load()] == [(2, False), (2, True)]
    (tmp_path / "amount.py").write_text("5")
    assert load() == (6, False)


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_cut_off_file_is_replaced(load, tmp_path, pattern, kept):
    load()
    [file] = tmp_path.rglob(pattern)
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * kept)])
    assert [load(), load()] == [(2, False), (2, True)]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_full_disk_costs_only_time(load, tmp_path, monkeypatch, damaged):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if damaged:
        load()
        next(tmp_path.rglob("*.nbi")).write_bytes(b"")
    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", refuse)
    assert load() == (2, False)


def test_without_numba_the_cpu_renderer_is_a_clear_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.delitem(sys.modules, "flipcel.render.cpu.renderer", raising=False)
    with pytest.raises(FlipcelError, match="needs Numba"):
        load_cpu_renderer()
