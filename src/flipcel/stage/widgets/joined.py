"""The base of widgets that at times draw as one picture, joined from their pieces."""

from collections.abc import Hashable, Iterable

import numpy as np

from flipcel.numeric import scalars
from flipcel.sheet import Frame
from flipcel.stage.geometry.pose import pose
from flipcel.stage.geometry.view import View
from flipcel.stage.scene.pieces import PIECE, Pieces, plain_pieces
from flipcel.stage.widgets.widget import Widget

_MOST_PIXELS = 1 << 22


class JoinedWidget(Widget):
    """A smooth stage softens the edges of turned pieces, which would show as seams. There it draws as one picture."""

    __slots__ = ("_whole",)
    _whole: tuple[bytes, Frame]
    """The pieces that it was last joined from, and their picture."""

    def _frame_of(self, cel: int) -> Frame:
        """The picture of one of its cels, with its pivot at the top left."""
        raise NotImplementedError

    def _pieces(self, view: View | None = None) -> Pieces:
        made = bytes(super()._pieces())
        if not (view and view.smooth and pose(scalars, self._scene.one, self._row, True, False)[4] % 90):
            return made
        return self._as_one_piece(made)

    def _as_one_piece(self, made: bytes) -> bytes:
        if not (box := self._box()) or box[2] * box[3] > _MOST_PIXELS:
            return made
        if not hasattr(self, "_whole") or self._whole[0] is not made:
            self._whole = made, self._joined(made)
        piece = plain_pieces(1)
        piece["cel"] = self._scene.art.cel(self, None, self._whole[1])
        return piece.tobytes()

    def _owners(self) -> Iterable[Hashable]:
        return self._owner(), self

    def _joined(self, made: bytes) -> Frame:
        parts = []
        for x, y, cel, _, scale_x, scale_y, _ in np.frombuffer(made, PIECE).tolist():
            picture = self._frame_of(cel).pixels
            rows, columns = (
                ((np.arange(round(size * scale)) + 0.5) / scale).astype(np.intp)
                for size, scale in zip(picture.shape, (scale_y, scale_x), strict=False)
            )
            parts.append((int(x), int(y), picture[rows[:, None], columns]))
        left, top = min(x for x, _, _ in parts), min(y for _, y, _ in parts)
        right, bottom = max(x + part.shape[1] for x, _, part in parts), max(y + len(part) for _, y, part in parts)
        pixels = np.zeros((bottom - top, right - left, 4), np.uint8)
        for x, y, part in parts:
            pixels[y - top : y - top + len(part), x - left : x - left + part.shape[1]] = part
        return Frame.whole(pixels).pivoted(None, (-left, -top))
