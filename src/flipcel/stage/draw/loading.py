"""Choosing between the draw list's passes on NumPy and the compiled ones, which give the same rows sooner."""

import sys
from importlib import import_module
from typing import Any

from flipcel.stage.draw.array_passes import ArrayPasses
from flipcel.stage.scene.scene import Scene

_COMPILED = "flipcel.stage.draw.compiled.passes"


def load_compiled_passes() -> None:
    """Compile them, or read them from the cache. The CPU renderer calls for this, having loaded Numba already."""
    import_module(_COMPILED)


def passes_for(scene: Scene) -> Any:
    """This never waits for a compile."""
    return getattr(sys.modules.get(_COMPILED), "CompiledPasses", ArrayPasses)
