"""Cutting a sheet that has no grid into its separate sprites."""

import numpy as np

from flipcel.pixels import Rect
from flipcel.pixels.pieces import Mask, Numbers, pieces_of

_MOST_PIECES = 4096


class Islands:
    """The connected pieces of a sheet's ink."""

    def __init__(self, ink: Mask) -> None:
        self._square = ink.shape[0] == ink.shape[1]
        boxes, mass = pieces_of(ink)
        largest_first = np.argsort(-mass, kind="stable")
        self._boxes, self._shares = boxes[largest_first], mass[largest_first] / mass.sum()
        self._count = 1 / (self._shares @ self._shares)
        self.usual_side = self._shares @ (self._boxes[:, 2:] - self._boxes[:, :2]).max(axis=1)
        """The longer side of the piece that the average pixel of ink belongs to."""
        self.several = self._count > 1.7 and len(mass) <= _MOST_PIECES
        """Whether they could be sprites: no piece has most of the ink, and they are not a haze of dots."""

    def clues(self) -> dict[str, float]:
        """The evidence that the pieces are sprites, rather than the sparks, strokes or letters of one picture."""
        left, top, right, bottom = self._boxes[:64].T
        # Row i of `meets` tells which of the largest pieces' boxes the box of piece i meets.
        meets = (left[:, None] < right) & (top[:, None] < bottom)
        meets &= meets.T
        return {
            "islands": 1,
            "square": self._square,
            "overlap": np.sqrt((meets.argmax(axis=1) < np.arange(len(meets))) @ self._shares[:64]),
            "pieces": np.log2(min(self._count, 6)),
            "crumbs": max(np.log2(12 / self.usual_side), 0),
        }

    def rects(self) -> list[Rect]:
        """The sprites in reading order, each with its loose bits."""
        boxes = _gathered(self._boxes).tolist()
        return _in_reading_order([(left, top, right - left, bottom - top) for left, top, right, bottom in boxes])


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
