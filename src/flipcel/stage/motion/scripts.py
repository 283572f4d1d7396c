"""Scripts: generators that wait for time to pass, for a task, a sound or a sprite's clip."""

import math
from collections.abc import Generator, Iterator
from numbers import Real
from typing import Any

from flipcel.arguments import number
from flipcel.audio.sound import Sound
from flipcel.errors import FlipcelError
from flipcel.playback.clock import REAL
from flipcel.playback.events import Event, with_callback, without
from flipcel.stage.motion.tasks import Task, whole_flicks
from flipcel.stage.scene.scene import Scene


class ClipWait:
    """Listens to one sprite until its clip or its cycle ends, or it is removed. Then it tells its script."""

    def __init__(self, script: "Script", scene: Scene, row: int) -> None:
        self._script, self._scene, self._row = script, scene, row
        listeners = with_callback(with_callback(scene.cells.listeners[row], "finish", self), "loop", self)
        scene.playback.listen(row, listeners, True)
        scene.call_on_remove(row, self._end)

    def __call__(self, event: Event[Any]) -> None:
        if event.name == "finish" or self._scene.tracks.end[self._scene.cells.track[self._row]] == math.inf:
            self.cancel()
            self._end()

    def cancel(self) -> None:
        scene, row = self._scene, self._row
        listeners = without(scene.cells.listeners[row], lambda _, callback: callback is self)
        scene.playback.listen(row, listeners, listeners is not None)
        scene.forget_on_remove(row, self._end)

    def _end(self) -> None:
        self._script._clip_ended(self)


class Script(Task):
    """From `stage.start`."""

    __slots__ = ("_clips", "_generator", "_scene")

    def __init__(self, scene: Scene, generator: Iterator[object], realtime: bool) -> None:
        if not isinstance(generator, Generator):
            raise FlipcelError(f"start takes a generator, not {generator!r}; call a function that has yield in it")
        super().__init__(scene.clock, realtime)
        self._scene, self._generator = scene, generator
        self._clips: set[ClipWait] = set()
        self._go_on(None)

    def stop(self) -> None:
        """End it at the `yield` where it waits. Stopping one that has finished does nothing."""
        while self._clips:
            self._clips.pop().cancel()
        super().stop()
        if not getattr(self._generator, "gi_running", False):
            self._generator.close()

    def _go_on(self, _: None) -> None:
        self._entry = None
        try:
            awaited = next(self._generator)
            while not self.finished:
                try:
                    return self._await(awaited)
                except FlipcelError as error:
                    fault = error.with_traceback(None)
                awaited = self._generator.throw(fault)  # So that the traceback shows the script's own line.
        except StopIteration:
            pass
        except BaseException:
            self.stop()
            raise
        return self.stop()

    def _await(self, awaited: object) -> None:
        if awaited is None or isinstance(awaited, Real):
            name = "a script's wait"
            self._after(None if awaited is None else whole_flicks(number(awaited, name), name), self._go_on)
        elif isinstance(awaited, Task) and awaited is not self:
            if awaited._waiting is None:
                self._wake()
            else:
                awaited._waiting.append(self._wake)
        elif isinstance(awaited, Sound):
            self._await_sound(awaited)
        elif getattr(awaited, "_scene", None) is self._scene and hasattr(awaited, "_members"):
            scene = self._scene
            for row in awaited._members()[0].tolist():
                if not (scene.tracks.still[scene.cells.track[row]] or scene.playback.finished(row)):
                    self._clips.add(ClipWait(self, scene, row))
            if not self._clips:
                self._wake()
        else:
            raise FlipcelError(
                f"a script yields seconds, a tween, timer, script or sound, or a sprite of its stage, not {awaited!r}"
            )

    def _await_sound(self, sound: Sound) -> None:
        """Look again in each step, since its pitch, a pause or a stop moves its end."""
        if sound.finished:
            self._wake()
            return
        clock, left = self._clock, math.ceil(min(sound._flicks_left(), 1e30))
        wait = left if left <= clock.goal[REAL] - clock.now[REAL] else None
        self._entry = clock.call_after(wait, REAL, self._order, lambda _: self._await_sound(sound))

    def _clip_ended(self, wait: ClipWait) -> None:
        if wait in self._clips:
            self._clips.remove(wait)
            if not self._clips:  # It goes on last at this moment, so that it finds what follows the clip.
                self._entry = self._clock.call_after(0, self._realtime, math.inf, self._go_on)

    def _wake(self) -> None:
        if not self.finished:
            self._after(0, self._go_on)
