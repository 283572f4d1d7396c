"""The studio in Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect
from studio_user import color_of, draw_sheet, facts, run_python, saved
from support import ROOT, until

import flipcel as fc

ART = ROOT / "src" / "flipcel" / "examples" / "art"
CLEAR = [0, 0, 0, 0]


def test_from_a_bare_sheet_to_a_saved_and_exported_clip(start, tmp_path):
    art = draw_sheet(tmp_path / "hero_32x16.png")  # The name misleads detection.
    before = art.read_bytes()
    user = start(art)
    expect(user.field("Cell width")).to_have_value("32")
    user.enter("Cell width", 16)
    user.pick(5, 1, 2, 6)
    user.enter("Clip", "walk")
    user.enter("FPS", 20)
    user.enter("Milliseconds at place 1", 250)
    user.choose("Direction", "Ping-pong")
    user.drag_in_preview("#pivot", -3, 8)
    user.drag_in_preview("#pivot", 6, -2)
    expect(user.field("Pivot x")).to_have_value("11")
    user.press("Control+z")
    user.save()
    exported = user.export("Animated PNG")

    wanted = fc.load(art, cell=(16, 16), pivot_px=(5, 16))
    wanted.add_clip("walk", [5, 1, 2, 6], ms=[50, 250, 50, 50], direction="pingpong")
    assert facts(saved(art)) == facts(wanted)
    assert facts(run_python(user.python())["sheet"]) == facts(wanted)
    assert exported.suggested_filename == "hero_32x16-walk.png"
    shown = [(frame.pixels[8, 8].tolist(), frame.duration) for frame in fc.load(exported.path())]
    assert shown == [(color_of(number), 0.25 if number == 1 else 0.05) for number in (5, 1, 2, 6, 2, 1)]
    assert art.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == [art.name, f"{art.name}.flipcel.json"]
    assert sum(url.endswith("/picture") for url in user.requests) == 1


def test_times_marks_and_offsets_move_with_their_frames(start, hero):
    user = start(hero)
    user.press("n")
    expect(user.field("Clip")).to_be_focused()
    user.enter("Clip", "run")
    user.pick(0)
    user.page.keyboard.down("Shift")
    user.pick(3)
    user.page.keyboard.up("Shift")
    user.click("Place 0: frame 0")
    user.enter("Milliseconds at place 0", 70)
    user.enter("Marks", "step, dust")
    user.enter("Offset y", -2)
    user.drag(user.middle_of("#places li:nth-child(1) canvas"), user.middle_of("#places li:nth-child(3) canvas"))
    assert user.timeline() == [1, 2, 0, 3]
    for keys in "Shift+ArrowRight", "ArrowLeft", "d", "ArrowLeft", "ArrowLeft", "Delete":
        user.press(keys)
    user.enter("Add frames", "7-6")
    user.enter("Repeat", 2)
    user.save()
    wanted = fc.load(hero)
    offsets = [(0, 0)] * 3 + [(0, -2)] + [(0, 0)] * 2
    marks = {"step": 3, "dust": 3}
    wanted.add_clip("run", [1, 3, 3, 0, 7, 6], ms=[100] * 3 + [70] * 3, offset=offsets, marks=marks, repeat=2)
    assert facts(saved(hero)) == facts(wanted)


def test_a_rate_stays_exact_as_frames_are_added(start, hero):
    user = start(hero)
    user.pick(0)
    user.enter("FPS", 12)
    user.pick(1, 2)
    assert 'sheet.add_clip("clip", [0, 1, 2], fps=12)\n' in user.python()
    user.press("Control+z")
    assert user.timeline() == [0, 1]
    user.press("Control+Shift+z")
    assert user.timeline() == [0, 1, 2]
    user.click("Delete clip")
    assert "add_clip" not in user.python()


def test_boxes_are_dragged_on_all_frames_or_one_even_when_flipped(start, hero):
    user = start(hero)
    user.click("New box")
    user.enter("Name of box box", "hit")
    user.page.hover("#preview")
    user.drag_in_preview(".box span", -2, 1)
    user.click("Step forward")
    user.choose("Boxes change on", "On this frame")
    user.click("Flip left to right")
    user.page.hover("#preview")
    user.drag_in_preview(".box [data-corner='01']", -3, 2)
    user.save()
    assert [frame.boxes["hit"] for frame in saved(hero)][:3] == [(2, 5, 8, 8), (2, 5, 11, 10), (2, 5, 8, 8)]
    user.click("Delete box hit")
    user.save()
    assert [bool(frame.boxes) for frame in saved(hero)][:3] == [True, False, True]


def test_rectangles_are_drawn_moved_resized_and_removed(start, hero):
    user = start(hero)
    user.choose("Cut by", "Rectangles")
    for start_at, end in [((2, 2), (14, 14)), ((30, 14), (18, 2)), ((50, 18), (70, 40)), ((24, 8), (25, 9))]:
        user.drag(user.on_sheet(*start_at), user.on_sheet(*end))
    user.drag(user.on_sheet(31, 15), user.on_sheet(33, 14))
    user.enter("Add frames", "2, 0, 1")
    user.page.mouse.click(*user.on_sheet(8, 8))
    user.press("Delete")
    user.save()
    cells = [(32, 0, 16, 16), (48, 0, 16, 16), (0, 16, 16, 16), (16, 16, 16, 16), (32, 16, 16, 16)]
    assert list(saved(hero).slicing.rects) == [(19, 3, 14, 11), *cells, (50, 18, 14, 14)]
    assert saved(hero).clips["clip"].frames == [1, 0]


def test_the_key_colour_is_picked_and_the_image_is_not_sent_again(start, tmp_path):
    art = draw_sheet(tmp_path / "hero.png", ground=(9, 99, 99, 255))
    user = start(art)
    user.sees([9, 99, 99, 255], 0, 0)
    user.press("k")
    user.page.mouse.click(*user.on_sheet(1, 1))
    user.sees(CLEAR, 0, 0)
    user.sees(color_of(0))
    user.save()
    assert saved(art).slicing.key == (9, 99, 99, 255)
    user.field("Clear a colour").uncheck()
    user.sees([9, 99, 99, 255], 0, 0)
    assert sum(url.endswith("/picture") for url in user.requests) == 2  # The image, and a mask for it.


def test_the_preview_plays_and_shows_the_look(start, hero):
    user = start(hero, motion="no-preference")
    user.sees(color_of(3))
    user.click("Place 1: frame 1")
    user.sees(color_of(1))
    user.field("With their shades").uncheck()
    user.field("Swap #1e28c8").fill("#ff0000")
    user.sees([255, 0, 0, 255])
    user.choose("Baked angles", "8")
    user.field("Angle").fill("45")
    user.wait()
    user.sees(CLEAR, 2, 2)
    previewed = run_python(user.python())["previewed"]
    assert (previewed.angles, previewed[1].pixels[8, 8].tolist()) == (8, [255, 0, 0, 255])
    user.click("Reset")
    user.sees(color_of(1))


def test_onion_skin_shows_the_frame_before(start, hero):
    user = start(hero)
    user.pick(0, 1)
    user.enter("Offset x", 12)
    user.sees(CLEAR)
    user.click("Onion skin")
    user.page.wait_for_function(
        "() => document.getElementById('player').getContext('2d').getImageData(8, 8, 1, 1).data[3]"
    )
    user.sees(color_of(1), 20, 8)


def test_edits_outlast_new_art_broken_art_and_a_reload(start, hero):
    user = start(hero)
    user.pick(2, 3)
    draw_sheet(hero, shade=50)
    user.sees(color_of(3, 50))
    hero.write_bytes(hero.read_bytes()[:100])
    expect(user.page.get_by_role("alert")).to_contain_text("cut off")
    user.pick(4)
    user.page.reload()
    user.wait()
    assert user.timeline() == [2, 3, 4]
    user.sees(color_of(2, 50))
    draw_sheet(hero, shade=90)
    user.sees(color_of(2, 90))
    expect(user.page.get_by_role("alert")).to_be_hidden()
    expect(user.page.locator("#saved-state")).to_have_text("Unsaved edits")


def test_a_file_that_someone_else_changed_is_followed_or_asked_about(start, hero):
    user, file = start(hero), hero.with_name("hero.png.flipcel.json")
    user.pick(1)
    user.save()
    file.write_text(file.read_text().replace("[[0, 1]]", "[4, 5]"))
    expect(user.page.locator("#places .number")).to_have_text(["4", "5"])
    user.pick(6)
    file.write_text(theirs := file.read_text().replace("[4, 5]", "[7]"))
    user.page.reload()
    user.click("Save")
    user.click("Cancel")
    assert (file.read_text(), user.timeline()) == (theirs, [4, 5, 6])
    user.click("Save")
    user.click("Keep theirs")
    expect(user.page.locator("#places .number")).to_have_text(["7"])
    user.click("Undo")
    file.write_text("<<<<<<< HEAD")
    user.click("Save")
    expect(user.page.get_by_role("dialog")).to_contain_text("It cannot be read now")
    user.click("Keep mine")
    expect(user.page.locator("#saved-state")).to_contain_text("Saved in")
    assert saved(hero).clips["clip"].frames == [4, 5, 6]


def test_cuts_that_do_not_work_are_explained_and_not_saved(start, hero):
    user = start(hero)
    alert = user.page.get_by_role("alert")
    user.pick(7)
    user.choose("Boxes change on", "On this clip")
    user.click("New box")
    user.enter("Cell width", 500)
    expect(alert).to_contain_text("500x16 cell does not fit in the 64x32 image")
    user.sees(color_of(7))
    user.enter("Cell width", 32)
    expect(alert).to_contain_text("clip 'clip': no frame at row 1, column 3")
    user.click("Save")
    expect(user.page.get_by_role("status")).to_contain_text("no frame at row 1, column 3")
    assert not hero.with_name("hero.png.flipcel.json").exists()
    user.click("Drop the edits that fail")
    expect(alert).to_be_hidden()


def test_an_ambiguous_sheet_offers_its_readings(start, hero, monkeypatch):
    monkeypatch.setattr("flipcel.formats.images.bare._DOUBT", 1e9)
    user = start(hero)
    expect(user.page.get_by_role("alert")).to_contain_text("it could be")
    user.click("Cells of 16 \N{MULTIPLICATION SIGN} 16 px")
    expect(user.page.get_by_role("alert")).to_be_hidden()
    assert user.timeline() == list(range(8))


def test_names_stay_text(start, tmp_path):
    name = """<img src=x onerror=alert(1)>"');import os#\\ é"""
    user = start(art := draw_sheet(tmp_path / "it's & more.png"))
    user.pick(0)
    user.enter("Clip", name)
    user.enter("Marks", f"{name}, __proto__")
    user.click("New box")
    user.enter("Name of box box", name)
    user.save()
    assert user.page.locator("img").count() == 1
    sheet = run_python(user.python())["sheet"]
    assert (list(sheet.clips[name].marks), list(sheet[0].boxes)) == ([name, "__proto__"], [name])
    assert facts(sheet) == facts(saved(art))


def test_an_atlas_keeps_its_own_clips_and_only_the_changes_are_saved(start, tmp_path):
    for name in "fighter.json", "fighter.png":
        shutil.copy(ART / name, tmp_path)
    user = start(tmp_path / "fighter.json")
    expect(user.page.get_by_role("region", name="Cuts")).to_be_hidden()
    user.page.get_by_role("button", name="attack").click()
    user.wait()
    user.enter("Repeat", "")
    user.choose("Direction", "Reverse")
    user.page.get_by_role("button", name="walk").click()
    user.wait()
    user.enter("Clip", "stroll")
    user.save()
    clips = json.loads((tmp_path / "fighter.json.flipcel.json").read_text())["clips"]
    assert clips[0] == {"name": "attack", "direction": "reverse", "repeat": None}
    sheet = saved(tmp_path / "fighter.json")
    assert (sheet.clips["stroll"].frames, sheet.clips["stroll"].marks) == (sheet.clips["walk"].frames, {"step": (0, 3)})


def test_a_folder_opens_whole_or_file_by_file_and_each_keeps_its_edits(start, tmp_path):
    for name in "run.png", "walk.png":
        draw_sheet(tmp_path / name)
    user = start(tmp_path)
    expect(user.page.locator("#clips strong")).to_have_text(["run", "walk"])
    user.choose("File", "walk.png")
    user.pick(3)
    user.choose("File", "run.png")
    assert user.timeline() == list(range(8))
    user.choose("File", "walk.png")
    assert user.timeline() == [3]


@pytest.mark.parametrize("width", [340, 700, 950])
def test_controls_have_names_and_fit_the_window(start, hero, width):
    user = start(hero, width)
    user.click("New box")
    faults = """() => [...document.querySelectorAll("button, input, select")].filter((each) => {
        const name = each.ariaLabel || each.labels[0]?.textContent || (each.matches("button") && each.textContent);
        const fits = each.closest("#strip") || each.getBoundingClientRect().right <= innerWidth;
        return each.checkVisibility() && !(name && fits);
    }).map((each) => each.outerHTML)"""
    assert user.page.evaluate(faults) == []
    assert user.page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("action", ["files", "open", "view"])
def test_no_control_acts_before_the_file_has_opened(start, hero, action):
    user, held = start(hero), []
    address = user.page.url
    user.page.goto("about:blank")  # Else a poll of the old page might be the request that is held.
    user.page.route(f"**/api/{action}", lambda route: held.append(route), times=1)
    with user.page.expect_request(f"**/api/{action}"):
        user.page.goto(address)
    usable = """() => [...document.querySelectorAll("button, input, select")]
        .filter((each) => each.checkVisibility() && !each.matches(":disabled, [inert] *")).map((each) => each.id)"""
    assert set(user.page.evaluate(usable)) - {"file"} == {"theme", "help"}
    for keys in ["Control+s", "Control+e", "n", "d", "Delete", "Space", "+"]:
        user.page.keyboard.press(keys)
    until(lambda: user.page.title() is not None and held)[0].continue_()  # Routes run only during a call to the page.
    user.wait()
    assert (user.timeline(), list(hero.parent.iterdir())) == (list(range(8)), [hero])
    expect(user.page.get_by_role("alert")).to_be_hidden()
