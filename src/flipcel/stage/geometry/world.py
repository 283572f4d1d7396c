"""What the formulas read, and how they are run on arrays of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from flipcel.numeric import Values, arrays
from flipcel.stage.store.rows import Indices, Rows, count, subset
from flipcel.stage.store.table import Columns


@dataclass(slots=True, eq=False)
class World:
    """A stage's tables, all in the form for one row or all in the form for arrays."""

    columns: Columns
    tracks: Values
    slots: SimpleNamespace
    cels: SimpleNamespace
    now: list[float]


def of_rows(formula: Callable[..., tuple[Values, ...]], world: World, rows: Rows, *arguments: object) -> Values:
    """Run `formula(ops, world, rows, attached, ...)`, taking the longer way only for the rows that are attached."""
    values = formula(arrays, world, rows, False, *arguments)
    if not world.columns.attached or not len(children := (world.columns.parent[rows] >= 0).nonzero()[0]):
        return values
    return _merged(values, formula(arrays, world, subset(rows, children), True, *arguments), children, count(rows))


def _merged(own: Values, inherited: Values, children: Indices, total: int) -> Values:
    if isinstance(own, tuple):
        return tuple([_merged(*pair, children, total) for pair in zip(own, inherited, strict=True)])
    if arrays.varies(own) or arrays.varies(inherited) or own != inherited:
        own = np.full(total, own, np.result_type(own, inherited))
        own[children] = inherited
    return own
