"""The stage's methods for kinds and hits."""

from collections.abc import Callable
from typing import Any

from flipcel.arguments import text
from flipcel.stage.base import BaseStage
from flipcel.stage.bodies.stepper import bodies_of
from flipcel.stage.bodies.watches import HitWatch
from flipcel.stage.collision.hitting import hit_options
from flipcel.stage.collision.single import BoxNames
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.handles.sprites import Sprites
from flipcel.stage.scene.row_handle import Obstacles


class FindingMethods(BaseStage):
    def find(self, kind: str) -> Sprites:
        """The living sprites whose `kind` is that word, in order of adding."""
        scene = self._scene
        return Sprites._of(scene, scene.in_order(scene.of_kind(scene.kinds.number(text(kind, "a kind")))))

    def on_hit(
        self,
        a: Obstacles,
        b: Obstacles,
        fn: Callable[[Sprite, Any], object],
        *,
        box: BoxNames = None,
        other_box: BoxNames = None,
        pixels: bool = False,
    ) -> HitWatch:
        """Call `fn(one, other)` when a pair begins to hit, and not again until the two have parted.

        Each side is a sprite, a swarm, a kind or a list of those; `b` may also be map objects or tiles. A pair is
        skipped if an earlier call removed either one or changed its kind. A fast body does not skip a thin target.
        See `fc.hits` for the options.
        """
        return bodies_of(self._scene).watches.add(a, b, fn, hit_options(box, other_box, pixels))
