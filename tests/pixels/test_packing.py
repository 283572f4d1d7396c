import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flipcel.pixels.packing import pack

SIZES = st.lists(st.tuples(st.integers(1, 32), st.integers(1, 32)), min_size=1, max_size=40)


@given(SIZES, st.sampled_from([32, 64, 1024]), st.booleans(), st.booleans())
def test_each_rectangle_is_placed_once_with_no_overlap(sizes, limit, rotate, power_of_two):
    numbers = []
    for page in pack(sizes, limit, rotate=rotate, power_of_two=power_of_two):
        assert max(page.size) <= limit
        assert not power_of_two or all(side.bit_count() == 1 for side in page.size)
        covered = np.zeros(page.size, bool)
        for number, x, y, turned in page.spots:
            assert rotate or not turned
            width, height = sizes[number][:: -1 if turned else 1]
            covered[x : x + width, y : y + height] = True
            numbers.append(number)
        assert covered.sum() == page.filled == sum(math.prod(sizes[spot[0]]) for spot in page.spots)
    assert sorted(numbers) == list(range(len(sizes)))


@pytest.mark.parametrize("seed", range(3))
def test_mixed_rectangles_fill_a_page(seed):
    [page] = pack(np.random.default_rng(seed).integers(8, 129, (400, 2)).tolist(), 4096)
    assert page.filled / math.prod(page.size) > 0.975


def test_equal_cells_fill_whole_pages():
    assert [page.size for page in pack([(16, 16)] * 36, 64)] == [(64, 64), (64, 64), (32, 32)]


def test_turning_saves_room():
    [page] = pack([(40, 4), (4, 40)], 64, rotate=True)
    assert math.prod(page.size) == 320
