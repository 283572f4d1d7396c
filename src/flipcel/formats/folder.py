"""A folder of pictures."""

from pathlib import Path

from flipcel.files import read_bytes
from flipcel.formats.source import Options
from flipcel.pixels.codec import decode
from flipcel.sheet import Frame, Sheet


def read(path: Path, options: Options) -> Sheet:
    """Open a folder as one sheet."""
    files = sorted(path.absolute().glob("*.png"))
    return Sheet.from_frames([Frame.whole(decode(read_bytes(file)), name=file.name) for file in files], sources=files)
