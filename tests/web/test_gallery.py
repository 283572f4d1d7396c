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


@pytest.fixture(scope="module")
def tab(browser, host):
    """One tab for all the examples, since a browser that has run Python before starts it much sooner."""
    with opened_tab(browser, f"{host}coin/index.html") as tab:
        yield tab


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_example_starts_with_the_cpu_renderers_picture_and_runs(tab, files, host, name):
    poster = pixels_of(files[f"{name}/flipcel-web/poster.png"]).astype(int)
    tab.resize(poster.shape[1], poster.shape[0])
    tab.load(f"{host}{name}/index.html")
    on_black = poster[:, :, :3] * poster[:, :, 3:] // 255
    wrong = (abs(pixels_of(tab.page.screenshot())[:, :, :3] - on_black) > 3).any(2)
    assert wrong.mean() < 0.001
    tab.play(10, 100)
    assert (tab.state, tab.message, tab.errors) == ("running", "", [])
    if name == "shooter":
        play_the_shooter(tab)


def play_the_shooter(tab):
    for key in "ArrowRight", "Enter":
        tab.page.keyboard.press(key)
        tab.step()
    assert tab.python("game.hearts, game.team") == [5, 1]
    for key in "ArrowDown", "Space":
        tab.page.keyboard.down(key)
    tab.play(45, 40)
    assert tab.python("ship.y > 30, bool(shots.alive.any())") == [True, True]
    tab.page.keyboard.press("p")
    tab.step(2)
    assert tab.python("pause.time") > 0


def test_the_index_leads_to_each_example_beside_its_source(browser, host):
    with browser.new_page() as page:
        page.route("**/main.js", lambda route: route.abort())
        page.goto(f"{host}index.html")
        assert page.locator("main b").all_inner_texts() == list(SCRIPTS)
        page.click("main >> text=coin")
        assert page.inner_text("main pre").split() == SCRIPTS["coin"].read_text("utf-8").split()
        assert page.get_attribute("iframe", "src") == "coin/index.html"


@pytest.mark.parametrize("size", [(390, 844), (844, 390), (1280, 800), (1920, 1080)])
def test_the_game_is_large_and_never_covers_its_source(browser, host, size):
    with browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True))) as page:
        page.route("**/main.js", lambda route: route.abort())
        page.goto(f"{host}platformer.html")
        page.evaluate("scrollTo(0, 400)")
        game, source = (page.locator(each).bounding_box() for each in ("iframe", "pre"))
        assert game["x"] + game["width"] <= source["x"] or game["y"] + game["height"] <= source["y"]
        assert game["width"] > 0.45 * size[0]
        assert page.eval_on_selector("pre", "pre => pre.scrollWidth <= pre.clientWidth")
        assert page.get_attribute("text=Play full page", "href") == "platformer/index.html"


@pytest.mark.parametrize("size", [(390, 664), (844, 340)])
def test_a_phone_shows_the_whole_game_and_some_page_to_scroll_by(browser, host, size):
    with browser.new_page(viewport={"width": size[0], "height": size[1]}, has_touch=True, is_mobile=True) as page:
        page.route("**/main.js", lambda route: route.abort())
        page.goto(f"{host}platformer.html")
        game = page.locator("iframe").bounding_box()
        assert game["y"] + game["height"] <= size[1] - 30 and game["width"] >= 0.95 * size[0]
        page.tap("text=Source")
        assert page.locator("pre").bounding_box()["y"] < 30
