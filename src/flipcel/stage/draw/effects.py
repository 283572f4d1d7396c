"""Sprites' effects in a draw list: passes draw each frame through them, and its row shows the result."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from flipcel.effects.effect import Effect, Plan, chain_of
from flipcel.playback.clock import GAME
from flipcel.render import atlas
from flipcel.render.drawlist import DrawList, Offscreen
from flipcel.render.effects.passes import Ints, Subjects, effect_passes, numbers_of
from flipcel.sheet.time import FLICKS
from flipcel.stage.animation.art import FLIPS
from flipcel.stage.draw.joining import Joined, moved_warps
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Floats, Indices

Chain = Effect | tuple[Effect, ...]
_MOST_ENLARGED = 8
_SPARE = 16
"""How much of a tile layer an effect can read beyond the view, besides its margin."""


class Chains(NamedTuple):
    """The effects of some sprites."""

    distinct: list[Chain]
    """The first is empty."""
    of_row: Indices
    """For each row of the table, its place among those."""

    def act_on(self, row: int) -> bool:
        return bool(self.distinct[self.of_row[row]])


def widened(scene: Scene, projection: Projection) -> Projection:
    """So that sprites are drawn when only their effects reach into view."""
    cels, used = scene.many.cels, scene.table.used()
    margin = max((sum(each.widest for each in chain) for chain in scene.effect_definitions), default=0)
    trimmed = max((cels.width - cels.stored_width).max(), (cels.height - cels.stored_height).max())
    scales = (np.fmax.reduce(abs(scene.table.column(name)[used]), initial=1) for name in ("scale_x", "scale_y"))
    by = float((1.5 * margin + trimmed + _SPARE) * (min(max(scales), _MOST_ENLARGED) if scene.cells.scaled else 1))
    left, top, right, bottom = projection.left - by, projection.top - by, projection.right + by, projection.bottom + by
    return projection._replace(left=left, top=top, right=right, bottom=bottom, margin=by)


def effects_of(scene: Scene, rows: Indices) -> Chains | None:
    """The effects of some sprites, if any has one: its own, and then those of the groups that it is in."""
    column, given, end = scene.table.column, scene.cells.effects, scene.table.end
    rows = above = rows[~column("group")[rows] | column("composite")[rows]]  # A plain group has no picture.
    own, chain_of_row = rows[column("effect_id")[rows] != 0], np.zeros(end, np.intp)
    _, first, which = np.unique(column("effect_id")[own], return_index=True, return_inverse=True)
    chains: list[Chain] = [
        (),
        *[each if type(each := given[row]) is Effect else chain_of(each) for row in own[first].tolist()],
    ]
    chain_of_row[own] = which + 1
    while scene.cells.grouped and (attached := column("parent")[above] >= 0).any():
        rows, above = rows[attached], column("parent")[above[attached]]
        if (passing := column("group")[above] & (column("effect_id")[above] != 0)).any():
            pairs = chain_of_row[rows[passing]].astype(np.int64) * end + above[passing]
            pairs, which = np.unique(pairs, return_inverse=True)
            chain_of_row[rows[passing]] = which + len(chains)
            chains += [chain_of(chains[pair // end]) + chain_of(given[pair % end]) for pair in pairs.tolist()]
    return Chains(chains, chain_of_row) if len(chains) > 1 else None


def with_sprite_effects(scene: Scene, joined: Joined, effects: Chains) -> DrawList:
    """Effects with equal plans make one batch. In it, rows that would come out the same share the work."""
    drawn, owners, _ = joined
    offscreen, passes, time = drawn.offscreen or Offscreen(), list(drawn.passes), scene.clock.now[GAME] / FLICKS
    frames, warps = drawn.frame.copy(), None if drawn.warp is None else drawn.warp.copy()
    chains = effects.of_row.take(owners) * (frames != 0)
    for plans, members, numbers in _batches(effects.distinct):
        number_of = np.full(len(effects.distinct), -1, np.int64)
        number_of[members] = 0 if (numbers == numbers[0]).all() else np.arange(len(members))
        if not len(at := (number_of.take(chains) >= 0).nonzero()[0]):
            continue
        cases, case_of = np.unique(number_of[chains[at]] << 32 | frames[at].view(np.uint32), return_inverse=True)
        subjects = _subjects(scene, offscreen, joined, cases.astype(np.int32))
        more, made = effect_passes(offscreen, subjects, plans, numbers[cases >> 32], time)
        passes, frames[at] = passes + more, made[case_of]
        if warps is not None and (warped := warps[at, :4].any(1)).any():
            margin = sum(plan.margin for plan in plans)
            shifts, sizes = subjects.area_at - subjects.stored_at - margin, subjects.area_sizes + 2 * margin
            warps[at[warped]] = moved_warps(warps[at[warped]], shifts[case_of[warped]], sizes[case_of[warped]])
    return replace(drawn, frame=frames, warp=warps, passes=passes, offscreen=offscreen)


def _batches(chains: list[Chain]) -> Iterator[tuple[tuple[Plan, ...], list[int], Floats]]:
    """For each chain of plans: the positions of the chains that have it, and a row of numbers for each."""
    batches: defaultdict[Plan | tuple[Plan, ...], list[int]] = defaultdict(list)
    for at, chain in enumerate(chains):
        batches[chain._plan if isinstance(chain, Effect) else tuple([each._plan for each in chain])].append(at)
    del batches[()]
    for plans, members in batches.items():
        theirs: Iterable[Any] = map(chains.__getitem__, members)
        if isinstance(plans, Plan):
            yield (plans,), members, numbers_of(theirs, len(members))
        else:
            yield plans, members, numbers_of(itertools.chain(*theirs), len(members))


def _subjects(scene: Scene, offscreen: Offscreen, joined: Joined, frames: Ints) -> Subjects:
    cels, stored = scene.many.cels, np.maximum(frames, 0)
    cel, table = stored // FLIPS, scene.art.atlas.frames.values.take(stored, axis=0)
    sizes = np.array([cels.width[cel], cels.height[cel]], np.int32).T
    stored_at = np.array([cels.stored_x[cel], cels.stored_y[cel]], np.int32).T
    mirrored = np.array([stored & atlas.FLIP_X > 0, stored & atlas.FLIP_Y > 0], np.int32).T
    before = np.where(mirrored, sizes - stored_at - table[:, atlas.WIDTH : atlas.HEIGHT + 1], stored_at)
    places, sources = table[:, atlas.DX : atlas.DY + 1] - before, np.where(frames < 0, frames, cel * FLIPS)
    subjects = Subjects(sources, sizes, stored_at, np.zeros_like(sizes), sizes.copy(), places, mirrored)
    if len(at := np.flatnonzero(frames < 0)):
        shapes = offscreen.frames[~frames[at]]
        whole = np.rint(
            [joined.whole.get(frame, (0, 0, *offscreen.frames[~frame, :2])) for frame in frames[at].tolist()]
        )
        subjects.stored_at[at] = subjects.area_at[at] = -whole[:, :2]
        subjects.whole_sizes[at], subjects.area_sizes[at], subjects.places[at] = (
            whole[:, 2:],
            shapes[:, :2],
            shapes[:, 2:],
        )
    return subjects
