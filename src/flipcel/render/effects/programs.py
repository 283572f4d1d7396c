"""A traced effect as the program of a `Shading`."""

import ctypes
import hashlib
from concurrent import futures
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from flipcel import kernels
from flipcel.effects import reference
from flipcel.effects.pixel import Picture, Setting
from flipcel.effects.trace import Program
from flipcel.errors import FlipcelError
from flipcel.files import replacing
from flipcel.pixels import Pixels
from flipcel.render.effects import values as columns
from flipcel.render.effects.sources import glsl_of, loop_of

_WORK_FOR_A_THREAD = 2_500_000
"""In pixels times steps. Less takes no longer than a thread does to start."""
_SPARE_PIXELS = 16
"""A compiled loop makes so many pixels at a time, also at the end of a row."""


class EffectProgram:
    """Runs as GLSL, as a compiled loop, or on NumPy for as long as there is none."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def glsl(self) -> str:
        return glsl_of(self._program)

    def run(self, sources: NDArray[np.int64], targets: NDArray[np.int64], values: NDArray[np.float32]) -> None:
        if self._loop_file and (loop := kernels.load(self._loop_file)):
            self._run_compiled(loop, sources, targets, values)
        else:
            for pictures, target, given in zip(sources.tolist(), targets.tolist(), values.tolist(), strict=True):
                self._run_on_arrays(pictures, target, given)

    @cached_property
    def _loop_file(self) -> Path | None:
        """The loop's source in the user's cache, beside which Numba keeps its code. None if it cannot be written."""
        from platformdirs import user_cache_path

        source = loop_of(self._program).encode()
        path = user_cache_path("flipcel") / "effects" / f"effect_{hashlib.sha256(source).hexdigest()[:24]}.py"
        with suppress(FlipcelError, OSError):
            if not path.exists() or path.read_bytes() != source:
                with replacing(path) as scratch:
                    scratch.write_bytes(source)
            return path
        return None

    def _run_compiled(
        self, loop: ModuleType, sources: NDArray[np.int64], targets: NDArray[np.int64], values: NDArray[np.float32]
    ) -> None:
        work = int(targets[:, 2] @ targets[:, 3]) * len(self._program.steps)
        parts = max(min(work // _WORK_FOR_A_THREAD, loop.THREADS), 1)
        lines = np.empty((parts, targets[:, 2].max() + _SPARE_PIXELS), np.uint32)
        jobs = [(sources, targets, values, line.ctypes.data, part, parts) for part, line in enumerate(lines)]
        offered = [(_helpers().submit(loop.shade, *job), job) for job in jobs[1:]]
        try:
            loop.shade(*jobs[0])
        finally:
            for offer, job in offered:  # On a busy machine, a helper may not have begun.
                loop.shade(*job) if offer.cancel() else offer.result()

    def _run_on_arrays(self, sources: list[list[int]], target: list[int], given: list[float]) -> None:
        pictures = []
        for which, source in enumerate(sources):
            pixels = _pixels_at(source)[..., _order(source)] if source[2] * source[3] else np.zeros((1, 1, 4), np.uint8)
            left, top = (int(given[column + 2 * which]) for column in (columns.SOURCE_X, columns.SOURCE_Y))
            pictures.append(Picture(reference.channels_of(pixels, straight=bool(source[4])), left, top))
        area = int(given[columns.TARGET_X]), int(given[columns.TARGET_Y]), target[2], target[3]
        setting = Setting(given[columns.WIDTH], given[columns.HEIGHT], given[columns.TIME], given[columns.CLAMPED] > 0)
        made = reference.shaded(self._program, pictures[0], pictures[1], area, setting, given[columns.ARGUMENTS :])
        across, down = (-1 if given[column] else 1 for column in (columns.MIRROR_X, columns.MIRROR_Y))
        _pixels_at(target)[::down, ::across] = reference.pixels_of(made.channels)[..., _order(target)]


@cache
def _helpers() -> futures.Executor:
    return futures.ThreadPoolExecutor()


def _pixels_at(picture: list[int]) -> Pixels:
    address, pitch, width, height = picture[:4]
    memory = (ctypes.c_uint32 * ((height - 1) * pitch + width)).from_address(address)
    return np.ndarray((height, width, 4), np.uint8, memoryview(memory), strides=(4 * pitch, 4, 1))


def _order(picture: list[int]) -> list[int]:
    return [2, 1, 0, 3] if picture[5] else [0, 1, 2, 3]
