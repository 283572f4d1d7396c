"""Sixteen pixels at a time, for Numba code.

Numba does not vectorise loops as short as a sprite's row, so this teaches it a vector type with Python's operators.
It emits portable LLVM, which becomes AVX-512, AVX2, SSE or NEON as the processor allows.
"""

import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, registry
from numba.core.base import BaseContext
from numba.core.typing import templates

from flipcel.render.cpu.intrinsics import I32, call, define, operation

LANES = 16
Lanes: TypeAlias = Any
"""A vector as compiled code sees it: words, halves, floats or a mask."""
HAS_AVX512 = "+avx512f" in registry.cpu_target.target_context.codegen().magic_tuple()[2].split(",")


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lane: Any, count: int = LANES) -> None:
        self.lane, self.count = lane, count
        element = ir.FloatType() if lane == types.float32 else ir.IntType(getattr(lane, "bitwidth", 1))
        self.llvm = ir.VectorType(element, count)
        super().__init__(f"Vector({lane}, {count})")


extending.register_model(Vector)(lambda manager, vector: extending.models.PrimitiveModel(manager, vector, vector.llvm))
WORDS, HALVES, FLOATS = Vector(types.uint32), Vector(types.uint16, 2 * LANES), Vector(types.float32)
MASK, _BYTES = Vector(types.boolean), Vector(types.uint8, 4 * LANES)


def _spread(builder: ir.IRBuilder, value: ir.Value, vector: ir.VectorType) -> ir.Value:
    first = builder.insert_element(ir.Constant(vector, None), value, I32(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(I32, vector.count), None))


def _binary(function: Any, whole: str, real: str = "") -> None:
    """An operator between a vector and another or a number. Whole lanes are unsigned."""
    compares = not whole.strip("<=>!")

    def signature(left: Any, right: Any = None) -> Any:
        if isinstance(left, Vector):
            return MASK if compares else left, left, right if right == left else left.lane
        return None

    def lower(
        context: BaseContext, builder: ir.IRBuilder, called: templates.Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        (left, right), vector = values, called.args[0]
        if called.args[1] != vector:
            right = _spread(builder, right, vector.llvm)
        if compares:
            return (builder.fcmp_ordered if vector == FLOATS else builder.icmp_unsigned)(whole, left, right)
        return getattr(builder, real if vector == FLOATS else whole)(left, right)

    for right in (Vector, types.Number):
        extending.lower_builtin(function, Vector, right)(lower)
    define(function, signature, lower, Vector, types.Boolean)


for _name, _instructions in {
    "add": ("add", "fadd"),
    "sub": ("sub", "fsub"),
    "mul": ("mul", "fmul"),
    "truediv": ("udiv", "fdiv"),
    "and_": ("and_",),
    "or_": ("or_",),
    "xor": ("xor",),
    "lshift": ("shl",),
    "rshift": ("lshr",),
    "lt": ("<",),
    "ge": (">=",),
    "gt": (">",),
    "eq": ("==",),
    "ne": ("!=",),
}.items():
    _binary(getattr(operator, _name), *_instructions)


@operation(WORDS)
def lanes(builder: ir.IRBuilder) -> ir.Value:
    """0, 1, ... 15."""
    return ir.Constant(WORDS.llvm, list(range(LANES)))


@operation(WORDS, types.uint32)
def words(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return _spread(builder, value, WORDS.llvm)


@operation(FLOATS, types.float32)
def floats(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return _spread(builder, value, FLOATS.llvm)


@operation(WORDS, None, types.intp)
def load(builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value) -> ir.Value:
    return builder.load(builder.bitcast(builder.gep(pointer, [index]), WORDS.llvm.as_pointer()), align=4)


@operation(types.void, None, types.intp, WORDS)
def store(builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value, vector: ir.Value) -> None:
    builder.store(vector, builder.bitcast(builder.gep(pointer, [index]), WORDS.llvm.as_pointer()), align=4)


_HALF = ir.VectorType(I32, LANES // 2)


@operation(WORDS, None, types.intp)
def load_half(builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value) -> ir.Value:
    """The first eight lanes. The others are 0."""
    half = builder.load(builder.bitcast(builder.gep(pointer, [index]), _HALF.as_pointer()), align=4)
    return builder.shuffle_vector(half, ir.Constant(_HALF, None), ir.Constant(WORDS.llvm, list(range(LANES))))


@operation(types.void, None, types.intp, WORDS)
def store_half(builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value, vector: ir.Value) -> None:
    """The first eight lanes. Where a vector takes several registers, the work for the others is dropped."""
    half = builder.shuffle_vector(vector, vector, ir.Constant(_HALF, list(range(LANES // 2))))
    builder.store(half, builder.bitcast(builder.gep(pointer, [index]), _HALF.as_pointer()), align=4)


def _repeating_store(times: int) -> Any:
    def emit(builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value, vector: ir.Value) -> None:
        picks = ir.VectorType(I32, LANES * times)
        long = builder.shuffle_vector(vector, vector, picks([lane // times for lane in range(picks.count)]))
        builder.store(long, builder.bitcast(builder.gep(pointer, [index]), picks.as_pointer()), align=4)

    return operation(types.void, None, types.intp, WORDS)(emit)


store_doubled, store_tripled, store_quadrupled = map(_repeating_store, (2, 3, 4))
"""Store each lane so many times in a row."""


def _gathered(builder: ir.IRBuilder, pointer: ir.Value, start: ir.Value, indices: ir.Value, bits: int) -> ir.Value:
    # Separate loads beat the gather instruction on AMD, and on Intel since its Downfall fix.
    lane_type, base = ir.IntType(bits), builder.gep(pointer, [start])
    spilled = cgutils.alloca_once(builder, WORDS.llvm)
    builder.store(indices, spilled)
    spilled = builder.bitcast(spilled, I32.as_pointer())
    found = ir.Constant(ir.VectorType(lane_type, LANES), None)
    for each in map(I32, range(LANES)):
        index = builder.zext(builder.load_atomic(builder.gep(spilled, [each]), "monotonic", 4), ir.IntType(64))
        value = builder.load(builder.bitcast(builder.gep(base, [index]), lane_type.as_pointer()), align=4)
        found = builder.insert_element(found, value, each)
    return found


@operation(WORDS, None, types.intp, WORDS)
def gather(builder: ir.IRBuilder, pointer: ir.Value, start: ir.Value, indices: ir.Value) -> ir.Value:
    return _gathered(builder, pointer, start, indices, 32)


@operation(types.UniTuple(WORDS, 2), None, types.intp, WORDS)
def gather_pairs(builder: ir.IRBuilder, pointer: ir.Value, start: ir.Value, indices: ir.Value) -> ir.Value:
    """The words at these indices, and the words after them."""
    both = builder.bitcast(_gathered(builder, pointer, start, indices, 64), ir.VectorType(I32, 2 * LANES))
    picks = [ir.Constant(WORDS.llvm, list(range(odd, 2 * LANES, 2))) for odd in (0, 1)]
    return cgutils.pack_array(builder, [builder.shuffle_vector(both, both, pick) for pick in picks])


@operation(None, None, None, MASK)
def choose(builder: ir.IRBuilder, chosen: ir.Value, otherwise: ir.Value, mask: ir.Value) -> ir.Value:
    """`chosen if mask else otherwise`, lane by lane."""
    return builder.select(mask, chosen, otherwise)


@operation(types.int64, MASK)
def bits(builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@operation(FLOATS, WORDS)
def to_floats(builder: ir.IRBuilder, signed: ir.Value) -> ir.Value:
    return builder.sitofp(signed, FLOATS.llvm)


@operation(WORDS, FLOATS)
def to_words(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    """Rounded towards zero. The floats must be in range."""
    return builder.fptosi(vector, WORDS.llvm)


@operation(FLOATS, FLOATS, types.float32)
def clamp(builder: ir.IRBuilder, vector: ir.Value, most: ir.Value) -> ir.Value:
    """From 0 to `most`. NaN gives 0."""
    zero, most = ir.Constant(FLOATS.llvm, None), _spread(builder, most, FLOATS.llvm)
    vector = builder.select(builder.fcmp_ordered(">", vector, zero), vector, zero)
    return builder.select(builder.fcmp_ordered("<", vector, most), vector, most)


@operation(FLOATS, FLOATS)
def root(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    return call(builder, f"llvm.sqrt.v{LANES}f32", FLOATS.llvm, vector)


@operation(FLOATS, FLOATS)
def magnitude(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    return call(builder, f"llvm.fabs.v{LANES}f32", FLOATS.llvm, vector)


@operation(FLOATS, WORDS)
def as_floats(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    """The same bits."""
    return builder.bitcast(vector, FLOATS.llvm)


@operation(HALVES, WORDS)
def halves(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    return builder.bitcast(vector, HALVES.llvm)


@operation(WORDS, HALVES)
def joined(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    return builder.bitcast(vector, WORDS.llvm)


@operation(HALVES, HALVES, HALVES)
def high_product(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    """The upper 16 bits of each product."""
    wide = ir.VectorType(I32, HALVES.count)
    product = builder.mul(builder.zext(first, wide), builder.zext(second, wide))
    return builder.trunc(builder.lshr(product, ir.Constant(wide, 16)), HALVES.llvm)


@operation(HALVES, HALVES, HALVES)
def less(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    """The difference, stopping at 0."""
    return call(builder, f"llvm.usub.sat.v{HALVES.count}i16", HALVES.llvm, first, second)


@operation(HALVES, WORDS)
def alphas(builder: ir.IRBuilder, pixels: ir.Value) -> ir.Value:
    """Each pixel's alpha in all four of its bytes, so that both halves hold it out of 65,535."""
    each = builder.bitcast(pixels, _BYTES.llvm)
    picks = ir.Constant(ir.VectorType(I32, _BYTES.count), [byte | 3 for byte in range(_BYTES.count)])
    return builder.bitcast(builder.shuffle_vector(each, each, picks), HALVES.llvm)


@operation(WORDS, WORDS, WORDS)
def add_bytes(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    """Byte by byte, stopping at 255."""
    parts = (builder.bitcast(each, _BYTES.llvm) for each in (first, second))
    return builder.bitcast(call(builder, f"llvm.uadd.sat.v{_BYTES.count}i8", _BYTES.llvm, *parts), WORDS.llvm)
