"""Real files give the frames, timing, clips and pixels that their sources state."""

import numpy as np
import pytest
from PIL import Image
from sprite_files import premultiplied
from support import corpus_entries

import flipcel as fc
from flipcel.sheet.time import FLICKS


def difference(pixels, image):
    return np.abs(premultiplied(pixels) - premultiplied(image.convert("RGBA"))).max()


@pytest.mark.parametrize("entry", corpus_entries("aseprite", "atlas", "animated"))
def test_frames_timing_and_clips(corpus, entry):
    sheet = fc.load(corpus / entry["file"])
    own = sheet.frames[:-1] if "multi-pack" in entry["file"] else sheet.frames
    assert len(own) == entry["frames"]
    if "cell" in entry:
        assert {frame.pixels.shape for frame in own} == {(*entry["cell"][::-1], 4)}
    if "durations_ms" in entry:
        assert [frame.duration for frame in sheet] == [(ms or 100) / 1000 for ms in entry["durations_ms"]]
    for name, tag in entry.get("tags", {}).items():
        clip = sheet.clips[name]
        assert clip.frames == list(range(tag["from"], tag["to"] + 1))
        assert clip.direction == tag["direction"]
        if entry["kind"] == "aseprite":  # The listing leaves out the repeats of JSON files.
            assert clip.repeat == tag.get("repeat")
    if "tags" in entry:
        assert len(sheet.clips) == len(entry.get("tag_list", entry["tags"]))
    for name, animation in entry.get("animations", {}).items():
        clip = sheet.clips[name]
        assert len(clip.frames) == animation["frames"]
        assert clip.repeat == (None if animation.get("loop", True) else 1)
        assert clip.frames == animation.get("tile_ids", clip.frames)
        if "names" in animation:
            assert [sheet[number].name for number in clip.frames] == animation["names"]
        if "durations_ms" in animation:
            assert [1000 * each / FLICKS for each in clip.flicks] == pytest.approx(animation["durations_ms"], abs=0.01)
    assert {name for frame in sheet for name in frame.boxes} == set(entry.get("slices", ()))
    if entry["kind"] == "atlas":
        assert {path.resolve() for path in sheet.sources[1:]} >= {
            (corpus / name).resolve() for name in entry["needs"] if "project.godot" not in name
        }


@pytest.mark.parametrize(
    "entry", [each for each in corpus_entries("aseprite", "atlas", "animated") if "references" in each.values[0]]
)
def test_reference_pixels(corpus, entry):
    sheet = fc.load(corpus / entry["file"])
    for key, reference in entry["references"].items():
        frame = sheet[key if entry["kind"] == "atlas" else int(key)]
        assert difference(frame.pixels, Image.open(corpus / reference)) <= entry.get("tolerance", 0), key


@pytest.mark.parametrize("entry", [each for each in corpus_entries("aseprite") if "reference_atlas" in each.values[0]])
def test_an_aseprite_file_equals_its_export(corpus, entry):
    ours, exported = fc.load(corpus / entry["file"]), fc.load(corpus / entry["reference_atlas"])
    for frame, twin in zip(ours, exported, strict=True):
        assert np.array_equal(premultiplied(frame.pixels), premultiplied(twin.pixels))
        assert (frame.boxes, frame.pivot, frame.duration) == (twin.boxes, twin.pivot, twin.duration)


def test_three_formats_agree_on_turned_and_trimmed_cards(corpus):
    names = ["atlas-test.json", "atlas-test.xml", "atlas-test-spine.atlas.txt"]
    for first, *others in zip(*(fc.load(corpus / "atlas/korge" / name) for name in names), strict=True):
        assert all(np.array_equal(premultiplied(first.pixels), premultiplied(other.pixels)) for other in others)
