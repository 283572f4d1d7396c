"""Operations for Numba code that are written as LLVM: raw pointers, bit counts, atomics and calls into CPython."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import templates

I32 = ir.IntType(32)
Pointer: TypeAlias = Any
"""Raw memory, which compiled code indexes without checks."""


def define(function: Any, signature: Callable[..., Any], emit: Callable[..., Any], *matching: Any) -> Any:
    """Let Numba code call `function`. `signature` maps the argument types to (result, *parameters), or None."""

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: Any, _: templates.Signature) -> Any:
            found = signature(*map(types.unliteral, given))
            return found and found[0](*found[1:])

    templates.infer_global(function, types.Function(Template))
    extending.lower_builtin(function, *matching)(emit)
    return function


def operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function of an LLVM builder and values into one for Numba code. A None parameter takes any type."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def signature(*given: Any) -> Any:
            taken = [wanted or each for wanted, each in zip(parameters, given, strict=True)]
            return result or taken[0], *taken

        def lower(
            context: BaseContext, builder: ir.IRBuilder, _: templates.Signature, values: Sequence[ir.Value]
        ) -> ir.Value:
            return emit(builder, *values) or context.get_dummy_value()

        return define(emit, signature, lower, types.VarArg(types.Any))

    return decorate


def call(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _picker(comparison: str) -> Any:
    """`min` or `max` of two numbers. Numba's own are compiled for each pair of types, a tenth of the whole wait."""

    def signature(first: Any, second: Any) -> Any:
        return [types.float64 if types.float64 in (first, second) else types.int64] * 3

    def lower(
        context: BaseContext, builder: ir.IRBuilder, called: templates.Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        compare = builder.fcmp_ordered if called.return_type == types.float64 else builder.icmp_signed
        return builder.select(compare(comparison, *values), *values)

    return define(lambda first, second: None, signature, lower, types.Number, types.Number)


lesser, greater = _picker("<"), _picker(">")


def _pointer_maker(element: Any, llvm: Any) -> Any:
    return operation(types.CPointer(element), types.intp)(lambda builder, at: builder.inttoptr(at, llvm.as_pointer()))


# Raw pointers spare the inner loops the reference counts and negative-index checks of arrays.
words_at, ints_at = _pointer_maker(types.uint32, I32), _pointer_maker(types.int32, I32)
longs_at, bytes_at = _pointer_maker(types.int64, ir.IntType(64)), _pointer_maker(types.uint8, ir.IntType(8))
long: Any = types.int64
single: Any = types.float32
double: Any = types.float64
floats_at = _pointer_maker(types.float32, ir.FloatType())


@operation(types.int64, types.int64)
def lowest_bit(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return builder.cttz(value, ir.IntType(1)(0))


@operation(types.int64, types.int64)
def count_bits(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return builder.ctpop(value)


@operation(types.int64, None, types.intp, types.int64)
def atomic_add(builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value, amount: ir.Value) -> ir.Value:
    """Returns the value before."""
    return builder.atomic_rmw("add", builder.gep(pointer, [index]), amount, "seq_cst")


@operation(types.boolean, None, types.intp, types.int64, types.int64)
def compare_and_set(
    builder: ir.IRBuilder, pointer: ir.Value, index: ir.Value, expected: ir.Value, value: ir.Value
) -> ir.Value:
    return builder.extract_value(builder.cmpxchg(builder.gep(pointer, [index]), expected, value, "seq_cst"), 1)


def _store_addresses(
    context: BaseContext, builder: ir.IRBuilder, called: templates.Signature, values: Sequence[ir.Value]
) -> ir.Value:
    pointer, first, arrays = values
    for index, kind in enumerate(called.args[2]):
        array = context.make_array(kind)(context, builder, builder.extract_value(arrays, index))
        address = builder.ptrtoint(array.data, ir.IntType(64))
        address = builder.select(cgutils.is_null(builder, array.nitems), address.type(0), address)
        builder.store(address, builder.gep(pointer, [builder.add(first, first.type(index))]))
    return context.get_dummy_value()


store_addresses = define(
    lambda pointer, first, arrays: None,
    lambda pointer, first, arrays: (types.void, pointer, types.intp, arrays),
    _store_addresses,
    types.VarArg(types.Any),
)
"""Write the address of each of a tuple of arrays, or 0 for an empty one, from `pointer[first]` on."""


def caller(signature: Any) -> Any:
    """A way to call a kernel of that signature which is compiled apart: give its address, and then its arguments."""

    def lower(
        context: BaseContext, builder: ir.IRBuilder, _: templates.Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        kind = context.call_conv.get_function_type(signature.return_type, signature.args)
        function = builder.inttoptr(values[0], kind.as_pointer())
        return context.call_conv.call_function(builder, function, signature.return_type, signature.args, values[1:])[1]

    return define(
        lambda *given: None,
        lambda *given: (signature.return_type, types.intp, *signature.args),
        lower,
        types.VarArg(types.Any),
    )


def address_of(kernel: Any) -> int:
    """For `caller`."""
    (compiled,) = kernel.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def c_function(name: str, result: str, *parameters: str) -> Any:
    """A function of CPython's C API, found by name so that kernels can be cached. Types are `p`ointers held as
    integers, `i`nts, `q` for long long, and `v`oid.
    """
    llvm = {"p": ir.IntType(8).as_pointer(), "i": I32, "q": ir.IntType(64), "v": ir.VoidType()}
    numba = {"p": types.intp, "i": types.int32, "q": types.int64, "v": types.void}

    def emit(builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
        given = [
            builder.inttoptr(v, llvm["p"]) if kind == "p" else v for kind, v in zip(parameters, values, strict=True)
        ]
        found = call(builder, name, llvm[result], *given)
        return builder.ptrtoint(found, cgutils.intp_t) if result == "p" else None if result == "v" else found

    return operation(numba[result], *(numba[kind] for kind in parameters))(emit)
