"""In Chromium: edits stay on their pictures as the art changes, can be mended, and are never lost to another tab."""

import json

import pytest
from PIL import Image
from playwright.sync_api import expect
from studio_user import User, boxed, draw_rows, draw_tags, reds, saved
from support import until

import flipcel as fc


def cards(user):
    return user.page.locator("#places .number")


@pytest.fixture
def king(start, tmp_path):
    """A user who has marked the second frame of the tag Attack, and saved."""
    art = draw_tags(tmp_path / "king.aseprite", Idle=[10, 11], Run=[30, 31], Attack=[20, 21, 22])
    user = start(art)
    user.open_clip("Attack")
    user.click("Place 1: frame 5")
    user.enter("Marks", "hit")
    user.save()
    return user, art


def test_a_mark_follows_its_tag(king):
    user, art = king
    draw_tags(art, Idle=[10, 11, 12, 13], Run=[30, 31], Attack=[20, 21, 22, 23])
    expect(cards(user)).to_have_text(["6", "7", "8", "9"])
    expect(user.page.locator("#places .marks")).to_have_text(["", "hit", "", ""])
    user.sees([21, 40, 200, 255])
    expect(user.page.locator("#saved-state")).to_contain_text("Saved in")
    assert (reds(saved(art), "Attack"), saved(art).clips["Attack"].marks) == ([20, 21, 22, 23], {"hit": (1,)})


def test_edits_follow_their_file_when_a_strip_joins_the_folder(start, tmp_path):
    draw_rows(tmp_path / "run_16x16.png", [1, 2, 3])
    user = start(tmp_path)
    user.choose("Boxes change on", "On this frame")
    user.click("New box")
    user.click("New clip")
    user.enter("Add frames", "2, 1")
    user.save()
    draw_rows(tmp_path / "idle_16x16.png", [4, 5])
    expect(cards(user)).to_have_text(["4", "3"])
    assert (reds(saved(tmp_path), "clip"), boxed(saved(tmp_path), "box")) == ([3, 2], [1])


def test_edits_follow_their_row_and_column_when_a_grid_gains_a_column(start, tmp_path):
    user = start(art := draw_rows(tmp_path / "hero.png", [1, 2, 3, 4], [5, 6, 7, 8]))
    user.pick(4, 6)
    user.save()
    user.pick(7)
    draw_rows(art, [1, 2, 3, 4, 9], [5, 6, 7, 8, 10])
    expect(cards(user)).to_have_text(["5", "7", "8"])
    assert reds(saved(art), "clip") == [5, 7]
    user.press("Control+z")
    assert user.timeline() == [5, 7]


def test_a_clip_that_loses_frames_is_mended_and_keeps_the_rest(start, tmp_path):
    user = start(art := draw_rows(tmp_path / "hero.png", [1, 2, 3, 4], [5, 6, 7, 8]))
    user.pick(3, 0, 7)
    user.enter("Milliseconds at place 0", 70)
    user.enter("Milliseconds at place 1", 90)
    user.save()
    draw_rows(art, [1, 2, 3], [5, 6, 7])
    alert = user.page.get_by_role("alert")
    expect(alert).to_contain_text("the frame at row 0, column 3 is gone")
    assert user.timeline() == [0]
    user.click("Save")
    user.is_told("Not saved")
    alert.get_by_role("button", name="Choose another frame").first.click()
    user.pick(2)
    user.click("Leave it out")
    expect(alert).to_be_hidden()
    user.save()
    assert (reds(saved(art), "clip"), saved(art).clips["clip"].duration) == ([3, 1], 0.16)


def test_a_lost_mark_comes_back_with_its_picture_or_is_given_another(king):
    user, art = king
    alert = user.page.get_by_role("alert")
    user.enter("Repeat", 2)
    draw_tags(art, Idle=[10, 11], Attack=[20, 22])
    expect(alert).to_contain_text("mark 'hit' was on the frame 1 of 'Attack'")
    draw_tags(art, Attack=[20, 21, 22])
    expect(user.page.locator("#places .marks")).to_have_text(["", "hit", ""])
    draw_tags(art, Attack=[22, 20])
    user.click("Choose another frame")
    user.pick(0)
    user.save()
    assert (saved(art).clips["Attack"].marks, saved(art).clips["Attack"].repeat) == ({"hit": (0,)}, 2)


def test_the_edits_of_a_tag_that_is_gone_can_go_to_another(king):
    user, art = king
    draw_tags(art, Idle=[10, 11], Slash=[40, 41])
    expect(user.page.get_by_role("alert")).to_contain_text("the art no longer has this clip")
    user.enter("Clip", "Slash")
    user.save()
    assert saved(art).clips["Slash"].marks == {"hit": (1,)}


def test_a_file_of_version_1_is_saved_once_and_then_follows(start, tmp_path):
    art = draw_tags(tmp_path / "king.aseprite", Idle=[10], Attack=[20, 21])
    clips = [{"name": "Attack", "frames": [1, 2], "ms": 100, "marks": {"hit": [1]}}]
    file = tmp_path / "king.aseprite.flipcel.json"
    file.write_text(json.dumps({"flipcel_studio": 1, "art": art.name, "clips": clips}))
    user = start(art)
    user.is_told("Save once")
    user.click("Save")
    user.is_told("Saved.")
    assert json.loads(file.read_text())["clips"] == [{"name": "Attack", "marks": {"hit": [1]}}]
    assert reds(saved(draw_tags(art, Idle=[10, 11], Attack=[20, 21])), "Attack") == [20, 21]


def test_each_tab_keeps_its_own_unsaved_edits(start, hero):
    second = start(hero)
    first = User(second.page.context.new_page(), second.port)
    first.pick(1)
    second.page.reload()
    second.wait()
    assert second.timeline() == list(range(8))
    second.pick(2, 3)
    for user, frames in (first, [1]), (second, [2, 3]):
        user.page.reload()
        user.wait()
        assert user.timeline() == frames
    first.page.close()


def make_clip(user, name, *frames):
    user.click("New clip")
    user.enter("Clip", name)
    user.pick(*frames)


def test_two_tabs_keep_each_other_s_clips_and_name_a_clash(start, hero):
    first = start(hero)
    second = User(first.page.context.new_page(), first.port)
    make_clip(first, "walk", 0, 1), make_clip(second, "jump", 2, 3)
    first.save(), second.save()
    first.is_told("clip jump is new")
    assert (saved(hero).clips["walk"].frames, saved(hero).clips["jump"].frames) == ([0, 1], [2, 3])
    second.open_clip("walk")
    first.pick(4), second.pick(5), second.click("New box")
    first.save()
    second.click("Save")
    expect(second.page.get_by_role("dialog")).to_contain_text("both changed clip 'walk'.")
    second.click("Keep both")
    first.is_told("clip walk 2 is new, box box is new")
    declared = {name: clip.frames for name, clip in saved(hero).clips.items() if not clip.inferred}
    assert declared == {"walk": [0, 1, 4], "walk 2": [0, 1, 5], "jump": [2, 3]}
    second.page.close()


def test_a_closed_tab_s_old_draft_undoes_no_newer_save(start, hero):
    user = start(hero)
    closed = User(user.page.context.new_page(), user.port)
    make_clip(closed, "draft", 1)
    closed.page.close()
    make_clip(user, "newer", 2, 3)
    user.enter("Pivot y", 13)
    user.save()
    until(lambda: user.page.evaluate("async () => (await navigator.locks.query()).held.length === 1"))
    user.page.reload()
    user.wait()
    assert user.timeline() == [1]
    user.save()
    sheet = saved(hero)
    assert (sheet.clips["draft"].frames, sheet.clips["newer"].frames, sheet[0].pivot) == ([1], [2, 3], (8, 13))


def mark_and_box(user, frame):
    user.click(f"Place {frame}: frame {frame}")
    user.enter("Marks", "hit")
    user.choose("Boxes change on", "On this frame")
    user.click("New box")
    user.save()


def marked(sheet):
    clip = sheet.default_clip
    return [reds(sheet, clip.name)[place] for place in clip.marks["hit"]]


def test_edits_on_rectangles_follow_their_picture_or_ask_to_be_mended(start, tmp_path):
    user = start(art := draw_rows(tmp_path / "hero.png", [1, 2, 3, 4]))
    user.press("r")
    for cell in range(4):
        user.drag(user.on_sheet(16 * cell + cell % 3, 1), user.on_sheet(16 * cell + 14, 14 + cell % 2))
    user.press("v")
    mark_and_box(user, 3)
    draw_rows(art, [1, 8, 9, 2, 3, 4])
    alert = user.page.get_by_role("alert")
    expect(alert.get_by_role("button", name="Choose another frame").first).to_be_visible()
    with pytest.raises(fc.FlipcelError, match="is gone; mend it in flipcel studio"):
        saved(art)
    user.click("Detect")
    expect(alert).to_be_hidden()
    expect(user.page.locator("#saved-state")).to_have_text("Unsaved edits")
    user.save()
    assert (marked(saved(art)), boxed(saved(art), "box")) == ([4], [4])


def test_edits_follow_a_grid_whose_columns_are_typed_anew_and_a_retimed_strip_grows(start, tmp_path):
    user = start(art := draw_rows(tmp_path / "hero.png", [1, 2, 3, 4]))
    user.enter("FPS", 5)
    mark_and_box(user, 3)
    user.choose("Cut by", "Columns and rows")
    draw_rows(art, [1, 8, 9, 2, 3, 4])
    expect(user.page.locator("#facts")).to_contain_text("96 \N{MULTIPLICATION SIGN} 16")
    assert (marked(saved(art)), saved(art).default_clip.duration) == ([4], 1.2)
    user.enter("Columns", 2), user.enter("Columns", 6)
    expect(user.page.locator("#places .marks")).to_have_text([""] * 5 + ["hit"])
    user.save()
    assert (reds(saved(art), "row0"), marked(saved(art)), boxed(saved(art), "box")) == ([1, 8, 9, 2, 3, 4], [4], [4])


def test_an_open_page_follows_tags_that_are_renamed_added_and_removed(king):
    user, art = king
    draw_tags(art, Jump=[40], Slash=[20, 21, 22], Idle=[10, 11])
    expect(user.page.locator("#clips strong")).to_contain_text(["Jump", "Slash", "Idle"])
    user.open_clip("Slash")
    expect(user.page.locator("#places .marks")).to_have_text(["", "hit", ""])
    expect(user.page.get_by_role("alert")).to_be_hidden()
    assert (list(saved(art).clips), saved(art).clips["Slash"].marks) == (["Jump", "Slash", "Idle"], {"hit": (1,)})


def test_the_header_does_not_say_saved_once_the_file_is_gone(king):
    user, art = king
    art.with_name("king.aseprite.flipcel.json").unlink()
    expect(user.page.locator("#saved-state")).to_have_text("Unsaved edits")
    user.page.reload()
    user.wait()
    user.save()
    assert saved(art).clips["Attack"].marks == {"hit": (1,)}


def test_cuts_that_no_longer_fit_are_shown_until_they_are_mended(start, tmp_path):
    user = start(art := draw_rows(tmp_path / "hero.png", [1, 2, 3, 4]), cell=(16, 16))
    user.save()
    with Image.open(art) as image:
        image.resize((96, 24), Image.Resampling.NEAREST).save(art)
    expect(user.page.locator("#problems")).to_contain_text("the saved cuts now miss its art")
    user.click("Detect")
    expect(user.page.locator("#problems")).to_be_hidden()
    user.save()
    assert [frame.size for frame in saved(art)] == [(24, 24)] * 4
