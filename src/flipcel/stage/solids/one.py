"""The rule for moving on Python numbers, for one box."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from flipcel.numeric import scalars
from flipcel.sheet.frame import Point
from flipcel.stage.solids import riding, rule
from flipcel.stage.solids.slabs import SIDES, STUCK, Mover, Slab, Solid, Solids
from flipcel.stage.solids.way_out import inside, out_of_solids, out_of_sprites, room_of


def _look(
    solids: Solids, mover: Mover, left: float, top: float, right: float, bottom: float
) -> tuple[list[Slab], bool]:
    """The slabs near an area that can stop a box."""
    found = []
    for solid in solids.all:
        slabs = solid.near(left, top, right, bottom)
        found += [slab for slab in slabs if slab.part != mover.row] if solid.of_sprites else slabs
    if mover.drop:
        found = [slab for slab in found if not slab.one_way]
    return found, bool(found)


OPS: Any = SimpleNamespace(
    **{name: getattr(scalars, name) for name in ("any", "all", "where", "floor", "minimum", "maximum")},
    look=_look,
    spread=lambda slab, value: value,
    spread_box=lambda slab, box: box,
    filled=lambda like, value: value,
    mark=lambda slab, chosen, bit, bits: bits | bit if chosen else bits,
    least=lambda slab, found, best: found if found[0] < best[0] else best,
)


def move(
    solids: Solids,
    then: Solids | None,
    mover: Mover,
    place: Point,
    distance: tuple[float, float],
    pressed: int,
    all_solids: Callable[[], Solids] | None = None,
) -> tuple[float, float, int, float]:
    """As `rule.move`, for a box that is first carried by the solids of its last move, and freed if it is stuck.

    Its way out may be long, so give `all_solids` if `solids` holds only those that are near.
    """
    x, y = place
    if then and then.travel:
        x, y, pushed = riding.carry(OPS, then, solids, mover, x, y)
        pressed = pressed or pushed
    moved: tuple[float, float, int, float] = rule.move(OPS, solids, mover, x, y, *distance, pressed)
    if moved[2] >= STUCK:
        come_into = then is not None and not any(inside(then.all, mover, *place))
        solids, x, y = _freed(all_solids() if all_solids else solids, mover, x, y, come_into)
        (dx, dy), (left, top, right, bottom) = distance, room_of(mover, x, y)
        moved = rule.move(OPS, solids, mover, x, y, min(max(dx, left), right), min(max(dy, top), bottom), SIDES)
    return moved


def _freed(solids: Solids, mover: Mover, x: float, y: float, come_into: bool) -> tuple[Solids, float, float]:
    """The solids and the place that a stuck box moves on from. If sprites leave it no room, they do not stop it."""
    begun_in = [solid for solid in solids.all if any(inside([solid], mover, x, y))]
    confined = come_into and begun_in != [solids.own]
    if confined or not all(solid.of_sprites for solid in begun_in):
        return solids, *(out_of_solids(solids.all, mover, x, y, confined) or (x, y))
    walls = [solid for solid in solids.all if solid not in begun_in]
    place = out_of_sprites(Solids(begun_in), walls, mover, x, y)
    return (solids, *place) if place else (Solids(walls), x, y)


def touches(solids: Solids, mover: Mover, x: float, y: float) -> Iterator[tuple[int, Solid, int]]:
    """Each slab that a box touches: the sides that do, the slab's solid, and its part."""
    for solid in solids.all:
        for slab in rule.slabs_on_the_way(OPS, Solids([solid]), mover, x, y, 0.0, 0.0)[0]:
            if sides := rule.touching(OPS, [slab], mover, x, y):
                yield sides, solid, slab.part
