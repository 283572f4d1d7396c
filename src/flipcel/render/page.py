"""Drawing in a web page, through web/page/webgl.js or canvas2d.js, which read the arrays from Python's memory."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.render.batches import ATTRIBUTES, FRONT_FIRST, SMOOTH, DrawBatch, shader_sources
from flipcel.render.commands import Aim, Command, Keep, commands
from flipcel.render.drawlist import DrawList
from flipcel.render.textures import TextureCache


class PageRenderer:
    """Draws on the canvas of `canvas`, a `WebGl` or a `Canvas2d`. Make a new one when WebGL restores its context."""

    def __init__(self, canvas: Any) -> None:
        self._canvas, self._textures = canvas, TextureCache(self)
        self._shaded = bool(canvas.shaded)
        self._programs: dict[int | str, int] = {}
        # Looking a JavaScript method up costs as much as calling it.
        self._begin, self._aim, self._batch, self._present = canvas.begin, canvas.aim, canvas.batch, canvas.present
        columns = [{"name": each.name, "type": np.dtype(each.dtype).name, "width": each.width} for each in ATTRIBUTES]
        canvas.start(json.dumps(columns), *shader_sources("present", 0, web=True))

    def show(self, layers: Iterable[tuple[DrawList, Sequence[int]]]) -> None:
        """Draw lists back to front on black, each stretched to a (left, top, width, height) of the canvas."""
        for number, (drawn, rectangle) in enumerate(layers):
            planned, room = commands(drawn, self._textures, depth_test=self._shaded)
            self._begin(number, drawn.width, drawn.height, drawn.smooth, drawn.background[3] == 255, *room)
            for command in planned:
                self._carry_out(command)
            self._present(*rectangle)

    def _carry_out(self, command: Command) -> None:
        if isinstance(command, Aim):
            self._aim(command.atlas, command.offscreen, *command.clip, *command.light, *command.clear)
        elif isinstance(command, DrawBatch):
            variant, columns, rows, function = command
            program = self._program(variant) if self._shaded else variant & SMOOTH
            self._batch(program, variant & FRONT_FIRST, *function, rows, *map(_address, columns))
        elif isinstance(command, Keep):
            self._canvas.keep(*command.clip)
        elif self._shaded:
            rows, width = command.values.shape
            self._canvas.quads(self._program(command.glsl), command.added, rows, width, _address(command.values))
        else:
            raise FlipcelError(
                "this game has lights or effects, so it needs WebGL2, which this browser lacks or has switched off; "
                "turn on its hardware acceleration, or try another browser"
            )

    def _program(self, key: int | str) -> int:
        """The page's number for a variant of the sprites' shader, or for a function that shades rectangles."""
        if key not in self._programs:
            recipe = ("shading", 0, key) if isinstance(key, str) else ("sprites", key, "")
            self._programs[key] = self._canvas.compile(*shader_sources(*recipe, web=True))
        return self._programs[key]

    def allocate(self, key: int, unit: int, height: int, layers: int) -> None:
        self._canvas.allocate(key, unit, height, layers)

    def write(self, key: int, unit: int, layer: int, top: int, data: NDArray[Any]) -> None:
        self._canvas.write(key, unit, layer, top, data.shape[1], data.shape[0], _address(data))

    def free(self, key: int) -> None:
        self._canvas.free(key)


def _address(array: NDArray[Any] | None) -> int:
    return 0 if array is None else int(array.__array_interface__["data"][0])
