"""A stage that shows a whole map, for export."""

import math

import numpy as np

from flipcel.errors import MAX_STAGE_SIDE, FlipcelError
from flipcel.maps.model import Map, ObjectLayer, TileLayer
from flipcel.sheet.time import FLICKS
from flipcel.stage.stage import Stage

_LONGEST_LOOP = 20 * FLICKS


def whole_map(source: Map) -> tuple[Stage, float]:
    """A stage that frames all of a map with no parallax, and the seconds after which its animations repeat, or 0."""
    x, y, width, height = source.extent
    if not 0 < min(width, height) <= max(width, height) <= MAX_STAGE_SIDE:
        raise FlipcelError(
            f"the map is {width:g}x{height:g} px, and a picture's side is from 1 to {MAX_STAGE_SIDE:,}; "
            "add it to a Stage and render a part"
        )
    stage = Stage(int(width), int(height))
    stage.add_map(source, x=-x, y=-y, parallax=1)
    cycles = _cycles(source)
    together = math.lcm(*cycles) if cycles else 0
    return stage, (together if together <= _LONGEST_LOOP else max(cycles)) / FLICKS


def _cycles(source: Map) -> set[int]:
    """The flicks of each animation that shows."""
    cycles = set()
    for layer in source.layers:
        used = []
        if layer.visible and isinstance(layer, TileLayer) and layer.tileset.clips:
            used = [(layer.tileset, number) for number in np.unique(layer.numbers).tolist()]
        elif layer.visible and isinstance(layer, ObjectLayer):
            used = [(each.tile.tileset, each.tile.number) for each in layer.objects if each.tile and each.visible]
        cycles |= {tileset.clips[number].timeline.cycle for tileset, number in used if number in tileset.clips}
    return cycles
