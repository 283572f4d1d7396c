"""Sprites' effects in a draw list: passes draw each frame through them, and its row shows the result."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from flipcel.effects.effect import Effect, chain_of
from flipcel.effects.reference import margin_of
from flipcel.playback.clock import GAME
from flipcel.render import atlas
from flipcel.render.drawlist import DrawList, Offscreen
from flipcel.render.effects.passes import Ints, Subjects, effect_passes
from flipcel.sheet.time import FLICKS
from flipcel.stage.animation.art import FLIPS
from flipcel.stage.draw.joining import Joined, moved_warps
from flipcel.stage.geometry.projection import Projection
from flipcel.stage.scene.scene import Scene
from flipcel.stage.store.rows import Indices

Chains = dict[int, tuple[Effect, ...]]
"""The effects of some sprites, by row."""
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


def effects_of(scene: Scene, rows: Indices) -> Chains:
    """For those of these sprites that have effects: their own, and then those of the groups that they are in."""
    column, given = scene.table.column, scene.cells.effects
    rows = above = rows[~column("group")[rows] | column("composite")[rows]]  # A plain group has no picture.
    own = rows[column("has_effect")[rows]].tolist()
    chains = {row: (each,) if type(each := given[row]) is Effect else chain_of(each) for row in own}
    while scene.cells.grouped and (attached := column("parent")[above] >= 0).any():
        rows, above = rows[attached], column("parent")[above[attached]]
        passing = column("group")[above] & column("has_effect")[above]
        for row, group in zip(rows[passing].tolist(), above[passing].tolist(), strict=True):
            chains[row] = chains.get(row, ()) + chain_of(given[group])
    return chains


def with_sprite_effects(scene: Scene, joined: Joined, chains: Chains) -> DrawList:
    """Rows that show the same frame through equal effects share the work. Equal plans make one batch."""
    drawn, owners, _ = joined
    batches: dict[Hashable, dict[Hashable, int]] = {}
    distinct, numbers = [], []
    for chain in chains.values():
        if len(chain) == 1:
            plans, arguments = chain[0]._plan, chain[0]._values.tobytes()
        else:
            plans, arguments = tuple([each._plan for each in chain]), b"".join([each._values for each in chain])
        numbers.append(
            number := (batches.get(plans) or batches.setdefault(plans, {})).setdefault(arguments, len(distinct))
        )
        if number == len(distinct):
            distinct.append(chain)
    number_of = np.full(scene.table.end, -1)
    number_of[list(chains)] = numbers
    at = np.flatnonzero((number_of[owners] >= 0) & (drawn.frame != 0))
    cases, case_of = np.unique(number_of[owners[at]] << 32 | drawn.frame[at].view(np.uint32), return_inverse=True)
    frames, case_chains = cases.astype(np.int32), cases >> 32

    offscreen, passes, time = drawn.offscreen or Offscreen(), list(drawn.passes), scene.clock.now[GAME] / FLICKS
    subjects, margins = _subjects(scene, offscreen, joined, frames), np.zeros((len(cases), 1), np.int32)
    for plans, batch in batches.items():
        chosen = (
            np.flatnonzero(np.isin(case_chains, list(batch.values()))) if len(batches) > 1 else np.arange(len(cases))
        )
        if plans and len(chosen):
            theirs = list(map(distinct.__getitem__, case_chains[chosen].tolist()))
            more, frames[chosen] = effect_passes(offscreen, subjects.some(chosen), theirs, time)
            passes, margins[chosen] = passes + more, margin_of(theirs[0])

    drawn = replace(drawn, frame=drawn.frame.copy(), passes=passes, offscreen=offscreen)
    drawn.frame[at] = frames[case_of]
    if drawn.warp is not None and (warped := drawn.warp[at, :4].any(1)).any():
        shifts, sizes = subjects.area_at - subjects.stored_at - margins, subjects.area_sizes + 2 * margins
        drawn.warp, at, case_of = drawn.warp.copy(), at[warped], case_of[warped]
        drawn.warp[at] = moved_warps(drawn.warp[at], shifts[case_of], sizes[case_of])
    return drawn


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
