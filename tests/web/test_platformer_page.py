"""The platformer in Chromium, on a phone's screen."""

import pytest
from pages import opened_tab, static_host

RIGHT, JUMP = (130, 304), (794, 304)


@pytest.fixture(scope="module")
def tab(browser, platformer):
    phone = {"size": (844, 390), "has_touch": True}
    with static_host(platformer) as host, opened_tab(browser, f"{host}index.html", **phone) as tab:
        yield tab


def test_it_is_finished_by_two_fingers_and_keeps_its_best_score(tab):
    tab.touch(RIGHT)
    for _ in range(30):
        tab.touch(RIGHT, JUMP)
        tab.step(1, 50)
        tab.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [{"x": 0, "y": 0, "id": 1}]})
        tab.play(13, 50)
        if tab.page.title() == "platformer: well done":
            break
    tab.touch()
    best = tab.python("save['best']")
    tab.load(tab.page.url)
    assert best > 0 and tab.python("best.text") == f"best {best}"


def test_it_is_finished_by_keys(tab):
    tab.page.keyboard.down("ArrowRight")
    for _ in range(24):
        tab.page.keyboard.press("Space")
        tab.play(18, 40)
        if tab.python("banner.visible"):
            break
    assert (tab.message, tab.python("stage.title, banner.visible")) == ("", ["platformer: well done", True])
