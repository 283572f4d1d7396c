"""The passes that take frames, or a whole picture, through a chain of effects."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flipcel.effects.effect import Effect, Plan
from flipcel.render.drawlist import DrawList, Offscreen, Pass, Shading, empty_list
from flipcel.render.effects import values as columns
from flipcel.render.effects.programs import EffectProgram

Ints = NDArray[np.int32]
_program = lru_cache(256)(EffectProgram)


class Subjects(NamedTuple):
    """Frames to apply effects to. All but the first have a column for x and one for y.

    Each has an area to be drawn, which is all of a sprite's untrimmed frame, but only what shows of a tile layer.
    """

    frames: Ints
    whole_sizes: Ints
    """Of the untrimmed frames."""
    stored_at: Ints
    """Where `frames` lie in those."""
    area_at: Ints
    area_sizes: Ints
    places: Ints
    """The DX and DY that the area is to be drawn with."""
    mirrored: Ints


def numbers_of(effects: Iterable[Effect], rows: int) -> NDArray[np.float64]:
    """The arguments of some effects, one after another, in so many rows."""
    return np.frombuffer(b"".join([each._values for each in effects])).reshape(rows, -1)


def effect_passes(
    offscreen: Offscreen,
    subjects: Subjects,
    plans: Sequence[Plan],
    numbers: NDArray[np.float64],
    time: float,
    *,
    clamped: bool = False,
) -> tuple[list[Pass], Ints]:
    """The passes, and the frames that they end in. `numbers` has a row for each frame, with all the plans' arguments.

    Unless they are `clamped`, as a stage's picture is, the areas grow on each side by the effects' margins.
    """
    count, frames, corners = len(subjects.frames), subjects.frames, subjects.stored_at
    shared = np.zeros((count, columns.ARGUMENTS), np.float32)
    shared[:, columns.WIDTH : columns.HEIGHT + 1] = subjects.whole_sizes
    shared[:, columns.TIME], shared[:, columns.CLAMPED] = time, clamped
    passes, margin = [], 0
    for plan in plans:
        arguments, numbers = numbers[:, : plan.numbers], numbers[:, plan.numbers :]
        originals, margin = frames, 0 if clamped else margin + plan.margin
        shared[:, columns.SOURCE_X + 2 : columns.SOURCE_Y + 3] = corners
        shared[:, columns.TARGET_X : columns.TARGET_Y + 1] = area_at = subjects.area_at - margin
        rectangles = np.concatenate([subjects.area_sizes + 2 * margin, subjects.places - margin], axis=1)
        targets: list[Ints] = []
        for program, constants in plan.passes:
            # Passes take turns at two frames, so a wide blur needs no more memory than a narrow one.
            targets.append(targets[-2] if len(targets) > 1 else offscreen.add_many(rectangles))
            shared[:, columns.SOURCE_X : columns.SOURCE_Y + 1] = corners
            end = columns.ARGUMENTS + arguments.shape[1]
            values = np.empty((count, end + len(constants)), np.float32)
            with np.errstate(over="ignore"):
                values[:, : columns.ARGUMENTS], values[:, columns.ARGUMENTS : end] = shared, arguments
            values[:, end:] = constants
            passes.append(Pass(Shading(_program(program), np.array([frames, originals]).T, targets[-1], values)))
            frames, corners = targets[-1], area_at
    values[:, columns.MIRROR_X : columns.MIRROR_Y + 1] = subjects.mirrored
    return passes, frames


def with_effects(drawn: DrawList, chain: Sequence[Effect], time: float) -> DrawList:
    """A list whose picture is another's, through the effects."""
    offscreen, size, zero = Offscreen(), np.array([[drawn.width, drawn.height]], np.int32), np.zeros((1, 2), np.int32)
    picture = offscreen.add(drawn.width, drawn.height)
    plans = [each._plan for each in chain]
    subjects = Subjects(np.array([picture], np.int32), size, zero, zero, size, zero, zero)
    passes, frames = effect_passes(offscreen, subjects, plans, numbers_of(chain, 1), time, clamped=True)
    blank = empty_list(drawn.width, drawn.height, (0, 0, 0, 0), drawn.atlas)
    rows = replace(blank, frame=frames, x=zero[0, :1], y=zero[0, :1], smooth=drawn.smooth)
    return replace(rows, passes=[Pass(drawn, picture), *passes], offscreen=offscreen)
