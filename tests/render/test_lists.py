"""Both desktop renderers on lists made by hand: overlays, layers of tiles, crowds, and an atlas that changes."""

import gc
import tracemalloc
import weakref

import numpy as np
import pytest
from hand_lists import add_frame, composited, crowd_list, listed, nested_list, noise, picture, tinted_list
from support import lacking

from flipcel import FlipcelError
from flipcel.render.atlas import Atlas
from flipcel.render.cpu.renderer import CpuRenderer
from flipcel.render.drawlist import COLUMNS, DrawList, joined
from flipcel.render.gl.renderer import GpuRenderer


@pytest.fixture(scope="module", params=[CpuRenderer, GpuRenderer])
def renderer(request):
    try:
        return request.param()
    except FlipcelError as error:
        lacking(f"OpenGL ({error})")


def test_the_table_declares_every_column_of_the_list():
    names = list(DrawList.__annotations__)
    assert [column.name for column in COLUMNS] == names[names.index("frame") : names.index("passes")]


def test_joining_gives_plain_values_to_rows_that_lack_a_column():
    atlas, marked = Atlas(), np.full((1, 4), 9, np.uint8)
    whole = joined([listed(atlas, [(0, 1, 2)], color=marked), listed(atlas, [(0, 3, 4)], overlay=marked)])
    assert (whole.x.tolist(), whole.warp, whole.blend) == ([1, 3], None, None)
    assert (whole.color[:, 0].tolist(), whole.overlay[:, 0].tolist()) == ([9, 255], [0, 9])


@pytest.mark.parametrize("scale", [0, 1, 2])
@pytest.mark.parametrize("seed", range(4))
def test_overlays_are_within_three_levels(renderer, seed, scale):
    drawn = tinted_list(seed, scale)
    assert np.abs(picture(renderer, drawn) - composited(drawn)).max() <= 3


@pytest.mark.parametrize("seed", range(25))
def test_passes_and_blends_are_within_four_levels(renderer, seed):
    drawn = nested_list(seed)
    assert np.abs(picture(renderer, drawn) - composited(drawn)).max() <= 4


def test_a_full_overlay_is_its_colour_in_the_arts_shape(renderer):
    atlas, art = Atlas(), noise(20, 1)
    art[0, :, 3] = [0, 255, 51, 255] * 5
    drawn = listed(atlas, [(add_frame(atlas, art), 0, 0)], (20, 1), (0,) * 4, overlay=np.uint8([[255, 0, 255, 255]]))
    assert picture(renderer, drawn)[0].tolist() == [[255, 0, 255, a] if a else [0] * 4 for a in art[0, :, 3]]


@pytest.mark.parametrize("seed", range(40))
def test_layers_of_opaque_tiles_with_and_without_gaps(renderer, seed):
    rng, atlas, rows = np.random.default_rng(seed), Atlas(), []
    for layer in range(rng.integers(1, 4)):
        width, height = rng.choice([7, 16, 24, 90], 2)
        frames = [add_frame(atlas, noise(width, height, 3 * layer + each)) for each in range(3)]
        left, top = rng.choice([0, -3, -5, 1], 2, p=[0.3, 0.3, 0.3, 0.1])
        tiles = [(rng.choice(frames), x, y) for y in range(top, 60, height) for x in range(left, 80, width)]
        if rng.random() < 0.5:
            del tiles[rng.integers(len(tiles))]
        rows += tiles
    color = np.full((len(rows), 4), 255, np.uint8)
    color[rng.random(len(rows)) < 0.01, 3] = 0
    drawn = listed(atlas, rows, (80, 60), (1, 2, 3, 255), color=color)
    assert np.array_equal(picture(renderer, drawn), composited(drawn))


@pytest.mark.parametrize("kind", ["plain", "mixed"])
def test_a_deep_crowd_keeps_its_order(renderer, kind):
    drawn = crowd_list(kind)
    assert np.abs(picture(renderer, drawn) - composited(drawn)).max() <= (0 if kind == "plain" else 3)


def test_pictures_survive_whatever_is_placed_released_and_rewritten_around_them(renderer):
    rng, atlas, live = np.random.default_rng(0), Atlas(), []
    sizes = [(8, 8), (9, 30), (300, 40), (2100, 9), (1500, 70), (700, 8)]
    for step in range(60):
        if live and rng.random() < 0.45:
            frame, _ = live.pop(rng.integers(len(live)))
            atlas.release(*atlas.frames.values[frame, :3].tolist())
            atlas.frames.release(frame, 1)
        else:
            art = noise(*sizes[rng.integers(len(sizes))], step)
            live.append((add_frame(atlas, art), art))
        if len(live) > 1 and step % 3 == 0:
            (first, first_art), (last, last_art) = live[0], live[-1]
            atlas.frames.write([first, last], atlas.frames.values[[last, first]])
            live[0], live[-1] = (first, last_art), (last, first_art)
        rows = [(frame, 8 - art.shape[1], 8 * (at + 1) - len(art)) for at, (frame, art) in enumerate(live)]
        shown = picture(renderer, listed(atlas, rows[::-1], (8, 8 * len(live) + 1)))
        assert all(np.array_equal(shown[8 * at : 8 * at + 8], art[-8:, -8:]) for at, (_, art) in enumerate(live))


def test_memory_stays_flat_as_sheets_come_and_go(renderer):
    atlas, kept = Atlas(), []

    def change_level(number):
        width, height = 20 + number % 7 * 9, 20 + number % 5 * 11
        places = list(map(atlas.place, np.full((60, height, width, 4), 255, np.uint8)))
        first = atlas.frames.add([[*place, width, height, 0, 0, 0] for place in places])
        kept.append(add_frame(atlas, noise(2, 2)))  # It is cached along with the level, and outlives it.
        picture(renderer, listed(atlas, [(frame, 0, 0) for frame in [*kept, *range(first, first + 60)]]))
        for place in places:
            atlas.release(*place)
        atlas.frames.release(first, 60)

    tracemalloc.start()
    used = [(change_level(number), tracemalloc.get_traced_memory()[0])[1] for number in range(70)]
    tracemalloc.stop()
    assert max(used[35:]) - max(used[:35]) < 200_000
    assert len(atlas.frames.values) <= 130


def test_many_pictures_keep_their_pixels_and_leave_no_page_behind():
    atlas, tiles = Atlas(), noise(16, 16 * 3000).reshape(3000, 16, 16, 4)
    places = list(map(atlas.place, tiles))
    assert np.array_equal([atlas.pages[page][top : top + 16, left : left + 16] for page, left, top in places], tiles)
    for place in places:
        atlas.release(*place)
    assert [page.size for page in atlas.pages] == [0]


def test_a_renderer_keeps_no_atlas_alive(renderer):
    atlas = Atlas()
    picture(renderer, listed(atlas, [(add_frame(atlas, noise(4, 4)), 0, 0)]))
    atlas = weakref.ref(atlas)
    picture(renderer, listed(Atlas(), []))
    gc.collect()
    assert atlas() is None
