import copy
import errno
import heapq
import json
import os
import pickle
import random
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
from flipcel.saves import Sandbox, Storage, flush, opening, saved, storage
from flipcel.saves.slots import FileSlot

SAMPLE = Path(__file__).parent / "version1" / "sample.json"


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(saved, "_LOOK_SECONDS", 0)
    yield tmp_path / "data"
    opening._real().clear()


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


def another_copy():
    """The save as a second window of the game has it."""
    save = Storage("game", FileSlot("game"))
    save._reopen()
    return save


def test_a_key_lasts_through_a_crash_and_a_change_inside_through_an_exit(data_folder):
    play(data_folder, "save['runs'] = [0] * 999; os._exit(0)")
    play(data_folder, "save['runs'][0] = False; mine = save['mine'] = []; mine.append(1)")
    assert json.dumps(stored()) == json.dumps({"runs": [False] + [0] * 998, "mine": [1]})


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
    "s['l'][:] = map(bool, s['l'])",
    "s['bag'] = [{'gems': []}]; item = s['bag'].pop(); item['gems'].append(1); s['hand'] = item",
    "s['p'] = one = {'gold': 0}; other = s['p']; one['gold'] += 10; other['gold'] += 5",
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
        flush()
        assert json.dumps(stored(), sort_keys=True) == json.dumps(worlds[1]["s"], sort_keys=True)
        assert (save, worlds[0]["held"]) == (worlds[1]["s"], worlds[1]["held"])


def test_a_shuffle_is_one_write_at_the_frames_end_and_no_change_is_none(monkeypatch):
    save, writes = storage("game"), []
    deck = save["deck"] = list(range(520))
    monkeypatch.setattr(os, "fsync", writes.append)
    random.Random(0).shuffle(save["deck"])
    assert (save["deck"] is deck, writes) == (True, [])
    for _ in range(3):
        flush()
        save["deck"] = deck
    assert (stored(), len(writes)) == ({"deck": deck}, 1)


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
def test_what_json_cannot_hold_is_an_error_that_names_its_key(value):
    save = storage("game")
    save.update(a=[1], b=[2])
    value = save["a"] if isinstance(value, str) else value
    save["a"].append(value)
    with pytest.raises(fc.FlipcelError, match="storage 'game': 'c' cannot be saved"):
        save.update(b=0, c=value)
    with pytest.raises(fc.FlipcelError, match="the key 3"):
        save[3] = 1
    save["b"].append(3)
    with pytest.raises(fc.FlipcelError, match="storage 'game': 'a' cannot be saved"):
        flush()
    save["a"].pop()
    assert save == stored() == {"a": [1], "b": [2, 3]}


@pytest.mark.parametrize("again", [flush, opening.flush_for_good])
def test_a_full_disk_gives_one_warning_and_the_write_is_tried_again(monkeypatch, again):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save = storage("game")
    save.update(a=1, gone=1)
    monkeypatch.setattr(saved, "_RETRY_SECONDS", 0 if again is flush else 999)
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="No space") as warned:
        patch.setattr(os, "fsync", full)
        save["a"] = 2
        del save["gone"]
        flush()
        assert storage("game") == {"a": 2}
    assert (len(warned), stored(), list(file_of().parent.glob("*.json"))) == (1, {"a": 1, "gone": 1}, [file_of()])
    again()
    assert stored() == {"a": 2}


def test_a_folder_that_cannot_be_made_does_not_stop_the_game(data_folder):
    data_folder.touch()
    with pytest.warns(UserWarning, match="keeps its values"):
        storage("game")["a"] = 1
    assert storage("game") == {"a": 1}


def test_a_second_window_does_not_wipe_the_best_score():
    windows = storage("game"), another_copy()
    for save, score in zip([*windows, *windows], [2200, 0, 2300, 100], strict=True):
        save["best"] = max(save.get("best", 0), score)
    assert stored() == {"best": 2300}


def test_another_copys_changes_reach_what_the_game_holds_and_keep_its_own():
    save = storage("game")
    save.update(stars={"one": 1, "old": 1}, bag=["key"], gone=1)
    stars, bag, other = save["stars"], save["bag"], another_copy()
    other.update(stars={"one": 3}, bag=["key", "map"], new=True)
    del other["gone"]
    stars["two"] = 2
    assert [save[key] for key in save if key == "bag"] == [bag]
    flush()
    assert dict(save) == stored() == {"stars": {"one": 3, "two": 2}, "bag": ["key", "map"], "new": True}
    assert (save["stars"] is stars, save["bag"] is bag) == (True, True)


def test_undoing_another_copys_change_to_a_long_save_is_stored():
    save = storage("game")
    save.update(map=[0] * 1000, bag=["key"])
    another_copy()["bag"] = ["key", "lamp"]
    flush()
    assert save["bag"].pop() == "lamp"
    flush()
    assert stored()["bag"] == ["key"]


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


ODD_NUMBERS = [SAMPLE.read_bytes().replace(b"1200", odd) for odd in (b"1e999", b"NaN", b"[" * 200 + b"]" * 200)]


@pytest.mark.parametrize(
    "damage", [b"", b"\0" * 9, SAMPLE.read_bytes()[:70], b"[]", b"\xff", b"[" * 9999, *ODD_NUMBERS], ids=len
)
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
    opening.flush_for_good()
    assert stored() == {"best": 9}
