"""A base class that turns a misspelt attribute into an error."""

from functools import cache
from inspect import get_annotations
from typing import TYPE_CHECKING

from flipcel.errors import FlipcelError, unknown


class NoSuchAttribute(FlipcelError, AttributeError):
    """A write to an attribute that does not exist."""


class Strict:
    """Only public attributes that the class declares, by an annotation, a default or a property, can be set."""

    if not TYPE_CHECKING:  # Type checkers accept any name on a class that has this method.

        def __setattr__(self, name: str, value: object) -> None:
            if name[0] != "_" and name not in (names := _declared(type(self))):
                raise cannot_write(self, name, "stage.data" if "data" in names else None)
            object.__setattr__(self, name, value)


def cannot_write(thing: object, name: str, own_values: str | None) -> NoSuchAttribute:
    """The error for a failed write. `own_values` is where a game can keep values of its own, if anywhere."""
    cls: type = type(thing)
    kind, names = cls.__name__, _declared(cls)
    if name in names:
        return NoSuchAttribute(f"a {kind}'s {name} can only be read")
    hint = f". Keep a value of your own in {own_values}, as in {own_values}.{name} = 1" if own_values else ""
    return NoSuchAttribute(f"{unknown(f'{kind} attribute', name, names)}{hint}")


@cache
def _declared(cls: type) -> dict[str, None]:
    names = (name for base in cls.__mro__ for name in (*get_annotations(base), *vars(base)))
    return dict.fromkeys(sorted(name for name in names if name[0] != "_"))
