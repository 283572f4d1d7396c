"""Small sheets and readings for tests of the stage."""

import numpy as np
from support import solid

import flipcel as fc


def counter(frames=4, size=(4, 4), **clips):
    """Frame k is filled with red = 10 + k. Each keyword is a clip's options."""
    sheet = fc.Sheet([solid(*size, (10 + k, 0, 0, 255)) for k in range(frames)])
    for name, options in clips.items():
        sheet.add_clip(name, **options)
    return sheet


def block(width, height, color=(255, 0, 0, 255), **pivot):
    return fc.Sheet([solid(width, height, color)], **pivot)


def inked(stage):
    """The (left, top, right, bottom) of all that is drawn on a transparent stage."""
    ys, xs = np.nonzero(stage.render()[:, :, 3])
    return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None


def record(sprite, *events):
    heard = []
    for name in events:
        sprite.on(name, lambda event: heard.append((event.name, event.frame)))
    return heard
