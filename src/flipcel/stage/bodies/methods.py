"""The methods for bodies that a Sprite and a Sprites share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from flipcel.arguments import switch
from flipcel.playback.auto_play import AutoPlay
from flipcel.playback.track import Remove, Track
from flipcel.sheet import Sheet
from flipcel.stage.bodies.colliders import Collision, check_reaction, fence_of
from flipcel.stage.bodies.stepper import bodies_of
from flipcel.stage.collision.single import BoxNames, box_names
from flipcel.stage.moving.against import Against
from flipcel.stage.scene.row_handle import Obstacles
from flipcel.stage.scene.scene import Scene


class BodyMethods:
    __slots__ = ()
    _scene: Scene

    def collide(
        self,
        against: Obstacles | None = None,
        *,
        one_way: Obstacles | None = None,
        box: BoxNames = None,
        inside: Sequence[float] | None = None,
        then: Callable[[Any], object] | Remove | None = None,
    ) -> None:
        """From now on these solids stop it as the stage moves it, by the rules of `move`. With none, nothing does.

        `against` and `one_way` take what `move`'s do, kinds included. `inside` is an `(x, y, w, h)` that it stays in.
        `then` is `fc.REMOVE`, or a function of the sprite, for when one of its sides begins to touch.
        """
        fence, names, rows = fence_of(inside), box_names(box), self._at()
        check_reaction(then)
        if self._count() != 0:
            solids = Against.of(self._scene, against, one_way)
            collision = Collision(solids if solids or fence else None, names, fence, then)
            assign = partial(bodies_of(self._scene).colliders.assign, collision=collision)
            assign(rows)
            self._on_spawn("collide", assign)

    def drop(self) -> None:
        """Fall through the one-way platform that it stands on, in the next step."""
        rows = self._at()
        self._playback().columns.put("dropping", rows, True)

    def auto_play(
        self,
        *,
        idle: str | None = "idle",
        move: str | None = None,
        jump: str | None = "jump",
        fall: str | None = "fall",
        face: bool = True,
    ) -> None:
        """From now on its velocity and contact choose its clip, and with `face` its facing.

        `move` is "run", or else "walk". These names match in any letter case, and a default one that the sheet lacks
        gives way to the one before it. A body with gravity is in the air when it has no floor, and faces by `vx` alone.
        `play_once` interrupts this, and `play` ends it.
        """
        auto, rows = AutoPlay(idle, move, jump, fall, switch(face, "face")).checked(self._sheets()), self._at()
        if self._count() != 0:
            bodies_of(self._scene)
            start = partial(self._playback().change, change=(Track.automatic, auto))
            start(rows)
            self._on_spawn("auto_play", start)

    def _on_spawn(self, name: str, call: Callable[[Any], object] | None) -> None:
        """On a whole swarm, have this called with the rows of members that are spawned later, or with None no more."""

    @abstractmethod
    def _at(self) -> Any: ...

    @abstractmethod
    def _count(self) -> int | None: ...

    @abstractmethod
    def _playback(self) -> Any: ...

    @abstractmethod
    def _sheets(self) -> list[Sheet]: ...
