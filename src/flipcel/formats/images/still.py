"""A still image, cut into frames as the options say or as its pixels suggest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from flipcel.arguments import numbers, whole
from flipcel.errors import FlipcelError, check_count, unknown
from flipcel.formats.common.source import Options, Source
from flipcel.pixels import Pixels, Rect
from flipcel.pixels.codec import decode
from flipcel.pixels.color import parse_color
from flipcel.pixels.grid import Cells, Gap, by_axis, gap_of, spans_of_count, spans_of_size
from flipcel.pixels.ground import cleared, ink_of, unasked_key
from flipcel.sheet import Clip, Frame, Sheet
from flipcel.sheet.frame import LazyFrames
from flipcel.sheet.slicing import Slicing
from flipcel.sheet.time import DEFAULT_FLICKS

ORDERS = ("rows", "columns")


def read(source: Source, options: Options) -> Sheet:
    """Open an image file."""
    return sliced(decode(source.data), options, source.path)


def sliced(page: Pixels, options: Options, path: Path | None = None) -> Sheet:
    """Cut decoded pixels into a sheet whose frames are views into them.

    `path` is their file. With none, as from a data URL, and no options either, they stay one picture, untouched.
    """
    if len(given := options.cuts) > 1:
        raise FlipcelError(f"got {' and '.join(given)}; give only one of them")
    if options.order not in ORDERS:
        raise unknown("order", options.order, ORDERS)
    options = replace(options, margin=_gap(options.margin, "margin"), spacing=_gap(options.spacing, "spacing"))
    if path is None and options == Options():
        options, key = Options(grid=(1, 1)), None
    else:
        key = unasked_key(page) if options.key is None else parse_color(options.key)
    if key:
        page = cleared(page, key)
    found_by = None
    clips: list[Clip] = []
    if not options.cuts:
        from flipcel.formats.images.bare import detect

        options, found_by = detect(page, options, path)
    if options.layout is not None:
        from flipcel.formats.layouts import arrange

        options.refuse_all_but(
            "layout", "key", "layers", "likely_cell", because="a layout states its own cuts; leave it out"
        )
        slicing, clips = arrange(page, options.layout, path)
    else:
        slicing = _by_grid(page, options) if options.rects is None else _by_rects(page, options)
    slicing = replace(slicing, key=key, found_by=found_by, image_size=(page.shape[1], len(page)))
    whole_page = page if slicing.grid and page.flags.c_contiguous else None
    frames = LazyFrames(len(slicing.rects), lambda number: _frame(page, slicing.rects[number]), whole_page)
    sources = [path.absolute()] if path else []
    return Sheet.from_frames(frames, lambda: [*clips, *_row_clips(frames, slicing)], slicing=slicing, sources=sources)


def _gap(value: object, name: str) -> Gap:
    sides = numbers(value, name, 2) if isinstance(value, Iterable) else (value, value)
    return gap_of(*(whole(side, name, 0) for side in sides))


def _frame(page: Pixels, rect: Rect) -> Frame:
    x, y, width, height = rect
    return Frame(page[y : y + height, x : x + width], (0, 0), (width, height), (width / 2, height / 2))


def _row_clips(frames: LazyFrames, slicing: Slicing) -> Iterator[Clip]:
    for row, cells in enumerate(slicing.rows if len(frames) > 1 else ()):
        if filled := [number for number in cells if not frames[number].empty]:
            yield Clip(f"row{row}", filled, (DEFAULT_FLICKS,) * len(filled), inferred=True)


def _by_grid(page: Pixels, options: Options) -> Slicing:
    height, width = page.shape[:2]
    margin, spacing = options.margin, options.spacing
    name, spans = ("grid", spans_of_count) if options.cell is None else ("cell", spans_of_size)
    across, down = (whole(each, name, 1) for each in numbers(getattr(options, name), name, 2))
    (left, top), (right, bottom), (gap_x, gap_y) = by_axis(margin), _far_margins(page, margin), by_axis(spacing)
    columns, rows = spans(width, across, left, right, gap_x), spans(height, down, top, bottom, gap_y)
    # A last column or row that the edge cuts short counts only if it has art and follows a whole one.
    if columns and sum(columns[-1]) > width and (len(columns) == 1 or not page[:, columns[-1][0] :, 3].any()):
        columns.pop()
    if rows and sum(rows[-1]) > height and (len(rows) == 1 or not page[rows[-1][0] :, :, 3].any()):
        rows.pop()
    if not columns or not rows:
        gaps = f" with margin {margin} and spacing {spacing}" if margin or spacing else ""
        raise FlipcelError(
            f"a {across}x{down} {name}{gaps} does not fit in the {width}x{height} image; give a smaller {name}"
        )
    cells = Cells(columns, rows, options.order == "columns")
    check_count(len(cells), f"a {across}x{down} {name} on the {width}x{height} image")
    even = columns[0][1] == columns[-1][1] and rows[0][1] == rows[-1][1]
    cell = cells[0][2:] if even else None
    return Slicing(cells, cells.numbers_by_row(), cell, (len(columns), len(rows)), margin, spacing, options.order)


def _far_margins(page: Pixels, margin: Gap) -> tuple[int, int]:
    """The right and bottom margins. An uneven margin may be a title band, with art where its twin would be."""
    if isinstance(margin, int):
        return margin, margin
    (x, y), ink = margin, ink_of(page)
    return 0 if ink[y:, -x:].any() else x, 0 if ink[-y:, x:].any() else y


def _by_rects(page: Pixels, options: Options) -> Slicing:
    if options.margin or options.spacing or options.order != "rows":
        raise FlipcelError("margin, spacing and order are for a cell or a grid; leave them out with rects")
    if not isinstance(options.rects, Iterable):
        raise FlipcelError(f"rects must be a list of (x, y, w, h), not {options.rects!r}")
    rects = [_checked_rect(page, each) for each in options.rects]
    starts = [number for number, pair in enumerate(pairwise(rects), 1) if not _follows(*pair)]
    return Slicing(rects, [range(*ends) for ends in pairwise([0, *starts, len(rects)])])


def _checked_rect(page: Pixels, rect: object) -> Rect:
    if type(rect) is not tuple or list(map(type, rect)) != [int] * 4:
        rect = [whole(each, f"each number of rect {rect!r}") for each in numbers(rect, "a rect", 4)]
    x, y, width, height = rect
    if min(x, y, width - 1, height - 1) < 0 or x + width > page.shape[1] or y + height > page.shape[0]:
        raise FlipcelError(
            f"rect {(x, y, width, height)} is empty or outside the {page.shape[1]}x{page.shape[0]} image; "
            "give (x, y, w, h) within it"
        )
    return x, y, width, height


def _follows(one: Rect, other: Rect) -> bool:
    """Whether `other` carries on the row of `one`."""
    return one[0] <= other[0] and one[1] < other[1] + other[3] and other[1] < one[1] + one[3]
