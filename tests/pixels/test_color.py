"""Colours as users write them."""

import numpy as np
import pytest

import flipcel as fc
from flipcel.pixels.color import parse_color


@pytest.mark.parametrize(
    ("color", "rgba"),
    [
        ((1.0, 1.0, 1.0), (255, 255, 255, 255)),
        ((1, 0.5, 0.5, 0), (255, 128, 128, 0)),
        (np.float32([0, 1, 0]), (0, 255, 0, 255)),
        ((1, 1, 1), (1, 1, 1, 255)),
        (np.uint8([1, 0, 1]), (1, 0, 1, 255)),
        ((200.0, 1.0, 0), (200, 1, 0, 255)),
    ],
)
def test_floats_up_to_1_are_fractions(color, rgba):
    assert parse_color(color) == rgba


@pytest.mark.parametrize("color", [(200, 0.5, 0), (-0.5, 0, 0), (0.5, 0.5), ("a", 0, 0), 0.5])
def test_other_fractions_are_refused(color):
    with pytest.raises(fc.FlipcelError):
        parse_color(color)
