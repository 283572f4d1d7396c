"""The single-file player, in Chromium."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
from playback import assert_same, by_pillow, dot_places, dots, timed
from support import solid

import flipcel as fc

HOSTILE = '</script><img src=x onerror="document.title=1"> $title &amp; \u2028é'


@contextmanager
def showing(browser, path):
    """The page, on a clock that moves only by `page.clock.run_for`. It must make no request and raise nothing."""
    requests, errors = [], []
    with browser.new_page() as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.goto(path.as_uri())
        page.locator("output", has_text="/").wait_for()
        yield page
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert not errors


def picture(page):
    read = "(it) => [[...it.getContext('2d').getImageData(0, 0, it.width, it.height).data], it.height]"
    data, height = page.locator("canvas").evaluate(read)
    return np.array(data, np.uint8).reshape(height, -1, 4)


def places_after(page, *waits):
    return dot_places(page.clock.run_for(ms) or picture(page) for ms in waits)


def test_it_plays_from_disk_at_the_clips_timing(tmp_path, browser):
    sheet = timed(dots(3), ms=[200, 100, 400], direction="pingpong")
    with showing(browser, fc.export(sheet, tmp_path / "a.html")) as page:
        assert places_after(page, 150, 110, 100, 300, 100, 100, 8000) == [0, 1, 2, 2, 1, 0, 0]


def test_a_finite_clip_rests_and_can_be_played_again(tmp_path, browser):
    with showing(browser, fc.export(timed(dots(3), repeat=2), tmp_path / "a.html")) as page:
        assert places_after(page, 360, 900) == [0, 2]
        page.get_by_role("button", name="Play").dispatch_event("click")
        assert places_after(page, 160) == [1]


def test_pause_step_and_zoom(tmp_path, browser):
    with showing(browser, fc.export(fc.Sheet(dots(4)), tmp_path / "a.html", scale=5)) as page:
        page.get_by_role("button", name="Pause").dispatch_event("click")
        assert places_after(page, 250) == [0]
        page.get_by_role("button", name="Step back").dispatch_event("click")
        assert places_after(page, 250) == [3]
        page.keyboard.press("ArrowRight")
        assert places_after(page, 250) == [0]
        assert page.locator("canvas").bounding_box()["width"] == 20
        page.get_by_label("Zoom").select_option("12")
        assert page.locator("canvas").bounding_box()["width"] == 48


@pytest.mark.parametrize("control", ["#next", "#back", "#zoom", "#clip"])
def test_the_keys_still_work_after_a_control_was_used(tmp_path, browser, control):
    with showing(browser, fc.export(fc.Sheet(dots(4)), tmp_path / "a.html", scale=5)) as page:
        page.keyboard.press("Space")
        page.locator(control).dispatch_event("pointerdown")
        page.locator(control).focus()
        page.keyboard.press("ArrowLeft")
        assert places_after(page, 250) == [3]
        page.keyboard.press("Space")
        assert places_after(page, 160, 100) == [0, 1]
        assert page.locator("canvas").bounding_box()["width"] == 20


@pytest.mark.parametrize("options", [{"background": "blue"}, {"seconds": 0.25}])
def test_options_keep_every_clip(tmp_path, browser, options):
    sheet = fc.Sheet([*dots(2), solid(7, 5, (255, 0, 0, 0))])
    sheet.add_clip("one", [0, 1])
    sheet.add_clip("two", [2, 0])
    expected, _ = by_pillow(fc.export(sheet, tmp_path / "a.png", clip="two", **options))
    with showing(browser, fc.export(sheet, tmp_path / "a.html", **options)) as page:
        assert page.locator("#clip option").all_text_contents() == ["one", "two"]
        page.get_by_label("Clip").select_option(index=1)
        assert_same([page.clock.run_for(ms) or picture(page) for ms in (60, 100)], expected[:2])


def test_names_stay_text_and_a_chosen_clip_looks_as_it_does_in_an_apng(tmp_path, browser):
    sheet = fc.Sheet([solid(2, 2), solid(7, 5, (0, 0, 255, 255))], pivot=(0.5, 1))
    sheet.add_clip("first", [0])
    sheet.add_clip(HOSTILE, [0, 1, 0], offset=[(0, 0), (0, 0), (3, -4)])
    expected, _ = by_pillow(fc.export(sheet, tmp_path / "a.png", clip=HOSTILE))
    with showing(browser, fc.export(sheet, tmp_path / "&lt; $zoom.html")) as page:
        assert page.locator("#clip option").all_text_contents() == ["first", HOSTILE]
        page.get_by_label("Clip").select_option(index=1)
        assert_same([page.clock.run_for(ms) or picture(page) for ms in (60, 100, 100)], expected)
        assert page.title() == "&lt; $zoom"


def test_a_recording_plays(tmp_path, browser):
    stage = fc.Stage(4, 3)
    stage.add(fc.Sheet(dots(4), pivot=(0, 0)))
    with showing(browser, fc.export(stage, tmp_path / "a.html", seconds=0.4)) as page:
        assert places_after(page, 60, 100, 100, 100, 100) == [0, 1, 2, 3, 0]


@pytest.mark.parametrize("count", [4, 4096])
def test_the_page_is_at_most_15_kb_beyond_its_images(tmp_path, count):
    sheet = fc.Sheet(np.random.default_rng(0).integers(0, 256, (count, 8, 8, 4), np.uint8))
    for row in range(64):
        sheet.add_clip(f"row{row}", range(row * count // 64, -(-(row + 1) * count // 64)), fps=12)
    text = fc.export(sheet, tmp_path / "a.html").read_bytes()
    assert len(re.sub(rb"data:image/png;base64,[^\"]*", b"", text)) <= 15_000
