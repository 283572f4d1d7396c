"""The cells of a Tiled layer, from each of its encodings."""

import binascii
import sys
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipcel.errors import FlipcelError
from flipcel.formats.common.records import Record


def decode(block: Record, layer: Record, columns: int, rows: int) -> NDArray[np.uint32]:
    """The global tile ids, with their flips, of a layer or of one of its chunks."""
    count = columns * rows
    gids: NDArray[np.integer[Any]]
    if isinstance(block.fields.get("data"), list):
        gids = whole_numbers(block, "data")
    elif not block.text("data", "").strip():  # Tiled takes a layer with no data as empty.
        gids = np.zeros(count, np.uint32)
    elif layer.choice("encoding", "csv", "base64") == "csv":
        gids = _from_csv(block.text("data", ""))
    else:
        data = _unpacked(block.text("data", ""), layer.choice("compression", "", "zlib", "gzip", "zstd"), count * 4)
        gids = np.frombuffer(data, "<u4", len(data) // 4)
    if len(gids) != count:
        found = f"{len(gids):,}" if len(gids) < count else "more"
        raise FlipcelError(
            f"{columns}x{rows} cells need {count:,} tile numbers, but it has {found}; save the map again"
        )
    return gids.astype(np.uint32, copy=False).reshape(rows, columns)


def whole_numbers(owner: Record, name: str) -> NDArray[np.int64]:
    """A JSON list of numbers that fit 32 bits."""
    try:
        numbers = np.array(owner.values(name), np.int64)
        if numbers.ndim == 1 and _fit(numbers):
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    raise owner.wrong(name, "a list of whole numbers")


def _fit(numbers: NDArray[np.int64]) -> bool:
    """Some programs write a flipped tile as a negative number."""
    return bool(numbers.min(initial=0) >= -(1 << 31) and numbers.max(initial=0) < 1 << 32)


def _from_csv(text: str) -> NDArray[np.int64]:
    line = text.replace("\n", " ").strip(", \t\r")
    try:
        numbers = np.loadtxt([line], np.int64, delimiter=",", comments=None, ndmin=1) if line else np.zeros(0, np.int64)
    except ValueError as error:
        raise FlipcelError(f"its tile numbers are malformed ({error!s:.80}); save the map again") from error
    if not _fit(numbers):
        raise FlipcelError("it has a tile number of more than 32 bits; save the map again")
    return numbers


def _unpacked(text: str, compression: str, size: int) -> bytes:
    """One cell more than `size` at most, so that a small file cannot fill the memory."""
    try:
        data = binascii.a2b_base64(text)
        if compression == "zstd":
            return _from_zstd(data, size + 4)
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, size + 4) if compression else data
    except (ValueError, zlib.error) as error:
        raise FlipcelError(f"its {compression or 'base64'} data is damaged ({error}); save the map again") from error


def _from_zstd(data: bytes, most: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        return zstd.ZstdDecompressor().decompress(data, most)
    except zstd.ZstdError as error:
        raise ValueError(error) from error
