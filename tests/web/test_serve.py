"""`flipcel run --web`."""

import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from pages import opened_tab
from support import solid, until

from flipcel.pixels.codec import encode_png

GAME = """
import flipcel as fc
from settings import X
stage = fc.Stage(8, 4)
hero = stage.add(fc.load("hero.png"), x=X, y=2)
fc.run(stage)
"""
STUCK_IN_THE_PAGE = """
X = 2
if __file__.startswith("/game/"):
    print("stuck")
    while True:
        pass
"""
STEP_FOR_A_MINUTE = """() => {
  let calls = 0;
  performance.now = () => (calls++ < 20000 ? 0 : 60000);
  step(1, 16);
  delete performance.now;
}"""
RED, GREEN, BLACK = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 0, 255]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    for name, text in {"game.py": GAME, "settings.py": "X = 2", "place.txt": "6", "secret.txt": "secret"}.items():
        (folder / name).write_text(text)
    (folder / "hero.png").write_bytes(encode_png(solid(4, 4)))
    return folder


@pytest.fixture(scope="module")
def server(builder, folder):
    command = [sys.executable, "-c", "from flipcel.cli import main; main()", "run", "game.py", "--web", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        yield server
        server.terminate()


@pytest.fixture(scope="module")
def address(server):
    return server.stdout.readline().strip()


def status(url, **headers):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code


def test_it_serves_only_the_site_and_only_to_this_computer(address):
    assert address.startswith("http://127.0.0.1:")
    assert status(address) == 200
    assert {status(address + name) for name in ("secret.txt", "game.py", "flipcel-web/../secret.txt")} == {404}
    assert status(address, Host="elsewhere.invalid") == 403


def test_art_is_swapped_in_place_code_and_data_restart_and_faults_show(browser, server, address, folder):
    def wait_for(left, right):
        until(lambda: tab.state == "running" and tab.canvas()[0, ::4].tolist() == [left, right])

    with opened_tab(browser, address, size=(8, 4)) as tab:
        tab.python("hero.x = 6")
        wait_for(BLACK, RED)
        (folder / "hero.png").write_bytes(encode_png(solid(4, 4, GREEN)))
        wait_for(BLACK, GREEN)
        (folder / "settings.py").write_text("X = 2.0")
        wait_for(GREEN, BLACK)
        for code, words in ("X = (", "settings.py, line 1"), ("X = 1 / 0", "ZeroDivisionError"):
            (folder / "settings.py").write_text(code)
            tab.wait(f"document.querySelector('pre').innerText.includes('{words}')")
        with tab.page.expect_console_message(lambda message: message.text == "stuck"):
            (folder / "settings.py").write_text(STUCK_IN_THE_PAGE)
        (folder / "settings.py").write_text("X = int(open('place.txt').read())")
        wait_for(BLACK, GREEN)
        tab.python("stage.after(0, lambda: [0 for _ in iter(int, 1) if _])")
        tab.page.evaluate(STEP_FOR_A_MINUTE)
        assert "KeyboardInterrupt" in tab.message and "endless loop" in tab.message
        (folder / "place.txt").write_text("2")
        wait_for(GREEN, BLACK)
        (folder / "hero.png").write_bytes(encode_png(solid(4, 4))[:40])
        tab.wait("document.querySelector('[role=status]').innerText.includes('hero.png')")
        wait_for(GREEN, BLACK)
        server.terminate()
        tab.wait("document.querySelector('[role=status]').innerText.includes('The server has gone')")
