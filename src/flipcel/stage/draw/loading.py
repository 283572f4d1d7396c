"""Choosing between the draw list's passes on NumPy and the compiled ones, which give the same rows sooner."""

import sys
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from flipcel.render.loading import load_cpu_renderer, without_collecting
from flipcel.stage.draw.array_passes import ArrayPasses
from flipcel.stage.scene.scene import Scene

if TYPE_CHECKING:
    from flipcel.render.cpu.renderer import CpuRenderer

_COMPILED = "flipcel.stage.draw.compiled.passes"
_WORTH_LOADING = 50_000
"""With this many sprites, NumPy takes a good part of a frame."""


@without_collecting()
def load_renderer_and_passes() -> type["CpuRenderer"]:
    """The CPU renderer's class. On a first run, another process compiles the passes while this one compiles that."""
    if background := _background():
        background.load_if_cached(_COMPILED)
    renderer = load_cpu_renderer()
    if background:
        background.wait_for(_COMPILED)
    import_module(_COMPILED)
    return renderer


def passes_for(scene: Scene, first: bool) -> Any:
    """This never waits for a compile, and for a stage's `first` draw list it loads nothing."""
    if scene.table.end >= _WORTH_LOADING and not first and _COMPILED not in sys.modules and _background():
        _background().load_if_cached(_COMPILED)
    return getattr(sys.modules.get(_COMPILED), "CompiledPasses", ArrayPasses)


@cache
@without_collecting()
def _background() -> Any:
    """None in a page or a frozen game, and wherever else Numba does not load."""
    try:
        return None if hasattr(sys, "frozen") else import_module("flipcel.stage.draw.compiled.background")
    except (ImportError, OSError):
        return None
