"""How the CPU renderer's functions are compiled: once, and then from Numba's cache."""

import contextlib
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def part(function: Function) -> Function:
    """A small part of a kernel, which is compiled into its callers."""
    compiled: Function = numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return compiled


def piece(function: Function) -> Function:
    """A large piece of a kernel, which stays a function of its own, with the registers to itself."""
    compiled: Function = numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)
    return compiled


class _Notice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, _: Any) -> None:
        if not self.given:
            print("flipcel: compiling the renderer for this machine; this happens once", file=sys.stderr)
        self.given = True

    def on_end(self, _: Any) -> None:
        pass


_notice = _Notice()


def kernel(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """A function that Python calls. It is compiled on import, so that nothing stalls in the middle of a game."""

    def compile_now(function: Callable[..., Any]) -> Any:
        # Numba's cache notices changes to the kernel's own file alone, so the name stands for the rest.
        sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
        function.__qualname__ += f"_{zlib.crc32(sources):08x}"
        compiled = numba.njit(function, **_OPTIONS)
        # Numba caches beside the source or else in the user's folder, and raises if it can write to neither.
        with contextlib.suppress(RuntimeError):
            compiled.enable_caching()
        with event.install_listener("numba:compile", _notice):
            compiled.compile(signature)
        compiled.disable_compile()
        return compiled

    return compile_now
