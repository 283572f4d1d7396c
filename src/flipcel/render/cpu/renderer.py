"""The CPU renderer, which is the reference for the others."""

import threading
from typing import Any

import numba
import numpy as np

from flipcel.errors import MAX_STAGE_SIDE, FlipcelError
from flipcel.pixels import Pixels
from flipcel.render.cpu.bands import SPARE_SPANS, draw_bands, scratch_words
from flipcel.render.cpu.blits import MOST_ROWS
from flipcel.render.cpu.frame_cache import Stamps
from flipcel.render.cpu.job import JOB_SIZE, PLAN, Plan, survey
from flipcel.render.cpu.vectors import LANES
from flipcel.render.cpu.worker_pool import MOST_THREADS, Crew
from flipcel.render.drawlist import DrawList

_NO_WARP, _NO_COLOR, _NO_ADDITIVE = np.zeros((0, 6), np.float32), np.zeros((0, 4), np.uint8), np.zeros(0, np.bool_)
_SWAPPED_BY_MASKS = {(0xFF, 0xFF00, 0xFF0000): False, (0xFF0000, 0xFF00, 0xFF): True}
_VECTORS_A_THREAD = 25_000
"""Less work than this is over before a sleeping thread can wake."""
_scratch = threading.local()
_crew = Crew(lambda roster, number: draw_bands(np.zeros(0, np.int64), roster, number, _own_scratch()))


class CpuRenderer:
    """At most `threads`, or `NUMBA_NUM_THREADS`, share a picture. `probing` forces hidden-row skipping on or off."""

    def __init__(self, threads: int | None = None, probing: bool | None = None) -> None:
        self._threads, self._probing = min(threads or numba.config.NUMBA_NUM_THREADS, MOST_THREADS), probing
        self._stamps: dict[bool, Stamps] = {}
        self._small = np.zeros((0, 0), np.uint32)

    def render(self, drawn: DrawList, out: Pixels) -> None:
        """Fill a contiguous array with straight RGBA."""
        if drawn.width >= LANES:
            self._paint(drawn, out.ctypes.data, drawn.width, drawn.width, drawn.height)
        else:
            wide = np.empty((drawn.height, LANES, 4), np.uint8)
            self._paint(drawn, wide.ctypes.data, LANES, LANES, drawn.height)
            out[...] = wide[:, : drawn.width]

    def draw(self, drawn: DrawList, surface: Any, scale: int) -> None:
        """Paint over a pygame surface: straight into its pixels where their format allows, or else by a blit."""
        if not hasattr(surface, "get_masks"):
            raise FlipcelError(f"draw needs a pygame surface, not a {type(surface).__name__}; for arrays use render")
        masks, (room_x, room_y), alpha = surface.get_masks(), surface.get_size(), drawn.background[3]
        swapped = _SWAPPED_BY_MASKS.get(masks[:3]) if surface.get_bytesize() == 4 else None
        width, height = min(drawn.width, room_x // scale), min(drawn.height, room_y // scale)
        fits = scale == 1 or (width, height) == (drawn.width, drawn.height)
        replaces_or_covers = alpha == 255 or (alpha == 0 and scale == 1 and not masks[3])
        if swapped is None or width < LANES or not height or not (fits and replaces_or_covers and _unclipped(surface)):
            self._blit(drawn, surface, scale)
            return
        view = surface.get_view("2")  # It keeps the surface locked.
        address, pitch = view.__array_interface__["data"][0], surface.get_pitch() // 4
        if scale == 1:
            self._paint(drawn, address, pitch, width, height, swapped, keep=alpha == 0)
        else:
            if self._small.shape != (height, width):
                self._small = np.empty((height, width), np.uint32)
            self._paint(drawn, self._small.ctypes.data, width, width, height, swapped, enlarged=(address, pitch, scale))

    def _blit(self, drawn: DrawList, surface: Any, scale: int) -> None:
        import pygame

        pixels = np.empty((drawn.height, drawn.width, 4), np.uint8)
        self.render(drawn, pixels)
        picture = pygame.image.frombuffer(pixels.data, (drawn.width, drawn.height), "RGBA")
        surface.blit(pygame.transform.scale_by(picture, scale) if scale > 1 else picture, (0, 0))

    def _paint(
        self,
        drawn: DrawList,
        address: int,
        pitch: int,
        width: int,
        height: int,
        swapped: bool = False,
        keep: bool = False,
        enlarged: tuple[int, int, int] = (0, 0, 1),
    ) -> None:
        stamps = self._stamps_for(drawn, swapped)
        job, spans = np.zeros(JOB_SIZE, np.int64), np.empty(len(drawn.frame) + SPARE_SPANS, np.uint32)
        spans[-SPARE_SPANS:] = 0
        columns = (
            drawn.frame,
            drawn.x,
            drawn.y,
            _NO_WARP if drawn.warp is None else drawn.warp,
            _NO_COLOR if drawn.color is None else drawn.color,
            _NO_ADDITIVE if drawn.additive is None else drawn.additive,
        )
        missing, work, solid = survey(job, *columns, spans, stamps.table, stamps.store, width, height)
        if missing:
            stamps.make_wanted()
            missing, work, solid = survey(job, *columns, spans, stamps.table, stamps.store, width, height)

        # Probing costs about ten vectors a sprite, and leaves about three layers to draw.
        hidden = work * (1 - 3 * width * height / max(solid, 1))
        probing = hidden > 10 * len(drawn.frame) if self._probing is None else self._probing
        work += width * height * enlarged[2] ** 2 // LANES * (not keep)
        threads = max(min(self._threads, work // _VECTORS_A_THREAD), 1)
        bands = -(-height // (MOST_ROWS * threads)) * threads
        background = -1 if keep else int.from_bytes(bytes(drawn.background), "little")
        band_height = -(-height // bands)
        job[PLAN:] = Plan(
            address, pitch, width, height, band_height, background, swapped, drawn.smooth, probing, *enlarged
        )
        draw_bands(job, _crew.roster(threads - 1), threads - 1, _own_scratch())

    def _stamps_for(self, drawn: DrawList, swapped: bool) -> Stamps:
        stamps = self._stamps.get(swapped)
        if stamps is None or stamps.atlas is not drawn.atlas:
            self._stamps = {order: each for order, each in self._stamps.items() if each.atlas is drawn.atlas}
            stamps = self._stamps[swapped] = Stamps(drawn.atlas, swapped)
        stamps.keep_up()
        return stamps


def _unclipped(surface: Any) -> bool:
    return bool(surface.get_clip().size == surface.get_size())


def _own_scratch() -> Any:
    if not hasattr(_scratch, "words"):
        _scratch.words = np.empty(scratch_words(MAX_STAGE_SIDE), np.uint32)
    return _scratch.words
