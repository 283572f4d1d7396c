import copy
import errno
import heapq
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import flipcel as fc
from flipcel.hosts.headless import Headless
from flipcel.hosts.loop import Game
from flipcel.hosts.script import opened
from flipcel.saves import Sandbox, opening, storage
from flipcel.saves.slots import FileSlot

SAMPLE = Path(__file__).parent / "version1" / "sample.json"


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(os, "fsync", lambda _: None)
    yield tmp_path / "data"
    opening._real().by_address.clear()


def file_of(name="game"):
    path = Path(FileSlot(name).address)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def stored(name="game"):
    return json.loads(file_of(name).read_bytes())["values"]


def play(folder, lines):
    """Run a program that has `save`, and give what it prints."""
    start = "import os, pathlib, platformdirs, flipcel.saves\n"
    start += f"platformdirs.user_data_path = lambda *_, **__: pathlib.Path({str(folder)!r})\n"
    program = f"{start}save = flipcel.saves.storage('game')\n{lines}"
    return subprocess.check_output([sys.executable, "-c", program], text=True)


def test_the_sample_of_version_1_opens_under_its_name(data_folder):
    assert file_of("Cave Runner") == data_folder / "saves" / "cave-runner-8142a3fb.json"
    file_of("Cave Runner").write_bytes(SAMPLE.read_bytes())
    levels = [{"stars": 3, "times": [41.5, 39]}]
    expected = {"best": 1200, "volume": 0.5, "name": "Zoë", "seen": True, "slot": None, "levels": levels}
    assert storage("Cave Runner") == expected


def test_changes_last_through_a_crash_and_kept_lists_through_an_exit(data_folder):
    play(data_folder, "save.setdefault('runs', [{}])[0]['time'] = 4; os._exit(0)")
    play(data_folder, "mine = save['mine'] = []; mine.append(1)")
    assert storage("game") == {"runs": [{"time": 4}], "mine": [1]}


CHANGES = [
    "s['n'] = True",
    "s['n'] += 1",
    "s.pop('x', None)",
    "s.update(x=[], y={'z': [2]})",
    "s |= {'x': [[1]]}",
    "s['l'] += [3]",
    "s['l'] *= 2",
    "s['l'] = sorted(s['l'])[:3]",
    "s['l'] = []",
    "s['l'].append(1)",
    "s['l'].insert(0, 5)",
    "s['l'].sort(key=lambda each: each * len(s['l']))",
    "s['l'].reverse()",
    "s['l'][:1] = [7, 8]",
    "del s['l'][-1:]",
    "s.get('d').setdefault('k', []).append({})",
    "s['d'].clear()",
    "s['d'] = {'l': s['l']}",
    "[s['d'].__setitem__(key, [0]) for key in s['d']]",
    "held = s['l']",
    "held.append(9)",
    "held = s['l'] = [4]",
    "s['d']['held'] = held",
    "heapq.heappush(held, 0)",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(CHANGES), max_size=12))
def test_it_behaves_as_a_dict_and_stores_all_of_it(changes):
    save = storage("game")
    save.clear()
    worlds = [{"s": each, "held": [], "heapq": heapq} for each in (save, {})]
    for change in ["s.update(n=1, l=[2, 1], d={})", *changes]:
        for world in worlds:
            exec(change, world)
        if "held" in change:
            save.catch_up()
        assert json.dumps(stored(), sort_keys=True) == json.dumps(worlds[1]["s"], sort_keys=True)
        assert (save, worlds[0]["held"]) == (worlds[1]["s"], worlds[1]["held"])


def test_a_kept_list_shows_at_the_next_read_and_is_stored_at_the_frames_end():
    save = storage("game")
    mine = save["mine"] = []
    mine.append(1)
    assert save["mine"] == [1]
    mine.append(2)
    opening._real().next_look = 0
    opening.flush()
    assert stored() == {"mine": [1, 2]}


def test_tuples_and_numpy_numbers_are_stored_and_copies_are_plain():
    save = storage("game")
    save["at"] = {"place": (np.float32(1.5), np.int64(2)), "hit": np.True_}
    assert stored() == {"at": {"place": [1.5, 2], "hit": True}}
    for each in copy.deepcopy(save), pickle.loads(pickle.dumps(save)):
        assert (type(each), type(each["at"]), each) == (dict, dict, save)


def nested(kind):
    value = kind()
    for _ in range(3000):
        value = kind([value])
    return value


@pytest.mark.parametrize(
    "value", [{1, 2}, float("nan"), {1: "a"}, [(b"",)], np.zeros(2), "itself", nested(list), nested(tuple), [10**4300]]
)
def test_what_json_cannot_hold_is_refused_and_undone(value):
    save = storage("game")
    save.update(a=[1], b=2)
    value = save["a"] if isinstance(value, str) else value
    for change in lambda: save["a"].append(value), lambda: save["a"].append({"deep": value}):
        with pytest.raises(fc.FlipcelError, match=r"storage 'game': .* cannot be saved"):
            change()
    with pytest.raises(fc.FlipcelError, match="the key 3"):
        save[3] = 1
    save["b"] = 3
    assert save == stored() == {"a": [1], "b": 3}


def test_a_failed_write_is_an_error_and_is_tried_again(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save = storage("game")
    save["a"] = 1
    with monkeypatch.context() as patch, pytest.raises(fc.FlipcelError, match="cannot be written: No space"):
        patch.setattr(os, "fsync", full)
        save["a"] = 2
    assert (stored(), list(file_of().parent.glob("*.json"))) == ({"a": 1}, [file_of()])
    save["b"] = 3
    assert stored() == {"a": 2, "b": 3}


def test_two_windows_keep_each_others_keys(data_folder):
    save = storage("game")
    save.update(mine=[1], gone=1)
    mine = save["mine"]
    play(data_folder, "save['theirs'] = 2")
    del save["gone"]
    assert stored() == {"mine": [1], "theirs": 2}
    assert storage("game") is save == stored()
    assert save["mine"] is mine


def test_two_windows_that_save_at_the_same_moment_lose_nothing(data_folder):
    lines = """
import time
os.fsync = lambda _: time.sleep(0.002)
pathlib.Path(r"{0}", "{1}").touch()
while not all(pathlib.Path(r"{0}", name).exists() for name in "ab"):
    time.sleep(0.001)
for number in range(20):
    save[f"{1}{{number}}"] = 0
"""
    data_folder.mkdir()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: play(data_folder, lines.format(data_folder, name)), "ab"))
    assert len(stored()) == 40


@pytest.mark.parametrize("damage", [b"", b"\0" * 9, SAMPLE.read_bytes()[:70], b"[]", b"\xff", b"[" * 9999], ids=len)
def test_a_damaged_save_is_kept_aside_and_reported(damage):
    for number in 1, 2:
        file_of().write_bytes(damage)
        with pytest.warns(UserWarning, match=f"damaged; it is kept as .*damaged-{number}"):
            save = storage("game")
        assert save == {}
        save["a"] = number
    assert [path.read_bytes() for path in file_of().parent.glob("*damaged*")] == [damage] * 2


def test_a_later_version_is_refused_and_left_alone():
    file_of().write_text('{"flipcel_save": 2}')
    with pytest.raises(fc.FlipcelError, match=r"version 2.*up to 1"):
        storage("game")
    assert file_of().read_text() == '{"flipcel_save": 2}'


def test_each_name_has_a_file_of_its_own_in_the_data_folder(tmp_path, data_folder):
    names = [
        "../../x",
        str(tmp_path / "x"),
        "..",
        "C:\\x",
        "nul",
        "a\0",
        "Game",
        "game",
        "猫",
        "犬",
        "n" * 999,
        "\udc80",
    ]
    for name in names:
        storage(name)["name"] = name
    assert [stored(name) for name in names] == [{"name": name} for name in names]
    assert {path.parent for path in tmp_path.rglob("*.json")} == {data_folder / "saves"}


@pytest.mark.parametrize("name", ["", None, Path("game")])
def test_a_name_is_a_string(name):
    with pytest.raises(fc.FlipcelError, match="takes a name"):
        storage(name)


def test_a_sandbox_starts_empty_and_touches_no_real_save():
    real = storage("game")
    mine = real["best"] = [1]
    sandbox = Sandbox()
    with sandbox:
        assert storage("game") == {}
        storage("game")["best"] = 5
        real["cheat"] = True
        mine.append(2)
    with sandbox, Sandbox():
        assert storage("game") == {"best": 5}
    real["later"] = 1
    assert stored() == {"best": [1], "later": 1}


GAME = """
import flipcel as fc
from flipcel.saves import storage

save = storage("game")
assert "best" not in save
save["best"] = 0
fc.run(fc.Stage(4, 4), lambda dt: storage("game").update(best=save["best"] + 1))
"""


def test_recordings_and_headless_games_touch_no_real_save(tmp_path):
    real = storage("game")
    real["best"] = 9
    (tmp_path / "game.py").write_text(GAME)
    fc.export(tmp_path / "game.py", tmp_path / "a.gif", seconds=0.1)
    with opened(tmp_path / "game.py") as game:
        Headless(game).step(3)
        assert storage("game") == {"best": 3}

    def update(_):
        assert "best" not in storage("game")
        real["best"] = storage("game")["other"] = 1

    fc.export(fc.Stage(4, 4), tmp_path / "a.gif", seconds=0.1, update=update)
    Headless(Game(fc.Stage(4, 4), update)).step(3)
    opening._real().catch_up()
    assert stored() == {"best": 9}
