"""Sixteen pixels at a time, for Numba code.

Numba does not vectorise loops as short as a sprite's row, so this teaches it a vector type with Python's operators.
It emits portable LLVM, which becomes AVX-512, AVX2, SSE or NEON as the processor allows.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, registry
from numba.core.typing import templates

LANES = 16
HAS_AVX512 = "+avx512f" in registry.cpu_target.target_context.codegen().magic_tuple()[2].split(",")
_I32 = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lane: Any, count: int = LANES) -> None:
        self.lane, self.count = lane, count
        element = ir.FloatType() if lane == types.float32 else ir.IntType(getattr(lane, "bitwidth", 1))
        self.llvm = ir.VectorType(element, count)
        super().__init__(f"Vector({lane}, {count})")


extending.register_model(Vector)(lambda manager, vector: extending.models.PrimitiveModel(manager, vector, vector.llvm))
WORDS, HALVES, FLOATS = Vector(types.uint32), Vector(types.uint16, 2 * LANES), Vector(types.float32)
MASK, _BYTES = Vector(types.boolean), Vector(types.uint8, 4 * LANES)


def _define(function: Any, signature: Callable[..., Any], emit: Callable[..., Any], *matching: Any) -> Any:
    """Let Numba code call `function`. `signature` maps the argument types to (result, *parameters), or None."""

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: Any, _: Any) -> Any:
            found = signature(*map(types.unliteral, given))
            return found and found[0](*found[1:])

    templates.infer_global(function, types.Function(Template))
    extending.lower_builtin(function, *matching)(emit)
    return function


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function of an LLVM builder and values into one for Numba code. A None parameter takes any type."""

    def define(emit: Callable[..., Any]) -> Any:
        def signature(*given: Any) -> Any:
            taken = [wanted or each for wanted, each in zip(parameters, given, strict=True)]
            return result or taken[0], *taken

        def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return emit(builder, *values) or context.get_dummy_value()

        return _define(emit, signature, lower, types.VarArg(types.Any))

    return define


def _spread(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(ir.Constant(vector, None), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_I32, vector.count), None))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _binary(function: Any, whole: str, real: str = "") -> None:
    """An operator between a vector and another or a number. Whole lanes are unsigned."""
    compares = not whole.strip("<=>!")

    def signature(left: Any, right: Any = None) -> Any:
        if isinstance(left, Vector):
            return MASK if compares else left, left, right if right == left else left.lane
        return None

    def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
        (left, right), vector = values, called.args[0]
        if called.args[1] != vector:
            right = _spread(builder, right, vector.llvm)
        if compares:
            return (builder.fcmp_ordered if vector == FLOATS else builder.icmp_unsigned)(whole, left, right)
        return getattr(builder, real if vector == FLOATS else whole)(left, right)

    for right in (Vector, types.Number):
        extending.lower_builtin(function, Vector, right)(lower)
    _define(function, signature, lower, Vector, types.Boolean)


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


def _picker(comparison: str) -> Any:
    """`min` or `max` of two numbers. Numba's own are compiled for each pair of types, a tenth of the whole wait."""

    def signature(first: Any, second: Any) -> Any:
        return [types.float64 if types.float64 in (first, second) else types.int64] * 3

    def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
        compare = builder.fcmp_ordered if called.return_type == types.float64 else builder.icmp_signed
        return builder.select(compare(comparison, *values), *values)

    return _define(lambda first, second: None, signature, lower, types.Number, types.Number)


lesser, greater = _picker("<"), _picker(">")


def _pointer_maker(element: Any, llvm: Any) -> Any:
    return _operation(types.CPointer(element), types.intp)(lambda builder, at: builder.inttoptr(at, llvm.as_pointer()))


# Raw pointers spare the inner loops the reference counts and negative-index checks of arrays.
words_at, ints_at = _pointer_maker(types.uint32, _I32), _pointer_maker(types.int32, _I32)
longs_at, bytes_at = _pointer_maker(types.int64, ir.IntType(64)), _pointer_maker(types.uint8, ir.IntType(8))
long: Any = types.int64
single: Any = types.float32
double: Any = types.float64
floats_at = _pointer_maker(types.float32, ir.FloatType())


@_operation(WORDS)
def lanes(builder: Any) -> Any:
    """0, 1, ... 15."""
    return ir.Constant(WORDS.llvm, list(range(LANES)))


@_operation(WORDS, types.uint32)
def words(builder: Any, value: Any) -> Any:
    return _spread(builder, value, WORDS.llvm)


@_operation(WORDS, None, types.intp)
def load(builder: Any, pointer: Any, index: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(pointer, [index]), WORDS.llvm.as_pointer()), align=4)


@_operation(types.void, None, types.intp, WORDS)
def store(builder: Any, pointer: Any, index: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(pointer, [index]), WORDS.llvm.as_pointer()), align=4)


_HALF = ir.VectorType(_I32, LANES // 2)


@_operation(WORDS, None, types.intp)
def load_half(builder: Any, pointer: Any, index: Any) -> Any:
    """The first eight lanes. The others are 0."""
    half = builder.load(builder.bitcast(builder.gep(pointer, [index]), _HALF.as_pointer()), align=4)
    return builder.shuffle_vector(half, ir.Constant(_HALF, None), ir.Constant(WORDS.llvm, list(range(LANES))))


@_operation(types.void, None, types.intp, WORDS)
def store_half(builder: Any, pointer: Any, index: Any, vector: Any) -> None:
    """The first eight lanes. Where a vector takes several registers, the work for the others is dropped."""
    half = builder.shuffle_vector(vector, vector, ir.Constant(_HALF, list(range(LANES // 2))))
    builder.store(half, builder.bitcast(builder.gep(pointer, [index]), _HALF.as_pointer()), align=4)


def _gathered(builder: Any, pointer: Any, start: Any, indices: Any, bits: int) -> Any:
    # Separate loads beat the gather instruction on AMD, and on Intel since its Downfall fix.
    lane_type, base = ir.IntType(bits), builder.gep(pointer, [start])
    spilled = cgutils.alloca_once(builder, WORDS.llvm)
    builder.store(indices, spilled)
    spilled = builder.bitcast(spilled, _I32.as_pointer())
    found = ir.Constant(ir.VectorType(lane_type, LANES), None)
    for each in map(_I32, range(LANES)):
        index = builder.zext(builder.load_atomic(builder.gep(spilled, [each]), "monotonic", 4), ir.IntType(64))
        value = builder.load(builder.bitcast(builder.gep(base, [index]), lane_type.as_pointer()), align=4)
        found = builder.insert_element(found, value, each)
    return found


@_operation(WORDS, None, types.intp, WORDS)
def gather(builder: Any, pointer: Any, start: Any, indices: Any) -> Any:
    return _gathered(builder, pointer, start, indices, 32)


@_operation(types.UniTuple(WORDS, 2), None, types.intp, WORDS)
def gather_pairs(builder: Any, pointer: Any, start: Any, indices: Any) -> Any:
    """The words at these indices, and the words after them."""
    both = builder.bitcast(_gathered(builder, pointer, start, indices, 64), ir.VectorType(_I32, 2 * LANES))
    picks = [ir.Constant(WORDS.llvm, list(range(odd, 2 * LANES, 2))) for odd in (0, 1)]
    return cgutils.pack_array(builder, [builder.shuffle_vector(both, both, pick) for pick in picks])


@_operation(None, None, None, MASK)
def choose(builder: Any, chosen: Any, otherwise: Any, mask: Any) -> Any:
    """`chosen if mask else otherwise`, lane by lane."""
    return builder.select(mask, chosen, otherwise)


@_operation(types.int64, MASK)
def bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@_operation(FLOATS, WORDS)
def to_floats(builder: Any, signed: Any) -> Any:
    return builder.sitofp(signed, FLOATS.llvm)


@_operation(WORDS, FLOATS)
def to_words(builder: Any, floats: Any) -> Any:
    """Rounded towards zero. The floats must be in range."""
    return builder.fptosi(floats, WORDS.llvm)


@_operation(FLOATS, FLOATS, types.float32)
def clamp(builder: Any, floats: Any, most: Any) -> Any:
    """From 0 to `most`. NaN gives 0."""
    zero, most = ir.Constant(FLOATS.llvm, None), _spread(builder, most, FLOATS.llvm)
    floats = builder.select(builder.fcmp_ordered(">", floats, zero), floats, zero)
    return builder.select(builder.fcmp_ordered("<", floats, most), floats, most)


@_operation(HALVES, WORDS)
def halves(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, HALVES.llvm)


@_operation(WORDS, HALVES)
def joined(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, WORDS.llvm)


@_operation(HALVES, HALVES, HALVES)
def high_product(builder: Any, first: Any, second: Any) -> Any:
    """The upper 16 bits of each product."""
    wide = ir.VectorType(_I32, HALVES.count)
    product = builder.mul(builder.zext(first, wide), builder.zext(second, wide))
    return builder.trunc(builder.lshr(product, ir.Constant(wide, 16)), HALVES.llvm)


@_operation(HALVES, WORDS)
def alphas(builder: Any, pixels: Any) -> Any:
    """Each pixel's alpha in all four of its bytes, so that both halves hold it out of 65,535."""
    each = builder.bitcast(pixels, _BYTES.llvm)
    picks = ir.Constant(ir.VectorType(_I32, _BYTES.count), [byte | 3 for byte in range(_BYTES.count)])
    return builder.bitcast(builder.shuffle_vector(each, each, picks), HALVES.llvm)


@_operation(WORDS, WORDS, WORDS)
def add_bytes(builder: Any, first: Any, second: Any) -> Any:
    """Byte by byte, stopping at 255."""
    parts = (builder.bitcast(each, _BYTES.llvm) for each in (first, second))
    return builder.bitcast(_call(builder, f"llvm.uadd.sat.v{_BYTES.count}i8", _BYTES.llvm, *parts), WORDS.llvm)


@_operation(types.int64, types.int64)
def lowest_bit(builder: Any, value: Any) -> Any:
    return builder.cttz(value, ir.IntType(1)(0))


@_operation(types.int64, types.int64)
def count_bits(builder: Any, value: Any) -> Any:
    return builder.ctpop(value)


@_operation(types.int64, None, types.intp, types.int64)
def atomic_add(builder: Any, pointer: Any, index: Any, amount: Any) -> Any:
    """Returns the value before."""
    return builder.atomic_rmw("add", builder.gep(pointer, [index]), amount, "seq_cst")


@_operation(types.boolean, None, types.intp, types.int64, types.int64)
def compare_and_set(builder: Any, pointer: Any, index: Any, expected: Any, value: Any) -> Any:
    return builder.extract_value(builder.cmpxchg(builder.gep(pointer, [index]), expected, value, "seq_cst"), 1)


def _store_addresses(context: Any, builder: Any, called: Any, values: Any) -> Any:
    pointer, first, arrays = values
    for index, kind in enumerate(called.args[2]):
        array = context.make_array(kind)(context, builder, builder.extract_value(arrays, index))
        address = builder.ptrtoint(array.data, ir.IntType(64))
        address = builder.select(cgutils.is_null(builder, array.nitems), address.type(0), address)
        builder.store(address, builder.gep(pointer, [builder.add(first, first.type(index))]))
    return context.get_dummy_value()


store_addresses = _define(
    lambda pointer, first, arrays: None,
    lambda pointer, first, arrays: (types.void, pointer, types.intp, arrays),
    _store_addresses,
    types.VarArg(types.Any),
)
"""Write the address of each of a tuple of arrays, or 0 for an empty one, from `pointer[first]` on."""


def c_function(name: str, result: str, *parameters: str) -> Any:
    """A function of CPython's C API, found by name so that kernels can be cached. Types are `p`ointers held as
    integers, `i`nts, `q` for long long, and `v`oid.
    """
    llvm = {"p": ir.IntType(8).as_pointer(), "i": _I32, "q": ir.IntType(64), "v": ir.VoidType()}
    numba = {"p": types.intp, "i": types.int32, "q": types.int64, "v": types.void}

    def emit(builder: Any, *values: Any) -> Any:
        given = [
            builder.inttoptr(v, llvm["p"]) if kind == "p" else v for kind, v in zip(parameters, values, strict=True)
        ]
        found = _call(builder, name, llvm[result], *given)
        return builder.ptrtoint(found, cgutils.intp_t) if result == "p" else None if result == "v" else found

    return _operation(numba[result], *(numba[kind] for kind in parameters))(emit)
