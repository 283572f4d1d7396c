"""Sound effects in the manner of an 8-bit console: square waves and held noise, as samples from -1 to 1."""

import numpy as np

RATE = 22_050


def fade(seconds):
    """Two milliseconds in, so that it does not click, then away to nothing."""
    time = np.arange(int(seconds * RATE)) / RATE
    return np.minimum(time / 0.002, 1) * (1 - time / seconds) ** 2


def cycles(seconds, first_hz, last_hz):
    return np.cumsum(np.geomspace(first_hz, last_hz, int(seconds * RATE))) / RATE


def tone(seconds, first_hz, last_hz):
    return np.where(cycles(seconds, first_hz, last_hz) % 1 < 0.5, 1, -1) * fade(seconds)


def rumble(seconds, first_hz, last_hz):
    held = cycles(seconds, first_hz, last_hz).astype(int)
    return np.random.default_rng(0).uniform(-1, 1, held[-1] + 1)[held] * fade(seconds)


def effects():
    return {
        "laser": 0.18 * tone(0.14, 1600, 260),
        "boom": 0.45 * rumble(0.45, 4000, 250) + 0.15 * tone(0.45, 110, 35),
        "hurt": 0.3 * rumble(0.6, 1800, 120) + 0.25 * tone(0.6, 420, 50),
        "start": 0.25 * np.concatenate([*(tone(0.09, hz, hz) for hz in (392, 523, 659)), tone(0.3, 784, 784)]),
    }
