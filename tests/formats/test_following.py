"""The studio's edits stay on their pictures when the art changes, or say that they cannot."""

import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from studio_user import boxed, draw_rows, draw_tags, reds, saved

import flipcel as fc
from flipcel.studio.workspace import Workspace

BOX = {"name": "sword", "box": [0, 0, 2, 2]}


def save(art, **edits):
    """Save edits that give frames by today's numbers."""
    workspace = Workspace(art, {})
    file = workspace.files()["first"]
    opened = workspace.open(file)
    workspace.save(file, workspace.view(file, opened["edits"] | edits)["edits"], opened["version"])


@pytest.fixture
def king(tmp_path):
    art = draw_tags(tmp_path / "king.aseprite", Idle=[10, 11], Attack=[20, 21, 22])
    attack = {"name": "Attack", "frames": [2, 3, 4], "ms": [100, 250, 100], "marks": {"hit": [1]}}
    save(art, clips=[attack, {"name": "taunt", "frames": [4, 0]}], boxes=[BOX | {"frames": [3]}])
    return art


@pytest.mark.parametrize(
    ("tags", "hit", "taunt"),
    [
        ({"Idle": [10, 12, 13, 11], "Attack": [20, 21, 22]}, 21, [22, 10]),
        ({"Attack": [20, 21, 22], "Idle": [10, 11]}, 21, [22, 10]),
        ({"Idle": [10, 11], "Attack": [23, 20, 24, 21, 22]}, 21, [22, 10]),
        ({"Idle": [10], "Attack": [21, 22]}, 21, [22, 10]),
        ({"Idle": [11, 10], "Attack": [22, 20, 21]}, 21, [22, 10]),
        ({"Idle": [10, 11], "Attack": [23, 20, 31, 22]}, 31, [22, 10]),
        ({"Idle": [40, 41, 42], "Attack": [30, 31, 32, 33]}, 31, [32, 40]),
        ({"Idle": [10, 11], "Attack": [30, 31, 32], "Spare": [20, 21, 22]}, 31, [32, 10]),
    ],
)
def test_edits_follow_their_tag_and_their_picture_in_it(king, tags, hit, taunt):
    sheet = saved(draw_tags(king, ms=80, **tags))
    attack, place = sheet.clips["Attack"], tags["Attack"].index(hit)
    assert (reds(sheet, "Attack"), attack.marks) == (tags["Attack"], {"hit": (place,)})
    assert [flicks // 705_600 for flicks in attack.flicks] == [250 if each == hit else 80 for each in tags["Attack"]]
    assert (boxed(sheet, "sword"), reds(sheet, "taunt")) == ([hit], taunt)


def test_edits_follow_a_renamed_tag(king):
    sheet = saved(draw_tags(king, Idle=[10, 11, 12], Slash=[20, 21, 22]))
    assert (list(sheet.clips), sheet.clips["Slash"].marks) == (["Idle", "Slash", "taunt"], {"hit": (1,)})


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ({"Idle": [10, 11], "Attack": [20, 22]}, "mark 'hit' was on the frame 1 of 'Attack'"),
        ({"Idle": [10, 11], "Attack": [20, 31, 32, 22]}, "mark 'hit' was on the frame 1 of 'Attack'"),
        ({"Idle": [11], "Attack": [20, 21, 22]}, "clip 'taunt': the picture that was the frame 0 of 'Idle' is gone"),
        ({"Idle": [10, 11]}, "clip 'Attack': the art no longer has this clip"),
        ({"Idle": [10, 11, 20, 21, 22]}, "clip 'Attack': the art no longer has this clip"),
    ],
)
def test_an_edit_that_cannot_follow_says_so(king, tags, message):
    with pytest.raises(fc.FlipcelError, match=rf"king\.aseprite\.flipcel\.json: .*{message}.*flipcel studio"):
        saved(draw_tags(king, **tags))


def test_a_box_on_a_whole_tag_is_on_its_new_frames_too(king):
    save(king, boxes=[BOX | {"frames": [0, 1]}])
    assert boxed(saved(draw_tags(king, Idle=[12, 10, 13], Attack=[20, 21, 22])), "sword") == [12, 10, 13]


def test_frames_with_no_tag_are_followed_by_their_pictures(tmp_path):
    save(art := draw_tags(tmp_path / "loose.aseprite", _=[1, 2, 3]), clips=[{"name": "last", "frames": [2]}])
    assert reds(saved(draw_tags(art, _=[4, 1, 2, 3])), "last") == [3]


@pytest.mark.parametrize("load", [{"cell": [16, 16]}, {"grid": [3, 2]}])
@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ([[1, 2, 3, 7], [4, 5, 6, 8]], [4, 6]),
        ([[7, 1, 2, 3], [8, 4, 5, 6]], [4, 6]),
        ([[1, 2, 3], [7, 8, 9], [4, 5, 16]], [4, 16]),
        ([[1, 2], [3, 4], [5, 6]], [4, 6]),
        ([[11, 12, 13, 17], [14, 15, 16, 18]], [14, 16]),
    ],
)
def test_edits_follow_their_row_and_column(tmp_path, load, rows, wanted):
    art = draw_rows(tmp_path / "hero.png", [1, 2, 3], [4, 5, 6])
    save(art, load=load, clips=[{"name": "walk", "frames": [3, 5]}])
    assert reds(saved(draw_rows(art, *rows)), "walk") == wanted


def test_a_placeholder_row_that_is_drawn_at_last_keeps_its_edits(tmp_path):
    art = draw_rows(tmp_path / "hero.png", [1, 2, 3], [1, 2, 3])
    save(art, load={"cell": [16, 16]}, clips=[{"name": "run", "frames": [3, 5]}])
    assert reds(saved(draw_rows(art, [1, 2, 3], [4, 5, 6])), "run") == [4, 6]


def test_edits_follow_their_strip_in_a_folder(tmp_path):
    draw_rows(tmp_path / "hero" / "run_16x16.png", [1, 2, 3])
    save(tmp_path, clips=[{"name": "run", "marks": {"step": 1}}, {"name": "skid", "frames": [2]}])
    draw_rows(tmp_path / "hero" / "idle_16x16.png", [4, 5])
    assert (reds(saved(tmp_path), "skid"), reds(saved(tmp_path), "run")) == ([3], [1, 2, 3])
    draw_rows(tmp_path / "boss" / "run_16x16.png", [6, 7, 8])  # It has as good a claim to the name.
    assert (reds(saved(tmp_path), "skid"), saved(tmp_path).clips["hero/run"].marks) == ([3], {"step": (1,)})
    assert reds(saved(tmp_path), "run") == [1, 2, 3]


def test_edits_follow_a_renumbered_picture_but_not_a_spare_copy(tmp_path):
    for number in 1, 2, 3:
        draw_rows(tmp_path / f"walk{number}.png", [number])
    save(tmp_path, boxes=[BOX | {"frames": [0, 2]}])
    shutil.move(tmp_path / "walk3.png", tmp_path / "walk4.png")
    shutil.move(tmp_path / "walk1.png", tmp_path / "old.png")
    draw_rows(tmp_path / "walk1.png", [11]), draw_rows(tmp_path / "walk3.png", [9])
    assert boxed(saved(tmp_path), "sword") == [11, 3]


@given(st.lists(st.integers(1, 9), min_size=1, unique=True), st.integers(1, 4), st.integers(0, 8))
def test_a_picture_that_is_still_there_is_always_found(tmp_path_factory, pictures, kept, split):
    art = draw_tags(tmp_path_factory.mktemp("art") / "a.aseprite", A=[1, 2], B=[3, 4])
    save(art, clips=[{"name": "mine", "frames": [kept - 1]}])
    pictures = pictures if kept in pictures else [*pictures, kept]
    own = "A" if kept < 3 else "B"
    draw_tags(art, **{"C": [50] * (split + 1), own: pictures})
    assert reds(saved(art), "mine") == [kept]


def cuts_for(kind, count):
    """Each kind of cut for a strip of `draw_rows`."""
    by_hand = [[16 * cell + cell % 3, cell % 2, 14, 14] for cell in range(count)]
    tight = [[16 * cell + 3, 3, 10, 10] for cell in range(count)]
    return {"cell": {"cell": [16, 16]}, "grid": {"grid": [count, 1]}, "hand": {"rects": by_hand}}.get(
        kind, {"rects": tight}
    )


@pytest.mark.parametrize("seed", range(80))
def test_random_edits_never_slip_when_the_art_and_its_cuts_change_at_random(tmp_path, seed):
    chance, kinds = random.Random(seed), ["cell", "grid", "hand", "tight"]
    pictures = list(range(1, chance.randint(3, 8)))
    art, kind = draw_rows(tmp_path / "hero.png", pictures), chance.choice(kinds)
    frames = [*chance.choices(range(len(pictures)), k=3), 0, 0]
    mine = {"name": "mine", "frames": frames, "marks": {"hit": [1]}}
    save(art, load=cuts_for(kind, len(pictures)), clips=[mine], boxes=[BOX | {"frames": frames[2:3]}])
    wanted, change = [pictures[frame] for frame in frames], chance.choice(["insert", "remove", "shuffle", "redraw"])
    for new in range(20, 20 + chance.randint(1, 2)):
        place = chance.randrange(len(pictures))
        if change == "insert":
            pictures.insert(place, new)
        elif change == "remove" and len(pictures) > 1:
            del pictures[place]
        elif change == "redraw":
            wanted, pictures[place] = [new if each == pictures[place] else each for each in wanted], new
        elif change == "shuffle":
            chance.shuffle(pictures)
    draw_rows(art, pictures)

    def is_right_or_refused():
        try:
            sheet = saved(art)
        except fc.FlipcelError:
            return False
        assert (reds(sheet, "mine"), sheet.clips["mine"].marks, boxed(sheet, "sword")) == (
            wanted,
            {"hit": (1,)},
            [wanted[2]],
        )
        return True

    assert is_right_or_refused() or change == "remove" or (change == "insert" and kind in ("hand", "tight"))
    if set(wanted) <= set(pictures):
        save(art, load=cuts_for(chance.choice(kinds), len(pictures)))
        assert is_right_or_refused()


def test_a_lone_rectangle_does_not_take_the_picture_that_slides_into_it(tmp_path):
    art = draw_rows(tmp_path / "hero.png", [1, 2, 3])
    save(art, load={"rects": [[32, 0, 16, 16]]}, boxes=[BOX | {"frames": [0]}])
    assert boxed(saved(draw_rows(art, [1, 2, 7])), "sword") == [7]
    with pytest.raises(fc.FlipcelError, match="the picture that was the frame 0 is gone"):
        saved(draw_rows(art, [1, 9, 2, 3]))


@pytest.mark.parametrize("shape", [lambda reds: [reds], lambda reds: [[red] for red in reds]], ids=["row", "column"])
def test_a_retimed_strip_gains_new_frames_with_their_neighbour_s_time(tmp_path, shape):
    art = draw_rows(tmp_path / "hero.png", *shape([1, 2, 3]))
    save(art, load={"cell": [16, 16]}, clips=[{"name": "run", "frames": [0, 1, 2], "ms": [10, 20, 30]}])
    sheet = saved(draw_rows(art, *shape([1, 2, 8, 3, 9])))
    assert reds(sheet, "run") == [1, 2, 8, 3, 9]
    assert [flicks // 705_600 for flicks in sheet.clips["run"].flicks] == [10, 20, 20, 30, 30]


def enlarge(art, factor):
    with Image.open(art) as image:
        image.resize([round(side * factor) for side in image.size], Image.Resampling.NEAREST).save(art)


@pytest.mark.parametrize("factor", [1.25, 1.5, 2])
@pytest.mark.parametrize("load", [{"cell": [16, 16]}, {"rects": [[3, 3, 10, 10], [19, 3, 10, 10]]}])
def test_cuts_that_no_longer_fit_are_an_error_until_they_are_saved_again(tmp_path, load, factor):
    save(art := draw_rows(tmp_path / "pack" / "hero.png", [10, 11, 12, 13], [20, 21, 22, 23]), load=load)
    enlarge(art, factor)
    for opening in (saved, lambda art: fc.load(art.parent)):
        with pytest.raises(fc.FlipcelError, match=r"hero\.png\.flipcel\.json: .* saved cuts now miss"):
            opening(art)
    workspace = Workspace(art, {})
    edits = workspace.open(art.name)["edits"]
    assert "saved cuts" in workspace.view(art.name, edits)["problems"][0]
    assert not workspace.view(art.name, edits | {"load": {"grid": [4, 2]}})["problems"]
    save(art)
    assert len(saved(art)) > 1


def test_frames_that_come_to_touch_keep_their_cuts(tmp_path):
    save(art := draw_rows(tmp_path / "hero.png", [10, 11, 12, 13]), load={"cell": [16, 16]})
    with Image.open(draw_rows(art, [10, 11, 12, 13, 14])) as image:
        image.paste((255, 0, 0, 255), (8, 8, 24, 9))
        image.save(art)
    assert len(saved(art)) == 5
