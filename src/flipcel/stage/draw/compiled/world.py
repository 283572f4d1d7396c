"""A scene's world as compiled formulas see it: one table of addresses and switches, read by the usual names.

LLVM turns a loop into vector code only if it has no branch on a switch, steps evenly through memory, and cannot write
what it reads. So `for_run` makes switches and strides constant, and each column is declared apart from all others.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import infer_getattr, intrinsic, lower_builtin, lower_getattr_generic, models, register_model

from flipcel.render import drawlist
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.attributes import COLUMNS, FEATURES

BLOCK = 256
"""The rows that are worked on at once."""
_STORED = {name: np.result_type(default).str[1:] for name, (default, _) in COLUMNS.items() if default is not None}
_CEL_FACTS = "left top width height stored_x stored_y stored_width stored_height angles boxes"
_FIELDS: dict[str, dict[str, Any]] = {
    "columns": {**_STORED, **dict.fromkeys(FEATURES)},
    "tracks": {**dict.fromkeys(("first", "last", "cycle", "quantum", "reach"), "f8"), "base": "i4", "ends": None},
    "slots": {"cel": "i4", "step": "i4", "end": "f8", "uneven": None},
    "cels": {**dict.fromkeys(_CEL_FACTS.split(), "f8"), "smooth": None, "baked": None},
    "world": {"now": "f8"},
    "block": {
        **dict.fromkeys(("x", "y", "scale_x", "scale_y", "angle", "zoom", "alpha"), "f8"),
        **dict.fromkeys(("place", "cel"), "i4"),
        **dict.fromkeys(("shows", "snaps", "unlit", "warped"), "b1"),
        **dict.fromkeys("abcdef", "f4"),
        "rows": "u4",  # By draw-list column, then by row.
    },
}
"""Each array's type, and None for a switch. Each takes two numbers in the table: an address and a stride."""
_PLACE = {key: 2 * index for index, key in enumerate((part, name) for part in _FIELDS for name in _FIELDS[part])}
_DEFAULTS = {name: np.full(BLOCK, COLUMNS[name][0]) for name in _STORED}
_NEVER_PLAIN = "scaled", "scrolled", "hidden", "upturned"
_SPACING = BLOCK + 16
"""From one of a block's arrays to the next. With a power of two, they would compete for the same cache lines."""
_LONG = ir.IntType(64)
_STORED_AS = {"f8": ir.DoubleType(), "f4": ir.FloatType(), "b1": ir.IntType(8), "i8": _LONG}
_VALUE = ir.LiteralStructType([_LONG.as_pointer(), _LONG, *[ir.IntType(1)] * 3])
_TABLE, _FIRST, _IS_RUN, _IS_PLAIN, _IS_ONE_TRACK = range(5)
"""The parts of a world's value. A block has only the first, for its memory."""


class AddressTable:
    """The table for one scene. It keeps the arrays that it points to alive."""

    def __init__(self) -> None:
        self._numbers = np.zeros(2 * len(_PLACE), np.int64)
        self._held: dict[str, Any] = {}
        self._versions: tuple[int, ...] = (-1,) * 4
        self._now: Any = np.zeros(2).data
        self._enter("world", {"now": self._now})

    def of(self, scene: Scene) -> Any:
        """The table, up to date."""
        table, tracks, cels = scene.table, scene.tracks, scene.art.cels
        if table.detached_views or table.updaters:
            for name in [*table.detached_views, *table.updaters]:
                table.refresh(name, None)
        if (versions := (table.version, tracks.version, tracks.slots.version, cels.version)) != self._versions:
            columns = _DEFAULTS | table.memory | {name: getattr(table.cells, name) for name in FEATURES}
            parts = columns, vars(tracks), vars(tracks.slots.arrays), vars(cels.arrays)
            for part, fields, old, new in zip(_FIELDS, parts, self._versions, versions, strict=False):
                if old != new:
                    self._enter(part, fields)
            self._versions = versions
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
                self._numbers[place] = array.ctypes.data
                self._numbers[place + 1] = 0 if fields[name] is _DEFAULTS.get(name) else array.strides[0]


class _WorldType(types.Type):  # type: ignore[misc]
    """The world, one of its parts, or with a `field` one of their arrays."""

    def __init__(self, part: str, field: str = "") -> None:
        self.part, self.field = part, field
        super().__init__(f"flipcel.{part}.{field}")

    def attribute(self, name: str) -> Any:
        if self.part == "world" and name in _FIELDS:
            return _WorldType(name)
        return _WorldType(self.part, name) if _FIELDS[self.part][name] else types.boolean

    def item(self) -> Any:
        return {"f": types.float64, "b": types.boolean}.get(_FIELDS[self.part][self.field][0], types.int64)


@register_model(_WorldType)
class _WorldModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VALUE)


@infer_getattr
class _WorldAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _WorldType

    def generic_resolve(self, kind: _WorldType, name: str) -> Any:
        return kind.attribute(name)


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _WorldItems(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        kind, index, *value = arguments
        if not isinstance(kind, _WorldType):
            return None
        index = types.UniTuple(types.int64, len(index)) if isinstance(index, types.BaseTuple) else types.int64
        return types.none(kind, index, kind.item()) if value else kind.item()(kind, index)


def _number(builder: Any, world: Any, place: int) -> Any:
    number = builder.load(builder.gep(builder.extract_value(world, _TABLE), [_LONG(place)]))
    number.set_metadata("invariant.load", builder.module.add_metadata([]))  # So that loops read it once.
    return number


@lower_getattr_generic(_WorldType)  # type: ignore[untyped-decorator]
def _lower_attribute(context: Any, builder: Any, kind: _WorldType, world: Any, name: str) -> Any:
    if kind.attribute(name) is not types.boolean:
        return world
    switch = builder.icmp_signed("!=", _number(builder, world, _PLACE[kind.part, name]), _LONG(0))
    if kind.part == "cels":
        return switch
    # A switch that is on does no harm where its columns hold their defaults.
    plain = builder.extract_value(world, _IS_PLAIN)
    in_run = builder.not_(plain) if name in _NEVER_PLAIN else plain.type(name != "uneven")
    return builder.select(builder.extract_value(world, _IS_RUN), in_run, switch)


def _pointer(builder: Any, kind: _WorldType, world: Any, index: Any) -> Any:
    part, field, dtype = kind.part, kind.field, _FIELDS[kind.part][kind.field]
    to_item, place = _STORED_AS.get(dtype, ir.IntType(32)).as_pointer(), _PLACE[part, field]
    if part == "block":
        first = builder.gep(builder.extract_value(world, _TABLE), [_LONG(list(_FIELDS[part]).index(field) * _SPACING)])
        if field == "rows":
            column, row = cgutils.unpack_tuple(builder, index)
            index = builder.add(builder.mul(column, _LONG(_SPACING)), row)
        return builder.gep(builder.bitcast(first, to_item), [index], inbounds=True)
    first, stride, row = _number(builder, world, place), _number(builder, world, place + 1), _LONG(0)
    if field == "boxes":
        row, box, number = cgutils.unpack_tuple(builder, index)
        index = builder.add(builder.mul(box, _LONG(4)), number)
    elif field == "track":
        index = builder.select(builder.extract_value(world, _IS_ONE_TRACK), builder.extract_value(world, _FIRST), index)
    elif part == "columns" and COLUMNS[field][1]:  # If it is unused, its stride is 0 and it holds a block of defaults.
        row = builder.select(builder.extract_value(world, _IS_RUN), builder.extract_value(world, _FIRST), index)
        index = builder.sub(index, row)
    return builder.gep(builder.inttoptr(builder.add(first, builder.mul(row, stride)), to_item), [index], inbounds=True)


def _set_apart(builder: Any, access: Any, kind: _WorldType) -> None:
    add = builder.module.add_metadata
    name = add([kind.name, add(["flipcel"]), _LONG(0)])
    access.set_metadata("tbaa", add([name, name, _LONG(0)]))


@lower_builtin(operator.getitem, _WorldType, types.Any)  # type: ignore[untyped-decorator]
def _lower_read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, world = signature.args[0], arguments[0]
    _set_apart(builder, value := builder.load(_pointer(builder, kind, *arguments)), kind)
    if kind.part == "columns" and COLUMNS[kind.field][1] in _NEVER_PLAIN:
        value = builder.select(builder.extract_value(world, _IS_PLAIN), value.type(COLUMNS[kind.field][0] + 0), value)
    dtype = _FIELDS[kind.part][kind.field]
    widen = {"b1": builder.trunc, "u4": builder.zext, "i4": builder.sext}.get(dtype, builder.fpext)
    return widen(value, context.get_value_type(kind.item()))


@lower_builtin(operator.setitem, _WorldType, types.Any, types.Any)  # type: ignore[untyped-decorator]
def _lower_write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, (world, index, value) = signature.args[0], arguments
    pointer = _pointer(builder, kind, world, index)
    narrow = {types.boolean: builder.zext, types.int64: builder.trunc}.get(kind.item(), builder.fptrunc)
    _set_apart(builder, builder.store(narrow(value, pointer.type.pointee), pointer), kind)
    return context.get_dummy_value()


@intrinsic  # type: ignore[untyped-decorator]
def world_at(typing_context: Any, table: Any) -> Any:
    """The world that an `AddressTable`'s numbers describe."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.insert_value(_VALUE(None), context.make_array(table)(context, builder, arguments[0]).data, 0)

    return _WorldType("world")(table), lower


@intrinsic  # type: ignore[untyped-decorator]
def for_run(typing_context: Any, world: Any, first: Any, plain: Any, one_track: Any) -> Any:
    """The world for a block of rows from `first` on, with no uneven clips. The last two must be constants."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = builder.extract_value(arguments[0], _TABLE)
        return cgutils.pack_struct(builder, [table, arguments[1], cgutils.true_bit, *arguments[2:]])

    return world(world, types.int64, types.boolean, types.boolean), lower


@intrinsic  # type: ignore[untyped-decorator]
def is_plain(typing_context: Any, world: Any) -> Any:
    """Whether it uses none of the features that a plain run leaves out."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        used = _LONG(0)
        for place in (place for (_, name), place in _PLACE.items() if name in _NEVER_PLAIN):
            used = builder.or_(used, _number(builder, arguments[0], place))
        return builder.icmp_signed("==", used, _LONG(0))

    return types.boolean(world), lower


@intrinsic  # type: ignore[untyped-decorator]
def is_plain_at(typing_context: Any, world: Any, row: Any) -> Any:
    """Whether a row holds the defaults in the columns of those features."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        plain = cgutils.true_bit
        for name in (name for name in _STORED if COLUMNS[name][1] in _NEVER_PLAIN):
            value = builder.load(_pointer(builder, _WorldType("columns", name), *arguments))
            compare = builder.fcmp_ordered if _STORED[name] == "f8" else builder.icmp_signed
            plain = builder.and_(plain, compare("==", value, value.type(COLUMNS[name][0] + 0)))
        return plain

    return types.boolean(world, types.int64), lower


@intrinsic  # type: ignore[untyped-decorator]
def new_block(typing_context: Any) -> Any:
    """Working arrays of `BLOCK` items, on the caller's stack."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(_LONG, (len(_FIELDS["block"]) + len(drawlist.COLUMNS)) * _SPACING)
        memory.align = 64
        return builder.insert_value(_VALUE(None), memory, 0)

    return _WorldType("block")(), lower
