"""Colours as users write them."""

import re
from collections.abc import Sequence
from numbers import Integral

from flipcel.arguments import number, whole
from flipcel.errors import FlipcelError, unknown
from flipcel.pixels.color_names import HEX_BY_NAME

Color = str | Sequence[float]
Rgba = tuple[int, int, int, int]


def parse_color(color: Color) -> Rgba:
    """A CSS hex string, a CSS name, or three or four numbers from 0 to 255, as (r, g, b, a).

    Numbers are fractions if any is a float and none is above 1.
    """
    try:
        channels = _from_text(color) if isinstance(color, str) else _from_numbers(list(color))
    except TypeError:
        channels = []
    if len(channels) not in (3, 4) or max(channels) > 255:
        raise FlipcelError(f"{color!r} is not a colour; use '#rrggbb', a CSS name or (r, g, b) from 0 to 255")
    red, green, blue, alpha = [*channels, 255][:4]
    return red, green, blue, alpha


def _from_numbers(values: list[float]) -> list[int]:
    has_float = not all(isinstance(each, Integral) for each in values)
    if has_float and all(0 <= number(each, "a colour") <= 1 for each in values):
        return [round(float(each) * 255) for each in values]
    return [whole(each, "a colour", 0) for each in values]


def _from_text(color: str) -> list[int]:
    text = color.strip().lower()
    if text.isalpha():
        if text not in HEX_BY_NAME:
            raise unknown("colour", color, HEX_BY_NAME)
        text = "#" + HEX_BY_NAME[text]
    if re.fullmatch("#[0-9a-f]{3,4}", text):
        return [int(digit * 2, 16) for digit in text[1:]]
    return list(bytes.fromhex(text[1:])) if re.fullmatch("#([0-9a-f]{2}){3,4}", text) else []
