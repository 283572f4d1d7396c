"""A handle on many sprites."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, Unpack, get_args

import numpy as np
from numpy.typing import NDArray

from flipcel.arguments import number, switch, whole
from flipcel.errors import FlipcelError, unknown
from flipcel.numeric import arrays
from flipcel.playback.events import Event, check_mark
from flipcel.playback.track import Then, Track
from flipcel.sheet import Clip, Sheet
from flipcel.stage.bodies.colliders import touched
from flipcel.stage.bodies.crowds import separate
from flipcel.stage.collision.hitting import mask
from flipcel.stage.collision.shapes import Shapes
from flipcel.stage.collision.single import BoxNames
from flipcel.stage.geometry.pose import point
from flipcel.stage.geometry.world import of_rows
from flipcel.stage.handles.handle import PLACES, Handle, check_same_stage, hits
from flipcel.stage.handles.members import ALL, Members
from flipcel.stage.handles.sprite import Sprite
from flipcel.stage.motion.easing import Ease, EaseName
from flipcel.stage.motion.targets import AfterTween, Plan, plan_of
from flipcel.stage.motion.tweens import Tween, Tweener
from flipcel.stage.moving.hitting import area_of
from flipcel.stage.moving.move import move_many
from flipcel.stage.scene import attachments
from flipcel.stage.scene.attributes import read
from flipcel.stage.scene.row_handle import Obstacle
from flipcel.stage.solids.contact import Contact
from flipcel.stage.solids.slabs import FURTHEST
from flipcel.stage.store.options import Numbers, SpawnOptions, SwarmTargets
from flipcel.stage.store.parsing import parse, parse_all, part
from flipcel.stage.store.rows import Floats, Indices, Mask, subset

WhenFull = Literal["raise", "skip", "recycle"]


class Sprites(Members):
    """Many sprites of one stage: a swarm from `add_many`, a part of one, or any that are grouped here.

    It keeps its length and order for life. Removed members are skipped, also when iterating.
    """

    __slots__ = ()

    @property
    def clip(self) -> NDArray[np.object_]:
        """The name of the clip that each member shows, such as "walk_left", or None."""
        return self._read("clip")

    @property
    def action(self) -> NDArray[np.object_]:
        """Each member's clip without its direction, such as "walk", or None."""
        return self._read("action")

    @property
    def facing(self) -> tuple[Indices, Indices]:
        """The `dx` and the `dy` of the nearest of eight directions, each -1, 0 or 1, for each member."""
        return self._read("facing")

    @property
    def finished(self) -> Mask:
        """Which members' finite clips have reached their ends."""
        return self._read("finished")

    @property
    def contact(self) -> Contact[Mask]:
        """What each member touched at the end of the last step, with a mask for each side."""
        (rows, positions), sides = self._members(), np.zeros(len(self), np.int64)
        sides[positions] = self._scene.arrays.touching[rows]
        return Contact.of_many(sides, partial(touched, self))

    def separate(self, distance: float) -> None:
        """Push apart the members that are nearer than this to each other, but never into their solids.

        Call it in each update, and a crowd that chases one place does not stack up there.
        """
        if not 0 <= number(distance, "distance") < FURTHEST:
            raise FlipcelError(f"separate takes the pixels to keep between members, 0 or more, not {distance!r}")
        separate(self._scene, self._at(), float(distance))

    def spawn(
        self,
        n: int = 1,
        clip: str | Clip | None = None,
        *,
        loop: bool | None = None,
        then: Then = None,
        when_full: WhenFull = "raise",
        **attributes: Unpack[SpawnOptions],
    ) -> Indices:
        """Fill `n` removed places anew, and return their positions. What is left out is as `add_many` gave it.

        With too few free places, `when_full="skip"` spawns only the first that fit, and "recycle" removes the oldest
        members to make room.
        """
        pool, scene = self._pool, self._scene
        if pool is None:
            raise FlipcelError("only a swarm from add_many can spawn, and this is a group of other sprites")
        if when_full not in get_args(WhenFull):
            raise unknown("when_full", when_full, get_args(WhenFull))
        n = whole(n, "the number to spawn", 0)
        given: dict[str, Any] = dict(attributes)
        play = {"clip": clip, "loop": loop, "then": then}
        if isinstance(given.get("sheet"), Sheet):
            play["sheet"] = given.pop("sheet")
        values = parse_all(given, n)
        free = (scene.arrays.track[self._rows] == 0).nonzero()[0]
        if len(free) < n and when_full == "raise":
            raise FlipcelError(
                f"cannot spawn {n}: only {len(free)} of {len(self)} places are free; "
                "raise `count`, or give when_full='skip' or 'recycle'"
            )
        if len(free) < n and when_full == "recycle":
            scene.remove(pool.oldest(self._at(), n - len(free)))
            free = (scene.arrays.track[self._rows] == 0).nonzero()[0]
        positions: Indices = free[:n].copy()
        rows, values = (
            subset(self._rows, positions),
            {name: part(each, slice(len(free))) for name, each in values.items()},
        )
        if len(rows):
            pool.spawn(rows - pool.rows.start, {name: each for name, each in play.items() if each is not None}, values)
        if not isinstance(self._rows, slice):
            self._lives[positions] = scene.arrays.life[rows]
        return positions

    @property
    def bounds(self) -> Floats:
        """A row of (x, y, w, h) for each member, round its frame's opaque pixels as drawn; NaN if there are none."""
        rows, positions = self._members()
        found = np.full((len(self), 4), np.nan)
        with np.errstate(all="ignore"):
            shapes = Shapes.of(self._scene, rows, None, pixels=False)
            corners = shapes.bounds()
        corners[2:] -= corners[:2]
        found[np.arange(len(found))[positions][shapes.positions]] = corners.T
        return found

    def play(
        self, clip: str | Clip | None = None, *, loop: bool | None = None, then: Then = None, restart: bool = False
    ) -> None:
        """Start a clip on every member. Those that play it already go on as they are, unless `restart`.

        `loop` overrides the clip's `repeat`. `then` is the clip to go on to, or `fc.REMOVE`.
        """
        self._scene.swarm_playback.change(self._targets()[0], (Track.played, clip, loop, then, restart))
        self._on_spawn("auto_play", None)

    def play_once(self, clip: str | Clip, *, priority: float = 0) -> None:
        """Have every member play a clip through once, and then go back to its own. See `Sprite.play_once`."""
        rows = self._at()
        self._scene.swarm_playback.play_once(rows, clip, priority, read(self._scene, "frame", rows))

    def at_mark(self, name: str) -> Mask:
        """A mask of the members whose clips show a step that has that mark."""
        check_mark(self._sheets(), name)
        rows, positions = self._members()
        return mask(np.arange(len(self))[positions][self._scene.swarm_playback.at_mark(rows, name)], len(self))

    def face(self, dx: Numbers, dy: Numbers = 0) -> None:
        """Turn all members towards a vector, or each towards its own. See `Sprite.face`."""
        rows, chosen = self._targets()
        dx, dy = part(parse("dx", dx, len(self)), chosen), part(parse("dy", dy, len(self)), chosen)
        self._scene.swarm_playback.face(rows, dx, dy)

    def remove(self) -> None:
        """Take all members off the stage, with anything attached. A swarm's places then wait for `spawn`."""
        self._scene.remove(self._at())

    def attach(
        self,
        parent: Handle,
        at: str | None = None,
        *,
        offset: Sequence[Numbers] | NDArray[Any] = (0, 0),
        upright: bool = False,
        own_z: bool = False,
    ) -> None:
        """Have all members follow one sprite, or each its own among as many `Sprites`.

        Each half of `offset` may be an array. On a whole swarm it also covers the members that are spawned later,
        and those whose parents are. See `Sprite.attach` for the rest.
        """
        check_same_stage(self, parent, "attach")
        if parent._count() not in (None, len(self)):
            raise FlipcelError(f"attach got {parent._count()} parents for {len(self)} sprites")
        if not np.iterable(offset) or len(offset := list(offset)) != 2:
            raise FlipcelError(f"offset must be (x, y), each a number or one for each sprite, not {offset!r}")
        scene, parents = self._scene, np.full(len(self), -1, np.intp)
        parents[ALL if parent._count() is None else parent._members()[1]] = parent._at()
        chosen = (self.alive & (parents >= 0)).nonzero()[0]
        given = [parse("offset", each, len(self)).copy() for each in offset]
        offsets = [part(each, chosen) for each in given]
        rows, parents = subset(self._rows, chosen), parents[chosen]
        if at is not None:
            attachments.check_box(scene.swarm_playback.sheets(parents), at)
        if scene.tweener:
            scene.tweener.release(rows, PLACES)
        how = attachments.Attachment(
            scene.art.box(at), offsets[0], offsets[1], switch(upright, "upright"), switch(own_z, "own_z")
        )
        attachments.attach(scene, arrays, scene.many, rows, parents, how)
        for sprite in scene.handles_of(rows):
            scene.rebind(sprite)
        if self._whole_swarm:
            self._whole_swarm.attach_places = partial(self._attach_loose, parent, at, given, upright, own_z)
            if isinstance(parent, Sprites) and parent._whole_swarm:
                parent._whole_swarm.children[self._whole_swarm] = None

    def _attach_loose(
        self, parent: Handle, at: str | None, offset: list[Floats], upright: bool, own_z: bool, places: Indices
    ) -> None:
        places = places[self._scene.table.column("parent")[subset(self._rows, places)] < 0]
        if isinstance(parent, Sprites):
            parent = parent[places]
        if len(parent._members()[0]):
            offset = [part(each, places) for each in offset]
            self[places].attach(parent, at, offset=offset, upright=upright, own_z=own_z)

    def detach(self) -> None:
        """Have all members stop following their parents, and leave the picture as it is."""
        scene, rows = self._scene, self._at()
        if self._whole_swarm:
            self._whole_swarm.attach_places = None
        if scene.arrays.attached and len(rows := rows[scene.arrays.parent[rows] >= 0]):
            if scene.tweener:
                scene.tweener.release(rows, PLACES[2:])
            flip_x = read(scene, "flip_x", rows)
            with np.errstate(all="ignore"):
                attachments.detach(arrays, scene.many, rows)
            scene.swarm_playback.flipped_by_hand(rows[flip_x != scene.arrays.flip_x[rows]])
            for sprite in scene.handles_of(rows):
                scene.rebind(sprite)

    def on(self, event: str, callback: Callable[[Event[Sprite]], object]) -> None:
        """Call `callback(event)` within `advance` on each member's "frame", "loop", "finish" or mark of that name."""
        self._on(event, callback)

    def tween(
        self,
        seconds: float,
        *,
        ease: EaseName | Ease = "linear",
        delay: Numbers = 0,
        yoyo: bool = False,
        repeat: int | None = 1,
        then: AfterTween = None,
        realtime: bool = False,
        **targets: Unpack[SwarmTargets],
    ) -> Tween:
        """Take every member's attributes, colours included, from their values after `delay` to the targets.

        The targets and `delay` may be arrays. See `Sprite.tween` for the rest.
        """
        return self._tween(plan_of(seconds, ease, yoyo, repeat, then, realtime), delay, targets)

    def point(self, name: str) -> tuple[Floats, Floats]:
        """The x and y of each member's box centre on the stage; NaN if it is removed or its frame has no such box."""
        attachments.check_box(self._sheets(), name)
        (rows, positions), points = self._members(), np.full((2, len(self)), np.nan)
        with np.errstate(all="ignore"):
            points[:, positions] = of_rows(point, self._scene.many, rows, self._scene.art.box(name))
        return points[0], points[1]

    def hits(
        self,
        other: Obstacle | str | Sequence[Obstacle],
        *,
        box: BoxNames = None,
        other_box: BoxNames = None,
        pixels: bool = False,
    ) -> Mask:
        """A mask of the members that overlap `other`, or any of it, which is true if any does. See `fc.hits`."""
        if (area := area_of(other)) is not None:
            return area._hit_by(self, box, pixels)
        if isinstance(other, Sprite):
            return other.hits(self, other_box, box, pixels)
        return mask(hits(self, other, box=box, other_box=other_box, pixels=pixels)[0], len(self))

    move = move_many

    def _tween(self, plan: Plan, delay: object, targets: Mapping[str, object]) -> Tween:
        return Tweener.of(self._scene).tween_many(self, plan, delay, targets)

    def __repr__(self) -> str:
        return f"<Sprites: {np.count_nonzero(self.alive):,} alive of {len(self):,}>"
