"""Splitting a GIF or an APNG into still images, each with its place, timing and disposal.

Pillow plays these two unlike browsers: it blends partial alpha wrongly, and clears to the background colour.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from flipcel.errors import FlipcelError
from flipcel.formats.common.binary import Cursor
from flipcel.pixels import Rect, png

KEEP, CLEAR, RESTORE = range(3)
_GIF_DISPOSALS = {2: CLEAR, 3: RESTORE, 4: RESTORE}  # Some encoders write 4 for 3, and browsers follow them.
_GIF_IMAGE, _GIF_EXTENSION = b",", b"!"
_GIF_CONTROL, _GIF_APPLICATION = 0xF9, 0xFF
_GIF_LOOPS = b"NETSCAPE2.0", b"ANIMEXTS1.0"


class Subframe(NamedTuple):
    """One frame as stored: a still image file that is drawn at `rect`."""

    file: bytes
    rect: Rect
    ms: float
    disposal: int
    blends: bool


class Container(NamedTuple):
    """`plays` is 0 for forever."""

    size: tuple[int, int]
    patches: list[Subframe]
    plays: int
    exif: bytes = b""


def is_animated(data: bytes, kind: str) -> bool:
    """Whether an image file of this kind holds an animation."""
    if kind == "Png":
        return next((name for name, _ in png.chunks(data) if name in (b"acTL", b"IDAT")), None) == b"acTL"
    return kind == "Gif" or (kind == "WebP" and data[12:16] == b"VP8X" and any(flags & 2 for flags in data[20:21]))


def split_gif(data: bytes) -> Container:
    """The frames of a GIF."""
    file = Cursor(data)
    width, height, screen_flags = file.read("<6xHHB2x")
    screen_colors = _gif_colors(file, screen_flags)
    patches, plays, control = [], 1, b""
    while (mark := bytes(file.rest()[:1])) in (_GIF_IMAGE, _GIF_EXTENSION, b"\0"):
        if mark == b"\0":  # Some encoders end a block twice.
            file.take(1)
            continue
        if mark == _GIF_EXTENSION:
            label, blocks = file.take(2)[1], list(map(bytes, _gif_blocks(file)))
            if label == _GIF_CONTROL:
                control = b"".join(blocks) or bytes(4)
            elif label == _GIF_APPLICATION and len(blocks) > 1 and blocks[0] in _GIF_LOOPS and blocks[1][:1] == b"\1":
                again = int.from_bytes(blocks[1][1:3], "little")
                plays = again + 1 if again else 0
            continue
        patches.append(_gif_frame(file, control, screen_flags, screen_colors))
        control = b""
    # Browsers take any other byte, or none, for the trailer. That is an ending, unless a frame was still to come.
    if not patches or (mark != b";" and (control or b"!\xf9\x04" in data[file.at :])):
        raise FlipcelError(f"the GIF is cut off or damaged after {len(patches)} frames; save it again")
    x, y, across, down = patches[0].rect
    return Container((max(width, x + across), max(height, y + down)), patches, plays)


def _gif_frame(file: Cursor, control: bytes, screen_flags: int, screen_colors: bytes) -> Subframe:
    """The image that starts here, as a GIF of its own. `control` is the extension before it, if any."""
    x, y, across, down, flags = file.read("<x4HB")
    colors = _gif_colors(file, flags) or screen_colors
    start = file.at
    file.take(1)  # The size of its codes.
    list(_gif_blocks(file))
    control_flags, delay, clear_index = struct.unpack("<BHB", control[:4].ljust(4, b"\0"))
    bits = (flags if flags & 128 else screen_flags) & 7
    still = struct.pack("<6sHHB2x", b"GIF89a", across, down, 128 * bool(colors) | bits) + colors
    still += struct.pack("<3sB2xBx", b"!\xf9\x04", control_flags & 1, clear_index)
    still += struct.pack("<c4xHHB", _GIF_IMAGE, across, down, flags & 64) + file.data[start : file.at]
    return Subframe(still, (x, y, across, down), 10 * delay, _GIF_DISPOSALS.get(control_flags >> 2 & 7, KEEP), True)


def _gif_colors(file: Cursor, flags: int) -> bytes:
    return bytes(file.take(6 << (flags & 7))) if flags & 128 else b""


def _gif_blocks(file: Cursor) -> Iterator[memoryview]:
    """The file may end early here. If that loses pixels, their decoder says so."""
    while file.rest() and (length := file.take(1)[0]):
        yield file.take(min(length, len(file.rest())))


def split_apng(data: bytes) -> Container:
    """The frames of an APNG. Its default image is one only if a frame's header comes before it."""
    shared: dict[bytes, memoryview] = {}
    frames: list[tuple[memoryview, list[memoryview]]] = []
    for name, body in png.chunks(data):
        if name == b"fcTL":
            frames.append((body, []))
        elif name in (b"IDAT", b"fdAT") and frames:
            frames[-1][1].append(body if name == b"IDAT" else body[4:])
        elif name in (b"IHDR", b"acTL", b"PLTE", b"tRNS", b"eXIf"):
            shared[name] = body
    if b"IHDR" not in shared:
        raise FlipcelError("the APNG is damaged: it has no header; save it again")
    count, plays = Cursor(shared[b"acTL"]).read(">II")
    if not 0 < count <= len(frames):
        raise FlipcelError(f"the APNG is cut off: it has {len(frames)} of its {count} frames; save it again")
    colors = b"".join(png.chunk(name, shared[name][:768]) for name in (b"PLTE", b"tRNS") if name in shared)
    patches = []
    for control, parts in frames[:count]:
        across, down, x, y, delay, per_second, disposal, blends = Cursor(control).read(">4x4IHHBB")
        header = png.chunk(b"IHDR", struct.pack(">II", across, down) + shared[b"IHDR"][8:13])
        file = data[:8] + header + colors + png.chunk(b"IDAT", b"".join(parts)) + png.chunk(b"IEND")
        patches.append(Subframe(file, (x, y, across, down), 1000 * delay / (per_second or 100), disposal, bool(blends)))
    width, height = Cursor(shared[b"IHDR"]).read(">II")
    return Container((width, height), patches, plays, bytes(shared.get(b"eXIf", b"")))
