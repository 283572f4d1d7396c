"""What a sheet looks like along one axis: where its art lies, where it breaks, and how it repeats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.pixels import Mask, Pixels

Values = NDArray[Any]

_SAMPLED_LINES, _LONG_LINE = 32, 400
"""Half as many long lines tell as much."""
_TALLEST_TITLE = 28
_BLOCK_EDGE = 16
"""The change of tone between a JPEG's blocks, which is no seam."""
_TONE = np.array([1, 1.4, 0.6, 0.6], np.float32)
"""Unequal weights for red, green, blue and alpha, so that most colours differ in tone."""


class Profile:
    """An image seen from left to right. A "place" x is the boundary before column x, from 0 to `length`."""

    def __init__(self, page: Pixels, ink: Mask, columns: Values, rows: Values) -> None:
        """`columns` and `rows` count the ink in each, and some must have any."""
        self.length = len(columns)
        self.columns = columns
        inked = np.flatnonzero(columns)
        self.first, self.end = int(inked[0]), int(inked[-1]) + 1
        self.bands = 1 + np.count_nonzero(np.diff(inked) > 1)
        """How many stretches of art there are, with gaps between."""

        # Art on both sides counts a little even where it does not touch, or any line through a spray would be clean.
        joined = _count_down(ink[:, 1:] & ink[:, :-1]) + np.minimum(columns[1:], columns[:-1]) / 8
        self.crossing = _at_places(joined * len(inked) / max(joined.sum(), 1))
        """The art that runs across each place: 0 in a gap, 1 on average."""

        lines = np.flatnonzero(rows)
        lines = lines[:: -(-len(lines) // (_SAMPLED_LINES >> (self.length > _LONG_LINE))) | 1]
        sample = np.ascontiguousarray(page.view("<u4")[lines]).view(np.uint8)
        ink = ink[lines]
        tone = (sample.reshape(-1, 4).astype(np.float32) @ _TONE + 1).reshape(ink.shape) * ink
        steps = np.abs(tone[:, 1:] - tone[:, :-1])
        self.changes = _at_places(steps.max(axis=0) > 0)
        """Whether the columns beside each place differ."""
        edges = (steps * (ink[:, 1:] & ink[:, :-1])).sum(axis=0)
        self.seam = _at_places(edges / max(edges @ edges / max(edges.sum(), 1), _BLOCK_EDGE * len(lines)))
        """How sharply the art changes colour at each place: 1 for its usual edges."""
        self.likeness = _likeness(tone[:, self.first : self.end], self.length)
        """For each distance, how much better the art matches itself moved that far than moved less: 0 to 1."""
        self.repeats = self.likeness[: (self.end - self.first) * 2 // 3 + 1].max() > 0.995
        """Whether it repeats exactly, as a pattern does and an animation does not."""

    def symmetry(self) -> float:
        """The share of the ink that has its match in the mirror image of the art."""
        columns = self.columns[self.first : self.end]
        return float(np.minimum(columns, columns[::-1]).sum() / columns.sum())

    def title(self) -> int:
        """Where the first band of art ends, if it is thin and slight enough to be a line of text. Otherwise 0."""
        end = self.first + int((self.columns[self.first : self.first + _TALLEST_TITLE] == 0).argmax())
        return end if end - self.first > 3 and 5 * self.columns[:end].sum() < self.columns.sum() else 0


def profiles(page: Pixels, ink: Mask) -> tuple[Profile, Profile]:
    """The image from left to right, and from top to bottom."""
    columns, rows = _count_down(ink), _count_down(ink.T)
    return Profile(page, ink, columns, rows), Profile(page.swapaxes(0, 1), ink.T, rows, columns)


def _count_down(ink: Mask) -> Values:
    return np.asarray(ink.view(np.uint8).sum(axis=0, dtype=np.uint16 if len(ink) < 1 << 16 else np.uint32))


def _at_places(between_columns: Values) -> Values:
    return np.concatenate([[0], between_columns, [0]])


def _likeness(tone: Values, length: int) -> Values:
    """The squared difference at each shift, over its mean at all shorter shifts, taken from 1."""
    width = tone.shape[1]
    # NumPy takes its quick way, in single precision and several lines at once, only if it need not pad and must scale.
    padded = np.zeros((len(tone), _fft_length(2 * width)), np.float32)
    padded[:, :width] = tone
    parts = np.fft.rfft(padded, norm="ortho").view(np.float32)
    squares = np.einsum("ij,ij->j", parts, parts).astype(float)
    matches = np.fft.irfft(squares[::2] + squares[1::2], norm="forward")[1:width]
    energy = np.einsum("ij,ij->j", tone, tone).cumsum(dtype=float)
    difference = np.maximum(1 - 2 * matches / (energy[-2::-1] + energy[-1] - energy[:-1] + 1), 0) + 1e-4
    likeness = np.zeros(length + 1)
    likeness[1:width] = 1 - difference * np.arange(1, width) / difference.cumsum()
    return np.maximum(likeness, 0)


def _fft_length(least: int) -> int:
    """A length that has no prime factor over 5."""
    return min(odd << ((least - 1) // odd).bit_length() for odd in (1, 3, 5))
