"""Nine-slice borders: read from each format that has them, and moved with the pixels."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from sprite_files import ATLASES, art, ase, json_frames, write, write_atlas

import flipcel as fc


def nine_slice(name, box, centre):
    return ase.chunk(0x2022, "II4x", 1, 1, tail=ase.string(name) + struct.pack("<9i", 0, *box, *centre))


def json_atlas(folder, meta=(), **extra):
    frames = json_frames()
    frames["walk_2"] |= extra
    return fc.load(
        write_atlas(folder, "a.json", json.dumps({"frames": frames, "meta": {"image": "sheet.png", **dict(meta)}}))
    )


@pytest.mark.parametrize(
    ("extra", "border"),
    [
        ({"scale9Borders": {"x": 1, "y": 2, "w": 2, "h": 2}}, (1, 2, 3, 4)),
        ({"borders": {"left": 1, "top": 2, "right": 3, "bottom": 4}}, (1, 2, 3, 4)),
        ({"scale9Borders": {"x": 1, "y": 2, "w": 2, "h": 2}, "scale9Enabled": False}, None),
        ({"borders": {"left": 5, "top": -2, "right": 5, "bottom": 0}}, (5, 0, 1, 0)),
    ],
)
def test_json_atlases(tmp_path, extra, border):
    assert [frame.border for frame in json_atlas(tmp_path, **extra)] == [None, border]


def test_a_libgdx_split_is_left_right_top_bottom(tmp_path):
    text = ATLASES["new.atlas"].replace("bounds:0,0,4,4", "bounds:0,0,4,4\nsplit:1,2,0,3\npad:1,1,1,1")
    assert fc.load(write_atlas(tmp_path, "a.atlas", text))[0].border == (1, 0, 2, 3)


def test_aseprites_json(tmp_path):
    key = {"frame": 1, "bounds": {"x": 1, "y": 0, "w": 5, "h": 8}, "center": {"x": 1, "y": 2, "w": 1, "h": 2}}
    sheet = json_atlas(tmp_path, {"slices": [{"name": "panel", "keys": [key]}]})
    assert [frame.border for frame in sheet] == [None, (2, 2, 3, 4)]


def test_each_of_several_aseprite_slices_gives_its_border_to_the_part_that_holds_it(tmp_path):
    one, other = nine_slice("a", (0, 0, 8, 8), (1, 2, 4, 2)), nine_slice("b", (8, 0, 8, 8), (3, 3, 2, 2))
    chunks = [ase.layer(), ase.cel(art(16, 8)), one]
    assert fc.load(write(tmp_path, ase.file((16, 8), chunks)))[0].border == (1, 2, 11, 4)
    path = write(tmp_path, ase.file((16, 8), [*chunks, other]))
    assert fc.load(path)[0].border is None
    assert [frame.border for frame in fc.load(path, cell=(8, 8))] == [(1, 2, 3, 4), (3, 3, 3, 3)]
    assert fc.load(path, rects=[fc.load(path)[0].boxes["b"]])[0].border == (3, 3, 3, 3)


@pytest.mark.parametrize(
    "change",
    [
        lambda sheet: sheet.flipped(),
        lambda sheet: sheet.flipped(y=True),
        *(lambda sheet, k=k: sheet.scaled(k) for k in (0.5, 0.7, 1.5, 3)),
        lambda sheet: sheet.outlined("red", 2),
        lambda sheet: sheet.rotations(4).shifted(r=-1).mapped(lambda pixels: pixels),
        lambda sheet: fc.Sheet.stack([sheet, fc.Sheet([np.zeros((20, 30, 4), np.uint8)])]),
    ],
)
def test_the_border_stays_around_the_same_pixels(change):
    pixels = np.full((10, 12, 4), (255, 0, 0, 255), np.uint8)
    pixels[2:6, 1:9] = 0, 0, 255, 255
    frame = change(fc.Sheet.from_frames([replace(fc.Sheet([pixels])[0], border=(1, 2, 3, 4))]))[0]
    rows, columns = np.nonzero(frame.pixels[:, :, 2])
    width, height = frame.size
    assert frame.border == (columns.min(), rows.min(), width - 1 - columns.max(), height - 1 - rows.max())
