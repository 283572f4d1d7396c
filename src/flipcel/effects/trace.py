"""Tracing an effect: its function is called once with symbols, which note each operation as a step of a program."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from flipcel.effects.derived import DERIVED
from flipcel.effects.pixel import Shade
from flipcel.errors import FlipcelError

MAX_OPERATIONS = 5_000
TRUTHS = frozenset({"less", "less_equal", "equal", "and", "or", "not"})
"""The operations that give true or false. All others give a 32-bit float, but for `read`, which gives a colour."""
PER_PIXEL = frozenset({"x", "y", "read", "noise"})


class Step(NamedTuple):
    """An operation on the results of earlier steps.

    `detail` is a `constant`'s value, the index of an `argument` or a `channel`, or the picture of a `read`: 0 for the
    pass's source, and 1 for the effect's original.
    """

    operation: str
    inputs: tuple[int, ...] = ()
    detail: float = 0


@dataclass(frozen=True, eq=False)
class Program:
    """A function of `p` and of a list of numbers, with its trace: steps in order, and the four that are its result."""

    function: Callable[[Any, Sequence[object]], Shade]
    steps: tuple[Step, ...]
    result: tuple[int, ...]
    straight: bool
    """Whether the colours that it reads and gives are straight, or else premultiplied."""


def traced(function: Callable[[Any, Sequence[object]], Shade], numbers: int, *, straight: bool) -> Program:
    """Call the function with symbols for `p` and for so many numbers, and keep the steps that its result needs."""
    trace = Trace()
    result = function(TracedPixel(trace), [trace.add("argument", detail=index) for index in range(numbers)])
    if not isinstance(result, tuple | list) or len(result) != 4:
        found = f"{len(result)} values" if isinstance(result, tuple | list) else "no tuple or list"
        raise FlipcelError(f"an effect must return (r, g, b, a), and this gave {found}")
    outputs = [trace.number(each).number for each in result]
    steps, needed = list(trace.steps), set(outputs)
    for number in reversed(range(len(steps))):
        if number in needed:
            needed.update(steps[number].inputs)
    places = {number: place for place, number in enumerate(sorted(needed))}
    kept = [steps[each]._replace(inputs=tuple(places[given] for given in steps[each].inputs)) for each in places]
    return Program(function, tuple(kept), tuple(places[each] for each in outputs), straight)


class Trace:
    """The steps so far. Equal steps are kept once."""

    def __init__(self) -> None:
        self.steps: dict[Step, Symbol] = {}
        self._operations = 0

    def add(self, operation: str, *inputs: "Symbol", detail: float = 0) -> "Symbol":
        self._operations += operation != "constant"
        if self._operations > MAX_OPERATIONS:
            _refuse(f"the effect is over the limit of {MAX_OPERATIONS:,} operations; use shorter loops")
        step = Step(operation, tuple(each.number for each in inputs), detail)
        per_pixel = operation in PER_PIXEL or any(each.per_pixel for each in inputs)
        first = self.steps.setdefault(step, Symbol(self, len(self.steps), operation in TRUTHS, per_pixel))
        return first.copy()

    def number(self, value: object) -> "Symbol":
        """A symbol, a truth or a plain number, as a float."""
        if isinstance(value, Symbol):
            return self.add("where", value, self.number(1), self.number(0)) if value.is_truth else value
        if not isinstance(value, Real | np.bool_) and getattr(value, "shape", None) != ():
            _refuse(f"an effect works on numbers and pixels, one channel at a time, not on {value!r:.60}")
        with np.errstate(over="ignore"):
            return self.add("constant", detail=float(np.float32(value)))  # type: ignore[arg-type]

    def truth(self, value: object) -> "Symbol":
        if isinstance(value, Symbol) and value.is_truth:
            return value
        return self.add("not", self.add("equal", self.number(value), self.number(0)))


class Symbol(NDArrayOperatorsMixin):
    """Stands for a number, or for an array of one for each pixel, while an effect is traced."""

    def __init__(self, trace: Trace, number: int, is_truth: bool, per_pixel: bool) -> None:
        self.trace, self.number, self.is_truth, self.per_pixel = trace, number, is_truth, per_pixel

    def __array_ufunc__(self, function: np.ufunc, method: str, *values: object, **options: Any) -> "Symbol":
        (out,) = options.pop("out", [None])
        if method != "__call__" or options:
            _refuse(f"an effect can only call np.{function.__name__} plainly, on one pixel at a time")
        result = _apply(self.trace, function.__name__, values)
        if out is None or not out.per_pixel:
            return result
        out.number, out.is_truth = result.number, result.is_truth  # As `+=` changes an array, but not a number.
        return out  # type: ignore[no-any-return]

    def __array_function__(self, function: Callable[..., object], _: object, values: Any, options: Any) -> "Symbol":
        return _apply(self.trace, function.__name__, values, **options)

    def copy(self) -> "Symbol":
        return Symbol(self.trace, self.number, self.is_truth, self.per_pixel)

    def clip(self, low: object, high: object) -> "Symbol":
        return _apply(self.trace, "clip", (self, low, high))

    def astype(self, kind: type) -> "Symbol":
        if np.dtype(kind).kind == "b":
            return self.trace.truth(self).copy()
        return _apply(self.trace, "positive" if np.dtype(kind).kind == "f" else "trunc", (self,))

    def __bool__(self) -> NoReturn:
        _refuse(
            "an effect runs for all pixels and arguments at once, so `if`, `and`, `or`, `min` and `max` cannot "
            "choose by one; use np.where(test, yes, no), &, |, np.minimum and np.maximum"
        )

    def __index__(self) -> NoReturn:
        _refuse("a loop's length must be fixed; to bound it by an argument, declare that as an int: `steps: int = 3`")

    def __float__(self) -> NoReturn:
        _refuse("an effect's values are not plain numbers; use NumPy's functions, such as np.sin and np.floor")

    __int__ = __round__ = __float__

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        _refuse(f"an effect works on one pixel at a time, so its values have no .{name}")

    def __getitem__(self, index: object) -> NoReturn:
        _refuse("an effect's values cannot be indexed; use p.at for another pixel, and np.where to choose")

    def __setitem__(self, index: object, value: object) -> NoReturn:
        self.__getitem__(index)


class TracedPixel:
    """`p` while an effect is traced."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.width, self.height, self.time = trace.add("width"), trace.add("height"), trace.add("time")

    @property
    def x(self) -> Symbol:
        return self._trace.add("x")

    @property
    def y(self) -> Symbol:
        return self._trace.add("y")

    @property
    def color(self) -> tuple[Symbol, ...]:
        return self._read(0, self.x, self.y)

    @property
    def original(self) -> tuple[Symbol, ...]:
        return self._read(1, self.x, self.y)

    def at(self, x: object, y: object) -> tuple[Symbol, ...]:
        return self._read(0, x, y)

    def noise(self, x: object, y: object) -> Symbol:
        return self._trace.add("noise", self._trace.number(x), self._trace.number(y))

    def _read(self, picture: int, x: object, y: object) -> tuple[Symbol, ...]:
        color = self._trace.add("read", self._trace.number(x), self._trace.number(y), detail=picture)
        return tuple(self._trace.add("channel", color, detail=index) for index in range(4))


_ARITHMETIC = {"add", "subtract", "multiply", "divide", "negative", "absolute", "minimum", "maximum", "floor"}
_PRIMITIVES = _ARITHMETIC | {"sqrt", "exp", "log", "less", "less_equal", "equal"}
"""NumPy's functions that are steps of a program, which each renderer must have. See `derived.py` for the rest."""
_LOGIC = {"logical_and": "and", "logical_or": "or", "logical_not": "not"}
_ON_TRUTHS = {"bitwise_and": "and", "bitwise_or": "or", "invert": "not", "multiply": "and", "add": "or"}
"""What these mean to NumPy when every value is true or false."""


def _apply(trace: Trace, name: str, values: Sequence[object], **named: object) -> Symbol:
    truths = [isinstance(each, bool | np.bool_) or (isinstance(each, Symbol) and each.is_truth) for each in values]
    if name in _LOGIC or (name in _ON_TRUTHS and all(truths)):
        return trace.add(_LOGIC.get(name) or _ON_TRUTHS[name], *map(trace.truth, values))
    if name in _PRIMITIVES:
        return trace.add(name, *map(trace.number, values))
    if name == "where" and len(values) == 3:
        chosen = trace.add("where", trace.truth(values[0]), trace.number(values[1]), trace.number(values[2]))
        return trace.truth(chosen) if all(truths[1:]) else chosen
    if name in _ON_TRUTHS:
        _refuse("&, | and ~ join comparisons, each in its own brackets: (r > 0.5) & (a > 0)")
    try:
        inspect.signature(DERIVED[name]).bind(*values, **named)
    except (KeyError, TypeError):
        _refuse(
            f"an effect cannot use np.{name} in this way; it has arithmetic, comparisons, sin, cos, arctan2, hypot, "
            "sqrt, exp, log, floor, abs, sign, minimum, maximum, clip and where"
        )
    result: Symbol = DERIVED[name](*values, **named)
    return result.copy()


def _refuse(reason: str) -> NoReturn:
    """Raise an error that names the line of the effect that is being traced."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith((__name__, "flipcel.effects.derived", "numpy.")):
        frame = frame.f_back
    raise FlipcelError(f"{frame.f_code.co_filename}, line {frame.f_lineno}: {reason}" if frame else reason)
