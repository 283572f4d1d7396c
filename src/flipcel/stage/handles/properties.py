"""A Sprite's stored attributes as properties that go straight to their cells."""

from operator import attrgetter
from typing import Any

from flipcel.stage.store.attributes import COLORS, SWITCHES
from flipcel.stage.store.parsing import packed_color


def stored_property(name: str) -> property:
    """A write that the cells refuse, as they do for a removed sprite or a column not yet in use, takes the long way."""
    column = attrgetter(name)

    def read(sprite: Any) -> Any:
        return column(sprite._cells)[sprite._row]

    def read_color(sprite: Any) -> tuple[int, ...]:
        return tuple(column(sprite._cells)[sprite._row].to_bytes(4, "little"))

    def write(sprite: Any, value: Any) -> None:
        try:
            column(sprite._cells)[sprite._row] = value
        except (TypeError, ValueError):
            sprite._write(name, value)

    def write_color(sprite: Any, value: Any) -> None:
        try:
            column(sprite._cells)[sprite._row] = packed_color(value) if value else None
        except (TypeError, ValueError):
            sprite._write(name, value)

    def write_switch(sprite: Any, value: Any) -> None:
        if type(value) is bool and not (name == "flip_x" and sprite._scene.tracks.mirrors):
            try:
                column(sprite._cells)[sprite._row] = value
                return
            except TypeError:
                pass
        sprite._write(name, value)

    if name in COLORS:
        return property(read_color, write_color)
    return property(read, write_switch if name in SWITCHES else write)
