"""Reading a file within the size limit, and writing files whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flipcel.errors import MAX_FILE_BYTES, FlipcelError

PathLike = str | os.PathLike[str]


def read_bytes(path: Path) -> bytes:
    """The content of a regular file."""
    try:
        if not path.is_file():
            raise FlipcelError(f"{path}: no such file; paths start from {Path.cwd()}")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise FlipcelError(f"{path}: {size:,} bytes is over the limit of {MAX_FILE_BYTES:,}; split it")
        return path.read_bytes()
    except OSError as error:
        raise FlipcelError(f"{path}: cannot be read: {error.strerror}") from error


def refuse_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs, under any spelling or link."""
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise FlipcelError(f"{output}: this is an input, and would be overwritten; choose another output name")


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    scratch = path.with_name(f".{os.urandom(4).hex()}-{path.name}")
    try:
        refuse_inputs(path, inputs)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise FlipcelError(f"{path}: cannot be written: {error.strerror or error}") from error
