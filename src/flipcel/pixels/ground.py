"""Telling art from the ground that it is drawn on."""

import numpy as np

from flipcel.pixels import Mask, Pixels
from flipcel.pixels.color import Rgba
from flipcel.pixels.grid import strips
from flipcel.pixels.pieces import pieces_of
from flipcel.pixels.words import Words, words_of

_KEYS: tuple[Rgba, ...] = ((255, 0, 255, 255), (0, 255, 255, 255), (0, 255, 0, 255))
_LEAST_ALPHA = 3
"""Erasers and lossy compression leave a film below this."""
_FAINT = 8
"""Levels out of 255 that the eye does not see."""
_RINGING = 40
"""How far lossy compression throws a flat ground beside a sharp edge."""


def ink_of(page: Pixels) -> Mask:
    """The pixels that are art: the visible ones, or in an opaque image those that differ from a flat ground."""
    words = words_of(page)
    if words.min() >> 24 > 255 - _FAINT and (ground := _ground(page)) is not None:
        return _differs(page, ground, _RINGING if _is_noisy(page, ground) else 0)
    return words >= _LEAST_ALPHA << 24


def unasked_key(page: Pixels) -> Rgba | None:
    """Pure magenta, cyan or green, if it reaches all four sides of an opaque image that has sprites on it."""
    if page[0, 0, 3] < 255:
        return None
    sides = page[:1], page[-1:], page[None, :, 0], page[None, :, -1]
    for key in _KEYS:
        if not any(_differs(side, key, _FAINT).all() for side in sides) and words_of(page).min() >> 24:
            art = _differs(page, key, _key_tolerance(page, key))
            return key if art.any() and not art.all() and not _is_scene(art) else None
    return None


def _is_scene(art: Mask) -> bool:
    """Whether the art is like a road or a river: it runs off the edges at its full width, and parts a wide ground."""
    exits = 0
    for lines in (art, art[::-1], art.T, art.T[::-1]):
        runs = np.diff(np.flatnonzero(np.diff(lines[0], prepend=False, append=False)))[::2]
        # Thinner ones are lines between cells. A figure that is cropped tight meets the edge only with its tip.
        exits += bool(runs.size and runs.max() > 3 and runs.sum() > 0.7 * lines[len(lines) // 16].sum())
    if exits < 2 or art.mean() > 0.6:
        return False
    fields = np.sort(pieces_of(~art)[1])
    return len(fields) > 1 and bool(fields[-2] > fields.sum() / 16)


def cleared(page: Pixels, key: Rgba) -> Pixels:
    """The pixels with the key colour transparent. The key `transparent` clears nothing."""
    if not key[3]:
        return page
    kept, tolerance = page.copy(), _key_tolerance(page, key)
    for top, bottom in strips(page.shape[1], len(page)):
        words_of(kept)[top:bottom] *= _differs(kept[top:bottom], key, tolerance)
    return kept


def _key_tolerance(page: Pixels, key: Rgba) -> int:
    # Art may hold shades close to any other key, such as black.
    return _RINGING if key in _KEYS and _is_noisy(page, key) else 0


def _ground(page: Pixels) -> Rgba | None:
    """The colour of most flat bands, which tiles with no margin still have, or else that of the border."""
    flat = np.concatenate([_flat_bands(page), _flat_bands(page.swapaxes(0, 1))])
    border = np.concatenate([page[0], page[-1], page[:, 0], page[:, -1]])[None]
    colors, counts = np.unique(flat if len(flat) else words_of(border), return_counts=True)
    red, green, blue, alpha = int(colors[counts.argmax()]).to_bytes(4, "little")
    ground = red, green, blue, alpha
    return ground if len(flat) or _differs(border, ground, _FAINT).mean() < 0.7 else None


def _flat_bands(page: Pixels) -> Words:
    """The colour of each run of columns that are all one colour."""
    lines = words_of(_sample(page, 32))
    colors = lines[0] * (lines == lines[0]).all(axis=0)
    return np.asarray(colors[(colors != 0) & (np.diff(colors, prepend=0) != 0)])


def _is_noisy(page: Pixels, color: Rgba) -> bool:
    """Whether there are more shades close to a colour than an artist would use."""
    lines = _sample(page, 16)
    return len(set(words_of(lines)[~_differs(lines, color, _FAINT)].tolist())) > 8


def _sample(page: Pixels, lines: int) -> Pixels:
    return page[:: len(page) // lines | 1]


def _differs(page: Pixels, color: Rgba, tolerance: int) -> Mask:
    if not tolerance:
        return words_of(page) & 0xFFFFFF != int.from_bytes(bytes(color[:3]), "little")  # type: ignore[no-any-return]
    # Bytes wrap, so one subtraction and one comparison test a range. Whole rows of bounds keep NumPy's loops long.
    low = bytes(max(channel - tolerance, 0) for channel in color[:3]) + b"\0"
    span = bytes(min(channel + tolerance, 255) - least for channel, least in zip(color[:3], low, strict=False))
    lows, spans = (np.frombuffer(each * page.shape[1], np.uint8) for each in (low, span + b"\xff"))
    return (page.reshape(len(page), -1) - lows > spans).view(np.uint32) != 0  # type: ignore[no-any-return]
