import numpy as np
import pytest
from PIL import Image
from support import solid

import flipcel as fc


def test_join_keeps_each_part_as_a_clip():
    idle = fc.Sheet([solid(4, 4), solid(4, 4, (0, 0, 0, 0)), solid(4, 4)])
    run = fc.Sheet([solid(8, 6)] * 2, pivot=(0.5, 1))
    fast = run.add_clip("fast", [1, 0], ms=[30, 50], direction="pingpong", repeat=2, offset=(1, 2), marks={"step": 1})
    sheet = fc.Sheet.join({"idle": idle, "run": run})
    assert {name: clip.frames for name, clip in sheet.clips.items()} == {"idle": [0, 2], "run": [4, 3]}
    joined = sheet.clips["run"]
    assert (joined.duration, joined.offsets, joined.marks) == (fast.duration, fast.offsets, fast.marks)
    assert (sheet.default_clip.name, sheet[3].size, sheet[3].pivot) == ("idle", (8, 6), (4, 6))


def test_joined_parts_all_get_the_most_angles():
    part = fc.Sheet([solid(4, 4)])
    assert [len(frame.turns) for frame in fc.Sheet.join({"a": part, "b": part.rotations(8)})] == [7, 7]


def test_layers_meet_on_their_pivots():
    body, hat = fc.Sheet([solid(2, 4)], pivot=(0.5, 1)), fc.Sheet([solid(4, 2, (0, 0, 255, 255))], pivot_px=(2, 5))
    body.add_clip("stand", fps=5)
    body.add_box("hand", (0, 1, 1, 1))
    hat.add_box("hand", (9, 9, 9, 9))
    hat.add_box("brim", (0, 1, 4, 1))
    sheet = fc.Sheet.stack([body, hat])
    letters = ["".join("R" if r else "B" if b else "." for r, _, b, _ in line) for line in sheet[0].pixels]
    assert letters == ["BBBB", "BBBB", ".RR.", ".RR.", ".RR."]
    assert (sheet[0].pivot, sheet[0].boxes) == ((2, 5), {"hand": (1, 2, 1, 1), "brim": (0, 1, 4, 1)})
    assert sheet.clips == body.clips


def test_soft_layers_blend_as_in_pillow():
    below, above = np.random.default_rng(0).integers(1, 256, (2, 16, 16, 4), np.uint8)
    expected = Image.alpha_composite(Image.fromarray(below), Image.fromarray(above))
    np.testing.assert_allclose(fc.Sheet.stack([fc.Sheet([below]), fc.Sheet([above])])[0].pixels, expected, atol=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda one: fc.Sheet.stack([one, fc.Sheet([solid(2, 2)] * 3)]), "layer 1.*has 3 frames, but layer 0 has 1"),
        (lambda one: fc.Sheet.stack([one, fc.Sheet([solid(2, 2)], pivot_px=(1e9, 0))]), "over the limit"),
        (lambda one: fc.Sheet.stack([]), "no sheets"),
        (lambda one: fc.Sheet.stack(one), "list of sheets"),
        (lambda one: fc.Sheet.join([one]), "by clip name"),
        (lambda one: fc.Sheet.join({"run": "run.png"}), "'run' is 'run.png'.*fc.load"),
    ],
)
def test_bad_parts_are_named(call, message):
    with pytest.raises(fc.FlipcelError, match=message):
        call(fc.Sheet([solid(2, 2)]))


@pytest.fixture
def walker():
    return fc.load(fc.Sheet([solid(12, 16)])[0].data_url(), cell=(4, 4))


def test_a_walker_gets_a_clip_a_row(walker):
    clips = walker.add_directions(fps=6)
    assert [clip.name for clip in clips] == ["walk_down", "walk_left", "walk_right", "walk_up"]
    assert (clips[2].frames, clips[2].duration, walker.default_clip.name) == ([6, 7, 8], 0.5, "walk_down")


def test_a_walker_takes_a_row_order_and_columns(walker):
    clips = walker.add_directions("run", iter([1, 0, 1, 2]), rows=[None, "up", "right"])
    assert {clip.name: clip.frames for clip in clips} == {"run_up": [4, 3, 4, 5], "run_right": [7, 6, 7, 8]}


@pytest.mark.parametrize(
    ("rows", "message"), [(["up", "lfet"], "did you mean 'left'"), (["up", None, None, None, "down"], "no row 4")]
)
def test_a_bad_walker_gets_no_clips(walker, rows, message):
    with pytest.raises(fc.FlipcelError, match=message):
        walker.add_directions(rows=rows)
    assert "walk_up" not in walker.clips
