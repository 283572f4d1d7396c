"""The palette and the brushes. A picture is an array of palette letters, with "." where it is clear."""

import numpy as np

# Each ramp runs from dark to light, and from cool to warm.
PALETTE = {
    **{".": "00000000", "k": "161226", "0": "1f1a3a"},
    **{"1": "302c50", "2": "4d5278", "3": "7c87ab", "4": "b6c3db", "w": "f5f8ff"},
    **{"q": "6e1f47", "r": "c4304d", "R": "f46a5c"},
    **{"n": "57303a", "b": "9a5433", "o": "e38b31", "y": "ffc93f", "Y": "fff4ab"},
    **{"s": "d1846a", "S": "fac69e"},
    **{"f": "1b4a4e", "g": "2d8055", "G": "5cb653", "L": "b0e26c"},
    **{"d": "25327d", "u": "2f66cc", "U": "4aa9f0", "C": "86d0f5", "c": "c2f1fa"},
    **{"P": "2f1e52", "p": "43236b", "v": "8a3cb0", "V": "e272c9"},
    **{"A": "3a2a38", "B": "5c4248", "D": "7e5e54", "E": "94725e", "F": "ad8a6a", "H": "cfb088", "I": "f2e0b8"},
    **{"N": "7c4632", "_": "16122680"},  # The last is a shadow.
}
BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16 - 15 / 32


def drawings(text):
    """The pictures that stand side by side in `text`."""
    rows = [line.split() for line in text.strip().splitlines()]
    return [np.array([list(row) for row in picture]) for picture in zip(*rows, strict=True)]


def drawing(text):
    """One picture, with its rows apart by spaces or lines."""
    return np.array([list(row) for row in text.split()])


def blank(width, height, letter="."):
    return np.full((height, width), letter)


def coordinates(width, height):
    """x and y of every pixel, from the centre of the picture."""
    return np.meshgrid(np.arange(width) - (width - 1) / 2, np.arange(height) - (height - 1) / 2)


def paste(canvas, part, x, y):
    """Paint `part` with its top left at x, y. What crosses an edge wraps round, so that tiles join."""
    rows, columns = np.nonzero(part != ".")
    canvas[(rows + int(y)) % canvas.shape[0], (columns + int(x)) % canvas.shape[1]] = part[rows, columns]
    return canvas


def moved(picture, dx, dy):
    return np.roll(picture, (dy, dx), (0, 1))


def grown(mask):
    return mask | moved(mask, 1, 0) | moved(mask, -1, 0) | moved(mask, 0, 1) | moved(mask, 0, -1)


def outlined(picture, letter="k"):
    """The picture needs a clear border, for the line to go in."""
    return np.where((picture == ".") & grown(picture != "."), letter, picture)


def framed(picture, letter="k"):
    """The picture, one pixel larger all round and outlined."""
    return outlined(np.pad(picture, 1, constant_values="."), letter)


def swapped(picture, old, new):
    return np.vectorize(lambda letter: letter.translate(str.maketrans(old, new)))(picture)


def symmetric(half):
    """A whole from its left half, whose last column is the middle."""
    return np.hstack([half, half[:, -2::-1]])


def toned(light, ramp, dither=0.0):
    """Letters from `ramp` for light from 0 to 1. `dither` is the share of each band that is mixed with the next."""
    rows, columns = np.indices(light.shape)
    steps = light * len(ramp) + dither * BAYER[rows % 4, columns % 4]
    return np.array(list(ramp))[np.clip(steps, 0, len(ramp) - 1).astype(int)]


def ball_light(x, y, radius):
    """The light on a ball that is lit from the top left."""
    depth = np.sqrt(np.clip(radius**2 - x**2 - y**2, 0, None))
    return 0.3 + 0.68 * (0.62 * depth - 0.5 * x - 0.6 * y) / radius


def puffs(width, height, balls, ramp, dither=0.0):
    """Shaded (x, y, radius) balls, the last in front: leaves, smoke or cloud."""
    canvas, (x, y) = blank(width, height), coordinates(width, height)
    for left, top, radius in balls:
        shaded = toned(ball_light(x - left, y - top, radius), ramp, dither)
        canvas = np.where(np.hypot(x - left, y - top) < radius, shaded, canvas)
    return canvas


def noise(width, height, size, seed):
    """Smooth noise from 0 to 1 that tiles, with features about `size` (x, y) pixels across."""
    fx, fy = np.meshgrid(np.fft.fftfreq(width) * size[0], np.fft.fftfreq(height) * size[1])
    white = np.fft.fft2(np.random.default_rng(seed).random((height, width)))
    field = np.fft.ifft2(white / (1 + fx**2 + fy**2) ** 1.5).real
    return (field - field.min()) / np.ptp(field)


def scatter(canvas, parts, count, seed):
    random = np.random.default_rng(seed)
    for number in range(count):
        paste(canvas, parts[number % len(parts)], *random.integers(canvas.shape[::-1]))
    return canvas


def rgba(picture):
    colors = np.zeros((128, 4), np.uint8)
    for letter, digits in PALETTE.items():
        colors[ord(letter)] = list(bytes.fromhex(digits.ljust(8, "f")))
    return colors[np.ascontiguousarray(picture).view(np.uint32)]
