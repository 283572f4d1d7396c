"""Bare sheets and single pictures with known answers, composed at random from given animations."""

import io
from itertools import cycle
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from flipcel.pixels.trim import opaque_bounds

LAYOUTS = ("padded", "round", "touching", "spaced", "rest", "uneven")
SINGLES = ("plain", "loose", "mirrored", "texture", "enlarged", "bar", "trailing", "stars", "plank")


def cropped(frames):
    """Frames of one size, cut down to the box that holds all of their art. Others are lined up by their feet."""
    height, width = np.max([frame.shape[:2] for frame in frames], axis=0)
    stack = np.zeros((len(frames), height, width, 4), np.uint8)
    for place, frame in zip(stack, frames, strict=True):
        left = (width - frame.shape[1]) // 2
        place[height - frame.shape[0] :, left : left + frame.shape[1]] = frame
    x, y, width, height = opaque_bounds(stack.max(axis=0))
    return stack[:, y : y + height, x : x + width]


def on_ground(page, ground, rng):
    """The page as it is, or on a flat colour, perhaps with the noise of lossy compression."""
    if ground == "clear":
        return page
    colors = [(255, 0, 255), (255, 255, 255), (0, 0, 0), (0, 128, 128), tuple(rng.integers(256, size=3))]
    image = Image.new("RGBA", page.shape[1::-1], (*colors[rng.integers(len(colors))], 255))
    image.alpha_composite(Image.fromarray(page))
    if ground == "jpeg":
        image.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(80, 96)))
        image = Image.open(file).convert("RGBA")
    page = np.array(image)
    if ground == "noisy":
        page[:, :, :3] = (page[:, :, :3] + rng.integers(-3, 4, page[:, :, :3].shape)).clip(0, 255)
    return page


def sheet(animation, layout, rng):
    """A page of the animation's frames, its (columns, rows) and its cell."""
    frames = cropped(animation)
    art = np.array(frames.shape[2:0:-1])
    shapes = [(rng.integers(2, 13), 1)] * 4 + [(1, rng.integers(2, 9))] + [rng.integers(2, (10, 7))] * 4
    grid = np.array(shapes[rng.integers(len(shapes))])
    cell, margin, spacing = art, 0, 0
    if layout in ("padded", "uneven"):
        cell = art + rng.integers(1, art * rng.choice([0.2, 0.5, 2]) + 2)
    elif layout != "touching" and (layout != "spaced" or rng.random() < 0.7):
        step = rng.choice([8, 16, 16, 10])
        cell = -(-art // step) * step + step * (layout == "round") * rng.choice([0, 0, 1, 3])
        cell = np.full(2, cell.max()) if rng.random() < 0.7 else cell
    if layout == "spaced":
        spacing = int(rng.choice([1, 1, 2, 2, 3, 4, 8]))
        margin = int(rng.choice([0, 0, spacing, spacing, rng.integers(1, 9)]))
    size = grid * (cell + spacing) - spacing + 2 * margin
    if layout == "rest":
        size = 2 ** np.ceil(np.log2(size)).astype(int) if rng.random() < 0.6 else size + rng.integers(cell // 2)
    room = size + rng.integers(grid) if layout == "uneven" else grid * (cell + spacing)
    size = room if layout == "uneven" else size
    inset = (cell - art) // 2
    inset[1] = rng.choice([inset[1], cell[1] - art[1]])
    page, start, ragged = np.zeros((size[1], size[0], 4), np.uint8), rng.integers(len(frames)), rng.random() < 0.4
    for row in range(grid[1]):
        for column in range(rng.integers(1, grid[0] + 1) if ragged and row else grid[0]):
            x, y = margin + np.array([column, row]) * room // grid + inset
            page[y : y + art[1], x : x + art[0]] = frames[(start + row * grid[0] + column) % len(frames)]
    return page, tuple(grid.tolist()), tuple(cell.tolist())


def irregular(sprites, rng):
    """A page of sprites with no grid, in loose rows, and how many there are."""
    chosen = [
        cropped([sprites[number]])[0] for number in rng.integers(len(sprites), size=rng.choice([3, 4, 6, 12, 30]))
    ]
    widths = [each.shape[1] for each in chosen]
    limit, gap = max(sum(widths) // rng.integers(1, 5), *widths), rng.choice([2, 4, 16])
    places, x, y, floor = [], 0, 0, 0
    for each in chosen:
        x, y = (x, y) if x < limit else (rng.integers(gap), floor + 1)
        places.append((x, top := y + rng.integers(gap)))
        x, floor = x + each.shape[1] + rng.integers(1, gap + 1), max(floor, top + each.shape[0])
    right = max(x + width for (x, _), width in zip(places, widths, strict=True))
    size = np.array([floor, right]) + rng.integers(gap, size=2)
    page = np.zeros((*(size if rng.random() < 0.6 else 2 ** np.ceil(np.log2(size)).astype(int)), 4), np.uint8)
    for (x, y), each in zip(places, chosen, strict=True):
        page[y : y + each.shape[0], x : x + each.shape[1]] = each
    return page, len(chosen)


def shapes(rng):
    """An animation of placeholder art: boxes or discs in flat colours, all of one size or growing."""
    width, height = np.broadcast_to(rng.choice([6, 8, 10, 12, 14, 16, 16, 20, 24, 28, 32], rng.integers(1, 3)), 2)
    y, x = np.abs(np.mgrid[0.5:height, 0.5:width] * 2 / [[[height]], [[width]]] - 1)
    distance = np.maximum(x, y) if rng.random() < 0.6 else np.hypot(x, y)
    radii = np.linspace(1, rng.choice([1, 1, 0.5]), 6)
    colors = [np.uint8([*rng.integers(30, 226, 3), 255]) for _ in radii]
    return [(distance <= radius)[:, :, None] * color for radius, color in zip(radii, colors, strict=True)]


def single(animations, kind, rng):
    """One picture of a kind in SINGLES, made from a frame."""
    pair = [animations[number] for number in rng.integers(len(animations), size=2)]
    frame, other = (cropped([each[rng.integers(len(each))]])[0] for each in pair)
    height, width = frame.shape[:2]
    if kind == "loose":
        part = np.asarray(
            Image.fromarray(other).resize(
                tuple((np.array([width, height]) * rng.uniform(0.2, 0.65, 2) + 0.9).astype(int)), Image.NEAREST
            )
        )
        above, below = (np.pad(each, ((0, 0), (0, width - each.shape[1]), (0, 0))) for each in (frame, part))
        gap = np.zeros((rng.integers(1, height // 4 + 2), width, 4), np.uint8)
        frame = np.rot90(np.vstack([above, gap, np.roll(below, (width - part.shape[1]) // 2, axis=1)]), rng.integers(4))
    elif kind == "trailing":
        # A figure over a smaller part, such as a flame, on a canvas that two round cells would fill.
        side = -(-max(height, width) // 16) * 16
        part = other[:: -(-len(other) * 3 // (2 * height)), :: -(-other.shape[1] * 2 // width)]
        page, gap = np.zeros((2 * side, side, 4), np.uint8), rng.integers(1, side // 4 + 1)
        for art, top in (frame, side - height), (part[: side - gap], side + gap):
            page[top : top + len(art), (side - art.shape[1]) // 2 :][:, : art.shape[1]] = art
        return np.rot90(page, rng.choice([0, 0, 0, 1, 3]))
    elif kind == "stars":
        page = np.zeros((*[(180, 320), (240, 320), (256, 256), (128, 512), (64, 64)][rng.integers(5)], 4), np.uint8)
        for y, x in rng.integers(page.shape[:2], size=(rng.integers(20, 200), 2)):
            page[y : y + rng.integers(1, 3), x : x + rng.integers(1, 3)] = 255
        return page
    elif kind == "plank":
        size, room = rng.choice([8, 16, 32]) * np.array([1, rng.choice([2, 3, 4, 8, 16])]), rng.integers(3)
        plank = np.broadcast_to(np.uint8([*rng.integers(256, size=3), 255]), (*(size - 2 * room), 4))
        return np.rot90(np.pad(plank, ((room, room), (room, room), (0, 0))), rng.choice([0, 0, 1]))
    elif kind == "mirrored":
        half = frame[:, : width * 2 // 3 + 1]
        frame = np.hstack([half, half[:, ::-1]])
    elif kind == "texture":
        tile = on_ground(np.ascontiguousarray(frame[height // 4 :, width // 4 :][:16, :16]), "flat", rng)
        return np.tile(np.hstack([tile, tile[:, ::-1]]), (*rng.integers(1, 6, 2), 1))
    elif kind == "bar":
        frame = np.insert(frame, [width // 2] * rng.integers(width, 6 * width), frame[:, [width // 2]], axis=1)
    elif kind == "enlarged":
        frame = frame[:48, :48].repeat(scale := rng.choice([2, 4, 8, 10]), axis=0).repeat(scale, axis=1)
    padding = rng.integers(0, max(frame.shape) * rng.choice([0, 0.2, 0.6]) + 1, (2, 2))
    if rng.random() < 0.4:
        padding[:, 1] += -(padding.sum(axis=1) + frame.shape[:2]) % 16
    return np.pad(frame, (*padding, (0, 0)))


class Truth(NamedTuple):
    """A page, and the (x, y, w, h) of each figure's frame. If the frames are `aligned`, cuts must keep them so."""

    page: np.ndarray
    rects: list
    aligned: bool = True


def laid(frames, columns, margin=(0, 0), spacing=(0, 0), counts=None):
    """Frames of one size in rows, which are full unless `counts` gives their lengths."""
    height, width = frames[0].shape[:2]
    counts = counts or [min(columns, len(frames) - start) for start in range(0, len(frames), columns)]
    pitch = np.add((width, height), spacing)
    size = pitch * (columns, len(counts)) - spacing + 2 * np.array(margin)
    corners = [margin + pitch * (column, row) for row, count in enumerate(counts) for column in range(count)]
    page = np.zeros((size[1], size[0], 4), np.uint8)
    for (x, y), frame in zip(corners, cycle(frames), strict=False):
        page[y : y + height, x : x + width] = frame
    return Truth(page, [(int(x), int(y), width, height) for x, y in corners])


def in_cells(frames, rng, size=None):
    """The frames with some room around their art, as an artist's canvas has."""
    frames = cropped(frames)
    art = np.array(frames.shape[1:3])
    step = rng.choice([1, 1, 5, 8, 16])
    size = -(-(art + rng.integers(art // 4 + 2)) // step) * step if size is None else np.maximum(size, art)
    size = np.full(2, size.max()) if step > 5 and rng.random() < 0.6 else size
    before = (size - art) // 2
    before[0] = rng.choice([before[0], size[0] - art[0]])
    return np.pad(frames, ((0, 0), *zip(before, size - art - before, strict=True), (0, 0)))


def _some(frames, rng, counts=(2, 3, 4, 4, 5, 6, 6, 8, 8, 10, 12)):
    start = rng.integers(len(frames))
    return [frames[(start + step) % len(frames)] for step in range(rng.choice(counts))]


def _wrapped(frames, rng):
    return laid(frames, len(frames) if rng.random() < 0.6 or len(frames) < 6 else -(-len(frames) // rng.integers(2, 4)))


def _shadowed(frames, rng):
    frames = cropped(_some(frames, rng, (3, 4, 6, 8, 12, 16)))
    height, width = frames.shape[1:3]
    gap, thick = rng.integers(2, height // 2 + 4), max(height // rng.integers(4, 9), 2)
    y, x = np.mgrid[0.5:thick, 0.5:width]
    oval = np.hypot(2 * y / thick - 1, (2 * x / width - 1) / rng.uniform(0.5, 1)) <= 1
    flying = np.pad(frames, ((0, 0), (0, gap + thick), (0, 0), (0, 0)))
    flying[:, -thick:] = oval[:, :, None] * np.uint8([20, 20, 30, rng.choice([90, 160, 255])])
    return _wrapped(in_cells(flying, rng), rng)


def _sparks(_, rng):
    side, count, dots = rng.choice([16, 24, 32, 32, 48, 64]), rng.integers(4, 11), rng.integers(3, 14)
    turns, reach, dot = rng.uniform(0, 6.3, dots), rng.uniform(0.5, 1, dots) * (side / 2 - 3), rng.integers(1, 3)
    frames, color = np.zeros((count, side, side, 4), np.uint8), (*rng.integers(100, 256, 3), 255)
    for step, frame in enumerate(frames, 1):
        places = side / 2 - 1 + reach * step / count * np.array([np.cos(turns), np.sin(turns)])
        for x, y in places.T.astype(int)[: max(dots - step * rng.integers(2), 2)]:
            frame[y : y + dot, x : x + dot] = color
    return _wrapped(frames, rng)


def _unlike(frames, rng):
    """A figure, and the same one lying down or squashed."""
    first = cropped(_some(frames, rng, [1]))[0]
    second = np.rot90(first) if rng.random() < 0.5 else first[::2] if rng.random() < 0.6 else first[::2, ::2]
    return laid(in_cells([first, second][:: rng.choice([1, -1])], rng), 2)


def _pair(frames, rng):
    """Two frames, or one and its mirror image, in a row or a column, and often on a square page."""
    first, second = cropped(_some(frames, rng, [2]))
    height, width = first.shape[:2]
    columns = 1 if width > height or rng.random() < 0.3 else 2
    side = -(-max(height // columns, width * columns // 2) // 8) * 8
    size = (side * columns, side * 2 // columns) if rng.random() < 0.5 else None
    return laid(in_cells([first, second if rng.random() < 0.8 else first[:, ::-1]], rng, size), columns)


def _nearly_round(frames, rng):
    """Cells that are a pixel or two off a size that looks likelier."""
    frames = cropped(_some(frames, rng, (2, 2, 3, 4, 6, 8, 12)))
    size = np.full(2, -(-max(frames.shape[1:3]) // 8) * 8) + rng.permutation([0, rng.choice([1, 1, 2])])
    spare = size - frames.shape[1:3]
    return _wrapped(np.pad(frames, ((0, 0), *zip(spare // 2, spare - spare // 2, strict=True), (0, 0))), rng)


def _actions(frames, rng):
    """A row for each action, and they differ in length."""
    frames, columns = in_cells(frames, rng), int(rng.integers(3, 13))
    return laid(
        frames, columns, counts=list(rng.permutation([columns, *rng.integers(1, columns + 1, rng.integers(1, 7))]))
    )


def _gaps_by_axis(frames, rng):
    margin, spacing = rng.permutation([0, rng.integers(9)]), rng.permutation([rng.integers(2), rng.integers(2, 9)])
    return laid(cropped(frames), columns := int(rng.integers(3, 8)), margin, spacing, [columns] * rng.integers(2, 5))


def _two_sizes(frames, rng):
    """Rows of figures, over rows of the same ones two or three times as large."""
    small, times = in_cells(frames, rng), int(rng.choice([2, 2, 3]))
    columns = int(rng.integers(2, 5))
    top = laid(small, columns * times, counts=[columns * times] * rng.integers(1, 5))
    large = laid(small.repeat(times, 1).repeat(times, 2), columns, counts=[columns] * rng.integers(1, 3))
    below = [(x, y + len(top.page), width, height) for x, y, width, height in large.rects]
    return Truth(np.vstack([top.page, large.page]), top.rects + below, aligned=False)


def _titled(frames, rng):
    page, rects, _ = laid(
        in_cells(frames, rng), columns := int(rng.integers(4, 9)), counts=[columns] * rng.integers(1, 5)
    )
    band = Image.new("RGBA", (page.shape[1], int(rng.integers(14, 30))))
    ImageDraw.Draw(band).text((2, 1), "Hero, by Sam"[: rng.integers(4, 13)], "black")
    return Truth(np.vstack([band, page]), [(x, y + band.height, width, height) for x, y, width, height in rects])


KINDS = {
    "strip": lambda frames, rng: _wrapped(_some(frames, rng), rng),
    "column": lambda frames, rng: laid(_some(frames, rng), 1),
    "actions": _actions,
    "shadowed": _shadowed,
    "sparks": _sparks,
    "unlike": _unlike,
    "pair": _pair,
    "nearly round": _nearly_round,
    "gaps by axis": _gaps_by_axis,
    "two sizes": _two_sizes,
    "titled": _titled,
}
"""Each makes a Truth from an animation whose frames are of one size."""


def is_cut_rightly(truth, rects):
    """Whether each figure lies whole in a frame of its own, with no other art and, if it matters, no jitter."""
    found, shifts, taken = np.array(list(rects)), [], set()
    ink = truth.page[:, :, 3:].repeat(4, axis=2) * (truth.page[:, :, 3:] > 8)
    for x, y, width, height in truth.rects:
        left, top, across, down = opaque_bounds(ink[y : y + height, x : x + width])
        if across:
            start = np.array([x + left, y + top])
            holds = ((found[:, :2] <= start) & (np.add(start, (across, down)) <= found[:, :2] + found[:, 2:])).all(
                axis=1
            )
            if not holds.any() or holds.argmax() in taken:
                return False
            taken.add(holds.argmax())
            shifts.append(found[holds.argmax(), :2] + found[holds.argmax(), 2:] / 2 - (x + width / 2, y + height / 2))
    filled = sum(bool(ink[y : y + height, x : x + width].any()) for x, y, width, height in found)
    return filled == len(taken) and not (truth.aligned and np.ptp(shifts, axis=0).any())
