"""Carrying out a draw list's steps on the CPU, in any memory that holds pixels."""

import ctypes
import threading
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from flipcel import kernels
from flipcel.errors import MAX_STAGE_SIDE
from flipcel.pixels.color import Rgba
from flipcel.render import atlas
from flipcel.render.compiling import unchecked
from flipcel.render.cpu.bands import draw_bands, scratch_words
from flipcel.render.cpu.frame_cache import DY, HEIGHT, SOFT, TEXELS, WIDTH, FrameCache
from flipcel.render.cpu.job import EXTRAS, JOB_SIZE, KEEP, NO_COLUMNS, SPARE_SPANS, prepare_job
from flipcel.render.cpu.vectors import LANES
from flipcel.render.cpu.worker_pool import WorkerPool
from flipcel.render.drawlist import DrawList, Lights, Offscreen, Rectangle, Shading, columns_of
from flipcel.render.lighting import light_map
from flipcel.render.steps import Step, offscreens, steps

Table = NDArray[np.int64]
"""Offscreen frames, in the frame cache's columns."""
_NOT_FINISHED = False, 0, 0, 1
_NO_OFFSCREEN = 0, 0, 0
_prepare_job, _draw_bands = unchecked(prepare_job), unchecked(draw_bands)


class Canvas(NamedTuple):
    """Pixels to draw on. Its fields begin a `JobPlan`."""

    address: int
    pitch: int
    width: int
    height: int
    swapped: bool
    layer: bool

    def part(self, clip: Rectangle) -> "Canvas":
        """As much of a rectangle as lies on it."""
        left, top, width, height = clip
        size = min(width, self.width - left), min(height, self.height - top)
        return Canvas(self.address + 4 * (top * self.pitch + left), self.pitch, *size, self.swapped, self.layer)

    def pixels(self) -> NDArray[np.uint32]:
        """The memory itself, as an array."""
        words = (ctypes.c_uint32 * ((self.height - 1) * self.pitch + self.width)).from_address(self.address)
        return np.ndarray((self.height, self.width), np.uint32, memoryview(words), strides=(4 * self.pitch, 4))


class _Scratch(threading.local):
    """Each thread's working memory."""

    def __init__(self) -> None:
        self.job = np.zeros(JOB_SIZE, np.int64)
        self.bands = np.empty(scratch_words(MAX_STAGE_SIDE), np.uint32)
        self._buffers: dict[str, NDArray[np.uint32]] = {}

    def buffer(self, name: str, words: int) -> NDArray[np.uint32]:
        """Memory that is kept from frame to frame, with at least so many words."""
        buffer = self._buffers.get(name)
        if buffer is None or len(buffer) < words:
            buffer = self._buffers[name] = np.zeros(words + words // 4, np.uint32)
        return buffer


scratch = _Scratch()
_pool = WorkerPool(lambda slots, number: draw_bands(np.zeros(0, np.int64), slots, number, scratch.bands))


@cache
@kernels.without_collecting()
def later(name: str) -> ModuleType:
    """A module of this folder whose kernel is compiled, and waited for, only when a picture needs it."""
    return import_module(f"flipcel.render.cpu.{name}")


class Painter:
    """Draws lists on canvases, and keeps the frames of their atlases ready."""

    def __init__(self, threads: int, probing: int) -> None:
        self._threads, self._probing = threads, probing
        self._caches: WeakKeyDictionary[atlas.Atlas, tuple[FrameCache, FrameCache]] = WeakKeyDictionary()

    def paint(
        self, drawn: DrawList, picture: Canvas, over: bool = False, finish: tuple[int, ...] = _NOT_FINISHED
    ) -> None:
        """With `over`, the picture is not cleared. `finish` is a `JobPlan` from `straightens` to `scale`."""
        if not (drawn.passes or over):
            self._draw_rows(drawn, picture, drawn.background, finish, _NO_OFFSCREEN)
            return
        planned = steps(drawn, over=over)
        tables = _allocated(offscreens(planned))
        for step in planned:
            table = tables.get(step.drawn.offscreen)
            if isinstance(step.material, Shading):
                assert table is not None
                _shade(step.material, step.drawn.atlas, table, picture.swapped)
                continue
            canvas = picture.part(step.clip) if step.target is None else _offscreen(step, tables, picture.swapped)
            if isinstance(step.material, Lights):
                _light(step.material, canvas)
                continue
            last = finish if step is planned[-1] else _NOT_FINISHED
            if (
                canvas.width > 0
                and canvas.height > 0
                and (len(step.drawn.frame) or step.clear or last != _NOT_FINISHED)
            ):
                self._draw_rows(step.drawn, canvas, step.clear, last, _sources(step, table))

    def _draw_rows(
        self, drawn: DrawList, canvas: Canvas, clear: Rgba | None, finish: tuple[int, ...], sources: tuple[int, ...]
    ) -> None:
        if canvas.width < LANES:  # The kernels work in whole vectors.
            narrow, wide = canvas.pixels(), np.zeros((canvas.height, LANES), np.uint32)
            wide[:, : canvas.width] = narrow
            self._draw_rows(drawn, Canvas(wide.ctypes.data, LANES, LANES, *canvas[3:]), clear, finish, sources)
            narrow[...] = wide[:, : canvas.width]
            return
        art, job = drawn.atlas, scratch.job
        if (caches := self._caches.get(art)) is None:
            caches = self._caches[art] = FrameCache(swapped=False), FrameCache(swapped=True)
        frames = caches[canvas.swapped]
        if frames.version != art.frames.version:
            frames.update(art)
        columns = tuple([none if given is None else given for given, none in zip(columns_of(drawn), NO_COLUMNS)])  # noqa: B905
        plan = *canvas, *finish, drawn.smooth, KEEP if clear is None else int.from_bytes(clear, "little"), *sources
        spans = scratch.buffer("spans", len(drawn.frame) + SPARE_SPANS)
        while not (threads := _prepare_job(job, columns, plan, spans, frames.table, self._threads, self._probing)):
            frames.make_wanted(art)
        if job[EXTRAS]:
            job[EXTRAS] = later("extras").ADDRESS
        _draw_bands(job, _pool.slots(threads - 1), threads - 1, scratch.bands)


def _allocated(wanted: list[Offscreen]) -> dict[Offscreen | None, Table]:
    """Find memory for offscreen frames."""
    if not wanted:
        return {}
    layout, words = _laid_out(b"".join([each.frames.tobytes() for each in wanted]))
    # Vectors may begin before the first frame, and end after the last.
    first = scratch.buffer("offscreen", words + 3 * LANES).ctypes.data + 8 * LANES & -4 * LANES
    table = layout.copy()
    table[:, TEXELS] += first
    tables: dict[Offscreen | None, Table] = {}
    for each in wanted:
        tables[each], table = table[: len(each.frames)], table[len(each.frames) :]
    return tables


@lru_cache(maxsize=4)
def _laid_out(frames: bytes) -> tuple[Table, int]:
    """Frames one after another from address 0, and the words that they take. Most pictures have the last one's."""
    table = np.zeros((len(frames) // 16, 8), np.int64)
    table[:, WIDTH : DY + 1], table[:, SOFT] = np.frombuffer(frames, np.int32).reshape(-1, 4), 1
    sizes = table[:, WIDTH] * table[:, HEIGHT] + LANES - 1 & -LANES
    table[:, TEXELS] = 4 * (sizes.cumsum() - sizes)
    return table, int(sizes.sum())


def _offscreen(step: Step, tables: dict[Offscreen | None, Table], swapped: bool) -> Canvas:
    assert step.target
    row = tables[step.target[0]][~step.target[1]].tolist()
    return Canvas(row[TEXELS], row[WIDTH], row[WIDTH], row[HEIGHT], swapped, True).part(step.clip)


def _sources(step: Step, table: Table | None) -> tuple[int, ...]:
    """The end of a `JobPlan`: where its offscreen frames and its light are."""
    if table is None:
        return _NO_OFFSCREEN
    if step.drawn.light is None:
        return table.ctypes.data, 0, 0
    light, (left, top) = table[~step.drawn.light].tolist(), step.cut
    return table.ctypes.data, light[TEXELS] + 4 * (top * light[WIDTH] + left), light[WIDTH]


def _light(lights: Lights, canvas: Canvas) -> None:
    order = slice(None, None, -1 if canvas.swapped else 1)
    if compiled := kernels.load("flipcel.render.cpu.lights"):
        ambient = int.from_bytes(bytes(lights.ambient)[order] + b"\xff", "little")
        memory = scratch.buffer("lights", LANES + len(lights.rays) * (lights.rays.shape[1] + 1))
        compiled.draw_lights(
            canvas.address, canvas.width, canvas.height, canvas.swapped, ambient, lights.values, lights.rays, memory
        )
    else:
        pixels = canvas.pixels().view(np.uint8).reshape(canvas.height, canvas.width, 4)
        pixels[:, :, :3], pixels[:, :, 3] = light_map(lights, canvas.width, canvas.height)[:, :, order], 255


def _shade(shading: Shading, art: atlas.Atlas, table: Table, swapped: bool) -> None:
    offscreen = np.zeros((len(table), 6), np.int64)
    offscreen[:, :4], offscreen[:, 5] = table[:, (TEXELS, WIDTH, WIDTH, HEIGHT)], swapped
    sources = offscreen.take(~shading.sources, axis=0, mode="clip")
    if (stored := shading.sources >= 0).any():
        sources[stored] = _atlas_sources(art, shading.sources[stored])
    shading.program.run(sources, offscreen.take(~shading.targets, axis=0), shading.values)


def _atlas_sources(art: atlas.Atlas, numbers: NDArray[np.int32]) -> NDArray[np.int64]:
    # An empty frame names page 0, even if there is none.
    pages = np.array([(page.ctypes.data, page.shape[1]) for page in art.pages] or [(0, 0)], np.int64)
    frames, sources = art.frames.values.take(numbers, axis=0), np.zeros((len(numbers), 6), np.int64)
    address, pitch = pages.take(frames[:, atlas.PAGE], axis=0).T
    sources[:, 0], sources[:, 1] = address + 4 * (frames[:, atlas.TOP] * pitch + frames[:, atlas.LEFT]), pitch
    sources[:, 2:4], sources[:, 4] = frames[:, atlas.WIDTH : atlas.HEIGHT + 1], True
    return sources
