"""The edits as Python."""

from collections.abc import Sequence
from pathlib import Path

from flipcel.formats.following import Arguments
from flipcel.formats.recipe import Call
from flipcel.sheet.slicing import call_text, load_call
from flipcel.studio.look import Look


def python_for(art: Path, options: Arguments, calls: Sequence[Call], look: Look) -> str:
    """A script that makes the sheet, when it is run from the folder where the studio was started."""
    path = art.relative_to(Path.cwd()) if art.is_relative_to(Path.cwd()) else art
    lines = ["import flipcel as fc", "", f"sheet = {load_call(path, None, **options)}"]
    lines += [f"sheet.{call_text(*call)}" for call in calls]
    if look.calls():
        lines.append("previewed = sheet" + "".join(f".{call_text(*call)}" for call in look.calls()))
    return "\n".join(lines) + "\n"
