"""Reading fields one after another from a binary file."""

import struct
from typing import Any

from flipcel.errors import FlipcelError

_CUT_OFF = "the file is cut off or damaged: a part of it ends early; copy or save it again"


class Cursor:
    """A place in some bytes. Reading past their end is an error, so no declared length is ever trusted."""

    def __init__(self, data: bytes | memoryview) -> None:
        self.data = memoryview(data)
        self.at = 0

    def read(self, layout: str) -> tuple[Any, ...]:
        """The next fields, in the notation of `struct`."""
        try:
            fields = struct.unpack_from(layout, self.data, self.at)
        except struct.error:
            raise FlipcelError(_CUT_OFF) from None
        self.at += struct.calcsize(layout)
        return fields

    def take(self, length: int) -> memoryview:
        """The next bytes, not copied."""
        start = self.at
        self.at += length
        if not start <= self.at <= len(self.data):
            raise FlipcelError(_CUT_OFF)
        return self.data[start : self.at]

    def rest(self) -> memoryview:
        """All that is left."""
        return self.data[self.at :]
