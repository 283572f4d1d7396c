"""The stage's methods for things that happen over time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

from flipcel.arguments import Action, number
from flipcel.errors import FlipcelError
from flipcel.pixels.color import Color
from flipcel.sheet import Clip, Sheet
from flipcel.stage.base import BaseStage
from flipcel.stage.effects.emitter import Emitter
from flipcel.stage.effects.particles import MOST_PARTICLES, Range, Spray
from flipcel.stage.handles.handle import Handle
from flipcel.stage.handles.light import Light
from flipcel.stage.motion.easing import Ease, EaseName
from flipcel.stage.motion.scripts import Script
from flipcel.stage.motion.targets import AfterTween, plan_of
from flipcel.stage.motion.tasks import Timer, whole_flicks
from flipcel.stage.motion.tweens import Tween, Tweener
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.store.options import EmitterOptions, Number, Numbers, Paints, SpriteOptions


class EffectMethods(BaseStage):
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
        return Tweener.of(self._scene).tween_one(thing, plan, delay, targets, is_stage=thing is self)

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

    def add_light(
        self,
        radius: Number,
        color: Color = "white",
        *,
        cone: Number = 360,
        blocked_by: Obstacles | None = None,
        **attributes: Unpack[SpriteOptions],
    ) -> Light:
        """Add a sprite that lights what `ambient` darkens. Solids in `blocked_by` cast shadows. See `Light`."""
        return Light()._start(self._scene, radius, cone, blocked_by, {"tint": color, **attributes})

    def freeze(self, seconds: float) -> None:
        """Hold the game's time for that many real seconds, as a hit-stop. `dt` is 0 meanwhile."""
        self._scene.clock.freeze(whole_flicks(seconds, "seconds"))

    def add_emitter(
        self,
        sheet: Sheet,
        clip: str | Clip | None = None,
        *,
        rate: float = 0,
        life: Range = 1,
        velocity: Range = 0,
        direction: Range = (0, 360),
        gravity: tuple[float, float] = (0, 0),
        area: tuple[float, float] = (0, 0),
        over_life: Mapping[str, Iterable[Any]] | None = None,
        seed: int = 0,
        loop: bool | None = None,
        **attributes: Unpack[EmitterOptions],
    ) -> Emitter:
        """Add a group that gives off `rate` particles a second, each of which plays the clip from its birth.

        `life`, `velocity` and `direction` take a number or a range. `over_life={"alpha": (1, 0)}` gives evenly spaced
        values for `alpha`, `scale`, `angle` or `tint`. One `seed` always gives the same particles.
        """
        if not 0 <= number(rate, "rate") <= MOST_PARTICLES:
            raise FlipcelError(f"rate must be from 0 to {MOST_PARTICLES:,} particles a second, not {rate!r}")
        emitter = Emitter(Spray(life, velocity, direction, gravity, area), over_life, seed)
        emitter._start(self._scene, self._scene.opening(sheet, clip, loop, None), dict(attributes))
        emitter.rate = rate
        return emitter
