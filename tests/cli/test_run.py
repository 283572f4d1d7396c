import pytest
from desktop import launched
from PIL import Image
from typer.testing import CliRunner

import flipcel as fc
from flipcel.cli import app

GAME = """
import flipcel as fc
from rules import NAME

print("started")
stage = fc.Stage(40, 30, background="navy", title=NAME)
stage.add(fc.load("../art/dot.png").flipped().scaled(8), x=20, y=15)

def update(dt):
    with open("log.txt", "a") as log:
        log.write("a game may write files all the time")
    if stage.keys.pressed("escape"):
        stage.quit()

fc.run(stage, update)
"""


def test_editing_a_running_game(display, tmp_path):
    game, rules, dot = tmp_path / "game/game.py", tmp_path / "game/rules.py", tmp_path / "art/dot.png"
    game.parent.mkdir()
    dot.parent.mkdir()
    game.write_text(GAME)
    rules.write_text("NAME = 'one'")
    Image.new("RGB", (2, 2), "red").save(dot)

    with launched(display, "-c", "import flipcel.cli; flipcel.cli.main()", "run", game) as program:

        def wait_for(title, color):
            program.until(lambda: program.title == title and tuple(program.picture()[120, 160]) == color)

        wait_for("one", (255, 0, 0))
        dot.write_bytes(b"half saved")
        program.until(lambda: "keeping the old art" in program.stderr)
        Image.new("RGB", (2, 2), "blue").save(dot.with_name("scratch.png"))
        dot.with_name("scratch.png").replace(dot)
        wait_for("one", (0, 0, 255))
        assert program.stdout == "started\n"

        rules.write_text("NAME = 'two'")
        wait_for("two", (0, 0, 255))
        rules.write_text("NAME = = 1")
        program.until(lambda: program.title == "flipcel: error" and "SyntaxError" in program.stderr)
        game.write_text(GAME.replace("from rules import NAME", "NAME = 'three'").replace("../art/dot", "new"))
        program.until(lambda: "new.png: no such file" in program.stderr)
        Image.new("RGB", (2, 2), "yellow").save(game.with_name("new.png"))
        wait_for("three", (255, 255, 0))

        game.with_name("title.txt").write_text("four")
        game.write_text(game.read_text().replace("'three'", "open('title.txt').read()"))
        wait_for("four", (255, 255, 0))
        game.with_name("title.txt").write_text("five")
        wait_for("five", (255, 255, 0))

        assert "live.py" not in program.stderr

        program.focus()
        program.xdotool("key", "Escape")
        assert program.process.wait(30) == 0


def test_a_port_is_only_for_the_web():
    with pytest.raises(fc.FlipcelError, match="add --web"):
        CliRunner().invoke(app, ["run", __file__, "--port", "8000"], catch_exceptions=False)


@pytest.mark.parametrize(("source", "says"), [(None, "no such file"), ("x = 1", r"without calling fc\.run")])
def test_a_game_that_never_starts_is_an_error(tmp_path, source, says):
    if source:
        (tmp_path / "game.py").write_text(source)
    with pytest.raises(fc.FlipcelError, match=says):
        CliRunner().invoke(app, ["run", str(tmp_path / "game.py")], catch_exceptions=False)
