"""Built games in Firefox and in WebKit, by WebDriver."""

import base64
import os
import shutil
from pathlib import Path

import page_scenes
import pytest
from pages import MANUAL_CLOCK, pixels_of, static_host
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from support import lacking, until

import flipcel.examples

GAME = """
import flipcel as fc
from page_scenes import scene

stage, pause = scene("hard"), fc.Stage(80, 60, background="#00000080")
stage.fit = "integer"
stage.keys.bind("jump", "space")
seen, typed = [], []

def play(dt):
    seen.extend(name for name in ("jump", "left", "z") if stage.keys.pressed(name))
    if stage.pointer.pressed:
        seen.append("click")
        stage.sound("laser.wav", pitch=1.5)
    if stage.keys.pressed("enter"):
        stage.push(pause, take_name)

def take_name(dt):
    typed.append(pause.typed)

fc.run(stage, play)
"""


def firefox(display):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        lacking("Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    return webdriver.Firefox(options, webdriver.FirefoxService(driver, env={**os.environ, "DISPLAY": display}))


def webkit(display):
    if not (driver := shutil.which("WebKitWebDriver")):
        pytest.skip("needs WebKit (Debian's webkit2gtk-driver)")
    options = webdriver.WebKitGTKOptions()
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env={**os.environ, "DISPLAY": display}))


class Played:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def load(self):
        self.driver.get(self.address)
        until(lambda: self.driver.execute_script("return document.body.dataset.state") != "loading")
        assert self.driver.execute_script("return document.querySelector('pre').textContent") == ""

    def python(self, expression):
        code = f"import __main__; repr(eval({expression!r}, vars(__main__)))"
        return eval(self.driver.execute_script("return flipcel.pyodide.runPython(arguments[0])", code))

    def stage_pixels(self):
        """The 160x120 stage, read back from the middle of the canvas."""
        script = "requestAnimationFrame(() => arguments[0](document.querySelector('canvas').toDataURL()))"
        picture = pixels_of(base64.b64decode(self.driver.execute_async_script(script).partition(",")[2]))
        scale = min(picture.shape[0] // 120, picture.shape[1] // 160)
        top, left = (picture.shape[0] - 120 * scale) // 2, (picture.shape[1] - 160 * scale) // 2
        return picture[top::scale, left::scale][:120, :160].astype(int)


@pytest.fixture(scope="module")
def address(builder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    (folder / "game.py").write_text(GAME, "utf-8")
    for file in page_scenes.__file__, Path(flipcel.examples.__file__).parent / "art" / "laser.wav":
        shutil.copy(file, folder)
    with static_host(builder.common | builder.page(folder / "game.py").files) as address:
        yield f"{address}index.html"


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, display):
    with request.param(display) as driver:
        yield driver


def test_it_draws_and_takes_input(driver, address):
    game = Played(driver, address)
    game.load()
    expected = page_scenes.scene("hard").render()
    assert (game.stage_pixels() == expected).all()

    ActionChains(driver).click(driver.find_element("tag name", "canvas")).perform()
    ActionChains(driver).send_keys(" ", Keys.ARROW_LEFT, "z").perform()
    until(lambda: len(game.python("seen")) == 4)
    assert sorted(game.python("seen")) == ["click", "jump", "left", "z"]

    ActionChains(driver).send_keys(Keys.ENTER).perform()
    until(lambda: game.python("bool(typed)"))
    assert abs(game.stage_pixels() - expected * (127 / 255))[..., :3].max() <= 1.5
    ActionChains(driver).send_keys("Ann B").perform()
    until(lambda: game.python("''.join(typed)") == "Ann B")


def test_the_platformer_is_finished_by_keys_and_keeps_its_best_score(driver, platformer):
    """The page's clock moves only by `step`, so that the hero takes the same way on any machine."""
    index = platformer["index.html"].replace(b"<script>", f"<script>{{{MANUAL_CLOCK}}}".encode())
    with static_host(platformer | {"index.html": index}) as host:
        game = Played(driver, f"{host}index.html")
        game.load()
        ActionChains(driver).click(driver.find_element("tag name", "canvas")).key_down(Keys.ARROW_RIGHT).perform()
        until(lambda: game.python("stage.keys.held('right')"))
        for _ in range(24):
            ActionChains(driver).send_keys(" ").perform()
            until(lambda: game.python("stage.keys.released('space')"))
            driver.execute_script("step(18, 40)")
            if game.python("banner.visible"):
                break
        ActionChains(driver).key_up(Keys.ARROW_RIGHT).perform()
        best = game.python("save['best']")
        game.load()
        assert best > 0 and game.python("best.text") == f"best {best}"
