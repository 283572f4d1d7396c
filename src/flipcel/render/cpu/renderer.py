"""The CPU renderer, which is the reference for the others."""

import threading
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numpy.typing import NDArray

from flipcel.errors import MAX_STAGE_SIDE, FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.atlas import Atlas
from flipcel.render.cpu.bands import draw_bands, scratch_words
from flipcel.render.cpu.frame_cache import FrameCache
from flipcel.render.cpu.job import JOB_SIZE, LAYER, NO_COLUMNS, OVER, SPARE_SPANS, STRAIGHT, prepare_job
from flipcel.render.cpu.stretching import samples, stretch
from flipcel.render.cpu.vectors import LANES
from flipcel.render.cpu.worker_pool import MOST_THREADS, WorkerPool
from flipcel.render.drawlist import DrawList, columns_of

_SWAPPED_BY_MASKS = {(0xFF, 0xFF00, 0xFF0000): False, (0xFF0000, 0xFF00, 0xFF): True}
_NOT_ENLARGED = 0, 0, 1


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


_scratch = _Scratch()
_pool = WorkerPool(lambda slots, number: draw_bands(np.zeros(0, np.int64), slots, number, _scratch.bands))


class CpuRenderer:
    """Draws lists into arrays and onto pygame surfaces.

    At most `threads`, or `NUMBA_NUM_THREADS`, share a picture. `probing` forces hidden-row skipping on or off.
    """

    def __init__(self, threads: int | None = None, probing: bool | None = None) -> None:
        self._threads = min(threads or numba.config.NUMBA_NUM_THREADS, MOST_THREADS)
        self._probing = -1 if probing is None else int(probing)
        self._caches: WeakKeyDictionary[Atlas, tuple[FrameCache, FrameCache]] = WeakKeyDictionary()

    def render(self, drawn: DrawList, out: Pixels) -> None:
        """Fill a contiguous array with straight RGBA."""
        wide = out if drawn.width >= LANES else np.empty((drawn.height, LANES, 4), np.uint8)
        width = wide.shape[1]
        self._paint(drawn, (wide.ctypes.data, width, width, drawn.height, STRAIGHT, False, *_NOT_ENLARGED))
        if wide is not out:
            out[...] = wide[:, : drawn.width]

    def draw(self, drawn: DrawList, surface: Any, scale: int) -> None:
        """Paint over a pygame surface from its top left, with each pixel `scale` times as large."""
        size = drawn.width * scale, drawn.height * scale
        if not self._paint_over(drawn, surface, size, False):
            self._blit(drawn, surface, size, False)

    def stretch(self, drawn: DrawList, surface: Any) -> None:
        """Paint over the whole of a pygame surface. Unless the list is `smooth`, its pixels stay sharp at any size."""
        size = surface.get_size()
        if not self._paint_over(drawn, surface, size, drawn.smooth):
            self._blit(drawn, surface, size, drawn.smooth)

    def _paint_over(self, drawn: DrawList, surface: Any, size: tuple[int, int], smooth: bool) -> bool:
        """Paint straight into the surface's pixels, or return False if they do not allow it."""
        try:
            masks, room, opaque = surface.get_masks(), surface.get_size(), drawn.background[3] == 255
        except AttributeError:
            kind = type(surface).__name__
            raise FlipcelError(f"draw needs a pygame surface, not a {kind}; for arrays use render") from None
        swapped = _SWAPPED_BY_MASKS.get(masks[:3]) if surface.get_bytesize() == 4 else None
        width, height = min(size[0], room[0]), min(size[1], room[1])
        clipped = surface.get_clip().size != room
        if swapped is None or width < LANES or not height or clipped or (masks[3] and not opaque):
            return False
        surface.lock()
        try:
            target = surface._pixels_address, surface.get_pitch() // 4, width, height
            if size == (drawn.width, drawn.height) and (opaque or not drawn.background[3]):
                self._paint(drawn, (*target, STRAIGHT if opaque else OVER, swapped, *_NOT_ENLARGED))
            else:
                self._paint_stretched(drawn, target, swapped, size, smooth)
        finally:
            surface.unlock()
        return True

    def _paint_stretched(
        self, drawn: DrawList, target: tuple[int, int, int, int], swapped: bool, size: tuple[int, int], smooth: bool
    ) -> None:
        (address, pitch, width, height), opaque = target, drawn.background[3] == 255
        small_width, scale = max(drawn.width, LANES), size[0] // drawn.width
        picture = _scratch.buffer("picture", small_width * drawn.height + 1)
        small = picture.ctypes.data, small_width, small_width, drawn.height, LAYER, swapped
        whole = scale > 1 and size == (width, height) == (small_width * scale, drawn.height * scale)
        if whole and opaque and not smooth and small_width == drawn.width:
            self._paint(drawn, (*small, address, pitch, scale))
            return
        self._paint(drawn, (*small, *_NOT_ENLARGED))
        across, down = samples(drawn.width, size[0], smooth)[:width], samples(drawn.height, size[1], smooth)[:height]
        stretch(picture, small_width, across, down, _scratch.buffer("lines", 2 * width), address, pitch, not opaque)

    def _blit(self, drawn: DrawList, surface: Any, size: tuple[int, int], smooth: bool) -> None:
        import pygame

        width, height = min(size[0], surface.get_width()), min(size[1], surface.get_height())
        if not (width and height):
            return
        if surface.get_masks()[3] and drawn.background[3] < 255:
            pixels = np.empty((drawn.height, drawn.width, 4), np.uint8)
            self.render(drawn, pixels)
            picture = pygame.image.frombuffer(pixels.data, (drawn.width, drawn.height), "RGBA")
            surface.blit((pygame.transform.smoothscale if smooth else pygame.transform.scale)(picture, size), (0, 0))
        else:
            copy = pygame.Surface((max(width, LANES), height), 0, 32, (0xFF, 0xFF00, 0xFF0000, 0))
            copy.blit(surface, (0, 0))
            target = copy._pixels_address, copy.get_pitch() // 4, copy.get_width(), height
            self._paint_stretched(drawn, target, False, size, smooth)
            surface.blit(copy, (0, 0), (0, 0, width, height))

    def _paint(self, drawn: DrawList, target: tuple[int, ...]) -> None:
        """`target` is the start of a `JobPlan`."""
        atlas, job = drawn.atlas, _scratch.job
        if (caches := self._caches.get(atlas)) is None:
            caches = self._caches[atlas] = FrameCache(swapped=False), FrameCache(swapped=True)
        cache = caches[target[5]]
        if cache.version != atlas.frames.version:
            cache.update(atlas)
        columns = tuple([none if given is None else given for given, none in zip(columns_of(drawn), NO_COLUMNS)])  # noqa: B905
        plan = *target, drawn.smooth, *drawn.background
        spans = _scratch.buffer("spans", len(drawn.frame) + SPARE_SPANS)
        while not (threads := prepare_job(job, columns, plan, spans, cache.table, self._threads, self._probing)):
            cache.make_wanted(atlas)
        draw_bands(job, _pool.slots(threads - 1), threads - 1, _scratch.bands)
