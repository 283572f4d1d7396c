"""`load`'s options on the command line, declared once for every command that opens a sheet."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any

import typer

from flipcel.errors import FlipcelError

LoadOptions = dict[str, Any]
"""The keyword arguments for `load` that the user gave; empty if none."""

SheetFile = Annotated[str, typer.Argument(metavar="FILE", help="An image, atlas, animation, Aseprite file or folder.")]


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def _load_options(
    cell: Annotated[str | None, _option("WxH", "Cut into cells of this size, such as 16x16.")] = None,
    grid: Annotated[str | None, _option("COLSxROWS", "Cut into this many cells, such as 3x2.")] = None,
    rects: Annotated[list[str] | None, _option("X,Y,W,H", "Cut one frame; repeat for each.", "--rect")] = None,
    layout: Annotated[str | None, _option("NAME", "Cut a character sheet: lpc, rpgmaker, rpgmaker_xp, ...")] = None,
    margin: Annotated[str | None, _option("PX|X,Y", "The border around the grid.")] = None,
    spacing: Annotated[str | None, _option("PX|X,Y", "The gap between cells.")] = None,
    order: Annotated[str | None, _option("rows|columns", "The way in which cells are numbered.")] = None,
    key: Annotated[str | None, _option("COLOUR", "A colour to clear, such as magenta or '#ff00ff'.")] = None,
    pivot: Annotated[str | None, _option("FX,FY", "The pivot, in fractions of the frame.")] = None,
    pivot_px: Annotated[str | None, _option("X,Y", "The pivot, in pixels.")] = None,
    layers: Annotated[list[str] | None, _option("NAME", "A layer to draw; repeat for each.", "--layer")] = None,
) -> LoadOptions:
    parsed = {
        "cell": _numbers(cell, "--cell", "16x16"),
        "grid": _numbers(grid, "--grid", "3x2"),
        "rects": [_numbers(rect, "--rect", "0,0,16,24") for rect in rects] if rects else None,
        "layout": layout,
        "margin": _gap(margin, "--margin"),
        "spacing": _gap(spacing, "--spacing"),
        "order": order,
        "key": key,
        "pivot": _numbers(pivot, "--pivot", "0.5,1"),
        "pivot_px": _numbers(pivot_px, "--pivot-px", "8,16"),
        "layers": layers or None,
    }
    return {name: value for name, value in parsed.items() if value is not None}


def _gap(text: str | None, option: str) -> int | tuple[float, ...] | None:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text) else _numbers(text, option, "2,4")


def _numbers(text: str | None, option: str, example: str) -> tuple[float, ...] | None:
    if text is None:
        return None
    parts = re.split("[xX\N{MULTIPLICATION SIGN},]", text)
    try:
        if len(parts) == len(re.split("[x,]", example)):
            return tuple(int(value) if value.is_integer() else value for value in map(float, parts))
    except ValueError:
        pass
    raise FlipcelError(f"{option} cannot be {text!r}; write it like {option} {example}")


def with_load_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all of `load`'s options. It receives them parsed, as its `options: LoadOptions` parameter."""
    added = inspect.signature(_load_options).parameters
    own = [each for each in inspect.signature(command, eval_str=True).parameters.values() if each.name != "options"]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        options = _load_options(**{name: arguments.pop(name) for name in added})
        command(options=options, **arguments)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in [*own, *added.values()]]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
