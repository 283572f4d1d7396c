"""A Sprite's commonest attributes as properties that go straight to their cells, several times sooner than by name."""

from operator import attrgetter

from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.store.attributes import COLORS, STORED, SWITCHES, Attributes
from flipcel.stage.store.parsing import packed_color


def _stored(name: str) -> property:
    """A write that the cells refuse, as they do for a removed sprite or a column not yet in use, takes the long way."""
    column = attrgetter(name)

    def read(sprite: RowHandle) -> object:
        return column(sprite._cells)[sprite._row]

    def read_color(sprite: RowHandle) -> tuple[int, ...]:
        return tuple(column(sprite._cells)[sprite._row].to_bytes(4, "little"))

    def write(sprite: RowHandle, value: object) -> None:
        try:
            column(sprite._cells)[sprite._row] = value
        except (TypeError, ValueError):
            sprite._write(name, value)

    def write_color(sprite: RowHandle, value: object) -> None:
        try:
            column(sprite._cells)[sprite._row] = packed_color(value) if isinstance(value, (str, tuple)) else None
        except (TypeError, ValueError):
            sprite._write(name, value)

    def write_switch(sprite: RowHandle, value: object) -> None:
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


def _read_x(sprite: RowHandle) -> float:
    return sprite._place.x[sprite._row]


def _read_y(sprite: RowHandle) -> float:
    return sprite._place.y[sprite._row]


def _read_frame(sprite: RowHandle) -> int:
    if sprite._row < 0:
        _, timing, time = sprite._cells.played
        return timing.frames[timing.step_in_cycle(time + 0.5)]
    return sprite._scene.playback.frame(sprite._row)


def _write_frame(sprite: RowHandle, value: int | str) -> None:
    sprite._scene.playback.show(sprite._at(), value)


PROPERTIES = {
    **{name: _stored(name) for name in STORED},
    "x": property(_read_x, Attributes.x.__set__),
    "y": property(_read_y, Attributes.y.__set__),
    "frame": property(_read_frame, _write_frame),
}
