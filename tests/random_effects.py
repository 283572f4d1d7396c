"""Effects for tests: each built-in one, awkward ones, and random compositions of every operation."""

import random

import numpy as np

import flipcel as fc

BUILT_IN = {
    "outline": lambda: fc.effects.outline("#ff8000c0", 2),
    "shadow": lambda: fc.effects.shadow(offset=(-3, 2)),
    "dissolve": lambda: fc.effects.dissolve(0.4, "orange"),
    "grey": lambda: fc.effects.grey(0.8),
    "wave": lambda: fc.effects.wave(2.2, 9),
    "pixelate": lambda: fc.effects.pixelate(3),
    "blur": lambda: fc.effects.blur(3.5),
    "bloom": lambda: fc.effects.bloom(0.8, 3),
    "vignette": lambda: fc.effects.vignette(0.9),
}


@fc.effect(margin=1)
def awkward(p, zero=0.0):
    """Each row has another way to reach NaN, infinity or a far place."""
    sign = np.floor(p.x) % 3 - 1
    cases = [
        sign / zero,
        np.sqrt(sign),
        np.log(sign + zero),
        np.exp(sign * 1e6),
        np.minimum(sign / zero, 0.5),
        np.maximum(0.5, sign / zero),
        np.where(sign / zero < 1, 0.25, 0.75),
        np.where(sign / zero != sign / zero, 0.25, 0.75),
        np.sin(sign / zero) + 0.5,
        sign ** (zero - 0.5),
        p.noise(sign / zero, sign * 1e30),
    ]
    row, red = np.floor(p.y) % len(cases), 0
    for number, case in enumerate(cases):
        red = np.where(row == number, case, red)
    return red, p.at(sign / zero, p.y)[1], p.at(p.x + 1e30, p.y - 1e9)[2] + p.at(p.x - 1e6 * sign, 1)[2], 1


SMOOTH = [
    lambda a, b: a + b - 0.5,
    lambda a, b: a * b * 2,
    lambda a, b: a / (abs(b) + 0.5),
    lambda a, b: np.sin(5 * a - b),
    lambda a, b: np.cos(a + 9 * b),
    lambda a, b: np.arctan2(a, abs(b) + 0.1) + np.arctan2(abs(a) + 0.1, b) / 4,
    lambda a, b: np.hypot(a, b),
    lambda a, b: np.sqrt(abs(a) + 0.1),
    lambda a, b: np.exp(-a * a),
    lambda a, b: np.log(abs(a) + 0.3),
    lambda a, b: np.minimum(a, b),
    lambda a, b: np.maximum(-a, b),
    lambda a, b: np.clip(a * 2, 0.1, 0.9),
    lambda a, b: (abs(a) + 0.1) ** np.clip(b, -1, 1) / 2,
]


def composed(seed):
    """Its choices depend on places alone, where rounding cannot move them."""

    @fc.effect(margin=2)
    def random_effect(p, amount=0.3, shift=(1.2, -2.1), color="#4080c0"):
        rng = random.Random(seed)
        values = [*p.color, *p.at(p.x + shift[0], p.y + shift[1]), *p.at(p.y, p.width - p.x), *color[:3]]
        values += [amount, p.time, p.x / p.width, p.y / p.height, p.noise(p.x, p.y / 2), np.sign(p.x - 4)]
        for _ in range(24):
            test = (np.floor(p.x / 3) % 2 == 0) & ~(p.y > rng.randrange(12)) | (p.x <= rng.randrange(5))
            new = rng.choice(SMOOTH)(*rng.sample(values, 2))
            values.append(np.where(test, new, values[-1] / 2 + new / 4))
        return *(abs(each) for each in values[-3:]), 0.4 + abs(values[-4])

    return random_effect()
