"""libGDX's `.atlas`, before and after 1.9.13, which Spine also writes."""

from collections.abc import Iterator

from flipcel.errors import FlipcelError
from flipcel.formats.common.regions import AtlasReader, number_in
from flipcel.formats.common.source import Options, Source, parsing
from flipcel.pixels import Pixels
from flipcel.sheet import Sheet

_Entry = tuple[str, dict[str, str]]
"""A name, and the `key: value` lines under it."""
# libGDX turns anticlockwise.
_TURNS = {"false": 0, "0": 0, "true": 3, "90": 3, "180": 2, "270": 1}


def read(source: Source, options: Options) -> Sheet:
    """Open an atlas of one page or more. A region with an index is named `name#index`."""
    atlas, pages = AtlasReader(source, options), _pages(source.text)
    name = ""
    with parsing(lambda: f"region {name!r}"):
        for (image, settings), *regions in pages:
            width, height = _numbers(settings.get("size", "0,0"))
            premultiplied = settings.get("pma", "").strip() == "true"
            page = atlas.pages.named(image, alone=len(pages) == 1, premultiplied=premultiplied, size=(width, height))
            for name, fields in regions:
                _add(atlas, page, name, fields)
    return atlas.sheet()


def _pages(text: str) -> list[list[_Entry]]:
    """For each page, its own entry and then its regions'. A blank line ends a page."""
    pages: list[list[_Entry]] = []
    fields: dict[str, str] | None = None
    for line in map(str.strip, text.splitlines()):
        key, colon, value = line.partition(":")
        if not line:
            fields = None
        elif fields is None:
            if not colon or "." in value:  # Anything else is a header, which libGDX skips too.
                fields = {}
                pages.append([(line, fields)])
        elif colon:
            fields[key.rstrip()] = value
        else:
            fields = {}
            pages[-1].append((line, fields))
    return pages


def _add(atlas: AtlasReader, page: Pixels, name: str, fields: dict[str, str]) -> None:
    x, y, width, height = _numbers(fields.get("bounds") or f"{fields['xy']},{fields['size']}")
    rect, trim = (x, y, width, height), None
    if "offsets" in fields or "orig" in fields:
        left, bottom, across, down = _numbers(fields.get("offsets") or f"{fields['offset']},{fields['orig']}")
        if across or down:
            trim = left, down - height - bottom, across, down
    turn, index = fields.get("rotate", "0").strip(), number_in(fields.get("index", "-1"))
    if turn not in _TURNS:
        raise FlipcelError(f"region {name!r} has rotate: {turn}; it must be true, false or a multiple of 90")
    pivot = None
    if "origin" in fields:  # Spine gives it from the bottom left of the untrimmed frame.
        right, up = _numbers(fields["origin"])
        pivot = right, (trim or rect)[3] - up
    atlas.add(name if index < 0 else f"{name}#{index}", page, rect, _TURNS[turn], trim, pivot)
    if "split" in fields:
        # A split counts from the edges of the stored part.
        left, right, top, bottom = _numbers(fields["split"])
        corner = trim or (0, 0)
        atlas.add_centre((corner[0] + left, corner[1] + top, width - left - right, height - top - bottom))


def _numbers(text: str) -> Iterator[int]:
    return map(number_in, text.split(","))
