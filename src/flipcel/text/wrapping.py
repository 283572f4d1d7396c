"""Where a line that is too wide breaks: by Unicode's rules (UAX #14), and Korean at its spaces."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain

from flipcel.text.characters import SOFT_HYPHEN

_SPACES = " \u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u200b\u3000"
_LETTER = "0-9A-Za-z\xc0-\u024f\u0391-\u052f"
_AFTER_WORD = re.compile(f"""(?<=[{_LETTER}.,!?:;"'] )["{_LETTER}]""")
_IN_WORD = re.compile(f"""(?<=[{_LETTER}'"])[{_LETTER}.,!?:;"']|(?<=[.,!?])[.!?"]""")
"""With `_AFTER_WORD`, what Unicode's rules say of plain prose, which then needs none of their tables."""
_CONTEXT = 4
"""How many characters on each side of a place those rules are shown."""


def wrap(
    text: str, start: int, end: int, left: Sequence[int], right: Sequence[int], width: float, hyphen: int = 0
) -> Iterator[tuple[int, int]]:
    """The start and the end of each line that `text[start:end]` is broken into.

    `left` and `right` are each character's edges, and `hyphen` is the width that a soft hyphen takes at a line's end.
    The spaces at a break belong to neither line. A word that is wider than `width` breaks between its letters.
    """
    while True:
        limit = left[start] + width
        over = max(bisect_right(right, limit, start, end), start + 1)
        if over >= end:
            yield start, end
            return
        # Spaces may hang over the edge, so the first place to try is after them.
        hanging = _past_spaces(text, over, end)
        for place in chain([hanging], range(min(over, hanging - 1), start, -1)):
            if place == end:
                break
            has_room = text[place - 1] != SOFT_HYPHEN or left[place] + hyphen <= limit
            if has_room and _may_break(text, place):
                break
        else:
            place = over
        stop = start + len(text[start:place].rstrip(_SPACES))
        if stop == start:  # All before it is an indent.
            stop = place = over
        yield start, stop
        start = _past_spaces(text, place, end)
        if start == end:
            return


def _past_spaces(text: str, place: int, end: int) -> int:
    while place < end and text[place] in _SPACES:
        place += 1
    return place


def _may_break(text: str, place: int) -> bool:
    """Whether a line may end just before `place`."""
    if text[place] in _SPACES or _IN_WORD.match(text, place):
        return False
    if _AFTER_WORD.match(text, place):
        return True
    before = re.sub(" +", " ", text[max(place - 8 * _CONTEXT, 0) : place])[-_CONTEXT:]
    return _breaks_at("".join(map(_stand_in, before + text[place : place + _CONTEXT])), len(before))


@lru_cache(4096)
def _breaks_at(text: str, place: int) -> bool:
    from uniseg.linebreak import line_break_breakables

    return bool(list(line_break_breakables(text))[place])


@cache
def _stand_in(character: str) -> str:
    """One letter for all that break alike, so that the slow rules are seldom asked. Korean is taken as Latin."""
    from uniseg.linebreak import line_break

    if unicodedata.category(character)[0] not in "LN":
        return character
    kind = line_break(character).name
    if kind in ("AL", "SA", "H2", "H3", "JL", "JV", "JT"):
        return "a"
    return {"ID": "\u4e00", "NU": "0", "HL": "\u05d0"}.get(kind, character)
