import contextvars
import gc
import os
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import solid

import flipcel as fc
from flipcel import load
from flipcel.files import read_bytes
from flipcel.hosts.reload import recording_art

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 200, 0, 255), (0, 0, 255, 255)


def save(path, *colors):
    """A strip of 4 px cells, each with a white corner."""
    pixels = np.hstack([solid(4, 4, color) for color in colors])
    pixels[0, ::4] = 255
    later = path.stat().st_mtime_ns + 10**9 if path.exists() else 0
    contextvars.Context().run(Image.fromarray(pixels).save, path)  # As another program would, unheard.
    os.utime(path, ns=(later, later))
    return path


@pytest.fixture
def art(tmp_path):
    with recording_art(tmp_path) as art:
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
        (lambda sheet: sheet.with_frames(sheet.frames), (GREEN, BLUE)),
        (lambda sheet: fc.Font(sheet, "ab") and sheet, (GREEN, BLUE)),
        (lambda sheet: sheet, (GREEN,)),
    ],
    ids=["a function", "bare pixels", "its frames", "a font", "a frame is gone"],
)
def test_what_cannot_be_swapped_asks_for_a_restart(art, strip, make, colors):
    sheet = make(fc.load(strip, cell=(4, 4)))
    gc.collect()
    assert not art.swap([save(strip, *colors)])
    assert tuple(sheet[0].pixels[1, 1]) == RED


def test_a_half_saved_file_changes_nothing_and_the_next_save_counts(art, strip):
    sheet = fc.load(strip, cell=(4, 4))
    os.truncate(strip, 45)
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


def test_recording_keeps_no_sheet_alive(art, strip):
    sheet = weakref.ref(with_clip(fc.load(strip, cell=(4, 4))))
    gc.collect()
    assert sheet() is None


def test_a_load_that_was_imported_by_name_is_followed(art, strip):
    sheet = load(strip, cell=(4, 4))
    assert art.swap([save(strip, GREEN, BLUE)])
    assert tuple(sheet[0].pixels[1, 1]) == GREEN


@pytest.mark.parametrize(
    ("name", "read", "restarts"),
    [
        ("game/level.csv", np.loadtxt, True),
        ("level.tmx", read_bytes, True),
        ("system.conf", Path.read_text, False),
        ("game/venv/site-packages/table.txt", Path.read_text, False),
        ("game/log.txt", lambda path: path.write_text(path.read_text()), False),
        ("game/score.txt", lambda path: path.open("r+").close(), False),
    ],
)
def test_a_saved_data_file_asks_for_a_restart_unless_the_game_writes_it(tmp_path, name, read, restarts):
    path = tmp_path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("1")
    with recording_art(tmp_path / "game") as art:
        read(path)
    assert art.swap([path])
    os.utime(path, (0, 0))
    assert art.swap([path]) != restarts
