"""The ways to cut one axis of a sheet at even steps, and what the pixels say about each."""

import numpy as np

from flipcel.pixels.detection.profile import Profile, Values

EXACT, CENTRED, CORNER, UNEVEN, TITLED = range(5)
"""How cells fill an axis: exactly; with margin and spacing; from 0, leaving a rest; sharing out a remainder; or from
under a title to the end."""

MOST_SLACK = 64
_LEAST_PITCH = 4


class Candidates:
    """Many candidates, as arrays with one entry each, so that NumPy judges them all at once. Number 0 makes no cut.

    A cut lies in the middle of the spacing, so a candidate knows only its `slack`: twice the margin less the spacing.
    """

    def __init__(self, profile: Profile, table: Values) -> None:
        self.profile, self._table = profile, table
        self.fit, self.count, self.slack = table[:3].astype(int)
        self.pitch = table[3]
        # From here on there is one entry a cell, candidate after candidate.
        self._starts = self.count.cumsum() - self.count
        number = np.arange(self.count.sum()) - self._starts.repeat(self.count)
        origin, self._step = (self.slack // 2).repeat(self.count), self.pitch.repeat(self.count)
        self._left = origin + (number * self._step + 1e-6).astype(int)
        self._right = origin + ((number + 1) * self._step + 1e-6).astype(int)
        self._mass = self._within(profile.columns)
        self.used = np.maximum(self._total(self._mass > 0), 1)
        """How many cells have art."""

    @classmethod
    def of(cls, profile: Profile, title: int = 0) -> "Candidates":
        """Every candidate that holds all of the art, or all but a `title` that ends at this place."""
        length = profile.length
        pitch = np.arange(_LEAST_PITCH, length * 2 // 3 + 1)
        count, rest = np.divmod(length, pitch)
        shares = np.arange(2, min(length // 16, 32) + 1)
        table = np.empty((4, 1 + 5 * len(pitch) + len(shares)))
        table[:, 0] = EXACT, 1, 0, length
        start = 1
        for family in (
            (np.where(rest, CENTRED, EXACT), count, rest, pitch),
            (CENTRED, count + 1, rest - pitch, pitch),
            (CENTRED, count - 1, rest + pitch, pitch),
            (CORNER, count + (4 * rest >= 3 * pitch), 0, pitch),
            (UNEVEN, shares, 0, length / shares),
            (TITLED, (length - title) // pitch, 2 * (title + (length - title) % pitch), pitch),
        ):
            own = slice(start, start + len(family[3]))
            start = own.stop
            table[0, own], table[1, own], table[2, own], table[3, own] = family
        fit, count, slack, step = table
        origin = np.floor(slack / 2)
        kept = (origin <= profile.first) & (origin + count * step + 1e-6 >= profile.end)
        kept &= (count > 1) & (slack >= -step / 2) & (abs(slack) <= MOST_SLACK) & ((fit < CORNER) | (length % step > 0))
        kept = np.where(fit == TITLED, (title > 0) & (count > 0) & (slack <= MOST_SLACK), kept)
        # Inexact fits are thousands, and win only with clean cuts. A look at three cuts rules most of them out.
        probes = origin + np.ceil(np.outer([0.2, 0.5, 0.8], count - 1)) * step
        kept &= (
            (fit == EXACT) | (count == 1) | (profile.crossing.take(probes.astype(int), mode="clip").max(axis=0) < 0.4)
        )
        kept[0] = True
        return cls(profile, table[:, kept])

    def only(self, numbers: Values) -> "Candidates":
        """Some of these candidates."""
        return Candidates(self.profile, self._table[:, numbers])

    def clues(self) -> dict[str, Values]:
        """The evidence for each candidate. Most of it counts once for each doubling of the cells that have art."""
        profile, filled = self.profile, self._mass > 0
        inner = (self._left > profile.first) & (self._left < profile.end)
        cuts = np.maximum(self._total(inner), 1)

        def at_cuts(values: Values) -> Values:
            return np.asarray(self._total(values.take(self._left, mode="clip") * inner) / cuts)

        middle = self._within(profile.columns * np.arange(profile.length)) / np.maximum(self._mass, 1)
        middle = (middle - self._left) / self._step * filled
        spread = self._total(middle**2) / self.used - (self._total(middle) / self.used) ** 2
        crossing = at_cuts(np.minimum(np.sqrt(profile.crossing), 1.2))
        seams = at_cuts(np.log2(profile.seam.clip(1, 4)))
        pitch = np.rint(self.pitch).astype(int)
        likeness, *near = profile.likeness.take([pitch + by for by in (0, -2, -1, 1, 2)], mode="clip")
        doublings, split = np.log2(self.used), self.used > 1
        worst = np.maximum.reduceat(np.minimum(profile.crossing.take(self._left, mode="clip"), 1) * inner, self._starts)
        return {
            "worst": worst,
            "tiny": doublings * crossing * np.log2(16 / self.pitch).clip(0),
            "many": doublings**2 / 4,
            "off peak": split * np.sqrt(np.maximum(np.max(near, axis=0) - likeness, 0)),
            "cells": doublings,
            "crossing": doublings * crossing,
            "seams": doublings * seams,
            "likeness": doublings * np.sqrt(likeness),
            "repeats": doublings * profile.likeness[np.rint(self.pitch / [[2], [3]]).astype(int)].max(axis=0) ** 2,
            "blind": split * np.maximum(1 - 3 * (np.maximum(1 - crossing, 0) + seams + likeness), 0),
            "lopsided": np.sqrt(
                abs(self._total(self._mass**2) * self.used / np.maximum(self._total(self._mass), 1) ** 2 - 1)
            ),
            "wander": doublings * np.sqrt(abs(spread)),
            "holes": np.log2(1 + self._total(~filled & (self._left < profile.end) & (self._left > 0))),
        }

    def ink_near_cuts(self) -> tuple[Values, Values]:
        """By candidate and then by n: the share of the ink in the first n columns of its cells, and in the last n."""
        running = _running(self.profile.columns) / self.profile.columns.sum()
        inset = np.arange(MOST_SLACK + 2)
        heads = self._total(running.take(self._left[:, None] + inset, mode="clip"))
        tails = self._total(running.take(self._right[:, None] - inset, mode="clip"))
        return heads - heads[:, :1], tails[:, :1] - tails

    def doubled(self) -> Values:
        """Whether each cell's first and last columns repeat their neighbours, as extruded edges do."""
        changes = self.profile.changes.take([self._left + 1, self._right - 1], mode="clip")
        return np.asarray(self._total(changes.sum(axis=0)) == 0)

    def _within(self, by_column: Values) -> Values:
        running = _running(by_column)
        return np.asarray(running.take(self._right, mode="clip") - running.take(self._left, mode="clip"))

    def _total(self, by_cell: Values) -> Values:
        return np.add.reduceat(by_cell.astype(float, copy=False), self._starts)


def _running(by_column: Values) -> Values:
    """The sum of all columns before each place."""
    running = np.zeros(len(by_column) + 1)
    by_column.cumsum(dtype=float, out=running[1:])
    return running
