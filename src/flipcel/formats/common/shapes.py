"""Saying where parsed JSON or a property list holds the wrong kind of value.

A shape mirrors the data. `float` is any number, `[shape]` a list, `{"key": shape}` a dict of which only those
keys matter, `{str: shape}` a dict with any keys, and a tuple a choice of shapes.
"""

from typing import Any

_NAMES = {float: "a number", str: "text", list: "a list", dict: "a table of names and values"}


def misfit(value: Any, shape: Any, place: str = "") -> str | None:
    """A description of the first value that does not have its shape, if there is one."""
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
    return next(filter(None, (misfit(*part) for part in parts)), None)
