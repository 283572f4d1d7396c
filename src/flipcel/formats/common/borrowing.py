"""For files that hold only animations: finding the atlases that they play, and making one sheet of those."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from flipcel.errors import FlipcelError, check_count, naming
from flipcel.formats.common.source import Source
from flipcel.sheet import Clip, Frame, Sheet

MAX_NEIGHBOURS = 1000
"""Files beside it that are searched for its frames."""
_LARGEST_ATLAS = 1 << 24


class Lenders:
    """The atlases whose frames a file borrows. Each is read once."""

    def __init__(self, source: Source, read: Callable[[Source], Sheet], suffixes: Collection[str]) -> None:
        if source.path is None:
            raise FlipcelError("it holds only animations, and a data URL has no folder; load it from beside its atlas")
        self.owner, self._read, self._suffixes = source.path, read, suffixes
        self._frames: list[Frame] = []
        self._sources = [self.owner]
        self._numbers: dict[Path, dict[str, int]] = {}

    def take(self, path: Path) -> dict[str, int]:
        """Add an atlas's frames to the sheet. It gives their numbers there by name, or by number if they have none."""
        if path not in self._numbers:
            with naming(path):
                sheet = self._read(Source.at(path))
            check_count(len(self._frames) + len(sheet), "the sheet")
            self._numbers[path] = {each.name or str(at): len(self._frames) + at for at, each in enumerate(sheet)}
            self._frames += sheet.frames
            self._sources += sheet.sources
        return self._numbers[path]

    def neighbours(self) -> list[Path]:
        """The other files in its folder."""
        return sorted(path for path in self.owner.parent.iterdir() if path != self.owner and path.is_file())

    def holding(self, name: str) -> Path:
        """The one atlas beside the file that has a frame of this name. Of several, one with a like file name counts."""
        files = [path for path in self.neighbours() if path.suffix.lower() in self._suffixes]
        if len(files) > MAX_NEIGHBOURS:
            raise FlipcelError(f"its folder has over the limit of {MAX_NEIGHBOURS:,} files to search; move the others")
        found = [path for path in files if path.stat().st_size <= _LARGEST_ATLAS and self._has(path, name)]
        found = [path for path in found if path.stem.casefold() in self.owner.stem.casefold()] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise FlipcelError(f"both {found[0].name} and {found[1].name} have its frame {name!r}; move one away")
        raise FlipcelError(f"it holds only animations, and no atlas beside it has the frame {name!r}; put one there")

    def _has(self, path: Path, name: str) -> bool:
        source = Source.at(path)
        if not any(name.encode(encoding, "replace") in source.data for encoding in ("utf-8", "utf-16-le")):
            return False
        try:
            return any(frame.name == name for frame in self._read(source))
        except FlipcelError:  # Other files of animations name the frame too.
            return False

    def sheet(self, clips: Iterable[Clip]) -> Sheet:
        """All the frames taken, with these clips."""
        if not self._frames:
            raise FlipcelError("it has no animation with frames; open the atlas itself")
        return Sheet.from_frames(self._frames, clips, sources=self._sources)


def numbers_of(names: Sequence[str], known: dict[str, int], animation: str) -> list[int]:
    """The sheet's numbers for an animation's frames."""
    if missing := [name for name in names if name not in known]:
        raise FlipcelError(f"animation {animation!r} names a missing frame, {missing[0]!r}; export the atlas again")
    return [known[name] for name in names]
