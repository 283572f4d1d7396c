"""What layout needs to know of characters: which can stand alone, which are unseen, and which belong together."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

SOFT_HYPHEN = "\N{SOFT HYPHEN}"
ZERO_WIDTH_JOINER = "\N{ZERO WIDTH JOINER}"

_NOT_SIMPLE = re.compile(
    "[^\t-\r -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u048a-\u058f\u10a0-\u10ff"  # The alphabets of Europe
    "\u1c80-\u1cbf\u1d00-\u1dbf\u1e00-\u1fff\ufb00-\ufb06"
    "\u2000-\u200a\u2010-\u2029\u202f-\u205f\u2070-\u20cf\u2100-\u2bff\ue000-\uf8ff"  # Signs and private icons
    "\U0001f000-\U0001f1e5\U0001f200-\U0001f3fa\U0001f400-\U0001faff"
    "\u2e00-\u3029\u3030-\u3098\u309b-\u3163\u3165-\u9fff\uac00-\ud7a3\uf900-\ufaff"  # Chinese, Japanese and Korean
    "\ufe30-\ufe6f\uff00-\uff9d\uffe0-\uffef\U00020000-\U0003ffff]"
)
_IGNORABLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
"""Unicode's default ignorable characters, which steer layout and have no picture."""
_JOINING = re.compile(
    "[\u0600-\u0dff\u0f00-\u109f\u1700-\u1c4f\ua800-\uabff\ufb50-\ufdff\ufe70-\ufefc\U00010800-\U00011fff"
    "\U0001e900-\U0001e95f]"
)
"""Arabic, the scripts of India and their kin, in which a letter's shape or place depends on its neighbours."""
_LONGEST_CLUSTER = 32
"""A larger heap of accents is cut up, so that no glyph grows without a limit."""


def normalized(text: str) -> str:
    """The text as it is laid out: with composed accents, spaces for tabs and one kind of line break."""
    return "\n".join(unicodedata.normalize("NFC", text).expandtabs(4).splitlines())


def is_simple(text: str) -> bool:
    """Whether each character has one glyph of its own, and they run from left to right."""
    return (text.isascii() and text.isprintable()) or not _NOT_SIMPLE.search(unicodedata.normalize("NFC", text))


def visible(text: str) -> str:
    """The text without the characters that are never drawn."""
    return _IGNORABLE.sub("", text)


def is_mark(character: str) -> bool:
    """Whether it only changes the character before it, as an accent or an emoji's skin tone does."""
    return unicodedata.category(character) in ("Mn", "Me") or "\U0001f3fb" <= character <= "\U0001f3ff"


def joins(character: str) -> bool:
    """Whether it is a letter that must be shaped together with the rest of its word."""
    return bool(_JOINING.match(character)) and unicodedata.category(character)[0] in "LM"


def clusters(text: str) -> Iterator[str]:
    """What a reader takes as single characters, such as a letter with its accents."""
    for word in re.findall("[^ ]+| ", text):
        start = 0
        while len(word) - start > _LONGEST_CLUSTER:
            found = _clusters_of(word[start : start + _LONGEST_CLUSTER])
            for cluster in found[:-1] or found:  # The last may go on past this stretch.
                yield cluster
                start += len(cluster)
        yield from _clusters_of(word[start:])


@lru_cache(4096)
def _clusters_of(text: str) -> list[str]:
    if text.isascii():
        return list(text)
    from uniseg.graphemecluster import grapheme_clusters

    return list(grapheme_clusters(text))
