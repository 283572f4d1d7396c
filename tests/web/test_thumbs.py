"""The platformer on a phone, in Chromium's touch emulation."""

from pages import opened_tab, static_host

RIGHT, JUMP = (130, 304), (794, 304)


def test_it_is_finished_by_two_fingers_and_keeps_its_best_score(browser, platformer):
    phone = {"size": (844, 390), "has_touch": True}
    with static_host(platformer) as host, opened_tab(browser, f"{host}index.html", **phone) as tab:
        tab.touch(RIGHT)
        for _ in range(30):
            tab.touch(RIGHT, JUMP)
            tab.step(1, 50)
            tab.devtools.send(
                "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [{"x": 0, "y": 0, "id": 1}]}
            )
            tab.play(13, 50)
            if tab.page.title() == "platformer: well done":
                break
        best = tab.python("save['best']")
        tab.load(f"{host}index.html")
        assert best > 0 and tab.python("best.text") == f"best {best}"
