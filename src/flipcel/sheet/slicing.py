"""The record of how a bare image was cut into frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from flipcel.pixels import Rect
from flipcel.pixels.color import Rgba
from flipcel.pixels.grid import Gap


@dataclass(frozen=True)
class Slicing:
    """The cuts, and the `load` options that give them again."""

    rects: Sequence[Rect]
    """Each frame's place in the image. A last row or column that is cut short reaches past the edge."""
    rows: Sequence[Sequence[int]]
    """Frame numbers, row by row."""
    cell: tuple[int, int] | None = None
    """(width, height), if the frames are a grid's cells and all of one size."""
    grid: tuple[int, int] | None = None
    """(columns, rows), if the frames are a grid's cells."""
    margin: Gap = 0
    """One number, or (x, y) where the two differ. So is `spacing`."""
    spacing: Gap = 0
    order: str = "rows"
    key: Rgba | None = None
    """The colour that was cleared."""
    found_by: str | None = None
    """What the cuts were detected from: "pixels", "name", "islands" or "layout". None if they were given."""
    layout: str | None = None
    """The well-known layout that gave the cuts and the clips."""
    image_size: tuple[int, int] = (0, 0)
    """The (width, height) of the image that was cut."""

    @property
    def options(self) -> dict[str, Any]:
        """The fewest keyword arguments with which `load` makes these cuts without detecting them."""
        if self.layout:
            cuts: dict[str, Any] = {"layout": self.layout}
        elif self.grid is None:
            cuts = {"rects": list(self.rects)}
        else:
            cuts = {"cell": self.cell} if self.cell else {"grid": self.grid}
        rest = {
            "margin": self.margin,
            "spacing": self.spacing,
            "order": self.order != "rows" and self.order,
            "key": self.key and "#" + bytes(self.key).hex()[: 6 if self.key[3] else 8],
        }
        return cuts | {name: value for name, value in rest.items() if value}


def load_call(path: str | PurePath, slicing: Slicing | None, **options: object) -> str:
    """The Python for an `fc.load` call that pins a slicing. `options` are further arguments, such as `pivot`."""
    given = (slicing.options if slicing else {}) | options
    name = path.as_posix() if isinstance(path, PurePath) else path
    return call_text("fc.load", [name], given)


def call_text(function: str, arguments: Sequence[object], options: Mapping[str, object]) -> str:
    """The Python for a call."""
    named = (f"{name}={_literal(value)}" for name, value in options.items())
    return f"{function}({', '.join([*map(_literal, arguments), *named])})"


def _literal(value: object) -> str:
    """`repr`, with double quotes."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return f'"{repr(value)[1:-1]}"' if isinstance(value, str) and '"' not in value else repr(value)
