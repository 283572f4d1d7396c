"""What the tables of a TrueType or OpenType file say: its characters, line metrics and kerning.

Pillow does not tell which characters a font has, and kerns only where an optional library is installed. Reading the
tables here also gives the browser the desktop's layout.
"""

import struct
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from flipcel.errors import FlipcelError

SIGNATURES = b"\0\1\0\0", b"OTTO", b"true", b"ttcf"

_UNICODE_MAPS = [(3, 10), (0, 4), (3, 1), (0, 3), (0, 2), (0, 1), (0, 0)]
"""The (platform, encoding) of each character map that is Unicode, the fullest first."""
_PAIR_LOOKUP, _EXTENSION_LOOKUP = 2, 9
_X_ADVANCE = 4
_MOST_SUBTABLES = 1024
_MOST_RECORDS = 256


class SfntTable:
    """A place in the file, from which big-endian fields and offsets count. A read past the end is a ValueError."""

    def __init__(self, data: bytes, start: int) -> None:
        self.data, self.start = data, start

    def read(self, layout: str, at: int = 0) -> tuple[int, ...]:
        try:
            return struct.unpack_from(f">{layout}", self.data, self.start + at)
        except struct.error:
            raise ValueError("a table runs past the end") from None

    def word(self, at: int) -> int:
        return self.read("H", at)[0]

    def words(self, at: int) -> tuple[int, ...]:
        """The list whose length stands at `at`."""
        return self.read(f"{self.word(at)}H", at + 2)

    def tag(self, at: int) -> bytes:
        return self.data[self.start + at : self.start + at + 4]

    def moved(self, offset: int) -> "SfntTable":
        return SfntTable(self.data, self.start + offset)

    def linked(self, at: int) -> "SfntTable":
        """The table whose offset stands at `at`."""
        return self.moved(self.word(at))

    def find(self, key: int, at: int, size: int) -> "SfntTable | None":
        """In the sorted records of `size` bytes whose count stands at `at`, the last that starts with `key` or less."""
        number = bisect_right(range(self.word(at)), key, key=lambda each: self.word(at + 2 + each * size))
        return self.moved(at + 2 + (number - 1) * size) if number else None


class FontTables:
    """The tables of a font file, or of the first font in a collection. Lengths are in ems."""

    def __init__(self, data: bytes) -> None:
        file = SfntTable(data, 0)
        header = file.moved(file.read("I", 12)[0]) if data.startswith(b"ttcf") else file
        tables = {}
        for at in range(12, 12 + 16 * header.word(4), 16):
            start, length = header.read("II", at + 8)
            if start + length > len(data):
                raise ValueError("a table runs past the end")
            if length:
                tables[header.tag(at).decode("latin-1")] = file.moved(start)
        if not tables.keys() & {"glyf", "CFF ", "CFF2"}:
            raise FlipcelError("it has no outlines, as with fonts of colour emoji or of bitmaps; choose another font")
        self.has_pictures = bool(tables.keys() & {"COLR", "SVG ", "sbix", "CBDT", "EBDT"})
        """Whether it has coloured or bitmap glyphs, whose outlines may be empty."""
        self._units = tables["head"].word(18)
        metrics = tables["hhea"].read("3h", 4)
        if not any(metrics):
            metrics = tables["OS/2"].read("3h", 68)
        self.ascent, self.descent, self.gap = (abs(length) / self._units for length in metrics)
        self._map = _unicode_map(tables["cmap"])
        self._lookups = _kern_lookups(tables["GPOS"]) if "GPOS" in tables else {}
        numbers = sorted(set[int]().union(*self._lookups.values()))
        self._subtables = list(islice(_pair_subtables(tables["GPOS"], numbers), _MOST_SUBTABLES)) if numbers else []
        self._pairs = _kern_pairs(tables["kern"]) if "kern" in tables else {}
        self.kerned = bool(self._subtables or self._pairs)
        self._covering: dict[int, list[tuple[int, SfntTable, int]]] = {}

    def glyph_id(self, code: int) -> int:
        """0 if the font lacks this character."""
        table = self._map
        if table.word(0) == 12:
            groups = range(16, 16 + 12 * table.read("I", 12)[0], 12)
            number = bisect_left(groups, code, key=lambda at: table.read("I", at + 4)[0])
            first, _, glyph = table.read("3I", groups[number]) if number < len(groups) else (code + 1, 0, 0)
            return glyph + code - first if first <= code else 0
        size = table.word(6)
        at = 14 + 2 * bisect_left(range(14, 14 + size, 2), code, key=table.word)
        if at >= 14 + size or (first := table.word(at + 2 + size)) > code:
            return 0
        delta, offset_at = table.word(at + 2 + 2 * size), at + 2 + 3 * size
        glyph = table.linked(offset_at).word(offset_at + 2 * (code - first)) if table.word(offset_at) else code
        return glyph and (glyph + delta) & 0xFFFF

    def kerning(self, first: int, second: int, script: bytes = b"latn") -> float:
        """The kerning of two glyph ids, in text of the script with that OpenType tag."""
        lookups = next((self._lookups[tag] for tag in (script, b"DFLT", b"dflt", b"latn") if tag in self._lookups), ())
        if not lookups:
            return self._pairs.get((first, second), 0) / self._units
        if first not in self._covering:
            self._covering[first] = [
                (lookup, table, index)
                for lookup, table in self._subtables
                if (index := _coverage_index(table.linked(2), first)) is not None
            ]
        # Within a lookup, the first subtable with the pair has the say. The lookups add up.
        amounts: dict[int, int] = {}
        for lookup, table, index in self._covering[first]:
            if lookup in lookups and lookup not in amounts:
                amount = _pair_amount(table, index, first, second)
                if amount is not None:
                    amounts[lookup] = amount
        return sum(amounts.values()) / self._units


def _unicode_map(cmap: SfntTable) -> SfntTable:
    maps = {cmap.read("HH", at): cmap.moved(cmap.read("I", at + 4)[0]) for at in range(4, 4 + 8 * cmap.word(2), 8)}
    for kind in _UNICODE_MAPS:
        if kind in maps and maps[kind].word(0) in (4, 12):
            return maps[kind]
    raise FlipcelError("it has no Unicode character map, as with symbol fonts; export it again as Unicode")


def _kern_pairs(kern: SfntTable) -> dict[tuple[int, int], int]:
    """The older kind of kerning: plain lists of horizontal pairs, which add up."""
    pairs = Counter[tuple[int, int]]()
    table, (version, count) = kern.moved(4), kern.read("HH")
    while not version and count and table.word(4) & 0xFF07 == 1:
        fields = table.read("HHh" * table.word(6), 14)
        pairs.update(dict(zip(zip(fields[::3], fields[1::3], strict=True), fields[2::3], strict=True)))
        table, count = table.moved(14 + 2 * len(fields)), count - 1  # Its own length may have overflowed.
    return pairs


def _kern_lookups(gpos: SfntTable) -> dict[bytes, set[int]]:
    """By the tag of each script, the numbers of the lookups that kern it in its default language."""
    if not all(gpos.read("3H", 4)):
        return {}
    scripts, features, found = gpos.linked(4), gpos.linked(6), {}
    for at in range(2, 2 + 6 * min(scripts.word(0), _MOST_RECORDS), 6):
        script = scripts.linked(at + 4)
        records = [2 + 6 * number for number in script.linked(0).words(4)[:_MOST_RECORDS]] if script.word(0) else []
        kern = next((record for record in records if features.tag(record) == b"kern"), None)
        found[scripts.tag(at)] = set(features.linked(kern + 4).words(2)[:_MOST_RECORDS] if kern else ())
    return found


def _pair_subtables(gpos: SfntTable, numbers: list[int]) -> Iterator[tuple[int, SfntTable]]:
    """The subtables of those lookups that adjust pairs, each with its lookup's number."""
    lookups = gpos.linked(8)
    for number in numbers[:_MOST_SUBTABLES]:
        lookup = lookups.linked(2 + 2 * number)
        for table in map(lookup.moved, lookup.words(4)[:_MOST_SUBTABLES]):
            if lookup.word(0) == _PAIR_LOOKUP:
                yield number, table
            elif lookup.word(0) == _EXTENSION_LOOKUP and table.word(2) == _PAIR_LOOKUP:
                yield number, table.moved(table.read("I", 4)[0])


def _coverage_index(coverage: SfntTable, glyph: int) -> int | None:
    if coverage.word(0) == 1:
        record = coverage.find(glyph, 2, 2)
        return (record.start - coverage.start - 4) // 2 if record and record.word(0) == glyph else None
    record = coverage.find(glyph, 2, 6)
    return record.word(4) + glyph - record.word(0) if record and glyph <= record.word(2) else None


def _class_of(classes: SfntTable, glyph: int) -> int:
    if classes.word(0) == 1:
        index = glyph - classes.word(2)
        return classes.word(6 + 2 * index) if 0 <= index < classes.word(4) else 0
    record = classes.find(glyph, 2, 6)
    return record.word(4) if record and glyph <= record.word(2) else 0


def _pair_amount(table: SfntTable, index: int, first: int, second: int) -> int | None:
    """What a subtable adds to the advance of `first`, which it covers at `index`; None if it lacks the pair."""
    first_fields, second_fields = table.read("HH", 4)
    size = 2 * (first_fields.bit_count() + second_fields.bit_count())
    if table.word(0) == 1:
        record = table.linked(10 + 2 * index).find(second, 0, 2 + size)
        if not record or record.word(0) != second:
            return None
        values = record.moved(2)
    else:
        cell = _class_of(table.linked(8), first) * table.word(14) + _class_of(table.linked(10), second)
        values = table.moved(16 + cell * size)
    at = 2 * (first_fields & (_X_ADVANCE - 1)).bit_count()
    return values.read("h", at)[0] if first_fields & _X_ADVANCE else 0
