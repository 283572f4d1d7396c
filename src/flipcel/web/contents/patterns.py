"""Paths of which only parts are known. A pattern is a string with these control characters as its wildcards."""

import posixpath
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator

UNKNOWN = "\x01"
"""Text that the code works out or reads as it runs."""
OTHER = "\x02"
"""Stands beside the values that were found for a variable, which may take others too."""
STAR, LETTER, FOLDERS = "\x03", "\x04", "\x05"
"""A glob's `*`, `?` and `**/`."""

_WILDCARD = re.compile("([\x01-\x05])")
_SUFFIX = re.compile(r"\.[a-z]\w{0,8}$", re.IGNORECASE)
_GLOB = {"**/": FOLDERS, "**": FOLDERS + STAR, "*": STAR}


def is_exact(pattern: str) -> bool:
    return not _WILDCARD.search(pattern)


def has_suffix(pattern: str) -> bool:
    return bool(_SUFFIX.search(pattern))


def is_vague(pattern: str) -> bool:
    """Whether it spells out nothing but a suffix, if that."""
    return not re.search(r"[^\W_]", _SUFFIX.sub("", pattern))


def from_glob(glob: str) -> str:
    return re.sub(r"\*\*/|\*\*$|\*+|\?|\[[^/]+?\]", lambda found: _GLOB.get(found[0], LETTER), glob.replace("\\", "/"))


def tidied(pattern: str) -> str:
    """With forward slashes, no needless dots, and one wildcard for a run of unknowns."""
    return posixpath.normpath(re.sub(f"[{UNKNOWN}{OTHER}]+", lambda run: min(run[0]), pattern.replace("\\", "/")))


def folded(name: str) -> str:
    """Windows ignores case, and macOS also how accents are composed."""
    return unicodedata.normalize("NFC", name).lower()


def matching(pattern: str, names: Iterable[str], words: Container[str]) -> Iterator[str]:
    """The names that fit a tidied pattern. `words` are the folded pieces of text in the game's code and data.

    Unknown text stands for any part of one name. Where that would let in whatever lies about, it stands only for a
    word or a number: when it spans folders, or starts a pattern that spells out too little to tell where it leads.
    """
    pattern = folded(pattern)
    spelt = not is_vague(pattern)
    if not spelt and not has_suffix(pattern) and STAR not in pattern:
        doubtful = len(pattern)
    else:
        doubtful = int(pattern.startswith(OTHER + "/") or (not spelt and pattern.startswith((UNKNOWN + "/", OTHER))))
    expressions = [_expression(pattern, unknown) for unknown in ("([^/]*)", "(.*)")]
    for name in names:
        for expression in expressions:
            found = expression.fullmatch(folded(name))
            if found and all(
                text in words or text.isdigit()
                for at, text in enumerate(found.groups())
                if text and (at < doubtful or "/" in text)
            ):
                yield name
                break


def _expression(pattern: str, unknown: str) -> re.Pattern[str]:
    wildcards = {UNKNOWN: unknown, OTHER: unknown, STAR: "[^/]*", LETTER: "[^/]", FOLDERS: "(?:.*/)?"}
    start = ""
    if pattern.startswith(UNKNOWN + "/"):  # That folder may be the game's own.
        start, pattern = f"(?:{unknown}/)?", pattern[2:]
    return re.compile(start + "".join(wildcards.get(part) or re.escape(part) for part in _WILDCARD.split(pattern)))
