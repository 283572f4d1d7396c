"""What can be done for a font of pictures, which has no rules to shape with: set accents, and choose Arabic forms."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from flipcel.errors import check_size
from flipcel.pixels import Rect
from flipcel.pixels.layers import lay_over
from flipcel.pixels.trim import opaque_bounds
from flipcel.text.characters import ZERO_WIDTH_JOINER, is_mark
from flipcel.text.faces.face import Glyph

_INSIDE = range(1, 27)
"""The combining classes of marks that may lie within their letter's bounds: strokes, and Hebrew's points."""
_ABOVE = 230
_FORMS = {(False, False): "isolated", (True, False): "final", (False, True): "initial", (True, True): "medial"}
"""By whether a letter is joined to the one before it, and to the one after."""
_NON_JOINER, _TATWEEL, _LAM = "\N{ZERO WIDTH NON-JOINER}", "\N{ARABIC TATWEEL}", "\N{ARABIC LETTER LAM}"
_ALEFS = "\u0622\u0623\u0625\u0627"


def composed(parts: Sequence[tuple[str, Glyph]], gap: int, scale: int) -> Glyph:
    """One glyph from the glyphs of some characters. Marks sit on the letter before them, `scale` pixels clear of it."""
    placed: list[Glyph] = []
    pen = advance = 0
    for character, glyph in parts:
        if placed and is_mark(character):
            glyph = glyph._replace(left=pen + _mark_left(glyph, advance))
            if unicodedata.combining(character) not in _INSIDE:
                glyph = _cleared(glyph, _ink(placed), unicodedata.combining(character) >= _ABOVE, scale)
        else:
            pen, advance = pen + advance + gap * bool(placed), glyph.advance
            glyph = glyph._replace(left=pen + glyph.left)
        placed.append(glyph)
    left, top = min(each.left for each in placed), min(each.top for each in placed)
    width = max(each.left + each.pixels.shape[1] for each in placed) - left
    height = max(each.top + len(each.pixels) for each in placed) - top
    check_size(width, height, "a letter with its accents")
    pixels = np.zeros((height, width, 4), np.uint8)
    for each in placed:
        lay_over(pixels, each.pixels, each.left - left, each.top - top)
    return Glyph(pixels, left, top, pen + advance)


def _mark_left(mark: Glyph, letter_width: int) -> int:
    """A mark with a cell of its own is centred. One with none was drawn to lie back over its letter, or on it."""
    if mark.advance:
        return mark.left + (letter_width - mark.advance + 1) // 2
    return mark.left + letter_width * (mark.left < 0)


def _ink(glyphs: Sequence[Glyph]) -> Rect:
    """The left, top, right and bottom of all their ink."""
    edges = []
    for glyph in glyphs:
        x, y, width, height = opaque_bounds(glyph.pixels)
        edges.append((glyph.left + x, glyph.top + y, glyph.left + x + width, glyph.top + y + height))
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _cleared(mark: Glyph, letter: Rect, above: bool, space: int) -> Glyph:
    """The mark, moved up or down if it would run into its letter or an earlier mark."""
    left, top, right, bottom = _ink([mark])
    if right <= letter[0] or left >= letter[2]:
        return mark
    if above or top + bottom < letter[1] + letter[3]:
        return mark._replace(top=mark.top + min(letter[1] - space - bottom, 0)) if bottom > letter[1] else mark
    return mark._replace(top=mark.top + max(letter[3] - top, 0))


def arabic_forms(word: Sequence[str], has: Callable[[str], bool]) -> list[str]:
    """A word's clusters, with each letter in the form that joins its neighbours, if the font `has` that.

    Lam and alef become one ligature, which leaves an empty cluster.
    """
    forms, shaped = _presentation_forms(), list(word)
    links = [
        _NON_JOINER not in first and _can_take(first, "initial") and _can_take(second, "final")
        for first, second in pairwise(word)
    ]
    links = [False, *links, word[-1].endswith(ZERO_WIDTH_JOINER)]
    for place, cluster in enumerate(word):
        if not shaped[place]:
            continue
        following = word[place + 1] if place + 1 < len(word) else " "
        if cluster[0] == _LAM and following[0] in _ALEFS and links[place + 1]:
            ligature = forms[_LAM + following[0], _FORMS[links[place], False]]
            if has(ligature):
                shaped[place : place + 2] = ligature + cluster[1:] + following[1:], ""
                continue
        if (form := forms.get((cluster[0], _FORMS[links[place], links[place + 1]]))) and has(form):
            shaped[place] = form + cluster[1:]
    return shaped


def _can_take(cluster: str, form: str) -> bool:
    return cluster[0] == _TATWEEL or (cluster[0], form) in _presentation_forms()


@cache
def _presentation_forms() -> dict[tuple[str, str], str]:
    """Unicode has a character for each form of each Arabic letter. They are keyed by the letter and the form."""
    forms = {}
    for character in map(chr, [*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEFD)]):
        if found := re.fullmatch(r"<(\w+)> (.*)", unicodedata.decomposition(character)):
            forms["".join(chr(int(code, 16)) for code in found[2].split()), found[1]] = character
    return forms
