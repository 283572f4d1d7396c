"""In Chromium: slips that must do no harm, and the tools that line frames up."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from studio_user import draw_sheet, draw_tags, saved

import flipcel as fc


@pytest.fixture
def uneven(tmp_path):
    """Three figures of unlike sizes, each at a place of its own in a 20 px cell."""
    pixels = np.zeros((20, 60, 4), np.uint8)
    for x, y, width, height in (4, 4, 6, 10), (28, 3, 8, 14), (45, 8, 4, 8):
        pixels[y : y + height, x : x + width] = 200, 40, 40, 255
    Image.fromarray(pixels).save(tmp_path / "uneven_20x20.png")
    return tmp_path / "uneven_20x20.png"


def on_stage(sheet, clip=None):
    """The (left, top, right, bottom) of the art at each place of a clip, as a game draws it."""
    stage, edges = fc.Stage(60, 60), []
    stage.add(sheet, clip, x=30, y=30)
    for _ in sheet.clip(clip).frames:
        rows, columns = np.nonzero(stage.render()[:, :, 0] == 200)
        edges.append((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
        stage.advance(0.1)
    return edges


def test_shortcuts_work_after_a_dropdown_and_leave_it_alone(start, hero):
    user = start(hero)
    user.pick(0, 1, 2)
    for label, option in ("Put the pivot at", "Feet"), ("Direction", "Ping-pong"):
        user.page.get_by_role("combobox", name=label).focus()
        user.choose(label, option)
        before = user.page.inner_text("#place-title")
        for keys in "ArrowRight", "t", "r":
            user.press(keys)
        expect(user.page.locator("#place-title")).not_to_have_text(before)
        expect(user.field("Drag rectangles")).to_have_attribute("aria-pressed", "true")
        user.press("v")
    user.save()
    assert (saved(hero)[0].pivot, saved(hero).clips["clip"].direction) == ((8, 13), "pingpong")


def test_loose_rectangles_give_level_feet_and_keep_their_boxes(start, uneven):
    user = start(uneven)
    user.press("r")
    for corner, end in ((1, 1), (13, 19)), ((22, 2), (38, 18)), ((41, 3), (56, 17)):
        user.drag(user.on_sheet(*corner), user.on_sheet(*end))
    user.click("New box")
    user.choose("Put the pivot at", "Feet")
    user.save()
    sheet = saved(uneven)
    assert {((left + right) / 2, bottom) for left, _, right, bottom in on_stage(sheet)} == {(30, 30)}
    corners = [np.add(rect[:2], frame.boxes["box"][:2]) for rect, frame in zip(sheet.slicing.rects, sheet, strict=True)]
    assert np.array_equal(corners, np.add([(1, 1), (22, 2), (41, 3)], corners[0] - 1))


def test_a_rectangle_has_fields_eight_handles_and_a_fit(start, uneven):
    user = start(uneven)
    user.press("r")
    user.drag(user.on_sheet(2, 2), user.on_sheet(14, 16))
    user.drag(user.on_sheet(2, 2), user.on_sheet(1, 3))
    user.drag(user.on_sheet(14, 9.5), user.on_sheet(16, 12))
    user.enter("Rectangle height", 15)
    user.drag(user.on_sheet(22, 1), user.on_sheet(39, 19))
    user.click("Fit to its art")
    expect(user.field("Rectangle x")).to_have_value("28")
    expect(user.page.locator("#sheet-rect i")).to_have_count(8)
    user.save()
    assert list(saved(uneven).slicing.rects) == [(1, 3, 15, 15), (28, 3, 8, 14), (40, 0, 20, 20)]


@pytest.mark.parametrize(("by", "down"), [("Feet", 1), ("Centre", 0.5)])
def test_a_clip_is_lined_up_in_one_step(start, uneven, by, down):
    user = start(uneven)
    user.choose("Line up the frames by", by)
    user.save()
    edges = on_stage(saved(uneven), "row0")
    assert edges[0] == on_stage(fc.load(uneven))[0]
    assert len({((left + right) / 2, top + (bottom - top) * down) for left, top, right, bottom in edges}) == 1


def test_feet_are_where_the_art_stands_and_messages_leave_the_problems_clear(start, tmp_path):
    pixels = np.full((60, 80, 4), 200, np.uint8)
    pixels[10:28, 20:30] = pixels[10:14, 30:50] = 255
    Image.fromarray(pixels).save(art := tmp_path / "king.png")
    user = start(art, grid=(1, 1))
    user.choose("Put the pivot at", "Feet")
    user.save()
    assert saved(art)[0].pivot == (25, 28)
    user.enter("Columns", 500)
    user.click("Save")
    user.is_told("does not fit")
    banner, message = (user.page.locator(each).bounding_box() for each in ("#problems", "#toast"))
    assert message["y"] > banner["y"] + banner["height"]


def test_an_export_says_beforehand_what_it_would_leave_out(start, hero):
    user = start(hero)
    user.enter("FPS", 60)
    user.click("Export")
    expect(user.page.get_by_role("dialog")).to_contain_text("A GIF shows at most 50 frames a second")
    user.choose("Format", "Phaser")
    expect(user.page.get_by_role("dialog")).to_contain_text("This format cannot hold clips.")
    user.click("Cancel")


def test_thumbnails_of_a_clip_share_one_scale(start, uneven):
    user = start(uneven, rects=[(4, 4, 6, 10), (28, 3, 8, 14), (45, 8, 4, 8)])
    count = "(it) => it.getContext('2d').getImageData(0, 0, 72, 72).data.filter((v, at) => at % 4 === 3 && v).length"
    areas = user.page.locator("#places canvas").evaluate_all(f"all => all.map({count})")
    assert areas == [25 * area for area in (60, 112, 32)]


def test_delete_twice_removes_one_rectangle_and_nothing_else(start, hero):
    user = start(hero, rects=[(0, 0, 16, 16), (16, 0, 16, 16), (32, 0, 16, 16)])
    user.pick(1, 2)
    user.press("r")
    user.pick(0)
    user.press("Delete"), user.press("Delete")
    assert user.timeline() == [0, 1]


def test_the_last_card_of_a_tag_stays(start, tmp_path):
    user = start(draw_tags(tmp_path / "king.aseprite", Idle=[1, 2]))
    user.press("Delete"), user.press("Delete")
    user.is_told("keeps at least one frame")
    assert user.timeline() == [1]


def test_slips_get_a_clear_message_and_change_nothing(start, hero):
    user = start(hero)
    user.pick(0, 1)
    user.click("New box"), user.click("New box")
    user.enter("Name of box box2", "box")
    user.is_told("There is already a box named box")
    expect(user.field("Name of box box2")).to_have_value("box2")
    user.enter("Repeat", 10**12)
    user.is_told("less than 73 days")
    expect(user.field("Repeat")).to_be_enabled()
    expect(user.field("Repeat")).to_have_value("")
    user.save()
    assert (sorted(saved(hero)[0].boxes), saved(hero).clips["clip"].repeat) == (["box", "box2"], None)
    user.click("New clip"), user.click("Export"), user.click("Download")
    user.is_told("The clip clip2 has no frames")


def test_a_mixed_rate_is_not_an_error(start, hero):
    user = start(hero)
    user.enter("FPS", 20)
    user.enter("Milliseconds at place 0", 300)
    expect(user.field("FPS")).to_have_attribute("placeholder", "mixed")
    expect(user.page.locator("#fps:invalid")).to_have_count(0)


def test_clearing_a_colour_clears_the_sheets_own_ground(start, tmp_path):
    user = start(art := draw_sheet(tmp_path / "hero.png", ground=(0, 128, 128, 255)))
    user.field("Clear a colour").check()
    user.sees([0, 0, 0, 0], 0, 0)
    user.save()
    assert saved(art).slicing.key == (0, 128, 128, 255)


def test_margin_and_spacing_can_differ_across_and_down(start, hero):
    user = start(hero)
    user.enter("Margin y", 16)
    user.enter("Spacing y", 0)
    user.enter("Spacing", 8)
    user.save()
    assert list(saved(hero).slicing.rects) == [(0, 16, 16, 16), (24, 16, 16, 16), (48, 16, 16, 16)]
