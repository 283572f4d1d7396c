"""`load`: find the reader for a file by its content."""

from pathlib import Path

from flipcel.errors import naming
from flipcel.files import PathLike, read_bytes
from flipcel.pixels.codec import decode
from flipcel.sheet import Frame, Sheet


def load(path: PathLike) -> Sheet:
    """Open a picture as a sheet of one frame."""
    with naming(path):
        return Sheet.from_frames([Frame.whole(decode(read_bytes(Path(path))))], sources=[Path(path).absolute()])
