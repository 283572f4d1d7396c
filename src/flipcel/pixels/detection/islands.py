"""Cutting a sheet that has no grid into its separate sprites."""

import numpy as np

from flipcel.errors import MAX_SIDE
from flipcel.pixels import Mask, Pixels, Rect
from flipcel.pixels.detection.profile import Values
from flipcel.pixels.pieces import Numbers, pieces_of

_MOST_PIECES, _MOST_SHADOWS, _WEIGHED = 4096, 512, 96


class Islands:
    """The connected pieces of a sheet's ink."""

    def __init__(self, page: Pixels, ink: Mask) -> None:
        boxes, mass = pieces_of(ink)
        shadowed = _join_shadows(page, boxes, mass) if len(mass) <= _MOST_PIECES else np.zeros(len(mass), bool)
        largest_first = np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]
        self._shadowed = shadowed[largest_first]
        self._boxes, self._shares = boxes[largest_first], mass[largest_first] / mass.sum()
        self._kin = _kinship(page, ink, self._boxes[:_WEIGHED])
        self._count = 1 / (self._shares @ self._shares)
        self._sides = (self._boxes[:, 2:] - self._boxes[:, :2]).max(axis=1)
        self.usual_side = self._shares @ self._sides
        """The longer side of the piece that the average pixel of ink belongs to."""
        self.several = self._count > 1.7 and len(mass) <= _MOST_PIECES
        """Whether they could be sprites: no piece has most of the ink, and they are not a haze of dots."""

    def clues(self) -> dict[str, float]:
        """The evidence that the pieces are sprites, rather than the sparks, strokes or letters of one picture."""
        left, top, right, bottom = self._boxes[:64].T
        # Row i of `meets` tells which of the largest pieces' boxes the box of piece i meets.
        meets = (left[:, None] < right) & (top[:, None] < bottom)
        meets &= meets.T
        starts, ends = self._boxes[:, :2], self._boxes[:, 2:]
        cover = (ends - starts).prod(axis=1).sum() / (ends.max(axis=0) - starts.min(axis=0)).prod()
        sizes = (ends - starts)[self._shares > self._shares[0] / 16]
        usual = np.median(sizes, axis=0)
        return {
            "islands": 1,
            "large": np.log2(min(self.usual_side, 48) / 24),
            "two sizes": np.log2(sizes[0] / usual).min().clip(0, 1) * (len(sizes) > 5 and usual.min() >= 8),
            "sparse": -np.log2(cover).clip(-5, 0),
            "crowd": np.log2(self._count),
            "overlap": np.sqrt((meets.argmax(axis=1) < np.arange(len(meets))) @ self._shares[:64]),
            "pieces": np.log2(min(self._count, 6)),
        }

    def clues_for(self, origins: Values, pitches: Values) -> dict[str, Values]:
        """The evidence in how the largest pieces fall into the cells of some grids. Each is given as rows of (x, y)."""
        boxes, shares, sides = self._boxes[:_WEIGHED], self._shares[:_WEIGHED], self._sides[:_WEIGHED]
        # From here on, arrays are indexed by grid, piece and axis.
        start, end = ((edge - origins[:, None]) / pitches[:, None] for edge in (boxes[:, :2] + 0.5, boxes[:, 2:] - 0.5))
        column, row = np.floor((start + end) / 2).transpose(2, 0, 1)
        share = shares / shares.sum() * (row >= 0)  # A title's letters are above the first row.
        cell = row * MAX_SIDE + column
        largest = (cell[:, :, None] == cell[:, None]).argmax(axis=2)
        leads = largest == np.arange(len(boxes))
        doublings = np.log2(np.maximum((leads & (row >= 0)).sum(axis=1), 1))
        twins = ~leads & (shares > 0.4 * shares[largest]) & (sides >= 8)
        parted = self._shadowed[:_WEIGHED] & (np.floor(start[:, :, 1]) < np.floor(end[:, :, 1]))
        figures = leads * share
        others = figures[:, 1:]
        feet, waists = end[:, :, 1] - row, (start + end)[:, :, 1] / 2 - row
        outwards = abs((start + end) / 2 % 1 - 0.5).mean(axis=(1, 2))
        return {
            "ragged": doublings * np.minimum(_spread(feet, figures), _spread(waists, figures)),
            "kin": others @ (self._kin[1:] - 0.5) / others.sum(axis=1).clip(1e-9) / 2 ** (doublings - 1),
            "burst": (self.usual_side < 6) * np.clip((0.25 - outwards) * np.sqrt(len(boxes)) * 4, -1, 3),
            "crowded": doublings * np.sqrt((share * twins).sum(axis=1)),
            "shadows": doublings * (share * parted).sum(axis=1),
            "loose": (doublings == 0) * (share * ~leads * ~twins).sum(axis=1),
        }

    def rects(self) -> list[Rect]:
        """The sprites in reading order, each with its loose bits."""
        boxes = _gathered(self._boxes).tolist()
        return _in_reading_order([(left, top, right - left, bottom - top) for left, top, right, bottom in boxes])


def _join_shadows(page: Pixels, boxes: Numbers, mass: Numbers) -> Mask:
    """Make each flat, dark, plain piece a part of the figure over it, in place. It tells which figures gained one."""
    left, top, right, bottom = boxes.T
    width, height, gained = right - left, bottom - top, np.zeros(len(mass), bool)
    for piece in np.flatnonzero((width >= 2 * height) & (width >= 4) & (2 * mass > width * height))[:_MOST_SHADOWS]:
        line = page[top[piece] + height[piece] // 2, left[piece] + 1 : right[piece] - 1].astype(int)
        is_dim = line[:, :3].max() < 110 or line[:, 3].max() < 200
        gap, middle = top[piece] - bottom, (left[piece] + right[piece]) / 2
        over = (gap >= 0) & (gap <= 2 * height) & (left < middle) & (middle < right) & (height > height[piece])
        if is_dim and np.ptp(line[:, :3], axis=0).max() < 24 and over.any():
            figure = np.where(over, gap, len(page)).argmin()
            boxes[figure] = *np.minimum(boxes[figure], boxes[piece])[:2], *np.maximum(boxes[figure], boxes[piece])[2:]
            mass[figure], mass[piece], gained[figure] = mass[figure] + mass[piece], 0, True
    return gained


def _spread(values: Values, weights: Values) -> Values:
    """The weighted standard deviation of each row."""
    weights = weights / weights.sum(axis=1, keepdims=True).clip(1e-9)
    return np.asarray(np.sqrt(abs((weights * values**2).sum(axis=1) - (weights * values).sum(axis=1) ** 2)))


def _kinship(page: Pixels, ink: Mask, boxes: Numbers) -> Values:
    """For each box, how much of its colour it shares with the first, going by 8x8 samples and 64 coarse colours."""
    x, y = (
        boxes[:, axis, None] + np.outer(boxes[:, axis + 2] - boxes[:, axis], np.arange(1, 16, 2)) // 16
        for axis in (0, 1)
    )
    places = y[:, :, None], x[:, None]
    colors = (page[places][..., :3] >> 6) @ (1, 4, 16) + 64 * np.arange(len(boxes))[:, None, None]
    counts = np.bincount(colors[ink[places]], minlength=64 * len(boxes)).reshape(-1, 64)
    palettes = counts / counts.sum(axis=1, keepdims=True).clip(1)
    return np.asarray(np.minimum(palettes, palettes[0]).sum(axis=1))


def _gathered(pieces: Numbers) -> Numbers:
    """Join each piece, largest first, to the sprite that grows least by it, if it is mostly inside or only a speck."""
    outwards = np.array([-1, -1, 1, 1])  # With these signs, the box around two boxes is their maximum.
    sprites = (pieces * outwards).T.copy()
    areas, count = _areas(sprites), 1
    usual = np.median(areas[areas >= areas.max() / 16])
    for piece, area in zip(sprites.T[1:, :, None].copy(), areas[1:].tolist(), strict=True):
        joined = np.maximum(sprites[:, :count], piece)
        growth = _areas(joined) - areas[:count]
        if growth[best := growth.argmin()] < (usual if area**2 < usual else area) / 2:
            sprites[:, best] = joined[:, best]
            areas[best] += growth[best]
        else:
            sprites[:, count], areas[count] = piece[:, 0], area
            count += 1
    return np.asarray(sprites[:, :count].T * outwards)


def _areas(boxes: Numbers) -> Numbers:
    return np.asarray((boxes[0] + boxes[2]) * (boxes[1] + boxes[3]))


def _in_reading_order(rects: list[Rect]) -> list[Rect]:
    """A sprite joins the row above it if they overlap by half the height of either."""
    keys, top, bottom = {}, 0, 0
    for rect in sorted(rects, key=lambda rect: rect[1]):
        x, y, _, height = rect
        if bottom - y <= min(height, bottom - top) / 2:
            top, bottom = y, y + height
        elif height > 2 * (bottom - top):
            bottom = y + height
        keys[rect] = top, x
    return sorted(keys, key=keys.__getitem__)
