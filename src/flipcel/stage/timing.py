"""The stage's methods for things that happen over time."""

from collections.abc import Iterator

from flipcel.arguments import Action
from flipcel.stage.base import BaseStage
from flipcel.stage.handles.handle import Handle
from flipcel.stage.motion.easing import Ease, EaseName
from flipcel.stage.motion.scripts import Script
from flipcel.stage.motion.targets import AfterTween, plan_of, subject_of
from flipcel.stage.motion.tasks import Timer, whole_flicks
from flipcel.stage.motion.tweens import Tween, Tweener
from flipcel.stage.store.options import Numbers, Paints


class TimingMethods(BaseStage):
    """A part of `Stage`. With `realtime=True`, each of these ignores `speed` and `freeze`."""

    def tween(
        self,
        thing: object,
        seconds: float,
        *,
        ease: EaseName | Ease = "linear",
        delay: Numbers = 0,
        yoyo: bool = False,
        repeat: int | None = 1,
        then: AfterTween = None,
        realtime: bool = False,
        **targets: Numbers | Paints,
    ) -> Tween:
        """As `Sprite.tween`, for the camera, a sound, the stage or any object whose attributes are numbers."""
        plan = plan_of(seconds, ease, yoyo, repeat, then, realtime)
        if isinstance(thing, Handle):
            return thing._tween(plan, delay, targets)
        return Tweener.of(self._scene).tween_one(subject_of(thing), plan, delay, targets, is_stage=thing is self)

    def after(self, seconds: float, fn: Action, *, realtime: bool = False) -> Timer:
        """Call a function of no arguments once, that many seconds from now."""
        return Timer(self._scene.clock, seconds, fn, False, realtime)

    def every(self, seconds: float, fn: Action, *, realtime: bool = False) -> Timer:
        """Call a function of no arguments each time that many seconds have passed."""
        return Timer(self._scene.clock, seconds, fn, True, realtime)

    def start(self, generator: Iterator[object], *, realtime: bool = False) -> Script:
        """Run a script, now and up to its first `yield`.

        It yields seconds, a tween, a timer, a script, a sound, or a sprite (until its clip or its cycle ends), and
        goes on at that moment. A bare `yield` waits for the next frame.
        """
        return Script(self._scene, generator, realtime)

    def freeze(self, seconds: float) -> None:
        """Hold the game's time for that many real seconds, as a hit-stop. `dt` is 0 meanwhile."""
        self._scene.clock.freeze(whole_flicks(seconds, "seconds"))
