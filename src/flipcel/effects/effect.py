"""`fc.effect`, which makes an effect from a function of pixels, and the effects that it makes."""

import functools
import inspect
import math
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, Protocol, overload

from flipcel.arguments import number, pair
from flipcel.effects.pixel import Pixel, Shade
from flipcel.effects.trace import Program, traced
from flipcel.errors import FlipcelError, naming, unknown
from flipcel.pixels.color import parse_color
from flipcel.strict import NoSuchAttribute

Arguments = ParamSpec("Arguments")
Kind = Literal["number", "int", "pair", "color"]
Margin = float | Callable[["Effect"], float]
Calls = tuple[tuple[Callable[..., Shade], tuple[float, ...]], ...]
"""The passes of a built-in effect. Each function is given `p`, those numbers, and the effect's arguments by name."""

MAX_MARGIN, MAX_CHAIN = 1024, 32
_LENGTHS = {"number": 1, "int": 1, "pair": 2, "color": 4}
_PLANS_KEPT = 256


class Field(NamedTuple):
    """An argument's kind, and where it starts among an effect's numbers."""

    kind: Kind
    start: int


class Pass(NamedTuple):
    """One run over the pixels. Its program's arguments are the effect's numbers, then its own `constants`."""

    program: Program
    constants: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    """How to draw an effect. Those that differ only in numbers share one, and so are drawn in one batch."""

    passes: tuple[Pass, ...]
    margin: int
    numbers: int
    """How many its arguments come to."""


class Definition:
    """A function that makes effects, with its traces. A built-in one may have `passes` that run before it."""

    def __init__(
        self, function: Callable[..., Shade], margin: Margin, passes: Callable[["Effect"], Calls] | None = None
    ) -> None:
        self.function, self.margin, self.passes = function, margin, passes
        self.name = getattr(function, "__name__", "the effect")
        parameters = list(inspect.signature(function).parameters.values()) if callable(function) else []
        if not parameters or any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters):
            raise FlipcelError(f"an effect is a function of p and of named arguments, not {function!r}")
        self.signature = inspect.Signature(parameters[1:])
        self.widest = 0
        """The largest margin that any of its effects has had."""
        self.plan = functools.lru_cache(_PLANS_KEPT)(self._plan)
        self._program = functools.lru_cache(_PLANS_KEPT)(self._trace)

    def maker(self) -> Callable[..., "Effect"]:
        """What a game calls to make the effect."""

        @functools.wraps(self.function)
        def make(*values: object, **named: object) -> Effect:
            try:
                given = self.signature.bind(*values, **named)
            except TypeError as error:
                raise FlipcelError(f"{self.name} takes {', '.join(self.signature.parameters)}: {error}") from None
            given.apply_defaults()
            return Effect(self, given.arguments)

        make.__signature__ = self.signature  # type: ignore[attr-defined]
        return make

    def kind_of(self, name: str, value: object) -> Kind:
        """An argument's declaration tells its kind, or else its first value."""
        declared = self.signature.parameters[name]
        if declared.annotation in (int, "int"):
            return "int"
        sample = value if declared.default is declared.empty else declared.default
        if sample is None or isinstance(sample, str):
            return "color"
        return ("pair" if len(sample) == 2 else "color") if hasattr(sample, "__len__") else "number"

    def _plan(self, fields: tuple[tuple[str, Field], ...], ints: tuple[float, ...], margin: int, calls: Calls) -> Plan:
        calls, self.widest = (*calls, (self.function, ())), max(self.widest, margin)
        passes = [Pass(self._program(each, fields, ints, len(given)), given) for each, given in calls]
        return Plan(tuple(passes), margin, len(ints))

    def _trace(
        self,
        function: Callable[..., Shade],
        fields: tuple[tuple[str, Field], ...],
        ints: tuple[float, ...],
        constants: int,
    ) -> Program:
        def call(p: Pixel, numbers: Sequence[object]) -> Shade:
            arguments: dict[str, object] = {}
            for name, (kind, start) in fields:
                parts = tuple(numbers[start : start + _LENGTHS[kind]])
                arguments[name] = int(ints[start]) if kind == "int" else parts[0] if kind == "number" else parts
            return function(p, *numbers[len(ints) :], **arguments)

        return traced(call, len(ints) + constants, straight=self.passes is None)


class Writer(Protocol):
    """A tween's hold on an argument. It writes at the end of each step, or sooner if the argument is used."""

    def write(self) -> None: ...


class Effect:
    """An effect with its arguments, each of which is an attribute that can be written and tweened.

    A colour reads as RGBA from 0 to 255, and an argument that is declared an `int` is rounded.
    """

    __slots__ = ("__weakref__", "_definition", "_fields", "_plan", "_values", "_writers")
    _definition: Definition
    _fields: dict[str, Field]
    _values: "array[float]"
    _plan: Plan
    _writers: dict[str, Callable[[], Writer | None]]
    """For each tweened argument, a weak reference to what writes it."""

    def __init__(self, definition: Definition, arguments: Mapping[str, object]) -> None:
        fields, values = {}, array("d")
        with naming(definition.name):
            for name, value in arguments.items():
                fields[name] = Field(definition.kind_of(name, value), len(values))
                values.extend(_parsed(fields[name].kind, name, value))
        for slot, held in ("_definition", definition), ("_fields", fields), ("_values", values), ("_writers", {}):
            object.__setattr__(self, slot, held)
        self._renew_plan()

    def __getattr__(self, name: str) -> Any:
        kind, start = self._field(name)
        self._update(name)
        if kind == "color":
            return tuple(round(each * 255) for each in self._values[start : start + 4])
        if kind == "pair":
            return tuple(self._values[start : start + 2])
        return int(self._values[start]) if kind == "int" else self._values[start]

    def __setattr__(self, name: str, value: float | str | Sequence[float] | None) -> None:
        kind, start = self._fields.get(name) or self._field(name)
        self._update(name)
        if kind == "number" and type(value) is float and abs(value) < 1e300 and not callable(self._definition.margin):
            self._values[start] = value  # Tweens come this way for each effect in each frame.
            return
        before = self._values[:]
        self._values[start : start + _LENGTHS[kind]] = array("d", _parsed(kind, name, value))
        try:
            self._renew_plan()
        except FlipcelError:
            self._values[:] = before
            raise

    def _update(self, name: str) -> None:
        if name in self._writers and (writer := self._writers[name]()):
            writer.write()

    def _field(self, name: str) -> Field:
        if name.startswith("_"):
            raise NoSuchAttribute(name)
        if name not in self._fields:
            raise NoSuchAttribute(str(unknown(f"{self._definition.name} argument", name, self._fields)))
        return self._fields[name]

    def _renew_plan(self) -> None:
        definition, ints = self._definition, [0.0] * len(self._values)
        for kind, start in self._fields.values():
            if kind == "int":
                ints[start] = self._values[start]
        with naming(definition.name):
            margin = number(definition.margin(self) if callable(definition.margin) else definition.margin, "margin")
            if margin > MAX_MARGIN:
                raise FlipcelError(f"it reaches {margin:g} px, over the limit of {MAX_MARGIN:,}; make it smaller")
            calls = definition.passes(self) if definition.passes else ()
            plan = definition.plan(tuple(self._fields.items()), tuple(ints), max(math.ceil(margin), 0), calls)
        object.__setattr__(self, "_plan", plan)

    def __copy__(self) -> "Effect":
        return Effect(self._definition, {name: getattr(self, name) for name in self._fields})

    def __deepcopy__(self, memo: object) -> "Effect":
        return self.__copy__()

    def __dir__(self) -> list[str]:
        return list(self._fields)

    def __repr__(self) -> str:
        return f"{self._definition.name}({', '.join(f'{name}={getattr(self, name)!r}' for name in self._fields)})"


Effects = Effect | Sequence[Effect] | None
"""What an `effect` attribute takes: one, several in order, or none."""


class Decorator(Protocol):
    def __call__(self, function: Callable[Concatenate[Pixel, Arguments], Shade], /) -> Callable[Arguments, Effect]: ...


@overload
def effect(function: Callable[Concatenate[Pixel, Arguments], Shade], /) -> Callable[Arguments, Effect]: ...
@overload
def effect(*, margin: Margin) -> Decorator: ...
def effect(function: Callable[..., Shade] | None = None, /, *, margin: Margin = 0) -> object:
    """Mark a NumPy function of `p` that returns (r, g, b, a). Calling it with its other arguments makes an effect.

    `margin` is how many pixels past a frame's edge it draws: a number, or a function of the effect.
    """
    return functools.partial(effect, margin=margin) if function is None else Definition(function, margin).maker()


def chain_of(effects: object) -> tuple[Effect, ...]:
    """Check what was given as an effect."""
    chain = () if effects is None else tuple(effects) if isinstance(effects, list | tuple) else (effects,)
    if len(chain) > MAX_CHAIN:
        raise FlipcelError(
            f"a list of {len(chain):,} effects is over the limit of {MAX_CHAIN}; "
            "to give each member of a swarm its own, put them in a NumPy array"
        )
    for each in chain:
        if not isinstance(each, Effect):
            hint = f"call it, as in {each.__name__}()" if hasattr(each, "__signature__") else "see fc.effects"
            raise FlipcelError(f"effect takes an effect, a list of them or None, not {each!r:.60}; {hint}")
    return chain


def _parsed(kind: Kind, name: str, value: Any) -> Sequence[float]:
    if kind == "color":
        return [0.0] * 4 if value is None else [each / 255 for each in parse_color(value)]
    if kind == "pair":
        return pair(value, name)
    return [round(number(value, name)) if kind == "int" else number(value, name)]
