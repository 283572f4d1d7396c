"""In Chromium: finding one's way in a downloaded pack, and opening what is in it."""

import base64

import pytest
from playwright.sync_api import expect
from sprite_files import ase
from studio_user import color_of, draw_rows, draw_sheet, reds, saved
from support import solid

import flipcel as fc
from flipcel.formats.images.bare import detect
from flipcel.formats.layouts import LAYOUTS


def sizes(sheet, clip):
    return [sheet[number].size for number in sheet.clips[clip].frames]


def test_a_folder_uses_the_cuts_that_were_saved_for_one_of_its_strips(start, tmp_path):
    draw_sheet(tmp_path / "idle_16x16.png", rows=1), draw_sheet(tmp_path / "run_32x16.png", rows=1)
    user = start(tmp_path)
    user.choose("File", "run_32x16.png")
    user.enter("Cell width", 16)
    user.save()
    user.choose("File", f"All of {tmp_path.name}")
    user.open_clip("run")
    assert user.timeline() == [4, 5, 6, 7]
    assert sizes(fc.load(tmp_path), "run") == [(16, 16)] * 4


def test_a_folder_shows_the_rest_and_a_way_to_cut_a_doubtful_image(start, tmp_path, monkeypatch):
    draw_sheet(tmp_path / "idle_16x16.png", rows=1), draw_sheet(tmp_path / "run_16x16.png", rows=1)
    draw_sheet(tmp_path / "odd.png", columns=3, rows=1)

    def unsure(page, options, path, *others):
        if path.name == "odd.png":
            raise fc.FlipcelError("it could be cut in two ways")
        return detect(page, options, path, *others)

    monkeypatch.setattr("flipcel.formats.images.bare.detect", unsure)
    (tmp_path / "torn.png").write_bytes((tmp_path / "odd.png").read_bytes()[:60])
    user = start(tmp_path)
    alert = user.page.get_by_role("alert")
    expect(user.page.locator("#clips strong")).to_have_text(["idle", "odd", "run"])
    expect(alert).to_contain_text("torn.png")
    (tmp_path / "torn.png").unlink()
    with pytest.warns(UserWarning, match="odd.png stays one frame, since it could be cut in two ways"):
        assert [len(clip.frames) for clip in fc.load(tmp_path).clips.values()] == [4, 1, 4]
    user.click("Cut odd.png")
    user.enter("Cell width", 24)
    user.save()
    user.choose("File", f"All of {tmp_path.name}")
    expect(alert).to_be_hidden()
    assert sizes(fc.load(tmp_path), "odd") == [(24, 16)] * 2


def test_each_character_and_action_of_a_deep_pack_can_be_found(start, tmp_path):
    for who in "Adventurer", "Soldier":
        for pose in "walk1", "walk2", "climb1", "climb2", "swim1", "swim2", "duck", "idle":
            draw_rows(tmp_path / "PNG" / who / "Poses" / f"{who.lower()}_{pose}.png", [1])
    user = start(tmp_path)
    names = user.page.locator("#clips strong")
    assert names.evaluate_all("all => all.filter((name) => name.scrollWidth > name.clientWidth)") == []
    user.field("Find a clip").fill("sold duck")
    expect(names).to_have_text(["PNG/Soldier/Poses/soldier_duck"])
    user.open_clip("soldier_duck")
    assert user.timeline() == [10]
    user.choose("File", "All of Soldier")
    expect(names).to_contain_text(["Poses/soldier_climb", "Poses/soldier_swim", "Poses/soldier_walk"])
    draw_sheet(tmp_path / "PNG" / "new.png")
    user.choose("File", "new.png")
    assert user.timeline() == list(range(8))


def test_a_backdrop_layer_can_be_hidden(start, tmp_path):
    layers = [ase.layer("backdrop"), ase.layer("king", kind=1), ase.layer("body", level=1)]
    cels = [ase.cel(solid(16, 16, (9, 9, 9, 255))), ase.cel(solid(4, 4, color_of(1)), layer=2, x=6, y=6)]
    (art := tmp_path / "king.aseprite").write_bytes(ase.file((16, 16), layers + cels))
    user = start(art)
    user.sees([9, 9, 9, 255], 0, 0)
    user.field("backdrop").uncheck()
    user.sees([0, 0, 0, 0], 0, 0)
    user.field("king/body").click()
    user.is_told("At least one layer")
    user.save()
    assert saved(art)[0].bounds == (6, 6, 4, 4)
    art.write_bytes(ase.file((16, 16), [ase.layer("renamed"), cels[0]]))
    expect(user.page.get_by_role("alert")).to_contain_text("no layer 'king/body'")
    user.field("renamed").check()
    expect(user.page.get_by_role("alert")).to_be_hidden()


def test_a_well_known_layout_can_be_chosen(start, tmp_path):
    user = start(art := draw_sheet(tmp_path / "villager.png", columns=3, rows=4))
    assert user.page.locator("#cut-by optgroup option").evaluate_all("all => all.map((o) => o.value)") == [*LAYOUTS]
    user.choose("Cut by", "RPG Maker VX, MV, MZ")
    user.open_clip("walk_left")
    user.enter("FPS", 4)
    user.save()
    wanted = fc.load(art, layout="rpgmaker")
    wanted.add_clip("walk_left", fps=4)
    assert dict(saved(art).clips) == dict(wanted.clips)


def drop(user, *paths):
    files = {path.name: base64.b64encode(path.read_bytes()).decode() for path in paths}
    script = """(files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, data] of Object.entries(files)) {
            dataTransfer.items.add(new File([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))], name));
        }
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    user.page.evaluate(script, files)


@pytest.mark.filterwarnings("ignore:.*cannot hold")
def test_a_dropped_file_opens_and_replaces_nothing(start, hero, tmp_path_factory):
    elsewhere, before = tmp_path_factory.mktemp("elsewhere"), hero.read_bytes()
    user = start(hero)
    cards = user.page.locator("#places .number")
    drop(user, draw_sheet(hero.with_name("near.png"), rows=1))
    expect(cards).to_have_count(4)
    drop(user, draw_sheet(elsewhere / "hero.png", rows=3))
    user.is_told("Opened a copy, .flipcel-dropped/hero/hero.png")
    expect(cards).to_have_count(12)
    atlas, image = fc.save(fc.Sheet([solid(4, 4)] * 2), elsewhere / "hero.xml", format="sparrow", force=True)
    drop(user, atlas)
    user.is_told("hero.xml needs 'hero.png'; select both files, and drop them together")
    drop(user, atlas, image)
    user.is_told("Opened a copy, .flipcel-dropped/hero 2/hero.xml")
    expect(cards).to_have_count(2)
    (elsewhere / "notes.png").write_text("hello")
    drop(user, elsewhere / "notes.png")
    user.is_told("notes.png: not an image")
    assert sorted(path.name for path in hero.parent.iterdir()) == [".flipcel-dropped", "hero.png", "near.png"]
    assert sorted(path.name for path in (hero.parent / ".flipcel-dropped").iterdir()) == ["hero", "hero 2"]
    assert hero.read_bytes() == before


def test_a_dropped_file_joins_a_pack_only_when_asked_and_renames_nothing(start, tmp_path, tmp_path_factory):
    draw_rows(tmp_path / "Frog" / "Run.png", [1, 2, 3]), draw_rows(tmp_path / "Frog" / "Idle.png", [4, 5])
    user = start(tmp_path)
    drop(user, draw_rows(tmp_path_factory.mktemp("elsewhere") / "runner.png", [6, 7, 8, 9]))
    user.is_told("no part of the folder")
    user.enter("FPS", 4)
    user.save()
    assert list(fc.load(tmp_path).clips) == ["Idle", "Run"]
    user.click(f"Add to {tmp_path.name}")
    user.is_told("Added to the folder, as runner/runner.png")
    user.choose("File", f"All of {tmp_path.name}")
    expect(user.page.locator("#clips strong")).to_have_text(["Idle", "Run", "runner"])
    assert (reds(fc.load(tmp_path), "Run"), fc.load(tmp_path).clips["runner"].duration) == ([1, 2, 3], 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Frog", "runner"]


def test_cutting_one_picture_leaves_a_pack_s_actions_and_its_lone_pictures_export(start, tmp_path):
    for red, pose in enumerate(["walk1", "walk2", "climb1", "climb2", "duck"], 1):
        draw_rows(tmp_path / "Poses" / f"soldier_{pose}.png", [red])
    draw_sheet(tmp_path / "soldier_tilesheet.png")
    user = start(tmp_path)
    user.open_clip("soldier_walk")
    user.enter("FPS", 4)
    user.save()
    before = user.page.locator("#clips strong").all_text_contents()
    user.choose("File", "soldier_tilesheet.png")
    user.enter("Cell width", 32)
    user.save()
    user.choose("File", f"All of {tmp_path.name}")
    expect(user.page.locator("#clips strong")).to_have_text(before)
    sheet = saved(tmp_path)
    assert (reds(sheet, "soldier_walk"), sheet.clip().duration) == ([1, 2], 0.5)
    assert sizes(sheet, "soldier_tilesheet") == [(32, 16)] * 4
    user.open_clip("soldier_duck")
    assert fc.load(user.export("Animated PNG").path())[0].trimmed[0, 0, 0] == 5
