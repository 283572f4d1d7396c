"""Aseprite's JSON from its batch options, named as its exporter names frames."""

import pytest
from sprite_files import aseprite_json, write_atlas

import flipcel as fc


def named(stem, numbers, ending=".aseprite"):
    return [f"{stem}{number}{ending}" for number in (range(numbers) if isinstance(numbers, int) else numbers)]


def load(folder, names, tags, **meta):
    return fc.load(write_atlas(folder, "a.json", aseprite_json(names, tags, **meta)))


TWO = [("idle", 0, 1), ("run", 2, 4)]
PLAIN = {"idle": [0, 1], "run": [2, 3, 4]}
CAT_AND_DOG = named("cat ", 5) + named("dog ", 3)
CASES = {
    "a whole timeline": (named("cat ", 5), TWO, PLAIN),
    "numbered from 1": (named("", range(1, 6), ""), TWO, PLAIN),
    "numbered in each tag": (named("", [0, 1, 0, 1, 2], ""), TWO, PLAIN),
    "named by tag, some nested": (
        ["all0", "idle0", "idle1", "all3"],
        [("all", 0, 3), ("idle", 1, 2)],
        {"all": [0, 1, 2, 3], "idle": [1, 2]},
    ),
    "keys sorted as text": (sorted(named("cat ", 12)), [("a", 1, 2), ("b", 9, 11)], {"a": [1, 4], "b": [11, 2, 3]}),
    "a title that is a tag": (named("run ", 5), TWO, PLAIN),
    "one key for all": (["cat2"] * 5, TWO, PLAIN),
    "a key a tag": (["idle"] * 2 + ["run"] * 3, TWO, PLAIN),
    "two sprites": (CAT_AND_DOG, [*TWO, ("bark", 0, 2)], PLAIN | {"bark": [5, 6, 7]}),
    "two sprites with like tags": (CAT_AND_DOG, [*TWO, ("idle", 1, 2)], PLAIN | {"idle 2": [6, 7]}),
    "a tag each": (CAT_AND_DOG, [("a", 0, 4), ("b", 0, 2)], {"a": [0, 1, 2, 3, 4], "b": [5, 6, 7]}),
    "the first has no tags": (CAT_AND_DOG, [("bark", 1, 2)], {"bark": [6, 7]}),
    "the second has no tags": (CAT_AND_DOG, TWO, PLAIN),
    "titles in the tags": (CAT_AND_DOG, [("cat_a", 0, 0), ("dog_a", 1, 1)], {"cat_a": [0], "dog_a": [6]}),
    "a still among them": (["bone1.aseprite", *named("cat ", 5)], TWO, {"idle": [1, 2], "run": [3, 4, 5]}),
    "two sprites with one key each": (["cat"] * 5 + ["dog"] * 3, [*TWO, ("bark", 0, 2)], PLAIN | {"bark": [5, 6, 7]}),
    "split tags, less untagged frames": (
        named("cat #idle ", 2) + named("cat #run ", 2),
        [("idle", 1, 2), ("run", 5, 6)],
        {"idle": [0, 1], "run": [2, 3]},
    ),
    "split tags that overlap": (
        [*named("cat #all ", 3), "cat #hit.aseprite"],
        [("all", 0, 2), ("hit", 1, 1)],
        {"all": [0, 1, 2], "hit": [3]},
    ),
    "split tags of two sprites": (
        named("cat #run ", 2) + named("dog #run ", 2),
        [("run", 0, 1), ("run", 0, 1)],
        {"run": [0, 1], "run 2": [2, 3]},
    ),
    "split tags under a format": (
        named("idle_", 2, "") + named("idle_long_", 2, ""),
        [("idle", 1, 2), ("idle_long", 5, 6)],
        {"idle": [0, 1], "idle_long": [2, 3]},
    ),
    "one tag": (named("cat #run ", 3), TWO, {"run": [0, 1, 2]}),
    "one tag, numbered on the timeline": (named("cat ", [2, 3, 4]), TWO, {"run": [0, 1, 2]}),
    "one tag, known by its length": (named("cat ", 3), TWO, {"run": [0, 1, 2]}),
    "one of two like tags": (named("cat ", 2), [("idle", 0, 1), ("run", 2, 3)], {"cat": [0, 1]}),
    "empty frames left out": (named("cat ", [1, 2, 4]), TWO, {"idle": [0], "run": [1, 2]}),
    "the last frame left out": (named("cat ", 4), TWO, {"idle": [0, 1], "run": [2, 3]}),
    "empty frames left out of named tags": (["idle0", "run0", "run2"], TWO, {"idle": [0], "run": [1, 2]}),
    "split layers": (
        named("cat (body) ", 2) + named("cat (hat) ", [1]),
        [("idle", 0, 1)],
        {"idle": [0, 1], "body/idle": [0, 1], "hat/idle": [2]},
    ),
    "split layers and tags": (
        named("cat (body) #run ", 3) + named("cat (hat) #run ", 3),
        TWO,
        {"run": [0, 1, 2], "body/run": [0, 1, 2], "hat/run": [3, 4, 5]},
    ),
}


@pytest.mark.parametrize(("names", "tags", "clips"), CASES.values(), ids=CASES)
def test_each_tag_plays_its_own_frames(tmp_path, names, tags, clips):
    sheet = load(tmp_path, names, tags)
    assert {name: clip.frames for name, clip in sheet.clips.items()} == clips
    assert [frame.name for frame in sheet] == names


def test_tags_that_could_be_either_sprites_are_refused(tmp_path):
    with pytest.raises(fc.FlipcelError, match=r"2 sprites.*'idle'.*--tagname-format"):
        load(tmp_path, named("cat ", 5) + named("dog ", 5), TWO)


def box(name, *keys):
    return {"name": name, "keys": [{"frame": at, "bounds": {"x": x, "y": 0, "w": 1, "h": 1}} for at, x in keys]}


@pytest.mark.parametrize(
    ("names", "slices", "lefts"),
    [
        (named("cat ", [0, 3, 4]), [box("hit", (0, 5), (3, 6))], [[5], [6], [6]]),
        (named("cat #run ", 3), [box("hit", (0, 5), (3, 6))], [[5], [6], [6]]),
        (CAT_AND_DOG, [box("hit", (4, 5)), box("tail", (0, 9)), box("hit", (1, 6))], [[]] * 4 + [[5], [], [6], [6]]),
    ],
)
def test_slices_stay_on_their_own_frames(tmp_path, names, slices, lefts):
    sheet = load(tmp_path, names, TWO, slices=slices)
    assert [[each[0] for each in frame.boxes.values()] for frame in sheet] == lefts


def test_user_data_of_several_lines(tmp_path):
    text = aseprite_json(named("cat ", 5), TWO).replace('"from": 0', '"data": "one\n\ttwo", "from": 0')
    assert fc.load(write_atlas(tmp_path, "a.json", text)).clips["idle"].data == {"text": "one\n\ttwo"}
