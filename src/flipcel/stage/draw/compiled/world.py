"""A scene's world as compiled formulas see it: one table of addresses and switches, read by the same names."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model
from numba.np.arrayobj import populate_array

from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLUMNS, FEATURES

_STORED = {name: np.result_type(default) for name, (default, _) in COLUMNS.items() if default is not None}
_FLOAT, _INT, _INDEX = np.dtype(np.float64), np.dtype(np.int32), np.dtype(np.intp)
_CEL_FACTS = "left top width height stored_x stored_y stored_width stored_height angles boxes"
_FIELDS: dict[str, dict[str, Any]] = {
    "columns": {**_STORED, **dict.fromkeys(FEATURES)},
    "tracks": {**dict.fromkeys(("first", "last", "cycle", "quantum", "reach"), _FLOAT), "base": _INDEX, "ends": None},
    "slots": {"cel": _INT, "step": _INT, "end": _FLOAT, "uneven": None},
    "cels": {**dict.fromkeys(_CEL_FACTS.split(), _FLOAT), "smooth": None, "baked": None},
    "world": {"now": _FLOAT},
}
"""Each array's type, and None for a switch. Each takes two numbers in the table: an address and a stride."""
_PLACE = {key: 2 * index for index, key in enumerate((part, name) for part in _FIELDS for name in _FIELDS[part])}


class AddressTable:
    """The table for one scene. It keeps the arrays that it points to alive."""

    def __init__(self) -> None:
        self._numbers = np.zeros(2 * len(_PLACE), np.int64)
        self._now = np.zeros(2)
        self._held: dict[str, Any] = {}
        self._versions: dict[str, object] = {}
        self._enter("world", {"now": self._now})

    def of(self, scene: Scene) -> Any:
        """The table, up to date."""
        table, tracks, cels, versions = scene.table, scene.tracks, scene.art.cels, self._versions
        if table.detached_views or table.updaters:
            for name in [*table.detached_views, *table.updaters]:
                table.refresh(name, None)
        now = {"columns": table.version, "tracks": tracks.version, "slots": tracks.slots.version, "cels": cels.version}
        if now != versions:
            parts = {"columns": table.cells, "tracks": tracks, "slots": tracks.slots.arrays, "cels": cels.arrays}
            for part in (part for part in now if now[part] != versions.get(part)):
                fields = {name: getattr(parts[part], name) for name in _FIELDS[part]}
                self._enter(
                    part, fields | {name: table.column(name) for name in _STORED} if part == "columns" else fields
                )
            self._versions = dict(now)
        self._now[0], self._now[1] = scene.clock.now
        return self._numbers

    def _enter(self, part: str, fields: dict[str, Any]) -> None:
        self._held[part] = held = []
        for name, dtype in _FIELDS[part].items():
            place = _PLACE[part, name]
            if dtype is None:
                self._numbers[place] = fields[name]
            else:
                held.append(array := np.asarray(fields[name], dtype))
                self._numbers[place], self._numbers[place + 1] = array.__array_interface__["data"][0], array.strides[0]


class _WorldType(types.Type):  # type: ignore[misc]
    def __init__(self, part: str) -> None:
        self.part = part
        super().__init__(f"flipcel.world.{part}")


@register_model(_WorldType)
class _WorldModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.IntType(64).as_pointer())


def _type_of(part: str, name: str) -> Any:
    if part == "world" and name in _FIELDS:
        return _WorldType(name)
    dtype = _FIELDS[part][name]
    return types.boolean if dtype is None else types.Array(from_dtype(dtype), 3 if name == "boxes" else 1, "A")


@infer_getattr
class _WorldAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _WorldType

    def generic_resolve(self, kind: _WorldType, name: str) -> Any:
        return _type_of(kind.part, name)


@lower_getattr_generic(_WorldType)  # type: ignore[untyped-decorator]
def _lower_attribute(context: Any, builder: Any, kind: _WorldType, table: Any, name: str) -> Any:
    found = _type_of(kind.part, name)
    if isinstance(found, _WorldType):
        return table
    first, stride = (
        builder.load(builder.gep(table, [ir.IntType(64)(_PLACE[kind.part, name] + each)])) for each in (0, 1)
    )
    for load in (first, stride):
        load.set_metadata("invariant.load", builder.module.add_metadata([]))  # So that loops read it once.
    if found is types.boolean:
        return builder.icmp_signed("!=", first, first.type(0))
    array, size = context.make_array(found)(context, builder), _FIELDS[kind.part][name].itemsize
    if name != "boxes" and not (kind.part == "columns" and COLUMNS[name][1]):
        stride = first.type(size)  # Only an unused column, and a cel's boxes, have another.
    # With a shape of 0, Numba's handling of negative indexes compiles to nothing.
    shape, strides = [first.type(0)] * found.ndim, [stride, first.type(4 * size), first.type(size)][: found.ndim]
    data = builder.inttoptr(first, array.data.type)
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=first.type(size), meminfo=None)
    return array._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def world_at(typing_context: Any, table: Any) -> Any:
    """In compiled code, the world that an `AddressTable`'s numbers describe."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(table)(context, builder, arguments[0]).data

    return _WorldType("world")(table), lower
