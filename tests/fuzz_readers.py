"""Feed damaged files to `fc.load`, under a cap on memory and time: `python tests/fuzz_readers.py COUNT [SEED]`.

Nothing but FlipcelError may come out. An input that does worse is kept in the scratch folder that the report names.
"""

import json
import random
import re
import resource
import shutil
import signal
import struct
import sys
import tempfile
import traceback
import warnings
from itertools import chain
from pathlib import Path

import sprite_files as files
from sprite_files import ATLASES, BLUE, GODOT_3, GODOT_4, RED, TILESET, apng, art, ase, gif, json_frames, page, rgba

import flipcel as fc

MEMORY, SECONDS = 4 << 30, 20
NUMBERS = [0, 1, 2, 3, 8, 64, 127, 128, 255, 256, 0x7FFF, 0x8000, 0xFFFF, 1 << 20, 0x7FFFFFFF, 0xFFFFFFFF]
VALUES = ["-1", "0.5", "1e308", "1e-320", "NaN", "Infinity", "9" * 30, "null", "true", "[]", "{}", "[[1]]", '{"x":1}']
VALUES += ["<real>1</real>", "<array/>", "<dict/>", "<true/>", "<data></data>", "<string/>"]
VALUES += ['""', '"a"', '"0"', '"-3"', '"nan"', '"inf"', '"."', '"\\u0000"', '"input"', '"data:,"', *map(str, NUMBERS)]
KINDS = [b"null", b"3", b'"a"', b"[]", b"[[1]]", b'["a"]', b"{}", b'{"x": []}']
TOKEN = re.compile(
    rb'"[^"\n]*"|-?\d+(?:\.\d+)?|true|false|\{[^{}]*\}|\[[^\[\]]*\]|<string>[^<]*</string>|\w+\([^()]*\)'
)


def samples():
    """Well-formed files for each reader, with most of its features."""
    marked = [
        *(ase.properties(a=(17, b"\1\0\0\0\0\0\x0c\0" + bytes(8)), b=(18, bytes(4))), ase.tags(("a", 0, 1, 2, 3))),
        *(ase.text("note"), ase.slice("pivot", (0, 1, 1, 2, 2, 0, 1)), ase.layer(kind=1), ase.layer(level=1)),
        *(ase.layer(mode=12, opacity=99), ase.cel(art(3, 3), 1, raw=True), ase.cel(art(2, 2), 2, z=-1)),
    ]
    tiled = [ase.chunk(4, "H5B", 1, 0, 1, 9, 9, 9), ase.palette(RED, BLUE), ase.tileset(rgba([0, 0]), rgba([1, 0]))]
    tiled += [ase.layer(kind=2), ase.tilemap([[1, 1 | 7 << 29]])]
    key = {"frame": 0, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}, "pivot": {"x": 0, "y": 0}}
    meta = {
        "image": "sheet.png",
        "scale": "2",
        "related_multi_packs": ["input"],
        "frameTags": [{"name": "a", "from": 0, "to": 1, "direction": "reverse", "repeat": "2"}],
        "slices": [{"name": "pivot", "keys": [key]}],
        "layers": [{"name": "a", "cels": [{"frame": 0, "data": "note"}]}],
    }
    frames = {name: {**entry, "duration": 50} for name, entry in json_frames().items()}
    frames["walk_1"] |= {"verticesUV": [[0, 0], [4, 0], [0, 4]], "triangles": [[0, 1, 2]]}
    frames["walk_1"] |= {"borders": dict.fromkeys(["left", "top", "right", "bottom"], 1)}
    frames["walk_2"] |= {"scale9Borders": key["bounds"]}
    batch = [f"{title} {at}.aseprite" for title in ("cat (a)", "cat (b)", "dog") for at in range(3)]
    texts = [
        files.aseprite_json(batch, [("a", 0, 1), ("b", 2, 2), ("c", 0, 2)], slices=meta["slices"] * 2),
        files.aseprite_json(
            ["a #x 0.ase", "a #x 1.ase", "b #x 0.ase"], [("x", 1, 2), ("x", 0, 0)], slices=meta["slices"]
        ),
        files.piskel(("a", 1, (art(4, 2), [[0], [1]])), ("b", 0.5, (art(2, 4), [[1, 0]])), hiddenFrames=[1]),
        ATLASES["new.atlas"] + "split:1,1,0,1\norigin:1,2\n",
        *(files.SPRITE_MAP, files.PHASER_ANIMATIONS, files.COCOS_ANIMATIONS, files.GODOT_PLAYER, saved_atlas()),
    ]
    tagged = json.dumps({"frames": frames, "animations": {"b": ["walk_2"]}, "meta": meta}, indent=1)
    return [
        ase.file((4, 4), marked, [ase.link(0, 1)], flags=3),
        ase.file((4, 4), tiled, [ase.link(0)], depth=8),
        gif((3, 2), [([[0, 3]], 0, 0, 5, 2), ([[1], [2]], 1, 0, 0, 3)], loops=1),
        apng((3, 2), [(art(3, 2), 0, 0, (1, 10), 1, 0), (art(1, 1), 1, 1, (1, 0), 2, 1)]),
        *(text.encode() for text in [*ATLASES.values(), tagged, tagged, TILESET, GODOT_3, GODOT_4, *texts]),
    ]


def saved_atlas():
    """The atlas that version 1 wrote, on one page."""
    turn = {"key": "walk_1", "pivot": [0, 1]}
    frame = {"key": "walk_2", "name": "a", "duration": 0.1, "boxes": {"a": [0, 0, 1, 1]}, "data": {}, "turns": [turn]}
    clip = {"name": "a", "frames": [0], "flicks": [9], "direction": "reverse", "offsets": [[0, 1]], "marks": {"a": [0]}}
    record = {"version": 1, "frames": [frame], "clips": [clip | {"repeat": 2, "data": {}}], "rows": [[0]], "data": {}}
    return json.dumps({"frames": json_frames(), "meta": {"image": "sheet.png", "flipcel": record}}, indent=1)


def damaged(data, rng):
    is_text = data.isascii()
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randrange(len(data) + 1)
        end, choice = start + rng.randrange(1, 40), rng.random()
        if choice < 0.08:
            new = b""
        elif choice < 0.16:
            new = data[start:end] * rng.choice([2, 3, 200])
        elif is_text and choice < 0.9 and (token := TOKEN.search(data, start)):
            (start, end), new = token.span(), rng.choice(VALUES).encode()
        else:
            new = rng.choice([rng.randbytes(1), struct.pack(rng.choice("<>") + "I", rng.choice(NUMBERS))])
            new = new[: rng.choice([1, 2, 4])]
            end = start + len(new)
        data = data[:start] + new + data[end:]
    return data


def mistyped(data):
    """The text with each of its values in turn, nested ones too, replaced by one of each other kind."""
    kinds = [b"<real>1</real>", b"<array/>", b"<dict/>", b"<string>a</string>"] if b"<plist" in data else KINDS
    for start in range(len(data)) if data.isascii() else ():
        if data[start - 2 : start] in (b": ", b"= ", b"  ", b", ", b"\t\t") and (end := _end_of_value(data, start)):
            yield from (data[:start] + kind + data[end:] for kind in kinds)


def _end_of_value(data, start):
    if element := re.match(rb"(?s)<(dict|array|string|real|integer)>.*?</\1>", data[start:]):
        return start + element.end()
    depth = 0
    for part in re.finditer(rb'"(?:[^"\\]|\\.)*"|\w+\(|[\w.-]+|(?s:.)', data[start:]):
        depth += (part[0][-1:] in b"([{") - (part[0] in b")]}")
        if depth <= 0:
            return None if part[0].isspace() else start + part.end()
    return None


def use(path):
    """Load a file. Once that has worked, all that is made on first use must work too."""
    try:
        sheet = fc.load(path)
    except fc.FlipcelError as error:
        assert str(error).startswith(str(path))
        return False
    for frame in sheet.frames[:8]:
        (x, y), (height, width, _) = frame.offset, frame.image.shape
        assert 0 <= x <= frame.size[0] - width and 0 <= y <= frame.size[1] - height
        assert {type(each) for each in (*frame.offset, *frame.size)} == {int}
        json.dumps([frame.pivot, frame.boxes, frame.duration, frame.bounds], allow_nan=False)
    for clip in (sheet.default_clip, *sheet.clips.values()):
        assert clip.duration > 0 and 0 <= clip.frame_at(1) < len(sheet)
    return True


def main(count, seed=0, samples=samples, use=use):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    warnings.simplefilter("error")
    folder, rng, originals = Path(tempfile.mkdtemp()), random.Random(seed), samples()
    (folder / "sheet.png").write_bytes(page())
    for name in "hash.json", "two.plist":
        (folder / name).write_text(ATLASES[name])
    path, opened, finds = folder / "input", 0, set()
    typed = [each for data in originals for each in mistyped(data)]
    inputs = chain(
        originals,
        rng.sample(typed, min(len(typed), count // 2)),
        iter(lambda: damaged(rng.choice(originals), rng), None),
    )
    for number, data in zip(range(-len(originals), count), inputs, strict=False):
        path.write_bytes(data)
        signal.alarm(SECONDS)  # It ends the process, even inside C code, and leaves the input in place.
        try:
            opened += (worked := use(path))
            assert worked or number >= 0
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1][:2]
            if place not in finds:
                finds.add(place)
                print(path.rename(folder / f"find-{number}"), traceback.format_exc(-3))
    print(f"{count} inputs, {opened - len(originals)} opened, {len(finds)} finds")
    if not finds:
        shutil.rmtree(folder)
    return bool(finds)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
