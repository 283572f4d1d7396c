"""The formulas of a step, compiled. Load this through `flipcel.kernels`."""

from collections import namedtuple
from typing import Any

import numpy as np
from numba import typeof, types
from numba.extending import register_jitable

from flipcel.playback import auto_play, facing
from flipcel.render.compiling import kernel
from flipcel.stage.bodies import formulas
from flipcel.stage.solids import slabs
from flipcel.stage.solids.compiled import operations as ops
from flipcel.stage.store import attributes
from flipcel.stage.store.attributes import COLUMNS
from flipcel.stage.store.table import Table

for _formula in (
    facing.heading,
    *(each for each in vars(formulas).values() if getattr(each, "__module__", "") == formulas.__name__),
):
    register_jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(_formula)
_SWITCHES = "fenced", "reacting"
NAMES = ["x", "y", *(name for name, (_, feature) in COLUMNS.items() if feature in ("moving", *_SWITCHES))]
BodyColumns = namedtuple("BodyColumns", [*NAMES, *_SWITCHES])  # type: ignore[misc]
_UNUSED = [np.full(0, COLUMNS[name][0]) for name in NAMES]
_COLUMNS, _FLOATS, _WHOLES = typeof(BodyColumns(*_UNUSED, False, False)), types.float64[::1], types.int64[::1]
_BODIES = _COLUMNS, types.intp[::1], types.float64[:, ::1], types.float64
_SOURCES = formulas, ops, auto_play, facing, slabs, attributes


def columns_of(table: Table) -> Any:
    """What the kernels take as `columns`. It is good until the table's version changes."""
    columns = (table.memory.get(name, unused) for name, unused in zip(NAMES, _UNUSED, strict=True))
    return BodyColumns(*columns, *(getattr(table.cells, switch) for switch in _SWITCHES))


@kernel(types.void(*_BODIES, _FLOATS, _FLOATS, _FLOATS, _FLOATS), _SOURCES)
def _launch(columns: Any, rows: Any, boxes: Any, seconds: float, x: Any, y: Any, dx: Any, dy: Any) -> None:
    for at, row in enumerate(rows):
        box = boxes[0, at], boxes[1, at], boxes[2, at], boxes[3, at]
        x[at], y[at] = columns.x[row], columns.y[row]
        dx[at], dy[at] = formulas.launch(ops, columns, row, box, seconds)


@kernel(types.int64(*_BODIES, _FLOATS, _FLOATS, _FLOATS, _FLOATS, _WHOLES, _FLOATS, types.intp[::1]), _SOURCES)
def _land(  # type: ignore[no-untyped-def]
    columns, rows, boxes, seconds, x, y, dx, dy, sides, slant, reacting
):
    """It lists the rows that have a `then` to call, and gives how many those are."""
    count = 0
    for at, row in enumerate(rows):
        box = boxes[0, at], boxes[1, at], boxes[2, at], boxes[3, at]
        if formulas.land(ops, columns, row, box, seconds, (x[at], y[at], dx[at], dy[at], sides[at], slant[at])):
            reacting[count], count = row, count + 1
    return count


@kernel(types.void(_COLUMNS, types.intp[::1], types.uint8[::1]), _SOURCES)
def _steering(columns: Any, rows: Any, found: Any) -> None:
    for at, row in enumerate(rows):
        found[at] = formulas.steering(ops, columns, row, 1)


# Numba's choice among signatures would take longer to look at the columns than these take to run.
launch, land, steering = (each.get_overload(each.signatures[0]) for each in (_launch, _land, _steering))
