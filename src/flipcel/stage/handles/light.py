"""`Light`: a sprite that lights what `stage.ambient` darkens."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self, Unpack

from flipcel.arguments import number
from flipcel.errors import FlipcelError
from flipcel.pixels.color import Rgba
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.motion.targets import TweenTiming
from flipcel.stage.motion.tweens import Tween
from flipcel.stage.moving.against import Against
from flipcel.stage.moving.chosen import flattened
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.options import Number, Paint, SpriteTargets


class LightTween(TweenTiming, SpriteTargets, total=False):
    radius: Number
    cone: Number
    color: Paint


class Light(Sprite):
    """A sprite from `stage.add_light`. It has no picture, and never hits.

    `alpha` is its strength, `scale` multiplies its radius, and a cone opens along its `angle`.
    """

    __slots__ = ()

    if TYPE_CHECKING:

        def tween(self, seconds: float, **options: Unpack[LightTween]) -> Tween: ...

    def _start(
        self, scene: Scene, radius: Number, cone: Number, solids: Obstacles | None, given: Mapping[str, object]
    ) -> Self:
        scene.add(self, scene.blank_track(), 0.0, 0.0)
        try:
            self.radius, self.cone, self.blocked_by = radius, cone, solids
        except BaseException:
            self.remove()
            raise
        self._start_with(given)
        return self

    @property
    def radius(self) -> float:
        """The distance at which it has faded to nothing."""
        return float(self._cells.light_radius[self._row])

    @radius.setter
    def radius(self, value: Number) -> None:
        self._cells.put("light_radius", self._at(), _not_negative(value, "a light's radius"))

    @property
    def cone(self) -> float:
        """How wide its beam is, in degrees. From 360 on, it shines all round."""
        return float(self._cells.light_cone[self._row])

    @cone.setter
    def cone(self, value: Number) -> None:
        self._cells.put("light_cone", self._at(), _not_negative(value, "a light's cone"))

    @property
    def color(self) -> Rgba:
        """Its colour, which is the same as its `tint`. It reads as RGBA."""
        return self.tint

    @color.setter
    def color(self, value: Paint) -> None:
        self.tint = value

    @property
    def blocked_by(self) -> Obstacles | None:
        """The solids that cast its shadows, as `move` takes them. It reads as a tuple, or None."""
        solids: Obstacles | None = self._cells.light_blockers[self._row]
        return solids

    @blocked_by.setter
    def blocked_by(self, solids: Obstacles | None) -> None:
        row, listed = self._at(), tuple(flattened(solids))
        Against.of(self._scene, listed)  # It refuses those of another stage.
        self._cells.put("light_blockers", row, listed or None)


def _not_negative(value: Number, name: str) -> float:
    if (checked := number(value, name)) < 0:
        raise FlipcelError(f"{name} cannot be negative, as {value!r} is")
    return checked
