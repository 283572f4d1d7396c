"""The game that `flipcel play` runs for a map."""

from flipcel.maps import Map
from flipcel.stage import Stage

_HELP = "arrows or drag scroll   z/x or wheel zoom   space pause   b solids   esc quit"
_SCROLL = 600
"""Screen pixels a second."""
_ZOOMS = (0.125, 0.25, 0.5, 1, 2, 3, 4, 6, 8)


class MapViewer:
    """Shows a map, at first as large as fits the window."""

    def __init__(self, source: Map, name: str) -> None:
        self.stage = stage = Stage(960, 600, background=source.background or "#2b2d3a", fit="fill", title=name)
        _, _, width, height = stage.camera.bounds = stage.add_map(source).bounds
        fitting = [each for each in _ZOOMS if width * each <= stage.width and height * each <= stage.height]
        self._zoom = max(len(fitting) - 1, 1)
        self._bar = stage.add_rect(1, 24, "#000000a0", pivot=(0, 1), fixed=True)
        self._help = stage.add_text(_HELP, x=8, scale=2, fixed=True)
        self._held: tuple[float, float] | None = None

    def update(self, dt: float) -> None:
        """Obey the keys and the pointer."""
        stage, camera, keys, pointer = self.stage, self.stage.camera, self.stage.keys, self.stage.pointer
        if keys.pressed("escape") or keys.pressed("q"):
            stage.quit()
        closer = keys.pressed("z") - keys.pressed("x") + round(pointer.wheel)
        self._zoom = min(max(self._zoom + closer, 0), len(_ZOOMS) - 1)
        camera.zoom = _ZOOMS[self._zoom]
        self._held = (self._held or (pointer.x, pointer.y)) if pointer.held else None
        dx, dy = (self._held[0] - pointer.x, self._held[1] - pointer.y) if self._held else (0, 0)
        camera.x += dx + keys.axis("left", "right") * _SCROLL * dt / camera.zoom
        camera.y += dy + keys.axis("up", "down") * _SCROLL * dt / camera.zoom
        stage.debug ^= keys.pressed("b")
        if keys.pressed("space"):
            stage.speed = 1 - stage.speed
        self._bar.scale_x, self._bar.y, self._help.y = stage.width, stage.height, stage.height - 22
