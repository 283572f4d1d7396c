"""The CPU renderer, which is the reference for the others."""

from typing import Any

import numba
import numpy as np

from flipcel.errors import FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.cpu.painter import Canvas, Painter, later, scratch
from flipcel.render.cpu.vectors import LANES
from flipcel.render.cpu.worker_pool import MOST_THREADS
from flipcel.render.drawlist import DrawList

_SWAPPED_BY_MASKS = {(0xFF, 0xFF00, 0xFF0000): False, (0xFF0000, 0xFF00, 0xFF): True}


class CpuRenderer:
    """Draws lists into arrays and onto pygame surfaces.

    At most `threads`, or `NUMBA_NUM_THREADS`, share a picture. `probing` forces hidden-row skipping on or off.
    """

    def __init__(self, threads: int | None = None, probing: bool | None = None) -> None:
        threads = min(threads or numba.config.NUMBA_NUM_THREADS, MOST_THREADS)
        self._paint = Painter(threads, -1 if probing is None else int(probing)).paint

    def render(self, drawn: DrawList, out: Pixels) -> None:
        """Fill a contiguous array with straight RGBA."""
        canvas = Canvas(out.ctypes.data, drawn.width, drawn.width, drawn.height, swapped=False, layer=False)
        self._paint(drawn, canvas, finish=(drawn.background[3] < 255, 0, 0, 1))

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
                self._paint(drawn, Canvas(*target, swapped, False), not opaque)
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
        picture = scratch.buffer("picture", small_width * drawn.height + 1)
        small = Canvas(picture.ctypes.data, small_width, small_width, drawn.height, swapped, layer=True)
        whole = scale > 1 and size == (width, height) == (small_width * scale, drawn.height * scale)
        if whole and opaque and not smooth and small_width == drawn.width:
            self._paint(drawn, small, finish=(False, address, pitch, scale))
            return
        self._paint(drawn, small)
        samples, stretch = later("stretching").samples, later("stretching").stretch
        across, down = samples(drawn.width, size[0], smooth)[:width], samples(drawn.height, size[1], smooth)[:height]
        stretch(picture, small_width, across, down, scratch.buffer("lines", 2 * width), address, pitch, not opaque)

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
