"""What the formulas read, and how they are run on arrays of rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from flipcel.numeric import arrays
from flipcel.stage.store.rows import Rows, count, subset


class World:
    """A stage's tables, all in the form for one row or all in the form for arrays. Formulas call it `w`."""

    __slots__ = ("cels", "columns", "now", "slots", "tracks")

    def __init__(self, columns: Any, tracks: Any, slots: Any, cels: Any, now: list[float]) -> None:
        self.columns, self.tracks, self.slots, self.cels, self.now = columns, tracks, slots, cels, now


def of_rows(formula: Callable[..., Any], w: World, rows: Rows, *arguments: Any) -> Any:
    """Run `formula(m, w, at, attached, ...)`, taking the longer way only for the rows that are attached."""
    values = formula(arrays, w, rows, False, *arguments)
    if not w.columns.attached or not len(children := (w.columns.parent[rows] >= 0).nonzero()[0]):
        return values
    merged = []
    for own, inherited in zip(values, formula(arrays, w, subset(rows, children), True, *arguments), strict=True):
        if arrays.varies(own) or arrays.varies(inherited) or own != inherited:
            own = np.full(count(rows), own, np.result_type(own, inherited))
            own[children] = inherited
        merged.append(own)
    return merged
