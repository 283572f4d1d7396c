"""Combs: the ways to cut one axis of a sheet at even steps, and what the pixels say about each."""

import numpy as np

from flipcel.pixels.detection.profile import Profile, Values

EXACT, CENTRED, CORNER, UNEVEN = range(4)
"""How cells fill an axis: exactly; with margin and spacing; from 0, leaving a rest; or sharing out a remainder."""

MOST_SLACK = 64
_LEAST_PITCH = 4


class Combs:
    """Many combs, as arrays with one entry a comb, so that NumPy judges them all at once. Comb 0 makes no cut.

    A cut lies in the middle of the spacing, so a comb knows only its `slack`: twice the margin less the spacing.
    """

    def __init__(self, profile: Profile, table: Values) -> None:
        self.profile, self._table = profile, table
        self.fit, self.count, self.slack = table[:3].astype(int)
        self.pitch = table[3]
        # From here on there is one entry a cell, comb after comb.
        self._starts = self.count.cumsum() - self.count
        number = np.arange(self.count.sum()) - self._starts.repeat(self.count)
        origin, self._step = (self.slack // 2).repeat(self.count), self.pitch.repeat(self.count)
        self._left = origin + (number * self._step + 1e-6).astype(int)
        self._right = origin + ((number + 1) * self._step + 1e-6).astype(int)
        self._mass = self._within(profile.columns)
        self.used = self._total(self._mass > 0)
        """How many cells have art."""

    @classmethod
    def of(cls, profile: Profile) -> "Combs":
        """Every comb that holds all of the art."""
        length = profile.length
        pitch = np.arange(_LEAST_PITCH, length * 2 // 3 + 1)
        count, rest = np.divmod(length, pitch)
        shares = np.arange(2, min(length // 16, 32) + 1)
        table = np.empty((4, 1 + 4 * len(pitch) + len(shares)))
        table[:, 0] = EXACT, 1, 0, length
        start = 1
        for family in (
            (np.where(rest, CENTRED, EXACT), count, rest, pitch),
            (CENTRED, count + 1, rest - pitch, pitch),
            (CENTRED, count - 1, rest + pitch, pitch),
            (CORNER, count + (4 * rest >= 3 * pitch), 0, pitch),
            (UNEVEN, shares, 0, length / shares),
        ):
            own = slice(start, start := start + len(family[3]))
            table[0, own], table[1, own], table[2, own], table[3, own] = family
        fit, count, slack, step = table
        origin = np.floor(slack / 2)
        kept = (origin <= profile.first) & (origin + count * step + 1e-6 >= profile.end)
        kept &= (count > 1) & (slack >= -step / 2) & (abs(slack) <= MOST_SLACK) & ((fit < CORNER) | (length % step > 0))
        # Inexact fits are thousands, and win only with clean cuts. A look at three cuts rules most of them out.
        probes = origin + np.ceil(np.outer([0.2, 0.5, 0.8], count - 1)) * step
        kept &= (fit == EXACT) | (profile.crossing.take(probes.astype(int), mode="clip").max(axis=0) < 0.4)
        kept[0] = True
        return cls(profile, table[:, kept])

    def only(self, numbers: Values) -> "Combs":
        """Some of these combs."""
        return Combs(self.profile, self._table[:, numbers])

    def clues(self) -> dict[str, Values]:
        """The evidence for each comb. Most of it counts once for each doubling of the cells that have art."""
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
        likeness = profile.likeness[np.rint(self.pitch).astype(int)]
        doublings = np.log2(self.used)
        return {
            "split": self.used > 1,
            "cells": doublings,
            "crossing": doublings * crossing,
            "seams": doublings * seams,
            "likeness": doublings * likeness,
            "blind": (self.used > 1) * np.maximum(1 - 3 * (np.maximum(1 - crossing, 0) + seams + likeness), 0),
            "lopsided": np.sqrt(abs(self._total(self._mass**2) * self.used / self._total(self._mass) ** 2 - 1)),
            "texture": doublings * profile.repeats * crossing,
            "wander": doublings * np.sqrt(abs(spread)),
            "holes": np.log2(1 + self._total(~filled & (self._left < profile.end))),
        }

    def ink_near_cuts(self) -> tuple[Values, Values]:
        """By comb and then by n: the share of the ink in the first n columns of its cells, and in the last n."""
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
