"""Sprites' effects in a draw list: passes draw each frame through them, and its row shows the result."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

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

EffectsByRow = dict[int, Effect | tuple[Effect, ...]]
_MOST_ENLARGED = 8
_SPARE = 16
"""How much of a tile layer an effect can read beyond the view, besides its margin."""


def widened(scene: Scene, projection: Projection) -> Projection:
    """So that sprites are drawn when only their effects reach into view."""
    cels, used = scene.many.cels, scene.table.used()
    margin = max((sum(each.widest for each in chain) for chain in scene.effect_definitions), default=0)
    trimmed = max((cels.width - cels.stored_width).max(), (cels.height - cels.stored_height).max())
    scales = (np.fmax.reduce(abs(scene.table.column(name)[used]), initial=1) for name in ("scale_x", "scale_y"))
    by = float((1.5 * margin + trimmed + _SPARE) * (min(max(scales), _MOST_ENLARGED) if scene.cells.scaled else 1))
    left, top, right, bottom = projection.left - by, projection.top - by, projection.right + by, projection.bottom + by
    return projection._replace(left=left, top=top, right=right, bottom=bottom, margin=by)


def effects_of(scene: Scene, rows: Indices) -> EffectsByRow:
    """For those of these sprites that have effects: their own, and then those of the groups that they are in."""
    column, given = scene.table.column, scene.cells.effects
    rows = above = rows[~column("group")[rows] | column("composite")[rows]]  # A plain group has no picture.
    own = rows[column("has_effect")[rows]].tolist()
    found = {row: each if type(each := given[row]) is Effect else chain_of(each) for row in own}
    while scene.cells.grouped and (attached := column("parent")[above] >= 0).any():
        rows, above = rows[attached], column("parent")[above[attached]]
        passing = column("group")[above] & column("has_effect")[above]
        for row, group in zip(rows[passing].tolist(), above[passing].tolist(), strict=True):
            found[row] = chain_of(found.get(row)) + chain_of(given[group])
    return found


def with_sprite_effects(scene: Scene, joined: Joined, effects: EffectsByRow) -> DrawList:
    """Effects with equal plans make one batch. In it, rows that would come out the same share the work."""
    drawn, owners, _ = joined
    offscreen, passes, time = drawn.offscreen or Offscreen(), list(drawn.passes), scene.clock.now[GAME] / FLICKS
    frames, warps = drawn.frame.copy(), None if drawn.warp is None else drawn.warp.copy()
    for plans, rows, numbers, which in _batches(effects):
        number_of = np.full(scene.table.end, -1)
        number_of[rows] = which
        if not len(at := np.flatnonzero((number_of[owners] >= 0) & (frames != 0))):
            continue
        cases, case_of = np.unique(number_of[owners[at]] << 32 | frames[at].view(np.uint32), return_inverse=True)
        subjects = _subjects(scene, offscreen, joined, cases.astype(np.int32))
        more, made = effect_passes(offscreen, subjects, plans, numbers[cases >> 32], time)
        passes, frames[at] = passes + more, made[case_of]
        if warps is not None and (warped := warps[at, :4].any(1)).any():
            margin = sum(plan.margin for plan in plans)
            shifts, sizes = subjects.area_at - subjects.stored_at - margin, subjects.area_sizes + 2 * margin
            warps[at[warped]] = moved_warps(warps[at[warped]], shifts[case_of[warped]], sizes[case_of[warped]])
    return replace(drawn, frame=frames, warp=warps, passes=passes, offscreen=offscreen)


def _batches(effects: EffectsByRow) -> Iterator[tuple[tuple[Plan, ...], list[int], Floats, Sequence[int]]]:
    """For each chain of plans: the sprites that have it, rows of its numbers, and which of those each sprite has."""
    batches: defaultdict[Plan | tuple[Plan, ...], list[int]] = defaultdict(list)
    for row, given in effects.items():
        batches[given._plan if isinstance(given, Effect) else tuple([each._plan for each in given])].append(row)
    batches.pop((), None)
    for plans, rows in batches.items():
        theirs = list(map(effects.__getitem__, rows))
        distinct: list[Any] = list(dict.fromkeys(theirs))
        numbers = numbers_of(distinct if isinstance(plans, Plan) else itertools.chain(*distinct), len(distinct))
        if (numbers == numbers[0]).all():
            which: Sequence[int] = [0]
        else:
            which = list(map(dict(zip(distinct, itertools.count())).__getitem__, theirs))
        yield (plans,) if isinstance(plans, Plan) else plans, rows, numbers, which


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
