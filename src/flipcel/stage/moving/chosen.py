"""The things that a game names in a call: sprites, swarms, kinds, tiles, a map's objects, and lists of those."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from flipcel.errors import FlipcelError
from flipcel.stage.scene.row_handle import Obstacle, RowHandle
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices

_NO_ROWS = np.zeros(0, np.intp)


def flattened(things: Any) -> list[Any]:
    """What a game gave, as one list."""
    if things is None:
        return []
    if isinstance(things, Obstacle | str):
        return [things]
    if not isinstance(things, Iterable) or isinstance(things, bytes) or hasattr(things, "layers"):
        raise FlipcelError(f"expected Tiles, sprites, a kind, a map's objects or a list of those, not {things!r:.60}")
    return [thing for each in things for thing in flattened(each)]


def is_area(thing: object) -> bool:
    """Whether it is Tiles or a map's objects."""
    return hasattr(thing, "_solids")


def check_stage(thing: Any, scene: Scene) -> None:
    if thing._scene is not scene:
        raise FlipcelError(f"{thing!r} is on another stage; use sprites, tiles and objects of one stage")


class Chosen:
    """Some sprites, swarms and kinds, whose members come and go."""

    def __init__(self, scene: Scene, things: list[Any]) -> None:
        self._scene = scene
        self.kinds = [scene.kinds.number(each) for each in things if isinstance(each, str)]
        self.sprites = [each for each in things if isinstance(each, RowHandle)]
        self.swarms = [each for each in things if not isinstance(each, RowHandle | str) and len(each)]
        for each in self.sprites + self.swarms:
            check_stage(each, scene)
        self._living, self._removals = _NO_ROWS, -1

    def __bool__(self) -> bool:
        return bool(self.kinds or self.sprites or self.swarms)

    def is_over(self) -> bool:
        """Whether it can never have a member again."""
        return not (self.kinds or self.swarms or any(each._row >= 0 for each in self.sprites))

    def rows(self) -> Indices:
        """Those of the living members, each once."""
        scene = self._scene
        parts = [swarm._members()[0] for swarm in self.swarms] + [scene.of_kind(kind) for kind in self.kinds]
        if self.sprites:
            if self._removals != scene.removals:
                self._living = np.array(list({each._row: None for each in self.sprites if each._row >= 0}), np.intp)
                self._removals = scene.removals
            parts.append(self._living)
        return parts[0] if len(parts) == 1 else np.unique(np.concatenate([_NO_ROWS, *parts]))
