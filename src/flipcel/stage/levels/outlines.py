"""The outlines of solids, for `stage.debug`."""

import numpy as np

from flipcel.stage.solids.slabs import Edges, Solids


def outlines_of(solids: Solids, area: Edges) -> list[Edges]:
    """Lines as (x, y, x, y), clockwise round each solid in an area. An edge that two slabs share is left out."""
    slabs, lines = solids.within(area), dict[Edges, None]()
    floors = np.broadcast_to(slabs.one_way, slabs.area.shape).tolist()
    for corners, one_way in zip(slabs.corners().round(6).tolist(), floors, strict=True):
        for side in range(1 if one_way else 4):
            lines[*corners[side], *corners[(side + 1) % 4]] = None
    return [(x, y, end_x, end_y) for x, y, end_x, end_y in lines if (end_x, end_y, x, y) not in lines]
