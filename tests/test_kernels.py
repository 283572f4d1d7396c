"""A module of kernels is waited for, or loads in the background, or is absent."""

import sys

import pytest

from flipcel import kernels

SOURCE = "from flipcel.render.compiling import kernel\n@kernel('int64()')\ndef answer():\n    return 42\n"


@pytest.fixture
def source(tmp_path):
    path = tmp_path / f"kernel_{tmp_path.name}.py"
    path.write_text(SOURCE)
    return path


def test_a_running_game_goes_on_while_another_process_compiles(source):
    with kernels.mode("background"):
        assert kernels.load(source) is None
        kernels._loaders[source].join()
        answer = kernels.load(source).answer
    assert answer() == 42
    assert answer.stats.cache_hits


def test_all_else_waits(source):
    with kernels.mode("off"):
        assert kernels.load(source) is None
    assert kernels.load(source).answer() == 42


def test_without_numba_there_is_none(source, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    assert kernels.load(source) is None


def test_a_terminal_shows_progress_and_is_left_clean(source, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    kernels.load(source)
    *_, progress, _, last, end = capsys.readouterr().err.split("\r")
    assert "compiling for this machine" in progress
    assert (last, end) == (" " * len(progress), "")
