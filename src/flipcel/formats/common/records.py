"""Checked access to the fields of a JSON object, or of an XML element that has been given the same shape.

Maps need each value converted, since XML gives only text. Atlases, with their thousands of entries, skip that cost and
have their shape checked only after an error: see `parsing`.
"""

from typing import Any

from flipcel.errors import FlipcelError

LARGEST = 1 << 32
"""No number that a record gives is larger."""


class Record:
    """A field that is absent or null gives its default. One of the wrong kind is an error that names it."""

    __slots__ = ("fields", "what")

    def __init__(self, fields: object, what: str) -> None:
        if not isinstance(fields, dict):
            raise FlipcelError(f"{what} is {fields!r:.40}, not an object with fields; save the file again")
        self.fields: dict[str, Any] = fields
        self.what = what

    def __contains__(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def number(self, name: str, default: float | None = None) -> float:
        value = default if self.fields.get(name) == "" else self._get(name, default)
        try:
            if value is not None and abs(found := float(value)) <= LARGEST:
                return found
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.wrong(name, "a number")

    def whole(self, name: str, default: int | None = None, least: int = -LARGEST) -> int:
        found = self.number(name, default)
        if not found.is_integer() or found < least:
            raise self.wrong(name, "a whole number" + (f" from {least}" if least > -LARGEST else ""))
        return int(found)

    def pair(self, name: str, default: tuple[float, float] | None = None) -> tuple[float, float]:
        """A list of two numbers."""
        values = self._get(name, default)
        if not isinstance(values, list | tuple) or len(values) != 2:
            raise self.wrong(name, "two numbers")
        first, second = (Record({name: value}, self.what).number(name) for value in values)
        return first, second

    def flag(self, name: str, default: bool = False) -> bool:
        return self._get(name, default) not in (False, "0", "false", "")

    def text(self, name: str, default: str | None = None) -> str:
        if not isinstance(value := self._get(name, default), str):
            raise self.wrong(name, "text")
        return value

    def choice(self, name: str, *choices: str) -> str:
        """One of some words, of which the first is the default."""
        if (value := self.text(name, "") or choices[0]) not in choices:
            raise self.wrong(name, "one of " + ", ".join(filter(None, choices)))
        return value

    def values(self, name: str) -> list[Any]:
        """A list, whose items are not checked."""
        if not isinstance(values := self._get(name, []), list):
            raise self.wrong(name, "a list")
        return values

    def child(self, name: str) -> "Record":
        return Record(self._get(name, {}), f"the {name} of {self.what}")

    def children(self, name: str, what: str) -> list["Record"]:
        return [Record(each, what) for each in self.values(name)]

    def wrong(self, name: str, wanted: str) -> FlipcelError:
        """The error for a field that is not as `wanted`."""
        return FlipcelError(f"{self.what} has {name} {self.fields.get(name)!r:.40}, not {wanted}; save the file again")

    def _get(self, name: str, default: object) -> Any:
        value = self.fields.get(name)
        if value is None and default is None:
            raise FlipcelError(f"{self.what} has no {name!r}; save the file again")
        return default if value is None else value
