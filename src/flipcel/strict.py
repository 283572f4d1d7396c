"""Turning a write to a misspelt attribute into an error that says what to do."""

from collections.abc import Callable
from inspect import get_annotations, isfunction
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

from flipcel.errors import FlipcelError, unknown


class NoSuchAttribute(FlipcelError, AttributeError):
    """A write to an attribute that does not exist."""


Value = TypeVar("Value")


class Writable(Protocol[Value]):
    """The type of a property that a function makes, for editors."""

    def __get__(self, thing: object, owner: type | None = None) -> Value: ...

    def __set__(self, thing: object, value: Value) -> None: ...


class Setters(dict[str, Callable[[Any, object], None]]):
    """The function that writes each attribute of a class. Calling one is far sooner than `object.__setattr__`.

    A public attribute must be declared, by an annotation, a default or a descriptor. `own_values` is where a game can
    keep values of its own instead.
    """

    def __init__(self, cls: type, own_values: str) -> None:
        self._cls, self._own_values = cls, own_values

    def __missing__(self, name: str) -> Callable[[Any, object], None]:
        kind, declared = self._cls.__name__, getattr(self._cls, name, None)
        names = {each for base in self._cls.__mro__ for each in (*get_annotations(base), *vars(base)) if each[0] != "_"}
        if name[0] != "_" and name not in names:
            hint = f"Keep a value of your own in {self._own_values}.{name}"
            raise NoSuchAttribute(f"{unknown(f'{kind} attribute', name, sorted(names))}. {hint}")
        if name[0] != "_" and isfunction(declared):
            raise NoSuchAttribute(f"a {kind}'s {name} is a method, so it can only be called")
        if isinstance(declared, property):
            if declared.fset is None:
                raise NoSuchAttribute(f"a {kind}'s {name} can only be read")
            self[name] = declared.fset
        else:
            self[name] = getattr(declared, "__set__", lambda thing, value: object.__setattr__(thing, name, value))
        return self[name]


class Strict:
    """A base class on which only declared attributes can be written."""

    _setters: ClassVar[Setters]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._setters = Setters(cls, "stage.data")

    if not TYPE_CHECKING:  # Type checkers accept any name on a class that has this method.

        def __setattr__(self, name: str, value: object) -> None:
            self._setters[name](self, value)
