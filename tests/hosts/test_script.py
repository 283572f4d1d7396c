import pickle
import sys
from pathlib import Path

import pytest

import flipcel as fc
from flipcel.hosts.script import opened

GAME = """
import sys
from pathlib import Path
import flipcel as fc
import rules
from parts import ship

class Save:
    pass

def update(dt):
    import late
    level = Path("level.txt").read_text("utf-8")
    return Path(__file__).name, level, rules.LIVES, ship.NAME, late.OK, sys.argv[1:], Save()

if __name__ == "__main__":
    try:
        fc.run(fc.Stage(8, 8), update, tick_rate=30)
    except Exception:
        pass
    raise RuntimeError("nothing after run is run")
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder / "game.py"


def process_state():
    return Path.cwd(), list(sys.path), list(sys.argv), sys.modules["__main__"]


def test_two_games_each_run_as_main_in_their_own_folder(tmp_path):
    before = process_state()
    for name in "first", "second é":
        files = {"game.py": GAME, "level.txt": name, "rules.py": f"LIVES = {len(name)}", "late.py": "OK = True"}
        with opened(write(tmp_path / name, {**files, "parts/ship.py": f"NAME = {name!r}"})) as game:
            *facts, save = game.update(0)
            assert (facts, game.tick_rate) == (["game.py", name, len(name), name, True, []], 30)
            assert type(pickle.loads(pickle.dumps(save))) is type(save)
        assert process_state() == before
        assert not {"rules", "late", "parts", "parts.ship"} & sys.modules.keys()


def test_packages_installed_inside_the_games_folder_stay_loaded(tmp_path, monkeypatch):
    source = "import installed_here, flipcel as fc\nfc.run(fc.Stage(1, 1))"
    script = write(tmp_path, {"game.py": source, ".venv/site-packages/installed_here.py": ""})
    monkeypatch.syspath_prepend(tmp_path / ".venv/site-packages")
    with opened(script):
        pass
    assert sys.modules.pop("installed_here")


@pytest.mark.parametrize("ending", ["except: pass", "finally: raise SystemExit"])
def test_a_script_that_catches_everything_still_gives_its_game(tmp_path, ending):
    with opened(write(tmp_path, {"game.py": f"import flipcel as fc\ntry: fc.run(fc.Stage(3, 1))\n{ending}"})) as game:
        assert game.stage.width == 3


def test_a_script_saved_by_notepad(tmp_path):
    (tmp_path / "game.py").write_text("import flipcel as fc\r\nfc.run(fc.Stage(1, 1, title='é'))\r\n", "utf-8-sig")
    with opened(tmp_path / "game.py") as game:
        assert game.stage.title == "é"


@pytest.mark.parametrize(
    ("source", "error", "says"),
    [
        (None, fc.FlipcelError, r"game\.py: no such file"),
        ("x = 1", fc.FlipcelError, r"game\.py: the script ended without calling fc\.run"),
        ("raise SystemExit", fc.FlipcelError, r"without calling fc\.run"),
        ("\x89PNG\0\0", fc.FlipcelError, "not a Python script"),
        ("raise SystemExit('no level')", SystemExit, "no level"),
        ("def (", SyntaxError, r"game\.py"),
        ("1 / 0", ZeroDivisionError, "zero"),
    ],
)
def test_a_script_that_gives_no_game(tmp_path, source, error, says):
    before = process_state()
    with pytest.raises(error, match=says), opened(write(tmp_path, {"game.py": source} if source else {})):
        pass
    assert process_state() == before
