"""The one error that input can cause, and the size limits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MAX_SIDE = 65_536
MAX_PIXELS = 16_384 * 16_384
MAX_FRAMES = 1 << 20
MAX_FILE_BYTES = 1 << 31
MAX_SPRITES = 1 << 24
MAX_STAGE_SIDE = 16_384


class FlipcelError(Exception):
    """Bad input. The message names the file or the value, and the way out."""

    __module__ = "flipcel"


def check_size(width: int, height: int, what: str, count: int = 1) -> None:
    """Refuse `count` pictures of this size, before memory is taken for them."""
    check_count(count, what)
    if max(width, height) > MAX_SIDE or width * height * count > MAX_PIXELS:
        size = f"{width}x{height} px" + (f" times {count:,}" if count > 1 else "")
        raise FlipcelError(
            f"{what} is {size}, over the limit of {MAX_PIXELS:,} pixels (16384x16384) "
            f"and {MAX_SIDE:,} a side; split it or make it smaller"
        )


def check_count(frames: int, what: str) -> None:
    """Refuse more frames than a sheet or a clip may have."""
    if frames > MAX_FRAMES:
        raise FlipcelError(f"{what} has {frames:,} frames, over the limit of {MAX_FRAMES:,}; split it")


def unknown(kind: str, name: object, known: Iterable[str]) -> FlipcelError:
    """The error for a name that does not exist, with the nearest one that does."""
    import difflib

    names = list(known)
    folded = {each.casefold(): each for each in names}
    nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1)
    hint = f"did you mean {folded[nearest[0]]!r}? " if nearest else ""
    listed = ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")
    return FlipcelError(f"no {kind} {name!r}: {hint}" + (f"choose from {listed}" if names else "there are none"))


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put a file's or a clip's name before any FlipcelError raised inside."""
    try:
        yield
    except FlipcelError as error:
        if not str(error).startswith(str(subject)):
            error.args = (f"{subject}: {error}",)
        raise
