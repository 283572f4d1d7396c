"""Compiling functions with Numba: once for each machine, and then from its cache. Importing this loads Numba."""

import contextlib
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, TypeVar

import numba
from numba.core import codegen, compiler, compiler_lock, event

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_operator_types: dict[tuple[Any, ...], Any] = {}


class _PartLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A part's code, which is only ever linked into kernels.

    Numba would optimise it and make machine code of it, and then do both again for each function up to the kernel.
    """

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and not function.linkage and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        """Numba would write a function's Python environment into its machine code."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class _PartCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), "part")
        return super().define_pipelines()


PART_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": _PartCompiler, "forceinline": True}
"""How `inline` compiles, for functions that Numba is told of in another way."""


def inline(function: Function) -> Function:
    """A small part of a kernel, which is compiled into its callers. Python cannot call it."""
    with _jit_enabled():
        compiled: Function = numba.njit(function, **PART_OPTIONS)
    return compiled


def subroutine(function: Function) -> Function:
    """A large part of a kernel, which stays a function of its own, with the registers to itself."""
    with _jit_enabled():
        compiled: Function = numba.njit(function, **PART_OPTIONS | {"forceinline": False})
    return compiled


def kernel(signature: Any, sources: Iterable[Path | ModuleType] = ()) -> Callable[[Callable[..., Any]], Any]:
    """A function that Python calls. It is compiled at once, so that nothing stalls in the middle of a game.

    It runs without the GIL and cannot make arrays. `sources` are the other modules, files or folders of files whose
    code or constants it uses, since Numba's cache notices changes to the kernel's own file alone.
    """

    def compile_now(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{_checksum([Path(__file__), *sources]):08x}"
        with _jit_enabled(), _operators_remembered(), _progress.shown():
            compiled = _cached(function, signature)
            if not compiled.signatures:
                compiled = numba.njit(function, **_OPTIONS)
                compiled.compile(signature)
        compiled.disable_compile()
        return compiled

    return compile_now


@cache
def unchecked(compiled: Any) -> Callable[..., Any]:
    """A kernel, to be called with exactly its types. Numba's check of them takes longer than a small stage's work."""
    entry: Callable[..., Any] = compiled.get_overload(compiled.signatures[0])
    return entry


def _cached(function: Callable[..., Any], signature: Any) -> Any:
    """The function from the cache, or compiled and saved there. It has no signature if the cache stood in the way."""
    compiled = numba.njit(function, **_OPTIONS)
    # A damaged file fails in any of pickle's ways. A fault in the function itself comes again without the cache.
    with contextlib.suppress(Exception):
        compiled.enable_caching()  # Beside the source, or else in the user's folder.
        try:
            compiled.compile(signature)
        except Exception as error:
            if not compiled.signatures and not isinstance(error, numba.NumbaError):
                compiled.recompile()  # This empties its part of the cache.
                compiled.compile(signature)
    return compiled


def _checksum(sources: Iterable[Path | ModuleType]) -> int:
    checksum = 0
    for source in sources:
        path = source if isinstance(source, Path) else Path(source.__file__ or "")
        # A frozen program has no source files. Numba then goes by the program's own date.
        for file in [path] if path.is_file() else sorted(path.glob("*.py")):
            checksum = zlib.crc32(file.read_bytes(), checksum)
    return checksum


@contextlib.contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging a program's own functions. Ours cannot run as Python."""
    disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = disabled


@contextlib.contextmanager
def _operators_remembered() -> Iterator[None]:
    """Numba tries all that it knows of an operator, several times for each use. That is a quarter of a compile."""

    def remembering(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        if getattr(function.typing_key, "__module__", None) != "_operator":
            return resolve(function, context, arguments, keywords)
        if (key := (function, *arguments)) not in _operator_types:
            _operator_types[key] = resolve(function, context, arguments, keywords)
        return _operator_types[key]

    with compiler_lock.global_compiler_lock:
        resolve, numba.types.Function.get_call_type = numba.types.Function.get_call_type, remembering
        try:
            yield
        finally:
            numba.types.Function.get_call_type = resolve


class _Progress(event.Listener):  # type: ignore[misc]
    """Explains the wait for a compile: by a running count in a terminal, and elsewhere by one line."""

    _NOTICE = "flipcel: compiling for this machine; this happens once"

    def __init__(self) -> None:
        self._began, self._functions, self._line = 0.0, 0, ""

    @contextlib.contextmanager
    def shown(self) -> Iterator[None]:
        try:
            with event.install_listener("numba:compile", self):
                yield
        finally:
            if self._line:
                self._show("")

    def on_start(self, _: object) -> None:
        self._began, self._functions = self._began or time.monotonic(), self._functions + 1
        if sys.stderr and sys.stderr.isatty():
            self._show(f"{self._NOTICE} ({self._functions} done, {time.monotonic() - self._began:.0f} s)")
        elif sys.stderr and self._functions == 1:
            print(self._NOTICE, file=sys.stderr)

    def on_end(self, _: object) -> None:
        pass

    def _show(self, line: str) -> None:
        print(f"\r{line:{len(self._line)}}\r", end="", file=sys.stderr, flush=True)
        self._line = line


_progress = _Progress()
