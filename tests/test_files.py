import errno
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from flipcel import FlipcelError
from flipcel.files import LEDGER, replacing, replacing_folder, replacing_together


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def fill(folder, job, inputs=(), force=False, **files):
    with replacing_folder(folder, job, inputs, force=force) as batch:
        for name, data in files.items():
            batch.write(folder / name, data)


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(FlipcelError, match="a: cannot be written: No space"), replacing(tmp_path / "a") as scratch:
        scratch.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert contents(tmp_path) == {"a": b"old"}


def test_a_failed_write_leaves_no_new_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "new" / "deep" / "a"):
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("failing", range(4))
def test_an_interrupt_at_any_rename_changes_nothing(tmp_path, monkeypatch, failing, after):
    before = {"a": b"old a", "c": b"old c", "gone": b"old"}
    fill(tmp_path, "job", **before)
    calls, rename = iter(range(99)), Path.replace

    def interrupted(source, target):
        hit = next(calls) == failing
        if after or not hit:
            rename(source, target)
        if hit:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt), replacing_together(tmp_path, (), lambda _: True) as batch:
        batch.remove(tmp_path / "gone")
        for name in "abc":
            batch.write(tmp_path / name, b"new")
    assert contents(tmp_path) == before


def test_a_file_that_windows_holds_open_leaves_all_as_they_were(tmp_path, monkeypatch):
    before = {"a.json": b"old", "a.png": b"old"}
    fill(tmp_path, "job", **before)
    held, rename, unlink = (tmp_path / "a.png").stat(), Path.replace, Path.unlink

    def unless_held(*paths):
        if any(path.exists() and os.path.samestat(path.stat(), held) for path in paths):
            raise PermissionError(errno.EACCES, "Access is denied")
        return paths

    monkeypatch.setattr(Path, "replace", lambda *paths: rename(*unless_held(*paths)))
    monkeypatch.setattr(Path, "unlink", lambda path, **options: unlink(*unless_held(path), **options))
    with pytest.raises(FlipcelError, match=r"a\.png: cannot be written: Access is denied"):
        fill(tmp_path, "job", **dict.fromkeys(before, b"new"))
    assert contents(tmp_path) == before


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks an open file")
def test_a_file_that_is_open_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    before, after = ({"a.json": data, "a.png": data} for data in (b"old", b"new"))
    fill(tmp_path, "job", **before)
    with (tmp_path / "a.png").open("rb") as held:
        monkeypatch.setattr("time.sleep", lambda _: None)
        with pytest.raises(FlipcelError, match=r"a\.png: cannot be written"):
            fill(tmp_path, "job", **after)
        assert contents(tmp_path) == before
        monkeypatch.setattr("time.sleep", lambda _: held.close())
        fill(tmp_path, "job", **after)
    assert contents(tmp_path) == after


def test_a_read_only_file_leaves_no_copy_behind(tmp_path):
    fill(tmp_path, "job", a=b"old", b=b"old")
    (tmp_path / "b").chmod(0o444)
    with suppress(FlipcelError):  # Windows refuses to replace it.
        fill(tmp_path, "job", a=b"new", b=b"new")
    assert contents(tmp_path) in [{"a": data, "b": data} for data in (b"old", b"new")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGHUP, and its SIGTERM cannot be caught")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_still_ends_the_program_but_leaves_no_scratch_file(tmp_path, name):
    program = f"""
import signal, pathlib, flipcel.files
signal.signal(signal.{name}, signal.SIG_DFL)
with flipcel.files.replacing(pathlib.Path("new/a")) as scratch:
    scratch.touch()
    signal.raise_signal(signal.{name})
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -getattr(signal, name)
    assert not list(tmp_path.iterdir())


def test_no_file_is_missing_while_several_change(tmp_path, monkeypatch):
    fill(tmp_path, "job", a=b"old", b=b"old")
    seen, rename = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (rename(*paths), seen.append(set(contents(tmp_path)))))
    fill(tmp_path, "job", a=b"new", b=b"new")
    assert [names >= {"a", "b"} for names in seen] == [True] * 3
    assert contents(tmp_path) == {"a": b"new", "b": b"new"}


@pytest.mark.parametrize(("name", "says"), [("a/b/c.png", "a is a file, not a folder"), ("x\0.png", "must be a path")])
def test_an_impossible_path_names_its_cause(tmp_path, name, says):
    (tmp_path / "a").touch()
    with pytest.raises(FlipcelError, match=says), replacing(tmp_path / name):
        pass


@pytest.mark.parametrize("spelling", ["hero.png", "link.png", "new/../hero.png"])
def test_an_input_is_refused_under_any_spelling(tmp_path, spelling):
    hero = tmp_path / "hero.png"
    hero.write_bytes(b"art")
    (tmp_path / "link.png").hardlink_to(hero)
    with pytest.raises(FlipcelError, match="is an input"), replacing(tmp_path / spelling, [hero]):
        pass
    assert hero.read_bytes() == b"art"


def test_a_folder_is_not_replaced_by_a_file(tmp_path):
    with pytest.raises(FlipcelError, match="is a folder"), replacing(tmp_path):
        pass


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_a_replaced_file_keeps_its_mode_and_a_new_one_gets_the_usual(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "private").touch(0o600)
    fill(tmp_path, "job", force=True, private=b"x", new=b"x")
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_the_longest_name_can_be_written(tmp_path):
    fill(tmp_path, "job", **{"n" * 255: b"x"})
    assert contents(tmp_path) == {"n" * 255: b"x"}


def test_a_folder_loses_only_the_unchanged_files_of_the_same_job(tmp_path):
    fill(tmp_path, "job", kept=b"1", stale=b"1", edited=b"1", source=b"1")
    fill(tmp_path, "other job", other=b"1")
    (tmp_path / "edited").write_bytes(b"2")
    (tmp_path / "mine").write_bytes(b"1")
    fill(tmp_path, "job", [tmp_path / "source"], kept=b"3")
    assert contents(tmp_path) == {"kept": b"3", "edited": b"2", "source": b"1", "other": b"1", "mine": b"1"}
    fill(tmp_path, "other job")
    assert "other" not in contents(tmp_path)


def test_a_ledger_cannot_reach_outside_its_folder(tmp_path):
    folder = tmp_path / "out"
    fill(folder, "job", a=b"1")
    (tmp_path / "outside").write_bytes(b"1")
    (folder / LEDGER).write_text(json.dumps({"../outside": json.loads((folder / LEDGER).read_text())["a"]}))
    fill(folder, "job")
    assert (tmp_path / "outside").exists()


@pytest.mark.parametrize("damage", ["", "[1]", '{"a": 1}'])
def test_a_damaged_ledger_deletes_nothing(tmp_path, damage):
    fill(tmp_path, "job", a=b"1")
    (tmp_path / LEDGER).write_text(damage)
    fill(tmp_path, "job", b=b"2")
    assert contents(tmp_path) == {"a": b"1", "b": b"2"}
