"""Bare sheets and single pictures with known answers, composed at random from given animations."""

import io

import numpy as np
from PIL import Image

from flipcel.pixels.trim import opaque_bounds

LAYOUTS = ("padded", "round", "touching", "spaced", "rest", "uneven")
SINGLES = ("plain", "loose", "mirrored", "texture", "enlarged", "bar")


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
