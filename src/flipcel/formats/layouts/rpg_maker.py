"""RPG Maker's character sheets: a row for each way that a walker faces, and one walker or eight."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels import Mask, Pixels
from flipcel.pixels.grid import Cells, spans_of_count
from flipcel.pixels.ground import ink_of
from flipcel.sheet import Clip
from flipcel.sheet.slicing import Slicing
from flipcel.sheet.time import FLICKS


class _Version(NamedTuple):
    rows: tuple[str, ...]
    walk: tuple[int, ...]
    """Columns, in the order that they play."""
    stand: int
    holds_eight: bool


_FACINGS = "down", "left", "right", "up"
VERSIONS = {
    "rpgmaker": _Version(_FACINGS, (0, 1, 2, 1), 1, True),
    "rpgmaker_xp": _Version(_FACINGS, (0, 1, 2, 3), 0, False),
    "rpgmaker_2000": _Version(("up", "right", "down", "left"), (0, 1, 2, 1), 1, True),
}
"""The first is that of VX, VX Ace, MV and MZ."""
_STEP = FLICKS // 6
"""At the normal speed MV counts to 15, by 1.5 in each 60th of a second."""
_ONE_WALKER = re.compile(r"!?\$")
_FOLDERS = ("img", "characters"), ("graphics", "characters")


def is_certain(page: Pixels, path: Path) -> bool:
    """Whether it is named or filed as RPG Maker demands, and holds whole walkers where that puts them."""
    alone = bool(_ONE_WALKER.match(path.name))
    filed = tuple(part.casefold() for part in path.parts[-3:-1]) in _FOLDERS
    if not (alone or (filed and page.shape[:2] in ((384, 576), (256, 384)))):
        return False
    ink, (columns, rows) = ink_of(page), (3, 4) if alone else (12, 8)
    if not _parts(ink, columns, rows):
        return False
    return bool(_filled(ink, columns, rows)[:4, :3].all())


def arrange(ink: Mask, layout: str, name: str) -> tuple[Slicing, list[Clip]]:
    """`idle_down`, `walk_down`, ... for the first walker, then `idle2_down`, `walk2_down`, ... for the next."""
    version, (height, width) = VERSIONS[layout], ink.shape
    poses = max(version.walk) + 1
    eight = version.holds_eight and not _ONE_WALKER.match(name) and not (width % 12 or height % 8)
    # Without the $ that marks one walker, RPG Maker sees eight. Packs often leave it out, so the art must agree.
    eight = eight and (_parts(ink, 12, 8) or not _parts(ink, 3, 4) or 2 * width == 3 * height)
    columns, rows = (12, 8) if eight else (poses, 4)
    if width % columns or height % rows:
        raise FlipcelError(
            f"its {width}x{height} px do not divide into the {columns}x{rows} cells of {layout}; give cell"
        )
    cells = Cells(spans_of_count(width, columns, 0, 0, 0), spans_of_count(height, rows, 0, 0, 0))
    filled, clips = _filled(ink, columns, rows), []
    for walker in range(8 if eight else 1):
        top, left = walker // 4 * 4, walker % 4 * poses
        if not filled[top : top + 4, left : left + poses].any():
            continue
        for action, cycle in ("idle", (version.stand,)), ("walk", version.walk):
            for facing in _FACINGS:
                frames = [(top + version.rows.index(facing)) * columns + left + column for column in cycle]
                clips.append(Clip(f"{action}{walker + 1 if walker else ''}_{facing}", frames, (_STEP,) * len(cycle)))
    return Slicing(cells, cells.numbers_by_row(), cells[0][2:], (columns, rows), layout=layout), clips


def _filled(ink: Mask, columns: int, rows: int) -> Mask:
    return np.asarray(ink.reshape(rows, len(ink) // rows, columns, -1).any(axis=(1, 3)))


def _parts(ink: Mask, columns: int, rows: int) -> bool:
    """Whether this grid divides the image, and its cuts pass between figures."""
    for lines, count in (ink, rows), (ink.T, columns):
        step, rest = divmod(len(lines), count)
        if rest or np.mean(lines[step - 1 : -1 : step] & lines[step::step]) > 0.4 * ink.mean():
            return False
    return True
