"""What every reader is given: the file, and the user's options."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.files import read_bytes
from flipcel.pixels import Rect
from flipcel.pixels.color import Color
from flipcel.pixels.grid import Gap
from flipcel.unreadable import refuse_pointer

CUTS = ("cell", "grid", "rects", "layout")
"""The options that say how to cut an image."""
_NAMES = {float: "a number", str: "text", list: "a list", dict: "a table of names and values"}


def _misfit(value: Any, shape: Any, place: str = "") -> str | None:
    """A description of the first value that does not have its shape, if there is one.

    A shape is a type, a tuple of shapes to choose from, a list of the items' shape, or a dict of shapes by key, in
    which the key `str` stands for all others.
    """
    choices = shape if isinstance(shape, tuple) else (shape,)
    found = float if isinstance(value, int) else type(value)
    fitting = next((each for each in choices if found in (each, type(each))), None)
    if fitting is None:
        wanted = " or ".join(_NAMES[each if isinstance(each, type) else type(each)] for each in choices)
        return f"{place or 'it'} is {value!r:.40}, not {wanted}"
    parts: Any = ()
    if isinstance(fitting, list):
        parts = ((each, fitting[0], f"{place}[{number}]") for number, each in enumerate(value))
    elif isinstance(fitting, dict):
        known = (key for key in value if str in fitting or key in fitting)
        parts = ((value[key], fitting.get(key, fitting.get(str)), f"{place}.{key}".lstrip(".")) for key in known)
    return next(filter(None, (_misfit(*part) for part in parts)), None)


@dataclass(frozen=True)
class Source:
    """A file's content. `path` is None for a data URL."""

    data: bytes
    path: Path | None

    @classmethod
    def at(cls, path: Path) -> "Source":
        """The content of a file."""
        return cls(read_bytes(path), path)

    @classmethod
    def from_url(cls, url: str) -> "Source":
        """The content of a data URL."""
        from base64 import b64decode
        from urllib.parse import unquote_to_bytes

        header, _, body = url.partition(",")
        with parsing("its base64"):
            data = unquote_to_bytes(body)
            return cls(b64decode(data + b"==") if header.lower().endswith(";base64") else data, None)

    @cached_property
    def text(self) -> str:
        """The content as text. JSON's rule for telling UTF-8 from UTF-16 serves every format."""
        from json import detect_encoding

        refuse_pointer(self.data)
        try:
            return io.TextIOWrapper(io.BytesIO(self.data), detect_encoding(self.data)).read()
        except UnicodeError as error:
            raise FlipcelError(
                f"neither an image or sprite file that flipcel knows, nor UTF-8 text ({error}); "
                "save a picture as PNG, and an atlas as UTF-8"
            ) from error

    @cached_property
    def json(self) -> Any:
        """The content as JSON. Strings may hold line breaks, which Aseprite does not escape."""
        from json import loads

        with parsing("the JSON"):
            return loads(self.text, strict=False)


@dataclass(frozen=True)
class Options:
    """`load`'s options, as the user gave them. Pivots are applied after reading, for all formats at once."""

    cell: tuple[int, int] | None = None
    grid: tuple[int, int] | None = None
    rects: Sequence[Rect] | None = None
    margin: Gap = 0
    spacing: Gap = 0
    order: str = "rows"
    key: Color | None = None
    layers: Sequence[str] | None = None
    layout: str | None = None
    unedited: bool = False
    likely_cell: tuple[int, int] | None = None

    @property
    def cuts(self) -> list[str]:
        """Which of `CUTS` were given."""
        return [name for name in CUTS if getattr(self, name) is not None]

    @property
    def layer_names(self) -> list[str] | None:
        """`layers` as a list, though it was given as one name."""
        if self.layers is None:
            return None
        is_one = isinstance(self.layers, str) or not isinstance(self.layers, Iterable)
        return [str(self.layers)] if is_one else list(self.layers)

    def refuse_all_but(self, *allowed: str, because: str) -> None:
        """Refuse options that cannot apply to this file."""
        for name, value in vars(self).items():
            default = getattr(Options, name)
            if name not in allowed and (value is not None if default is None else value != default):
                raise FlipcelError(f"{name}={value!r:.60} cannot apply: {because}")


@contextmanager
def parsing(what: str | Callable[[], str], value: object = None, shape: object = None) -> Iterator[None]:
    """Report a missing field, a bad number or an early end as a fault in `what`.

    A TypeError or an AttributeError is the file's fault only if its parsed `value` does not have the `shape` that the
    reader expects. That is checked after the error, so a sound file pays nothing for it.
    Around a loop, `what` and `value` can be functions that give the item at fault.
    """
    try:
        yield
    except (LookupError, ValueError, ArithmeticError, SyntaxError, RecursionError, TypeError, AttributeError) as error:
        cause = shape and _misfit(value() if callable(value) else value, shape)
        if not cause and isinstance(error, TypeError | AttributeError):
            raise
        cause = cause or (f"it has no {error}" if isinstance(error, KeyError) else f"{error!s:.200}")
        raise FlipcelError(
            f"{what() if callable(what) else what} is cut off or malformed ({cause}); export the file again"
        ) from error
