"""Sheets for the atlas tests, and comparing them."""

from dataclasses import replace

import numpy as np

import flipcel as fc


def noise(width, height, seed=0):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[:, :, 3] = 255
    return pixels


def loose_frames(count=12):
    """Named frames of even sizes, with art of many shapes off their centres."""
    random = np.random.default_rng(count)
    frames = []
    for number in range(count):
        width, height, left, top = map(int, random.integers([2, 2, 0, 0], [30, 30, 10, 10]))
        pivot = (20, 20) if number % 2 else (10, 40)
        frames.append(fc.Frame(noise(width, height, number), (left, top), (40, 40), pivot, f"part{number:02}x.png"))
    return fc.Sheet.from_frames(frames)


def everything():
    """A sheet with all that flipcel's format holds. The stored sample was saved from it, so it must not change."""
    ramp = np.arange(1, 4 * 5 * 3 + 1, dtype=np.uint8).reshape(3, 5, 4) * 4
    frames = [
        fc.Frame(ramp, (1, 2), (7, 6), (0.9, 5.9), "b.png", 1 / 12, {"hand": (1, 2.5, 3, 1)}, {"text": "é"}),
        fc.Frame.whole(np.zeros((4, 4, 4), np.uint8)),
        fc.Frame.whole(ramp[:, :2], name="b.png"),
        fc.Frame.whole(ramp, name="1", duration=0.07),
        fc.Frame.whole(ramp[::-1]),
    ]
    clips = [
        fc.Clip("row0", [0, 2], (70_560_000,) * 2, inferred=True),
        fc.Clip("hop", [4, 0, 4], (7, 100_800_001, 9), "pingpong_reverse", 3, ((1, 2), (0, 0), (-3, 0.5))),
        fc.Clip("9", [3], (5,), marks={"step": (0,)}, data={"properties": {"damage": [1, None]}}),
    ]
    return fc.Sheet.from_frames(frames, clips, rows=[[0, 1, 2], [3, 4]], data={"text": "notes"}).rotations(4)


def bordered():
    """All that version 2 of the format holds."""
    first, *others = (sheet := everything()).frames
    return sheet.with_frames([replace(first, border=(1, 2, 3, 0)), *others])


def visible(frame):
    return frame.pixels * (frame.pixels[:, :, 3:] > 0)


def assert_same_pixels(frames, expected):
    for frame, wanted in zip(frames, expected, strict=True):
        assert np.array_equal(visible(frame), visible(wanted)), wanted


def assert_same_sheet(sheet, expected):
    for frame, wanted in zip(sheet, expected, strict=True):
        assert_same_pixels([frame, *frame.turns], [wanted, *wanted.turns])
        for field in ("name", "pivot", "duration", "boxes", "data", "border"):
            assert getattr(frame, field) == getattr(wanted, field)
        assert [turn.pivot for turn in frame.turns] == [turn.pivot for turn in wanted.turns]
    assert list(sheet.clips.items()) == list(expected.clips.items())
    assert sheet.default_clip == expected.default_clip
    assert list(map(list, sheet.rows)) == list(map(list, expected.rows))
    assert sheet.data == expected.data
