"""Drawing in a web page, through web/page/webgl.js or canvas2d.js, which read the arrays from Python's memory."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.render.batches import FRONT_FIRST, batches, shader_sources
from flipcel.render.drawlist import COLUMNS, DrawList
from flipcel.render.textures import TextureCache


class PageRenderer:
    """Draws on the canvas of `canvas`, a `WebGl` or a `Canvas2d`. Make a new one when WebGL restores its context."""

    def __init__(self, canvas: Any) -> None:
        self._canvas, self._textures = canvas, TextureCache(self)
        self._shaded = bool(canvas.shaded)
        self._variants: set[int] = set()
        # Looking a JavaScript method up costs as much as calling it.
        self._begin, self._batch, self._present = canvas.begin, canvas.batch, canvas.present
        columns = [{"name": each.name, "type": np.dtype(each.dtype).name, "width": each.width} for each in COLUMNS]
        canvas.start(json.dumps(columns), *shader_sources("present", 0, web=True))

    def show(self, layers: Iterable[tuple[DrawList, Sequence[int]]]) -> None:
        """Draw lists back to front on black, each stretched to a (left, top, width, height) of the canvas."""
        for number, (drawn, rectangle) in enumerate(layers):
            textures = self._textures.updated(drawn.atlas)
            self._begin(number, textures.key, drawn.width, drawn.height, drawn.smooth, *drawn.background)
            for variant, columns, rows in batches(drawn, textures, depth_test=self._shaded):
                if self._shaded and variant not in self._variants:
                    self._canvas.compile(variant, *shader_sources("sprites", variant, web=True))
                    self._variants.add(variant)
                self._batch(variant, variant & FRONT_FIRST, rows, *map(_address, columns))
            self._present(*rectangle)

    def allocate(self, key: int, unit: int, height: int, layers: int) -> None:
        self._canvas.allocate(key, unit, height, layers)

    def write(self, key: int, unit: int, layer: int, top: int, data: NDArray[Any]) -> None:
        self._canvas.write(key, unit, layer, top, data.shape[1], data.shape[0], _address(data))

    def free(self, key: int) -> None:
        self._canvas.free(key)


def _address(array: NDArray[Any] | None) -> int:
    return 0 if array is None else int(array.__array_interface__["data"][0])
