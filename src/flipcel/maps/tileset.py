"""A sheet as a set of tiles: which of them move, and how each lies in its cell when it is flipped or turned."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import numpy as np

from flipcel.errors import check_count, check_size
from flipcel.formats.editors.tiled import BLANK, TilesetParts
from flipcel.maps.grids import Grid
from flipcel.pixels.grid import strips
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import LazyFrames, Point

HORIZONTAL, VERTICAL, DIAGONAL, THIRD_TURN = 8, 4, 2, 1
"""A tile's flips, as in the top four bits of Tiled's numbers. On hexagons, DIAGONAL is a sixth of a turn."""


@dataclass(frozen=True, eq=False)
class MapTileset:
    """The frames that a layer's numbers index. Their `data` is as `formats.editors.tiled` describes."""

    sheet: Sheet
    clips: Mapping[int, Clip]
    """The animation of each tile that has one."""
    samples: Sequence[int]
    """Every tile that has properties or shapes, and one of each size and offset."""
    pictures: dict[tuple[int, int, int, Grid], Frame] = field(default_factory=dict)
    """The results of `picture` that layers have drawn, so that they share them."""

    @classmethod
    def of(cls, sheet: Sheet) -> "MapTileset":
        """A sheet's tiles. A clip animates the frame whose name or number it bears, as in a `.tsx`."""
        numbers = {str(number): number for number in range(len(sheet))}
        numbers |= {frame.name: number for number, frame in enumerate(sheet) if frame.name and frame.name.isdigit()}
        clips = {numbers[name]: clip for name, clip in sheet.clips.items() if name in numbers}
        kinds = {number if frame.data or frame.boxes else frame.size: number for number, frame in enumerate(sheet)}
        return cls(sheet, clips, list(kinds.values()))

    @classmethod
    def joined(cls, parts: Sequence[TilesetParts]) -> "MapTileset":
        """The tiles of several tilesets, one after another. Frames and clips are named by their new numbers."""
        firsts = [0, *accumulate(len(part.frames) for part in parts)]
        count = firsts.pop()
        check_count(count, "the map's set of tiles")
        clips, samples = {}, []
        for first, part in zip(firsts, parts, strict=True):
            samples += [first + number for number in (0, *part.described) if part.frames]
            for number, clip in part.clips.items():
                clips[first + number] = replace(clip, name=str(first + number), frames=[first + n for n in clip.frames])

        def frame(number: int) -> Frame:
            part = bisect_right(firsts, number) - 1
            found = parts[part].frames[number - firsts[part]]
            return replace(found, name=str(number)) if found.name and found.name.isdigit() else found

        return cls(Sheet.from_frames(LazyFrames(count, frame) if count else [BLANK], clips.values), clips, samples)

    def in_cell(self, number: int, flips: int, grid: Grid, points: Iterable[Sequence[float]]) -> list[Point]:
        """Where some points of a tile, in fractions of its frame, lie from the top left of its cell."""
        frame = self.sheet.frames[number]
        fit, (offset_x, offset_y) = frame.data.get("fit"), frame.data.get("offset", (0, 0))
        room = (grid.width, grid.height) if fit else frame.size
        scales = room[0] / frame.size[0], room[1] / frame.size[1]
        scale_x, scale_y = (min(scales),) * 2 if fit == "contain" else scales
        width, height = frame.size[0] * scale_x, frame.size[1] * scale_y
        across, down = -1 if flips & HORIZONTAL else 1, -1 if flips & VERTICAL else 1
        cos, sin = 1.0, 0.0
        if grid.orientation == "hexagonal":
            angle = math.radians(60 * bool(flips & DIAGONAL) + 120 * bool(flips & THIRD_TURN))
            cos, sin = math.cos(angle), math.sin(angle)
        elif flips & DIAGONAL:
            cos, sin = 0, 1
            across, down, room = down, -across, room[::-1]
        # A tile stands on its cell's bottom left.
        x, y = room[0] / 2 + offset_x * scale_x, grid.height - room[1] / 2 + offset_y * scale_y
        spokes = [((u - 0.5) * width * across, (v - 0.5) * height * down) for u, v in points]
        return [(round(x + u * cos - v * sin, 9), round(y + u * sin + v * cos, 9)) for u, v in spokes]

    def picture(self, number: int, shown: int, flips: int, grid: Grid) -> Frame:
        """Frame `shown` as tile `number` draws it, with the top left of the cell as its pivot."""
        pixels = self.sheet.frames[shown].pixels
        height, width = pixels.shape[:2]
        origin, right, below = self.in_cell(number, flips, grid, [(0, 0), (1, 0), (0, 1)])
        if right == (origin[0] + width, origin[1]) and below == (origin[0], origin[1] + height):
            return Frame(pixels, (0, 0), (width, height), (-origin[0], -origin[1]))
        axes = np.subtract([right, below], origin)
        corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) @ axes + origin
        left, top = np.floor(corners.min(0)).astype(int).tolist()
        end_x, end_y = np.ceil(corners.max(0)).astype(int).tolist()
        check_size(end_x - left, end_y - top, f"tile {number}, as drawn,")
        image, inverse = np.empty((end_y - top, end_x - left, 4), np.uint8), np.linalg.inv(axes) * (width, height)
        for start, end in strips(end_x - left, end_y - top):
            centres = np.dstack(np.meshgrid(np.arange(left, end_x), np.arange(top + start, top + end))) + 0.5 - origin
            u, v = np.floor(centres @ inverse - 1e-6).astype(np.intp).transpose(2, 0, 1)
            inside = (u >= 0) & (u < width) & (v >= 0) & (v < height)
            image[start:end] = pixels[v * inside, u * inside] * inside[:, :, None]
        return Frame(image, (0, 0), (end_x - left, end_y - top), (-left, -top))

    def overhang(self, grid: Grid, flipped: bool) -> tuple[float, float, float, float]:
        """How far any tile's picture reaches past the left, top, right and bottom of its cell."""
        frames = self.sheet.frames
        kinds = {
            (frames[n].size, str(frames[n].data.get("offset")), frames[n].data.get("fit")): n for n in self.samples
        }
        points = [(0.0, 0.0), (grid.width, grid.height)]
        for number in kinds.values():
            for flips in (0, DIAGONAL, THIRD_TURN) if flipped else (0,):
                points += self.in_cell(number, flips, grid, [(0, 0), (1, 0), (0, 1), (1, 1)])
        xs, ys = zip(*points, strict=True)
        return -min(xs), -min(ys), max(xs) - grid.width, max(ys) - grid.height
