"""Where a line that is too wide breaks: at spaces, and between Chinese, Japanese or Korean characters."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

_SPACES = " \u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u200b\u3000"
_CJK = "\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
_NEVER_FIRST = (
    "!%),.:;?]}’”…‥、。〉》」』】〕〗〙〟々〻ゝゞヽヾ・ー〜～！％），．：；？］｝｡｣､ｰ"  # noqa: RUF001
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ\xa0\u202f\u2060"
)
_NEVER_LAST = "([{‘“〈《「『【〔〖〘〝（［｛｢\xa0\u202f\u2060"  # noqa: RUF001


@cache
def _cjk_break() -> re.Pattern[str]:
    return re.compile(f"(?:(?<=[{_CJK}])|(?=[{_CJK}]))(?<![{re.escape(_NEVER_LAST)}])(?![{re.escape(_NEVER_FIRST)}])")


def wrap(text: str, start: int, end: int, left: Sequence[int], right: Sequence[int], width: float) -> Iterator[int]:
    """Where the line `text[start:end]` breaks, as the end of one line and then the start of the next, by turns.

    `left` and `right` are each character's edges. The spaces at a break belong to neither line. A word that is
    wider than `width` breaks between its letters.
    """
    while (over := max(bisect_right(right, left[start] + width, start, end), start + 1)) < end:
        place = next((place for place in range(over, start, -1) if _may_break(text, place)), over)
        stop, following = start + len(text[start:place].rstrip(_SPACES)), place
        if stop == start:  # All before it is an indent.
            stop = following = over
        while following < end and text[following] in _SPACES:
            following += 1
        yield stop
        if following == end:
            return
        yield (start := following)
    yield end


def _may_break(text: str, place: int) -> bool:
    """Whether a line may end just before `place`."""
    before, after = text[place - 1], text[place]
    if before in _SPACES or after in _SPACES:
        return True
    return max(before, after) >= "\u1100" and bool(_cjk_break().match(text, place))
