import gc
import os
import weakref

import numpy as np
import pytest
from PIL import Image
from support import solid

import flipcel as fc
from flipcel.hosts.reload import recording_art

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 200, 0, 255), (0, 0, 255, 255)


def save(path, *colors):
    """A strip of 4 px cells, each with a white corner."""
    pixels = np.hstack([solid(4, 4, color) for color in colors])
    pixels[0, ::4] = 255
    later = path.stat().st_mtime_ns + 10**9 if path.exists() else 0
    Image.fromarray(pixels).save(path)
    os.utime(path, ns=(later, later))
    return path


@pytest.fixture
def art():
    with recording_art() as art:
        yield art


@pytest.fixture
def strip(tmp_path):
    return save(tmp_path / "strip.png", RED, RED)


def with_clip(sheet):
    sheet.add_clip("back", reversed(range(2)), ms=iter([100, 300]))
    sheet.add_box("hand", (0, 0, 1, 1))
    return sheet


RECIPES = {
    "plain": lambda path: fc.load(path, cell=(4, 4), pivot=(0, 0)),
    "clips": lambda path: with_clip(fc.load(path, grid=(2, 1))),
    "chained": lambda path: with_clip(fc.load(path, cell=(4, 4))).flipped().recolored({"blue": "gold"}).rotations(8),
    "joined": lambda path: fc.Sheet.join({"a": fc.load(path, cell=(4, 4)).scaled(2), "b": fc.Sheet([solid(1, 1)])}),
    "stacked": lambda path: fc.Sheet.stack(fc.load(path, cell=(4, 4)).shifted(r=r) for r in (0, 9)),
    "folder": lambda path: fc.load(path.parent, cell=(4, 4)),
}


def staged(sheet):
    stage = fc.Stage(16, 16)
    sprite = stage.add(sheet, x=8, y=8, angle=45)
    stage.advance(0.15)
    return stage, sprite


@pytest.mark.parametrize("make", RECIPES.values(), ids=RECIPES)
def test_a_swap_gives_what_a_fresh_start_would(art, strip, make):
    sheet = make(strip)
    stage, sprite = staged(sheet)
    for colors in [(GREEN, BLUE), (BLUE, GREEN)]:
        before = stage.render()
        assert art.swap([save(strip, *colors)])
        fresh = staged(make(strip))[0].render()
        assert not np.array_equal(before, fresh)
        assert np.array_equal(stage.render(), fresh)
        assert np.array_equal(staged(sheet)[0].render(), fresh)
        assert (sprite.sheet, sprite.time) == (sheet, pytest.approx(0.15))


def test_a_clip_added_to_the_source_later_stays_out_of_the_copy(art, strip):
    source = fc.load(strip, cell=(4, 4))
    copy = source.flipped()
    for number in range(3000):
        source.add_clip("late", [number % 2])
    assert art.swap([save(strip, GREEN, BLUE)])
    assert (source.clips["late"].frames, "late" in copy.clips) == ([1], False)


@pytest.mark.parametrize(
    ("make", "colors"),
    [
        (lambda sheet: sheet.mapped(lambda pixels: pixels), (GREEN, BLUE)),
        (lambda sheet: fc.Sheet([sheet[0].pixels]), (GREEN, BLUE)),
        (lambda sheet: sheet, (GREEN,)),
    ],
    ids=["a function", "bare pixels", "a frame is gone"],
)
def test_what_cannot_be_swapped_asks_for_a_restart(art, strip, make, colors):
    sheet = make(fc.load(strip, cell=(4, 4)))
    gc.collect()
    assert not art.swap([save(strip, *colors)])
    assert tuple(sheet[0].pixels[1, 1]) == RED


def test_a_half_saved_file_changes_nothing_and_the_next_save_counts(art, strip):
    sheet = fc.load(strip, cell=(4, 4))
    strip.write_bytes(strip.read_bytes()[:45])
    with pytest.raises(fc.FlipcelError, match=r"strip\.png"):
        art.swap([strip])
    assert tuple(sheet[0].pixels[1, 1]) == RED
    assert art.swap([save(strip, GREEN, GREEN)])
    assert tuple(sheet[0].pixels[1, 1]) == GREEN


def test_files_that_were_not_loaded_or_not_changed_are_ignored(art, strip):
    sheet = fc.load(strip, cell=(4, 4)).mapped(lambda pixels: pixels)
    frames = sheet.frames
    assert art.swap([strip, save(strip.with_name("other.png"), BLUE)])
    assert sheet.frames is frames


def test_recording_keeps_no_sheet_alive_and_leaves_no_trace(strip):
    before = fc.load, fc.Sheet.flipped, vars(fc.Sheet)["join"]
    with recording_art():
        sheet = weakref.ref(with_clip(fc.load(strip, cell=(4, 4))))
        gc.collect()
        assert sheet() is None
    assert (fc.load, fc.Sheet.flipped, vars(fc.Sheet)["join"]) == before
