"""The edits as Python."""

from pathlib import Path
from typing import Any

from flipcel.formats.recipe import Call, Recipe
from flipcel.sheet.slicing import load_call
from flipcel.studio.look import Look


def python_for(art: Path, recipe: Recipe, look: Look) -> str:
    """A script that makes the sheet, when it is run from the folder where the studio was started."""
    path = art.relative_to(Path.cwd()) if art.is_relative_to(Path.cwd()) else art
    lines = ["import flipcel as fc", "", f"sheet = {load_call(path, None, **recipe.load)}"]
    lines += [f"sheet{_written(call)}" for call in recipe.calls()]
    if look.calls():
        lines.append("previewed = sheet" + "".join(map(_written, look.calls())))
    return "\n".join(lines) + "\n"


def _written(call: Call) -> str:
    options = (f"{name}={_source(value)}" for name, value in call.options.items())
    return f".{call.method}({', '.join([*map(_source, call.args), *options])})"


def _source(value: Any) -> str:
    """`repr`, with the double quotes that `load_call` uses."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_source(key)}: {_source(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_source, value)) + "]"
    return f'"{repr(value)[1:-1]}"' if isinstance(value, str) and '"' not in value else repr(value)
