"""Choosing between the draw list's passes on NumPy and the compiled ones, which give the same rows sooner."""

import sys
from importlib import import_module
from typing import Any

from flipcel.stage.draw import array_passes
from flipcel.stage.scene.scene import Scene

_COMPILED = "flipcel.stage.draw.compiled.passes"
_MOST_ONE_BY_ONE = 4000
"""With more sprites, NumPy's vector loops outrun the compiled ones."""


def load_compiled_passes() -> None:
    """Compile them, or read them from the cache. The CPU renderer calls for this, having loaded Numba already."""
    import_module(_COMPILED)


def passes_for(scene: Scene) -> Any:
    """This never waits for a compile."""
    compiled = sys.modules.get(_COMPILED)
    return compiled if hasattr(compiled, "READY") and scene.table.end <= _MOST_ONE_BY_ONE else array_passes
