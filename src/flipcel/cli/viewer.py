"""The game that `flipcel play` runs."""

import numpy as np

from flipcel.export.layout import Alignment
from flipcel.sheet import Sheet
from flipcel.sheet.time import FLICKS, to_ms
from flipcel.stage import Stage

_HELP = "up/down clip   left/right step   space pause   b boxes   esc quit"
_MARGIN, _BAR = 16, 32
_MAX_ZOOM = 16


class Viewer:
    """Shows one clip at a time, as large as the window allows. A finite clip starts again when it ends."""

    def __init__(self, sheet: Sheet, name: str, clip: str | None = None) -> None:
        self.stage = stage = Stage(800, 600, background="#2b2d3a", fit="fill")
        self._name, self._paused = name, False
        self._clips = [*sheet.clips.values()]
        if sheet.default_clip.name is None:
            self._clips.insert(0, sheet.default_clip)
        stage.add_background(_checkers(), x=0, y=0)
        self.sprite = stage.add(sheet)
        self._status = stage.add_text("", x=_MARGIN, y=4, scale=2)
        self._help = stage.add_text(_HELP, color="#a0a4b8", x=_MARGIN, scale=2)
        self._choose([each.name for each in self._clips].index(sheet.clip(clip).name))

    def update(self, dt: float) -> None:
        """Obey the keys, and lay the picture out for the window's size."""
        keys = self.stage.keys
        if keys.pressed("escape") or keys.pressed("q"):
            self.stage.quit()
        if way := keys.pressed("down") - keys.pressed("up"):
            self._choose(self._chosen + way)
        if way := keys.pressed("right") - keys.pressed("left"):
            self._step(way)
        self._paused ^= keys.pressed("space")
        self.stage.debug ^= keys.pressed("b")
        # The playhead moves here and not in `advance`, so that the caption names the frame that is drawn.
        self._time += 0 if self._paused else round(dt * FLICKS)
        self._time %= self._clip.timeline.start_of(self._clip.steps)
        self.sprite.time = self._time / FLICKS
        self._place()
        self._caption()

    def _choose(self, index: int) -> None:
        self._chosen, self._time = index % len(self._clips), 0
        self._clip = self._clips[self._chosen]
        self._room = Alignment(self._clip, self._clip.art)
        self.sprite.play(self._clip)
        self.sprite.pause()

    def _step(self, way: int) -> None:
        timeline, self._paused = self._clip.timeline, True
        self._time = timeline.start_of((timeline.step_at(self._time) + way) % self._clip.steps)

    def _place(self) -> None:
        size = np.array([self.stage.width, self.stage.height])
        zoom = (np.maximum(size - (2 * _MARGIN, 2 * _BAR), 1) / self._room.size).min()
        self.sprite.scale = zoom = min(int(zoom), _MAX_ZOOM) or zoom
        middle = np.divide(self._room.size, 2) - self._room.origin
        self.sprite.x, self.sprite.y = size / 2 - middle * zoom
        self._help.y = self.stage.height - _BAR + 4

    def _caption(self) -> None:
        clip = self._clip
        label = f"{'all frames' if clip.name is None else clip.name} ({self._chosen + 1}/{len(self._clips)})"
        ms = to_ms(clip.flicks[clip.timeline.place_of(clip.timeline.step_at(self._time))])
        frame = f"frame {self.sprite.frame}, {ms:.0f} ms"
        self._status.text = f"{label[-60:]}   {frame}" + "   paused" * self._paused
        self.stage.title = f"{self._name}: {label}" + f", paused on {frame}" * self._paused


def _checkers() -> Sheet:
    """Grey squares, on which both dark and light outlines show."""
    shades = np.array([(52, 55, 70, 255), (62, 66, 84, 255)], np.uint8)
    return Sheet([shades[(np.indices((128, 128)) // 16).sum(axis=0) % 2]])
