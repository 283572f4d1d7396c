"""`on_hit`: which pairs are hitting, and the calls for those that have just begun to."""

from collections.abc import Callable, Hashable
from functools import partial
from operator import itemgetter
from typing import Any

from flipcel.errors import FlipcelError
from flipcel.stage.bodies.meetings import Meeting, meetings_with_areas
from flipcel.stage.bodies.passes import ArrayPasses
from flipcel.stage.collision.hitting import HitOptions
from flipcel.stage.collision.single import check_boxes
from flipcel.stage.moving.chosen import Chosen, check_stage, flattened, is_area
from flipcel.stage.moving.hitting import AreaShapes
from flipcel.stage.scene.row_handle import RowHandle
from flipcel.stage.scene.scene import Scene

_Call = tuple[tuple[float, ...], Callable[[], None]]
"""A call's place in the order of calls, and the call."""


class HitWatch:
    """What `stage.on_hit` returns."""

    __slots__ = ("_function", "_order", "_stopped")

    def __init__(self, function: Callable[[Any, Any], object], order: int) -> None:
        self._function, self._order, self._stopped = function, order, False

    def stop(self) -> None:
        """Make no more calls. Stopping twice does nothing."""
        self._stopped = True


class _Pairing:
    """Two sides, and the pairs of them that were hitting at the last step.

    A game may call `on_hit` for each of its sprites. Those calls share a pairing, so that they are tested at once.
    """

    def __init__(self, scene: Scene, others: list[Any], options: HitOptions) -> None:
        self._scene, self._options, self._hitting = scene, options, set[Hashable]()
        self._others = Chosen(scene, [each for each in others if not is_area(each)])
        self._areas = AreaShapes([each for each in others if is_area(each)])
        self._ones: Chosen | None = None
        self.watches: dict[object, HitWatch] = {}
        """By the one sprite that each is for; or under None, the watch for all."""

    def add(self, watch: HitWatch, ones: list[Any], alone: bool) -> None:
        self.watches[ones[0] if alone else None] = watch
        self._ones = None if alone else Chosen(self._scene, ones)

    def is_over(self) -> bool:
        """Whether it can never make a call again. It forgets the watches that cannot."""
        if over := [one for one, watch in self.watches.items() if watch._stopped or getattr(one, "_row", 0) < 0]:
            for one in over:
                del self.watches[one]
            self._ones = None
        return not self.watches or (self._others.is_over() and not self._areas.things)

    def calls(self, passes: ArrayPasses) -> list[_Call]:
        """One for each pair that has begun to hit."""
        scene, lives = self._scene, self._scene.cells.life
        hitting: set[Hashable] = set()
        calls: list[_Call] = []
        for one, other, when, still in self._meetings(passes):
            key = (one, lives[one], other, lives[other]) if type(other) is int else (one, lives[one], other)
            if still:
                hitting.add(key)
            if key not in self._hitting:
                pair = scene.sprite(one), scene.sprite(other) if type(other) is int else other
                watch = self.watches.get(None) or self.watches[pair[0]]
                order = when, watch._order, one, other if type(other) is int else -1
                calls.append((order, partial(_call, watch, pair, _states(pair))))
        self._hitting = hitting
        return calls

    def _meetings(self, passes: ArrayPasses) -> list[Meeting]:
        if self._ones is None:
            self._ones = Chosen(self._scene, list(self.watches))
        scene, options, ones, found = self._scene, self._options, self._ones.rows(), []
        if len(ones) and self._others and len(others := self._others.rows()):
            found = passes.meetings(ones, others, options)
            if len(found) > 1 and None in self.watches and options.box == options.other_box:
                pairs = {each[:2] for each in found}  # Two sprites that are on both sides are still one pair.
                found = [each for each in found if each[0] < each[1] or (each[1], each[0]) not in pairs]
        if len(ones) and self._areas.things:
            found += meetings_with_areas(scene, ones, self._areas.solids(), options.box)
        return found


def _states(pair: tuple[Any, Any]) -> list[object]:
    return [(each._row >= 0, each._cells.kind_number[each._row]) for each in pair if isinstance(each, RowHandle)]


def _call(watch: HitWatch, pair: tuple[Any, Any], states: list[object]) -> None:
    """Unless an earlier call has removed either of the two, or changed its kind."""
    if not watch._stopped and _states(pair) == states and not getattr(pair[1], "_removed", False):
        watch._function(*pair)


class Watches:
    """All of a stage's."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._made = scene, 0
        self._pairings: dict[Hashable, _Pairing] = {}

    def __bool__(self) -> bool:
        return bool(self._pairings)

    def add(self, first: Any, second: Any, function: Callable[[Any, Any], object], options: HitOptions) -> HitWatch:
        ones, others = flattened(first), flattened(second)
        self._check(ones, others, function, options)
        self._made += 1
        alone, key = len(ones) == 1 and isinstance(ones[0], RowHandle), (tuple(others), options)
        shares = alone and (key not in self._pairings or ones[0] not in self._pairings[key].watches)
        pairing = self._pairings.get(key) if shares else None
        if pairing is None:
            pairing = self._pairings[key if shares else self._made] = _Pairing(self._scene, others, options)
        pairing.add(watch := HitWatch(function, self._made), ones, alone)
        return watch

    def _check(self, ones: list[Any], others: list[Any], function: object, options: HitOptions) -> None:
        if not callable(function):
            raise FlipcelError(f"on_hit calls a function with the two that hit, not {function!r:.60}")
        if any(map(is_area, ones)):
            raise FlipcelError("on_hit takes sprites or a kind first; give tiles and map objects second")
        if any(map(is_area, others)) and (options.pixels or options.other_box):
            raise FlipcelError("tiles and map objects are hit by their shapes; leave out pixels and other_box")
        for side, names in (ones, options.box), (others, options.other_box):
            things = [each for each in side if not isinstance(each, str) and (is_area(each) or each._count() != 0)]
            for thing in things:
                check_stage(thing, self._scene)
            if names and len(things) == len(side):  # A kind's sheets are not known yet.
                check_boxes([sheet for thing in things for sheet in thing._sheets()], names)

    def calls(self, passes: ArrayPasses) -> list[Callable[[], None]]:
        """Those for this step, in the order that the hits began."""
        calls = []
        for key, pairing in list(self._pairings.items()):
            if pairing.is_over():
                del self._pairings[key]
            else:
                calls += pairing.calls(passes)
        return [call for _, call in sorted(calls, key=itemgetter(0))] if calls else []
