"""Every example, unchanged, in the gallery's pages."""

import runpy

import pytest
from pages import opened_tab, pixels_of, static_host
from support import ROOT

from flipcel.examples import scripts

TOOL = runpy.run_path(str(ROOT / "tools" / "gallery.py"))
SCRIPTS = scripts()


@pytest.fixture(scope="module")
def files(builder):
    return TOOL["gallery"](builder)


@pytest.fixture(scope="module")
def host(files):
    with static_host(files) as address:
        yield address


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_example_starts_with_the_cpu_renderers_picture_and_runs(browser, files, host, name):
    poster = pixels_of(files[f"{name}/flipcel-web/poster.png"]).astype(int)
    with opened_tab(browser, f"{host}{name}/index.html", size=poster.shape[1::-1]) as tab:
        on_black = poster[:, :, :3] * poster[:, :, 3:] // 255
        wrong = (abs(pixels_of(tab.page.screenshot())[:, :, :3] - on_black) > 3).any(2)
        assert wrong.mean() < 0.001
        tab.step(2 if name == "swarm" else 30, 100)
        assert (tab.state, tab.message) == ("running", "")
        if name == "shooter":
            play_the_shooter(tab)


def play_the_shooter(tab):
    for key in "ArrowRight", "Enter":
        tab.page.keyboard.press(key)
        tab.step()
    assert tab.python("game.screen, game.team") == ["playing", 1]
    for key in "ArrowDown", "Space":
        tab.page.keyboard.down(key)
    tab.step(30, 40)
    assert tab.python("ship.y > 30, bool(shots.alive.any())") == [True, True]
    tab.page.keyboard.press("p")
    tab.step()
    assert tab.python("game.screen") == "paused"


def test_the_index_leads_to_each_example_beside_its_source(browser, host):
    with browser.new_page() as page:
        page.route("**/main.js", lambda route: route.abort())
        page.goto(f"{host}index.html")
        assert page.locator("main b").all_inner_texts() == list(SCRIPTS)
        page.click("main >> text=coin")
        assert page.inner_text("main pre").split() == SCRIPTS["coin"].read_text("utf-8").split()
        assert page.get_attribute("iframe", "src") == "coin/index.html"
