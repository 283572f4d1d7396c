"""The order of text that runs both ways, by the Unicode Bidirectional Algorithm (UAX #9), whose rules are named here.

Each character gets a level. An even level runs from left to right, and an odd one from right to left.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby

_DEEPEST, _MOST_BRACKETS = 125, 63
_ISOLATES = {"LRI", "RLI", "FSI"}
_OVERRIDES = {"LRE": None, "RLE": None, "LRO": "L", "RLO": "R"}
_REMOVED = {*_OVERRIDES, "PDF", "BN"}
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
_DIRECTIONS = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
"""The way that each type pulls the neutral characters beside it."""
_OPPOSITES = {"LEFT": "RIGHT", "RIGHT": "LEFT", "LESS": "GREATER", "GREATER": "LESS"}


def levels_of(paragraph: str) -> list[int]:
    """The level of each character. A paragraph runs the way of its first letter."""
    types = [unicodedata.bidirectional(character) or "L" for character in paragraph]
    if _RIGHT_TO_LEFT.isdisjoint(types):
        return [0] * len(types)
    closers = _isolate_closers(types)
    base = int(_starts_right_to_left(types, 0, len(types), closers))
    explicit, resolved = _explicit_levels(types, base, closers)
    levels = explicit.copy()
    for places, before, after in _run_sequences(types, explicit, base, closers):
        level, kinds = explicit[places[0]], [resolved[place] for place in places]
        _resolve_weak(kinds, before)
        _resolve_brackets(kinds, [paragraph[place] for place in places], before, "LR"[level % 2])
        _resolve_neutral(kinds, before, after, "LR"[level % 2])
        for place, kind in zip(places, kinds, strict=True):  # I1 and I2
            levels[place] += {"R": 0}.get(kind, 1) if level % 2 else {"L": 0, "R": 1}.get(kind, 2)
    for place, kind in enumerate(types):
        if kind in _REMOVED:
            levels[place] = levels[place - 1] if place else base
    for place in reversed(range(len(types))):  # L1
        if types[place] not in {"WS", "PDI", *_ISOLATES, *_REMOVED}:
            break
        levels[place] = base
    return levels


def visual_order(levels: Sequence[int]) -> list[int]:
    """The places of one line's items, from left to right (L2)."""
    order = list(range(len(levels)))
    for least in range(max(levels, default=0), 0, -1):
        runs = groupby(order, lambda place: levels[place] >= least)  # noqa: B023
        order = [place for deep, run in runs for place in (reversed(list(run)) if deep else run)]
    return order


@cache
def mirrored(character: str) -> str:
    """The character as it looks from right to left, so that "(" still opens (L4)."""
    if unicodedata.mirrored(character):
        name = re.sub("|".join(_OPPOSITES), lambda word: _OPPOSITES[word[0]], unicodedata.name(character, ""))
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character


def _isolate_closers(types: list[str]) -> dict[int, int]:
    """For each isolate's start, the place of its end, or else the paragraph's."""
    closers, opened = {}, []
    for place, kind in enumerate(types):
        if kind in _ISOLATES:
            opened.append(place)
        elif kind == "PDI" and opened:
            closers[opened.pop()] = place
    return closers | dict.fromkeys(opened, len(types))


def _starts_right_to_left(types: list[str], start: int, end: int, closers: dict[int, int]) -> bool:
    """P2 and P3."""
    while start < end and types[start] not in ("L", "R", "AL"):
        start = closers.get(start, start) + 1
    return start < end and types[start] != "L"


def _explicit_levels(types: list[str], base: int, closers: dict[int, int]) -> tuple[list[int], list[str]]:
    """The levels that embeddings and isolates give, and the types once overrides have had their say (X1 to X8)."""
    stack: list[tuple[int, str | None, bool]] = [(base, None, False)]
    """The level, the override and whether it is an isolate, of each that is open."""
    levels, resolved, excess_isolates, excess_embeddings = [], [], 0, 0
    for place, kind in enumerate(types):
        if kind == "PDI" and excess_isolates:
            excess_isolates -= 1
        elif kind == "PDI" and any(isolate for _, _, isolate in stack):
            excess_embeddings = 0
            while not stack.pop()[2]:
                pass
        elif kind == "PDF" and not excess_isolates:
            if excess_embeddings:
                excess_embeddings -= 1
            elif len(stack) > 1 and not stack[-1][2]:
                stack.pop()
        level, override, _ = stack[-1]
        levels.append(level)
        resolved.append(override or kind)
        if kind in _ISOLATES or kind in _OVERRIDES:
            odd = _starts_right_to_left(types, place + 1, closers[place], closers) if kind == "FSI" else kind[0] == "R"
            deeper = level + 1 if level % 2 != odd else level + 2
            if deeper <= _DEEPEST and not (excess_isolates or excess_embeddings):
                stack.append((deeper, _OVERRIDES.get(kind), kind in _ISOLATES))
            elif kind in _ISOLATES:
                excess_isolates += 1
            elif not excess_isolates:
                excess_embeddings += 1
    return levels, resolved


def _run_sequences(
    types: list[str], levels: list[int], base: int, closers: dict[int, int]
) -> Iterator[tuple[list[int], str, str]]:
    """Each run of one level, joined across its isolates, with the directions before and after it (X9 and X10)."""
    kept = [place for place, kind in enumerate(types) if kind not in _REMOVED]
    runs = [list(run) for _, run in groupby(kept, levels.__getitem__)]
    run_levels = [base, *(levels[run[0]] for run in runs), base]
    waiting: dict[int, tuple[list[int], str]] = {}
    """The sequences that go on at the end of an isolate, by the place of that end."""
    for earlier, level, later, run in zip(run_levels, run_levels[1:], run_levels[2:], runs, strict=False):
        places, before = waiting.pop(run[0], ([], "LR"[max(earlier, level) % 2]))
        places += run
        if run[-1] in closers and closers[run[-1]] < len(types):
            waiting[closers[run[-1]]] = places, before
        else:
            yield places, before, "LR"[max(level, base if run[-1] in closers else later) % 2]


def _resolve_weak(kinds: list[str], before: str) -> None:
    """Give numbers, their separators and accents a direction."""
    previous = strong = before
    for place, kind in enumerate(kinds):  # W1 to W3
        if kind == "NSM":
            kind = "ON" if previous in _ISOLATES or previous == "PDI" else previous
        previous, strong = kind, kind if kind in ("L", "R", "AL") else strong
        kinds[place] = "R" if kind == "AL" else "AN" if kind == "EN" and strong == "AL" else kind
    for place in range(1, len(kinds) - 1):  # W4
        left, kind, right = kinds[place - 1 : place + 2]
        if left == right and (kind, left) in (("ES", "EN"), ("CS", "EN"), ("CS", "AN")):
            kinds[place] = left
    for start, end in _stretches([kind == "ET" for kind in kinds]):  # W5
        if "EN" in kinds[max(start - 1, 0) : end + 1]:
            kinds[start:end] = ["EN"] * (end - start)
    strong = before
    for place, kind in enumerate(kinds):  # W7. What W6 makes neutral is taken as such anyway.
        strong = kind if kind in ("L", "R") else strong
        if kind == "EN" and strong == "L":
            kinds[place] = "L"


def _resolve_brackets(kinds: list[str], characters: list[str], before: str, own: str) -> None:
    """Give both brackets of a pair one direction (N0)."""
    for start, end in sorted(_bracket_pairs(kinds, characters)):
        inside = {_DIRECTIONS[kind] for kind in kinds[start:end] if kind in _DIRECTIONS}
        if not inside:
            continue
        earlier = (_DIRECTIONS[kinds[place]] for place in reversed(range(start)) if kinds[place] in _DIRECTIONS)
        direction = own if own in inside else next(earlier, before)
        for place in start, end:
            kinds[place] = direction
            while (place := place + 1) < len(kinds) and unicodedata.bidirectional(characters[place]) == "NSM":
                kinds[place] = direction


def _bracket_pairs(kinds: list[str], characters: list[str]) -> Iterator[tuple[int, int]]:
    starts: list[int] = []
    wanted: list[str] = []
    for place, character in enumerate(characters):
        if kinds[place] != "ON" or mirrored(character) == character:
            continue
        if unicodedata.category(character) == "Ps":
            if len(starts) == _MOST_BRACKETS:
                return
            starts.append(place)
            wanted.append(mirrored(character))
        elif character in wanted:
            depth = len(wanted) - 1 - wanted[::-1].index(character)
            yield starts[depth], place
            del starts[depth:], wanted[depth:]


def _resolve_neutral(kinds: list[str], before: str, after: str, own: str) -> None:
    """Spaces and punctuation follow their neighbours if those agree, and else their own level (N1 and N2)."""
    for start, end in _stretches([kind not in _DIRECTIONS for kind in kinds]):
        left = _DIRECTIONS[kinds[start - 1]] if start else before
        right = _DIRECTIONS[kinds[end]] if end < len(kinds) else after
        kinds[start:end] = [left if left == right else own] * (end - start)


def _stretches(flags: list[bool]) -> Iterator[tuple[int, int]]:
    """The start and the end of each stretch of true flags."""
    return (found.span() for found in re.finditer(b"\1+", bytes(flags)))
