"""All the rules of one short move: across and then down, up slopes and lips, and out of whatever the box starts in."""

import math
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import product

from flipcel.stage.solids.pieces import CEILING, FLOOR, LEFT, LIP, RIGHT, TOUCH, Edges, Piece, Solid, near

STEEPEST = math.tan(math.radians(60)) + TOUCH
"""A steeper slope is a wall."""
_RUN = 8
"""The furthest that a box goes across at once, so that it follows the ground."""
_TURNS = 8
_DETOURS = 200
"""How many overlaps the search for a way out of a solid tries to undo, before it keeps to the four straight ways."""
_APART = math.inf, 0.0

Hit = tuple[Piece, float]
"""A piece, and the slope of the face that was met; 0 for a straight one."""


def _gap_in_y(piece: Piece, box: Edges, way: int) -> tuple[float, float]:
    """How far a box can go down (1) or up (-1) before it meets a piece, and the slope there."""
    left, top, right, bottom, one_way, faces, _, _ = piece
    if box[0] >= right - TOUCH or box[2] <= left + TOUCH or (one_way and way < 0):
        return _APART
    edge, slope = top if way > 0 else bottom, 0.0
    if faces:
        start, slope = faces[:2] if way > 0 else faces[2:]
        corner = box[2] if slope * way < 0 else box[0]
        if left + TOUCH < corner < right - TOUCH:
            edge = top + start + slope * (corner - left)
        else:
            slope = 0
    return (edge - box[3] if way > 0 else box[1] - edge), slope


def _gap_in_x(piece: Piece, box: Edges, way: int) -> tuple[float, float]:
    """How far a box can go right (1) or left (-1) before it meets a piece, and the slope that would lead it past."""
    left, top, right, bottom, one_way, faces, _, _ = piece
    if box[1] >= bottom - TOUCH or box[3] <= top + TOUCH:
        return _APART
    front = box[2] if way > 0 else box[0]
    gap, slope = ((left if way > 0 else right) - front) * way, 0.0
    if faces:
        for start, rise, level, side in (faces[0], faces[1], box[3], -1), (faces[2], faces[3], box[1], 1):
            if rise * way * side > 0:
                to_face = (left + (level - top - start) / rise - front) * way
                if to_face >= gap - TOUCH / abs(rise):
                    gap, slope = 0 if -TOUCH <= to_face * abs(rise) < 0 else to_face, rise
    return _APART if one_way and slope * way >= 0 else (gap, slope)


def overlaps(piece: Piece, box: Edges) -> bool:
    """Whether a box reaches into a piece, even one that is only a floor."""
    if box[0] >= piece[2] or box[2] <= piece[0] or box[1] >= piece[3] or box[3] <= piece[1]:
        return False
    whole = (*piece[:4], False, *piece[5:]) if piece[4] else piece
    return _gap_in_y(whole, box, 1)[0] < -TOUCH and _gap_in_y(whole, box, -1)[0] < -TOUCH


class Mover:
    """A box among some pieces. `body` is its edges from its place."""

    __slots__ = ("body", "pieces", "x", "y")

    def __init__(self, x: float, y: float, body: Edges, pieces: Sequence[Piece] = ()) -> None:
        self.x, self.y, self.body, self.pieces = x, y, body, pieces

    @property
    def box(self) -> Edges:
        left, top, right, bottom = self.body
        return self.x + left, self.y + top, self.x + right, self.y + bottom

    def look(self, solids: Sequence[Solid], across: float, up: float, down: float, drop: bool = False) -> None:
        """Take the pieces that are within some distances. With `drop`, leave out those that are only floors."""
        left, top, right, bottom = self.box
        pieces = near(solids, left - across - TOUCH, top - up - TOUCH, right + across + TOUCH, bottom + down + TOUCH)
        self.pieces = [piece for piece in pieces if not piece[4]] if drop else pieces

    def beside(self) -> list[Piece]:
        """The pieces that it may touch or overlap."""
        left, top, right, bottom = self.box
        left, top, right, bottom = left - 2 * TOUCH, top - 2 * TOUCH, right + 2 * TOUCH, bottom + 2 * TOUCH
        return [
            each for each in self.pieces if each[1] < bottom and each[3] > top and each[0] < right and each[2] > left
        ]

    def ahead(self, axis: int, distance: float) -> tuple[float, Hit | None]:
        """How much of a distance is free, and what is in the way. A piece that the box overlaps is never in it."""
        way, free, hit, box = 1 if distance > 0 else -1, abs(distance), None, self.box
        gap_to, (left, top, right, bottom) = _gap_in_y if axis else _gap_in_x, box
        for piece in self.pieces:
            if (piece[0] < right and piece[2] > left) if axis else (piece[1] < bottom and piece[3] > top):
                gap, slope = gap_to(piece, box, way)
                if -TOUCH <= gap < free:
                    free, hit = gap, (piece, slope)
        return free * way, hit

    def sweep(self, axis: int, distance: float) -> tuple[float, Hit | None]:
        """Go as far as is free. Gives the distance that remains, and what was in the way."""
        free, hit = self.ahead(axis, distance) if distance else (0, None)
        place = (self.y if axis else self.x) + free
        if hit and not hit[1]:  # Exactly flush, whatever the sum would round to.
            place = hit[0][:4][axis if distance > 0 else axis + 2] - self.body[axis + 2 if distance > 0 else axis]
        self.x, self.y = (self.x, place) if axis else (place, self.y)
        return distance - free, hit

    def touches(self) -> Iterator[tuple[int, Piece]]:
        """Each side that touches a piece. A gentle slope is a floor or a ceiling, and a steep one a wall."""
        box = self.box
        for piece in self.beside():
            for way, level, upright in (1, FLOOR, RIGHT), (-1, CEILING, LEFT):
                gap, slope = _gap_in_y(piece, box, way)
                if abs(gap) <= TOUCH and abs(slope) <= STEEPEST:
                    yield level, piece
                gap, slope = _gap_in_x(piece, box, way)
                if abs(gap) <= TOUCH and not 0 < abs(slope) <= STEEPEST:
                    yield upright, piece

    def walk(self, dx: float, standing: bool) -> bool:
        """Go across, led up or down by gentle slopes. Gives whether one of them wedged the box."""
        way, lift = 1 if dx > 0 else -1, 0.0
        for _ in range(_TURNS):
            dx, hit = self.sweep(0, dx)
            if hit is None or abs(dx) <= TOUCH:
                return False
            (piece, slope), (left, top, right, bottom) = hit, self.box
            if 0 < abs(slope) <= STEEPEST:
                wanted = slope * way * min(abs(dx), piece[2] - right if way > 0 else left - piece[0])
            else:
                nudged = left + way * 4 * TOUCH, top, right + way * 4 * TOUCH, bottom
                wanted = piece[1] - bottom if slope else _gap_in_y(piece, nudged, 1)[0]
                if not (standing and wanted >= -LIP):
                    break
            if abs(risen := wanted - self.sweep(1, wanted)[0]) <= TOUCH:
                break
            lift = risen
        self.sweep(1, -lift)
        return hit is not None and 0 < abs(hit[1]) <= STEEPEST

    def fall(self, dy: float) -> bool:
        """Go up or down, sliding along steep slopes. Gives whether they wedged the box."""
        for _ in range(_TURNS):
            dy, hit = self.sweep(1, dy)
            if hit is None or abs(hit[1]) <= STEEPEST or abs(dy) <= TOUCH:
                return False
            (piece, slope), y = hit, self.y
            along = min(dy, piece[3] - self.box[3]) if dy > 0 else max(dy, piece[1] - self.box[1])
            aside = along / slope - self.sweep(0, along / slope)[0]
            self.sweep(1, aside * slope)
            self.sweep(0, (self.y - y) / slope - aside)  # Back to the slope, if a floor cut the slide short.
            if abs(self.y - y) <= TOUCH:
                break
            dy -= self.y - y
        return True

    def keep_to_ground(self, run: float, was_sloped: bool) -> None:
        """After going across by `run`, stay on a floor that has sloped away."""
        gap, hit = self.ahead(1, run * STEEPEST + LIP)
        if hit and abs(hit[1]) <= STEEPEST and (gap <= LIP or was_sloped or hit[0][5]):
            self.sweep(1, gap + TOUCH)

    def push_out(self, solids: Sequence[Solid]) -> None:
        """Go to the nearest place that overlaps nothing; upwards if there is a choice."""
        start, queue, seen = (self.x, self.y), [(0.0, self.y, self.x)], set[tuple[float, float]]()
        tried = 0
        while True:
            _, self.y, self.x = heappop(queue)
            self.look(solids, 0, 0, 0)
            box = self.box
            if not (inside := [piece for piece in self.pieces if not piece[4] and overlaps(piece, box)]):
                return
            tried += len(inside)
            for gap_to, way in product((_gap_in_y, _gap_in_x), (1, -1)):
                gaps = {gap_to(piece, box, way)[0] for piece in inside}
                for gap in gaps if tried < _DETOURS else [min(gaps)]:
                    x, y = (self.x, self.y + way * gap) if gap_to is _gap_in_y else (self.x + way * gap, self.y)
                    dx, dy = x - start[0], y - start[1]
                    direct = not (dx and dy) or tried < _DETOURS
                    if direct and (key := (round(x, 7), round(y, 7))) not in seen:
                        seen.add(key)
                        heappush(queue, (math.hypot(dx, dy), y, x))


def step(
    x: float, y: float, body: Edges, dx: float, dy: float, solids: Sequence[Solid], drop: bool
) -> tuple[float, float, int]:
    """The place after a move, and the sides that touch there."""
    mover, parts = Mover(x, y, body), max(math.ceil(min(abs(dx) / _RUN, 4096)), 1)
    dx, dy = dx / parts, dy / parts
    reach = abs(dx) * STEEPEST + _TURNS * LIP
    for _ in range(parts):
        mover.look(solids, across := abs(dx) + abs(dy) / STEEPEST, reach - min(dy, 0), reach + max(dy, 0), drop)
        box, close = mover.box, mover.beside()
        if [piece for piece in close if not piece[4] and overlaps(piece, box)]:
            mover.push_out(solids)
            mover.look(solids, across, reach - min(dy, 0), reach + max(dy, 0), drop)
            box, close = mover.box, mover.beside()
        x, y, standing, sloped = mover.x, mover.y, False, False
        for piece in close:
            gap, slope = _gap_in_y(piece, box, 1)
            if -TOUCH <= gap <= TOUCH:
                standing, sloped = standing or abs(slope) <= STEEPEST, sloped or slope != 0
        wedged = (RIGHT if dx > 0 else LEFT) * mover.walk(dx, standing)
        wedged |= (FLOOR if dy > 0 else CEILING) * mover.fall(dy)
        if standing and dy > 0 and mover.x != x:
            mover.keep_to_ground(abs(mover.x - x), sloped)
        if (mover.x, mover.y) == (x, y):
            break
    return mover.x, mover.y, wedged | sum({side for side, _ in mover.touches()})
