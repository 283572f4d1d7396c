"""Liberated Pixel Cup characters, as the Universal LPC Spritesheet Character Generator lays them out.

Each action is a row of 64 px cells for each facing. Under those come blocks of larger cells for long weapons, with
the character in the middle of each.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.pixels import Mask, Pixels, Rect
from flipcel.pixels.ground import ink_of
from flipcel.pixels.words import words_of
from flipcel.sheet import Clip
from flipcel.sheet.slicing import Slicing
from flipcel.sheet.time import DEFAULT_FLICKS

CELL, COLUMNS = 64, 13
_FACINGS = "up", "left", "down", "right"


class _Action(NamedTuple):
    row: int
    columns: int
    rows: int = 4
    cycle: tuple[int, ...] = ()
    """The columns to play, if not all in order."""


_ACTIONS = {
    "spellcast": _Action(0, 7),
    "thrust": _Action(4, 8),
    "walk": _Action(8, 9, cycle=(1, 2, 3, 4, 5, 6, 7, 8)),
    "slash": _Action(12, 6),
    "shoot": _Action(16, 13),
    "hurt": _Action(20, 6, rows=1),
    "climb": _Action(21, 6, rows=1),
    "idle": _Action(22, 2, cycle=(0, 0, 1)),
    "jump": _Action(26, 5, cycle=(0, 1, 2, 3, 4, 1)),
    "sit": _Action(30, 3),
    "emote": _Action(34, 3),
    "run": _Action(38, 8),
    "combat_idle": _Action(42, 2, cycle=(0, 0, 1)),
    "backslash": _Action(46, 13, cycle=(0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12)),
    "halfslash": _Action(50, 6),
}
_COUNTS = np.array([action.columns for action in _ACTIONS.values() for _ in range(action.rows)])
_HEIGHTS = 54, 46, 21
"""The rows of 64 px that the generator's releases write."""
_BLOCKS: dict[tuple[int, int], dict[str, tuple[str, int]]] = {
    (64, 2): {"wheelchair": ("sit", 2)},
    (128, 6): {"slash_128": ("slash", 0), "halfslash_128": ("halfslash", 0)},
    (128, 8): {"thrust_128": ("thrust", 0)},
    (128, 9): {"walk_128": ("walk", 0), "tool_hammer": ("slash", 5)},
    (128, 10): {"tool_axe": ("slash", 5)},
    (128, 13): {"backslash_128": ("backslash", 0), "tool_rod": ("thrust", 0)},
    (192, 6): {"slash_oversize": ("slash", 0), "slash_reverse_oversize": ("slash", 5)},
    (192, 8): {"thrust_oversize": ("thrust", 0), "whip_oversize": ("slash", 0)},
}
"""By cell and columns: the names that such a block may have, each with the action and column of its first pose."""

_Weights = NDArray[np.int_]
"""The ink in each square of half a cell."""


def is_certain(page: Pixels) -> bool:
    """Whether the first 21 rows have art in just the cells that the layout uses, or at least in three whole actions."""
    height, width = page.shape[:2]
    if width < COLUMNS * CELL or height < 21 * CELL or width % CELL or height % CELL:
        return False
    weights = _weights(ink_of(page))
    filled = _filled(weights, CELL)
    whole = [bool(filled[row : row + rows, :columns].all()) for row, columns, rows, _ in list(_ACTIONS.values())[:6]]
    return sum(whole) >= 3 and not _strays(filled, 21) and _plan(weights) is not None


def arrange(page: Pixels, ink: Mask, name: str) -> tuple[Slicing, list[Clip]]:
    """A whole sheet, or one action's. Actions with no art get no clip."""
    height, width = ink.shape
    plan = None
    if not (width % CELL or height % CELL):
        weights = _weights(ink)
        plan = (height // CELL, ()) if height in (CELL, 4 * CELL) else _plan(weights)
    if plan is None or (plan[0] > 4 and width < COLUMNS * CELL):
        raise FlipcelError(
            f"its {width}x{height} px are not an LPC sheet, which has 21, 46 or 54 rows of 13 cells of 64 px and "
            "then any larger rows, or one action alone; give cell or rects"
        )
    base, sizes = plan
    filled, columns = _filled(weights, CELL), min(width // CELL, COLUMNS)
    rects: list[Rect] = [(x * CELL, y * CELL, CELL, CELL) for y in range(base) for x in range(columns)]
    rows = [range(start, start + columns) for start in range(0, len(rects), columns)]
    actions = _ACTIONS if base > 4 else _lone_action(name, filled)
    shown = {key: own for key, own in actions.items() if filled[:base][own.row : own.row + own.rows].any()}
    if "walk" in shown and "idle" not in shown:
        shown["idle"] = shown["walk"]._replace(cycle=(0,))
    top = base * CELL
    for size in sizes:
        count = _length(_filled(weights[top // 32 : (top + 4 * size) // 32], size)) or 1
        key = _block_name(page, top, size, count)
        if key in shown:
            key += "2"
        shown[key] = _Action(len(rows), count, cycle=_ACTIONS["walk"].cycle if key == "walk_128" else ())
        rows += [range(start, start + count) for start in range(len(rects), len(rects) + 4 * count, count)]
        rects += [(x * size, top + y * size, size, size) for y in range(4) for x in range(count)]
        top += 4 * size
    idle_first = sorted(shown, key=lambda key: key != "idle")
    clips = [clip for key in idle_first for clip in _clips(key, shown[key], rows)]
    cell, grid = (None, None) if sizes else ((CELL, CELL), (columns, base))
    return Slicing(rects, rows, cell, grid, layout="lpc"), clips


def _clips(name: str, action: _Action, rows: list[range]) -> list[Clip]:
    cycle = action.cycle or range(action.columns)
    sides = {f"{name}_{_FACINGS[row]}": row for row in (2, 1, 3, 0)} if action.rows == 4 else {name: 0}
    flicks, repeat = (DEFAULT_FLICKS,) * len(cycle), 1 if name == "hurt" else None  # It ends lying down.
    return [
        Clip(key, [rows[action.row + row][at] for at in cycle], flicks, repeat=repeat) for key, row in sides.items()
    ]


def _lone_action(name: str, filled: Mask) -> dict[str, _Action]:
    """The action of a sheet that holds one: the one in its name, or else the first of its length."""
    fitting = {key: own for key, own in _ACTIONS.items() if own.rows == len(filled) and own.columns <= filled.shape[1]}
    named = sorted((key for key in fitting if key in name.casefold()), key=len, reverse=True)
    for key in named or [key for key, own in fitting.items() if own.columns == _length(filled)]:
        return {key: fitting[key]._replace(row=0)}
    raise FlipcelError(f"no LPC action has {_length(filled)} frames; name the file after its action, as in walk.png")


def _weights(ink: Mask) -> _Weights:
    by_rows = ink.view(np.uint8).reshape(-1, 32, ink.shape[1]).sum(axis=1, dtype=np.uint8)
    return np.asarray(by_rows.reshape(len(by_rows), -1, 32).sum(axis=2, dtype=int))


def _by_cell(weights: _Weights, size: int) -> _Weights:
    """Indexed by row, square, column and square."""
    side = size // 32
    return weights[:, : weights.shape[1] // side * side].reshape(len(weights) // side, side, -1, side)


def _filled(weights: _Weights, size: int) -> Mask:
    return np.asarray(_by_cell(weights, size).any(axis=(1, 3)))


def _length(filled: Mask) -> int:
    return int(max(np.flatnonzero(filled.any(axis=0)), default=-1)) + 1


def _strays(filled: Mask, rows: int) -> bool:
    """Whether these first rows have art past the ends of their actions."""
    return bool((filled[:rows] & (np.arange(filled.shape[1]) >= _COUNTS[:rows, None])).any())


def _plan(weights: _Weights) -> tuple[int, tuple[int, ...]] | None:
    """How many rows of 64 px there are, and the cell of each block under them. Art is thickest in a cell's middle."""
    filled, end = _filled(weights, CELL), len(weights)
    if weights.shape[1] < 2 * COLUMNS:
        return None

    @cache
    def best_from(top: int) -> tuple[float, tuple[int, ...]]:
        choices = [(0.0 if top == end else -math.inf, tuple[int, ...]())]
        for size in (192, 128, 64):
            if (bottom := top + size // 8) <= end:
                score, sizes = best_from(bottom)
                choices.append((score + _centredness(weights[top:bottom], size), (size, *sizes)))
        return max(choices)

    # A few dozen blocks are more than any character has, and the search is recursive.
    bases = [rows for rows in _HEIGHTS if 0 <= end - 2 * rows < 1000]
    plans = [(best_from(2 * rows)[0] - 9 * _strays(filled, rows), rows) for rows in bases]
    score, rows = max(plans, default=(-math.inf, 0))
    return (rows, best_from(2 * rows)[1]) if score > -math.inf else None


def _centredness(block: _Weights, size: int) -> float:
    """The log of how much more ink is in the cells' middles than if it lay evenly."""
    if size == CELL:
        return -0.1 if _length(_filled(block, size)) <= 2 else -math.inf
    edge = (size - CELL) // 64
    middle = _by_cell(block, size)[:, edge:-edge, :, edge:-edge].sum()
    return math.log((middle + 1) / (block.sum() + 1) * (size / CELL) ** 2 / 1.5) if block.any() else -0.2


def _block_name(page: Pixels, top: int, size: int, columns: int) -> str:
    """Of the blocks with this shape, the one whose first pose is likest that of its action in the rows above."""
    words, inset = words_of(page), (size - CELL) // 2

    def likeness(action: str, column: int) -> int:
        above = words[: top - top % CELL][(_ACTIONS[action].row + 2) * CELL :, column * CELL :][:CELL, :CELL]
        below = words[top + 2 * size + inset :, inset:][:CELL, :CELL]
        return int(((above == below) & (above >> 24 > 0)).sum()) if above.size else 0

    names = _BLOCKS.get((size, columns), {f"oversize_{size}": ("walk", 0)})
    return max(names, key=lambda name: likeness(*names[name]))
