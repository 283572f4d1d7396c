"""Fetching the runtime without npm or pip, from a local stand-in for Pyodide's distribution."""

import hashlib
import json
import shutil
import subprocess
import tarfile

import pytest
from pages import static_host
from support import lacking

from flipcel import FlipcelError
from flipcel.web import runtime as fetching
from flipcel.web.runtime import DISTRIBUTION, DISTRIBUTION_WHEEL, PYODIDE, VERSION, WHEELS, get_runtime


@pytest.fixture
def published(runtime, tmp_path, monkeypatch):
    """What the stand-in serves. The cache is empty, and no program can be run."""
    files = {name: (runtime.folder / name).read_bytes() for name in PYODIDE} | {DISTRIBUTION_WHEEL: b"a wheel"}
    monkeypatch.setitem(WHEELS, DISTRIBUTION_WHEEL, hashlib.sha256(b"a wheel").hexdigest())
    monkeypatch.setattr(fetching, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.executable", str(tmp_path / "no-python"))
    with static_host(files) as address:
        monkeypatch.setenv("FLIPCEL_PYODIDE_URL", address)
        yield files


def test_the_first_build_fetches_and_later_ones_work_offline(published):
    counts = []
    runtime = get_runtime(progress=lambda done, total: counts.append(done / total))
    assert {path.name: path.read_bytes() for path in runtime.folder.iterdir()} == published
    assert len(counts) > 100
    assert counts == sorted(counts)
    published.clear()
    assert get_runtime() == runtime


def test_a_wrong_file_is_refused_and_not_kept(published, tmp_path):
    published["pyodide.asm.mjs"] += b" "
    with pytest.raises(FlipcelError, match=r"pyodide\.asm\.mjs from http.* pinned SHA-256"):
        get_runtime()
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["pyodide.mjs"]


def test_a_damaged_cache_is_mended(published):
    path = get_runtime().folder / "pyodide.asm.wasm"
    path.write_bytes(b"half")
    get_runtime()
    assert path.read_bytes() == published[path.name]


def test_offline_with_no_cache_names_the_way_out(published):
    published.clear()
    with pytest.raises(FlipcelError, match=r"cannot fetch http.*pyodide\.mjs.*--runtime DIR"):
        get_runtime()


def test_a_copy_is_used_and_checked(published, runtime, tmp_path):
    published.clear()
    copy = shutil.copytree(runtime.folder, tmp_path / "copy")
    assert get_runtime(copy).wheel == copy / runtime.wheel.name
    (copy / "pyodide.mjs").write_text("another version")
    with pytest.raises(FlipcelError, match=r"pyodide\.mjs from .*copy"):
        get_runtime(copy)


def test_the_distributions_address_and_wheel_are_as_pyodide_states_them(tmp_path):
    if not (npm := shutil.which("npm")):
        lacking("npm")
    subprocess.run([npm, "pack", "--prefer-offline", f"pyodide@{VERSION}"], cwd=tmp_path, check=True)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as package:
        numpy = json.load(package.extractfile("package/pyodide-lock.json"))["packages"]["numpy"]
        loader = package.extractfile("package/pyodide.mjs").read().decode()
    assert (numpy["file_name"], numpy["sha256"]) == (DISTRIBUTION_WHEEL, WHEELS[DISTRIBUTION_WHEEL])
    assert all(part in loader for part in DISTRIBUTION.split(VERSION))
