"""A scene's `World` as compiled formulas see it: one C struct of switches and of pointers to arrays.

Handing Numba sixty arrays would take longer than drawing a small stage, and far longer to compile.
"""

import operator
from collections.abc import Callable

import numpy as np
from numba import from_dtype, types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import DTypeLike, NDArray

from flipcel.numeric import Values
from flipcel.render.compiling import PART_OPTIONS
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLUMNS, FEATURES

_STORED = {name: np.result_type(default).str[1:] for name, (default, _) in COLUMNS.items() if default is not None}
_CEL_FACTS = "left top width height stored_x stored_y stored_width stored_height angles boxes"
_PARTS: dict[str, dict[str, str | None]] = {
    "columns": {**_STORED, **dict.fromkeys(FEATURES)},
    "tracks": {**dict.fromkeys(("first", "last", "cycle", "quantum", "reach"), "f8"), "base": "i4", "ends": None},
    "slots": {"cel": "i4", "step": "i4", "end": "f8", "uneven": None},
    "cels": {**dict.fromkeys(_CEL_FACTS.split(), "f8"), "smooth": None, "baked": None},
}
"""Each array's type, or None for a switch."""
_INDEX = types.Integer, types.BaseTuple
_UNUSED = {name: np.broadcast_to(COLUMNS[name][0], 2) for name in _STORED}


def _field(item: str | None) -> DTypeLike:
    """An array is its address, named after its type, and its step from row to row, which is 0 in an unused column."""
    return np.bool_ if item is None else [(item, np.uint64), ("step", np.int64)]


_LAYOUT = np.dtype(
    [(part, [(name, _field(item)) for name, item in fields.items()]) for part, fields in _PARTS.items()]
    + [("now", np.float64, 2)],
    align=True,
)


class _WorldType(types.Record):  # type: ignore[misc]
    def __repr__(self) -> str:
        """Numba describes a function's arguments at every step of compiling it, and this one is long."""
        return "World"


register_model(_WorldType)(models.RecordModel)
WORLD = _WorldType(
    [(name, {"type": field.type, "offset": field.offset}) for name, field in from_dtype(_LAYOUT).fields.items()],
    _LAYOUT.itemsize,
    True,
)


@intrinsic  # type: ignore[untyped-decorator]
def pointer(_: object, address: types.Type, item: types.NumberClass) -> Values:
    """The cast from a number to a pointer, which Numba lacks."""
    kind = types.CPointer(item.dtype)
    return kind(address, item), lambda context, builder, _, given: builder.inttoptr(
        given[0], context.get_value_type(kind)
    )


@overload(operator.getitem, strict=False, jit_options=PART_OPTIONS)  # type: ignore[untyped-decorator]
def _read(array: types.Type, at: types.Type) -> Callable[[Values, Values], Values] | None:
    """Lets formulas index such an array. It gives a float, an int or a bool, as a memoryview does."""
    if not (isinstance(array, types.Record) and "step" in array.fields and isinstance(at, _INDEX)):
        return None
    if isinstance(at, types.BaseTuple):  # Only `boxes` has more dimensions.
        return lambda array, at: pointer(array.f8, np.float64)[at[0] * array.step + at[1] * 4 + at[2]]
    [name] = array.fields.keys() - {"step"}
    item = np.uint8 if name == "b1" else np.dtype(name).type
    widened = {"b": bool, "f": np.float64}.get(name[0], np.int64)
    return lambda array, at: widened(pointer(array[name], item)[at * array.step])


@overload(operator.setitem, strict=False, jit_options=PART_OPTIONS)  # type: ignore[untyped-decorator]
def _write(array: types.Type, at: types.Type, value: types.Type) -> Callable[[Values, Values, Values], None] | None:
    """Lets formulas write to a column of numbers. It must be in use."""
    if not (isinstance(array, types.Record) and "step" in array.fields and isinstance(at, types.Integer)):
        return None
    [name] = array.fields.keys() - {"step"}
    item = np.dtype(name).type

    def write(array: Values, at: int, value: Values) -> None:
        pointer(array[name], item)[at] = value

    return write


class CompiledWorld:
    """The struct for one scene. It keeps the arrays that it points to alive."""

    def __init__(self) -> None:
        self._bytes = np.zeros(_LAYOUT.itemsize, np.uint8)
        self._struct = self._bytes.view(_LAYOUT)[0]
        self._versions = dict.fromkeys(_PARTS, -1)
        self._held: dict[str, list[Values]] = {}
        self._now: Values = memoryview(self._struct["now"])

    def of(self, scene: Scene) -> NDArray[np.uint8]:
        """The struct, up to date. It goes as bytes, since NumPy would describe all its fields at each call."""
        table, tracks, cels = scene.table, scene.tracks, scene.art.cels
        if table.detached_views or table.updaters:
            for name in [*table.detached_views, *table.updaters]:
                table.refresh(name, None)
        if table.version != self._versions["columns"]:
            switches = {name: getattr(table.cells, name) for name in FEATURES}
            self._enter("columns", table.version, _UNUSED | table.memory | switches)
        if tracks.version != self._versions["tracks"]:
            self._enter("tracks", tracks.version, vars(tracks))
        if tracks.slots.version != self._versions["slots"]:
            self._enter("slots", tracks.slots.version, vars(tracks.slots.arrays))
        if cels.version != self._versions["cels"]:
            self._enter("cels", cels.version, vars(cels.arrays))
        self._now[0], self._now[1] = scene.clock.now
        return self._bytes

    def _enter(self, part: str, version: int, values: dict[str, Values]) -> None:
        held = [np.asarray(values[name], dtype) if dtype else values[name] for name, dtype in _PARTS[part].items()]
        self._struct[part] = tuple(
            (each.ctypes.data, each.strides[0] // each.itemsize) if isinstance(each, np.ndarray) else each
            for each in held
        )
        self._versions[part], self._held[part] = version, held
