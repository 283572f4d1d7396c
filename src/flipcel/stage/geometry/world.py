"""What the formulas read, and how they are run on arrays of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from flipcel.numeric import Values, arrays, scalars
from flipcel.stage.store.rows import Indices, Rows, count, subset
from flipcel.stage.store.table import Columns

_FEW_CHILDREN = 6
"""Up to this many attached sprites are quicker in plain Python than on arrays."""


@dataclass(slots=True, eq=False)
class World:
    """A stage's tables, all in the form for one row or all in the form for arrays."""

    columns: Columns
    tracks: Values
    slots: SimpleNamespace
    cels: SimpleNamespace
    now: list[float]
    one: "World | None" = None
    """In the form for arrays: the same tables in the form for one row."""


def of_rows(formula: Callable[..., tuple[Values, ...]], world: World, rows: Rows, *arguments: object) -> Values:
    """Run `formula(ops, world, rows, attached, ...)`, taking the longer way only for the rows that are attached."""
    values = formula(arrays, world, rows, False, *arguments)
    if not world.columns.attached or not len(children := (world.columns.parent[rows] >= 0).nonzero()[0]):
        return values
    theirs = subset(rows, children)
    if world.one and len(children) <= _FEW_CHILDREN:
        each = tuple([formula(scalars, world.one, row, True, *arguments) for row in theirs.tolist()])
        return _merged_each(values, each, children, count(rows))
    return _merged(values, formula(arrays, world, theirs, True, *arguments), children, count(rows))


def _merged(own: Values, inherited: Values, children: Indices, total: int) -> Values:
    if isinstance(own, tuple):
        return tuple([_merged(*pair, children, total) for pair in zip(own, inherited, strict=True)])
    if arrays.varies(own) or arrays.varies(inherited) or own != inherited:
        own = np.full(total, own, np.result_type(own, inherited))
        own[children] = inherited
    return own


def _merged_each(own: Values, each: tuple[Values, ...], children: Indices, total: int) -> Values:
    """The same, from each child's own result."""
    if isinstance(own, tuple):
        return tuple([_merged_each(*pair, children, total) for pair in zip(own, zip(*each, strict=True), strict=True)])
    if arrays.varies(own) or each.count(own) < len(each):
        own = own.copy() if arrays.varies(own) else np.full(total, own, np.result_type(own, *each))
        own[children] = each
    return own
