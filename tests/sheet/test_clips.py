import pickle

import numpy as np
import pytest
from PIL import Image
from sprite_kit import counter
from support import solid

import flipcel as fc


def shown(clip, steps):
    return [clip.frame_at(step / 10) for step in range(steps)]


@pytest.mark.parametrize(
    ("options", "frames", "duration"),
    [
        ({}, [0, 1, 2, 0, 1, 2, 0], 0.3),
        ({"direction": "reverse"}, [2, 1, 0, 2, 1, 0, 2], 0.3),
        ({"direction": "pingpong"}, [0, 1, 2, 1, 0, 1, 2], 0.4),
        ({"direction": "pingpong_reverse"}, [2, 1, 0, 1, 2, 1, 0], 0.4),
        ({"direction": "pingpong", "repeat": 1}, [0, 1, 2, 2, 2, 2, 2], 0.3),
        ({"direction": "pingpong", "repeat": 2}, [0, 1, 2, 1, 0, 0, 0], 0.5),
        ({"repeat": 2}, [0, 1, 2, 0, 1, 2, 2], 0.6),
    ],
)
def test_directions_and_repeats(options, frames, duration):
    clip = counter(3).add_clip("c", [0, 1, 2], **options)
    assert shown(clip, 7) == frames
    assert clip.duration == duration


def test_a_frame_changes_exactly_on_its_boundary():
    clip = counter().add_clip("c", range(4), ms=[200, 100, 200, 100])
    assert (clip.duration, clip.frame_at(0.199), clip.frame_at(0.2)) == (0.6, 0, 1)


def test_ticks():
    assert counter().add_clip("c", ticks=3).duration == 0.2
    assert counter().add_clip("c", ticks=[1, 2, 3, 4], tick_rate=10).duration == 1


def test_retiming_keeps_what_is_left_out():
    sheet = counter(c={"frames": [3, 1], "direction": "reverse", "repeat": 2, "marks": {"m": 1}, "offset": (1, 2)})
    clip = sheet.add_clip("c", fps=20)
    assert (clip.frames, clip.direction, clip.repeat, clip.duration) == ([3, 1], "reverse", 2, 0.2)
    assert sheet.add_clip("c", [0, 1, 2]).duration == 0.3
    assert sheet.add_clip("c", repeat=None).repeat is None
    assert (sheet.clips["c"].marks, sheet.clips["c"].offsets) == ({"m": (1,)}, ((1, 2),) * 3)


def test_the_default_clip_is_the_first_declared_or_all_frames_with_ink():
    sheet = fc.Sheet([solid(2, 2), solid(2, 2, (9, 9, 9, 0)), solid(3, 1)])
    assert sheet.default_clip.frames == [0, 2]
    sheet.add_clip("b", [2])
    sheet.add_clip("a", [0])
    assert sheet.default_clip.name == "b"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ms": 0}, "ms must be more than 0"),
        ({"fps": -3}, "-3"),
        ({"fps": float("nan")}, "nan"),
        ({"ms": [100, 100]}, "2 durations or offsets for 4 frames"),
        ({"fps": 5, "ms": 5}, "fps and ms"),
        ({"frames": [4]}, "no frame 4: the sheet has 4 frames"),
        ({"ms": []}, "0 durations"),
        ({"frames": []}, "no frames"),
        ({"direction": "ping-pong"}, "did you mean 'pingpong'"),
        ({"repeat": 0}, "repeat must be at least 1"),
        ({"marks": {"step": 4}}, "mark 'step'"),
        ({"offset": (1, 2, 3)}, "offset"),
        ({"row": 1}, "no row 1"),
    ],
)
def test_bad_clips(options, words):
    sheet = counter()
    with pytest.raises(fc.FlipcelError, match=words):
        sheet.add_clip("c", **options)
    assert not sheet.clips


def test_a_sheet_copies_arrays_and_converts_pillow_images():
    array = solid(2, 3)
    sheet = fc.Sheet([array, Image.new("L", (4, 1), 7)], pivot=(0.5, 1))
    array[:] = 0
    assert sheet[0].pixels[0, 0].tolist() == [255, 0, 0, 255]
    assert sheet[1].pixels[0, 0].tolist() == [7, 7, 7, 255]
    assert [frame.pivot for frame in sheet] == [(1, 3), (2, 1)]


@pytest.mark.parametrize("images", [[], [np.zeros((2, 2))], [np.zeros((2, 2, 4))], "hero.png", 3])
def test_bad_pictures(images):
    with pytest.raises(fc.FlipcelError):
        fc.Sheet(images)


def test_a_sheet_in_use_can_be_pickled():
    sheet = counter(c={"frames": [2, 1]})
    fc.Stage(8, 8).add(sheet)
    copy = pickle.loads(pickle.dumps(sheet))
    assert copy.clips == sheet.clips
    assert np.array_equal(copy[2].pixels, sheet[2].pixels)
